//! Frames and bodies in space.

mod bodies;
mod chain;
mod frames;
mod projection;
mod spins;
mod vectors;
mod wrenches;

pub use bodies::SpatialBody;
pub use chain::Chain;
pub use vectors::Vector;

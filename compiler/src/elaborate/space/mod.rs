//! Frames and bodies in space.

mod bodies;
mod chain;
mod figures;
mod frames;
mod spins;
mod vectors;
mod wrenches;

pub use bodies::SpatialBody;
pub use chain::Chain;
pub use vectors::Vector;

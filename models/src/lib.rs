//! The gallery: each model with its scenarios, written in the public language alone.

pub mod angry_birds_space;
pub mod ball;
pub mod double_pendulum;
pub mod newtons_cradle;
pub mod pendulum;

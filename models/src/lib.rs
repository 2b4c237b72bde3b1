//! The gallery: each model with its scenarios, written in the public language alone.

pub mod angry_birds_space;
pub mod arm;
pub mod ball;
pub mod bicycle;
pub mod cart_pole;
pub mod double_pendulum;
pub mod flappy_arcade;
pub mod flappy_bird;
pub mod horde;
pub mod lander;
pub mod newtons_cradle;
pub mod orrery;
pub mod pendulum;
pub mod pong;
pub mod problems;
pub mod rimless_wheel;
pub mod rocking_block;
pub mod rolling_disc;
pub mod slider_crank;
pub mod tower;
pub mod tumbling_box;
pub mod walker;
pub mod woodpecker;

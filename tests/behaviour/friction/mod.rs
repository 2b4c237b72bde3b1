//! Coulomb's friction.

mod round;
mod several;
mod single;

//! Random numbers that are the same on every machine.

use crate::table::Draw;
use core::f64::consts::TAU;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A stream that never meets the rest of this one. Each event has its own, so its draws do not depend on when others run.
    pub fn split(&mut self) -> Self {
        let stream = self.clone();
        self.0.jump();
        stream
    }

    #[inline]
    pub fn draw(&mut self, draw: Draw) -> f64 {
        match draw {
            Draw::Uniform => self.uniform(),
            // Box and Muller's transform, in `libm` since the system's functions differ in their last bits.
            Draw::Normal => libm::sqrt(-2.0 * libm::log(1.0 - self.uniform())) * libm::cos(TAU * self.uniform()),
        }
    }

    #[inline]
    fn uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 * (0.5 * f64::EPSILON)
    }
}

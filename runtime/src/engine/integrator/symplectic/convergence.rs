//! Says when an iteration has reached rounding. Stopping short of that would make the energy drift.

use crate::engine::accuracy::PEER_SHARE;
use crate::engine::field::Motion;
use crate::engine::integrator::attempt::LEAST_ALLOWANCE;
use crate::engine::integrator::{Field, Request};
use crate::math::larger;
use alloc::{vec, vec::Vec};

const MOST_ITERATIONS: usize = 100;

/// A change of this share of a variable is rounding. So is one of the second share that no longer shrinks, since the
/// mass matrix may be ill-conditioned.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
const COARSEST_ROUNDING: f64 = 1e-9;

/// An iteration whose changes are over this share of the variables has not begun to converge.
const WILD: f64 = 0.1;

/// Why the equations of a step have no solution.
pub enum Trouble {
    /// A term is not defined somewhere in the step.
    Undefined,
    TooLong,
}

#[derive(Clone)]
pub struct Convergence {
    /// For each variable, the size whose rounding is that of its change in a step: all that a variable has which is itself
    /// mostly rounding.
    floors: Vec<f64>,
    iterations: usize,
    /// The largest relative change of this iteration and of the last, and the least of all.
    change: f64,
    last: f64,
    least: f64,
    /// For how many iterations that has stood.
    stalls: usize,
    /// The largest variable of this iteration and of the last.
    largest: [f64; 2],
}

impl Convergence {
    pub fn new(variables: usize) -> Self {
        let floors = vec![0.0; variables];
        Self { floors, iterations: 0, change: 0.0, last: 0.0, least: 0.0, stalls: 0, largest: [0.0; 2] }
    }

    pub fn forget_rounding(&mut self) {
        self.floors.fill(0.0);
    }

    #[inline]
    pub fn begin(&mut self) {
        (self.iterations, self.stalls, self.change, self.last, self.least) = (0, 0, 0.0, 0.0, f64::INFINITY);
    }

    /// Makes one variable's change, and notes it.
    #[inline]
    pub fn apply(&mut self, request: &Request<'_>, variable: usize, value: &mut f64, change: f64) {
        *value += change;
        self.largest[0] = larger(self.largest[0], value.abs());
        let least = self.floors[variable] + PEER_SHARE * self.largest[1] + LEAST_ALLOWANCE;
        // The last term carries a NaN through.
        self.change =
            larger(self.change, change.abs() / (larger(request.scales[variable], value.abs()) + least)) + 0.0 * change;
    }

    /// Ends an iteration of a step of this length, and says whether it was the last.
    #[inline]
    pub fn is_done(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, step: f64) -> Result<bool, Trouble> {
        let change = core::mem::take(&mut self.change);
        let last = core::mem::replace(&mut self.last, change);
        (self.iterations, self.largest) = (self.iterations + 1, [0.0, self.largest[0]]);
        // The next change would be about change² / last.
        if change <= ROUNDING || change * change <= 0.02 * ROUNDING * last && change <= 1e3 * ROUNDING {
            return Ok(true);
        }
        if change.is_nan() {
            return Err(if self.iterations > 2 && last > WILD { Trouble::TooLong } else { Trouble::Undefined });
        }
        (self.least, self.stalls) = if change < self.least { (change, 0) } else { (self.least, self.stalls + 1) };
        if self.stalls >= 2 && change <= COARSEST_ROUNDING {
            return Ok(true);
        }
        if self.stalls == 2 || self.iterations == MOST_ITERATIONS / 4 {
            motion.noise(request.t, request.y, step, &mut self.floors);
            self.floors.iter_mut().for_each(|floor| *floor *= step / (16.0 * f64::EPSILON));
        }
        if self.iterations < MOST_ITERATIONS { Ok(false) } else { Err(Trouble::TooLong) }
    }
}

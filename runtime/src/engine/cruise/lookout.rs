//! Finds a box of states ahead of a voyage in which every gauge stays within its corridor.

use super::{MOST_HELD, Voyage};
use crate::engine::integrator::{MOST_RATES, Values};
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::math::{larger, smaller, sqrt};
use crate::scalar::{Ball, Scalar};
use crate::table::Influence;
use alloc::{vec, vec::Vec};

/// A box looks ahead by this many ticks at most.
const FURTHEST: f64 = 1024.0;

/// What a voyage may do without a look at the gauges.
#[derive(Clone)]
pub struct Sight {
    /// A hop must end before this time, be no longer than this, and err by no more than this.
    pub limit: f64,
    pub longest: f64,
    pub allowances: Values,
    /// The box: in time, in the moving variables, and in the held values that ticks change.
    pub(super) latest: f64,
    pub(super) centres: Values,
    pub(super) radii: Values,
    pub(super) held: [[f64; 2]; MOST_HELD],
    /// Of the hop that left the box: its length, each rate and a bound on it, and the held values.
    pub(super) step: f64,
    pub(super) paces: [[f64; 2]; MOST_RATES],
    pub(super) wanted: [f64; MOST_HELD],
}

impl Sight {
    /// For ticks that are known to meet nothing.
    pub const BOUNDLESS: Self = Self {
        limit: f64::INFINITY,
        longest: f64::INFINITY,
        allowances: [f64::INFINITY; MOST_RATES],
        latest: f64::INFINITY,
        centres: [0.0; MOST_RATES],
        radii: [f64::INFINITY; MOST_RATES],
        held: [[f64::NEG_INFINITY, f64::INFINITY]; MOST_HELD],
        step: 0.0,
        paces: [[0.0; 2]; MOST_RATES],
        wanted: [0.0; MOST_HELD],
    };
}

#[derive(Clone)]
pub struct Lookout {
    pub sight: Sight,
    /// For how many ticks the last box was laid out.
    reach: f64,
    /// The held values that ticks change and gauges read.
    shifting: Vec<usize>,
    prepared: Vec<Ball>,
    held: Vec<Ball>,
    gauges: Vec<Ball>,
}

impl Lookout {
    pub fn new(system: &System) -> Self {
        let table = system.table;
        let is_assigned = |slot: usize| table.clocked().any(|handler| handler.assigns.contains(&(table.moving + slot)));
        let shifting =
            (0..table.influences.len()).filter(|&i| table.influences[i] == Influence::Switches && is_assigned(i));
        Self {
            sight: Sight { held: [[f64::INFINITY, f64::NEG_INFINITY]; MOST_HELD], ..Sight::BOUNDLESS },
            reach: 16.0,
            shifting: shifting.collect(),
            prepared: system.prepared.iter().copied().map(Ball::constant).collect(),
            held: vec![Ball::default(); system.held.len()],
            gauges: vec![Ball::default(); table.gauges.len()],
        }
    }

    /// Forgets the box, since the corridors or the other held values may have changed.
    pub fn begin(&mut self, held: &[f64]) {
        self.sight.latest = f64::NEG_INFINITY;
        self.held.iter_mut().zip(held).for_each(|(ball, &value)| *ball = Ball::constant(value));
    }

    /// Lays out a new box after a hop has left the last, and says whether there is one.
    pub fn look(&mut self, system: &System, voyage: &Voyage<'_>, corridors: &[[f64; 2]]) -> bool {
        // The values of past ticks are the best guess at those to come. If they span too much, they are forgotten.
        for remembers in [true, false] {
            for &slot in &self.shifting {
                let ([low, high], wanted) = (self.sight.held[slot], self.sight.wanted[slot]);
                let [low, high] = if remembers { [smaller(low, wanted), larger(high, wanted)] } else { [wanted; 2] };
                let has_grown = [low, high] != self.sight.held[slot];
                let margin = if has_grown { (high - low) / 32.0 } else { 0.0 };
                self.sight.held[slot] = [low - margin, high + margin];
            }
            let known = self.reach;
            self.reach = smaller(2.0 * self.reach, FURTHEST);
            loop {
                if self.is_clear(system, voyage, corridors) {
                    return true;
                }
                if self.reach <= 1.0 {
                    break;
                }
                self.reach = larger(0.25 * self.reach, 1.0);
            }
            self.reach = smaller(known, 2.0);
        }
        false
    }

    fn is_clear(&mut self, system: &System, voyage: &Voyage<'_>, corridors: &[[f64; 2]]) -> bool {
        let (sight, mut y) = (&mut self.sight, [Ball::default(); MOST_RATES]);
        let beyond = (self.reach - 1.0) * sight.step;
        for i in 0..system.table.moving {
            let ([rate, speed], rounding) = (sight.paces[i], 4.0 * f64::EPSILON * voyage.y[i].abs());
            // A rate may change by as much at each tick, but mostly it does so at random.
            let stray = 0.55 * rate.abs() + 2.0 * sqrt(self.reach) * (speed - 2.0 * rate.abs());
            y[i] = Ball::new(voyage.y[i] + 0.5 * beyond * rate, beyond * stray + 1.01 * sight.step * speed + rounding);
            (sight.centres[i], sight.radii[i]) = (y[i].centre, y[i].radius);
        }
        for &slot in &self.shifting {
            let [low, high] = sight.held[slot];
            self.held[slot] = Ball::new(0.5 * (low + high), 0.5 * (high - low) + f64::EPSILON * larger(high, -low));
        }
        let duration = beyond + 2.0 * sight.step;
        sight.latest = voyage.t + duration;
        let t = Ball::new(voyage.t + 0.5 * beyond, duration - 0.5 * beyond);
        let inputs = Inputs { t, y: &y, held: &self.held, prepared: &self.prepared, extra: &[], group: 0 };
        (system.kernels.ranges)(&inputs, &mut self.gauges);
        corridors.iter().zip(&self.gauges).all(|(&[low, high], range)| low < range.lower() && range.upper() < high)
    }
}

//! Moves a state onto the constraints, by steps that are least in the metric of M.
//!
//! The method is Levenberg and Marquardt's. Its damping keeps a rough guess on its own branch, and makes redundant
//! constraints harmless, even those that are redundant only once they hold.

use super::{LINKED_SHARE, Solver, carry_spins};
use crate::table::Linkage;

const LEAST_DAMPING: f64 = 1e-12;
const FIRST_DAMPING: f64 = 1e-3;
const GREATEST_DAMPING: f64 = 1e8;
const MOST_TRIALS: usize = 400;

/// A step must gain this share of what the linear model promises.
const LEAST_GAIN: f64 = 0.5;

/// A constraint that misses by under this share of its terms is met, though it might be met better.
const NEARLY: f64 = 1e-10;

/// A guess at a dead point has no way downhill. It is then moved by these shares of its size, or of 1.
const NUDGES: [f64; 3] = [0.0, 0.1, -0.7];

/// Writes the outputs of the `Mass` and `Constraints` kernels at some moving variables.
pub type Model<'a> = dyn FnMut(&[f64], &mut [f64], &mut [f64]) + 'a;

/// Which variables are moved, and so which equations are met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Positions,
    Velocities,
}

impl Level {
    /// Where its variables start, among those of a model with `n` coordinates.
    pub fn first(self, n: usize) -> usize {
        if self == Self::Positions { 0 } else { n }
    }
}

impl Solver<'_> {
    /// Meets the implied constraints, and then all by means of what is guessed. Says whether that has succeeded.
    /// `given` is a copy of `y`.
    pub fn assemble(&mut self, model: &mut Model<'_>, given: &[f64], y: &mut [f64]) -> bool {
        let (table, n) = (self.table, self.table.coordinates);
        let is_implied = |unknown: usize| unknown < n || table.constraints[unknown - n].implied;
        let mut is_met = true;
        for level in [Level::Positions, Level::Velocities] {
            if level == Level::Velocities {
                carry_spins(table, given, y);
            }
            if table.constraints.iter().any(|constraint| constraint.implied) {
                self.close(model, y, level, &is_implied);
            }
            let is_wanted = |own: usize| own >= n || table.guessed.binary_search(&(level.first(n) + own)).is_ok();
            is_met &= NUDGES[..if level == Level::Positions { NUDGES.len() } else { 1 }].iter().any(|&nudge| {
                for linkage in table.linkages.iter().filter(|_| nudge != 0.0) {
                    let is_stuck = !self.is_within(NEARLY, linkage, y, level, &is_wanted);
                    for (count, &i) in linkage.coordinates.iter().filter(|&&i| is_stuck && is_wanted(i)).enumerate() {
                        y[i] += nudge * y[i].abs().max(1.0) / (1 + count % 3) as f64;
                    }
                }
                self.close(model, y, level, &is_wanted)
            });
        }
        is_met
    }

    /// Moves the wanted coordinates until the wanted constraints are met, or else as nearly as they can be. Says whether
    /// they clearly are, and leaves the solver at the new state.
    pub fn close(
        &mut self,
        model: &mut Model<'_>,
        y: &mut [f64],
        level: Level,
        is_wanted: &dyn Fn(usize) -> bool,
    ) -> bool {
        let (table, n) = (self.table, self.table.coordinates);
        let is_wanted = &|own: usize| {
            is_wanted(own) && (own < n || level == Level::Velocities || table.constraints[own - n].holonomic)
        };
        self.searches.as_chunks_mut().0.fill([LEAST_DAMPING, f64::NAN]);
        for trial in 0..=MOST_TRIALS {
            self.evaluate(model, y);
            let mut has_moved = false;
            for index in (0..table.linkages.len()).filter(|_| trial < MOST_TRIALS) {
                has_moved |= self.search(index, y, level, is_wanted);
            }
            if !has_moved {
                break;
            }
        }
        table.linkages.iter().all(|linkage| self.is_within(NEARLY, linkage, y, level, is_wanted))
    }

    /// Judges one linkage's last step, and takes it back or takes another. Says whether it has moved.
    fn search(&mut self, index: usize, y: &mut [f64], level: Level, is_wanted: &dyn Fn(usize) -> bool) -> bool {
        let (linkage, n) = (&self.table.linkages[index], self.table.coordinates);
        let (first, [mut damping, goal]) = (level.first(n), self.searches.as_chunks().0[index]);
        let members = || linkage.constraints.iter().copied().filter(|&own| is_wanted(n + own));
        let misfit = |this: &Self, y: &[f64], change: &dyn Fn(&Self, usize) -> f64| -> f64 {
            let miss = |own: usize| this.saved[n + own] * (this.residual(own, y, level) + change(this, own));
            members().map(|own| miss(own) * miss(own)).sum()
        };
        if !goal.is_nan() {
            let is_better = misfit(self, y, &|_, _| 0.0) <= goal;
            if !is_better {
                // So near, what is left is rounding.
                let is_done = self.is_within(NEARLY, linkage, y, level, is_wanted);
                linkage.coordinates.iter().for_each(|&i| y[first + i] = self.saved[i]);
                damping = if is_done { f64::INFINITY } else { FIRST_DAMPING.max(8.0 * damping) };
                self.searches.as_chunks_mut().0[index] = [damping, f64::NAN];
                return true;
            }
            damping = LEAST_DAMPING.max(damping / 4.0);
        }
        self.searches.as_chunks_mut().0[index] = [f64::INFINITY, f64::NAN];
        if damping > GREATEST_DAMPING || self.is_within(2.0 * f64::EPSILON, linkage, y, level, is_wanted) {
            return false;
        }
        linkage.coordinates.iter().for_each(|&i| (self.x[i], self.saved[i]) = (0.0, y[first + i]));
        for &own in linkage.constraints {
            (self.x[n + own], self.saved[n + own]) = (-self.scale(own) * self.residual(own, y, level), self.scale(own));
        }
        self.factor_some(linkage, is_wanted, damping);
        self.solve(linkage);
        let present = misfit(self, y, &|_, _| 0.0);
        let promise = present - misfit(self, y, &|this, own| this.line(own).apply(this.x));
        let is_worthwhile = promise > 1e-14 * present;
        if is_worthwhile {
            // The next trial makes up for what this may drop.
            self.add_solution(linkage, &mut y[first..], 1e-6, is_wanted);
            self.searches.as_chunks_mut().0[index] = [damping, present - LEAST_GAIN * promise];
        }
        is_worthwhile
    }

    /// By how much a constraint misses.
    pub fn residual(&self, constraint: usize, y: &[f64], level: Level) -> f64 {
        let line = self.line(constraint);
        if level == Level::Positions { line.value } else { line.apply(&y[self.table.coordinates..]) + line.drift }
    }

    /// The size of what cancels in that, given the [`largest`](Self::largest) variable of its linkage and level.
    pub fn spread(&self, constraint: usize, y: &[f64], level: Level, largest: f64) -> f64 {
        let (line, x) = (self.line(constraint), &y[level.first(self.table.coordinates)..]);
        let own: f64 = line.entries().map(|(i, slope)| (slope * x[i]).abs()).sum();
        own + if line.weight > 0.0 { LINKED_SHARE * largest / self.scale(constraint) } else { 0.0 }
    }

    /// Whether each wanted constraint misses by no more than this share of its spread.
    pub fn is_within(
        &self,
        share: f64,
        linkage: &Linkage,
        y: &[f64],
        level: Level,
        is_wanted: &dyn Fn(usize) -> bool,
    ) -> bool {
        let n = self.table.coordinates;
        let largest = self.largest(linkage, &y[level.first(n)..]);
        let mut members = linkage.constraints.iter().filter(|&&own| is_wanted(n + own));
        members.all(|&own| self.residual(own, y, level).abs() <= share * self.spread(own, y, level, largest))
    }
}

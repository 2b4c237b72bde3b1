//! Corrections that bring some lines of a frame to zero, and move the system least.

use super::complementarity::Basis;
use super::coulomb::largest;
use super::frame::Frame;
use crate::engine::world::World;
use crate::math::larger;
use alloc::vec::Vec;

/// A line whose pivot is over this magnifies no error much.
pub const CLEARLY_INDEPENDENT: f64 = 1e-4;
/// What is left of a cancellation is zero if it is under this share of its terms.
const RESIDUE: f64 = 16.0 * f64::EPSILON;

impl Frame {
    pub(super) fn hold_all(&self, basis: &mut Basis) {
        basis.clear();
        (0..self.lines.len()).for_each(|line| basis.push(&self.coupling, self.lines.len(), line));
    }

    /// Picks lines for a correction. That would magnify the error of the run along a line which nearly depends on the
    /// others, as two points of contact do just before they meet, so such a line is left out.
    pub(super) fn hold_distinct(&self, lines: impl Iterator<Item = usize>, tolerance: f64, basis: &mut Basis) {
        basis.clear();
        for line in lines {
            if basis.express(&self.coupling, self.lines.len(), line) > (16.0 * tolerance).min(CLEARLY_INDEPENDENT) {
                basis.push(&self.coupling, self.lines.len(), line);
            }
        }
    }

    /// Picks lines whose pivots are over `least`, and among redundant ones those that differ most.
    pub(super) fn hold_best(&self, lines: impl Iterator<Item = usize> + Clone, least: f64, basis: &mut Basis) {
        basis.clear();
        let size = self.lines.len();
        for threshold in [1e-2, CLEARLY_INDEPENDENT, least.min(CLEARLY_INDEPENDENT)] {
            for line in lines.clone() {
                if !basis.rows.contains(&line)
                    && basis.express(&self.coupling, size, line) > threshold * self.coupling_of(line)[line]
                {
                    basis.push(&self.coupling, size, line);
                }
            }
        }
    }

    /// The multipliers that bring `excess` to zero on each line of the basis.
    pub(super) fn cancel(&self, basis: &Basis, excess: impl Fn(usize) -> f64, multipliers: &mut Vec<f64>) {
        multipliers.clear();
        multipliers.resize(self.lines.len(), 0.0);
        basis.rows.iter().for_each(|&line| multipliers[line] = -excess(line));
        basis.solve(multipliers);
    }

    /// Takes out what is left of the accelerations of some coordinates where these forces have cancelled them.
    #[inline]
    pub(super) fn round_off(&self, forces: &[f64], members: &[usize], accelerations: &mut [f64]) {
        let residue = RESIDUE * largest(forces);
        for &i in members {
            if accelerations[i].abs() <= residue * self.inertia.lightness[i] {
                accelerations[i] = 0.0;
            }
        }
    }

    /// The coordinates that the lines can move, some more than once.
    pub(super) fn moved(&self) -> impl Iterator<Item = usize> {
        (0..self.lines.len()).flat_map(|line| self.response(line)).map(|entry| entry.0)
    }

    /// Makes what has been stopped stand exactly still, so that it cannot creep in any length of time.
    pub(super) fn round_to_rest(&self, world: &mut World) {
        let (n, lightness) = (world.system.table.coordinates, &self.inertia.lightness);
        let speed = self.moved().fold(0.0, |speed, i| larger(speed, world.accuracy.sizes[n + i] / lightness[i]));
        for i in self.moved() {
            if world.y[n + i].abs() <= RESIDUE * speed * lightness[i] {
                world.y[n + i] = 0.0;
            }
        }
    }
}

//! What "within the tolerance" means for each variable.

use super::integrator::{LANES, Path};
use crate::math::larger;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A surface is touched within its *band*: how far it moves when each variable moves by the tolerance. A crossing
/// counts once it is deeper than this fraction of the band, so that what has just been crossed is well inside it.
pub const DEPTHS_PER_BAND: f64 = 16.0;

/// A step is cut short where a closed gap has drifted by this many depths.
pub const DRIFT_DEPTHS: f64 = 2.0 * DEPTHS_PER_BAND;

/// A variable that has only ever been zero has no size of its own. It borrows this share of its largest peer, which
/// is small enough to leave nanocoulombs beside astronomical units alone.
pub const PEER_SHARE: f64 = 1e-24;

/// A rate that a contact or a slide holds may always err by this share of the tolerance, or by this many roundings, of what
/// cancels in it.
pub const TOLERANCE_SHARE: f64 = 1e-3;
pub const ROUNDINGS: f64 = 256.0;

#[derive(Clone)]
pub struct Accuracy {
    pub tolerance: f64,
    /// The largest magnitude that each moving variable has had.
    pub sizes: Vec<f64>,
    /// Likewise for each acceleration, without the contact forces.
    pub accelerations: Vec<f64>,
    coordinates: usize,
    /// Room for the moving variables, in whole sets.
    scratch: Vec<f64>,
}

impl Accuracy {
    pub fn new(tolerance: f64, coordinates: usize, y: &[f64]) -> Self {
        let sizes = y.iter().map(|value| value.abs()).collect();
        Self {
            tolerance,
            sizes,
            accelerations: vec![0.0; coordinates],
            coordinates,
            scratch: vec![0.0; y.len().next_multiple_of(LANES)],
        }
    }

    /// The tolerance, or what rounding allows if that is more.
    #[inline]
    pub fn attainable(&self) -> f64 {
        self.tolerance.max(256.0 * f64::EPSILON)
    }

    #[inline]
    pub fn see(&mut self, y: &[f64]) {
        grow(&mut self.sizes, y);
    }

    /// Takes in the middle of a step that was used up to `fraction`: a flight may be level at both ends.
    pub fn see_midway(&mut self, path: &Path, fraction: f64) {
        path.write(0.5 * fraction, &mut self.scratch);
        grow(&mut self.sizes, &self.scratch);
    }

    /// Takes in the accelerations of a step with no closed gap.
    pub fn see_flight(&mut self, path: &Path) {
        path.write_first_rates(&mut self.scratch);
        grow(&mut self.accelerations, &self.scratch[self.coordinates..]);
    }

    /// Writes the size that the integrator is to measure each moving variable against.
    pub fn write_scales(&self, scales: &mut [f64]) {
        for kind in kinds(self.coordinates, self.sizes.len()) {
            let (sizes, scales) = (&self.sizes[kind.clone()], &mut scales[kind]);
            let least = PEER_SHARE * sizes.iter().copied().fold(0.0, larger);
            scales.iter_mut().zip(sizes).for_each(|(scale, &size)| *scale = larger(size, least));
        }
    }
}

/// The coordinates, the velocities and the flowing states. The variables of one kind are each other's peers.
#[inline]
pub fn kinds(coordinates: usize, moving: usize) -> [Range<usize>; 3] {
    [0..coordinates, coordinates..2 * coordinates, 2 * coordinates..moving]
}

#[inline(always)]
pub fn grow(sizes: &mut [f64], values: &[f64]) {
    for i in 0..sizes.len().min(values.len()) {
        sizes[i] = larger(sizes[i], values[i].abs());
    }
}

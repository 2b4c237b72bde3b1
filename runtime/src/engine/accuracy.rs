//! What "within the tolerance" means for each variable.

use super::integrator::Path;
use alloc::{vec, vec::Vec};

/// A surface is touched within its *band*: how far it moves when each variable moves by the tolerance. A crossing
/// counts once it is deeper than this fraction of the band, so that what has just been crossed is well inside it.
pub const DEPTHS_PER_BAND: f64 = 16.0;

/// A variable that has only ever been zero has no size of its own. It borrows this share of its largest peer, which
/// is small enough to leave nanocoulombs beside astronomical units alone.
const PEER_SHARE: f64 = 1e-24;

pub struct Accuracy {
    pub tolerance: f64,
    /// The largest magnitude that each moving variable has had.
    pub sizes: Vec<f64>,
    /// Likewise for each acceleration, with the contact forces or without.
    pub accelerations: Vec<f64>,
    coordinates: usize,
}

impl Accuracy {
    pub fn new(tolerance: f64, coordinates: usize, y: &[f64]) -> Self {
        let sizes = y.iter().map(|value| value.abs()).collect();
        Self { tolerance, sizes, accelerations: vec![0.0; coordinates], coordinates }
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
        for (i, size) in self.sizes.iter_mut().enumerate() {
            *size = size.max(path.value(i, 0.5 * fraction).abs());
        }
        for (i, size) in self.accelerations.iter_mut().enumerate() {
            *size = size.max(path.first_rate(self.coordinates + i).abs());
        }
    }

    /// Writes the size that the integrator is to measure each moving variable against.
    pub fn write_scales(&self, scales: &mut [f64]) {
        let n = self.coordinates;
        for kind in [0..n, n..2 * n, 2 * n..self.sizes.len()] {
            let least = PEER_SHARE * self.sizes[kind.clone()].iter().fold(0.0, |a: f64, &b| a.max(b));
            for i in kind {
                scales[i] = self.sizes[i].max(least);
            }
        }
    }
}

#[inline]
pub fn grow(sizes: &mut [f64], values: &[f64]) {
    for (size, value) in sizes.iter_mut().zip(values) {
        if value.abs() > *size {
            *size = value.abs();
        }
    }
}

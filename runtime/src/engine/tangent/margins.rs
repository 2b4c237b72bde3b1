//! What counts as on a surface, as the same time, and as no change.

use crate::engine::gauges::Reading;
use crate::engine::world::World;
use crate::kernel::Inputs;
use crate::math::{larger, sqrt};
use crate::scalar::{Ball, Scalar};
use alloc::vec::Vec;

const ROUNDING: f64 = 1e-12;

#[derive(Clone, Default)]
pub struct Margins {
    /// How long the run has lasted, or at its start how long it will.
    pub span: f64,
    tolerance: f64,
    balls: [Vec<Ball>; 2],
}

impl Margins {
    pub fn new(world: &World, span: f64) -> Self {
        Self { span, tolerance: world.accuracy.attainable(), balls: Default::default() }
    }

    /// The share of their size that slopes may be wrong by, with room to spare.
    pub fn slack(&self) -> f64 {
        (1e3 * self.tolerance).clamp(1e-9, 1e-3).max(self.tolerance)
    }

    /// Bounces that die out end within about this time of their limit.
    pub fn moment(&self) -> f64 {
        (100.0 * sqrt(self.tolerance)).min(0.01) * self.span
    }

    /// Whether a function with this band changes at all along a direction.
    pub fn is_significant(&self, slope: f64, band: f64, unit: f64) -> bool {
        !(slope.abs() <= self.slack() / self.tolerance * band * unit)
    }

    pub fn are_same_shift(&self, [a, b]: [f64; 2], unit: f64) -> bool {
        (a - b).abs() <= self.slack() * (a.abs() + b.abs() + unit * self.span)
    }

    /// Whether the rate of a variable jumps, by more than one that is continuous could seem to.
    pub fn is_jump(&self, world: &World, variable: usize, [before, after]: [f64; 2]) -> bool {
        let pull =
            variable.checked_sub(world.system.table.coordinates).and_then(|own| world.accuracy.accelerations.get(own));
        let size =
            before.abs() + after.abs() + larger(*pull.unwrap_or(&0.0), world.accuracy.sizes[variable] / self.span);
        // A solve leaves the rounding of the largest acceleration in all.
        let rounding =
            || pull.map_or(0.0, |_| ROUNDING * world.accuracy.accelerations.iter().copied().fold(0.0, larger));
        (after - before).abs() > sqrt(self.tolerance).min(0.01) * size && (after - before).abs() > rounding()
    }

    /// A gauge at a state, which has the moving variables and then the held values.
    pub fn read(&mut self, world: &World, gauge: usize, t: f64, state: &[f64]) -> Reading {
        let (system, [values, gauges], uncertainty) = (&world.system, &mut self.balls, world.uncertainty());
        let (y, held) = state.split_at(world.y.len());
        values.clear();
        values.extend(
            y.iter()
                .zip(&world.accuracy.sizes)
                .map(|(&own, &size)| Ball::new(own, uncertainty * larger(size, own.abs()))),
        );
        values.extend(held.iter().copied().map(Ball::constant));
        gauges.resize(system.table.gauges.len(), Ball::default());
        let ((y, held), (_, prepared)) = (values.split_at(y.len()), world.gauges.balls.constants());
        let (t, group) = (Ball::new(t, f64::EPSILON * t.abs()), system.table.gauges[gauge].group);
        (system.kernels.balls)(&Inputs { t, y, held, prepared, extra: &[], group }, gauges);
        Reading::of(gauges[gauge])
    }

    /// That of a surface, or of two shapes.
    pub fn band(&mut self, world: &World, barrier: usize, t: f64, state: &[f64]) -> f64 {
        match world.system.barriers.bodies(barrier).map(|bodies| world.system.pair(bodies)) {
            Some([a, b]) => self.tolerance * a.reach.min(b.reach),
            None => self.read(world, barrier, t, state).band(),
        }
    }
}

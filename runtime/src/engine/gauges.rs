//! Evaluates the model's gauges (surfaces, switches' arguments and poses) at a point, or over a stretch of a step.

use super::accuracy::{Accuracy, DEPTHS_PER_BAND};
use super::geometry::{Pose, Shape};
use super::integrator::Path;
use super::system::System;
use super::world::World;
use crate::kernel::{Function, Inputs};
use crate::scalar::{Ball, Scalar, Series};
use alloc::{vec, vec::Vec};

/// A depth is this many times what the variables' uncertainty and the rounding explain, so noise is never a crossing.
const RADII_PER_DEPTH: f64 = 4.0;

/// The value of a function that must not be negative, and how far below zero it must go to have crossed.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub value: f64,
    pub depth: f64,
}

impl Reading {
    /// From a ball whose inputs were uncertain by [`World::uncertainty`].
    pub fn of(ball: Ball) -> Self {
        Self { value: ball.centre, depth: if ball.radius.is_finite() { RADII_PER_DEPTH * ball.radius } else { 0.0 } }
    }

    /// How near to zero counts as touching.
    pub fn band(self) -> f64 {
        DEPTHS_PER_BAND * self.depth
    }
}

/// Where to evaluate.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Now,
    /// At a fraction of a step.
    Along(&'a Path, f64),
}

/// The inputs and results of the `Values` kernel, in one kind of number.
#[derive(Clone)]
pub struct Sheet<S> {
    prepared: Vec<S>,
    held: Vec<S>,
    y: Vec<S>,
    /// Indexed by gauge. Only the groups just evaluated are current.
    pub values: Vec<S>,
}

impl<S: Scalar> Sheet<S> {
    fn new(system: &System) -> Self {
        let lift = |values: &[f64]| values.iter().copied().map(S::constant).collect();
        let zeros = |length| vec![S::constant(0.0); length];
        let (y, values) = (zeros(system.table.moving), zeros(system.table.gauges.len()));
        Self { prepared: lift(&system.prepared), held: lift(&system.held), y, values }
    }

    #[inline]
    pub fn evaluate(
        &mut self,
        kernel: Function<S>,
        group: usize,
        reads: &[usize],
        t: S,
        variable: impl Fn(usize) -> S,
    ) {
        for &i in reads {
            self.y[i] = variable(i);
        }
        kernel(
            &Inputs { t, y: &self.y, held: &self.held, prepared: &self.prepared, extra: &[], group },
            &mut self.values,
        );
    }

    /// The held and the prepared values.
    pub fn constants(&self) -> (&[S], &[S]) {
        (&self.held, &self.prepared)
    }

    /// The x, y and angle of a body.
    #[inline]
    pub fn placement(&self, system: &System, body: usize) -> [S; 3] {
        let first = system.table.body_gauge(body);
        [self.values[first], self.values[first + 1], self.values[first + 2]]
    }
}

#[derive(Clone)]
pub struct Gauges {
    /// Values at a point.
    pub points: Sheet<f64>,
    /// Values at a point, with radii from the variables' uncertainty.
    pub balls: Sheet<Ball>,
    /// Bounds over a whole step.
    pub ranges: Sheet<Ball>,
    /// Polynomials over a stretch of a step.
    pub series: Sheet<Series>,
}

impl Gauges {
    pub fn new(system: &System) -> Self {
        Self {
            points: Sheet::new(system),
            balls: Sheet::new(system),
            ranges: Sheet::new(system),
            series: Sheet::new(system),
        }
    }

    #[inline]
    pub fn hold(&mut self, slot: usize, value: f64) {
        self.points.held[slot] = value;
        self.balls.held[slot] = Ball::constant(value);
        self.ranges.held[slot] = Ball::constant(value);
        self.series.held[slot] = Series::constant(value);
    }
}

impl World {
    /// Fills `gauges.points` for one group.
    pub fn evaluate_points(&mut self, group: usize, path: &Path, at: f64) {
        let (kernel, reads) = (self.system.kernels.values, self.system.table.groups[group].reads);
        self.gauges.points.evaluate(kernel, group, reads, path.time(at), |i| path.value(i, at));
    }

    /// Fills `gauges.balls` for one group, with the variables uncertain by the tolerance.
    pub fn evaluate_tolerances(&mut self, group: usize, place: Place<'_>) {
        self.evaluate_balls(group, place, self.uncertainty());
    }

    /// The share of its size by which a variable is taken to be uncertain, so that a band comes out as the tolerance.
    pub fn uncertainty(&self) -> f64 {
        self.accuracy.attainable() / (DEPTHS_PER_BAND * RADII_PER_DEPTH)
    }

    /// Fills `gauges.balls` for one group, with the variables uncertain by their rounding.
    pub fn evaluate_rounding(&mut self, group: usize, place: Place<'_>) {
        self.evaluate_balls(group, place, 4.0 * f64::EPSILON);
    }

    fn evaluate_balls(&mut self, group: usize, place: Place<'_>, uncertainty: f64) {
        let (kernel, reads) = (self.system.kernels.balls, self.system.table.groups[group].reads);
        let ball = |i: usize, value: f64| Ball::new(value, uncertainty * self.accuracy.sizes[i].max(value.abs()));
        let time = |t: f64| Ball::new(t, f64::EPSILON * t.abs());
        let sheet = &mut self.gauges.balls;
        match place {
            Place::Now => sheet.evaluate(kernel, group, reads, time(self.t), |i| ball(i, self.y[i])),
            Place::Along(path, at) => {
                sheet.evaluate(kernel, group, reads, time(path.time(at)), |i| ball(i, path.value(i, at)));
            }
        }
    }

    /// Fills `gauges.ranges` for every group.
    pub fn evaluate_ranges(&mut self, path: &Path) {
        let sheet = &mut self.gauges.ranges;
        path.write_ranges(&mut sheet.y);
        let t = Ball::new(path.time(0.5), 0.5 * path.length);
        sheet.evaluate(self.system.kernels.ranges, 0, &[], t, |_| Ball::default());
    }

    /// Fills `gauges.series` for one group.
    pub fn evaluate_series(&mut self, group: usize, path: &Path, from: f64, to: f64) {
        let (kernel, reads) = (self.system.kernels.series, self.system.table.groups[group].reads);
        self.gauges.series.evaluate(kernel, group, reads, path.time_series(from, to), |i| path.series(i, from, to));
    }

    /// Reads a gauge after [`Self::evaluate_tolerances`].
    pub fn reading(&self, gauge: usize) -> Reading {
        Reading::of(self.gauges.balls.values[gauge])
    }

    /// Evaluates the group of one gauge, and reads the gauge.
    pub fn read(&mut self, gauge: usize, place: Place<'_>) -> Reading {
        self.evaluate_tolerances(self.system.table.gauges[gauge].group, place);
        self.reading(gauge)
    }

    pub fn body_group(&self, body: usize) -> usize {
        self.system.table.gauges[self.system.table.body_gauge(body)].group
    }

    /// The poses of two bodies, and the depth of their gap, after [`Self::evaluate_rounding`].
    pub fn pair_reading(&self, bodies: [usize; 2]) -> ([Pose<f64>; 2], f64) {
        let placements = bodies.map(|body| self.gauges.balls.placement(&self.system, body));
        let depth = pair_depth(&self.accuracy, self.system.pair(bodies), &placements);
        (placements.map(|placement| Pose::new(placement.map(|ball| ball.centre), true)), depth)
    }
}

impl System {
    #[inline]
    pub fn pair(&self, [a, b]: [usize; 2]) -> [&Shape; 2] {
        [&self.shapes[a], &self.shapes[b]]
    }
}

/// Shapes have a size of their own, so their tolerance does not loosen as they travel or turn; only rounding does.
fn pair_depth(accuracy: &Accuracy, shapes: [&Shape; 2], placements: &[[Ball; 3]; 2]) -> f64 {
    let size = shapes[0].reach.min(shapes[1].reach);
    let apart = (0..2).map(|axis| (placements[0][axis].centre - placements[1][axis].centre).abs()).sum::<f64>();
    let rounding = |i: usize| {
        let ([x, y, angle], lever) = (placements[i], shapes[i].reach.min(apart + size));
        x.radius + y.radius + lever * (angle.radius + 4.0 * f64::EPSILON)
    };
    accuracy.tolerance * size / DEPTHS_PER_BAND + RADII_PER_DEPTH * (rounding(0) + rounding(1))
}

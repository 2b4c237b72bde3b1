//! How far a point is from an optimum, and what is checked before it is called one.

use super::Search;
use super::program::{Kind, NO_BOUND, Point};
use crate::{Error, Status};

/// Where noise bars any step, and under revised sizes, an error of so many tolerances passes.
pub const LENIENCE: f64 = 100.0;

/// What has grown to so many times its first size has run off. A variable must pass this itself too, since a tiny start may
/// only stand for zero.
const RUNAWAY: f64 = 1e20;

const MOST_REVISIONS: usize = 8;
const OUTWARD: f64 = 1.01;
const MOST_NUDGES: usize = 4;

impl Search<'_> {
    /// The largest scaled error in ∇L = 0, c = 0 and s λ = `barrier`.
    pub(super) fn error(&self, point: &Point, slacks: &[f64], multipliers: &[f64], barrier: f64) -> f64 {
        let (scales, mut error) = (&self.scales, 0.0_f64);
        // Each slope of −L, and the sum of the sizes of its parts, which bounds how well they can cancel.
        let mut slopes = vec![[0.0; 2]; point.x.len()];
        for (row, &kind) in self.program.kinds.iter().enumerate() {
            for slope in point.gradient(row) {
                let ([sum, parts], part) = (&mut slopes[slope.variable], multipliers[row] * slope.value);
                (*sum, *parts) = (*sum + part, *parts + part.abs());
            }
            if matches!(kind, Kind::Equality | Kind::Inequality) {
                error = error.max((self.room(point, row) - slacks[row]).abs() / scales.rows[row]);
            }
            if kind.has_slack() {
                // With no barrier these add up to the error of the objective, so each must be smaller.
                let weight = if barrier == 0.0 { 10.0 } else { 1.0 };
                error = error.max(weight * (slacks[row] * multipliers[row] - barrier).abs() / scales.objective);
            }
        }
        // A slope toward a bound that is near can gain only as much as the room there allows.
        let relative = |(j, &[sum, parts]): (usize, &[f64; 2])| {
            let (variable, x) = (self.program.free[j], point.x[j]);
            let room = if sum < 0.0 { x - variable.lower } else { variable.upper - x };
            sum.abs() / (scales.objective / scales.variables[j].min(room)).max(0.01 * parts)
        };
        let worse = |worst: f64, error: f64| if error.is_nan() { f64::INFINITY } else { worst.max(error) };
        slopes.iter().enumerate().map(relative).fold(error, worse)
    }

    pub(super) fn present_error(&self, barrier: f64) -> f64 {
        self.error(&self.point, &self.slacks, &self.multipliers, barrier)
    }

    /// Whether the objective or a variable is on its way to infinity, or a variable into a pole at its bound.
    pub(super) fn has_run_off(&self) -> bool {
        let (first, point) = (&self.first_scales, &self.point);
        let is_in_a_pole = |row: usize| {
            self.program.kinds[row] == Kind::Bound && point.values[row] * RUNAWAY.powi(4) < first.rows[row]
        };
        self.iterates[0].objective - point.objective > RUNAWAY.powi(3) * first.objective
            || (0..point.x.len()).any(|j| self.has_passed(j, RUNAWAY * first.variables[j].max(1.0)))
            || (0..point.values.len()).any(is_in_a_pole)
    }

    /// Whether a variable is further than this from zero, with no bound ahead of it.
    fn has_passed(&self, j: usize, distance: f64) -> bool {
        let (variable, x) = (self.program.free[j], self.point.x[j]);
        x.abs() > distance && if x > 0.0 { variable.upper } else { -variable.lower } >= NO_BOUND
    }

    /// Lowers μ, ever faster, for as long as the point solves the barrier problem to within 10 μ.
    pub(super) fn lower_barrier(&mut self) {
        let least = 0.01 * self.tolerance;
        loop {
            let relative = self.barrier / self.scales.objective;
            if !(relative > 1.01 * least && self.present_error(self.barrier) <= 10.0 * relative) {
                return;
            }
            self.barrier = (0.2 * relative).min(relative.powf(1.5)).max(least) * self.scales.objective;
            self.idle_steps = 0;
            self.restart_filter();
        }
    }

    /// The conditions of first order hold. But they also hold at a saddle, and by the sizes of a distant start they may hold
    /// far from the optimum. In either case the search goes on.
    pub(super) fn confirm_optimum(&mut self) -> Result<Option<Status>, Error> {
        self.measure()?;
        if self.nudges < MOST_NUDGES && self.is_at_a_saddle() {
            self.nudge()?;
            self.barrier = self.barrier.max(1e-6 * self.scales.objective);
            self.centre();
            return Ok(self.is_out_of_iterations().then_some(Status::IterationLimit));
        }
        let revised = self.scales.revised(&self.program, &self.point, &self.curvature);
        let usual = std::mem::replace(&mut self.scales, revised);
        let holds = self.present_error(0.0) <= LENIENCE * self.tolerance;
        if holds || self.revisions.len() == MOST_REVISIONS {
            self.scales = usual;
            return Ok(Some(if !holds && self.is_receding() { Status::Unbounded } else { Status::Optimal }));
        }
        self.revisions.push(self.point.x.clone());
        self.curvature.measure(&mut self.program, &self.point, &self.scales.variables)?;
        self.rescale(self.scales.variables.clone());
        Ok(None)
    }

    /// The slopes shrink from one revision to the next both in a flat minimum, as of x⁴, and on an asymptote, as of e⁻ˣ. Only
    /// there has a variable moved well outwards each time.
    fn is_receding(&self) -> bool {
        (0..self.point.x.len()).any(|j| {
            let is_outward = |pair: &[Vec<f64>]| pair[1][j].abs() > OUTWARD * pair[0][j].abs();
            self.revisions.windows(2).all(is_outward) && self.has_passed(j, 0.0)
        })
    }
}

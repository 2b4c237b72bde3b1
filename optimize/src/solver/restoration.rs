//! Where the line search fails, the objective is set aside and the squared violation v = ½ Σ miss² is lowered alone.
//!
//! The steps are Newton's, damped as Levenberg and Marquardt do. Coleman and Li's term |∂v/∂x| / distance slows each variable
//! as it nears a bound. A minimum of v above zero is what makes a problem infeasible.

use super::Search;
use super::program::Point;
use super::symmetric::Symmetric;
use crate::{Error, Status};

/// A variable goes at most this share of the way to a bound in one step.
const MOST_APPROACH: f64 = 0.9;

/// The violation is stationary where its slope is less than this share of it.
const FLAT: f64 = 1e-6;

/// Where no step helps, a slope under this share is put down to noise and not to a kink or a failure.
const NEARLY_FLAT: f64 = 1e-3;

/// So many steps in a row that each gain less than this share are as good as none.
const MOST_CRAWLING: usize = 8;
const CRAWL: f64 = 1e-6;

const MOST_DAMPING: f64 = 1e12;

impl Search<'_> {
    fn misses(&self, values: &[f64]) -> Vec<f64> {
        let rows = self.program.kinds.iter().zip(values).zip(&self.scales.rows);
        rows.map(|((kind, &value), size)| kind.miss(value) / size).collect()
    }

    /// √(2v).
    pub(super) fn distance(&self, point: &Point) -> f64 {
        self.distance_of_rows(&point.values)
    }

    pub(super) fn distance_of_rows(&self, values: &[f64]) -> f64 {
        self.misses(values).iter().map(|miss| miss * miss).sum::<f64>().sqrt()
    }

    /// Lowers the violation to a tenth of the least that an earlier restoration left, or says why it cannot.
    pub(super) fn restore(&mut self) -> Result<Option<Status>, Error> {
        let mut target = (0.1 * self.distance(&self.point).min(self.restored)).max(0.1 * self.tolerance);
        let (mut damping, mut has_been_nudged, mut crawling) = (1e-4, false, 0);
        while self.distance(&self.point) > target {
            if self.is_out_of_iterations() {
                return Ok(Some(Status::IterationLimit));
            }
            let (slope, before) = (self.steepness(), self.distance(&self.point));
            let is_flat = slope <= FLAT || (slope < NEARLY_FLAT && crawling >= MOST_CRAWLING);
            if !is_flat && self.lower_violation(&mut damping)? {
                crawling = if self.distance(&self.point) > (1.0 - CRAWL) * before { crawling + 1 } else { 0 };
                continue;
            }
            if self.distance(&self.point) <= self.tolerance {
                break;
            }
            // The point may be a saddle of v, or its sizes may be those of a distant start.
            if std::mem::replace(&mut has_been_nudged, true) {
                return Ok(Some(if slope * before.min(1.0) < NEARLY_FLAT {
                    Status::Infeasible
                } else {
                    Status::Stalled
                }));
            }
            self.rescale(self.scales.revised(&self.program, &self.point, &self.curvature).variables);
            (target, damping, crawling) = ((0.1 * self.distance(&self.point)).max(0.1 * self.tolerance), 1e-4, 0);
            self.nudge()?;
        }
        self.restored = self.distance(&self.point);
        self.centre();
        Ok(None)
    }

    /// For each variable, the scaled slope of v and the scaled distance to the bound that lies downhill.
    fn slopes(&self) -> Vec<(f64, f64)> {
        let misses = self.misses(&self.point.values);
        let gradient = self.point.combined_gradient(|row| misses[row] / self.scales.rows[row]);
        let scaled = |(j, slope): (usize, f64)| {
            let (variable, x, size) = (self.program.free[j], self.point.x[j], self.scales.variables[j]);
            (slope * size, if slope > 0.0 { x - variable.lower } else { variable.upper - x } / size)
        };
        gradient.into_iter().enumerate().map(scaled).collect()
    }

    /// How fast the distance falls as a variable moves by its size, or by the distance itself if a bound allows less.
    fn steepness(&self) -> f64 {
        let distance = self.distance(&self.point);
        let steepest =
            self.slopes().iter().map(|(slope, room)| slope.abs() * (room / distance).min(1.0)).fold(0.0, f64::max);
        steepest / distance / distance.min(1.0)
    }

    /// Takes one step, if any will do.
    fn lower_violation(&mut self, damping: &mut f64) -> Result<bool, Error> {
        let (misses, slopes, distance) = (self.misses(&self.point.values), self.slopes(), self.distance(&self.point));
        let mut matrix = Symmetric::zeros(slopes.len());
        self.curvature.add_to(&mut matrix, &self.scales.variables, |row| misses[row] / self.scales.rows[row]);
        for (row, kind) in self.program.kinds.iter().enumerate() {
            if kind.miss(1.0) != 0.0 || misses[row] != 0.0 {
                self.add_square(&mut matrix, row, 1.0);
            }
        }
        while *damping < MOST_DAMPING {
            let mut damped = matrix.clone();
            slopes
                .iter()
                .enumerate()
                .for_each(|(j, (slope, room))| damped.add(j, j, *damping * distance + slope.abs() / room));
            if let Some(factors) = damped.factor().filter(|factors| factors.negatives == 0) {
                let mut step: Vec<f64> = slopes.iter().map(|(slope, _)| -slope).collect();
                factors.solve(&mut step);
                let point = self.program.evaluate(self.moved_within_bounds(&step))?;
                if let Some(point) = point.filter(|point| self.distance(point) < (1.0 - 1e-12) * distance) {
                    *damping = (*damping / 5.0).max(1e-12);
                    let weights: Vec<f64> =
                        misses.iter().zip(&self.scales.rows).map(|(miss, size)| miss / size).collect();
                    self.move_to(point, &weights)?;
                    return Ok(true);
                }
            }
            *damping *= 8.0;
        }
        *damping = 1e-4;
        let was_stale = !self.curvature.is_fresh();
        self.measure()?;
        Ok(was_stale)
    }

    /// The variables after a scaled step, each stopped short of its bounds.
    pub(super) fn moved_within_bounds(&self, step: &[f64]) -> Vec<f64> {
        let moved = |(j, &x): (usize, &f64)| {
            let (variable, change) = (self.program.free[j], step[j] * self.scales.variables[j]);
            x + change.max(MOST_APPROACH * (variable.lower - x)).min(MOST_APPROACH * (variable.upper - x))
        };
        self.point.x.iter().enumerate().map(moved).collect()
    }
}

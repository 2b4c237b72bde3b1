//! Wächter and Biegler's filter line search: a step must lower the violation θ or the barrier function φ = f − μ Σ ln s.

use super::Search;
use super::newton::{Newton, Step};
use super::program::{Kind, Point};
use crate::Error;

/// The shares of θ by which θ or φ must fall, and the share of its foreseen fall that φ must make good.
const MARGIN: f64 = 1e-5;
const ARMIJO: f64 = 1e-4;

/// Below this θ, a step that promises to lower φ must do so.
const NEARLY_FEASIBLE: f64 = 1e-4;

const MOST_CORRECTIONS: usize = 3;
const MOST_HALVINGS: usize = 30;

/// The pairs (θ, φ) that no later point may be worse than in both.
#[derive(Default)]
pub struct Filter {
    pairs: Vec<[f64; 2]>,
}

impl Filter {
    /// Forgets all but a ceiling on θ, a little above its present value.
    pub fn restart(&mut self, violation: f64) {
        self.pairs.clear();
        self.pairs.push([10.0 * violation.max(1.0), f64::NEG_INFINITY]);
    }

    fn admits(&self, [violation, merit]: [f64; 2]) -> bool {
        self.pairs.iter().all(|pair| violation < pair[0] || merit < pair[1])
    }
}

/// Where a share of a step leads.
pub struct Candidate {
    pub point: Point,
    pub slacks: Vec<f64>,
    pub multipliers: Vec<f64>,
    pub share: f64,
}

/// What candidates are judged against.
struct Baseline {
    violation: f64,
    merit: f64,
    /// The rate of φ along the step.
    descent: f64,
    rounding: f64,
}

impl Search<'_> {
    pub(super) fn residuals(&self, point: &Point, slacks: &[f64]) -> Vec<f64> {
        let residual = |(row, kind): (usize, &Kind)| match kind {
            Kind::Term | Kind::Bound => 0.0,
            _ => self.room(point, row) - slacks[row],
        };
        self.program.kinds.iter().enumerate().map(residual).collect()
    }

    /// θ and φ, in units of the scales.
    pub(super) fn standing(&self, point: &Point, slacks: &[f64]) -> [f64; 2] {
        let (mut violation, mut logarithms) = (0.0, 0.0);
        for (row, kind) in self.program.kinds.iter().enumerate() {
            if matches!(kind, Kind::Equality | Kind::Inequality) {
                violation += (self.room(point, row) - slacks[row]).abs() / self.scales.rows[row];
            }
            if kind.has_slack() {
                logarithms += (slacks[row] / self.scales.rows[row]).ln();
            }
        }
        [violation, (point.objective - self.barrier * logarithms) / self.scales.objective]
    }

    /// The largest share of a change that leaves the slacks, or their multipliers, a little above zero.
    fn reach(&self, values: &[f64], changes: &[f64]) -> f64 {
        let most = (1.0 - self.barrier / self.scales.objective).clamp(0.99, 1.0 - 1e-8);
        let falling = (0..values.len()).filter(|&row| self.program.kinds[row].has_slack() && changes[row] < 0.0);
        falling.map(|row| -most * values[row] / changes[row]).fold(1.0, f64::min)
    }

    fn candidate(&mut self, step: &Step, share: f64) -> Result<Option<Candidate>, Error> {
        let x = self.point.x.iter().zip(&step.x).map(|(x, change)| x + share * change).collect();
        let Some(point) = self.program.evaluate(x)? else { return Ok(None) };
        let (mut slacks, mut multipliers) = (self.slacks.clone(), self.multipliers.clone());
        let dual_share = self.reach(&self.multipliers, &step.multipliers);
        for (row, &kind) in self.program.kinds.iter().enumerate() {
            if kind.has_slack() {
                slacks[row] += share * step.slacks[row];
                // Where an inequality holds with room to spare, the barrier is better off seeing its true value.
                if kind == Kind::Inequality && self.room(&point, row) > 0.1 * slacks[row] {
                    slacks[row] = self.room(&point, row);
                }
                let central = self.barrier / slacks[row];
                multipliers[row] =
                    (multipliers[row] + dual_share * step.multipliers[row]).max(1e-10 * central).min(1e10 * central);
            } else {
                multipliers[row] += share * step.multipliers[row];
            }
        }
        Ok(Some(Candidate { point, slacks, multipliers, share }))
    }

    fn baseline(&self, step: &Step) -> Baseline {
        let [violation, merit] = self.standing(&self.point, &self.slacks);
        let rate = |(row, kind): (usize, &Kind)| match kind {
            Kind::Term => self.point.rate(row, &step.x),
            Kind::Equality => 0.0,
            _ => -self.barrier * step.slacks[row] / self.slacks[row],
        };
        let descent = self.program.kinds.iter().enumerate().map(rate).sum::<f64>() / self.scales.objective;
        Baseline { violation, merit, descent, rounding: 10.0 * f64::EPSILON * merit.abs() }
    }

    /// Judges a candidate as if it were `share` of the step, and enters the present point in the filter if need be.
    fn accepts(&mut self, base: &Baseline, candidate: &Candidate, share: f64) -> bool {
        let [violation, merit] = self.standing(&candidate.point, &candidate.slacks);
        if !self.filter.admits([violation, merit - base.rounding]) {
            return false;
        }
        let promises = base.descent < 0.0 && share * (-base.descent).powf(2.3) > base.violation.powf(1.1);
        let keeps_promise = merit - base.merit <= ARMIJO * share * base.descent + base.rounding;
        if promises && (keeps_promise || base.violation <= NEARLY_FEASIBLE) {
            return keeps_promise;
        }
        let corner = [(1.0 - MARGIN) * base.violation, base.merit - MARGIN * base.violation];
        let is_better = violation < corner[0] || merit <= corner[1] + base.rounding;
        if is_better {
            self.filter.pairs.push(corner);
        }
        is_better
    }

    /// Near the optimum, θ and φ change by less than the noise of a run, while the gradients still show the way.
    fn converges(&self, candidate: &Candidate) -> bool {
        let before = self.error(&self.point, &self.slacks, &self.multipliers, self.barrier);
        before < 1e-4
            && self.error(&candidate.point, &candidate.slacks, &candidate.multipliers, self.barrier) < 0.5 * before
    }

    pub(super) fn line_search(&mut self, newton: &Newton) -> Result<Option<Candidate>, Error> {
        let residuals = self.residuals(&self.point, &self.slacks);
        let step = self.step(newton, &residuals);
        let base = self.baseline(&step);
        // Where nothing bends the step is huge, and the sizes have to follow the variables.
        let length = step.x.iter().zip(&self.scales.variables).map(|(x, size)| x.abs() / size).fold(0.0, f64::max);
        let mut share = self.reach(&self.slacks, &step.slacks).min(self.stride / length);
        for halvings in 0..MOST_HALVINGS {
            if let Some(candidate) = self.candidate(&step, share)? {
                if self.accepts(&base, &candidate, share) || (halvings == 0 && self.converges(&candidate)) {
                    self.stride = if halvings == 0 { self.stride.max(4.0 * share * length) } else { self.stride };
                    return Ok(Some(candidate));
                }
                if halvings == 0
                    && let Some(corrected) = self.correct(newton, &base, residuals.clone(), candidate)?
                {
                    return Ok(Some(corrected));
                }
            }
            share *= 0.5;
            if share * length < 1e-15 || (share < 1e-5 && base.violation > NEARLY_FEASIBLE) {
                break;
            }
        }
        Ok(None)
    }

    /// Second-order corrections: the step is made again, to remove also the residuals that the constraints' bends have left.
    fn correct(
        &mut self,
        newton: &Newton,
        base: &Baseline,
        mut residuals: Vec<f64>,
        mut last: Candidate,
    ) -> Result<Option<Candidate>, Error> {
        let (first_share, mut violation) = (last.share, self.standing(&last.point, &last.slacks)[0]);
        if violation <= base.violation {
            return Ok(None);
        }
        for _ in 0..MOST_CORRECTIONS {
            let left = self.residuals(&last.point, &last.slacks);
            residuals.iter_mut().zip(left).for_each(|(residual, left)| *residual += left / last.share);
            let step = self.step(newton, &residuals);
            let Some(next) = self.candidate(&step, self.reach(&self.slacks, &step.slacks).min(first_share))? else {
                break;
            };
            if self.accepts(base, &next, first_share) {
                return Ok(Some(next));
            }
            let before = std::mem::replace(&mut violation, self.standing(&next.point, &next.slacks)[0]);
            if violation > 0.9 * before {
                break;
            }
            last = next;
        }
        Ok(None)
    }
}

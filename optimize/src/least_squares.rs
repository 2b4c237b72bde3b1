//! Levenberg and Marquardt's method, within bounds. A sum of squares has its curvature in its first derivatives, so this ends
//! sooner and closer than the general solver.

use crate::Error;
use routh::nalgebra::{DMatrix, DVector};

const MOST_TRIALS: usize = 300;

/// The damping, for columns of unit length, starts at the first of these. It ends the search beyond the second.
const FIRST_DAMPING: f64 = 1e-3;
const GREATEST_DAMPING: f64 = 1e10;

/// A singular value under this share of the largest is the error of the derivatives.
const LEAST_SINGULAR: f64 = 1e-10;
const UNSEEN: f64 = 1e-7;

#[derive(Clone)]
pub struct Residuals {
    /// The point that they are at, which may have been moved from the one that was asked for.
    pub point: DVector<f64>,
    pub values: DVector<f64>,
    pub jacobian: DMatrix<f64>,
}

pub struct Descent {
    pub best: Residuals,
    /// Whether a whole step would gain under the share that was asked for, or no step gains anything.
    pub has_settled: bool,
}

impl Residuals {
    fn checked(self) -> Result<Self, Error> {
        let is_finite = self.values.iter().chain(&self.jacobian).all(|entry| entry.is_finite());
        is_finite.then_some(self).ok_or_else(|| Error::new("a value or a derivative is not finite"))
    }
}

/// Goes downhill until a step promises under `least_gain` of the sum of squares. A point that fails shortens the step.
///
/// Where the squares are flat a whole step would land anywhere, so none moves a variable x by more than max(|x|, 1).
pub fn descend(
    start: DVector<f64>,
    bounds: &[[f64; 2]],
    least_gain: f64,
    mut evaluate: impl FnMut(DVector<f64>) -> Result<Residuals, Error>,
) -> Result<Descent, Error> {
    let bound = |i: usize| bounds.get(i).copied().unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    let (mut best, mut damping, mut trials) = (evaluate(start)?.checked()?, FIRST_DAMPING, 0);
    let mut lengths = DVector::<f64>::zeros(best.point.len());
    while !best.jacobian.is_empty() && trials < MOST_TRIALS {
        let (sum, gradient, mut scaled) =
            (best.values.norm_squared(), best.jacobian.tr_mul(&best.values), best.jacobian.clone());
        for (i, mut column) in scaled.column_iter_mut().enumerate() {
            let is_stopped = best.point[i] == bound(i)[usize::from(gradient[i] < 0.0)];
            lengths[i] = lengths[i].max(column.norm());
            column *= if is_stopped || lengths[i] == 0.0 { 0.0 } else { 1.0 / lengths[i] };
        }
        let decomposed = scaled.svd(true, true);
        let (Some(u), Some(v_t), singular) = (decomposed.u, decomposed.v_t, decomposed.singular_values) else { break };
        let parts = u
            .tr_mul(&best.values)
            .zip_map(&singular, |part, own| if own > LEAST_SINGULAR * singular.max() { part } else { 0.0 });
        if parts.norm_squared() <= least_gain * sum {
            return Ok(Descent { best, has_settled: true });
        }
        loop {
            let step = v_t.tr_mul(&parts.zip_map(&singular, |part, own| -part * own / (own * own + damping)));
            let moved = |i: usize| if lengths[i] > 0.0 { step[i] / lengths[i] } else { 0.0 };
            let reached = |i: usize, share: f64| (best.point[i] + share * moved(i)).clamp(bound(i)[0], bound(i)[1]);
            let excess = |i: usize| (reached(i, 1.0) - best.point[i]).abs() / best.point[i].abs().max(1.0);
            let shares =
                (0..step.len()).filter(|&i| excess(i) > 1.0).map(|i| best.point[i].abs().max(1.0) / moved(i).abs());
            let share = shares.fold(1.0, f64::min);
            let point = DVector::from_fn(step.len(), |i, _| reached(i, share));
            if point == best.point || damping > GREATEST_DAMPING {
                return Ok(Descent { best, has_settled: true });
            }
            let promise = sum - (&best.values + &best.jacobian * (&point - &best.point)).norm_squared();
            trials += 1;
            match evaluate(point).and_then(Residuals::checked) {
                Ok(next) if next.values.norm_squared() < sum => {
                    let is_as_promised = sum - next.values.norm_squared() > 0.5 * promise;
                    (best, damping) = (next, (damping * if is_as_promised { 0.03 } else { 1.5 }).max(1e-24));
                    break;
                }
                // What so slight a step gains is lost in the error of the runs.
                Ok(_) if (0.0..UNSEEN * sum).contains(&promise) && parts.norm_squared() <= UNSEEN * sum => {
                    return Ok(Descent { best, has_settled: true });
                }
                _ => damping = (10.0 * damping).max(1e-3 * singular.min().powi(2)).max(1e-12),
            }
        }
    }
    Ok(Descent { has_settled: best.jacobian.is_empty(), best })
}

//! How far a Taylor series reaches. A run alone and a run in a lane both go by these rules, and so take the same steps.

use super::LOCAL_SHARE;
use super::attempt::LEAST_ALLOWANCE;
use super::expansion::{HIGHEST_ORDER, INVERSES};
use crate::cpu::Cpu;
use crate::math::{larger, ln, smaller};
use crate::scalar::Scalar;

/// From one step to the next, the length grows by at most this factor.
pub const GREATEST_GROWTH: f64 = 10.0;

/// Steps that have shrunk to this share of the longest are closing in on a singularity, which no series can pass.
const LEAST_SHARE: f64 = 1e-4;

/// The rough logarithm, and the stretch to a stop, may overshoot the allowance by this factor.
pub const OVERSHOOT: f64 = 2.0;

/// The order at which a step costs least for its length.
pub fn order_for(tolerance: f64) -> usize {
    ((2.5 - 0.62 * ln(LOCAL_SHARE * tolerance)) as usize).clamp(8, HIGHEST_ORDER)
}

/// The tolerance of one step.
#[inline(always)]
pub fn local(tolerance: f64) -> f64 {
    larger(LOCAL_SHARE * tolerance, 0.01 * f64::EPSILON)
}

/// That of its slope, which errs by about the order times the first term that is left out.
#[inline(always)]
pub fn of_slope(order: usize, tolerance: f64) -> f64 {
    larger(2.0 * order as f64 * tolerance, 256.0 * f64::EPSILON)
}

#[inline(always)]
pub fn allowance(tolerance: f64, scale: f64, value: f64) -> f64 {
    tolerance * larger(scale, value.abs()) + LEAST_ALLOWANCE
}

/// What turns a coefficient of a rate into a multiple of the allowance, given the first two.
#[inline(always)]
pub fn weight(tolerance: f64, scale: f64, unit: f64, [first, second]: [f64; 2]) -> f64 {
    unit / allowance(tolerance, scale, 0.5 * unit * larger(first.abs(), 0.5 * second.abs()))
}

/// The length at which the last two terms meet their allowances, given the greatest of their weighted coefficients.
#[inline(always)]
pub fn length(order: usize, unit: f64, [before, last]: [f64; 2]) -> f64 {
    let shrinkage = |excess: f64, power: usize| rough_log2(excess * INVERSES[power]) * INVERSES[power];
    unit * smaller(rough_exp2(-larger(shrinkage(before, order - 1), shrinkage(last, order))), GREATEST_GROWTH)
}

/// A length to try, after one whose last terms were `error` times their allowance.
#[inline(always)]
pub fn shortened(order: usize, length: f64, error: f64) -> f64 {
    0.9 * length * rough_exp2(-rough_log2(error) * INVERSES[order - 4])
}

/// Whether a step from `t` is long enough to be trusted.
#[inline(always)]
pub fn is_ample(length: f64, unit: f64, longest: f64, t: f64) -> bool {
    length > larger(LEAST_SHARE * larger(longest, unit), 1024.0 * f64::EPSILON * t.abs())
}

/// Where a step ends. One that nearly reaches the stop is stretched to it.
#[inline(always)]
pub fn finish(t: f64, length: f64, until: f64) -> f64 {
    if t + 1.01 * length >= until { until } else { t + length }
}

/// The unit of time of the next series. A stop says nothing against a length, but nor does it bear out a longer one.
#[inline(always)]
pub fn next_unit(unit: f64, length: f64, taken: f64) -> f64 {
    smaller(length, larger(unit, GREATEST_GROWTH * taken))
}

/// One round of Horner's rule for the mean rate over `ratio` units, and for the rate at their end.
#[inline(always)]
pub fn add_term<S: Scalar, C: Cpu>([mean, last]: [S; 2], ratio: S, k: usize, coefficient: S) -> [S; 2] {
    [mean.fma::<C>(ratio, coefficient * S::constant(INVERSES[k + 1])), last.fma::<C>(ratio, coefficient)]
}

/// 2⁵², whose low bits hold a whole number that is added to it.
const WHOLE: f64 = 1.0 / f64::EPSILON;

/// log₂ x, to within 0.05: the bits of a number are its exponent and then nearly the logarithm of the rest.
#[inline(always)]
fn rough_log2(x: f64) -> f64 {
    (f64::from_bits(x.to_bits() >> 32 | WHOLE.to_bits()) - WHOLE) * (1.0 / (1 << 20) as f64) - 1022.957
}

/// 2ˣ, to within 0.3%: a parabola from the nearest whole power.
#[inline(always)]
fn rough_exp2(x: f64) -> f64 {
    let x = smaller(larger(-1000.0, x), 1000.0);
    let shifted = x + (WHOLE + 1023.0);
    let rest = x - (shifted - (WHOLE + 1023.0));
    f64::from_bits(shifted.to_bits() << 52) * (1.0 + rest * (0.704 + 0.243 * rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rough_functions_keep_their_bounds() {
        for x in (-9000..9000).map(|k| 0.111 * f64::from(k)) {
            approx::assert_relative_eq!(rough_exp2(x), libm::exp2(x), epsilon = 0.0, max_relative = 3e-3);
            approx::assert_abs_diff_eq!(rough_log2(libm::exp2(x)), x, epsilon = 0.05);
        }
    }
}

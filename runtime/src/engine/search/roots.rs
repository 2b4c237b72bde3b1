//! Where a polynomial first turns negative, by Descartes' rule on its Bernstein coefficients.

use crate::engine::integrator::horner;
use crate::math::sqrt;
use crate::scalar::TERMS;
use core::array::from_fn;

type Coefficients = [f64; TERMS];

/// Row k holds the Bernstein coefficients of sᵏ on [−1, 1].
const POWERS: [Coefficients; TERMS] = {
    let mut rows = [[0.0; TERMS]; TERMS];
    let mut i = 0;
    while i < TERMS {
        // The blossom of sᵏ at i ones and the rest minus ones: the mean of the products of k of them.
        let mut sums = [0.0; TERMS];
        sums[0] = 1.0;
        let mut factor = 0;
        while factor < TERMS - 1 {
            let mut k = TERMS - 1;
            while k > 0 {
                sums[k] += if factor < i { sums[k - 1] } else { -sums[k - 1] };
                k -= 1;
            }
            factor += 1;
        }
        let (mut k, mut choices) = (0, 1.0);
        while k < TERMS {
            rows[k][i] = sums[k] / choices;
            choices = choices * (TERMS - 1 - k) as f64 / (k + 1) as f64;
            k += 1;
        }
        i += 1;
    }
    rows
};

/// A polynomial on [−1, 1].
pub struct Curve {
    powers: Coefficients,
    slope: Coefficients,
    bernstein: Coefficients,
}

impl Curve {
    pub fn new(powers: &Coefficients) -> Self {
        let mut bernstein = [0.0; TERMS];
        for (row, term) in POWERS.iter().zip(powers) {
            bernstein = from_fn(|i| bernstein[i] + term * row[i]);
        }
        Self { powers: *powers, slope: derivative(powers), bernstein }
    }

    /// Its value at −1.
    #[inline]
    pub fn start(&self) -> f64 {
        self.bernstein[0]
    }

    /// Where the slope turns from falling to rising, as far as eight samples show. One that is just outside counts.
    pub fn minima(self) -> impl Iterator<Item = f64> {
        let edge = |piece: u8| 1.001 * (f64::from(piece) / 4.0 - 1.0);
        (0..8).filter_map(move |piece| {
            let (mut falling, mut rising) = (edge(piece), edge(piece + 1));
            (self.slope(falling) < 0.0 && self.slope(rising) >= 0.0).then(|| {
                while rising - falling > 1e-9 {
                    let middle = 0.5 * (falling + rising);
                    *(if self.slope(middle) < 0.0 { &mut falling } else { &mut rising }) = middle;
                }
                rising.clamp(-1.0, 1.0)
            })
        })
    }

    pub fn slope(&self, s: f64) -> f64 {
        horner(&self.slope, s)
    }

    /// The first s at which the curve is below `level`. It may be a little early or late: where the curve is
    /// within `precision` of that level.
    pub fn first_below(&self, level: f64, precision: f64) -> Option<f64> {
        self.search(self.bernstein.map(|term| term - level), -1.0, 1.0, level, precision)
    }

    fn search(&self, mut b: Coefficients, mut from: f64, to: f64, level: f64, precision: f64) -> Option<f64> {
        loop {
            let first_negative = b.iter().position(|&term| term < 0.0)?;
            if first_negative == 0 || to - from < 4.0 * f64::EPSILON {
                return Some(from);
            }
            if b[first_negative..].iter().all(|&term| term < 0.0) {
                let crossing = b[first_negative - 1] / (b[first_negative - 1] - b[first_negative]);
                let guess = from + (to - from) * ((first_negative - 1) as f64 + crossing) / (TERMS - 1) as f64;
                return Some(self.only_root(from, guess, to, level, precision));
            }
            let (middle, left) = (0.5 * (from + to), halve(&mut b));
            if let Some(s) = self.search(left, from, middle, level, precision) {
                return Some(s);
            }
            from = middle;
        }
    }

    /// Cauchy's method, kept within a bracket: each guess is where the osculating parabola falls through the level.
    /// Unlike a tangent, that finds its way from the top of a flight.
    fn only_root(&self, mut above: f64, mut s: f64, mut below: f64, level: f64, precision: f64) -> f64 {
        let bend = derivative(&self.slope);
        for _ in 0..100 {
            let (value, slope) = (horner(&self.powers, s) - level, self.slope(s));
            if value.abs() <= precision && slope < 0.0 {
                return s;
            }
            *(if value < 0.0 { &mut below } else { &mut above }) = s;
            let discriminant = slope * slope - 2.0 * value * horner(&bend, s);
            let next = s + 2.0 * value / (if discriminant > 0.0 { sqrt(discriminant) } else { 0.0 } - slope);
            if (next - s).abs() <= f64::EPSILON || below - above <= 2.0 * f64::EPSILON {
                return s;
            }
            s = if above < next && next < below { next } else { 0.5 * (above + below) };
        }
        above
    }
}

#[inline(always)]
fn derivative(powers: &Coefficients) -> Coefficients {
    from_fn(|k| powers.get(k + 1).map_or(0.0, |term| (k + 1) as f64 * term))
}

/// De Casteljau's split at the middle. Leaves the right half in `b` and returns the left.
fn halve(b: &mut Coefficients) -> Coefficients {
    let mut left = *b;
    for level in 1..TERMS {
        for i in 0..TERMS - level {
            b[i] = 0.5 * (b[i] + b[i + 1]);
        }
        left[level] = b[0];
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_roots(roots: &[f64]) -> Curve {
        let mut c = [0.0; TERMS];
        c[0] = 1.0;
        for root in roots {
            c = from_fn(|k| root * c[k] - if k > 0 { c[k - 1] } else { 0.0 });
        }
        Curve::new(&c)
    }

    #[test]
    fn finds_the_first_of_seven_roots() {
        let s = with_roots(&[0.9, -0.3, 0.1, -0.31, 0.5, 0.7, 0.2]).first_below(0.0, 0.0).unwrap();
        approx::assert_abs_diff_eq!(s, -0.31, epsilon = 1e-13);
    }

    #[test]
    fn sees_a_narrow_dip_and_not_a_near_miss() {
        let dip = with_roots(&[0.3, 0.300_001]);
        approx::assert_abs_diff_eq!(dip.first_below(0.0, 0.0).unwrap(), 0.3, epsilon = 1e-9);
        assert_eq!(dip.first_below(-1e-12, 0.0), None);
    }
}

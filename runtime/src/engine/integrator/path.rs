//! One step of the motion, as a polynomial in the fraction θ of the step.

use crate::cpu::{Cpu, Task, dispatch};
use crate::scalar::{Ball, Scalar, Series, TERMS};
use alloc::vec::Vec;
use core::array::from_fn;

/// The integrator works on this many variables at a time.
pub const LANES: usize = 4;

pub type Lanes = [f64; LANES];

const CUBIC_TERMS: usize = 4;

/// The longest series has so many terms.
pub const MOST_TERMS: usize = 24;

/// What made a path.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// A cubic over a step far shorter than the tolerance needs.
    Brief,
    /// The interpolant of a Runge–Kutta step, with [`TERMS`] terms.
    #[default]
    Interpolant,
    /// A Taylor series of so many terms.
    Series(u8),
}

#[derive(Clone, Default)]
pub struct Path {
    pub start: f64,
    pub length: f64,
    /// The time at θ = 1, free of rounding.
    pub finish: f64,
    /// The coefficients of θ⁰, θ¹, … for each set of variables. The first [`TERMS`] are always valid, if only as zeros.
    pub(super) coefficients: Vec<[Lanes; MOST_TERMS]>,
    /// The variables at θ = 1.
    pub(super) end: Vec<Lanes>,
    pub kind: Kind,
}

#[inline]
pub fn horner(coefficients: &[f64; TERMS], x: f64) -> f64 {
    // Even and odd terms apart, which halves the chain of dependent operations.
    let [c0, c1, c2, c3, c4, c5, c6, c7] = *coefficients;
    let x2 = x * x;
    c0 + (x2 * (c2 + x2 * (c4 + x2 * c6)) + x * (c1 + x2 * (c3 + x2 * (c5 + x2 * c7))))
}

/// Σ terms[k]·xᵏ in each lane.
#[inline(always)]
pub fn horner_of_sets(terms: &[Lanes], x: f64) -> Lanes {
    let (x2, (pairs, odd_one)) = (x * x, terms[1..].as_chunks::<2>());
    let mut sums = [odd_one.first().copied().unwrap_or_default(), [0.0; LANES]];
    for [odd, even] in pairs.iter().rev() {
        sums = [from_fn(|lane| odd[lane] + x2 * sums[0][lane]), from_fn(|lane| even[lane] + x2 * sums[1][lane])];
    }
    from_fn(|lane| terms[0][lane] + (x2 * sums[1][lane] + x * sums[0][lane]))
}

/// Stops the optimizer from joining what comes before and after into wider instructions, at no cost of its own. Left
/// alone, it vectorizes across sets that are vectors already, with a transpose for each operation.
#[inline(always)]
pub fn keep_apart() {
    core::hint::black_box(());
}

/// Copies as much as both hold. For the few numbers of a step, this is faster than a call of `memcpy`.
#[inline(always)]
pub fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    let length = to.len().min(from.len());
    let ((to, to_rest), (from, from_rest)) =
        (to[..length].as_chunks_mut::<LANES>(), from[..length].as_chunks::<LANES>());
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
        keep_apart();
    }
    for (to, from) in to_rest.iter_mut().zip(from_rest) {
        *to = *from;
        keep_apart();
    }
}

impl Path {
    #[inline]
    pub fn time(&self, fraction: f64) -> f64 {
        (self.start + fraction * self.length).min(self.finish)
    }

    /// Makes room for so many variables. The lanes beyond the last are zero.
    pub fn resize(&mut self, variables: usize) {
        self.coefficients.resize(variables.div_ceil(LANES), [[0.0; LANES]; MOST_TERMS]);
        self.end.resize(variables.div_ceil(LANES), [0.0; LANES]);
    }

    /// Makes it a series of so many terms, which are yet to be written.
    #[inline]
    pub fn set_terms(&mut self, terms: usize) {
        if core::mem::replace(&mut self.kind, Kind::Series(terms as u8)) != self.kind {
            self.coefficients.iter_mut().for_each(|set| set[..TERMS].fill([0.0; LANES]));
        }
    }

    #[inline]
    fn polynomial(&self, variable: usize) -> [f64; TERMS] {
        let set = &self.coefficients[variable / LANES];
        from_fn(|k| set[k][variable % LANES])
    }

    #[inline]
    pub fn value(&self, variable: usize, fraction: f64) -> f64 {
        let (set, lane) = (&self.coefficients[variable / LANES], variable % LANES);
        match self.terms() {
            terms if terms <= CUBIC_TERMS => {
                let [c0, c1, c2, c3] = from_fn(|k| set[k][lane]);
                let square = fraction * fraction;
                c0 + (square * c2 + fraction * (c1 + square * c3))
            }
            terms if terms <= TERMS => horner(&self.polynomial(variable), fraction),
            terms => horner_of_sets(&set[..terms], fraction)[lane],
        }
    }

    /// Writes the rates of each set.
    pub fn write_rates(&self, fraction: f64, rates: &mut [Lanes]) {
        // The weights are the same for every set.
        let (mut weights, mut power) = ([0.0; MOST_TERMS], 1.0 / self.length);
        for (k, weight) in (0u8..).zip(&mut weights[..self.terms()]).skip(1) {
            (*weight, power) = (f64::from(k) * power, power * fraction);
        }
        for (rate, set) in rates.iter_mut().zip(&self.coefficients) {
            let terms = set[1..self.terms()].iter().zip(&weights[1..]);
            *rate = terms.rfold([0.0; LANES], |sum, (term, weight)| from_fn(|i| sum[i] + weight * term[i]));
            keep_apart();
        }
    }

    /// Writes the rates of whole sets of variables at the start of the step.
    pub fn write_first_rates(&self, rates: &mut [f64]) {
        let pace = 1.0 / self.length;
        rates
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&self.coefficients)
            .for_each(|(rates, set)| *rates = set[1].map(|term| term * pace));
    }

    /// How many coefficients of each variable count.
    #[inline]
    pub fn terms(&self) -> usize {
        match self.kind {
            Kind::Brief => CUBIC_TERMS,
            Kind::Interpolant => TERMS,
            Kind::Series(terms) => terms.into(),
        }
    }

    /// Appends so many of them for the first `variables`, and for any others in the last set.
    #[inline]
    pub fn append_to(&self, variables: usize, terms: usize, coefficients: &mut Vec<Lanes>) {
        let sets = &self.coefficients[..variables.div_ceil(LANES)];
        match terms {
            1 => coefficients.extend(sets.iter().map(|set| set[0])),
            _ => sets.iter().for_each(|set| coefficients.extend_from_slice(&set[..terms])),
        }
    }

    /// Makes the first variables constant, in place of a step that could not be taken.
    pub fn stand_still(&mut self, y: &[f64]) {
        self.coefficients.fill([[0.0; LANES]; MOST_TERMS]);
        self.coefficients.iter_mut().zip(y.chunks(LANES)).for_each(|(set, values)| copy(&mut set[0], values));
    }

    /// Writes the first variables at a fraction of the step, and returns the time.
    pub fn write(&self, fraction: f64, y: &mut [f64]) -> f64 {
        if fraction == 1.0 {
            copy(y, self.end.as_flattened());
            return self.finish;
        }
        let lanes = |set: &[Lanes; MOST_TERMS]| horner_of_sets(&set[..self.terms()], fraction);
        let (whole, rest) = y.as_chunks_mut();
        for (values, set) in whole.iter_mut().zip(&self.coefficients) {
            *values = lanes(set);
            keep_apart();
        }
        if let Some(set) = self.coefficients.get(whole.len()).filter(|_| !rest.is_empty()) {
            copy(rest, &lanes(set));
        }
        self.time(fraction)
    }

    /// Writes a bound on each of the first variables over the whole step.
    pub fn write_ranges(&self, ranges: &mut [Ball]) {
        match self.terms() {
            terms if terms <= CUBIC_TERMS => self.write_ranges_by(CUBIC_TERMS, ranges),
            terms if terms <= TERMS => self.write_ranges_by(TERMS, ranges),
            terms => self.write_ranges_by(terms, ranges),
        }
    }

    #[inline(always)]
    fn write_ranges_by(&self, terms: usize, ranges: &mut [Ball]) {
        for (set, ranges) in self.coefficients.iter().zip(ranges.chunks_mut(LANES)) {
            // Each term cθᵏ lies within |c|/2 of c/2.
            let (mut sum, mut spread) = ([0.0; LANES], [0.0; LANES]);
            for term in &set[1..terms] {
                for lane in 0..LANES {
                    sum[lane] += term[lane];
                    spread[lane] += term[lane].abs();
                }
            }
            for (lane, range) in ranges.iter_mut().enumerate() {
                *range = Ball::new(set[0][lane] + 0.5 * sum[lane], (0.5 + 4.0 * f64::EPSILON) * spread[lane]);
            }
            keep_apart();
        }
    }

    /// A variable from one fraction of the step to another.
    pub fn series(&self, variable: usize, from: f64, to: f64) -> Series {
        match self.terms() {
            terms if terms <= CUBIC_TERMS => window::<CUBIC_TERMS>(self.polynomial(variable), from, to),
            terms if terms <= TERMS => window::<TERMS>(self.polynomial(variable), from, to),
            terms => dispatch(LongWindow {
                terms: &self.coefficients[variable / LANES][..terms],
                lane: variable % LANES,
                from,
                to,
            }),
        }
    }

    /// Likewise its rate, in an interpolant.
    pub fn rate_series(&self, variable: usize, from: f64, to: f64) -> Series {
        window::<TERMS>(self.rate_polynomial(variable), from, to)
    }

    pub fn rate_polynomial(&self, variable: usize) -> [f64; TERMS] {
        let c = self.polynomial(variable);
        from_fn(|k| c.get(k + 1).map_or(0.0, |term| (k + 1) as f64 * term / self.length))
    }

    pub fn time_series(&self, from: f64, to: f64) -> Series {
        let line = [self.start + 0.5 * (from + to) * self.length, 0.5 * (to - from) * self.length];
        Series::polynomial(from_fn(|k| line.get(k).copied().unwrap_or(0.0)))
    }
}

/// Substitutes θ = middle + half·s in the first `COUNT` terms, after which all are zero.
#[inline(always)]
pub fn window<const COUNT: usize>(mut c: [f64; TERMS], from: f64, to: f64) -> Series {
    let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
    for done in 0..COUNT - 1 {
        for k in (done..COUNT - 1).rev() {
            c[k] += middle * c[k + 1];
        }
    }
    let mut power = 1.0;
    for term in &mut c[1..COUNT] {
        power *= half;
        *term *= power;
    }
    Series::polynomial(c)
}

/// Likewise for more terms than a series holds. Each pass of Horner's rule divides by θ − middle, so what is left of the
/// polynomial in the end is the factor of (θ − middle)⁸.
struct LongWindow<'a> {
    terms: &'a [Lanes],
    lane: usize,
    from: f64,
    to: f64,
}

impl Task for LongWindow<'_> {
    type Output = Series;

    #[inline(always)]
    fn run<C: Cpu>(self) -> Series {
        let Self { terms, lane, from, to } = self;
        let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
        // The passes run side by side, each one term behind the last.
        let (mut passes, mut rest) = ([0.0; TERMS], 0.0);
        for term in terms.iter().rev() {
            rest = rest.fma::<C>(to, f64::abs(passes[TERMS - 1]));
            for pass in (0..TERMS).rev() {
                passes[pass] =
                    passes[pass].fma::<C>(middle, if pass == 0 { term[lane % LANES] } else { passes[pass - 1] });
            }
        }
        let mut power = 1.0;
        for term in &mut passes {
            (*term, power) = (*term * power, power * half);
        }
        Series::bounded(passes, rest * power)
    }
}

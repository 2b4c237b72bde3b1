//! One step of the motion, as a polynomial in the fraction θ of the step.

use crate::scalar::{Ball, Series, TERMS};
use alloc::vec::Vec;
use core::array::from_fn;

/// The integrator works on this many variables at a time.
pub const LANES: usize = 4;

pub type Lanes = [f64; LANES];

#[derive(Clone, Default)]
pub struct Path {
    pub start: f64,
    pub length: f64,
    /// The time at θ = 1, free of rounding.
    pub finish: f64,
    /// The coefficients of θ⁰, θ¹, … for each set of variables.
    pub(super) coefficients: Vec<[Lanes; TERMS]>,
    /// The variables at θ = 1.
    pub(super) end: Vec<Lanes>,
}

#[inline]
pub fn horner(coefficients: &[f64; TERMS], x: f64) -> f64 {
    // Even and odd terms apart, which halves the chain of dependent operations.
    let [c0, c1, c2, c3, c4, c5, c6, c7] = *coefficients;
    let x2 = x * x;
    c0 + (x2 * (c2 + x2 * (c4 + x2 * c6)) + x * (c1 + x2 * (c3 + x2 * (c5 + x2 * c7))))
}

impl Path {
    #[inline]
    pub fn time(&self, fraction: f64) -> f64 {
        (self.start + fraction * self.length).min(self.finish)
    }

    #[inline]
    pub fn polynomial(&self, variable: usize) -> [f64; TERMS] {
        let set = &self.coefficients[variable / LANES];
        from_fn(|k| set[k][variable % LANES])
    }

    #[inline]
    pub fn value(&self, variable: usize, fraction: f64) -> f64 {
        horner(&self.polynomial(variable), fraction)
    }

    /// A variable's rate at the start of the step.
    #[inline]
    pub fn first_rate(&self, variable: usize) -> f64 {
        self.coefficients[variable / LANES][1][variable % LANES] / self.length
    }

    /// The coefficients of the first `variables`, and of any others in the last set.
    pub fn sets(&self, variables: usize) -> &[[Lanes; TERMS]] {
        &self.coefficients[..variables.div_ceil(LANES)]
    }

    /// Writes the first variables at a fraction of the step, and returns the time.
    pub fn write(&self, fraction: f64, y: &mut [f64]) -> f64 {
        if fraction == 1.0 {
            y.copy_from_slice(&self.end.as_flattened()[..y.len()]);
            return self.finish;
        }
        for (set, values) in self.coefficients.iter().zip(y.chunks_mut(LANES)) {
            let lanes: Lanes = from_fn(|lane| horner(&from_fn(|k| set[k][lane]), fraction));
            values.iter_mut().zip(lanes).for_each(|(value, lane)| *value = lane);
        }
        self.time(fraction)
    }

    /// Writes a bound on each of the first variables over the whole step.
    pub fn write_ranges(&self, ranges: &mut [Ball]) {
        for (set, ranges) in self.coefficients.iter().zip(ranges.chunks_mut(LANES)) {
            // Each term cθᵏ lies within |c|/2 of c/2.
            let sum: Lanes = from_fn(|lane| set[1..].iter().map(|term| term[lane]).sum());
            let spread: Lanes = from_fn(|lane| set[1..].iter().map(|term| term[lane].abs()).sum());
            for (lane, range) in ranges.iter_mut().enumerate() {
                *range = Ball::new(set[0][lane] + 0.5 * sum[lane], (0.5 + 4.0 * f64::EPSILON) * spread[lane]);
            }
        }
    }

    /// A variable from one fraction of the step to another.
    pub fn series(&self, variable: usize, from: f64, to: f64) -> Series {
        window(self.polynomial(variable), from, to)
    }

    /// Likewise its rate.
    pub fn rate_series(&self, variable: usize, from: f64, to: f64) -> Series {
        window(self.rate_polynomial(variable), from, to)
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

/// Substitutes θ = middle + half·s.
fn window(mut c: [f64; TERMS], from: f64, to: f64) -> Series {
    let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
    for done in 0..TERMS - 1 {
        for k in (done..TERMS - 1).rev() {
            c[k] += middle * c[k + 1];
        }
    }
    let mut power = 1.0;
    for term in &mut c[1..] {
        power *= half;
        *term *= power;
    }
    Series::polynomial(c)
}

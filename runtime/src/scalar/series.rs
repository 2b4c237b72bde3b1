//! Taylor models: a polynomial on −1 ≤ s ≤ 1 and a bound on what it leaves out (Makino and Berz).
//!
//! Unlike an interval, the polynomial keeps track of how terms cancel, so a surface that stays at zero is seen to.
//! Each function takes its polynomial from the usual recurrence and its bound from the defect: by how much the
//! polynomial fails the equation that defines the function. Rounding is left to the caller.

use super::{Ball, Scalar};
use crate::math;
use core::array::from_fn;
use core::f64::consts::FRAC_PI_2;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The number of coefficients: that of Runge–Kutta's interpolant, which therefore enters exactly.
pub const TERMS: usize = 8;

type Coefficients = [f64; TERMS];

/// A function that is within `rest` of Σ `c[k]` sᵏ.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    pub c: Coefficients,
    pub rest: f64,
    /// Exactly `c[0]`, which makes products cheap.
    is_constant: bool,
}

impl Series {
    #[inline]
    pub fn polynomial(c: Coefficients) -> Self {
        Self { c, rest: 0.0, is_constant: c[1..].iter().all(|&term| term == 0.0) }
    }

    #[inline]
    pub fn bounded(c: Coefficients, rest: f64) -> Self {
        Self { c, rest, is_constant: false }
    }

    /// Every value that the function may take.
    #[inline]
    pub fn range(&self) -> Ball {
        Ball::new(self.c[0], total(&self.c[1..]) + self.rest)
    }

    /// A bound on the size of the polynomial.
    #[inline]
    pub fn norm(&self) -> f64 {
        total(&self.c)
    }

    #[inline]
    pub fn scaled(&self, factor: f64) -> Self {
        Self { c: from_fn(|k| self.c[k] * factor), rest: self.rest * factor.abs(), is_constant: self.is_constant }
    }

    #[inline]
    pub fn shifted(mut self, offset: f64) -> Self {
        self.c[0] += offset;
        self
    }

    fn derivative(&self) -> Coefficients {
        from_fn(|k| if k + 1 < TERMS { (k + 1) as f64 * self.c[k + 1] } else { 0.0 })
    }

    /// Applies a function by whichever is tighter: its expansion, or near a singularity its plain bound.
    fn apply(self, exact: impl Fn(f64) -> f64, bound: impl Fn(Ball) -> Ball, expand: impl Fn(Ball) -> Self) -> Self {
        if self.is_constant {
            return Self::constant(exact(self.c[0]));
        }
        let range = self.range();
        expand(range).or_within(|| bound(range))
    }

    fn or_within(self, bound: impl Fn() -> Ball) -> Self {
        if self.rest < 0.01 * total(&self.c[1..]) {
            return self;
        }
        let ball = bound();
        if self.rest <= ball.radius { self } else { Self::bounded(Self::constant(ball.centre).c, ball.radius) }
    }

    /// f(self) = f(c₀) + ∫ f′(self) d(self), where `value` is f(c₀) and `slope` is f′(self).
    fn integral(&self, value: f64, slope: Self) -> Self {
        let rate = slope * Self::bounded(self.derivative(), 0.0);
        let c = from_fn(|k| if k == 0 { value } else { rate.c[k - 1] / k as f64 });
        Self::bounded(c, rate.rest + rate.c[TERMS - 1].abs() / TERMS as f64 + self.rest * (slope.norm() + slope.rest))
    }

    fn arcsine_slope(self) -> Self {
        (-self.square()).shifted(1.0).sqrt().recip()
    }

    fn unknown() -> Self {
        Self::bounded([0.0; TERMS], f64::NAN)
    }
}

/// The sum of the sizes of at most eight terms, by pairs, which do not wait for each other.
#[inline(always)]
fn total(terms: &[f64]) -> f64 {
    let size = |k: usize| terms.get(k).map_or(-0.0, |term| term.abs());
    ((size(0) + size(2)) + (size(4) + size(6))) + ((size(1) + size(3)) + (size(5) + size(7)))
}

/// The product's low terms, and the total size of the others.
#[inline]
fn product(a: &Coefficients, b: &Coefficients) -> (Coefficients, f64) {
    // Free flight and brief steps are cubics at most.
    if (TERMS / 2..TERMS).fold(0, |bits, k| bits | (a[k].to_bits() | b[k].to_bits()) << 1) == 0 {
        return (convolve::<{ TERMS / 2 }>(a, b)[0], 0.0);
    }
    let [low, high] = convolve::<TERMS>(a, b);
    (low, total(&high))
}

/// The product of the first `COUNT` terms of each.
#[inline(always)]
fn convolve<const COUNT: usize>(a: &Coefficients, b: &Coefficients) -> [Coefficients; 2] {
    let mut halves = [[-0.0; TERMS]; 2];
    let full = halves.as_flattened_mut();
    for i in 0..COUNT {
        for j in 0..COUNT {
            full[i + j] += a[i] * b[j];
        }
    }
    halves
}

/// The coefficient of sᵏ in ∫ rate·f ds, from the lower coefficients of f.
#[inline(always)]
fn integrated(rate: &Coefficients, f: &Coefficients, k: usize) -> f64 {
    (0..k).map(|j| rate[j] * f[k - 1 - j]).sum::<f64>() * (1.0 / k as f64)
}

/// A bound on the terms of ∫ rate·f ds that lie beyond the polynomial.
#[inline]
fn defect(rate: &Coefficients, f: &Coefficients) -> f64 {
    let (mut beyond, mut high_terms) = (0.0, 0.0);
    for j in 0..TERMS - 1 {
        high_terms += f[TERMS - 1 - j].abs();
        beyond += rate[j].abs() * high_terms;
    }
    beyond / TERMS as f64
}

impl Add for Series {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let is_constant = self.is_constant && other.is_constant;
        Self { c: from_fn(|k| self.c[k] + other.c[k]), rest: self.rest + other.rest, is_constant }
    }
}

impl Sub for Series {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Series {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.scaled(-1.0)
    }
}

impl Mul for Series {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.is_constant {
            return other.scaled(self.c[0]);
        }
        if other.is_constant {
            return self.scaled(other.c[0]);
        }
        let (c, dropped) = product(&self.c, &other.c);
        Self::bounded(c, dropped + self.rest * (other.norm() + other.rest) + other.rest * self.norm())
    }
}

impl Div for Series {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if self.is_constant && other.is_constant {
            Self::constant(self.c[0] / other.c[0])
        } else {
            self.mul(other.recip())
        }
    }
}

impl Scalar for Series {
    #[inline]
    fn constant(value: f64) -> Self {
        Self { c: from_fn(|k| if k == 0 { value } else { 0.0 }), rest: 0.0, is_constant: true }
    }

    #[inline]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.c[0] > 0.5 { yes } else { no }
    }

    #[inline]
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self {
        Self::constant(function(self.c[0]))
    }

    fn magnitude(self) -> Self {
        self.apply(f64::magnitude, Ball::magnitude, |range| {
            let overshoot = (range.radius - range.centre.abs()).max(0.0);
            let mirrored = self.scaled(range.centre.signum());
            Self::bounded(mirrored.c, mirrored.rest + 2.0 * overshoot)
        })
    }

    fn recip(self) -> Self {
        self.apply(f64::recip, Ball::recip, |range| {
            let nearest = range.centre.abs() - range.radius;
            if !(nearest > 0.0) {
                return Self::unknown();
            }
            let mut c = Self::constant(1.0 / self.c[0]).c;
            for k in 1..TERMS {
                c[k] = -c[0] * (1..=k).map(|j| self.c[j] * c[k - j]).sum::<f64>();
            }
            // 1/a − p = (1 − a p)/a
            Self::bounded(c, (self * Self::bounded(c, 0.0)).rest / nearest)
        })
    }

    fn sqrt(self) -> Self {
        self.apply(math::sqrt, Ball::sqrt, |range| {
            let mut c = Self::constant(math::sqrt(self.c[0])).c;
            let half_recip = 0.5 / c[0];
            for k in 1..TERMS {
                c[k] = half_recip * (self.c[k] - (1..k).map(|j| c[j] * c[k - j]).sum::<f64>());
            }
            // √a − p = (a − p²)/(√a + p)
            let least = math::sqrt(range.lower()) + c[0] - total(&c[1..]);
            if least > 0.0 { Self::bounded(c, (product(&c, &c).1 + self.rest) / least) } else { Self::unknown() }
        })
    }

    fn powf(self, exponent: Self) -> Self {
        if self.is_constant && exponent.is_constant {
            return Self::constant(math::powf(self.c[0], exponent.c[0]));
        }
        let side = self.c[0].signum();
        let power = (self.scaled(side).ln() * exponent).exp().scaled(math::powf(side, exponent.c[0]));
        power.or_within(|| self.range().powf(exponent.range()))
    }

    fn exp(self) -> Self {
        self.apply(math::exp, Ball::exp, |range| {
            let (rate, mut c) = (self.derivative(), Self::constant(math::exp(self.c[0])).c);
            for k in 1..TERMS {
                c[k] = integrated(&rate, &c, k);
            }
            // The error obeys e′ = a′e + defect, so it grows at most as much as the function does.
            let growth = math::exp(2.0 * range.radius);
            Self::bounded(c, growth * defect(&rate, &c) + self.rest * math::exp(range.upper()))
        })
    }

    fn ln(self) -> Self {
        self.apply(math::ln, Ball::ln, |_| self.integral(math::ln(self.c[0]), self.recip()))
    }

    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = Scalar::sin_cos(self.c[0]);
        let (mut sin, mut cos) = (Self::constant(sin), Self::constant(cos));
        if self.is_constant {
            return (sin, cos);
        }
        let rate = self.derivative();
        for k in 1..TERMS {
            sin.c[k] = integrated(&rate, &cos.c, k);
            cos.c[k] = -integrated(&rate, &sin.c, k);
        }
        // The error only turns with the angle, so it is at most the integral of the defect.
        let rest = defect(&rate, &sin.c) + defect(&rate, &cos.c) + self.rest;
        let anywhere = Self::bounded([0.0; TERMS], 1.0);
        if rest < 1.0 { (Self::bounded(sin.c, rest), Self::bounded(cos.c, rest)) } else { (anywhere, anywhere) }
    }

    fn tan(self) -> Self {
        let (sin, cos) = self.sin_cos();
        sin / cos
    }

    fn asin(self) -> Self {
        self.apply(math::asin, Ball::asin, |_| self.integral(math::asin(self.c[0]), self.arcsine_slope()))
    }

    fn acos(self) -> Self {
        self.apply(math::acos, Ball::acos, |_| self.integral(math::acos(self.c[0]), -self.arcsine_slope()))
    }

    fn atan(self) -> Self {
        self.apply(math::atan, Ball::atan, |_| self.integral(math::atan(self.c[0]), self.square().shifted(1.0).recip()))
    }

    fn atan2(self, x: Self) -> Self {
        if self.is_constant && x.is_constant {
            return Self::constant(math::atan2(self.c[0], x.c[0]));
        }
        let (across, along) = (self.range(), x.range());
        let clear_of_cut = across.radius <= across.centre.abs();
        let angle = if along.centre.abs() < across.centre.abs() {
            if clear_of_cut { (-(x / self).atan()).shifted(FRAC_PI_2.copysign(across.centre)) } else { Self::unknown() }
        } else if along.lower() > 0.0 || (along.upper() < 0.0 && clear_of_cut) {
            let half_turns = math::atan2(0.0f64.copysign(across.centre), along.centre);
            (self / x).atan().shifted(half_turns)
        } else {
            Self::unknown()
        };
        angle.or_within(|| across.atan2(along))
    }

    fn sinh(self) -> Self {
        self.apply(math::sinh, Ball::sinh, |_| self.integral(math::sinh(self.c[0]), self.cosh()))
    }

    fn cosh(self) -> Self {
        (self.exp() + (-self).exp()).scaled(0.5)
    }

    fn tanh(self) -> Self {
        self.apply(math::tanh, Ball::tanh, |range| {
            // tanh′ = 4u/(1 + u)² with u = exp(−2|a|), which cannot overflow.
            let u = self.scaled(-2.0 * range.centre.signum()).exp();
            self.integral(math::tanh(self.c[0]), u.scaled(4.0) * u.shifted(1.0).recip().square())
        })
    }
}

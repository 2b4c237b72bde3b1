//! Ball arithmetic: a value, and how far it can move when the inputs move within their own radii.
//!
//! It has three uses: to rule a surface out over a whole step, to turn the variables' tolerances into a surface's,
//! and to bound the rounding noise of a force.

use super::Scalar;
use crate::math;
use core::f64::consts::PI;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The numbers within `radius` of `centre`. A radius that is infinite or NaN means that nothing is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ball {
    /// The function's value at the centres of its inputs.
    pub centre: f64,
    pub radius: f64,
}

impl Ball {
    #[inline]
    pub fn new(centre: f64, radius: f64) -> Self {
        Self { centre, radius }
    }

    /// The result of an operation, which adds its own rounding.
    #[inline]
    fn rounded(centre: f64, radius: f64) -> Self {
        Self { centre, radius: radius + f64::EPSILON * centre.abs() }
    }

    #[inline]
    pub fn lower(self) -> f64 {
        self.centre - self.radius
    }

    #[inline]
    pub fn upper(self) -> f64 {
        self.centre + self.radius
    }

    /// Applies a function whose extremes over `from..=to`, the ball or a part of it, lie at the ends.
    fn through(self, function: impl Fn(f64) -> f64, from: f64, to: f64) -> Self {
        let centre = function(self.centre);
        let (below, above) = ((function(from) - centre).abs(), (function(to) - centre).abs());
        Self::rounded(centre, if (below + above).is_nan() { f64::INFINITY } else { below.max(above) })
    }

    fn monotone(self, function: impl Fn(f64) -> f64) -> Self {
        self.through(function, self.lower(), self.upper())
    }

    /// Applies a monotone function of `|x|`.
    fn even(self, function: impl Fn(f64) -> f64) -> Self {
        let size = self.centre.abs();
        self.through(function, (size - self.radius).max(0.0), size + self.radius)
    }
}

impl Add for Ball {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::rounded(self.centre + other.centre, self.radius + other.radius)
    }
}

impl Sub for Ball {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Ball {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.centre, self.radius)
    }
}

impl Mul for Ball {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let radius = self.centre.abs() * other.radius + (other.centre.abs() + other.radius) * self.radius;
        Self::rounded(self.centre * other.centre, radius)
    }
}

impl Div for Ball {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        Self::new(self.centre / other.centre, self.mul(other.recip()).radius)
    }
}

impl Scalar for Ball {
    #[inline]
    fn constant(value: f64) -> Self {
        Self::new(value, 0.0)
    }

    #[inline]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.centre > 0.5 { yes } else { no }
    }

    #[inline]
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self {
        Self::constant(function(self.centre))
    }

    fn magnitude(self) -> Self {
        Self::new(self.centre.magnitude(), self.radius)
    }

    fn recip(self) -> Self {
        let (centre, nearest) = (1.0 / self.centre, self.centre.abs() - self.radius);
        Self::rounded(centre, if nearest > 0.0 { centre.abs() * self.radius / nearest } else { f64::INFINITY })
    }

    fn sqrt(self) -> Self {
        self.through(math::sqrt, self.lower().max(0.0), self.upper())
    }

    fn powf(self, exponent: Self) -> Self {
        if exponent.radius > 64.0 * f64::EPSILON * exponent.centre.abs() {
            return Self::new(math::powf(self.centre, exponent.centre), (self.ln() * exponent).exp().radius);
        }
        let power = |x: f64| math::powf(x, exponent.centre);
        if self.lower() > 0.0 || self.upper() < 0.0 {
            return self.monotone(power);
        }
        // Zero is a third extreme. Left of it only whole powers exist.
        let right = self.through(power, 0.0, self.upper());
        let is_whole = math::floor(exponent.centre) == exponent.centre;
        let left = if is_whole { self.through(power, self.lower(), 0.0).radius } else { 0.0 };
        Self::new(right.centre, right.radius.max(left))
    }

    fn exp(self) -> Self {
        self.monotone(math::exp)
    }

    fn ln(self) -> Self {
        self.monotone(math::ln)
    }

    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = Scalar::sin_cos(self.centre);
        let bend = 0.5 * self.radius * self.radius;
        let ball =
            |value: f64, slope: f64| Self::rounded(value, (slope.abs() * self.radius + bend).min(1.0 + value.abs()));
        (ball(sin, cos), ball(cos, sin))
    }

    fn tan(self) -> Self {
        let (sin, cos) = self.sin_cos();
        sin / cos
    }

    fn asin(self) -> Self {
        self.through(math::asin, self.lower().max(-1.0), self.upper().min(1.0))
    }

    fn acos(self) -> Self {
        self.through(math::acos, self.lower().max(-1.0), self.upper().min(1.0))
    }

    fn atan(self) -> Self {
        self.monotone(math::atan)
    }

    fn atan2(self, x: Self) -> Self {
        let angle = math::atan2(self.centre, x.centre);
        let reach = (self.radius + x.radius) / self.centre.abs().max(x.centre.abs());
        let meets_cut = self.radius > self.centre.abs() && x.lower() < 0.0;
        // Seen from the origin, a disc spans asin(reach) ≤ reach·π/2 on either side.
        Self::rounded(angle, if reach < 1.0 && !meets_cut { reach * PI / 2.0 } else { PI + angle.abs() })
    }

    fn sinh(self) -> Self {
        self.monotone(math::sinh)
    }

    fn cosh(self) -> Self {
        self.even(math::cosh)
    }

    fn tanh(self) -> Self {
        self.monotone(math::tanh)
    }
}

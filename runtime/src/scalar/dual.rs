//! A number with its derivatives along some directions, which makes any kernel give columns of its exact Jacobian.

#![allow(clippy::suspicious_arithmetic_impl, reason = "the slope of a product is a sum")]

use super::Scalar;
use crate::cpu::Cpu;
use crate::math;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// So many slopes fill one vector.
pub const SLOPES: usize = 4;

pub type Jet = Dual<SLOPES>;

/// value + Σ slopeᵢ · εᵢ, where every product of the εᵢ is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Dual<const N: usize = 1> {
    pub slopes: [f64; N],
    pub value: f64,
}

impl<const N: usize> Dual<N> {
    #[inline(always)]
    pub fn new(value: f64, slope: impl Fn(usize) -> f64) -> Self {
        let mut slopes = [0.0; N];
        for i in 0..N {
            slopes[i] = slope(i);
        }
        Self { value, slopes }
    }

    /// The chain rule. What does not move has no slope, even where the function's own is infinite.
    #[inline(always)]
    fn chain(self, value: f64, derivative: f64) -> Self {
        Self::new(value, |i| if self.slopes[i] == 0.0 { 0.0 } else { derivative * self.slopes[i] })
    }
}

#[cfg(feature = "alloc")]
impl<const N: usize> Dual<N> {
    pub const ZERO: Self = Self { value: 0.0, slopes: [0.0; N] };
    pub const ONE: Self = Self { value: 1.0, slopes: [0.0; N] };

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self::new(self.value * factor, |i| self.slopes[i] * factor)
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn scaled_add<C: Cpu>(self, factor: f64, addend: Self) -> Self {
        Self::new(self.value.fma::<C>(factor, addend.value), |i| self.slopes[i].fma::<C>(factor, addend.slopes[i]))
    }

    #[inline(always)]
    pub fn slopes_alone(self) -> Self {
        Self { value: 0.0, ..self }
    }
}

impl<const N: usize> Add for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.value + other.value, |i| self.slopes[i] + other.slopes[i])
    }
}

impl<const N: usize> Sub for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.value - other.value, |i| self.slopes[i] - other.slopes[i])
    }
}

impl<const N: usize> Neg for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.value, |i| -self.slopes[i])
    }
}

impl<const N: usize> Mul for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(self.value * other.value, |i| self.slopes[i] * other.value + self.value * other.slopes[i])
    }
}

impl<const N: usize> Div for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self::new(value, |i| (self.slopes[i] - value * other.slopes[i]) / other.value)
    }
}

/// Each function of `x`, with its derivative in terms of `x` and the result `y`.
macro_rules! with_derivatives {
    (#[$inlining:meta] |$x:ident, $y:ident| $($name:ident => $derivative:expr,)*) => {$(
        #[$inlining]
        fn $name(self) -> Self {
            let $x = self.value;
            let $y = Scalar::$name($x);
            self.chain($y, $derivative)
        }
    )*};
}

impl<const N: usize> Scalar for Dual<N> {
    with_derivatives! { #[inline(always)] |x, y|
        magnitude => 1f64.copysign(x),
        recip => -y * y,
        sqrt => 0.5 / y,
    }

    with_derivatives! { #[inline] |x, y|
        exp => y,
        ln => 1.0 / x,
        tan => 1.0 + y * y,
        asin => 1.0 / math::sqrt((1.0 - x) * (1.0 + x)),
        acos => -1.0 / math::sqrt((1.0 - x) * (1.0 + x)),
        atan => 1.0 / (1.0 + x * x),
        sinh => math::cosh(x),
        cosh => math::sinh(x),
        tanh => (1.0 / math::cosh(x)).square(),
    }

    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self { value, slopes: [0.0; N] }
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.value > 0.5 { yes } else { no }
    }

    #[inline(always)]
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self {
        Self::constant(function(self.value))
    }

    fn powf(self, exponent: Self) -> Self {
        let (x, power) = (self.value, exponent.value);
        let value = math::powf(x, power);
        let by_base = self.chain(value, power * math::powf(x, power - 1.0));
        by_base + exponent.chain(0.0, if value == 0.0 { 0.0 } else { value * math::ln(x) })
    }

    #[inline]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = Scalar::sin_cos(self.value);
        (self.chain(sin, cos), self.chain(cos, -sin))
    }

    fn atan2(self, x: Self) -> Self {
        let (value, square) = (math::atan2(self.value, x.value), self.value * self.value + x.value * x.value);
        self.chain(value, x.value / square) - x.chain(0.0, self.value / square)
    }

    #[inline(always)]
    fn fma<C: Cpu>(self, factor: Self, addend: Self) -> Self {
        Self::new(self.value.fma::<C>(factor.value, addend.value), |i| {
            self.slopes[i].fma::<C>(factor.value, factor.slopes[i].fma::<C>(self.value, addend.slopes[i]))
        })
    }

    #[inline(always)]
    fn square(self) -> Self {
        Self::new(self.value * self.value, |i| (self.value + self.value) * self.slopes[i])
    }

    #[inline(always)]
    fn square_add<C: Cpu>(self, addend: Self) -> Self {
        let twice = self.value + self.value;
        Self::new(self.value.square_add::<C>(addend.value), |i| twice.fma::<C>(self.slopes[i], addend.slopes[i]))
    }

    #[inline(always)]
    fn sin_cos_all<C: Cpu, const ANGLES: usize>(angles: [Self; ANGLES]) -> ([Self; ANGLES], [Self; ANGLES]) {
        let (mut values, mut sines, mut cosines) = ([0.0; ANGLES], angles, angles);
        (0..ANGLES).for_each(|k| values[k] = angles[k].value);
        let (sin, cos) = f64::sin_cos_all::<C, ANGLES>(values);
        for k in 0..ANGLES {
            sines[k] = Self::new(sin[k], |i| cos[k] * angles[k].slopes[i]);
            cosines[k] = Self::new(cos[k], |i| -sin[k] * angles[k].slopes[i]);
        }
        (sines, cosines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    fn functions<S: Scalar>(x: S) -> [S; 18] {
        let (y, (sin, cos)) = (x * x + S::constant(0.7), x.sin_cos());
        #[rustfmt::skip]
        let all = [
            x / y, -x - y, (-x).magnitude(), x.recip(), x.sqrt(), x.powf(y), x.exp(), x.ln(), sin, cos, x.tan(),
            x.asin(), x.acos(), x.atan(), x.atan2(y), x.sinh(), x.cosh(), x.tanh(),
        ];
        all
    }

    #[test]
    fn each_slope_is_the_limit_of_differences() {
        let (x, step) = (0.4, 1e-6);
        let (below, above) = (functions(x - step), functions(x + step));
        for (i, dual) in functions(Dual { value: x, slopes: [3.0, 0.0] }).into_iter().enumerate() {
            assert_eq!(dual.value, functions(x)[i]);
            assert_relative_eq!(dual.slopes[0], 3.0 * (above[i] - below[i]) / (2.0 * step), max_relative = 1e-8);
        }
    }

    #[test]
    fn a_root_of_a_constant_zero_has_no_slope() {
        assert_eq!(Dual { value: 0.0, slopes: [0.0, 1.0] }.sqrt().slopes, [0.0, f64::INFINITY]);
    }
}

//! A number with its derivative along one direction, which makes any kernel give a column of its exact Jacobian.

use super::Scalar;
use crate::math;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// value + slope · ε, where ε² = 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dual {
    pub value: f64,
    pub slope: f64,
}

impl Dual {
    /// The chain rule. What does not move has no slope, even where the function's own is infinite.
    #[inline]
    fn chain(self, value: f64, derivative: f64) -> Self {
        Self { value, slope: if self.slope == 0.0 { 0.0 } else { derivative * self.slope } }
    }
}

impl Add for Dual {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope }
    }
}

impl Sub for Dual {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, slope: self.slope - other.slope }
    }
}

impl Neg for Dual {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { value: -self.value, slope: -self.slope }
    }
}

impl Mul for Dual {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, slope: self.slope * other.value + self.value * other.slope }
    }
}

impl Div for Dual {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self { value, slope: (self.slope - value * other.slope) / other.value }
    }
}

/// Each function of `x`, with its derivative in terms of `x` and the result `y`.
macro_rules! with_derivatives {
    (|$x:ident, $y:ident| $($name:ident => $derivative:expr,)*) => {$(
        fn $name(self) -> Self {
            let $x = self.value;
            let $y = Scalar::$name($x);
            self.chain($y, $derivative)
        }
    )*};
}

impl Scalar for Dual {
    with_derivatives! { |x, y|
        magnitude => 1f64.copysign(x),
        recip => -y * y,
        sqrt => 0.5 / y,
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

    #[inline]
    fn constant(value: f64) -> Self {
        Self { value, slope: 0.0 }
    }

    #[inline]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.value > 0.5 { yes } else { no }
    }

    #[inline]
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self {
        Self::constant(function(self.value))
    }

    fn powf(self, exponent: Self) -> Self {
        let (x, power) = (self.value, exponent.value);
        let value = math::powf(x, power);
        let by_base = self.chain(value, power * math::powf(x, power - 1.0));
        Self { value, slope: by_base.slope + exponent.chain(value, value * math::ln(x)).slope }
    }

    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = Scalar::sin_cos(self.value);
        (self.chain(sin, cos), self.chain(cos, -sin))
    }

    fn atan2(self, x: Self) -> Self {
        let (value, square) = (math::atan2(self.value, x.value), self.value * self.value + x.value * x.value);
        Self { value, slope: self.chain(value, x.value / square).slope - x.chain(value, self.value / square).slope }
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
        for (i, dual) in functions(Dual { value: x, slope: 3.0 }).into_iter().enumerate() {
            assert_eq!(dual.value, functions(x)[i]);
            assert_relative_eq!(dual.slope, 3.0 * (above[i] - below[i]) / (2.0 * step), max_relative = 1e-8);
        }
    }

    #[test]
    fn a_root_of_a_constant_zero_has_no_slope() {
        assert_eq!(Dual::constant(0.0).sqrt(), Dual::constant(0.0));
    }
}

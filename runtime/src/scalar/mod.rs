//! The number type that kernels are generic over, and its implementations.

#[cfg(feature = "alloc")]
mod ball;
mod dual;
#[cfg(feature = "alloc")]
mod pack;
#[cfg(feature = "alloc")]
mod series;
#[cfg(all(test, feature = "alloc"))]
mod tests;
mod trig;

#[cfg(feature = "alloc")]
pub use {
    ball::Ball,
    dual::Dual,
    pack::{PACKED, Pack, write_lane},
    series::{Series, TERMS},
};

pub use dual::{Jet, SLOPES};

use crate::cpu::Cpu;
use crate::math;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A pivot under this share of its diagonal entry is the rounding of a zero.
pub const SINGULAR_PIVOT: f64 = 64.0 * f64::EPSILON;

/// A number, or a stand-in for one: a bound, a polynomial, a set of lanes.
///
/// It has no ordering, so kernels cannot branch. Truth values are the numbers 0 and 1.
#[allow(missing_docs, reason = "the elementary functions are those of `f64`")]
pub trait Scalar:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    fn constant(value: f64) -> Self;

    /// `yes` if `self` is true, else `no`. Nothing of the other one, not even NaN, reaches the result.
    fn select(self, yes: Self, no: Self) -> Self;

    /// Applies a piecewise constant function to a value that does not move.
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self;

    /// `|self|`, but never zero: the continuation of a root's argument to the edge of its domain and beyond.
    fn magnitude(self) -> Self;

    fn recip(self) -> Self;
    fn sqrt(self) -> Self;
    fn powf(self, exponent: Self) -> Self;
    fn exp(self) -> Self;
    fn ln(self) -> Self;
    fn sin_cos(self) -> (Self, Self);
    fn tan(self) -> Self;
    fn asin(self) -> Self;
    fn acos(self) -> Self;
    fn atan(self) -> Self;
    fn atan2(self, x: Self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;
    fn tanh(self) -> Self;

    /// `self * factor + addend`, in one instruction where `C` has one.
    #[inline(always)]
    fn fma<C: Cpu>(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }

    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// `self² + addend`, likewise.
    #[inline(always)]
    fn square_add<C: Cpu>(self, addend: Self) -> Self {
        self.square() + addend
    }

    #[inline(always)]
    fn recip_all([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        [a.recip(), b.recip(), c.recip(), d.recip()]
    }

    #[inline(always)]
    fn recip_sqrt_all([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        Self::recip_all([a.sqrt(), b.sqrt(), c.sqrt(), d.sqrt()])
    }

    /// The sines and the cosines of several angles.
    #[inline(always)]
    fn sin_cos_all<C: Cpu, const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        let both = angles.map(Self::sin_cos);
        (both.map(|pair| pair.0), both.map(|pair| pair.1))
    }

    /// `1 / self` for a pivot of the mass matrix, or NaN if the pivot is lost in the rounding of `diagonal`.
    #[inline(always)]
    fn pivot(self, diagonal: Self) -> Self {
        let margin = self - diagonal * Self::constant(SINGULAR_PIVOT);
        margin.positive().select(self.recip(), Self::constant(f64::NAN))
    }

    /// −1, 0 or 1.
    #[inline(always)]
    fn sign(self) -> Self {
        // With no branch on the sign itself, which a processor often cannot predict.
        self.stepwise(|x| if x.abs() > 0.0 { 1f64.copysign(x) } else { x.abs() })
    }

    #[inline(always)]
    fn floor(self) -> Self {
        self.stepwise(math::floor)
    }

    /// The truth of `self > 0`.
    #[inline(always)]
    fn positive(self) -> Self {
        self.stepwise(|x| f64::from(x > 0.0))
    }

    /// The truth of `self == other`.
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        (self - other).stepwise(|x| f64::from(x == 0.0))
    }

    /// 1 where a root of `self` exists, else NaN.
    #[inline(always)]
    fn domain(self) -> Self {
        self.stepwise(|x| if x >= 0.0 { 1.0 } else { f64::NAN })
    }
}

macro_rules! from_math {
    ($($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self) -> Self {
            math::$name(self)
        }
    )*};
}

impl Scalar for f64 {
    from_math!(sqrt, exp, ln, tan, asin, acos, atan, sinh, cosh, tanh);

    #[inline(always)]
    fn constant(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        if self > 0.5 { yes } else { no }
    }

    #[inline(always)]
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self {
        function(self)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        if self.abs() < f64::MIN_POSITIVE { f64::MIN_POSITIVE } else { self.abs() }
    }

    #[inline(always)]
    fn recip(self) -> Self {
        1.0 / self
    }

    #[inline(always)]
    fn powf(self, exponent: Self) -> Self {
        math::powf(self, exponent)
    }

    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        math::atan2(self, x)
    }

    #[inline]
    fn sin_cos(self) -> (Self, Self) {
        let ([sin], [cos]) = trig::sin_cos::<crate::cpu::Portable, 1>([self]);
        (sin, cos)
    }

    #[inline(always)]
    fn fma<C: Cpu>(self, factor: Self, addend: Self) -> Self {
        if C::FUSED { math::mul_add(self, factor, addend) } else { self * factor + addend }
    }

    #[inline(always)]
    fn square_add<C: Cpu>(self, addend: Self) -> Self {
        self.fma::<C>(self, addend)
    }

    /// Only results that have to lie side by side in memory lead the optimizer to one wide division.
    #[inline(always)]
    fn recip_all([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        core::hint::black_box([1.0 / a, 1.0 / b, 1.0 / c, 1.0 / d])
    }

    #[inline(always)]
    fn sin_cos_all<C: Cpu, const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        trig::sin_cos::<C, N>(angles)
    }
}

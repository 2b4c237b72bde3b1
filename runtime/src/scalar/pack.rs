//! The same number of several runs, side by side in one vector.

use super::Scalar;
use crate::cpu::Cpu;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The number of lanes: one register of AVX-512, or two of AVX2.
pub const PACKED: usize = 8;

/// Each lane gets, bit for bit, what `f64` would.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Pack(pub [f64; PACKED]);

impl Pack {
    #[inline(always)]
    fn from_lanes(lane: impl Fn(usize) -> f64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident),*) => {$(
        impl $operator for Pack {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self::from_lanes(|i| self.0[i].$name(other.0[i]))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Pack {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_lanes(|i| -self.0[i])
    }
}

macro_rules! by_lane {
    ($($name:ident($($argument:ident),*)),*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> Self {
            Self::from_lanes(|i| Scalar::$name(self.0[i] $(, $argument.0[i])*))
        }
    )*};
}

impl Scalar for Pack {
    by_lane!(select(yes, no), magnitude(), recip(), sqrt(), powf(exponent), exp(), ln());
    by_lane!(tan(), asin(), acos(), atan(), atan2(x), sinh(), cosh(), tanh());

    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self([value; PACKED])
    }

    #[inline(always)]
    fn stepwise(self, function: impl Fn(f64) -> f64) -> Self {
        Self(self.0.map(function))
    }

    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        let both = self.0.map(Scalar::sin_cos);
        (Self(both.map(|pair| pair.0)), Self(both.map(|pair| pair.1)))
    }

    #[inline(always)]
    fn fma<C: Cpu>(self, factor: Self, addend: Self) -> Self {
        Self::from_lanes(|i| self.0[i].fma::<C>(factor.0[i], addend.0[i]))
    }

    #[inline(always)]
    fn square_add<C: Cpu>(self, addend: Self) -> Self {
        self.fma::<C>(self, addend)
    }
}

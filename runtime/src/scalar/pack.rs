//! The same number of several runs, side by side in one vector.

use super::{Scalar, trig};
use crate::cpu::{Cpu, Portable};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The number of lanes: one register of AVX-512, or two of AVX2.
pub const PACKED: usize = 8;

/// Each lane gets, bit for bit, what `f64` would.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Pack(pub [f64; PACKED]);

impl Pack {
    #[inline(always)]
    pub fn from_lanes(lane: impl Fn(usize) -> f64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}

/// Writes one lane of each pack.
#[inline]
pub fn write_lane<'a>(packs: &mut [Pack], lane: usize, values: impl IntoIterator<Item = &'a f64>) {
    packs.iter_mut().zip(values).for_each(|(pack, &value)| pack.0[lane] = value);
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
        Self::from_lanes(|i| function(self.0[i]))
    }

    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        let ([sines], [cosines]) = Self::sin_cos_all::<Portable, 1>([self]);
        (sines, cosines)
    }

    #[inline(always)]
    fn sin_cos_all<C: Cpu, const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        let (mut sines, mut cosines) = (angles, angles);
        for i in 0..N {
            (sines[i].0, cosines[i].0) = trig::sin_cos::<C, PACKED>(angles[i].0);
        }
        (sines, cosines)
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

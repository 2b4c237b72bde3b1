//! Arithmetic and comparisons of [`Number`]s, with each other and with `f64`.

use crate::Number;
use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// More operands than any operator has.
const NEVER_CURVED: usize = 3;

impl Add for Number {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::of(self.value() + other.value(), [(self, 1.0), (other, 1.0)], NEVER_CURVED)
    }
}

impl Sub for Number {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::of(self.value() - other.value(), [(self, 1.0), (other, -1.0)], NEVER_CURVED)
    }
}

impl Mul for Number {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::of(self.value() * other.value(), [(self, other.value()), (other, self.value())], 2)
    }
}

impl Div for Number {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        // A second node for the divisor keeps a quotient by a constant linear.
        let divisor = Self::curved(other.value(), [(other, 1.0)]);
        let quotient = self.value() / other.value();
        Self::of(quotient, [(self, 1.0 / other.value()), (divisor, -quotient / other.value())], 2)
    }
}

impl Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        Self::of(-self.value(), [(self, -1.0)], NEVER_CURVED)
    }
}

macro_rules! mixed {
    ($($operator:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl $operator<f64> for Number {
            type Output = Self;
            fn $method(self, other: f64) -> Self {
                self.$method(Self::from(other))
            }
        }

        impl $operator<Number> for f64 {
            type Output = Number;
            fn $method(self, other: Number) -> Number {
                Number::from(self).$method(other)
            }
        }

        impl<T: Into<Self>> $assigning<T> for Number {
            fn $assign(&mut self, other: T) {
                *self = self.$method(other.into());
            }
        }
    )*};
}

mixed!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign, Div div DivAssign div_assign);

impl Sum for Number {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::from(0.0), Add::add)
    }
}

impl<T: Into<Self> + Copy> PartialEq<T> for Number {
    fn eq(&self, other: &T) -> bool {
        self.value() == (*other).into().value()
    }
}

impl<T: Into<Self> + Copy> PartialOrd<T> for Number {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        self.value().partial_cmp(&(*other).into().value())
    }
}

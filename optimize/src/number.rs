//! A value that knows its derivatives.

use crate::tape::{self, Place, Slope};
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;

/// A value computed from a problem's variables, with its exact derivatives by them.
///
/// It is used as an `f64` is, and mixes with one on either side of an arithmetic operator. Comparisons look at the value alone. Outside
/// the [`Trial`](crate::Trial) that it comes from it is a constant, and it cannot be sent to another thread.
#[derive(Clone, Copy)]
pub struct Number {
    value: f64,
    place: Place,
    on_its_thread: PhantomData<*const ()>,
}

/// Functions of one number `x` with the result `y`, and their derivatives.
macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident: |$x:pat_param, $y:pat_param| $slope:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self) -> Self {
            let value = self.value.$name();
            let ($x, $y) = (self.value, value);
            Self::curved(value, [(self, $slope)])
        }
    )*};
}

impl Number {
    pub(crate) fn new(value: f64, place: Place) -> Self {
        Self { value, place, on_its_thread: PhantomData }
    }

    /// A function of some numbers, given its derivative by each. It is linear unless at least `curved_from` of them vary.
    pub(crate) fn of<const N: usize>(value: f64, operands: [(Self, f64); N], curved_from: usize) -> Self {
        Self::new(value, tape::record(&operands.map(|(operand, slope)| (operand.place, slope)), curved_from))
    }

    pub(crate) fn curved<const N: usize>(value: f64, operands: [(Self, f64); N]) -> Self {
        Self::of(value, operands, 1)
    }

    /// The result of a function of your own, from its value and its derivative by each of its arguments.
    ///
    /// ```
    /// # use routh_optimize::Number;
    /// fn cube_root(x: Number) -> Number {
    ///     let root = x.value().cbrt();
    ///     Number::with_derivatives(root, [(x, 1.0 / (3.0 * root * root))])
    /// }
    /// ```
    pub fn with_derivatives(value: f64, derivatives: impl IntoIterator<Item = (Self, f64)>) -> Self {
        let operands: Vec<_> = derivatives.into_iter().map(|(operand, slope)| (operand.place, slope)).collect();
        Self::new(value, tape::record(&operands, 1))
    }

    /// The plain value. What is computed from it has no derivatives, so use it only to choose or to print.
    pub fn value(self) -> f64 {
        self.value
    }

    /// What stands for a variable as an operand. Its value is not that of the variable.
    pub(crate) fn variable(index: usize) -> Self {
        Self::new(0.0, tape::variable(index))
    }

    pub(crate) fn varies(self) -> bool {
        tape::varies(self.place)
    }

    pub(crate) fn write_gradient(self, gradient: &mut Vec<Slope>) {
        tape::write_gradient(self.place, gradient);
    }

    functions! {
        /// The square root.
        sqrt: |_, y| 0.5 / y;
        /// e to this power.
        exp: |_, y| y;
        /// The natural logarithm.
        ln: |x, _| 1.0 / x;
        /// The sine.
        sin: |x, _| x.cos();
        /// The cosine.
        cos: |x, _| -x.sin();
        /// The tangent.
        tan: |_, y| 1.0 + y * y;
        /// The inverse sine.
        asin: |x, _| 1.0 / (1.0 - x * x).sqrt();
        /// The inverse cosine.
        acos: |x, _| -1.0 / (1.0 - x * x).sqrt();
        /// The inverse tangent.
        atan: |x, _| 1.0 / (1.0 + x * x);
        /// The hyperbolic sine.
        sinh: |x, _| x.cosh();
        /// The hyperbolic cosine.
        cosh: |x, _| x.sinh();
        /// The hyperbolic tangent.
        tanh: |_, y| 1.0 - y * y;
    }

    /// A whole power.
    #[must_use]
    pub fn powi(self, n: i32) -> Self {
        let slope = if n == 0 { 0.0 } else { f64::from(n) * self.value.powi(n.saturating_sub(1)) };
        Self::curved(self.value.powi(n), [(self, slope)])
    }

    /// Any power.
    #[must_use]
    pub fn powf(self, exponent: impl Into<Self>) -> Self {
        let exponent = exponent.into();
        let (x, p) = (self.value, exponent.value);
        let y = x.powf(p);
        let by_base = if p == 0.0 { 0.0 } else { p * x.powf(p - 1.0) };
        Self::curved(y, [(self, by_base), (exponent, if y == 0.0 { 0.0 } else { y * x.ln() })])
    }

    /// The angle of the point (`x`, `self`).
    #[must_use]
    pub fn atan2(self, x: impl Into<Self>) -> Self {
        let x = x.into();
        let r = self.value.hypot(x.value);
        Self::curved(self.value.atan2(x.value), [(self, x.value / r / r), (x, -self.value / r / r)])
    }

    /// The length of the vector (`self`, `other`).
    #[must_use]
    pub fn hypot(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let r = self.value.hypot(other.value);
        Self::curved(r, [(self, self.value / r), (other, other.value / r)])
    }

    /// The size. The solver may stall at its kink, so state a limit on a size as two constraints.
    #[must_use]
    pub fn abs(self) -> Self {
        if self.value < 0.0 { -self } else { self }
    }

    /// The lesser of the two, or NaN if either is. It has a kink, as [`abs`](Self::abs) has.
    #[must_use]
    pub fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        if self.value <= other.value || self.value.is_nan() { self } else { other }
    }

    /// The greater of the two, or NaN if either is. It has a kink, as [`abs`](Self::abs) has.
    #[must_use]
    pub fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        if self.value >= other.value || self.value.is_nan() { self } else { other }
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self::new(value, Place::NOWHERE)
    }
}

impl Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(&self.value, f)
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.value, f)
    }
}

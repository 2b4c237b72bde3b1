//! Checks units. They are known only while the macro expands.

use super::Elaborator;
use super::value::{Operand, Value};
use crate::diagnostics::Place;
use crate::dimension::{Dimension, PURE};
use std::ops::{Div, Mul};

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// That of a name without a unit, and of 0. It goes with anything, and makes a product unknown too.
    Unknown,
    /// That of a literal: a pure number as a factor, and whatever is needed as a term or by itself.
    Bare,
    /// Only an annotation or a suffix *states* a unit. Those that `t` and bodies imply are checked against stated ones,
    /// but not against each other, so a model with no units has no mistakes in them.
    Known { dimension: Dimension, is_stated: bool },
}

impl Unit {
    pub fn stated(dimension: Dimension) -> Self {
        Self::Known { dimension, is_stated: true }
    }

    pub fn implied(dimension: Dimension) -> Self {
        Self::Known { dimension, is_stated: false }
    }

    pub fn powf(self, exponent: f64) -> Self {
        let Self::Known { dimension, is_stated } = self else { return self };
        dimension.powf(exponent).map_or(Self::Unknown, |dimension| Self::Known { dimension, is_stated })
    }

    /// That of a function such as `sin` of a value in this unit.
    pub fn pure(self) -> Self {
        if let Self::Known { is_stated: true, .. } = self { Self::stated(PURE) } else { Self::Bare }
    }

    /// The unit of a sum, or the two that clash.
    fn join(self, other: Self) -> Result<Self, [Dimension; 2]> {
        match (self, other) {
            (Self::Known { dimension: a, is_stated: p }, Self::Known { dimension: b, is_stated: q }) => match p || q {
                is_stated if a == b => Ok(Self::Known { dimension: a, is_stated }),
                true => Err([a, b]),
                false => Ok(Self::Unknown),
            },
            (known @ Self::Known { .. }, _) | (_, known @ Self::Known { .. }) => Ok(known),
            (Self::Bare, Self::Bare) => Ok(Self::Bare),
            _ => Ok(Self::Unknown),
        }
    }
}

impl Mul for Unit {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known { dimension: a, is_stated: p }, Self::Known { dimension: b, is_stated: q }) => {
                Self::Known { dimension: a * b, is_stated: p || q }
            }
            (Self::Bare, unit) | (unit, Self::Bare) => unit,
            _ => Self::Unknown,
        }
    }
}

impl Div for Unit {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::mul(self, other.powf(-1.0))
    }
}

impl Value<'_> {
    /// That of each number in it.
    pub fn units(&self) -> Vec<Unit> {
        match self {
            Self::Number(_, unit) => vec![*unit],
            Self::Array(items) => items.iter().flat_map(Self::units).collect(),
            _ => Vec::new(),
        }
    }

    /// The one that all its numbers have, if there is one.
    pub fn unit(&self) -> Unit {
        match self {
            Self::Number(_, unit) => *unit,
            _ => {
                let units = self.units();
                let common = units.iter().try_fold(Unit::Bare, |common, &unit| common.join(unit));
                common.unwrap_or(Unit::Unknown)
            }
        }
    }

    pub fn map_units(self, change: &mut impl FnMut(Unit) -> Unit) -> Self {
        match self {
            Self::Number(number, unit) => Self::Number(number, change(unit)),
            Self::Array(items) => Self::array(items.iter().map(|item| item.clone().map_units(change))),
            other => other,
        }
    }

    pub fn in_unit(self, unit: Unit) -> Self {
        self.map_units(&mut |_| unit)
    }

    pub fn in_units(self, units: impl IntoIterator<Item = Unit>) -> Self {
        let mut units = units.into_iter();
        self.map_units(&mut |_| units.next().unwrap_or(Unit::Unknown))
    }
}

impl<'a> Elaborator<'a> {
    /// The unit that two values must share. `deed` is what is done with them, such as "added".
    pub(super) fn agree(&mut self, a: Unit, b: Unit, deed: &str, place: Place) -> Unit {
        a.join(b).unwrap_or_else(|[a, b]| {
            self.refuse(place, format!("the units {a} and {b} differ, so these cannot be {deed}"));
            Unit::Unknown
        })
    }

    /// Likewise for any number of them.
    pub(super) fn all_agree(&mut self, units: impl IntoIterator<Item = Unit>, deed: &str, place: Place) -> Unit {
        units.into_iter().fold(Unit::Bare, |common, unit| self.agree(common, unit, deed, place))
    }

    /// Checks that each number of `operand`, which a message calls `what`, has its turn of the `needed` units.
    pub(super) fn demand_each(&mut self, operand: &Operand<'a>, needed: impl IntoIterator<Item = Unit>, what: &str) {
        if let Some(Err([found, needed])) =
            operand.value.units().into_iter().zip(needed).map(|(a, b)| a.join(b)).find(Result::is_err)
        {
            self.refuse(operand.place, format!("{what} must be in {needed}, but this is in {found}"));
        }
    }

    pub(super) fn demand(&mut self, operand: &Operand<'a>, needed: Dimension, what: &str) {
        self.demand_each(operand, std::iter::repeat(Unit::implied(needed)), what);
    }

    /// A value under its annotation, if it has one.
    pub(super) fn annotated(&mut self, operand: Operand<'a>, unit: Option<Dimension>, what: &str) -> Value<'a> {
        let Some(unit) = unit.map(Unit::stated) else { return operand.value };
        if operand.value.units().len() != operand.value.scalars().len() || operand.value.units().is_empty() {
            self.refuse(operand.place, format!("{what} has a unit, but this is {}", operand.value.describe()));
        }
        self.demand_each(&operand, std::iter::repeat(unit), what);
        operand.value.in_unit(unit)
    }
}

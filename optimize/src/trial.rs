//! One point at which a problem is stated.

use crate::solver::{Kind, Point};
use crate::{Number, Variable};
use std::fmt::{self, Debug};
use std::ops::Index;

/// A point that the solver tries. `trial[variable]` is a variable's [`Number`] there, and the methods state the problem.
///
/// Every trial must make the same statements in the same order.
pub struct Trial {
    pub(crate) variables: Vec<Number>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) point: Point,
}

impl Trial {
    /// Adds a term to the objective. With none, any point that meets the constraints is optimal.
    ///
    /// A long sum is solved faster term by term, if each depends on few of the variables.
    pub fn minimize(&mut self, term: impl Into<Number>) {
        self.state(Kind::Term, term.into());
    }

    /// Demands that `left` = `right`.
    pub fn equal(&mut self, left: impl Into<Number>, right: impl Into<Number>) {
        self.state(Kind::Equality, left.into() - right.into());
    }

    /// Demands that `left` ≥ `right`.
    pub fn at_least(&mut self, left: impl Into<Number>, right: impl Into<Number>) {
        self.state(Kind::Inequality, left.into() - right.into());
    }

    /// Demands that `left` ≤ `right`.
    pub fn at_most(&mut self, left: impl Into<Number>, right: impl Into<Number>) {
        self.at_least(right, left);
    }

    fn state(&mut self, kind: Kind, number: Number) {
        self.kinds.push(kind);
        self.point.push_row(number.value(), |gradient| number.write_gradient(gradient));
    }
}

impl Index<Variable> for Trial {
    type Output = Number;

    fn index(&self, variable: Variable) -> &Number {
        &self.variables[variable.0]
    }
}

impl Debug for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trial").field("variables", &self.variables).finish_non_exhaustive()
    }
}

//! How a solve ended, and the way there.

use crate::Variable;
use std::fmt::{self, Debug, Display};
use std::ops::Index;

/// How a solve ended. Each displays as its name in the command line's JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The point meets the constraints, and by the first and second derivatives no point near it that does is better.
    Optimal,
    /// The point misses the constraints, and no point near it misses them by less. Another start may still meet them.
    Infeasible,
    /// The objective falls without end, or goes on falling as a variable runs off to infinity.
    Unbounded,
    /// No step makes progress, as at a kink, at a jump, or at the edge of where the problem can be evaluated.
    Stalled,
    /// The solve needs more than [`max_iterations`](crate::Problem::max_iterations).
    IterationLimit,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Optimal => "optimal",
            Self::Infeasible => "infeasible",
            Self::Unbounded => "unbounded",
            Self::Stalled => "stalled",
            Self::IterationLimit => "iteration-limit",
        })
    }
}

/// One point on the solver's way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Iterate {
    /// In the order declared.
    pub variables: Vec<f64>,
    /// The sum of the terms to minimize.
    pub objective: f64,
    /// The most by which a constraint is missed, in its own units.
    pub violation: f64,
    /// The weight μ of the logarithmic barrier, in the units of the objective.
    pub barrier: f64,
}

/// The end of a solve, with its best point and every iterate. `solution[variable]` is a variable's value at the best point.
///
/// The best point is the optimum if one was found. Otherwise it is the iterate with the least objective among those that meet the
/// constraints, or else the one that comes nearest to meeting them.
#[derive(Clone, PartialEq)]
#[must_use = "its status may say that no optimum was found"]
pub struct Solution {
    pub(crate) status: Status,
    pub(crate) names: Vec<String>,
    pub(crate) iterates: Vec<Iterate>,
    pub(crate) best: usize,
    pub(crate) obstacle: Option<String>,
}

impl Solution {
    /// How the solve ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The objective at the best point.
    pub fn objective(&self) -> f64 {
        self.iterates[self.best].objective
    }

    /// The most by which the best point misses a constraint, in that constraint's units.
    pub fn violation(&self) -> f64 {
        self.iterates[self.best].violation
    }

    /// The name of each variable and its value at the best point, in the order declared.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = (&str, f64)> + Clone {
        self.names.iter().map(String::as_str).zip(self.iterates[self.best].variables.iter().copied())
    }

    /// The value at the best point of the variable that has this name.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.variables().find(|variable| variable.0 == name).map(|variable| variable.1)
    }

    /// The start, and then the point after each iteration.
    pub fn iterates(&self) -> &[Iterate] {
        &self.iterates
    }

    /// If the solve stalled where its trials fail, why the last of them did.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }
}

impl Index<Variable> for Solution {
    type Output = f64;

    fn index(&self, variable: Variable) -> &f64 {
        &self.iterates[self.best].variables[variable.0]
    }
}

impl Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("status", &self.status)
            .field("objective", &self.objective())
            .field("violation", &self.violation())
            .field("variables", &self.variables().collect::<Vec<_>>())
            .field("iterations", &(self.iterates.len() - 1))
            .field("obstacle", &self.obstacle)
            .finish()
    }
}

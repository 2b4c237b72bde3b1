//! A problem's variables, and the settings of its solve.

use crate::{Error, Solution, Trial, solver};
use std::collections::HashSet;
use std::ops::{Bound, RangeBounds};

/// Named variables with their starts and bounds. [`solve`](Self::solve) takes the objective and the constraints.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) variables: Vec<Declared>,
    pub(crate) tolerance: f64,
    pub(crate) max_iterations: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub name: String,
    pub start: f64,
    pub lower: f64,
    pub upper: f64,
}

/// One variable of a [`Problem`]. It indexes that problem's [`Trial`]s and its [`Solution`], and no other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub(crate) usize);

impl Default for Problem {
    fn default() -> Self {
        Self { variables: Vec::new(), tolerance: 1e-8, max_iterations: 1000 }
    }
}

impl Problem {
    /// A problem with no variable yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a variable, with bounds such as `0.0..=1.0`, `0.0..` or `..`.
    ///
    /// Every trial lies strictly within the bounds, and a start that does not is moved there. Equal bounds fix the variable.
    pub fn variable(&mut self, name: impl Into<String>, start: f64, bounds: impl RangeBounds<f64>) -> Variable {
        let or = |bound: Bound<&f64>, none: f64| match bound {
            Bound::Included(&value) | Bound::Excluded(&value) => value,
            Bound::Unbounded => none,
        };
        let (lower, upper) = (or(bounds.start_bound(), f64::NEG_INFINITY), or(bounds.end_bound(), f64::INFINITY));
        self.variables.push(Declared { name: name.into(), start, lower, upper });
        Variable(self.variables.len() - 1)
    }

    /// The error allowed in the conditions for an optimum, relative to the sizes of the variables and of what they change:
    /// from 1e-14 to 0.1, by default 1e-8.
    pub fn tolerance(&mut self, tolerance: f64) -> &mut Self {
        self.tolerance = tolerance;
        self
    }

    /// The limit on iterations. The default is 1,000.
    pub fn max_iterations(&mut self, iterations: usize) -> &mut Self {
        self.max_iterations = iterations;
        self
    }

    /// Seeks a local minimum of the problem that `state` states at each point that is tried.
    ///
    /// Where `state` fails, or gives a value or a derivative that is not finite, a shorter step is tried. A problem that has no
    /// optimum still has a [`Solution`], whose [`status`](Solution::status) says so.
    ///
    /// # Errors
    ///
    /// If a variable or a setting is not usable, if the problem is too large, if the first trial fails, or if two trials make
    /// different statements.
    pub fn solve(
        &self,
        mut state: impl FnMut(&mut Trial) -> Result<(), Box<dyn std::error::Error>>,
    ) -> Result<Solution, Error> {
        self.check().map_err(Error::new)?;
        solver::solve(self, &mut state)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !(1e-14..=0.1).contains(&self.tolerance) {
            return Err(format!("the tolerance is {:e}, but it must be from 1e-14 to 0.1", self.tolerance));
        }
        let mut names = HashSet::new();
        for &Declared { ref name, start, lower, upper } in &self.variables {
            if name.is_empty() {
                return Err("a variable has no name".into());
            }
            if !names.insert(name) {
                return Err(format!("more than one variable is named `{name}`"));
            }
            if !start.is_finite() {
                return Err(format!("`{name}` starts at {start}, which is not finite"));
            }
            if !(lower <= upper && lower < f64::INFINITY && upper > f64::NEG_INFINITY) {
                return Err(format!("no value of `{name}` lies within its bounds, from {lower} to {upper}"));
            }
        }
        Ok(())
    }
}

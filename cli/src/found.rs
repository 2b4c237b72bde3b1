//! What a problem's function gives back.

use routh::__private::erased::{Recipe, Record};
use routh::{Equations, Model, Simulation};
use routh_optimize::Solution;
use routh_report::__private::Curve;
use std::any::TypeId;
use std::fmt::{self, Debug};

/// A solution, and how the page and the plots of `optimize` show it. A bare [`Solution`] shows its iterates alone.
///
/// ```
/// use routh_cli::{Found, Optimization};
///
/// let parabola = Optimization::new("parabola", "The flattest parabola through (1, 2).", [], |[]| {
///     let mut problem = routh_optimize::Problem::new();
///     let [a, b] = ["a", "b"].map(|name| problem.variable(name, 1.0, ..));
///     let solution = problem.solve(|trial| {
///         trial.minimize(trial[a] * trial[a]);
///         trial.equal(trial[a] + trial[b], 2.0);
///         Ok(())
///     })?;
///     let points = |v: &[f64]| (0..=50).map(|k| f64::from(k) / 50.0).map(|x| [x, v[0] * x * x + v[1] * x]).collect();
///     Ok(Found::new(solution).curve("x", "y", points))
/// });
/// ```
#[must_use]
pub struct Found {
    pub(crate) solution: Solution,
    pub(crate) curves: Vec<Curve>,
    pub(crate) replay: Option<Box<dyn Fn() -> Replay>>,
}

/// A run with its model's type erased.
pub struct Replay {
    pub model: TypeId,
    pub equations: Equations,
    pub record: Record,
    pub recipe: Recipe,
    pub failure: Option<String>,
}

impl Found {
    /// One that shows the iterates alone.
    pub fn new(solution: Solution) -> Self {
        Self { solution, curves: Vec::new(), replay: None }
    }

    /// Adds a plot of `up` against `across` that follows the iterates. `points` is given the variables in the order declared.
    pub fn curve(
        mut self,
        across: impl Into<String>,
        up: impl Into<String>,
        points: impl Fn(&[f64]) -> Vec<[f64; 2]> + 'static,
    ) -> Self {
        self.curves.push(Curve { names: [across.into(), up.into()], points: Box::new(points) });
        self
    }

    /// Sets the run that the best point stands for. It is made only if a picture is asked for.
    pub fn replay<M: Model>(mut self, simulation: Simulation<M>, until: f64) -> Self {
        self.replay = Some(Box::new(move || {
            let result = simulation.run(until);
            let run = result.as_ref().unwrap_or_else(|failure| failure.run());
            let (record, recipe) = (run.record().clone(), run.recipe().clone());
            let failure = result.err().map(|failure| failure.to_string());
            Replay { model: TypeId::of::<M>(), equations: M::DERIVED, record, recipe, failure }
        }));
        self
    }
}

impl From<Solution> for Found {
    fn from(solution: Solution) -> Self {
        Self::new(solution)
    }
}

impl Debug for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Found").field("solution", &self.solution).finish_non_exhaustive()
    }
}

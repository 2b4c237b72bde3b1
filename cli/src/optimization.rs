//! Named problems for `optimize`.

use crate::setup::Beginning;
use crate::slots::Target;
use crate::{Found, Scenario};
use routh::__private::Table;
use routh::__private::erased::Kernels;
use routh::Model;
use std::error::Error;
use std::fmt::{self, Debug};

type Answer = Result<Found, Box<dyn Error>>;

/// What the options change.
pub struct Changes {
    /// All the problem's own settings.
    pub settings: Vec<f64>,
    pub values: Vec<(Target, f64)>,
    pub seed: Option<u64>,
}

/// A problem that `optimize` solves by its name. It has settings of its own, each a name and a default, which `--set` changes.
///
/// Its function gives a [`Solution`](routh_optimize::Solution), or a [`Found`] that also says how to show it. An error from it
/// is shown as bad input, so that is the way to refuse a setting.
///
/// ```
/// use routh_optimize::Problem;
///
/// let field = routh_cli::Optimization::new("field", "The largest field within a fence.", [("fence", 100.0)], |[fence]| {
///     let mut problem = Problem::new();
///     let [a, b] = ["length", "width"].map(|name| problem.variable(name, 1.0, 0.0..));
///     Ok(problem.solve(|trial| {
///         trial.minimize(-trial[a] * trial[b]);
///         trial.at_most(2.0 * (trial[a] + trial[b]), fence);
///         Ok(())
///     })?)
/// });
/// let cli = routh_cli::Cli::new().optimization(field);
/// ```
#[must_use]
pub struct Optimization {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) settings: Vec<(&'static str, f64)>,
    pub(crate) model: Option<&'static Table>,
    pub(crate) solve: Box<dyn Fn(&Changes) -> Answer + Send + Sync>,
}

/// A problem's model, as its scenario and then `--set` and `--seed` have left it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Given<M: Model> {
    /// The params.
    pub model: M,
    /// The start.
    pub start: M::State,
    /// The seed.
    pub seed: u64,
}

impl Optimization {
    /// A problem that `solve` solves for the values of its settings.
    pub fn new<const N: usize, F: Into<Found>>(
        name: impl Into<String>,
        description: impl Into<String>,
        settings: [(&'static str, f64); N],
        solve: impl Fn([f64; N]) -> Result<F, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        let solve =
            Box::new(move |changes: &Changes| solve(std::array::from_fn(|index| changes.settings[index])).map(F::into));
        Self { name: name.into(), description: description.into(), settings: settings.into(), model: None, solve }
    }

    /// A problem about a model, whose params and start values `--set` reaches too. The scenario gives the name, the
    /// description, the params, the start and the seed, and nothing else.
    pub fn of<M: Model, const N: usize, F: Into<Found>>(
        scenario: Scenario<M>,
        settings: [(&'static str, f64); N],
        solve: impl Fn(Given<M>, [f64; N]) -> Result<F, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        let plan = scenario.erase();
        let (params, edit, seed) = (plan.params, plan.start, plan.settings.seed);
        let solve = Box::new(move |changes: &Changes| {
            let Beginning { params, t, variables } =
                Beginning::new(Kernels::of::<M>(), &params, &edit, changes.values.iter().copied());
            let (model, start) = (M::read_params(&params), M::read_state(t, &variables));
            solve(
                Given { model, start, seed: changes.seed.unwrap_or(seed) },
                std::array::from_fn(|index| changes.settings[index]),
            )
            .map(F::into)
        });
        Self { name: plan.name, description: plan.description, settings: settings.into(), model: Some(M::TABLE), solve }
    }
}

impl Debug for Optimization {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Optimization")
            .field("name", &self.name)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

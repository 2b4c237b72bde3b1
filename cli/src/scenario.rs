//! Named starting points.

use routh::__private::Buffer;
use routh::__private::erased::{Controller, InputTable, Settings, SpecialKernels, edit_as};
use routh::{Failure, InputRow, Method, Model, Run, Simulation};
use std::fmt::{self, Debug};
use std::sync::Arc;

/// How long a run lasts unless told otherwise.
const DEFAULT_HORIZON: f64 = 10.0;

type Edit<S> = Arc<dyn Fn(&mut S) + Send + Sync>;

/// A model's params, start values, inputs, seed and horizon, under a name that `--scenario` picks.
///
/// ```
/// # routh::model! { pub model Ball { param e = 1; coord y = 1; kinetic der(y)^2 / 2; potential 10 * y; impact floor: y >= 0 { restitution: e } } }
/// let thrown = routh_cli::Scenario::new("thrown", "Thrown down at a soft floor.")
///     .params(Ball { e: 0.5 })
///     .start(|s| s.der.y = -4.0)
///     .until(0.3);
/// assert_eq!(thrown.run().unwrap().impacts().count(), 1);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Scenario<M: Model> {
    name: String,
    description: String,
    params: M,
    start: Edit<M::State>,
    until: f64,
    every: Option<f64>,
    settings: Settings,
}

impl<M: Model> Scenario<M> {
    /// The model's own params and start values, for 10 s.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            params: M::default(),
            start: Arc::new(|_| {}),
            until: DEFAULT_HORIZON,
            every: None,
            settings: Settings { special_kernels: Some(SpecialKernels::of::<M>()), ..Settings::default() },
        }
    }

    /// Sets the params.
    pub fn params(mut self, params: M) -> Self {
        self.params = params;
        self
    }

    /// Edits the start that the model declares for the params in force, after any earlier edits.
    pub fn start(mut self, edit: impl Fn(&mut M::State) + Send + Sync + 'static) -> Self {
        let earlier = self.start;
        self.start = Arc::new(move |state| {
            earlier(state);
            edit(state);
        });
        self
    }

    /// Sets the time at which the run ends.
    pub fn until(mut self, until: f64) -> Self {
        self.until = until;
        self
    }

    /// Sets the time between the samples that `--out` writes.
    pub fn every(mut self, interval: f64) -> Self {
        self.every = Some(interval);
        self
    }

    /// As [`Simulation::seed`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// As [`Simulation::method`].
    pub fn method(mut self, method: Method) -> Self {
        self.settings.method = method;
        self
    }

    /// As [`Simulation::input_table`].
    pub fn input_table(mut self, input: impl Into<String>, rows: impl IntoIterator<Item = impl InputRow>) -> Self {
        self.settings.tables.push(InputTable::new(input, rows));
        self
    }

    /// As [`Simulation::control`].
    pub fn control(
        mut self,
        period: f64,
        controller: impl FnMut(&mut M::State) + Clone + Send + Sync + 'static,
    ) -> Self {
        self.settings.controllers.push(Controller::new::<M>(period, controller));
        self
    }

    /// The name that picks it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Runs it as the command line does by default, for a test or a program of your own.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::run`].
    pub fn run(&self) -> Result<Run<M>, Failure<M>> {
        self.simulation().run(self.until)
    }

    /// All of it but the horizon, to change further or to make live.
    pub fn simulation(&self) -> Simulation<M> {
        let mut state = routh::__private::direct::start::<M>(&routh::__private::direct::prepare(&self.params));
        (self.start)(&mut state);
        Simulation::new(&self.params).start(state).with_settings(self.settings.clone())
    }

    pub(crate) fn erase(self) -> Plan {
        let mut params = M::ParamBuffer::ZERO;
        M::write_params(&self.params, params.as_mut());
        let start = move |variables: &mut [f64]| edit_as::<M>(0.0, variables, &*self.start);
        Plan {
            name: self.name,
            description: self.description,
            params: params.as_ref().to_vec(),
            start: Arc::new(start),
            until: self.until,
            every: self.every,
            settings: self.settings,
        }
    }
}

impl<M: Model> Debug for Scenario<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.name)
            .field("params", &self.params)
            .field("until", &self.until)
            .finish_non_exhaustive()
    }
}

/// Edits the variables, and gives the start time.
pub type ErasedEdit = Arc<dyn Fn(&mut [f64]) -> f64 + Send + Sync>;

/// A scenario with its model's type erased.
pub struct Plan {
    pub name: String,
    pub description: String,
    pub params: Vec<f64>,
    pub start: ErasedEdit,
    pub until: f64,
    pub every: Option<f64>,
    pub settings: Settings,
}

//! Sets up a run.

use crate::engine::{Kernels, Settings, simulate};
use crate::kernel::Buffer;
use crate::{Failure, Model, Run, direct};

/// A model, a start and the settings of a run. Only the end time has no default.
#[derive(Clone, Debug)]
#[must_use = "a simulation does nothing until it is run"]
pub struct Simulation<M: Model> {
    model: M,
    start: Option<M::State>,
    settings: Settings,
}

impl<M: Model> Simulation<M> {
    /// A simulation of `model` from its own start.
    pub fn new(model: &M) -> Self {
        Self { model: *model, start: None, settings: Settings::default() }
    }

    /// Starts from `state`, at its time. Contacts and switches are worked out afresh from it.
    pub fn start(mut self, state: M::State) -> Self {
        self.start = Some(state);
        self
    }

    /// The error allowed, relative to the largest size that each variable has had: from 1e-16 to 0.1, by default 1e-10.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.settings.tolerance = tolerance;
        self
    }

    /// The limit on steps. The default is ten million, or fewer if those would take over 1 GiB.
    pub fn max_steps(mut self, steps: usize) -> Self {
        self.settings.max_steps = Some(steps);
        self
    }

    /// The limit on events. The default is one million, or fewer if those would take over 1 GiB.
    pub fn max_events(mut self, events: usize) -> Self {
        self.settings.max_events = Some(events);
        self
    }

    /// Runs up to the time `until`.
    ///
    /// # Errors
    ///
    /// If the params or the start are refused, or the run cannot go on. [`Cause`](crate::Cause) lists the reasons.
    pub fn run(&self, until: f64) -> Result<Run<M>, Failure<M>> {
        let start = self.start.unwrap_or_else(|| direct::start::<M>(&direct::prepare(&self.model)));
        let (mut params, mut variables) = (M::ParamBuffer::ZERO, M::VariableBuffer::ZERO);
        M::write_params(&self.model, params.as_mut());
        let t = M::write_state(&start, variables.as_mut());
        let variables = &variables.as_ref()[..M::TABLE.variables.len()];
        let outcome = simulate(Kernels::of::<M>(), params.as_ref(), t, variables, until, &self.settings);
        match (outcome.complaint(), outcome.stop) {
            (Some(message), Some(stop)) => Err(Failure::new(Run::new(outcome.record), stop.cause, message)),
            _ => Ok(Run::new(outcome.record)),
        }
    }
}

//! Sets up a run.

use crate::engine::{
    Controller, Direction, InputRow, InputTable, JetKernels, Kernels, Ongoing, Recipe, Sensitivity, Settings,
    SpecialKernels, Start, simulate,
};
use crate::kernel::Buffer;
use crate::{Error, Failure, Live, Method, Model, Run, direct};
use alloc::{string::String, vec, vec::Vec};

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
        Self { model: *model, start: None, settings: Settings::default() }.with_usual_method()
    }

    fn with_usual_method(self) -> Self {
        #[cfg(feature = "__method-from-env")]
        if self.settings.method == Method::Automatic {
            return self.method(crate::method::method_from_env());
        }
        self
    }

    /// Starts from `state`, at its time. Contacts and switches are worked out afresh from it.
    pub fn start(mut self, state: M::State) -> Self {
        self.start = Some(state);
        self.settings.sensitivity.iter_mut().for_each(|own| own.declared.clear());
        self
    }

    /// The error allowed, relative to the largest size that each variable has had: from 1e-16 to 0.1, by default 1e-10.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.settings.tolerance = tolerance;
        self
    }

    /// How the motion is integrated. By default the model and the tolerance decide.
    pub fn method(mut self, method: Method) -> Self {
        (self.settings.method, self.settings.special_kernels) = (method, Some(SpecialKernels::of::<M>()));
        self
    }

    /// Keeps only the end, the events and the ledger, so that memory does not grow with the number of steps.
    ///
    /// The run is the same, but [`Run::at`] and its like then know no time but the end, and the assertions see only the
    /// ends and the events.
    pub fn without_path(mut self) -> Self {
        self.settings.keeps_path = false;
        self
    }

    /// Fixes the draws of `random`, `normal` and `choose`. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Ends the run at the first event of this name, once its instant is settled. It may be given for several names.
    pub fn stop_at(mut self, event: impl Into<String>) -> Self {
        self.settings.stop_at.push(event.into());
        self
    }

    /// Drives an input from rows of a time and a value, in place of any earlier table for it.
    ///
    /// Numbers are joined by straight lines, a repeated time makes a step, and bools are held. The input has its start
    /// value up to the first row, and keeps that of the last.
    pub fn input_table(mut self, input: impl Into<String>, rows: impl IntoIterator<Item = impl InputRow>) -> Self {
        self.settings.tables.push(InputTable::new(input, rows));
        self
    }

    /// Calls `controller` at the start and after each `period`, before the model's own events of that instant. It may
    /// change anything but the time.
    ///
    /// Each run, and each clone of a [`Live`] simulation, has its own copy of what the controller has captured.
    pub fn control(
        mut self,
        period: f64,
        controller: impl FnMut(&mut M::State) + Clone + Send + Sync + 'static,
    ) -> Self {
        self.settings.controllers.push(Controller::new::<M>(period, controller));
        self
    }

    /// Carries along the derivatives by these params and start values, for [`Run::derivative`] and its like. The name `t`
    /// is the start time. A further call adds its names.
    ///
    /// The model's own start values follow the params that they are declared with. A state that is given to
    /// [`start`](Self::start) stays as it is, apart from what is guessed.
    pub fn sensitivity(mut self, names: &[impl AsRef<str>]) -> Self {
        let sensitivity = self.settings.sensitivity.get_or_insert_with(|| Sensitivity {
            kernels: JetKernels::of::<M>(),
            directions: Vec::new(),
            declared: vec![self.start.is_none(); M::TABLE.variables.len()],
            is_one_sided: false,
        });
        for name in names.iter().map(AsRef::as_ref) {
            if sensitivity.directions.iter().all(|known| known.name != name) {
                sensitivity.directions.push(Direction { name: name.into(), seeds: Vec::new() });
            }
        }
        self
    }

    #[doc(hidden)]
    pub fn parts(&self) -> (&M, Option<&M::State>, &Settings) {
        (&self.model, self.start.as_ref(), &self.settings)
    }

    #[doc(hidden)]
    pub fn with_settings(mut self, settings: Settings) -> Self {
        self.settings = settings;
        self.with_usual_method()
    }

    /// The limit on steps. The default is ten million, or as many as fit in 1 GiB with the events.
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
        self.with_start(|start, settings| {
            Run::of(simulate(start, until, settings), Recipe::new(start, until, settings))
        })
    }

    /// Settles the start, for a simulation that is then advanced in pieces. The limits apply to each piece.
    ///
    /// # Errors
    ///
    /// If the params, the start or a setting are refused, or the events at the start fail.
    pub fn live(&self) -> Result<Live<M>, Error> {
        self.with_start(|start, settings| Ongoing::new(start, settings, false)).map(Live::new)
    }

    fn start_state(&self) -> M::State {
        self.start.unwrap_or_else(|| direct::start::<M>(&direct::prepare(&self.model)))
    }

    /// Works the start out once for several uses. For derivatives it still follows the params.
    pub(crate) fn with_fixed_start(mut self) -> Self {
        self.start = Some(self.start_state());
        self
    }

    pub(crate) fn with_start<T>(&self, work: impl FnOnce(&Start<'_>, &Settings) -> T) -> T {
        let start = self.start_state();
        let (mut params, mut variables) = (M::ParamBuffer::ZERO, M::VariableBuffer::ZERO);
        M::write_params(&self.model, params.as_mut());
        let t = M::write_state(&start, variables.as_mut());
        let variables = &variables.as_ref()[..M::TABLE.variables.len()];
        work(&Start { kernels: Kernels::of::<M>(), params: params.as_ref(), t, variables }, &self.settings)
    }
}

//! How a run is made, apart from its model and its start.

use super::{Sensitivity, SpecialKernels};
use crate::{Method, Model};
use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};
use core::fmt::{self, Debug};

/// All that [`Simulation`](crate::Simulation) sets.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The error allowed, relative to each variable's own size.
    pub tolerance: f64,
    /// How the motion is integrated.
    pub method: Method,
    /// What the implicit and the symplectic method need of the model.
    pub special_kernels: Option<SpecialKernels>,
    /// Whether the states between the events are kept.
    pub keeps_path: bool,
    /// The limit on steps, if not the default.
    pub max_steps: Option<usize>,
    /// The limit on events, if not the default.
    pub max_events: Option<usize>,
    /// What fixes the random draws.
    pub seed: u64,
    /// The names of the events that end the run.
    pub stop_at: Vec<String>,
    /// Of two tables for one input, the later counts.
    pub tables: Vec<InputTable>,
    /// In the order in which they act at one instant.
    pub controllers: Vec<Controller>,
    /// The derivatives to take, if any.
    pub sensitivity: Option<Sensitivity>,
    /// If the run takes up another, the time at which that began. The model's clocks count from there, and no event is due at
    /// the start.
    pub resumes: Option<f64>,
    /// What follows the run, and may end it.
    pub watcher: Option<Watcher>,
}

/// Is told the time at each step, and says whether the run may go on. It changes no step.
pub type Watcher = fn(f64) -> bool;

impl Default for Settings {
    fn default() -> Self {
        Self {
            tolerance: 1e-10,
            method: Method::Automatic,
            special_kernels: None,
            keeps_path: true,
            max_steps: None,
            max_events: None,
            seed: 0,
            stop_at: Vec::new(),
            tables: Vec::new(),
            controllers: Vec::new(),
            sensitivity: None,
            resumes: None,
            watcher: None,
        }
    }
}

/// The course of one input.
#[derive(Clone)]
pub struct InputTable {
    /// The input, spelled as in the model.
    pub name: String,
    /// Each time and value.
    pub rows: Arc<[(f64, f64)]>,
}

impl InputTable {
    /// From the rows as a user gives them.
    pub fn new(name: impl Into<String>, rows: impl IntoIterator<Item = impl InputRow>) -> Self {
        Self { name: name.into(), rows: rows.into_iter().map(|row| row.numbers()).collect() }
    }
}

impl Debug for InputTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rows of `{}`", self.rows.len(), self.name)
    }
}

/// A time and a value of an input: `(f64, f64)`, `(f64, bool)`, `[f64; 2]`, or a reference to one of these.
pub trait InputRow {
    #[doc(hidden)]
    fn numbers(&self) -> (f64, f64);
}

impl InputRow for (f64, f64) {
    fn numbers(&self) -> (f64, f64) {
        *self
    }
}

impl InputRow for (f64, bool) {
    fn numbers(&self) -> (f64, f64) {
        (self.0, f64::from(self.1))
    }
}

impl InputRow for [f64; 2] {
    fn numbers(&self) -> (f64, f64) {
        (self[0], self[1])
    }
}

impl<R: InputRow> InputRow for &R {
    fn numbers(&self) -> (f64, f64) {
        R::numbers(self)
    }
}

/// Lets `edit` change the variables at time `t` as a state of `M`, and returns the time that it leaves.
pub fn edit_as<M: Model>(t: f64, variables: &mut [f64], edit: impl FnOnce(&mut M::State)) -> f64 {
    let mut state = M::read_state(t, variables);
    edit(&mut state);
    M::write_state(&state, variables)
}

/// Rust code that is called on a clock. A clone has its own copy of whatever the code has captured.
pub struct Controller {
    pub(super) period: f64,
    pub(super) law: Box<dyn Law>,
}

impl Controller {
    /// One for a model's states.
    pub fn new<M: Model>(period: f64, mut law: impl FnMut(&mut M::State) + Clone + Send + Sync + 'static) -> Self {
        Self { period, law: Box::new(move |t: f64, variables: &mut [f64]| edit_as::<M>(t, variables, &mut law)) }
    }
}

pub(super) trait Law: FnMut(f64, &mut [f64]) -> f64 + Send + Sync {
    fn duplicate(&self) -> Box<dyn Law>;
}

impl<F: FnMut(f64, &mut [f64]) -> f64 + Clone + Send + Sync + 'static> Law for F {
    fn duplicate(&self) -> Box<dyn Law> {
        Box::new(self.clone())
    }
}

impl Clone for Controller {
    fn clone(&self) -> Self {
        Self { period: self.period, law: self.law.duplicate() }
    }
}

impl Debug for Controller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a controller with the period {}", self.period)
    }
}

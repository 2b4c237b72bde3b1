//! The run itself, compiled once for all models: take a step, find the first surface crossed in it, resolve that
//! instant, repeat.

mod accuracy;
mod audit;
mod contact;
mod diagnose;
mod driver;
mod field;
mod gauges;
mod geometry;
mod integrator;
mod journal;
mod kernels;
mod noise;
mod reader;
mod record;
mod search;
mod switches;
mod system;
mod vet;
mod world;

pub use diagnose::Rounded;
pub use driver::{simulate, start_values};
pub use kernels::Kernels;
pub use reader::Reader;
pub use record::{Checkpoint, Entry, Record, Totals};

use crate::Cause;
use alloc::string::String;

/// How a run is made.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The error allowed, relative to each variable's own size.
    pub tolerance: f64,
    /// The limit on steps, if not the default.
    pub max_steps: Option<usize>,
    /// The limit on events, if not the default.
    pub max_events: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { tolerance: 1e-10, max_steps: None, max_events: None }
    }
}

/// Why a run cannot go on.
#[derive(Clone, Debug)]
pub struct Stop {
    /// The kind of trouble.
    pub cause: Cause,
    /// The trouble, in the model's own names.
    pub message: String,
}

impl Stop {
    fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into() }
    }
}

/// A run, finished or not.
#[derive(Clone)]
pub struct Outcome {
    /// All that happened.
    pub record: Record,
    /// What ended it early.
    pub stop: Option<Stop>,
    /// Whether the settings, the params or the start were refused.
    pub refused: bool,
}

impl Outcome {
    /// The time and the cause of a failure, as a sentence.
    pub fn complaint(&self) -> Option<String> {
        let (model, time) = (self.record.table().name, Rounded(self.record.end_time()));
        let verb = if self.refused { "cannot start" } else { "failed" };
        self.stop.as_ref().map(|stop| alloc::format!("`{model}` {verb} at t = {time}: {}", stop.message))
    }
}

//! The run itself, compiled once for all models: take a step, find the first surface crossed in it, resolve that
//! instant, repeat.

mod accuracy;
mod agenda;
mod audit;
mod barriers;
mod changes;
mod clock;
mod constraints;
mod contact;
mod crawl;
mod cruise;
mod diagnose;
mod driver;
mod feed;
mod field;
mod fleet;
mod gauges;
mod geometry;
mod handlers;
mod inertia;
mod integrator;
mod journal;
mod kernels;
mod noise;
mod pause;
mod reader;
mod recipe;
mod record;
mod search;
mod settings;
mod sliding;
mod switches;
mod system;
mod tangent;
mod vet;
mod volley;
mod world;

pub use constraints::projected;
pub use diagnose::Rounded;
pub use driver::{Ongoing, RESERVED_EVENTS, simulate, start_values};
pub use fleet::{Case, Fleet, simulate_all};
pub use integrator::SpecialKernels;
pub use kernels::Kernels;
pub use reader::{Hold, Reader};
pub use recipe::Recipe;
pub use record::{Checkpoint, Entry, Record, Source, Totals};
pub use settings::{Controller, InputRow, InputTable, Settings, Watcher, edit_as};
pub use tangent::{Differentiator, Direction, JetKernels, Quantity, Seed, Sensitivity, When};

use crate::{Cause, Error};
use alloc::string::String;

/// A model with its params, and a state of it.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    /// The model.
    pub kernels: Kernels,
    /// Its params.
    pub params: &'a [f64],
    /// The time.
    pub t: f64,
    /// Its variables.
    pub variables: &'a [f64],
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

    fn complaint(&self, record: &Record, is_refusal: bool) -> String {
        let (model, time) = (record.table().name, Rounded(record.end_time()));
        alloc::format!(
            "`{model}` {} at t = {time}: {}",
            if is_refusal { "cannot start" } else { "failed" },
            self.message
        )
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
        self.stop.as_ref().map(|stop| stop.complaint(&self.record, self.refused))
    }

    fn into_error(self) -> Error {
        let message = self.complaint().unwrap_or_default();
        Error::failed(self.stop.map_or(Cause::InvalidInput, |stop| stop.cause), message)
    }
}

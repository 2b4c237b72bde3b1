//! What a run was made from.

use super::{Settings, Start};
use alloc::vec::Vec;

/// All that it takes to repeat a run, but for the code of its controllers.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The params.
    pub params: Vec<f64>,
    /// The time of the start.
    pub t: f64,
    /// The variables at the start, before any `guess` is solved for.
    pub variables: Vec<f64>,
    /// The time at which it was to end.
    pub until: f64,
    /// It has no controllers, so that a finished run does not keep alive what they have captured.
    pub settings: Settings,
    /// How many there were.
    pub controllers: usize,
}

impl Recipe {
    /// That of a call of [`simulate`](super::simulate) with these arguments.
    pub fn new(start: &Start<'_>, until: f64, settings: &Settings) -> Self {
        let table = start.kernels.table;
        Self {
            params: start.params[..table.params.len()].into(),
            t: start.t,
            variables: start.variables[..table.variables.len()].into(),
            until,
            controllers: settings.controllers.len(),
            settings: Settings {
                stop_at: settings.stop_at.clone(),
                tables: settings.tables.clone(),
                controllers: Vec::new(),
                sensitivity: None,
                ..*settings
            },
        }
    }
}

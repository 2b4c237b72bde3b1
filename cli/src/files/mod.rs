//! Reads the files that users write: configs, and tables of inputs or of cases.

mod cases;
mod config;
mod inputs;
mod values;

pub use cases::CasesFile;
pub use config::Config;
pub use inputs::read_inputs;

use crate::exit::Trouble;
use crate::slots;
use routh::__private::Slot;
use std::fmt::Display;
use std::path::Path;

fn read_text(path: &Path) -> Result<String, Trouble> {
    routh_tables::read_text(path).map_err(Trouble::Input)
}

fn mistake(path: &Path, line: usize, cause: impl Display) -> Trouble {
    Trouble::Input(routh_tables::mistake(path, line, cause))
}

fn value_of(slot: &Slot, text: &str) -> Result<f64, String> {
    let finite = |value: f64| value.is_finite().then_some(value).ok_or("expected a finite number".into());
    slots::parse(slot, text)
        .and_then(finite)
        .map_err(|hint| format!("`{}` cannot be `{}`: {hint}", slot.name, text.escape_debug()))
}

/// The time of a row, given that of the one before it.
fn in_order(t: f64, earliest: f64) -> Result<f64, String> {
    if t < earliest { Err(format!("the time goes back from {earliest} to {t}; sort the rows by time")) } else { Ok(t) }
}

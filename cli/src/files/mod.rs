//! Reads the files that users write: configs, and tables of inputs or of cases.

mod cases;
mod columns;
mod config;
#[cfg(fuzzing)]
mod fuzzing;
mod inputs;
mod paths;
mod scalar;
mod values;

pub use cases::CasesFile;
pub use config::ConfigFile;
pub use inputs::read_inputs;

use crate::exit::Trouble;
use std::fmt::Display;
use std::path::Path;

fn mistake(path: &Path, line: usize, cause: impl Display) -> Trouble {
    Trouble::Input(routh_tables::mistake(path, line, cause))
}

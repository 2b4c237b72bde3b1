//! Reads the files that users write: configs, and tables of inputs or of cases.

mod cases;
mod config;
mod inputs;
mod table;
mod values;

pub use cases::CasesFile;
pub use config::Config;
pub use inputs::read_inputs;

use crate::exit::Trouble;
use crate::slots;
use routh::__private::Slot;
use std::fmt::Display;
use std::path::Path;

/// A file's text with `\n` as its line end. A byte order mark gives the encoding, which is otherwise UTF-8.
fn read_text(path: &Path) -> Result<String, Trouble> {
    let bytes =
        std::fs::read(path).map_err(|error| Trouble::Input(format!("cannot read `{}`: {error}", path.display())))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(Trouble::Input(format!("`{}` is not plain text; save it as UTF-8", path.display())));
    }
    if text.trim().is_empty() {
        return Err(mistake(path, 1, "the file is empty"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn mistake(path: &Path, line: usize, cause: impl Display) -> Trouble {
    Trouble::Input(format!("{}, line {line}: {cause}", path.display()))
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

//! Reads the files that users write: configs, and tables of inputs.

mod config;
mod inputs;
mod values;

pub use config::Config;
pub use inputs::read_inputs;

use crate::exit::Trouble;
use crate::slots;
use routh::__private::Slot;
use std::fmt::Display;
use std::path::Path;

/// A file's text with `\n` as its line end, however it was saved: UTF-8, UTF-16 or Latin-1, with a byte order mark or none.
fn read_text(path: &Path) -> Result<String, Trouble> {
    let bytes =
        std::fs::read(path).map_err(|error| Trouble::Input(format!("cannot read `{}`: {error}", path.display())))?;
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => wide(u16::from_be_bytes),
        _ => std::str::from_utf8(&bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from),
    };
    if text.contains('\0') {
        return Err(Trouble::Input(format!("`{}` is not a text file; save it as plain text", path.display())));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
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

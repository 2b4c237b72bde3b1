//! Reads the tables that routh's users save. It serves routh's own crates, and may change in any release.

#![doc(hidden)]

mod numbers;
mod rows;

pub use numbers::{Numbers, number};
pub use rows::{DELIMITERS, Flaw, Row, find_header, rows, rows_below, unnamed};

use std::fmt::Display;
use std::path::Path;

/// A file's text with `\n` as its line end. A byte order mark gives the encoding, which is otherwise UTF-8.
pub fn read_text(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(format!("`{}` is not plain text; save it as UTF-8", path.display()));
    }
    if text.trim().is_empty() {
        return Err(mistake(path, 1, "the file is empty"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn mistake(path: &Path, line: usize, cause: impl Display) -> String {
    format!("{}, line {line}: {cause}", path.display())
}

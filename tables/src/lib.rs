//! Reads the tables that routh's users save. It serves routh's own crates, and may change in any release.
//!
//! Bytes become `text`, and that `rows`. A [`Sheet`] is the rows below the `header`, and gives [`Course`]s in time.

#![doc(hidden)]

mod courses;
mod header;
mod labels;
mod names;
mod numbers;
mod rows;
mod sheet;
mod text;

pub use courses::{Content, Course, Kind, MOST_VALUES, Rules, TIME_NAMES, in_order};
pub use labels::{Tally, is_usual_label};
pub use names::{Names, squeezed};
pub use numbers::{finite, number, truth};
pub use rows::Row;
pub use sheet::{Sheet, TABLE};
pub use text::{Limit, open, read_text};

use std::fmt::Display;
use std::path::Path;

/// A message quotes no more letters than this.
const LONGEST_QUOTE: usize = 80;

/// A line, and what is wrong there.
pub type Flaw = (usize, String);

pub fn mistake(path: &Path, line: usize, cause: impl Display) -> String {
    format!("{}, line {line}: {cause}", path.display())
}

/// A user's text as a message quotes it: short, and with nothing that a terminal would act on.
pub fn shown(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", text[..end].escape_debug()),
        None => text.escape_debug().to_string(),
    }
}

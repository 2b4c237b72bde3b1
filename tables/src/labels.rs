//! Tells a column of labels from one of values whose name is misspelt.

use crate::numbers::{is_sign, starts_with_number};

/// What stands for no value, besides dashes and other marks.
const GAPS: [&str; 5] = ["NA", "N/A", "#N/A", "null", "None"];

/// Columns of these names are labels even if they hold numbers.
const USUAL_LABELS: [&str; 19] = [
    "#",
    "case",
    "comment",
    "comments",
    "description",
    "id",
    "idx",
    "index",
    "label",
    "name",
    "no",
    "note",
    "notes",
    "nr",
    "remark",
    "remarks",
    "row",
    "run",
    "trial",
];

pub fn is_usual_label(name: &str) -> bool {
    USUAL_LABELS.iter().any(|label| label.eq_ignore_ascii_case(name.trim_end_matches('.')))
}

/// The cells of a column whose name is unknown. It is one of labels if it holds more words than values.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    values: u64,
    words: u64,
}

impl Tally {
    /// `is_known` says that the cell is a word that the model takes for a value. A gap counts for neither.
    pub fn add(&mut self, cell: &str, is_known: bool) {
        if is_known || starts_with_number(cell) || is_numeric(cell) {
            self.values += 1;
        } else if cell.contains(char::is_alphanumeric) && !GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell)) {
            self.words += 1;
        }
    }

    pub fn is_of_values(self) -> bool {
        self.values >= self.words.max(1)
    }
}

/// Such as `50cm`, `1/2` or `[1, 2]`, but not a date, a time of day or a phrase such as `2nd try`.
fn is_numeric(cell: &str) -> bool {
    let bare = cell.trim_start_matches(|letter| is_sign(letter) || "[({'=~<>. ".contains(letter));
    let is_date =
        bare == cell && (cell.contains(':') || ['-', '/', '.'].iter().any(|&mark| cell.matches(mark).count() > 1));
    let is_phrase = bare.split_whitespace().skip(1).any(|word| word.starts_with(char::is_alphabetic));
    bare.starts_with(|letter: char| letter.is_ascii_digit()) && !is_date && !is_phrase
}

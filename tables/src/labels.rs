//! Tells a column of labels from one of values whose name is misspelt.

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
    pub fn add(&mut self, is_value: bool) {
        *if is_value { &mut self.values } else { &mut self.words } += 1;
    }

    pub fn is_of_values(self) -> bool {
        self.values >= self.words.max(1)
    }
}

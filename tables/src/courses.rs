//! A table with a column of times: the inputs of a run, or the measurements for a fit.

use crate::{Flaw, Sheet, Tally, finite, is_usual_label, number, truth};

/// What the column of times may be called, where the model has no such name.
pub const TIME_NAMES: [&str; 8] = ["t", "T", "time", "Time", "t(s)", "t[s]", "Time(s)", "Time[s]"];

/// Each is held with its time, so they fill 320 MB.
pub const MOST_VALUES: usize = 20_000_000;

/// A name of the model, and its times and values.
pub type Course = (&'static str, Vec<(f64, f64)>);

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Times,
    Values(&'static str, Kind),
    /// It is passed over.
    Unused,
    /// It is passed over if it holds labels, and refused if it holds values.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Truth,
    /// An output as a run wrote it, which need not be finite anywhere.
    Output,
}

pub struct Rules {
    /// Whether the times must not go back.
    pub is_sorted: bool,
    /// What stands for no value, as an empty cell does.
    pub gaps: &'static [&'static str],
}

/// The time of a row, given that of the one before it.
pub fn in_order(t: f64, earliest: f64) -> Result<f64, String> {
    if t < earliest { Err(format!("the time goes back from {earliest} to {t}; sort the rows by time")) } else { Ok(t) }
}

impl Sheet<'_> {
    /// One for each column of values, in the order of their names, so that the order of the columns changes nothing.
    /// `unknown` says what is wrong with such a name.
    pub fn courses(
        mut self,
        contents: &[Content],
        rules: &Rules,
        unknown: impl Fn(&str) -> String,
    ) -> Result<Vec<Course>, Flaw> {
        let (line, is_gap) =
            (self.header.line, |cell: &str| rules.gaps.iter().any(|gap| gap.eq_ignore_ascii_case(cell)));
        let mut columns = vec![(Vec::new(), Tally::default()); contents.len()];
        let (mut values, mut last_time, mut count) = (Vec::new(), f64::NEG_INFINITY, 0);
        while let Some(row) = self.next_row()? {
            let mut time = None;
            let cells = contents.iter().zip(&row.cells).enumerate();
            for (place, (content, cell)) in cells.filter(|(_, (_, cell))| !cell.is_empty() && !is_gap(cell)) {
                let mut read = |parse: fn(&str) -> _| self.value(&row, place, parse);
                match content {
                    Content::Times => time = Some(read(finite_number)?),
                    Content::Values(_, Kind::Number) => values.push((place, read(finite_number)?)),
                    Content::Values(_, Kind::Truth) => values.push((place, read(truth)?)),
                    Content::Values(_, Kind::Output) => values.extend(finite(read(number)?).map(|own| (place, own))),
                    Content::Unknown => columns[place].1.add(cell, truth(cell).is_ok()),
                    Content::Unused => {}
                }
            }
            if time.is_none() && values.is_empty() {
                continue;
            }
            let t = time.ok_or("this row has no time; give it one, or delete it".to_owned());
            let t = t.and_then(|t| if rules.is_sorted { in_order(t, last_time) } else { Ok(t) });
            (last_time, count) = (t.map_err(|cause| (row.line, cause))?, count + values.len());
            if count > MOST_VALUES {
                return Err((row.line, format!("the limit of {MOST_VALUES} values is passed here; keep fewer rows")));
            }
            values.drain(..).for_each(|(place, value)| columns[place].0.push((last_time, value)));
        }

        let is_misspelt = |name: &str, tally: Tally| tally.is_of_values() && !name.is_empty() && !is_usual_label(name);
        if let Some((name, _)) = self.names().zip(&columns).find(|(name, column)| is_misspelt(name, column.1)) {
            return Err((line, unknown(name)));
        }
        let mut courses = Vec::new();
        for (&content, (rows, _)) in contents.iter().zip(columns) {
            match content {
                Content::Values(name, _) if !rows.is_empty() => courses.push((name, rows)),
                Content::Values(name, Kind::Number | Kind::Truth) => {
                    return Err((line, format!("the column `{name}` has no values; fill it, or delete it")));
                }
                _ => {}
            }
        }
        courses.sort_by_key(|course| course.0);
        Ok(courses)
    }
}

fn finite_number(text: &str) -> Result<f64, String> {
    number(text).and_then(finite)
}

//! What the columns of a file of cases stand for.

use crate::given::Column;
use crate::slots;
use routh::__private::Table;
use routh_tables::{Names, is_usual_label, shown};
use std::collections::HashSet;

/// What a sweep puts before the name of a value that it was given, if another column has that name.
const GIVEN: &str = "given.";

/// The columns that a sweep adds to those that it was given, but for `end.…` and `energy.…`.
const SWEEP: [&str; 7] = ["case", "status", "events", "impacts", "cause", "cases", "sweep"];

/// The columns of an optimization before its variables.
const OPTIMIZATION: [&str; 4] = ["iteration", "objective", "violation", "barrier"];

/// All that a header may name.
pub struct Vocabulary {
    table: &'static Table,
    /// Each means one of the `columns` by its index, or else an output.
    names: Names<Option<usize>>,
    columns: Vec<Column>,
}

pub struct Layout {
    /// One for each name of the header, unless it is passed over.
    pub places: Vec<Option<Column>>,
    /// The labels that may be misspelt names, by their places among the columns that are not passed over.
    pub doubts: Vec<usize>,
    /// A variable of an optimization that is no name of the model, and so only a label.
    pub unused_variable: Option<String>,
}

impl Vocabulary {
    pub fn new(table: &'static Table) -> Self {
        let values = slots::targets(table).map(|(target, slot)| Column::Value(target, slot));
        let columns: Vec<Column> = values.chain([Column::Seed]).collect();
        let own = columns.iter().enumerate().map(|(index, column)| (column.name(), Some(index)));
        let outputs = table.outputs.iter().map(|output| (output.name, None));
        let names = own.chain(outputs).chain([("Seed", Some(columns.len() - 1))]).collect();
        Self { table, names, columns }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.names.find(name.strip_prefix(GIVEN).unwrap_or(name)).is_ok_and(|found| found.flatten().is_some())
            || self.names.find(name).is_err()
    }

    /// `labels` names columns that are only to be copied.
    pub fn layout(&self, header: &[String], labels: &[&str]) -> Result<Layout, String> {
        let has = |name: &&str| header.iter().any(|own| own == name);
        if let Some(label) = labels.iter().find(|label| !has(label)) {
            return Err(format!("there is no column `{}`, which --label names", shown(label)));
        }
        let (is_sweep, is_optimization) = (["case", "status", "sweep"].iter().all(has), OPTIMIZATION.iter().all(has));
        let ends: HashSet<&str> = self.table.columns().map(|slot| slot.name).chain(["t"]).collect();
        let is_result = |name: &str| {
            let is_end = name.strip_prefix("end.").is_some_and(|name| ends.contains(name));
            SWEEP.contains(&name) || is_end || name.starts_with("energy.") && !self.knows(name)
        };
        let names: Vec<&str> = (header.iter())
            .map(|name| match is_sweep {
                true if is_result(name) => "",
                true => name.strip_prefix(GIVEN).unwrap_or(name),
                false => name,
            })
            .collect();
        let is_label = |name: &str| labels.contains(&name) || is_optimization && OPTIMIZATION.contains(&name);
        let is_settable = |name: &str| !is_label(name) && self.names.find(name) != Ok(Some(None));
        let meanings = self.names.of_header(names.iter().map(|&name| if is_settable(name) { name } else { "" }))?;

        let mut layout = Layout { places: Vec::new(), doubts: Vec::new(), unused_variable: None };
        let mut seen = HashSet::new();
        for (name, meaning) in names.into_iter().zip(meanings) {
            let column = match meaning.flatten() {
                _ if name.is_empty() => None,
                Some(index) => Some(self.columns[index].clone()),
                None if is_label(name) || is_usual_label(name) => Some(Column::Label(name.into())),
                None => {
                    match is_optimization {
                        true => _ = layout.unused_variable.get_or_insert_with(|| name.into()),
                        false => layout.doubts.push(seen.len()),
                    }
                    Some(Column::Label(name.into()))
                }
            };
            if column.is_some() && !seen.insert(name) {
                return Err(format!("there are two columns `{}`; keep one", shown(name)));
            }
            layout.places.push(column);
        }
        Ok(layout)
    }
}

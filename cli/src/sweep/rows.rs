//! The header and the rows of a sweep's file. Each is one line, which starts with its case and ends with its sweep.

use super::trial::Trial;
use crate::exit::complaint;
use crate::given::{Cell, Column};
use crate::slots::Target;
use routh::__private::erased::{Outcome, Reader, Record};
use routh::__private::{Slot, Table};
use routh::{EventKind, Ledger};
use routh_report::__private::inert;
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::fmt::{Display, Write};

pub const HEADER_START: &str = "case,";
pub const HEADER_END: &str = ",cases,sweep\n";

const ENERGIES: [&str; 7] = ["initial", "last", "work", "dissipated", "impact_loss", "switched", "residual"];

/// What a run's numbers are called: their paths in the JSON of `run`.
fn result_names(table: &Table) -> impl Iterator<Item = String> {
    let ends = ["t"].into_iter().chain(table.columns().map(|slot| slot.name));
    let energies = ENERGIES.into_iter().map(|name| format!("energy.{name}"));
    ends.map(|name| format!("end.{name}")).chain(["events".into(), "impacts".into()]).chain(energies)
}

pub fn header(table: &Table, given: &[Column]) -> String {
    let results: Vec<String> =
        ["status".into()].into_iter().chain(result_names(table)).chain(["cause".into()]).collect();
    let mut taken: Vec<String> =
        ["case", "cases", "sweep"].map(String::from).into_iter().chain(results.clone()).collect();
    let mut line = Line("case".into());
    for column in given {
        let mut name = column.name().to_owned();
        while taken.contains(&name) {
            name.insert_str(0, "given.");
        }
        line.text(&name);
        taken.push(name);
    }
    results.iter().for_each(|name| line.text(name));
    line.0 + HEADER_END
}

/// `ending` holds the last two cells and the line end.
pub fn row(trial: &Trial<'_>, outcome: &Outcome, ending: &str) -> String {
    let (mut line, record) = (Line(String::with_capacity(256)), &outcome.record);
    _ = write!(line.0, "{}", trial.index);
    given(&mut line, trial);
    line.plain(match &outcome.stop {
        _ if outcome.refused => "refused",
        Some(_) => "failed",
        None if record.stopped().is_some() => "stopped",
        None => "done",
    });
    if outcome.refused {
        result_names(record.table()).for_each(|_| line.plain(""));
    } else {
        line.number(record.end_time());
        let values = Reader::new(record).row(record.end_time()).into_iter().chain(std::iter::repeat(f64::NAN));
        record.table().columns().zip(values).for_each(|(slot, value)| line.value(slot, value));
        line.plain(record.entries().len());
        line.text(&impacts(record));
        let Ledger { initial, last, work, dissipated, impact_loss, switched, residual, .. } = Ledger::of(record);
        [initial, last, work, dissipated, impact_loss, switched, residual].into_iter().for_each(|own| line.number(own));
    }
    let stopped = || record.stopped().map(|entry| record.name(&record.entries()[entry]).into_owned());
    line.text(&complaint(outcome).or_else(stopped).unwrap_or_default());
    line.0 + ending
}

/// Their names, each once, in the order in which they first came.
fn impacts(record: &Record) -> String {
    let mut seen = BTreeSet::new();
    let firsts = record.entries().iter().filter(|entry| entry.kind == EventKind::Impact && seen.insert(entry.source));
    firsts.map(|entry| record.name(entry)).collect::<Vec<_>>().join(" ")
}

/// An empty cell is filled with the value that held.
fn given(line: &mut Line, trial: &Trial<'_>) {
    let start = LazyCell::new(|| trial.beginning());
    for (column, cell) in trial.columns.iter().zip(&trial.cells) {
        match (column, cell) {
            (Column::Value(_, slot), Cell::Value(value)) => line.value(slot, *value),
            (Column::Value(Target::Param(param), slot), _) => line.value(slot, start.params[*param]),
            (Column::Value(Target::Variable(variable), slot), _) => line.value(slot, start.variables[*variable]),
            (Column::Value(Target::Time, _), _) => line.number(start.t),
            (Column::Seed, _) => line.plain(trial.seed()),
            (Column::Label(_), Cell::Text(text)) => line.text(text),
            (Column::Label(_), _) => line.plain(""),
        }
    }
}

struct Line(String);

impl Line {
    fn plain(&mut self, cell: impl Display) {
        _ = write!(self.0, ",{cell}");
    }

    /// With the digits that give it back exactly. One that is not finite is left empty.
    fn number(&mut self, value: f64) {
        if value.is_finite() { self.plain(format_args!("{value:?}")) } else { self.plain("") }
    }

    fn value(&mut self, slot: &Slot, value: f64) {
        match slot.word(value) {
            Some(word) => self.plain(word),
            None => self.number(value),
        }
    }

    fn text(&mut self, text: &str) {
        let text = inert(text);
        if text.contains([',', ';', '"']) {
            self.plain(format_args!("\"{}\"", text.replace('"', "\"\"")));
        } else {
            self.plain(text);
        }
    }
}

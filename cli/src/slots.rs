//! A model's scalars as a person names and writes them.

use crate::catalogue::unknown;
use routh::__private::{Slot, SlotKind, Table};
use routh_tables::{finite, number, shown, truth};

pub const TIME: Slot = Slot { name: "t", kind: SlotKind::Number };

/// What can be set before a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Param(usize),
    Variable(usize),
    Time,
}

pub fn targets(table: &'static Table) -> impl Iterator<Item = (Target, &'static Slot)> {
    let params = (0..).map(Target::Param).zip(table.params);
    params.chain((0..).map(Target::Variable).zip(table.variables)).chain([(Target::Time, &TIME)])
}

pub fn target(table: &'static Table, name: &str) -> Result<(Target, &'static Slot), String> {
    targets(table).find(|(_, slot)| slot.name == name).ok_or_else(|| no_target(table, name))
}

/// Why this name cannot be set.
pub fn no_target(table: &'static Table, name: &str) -> String {
    if table.outputs.iter().any(|output| output.name == name) {
        return format!("`{name}` is an output; set the params or start values that it comes from");
    }
    unknown("param or start value", name, targets(table).map(|(_, slot)| slot.name))
}

pub fn slot(table: &'static Table, target: Target) -> &'static Slot {
    match target {
        Target::Param(param) => &table.params[param],
        Target::Variable(variable) => &table.variables[variable],
        Target::Time => &TIME,
    }
}

/// Why this name cannot be driven.
pub fn no_input(table: &'static Table, name: &str) -> String {
    let inputs: Vec<&str> = table.inputs.iter().map(|input| table.variables[input.variable].name).collect();
    if inputs.is_empty() {
        format!("`{}` cannot be driven, since the model has no inputs", shown(name))
    } else if table.params.iter().chain(table.columns()).any(|slot| slot.name == name) {
        format!("`{name}` is not an input; the inputs are: {}", inputs.join(", "))
    } else {
        unknown("input", name, inputs.into_iter())
    }
}

/// The error says what was expected. The case of a mode's letters counts only where it must.
pub fn parse(slot: &Slot, text: &str) -> Result<f64, String> {
    match slot.kind {
        SlotKind::Number => number(text),
        SlotKind::Truth => truth(text),
        SlotKind::Mode(modes) => {
            let alike = || (0u32..).zip(modes).filter(|(_, mode)| mode.eq_ignore_ascii_case(text.trim()));
            let found = alike().find(|(_, mode)| **mode == text.trim() || alike().count() == 1);
            found.map(|(index, _)| index.into()).ok_or_else(|| format!("expected one of {}", modes.join(", ")))
        }
    }
}

pub fn parse_finite(slot: &Slot, text: &str) -> Result<f64, String> {
    parse(slot, text).and_then(finite)
}

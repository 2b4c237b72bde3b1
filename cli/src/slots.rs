//! A model's scalars as a person names and writes them.

use crate::arguments::number;
use crate::catalogue::unknown;
use routh::__private::{Slot, SlotKind, Table};

pub const TIME: Slot = Slot { name: "t", kind: SlotKind::Number };

/// What can be set before a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Param(usize),
    Variable(usize),
    Time,
}

pub fn target(table: &'static Table, name: &str) -> Result<(Target, &'static Slot), String> {
    let params = (0..).map(Target::Param).zip(table.params);
    let targets = params.chain((0..).map(Target::Variable).zip(table.variables)).chain([(Target::Time, &TIME)]);
    targets.clone().find(|(_, slot)| slot.name == name).ok_or_else(|| {
        if table.outputs.iter().any(|output| output.name == name) {
            return format!("`{name}` is an output; set the params or start values that it comes from");
        }
        unknown("param or start value", name, targets.map(|(_, slot)| slot.name))
    })
}

pub fn slot(table: &'static Table, target: Target) -> &'static Slot {
    match target {
        Target::Param(param) => &table.params[param],
        Target::Variable(variable) => &table.variables[variable],
        Target::Time => &TIME,
    }
}

pub fn input(table: &'static Table, name: &str) -> Result<&'static Slot, String> {
    let inputs = table.inputs.iter().map(|input| &table.variables[input.variable]);
    inputs.clone().find(|slot| slot.name == name).ok_or_else(|| {
        let names: Vec<&str> = inputs.map(|slot| slot.name).collect();
        match target(table, name) {
            _ if names.is_empty() => {
                format!("`{}` cannot be driven, since the model has no inputs", name.escape_debug())
            }
            Ok(_) => format!("`{name}` is not an input; the inputs are: {}", names.join(", ")),
            Err(_) => unknown("input", name, names.into_iter()),
        }
    })
}

/// The error says what was expected.
pub fn parse(slot: &Slot, text: &str) -> Result<f64, String> {
    match (slot.kind, text.trim().to_lowercase().as_str()) {
        (SlotKind::Number, _) => number(text),
        (SlotKind::Truth, "true" | "yes") => Ok(1.0),
        (SlotKind::Truth, "false" | "no") => Ok(0.0),
        (SlotKind::Truth, _) => {
            number(text).ok().filter(|&value| value == 0.0 || value == 1.0).ok_or("expected true or false".into())
        }
        (SlotKind::Mode(modes), _) => (modes.iter().position(|&mode| mode == text.trim()))
            .map(|index| index as f64)
            .ok_or_else(|| format!("expected one of {}", modes.join(", "))),
    }
}

//! A CSV file with a column `t` and one for each input that it drives.

use super::mistake;
use crate::exit::{Trouble, note};
use crate::slots;
use routh::__private::erased::InputTable;
use routh::__private::{Slot, SlotKind, Table};
use routh_tables::{Content, Flaw, Kind, Names, Rules, Sheet, TABLE, TIME_NAMES, is_usual_label, open, shown};
use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

const RULES: Rules = Rules { is_sorted: true, gaps: &[] };

pub fn read_inputs(path: &Path, table: &'static Table) -> Result<Vec<InputTable>, Trouble> {
    parse(open(path, TABLE).map_err(Trouble::Input)?, table).map_err(|(line, cause)| mistake(path, line, cause))
}

fn parse(file: File, table: &'static Table) -> Result<Vec<InputTable>, Flaw> {
    let (slots, inputs): (Vec<&Slot>, HashSet<usize>) =
        (table.columns().chain(table.params).collect(), table.inputs.iter().map(|input| input.variable).collect());
    // A name means one of the slots by its index, or else the time.
    let own = slots.iter().enumerate().map(|(index, slot)| (slot.name, Some(index)));
    let names: Names<Option<usize>> = own.chain(TIME_NAMES.map(|name| (name, None))).collect();
    let example = table.inputs.first().map_or("u", |input| slots[input.variable].name);
    let no_header = format!("expected a header with the column `t` and one for each input, as in `t,{example}`");

    let sheet = Sheet::open(file, |cell| names.knows(cell), |_| no_header.clone())?;
    let line = sheet.header.line;
    let meanings = names.of_header(sheet.names()).map_err(|cause| (line, cause))?;
    if !meanings.contains(&Some(None)) {
        return Err((line, no_header));
    }

    // A run's own table has every variable. In another, one that is no input is meant to be driven, and cannot be.
    let variables = meanings.iter().flatten().flatten().filter(|&&index| index < table.variables.len());
    let is_run = variables.count() == table.variables.len() && !inputs.is_empty();
    let content = |meaning: &Option<Option<usize>>| match *meaning {
        Some(Some(index)) if inputs.contains(&index) => {
            let Slot { name, kind } = *slots[index];
            Ok(Content::Values(name, if kind == SlotKind::Truth { Kind::Truth } else { Kind::Number }))
        }
        Some(Some(index)) if is_run && index < slots.len() - table.params.len() => Ok(Content::Unused),
        Some(Some(index)) => Err((line, slots::no_input(table, slots[index].name))),
        Some(None) => Ok(Content::Times),
        None => Ok(Content::Unknown),
    };
    let contents: Vec<Content> = meanings.iter().map(content).collect::<Result<_, _>>()?;
    let strange =
        sheet.names().zip(&meanings).find(|own| own.1.is_none() && !own.0.is_empty() && !is_usual_label(own.0));
    let strange = strange.map(|own| own.0.to_owned());
    if !contents.iter().any(|content| matches!(content, Content::Values(..))) {
        let cause = strange.map(|name| slots::no_input(table, &name));
        return Err((line, cause.unwrap_or(format!("there is no column for an input, such as `{example}`"))));
    }

    let courses = sheet.courses(&contents, &RULES, |name| slots::no_input(table, name))?;
    if let Some(name) = strange {
        note(format_args!(
            "Columns that name no input and hold no values, such as `{}`, are passed over.",
            shown(&name)
        ));
    }
    Ok(courses.into_iter().map(|(name, rows)| InputTable::new(name, rows)).collect())
}

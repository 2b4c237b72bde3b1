//! Reads a CSV file with a column of times and one for each thing that was measured.

use routh::__private::{Slot, SlotKind, Table, nearest};
use routh_tables::{Content, Flaw, Kind, Names, Rules, Sheet, TABLE, TIME_NAMES, mistake, open, shown};
use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

/// The gaps are how programs and spreadsheets write that nothing was measured.
const RULES: Rules = Rules { is_sorted: false, gaps: &["nan", "na", "n/a", "#n/a"] };

const NO_HEADER: &str = "expected a header with the column `t` and one for each thing measured, as in `t,y`";

/// A name of the model, and its times and values.
pub type Course = (String, Vec<(f64, f64)>);

/// Only the `chosen` columns are read, each as a name of the model, unless there are none.
pub fn read(path: &Path, table: &Table, chosen: &[(String, String)]) -> Result<Vec<Course>, String> {
    let slots: Vec<&Slot> = table.columns().collect();
    let meaning = |(header, name): &(String, String)| match slots.iter().position(|slot| slot.name == name) {
        None if name != "t" => Err(format!("the column `{header}` cannot be `{name}`: {}", no_such(&slots, name))),
        found => Ok((header.clone(), found)),
    };
    let chosen: Vec<(String, Option<usize>)> = chosen.iter().map(meaning).collect::<Result<_, _>>()?;
    parse(open(path, TABLE)?, table, &slots, &chosen).map_err(|(line, cause)| mistake(path, line, cause))
}

fn no_such(slots: &[&Slot], name: &str) -> String {
    let hint = nearest(name, slots.iter().map(|slot| slot.name)).unwrap_or("t");
    format!("the model has no such variable or output; did you mean `{hint}`?")
}

/// A name means one of the `slots` by its index, a param by an index beyond them, or else the time.
fn parse(file: File, table: &Table, slots: &[&Slot], chosen: &[(String, Option<usize>)]) -> Result<Vec<Course>, Flaw> {
    let (is_picked, is_timed) = (chosen.iter().any(|own| own.1.is_some()), chosen.iter().any(|own| own.1.is_none()));
    // The model's own `T` is not the time, even where it is not read.
    let own = table.columns().chain(table.params).enumerate().map(|(index, slot)| (slot.name, Some(index)));
    let own = own.filter(|own| !is_picked || TIME_NAMES.contains(&own.0));
    let times = TIME_NAMES.into_iter().filter(|_| !is_timed);
    let names: Names<Option<usize>> =
        chosen.iter().map(|own| (own.0.as_str(), own.1)).chain(own).chain(times.map(|name| (name, None))).collect();

    let sheet = Sheet::open(file, |cell| names.knows(cell), |_| NO_HEADER.into())?;
    let line = sheet.header.line;
    let meanings = names.of_header(sheet.names()).map_err(|cause| (line, cause))?;
    if let Some((absent, _)) = chosen.iter().find(|own| !meanings.contains(&Some(own.1))) {
        let columns: Vec<String> = sheet.names().take(40).map(shown).collect();
        return Err((line, format!("there is no column `{absent}`; the columns are {}", columns.join(", "))));
    }
    if !meanings.contains(&Some(None)) {
        return Err((line, NO_HEADER.into()));
    }

    let is_run = meanings.iter().flatten().flatten().filter(|&&index| index < slots.len()).count() == slots.len();
    let inputs: HashSet<usize> = table.inputs.iter().map(|input| input.variable).collect();
    let content = |meaning: &Option<Option<usize>>| match *meaning {
        Some(Some(index)) if is_picked && chosen.iter().all(|own| own.1 != Some(index)) => Content::Unused,
        Some(Some(index)) if index >= slots.len() => Content::Unknown,
        Some(Some(index)) => match *slots[index] {
            Slot { name, kind: SlotKind::Truth } if inputs.contains(&index) => Content::Values(name, Kind::Truth),
            // A mode or a truth value has no slope to fit by.
            Slot { kind: SlotKind::Truth | SlotKind::Mode(_), .. } if !is_picked => Content::Unused,
            Slot { name, .. } if is_run && index >= table.variables.len() => Content::Values(name, Kind::Output),
            Slot { name, .. } => Content::Values(name, Kind::Number),
        },
        Some(None) => Content::Times,
        None if is_picked => Content::Unused,
        None => Content::Unknown,
    };
    let unknown = |header: &str| {
        let (hint, header) = (nearest(header, slots.iter().map(|slot| slot.name)).unwrap_or("y"), shown(header));
        format!(
            "the model has no `{header}` to measure; say which columns hold what, as with `.column(\"{header}\", \"{hint}\")`"
        )
    };
    let courses = sheet.courses(&meanings.iter().map(content).collect::<Vec<_>>(), &RULES, unknown)?;
    Ok(courses.into_iter().map(|(name, rows)| (name.into(), rows)).collect())
}

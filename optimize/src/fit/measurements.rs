//! Reads a CSV file with a column of times and one for each thing that was measured.

use routh::__private::{SlotKind, Table, nearest};
use routh_tables::{Flaw, Numbers, Row, find_header, mistake, number, read_text, rows_below, unnamed};
use std::path::Path;

/// How programs and spreadsheets write that nothing was measured.
const MISSING: [&str; 5] = ["", "nan", "na", "n/a", "#n/a"];

/// A name of the model, and its times and values.
pub type Course = (String, Vec<(f64, f64)>);

/// Only the `chosen` columns are read, each as a name of the model, unless there are none.
pub fn read(path: &Path, table: &Table, chosen: &[(String, String)]) -> Result<Vec<Course>, String> {
    parse(&read_text(path)?, table, chosen).map_err(|(line, cause)| mistake(path, line, cause))
}

fn squeezed(name: &str) -> String {
    name.split_whitespace().collect()
}

fn parse(text: &str, table: &Table, chosen: &[(String, String)]) -> Result<Vec<Course>, Flaw> {
    let mapped = |header: &str| {
        chosen.iter().find(|own| squeezed(&own.0).eq_ignore_ascii_case(&squeezed(header))).map(|own| &own.1)
    };
    let is_time = |header: &str| match chosen.iter().any(|own| own.1 == "t") {
        true => mapped(header).is_some_and(|name| name == "t"),
        false => {
            let (plain, is_own) = (
                squeezed(header).to_lowercase(),
                table.variables.iter().chain(table.outputs).any(|own| own.name == header),
            );
            !is_own && ["t", "time"].contains(&plain.trim_end_matches("(s)").trim_end_matches("[s]"))
        }
    };
    let (header, delimiter) =
        find_header(text, is_time, "the column `t` and one for each thing measured, as in `t,y`")?;
    let is_picked = chosen.iter().any(|own| own.1 != "t");
    let name_of = |cell: &String| match mapped(cell) {
        _ if is_time(cell) => Ok(Some("t".into())),
        Some(name) => Ok(Some(name.clone())),
        None if is_picked || cell.is_empty() => Ok(None),
        None => named(table, cell),
    };
    let names: Vec<Option<String>> =
        header.cells.iter().map(name_of).collect::<Result<_, _>>().map_err(|cause| (header.line, cause))?;
    if let Some((absent, _)) = chosen.iter().find(|own| header.cells.iter().all(|cell| mapped(cell) != Some(&own.1))) {
        return Err((
            header.line,
            format!("there is no column `{absent}`; the columns are {}", header.cells.join(", ")),
        ));
    }
    if let Some(name) =
        names.iter().flatten().find(|&name| names.iter().flatten().filter(|&own| own == name).count() > 1)
    {
        return Err((header.line, format!("there are two columns for `{name}`; keep one")));
    }

    let (mut numbers, mut courses) = (Numbers::new(delimiter), vec![Vec::new(); names.len()]);
    let time = names.iter().position(|name| name.as_deref() == Some("t")).unwrap_or(0);
    for row in rows_below(text, delimiter, header.line) {
        let row = row?;
        let values = read_row(&mut numbers, &header, &names, &row).map_err(|cause| (row.line, cause))?;
        let t = values[time].ok_or((row.line, "this row has no time".into()))?;
        courses.iter_mut().zip(values).for_each(|(course, value)| course.extend(value.map(|value| (t, value))));
    }
    let courses =
        names.into_iter().zip(courses).filter_map(|(name, course)| Some((name.filter(|name| name != "t")?, course)));
    let checked = |(name, course): Course| match course.is_empty() {
        true => Err((header.line, format!("the column for `{name}` has no values"))),
        false => Ok((name, course)),
    };
    courses.map(checked).collect()
}

/// Spaces in a name do not count, nor does its case where that leaves no doubt. What is not a number is passed over.
fn named(table: &Table, header: &str) -> Result<Option<String>, String> {
    let (name, slots) = (squeezed(header), table.variables.iter().chain(table.outputs));
    let alike: Vec<_> = slots.clone().filter(|slot| slot.name.eq_ignore_ascii_case(&name)).collect();
    match alike.iter().find(|slot| slot.name == name || alike.len() == 1) {
        Some(slot) => Ok((slot.kind == SlotKind::Number).then(|| slot.name.into())),
        None => {
            let (header, hint) = (header.escape_debug(), nearest(&name, slots.map(|slot| slot.name)).unwrap_or("y"));
            Err(format!(
                "the model has no `{header}`; say which columns hold what, as with `.column(\"{header}\", \"{hint}\")`"
            ))
        }
    }
}

fn read_row(
    numbers: &mut Numbers,
    header: &Row,
    names: &[Option<String>],
    row: &Row,
) -> Result<Vec<Option<f64>>, String> {
    row.check_width(header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1))?;
    let read = |(place, cell): (usize, &String)| match &names[place] {
        _ if MISSING.contains(&cell.to_lowercase().as_str()) => Ok(None),
        Some(name) => {
            let finite = |value: f64| value.is_finite().then_some(value).ok_or("expected a finite number".into());
            let refuse = |hint: String| format!("`{name}` cannot be `{}`: {hint}", cell.escape_debug());
            numbers.read(cell, |text| number(text).and_then(finite).map_err(refuse)).map(Some)
        }
        // A first column with no name holds the rows' numbers, as pandas and R write them.
        None if place > 0 && header.cells[place].is_empty() => Err(unnamed(cell)),
        None => Ok(None),
    };
    let mut values: Vec<Option<f64>> =
        row.cells.iter().take(names.len()).enumerate().map(read).collect::<Result<_, _>>()?;
    values.resize(names.len(), None);
    Ok(values)
}

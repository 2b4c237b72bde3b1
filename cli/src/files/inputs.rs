//! A CSV file with a column `t` and one for each input that it drives.

use super::{in_order, mistake, read_text, value_of};
use crate::exit::Trouble;
use crate::slots::{self, TIME};
use routh::__private::erased::InputTable;
use routh::__private::{Slot, Table};
use routh_tables::{Flaw, Numbers, Row, find_header, rows_below, unnamed};
use std::path::Path;

pub fn read_inputs(path: &Path, table: &'static Table) -> Result<Vec<InputTable>, Trouble> {
    let text = read_text(path)?;
    parse(&text, table).map_err(|(line, cause)| mistake(path, line, cause))
}

fn parse(text: &str, table: &'static Table) -> Result<Vec<InputTable>, Flaw> {
    let is_input = |name: &str| slots::input(table, name).is_ok();
    let is_time = |name: &str| (name.eq_ignore_ascii_case("t") || name.eq_ignore_ascii_case("time")) && !is_input(name);
    let example = table.inputs.first().map_or("u", |input| table.variables[input.variable].name);
    let expected = format!("the column `t` and one for each input, as in `t,{example}`");
    let (Row { line: first_line, cells: header }, delimiter) = find_header(text, is_time, &expected)?;

    let mut columns = Vec::<Option<&Slot>>::new();
    for name in &header {
        let slot = match name {
            _ if name.is_empty() => None,
            _ if is_time(name) => Some(&TIME),
            _ => Some(input_named(table, name).map_err(|cause| (first_line, cause))?),
        };
        if let Some(slot) = slot.filter(|slot| columns.iter().flatten().any(|known| known.name == slot.name)) {
            return Err((first_line, format!("there are two columns `{}`; keep one", slot.name)));
        }
        columns.push(slot);
    }

    let (mut courses, mut last_time) = (vec![Vec::new(); columns.len()], f64::NEG_INFINITY);
    let mut numbers = Numbers::new(delimiter);
    let time_column = header.iter().position(|name| is_time(name)).unwrap_or(0);
    for row in rows_below(text, delimiter, first_line) {
        let row @ Row { line, .. } = row?;
        let values = read_row(&mut numbers, &columns, &row).map_err(|cause| (line, cause))?;
        let t = values[time_column].ok_or("this row has no time".into()).and_then(|t| in_order(t, last_time));
        last_time = t.map_err(|cause| (line, cause))?;
        courses.iter_mut().zip(values).for_each(|(course, value)| course.extend(value.map(|value| (last_time, value))));
    }
    let inputs = columns
        .iter()
        .zip(courses)
        .filter_map(|(slot, course)| Some((slot.filter(|own| own.name != TIME.name)?.name, course)));
    let table_of = |(name, course): (&str, Vec<(f64, f64)>)| match course.len() {
        0 => Err((first_line, format!("the column `{name}` has no values"))),
        _ => Ok(InputTable::new(name, course)),
    };
    let tables: Vec<InputTable> = inputs.map(table_of).collect::<Result<_, _>>()?;
    if tables.is_empty() { Err((first_line, "there is no column for an input".into())) } else { Ok(tables) }
}

/// Spaces in a name do not count, nor does its case where that leaves no doubt.
fn input_named(table: &'static Table, name: &str) -> Result<&'static Slot, String> {
    let name: String = name.split_whitespace().collect();
    slots::input(table, &name).or_else(|unknown| {
        let inputs = table.inputs.iter().map(|input| &table.variables[input.variable]);
        match inputs.filter(|slot| slot.name.eq_ignore_ascii_case(&name)).collect::<Vec<_>>()[..] {
            [only] if slots::target(table, &name).is_err() => Ok(only),
            _ => Err(unknown),
        }
    })
}

/// An empty cell gives nothing.
fn read_row(numbers: &mut Numbers, columns: &[Option<&Slot>], row: &Row) -> Result<Vec<Option<f64>>, String> {
    row.check_width(columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1))?;
    let read = |(place, (slot, cell)): (usize, (&Option<&Slot>, &String))| match slot {
        _ if cell.is_empty() => Ok(None),
        Some(slot) => numbers.read(cell, |text| value_of(slot, text)).map(Some),
        // A first column with no name holds the rows' numbers, as pandas and R write them.
        None if place == 0 => Ok(None),
        None => Err(unnamed(cell)),
    };
    columns.iter().zip(&row.cells).enumerate().map(read).collect()
}

//! A CSV file with a column `t` and one for each input that it drives.

use super::{in_order, mistake, read_text, value_of};
use crate::exit::Trouble;
use crate::slots::{self, TIME};
use routh::__private::erased::InputTable;
use routh::__private::{Slot, Table};
use std::path::Path;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// A row's line, and its cells.
type Row = (usize, Vec<String>);

pub fn read_inputs(path: &Path, table: &'static Table) -> Result<Vec<InputTable>, Trouble> {
    let text = read_text(path)?;
    parse(&text, table).map_err(|(line, cause)| mistake(path, line, cause))
}

/// The rows that are neither blank nor comments. A comment has a space after its `#`, unlike a spreadsheet's `#N/A`.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // The reader's own count of lines leaves out the blank ones before a row.
    let rows = reader.into_records().map_while(Result::ok).map(|record| {
        let (line, byte) =
            record.position().map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let blank = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        (line + blank, record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned()).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()) && cells[0].split(' ').next() != Some("#"))
}

fn parse(text: &str, table: &'static Table) -> Result<Vec<InputTable>, (usize, String)> {
    let is_input = |name: &str| slots::input(table, name).is_ok();
    let is_time =
        |name: &String| (name.eq_ignore_ascii_case("t") || name.eq_ignore_ascii_case("time")) && !is_input(name);
    // A title may stand above the header, but no row of numbers may.
    let is_words = |(_, cells): &Row| cells.iter().all(|cell| crate::arguments::number(cell).is_err());
    let header_by = |delimiter| {
        let header =
            rows(text, delimiter).take_while(is_words).find(|(_, cells)| cells.len() > 1 && cells.iter().any(is_time));
        Some((header?, delimiter))
    };
    let Some(((first_line, header), delimiter)) =
        DELIMITERS.into_iter().filter_map(header_by).min_by_key(|found| found.0.0)
    else {
        let example = table.inputs.first().map_or("u", |input| table.variables[input.variable].name);
        let line = rows(text, b',').next().map_or(1, |row| row.0);
        return Err((
            line,
            format!("expected a header with the column `t` and one for each input, as in `t,{example}`"),
        ));
    };

    // A first column with no name holds the rows' numbers, as pandas and R write them.
    let labels = usize::from(header[0].is_empty());
    let (header, mut columns) = (&header[labels..], Vec::<Option<&Slot>>::new());
    for name in header {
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
    let mut numbers = Numbers { mark: None, is_comma_usual: delimiter == b';' };
    let time_column = header.iter().position(is_time).unwrap_or(0);
    for (line, cells) in rows(text, delimiter).filter(|row| row.0 > first_line) {
        let values = numbers.read_row(&columns, &cells[labels..]).map_err(|cause| (line, cause))?;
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

/// Reads numbers with either decimal mark, as long as a file keeps to one.
struct Numbers {
    mark: Option<char>,
    is_comma_usual: bool,
}

impl Numbers {
    /// An empty cell gives nothing.
    fn read_row(&mut self, columns: &[Option<&Slot>], cells: &[String]) -> Result<Vec<Option<f64>>, String> {
        let named = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if cells.len() < named || cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(format!("the header has {named} columns, but this row has {}", cells.len()));
        }
        let read = |(slot, cell): (&Option<&Slot>, &String)| match slot {
            _ if cell.is_empty() => Ok(None),
            Some(slot) => self.read(slot, cell).map(Some),
            None => Err(format!("`{}` stands in a column that has no name", cell.escape_debug())),
        };
        columns.iter().zip(cells).map(read).collect()
    }

    fn read(&mut self, slot: &Slot, cell: &str) -> Result<f64, String> {
        let value = value_of(slot, &cell.replacen(',', ".", 1)).or_else(|_| value_of(slot, cell))?;
        let Some(mark) = cell.chars().find(|&letter| letter == '.' || letter == ',') else { return Ok(value) };
        let (whole, fraction) = cell.trim_start_matches(['-', '+', '−']).split_once(mark).unwrap_or_default();
        let may_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        match self.mark.replace(mark) {
            Some(known) if known != mark => {
                Err(format!("`{cell}` has `{mark}` as its decimal mark, but an earlier number has `{known}`"))
            }
            None if may_be_thousands && mark == ',' && !self.is_comma_usual => Err(format!(
                "`{cell}` could be {value} or {}; write it with a point and no comma",
                cell.replace(',', "")
            )),
            _ => Ok(value),
        }
    }
}

//! A CSV file with one run to a row. It is read once to check it and once to run it, and never held in memory.

use super::{mistake, value_of};
use crate::arguments::{number, seed};
use crate::exit::{Trouble, note};
use crate::given::{Cell, Column};
use crate::slots;
use routh::__private::{SlotKind, Table};
use routh_tables::{DELIMITERS, Flaw, Numbers, Row, rows, unnamed};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The header is looked for in so many bytes.
const HEAD: u64 = 1 << 20;

/// Columns of these names are labels even if they hold numbers.
const USUAL_LABELS: [&str; 13] = [
    "#",
    "case",
    "comment",
    "comments",
    "description",
    "id",
    "index",
    "label",
    "name",
    "note",
    "notes",
    "run",
    "trial",
];

pub struct CasesFile {
    path: PathBuf,
    file: File,
    stamp: Option<(u64, SystemTime)>,
    table: &'static Table,
    delimiter: u8,
    header_line: usize,
    /// Up to the last that has a name.
    places: Vec<Option<Column>>,
    /// For each label that may be a misspelt name, its place among the columns and what to say if it is.
    doubts: Vec<(usize, String)>,
}

impl CasesFile {
    /// `labels` names columns that are only to be copied.
    pub fn open(path: &Path, table: &'static Table, labels: &[&str]) -> Result<Self, Trouble> {
        let unreadable = |error| Trouble::Input(format!("cannot read `{}`: {error}", path.display()));
        let (file, mut head) = (rereadable(path).map_err(unreadable)?, Vec::new());
        (&file).take(HEAD).read_to_end(&mut head).map_err(unreadable)?;
        let (header, delimiter) = find_header(&head, table).map_err(|(line, cause)| mistake(path, line, cause))?;
        let mut cases = Self {
            path: path.into(),
            stamp: stamp(&file),
            file,
            table,
            delimiter,
            header_line: header.line,
            places: Vec::new(),
            doubts: Vec::new(),
        };
        cases.name_columns(&header.cells, labels).map_err(|cause| mistake(path, header.line, cause))?;
        Ok(cases)
    }

    fn name_columns(&mut self, names: &[String], labels: &[&str]) -> Result<(), String> {
        if let Some(label) = labels.iter().find(|&label| !names.iter().any(|name| name == label)) {
            return Err(format!("there is no column `{}`, which --label names", label.escape_debug()));
        }
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        for name in &names[..width] {
            let column = match Column::loosely_named(self.table, name) {
                _ if name.is_empty() => None,
                Ok(column) if !labels.contains(&name.as_str()) => Some(column),
                found => {
                    let is_sure = labels.contains(&name.as_str()) || USUAL_LABELS.contains(&&*name.to_lowercase());
                    let place = self.columns().count();
                    self.doubts.extend(found.err().filter(|_| !is_sure).map(|unknown| (place, unknown)));
                    Some(Column::Label(name.clone()))
                }
            };
            if let Some(column) = column.as_ref().filter(|new| self.columns().any(|old| old.name() == new.name())) {
                return Err(format!("there are two columns `{}`; keep one", column.name().escape_debug()));
            }
            self.places.push(column);
        }
        Ok(())
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.places.iter().flatten()
    }

    /// Reads it all, shows each case to `see`, and counts them.
    pub fn check(&self, mut see: impl FnMut(&[Cell])) -> Result<u64, Trouble> {
        // An unknown column is a label if it holds more words than values.
        let (mut count, mut leads) = (0, vec![None::<i64>; self.doubts.len()]);
        let mut is_garbled = false;
        for cells in self.cases()? {
            let cells = cells?;
            for (lead, (place, _)) in leads.iter_mut().zip(&self.doubts) {
                if let Cell::Text(text) = &cells[*place] {
                    *lead.get_or_insert(0) += if self.may_be_value(text) { 1 } else { -1 };
                }
            }
            is_garbled |= cells.iter().any(|cell| matches!(cell, Cell::Text(text) if text.contains('\u{fffd}')));
            see(&cells);
            count += 1;
        }
        if is_garbled {
            note(format_args!("Some letters of the labels are lost, since `{}` is not in UTF-8.", self.path.display()));
        }
        let refuse = |cause| Err(mistake(&self.path, self.header_line, cause));
        match self.doubts.iter().zip(leads).find(|(_, lead)| lead.is_some_and(|lead| lead >= 0)) {
            Some(((_, unknown), _)) => {
                refuse(format!("{unknown}\nIf the column is only a label, name it with --label."))
            }
            None if count == 0 => refuse("there is no case below the header".into()),
            None => Ok(count),
        }
    }

    /// A number counts even with a unit after it.
    fn may_be_value(&self, text: &str) -> bool {
        let start = text.split([' ', ',', '%', '°']).next().unwrap_or(text);
        let mut worded = self.table.params.iter().chain(self.table.variables);
        number(start).is_ok()
            || worded.any(|slot| !matches!(slot.kind, SlotKind::Number) && slots::parse(slot, text).is_ok())
    }

    /// From the first.
    pub fn cases(&self) -> Result<impl Iterator<Item = Result<Vec<Cell>, Trouble>>, Trouble> {
        (&self.file).rewind().map_err(|error| mistake(&self.path, 1, error))?;
        let mut numbers = Numbers::new(self.delimiter);
        let starts_with_label = matches!(self.places[0], Some(Column::Label(_)));
        let case = move |row: Result<Row, Flaw>| match row {
            Err(flaw) => Some(Err(flaw)),
            Ok(row) if row.line <= self.header_line => None,
            // A label may start as a comment does.
            Ok(row) if row.is_comment() => starts_with_label.then(|| self.read(&row, &mut numbers).ok())?.map(Ok),
            Ok(row) => Some(self.read(&row, &mut numbers).map_err(|cause| (row.line, cause))),
        };
        let cases = rows(&self.file, self.delimiter).filter_map(case);
        Ok(cases.map(|case| case.map_err(|(line, cause)| mistake(&self.path, line, cause))))
    }

    fn read(&self, row: &Row, numbers: &mut Numbers) -> Result<Vec<Cell>, String> {
        row.check_width(self.places.len())?;
        let mut cells = Vec::with_capacity(self.places.len());
        for (place, (column, text)) in self.places.iter().zip(&row.cells).enumerate() {
            cells.push(match column {
                // A first column with no name holds the rows' numbers, as pandas and R write them.
                None if place == 0 || text.is_empty() => continue,
                None => return Err(unnamed(text)),
                _ if text.is_empty() => Cell::Empty,
                Some(Column::Value(_, slot)) => Cell::Value(numbers.read(text, |text| value_of(slot, text))?),
                Some(Column::Seed) => {
                    let whole = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
                    Cell::Seed(
                        seed(whole).map_err(|hint| format!("`seed` cannot be `{}`: {hint}", text.escape_debug()))?,
                    )
                }
                Some(Column::Label(_)) => Cell::Text(text.clone()),
            });
        }
        Ok(cells)
    }

    pub fn check_unchanged(&self) -> Result<(), Trouble> {
        if stamp(&self.file) == self.stamp {
            return Ok(());
        }
        let path = self.path.display();
        Err(Trouble::Input(format!("`{path}` changed during the sweep, so the rows may be from either version")))
    }
}

/// What comes through a pipe is kept in a temporary file.
fn rereadable(path: &Path) -> io::Result<File> {
    let mut file = File::open(path)?;
    if file.metadata()?.is_file() {
        return Ok(file);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut file, &mut copy)?;
    copy.rewind().map(|()| copy)
}

fn stamp(file: &File) -> Option<(u64, SystemTime)> {
    file.metadata().and_then(|facts| Ok((facts.len(), facts.modified()?))).ok()
}

/// The first row that names something to set, and the delimiter.
fn find_header(head: &[u8], table: &'static Table) -> Result<(Row, u8), Flaw> {
    let known = |row: &Row| row.cells.iter().filter(|name| Column::loosely_named(table, name).is_ok()).count();
    let is_header = |row: &Row| known(row) > 0 && (!row.is_comment() || row.cells[0] == "#");
    let header_by = |delimiter| {
        let mut top = rows(head, delimiter).map_while(Result::ok).take(100).take_while(Row::may_be_title);
        Some((top.find(is_header)?, delimiter))
    };
    let found = DELIMITERS.into_iter().filter_map(header_by);
    match found.min_by_key(|(header, _)| (header.line, std::cmp::Reverse(header.cells.len()))) {
        // With one column, a comma can only be a decimal mark.
        Some((header, _)) if header.cells.len() == 1 => Ok((header, b'\t')),
        Some(found) => Ok(found),
        None => {
            let first = rows(head, b',').next().unwrap_or(Err((1, "the file is empty".into())))?;
            let name = first.cells[0].split([';', '\t', '|']).next().filter(|_| first.may_be_title());
            let unknown = name.and_then(|name| Column::named(table, name).err());
            let hint = unknown.map(|unknown| format!(": {unknown}")).unwrap_or_default();
            Err((first.line, format!("expected a header that names params, start values or `seed`{hint}")))
        }
    }
}

//! A CSV file with one run to a row. It is read once to check it and once to run it, and never held in memory.

use super::columns::{Layout, Vocabulary};
use super::mistake;
use crate::arguments::seed;
use crate::exit::{Trouble, note};
use crate::given::{Cell, Column};
use crate::slots;
use routh::__private::Table;
use routh_tables::{Flaw, Row, Sheet, TABLE, TIME_NAMES, Tally, open, shown, truth};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A note lists no more columns than this.
const MOST_NAMED: usize = 20;

pub struct CasesFile {
    path: PathBuf,
    file: File,
    stamp: Option<(u64, SystemTime)>,
    table: &'static Table,
    vocabulary: Box<Vocabulary>,
    header_line: usize,
    code_page: Option<&'static str>,
    layout: Layout,
}

impl CasesFile {
    /// `labels` names columns that are only to be copied.
    pub fn open(path: &Path, table: &'static Table, labels: &[&str]) -> Result<Self, Trouble> {
        let unreadable = |error| Trouble::Input(format!("cannot read `{}`: {error}", path.display()));
        let (source, vocabulary) = (open(path, TABLE).map_err(Trouble::Input)?, Box::new(Vocabulary::new(table)));
        let mut head = Remembering { source: TABLE.on(&source), bytes: Vec::new() };
        let Sheet { header, code_page, .. } =
            sheet(&mut head, &vocabulary, table).map_err(|(line, cause)| mistake(path, line, cause))?;
        let layout = vocabulary.layout(&header.cells, labels).map_err(|cause| mistake(path, header.line, cause))?;
        let file = match source.metadata().is_ok_and(|facts| facts.is_file()) {
            true => source.try_clone(),
            false => head.keep_all(),
        };
        let (path, file) = (path.into(), file.map_err(unreadable)?);
        Ok(Self { path, stamp: stamp(&file), file, table, vocabulary, header_line: header.line, code_page, layout })
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.layout.places.iter().flatten()
    }

    /// Reads it all, shows each case to `see`, and counts them.
    pub fn check(&self, mut see: impl FnMut(&[Cell])) -> Result<u64, Trouble> {
        let slots = self.table.params.iter().chain(self.table.variables);
        let words: HashSet<String> = slots.flat_map(|slot| slot.words()).map(|word| word.to_lowercase()).collect();
        let is_value =
            |text: &str| words.contains(&text.to_lowercase()) || words.contains("true") && truth(text).is_ok();
        let (mut count, mut tallies) = (0, vec![Tally::default(); self.layout.doubts.len()]);
        let (mut is_accented, mut is_garbled) = (false, false);
        for cells in self.cases()? {
            let cells = cells?;
            for (tally, &place) in tallies.iter_mut().zip(&self.layout.doubts) {
                if let Cell::Text(text) = &cells[place] {
                    tally.add(text, is_value(text));
                }
            }
            for cell in &cells {
                if let Cell::Text(text) = cell {
                    is_accented |= !text.is_ascii();
                    is_garbled |= text.contains(char::REPLACEMENT_CHARACTER);
                }
            }
            see(&cells);
            count += 1;
        }

        let refuse = |cause| Err(mistake(&self.path, self.header_line, cause));
        let columns: Vec<&Column> = self.columns().collect();
        let doubts = self.layout.doubts.iter().map(|&place| columns[place].name());
        let stems: HashSet<String> = slots::targets(self.table).map(|(_, slot)| stem(slot.name)).collect();
        let is_misspelt = |(name, tally): &(&str, Tally)| tally.is_of_values() || stems.contains(&stem(name));
        if let Some((name, _)) = doubts.clone().zip(tallies).find(is_misspelt) {
            let unknown = match TIME_NAMES.contains(&name) {
                true => format!("unknown param or start value `{name}`; the time at which a case starts is `t`"),
                false => slots::no_target(self.table, name),
            };
            return refuse(format!("{unknown}\nIf the column is only a label, name it with --label."));
        }
        if count == 0 {
            return refuse("there is no case below the header".into());
        }
        let path = self.path.display();
        if is_garbled {
            note(format_args!("Some letters of the labels are lost, since `{path}` is not in UTF-8."));
        } else if let Some(code_page) = self.code_page.filter(|_| is_accented) {
            note(format_args!("`{path}` is not in UTF-8, so its labels are read as {code_page}."));
        }
        if !self.layout.doubts.is_empty() {
            let mut names: Vec<String> = doubts.take(MOST_NAMED).map(|name| format!("`{}`", shown(name))).collect();
            names.extend((self.layout.doubts.len() > MOST_NAMED).then(|| "…".into()));
            note(format_args!("Columns that set nothing are copied as labels: {}.", names.join(", ")));
        }
        if let Some(name) = &self.layout.unused_variable {
            note(format_args!("Variables that the model lacks, such as `{}`, are only copied.", shown(name)));
        }
        Ok(count)
    }

    /// From the first.
    pub fn cases(&self) -> Result<impl Iterator<Item = Result<Vec<Cell>, Trouble>>, Trouble> {
        let placed = |(line, cause): Flaw| mistake(&self.path, line, cause);
        (&self.file).rewind().map_err(|error| mistake(&self.path, 1, error))?;
        let mut sheet = sheet(&self.file, &self.vocabulary, self.table).map_err(placed)?;
        self.check_unchanged()?;
        sheet.starts_with_label = matches!(self.layout.places[0], Some(Column::Label(_)));
        Ok(std::iter::from_fn(move || {
            let row = sheet.next_row().transpose()?;
            Some(row.and_then(|row| self.read(&mut sheet, &row)).map_err(placed))
        }))
    }

    fn read(&self, sheet: &mut Sheet<'_>, row: &Row) -> Result<Vec<Cell>, Flaw> {
        let mut cells = Vec::with_capacity(self.layout.places.len());
        for (place, (column, text)) in self.layout.places.iter().zip(&row.cells).enumerate() {
            cells.push(match column {
                None => continue,
                _ if text.is_empty() => Cell::Empty,
                Some(Column::Value(_, slot)) => {
                    Cell::Value(sheet.value(row, place, |text| slots::parse_finite(slot, text))?)
                }
                Some(Column::Seed) => {
                    let whole = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
                    let refuse = |hint| (row.line, format!("`seed` cannot be `{}`: {hint}", shown(text)));
                    Cell::Seed(seed(whole).map_err(refuse)?)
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

fn sheet<'a>(bytes: impl Read + 'a, vocabulary: &Vocabulary, table: &'static Table) -> Result<Sheet<'a>, Flaw> {
    let missing = |first: Option<&str>| {
        let hint = first.map(|name| format!(": {}", slots::no_target(table, name))).unwrap_or_default();
        format!("expected a header that names params, start values or `seed`{hint}")
    };
    Sheet::open(bytes, |name| vocabulary.knows(name), missing)
}

/// A name without its unit or index, its capitals and its marks.
fn stem(name: &str) -> String {
    let start = name.split(['(', '[']).next().unwrap_or(name);
    start.to_lowercase().matches(char::is_alphanumeric).collect()
}

fn stamp(file: &File) -> Option<(u64, SystemTime)> {
    file.metadata().and_then(|facts| Ok((facts.len(), facts.modified()?))).ok()
}

/// Holds what has been read in search of the header, since a pipe gives it only once.
struct Remembering<R> {
    source: R,
    bytes: Vec<u8>,
}

impl<R: Read> Remembering<R> {
    /// That and the rest, in a temporary file.
    fn keep_all(mut self) -> io::Result<File> {
        let mut copy = tempfile::tempfile()?;
        copy.write_all(&self.bytes)?;
        io::copy(&mut self.source, &mut copy).map(|_| copy)
    }
}

impl<R: Read> Read for Remembering<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&count| self.bytes.extend_from_slice(&buffer[..count]))
    }
}

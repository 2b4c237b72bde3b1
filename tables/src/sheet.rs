//! A table's header, and the rows below it, each checked to fit.

use crate::numbers::{DecimalMark, is_value, starts_with_number, with_either_mark};
use crate::rows::{LONGEST_ROW, Row, Rows};
use crate::text::{Limit, decoded};
use crate::{Flaw, header, number, shown};
use std::io::{self, Cursor, Read};

pub const TABLE: Limit = Limit { mebibytes: 1024, advice: "a table; split it, or keep fewer rows" };

/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

/// How a spreadsheet labels a row that it adds to a table.
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

/// These may as well label a case between a low and a high one, so they count only at the end.
const AVERAGES: [&str; 4] = ["average", "avg", "mean", "median"];

pub struct Sheet<'a> {
    /// Up to the last column that has a name.
    pub header: Row,
    /// The encoding that the file seems to be in, unless that is a form of Unicode.
    pub code_page: Option<&'static str>,
    /// Whether the first column holds labels, which may start as a comment does.
    pub starts_with_label: bool,
    /// For each column, whether the reader knows its name.
    is_known: Vec<bool>,
    rows: Rows<Box<dyn Read + 'a>>,
    delimiter: u8,
    mark: DecimalMark,
    /// The fewest cells that a row has had, or those of the header if it has more.
    narrowest: Option<usize>,
    header_width: usize,
    /// The widest row in which a comma may have parted a number.
    parted: Option<Row>,
    /// How many rows have been given.
    count: u64,
    /// The line of the latest row with values, if that is an average.
    average: Option<usize>,
}

impl<'a> Sheet<'a> {
    /// The header is the row with the most cells that are known. If there is none, `missing` gives the cause from the
    /// first word of the file.
    pub fn open(
        bytes: impl Read + 'a,
        is_known: impl Fn(&str) -> bool,
        missing: impl Fn(Option<&str>) -> String,
    ) -> Result<Self, Flaw> {
        let unreadable = |error: io::Error| (1, error.to_string());
        let ((mut text, code_page), mut head) = (decoded(TABLE.on(bytes)).map_err(unreadable)?, Vec::new());
        text.by_ref().take(2 * LONGEST_ROW as u64).read_to_end(&mut head).map_err(unreadable)?;
        // A header that the end of the head cuts short is not to be found.
        let is_all = head.len() < 2 * LONGEST_ROW;
        let last_end = head.iter().rposition(|byte| b"\r\n".contains(byte));
        let whole = last_end.filter(|&end| !is_all && end >= LONGEST_ROW).unwrap_or(head.len());
        let (mut header, delimiter) = header::find(&head[..whole], &is_known, missing)?;

        // That is how pandas names a column that had no name.
        header.cells.iter_mut().filter(|name| name.starts_with("Unnamed: ") && !is_known(name)).for_each(String::clear);
        let header_width = header.cells.len();
        header.cells.truncate(header.cells.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
        if header.cells.len() > MOST_COLUMNS {
            let count = header.cells.len();
            return Err((header.line, format!("there are {count} columns, but the limit is {MOST_COLUMNS}")));
        }
        Ok(Self {
            is_known: header.cells.iter().map(|name| is_known(name)).collect(),
            header,
            code_page,
            starts_with_label: false,
            rows: Rows::new(Box::new(Cursor::new(head).chain(text)), delimiter),
            delimiter,
            mark: DecimalMark::new(delimiter),
            narrowest: None,
            header_width,
            parted: None,
            count: 0,
            average: None,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.header.cells.iter().map(String::as_str)
    }

    /// It has a cell for each of the header's. Some flaws show only at the end, so no row is sure before that.
    pub fn next_row(&mut self) -> Result<Option<Row>, Flaw> {
        while let Some(row) = self.rows.next().transpose()? {
            if let Some(cause) = row.misquoted.filter(|_| row.line >= self.header.line && !row.is_comment()) {
                return Err((row.line, cause.into()));
            }
            if row.line <= self.header.line {
                continue;
            }
            if row.is_comment() {
                self.check_comment(&row).map_err(|cause| (row.line, cause))?;
                continue;
            }
            self.check_width(&row)?;
            self.check_unnamed(&row).map_err(|cause| (row.line, cause))?;
            // A row that has only its index is how pandas writes one of missing values.
            let is_blank = |(name, cell): (&str, &String)| cell.is_empty() || name.is_empty() && !is_value(cell);
            if self.names().zip(&row.cells).all(is_blank) {
                continue;
            }
            self.check_summary(&row)?;
            self.count += 1;
            return Ok(Some(row));
        }
        match self.average {
            Some(line) => Err((line, "this row seems to be an average; delete it, or give it another label".into())),
            None => self.mark.check().map(|()| None),
        }
    }

    /// Reads a cell of the latest row, whichever decimal mark it has, by a `parse` that takes a point.
    pub fn value(&mut self, row: &Row, place: usize, parse: impl Fn(&str) -> Result<f64, String>) -> Result<f64, Flaw> {
        let (name, cell) = (&self.header.cells[place], &row.cells[place]);
        let refuse = |hint| format!("`{}` cannot be `{}`: {hint}", shown(name), shown(cell));
        self.mark.read(row.line, cell, |text| parse(text).map_err(refuse)).map_err(|(line, cause)| {
            let has_number = self.names().zip(&row.cells).any(|own| !own.0.is_empty() && starts_with_number(own.1));
            match self.count == 1 && !has_number {
                true => {
                    (line, format!("{cause}. If this row gives units, delete it; the values must be in the model's"))
                }
                false => (line, cause),
            }
        })
    }

    fn check_comment(&self, row: &Row) -> Result<(), String> {
        let is_full = row.cells.len() >= self.header.cells.len();
        if self.starts_with_label && is_full && row.cells.iter().any(|cell| is_value(cell)) {
            let fix = "delete the line, or to run it start the label without `# `";
            return Err(format!("`{}` may start a comment or be the label of a case; {fix}", shown(&row.cells[0])));
        }
        Ok(())
    }

    fn check_summary(&mut self, row: &Row) -> Result<(), Flaw> {
        let mut filled = row.cells.iter().zip(&self.is_known).filter(|(cell, _)| !cell.is_empty());
        // A mode may have any name.
        let first = filled.clone().next().filter(|&(_, &is_known)| !is_known);
        let label = first.map_or("", |(cell, _)| cell.trim_end_matches([':', '.']));
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(label));
        if is_among(&TOTALS) {
            return Err((row.line, "this row seems to be a total; delete it, or give it another label".into()));
        }
        if filled.any(|(_, &is_known)| is_known) {
            self.average = is_among(&AVERAGES).then_some(row.line);
        }
        Ok(())
    }

    /// Empty cells beyond the header do no harm, unless a decimal comma has pushed them there.
    fn check_width(&mut self, row: &Row) -> Result<(), Flaw> {
        let (columns, width) = (self.header.cells.len(), row.cells.len());
        let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        let is_halves = |pair: &[String]| is_digits(&pair[1]) && number(&pair.join(".")).is_ok();
        let may_be_parted = || self.delimiter == b',' && row.cells.windows(2).any(is_halves);
        let ragged = |row: &Row, fix: &str| {
            Err((row.line, format!("the header has {columns} columns, but this row has {}; {fix}", row.cells.len())))
        };
        let for_commas = "if a comma stands within a number, write a point or part the cells by semicolons";
        if width < columns {
            return ragged(row, "give it a cell for each, even an empty one");
        }
        if row.cells[columns..].iter().any(|cell| !cell.is_empty()) {
            return ragged(row, if may_be_parted() { for_commas } else { "name each column, and quote text" });
        }
        // If all rows are parted alike, the only sign is a number that was pushed among the labels.
        let is_spilled = |place: usize| !self.is_known[place] && is_value(&row.cells[place]);
        let has_point = || row.cells.iter().any(|cell| cell.contains('.') && is_value(cell));
        if width > self.header_width && may_be_parted() && (1..columns).any(is_spilled) && !has_point() {
            return ragged(row, for_commas);
        }
        if width > self.parted.as_ref().map_or(self.header_width, |own| own.cells.len()) && may_be_parted() {
            self.parted = Some(row.clone());
        }
        let narrowest = self.narrowest.unwrap_or(width).min(width).max(self.header_width);
        self.narrowest = Some(narrowest);
        self.parted.iter().filter(|own| own.cells.len() > narrowest).try_for_each(|own| ragged(own, for_commas))
    }

    /// Before the first name stand the rows' numbers or names, as pandas and R write them.
    fn check_unnamed(&self, row: &Row) -> Result<(), String> {
        let margin = self.names().take_while(|name| name.is_empty()).count();
        let is_fraction = |cell: &str| with_either_mark(cell).is_some_and(|value| value.fract() != 0.0);
        let mut unnamed = self.names().zip(&row.cells).enumerate().filter(|(_, (name, _))| name.is_empty());
        match unnamed.find(|&(place, (_, cell))| if place < margin { is_fraction(cell) } else { !cell.is_empty() }) {
            Some((_, (_, cell))) => Err(format!("`{}` stands in a column that has no name; name it", shown(cell))),
            None => Ok(()),
        }
    }
}

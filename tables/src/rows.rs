//! The rows of a CSV file, however a person or a spreadsheet saved it.

use crate::number;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// Follows the text, so that every row ends with a line end, and only a quote that is still open takes all of this in.
const PADDING: &str = "\n\n\n";

/// A line, and what is wrong there.
pub type Flaw = (usize, String);

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// A comment has a space after its `#`, unlike a spreadsheet's `#N/A`.
    pub fn is_comment(&self) -> bool {
        self.cells[0].split(' ').next() == Some("#")
    }

    /// A title may stand above the header, but no row of numbers may.
    pub fn may_be_title(&self) -> bool {
        self.is_comment() || self.cells.iter().all(|cell| number(cell).is_err())
    }

    /// `columns` counts up to the last one that has a name. Empty cells beyond it do no harm.
    pub fn check_width(&self, columns: usize) -> Result<(), String> {
        match self.cells.iter().skip(columns).find(|cell| !cell.is_empty()) {
            None if self.cells.len() >= columns => Ok(()),
            _ => Err(format!("the header has {columns} columns, but this row has {}", self.cells.len())),
        }
    }
}

/// The rows that are not blank, read as they are needed. A byte order mark gives the encoding, which is otherwise UTF-8.
pub fn rows(bytes: impl Read, delimiter: u8) -> impl Iterator<Item = Result<Row, Flaw>> {
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    let text = LineFeeds { text, follows_return: false }.chain(PADDING.as_bytes());
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    let mut record = csv::ByteRecord::new();
    let next = move || {
        let is_row = reader.read_byte_record(&mut record);
        let (end, bytes) = (reader.position().line() as usize, record.as_slice());
        let first = end - bytes.iter().filter(|&&byte| byte == b'\n').count();
        let cell = |cell| String::from_utf8_lossy(cell).trim().to_owned();
        match is_row {
            Ok(false) => None,
            Err(error) => Some(Err((end, error.to_string()))),
            _ if bytes.contains(&0) => Some(Err((1, "this is not plain text; save it as CSV in UTF-8".into()))),
            _ if bytes.ends_with(PADDING.as_bytes()) => Some(Err((first, "a quote is never closed".into()))),
            _ => Some(Ok(Row { line: first - 1, cells: record.iter().map(cell).map(unquoted).collect() })),
        }
    };
    std::iter::from_fn(next).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(String::is_empty)))
}

/// Those of a text that are not comments.
fn plain_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, Flaw>> {
    rows(text.as_bytes(), delimiter).filter(|row| !row.as_ref().is_ok_and(Row::is_comment))
}

/// Those below the header on this line.
pub fn rows_below(text: &str, delimiter: u8, header: usize) -> impl Iterator<Item = Result<Row, Flaw>> {
    plain_rows(text, delimiter).filter(move |row| !row.as_ref().is_ok_and(|row| row.line <= header))
}

/// The first row with several cells of which one `is_key`, and the delimiter that gives it. Only titles may stand above it.
/// If there is none, the flaw says what was `expected`.
pub fn find_header(text: &str, is_key: impl Fn(&str) -> bool, expected: &str) -> Result<(Row, u8), Flaw> {
    let header_by = |delimiter| {
        let mut top = plain_rows(text, delimiter).map_while(Result::ok).take_while(Row::may_be_title);
        Some((top.find(|row| row.cells.len() > 1 && row.cells.iter().any(|cell| is_key(cell)))?, delimiter))
    };
    if let Some(found) = DELIMITERS.into_iter().filter_map(header_by).min_by_key(|found| found.0.line) {
        return Ok(found);
    }
    let line = plain_rows(text, b',').next().transpose()?.map_or(1, |row| row.line);
    Err((line, format!("expected a header with {expected}")))
}

/// The CSV reader leaves the quotes on a cell that has a space before them.
fn unquoted(cell: String) -> String {
    let inside = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map(|inside| inside.trim().into()).unwrap_or(cell)
}

pub fn unnamed(cell: &str) -> String {
    format!("`{}` stands in a column that has no name", cell.escape_debug())
}

/// Makes `\n` of every kind of line end, since the CSV reader counts no other.
struct LineFeeds<R> {
    text: R,
    follows_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.text.read(buffer)?, 0);
            for index in 0..count {
                let byte = buffer[index];
                let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(follows_return && byte == b'\n'));
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

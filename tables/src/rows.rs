//! The rows of a CSV text, however a person or a spreadsheet saved it.

use crate::Flaw;
use crate::numbers::is_value;
use crate::text::NOT_TEXT;
use std::collections::VecDeque;
use std::io::{self, Read};

/// In bytes. It holds 40,000 numbers with all their digits.
pub const LONGEST_ROW: usize = 1 << 20;

const TEXT_AFTER_QUOTE: &str = "text follows the quote that closes a cell of this row; remove the quotes, or quote the whole cell and double those within it";
const ROWS_IN_QUOTES: &str =
    "a quote in this row takes in a later line that looks like a row; remove the quote, or put the cell on one line";

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    /// Without the spaces around them. One at least is not empty.
    pub cells: Vec<String>,
    /// What is wrong with its quotes, which does no harm in a title or a comment.
    pub(crate) misquoted: Option<&'static str>,
}

impl Row {
    /// A comment has a space after its `#`, unlike a spreadsheet's `#N/A`.
    pub(crate) fn is_comment(&self) -> bool {
        self.cells[0].split(' ').next() == Some("#")
    }
}

/// The rows that are not blank, read as they are needed.
pub struct Rows<R> {
    reader: csv::Reader<Tidy<io::Chain<R, &'static [u8]>>>,
    record: csv::ByteRecord,
}

impl<R: Read> Rows<R> {
    pub fn new(text: R, delimiter: u8) -> Self {
        // With a line end after every row, the reader's count of lines is one past the row's last.
        let text = text.chain(&b"\n"[..]);
        let tidy = Tidy {
            text,
            delimiter,
            place: Place::Start,
            follows_return: false,
            line: 1,
            row: (1, 0),
            strays: VecDeque::new(),
        };
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { reader: builder.from_reader(tidy), record: csv::ByteRecord::new() }
    }

    /// Whether the latest record would be several rows but for its quotes. A ditto mark leaves an empty cell.
    fn hides_rows(&self) -> bool {
        let delimiter = char::from(self.reader.get_ref().delimiter).to_string();
        let cells: Vec<_> = self.record.iter().map(String::from_utf8_lossy).collect();
        let is_row = |line: &&str| {
            let mut pieces = line.split(&delimiter).map(str::trim);
            pieces.clone().count() >= cells.len() && pieces.any(|piece| piece.is_empty() || is_value(piece))
        };
        cells.join(&delimiter).split('\n').filter(is_row).count() > 1
    }
}

impl<R: Read> Iterator for Rows<R> {
    type Item = Result<Row, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.reader.read_byte_record(&mut self.record) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err((self.reader.get_ref().row.0, error.to_string()))),
            }
            let breaks = self.record.as_slice().iter().filter(|&&byte| byte == b'\n').count();
            let line = self.reader.position().line() as usize - 1 - breaks;
            let strays = &mut self.reader.get_mut().strays;
            let misquoted = match strays.front().is_some_and(|&stray| stray <= line) {
                true => strays.pop_front().map(|_| TEXT_AFTER_QUOTE),
                false => (breaks > 0 && self.hides_rows()).then_some(ROWS_IN_QUOTES),
            };
            let cells = self.record.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned());
            let row = Row { line, cells: cells.collect(), misquoted };
            if breaks > 0 && row.is_comment() {
                return Some(Err((line, "a quote in this comment takes in the next line; remove it".into())));
            }
            if row.cells.iter().any(|cell| !cell.is_empty()) {
                return Some(Ok(row));
            }
        }
    }
}

/// Where a byte stands in its cell.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    Plain,
    Quoted,
    AfterQuote,
    /// In the spaces after a closing quote.
    Closed,
}

/// Makes up for the CSV reader, which counts no line end but `\n`, sees no quote that follows a space, and by design finds
/// some reading of any bytes, in rows of any length.
struct Tidy<R> {
    text: R,
    delimiter: u8,
    place: Place,
    follows_return: bool,
    line: usize,
    /// The line on which the present row starts, and its length so far.
    row: (usize, usize),
    /// The first lines of the rows, not yet given, in which text follows a closing quote.
    strays: VecDeque<usize>,
}

impl<R> Tidy<R> {
    /// What is passed on for this byte.
    fn pass(&mut self, byte: u8) -> Result<Option<u8>, &'static str> {
        let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
        let is_line_end = byte == b'\r' || byte == b'\n';
        self.row.1 += 1;
        self.place = match (self.place, byte) {
            (_, 0) => return Err(NOT_TEXT),
            (_, b'\n') if follows_return => return Ok(None),
            (Place::Quoted, _) if self.row.1 > LONGEST_ROW => return Err("a quote is not closed within 1 MiB"),
            _ if self.row.1 > LONGEST_ROW => return Err("this row is longer than 1 MiB, the limit for one"),
            (Place::Start, b' ') => return Ok(None),
            (Place::Start | Place::AfterQuote, b'"') => Place::Quoted,
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) => Place::Quoted,
            _ if is_line_end || byte == self.delimiter => Place::Start,
            (Place::AfterQuote | Place::Closed, b' ' | b'\t') => Place::Closed,
            (Place::AfterQuote | Place::Closed, _) => {
                if self.strays.back() != Some(&self.row.0) {
                    self.strays.push_back(self.row.0);
                }
                Place::Plain
            }
            _ => Place::Plain,
        };
        self.line += usize::from(is_line_end);
        if is_line_end && self.place == Place::Start {
            self.row = (self.line, 0);
        }
        Ok(Some(if is_line_end { b'\n' } else { byte }))
    }
}

impl<R: Read> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.text.read(buffer)?, 0);
            if count == 0 && self.place == Place::Quoted {
                return Err(io::Error::other("a quote is never closed"));
            }
            for index in 0..count {
                if let Some(byte) = self.pass(buffer[index]).map_err(io::Error::other)? {
                    buffer[kept] = byte;
                    kept += 1;
                }
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

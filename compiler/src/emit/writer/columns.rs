//! How a loop comes by the indices and numbers of its rows: from the script, or by counting where they step evenly.

use super::patterns::Pattern;
use std::fmt::Write;

/// A loop counts if its rows repeat, each shifted by the same amount, after at most this many.
const LONGEST_PERIOD: usize = 6;

const NUMBER_BYTES: usize = 8;

/// Hands out the columns of a pattern in order.
pub struct Columns<'a> {
    pattern: &'a Pattern,
    width: usize,
    next: usize,
    /// Each column that the others do not give away, with its bytes in the script.
    own: Vec<(usize, usize)>,
}

/// A column of numbers.
pub enum Number {
    Shared(f64),
    Named(String),
}

/// The start and the end of a loop.
pub struct Frame {
    pub head: String,
    pub tail: &'static str,
    /// The columns that it reads from the script, each with its bytes, unless it counts.
    scripted: Option<Vec<(usize, usize)>>,
}

impl Frame {
    pub fn reads_rows(&self) -> bool {
        self.scripted.is_some()
    }

    /// Adds these rows of its pattern to a script. An empty row still takes a byte, so that it can be counted.
    pub fn write_rows(&self, pattern: &Pattern, rows: &[usize], script: &mut Vec<u8>) {
        let Some(columns) = self.scripted.as_deref() else { return };
        if columns.is_empty() {
            return script.resize(script.len() + rows.len(), 0);
        }
        let (cells, width) = (&*pattern.cells, pattern.cells.len() / pattern.rows);
        for row in rows {
            for &(column, bytes) in columns {
                for byte in 0..bytes {
                    script.push((cells[row * width + column] >> (8 * byte)) as u8);
                }
            }
        }
    }
}

impl<'a> Columns<'a> {
    pub fn of(pattern: &'a Pattern) -> Self {
        Self { pattern, width: pattern.cells.len() / pattern.rows, next: 0, own: Vec::new() }
    }

    pub fn number(&mut self) -> Number {
        let column = self.take();
        if let Some(bits) = self.shared(column) {
            return Number::Shared(f64::from_bits(bits));
        }
        self.own.push((column, NUMBER_BYTES));
        Number::Named(format!("c{column}"))
    }

    /// The text of the next column as an index, and its largest value.
    pub fn index(&mut self) -> (String, u64) {
        let column = self.take();
        if let Some(index) = self.shared(column) {
            return (index.to_string(), index);
        }
        let (cells, largest) = (&*self.pattern.cells, self.cells(column).max().unwrap_or(0));
        let keeps_distance = |other: usize| {
            let distance = cells[column].wrapping_sub(cells[other]);
            let mut rows = cells.chunks_exact(self.width);
            rows.all(|row| row[column].wrapping_sub(row[other]) == distance).then_some((other, distance as i64))
        };
        let text = match self.own.iter().filter(|own| own.1 < NUMBER_BYTES).find_map(|own| keeps_distance(own.0)) {
            Some((other, 0)) => format!("c{other}"),
            Some((other, distance)) => format!("c{other} {distance:+}"),
            None => {
                self.own.push((column, largest.ilog2() as usize / 8 + 1));
                format!("c{column}")
            }
        };
        (text, largest)
    }

    /// `is_whole` says whether the loop only ever runs over all the rows, in order.
    pub fn frame(&self, is_whole: bool) -> Frame {
        let counted = (1..=LONGEST_PERIOD).filter(|_| is_whole).find_map(|period| self.counted(period));
        counted.unwrap_or_else(|| self.scripted())
    }

    fn counted(&self, period: usize) -> Option<Frame> {
        let rows = self.pattern.rows;
        if !rows.is_multiple_of(period) || rows <= 2 * period || self.own.is_empty() {
            return None;
        }
        let mut head = format!("for turn in 0..{} {{ for phase in 0..{period} {{", rows / period);
        for &(column, bytes) in &self.own {
            let mut strides =
                self.cells(column).skip(period).zip(self.cells(column)).map(|(next, own)| next.checked_sub(own));
            let stride = strides.next()??;
            (bytes < NUMBER_BYTES && strides.all(|next| next == Some(stride))).then_some(())?;
            let firsts: Vec<u64> = self.cells(column).take(period).collect();
            _ = write!(head, "let c{column}: usize = {firsts:?}[phase] + {stride} * turn;");
        }
        Some(Frame { head, tail: "} }", scripted: None })
    }

    /// Bytes are joined by shifts, which need no calls in a debug build and become one load in a release build.
    fn scripted(&self) -> Frame {
        let (mut reads, mut at) = (String::new(), 0);
        for &(column, bytes) in &self.own {
            let value = if bytes == NUMBER_BYTES {
                let bytes: String = (at..at + bytes).map(|byte| format!("row[{byte}],")).collect();
                format!("S::constant(f64::from_le_bytes([{bytes}]))")
            } else {
                let higher = (1..bytes).map(|k| format!("| (row[{}] as usize) << {}", at + k, 8 * k));
                format!("row[{at}] as usize {}", higher.collect::<String>())
            };
            _ = write!(reads, "let c{column} = {value};");
            at += bytes;
        }
        let rows = if at == 0 { "_ in rows".into() } else { format!("row in rows.as_chunks::<{at}>().0") };
        Frame { head: format!("for {rows} {{ {reads}"), tail: "}", scripted: Some(self.own.clone()) }
    }

    fn take(&mut self) -> usize {
        self.next += 1;
        self.next - 1
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = u64> {
        self.pattern.cells.chunks_exact(self.width).map(move |row| row[column])
    }

    /// What a column holds, if that is the same in each row.
    fn shared(&self, column: usize) -> Option<u64> {
        let first = self.pattern.cells[column];
        self.cells(column).all(|cell| cell == first).then_some(first)
    }
}

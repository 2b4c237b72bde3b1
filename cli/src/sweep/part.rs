//! What a sweep has written, read back in order to resume or to join it.

use super::rows::{HEADER_END, HEADER_START};
use crate::exit::Trouble;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Part {
    pub path: PathBuf,
    /// Empty if the file is.
    pub header: String,
    /// That of every row, if there are any.
    pub sweep: Option<Identity>,
    pub cases: Range<u64>,
    /// Where the last whole line ends.
    pub length: u64,
}

/// The last two cells of a row.
#[derive(PartialEq)]
pub struct Identity {
    pub cases: u64,
    pub fingerprint: String,
}

impl Identity {
    pub fn ending(&self) -> String {
        format!(",{},{}\n", self.cases, self.fingerprint)
    }

    fn of(row: &str) -> Option<Self> {
        let mut cells = row.trim_end().rsplit(',');
        Some(Self { fingerprint: cells.next()?.into(), cases: cells.next()?.parse().ok()? })
    }
}

impl Part {
    /// A last row that was cut short does not count.
    pub fn read(path: &Path) -> Result<Self, Trouble> {
        let mut part = Self { path: path.into(), ..Self::default() };
        part.read_lines().map_err(|error| Trouble::Input(format!("cannot read `{}`: {error}", path.display())))?;
        Ok(part)
    }

    fn read_lines(&mut self) -> io::Result<()> {
        let (mut file, mut line) = (BufReader::new(File::open(&self.path)?), Vec::new());
        self.length = file.read_until(b'\n', &mut line)? as u64;
        self.header = String::from_utf8_lossy(&line).into();
        if !(line.is_empty() || self.header.starts_with(HEADER_START) && self.header.ends_with(HEADER_END)) {
            return Err(io::Error::other("it is not a file as `sweep` writes it"));
        }
        for number in 2u64.. {
            line.clear();
            let length = file.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                break;
            }
            self.count_row(&String::from_utf8_lossy(&line)).ok_or_else(|| {
                io::Error::other(format!("line {number} is not the next row of the sweep; was the file edited?"))
            })?;
            self.length += length as u64;
        }
        Ok(())
    }

    fn count_row(&mut self, row: &str) -> Option<()> {
        let (case, sweep) = (row.split(',').next()?.parse::<u64>().ok()?, Identity::of(row)?);
        if self.sweep.is_none() {
            self.cases = case..case;
        }
        let follows =
            case == self.cases.end && case < sweep.cases && self.sweep.as_ref().is_none_or(|own| *own == sweep);
        self.sweep = Some(sweep);
        follows.then(|| self.cases.end += 1)
    }
}

pub fn spell(cases: &Range<u64>) -> String {
    match cases.end - cases.start {
        0 => "no case".into(),
        1 => format!("case {}", cases.start),
        _ => format!("cases {} to {}", cases.start, cases.end - 1),
    }
}

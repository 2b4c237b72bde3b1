//! A run as rows at even times.

use crate::exit::Trouble;
use crate::sheet;
use crate::slots::{show, word};
use routh::__private::Slot;
use routh::__private::erased::{Reader, Record, Rounded};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

const DEFAULT_INTERVALS: f64 = 1000.0;

/// More rows than this would fill a disk, and are taken for a slip.
const MOST_ROWS: f64 = 1e8;

pub struct Sampling {
    interval: f64,
}

/// The variables and then the outputs.
pub fn columns(record: &Record) -> impl Iterator<Item = &'static Slot> + Clone + use<> {
    record.table().variables.iter().chain(record.table().outputs)
}

/// The value of each column at a time of the run.
pub fn read(reader: &mut Reader<'_>, t: f64) -> Vec<f64> {
    let mut values = Vec::new();
    if reader.seek(t).is_ok() {
        values.extend_from_slice(reader.variables());
        values.extend_from_slice(reader.outputs());
    }
    values
}

impl Sampling {
    pub fn new(every: Option<f64>, duration: f64) -> Result<Self, Trouble> {
        let refuse =
            |every: f64, problem: &str| Err(Trouble::Input(format!("--every is {}, {problem}", Rounded(every))));
        match every {
            Some(every) if !(every > 0.0 && every.is_finite()) => refuse(every, "but it must be positive and finite"),
            Some(every) if duration.is_finite() && duration / every > MOST_ROWS => {
                refuse(every, "which would give over a hundred million rows")
            }
            Some(interval) => Ok(Self { interval }),
            None => Ok(Self { interval: (duration / DEFAULT_INTERVALS).max(f64::MIN_POSITIVE) }),
        }
    }

    /// The last row is the end of the run, whether or not that is a multiple of the interval.
    fn rows<'a>(&self, record: &'a Record) -> impl Iterator<Item = (f64, Vec<f64>)> + use<'a> {
        let (mut reader, end) = (Reader::new(record), record.end_time());
        record
            .sample_times(self.interval)
            .take_while(move |&t| t < end)
            .chain([end])
            .map(move |t| (t, read(&mut reader, t)))
    }

    pub fn write_file(&self, path: &Path, record: &Record) -> Result<(), String> {
        sheet::replace(path, |file| self.write_csv(file, record))
    }

    /// Each number is written with the digits that give it back exactly. Names start with a letter, so none is a formula.
    fn write_csv(&self, file: File, record: &Record) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(file);
        writer.write_record(["t"].into_iter().chain(columns(record).map(|slot| slot.name)))?;
        for (t, values) in self.rows(record) {
            let cell =
                |(slot, value): (&Slot, f64)| word(slot, value).map_or_else(|| format!("{value:?}"), String::from);
            writer.write_record([format!("{t:?}")].into_iter().chain(columns(record).zip(values).map(cell)))?;
        }
        writer.flush()
    }

    pub fn write_table(&self, out: &mut dyn Write, record: &Record) -> io::Result<()> {
        let width = columns(record).map(|slot| slot.name.chars().count()).fold(16, usize::max);
        write!(out, "\n{:>16}", "t")?;
        columns(record).try_for_each(|slot| write!(out, " {:>width$}", slot.name))?;
        for (t, values) in self.rows(record) {
            write!(out, "\n{:>16}", Rounded(t))?;
            columns(record).zip(values).try_for_each(|(slot, value)| write!(out, " {:>width$}", show(slot, value)))?;
        }
        writeln!(out)
    }
}

//! A run as rows at even times.

use routh::__private::Slot;
use routh::__private::erased::{Reader, Record, Rounded};
use std::io::{self, Write};

const DEFAULT_INTERVALS: f64 = 1000.0;

/// More rows than this would fill a disk, and are taken for a slip.
const MOST_ROWS: f64 = 1e8;

/// The times of a table's rows.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub(super) interval: f64,
}

impl Sampling {
    /// The error gives the interval, and what is wrong with it.
    pub fn new(every: Option<f64>, duration: f64) -> Result<Self, String> {
        match every {
            Some(every) if !(every > 0.0 && every.is_finite()) => {
                Err(format!("{}, but it must be positive and finite", Rounded(every)))
            }
            Some(every) if duration.is_finite() && duration / every > MOST_ROWS => {
                Err(format!("{}, which would give over a hundred million rows", Rounded(every)))
            }
            Some(interval) => Ok(Self { interval }),
            None => Ok(Self::usual(duration)),
        }
    }

    /// For a run that was given this much time.
    pub fn usual(duration: f64) -> Self {
        Self { interval: (duration / DEFAULT_INTERVALS).max(f64::MIN_POSITIVE) }
    }

    /// The last is the end of the run, whether or not that is a multiple of the interval.
    fn times(self, record: &Record) -> impl Iterator<Item = f64> + use<> {
        let end = record.end_time();
        record.sample_times(self.interval).take_while(move |&t| t < end).chain([end])
    }

    /// Each time, and the value of each of the table's columns.
    pub fn rows(self, record: &Record) -> impl Iterator<Item = (f64, Vec<f64>)> {
        let mut reader = Reader::new(record);
        self.times(record).map(move |t| (t, reader.row(t)))
    }

    /// Names start with a letter, so none is a formula.
    pub(crate) fn write_csv(self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        let (mut writer, columns) = (csv::Writer::from_writer(out), record.table().columns());
        writer.write_record(["t"].into_iter().chain(columns.clone().map(|slot| slot.name)))?;
        for (t, values) in self.rows(record) {
            let cell =
                |(slot, value): (&Slot, f64)| slot.word(value).map_or_else(|| format!("{value:?}"), String::from);
            writer.write_record([format!("{t:?}")].into_iter().chain(columns.clone().zip(values).map(cell)))?;
        }
        writer.flush()
    }

    pub(crate) fn write_npy(self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        let shape = [self.times(record).count(), 1 + record.table().columns().count()];
        super::write_npy(shape, self.rows(record).flat_map(|(t, values)| [t].into_iter().chain(values)), out)
    }
}

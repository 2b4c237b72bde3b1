//! A run as rows at even times.

use routh::__private::erased::{Reader, Record, Rounded};
use routh::__private::{Slot, Table};
use std::io::{self, Write};

const DEFAULT_INTERVALS: f64 = 1000.0;

/// A larger table would fill a disk, and is taken for a slip.
const MOST_ROWS: f64 = 1e8;
const MOST_NUMBERS: f64 = 1e9;

/// The times of a table's rows.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub(super) interval: f64,
}

impl Sampling {
    /// For a run that is given this span of time. The error gives the interval, and what is wrong with it.
    pub fn new(every: Option<f64>, span: [f64; 2], table: &Table) -> Result<Self, String> {
        let Some(interval) = every else { return Ok(Self::usual(span)) };
        let (duration, columns) = (span[1] - span[0], 1 + table.columns().count());
        let trouble = match duration / interval {
            _ if !(interval > 0.0 && interval.is_finite()) => "but it must be positive and finite".into(),
            // Such a run is refused for itself.
            _ if !duration.is_finite() => return Ok(Self { interval }),
            rows if rows > MOST_ROWS => "which would give over a hundred million rows".into(),
            rows if rows * columns as f64 > MOST_NUMBERS => {
                format!("which would give over a billion numbers, in {columns} columns")
            }
            rows if rows > 2.0 * DEFAULT_INTERVALS && !Record::resolves(interval, span) => {
                "but that is lost in the rounding of the time".into()
            }
            _ => return Ok(Self { interval }),
        };
        Err(format!("{}, {trouble}", Rounded(interval)))
    }

    /// Likewise with the default interval.
    pub fn usual([start, until]: [f64; 2]) -> Self {
        Self { interval: ((until - start) / DEFAULT_INTERVALS).max(f64::MIN_POSITIVE) }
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

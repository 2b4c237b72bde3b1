//! The cases of `--vary`: every combination of some evenly spaced values.

use crate::arguments::{Setting, seed};
use crate::exit::Trouble;
use crate::given::{Cell, Column};
use crate::slots;
use routh::__private::{SlotKind, Table};

pub struct Grid {
    axes: Vec<Axis>,
    pub count: u64,
}

struct Axis {
    column: Column,
    count: u64,
    spacing: Spacing,
}

enum Spacing {
    Values { from: f64, to: f64, decimals: usize },
    Seeds { from: u64, step: i128 },
}

impl Grid {
    pub fn new<'a>(table: &'static Table, ranges: impl Iterator<Item = &'a Setting>) -> Result<Self, Trouble> {
        let mut grid = Self { axes: Vec::new(), count: 1 };
        for Setting { name, value } in ranges {
            let column = Column::named(table, name).map_err(Trouble::Input)?;
            let refuse =
                |hint: &str| Trouble::Input(format!("cannot vary `{name}` over `{}`: {hint}", value.escape_debug()));
            if grid.columns().any(|known| known.name() == name) {
                return Err(refuse("it is varied twice; keep one"));
            }
            let axis = Axis::new(column, value).map_err(|hint| refuse(&hint))?;
            grid.count =
                grid.count.checked_mul(axis.count).ok_or_else(|| refuse("there are too many cases to count"))?;
            grid.axes.push(axis);
        }
        Ok(grid)
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.axes.iter().map(|axis| &axis.column)
    }

    /// The last axis runs fastest.
    pub fn case(&self, index: u64) -> Vec<Cell> {
        let mut stride = self.count;
        let cell = |axis: &Axis| {
            stride /= axis.count;
            axis.cell(index / stride % axis.count)
        };
        self.axes.iter().map(cell).collect()
    }

    pub fn counts(&self) -> impl Iterator<Item = u64> {
        self.axes.iter().map(|axis| axis.count)
    }
}

impl Axis {
    fn new(column: Column, range: &str) -> Result<Self, String> {
        let [from, to, count] = range.split(':').collect::<Vec<_>>()[..] else {
            return Err("expected FROM:TO:COUNT, such as 0:1:11".into());
        };
        let count =
            crate::arguments::count(count).ok_or("the last part counts the values: a whole number from 1 up")?;
        let gaps = i128::from(count - 1).max(1);
        let spacing = match column {
            Column::Value(_, slot) => {
                let (from, to) = (slots::parse(slot, from)?, slots::parse(slot, to)?);
                if !(from.is_finite() && to.is_finite()) {
                    return Err("expected finite numbers".into());
                }
                let choices = (to - from).abs() + 1.0;
                if !matches!(slot.kind, SlotKind::Number) && (choices - 1.0) % gaps as f64 != 0.0 {
                    return Err(format!("it has {choices} values there, and none between them"));
                }
                Spacing::Values { from, to, decimals: decimals(from.abs().max(to.abs())) }
            }
            _ => {
                let (from, to) = (seed(from)?, seed(to)?);
                let span = i128::from(to) - i128::from(from);
                if span % gaps != 0 {
                    return Err(format!("seeds are whole numbers; there are {} from {from} to {to}", span.abs() + 1));
                }
                Spacing::Seeds { from, step: span / gaps }
            }
        };
        Ok(Self { column, count, spacing })
    }

    fn cell(&self, index: u64) -> Cell {
        match self.spacing {
            Spacing::Seeds { from, step } => Cell::Seed((i128::from(from) + step * i128::from(index)) as u64),
            Spacing::Values { from, to, .. } if index == 0 || from == to => Cell::Value(from),
            Spacing::Values { to, .. } if index == self.count - 1 => Cell::Value(to),
            Spacing::Values { from, to, decimals } => {
                let share = index as f64 / (self.count - 1) as f64;
                let value = from * (1.0 - share) + to * share;
                // A short decimal that is only rounding away is the one meant: 0.3, not 0.30000000000000004.
                let short: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
                let rounding = 2.0 * f64::EPSILON * from.abs().max(to.abs());
                Cell::Value(if (short - value).abs() <= rounding { short + 0.0 } else { value })
            }
        }
    }
}

/// The places after the point that give a number of this size 13 digits.
fn decimals(size: f64) -> usize {
    let exponent = format!("{size:e}").split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok());
    usize::try_from(12 - exponent.unwrap_or(0)).unwrap_or(0)
}

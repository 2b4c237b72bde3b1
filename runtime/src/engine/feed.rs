//! Drives an input from a table.

use super::Stop;
use super::changes::Changes;
use super::clock::rounding;
use super::diagnose::{Rounded, unknown};
use super::settings::InputTable;
use super::world::World;
use crate::Cause;
use crate::table::{Input, Table};
use alloc::{format, string::String, sync::Arc};

#[derive(Clone)]
pub struct Feed {
    input: &'static Input,
    rows: Arc<[(f64, f64)]>,
    /// Its index among the settings' tables.
    pub index: usize,
    /// How many rows have been reached.
    pub passed: usize,
}

impl Feed {
    pub fn new(table: &'static Table, given: &InputTable, index: usize) -> Result<Self, Stop> {
        let (name, rows) = (given.name.as_str(), &given.rows);
        let names = table.inputs.iter().map(|input| table.variables[input.variable].name);
        let input = table.input_named(name).ok_or_else(|| unknown("input", name, names))?;
        let refuse = |trouble: String| Err(Stop::new(Cause::InvalidInput, format!("the table of `{name}` {trouble}")));
        if rows.is_empty() {
            return refuse("has no rows".into());
        }
        if input.is_inertial {
            return refuse(format!(
                "has kinks, and a momentum depends on `der({name})`, so each would be a blow; \
                 let the input be an acceleration, and integrate it in states"
            ));
        }
        for (index, &(t, value)) in rows.iter().enumerate() {
            let (row, (last_time, last_value)) = ((Rounded(t), Rounded(value)), rows[index.saturating_sub(1)]);
            let trouble = match () {
                () if !(t.is_finite() && value.is_finite()) => "which is not finite",
                () if t < last_time => "which is earlier than the row before it",
                () if input.ramp.is_none() && value != 0.0 && value != 1.0 => "but the input is true or false",
                () if t > last_time && !((value - last_value) / (t - last_time)).is_finite() => {
                    "which is too steep to reach"
                }
                () => continue,
            };
            return refuse(format!("has ({}, {}) at index {index}, {trouble}", row.0, row.1));
        }
        Ok(Self { input, rows: rows.clone(), index, passed: 0 })
    }

    pub fn variable(&self) -> usize {
        self.input.variable
    }

    /// The time of the next row.
    #[inline]
    pub fn next(&self) -> f64 {
        self.rows.get(self.passed).map_or(f64::INFINITY, |row| row.0)
    }

    /// Adds the changes that the rows up to now ask for.
    pub fn catch_up(&mut self, world: &World, changes: &mut Changes) {
        let now = world.t + rounding(world.t, 0.0);
        if self.next() > now {
            return;
        }
        self.passed += self.rows[self.passed..].partition_point(|row| row.0 <= now);
        let ((origin, value), moving) = (self.rows[self.passed - 1], world.y.len());
        changes.set(world, self.input.variable, value);
        if let Some(ramp) = self.input.ramp {
            let slope = self.rows.get(self.passed).map_or(0.0, |next| (next.1 - value) / (next.0 - origin));
            changes.set(world, moving + ramp, slope);
            changes.set(world, moving + ramp + 1, if slope == 0.0 { 0.0 } else { origin });
        }
    }
}

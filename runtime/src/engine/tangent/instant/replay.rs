//! Does to a point what the run has done to its state.

use crate::engine::tangent::mechanics::Mechanics;
use crate::engine::tangent::point::{Constants, Point, present_value};
use crate::engine::tangent::strand::seeded;
use crate::engine::tangent::trace::{Act, Trace};
use crate::engine::tangent::{Direction, Feed, Seed};
use crate::kernel::Inputs;
use crate::scalar::{Jet, Scalar};
use crate::table::Table;
use alloc::vec::Vec;

/// All that an act needs beside its point.
pub struct Stage<'a> {
    pub trace: &'a Trace,
    pub feeds: &'a [Feed],
    pub mechanics: &'a mut Mechanics,
    pub constants: &'a Constants,
    pub directions: &'a [Direction],
    /// The point before each act so far.
    pub earlier: &'a [Point],
    pub scratch: &'a mut Vec<Jet>,
}

impl Stage<'_> {
    pub fn replay(&mut self, act: usize, point: &mut Point) {
        match &self.trace.acts[act] {
            Act::Round { strikes, share, .. } => {
                self.mechanics.strike(&self.trace.strikes[strikes.clone()], *share, point, self.constants);
            }
            Act::Body { handler, arguments, moment } => {
                self.run_body(*handler, &self.trace.arguments[arguments.clone()], *moment, point)
            }
            Act::Rows(reached) => {
                self.trace.rows[reached.clone()]
                    .iter()
                    .for_each(|(table, rows)| self.feed(*table, rows.end - 1, point));
            }
            Act::Rejoin => self.mechanics.rejoin(point, self.constants),
            Act::Jolt(_) | Act::Controller => {}
        }
    }

    fn run_body(&mut self, handler: usize, arguments: &[f64], moment: usize, point: &mut Point) {
        let (table, scratch) = (self.mechanics.table, &mut *self.scratch);
        let described = &table.handlers[handler];
        scratch.clear();
        scratch.extend(arguments.iter().copied().map(Jet::constant));
        let is_recalled = |act: &Act| matches!(act, Act::Round { moment: own, .. } if *own == moment);
        if let Some(before) = self.trace.acts.iter().position(is_recalled).and_then(|act| self.earlier.get(act)) {
            for (argument, &variable) in
                scratch[arguments.len() - described.recalls.len()..].iter_mut().zip(described.recalls)
            {
                argument.slopes = present_value(table, before, variable).slopes;
            }
        }
        scratch.resize(arguments.len() + 1 + described.assigns.len(), Jet::ZERO);
        let (extra, results) = scratch.split_at_mut(arguments.len());
        (self.mechanics.kernels.bodies)(
            &Inputs { extra, group: handler, ..point.at(self.constants).inputs() },
            results,
        );
        described.assigns.iter().zip(&results[1..]).for_each(|(&variable, &value)| point.values[variable] = value);
    }

    /// Puts an input on the line from a row to the next.
    fn feed(&self, table: usize, row: usize, point: &mut Point) {
        let (input, rows) = &self.feeds[table];
        let numbers = |row: usize| {
            let &(t, value) = rows.get(row)?;
            let seeds = [(Seed::RowTime { table, row }, t), (Seed::RowValue { table, row }, value)];
            Some(seeds.map(|(seed, own)| seeded(self.directions, seed, own)))
        };
        let Some([origin, value]) = numbers(row) else { return };
        point.values[input.variable] = value;
        if let Some(ramp) = input.ramp.map(|own| point.moving + own) {
            point.values[ramp] = numbers(row + 1).map_or(Jet::ZERO, |[t, next]| (next - value) / (t - origin));
            point.values[ramp + 1] = origin;
        }
    }
}

/// The places that a point takes from the run. It keeps its own ramps, which may have a slope where the run's are level.
pub fn shared_places(table: &Table, width: usize) -> Vec<usize> {
    let mut is_own = alloc::vec![false; width];
    for (input, ramp) in table.inputs.iter().filter_map(|input| Some((input, table.moving + input.ramp?))) {
        (is_own[input.variable], is_own[ramp], is_own[ramp + 1]) = (true, true, true);
    }
    (0..width).filter(|&place| !is_own[place]).collect()
}

//! Runs that take their steps side by side.
//!
//! Each has a driver of its own, which finds its events and keeps its record as it would alone. Only the costly part of a
//! step, its series, is worked out for all at once. So a lane that meets an event needs no care, and the results do not
//! depend on which runs travel together.

use crate::engine::Outcome;
use crate::engine::driver::Underway;
use crate::engine::integrator::{HIGHEST_ORDER, Layout, Wish};
use crate::kernel::{Function, Inputs};
use crate::scalar::{PACKED, Pack};
use crate::table::Table;
use alloc::{boxed::Box, vec, vec::Vec};

/// Fewer runs than this are faster one by one.
const LEAST_COMPANY: usize = 3;

pub struct Convoy {
    expand: Function<Pack>,
    /// Each run with its case's index.
    lanes: [Option<(usize, Box<Underway>)>; PACKED],
    units: Pack,
    origins: Vec<Pack>,
    prepared: Vec<Pack>,
    rows: Vec<Pack>,
}

impl Convoy {
    pub fn new(table: &Table, expand: Function<Pack>) -> Self {
        let (layout, zeros) = (Layout::of(table), |length| vec![Pack::default(); length]);
        Self {
            expand,
            lanes: Default::default(),
            units: Pack::default(),
            origins: zeros(layout.origin),
            prepared: zeros(table.prepared),
            rows: zeros(HIGHEST_ORDER * layout.row),
        }
    }

    /// Runs all that `begin` gives, and hands each outcome to `finish` with its index.
    pub fn run(
        &mut self,
        begin: &mut dyn FnMut() -> Option<(usize, Result<Box<Underway>, Box<Outcome>>)>,
        finish: &mut dyn FnMut(usize, Outcome),
    ) {
        let mut has_more = true;
        loop {
            let mut order = 0;
            for lane in 0..PACKED {
                loop {
                    if let Some((_, run)) = &mut self.lanes[lane] {
                        if let Some(Wish { origin, unit, order: own }) = run.go_until_wish() {
                            write_lane(&mut self.origins, lane, origin);
                            (self.units.0[lane], order) = (unit, order.max(own));
                            break;
                        }
                        self.lanes[lane].take().into_iter().for_each(|(index, run)| finish(index, run.into_outcome()));
                    }
                    match has_more.then(&mut *begin).flatten() {
                        Some((index, Ok(run))) => {
                            write_lane(&mut self.prepared, lane, run.prepared());
                            self.lanes[lane] = Some((index, run));
                        }
                        Some((index, Err(outcome))) => finish(index, *outcome),
                        None => break has_more = false,
                    }
                }
            }
            if !has_more && self.lanes.iter().flatten().count() < LEAST_COMPANY {
                break;
            }
            self.step(order);
        }
        for (index, mut run) in self.lanes.iter_mut().filter_map(Option::take) {
            while run.turn() {}
            finish(index, run.into_outcome());
        }
    }

    fn step(&mut self, order: usize) {
        let Self { expand, lanes, units, origins, prepared, rows } = self;
        expand(&Inputs { t: *units, y: &[], held: origins, prepared, extra: &[], group: order }, rows);
        // All are supplied first, so that no step waits for the stores that it reads.
        for (lane, own) in lanes.iter_mut().enumerate() {
            own.iter_mut().for_each(|(_, run)| run.supply(rows, lane));
        }
        lanes.iter_mut().flatten().for_each(|(_, run)| _ = run.turn());
    }
}

#[inline]
fn write_lane(packs: &mut [Pack], lane: usize, values: &[f64]) {
    packs.iter_mut().zip(values).for_each(|(pack, &value)| pack.0[lane] = value);
}

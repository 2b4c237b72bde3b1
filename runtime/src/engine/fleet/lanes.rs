//! Runs that take their steps side by side.
//!
//! Each has a driver of its own, which finds its events and keeps its record as it would alone. The costly part of a step,
//! its series, is worked out for all at once, and so is the whole step of those that can meet nothing. So a lane with an
//! event needs no care, and the results do not depend on which runs travel together.

use crate::cpu::dispatch_widest;
use crate::engine::Outcome;
use crate::engine::driver::Underway;
use crate::engine::integrator::{Glide, HIGHEST_ORDER, Layout, Try, Wish};
use crate::kernel::{Function, Inputs};
use crate::scalar::{PACKED, Pack, write_lane};
use crate::table::Table;
use alloc::{boxed::Box, vec, vec::Vec};

/// Fewer runs than this are faster one by one.
const LEAST_COMPANY: usize = 3;

/// The next run, with its case's index.
type Begin<'a> = dyn FnMut() -> Option<(usize, Result<Box<Underway>, Box<Outcome>>)> + 'a;

struct Lane {
    index: usize,
    run: Box<Underway>,
    order: usize,
    /// How many steps it has glided since its driver last saw it, and how many it may.
    glided: usize,
    most: usize,
}

pub struct Convoy {
    expand: Function<Pack>,
    lanes: [Option<Lane>; PACKED],
    glide: Glide,
    rows: Vec<Pack>,
    has_more: bool,
}

impl Convoy {
    pub fn new(table: &'static Table, [origin, expand]: [Function<Pack>; 2]) -> Self {
        let rows = vec![Pack::default(); HIGHEST_ORDER * Layout::of(table).wide_row];
        Self { expand, lanes: Default::default(), glide: Glide::new(table, origin), rows, has_more: true }
    }

    /// Runs all that `begin` gives, and hands each outcome to `finish` with its index.
    pub fn run(mut self, begin: &mut Begin<'_>, finish: &mut dyn FnMut(usize, Outcome)) {
        loop {
            for lane in 0..PACKED {
                if self.lanes[lane].as_ref().is_none_or(|own| own.glided == 0) {
                    self.fill(lane, begin, finish);
                }
            }
            if !self.has_more && self.lanes.iter().flatten().count() < LEAST_COMPANY {
                break;
            }
            self.step();
        }
        for (lane, own) in self.lanes.into_iter().enumerate() {
            let Some(mut own) = own else { continue };
            own.alight(&self.glide, lane);
            while own.run.turn() {}
            finish(own.index, own.run.into_outcome());
        }
    }

    /// Brings a lane's run to its next series, or else puts another in its place.
    #[inline]
    fn fill(&mut self, lane: usize, begin: &mut Begin<'_>, finish: &mut dyn FnMut(usize, Outcome)) {
        loop {
            if let Some(own) = &mut self.lanes[lane] {
                if let Some(Wish { origin, unit, order }) = own.run.go_until_wish() {
                    write_lane(&mut self.glide.now.origin, lane, origin);
                    (self.glide.now.unit.0[lane], own.order) = (unit, order);
                    return own.most = own.run.board(&mut self.glide, lane);
                }
                self.lanes[lane].take().into_iter().for_each(|own| finish(own.index, own.run.into_outcome()));
            }
            match self.has_more.then(&mut *begin).flatten() {
                Some((index, Ok(run))) => {
                    write_lane(&mut self.glide.prepared, lane, run.prepared());
                    self.lanes[lane] = Some(Lane { index, run, order: 0, glided: 0, most: 0 });
                }
                Some((index, Err(outcome))) => finish(index, *outcome),
                None => return self.has_more = false,
            }
        }
    }

    fn step(&mut self) {
        let Self { expand, lanes, glide, rows, .. } = self;
        let order = lanes.iter().flatten().fold(0, |order, own| own.order.max(order));
        let Glide { now, prepared, .. } = &*glide;
        expand(&Inputs { t: now.unit, y: &[], held: &now.origin, prepared, extra: &[], group: order }, rows);
        let may_glide = |own: &Lane| own.glided < own.most && own.order == order;
        let is_any = lanes.iter().flatten().any(may_glide);
        let stands = if is_any { dispatch_widest(Try { glide, rows, order }) } else { [false; PACKED] };
        // All are supplied first, so that no step waits for the stores that it reads.
        for (lane, own) in lanes.iter_mut().enumerate() {
            match own {
                Some(own) if stands[lane] && may_glide(own) => own.glided += 1,
                Some(own) => {
                    own.alight(glide, lane);
                    own.run.supply(rows, lane);
                }
                None => {}
            }
        }
        lanes.iter_mut().flatten().filter(|own| own.glided == 0).for_each(|own| _ = own.run.turn());
        if is_any {
            core::mem::swap(&mut glide.now, &mut glide.next);
        }
    }
}

impl Lane {
    #[inline]
    fn alight(&mut self, glide: &Glide, lane: usize) {
        if self.glided > 0 {
            self.run.alight(glide, lane, core::mem::take(&mut self.glided));
        }
    }
}

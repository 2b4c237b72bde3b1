//! Makes room in the record for what the rest of the run would add at its pace so far.
//!
//! Growing by doubling would copy the record again and again, and touch twice the memory. Where a forecast's room cannot be had,
//! each list grows as usual.

use super::{DENSE_SETS, Journal};
use crate::engine::integrator::LANES;
use crate::engine::sliding::reserved_slides;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

/// A list of this length grows by its forecast.
const FORECAST_LENGTHS: RangeInclusive<usize> = 64..=1 << 14;

/// By no more than these factors. Events often come in bursts, so their pace tells less.
const MOST_GROWTH_OF_STEPS: f64 = 128.0;
const MOST_GROWTH_OF_EVENTS: f64 = 16.0;

#[inline]
fn is_due<T>(list: &Vec<T>) -> bool {
    list.len() == list.capacity() && FORECAST_LENGTHS.contains(&list.len())
}

impl Journal {
    #[inline]
    pub(super) fn make_room_for_step(&mut self, now: f64) {
        if is_due(&self.record.steps) {
            self.grow_steps(now);
        }
    }

    #[inline]
    pub(super) fn make_room_for_event(&mut self, now: f64) {
        if is_due(&self.record.entries) {
            self.grow_events(now);
        }
    }

    /// How much more a list of a given length is likely to need.
    fn forecast(&self, now: f64, most_growth: f64) -> impl Fn(usize) -> usize + use<> {
        let factor = (1.25 * (self.horizon - now) / (now - self.record.start_time)).clamp(0.5, most_growth);
        move |length| (factor * length as f64) as usize
    }

    #[cold]
    fn grow_steps(&mut self, now: f64) {
        let (more, record) = (self.forecast(now, MOST_GROWTH_OF_STEPS), &mut self.record);
        let (steps, sets) = (more(record.steps.len()), record.table().moving.div_ceil(LANES));
        let dense =
            more(record.coefficients.len()).min(DENSE_SETS.saturating_sub(record.coefficients.len()) + steps * sets);
        _ = record.steps.try_reserve_exact(steps);
        _ = record.coefficients.try_reserve(dense);
        _ = record.held.try_reserve(more(record.held.len()));
        _ = record.tickers.try_reserve(more(record.tickers.len()));
    }

    #[cold]
    fn grow_events(&mut self, now: f64) {
        let (more, record) = (self.forecast(now, MOST_GROWTH_OF_EVENTS), &mut self.record);
        _ = record.entries.try_reserve_exact(more(record.entries.len()));
        _ = record.moments.try_reserve(more(record.moments.len()));
        _ = record.moment_totals.try_reserve(more(record.moment_totals.len()));
    }

    /// Makes room for this many events, so that they allocate nothing when they come.
    pub fn reserve(&mut self, events: usize) {
        let (record, moments) = (&mut self.record, 2 * events + 2);
        record.entries.reserve(events);
        record.moments.reserve(moments * record.width());
        record.moment_totals.reserve(moments);
        record.contacts.reserve(events);
        record.blends.reserve(reserved_slides(&record.system), record.system.table.switches.len());
    }
}

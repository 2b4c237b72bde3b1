//! Makes room in the record for what the rest of the run would add at its pace so far.
//!
//! Growing by doubling would copy the record again and again, and touch twice the memory. Where a forecast's room cannot be had,
//! each list grows as usual. A long list instead grows ahead of need, where a refusal can still be reported.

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

/// A run reviews its memory each time that it has taken so many more bytes.
pub const STRIDE: usize = 8 << 20;

/// Less than this is not worth the system calls.
pub const FIRST_REVIEW: usize = 4 * STRIDE;

/// No forecast claims more for one list, since the runs of an ensemble claim theirs together.
const LARGEST_FORECAST: usize = 4 * STRIDE;

/// A run leaves the system at most this much, for the other threads and for the files that are written of it.
const MOST_SPARE: usize = 256 << 20;

/// Whether a list is short, or has been given room for well over a stride.
pub fn keep_ahead<T>(list: &mut Vec<T>) -> bool {
    let wanted = 2 * STRIDE / size_of::<T>();
    list.len() < wanted / 4
        || list.capacity() - list.len() >= wanted
        || list.try_reserve_exact(wanted + list.len() / 4).is_ok()
}

/// Whether the system could give `needed` bytes, and a margin for a run that holds `held`. The memory is never touched.
pub fn has_spare_memory(held: usize, needed: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_given = probe.try_reserve_exact(needed.saturating_add(held.saturating_mul(4).min(MOST_SPARE))).is_ok();
    // An allocation that nothing uses may be optimized away.
    core::hint::black_box(&probe);
    is_given
}

fn claim<T>(list: &mut Vec<T>, more: usize) {
    _ = list.try_reserve(more.min(LARGEST_FORECAST / size_of::<T>()));
}

/// For a list whose length tells when the next forecast is due.
fn claim_exactly<T>(list: &mut Vec<T>, more: usize) {
    _ = list.try_reserve_exact(more.min(LARGEST_FORECAST / size_of::<T>()));
}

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
        let (held, tickers) = (more(record.held.len()), more(record.tickers.len()));
        claim_exactly(&mut record.steps, steps);
        claim(&mut record.coefficients, dense);
        claim(&mut record.held, held);
        claim(&mut record.tickers, tickers);
    }

    #[cold]
    fn grow_events(&mut self, now: f64) {
        let (more, record) = (self.forecast(now, MOST_GROWTH_OF_EVENTS), &mut self.record);
        let [entries, moments, totals] =
            [record.entries.len(), record.moments.len(), record.moment_totals.len()].map(more);
        claim_exactly(&mut record.entries, entries);
        claim(&mut record.moments, moments);
        claim(&mut record.moment_totals, totals);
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

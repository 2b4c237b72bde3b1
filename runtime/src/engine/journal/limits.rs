//! The limits on a run's steps, events and memory.
//!
//! A long record is *reviewed* each time that it has grown by a stride. Room for the next stride is claimed there, so a
//! system that has none ends the run with a failure, and never the program.

use super::Journal;
use super::room::{FIRST_REVIEW, STRIDE, has_spare_memory, keep_ahead};
use crate::Cause;
use crate::engine::diagnose::{self, Rounded};
use crate::engine::integrator::{LANES, Lanes};
use crate::engine::record::{Entry, Record, Source, Step, Totals};
use crate::engine::{Settings, Stop, Watcher};
use crate::table::Table;
use alloc::{format, string::String, vec::Vec};

/// Unless told otherwise, a run stops at these counts, or once its steps and events take this many bytes.
pub const STEPS: usize = 10_000_000;
const EVENTS: usize = 1_000_000;
const BYTES: usize = 1 << 30;

/// Fixed steps come on top of that, up to this many, whose path may take so many GiB.
const FIXED_STEPS: f64 = 1e9;
const LARGEST_FIXED_PATH: f64 = 4.0;

/// What ends a run before its count of steps does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brake {
    /// The record has reached its default size.
    Size,
    /// The system has no more memory for it.
    Memory,
    Watcher,
}

#[derive(Clone)]
pub struct Limits {
    pub brake: Option<Brake>,
    pub watcher: Option<Watcher>,
    /// The length of a step, if the user has fixed it and has set no limit on steps.
    pub fixed_step: Option<f64>,
    most_bytes: usize,
    max_events: usize,
    /// What one event takes, and whether that counts towards `most_bytes`.
    event_bytes: usize,
    counts_events: bool,
    /// The size of the steps, and the number of events, at which the next review is due.
    bytes_at_review: usize,
    pub(super) events_at_review: usize,
}

impl Limits {
    pub(super) fn new(record: &Record, settings: &Settings) -> Self {
        // Two moments, and two more in the typed event.
        let event_bytes = size_of::<Entry>() + 4 * (size_of::<Totals>() + size_of::<f64>() * record.width());
        let max_events = settings.max_events.unwrap_or(EVENTS.min(BYTES / event_bytes));
        Self {
            brake: None,
            watcher: settings.watcher,
            fixed_step: settings.method.fixed_step().filter(|_| settings.max_steps.is_none()),
            most_bytes: if settings.max_steps.is_some() { usize::MAX } else { BYTES },
            max_events,
            event_bytes,
            counts_events: settings.max_events.is_none(),
            bytes_at_review: FIRST_REVIEW,
            events_at_review: max_events.min(FIRST_REVIEW / event_bytes),
        }
    }
}

impl Journal {
    /// The default limits come on top of the fixed steps that this duration takes.
    #[inline]
    pub fn allow_fixed_steps(&mut self, duration: f64) {
        if let Some(count) = self.limits.fixed_step.map(|step| duration / step) {
            self.max_steps = STEPS.saturating_add(count as usize);
            self.limits.most_bytes = BYTES.saturating_add((count * fixed_step_bytes(self.record.table())) as usize);
        }
    }

    /// Call this after each step or leg.
    #[inline]
    pub(super) fn check_limits(&mut self, now: f64) {
        if self.keeps_steps && self.record.step_bytes() > self.limits.bytes_at_review {
            self.review_steps();
        }
        if self.limits.watcher.is_some_and(|goes_on| !goes_on(now)) {
            self.pull(Brake::Watcher);
        }
    }

    #[cold]
    fn pull(&mut self, brake: Brake) {
        (self.limits.brake, self.max_steps) = (Some(brake), 0);
    }

    #[cold]
    fn review_steps(&mut self) {
        let (bytes, events) = (self.record.step_bytes(), self.event_bytes());
        self.limits.bytes_at_review = bytes.saturating_add(STRIDE);
        let counted = if self.limits.counts_events { bytes + events } else { bytes };
        // A leg finds its clocks by an index of 32 bits.
        if counted > self.limits.most_bytes || self.record.tickers.len() > u32::MAX as usize / 2 {
            self.pull(Brake::Size);
        } else if !self.claim_stride() {
            self.pull(Brake::Memory);
        }
    }

    /// Says whether one more event, from `source`, may be logged.
    #[cold]
    pub(super) fn review_events(&mut self, source: Source) -> Result<(), Stop> {
        let (count, &Limits { max_events, event_bytes, .. }) = (self.record.entries.len(), &self.limits);
        if count < max_events && self.claim_stride() {
            self.limits.events_at_review = max_events.min(count + STRIDE.div_ceil(event_bytes));
            return Ok(());
        }
        let sources = self.record.entries.iter().rev().take(8).map(|entry| entry.source).chain([source]);
        let mut recent: Vec<_> = sources.map(|source| source.name(self.record.table())).collect();
        recent.sort_unstable();
        recent.dedup();
        let names = diagnose::list(recent);
        let message = match count < max_events {
            true => format!("the system has no memory for more than {count} events, lately at {names}"),
            false => format!("more than {max_events} events, lately at {names}; `max_events` raises the limit"),
        };
        Err(Stop::new(Cause::EventLimit, message))
    }

    fn event_bytes(&self) -> usize {
        self.record.entries.len().saturating_mul(self.limits.event_bytes)
    }

    /// Whether the record has room for another stride, and the system still has some for the typed events and all else.
    fn claim_stride(&mut self) -> bool {
        let (events, record) = (self.event_bytes(), &mut self.record);
        keep_ahead(&mut record.steps)
            && keep_ahead(&mut record.coefficients)
            && keep_ahead(&mut record.epochs)
            && keep_ahead(&mut record.switches)
            && keep_ahead(&mut record.held)
            && keep_ahead(&mut record.tickers)
            && keep_ahead(&mut record.contacts)
            && record.blends.keep_ahead()
            && keep_ahead(&mut record.entries)
            && keep_ahead(&mut record.moments)
            && keep_ahead(&mut record.moment_totals)
            && has_spare_memory(record.step_bytes().saturating_add(events), events / 2)
    }
}

/// Refuses more fixed steps than a run takes with no limit of the user's.
pub fn check_fixed_steps(table: &Table, step: f64, duration: f64, keeps_path: bool) -> Result<(), String> {
    let count = duration / step;
    let gibibytes = count * fixed_step_bytes(table) / f64::from(1 << 30);
    if keeps_path && gibibytes > LARGEST_FIXED_PATH {
        let fix = "`without_path` keeps no steps, and `max_steps` lifts this check";
        return Err(format!("the path of {count:.0} symplectic steps would take {gibibytes:.1} GiB; {fix}"));
    }
    if count > FIXED_STEPS {
        return Err(format!("{} symplectic steps are over a billion; `max_steps` lifts this check", Rounded(count)));
    }
    Ok(())
}

/// What the record of one fixed step takes, which is a cubic.
fn fixed_step_bytes(table: &Table) -> f64 {
    (size_of::<Step>() + 4 * table.moving.div_ceil(LANES) * size_of::<Lanes>()) as f64
}

//! Writes the record as a run goes, and keeps it within its limits.

use super::contact::Contact;
use super::integrator::{LANES, Lanes, Path};
use super::record::{Entry, Record, Source, Step, Totals};
use super::world::World;
use super::{Settings, Stop, diagnose};
use crate::table::Power;
use crate::{Cause, EventKind};
use alloc::{format, vec, vec::Vec};

/// Unless told otherwise, a run stops at these counts, or before its steps or its events take this many bytes.
const STEPS: usize = 10_000_000;
const EVENTS: usize = 1_000_000;
const BYTES: usize = 1 << 30;

const RESERVED_STEPS: usize = 1 << 18;

/// Once the steps' polynomials take this much, each further step with no closed gap keeps only its start. That is an
/// eighth of the memory, whose first touch would cost about as much as the step.
const DENSE_SETS: usize = (4 << 20) / size_of::<Lanes>();

#[derive(Clone)]
pub struct Journal {
    pub totals: Totals,
    pub max_steps: usize,
    most_bytes: usize,
    max_events: usize,
    pub record: Record,
    /// Whether the steps are kept, and not only the events.
    pub keeps_steps: bool,
    has_begun: bool,
    round: Round,
}

/// The latest round of impacts: where its entries begin, and the moments on either side of it.
#[derive(Clone, Copy, Default)]
struct Round {
    first_entry: usize,
    before: usize,
    after: Option<usize>,
}

impl Journal {
    pub fn new(world: &World, settings: &Settings) -> Self {
        let record = Record {
            system: world.system.clone(),
            tolerance: world.accuracy.attainable(),
            start_time: world.t,
            end_time: world.t,
            steps: Vec::new(),
            coefficients: Vec::new(),
            epochs: Vec::new(),
            held: Vec::new(),
            stopped: None,
            contacts: Vec::new(),
            entries: Vec::new(),
            moments: Vec::new(),
            moment_totals: Vec::new(),
            energies: vec![0.0; world.system.table.powers.len()],
        };
        // Two moments, and two more in the typed event.
        let event_bytes = size_of::<Entry>() + 4 * (size_of::<Totals>() + size_of::<f64>() * record.width());
        let mut journal = Self {
            totals: Totals::default(),
            max_steps: settings.max_steps.unwrap_or(STEPS),
            most_bytes: if settings.max_steps.is_some() { usize::MAX } else { BYTES },
            max_events: settings.max_events.unwrap_or(EVENTS.min(BYTES / event_bytes)),
            record,
            keeps_steps: true,
            has_begun: false,
            round: Round::default(),
        };
        journal.begin_again(world, &[]);
        journal
    }

    /// Forgets all but the totals, and starts the record at the present.
    pub fn begin_again(&mut self, world: &World, lasting: &[Contact]) {
        let record = &mut self.record;
        (record.start_time, record.end_time, record.stopped) = (world.t, world.t, None);
        record.steps.clear();
        record.coefficients.clear();
        record.epochs.clear();
        record.held.clear();
        record.contacts.clear();
        record.entries.clear();
        record.moments.clear();
        record.moment_totals.clear();
        self.moment(world);
        self.begin_epoch(world, lasting);
    }

    /// Makes room for the short steps between this many ticks, so that the record is not copied as it grows.
    pub fn reserve_ticks(&mut self, ticks: usize) {
        let (record, steps) =
            (&mut self.record, ticks.saturating_add(ticks / 8).min(self.max_steps).min(RESERVED_STEPS));
        // A run that ends early never touches the rest, and where there is no room the record grows as usual.
        _ = record.steps.try_reserve(steps);
        _ = record.coefficients.try_reserve(steps * record.table().moving.div_ceil(LANES) + DENSE_SETS);
        _ = record.epochs.try_reserve(steps);
        _ = record.held.try_reserve(steps * record.system.held.len());
    }

    /// Makes room for this many events, so that they allocate nothing when they come.
    pub fn reserve(&mut self, events: usize) {
        let (record, moments) = (&mut self.record, 2 * events + 2);
        record.entries.reserve(events);
        record.moments.reserve(moments * record.width());
        record.moment_totals.reserve(moments);
        record.contacts.reserve(events);
    }

    /// Whether the run has left its start.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Keeps the present state, and returns its index.
    pub fn moment(&mut self, world: &World) -> usize {
        world.append_to(&mut self.record.moments);
        self.record.moment_totals.push(self.totals);
        self.record.moment_totals.len() - 1
    }

    /// Forgets the moments from `first` on, unless an event has need of them.
    pub fn drop_unused(&mut self, first: usize) {
        if self.record.entries.last().is_none_or(|entry| entry.after < first) {
            self.record.moments.truncate(first * self.record.width());
            self.record.moment_totals.truncate(first);
        }
    }

    /// Books the change of the energy from `before` as a step, and says whether there was any.
    pub fn book_step(&mut self, world: &mut World, before: f64) -> Result<bool, Stop> {
        let step = world.energy().total() - before;
        if !step.is_finite() {
            return Err(diagnose::not_finite(&world.system, world.t, &world.y, None));
        }
        self.totals.switched += step;
        Ok(step != 0.0)
    }

    pub fn log(
        &mut self,
        world: &World,
        kind: EventKind,
        source: Source,
        before: usize,
        after: usize,
    ) -> Result<(), Stop> {
        let entries = &mut self.record.entries;
        if entries.len() >= self.max_events {
            let mut recent: Vec<_> = entries
                .iter()
                .rev()
                .take(8)
                .map(|entry| entry.source)
                .chain([source])
                .map(|source| source.name(world.system.table))
                .collect();
            recent.sort_unstable();
            recent.dedup();
            let (limit, names) = (self.max_events, diagnose::list(recent));
            return Err(Stop::new(
                Cause::EventLimit,
                format!("more than {limit} events, lately at {names}; `max_events` raises the limit"),
            ));
        }
        entries.push(Entry { time: world.t, kind, source, before, after, steps: self.record.steps.len() });
        Ok(())
    }

    pub fn begin_round(&mut self, world: &World) {
        self.round = Round { first_entry: self.record.entries.len(), before: self.moment(world), after: None };
    }

    /// Logs an impact, unless the round has one at this barrier already.
    pub fn log_impact(&mut self, world: &World, source: Source) -> Result<(), Stop> {
        let Round { first_entry, before, .. } = self.round;
        if self.record.entries[first_entry..].iter().any(|entry| entry.source == source) {
            return Ok(());
        }
        self.log(world, EventKind::Impact, source, before, before)
    }

    /// Makes the present state the result of the latest round of impacts, in place of any earlier one.
    pub fn amend_last_impacts(&mut self, world: &World) {
        if let Some(outdated) = self.round.after.filter(|&after| after + 1 == self.record.moment_totals.len()) {
            self.record.moments.truncate(outdated * self.record.width());
            self.record.moment_totals.truncate(outdated);
        }
        let after = self.moment(world);
        self.round.after = Some(after);
        self.record.entries[self.round.first_entry..].iter_mut().for_each(|entry| entry.after = after);
    }

    /// Begins an epoch, if anything differs from the last.
    pub fn hold(&mut self, world: &World, lasting: &[Contact]) {
        let (record, held) = (&self.record, &world.system.held);
        let is_same = || {
            let last = &record.held[record.held.len() - held.len()..];
            last.iter().zip(held).all(|(a, b)| a.to_bits() == b.to_bits())
                && record.contacts[record.epochs[record.epochs.len() - 1].clone()] == *lasting
        };
        if self.keeps_steps && !is_same() {
            self.begin_epoch(world, lasting);
        }
    }

    fn begin_epoch(&mut self, world: &World, lasting: &[Contact]) {
        let (first, record) = (self.record.contacts.len(), &mut self.record);
        record.held.extend_from_slice(&world.system.held);
        record.contacts.extend_from_slice(lasting);
        record.epochs.push(first..first + lasting.len());
    }

    /// Whether the next step would be kept whole even with no closed gap.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.keeps_steps && self.record.coefficients.len() < DENSE_SETS
    }

    /// Keeps a step. `energies` are the integrals over it of the table's powers, and then of the contacts' if any.
    pub fn add_step(&mut self, path: &Path, follows_tick: bool, is_in_contact: bool, energies: &[f64]) {
        let terms = if is_in_contact || self.is_dense() { path.terms() } else { 1 };
        let (table, record) = (self.record.table(), &mut self.record);
        self.has_begun = true;
        if self.keeps_steps {
            record.steps.push(Step {
                start: path.start,
                length: path.length,
                epoch: record.epochs.len() - 1,
                first_term: record.coefficients.len(),
                terms: terms as u8,
                follows_tick,
                totals: self.totals,
            });
            path.append_to(table.moving, terms, &mut record.coefficients);
            if record.step_bytes() > self.most_bytes {
                self.max_steps = self.max_steps.min(record.steps.len());
            }
        }
        for ((power, total), energy) in table.powers.iter().zip(&mut record.energies).zip(energies) {
            *total += energy;
            *(if let Power::Work = power { &mut self.totals.work } else { &mut self.totals.dissipated }) += energy;
        }
        self.totals.work += energies.get(table.powers.len()).unwrap_or(&0.0);
    }

    /// Undoes [`Self::finish`].
    pub fn reopen(&mut self) {
        self.drop_unused(self.record.moment_totals.len() - 1);
    }

    /// Ends the record at the present.
    pub fn finish(&mut self, world: &World) {
        self.moment(world);
        self.record.end_time = world.t;
    }
}

//! Writes the record as a run goes, and keeps it within its limits.

mod limits;
mod room;

pub use limits::{Brake, check_fixed_steps};
pub use room::{FIRST_REVIEW, STRIDE, has_spare_memory, keep_ahead};

use super::contact::Contact;
use super::cruise::Voyage;
use super::integrator::{Kind, LANES, Lanes, Path};
use super::record::{Entry, Record, Source, Step, Totals};
use super::sliding::History;
use super::tangent::Trace;
use super::world::World;
use super::{Settings, Stop, diagnose};
use crate::{EventKind, Method};
use alloc::{boxed::Box, vec, vec::Vec};
use limits::Limits;

/// Once the steps' polynomials take this much, each further step with no closed gap or slide keeps only its start. That is an
/// eighth of the memory, whose first touch would cost about as much as the step.
const DENSE_SETS: usize = (4 << 20) / size_of::<Lanes>();

#[derive(Clone)]
pub struct Journal {
    pub totals: Totals,
    /// It falls to zero if anything else is to end the run.
    pub max_steps: usize,
    pub limits: Limits,
    pub record: Record,
    /// Whether the steps are kept, and not only the events.
    pub keeps_steps: bool,
    /// When the run is to end.
    pub horizon: f64,
    /// Whether an explicit step from a step's start gives its inside back.
    is_retraceable: bool,
    has_begun: bool,
    round: Round,
    /// What the instant at hand has done, if derivatives are taken.
    pub trace: Option<Box<Trace>>,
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
            taken: 0,
            steps: Vec::new(),
            coefficients: Vec::new(),
            epochs: Vec::new(),
            switches: Vec::new(),
            held: Vec::new(),
            stopped: None,
            tickers: Vec::new(),
            contacts: Vec::new(),
            blends: History::default(),
            entries: Vec::new(),
            moments: Vec::new(),
            moment_totals: Vec::new(),
            energies: vec![0.0; world.system.table.powers.len()],
            derivatives: None,
        };
        let mut journal = Self {
            totals: Totals::default(),
            max_steps: settings.max_steps.unwrap_or(limits::STEPS),
            limits: Limits::new(&record, settings),
            record,
            keeps_steps: settings.keeps_path,
            horizon: world.t,
            is_retraceable: !matches!(settings.method, Method::Implicit | Method::Symplectic { .. }),
            has_begun: false,
            round: Round::default(),
            trace: None,
        };
        journal.begin_again(world, &[]);
        journal
    }

    /// Forgets all but the totals, and starts the record at the present.
    pub fn begin_again(&mut self, world: &World, lasting: &[Contact]) {
        let record = &mut self.record;
        (record.start_time, record.end_time, record.stopped) = (world.t, world.t, None);
        record.taken = 0;
        record.steps.clear();
        record.coefficients.clear();
        record.epochs.clear();
        record.switches.clear();
        record.held.clear();
        record.tickers.clear();
        record.contacts.clear();
        record.blends.clear();
        record.blends.keep(0, &world.system.blend);
        record.entries.clear();
        record.moments.clear();
        record.moment_totals.clear();
        self.moment(world);
        self.record.held.extend_from_slice(&world.system.held[..world.system.table.first_switch]);
        self.begin_epoch(world, lasting);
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
        self.make_room_for_event(world.t);
        if self.record.entries.len() >= self.limits.events_at_review {
            self.review_events(source)?;
        }
        let entries = &mut self.record.entries;
        entries.push(Entry { time: world.t, kind, source, before, after, steps: self.record.steps.len() });
        Ok(())
    }

    /// Gives another kind to the change of a switch at this time, and says whether there was one.
    pub fn relabel_switch(&mut self, t: f64, source: Source, kind: EventKind) -> bool {
        let mut recent = self.record.entries.iter_mut().rev().take_while(|entry| entry.time == t);
        let last = recent.find(|entry| entry.source == source).filter(|entry| entry.kind == EventKind::Switch);
        last.map(|entry| entry.kind = kind).is_some()
    }

    pub fn begin_round(&mut self, world: &World) {
        self.round = Round { first_entry: self.record.entries.len(), before: self.moment(world), after: None };
    }

    pub fn moment_before_round(&self) -> usize {
        self.round.before
    }

    pub fn next_moment(&self) -> usize {
        self.record.moment_totals.len()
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

    /// Keeps the held values, the slides and the contacts, as far as they differ from the last.
    #[inline]
    pub fn hold(&mut self, world: &World, lasting: &[Contact]) {
        if self.keeps_steps {
            self.hold_now(world, lasting);
        }
    }

    /// Likewise, even if no step is kept: the forces at the end of a run are read from these.
    pub fn hold_now(&mut self, world: &World, lasting: &[Contact]) {
        let (record, (variables, switches)) =
            (&mut self.record, world.system.held.split_at(world.system.table.first_switch));
        record.blends.keep(record.steps.len(), &world.system.blend);
        if !ends_with(&record.held, variables) {
            record.held.extend_from_slice(variables);
        }
        if !ends_with(&record.switches, switches)
            || record.contacts[record.epochs[record.epochs.len() - 1].clone()] != *lasting
        {
            self.begin_epoch(world, lasting);
        }
    }

    fn begin_epoch(&mut self, world: &World, lasting: &[Contact]) {
        let (first, record) = (self.record.contacts.len(), &mut self.record);
        record.switches.extend_from_slice(&world.system.held[world.system.table.first_switch..]);
        record.contacts.extend_from_slice(lasting);
        record.epochs.push(first..first + lasting.len());
    }

    /// Whether the next step would be kept whole even with no closed gap or slide.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.keeps_steps && (self.record.coefficients.len() < DENSE_SETS || !self.is_retraceable)
    }

    /// Keeps a step. `energies` are the integrals over it of the table's powers, and then in contact of the contacts' work and friction.
    pub fn add_step(&mut self, path: &Path, follows_tick: bool, is_held: bool, energies: &[f64]) {
        self.make_room_for_step(path.start);
        let terms = if is_held || self.is_dense() { path.terms() } else { 1 };
        let (table, record) = (self.record.table(), &mut self.record);
        self.has_begun = true;
        record.taken += 1;
        if self.keeps_steps {
            record.steps.push(Step {
                start: path.start,
                length: path.length,
                epoch: record.epochs.len() - 1,
                first_held: record.held.len() - table.first_switch,
                first_term: record.coefficients.len(),
                terms: terms as u8,
                is_series: matches!(path.kind, Kind::Series(_)),
                follows_tick,
                ticks: 0,
                first_ticker: 0,
                totals: self.totals,
            });
            path.append_to(table.moving, terms, &mut record.coefficients);
        }
        for ((power, total), energy) in table.powers.iter().zip(&mut record.energies).zip(energies) {
            *total += energy;
            *self.totals.of(power) += energy;
        }
        if let [work, friction, ..] = energies[table.powers.len()..] {
            self.totals.work += work;
            self.totals.dissipated += friction;
        }
        self.check_limits(path.start);
    }

    /// Keeps the start of a leg.
    #[inline]
    pub fn begin_leg(&mut self, voyage: &Voyage<'_>) {
        if !self.keeps_steps {
            return;
        }
        self.make_room_for_step(voyage.t);
        let (table, record) = (self.record.table(), &mut self.record);
        record.steps.push(Step {
            start: voyage.t,
            length: 1.0,
            epoch: record.epochs.len() - 1,
            first_held: record.held.len(),
            first_term: record.coefficients.len(),
            terms: 1,
            is_series: true,
            follows_tick: true,
            ticks: 0,
            first_ticker: record.tickers.len() as u32,
            totals: voyage.totals,
        });
        record.held.extend_from_slice(&voyage.held[..table.first_switch]);
        record.coefficients.extend_from_slice(&voyage.y.as_chunks().0[..table.moving.div_ceil(LANES)]);
        record.tickers.extend_from_slice(voyage.tickers);
    }

    /// Books a leg, or forgets it if it has had no tick.
    #[inline]
    pub fn end_leg(&mut self, voyage: &Voyage<'_>, ticks: usize) {
        let (Totals { work, dissipated, .. }, moving) = (voyage.totals, self.record.table().moving);
        self.skip_steps(ticks, [work, dissipated], voyage.y[moving..].iter().copied());
        self.check_limits(voyage.t);
        let record = &mut self.record;
        let Some(leg) = record.steps.last_mut().filter(|_| self.keeps_steps) else { return };
        leg.ticks = ticks as u8;
        if ticks == 0 {
            record.coefficients.truncate(leg.first_term);
            record.tickers.truncate(leg.first_ticker as usize);
            record.steps.pop();
        }
    }

    /// Counts steps that were taken elsewhere and are not kept, given the totals and the powers' integrals after them.
    pub fn skip_steps(&mut self, count: usize, totals: [f64; 2], energies: impl Iterator<Item = f64>) {
        (self.has_begun, self.record.taken) = (true, self.record.taken + count);
        [self.totals.work, self.totals.dissipated] = totals;
        self.record.energies.iter_mut().zip(energies).for_each(|(total, energy)| *total = energy);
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

/// Bit for bit, so that NaN is the same as itself.
#[inline]
fn ends_with(all: &[f64], last: &[f64]) -> bool {
    all[all.len() - last.len()..].iter().zip(last).fold(true, |is_same, (a, b)| is_same & (a.to_bits() == b.to_bits()))
}

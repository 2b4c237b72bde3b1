//! All that a run leaves behind: a polynomial for each step, and the states around each event.

use super::clock::rounding;
use super::constraints::Linkages;
use super::contact::Contact;
use super::cruise::Ticker;
use super::integrator::{LANES, Lanes, Taylor, horner_of_sets, retrace};
use super::sliding::{Blend, History};
use super::system::{System, bring_inputs_to};
use super::tangent;
use crate::kernel::Inputs;
use crate::table::{Power, Table};
use crate::{Cause, Energy, Error, EventKind};
use alloc::borrow::Cow;
use alloc::{format, sync::Arc, vec, vec::Vec};
use core::ops::Range;

/// What an event comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// An `impact` statement, by its index in the table.
    Surface(usize),
    /// Two bodies.
    Pair([usize; 2]),
    /// A switch.
    Switch(usize),
    /// A `when`, an `on` or an `every`.
    Handler(usize),
}

impl Source {
    /// The name that the table has for it, or else its two bodies.
    pub fn declared_name(self, table: &Table) -> Result<&'static str, [usize; 2]> {
        match self {
            Self::Surface(surface) => Ok(table.surfaces[surface].name),
            Self::Switch(switch) => Ok(table.switches[switch].name),
            Self::Handler(handler) => Ok(table.handlers[handler].name),
            Self::Pair(bodies) => Err(bodies),
        }
    }

    /// The name of its events.
    pub fn name(self, table: &Table) -> Cow<'static, str> {
        let joined = |[a, b]: [usize; 2]| format!("{}/{}", table.bodies[a].name, table.bodies[b].name).into();
        self.declared_name(table).map_or_else(joined, Cow::Borrowed)
    }
}

/// The ledger's entries from the start up to some point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// What was put in.
    pub work: f64,
    /// What drag and friction took.
    pub dissipated: f64,
    /// What the impulses took.
    pub impact_loss: f64,
    /// The steps at switches and events.
    pub switched: f64,
}

impl Totals {
    /// The entry that a power adds to.
    #[inline(always)]
    pub(super) fn of(&mut self, power: &Power) -> &mut f64 {
        if let Power::Work = power { &mut self.work } else { &mut self.dissipated }
    }

    /// The change of energy that they account for.
    pub fn net(&self) -> f64 {
        self.work - self.dissipated - self.impact_loss + self.switched
    }

    pub(crate) fn largest(&self) -> f64 {
        self.work.abs().max(self.dissipated.abs()).max(self.impact_loss.abs()).max(self.switched.abs())
    }
}

/// One event.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// When it happened.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// Where.
    pub source: Source,
    /// The moments on either side.
    pub(super) before: usize,
    pub(super) after: usize,
    /// How many steps came before it.
    pub(super) steps: usize,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub start: f64,
    /// The length that θ is a fraction of. An event may have cut the step shorter.
    pub length: f64,
    pub epoch: usize,
    /// Where its held values begin.
    pub first_held: usize,
    /// Where its coefficients begin, and how many each set of variables has. With one, only its start is known.
    pub first_term: usize,
    pub terms: u8,
    pub is_series: bool,
    /// Whether it starts at a tick of a clock.
    pub follows_tick: bool,
    /// If it is a leg of a cruise, the number of its ticks, and where its clocks begin. It starts before the first tick's bodies.
    pub ticks: u8,
    pub first_ticker: u32,
    pub totals: Totals,
}

/// A run with the model's type erased.
#[derive(Clone)]
pub struct Record {
    pub(super) system: System,
    pub(super) tolerance: f64,
    pub(super) start_time: f64,
    pub(super) end_time: f64,
    /// How many steps were taken, kept or not.
    pub(super) taken: usize,
    pub(super) steps: Vec<Step>,
    pub(super) coefficients: Vec<Lanes>,
    /// An epoch is a stretch of the run over which the switches and the lasting contacts stay the same. Each has a range of
    /// `contacts`, and its turn in `switches`. The other held values change at each tick, and so are kept apart.
    pub(super) epochs: Vec<Range<usize>>,
    pub(super) switches: Vec<f64>,
    pub(super) held: Vec<f64>,
    pub(super) tickers: Vec<Ticker>,
    pub(super) contacts: Vec<Contact>,
    pub(super) blends: History,
    /// The entry that ended the run.
    pub(super) stopped: Option<usize>,
    pub(super) entries: Vec<Entry>,
    /// The variables and switches of each moment. The first is the start as given, and the last is the end.
    pub(super) moments: Vec<f64>,
    pub(super) moment_totals: Vec<Totals>,
    /// The integral of each of the table's powers.
    pub(super) energies: Vec<f64>,
    pub(super) derivatives: Option<Arc<tangent::History>>,
}

/// A state that the run passed through, at the start of a step or beside an event.
pub struct Checkpoint<'a> {
    /// When.
    pub time: f64,
    /// The moving variables, then the held values.
    pub values: &'a [f64],
    /// The ledger up to here.
    pub totals: Totals,
    /// Whether a clock has just ticked.
    pub follows_tick: bool,
    /// Whether that tick is one of a cruise, and so has changed nothing that moves.
    pub is_cruising: bool,
    /// The step whose contacts and slides hold.
    pub(super) step: usize,
    /// The last event up to here, and whether this is the state that it left.
    pub event: Option<(&'a Entry, bool)>,
}

impl Record {
    /// The model's sizes and names.
    pub fn table(&self) -> &'static Table {
        self.system.table
    }

    /// When the run began.
    pub fn start_time(&self) -> f64 {
        self.start_time
    }

    /// How far it got.
    pub fn end_time(&self) -> f64 {
        self.end_time
    }

    /// The number of steps.
    pub fn steps(&self) -> usize {
        self.taken
    }

    /// The events, in order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The index of the event that ended the run, if one did.
    pub fn stopped(&self) -> Option<usize> {
        self.stopped
    }

    /// An event's name.
    pub fn name(&self, entry: &Entry) -> Cow<'static, str> {
        entry.source.name(self.table())
    }

    /// The variables just before an event and just after it.
    pub fn around(&self, entry: &Entry) -> [&[f64]; 2] {
        [self.moment(entry.before), self.moment(entry.after)]
    }

    /// The variables at the end.
    pub fn end(&self) -> &[f64] {
        self.moment(self.moment_totals.len() - 1)
    }

    /// Writes the variables and switches at a time of the run, after any events there. Returns their epoch.
    pub fn write_at(&self, t: f64, values: &mut [f64]) -> Option<usize> {
        if !(self.start_time <= t && t <= self.end_time) {
            return None;
        }
        if t == self.end_time {
            values.copy_from_slice(self.end());
            return Some(self.epochs.len() - 1);
        }
        let index = self.step_at(t)?;
        self.write_step(index, t, values);
        if self.system.is_constrained() && t > self.steps[index].start {
            let (y, held) = values.split_at_mut(self.table().moving);
            Linkages::new(self.table()).project(&self.system, t, y, held);
        }
        Some(self.steps[index].epoch)
    }

    /// Whether a lasting contact or a slide holds the motion at a time of the run.
    pub fn is_held_at(&self, t: f64) -> bool {
        let mut blend = Blend::default();
        self.write_blend(t, &mut blend);
        !blend.is_empty() || self.step_at(t).is_some_and(|step| !self.epochs[self.steps[step].epoch].is_empty())
    }

    /// Why [`Self::write_at`] has written nothing.
    pub(super) fn unknown_time(&self, t: f64) -> Error {
        match (self.start_time..self.end_time).contains(&t) {
            true => Error::failed(Cause::InvalidInput, "a run `without_path` knows no time but its end".into()),
            false => Error::outside(t, self.start_time, self.end_time),
        }
    }

    /// A time that is only rounding before a tick is that of the tick.
    pub(super) fn snapped_to_tick(&self, t: f64) -> f64 {
        self.step_at(t).map_or(t, |step| self.steps[step].start.max(t))
    }

    fn step_at(&self, t: f64) -> Option<usize> {
        let next = self.steps.partition_point(|step| step.start <= t);
        // Three tenths and the third tick of a tenth differ by rounding.
        let is_tick = |step: &Step| step.follows_tick && step.start - t <= rounding(t, self.start_time);
        (next + usize::from(self.steps.get(next).is_some_and(is_tick))).checked_sub(1)
    }

    /// Writes the slides at a time of the run, with the weights at the start of its step.
    pub(super) fn write_blend(&self, t: f64, blend: &mut Blend) {
        self.blends.write(self.step_at(t).filter(|_| t < self.end_time).unwrap_or(self.steps.len()), blend);
    }

    /// The multiples of `interval` after the start. One that is only rounding away from the end is the end.
    pub fn sample_times(&self, interval: f64) -> impl Iterator<Item = f64> + use<> {
        let (start, end) = (self.start_time, self.end_time);
        let rounding = (4.0 * f64::EPSILON * start.abs().max(end.abs())).min(0.25 * interval);
        let times = (0u64..).map(move |k| start + k as f64 * interval).take_while(move |&t| t <= end + rounding);
        times.map(move |t| if t >= end - rounding { end } else { t })
    }

    /// Whether the times from `start` to `end` can tell samples so far apart from each other.
    pub fn resolves(interval: f64, [start, end]: [f64; 2]) -> bool {
        interval > rounding(start, end)
    }

    /// How many numbers a moment holds.
    pub fn width(&self) -> usize {
        self.table().moving + self.system.held.len()
    }

    /// The memory that the steps take.
    pub(super) fn step_bytes(&self) -> usize {
        size_of_val(&*self.steps)
            + size_of_val(&*self.coefficients)
            + size_of_val(&*self.epochs)
            + size_of_val(&*self.contacts)
            + size_of_val(&*self.switches)
            + size_of_val(&*self.held)
            + size_of_val(&*self.tickers)
            + self.blends.bytes()
    }

    pub(super) fn moment(&self, index: usize) -> &[f64] {
        &self.moments[index * self.width()..][..self.width()]
    }

    /// Writes the values in a step as far as they are kept.
    fn write_kept(&self, step: &Step, t: f64, values: &mut [f64]) {
        let (y, held) = values.split_at_mut(self.table().moving);
        let (fraction, terms) = (((t - step.start) / step.length).max(0.0), usize::from(step.terms));
        for (values, set) in y.chunks_mut(LANES).zip(self.coefficients[step.first_term..].chunks(terms)) {
            values.copy_from_slice(&horner_of_sets(set, fraction)[..values.len()]);
        }
        let (variables, switches) = held.split_at_mut(self.table().first_switch);
        variables.copy_from_slice(&self.held[step.first_held..][..variables.len()]);
        switches.copy_from_slice(&self.switches[step.epoch * switches.len()..][..switches.len()]);
    }

    fn write_step(&self, index: usize, t: f64, values: &mut [f64]) {
        let step = &self.steps[index];
        self.write_kept(step, t, values);
        if step.ticks > 0 {
            self.replay(step, t, values);
        }
        let (y, held) = values.split_at_mut(self.table().moving);
        if step.ticks == 0 && step.terms == 1 && t > step.start {
            let flow = |t: f64, y: &[f64], rates: &mut [f64]| {
                (self.system.kernels.flow)(&Inputs { held, ..self.system.inputs(t, y) }, rates);
            };
            let span = [step.start, t - step.start];
            match step.is_series.then(|| Taylor::new(&self.system, self.tolerance)).flatten() {
                Some(taylor) => taylor.retrace(&self.system, held, span, y),
                None => retrace(span, y, self.system.flow_length(), &mut Vec::new(), flow),
            }
        }
        bring_inputs_to(self.table(), t, held);
    }

    /// Writes the kinetic, potential and total energy and then each labelled store.
    pub(crate) fn energy(&self, t: f64, values: &[f64], energies: &mut Vec<f64>) -> Energy {
        let (y, held) = values.split_at(self.table().moving);
        energies.resize(3 + self.table().stores.len(), 0.0);
        (self.system.kernels.energies)(&Inputs { held, ..self.system.inputs(t, y) }, energies);
        Energy::from_kernel(energies)
    }

    pub(crate) fn barrier_sources(&self) -> impl Iterator<Item = Source> {
        self.system.barriers.sources()
    }

    pub(crate) fn first(&self) -> &[f64] {
        self.moment(0)
    }

    pub(crate) fn totals(&self) -> (Totals, &[f64]) {
        (self.moment_totals[self.moment_totals.len() - 1], &self.energies)
    }

    /// Visits the checkpoints in order.
    pub fn visit(&self, mut visit: impl FnMut(Checkpoint<'_>)) {
        let at = |time: f64, moment: usize, step: usize, event| Checkpoint {
            time,
            values: self.moment(moment),
            totals: self.moment_totals[moment],
            follows_tick: false,
            is_cruising: false,
            step,
            event,
        };
        let (mut entries, mut last) = (self.entries.iter().peekable(), None::<&Entry>);
        let mut values = vec![0.0; self.width()];
        visit(at(self.start_time, 0, 0, None));
        for index in 0..=self.steps.len() {
            while let Some(entry) = entries.next_if(|entry| entry.steps == index) {
                if last.is_none_or(|last| last.after <= entry.before) {
                    visit(at(entry.time, entry.before, index.saturating_sub(1), last.map(|last| (last, false))));
                    visit(at(entry.time, entry.after, index, Some((entry, true))));
                }
                last = Some(entry);
            }
            let Some(step @ &Step { start: time, totals, follows_tick, .. }) = self.steps.get(index) else { break };
            let (is_cruising, event) = (step.ticks > 0, last.zip(Some(false)));
            let start = Checkpoint { time, values: &[], totals, follows_tick, is_cruising, step: index, event };
            if is_cruising {
                self.write_kept(step, time, &mut values);
                self.replay_each(step, &values, |time, values, totals| {
                    visit(Checkpoint { time, values, totals, ..start })
                });
            } else {
                self.write_step(index, time, &mut values);
                visit(Checkpoint { values: &values, ..start });
            }
        }
        visit(at(self.end_time, self.moment_totals.len() - 1, self.steps.len(), last.map(|last| (last, false))));
    }
}

//! Carries the slopes through one instant.
//!
//! Its time shifts by δτ. The slopes first follow that shift along the motion before, then pass through each act, and then
//! go back along the motion after: δ⁺ = DR (δ⁻ + f⁻ δτ) − f⁺ δτ. This is the saltation matrix, and it takes no root finder.

mod causes;
mod finding;
mod parting;
mod replay;

pub use causes::Causes;
pub use replay::shared_places;

use super::Seed;
use super::Tracker;
use super::guards::Guard;
use super::history::{Flaw, Loss, Subject};
use super::mechanics::Regime;
use super::point::{Point, Slopes};
use super::trace::{Act, Trace};
use crate::engine::contact::Contacts;
use crate::engine::record::{Record, Source};
use crate::engine::search::Trigger;
use crate::engine::switches::Switches;
use crate::engine::world::World;
use crate::scalar::{Jet, SLOPES};
use alloc::{sync::Arc, vec, vec::Vec};
use parting::Jump;
use replay::Stage;

/// The run once an instant is settled.
pub struct Scene<'a> {
    pub world: &'a World,
    pub contacts: &'a Contacts,
    pub record: &'a Record,
    pub trigger: Option<Trigger>,
    pub has_ended: bool,
}

/// The run as it reached the instant.
#[derive(Clone, Default)]
pub struct Arrival {
    pub t: f64,
    /// The moving variables and the held values, and the rates of the first.
    pub state: Vec<f64>,
    pub rates: Vec<f64>,
    /// For each switch.
    is_used: Vec<bool>,
    has_left: Vec<bool>,
    pub is_start: bool,
    pub first_entry: usize,
}

/// The last instant that did anything.
#[derive(Clone)]
pub struct Last {
    pub t: f64,
    pub subject: Subject,
    pub shifts: Vec<Slopes>,
    pub flaw: Option<Flaw>,
}

/// How an instant is to be passed.
struct Plan {
    after: Arc<Regime>,
    jumps: Vec<Jump>,
    /// The cause that stands for any other, and the one whose time the end of the run follows.
    main: usize,
    ending: Option<usize>,
    /// For each event its cause, and the acts that come after its two moments.
    events: Vec<(usize, [usize; 2])>,
}

impl Tracker {
    pub fn begin_instant(&mut self, world: &World, contacts: &Contacts, switches: &Switches, record: &Record) {
        self.catch_up(world, contacts);
        let (arrival, count) = (&mut self.arrival, world.system.table.switches.len());
        (arrival.t, arrival.first_entry) = (world.t, record.entries().len());
        arrival.is_used.clear();
        arrival.is_used.extend((0..count).map(|switch| world.system.uses_switch(switch)));
        arrival.has_left.clear();
        arrival.has_left.extend((0..count).map(|switch| switches.has_left(switch)));
    }

    pub fn end_instant(&mut self, scene: &Scene<'_>, trace: &mut Trace) {
        trace.note_state(scene.world);
        let flaw = trace.acts.iter().find_map(|act| match act {
            Act::Controller => Some(Flaw::Controller),
            Act::Jolt(contact) => {
                Some(Flaw::Painleve(Subject::Event(scene.world.system.barriers.source(contact.barrier))))
            }
            _ => None,
        });
        if let Some(flaw) = flaw {
            self.lose_all(flaw);
        } else if let Some(plan) = self.plan(scene, trace) {
            (0..self.strands.len()).for_each(|strand| self.pass(scene, trace, &plan, strand));
            (self.regime, self.last_change) = (plan.after, self.arrival.t);
            self.ending_slips.clear();
        }
        self.arrival.is_start = false;
        self.check_memory();
        trace.clear();
    }

    /// Gives nothing if nothing has happened.
    fn plan(&mut self, scene: &Scene<'_>, trace: &mut Trace) -> Option<Plan> {
        let (system, moving, before) = (&scene.world.system, scene.world.y.len(), self.regime.clone());
        let after = self.regime_of(scene.world, scene.contacts);
        let is_held_otherwise = !before.has_same_holds(&after);
        let has_switched = trace.state(0)[moving..] != self.arrival.state[moving..];
        let has_entries = scene.record.entries().len() > self.arrival.first_entry;
        if trace.acts.is_empty() && !(is_held_otherwise || has_switched || has_entries || self.arrival.is_start) {
            return None;
        }
        self.strands.iter_mut().for_each(|strand| strand.size_up(scene.world, &self.params));
        self.causes.clear(trace.acts.len(), self.arrival.state.len());
        let mut rates = core::mem::take(&mut self.arrival.rates);
        if self.arrival.is_start {
            self.add_timed(Subject::Start, |_, strand| strand.slopes_of(Seed::Time));
        } else {
            self.find_appointments(scene, trace);
        }
        // Most ticks keep their time, and then the rates do not matter.
        let is_timely = !self.causes.all.is_empty() && self.causes.have_no_shift();
        let is_plain = is_timely && !(is_held_otherwise || has_switched) && trace.strikes.is_empty();
        rates.clear();
        rates.resize(system.flow_length(), 0.0);
        let mut later = rates.clone();
        if !is_plain && !self.arrival.is_start {
            let state = core::mem::take(&mut self.arrival.state);
            self.write_rates(system, &before, &state, self.arrival.t, &mut rates);
            self.arrival.state = state;
        }
        self.arrival.rates = rates;
        if !is_plain {
            self.write_rates(system, &after, trace.state(trace.acts.len()), self.arrival.t, &mut later);
            self.find_causes(scene, trace, &after, &later);
        }
        let jumps = if self.causes.classes().count() > 1 {
            self.part(scene, trace, &after, &later)
        } else {
            self.causes.of_acts.fill(Some(0));
            later.iter_mut().zip(&self.arrival.rates).for_each(|(own, before)| *own -= before);
            vec![(0, later)]
        };
        Some(self.conclude(scene, trace, after, jumps))
    }

    fn find_causes(&mut self, scene: &Scene<'_>, trace: &mut Trace, after: &Arc<Regime>, later: &[f64]) {
        self.find_impacts(scene, trace);
        if self.arrival.is_start {
            return;
        }
        self.find_switches(scene, trace.state(0));
        self.find_changes_of_contact(scene, after);
        if self.causes.all.is_empty() {
            self.find_releases(scene, after);
        }
        if self.causes.all.is_empty() {
            self.find_shared_release(scene, after);
        }
        if self.causes.all.is_empty() {
            let (before, moving) = (&self.regime, scene.world.y.len());
            let tightens =
                before.closed.len() + before.blend.slides.len() < after.closed.len() + after.blend.slides.len();
            let is_dying_out = tightens || trace.strikes.iter().any(|own| own.is_faint);
            let jumps = (0..moving).any(|i| self.margins.is_jump(scene.world, i, [self.arrival.rates[i], later[i]]));
            let has_switched = trace.state(0)[moving..] != self.arrival.state[moving..];
            if is_dying_out || has_switched || self.is_soon_after_last() {
                self.add_sequel(is_dying_out);
            } else if jumps && !before.has_same_holds(after) && !self.only_sticks(after) {
                let cause = self.add_timed(Subject::Start, |_, _| [f64::NAN; SLOPES]);
                self.causes.all[cause].flaw = Some(Flaw::Undetermined);
            } else {
                self.add_timed(Subject::Start, |_, _| [0.0; SLOPES]);
            }
        }
    }

    /// The projection after an instant stops a slip as friction would, whenever that is.
    fn only_sticks(&self, after: &Regime) -> bool {
        self.regime
            .closed
            .iter()
            .all(|own| after.find(own).is_some_and(|now| now.sliding().is_none() || now.sliding() == own.sliding()))
    }

    /// Finds the classes that matter, and loses the directions in which one of them has no shift.
    fn conclude(&mut self, scene: &Scene<'_>, trace: &Trace, after: Arc<Regime>, jumps: Vec<Jump>) -> Plan {
        let moves = |jump: &&Jump| (0..scene.world.y.len()).any(|i| self.moves(scene, jump, i));
        let mut mattering: Vec<usize> = self.causes.of_acts.iter().flatten().copied().collect();
        mattering.extend(jumps.iter().filter(moves).map(|jump| jump.0));
        let main = mattering.first().copied().unwrap_or(0);
        let entries = &scene.record.entries()[self.arrival.first_entry..];
        let events: Vec<(usize, [usize; 2])> = (entries.iter())
            .map(|entry| {
                let [before, after] = scene.record.around(entry);
                let acts = [self.nearest_act(trace, before, false), self.nearest_act(trace, after, true)];
                (self.cause_of_event(scene, trace, entry.source, acts[0]).unwrap_or(main), acts)
            })
            .collect();
        let stopped =
            scene.record.stopped().filter(|_| scene.has_ended).map(|entry| events[entry - self.arrival.first_entry].0);
        let ending = stopped.and_then(|cause| self.join([cause].into_iter().chain(mattering.iter().copied())));
        mattering.extend(ending);

        let (t, event) = (self.arrival.t, self.arrival.first_entry);
        for (index, strand) in self.strands.iter_mut().enumerate() {
            for &cause in &mattering {
                let flaw = self.causes.all[self.causes.class(cause)].flaw.unwrap_or(Flaw::NotFinite);
                let lanes = (0..SLOPES).filter(|&lane| !self.causes.shift(cause, index)[lane].is_finite());
                lanes.for_each(|lane| strand.lose(lane, Loss { t, event, flaw }));
            }
        }
        // One that changes no rate may still set a resting switch in motion.
        if !mattering.is_empty() || self.arrival.is_start || !self.is_soon_after_last() {
            self.remember(main, &mattering);
        }
        Plan { after, jumps, main, ending, events }
    }

    fn remember(&mut self, main: usize, mattering: &[usize]) {
        let (causes, last) = (&self.causes, &mut self.last);
        (last.t, last.subject, last.flaw) = (self.arrival.t, causes.all[main].subject, None);
        for (index, (shift, strand)) in last.shifts.iter_mut().zip(&self.strands).enumerate() {
            *shift = causes.finite_shift(main, index);
            for (&other, lane) in
                mattering.iter().filter(|&&own| own != main).flat_map(|own| (0..SLOPES).map(move |lane| (own, lane)))
            {
                if !self.margins.are_same_shift(
                    [shift[lane], causes.finite_shift(other, index)[lane]],
                    strand.yardstick.units[lane],
                ) {
                    (shift[lane], last.flaw) =
                        (f64::NAN, Some(Flaw::Coincidence([last.subject, causes.all[other].subject])));
                }
            }
        }
    }

    /// The act before which the state was most like a moment of the record. Of several, the first or else the last.
    fn nearest_act(&self, trace: &Trace, moment: &[f64], is_late: bool) -> usize {
        let variables = self.shared.iter().take_while(|&&place| place < self.mechanics.table.variables.len());
        let distance = |act: usize| variables.clone().map(|&i| (trace.state(act)[i] - moment[i]).abs()).sum::<f64>();
        let acts = (0..=trace.acts.len()).map(|act| if is_late { trace.acts.len() - act } else { act });
        acts.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    fn cause_of_event(&self, scene: &Scene<'_>, trace: &Trace, source: Source, first_act: usize) -> Option<usize> {
        let table = scene.world.system.table;
        let is_own = |act: &Act| match act {
            Act::Body { handler, .. } => source == Source::Handler(*handler),
            Act::Round { strikes, .. } => trace.strikes[strikes.clone()]
                .iter()
                .any(|own| scene.world.system.barriers.source(own.contact.barrier) == source),
            _ => false,
        };
        let acted = (first_act..trace.acts.len()).chain(0..first_act).find(|&act| is_own(&trace.acts[act]));
        let switched = if let Source::Switch(own) = source {
            self.causes.owners[table.moving + table.first_switch + own]
        } else {
            None
        };
        (acted.and_then(|act| self.causes.of_acts[act]).or(switched))
            .or_else(|| self.causes.all.iter().position(|cause| cause.subject == Subject::Event(source)))
    }

    fn pass(&mut self, scene: &Scene<'_>, trace: &Trace, plan: &Plan, index: usize) {
        if self.strands[index].is_lost() {
            return;
        }
        let (t, event) = (self.arrival.t, self.arrival.first_entry);
        let mut earlier = core::mem::take(&mut self.earlier);
        earlier.resize_with(earlier.len().max(trace.acts.len()), || self.probe.clone());
        for act in 0..trace.acts.len() {
            let (strand, cause) = (&mut self.strands[index], self.causes.of_acts[act].unwrap_or(plan.main));
            strand.point.take_values(&self.shared, trace.state(act));
            strand.point.follow(self.causes.finite_shift(cause, index), &self.arrival.rates);
            earlier[act].copy_from(&strand.point);
            self.check_strikes(scene, trace, act, index);
            let Self { strands, feeds, mechanics, jets, .. } = self;
            let (strand, earlier) = (&mut strands[index], &earlier[..act]);
            let (constants, directions) = (&strand.track.constants, &strand.directions);
            Stage { trace, feeds, mechanics, constants, directions, earlier, scratch: jets }
                .replay(act, &mut strand.point);
            if matches!(trace.acts[act], Act::Rejoin) && self.has_strayed(scene.world, index, trace.state(act + 1), 0.0)
            {
                self.strands[index].lose_all(&Loss { t, event, flaw: Flaw::Undetermined });
            }
        }
        let strand = &mut self.strands[index];
        strand.point.take_values(&self.shared, trace.state(trace.acts.len()));
        let mut later = core::mem::take(&mut self.spare[0]);
        later.clone_from(&self.arrival.rates);
        strand.point.follow([0.0; SLOPES], &self.arrival.rates);
        // The rates after an event that ends the run may be anything, and the end follows its time, so they would cancel.
        for (cause, jump) in plan.jumps.iter().filter(|_| plan.ending.is_none()) {
            let shift = Jet { value: 0.0, slopes: self.causes.finite_shift(*cause, index) };
            strand.point.y_mut().iter_mut().zip(jump).for_each(|(own, &jump)| *own = *own - shift.scaled(jump));
            later.iter_mut().zip(jump).for_each(|(rate, jump)| *rate += jump);
        }
        if let Some(cause) = plan.ending {
            strand.point.follow(self.causes.finite_shift(cause, index), &later);
        }
        if self.arrival.is_start && !self.is_one_sided {
            self.check_start(scene, &plan.after, &later, index);
        }
        let has_stopped = plan.ending.is_some()
            && matches!(trace.acts.iter().rfind(|own| !matches!(own, Act::Rejoin)), Some(Act::Body { .. }));
        if !has_stopped {
            let strand = &mut self.strands[index];
            self.mechanics.project(&plan.after, &mut strand.point, [&strand.track.constants, &self.level]);
            self.check_contacts(scene, &plan.after, index);
        }
        let is_news = self.arrival.is_start || !plan.events.is_empty() || !trace.rows.is_empty();
        if is_news && plan.ending.is_none() && !self.is_one_sided {
            self.check_still_kinks(scene.world, index);
        }
        let struck = trace.strikes.iter().map(|strike| &strike.contact);
        struck.chain(&plan.after.closed).for_each(|contact| self.check_friction(scene.world, contact, index));
        self.keep_events(plan, &earlier[..trace.acts.len()], &later, index);
        self.strands[index].settle(event);
        (self.earlier, self.spare[0]) = (earlier, later);
    }

    /// A gap that is struck only because of something else must stay shut as that shifts.
    fn check_strikes(&mut self, scene: &Scene<'_>, trace: &Trace, act: usize, index: usize) {
        let Act::Round { strikes, .. } = &trace.acts[act] else { return };
        for strike in trace.strikes[strikes.clone()].iter().filter(|own| own.is_approaching && !own.is_faint) {
            let subject = Subject::Event(scene.world.system.barriers.source(strike.contact.barrier));
            let is_cause = |guard| matches!(guard, Some((Guard::Gap(own), _)) if strike.contact.is_same_gap(&own));
            let flaw = match self.causes.of_acts[act].map(|cause| self.causes.all[cause].subject) {
                _ if self.causes.all.iter().any(|cause| is_cause(cause.guard)) => continue,
                _ if self.arrival.is_start && self.is_one_sided => continue,
                Some(Subject::Start) | None => Flaw::StartsOn(subject),
                Some(other) => Flaw::Coincidence([other, subject]),
            };
            self.require_level(index, Guard::Gap(strike.contact), strike.band, flaw);
        }
    }

    /// Loses the directions along which a guard changes.
    pub(super) fn require_level(&mut self, index: usize, guard: Guard, band: f64, flaw: Flaw) {
        let (strand, event) = (&mut self.strands[index], self.arrival.first_entry);
        let slopes = guard.value(&mut self.mechanics, &self.regime, strand.point.at(&strand.track.constants)).slopes;
        for lane in 0..SLOPES {
            if self.margins.is_significant(slopes[lane], band, strand.yardstick.units[lane]) {
                strand.lose(lane, Loss { t: strand.point.t.value, event, flaw });
            }
        }
    }

    /// `rates` are those that take the point after the instant to the time of each event.
    fn keep_events(&mut self, plan: &Plan, earlier: &[Point], rates: &[f64], index: usize) {
        let strand = &mut self.strands[index];
        for &(cause, acts) in &plan.events {
            let snapshots = [(acts[0], &self.regime), (acts[1], &plan.after)].map(|(act, regime)| {
                self.probe.copy_from(earlier.get(act).unwrap_or(&strand.point));
                self.probe.follow(
                    self.causes.shift(cause, index),
                    if act < earlier.len() { &self.arrival.rates } else { rates },
                );
                strand.track.keep(&self.probe, regime)
            });
            strand.track.events.push(snapshots);
        }
    }
}

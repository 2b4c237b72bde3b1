//! One instant: the conditions are read, then impacts resolve, then events run, and again until none is due.
//!
//! Most ticks of a clock find nothing near a surface, and change a value that only the flow reads. Such an instant stays
//! *calm*: no switch, contact or condition is looked at. If only a contact is near, only the contacts are resolved again.

use super::Driver;
use crate::engine::Stop;
use crate::engine::handlers::Due;
use crate::engine::integrator::Special;
use crate::engine::record::Source;
use crate::engine::search::{Crossing, Trigger};
use crate::engine::switches::{Arrival, Edge, Occasion};
use crate::engine::tangent::Act;
use crate::engine::world::World;
use crate::table::{Cue, Influence};
use crate::{Cause, EventKind};
use alloc::format;

/// Events that go on for this many rounds at one instant are taken for a loop.
const MOST_ROUNDS: u64 = 10_000;

/// Slides and contacts are solved in turn at most this often. If they still disagree, the next step is cut at once.
const MOST_TURNS: usize = 16;

/// What is known of the instant at hand.
#[derive(Default)]
struct Instant {
    first_entry: usize,
    is_crossing: bool,
    /// Whether the contacts have to be resolved, and whether their gaps may have jumped.
    is_stirred: bool,
    has_jumped: bool,
}

impl Driver {
    fn instant(&self) -> Instant {
        Instant { first_entry: self.journal.record.entries().len(), ..Instant::default() }
    }

    /// `on start` comes before all else, since it is part of setting the scene.
    pub(super) fn resolve_start(&mut self) -> Result<(), Stop> {
        let instant = &mut Instant { is_stirred: true, has_jumped: true, ..self.instant() };
        self.switches.edge = Some(Edge::Start);
        self.switches.settle(&mut self.world, None, &mut self.journal)?;
        self.foresee_slides()?;
        self.read_sentinels(Occasion::Start)?;
        self.handlers.begin(&self.world);
        self.handlers.begin_round();
        self.feed(instant)?;
        self.play_round(instant)?;
        if self.ending.is_none() {
            self.keep_appointments(instant)?;
            self.handlers.call_whens();
        }
        self.conclude(instant).map(|()| self.switches.edge = None)
    }

    /// Settles the instant that a step has reached.
    #[inline]
    pub(super) fn resolve(&mut self, crossing: Option<Crossing>) -> Result<(), Stop> {
        let instant = &mut Instant { is_crossing: crossing.is_some(), ..self.instant() };
        if crossing.is_some() || !self.search.is_calm {
            self.arrive(crossing, instant)?;
        } else {
            self.feed(instant)?;
        }
        self.keep_appointments(instant)?;
        self.conclude(instant)
    }

    /// Makes the changes, and settles what follows from them.
    pub(super) fn resolve_changes(&mut self) -> Result<(), Stop> {
        let instant = &mut self.instant();
        self.jump(None, instant)?;
        self.conclude(instant)
    }

    fn arrive(&mut self, crossing: Option<Crossing>, instant: &mut Instant) -> Result<(), Stop> {
        if let Some(Crossing { trigger: trigger @ Trigger::Undefined(_), .. }) = crossing {
            return Err(Stop::new(Cause::NotFinite, format!("`{}` is not a number", self.name(trigger))));
        }
        let rebound = match crossing {
            Some(Crossing { trigger: Trigger::Switch { switch, .. }, .. }) => self.switches.failed_rebound(switch),
            _ => None,
        };
        // Events see only the outcome, but it takes the trend before and after to tell what halts from what creeps.
        self.read_sentinels(Occasion::Arrival(crossing))?;
        let arrival = Arrival { path: &self.path, crossing };
        instant.has_jumped = self.switches.settle(&mut self.world, Some(arrival), &mut self.journal)?;
        instant.has_jumped |= self.foresee_slides()?;
        if instant.has_jumped {
            self.read_sentinels(Occasion::Bend)?;
        }
        (instant.is_stirred, self.search.is_calm) = (true, false);
        self.feed(instant)?;
        if self.world.system.table.handlers.is_empty() {
            return Ok(());
        }
        self.handlers.read(&self.world, false);
        if crossing.is_some() {
            self.handlers.check_rebound(rebound)?;
            self.handlers.check_return(&mut self.world, &self.switches)?;
        }
        Ok(())
    }

    /// Conditions are read before the contacts are resolved, and must see a sliding argument as zero already.
    #[inline]
    fn foresee_slides(&mut self) -> Result<bool, Stop> {
        let Self { world, switches, contacts, journal, sliding, .. } = self;
        let matters = !world.system.blend.is_empty() || !world.system.table.handlers.is_empty();
        Ok(matters && switches.may_slide(&world.system) && sliding.settle(world, switches, contacts, journal)?)
    }

    fn read_sentinels(&mut self, occasion: Occasion) -> Result<(), Stop> {
        if self.world.system.table.handlers.is_empty() {
            return Ok(());
        }
        self.switches.read_sentinels(&mut self.world, &mut self.trends, &self.contacts, occasion)
    }

    fn read_conditions(&mut self, occasion: Occasion) -> Result<(), Stop> {
        if !self.world.system.table.handlers.is_empty() {
            self.read_sentinels(occasion)?;
            self.handlers.read(&self.world, matches!(occasion, Occasion::Jump));
        }
        Ok(())
    }

    /// The tables' rows of one instant act together.
    #[inline]
    fn feed(&mut self, instant: &mut Instant) -> Result<(), Stop> {
        if self.agenda.feeds.is_empty() {
            return Ok(());
        }
        self.changes.clear();
        let first = self.journal.trace.as_ref().map_or(0, |trace| trace.rows.len());
        for feed in &mut self.agenda.feeds {
            let passed = feed.passed;
            feed.catch_up(&self.world, &mut self.changes);
            let traces = self.journal.trace.iter_mut().filter(|_| feed.passed > passed);
            traces.for_each(|trace| trace.rows.push((feed.index, passed..feed.passed)));
        }
        if let Some(trace) = self.journal.trace.as_mut().filter(|trace| trace.rows.len() > first) {
            trace.note(&self.world, Act::Rows(first..trace.rows.len()));
        }
        self.jump(None, instant)
    }

    /// Controllers act first, so the model's own clocks see what they command.
    #[inline]
    fn keep_appointments(&mut self, instant: &mut Instant) -> Result<(), Stop> {
        self.has_ticked |= self.handlers.read_clocks(self.world.t);
        for index in 0..self.agenda.controllers.len() {
            let (clock, controller) = &mut self.agenda.controllers[index];
            if clock.ticks_at(self.world.t) {
                self.has_ticked = true;
                self.journal.trace.iter_mut().for_each(|trace| trace.note(&self.world, Act::Controller));
                self.changes.set_by(&self.world, "a controller", &mut controller.law)?;
                self.jump(None, instant)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn conclude(&mut self, instant: &mut Instant) -> Result<(), Stop> {
        // The rates may have fallen, and the implicit method cannot tell an instant at the very end of its step.
        self.special.iter_mut().for_each(Special::forget_noise);
        let mut rounds = 0;
        while self.ending.is_none() {
            if core::mem::take(&mut instant.is_stirred) {
                self.resolve_contacts(core::mem::take(&mut instant.has_jumped))?;
            }
            if !self.handlers.begin_round() {
                break;
            }
            rounds += 1;
            if rounds > MOST_ROUNDS {
                return Err(self.handlers.endless_loop(MOST_ROUNDS / 2));
            }
            self.play_round(instant)?;
        }
        if !self.world.system.blend.is_empty() && self.ending.is_none() {
            self.sliding.vet(&mut self.world, &mut self.contacts)?;
        }
        self.journal.hold(&self.world, self.contacts.lasting());
        if !self.stops.is_empty() && self.ending.is_none() {
            let record = &mut self.journal.record;
            record.stopped = (instant.first_entry..record.entries.len())
                .find(|&entry| self.stops.contains(&record.entries[entry].source));
            self.ending = record.stopped.map(|entry| record.entries[entry].source);
        }
        Ok(())
    }

    /// Impacts, then switches, then slides, and again while they move each other.
    fn resolve_contacts(&mut self, mut has_jumped: bool) -> Result<(), Stop> {
        let Self { world, journal, contacts, switches, sliding, .. } = self;
        let (first_entry, mut was_struck) = (journal.record.entries.len(), false);
        let (mut turns, mut has_slid) = (0, false);
        // Each turn logs an impact or levels a switch, so the limit on events bounds this.
        loop {
            let is_struck = contacts.resolve(world, has_jumped, journal)?;
            was_struck |= is_struck;
            has_jumped = (is_struck && switches.settle(world, None, journal)?)
                || ((was_struck || !contacts.lasting().is_empty())
                    && switches.settle_in_contact(world, contacts, self.path.length, journal)?);
            if turns < MOST_TURNS && switches.may_slide(&world.system) {
                let has_barriers = !world.system.barriers.is_empty();
                if has_barriers {
                    sliding.tell_contacts(world);
                }
                if sliding.settle(world, switches, contacts, journal)? {
                    has_jumped |= has_barriers && sliding.has_misled_contacts(world);
                    (turns, has_slid) = (turns + 1, true);
                }
            }
            if !has_jumped {
                break;
            }
        }
        let length = contacts.integrated(&world.system) + world.system.blend.slides.len();
        for buffer in [&mut self.state, &mut self.scales, &mut self.slack] {
            buffer.resize(length, 0.0);
        }
        self.slack.fill(0.0);
        self.switches.announce(&self.world, &mut self.journal)?;
        if was_struck {
            self.handlers.read_impacts(&self.journal.record.entries[first_entry..]);
        }
        if was_struck || has_slid || !self.contacts.lasting().is_empty() {
            self.read_conditions(Occasion::Bend)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn play_round(&mut self, instant: &mut Instant) -> Result<(), Stop> {
        while let Some(due) = self.handlers.next_of_round().filter(|_| self.ending.is_none()) {
            self.play(due, instant)?;
        }
        Ok(())
    }

    #[inline]
    fn play(&mut self, due: Due, instant: &mut Instant) -> Result<(), Stop> {
        let Self { world, journal, contacts, trends, handlers, changes, .. } = self;
        let (table, source) = (world.system.table, Source::Handler(due.handler));
        let handler = &table.handlers[due.handler];
        if matches!(handler.cue, Cue::On | Cue::When) {
            handlers.check_pace(due.handler, world, instant.is_crossing)?;
        }
        if !handler.comparisons.is_empty() {
            trends.look_at(world);
        }
        let side = |world: &mut World, comparison: usize| trends.side(world, contacts, comparison);
        let stops = handlers.run(due, world, &journal.record, side, changes)?;
        journal.trace.iter_mut().for_each(|trace| handlers.trace(due, world, trace));
        let (is_logged, entry) =
            (handler.cue != Cue::Every || stops || self.stops.contains(&source), journal.record.entries.len());
        if self.changes.renew_sizes(&mut self.world, handler.resets) {
            self.integrator.forget_noise();
        }
        self.jump(is_logged.then_some(source), instant)?;
        if stops {
            (self.ending, self.journal.record.stopped) = (Some(source), Some(entry));
        }
        Ok(())
    }

    /// Makes the changes, and logs them as an event if they have a source.
    #[inline]
    fn jump(&mut self, source: Option<Source>, instant: &mut Instant) -> Result<(), Stop> {
        let influence = self.changes.influence(self.world.system.table);
        if source.is_none() {
            let Some(influence) = influence else { return Ok(()) };
            if influence < Influence::Everything && (self.search.is_calm || self.only_contacts_are_near()) {
                self.changes.apply(&mut self.world);
                if influence == Influence::Flow || self.switches.are_current(&self.world) {
                    if !self.search.is_calm {
                        self.world.system.read_rules(self.world.t, &self.world.y);
                        instant.is_stirred = true;
                    }
                    return Ok(());
                }
            }
        }
        self.jump_in_full(source, influence.is_some(), instant)
    }

    /// Whether a change of the rates can turn no condition and no slide at an instant that is not calm.
    fn only_contacts_are_near(&self) -> bool {
        let system = &self.world.system;
        self.switches.are_all_clear(system) && system.blend.is_empty() && !system.is_constrained()
    }

    fn jump_in_full(&mut self, source: Option<Source>, has_changes: bool, instant: &mut Instant) -> Result<(), Stop> {
        let Self { world, journal, switches, .. } = self;
        let (before, mut has_stepped) = (journal.moment(world), false);
        if has_changes {
            let mut energy = world.energy().total();
            self.changes.apply(world);
            world.accuracy.see(&world.y);
            switches.settle_jump(world)?;
            energy += switches.keep_constraints(world, journal)?;
            has_stepped = journal.book_step(world, energy)?;
        }
        let after = journal.moment(world);
        if let Some(source) = source {
            journal.log(world, EventKind::Event, source, before, after)?;
        }
        if !has_changes {
            return Ok(());
        }
        switches.log(world, [before, after], has_stepped, journal)?;
        journal.drop_unused(before);
        (instant.is_stirred, instant.has_jumped, self.search.is_calm) = (true, true, false);
        self.foresee_slides()?;
        self.read_conditions(Occasion::Jump)
    }
}

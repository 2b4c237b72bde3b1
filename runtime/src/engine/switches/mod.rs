//! Holds each switch at one value between instants, and changes it where its argument leaves that value's range.

mod arrival;
mod guards;
mod kinds;
mod pins;
mod sentinels;
mod trend;
mod wavering;

pub use arrival::Arrival;
pub use sentinels::{Edge, Occasion};
pub use trend::Trends;

use super::contact::Contacts;
use super::gauges::{Place, Reading};
use super::integrator::Path;
use super::journal::Journal;
use super::record::Source;
use super::search::{Crossing, Trigger};
use super::system::System;
use super::tangent::Act;
use super::world::World;
use super::{Stop, diagnose};
use crate::kernel::Inputs;
use crate::scalar::Scalar;
use crate::table::{SwitchKind, Table};
use crate::{Cause, EventKind};
use alloc::{format, vec, vec::Vec};
use pins::Pin;

/// The range of what is not watched.
pub const ANYWHERE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// A projection may bring other constraints into force. More than this many at one instant are taken for a loop.
const MOST_PROJECTIONS: usize = 100;

#[derive(Clone, Copy, Default)]
struct Latch {
    /// Whether the argument has been clear of its surface since the last change.
    has_left: bool,
    /// Whether it was on or beyond its surface at the last instant.
    is_near: bool,
    /// Whether it has been taken for halted since it was last clear.
    was_levelled: bool,
    changes: u8,
    /// How far the range is widened, once the switch has been seen to waver to no effect.
    play: f64,
    last_change: Option<f64>,
    was_used: bool,
    previous: f64,
    /// For a sentinel: its argument and its trend as last read, and when it was last read other than still on its surface.
    seen: [f64; 2],
    astir_at: Option<f64>,
    /// When an event sent it off from its surface, if it has not got clear since.
    rebound: Option<f64>,
    /// Set while the motion slides along its surface, and whether the log says that it does.
    pin: Option<Pin>,
    is_announced: bool,
}

impl Latch {
    fn leave(&mut self) {
        (self.has_left, self.changes, self.play, self.was_levelled, self.rebound) = (true, 0, 0.0, false, None);
    }
}

#[derive(Clone)]
pub struct Switches {
    pub edge: Option<Edge>,
    /// The length of the last step of a sliding motion.
    pub last_step: f64,
    latches: Vec<Latch>,
    is_a_sentinel_near: bool,
    /// Those that the motion could slide along.
    slidable: Vec<usize>,
    flows: [Vec<f64>; 2],
    /// Those but the sentinels whose argument reads a held value, and room for the gauges.
    shiftable: Vec<usize>,
    arguments: Vec<f64>,
}

impl Switches {
    pub fn new(system: &System) -> Self {
        let switches = system.table.switches;
        Self {
            edge: None,
            last_step: 0.0,
            is_a_sentinel_near: false,
            slidable: (0..switches.len()).filter(|&switch| switches[switch].can_slide).collect(),
            latches: vec![Latch::default(); switches.len()],
            flows: [(); 2].map(|()| vec![0.0; Contacts::first_impulse(system) + system.table.coordinates]),
            shiftable: ordinary(system.table).filter(|&switch| switches[switch].reads_held).collect(),
            arguments: vec![0.0; system.table.gauges.len()],
        }
    }

    pub fn has_left(&self, switch: usize) -> bool {
        self.latches[switch].has_left
    }

    pub fn have_all_left(&self, system: &System) -> bool {
        (0..self.latches.len()).all(|switch| !self.is_leaving(system, switch))
    }

    /// Whether each argument in use was off its surface when it was last read.
    pub fn are_all_clear(&self, system: &System) -> bool {
        !self.is_a_sentinel_near && ordinary(system.table).all(|own| !(self.is_near(own) && system.uses_switch(own)))
    }

    fn is_leaving(&self, system: &System, switch: usize) -> bool {
        !self.has_left(switch) && (system.uses_switch(switch) || self.latches[switch].rebound.is_some())
    }

    /// Where the argument must stay.
    #[inline]
    pub fn watched_range(&self, system: &System, switch: usize) -> [f64; 2] {
        if system.uses_switch(switch) { self.range(system, switch) } else { ANYWHERE }
    }

    #[inline]
    fn range(&self, system: &System, switch: usize) -> [f64; 2] {
        let (value, play) = (system.switch(switch), self.latches[switch].play);
        match system.table.switches[switch].kind {
            _ if value.is_nan() => ANYWHERE,
            SwitchKind::Floor => [value - play, value + 1.0 + play],
            _ if value > 0.0 => [-play, f64::INFINITY],
            _ if value < 0.0 => [f64::NEG_INFINITY, play],
            _ => [-play, play],
        }
    }

    /// How far inside its range an argument is.
    fn margin(&self, system: &System, switch: usize, argument: f64) -> f64 {
        let [lowest, highest] = self.range(system, switch);
        (argument - lowest).min(highest - argument)
    }

    fn is_well_clear(&self, system: &System, switch: usize, reading: Reading) -> bool {
        self.margin(system, switch, reading.value) > reading.band() + 2.0 * self.latches[switch].play
    }

    /// Notes the arguments that were clear of their surfaces in a step that was used up to `fraction`.
    pub fn follow(&mut self, world: &mut World, path: &Path, fraction: f64) {
        for switch in 0..self.latches.len() {
            if self.is_leaving(&world.system, switch) && self.latches[switch].pin.is_none() {
                let reading = world.read(world.system.table.switch_gauge(switch), Place::Along(path, 0.5 * fraction));
                if self.is_well_clear(&world.system, switch, reading) {
                    self.latches[switch].leave();
                }
            }
        }
    }

    /// Whether each switch that is in use, and that a held value could shift, would keep its value if it were taken afresh.
    #[inline]
    pub fn are_current(&mut self, world: &World) -> bool {
        let (system, table, mut current_group) = (&world.system, world.system.table, None);
        self.shiftable.iter().filter(|&&switch| system.uses_switch(switch)).all(|&switch| {
            let gauge = table.switch_gauge(switch);
            let group = table.gauges[gauge].group;
            if current_group.replace(group) != Some(group) {
                (system.kernels.values)(&Inputs { group, ..system.inputs(world.t, &world.y) }, &mut self.arguments);
            }
            table.switches[switch].kind.of(self.arguments[gauge]) == system.switch(switch)
        })
    }

    /// Gives each switch but the sentinels the value that it has just after this instant, and says whether any changed.
    pub fn settle(
        &mut self,
        world: &mut World,
        arrival: Option<Arrival<'_>>,
        journal: &mut Journal,
    ) -> Result<bool, Stop> {
        if self.latches.is_empty() {
            return Ok(false);
        }
        let mut before = None;
        self.remember(&world.system);
        self.update(world, arrival, false, |world| {
            before.get_or_insert_with(|| (world.energy().total(), journal.moment(world)));
        })?;
        if let Some(arrival) = arrival.filter(|_| before.is_some())
            && self.level_halted(world, None, arrival.path.length, |_| {})
        {
            self.update(world, None, false, |_| {})?;
        }
        self.book(world, before, journal)
    }

    /// Likewise once impacts or contacts may have halted some arguments. `step` is the length of the last one.
    pub fn settle_in_contact(
        &mut self,
        world: &mut World,
        contacts: &mut Contacts,
        step: f64,
        journal: &mut Journal,
    ) -> Result<bool, Stop> {
        if self.latches.is_empty() {
            return Ok(false);
        }
        let mut before = None;
        self.remember(&world.system);
        let keep =
            |world: &mut World| _ = before.get_or_insert_with(|| (world.energy().total(), journal.moment(world)));
        if self.level_halted(world, Some(contacts), step, keep) {
            self.update(world, None, false, |_| {})?;
        }
        self.book(world, before, journal)
    }

    /// `before` is the energy and the moment before the first change, if there was any.
    fn book(&mut self, world: &mut World, before: Option<(f64, usize)>, journal: &mut Journal) -> Result<bool, Stop> {
        let Some((energy, before)) = before else { return Ok(false) };
        world.system.read_rules(world.t, &world.y);
        let energy = energy + self.keep_constraints(world, journal)?;
        let has_stepped = journal.book_step(world, energy)?;
        let after = journal.moment(world);
        self.log(world, [before, after], has_stepped, journal).map(|()| true)
    }

    /// Like [`Self::settle`], after variables have been assigned. The caller books the energy, and then calls [`Self::log`].
    pub fn settle_jump(&mut self, world: &mut World) -> Result<(), Stop> {
        self.remember(&world.system);
        self.update(world, None, true, |_| {})?;
        world.system.read_rules(world.t, &world.y);
        Ok(())
    }

    /// Returns to the constraints after a jump, and settles the switches that this moves in turn. Gives the change of the
    /// energy that it has booked for impulses.
    pub fn keep_constraints(&mut self, world: &mut World, journal: &mut Journal) -> Result<f64, Stop> {
        if !world.system.is_constrained() {
            return Ok(0.0);
        }
        let booked = journal.totals.net();
        for _ in 0..MOST_PROJECTIONS {
            journal.trace.iter_mut().for_each(|trace| trace.note(world, Act::Rejoin));
            if !world.rejoin(&mut journal.totals)? {
                return Ok(journal.totals.net() - booked);
            }
            self.update(world, None, true, |_| {})?;
            world.system.read_rules(world.t, &world.y);
        }
        let names = diagnose::list(world.system.table.constraints.iter().map(|constraint| constraint.name));
        Err(Stop::new(
            Cause::Constraint,
            format!("among the constraints {names}, some switch each other on and off without end"),
        ))
    }

    fn remember(&mut self, system: &System) {
        for switch in ordinary(system.table) {
            let latch = &mut self.latches[switch];
            (latch.was_used, latch.previous) = (system.obeys_switch(switch), system.switch(switch));
        }
    }

    fn update(
        &mut self,
        world: &mut World,
        arrival: Option<Arrival<'_>>,
        has_jumped: bool,
        mut before_change: impl FnMut(&mut World),
    ) -> Result<(), Stop> {
        let (table, first, mut current_group) = (world.system.table, world.system.table.first_switch, None);
        let crossing = arrival.and_then(|arrival| Some((arrival.path, arrival.crossing?)));
        // An argument reads only earlier switches, so one pass settles them all.
        for switch in ordinary(table) {
            let held = world.system.switch(switch);
            let gauge = table.switch_gauge(switch);
            if current_group.replace(table.gauges[gauge].group) != current_group {
                world.evaluate_tolerances(table.gauges[gauge].group, Place::Now);
            }
            let reading = world.reading(gauge);
            if self.pinned_level(switch, reading).is_some() {
                continue;
            }
            let is_clear = self.margin(&world.system, switch, reading.value) > reading.band();
            self.latches[switch].is_near = !is_clear;
            let trigger = crossing.map(|(_, crossing)| crossing.trigger);
            let is_trigger = matches!(trigger, Some(Trigger::Switch { switch: fired, .. }) if fired == switch);
            if is_clear && !is_trigger && !held.is_nan() {
                if (has_jumped || self.latches[switch].changes == 0)
                    && self.is_well_clear(&world.system, switch, reading)
                {
                    self.latches[switch].leave();
                }
                continue;
            }
            current_group = None;
            let early = arrival.and_then(|arrival| self.value_on_arrival(world, switch, reading, arrival));
            let value = early.unwrap_or_else(|| self.next_value(world, switch, reading, crossing, has_jumped));
            if table.switches[switch].kind == SwitchKind::Domain && !value.is_nan() {
                self.latches[switch].play = self.latches[switch].play.max(-reading.value);
            }
            if differ(value, held) {
                before_change(world);
                if is_trigger && table.switches[switch].kind != SwitchKind::Domain {
                    let step = crossing.map_or([0.0; 2], |(path, crossing)| [path.length, crossing.at]);
                    self.count_change(world, switch, value, reading, step)?;
                }
                world.hold(first + switch, value);
                let overhang = if early.is_some() { -self.margin(&world.system, switch, reading.value) } else { 0.0 };
                self.latches[switch].has_left = false;
                self.latches[switch].play += overhang.max(0.0);
                if has_jumped && self.is_well_clear(&world.system, switch, reading) {
                    self.latches[switch].leave();
                }
            }
        }
        Ok(())
    }

    fn next_value(
        &self,
        world: &mut World,
        switch: usize,
        reading: Reading,
        crossing: Option<(&Path, Crossing)>,
        has_jumped: bool,
    ) -> f64 {
        let (held, has_left) = (world.system.switch(switch), self.latches[switch].has_left);
        let kind = world.system.table.switches[switch].kind;
        let is_in_range = !held.is_nan() && self.margin(&world.system, switch, reading.value) >= -reading.band();
        match crossing {
            Some((_, Crossing { trigger: Trigger::Switch { switch: fired, is_rising }, .. })) if fired == switch => {
                kind.after_crossing(held, reading.value, is_rising)
            }
            // The switch that guards a root may have changed up to a band early.
            _ if kind == SwitchKind::Domain => (reading.value + 2.0 * reading.band()).domain(),
            // It crosses along with the trigger, as the same surface in another spelling does.
            Some((path, crossing)) if is_in_range => {
                let ahead = world.read(world.system.table.switch_gauge(switch), Place::Along(path, crossing.beyond));
                let has_crossed = self.margin(&world.system, switch, ahead.value) < -0.25 * ahead.depth;
                if has_crossed && matches!(crossing.trigger, Trigger::Switch { .. }) {
                    kind.of(ahead.value)
                } else {
                    held
                }
            }
            // What has been put on its surface has the value there, whichever side it was on before.
            None if has_jumped && (has_left || !is_in_range) => kind.beside(reading, 0.0),
            None if is_in_range => held,
            _ if kind == SwitchKind::Sign && reading.value.abs() <= reading.band() => 0.0,
            _ => kind.of(reading.value),
        }
    }

    /// A switch that only finds its side, at the start or just after it has changed, is no event unless the energy steps.
    pub fn log(
        &mut self,
        world: &World,
        [before, after]: [usize; 2],
        has_stepped: bool,
        journal: &mut Journal,
    ) -> Result<(), Stop> {
        let system = &world.system;
        for (switch, latch) in self.latches.iter_mut().enumerate() {
            let (value, kind) = (system.switch(switch), system.table.switches[switch].kind);
            if kind == SwitchKind::Domain || !system.obeys_switch(switch) {
                continue;
            }
            if value.is_nan() {
                return Err(diagnose::not_finite(system, world.t, &world.y, Some(system.table.switches[switch].name)));
            }
            if latch.was_used && differ(value, latch.previous) && latch.pin.is_none() && !latch.is_announced {
                let is_news = latch.last_change.replace(world.t) != Some(world.t) && journal.has_begun();
                if is_news || has_stepped {
                    journal.log(world, EventKind::Switch, Source::Switch(switch), before, after)?;
                }
            }
        }
        Ok(())
    }
}

/// All but the sentinels.
fn ordinary(table: &Table) -> impl Iterator<Item = usize> {
    (0..table.switches.len()).filter(|&switch| table.switches[switch].comparison.is_none())
}

fn differ(a: f64, b: f64) -> bool {
    a != b && !(a.is_nan() && b.is_nan())
}

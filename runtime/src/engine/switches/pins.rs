//! Switches whose argument a sliding motion keeps on its surface. Each is held at the value that it has there.

use super::Switches;
use crate::EventKind;
use crate::engine::Stop;
use crate::engine::gauges::{Place, Reading};
use crate::engine::journal::Journal;
use crate::engine::record::Source;
use crate::engine::sliding::Order;
use crate::engine::system::System;
use crate::engine::world::World;

#[derive(Clone, Copy)]
pub struct Pin {
    pub level: f64,
    order: Order,
    /// The error of the rate that is kept at zero.
    error: f64,
}

impl Pin {
    /// How far the argument may drift in a step of this length, beyond its band.
    pub fn leeway(self, step: f64) -> f64 {
        self.error * if self.order == Order::First { step } else { step * step }
    }
}

impl Switches {
    #[inline]
    pub fn pin_of(&self, switch: usize) -> Option<Pin> {
        self.latches[switch].pin
    }

    pub fn is_near(&self, switch: usize) -> bool {
        self.latches[switch].is_near
    }

    /// Those that could slide, and were on their surfaces at the last instant.
    #[inline]
    pub fn near(&self) -> impl Iterator<Item = usize> + Clone {
        self.slidable.iter().copied().filter(|&switch| self.is_near(switch))
    }

    /// Whether a switch has changed there and back without leaving its surface.
    pub fn wavers(&self, switch: usize) -> bool {
        self.latches[switch].changes >= 2
    }

    /// Whether the motion may slide on from this instant.
    #[inline]
    pub fn may_slide(&self, system: &System) -> bool {
        !system.blend.is_empty() || self.near().next().is_some()
    }

    /// The level of a pinned argument that is still there.
    #[inline]
    pub(super) fn pinned_level(&self, switch: usize, reading: Reading) -> Option<f64> {
        let pin = self.latches[switch].pin?;
        ((reading.value - pin.level).abs() <= reading.band() + pin.leeway(self.last_step)).then_some(pin.level)
    }

    /// The level of the surface that an argument is on, if it is on one.
    pub fn level(&self, system: &System, switch: usize, reading: Reading) -> Option<f64> {
        self.pinned_level(switch, reading).or_else(|| system.table.switches[switch].kind.step_at(reading))
    }

    pub fn pin(&mut self, world: &mut World, switch: usize, level: f64, order: Order, error: f64) {
        let (table, latch) = (world.system.table, &mut self.latches[switch]);
        world.hold(table.first_switch + switch, table.switches[switch].kind.of(level));
        (latch.pin, latch.has_left, latch.changes, latch.play) = (Some(Pin { level, order, error }), false, 0, 0.0);
        (latch.is_near, latch.rebound) = (true, None);
    }

    pub fn allow(&mut self, switch: usize, error: f64) {
        self.latches[switch].pin.iter_mut().for_each(|pin| pin.error = error);
    }

    /// What is left of its drift must not count as a crossing.
    pub fn unpin(&mut self, world: &mut World, switch: usize) {
        if self.latches[switch].pin.is_some() {
            let reading = world.read(world.system.table.switch_gauge(switch), Place::Now);
            let drift = self.pinned_level(switch, reading).map_or(0.0, |level| (reading.value - level).abs());
            (self.latches[switch].pin, self.latches[switch].play) = (None, drift);
        }
    }

    /// Gives a switch on its surface the value of the side that it goes to.
    pub fn send_off(&mut self, world: &mut World, switch: usize, value: f64) {
        if value != world.system.switch(switch) {
            world.hold(world.system.table.first_switch + switch, value);
            let argument = world.read(world.system.table.switch_gauge(switch), Place::Now).value;
            let overhang = -self.margin(&world.system, switch, argument);
            self.latches[switch].has_left = false;
            self.latches[switch].play += overhang.max(0.0);
        }
    }

    /// Lets `change` set some switches, settles those that read them, and books the outcome.
    pub fn shift(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        change: impl FnOnce(&mut Self, &mut World),
    ) -> Result<(), Stop> {
        let before = (world.energy().total(), journal.moment(world));
        self.remember(&world.system);
        change(self, world);
        self.update(world, None, false, |_| {})?;
        self.book(world, Some(before), journal)?;
        journal.drop_unused(before.1);
        Ok(())
    }

    /// Logs the slides that have begun or ended since the last call.
    #[inline]
    pub fn announce(&mut self, world: &World, journal: &mut Journal) -> Result<(), Stop> {
        let mut moment = None;
        for &switch in &self.slidable {
            let (latch, source) = (&mut self.latches[switch], Source::Switch(switch));
            if core::mem::replace(&mut latch.is_announced, latch.pin.is_some()) == latch.pin.is_some() {
                continue;
            }
            let kind = if latch.is_announced { EventKind::Stick } else { EventKind::Slip };
            latch.last_change = Some(world.t);
            if journal.has_begun() && !journal.relabel_switch(world.t, source, kind) {
                let moment = *moment.get_or_insert_with(|| journal.moment(world));
                journal.log(world, kind, source, moment, moment)?;
            }
        }
        Ok(())
    }
}

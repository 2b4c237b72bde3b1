//! Switches whose argument has just come up to its surface, and either stops there or is about to cross.

use super::{Edge, Latch, Switches, ordinary};
use crate::engine::contact::Contacts;
use crate::engine::gauges::{Place, Reading};
use crate::engine::integrator::Path;
use crate::engine::search::{Crossing, Trigger};
use crate::engine::world::World;
use crate::kernel::Inputs;
use crate::table::SwitchKind;

/// The approach is judged from this share of the step earlier, and from twice that.
const LOOK_BACK: f64 = 1e-3;

/// The step that has led to an instant, and what has cut it short.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub path: &'a Path,
    pub crossing: Option<Crossing>,
}

impl Switches {
    /// A condition may read a switch, as one on `rem(t, period)` does. So at an instant of events, a switch that is about to
    /// cross takes its next value.
    pub(super) fn value_on_arrival(
        &self,
        world: &mut World,
        switch: usize,
        reading: Reading,
        Arrival { path, crossing }: Arrival<'_>,
    ) -> Option<f64> {
        let (table, held) = (world.system.table, world.system.switch(switch));
        let is_for_events = match crossing.map(|crossing| crossing.trigger) {
            Some(Trigger::Switch { switch: fired, .. }) => table.switches[fired].comparison.is_some(),
            trigger => trigger.is_none() && !table.comparisons.is_empty(),
        };
        let (kind, now) = (table.switches[switch].kind, self.margin(&world.system, switch, reading.value));
        // A run that goes on from the end takes its switches from the state alone.
        let is_withheld = self.edge == Some(Edge::End) && kind.of(reading.value) == held;
        if !is_for_events || is_withheld || kind == SwitchKind::Domain || !self.has_left(switch) {
            return None;
        }
        kind.step_at(reading)?;
        let [near, far] = [1.0, 2.0].map(|count| {
            let at = crossing.map_or(1.0, |crossing| crossing.at) * (1.0 - count * LOOK_BACK);
            world.read(table.switch_gauge(switch), Place::Along(path, at)).value - reading.value
        });
        // A graze comes in along a parabola, not a line.
        let is_crossing = self.margin(&world.system, switch, reading.value + near) > now + reading.band()
            && (1.5..3.0).contains(&(far / near));
        is_crossing.then(|| kind.after_crossing(held, reading.value, near < 0.0))
    }

    /// Gives the value 0 to each switch whose argument the changes of this instant have halted on its surface, as in
    /// `min(x, 1) >= 1`. Says whether there is any. One that moves after all is seen to by the next step.
    ///
    /// With no `contacts` the changes are those of the switches, and an argument that only creeps is left alone.
    pub(super) fn level_halted(
        &mut self,
        world: &mut World,
        mut contacts: Option<&mut Contacts>,
        step: f64,
        mut before_change: impl FnMut(&mut World),
    ) -> bool {
        let (table, mut has_levelled) = (world.system.table, false);
        for switch in ordinary(table).filter(|&switch| table.switches[switch].kind == SwitchKind::Sign) {
            let (slot, held, latch) = (table.first_switch + switch, world.system.switch(switch), self.latches[switch]);
            if held == 0.0 || latch.is_announced || !latch.is_near || latch.was_levelled || latch.previous == 0.0 {
                continue;
            }
            let reading = world.read(table.switch_gauge(switch), Place::Now);
            let rounding = if contacts.is_some() { reading.depth } else { 0.0 };
            let mut travel = |own: &mut Self, world: &World| {
                (own.argument_after(world, contacts.as_deref_mut(), switch, step) - reading.value).abs()
            };
            if !(reading.value.abs() <= reading.band() && travel(self, world) <= rounding) {
                continue;
            }
            self.swap_previous(world);
            let has_moved = travel(self, world) > reading.band();
            self.swap_previous(world);
            world.system.held[slot] = 0.0;
            let is_halted = travel(self, world) <= rounding;
            world.system.held[slot] = held;
            if is_halted && (has_moved || contacts.is_some()) {
                before_change(world);
                world.hold(slot, 0.0);
                self.latches[switch] =
                    Latch { has_left: false, was_levelled: true, play: reading.value.abs(), ..latch };
                has_levelled = true;
            }
        }
        has_levelled
    }

    fn swap_previous(&mut self, world: &mut World) {
        let table = world.system.table;
        for switch in ordinary(table) {
            core::mem::swap(&mut world.system.held[table.first_switch + switch], &mut self.latches[switch].previous);
        }
    }

    /// By Euler's rule, which is enough to tell motion from none.
    fn argument_after(&mut self, world: &World, contacts: Option<&mut Contacts>, switch: usize, time: f64) -> f64 {
        let (system, [y, flow]) = (&world.system, &mut self.flows);
        let gauge = system.table.switch_gauge(switch);
        system.flow(world.t, &world.y, flow);
        if let Some(contacts) = contacts.filter(|contacts| !contacts.closed().is_empty()) {
            contacts.constrain(system, world.t, &world.y, flow);
        }
        (0..world.y.len()).for_each(|i| y[i] = world.y[i] + time * flow[i]);
        let inputs = Inputs { group: system.table.gauges[gauge].group, ..system.inputs(world.t + time, y) };
        (system.kernels.values)(&inputs, &mut self.arguments);
        self.arguments[gauge]
    }
}

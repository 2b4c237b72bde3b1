//! Switches that change again and again, though the motion does not slide along them.

use super::Switches;
use crate::Cause;
use crate::engine::gauges::{Place, Reading};
use crate::engine::system::System;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};
use crate::kernel::Inputs;
use alloc::{format, vec};

/// A switch that changes this often without leaving its surface is not merely passing through.
const WAVERING_CHANGES: u8 = 4;

/// If time passes between the changes they may be the last bounces on a spring, and are followed up to this many.
const BOUNCING_CHANGES: u8 = 64;

/// A switch matters if over one step it changes some variable by this many tolerances.
const TELLING_CHANGE: f64 = 1e3;

impl Switches {
    /// If the motion is the same on both sides of a switch that wavers, the crossings are the error of the run. If not,
    /// it is caught in a way that no blend of the sides resolves.
    pub(super) fn count_change(
        &mut self,
        world: &mut World,
        switch: usize,
        value: f64,
        reading: Reading,
        [step, fraction]: [f64; 2],
    ) -> Result<(), Stop> {
        let latch = &mut self.latches[switch];
        latch.changes += 1;
        if latch.changes < WAVERING_CHANGES {
            return Ok(());
        }
        let (slot, system) = (world.system.table.first_switch + switch, &mut world.system);
        for (flow, value) in self.flows.iter_mut().zip([latch.previous, value]) {
            system.held[slot] = value;
            (system.kernels.flow)(&system.inputs(world.t, &world.y), flow);
        }
        let allowed = |i: usize| TELLING_CHANGE * world.accuracy.attainable() * world.accuracy.sizes[i];
        if (0..world.y.len()).any(|i| (self.flows[0][i] - self.flows[1][i]).abs() * step > allowed(i)) {
            let may_die_out = fraction > 0.0 && latch.changes < BOUNCING_CHANGES;
            return if may_die_out { Ok(()) } else { Err(self.caught(system, switch)) };
        }
        if let Some(surface) = creased_surface(world, slot, latch.previous) {
            let (table, fix) = (world.system.table, "write its two sides as two `impact` statements");
            let (name, surface) = (table.switches[switch].name, table.surfaces[surface].name);
            return Err(Stop::new(
                Cause::Sliding,
                format!("the motion is caught in the crease `{name}` of `{surface}`; {fix}"),
            ));
        }
        (latch.changes, latch.play) = (0, (2.0 * latch.play).max(2.0 * reading.band()));
        Ok(())
    }

    /// Names a switch that the motion cannot get away from, and the others that it is on.
    #[cold]
    pub fn caught(&self, system: &System, switch: usize) -> Stop {
        let others = self.near().filter(|&own| own != switch);
        let involved = [switch].into_iter().chain(others.filter(|&own| system.obeys_switch(own)));
        let names = diagnose::list(involved.map(|own| system.table.switches[own].name));
        Stop::new(Cause::Sliding, format!("the motion is caught on {names}, and no blend of the sides keeps it there"))
    }
}

/// A surface that is touched, and whose normal would be another if a held value were `other`.
#[cold]
fn creased_surface(world: &mut World, slot: usize, other: f64) -> Option<usize> {
    let table = world.system.table;
    (0..table.surfaces.len()).find(|&surface| {
        let (reading, gauge, system) = (world.read(surface, Place::Now), &table.gauges[surface], &mut world.system);
        let rows = [other, system.held[slot]].map(|value| {
            let mut rows = vec![0.0; table.rows];
            system.held[slot] = value;
            (system.kernels.rows)(&Inputs { group: gauge.group, ..system.inputs(world.t, &world.y) }, &mut rows);
            rows
        });
        let [a, b] = rows.each_ref().map(|rows| gauge.row(rows).gradient);
        let largest = a.iter().fold(0.0, |largest: f64, slope| largest.max(slope.abs()));
        let is_kinked = a.iter().zip(b).any(|(a, b)| (a - b).abs() > 1e-3 * largest);
        is_kinked && system.applies(surface) && reading.value <= 4.0 * reading.band()
    })
}

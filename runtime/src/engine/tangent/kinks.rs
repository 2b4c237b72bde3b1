//! Finds the kinks that a run stays on, as it does on that of `max(u, 0)` while the input `u` is zero.

use super::history::{Flaw, Loss};
use super::point::Constants;
use super::strand::seeded;
use super::{Seed, Tracker};
use crate::engine::world::World;
use crate::scalar::{Jet, SLOPES, Scalar};
use crate::table::SwitchKind;
use alloc::{vec, vec::Vec};

/// What does not move is nudged by this share of its size, and by the second number.
const NUDGE: f64 = 1e-13;
const LEAST_NUDGE: f64 = 1e-100;

/// Two sides differ if a rate or its slope does by this share, and by more than the least nudge could explain.
const KINK: f64 = 1e-3;
const LEAST_KINK: f64 = 1e-30;

impl Tracker {
    /// Those of the switches that have lain on their surfaces since the time `t`.
    pub(super) fn check_resting_switches(&mut self, world: &World, t: f64) {
        let (system, table) = (&world.system, world.system.table);
        for (switch, described) in table.switches.iter().enumerate() {
            let is_resting = described.kind == SwitchKind::Sign && system.switch(switch) == 0.0;
            if !is_resting
                || !system.obeys_switch(switch)
                || system.blend.members.iter().any(|own| own.switch == switch)
            {
                continue;
            }
            let band = self.margins.read(world, table.switch_gauge(switch), t, &self.arrival.state).band();
            for index in 0..self.strands.len() {
                let strand = &self.strands[index];
                let sides = [-1.0, 1.0].map(|side| {
                    self.probe.copy_from(&strand.point);
                    self.probe.values[table.moving + table.first_switch + switch] = Jet::constant(side);
                    let mut rates = vec![Jet::ZERO; table.flow_length()];
                    (self.mechanics.kernels.flow)(&self.probe.at(&strand.track.constants).inputs(), &mut rates);
                    rates
                });
                let argument =
                    self.mechanics.gauge(strand.point.at(&strand.track.constants), table.switch_gauge(switch));
                // What has halted on the surface stays there under any change, and its slopes are only rounding.
                let units = strand.yardstick.units;
                for lane in 0..SLOPES {
                    if self.margins.is_significant(argument.slopes[lane], band, units[lane]) {
                        self.compare_sides(world, t, &sides, index, lane);
                    }
                }
            }
        }
    }

    /// Those that are no switch, since their arguments read only params and held values.
    pub(super) fn check_still_kinks(&mut self, world: &World, index: usize) {
        let (table, kernels) = (world.system.table, self.mechanics.kernels);
        for lane in (0..self.strands[index].directions.len()).filter(|_| table.has_still_kinks) {
            let strand = &self.strands[index];
            let params =
                self.params.iter().enumerate().map(|(own, &value)| seeded(&strand.directions, Seed::Param(own), value));
            let (params, held): (Vec<Jet>, _) = (params.collect(), table.moving..table.variables.len());
            if params.iter().chain(&strand.point.values[held.clone()]).all(|own| own.slopes[lane] == 0.0) {
                continue;
            }
            let sides = [-1.0, 1.0].map(|side: f64| {
                let nudged = |own: &Jet| {
                    let nudge = side * own.slopes[lane].sign() * (NUDGE * own.value.abs() + LEAST_NUDGE);
                    Jet { value: own.value + nudge, ..*own }
                };
                let constants = Constants::new(table, &kernels, &params.iter().map(nudged).collect::<Vec<_>>());
                self.probe.copy_from(&strand.point);
                self.probe.values[held.clone()].iter_mut().for_each(|own| *own = nudged(own));
                let mut rates = vec![Jet::ZERO; table.flow_length()];
                (kernels.flow)(&self.probe.at(&constants).inputs(), &mut rates);
                rates
            });
            self.compare_sides(world, world.t, &sides, index, lane);
        }
    }

    fn compare_sides(&mut self, world: &World, t: f64, [below, above]: &[Vec<Jet>; 2], index: usize, lane: usize) {
        let unit = self.strands[index].yardstick.units[lane];
        let differs = |&i: &usize| {
            let (a, b) = (below[i], above[i]);
            let size = a.value.abs() + b.value.abs() + world.accuracy.sizes[i] / self.margins.span;
            let slope_size = a.slopes[lane].abs() + b.slopes[lane].abs() + KINK * unit * size;
            (a.slopes[lane] - b.slopes[lane]).abs() > KINK * slope_size + LEAST_KINK
                || (a.value - b.value).abs() > KINK * size + LEAST_KINK
        };
        if let Some(variable) = (0..world.y.len()).find(differs) {
            self.strands[index].lose(lane, Loss { t, event: self.arrival.first_entry, flaw: Flaw::Kink(variable) });
        }
    }
}

//! Switches into a branch that is not defined at its own edge.

use super::Switches;
use crate::engine::integrator::Path;
use crate::engine::search::{Crossing, Trigger};
use crate::engine::system::System;
use crate::engine::world::World;
use crate::table::SwitchKind;

impl Switches {
    /// A branch may be undefined on the very surface that guards it, as v/|v| is under `if norm(v) > 0`. It then begins
    /// just beyond.
    pub fn clear_of_guard(&mut self, world: &mut World, path: &Path, crossing: Crossing) -> Crossing {
        let (system, [y, flow]) = (&mut world.system, &mut self.flows);
        let Trigger::Switch { switch, is_rising } = crossing.trigger else { return crossing };
        if system.table.switches[switch].kind != SwitchKind::Sign {
            return crossing;
        }
        let (slot, t) = (system.table.first_switch + switch, path.write(crossing.at, &mut y[..system.table.moving]));
        let held = core::mem::replace(&mut system.held[slot], if is_rising { 1.0 } else { -1.0 });
        (system.kernels.flow)(&system.inputs(t, y), flow);
        system.held[slot] = held;
        if flow[..system.flow_length()].iter().all(|rate| rate.is_finite()) {
            crossing
        } else {
            Crossing { at: crossing.beyond, ..crossing }
        }
    }

    /// A branch may also be undefined just past its surface, as exp(−1/(1 − x²)) is, so that no step can cross. Given
    /// where the shortest step was not finite, this finds the switch to change.
    #[cold]
    pub fn guard_passed(system: &System, t: f64, y: &[f64]) -> Option<Crossing> {
        let (table, held) = (system.table, &system.held[system.table.first_switch..]);
        let fresh = system.collect(system.kernels.switches, t, y, held.len());
        let has_passed = |&switch: &usize| {
            table.switches[switch].kind == SwitchKind::Sign
                && system.uses_switch(switch)
                && (fresh[switch] - held[switch]).abs() > 0.5
        };
        let switch = (0..table.switches.len()).find(has_passed)?;
        Some(Crossing {
            trigger: Trigger::Switch { switch, is_rising: fresh[switch] > held[switch] },
            at: 0.0,
            beyond: 0.0,
        })
    }
}

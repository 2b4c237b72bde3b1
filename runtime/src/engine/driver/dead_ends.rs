//! Says why the search for crossings cannot go on.

use super::Driver;
use crate::Cause;
use crate::engine::Stop;
use crate::engine::search::{Crossing, Exhausted, Trigger};
use alloc::{format, string::String};

impl Driver {
    pub(super) fn stuck(&self, crossing: Crossing) -> Stop {
        if self.handlers.has_run_at(self.world.t) {
            return self.handlers.accumulation(self.world.t);
        }
        if let Trigger::Slide(switch) = crossing.trigger {
            return self.switches.caught(&self.world.system, switch);
        }
        let name = self.name(crossing.trigger);
        Stop::new(Cause::Jammed, format!("no motion goes on from `{name}`, which is crossed again at once"))
    }

    pub(super) fn name(&self, trigger: Trigger) -> String {
        let table = self.world.system.table;
        match trigger {
            Trigger::Barrier(barrier) | Trigger::Drift(barrier) => self.world.system.barrier_name(barrier).into(),
            Trigger::Crowd => table.name.into(),
            Trigger::Switch { switch, .. } | Trigger::Slide(switch) => table.switches[switch].name.into(),
            Trigger::Undefined(gauge) if gauge < table.switch_gauge(0) => table.surfaces[gauge].name.into(),
            Trigger::Undefined(gauge) if gauge < table.body_gauge(0) => {
                table.switches[gauge - table.switch_gauge(0)].name.into()
            }
            Trigger::Undefined(gauge) => format!("{}.frame", table.bodies[(gauge - table.body_gauge(0)) / 3].name),
        }
    }
}

pub(super) fn exhausted(_: Exhausted) -> Stop {
    Stop::new(
        Cause::StepLimit,
        "a surface varies so fast that the search for its crossings has reached its limit; `max_steps` raises it",
    )
}

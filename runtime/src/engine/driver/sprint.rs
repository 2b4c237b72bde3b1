//! Follows a motion that is faster than time can resolve, as far as the event that cuts it off.
//!
//! The voltage of an exponential neuron passes its last millivolts in far less than the rounding of t. Each step is
//! therefore counted from zero, while the model's own time stands still.

use super::Driver;
use crate::engine::field::Motion;
use crate::engine::integrator::{Field, Integrator, Request};
use crate::engine::search::{Crossing, Trigger};
use crate::engine::{Stop, diagnose};

/// An exponential overflows within so many steps.
const MOST_STEPS: usize = 20_000;

/// The time that is left uncounted is at most this share of t.
const LONGEST: f64 = 4096.0 * f64::EPSILON;

/// A field at one time.
struct Frozen<'a> {
    motion: Motion<'a>,
    t: f64,
}

impl Field for Frozen<'_> {
    fn rates(&mut self, _: f64, y: &[f64], rates: &mut [f64]) {
        self.motion.rates(self.t, y, rates);
    }

    fn noise(&mut self, _: f64, y: &[f64], step: f64, noise: &mut [f64]) {
        self.motion.noise(self.t, y, step, noise);
    }
}

impl Driver {
    /// Goes on where `variable` has stalled the steps, and leaves the last step in `path`. A motion that meets no event's
    /// condition has reached a singularity.
    #[cold]
    pub(super) fn sprint(&mut self, variable: usize) -> Result<Crossing, Stop> {
        let system = &self.world.system;
        let may_be_cut = !(system.table.handlers.is_empty() || system.is_constrained() || self.is_held());
        let Some(crossing) = may_be_cut.then(|| self.race_to_condition()).flatten() else {
            return Err(diagnose::too_fast(&self.world.system, self.world.t, &self.world.y, variable));
        };
        self.tracker.iter_mut().for_each(|tracker| tracker.lose_in_sprint());
        // The world has yet to move to the start of the last step.
        Ok(Crossing { at: crossing.at.max(f64::MIN_POSITIVE), ..crossing })
    }

    /// The world stays where it is, and `state` runs ahead with the integrals of all these steps.
    fn race_to_condition(&mut self) -> Option<Crossing> {
        let Self { world, contacts, switches, sliding, noise, search, integrator, path, state, scales, slack, .. } =
            self;
        let (t, mut left) = (world.t, LONGEST * world.t.abs());
        integrator.restart(1.0);
        for _ in 0..MOST_STEPS {
            let request = Request {
                t: 0.0,
                y: state,
                until: left,
                is_paced: false,
                is_dense: true,
                tolerance: world.accuracy.tolerance,
                scales,
                slack,
                positions: world.system.table.coordinates,
                free: None,
            };
            let field = &mut Frozen { motion: Motion { world, contacts, sliding, noise }, t };
            integrator.step_by_stages(field, &request, path).ok()?;
            (path.start, path.finish, left) = (t, t, left - path.length);
            if let Some(crossing) = search.first_crossing(world, path, contacts, switches).ok()? {
                let is_condition = |switch: usize| world.system.table.switches[switch].comparison.is_some();
                return matches!(crossing.trigger, Trigger::Switch { switch, .. } if is_condition(switch))
                    .then_some(crossing);
            }
            if !(left > 0.0) {
                break;
            }
            path.write(1.0, state);
        }
        None
    }
}

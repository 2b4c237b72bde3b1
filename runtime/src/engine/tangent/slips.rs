//! Keeps the direction of a slip on a round cone as it ends. What is left of the slip then is rounding, which points anywhere.

use super::Tracker;
use crate::engine::geometry::Vector;
use crate::engine::integrator::Path;
use crate::engine::world::World;
use alloc::sync::Arc;

/// The direction is sought this share of a step before its end, and then ever further back.
const LOOKS_BACK: [f64; 7] = [1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 0.1, 1.0];

impl Tracker {
    /// After a step of the run up to a fraction of it. The world is still at its start.
    pub(super) fn note_ending_slips(&mut self, world: &World, path: &Path, fraction: f64) {
        for index in 0..self.regime.closed.len() {
            let (contact, still) = (self.regime.closed[index], self.regime.still);
            if contact.sliding().is_none() || self.mechanics.rows.components(&contact) < 2 {
                continue;
            }
            let mut state = [&world.y[..], &world.system.held].concat();
            let mut slip_before = |share: f64| {
                let t = path.write(fraction * (1.0 - share), &mut state[..world.y.len()]);
                self.probe.level(t, &state);
                self.mechanics.rows.forget();
                let slip = self.mechanics.rows.slip(self.probe.at(&self.level), &contact);
                Some(Vector { x: slip.x.value, y: slip.y.value }).filter(|slip| slip.length() > still)
            };
            if slip_before(0.0).is_some() {
                self.ending_slips.retain(|own| !own.is_same_gap(&contact));
            } else if let Some(slip) = slip_before(1.0).and_then(|_| LOOKS_BACK.into_iter().find_map(slip_before)) {
                self.ending_slips.push(contact.sliding_along(slip.direction()));
            }
        }
    }

    pub(super) fn restore_ending_slips(&mut self) {
        for ending in &self.ending_slips {
            let closed = Arc::make_mut(&mut self.regime).closed.iter_mut();
            closed.filter(|own| own.is_same_gap(ending) && own.sliding().is_some()).for_each(|own| *own = *ending);
        }
    }
}

//! The symplectic method: where its steps end, and which it leaves to the explicit one.

mod convergence;
mod gauss;

use super::{Integrator, Path, Request, Stall, Stepper};
use crate::engine::clock::rounding;
use crate::engine::field::Motion;
use crate::engine::world::World;
use crate::kernel::Function;
use crate::math::{floor, larger};
use convergence::Trouble;
use gauss::Gauss;

/// A stop within this share of a step from a point of the grid takes its place.
const SNAP: f64 = 1e-6;

/// Its steps end on an even grid, and at the events and stops between.
#[derive(Clone)]
pub struct Symplectic {
    gauss: Gauss,
    origin: f64,
    pub step: f64,
    /// The start and the finish of the last step.
    last: [f64; 2],
}

impl Symplectic {
    pub fn new(world: &World, canonical: Function<f64>, step: f64) -> Self {
        Self { gauss: Gauss::new(&world.system, canonical), origin: world.t, step, last: [f64::NAN; 2] }
    }

    /// Closed gaps and slides have no momenta to step in, and only a step of any length can creep up to where a term ceases to
    /// be defined. Such steps are `explicit` ones.
    pub fn step(
        &mut self,
        explicit: &mut Stepper,
        motion: &mut Motion<'_>,
        request: &Request<'_>,
        path: &mut Path,
    ) -> Result<(), Stall> {
        let request = &Request { until: self.finish(request), is_dense: true, ..*request };
        self.last = [request.t, request.until];
        if !motion.is_held() {
            match self.gauss.step(motion, request, path) {
                Ok(()) => return Ok(()),
                Err(Trouble::TooLong) => return Err(Stall::TooLong { step: self.step }),
                Err(Trouble::Undefined) => explicit.restart(1.0),
            }
        }
        path.resize(request.y.len());
        explicit.step(motion, request, path)
    }

    fn finish(&self, &Request { t, until, .. }: &Request<'_>) -> f64 {
        let snap = larger(SNAP * self.step, rounding(t, self.origin));
        let next = self.origin + (floor((t + snap - self.origin) / self.step) + 1.0) * self.step;
        // A step that is asked for again may have been too long to search.
        let next = if t == self.last[0] { next.min(t + larger(0.25 * (self.last[1] - t), snap)) } else { next };
        if next + snap >= until { until } else { larger(next, t + snap) }
    }
}

//! Hands a run of plain bounces to the model's own routine.

use super::{Driver, Lap};
use crate::engine::Stop;
use crate::engine::clock::rounding;
use crate::engine::volley::Volley;

impl Driver {
    /// Goes from the instant that has just been settled to a later bounce, if both are plain.
    #[inline]
    pub(super) fn volley(&mut self, lap: &mut Lap, last_flight: f64) -> Result<(), Stop> {
        let Self { world, journal, contacts, path, integrator, volley_pause, .. } = self;
        let is_apt = contacts.has_bounced && !self.has_ticked && integrator.taylor.is_some() && self.special.is_none();
        let Some(play) =
            world.system.kernels.volley.filter(|_| is_apt && self.stops.is_empty() && self.tracker.is_none())
        else {
            return Ok(());
        };
        let limit = self.agenda.next_outside().min(lap.until);
        let limit = limit - 2.0 * rounding(limit, self.start_time);
        let (first, mut outcome) = (lap.steps, Ok(true));
        let volley = &mut Volley { world, journal, contacts, path, last_flight, limit };
        volley_pause.attempt(|| {
            while matches!(outcome, Ok(true)) && lap.steps < volley.journal.max_steps {
                outcome = play(volley);
                lap.steps += usize::from(matches!(outcome, Ok(true)));
            }
            lap.steps > first
        });
        if lap.steps > first {
            integrator.follow_volley(volley.last_flight);
            self.audit.skip(lap.steps - first);
        }
        outcome.map(drop)
    }
}

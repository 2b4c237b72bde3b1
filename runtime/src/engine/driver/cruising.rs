//! Hands the ticks that meet nothing to the model's own loop.

use super::{Driver, Lap};
use crate::engine::clock::rounding;
use crate::engine::cruise::{Halt, LEG_TICKS, Voyage};
use crate::engine::integrator::{MOST_RATES, allowance, copy, local_tolerance};
use crate::engine::record::Source;

/// The allowances are set for a whole leg. They are this share of the driver's, so that it would take the same hops.
const MARGIN: f64 = 0.5;

impl Driver {
    /// Whether the step that has just reached a tick was a hop far from every surface.
    #[inline]
    pub(super) fn may_cruise(&self) -> bool {
        let is_remote = self.search.is_remote || self.world.system.table.gauges.is_empty();
        self.lookout.is_some() && self.tracker.is_none() && self.integrator.has_hopped() && is_remote
    }

    /// Goes from a tick that has yet to be settled to a later one.
    #[inline(never)]
    pub(super) fn cruise(&mut self, lap: &mut Lap) {
        let Self { world, journal, handlers, tickers, audit, .. } = self;
        let (Some(sail), Some(lookout)) = (world.system.kernels.sail, &mut self.lookout) else { return };
        let table = world.system.table;
        if self.stops.iter().any(|&stop| matches!(stop, Source::Handler(own) if table.handlers[own].is_clocked())) {
            return;
        }
        // A row or a controller of this very instant leaves no time for a hop.
        let limit = self.agenda.next_outside().min(lap.until);
        lookout.sight.limit = limit - 2.0 * rounding(limit, self.start_time);
        lookout.sight.longest = self.integrator.longest_brief();
        lookout.begin(&world.system.held);
        handlers.lend_tickers(tickers);
        let (mut held, mut y, mut sizes) =
            (core::mem::take(&mut world.system.held), [0.0; MOST_RATES], [0.0; MOST_RATES]);
        y.iter_mut().zip(world.y.iter().chain(&journal.record.energies)).for_each(|(to, from)| *to = *from);
        copy(&mut sizes, &world.accuracy.sizes);
        let (system, tolerance) = (&world.system, MARGIN * local_tolerance(world.accuracy.tolerance));
        let (t, totals, prepared) = (world.t, journal.totals, &system.prepared);
        let voyage = &mut Voyage { t, y, sizes, totals, held: &mut held, prepared, tickers, cut: f64::INFINITY };

        let mut halt = Halt::Done;
        while halt == Halt::Done && lap.steps < journal.max_steps {
            copy(&mut world.accuracy.sizes, &voyage.sizes);
            world.accuracy.write_scales(&mut self.scales);
            self.scales[table.moving..].fill(audit.scale(&voyage.totals));
            for (allowed, &scale) in lookout.sight.allowances.iter_mut().zip(&self.scales) {
                *allowed = allowance(tolerance, scale, 0.0);
            }
            journal.begin_leg(voyage);
            let (most, mut ticks, mut looked_at) = (LEG_TICKS.min(journal.max_steps - lap.steps), 0, None);
            loop {
                let more;
                (more, halt) = sail(voyage, &mut lookout.sight, most - ticks);
                ticks += more;
                let is_new = halt == Halt::OutOfSight && looked_at.replace(ticks) != Some(ticks);
                if !(is_new && lookout.look(system, voyage, self.search.corridors())) {
                    break;
                }
            }
            journal.end_leg(voyage, ticks);
            lap.steps += ticks;
            audit.skip(ticks);
        }

        let (y, sizes);
        (world.t, y, sizes) = (voyage.t, voyage.y, voyage.sizes);
        copy(&mut world.y, &y);
        copy(&mut world.accuracy.sizes, &sizes);
        handlers.return_tickers(tickers);
        world.system.held = held;
        let assigned = table.clocked().flat_map(|handler| handler.assigns);
        for slot in assigned.filter_map(|variable| variable.checked_sub(table.moving)) {
            world.hold(slot, world.system.held[slot]);
        }
    }
}

//! The commonest instant: one smooth surface is struck and left at once, and nothing else touches.
//!
//! That needs no frame and no solver. Whatever is less plain is left as it was found, for the general rounds.

use super::Contacts;
use crate::engine::Stop;
use crate::engine::accuracy::grow;
use crate::engine::integrator::copy;
use crate::engine::journal::Journal;
use crate::engine::record::Source;
use crate::engine::world::World;
use crate::math::{larger, sqrt};
use crate::table::Gauge;

/// A rebound is plain if it is this many times as fast, and as high, as one that would count as rest.
const CLEARANCE: f64 = 4.0;

/// An impulse λ on a gap φ, as it is written.
struct Bounce {
    impulse: f64,
    /// φ̇ before it, its part that no coordinate causes, and J M⁻¹Jᵀ.
    rate: f64,
    drift: f64,
    mobility: f64,
}

impl Contacts {
    /// Resolves the instant if it is such a bounce, and says whether it was.
    #[inline]
    pub(super) fn bounce(&mut self, world: &mut World, journal: &mut Journal) -> Result<bool, Stop> {
        let ([touch], table) = (&self.found[..], world.system.table) else { return Ok(false) };
        let (barrier, reading) = (touch.contact.barrier, touch.reading);
        let is_free = self.was_closed.is_empty() && self.was_announced.is_empty() && world.system.blend.is_empty();
        if !is_free || barrier >= table.surfaces.len() || world.system.is_constrained() {
            return Ok(false);
        }
        let gauge = &table.gauges[barrier];
        let is_shallow = -reading.value <= 0.25 * reading.depth;
        let bounce = is_shallow.then(|| self.work_out_bounce(world, barrier)).flatten();
        let Some(Bounce { impulse, rate, drift, mobility }) = bounce else { return Ok(false) };
        let rebound = self.clear_rebound(world, gauge, reading.band());
        self.frame.forget_rows();
        let Some(force) = rebound else { return Ok(false) };

        journal.begin_round(world);
        journal.log_impact(world, Source::Surface(barrier))?;
        copy(&mut world.y, &self.struck);
        world.accuracy.see(&self.struck);
        journal.totals.impact_loss -= impulse * (rate + 0.5 * impulse * mobility);
        journal.totals.work -= impulse * drift;
        journal.amend_last_impacts(world);
        let size = gauge.columns.iter().fold(force / sqrt(mobility), |size, &i| larger(size, self.inherited_sizes[i]));
        gauge.columns.iter().for_each(|&i| self.inherited_sizes[i] = size);
        Ok(true)
    }

    /// Leaves the state after it in `struck`.
    #[inline]
    fn work_out_bounce(&mut self, world: &mut World, barrier: usize) -> Option<Bounce> {
        world.system.read_rules(world.t, &world.y);
        let (system, table, n) = (&world.system, world.system.table, world.system.table.coordinates);
        let (restitution, gauge) = (system.restitution(barrier), &table.gauges[barrier]);
        let is_smooth =
            table.surfaces[barrier].slip.is_empty() || (table.steady_friction && system.friction(barrier) == 0.0);
        if !(is_smooth && restitution > 0.0 && restitution <= 1.0) {
            return None;
        }
        let (row, inertia) = self.frame.row_and_inertia(system, &system.inputs(world.t, &world.y), gauge);
        let response = &mut self.press.spare;
        response.fill(0.0);
        row.columns.iter().zip(row.gradient).for_each(|(&i, &slope)| response[i] = slope);
        for (k, &i) in row.columns.iter().enumerate() {
            if row.columns[..k].iter().all(|&earlier| inertia.cluster(earlier) != inertia.cluster(i)) {
                inertia.respond(inertia.cluster(i), response);
            }
        }
        let mobility = row.columns.iter().zip(row.gradient).fold(0.0, |sum, (&i, slope)| sum + slope * response[i]);
        let rate = row.rate(&world.y[n..]);
        let impulse = -(1.0 + restitution) * rate / mobility;
        copy(&mut self.struck, &world.y);
        self.struck[n..].iter_mut().zip(&*response).for_each(|(velocity, response)| *velocity += impulse * response);
        (rate < 0.0 && (1e-60..1e60).contains(&mobility)).then_some(Bounce {
            impulse,
            rate,
            drift: row.drift,
            mobility,
        })
    }

    /// If the gap is sure to open after it, the size that the accelerations have had along the gap's gradient.
    #[inline]
    fn clear_rebound(&mut self, world: &mut World, gauge: &Gauge, band: f64) -> Option<f64> {
        let (system, accuracy, n) = (&world.system, &mut world.accuracy, world.system.table.coordinates);
        self.frame.forget_rows();
        let (row, _) = self.frame.row_and_inertia(system, &system.inputs(world.t, &self.struck), gauge);
        self.press.accelerate(system, world.t, &self.struck);
        self.press.is_current = false;
        let (accelerations, rate) = (self.press.accelerations(), row.rate(&self.struck[n..]));
        let spread = |sizes: &[f64]| {
            row.columns.iter().zip(row.gradient).fold(0.0, |sum, (&i, slope)| sum + (slope * sizes[i]).abs())
        };
        let still =
            accuracy.attainable() * (spread(&accuracy.sizes[n..]) + spread(&self.struck[n..]) + row.drift.abs());
        let pull = spread(accelerations) + row.bias.abs();
        let is_clear = rate > CLEARANCE * still && rate * rate > CLEARANCE * 2.0 * pull * band;
        (is_clear && accelerations.iter().all(|value| value.is_finite())).then(|| {
            grow(&mut accuracy.accelerations, accelerations);
            spread(&accuracy.accelerations)
        })
    }
}

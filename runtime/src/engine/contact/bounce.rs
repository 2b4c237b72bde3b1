//! The commonest instant: one smooth surface is struck and left at once, and nothing else touches.
//!
//! That needs no frame and no solver. Whatever is less plain is left as it was found, for the general rounds.

use super::{Contact, Contacts};
use crate::engine::Stop;
use crate::engine::accuracy::grow;
use crate::engine::integrator::copy;
use crate::engine::journal::Journal;
use crate::engine::record::Source;
use crate::engine::world::World;
use crate::math::{larger, sqrt};
use crate::table::{Gauge, Row, Table};

/// A rebound is plain if it is this many times as fast, and as high, as one that would count as rest.
const CLEARANCE: f64 = 4.0;

/// An impulse λ on a gap φ, as it is written.
pub struct Bounce {
    impulse: f64,
    /// φ̇ before it, its part that no coordinate causes, and J M⁻¹Jᵀ.
    rate: f64,
    drift: f64,
    mobility: f64,
}

impl Bounce {
    /// That of a surface which is smooth and gives something back, from what the `Rules` kernel wrote.
    #[inline(always)]
    pub fn restitution(table: &Table, rules: &[f64], surface: usize) -> Option<f64> {
        let [restitution, friction] = [rules[3 * surface + 1], rules[3 * surface + 2]];
        let is_smooth = table.surfaces[surface].slip.is_empty() || (table.steady_friction && friction == 0.0);
        (is_smooth && restitution > 0.0 && restitution <= 1.0).then_some(restitution)
    }

    /// Changes the velocities by Newton's law, given M⁻¹Jᵀ.
    #[inline(always)]
    pub fn strike(row: Row<'_>, response: &[f64], restitution: f64, velocities: &mut [f64]) -> Option<Self> {
        let mobility = row.columns.iter().zip(row.gradient).fold(0.0, |sum, (&i, slope)| sum + slope * response[i]);
        let rate = row.rate(velocities);
        let push = |velocities: &mut [f64], impulse: f64| {
            velocities.iter_mut().zip(response).for_each(|(velocity, response)| *velocity += impulse * response);
        };
        let impulse = -(1.0 + restitution) * rate / mobility;
        push(velocities, impulse);
        // On a round wall the mobility is the same at each bounce, and so is its rounding, which would add up.
        push(velocities, -(restitution * rate + row.rate(velocities)) / mobility);
        (rate < 0.0 && (1e-60..1e60).contains(&mobility)).then_some(Self { impulse, rate, drift: row.drift, mobility })
    }

    /// Whether a gap is sure to open. `sizes` are those that the velocities have had.
    #[inline(always)]
    pub fn is_clear(row: Row<'_>, [velocities, sizes, accelerations]: [&[f64]; 3], tolerance: f64, band: f64) -> bool {
        let still = tolerance * (spread(row, sizes) + spread(row, velocities) + row.drift.abs());
        let (rate, pull) = (row.rate(velocities), spread(row, accelerations) + row.bias.abs());
        let is_finite = accelerations.iter().all(|value| value.is_finite());
        rate > CLEARANCE * still && rate * rate > CLEARANCE * 2.0 * pull * band && is_finite
    }

    /// Takes the accelerations into the sizes that they have had, and gives those along the gap's gradient.
    #[inline(always)]
    pub fn force(row: Row<'_>, accelerations: &[f64], sizes: &mut [f64]) -> f64 {
        grow(sizes, accelerations);
        spread(row, sizes)
    }
}

#[inline(always)]
fn spread(row: Row<'_>, sizes: &[f64]) -> f64 {
    row.columns.iter().zip(row.gradient).fold(0.0, |sum, (&i, slope)| sum + (slope * sizes[i]).abs())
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
        let is_shallow = -reading.value <= 0.25 * reading.depth;
        let Some(bounce) = is_shallow.then(|| self.work_out_bounce(world, barrier)).flatten() else { return Ok(false) };
        let rebound = self.clear_rebound(world, &table.gauges[barrier], reading.band());
        self.frame.forget_rows();
        let Some(force) = rebound else { return Ok(false) };
        if let (moment, Some(trace)) = (journal.next_moment(), &mut journal.trace) {
            trace.note_bounce(
                world,
                Contact::new(barrier, None),
                [bounce.rate, bounce.rate + bounce.impulse * bounce.mobility],
                reading.band(),
                moment,
            );
        }
        let struck = core::mem::take(&mut self.struck);
        let booked = self.book_bounce(world, journal, barrier, &bounce, force, &struck);
        self.struck = struck;
        booked.map(|()| true)
    }

    /// Logs a bounce, and moves on to the variables `after` it.
    #[inline(always)]
    pub fn book_bounce(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        surface: usize,
        &Bounce { impulse, rate, drift, mobility }: &Bounce,
        force: f64,
        after: &[f64],
    ) -> Result<(), Stop> {
        journal.begin_round(world);
        journal.log_impact(world, Source::Surface(surface))?;
        copy(&mut world.y, after);
        world.accuracy.see(after);
        journal.totals.impact_loss -= impulse * (rate + 0.5 * impulse * mobility);
        journal.totals.work -= impulse * drift;
        journal.amend_last_impacts(world);
        let columns = world.system.table.gauges[surface].columns;
        let size = columns.iter().fold(force / sqrt(mobility), |size, &i| larger(size, self.inherited_sizes[i]));
        columns.iter().for_each(|&i| self.inherited_sizes[i] = size);
        Ok(())
    }

    /// Leaves the state after it in `struck`.
    #[inline]
    fn work_out_bounce(&mut self, world: &mut World, barrier: usize) -> Option<Bounce> {
        world.system.read_rules(world.t, &world.y);
        let (system, table) = (&world.system, world.system.table);
        let (restitution, gauge) = (Bounce::restitution(table, &system.rules, barrier)?, &table.gauges[barrier]);
        let (row, inertia) = self.frame.row_and_inertia(system, &system.inputs(world.t, &world.y), gauge);
        let response = &mut self.press.spare;
        response.fill(0.0);
        row.columns.iter().zip(row.gradient).for_each(|(&i, &slope)| response[i] = slope);
        for (k, &i) in row.columns.iter().enumerate() {
            if row.columns[..k].iter().all(|&earlier| inertia.cluster(earlier) != inertia.cluster(i)) {
                inertia.respond(inertia.cluster(i), response);
            }
        }
        copy(&mut self.struck, &world.y);
        Bounce::strike(row, response, restitution, &mut self.struck[table.coordinates..])
    }

    /// If the gap is sure to open after it, the size that the accelerations have had along the gap's gradient.
    #[inline]
    fn clear_rebound(&mut self, world: &mut World, gauge: &Gauge, band: f64) -> Option<f64> {
        let (system, accuracy, n) = (&world.system, &mut world.accuracy, world.system.table.coordinates);
        self.frame.forget_rows();
        let (row, _) = self.frame.row_and_inertia(system, &system.inputs(world.t, &self.struck), gauge);
        self.press.accelerate(system, world.t, &self.struck);
        self.press.is_current = false;
        let accelerations = self.press.accelerations();
        Bounce::is_clear(row, [&self.struck[n..], &accuracy.sizes[n..], accelerations], accuracy.attainable(), band)
            .then(|| Bounce::force(row, accelerations, &mut accuracy.accelerations))
    }
}

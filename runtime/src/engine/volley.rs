//! Flights from one plain bounce to the next, in a routine that is compiled for the model.
//!
//! Where both the motion and the gaps are polynomials, a flight is one exact step, and the next impact is the first root of any
//! gap. Whatever is less plain is left as it was found, for the driver: a graze, a corner, or a rebound that may be the last.

use super::Stop;
use super::accuracy::grow;
use super::contact::{Bounce, Contacts};
use super::gauges::Reading;
use super::integrator::{Hop, MOST_RATES, Path, Values, window};
use super::journal::Journal;
use super::search::Curve;
use super::world::World;
use crate::Model;
use crate::cpu::Portable;
use crate::kernel::{Buffer, Inputs, Kernel, evaluate};
use crate::linear::{factor_mass, solve_mass};
use crate::math::smaller;
use crate::scalar::{Ball, Scalar, Series};
use crate::table::{Expansion, Table};
use core::array::from_fn;

const MOST_SURFACES: usize = 16;

/// A flight is sought within this many times the length of the last. That span grows by the same factor, at most so often.
const REACH: f64 = 3.0;
const MOST_SPANS: usize = 4;

/// A root is first found to this share of its polynomial's size. One step of Newton's method squares that.
const ROUGHNESS: f64 = 1e-9;

/// A run that has just bounced.
pub struct Volley<'a> {
    pub world: &'a mut World,
    pub journal: &'a mut Journal,
    pub contacts: &'a mut Contacts,
    pub path: &'a mut Path,
    /// How long the last flight took.
    pub last_flight: f64,
    /// Each impact must come before this time.
    pub limit: f64,
}

/// Takes one flight and its bounce, if they are plain, and says whether they were.
pub type VolleyKernel = fn(&mut Volley<'_>) -> Result<bool, Stop>;

/// The exact motion over a span of time.
struct Flight {
    start: Values,
    times: [f64; 2],
    hop: Hop,
}

/// Where in its span a flight first meets a surface.
struct Landing {
    surface: usize,
    fraction: f64,
    /// How far below zero each gap may have gone unseen before that.
    doubts: [f64; MOST_SURFACES],
}

const fn suits(table: &Table) -> bool {
    let Some(Expansion { degree: Some(degree), .. }) = table.expansion else { return false };
    let (mut surface, count) = (0, table.surfaces.len());
    while surface < count && !table.surfaces[surface].conditional {
        surface += 1;
    }
    let has_only_surfaces = table.gauges.len() == count && table.handlers.is_empty() && table.constraints.is_empty();
    Hop::is_exact_for(table, degree) && has_only_surfaces && surface == count && 0 < count && count <= MOST_SURFACES
}

impl Volley<'_> {
    pub fn kernel<M: Model>() -> Option<VolleyKernel> {
        if const { suits(M::TABLE) } { Some(|volley| volley.play::<M>()) } else { None }
    }

    #[inline(always)]
    fn play<M: Model>(&mut self) -> Result<bool, Stop> {
        let (table, mut span) = (M::TABLE, self.last_flight);
        for _ in 0..MOST_SPANS {
            span *= REACH;
            let flight = Flight::of::<M>(self.world, span);
            let Some(landing) = flight.land::<M>(self.world) else { continue };
            let fraction = flight.polish::<M>(self.world, &landing);
            let (t, before) = flight.at::<M>(fraction);
            let (mut after, mut sizes) = (before, [0.0; MOST_RATES]);
            let (sizes, midway) = (&mut sizes[..table.moving], flight.at::<M>(0.5 * fraction).1);
            sizes.copy_from_slice(&self.world.accuracy.sizes[..table.moving]);
            grow(sizes, &before);
            grow(sizes, &midway);

            let is_timely = self.world.t < t && t < self.limit && fraction <= 1.0;
            let band = is_timely.then(|| band::<M>(self.world, &landing, t, &before, sizes)).flatten();
            let struck = band.and_then(|band| strike::<M>(self.world, landing.surface, t, &mut after, sizes, band));
            let Some((bounce, force)) = struck else { return Ok(false) };

            let Self { world, journal, contacts, path, .. } = self;
            (self.last_flight, world.t) = (t - world.t, t);
            world.y[..table.moving].copy_from_slice(&before[..table.moving]);
            world.accuracy.sizes[..table.moving].copy_from_slice(sizes);
            if journal.keeps_steps {
                flight.hop.lay(&flight.start, flight.times, Flight::degree::<M>(), path);
            }
            journal.add_step(path, false, false, &before[table.moving..table.flow_length()]);
            contacts.book_bounce(world, journal, landing.surface, &bounce, force, &after[..table.moving])?;
            return Ok(true);
        }
        Ok(false)
    }
}

impl Flight {
    #[inline(always)]
    const fn degree<M: Model>() -> usize {
        if let Some(Expansion { degree: Some(degree), .. }) = M::TABLE.expansion { degree } else { 0 }
    }

    #[inline(always)]
    fn of<M: Model>(World { system, t, y, .. }: &World, span: f64) -> Self {
        let (mut start, times) = ([0.0; MOST_RATES], [*t, t + span]);
        start[..M::TABLE.moving].copy_from_slice(&y[..M::TABLE.moving]);
        Self { start, times, hop: Hop::of::<M, Portable>(times, &start, &system.held, &system.prepared) }
    }

    #[inline(always)]
    fn span(&self) -> f64 {
        self.times[1] - self.times[0]
    }

    /// The coefficient of θᵏ in a variable.
    #[inline(always)]
    fn term<M: Model>(&self, k: usize, variable: usize) -> f64 {
        match k {
            0 => self.start[variable],
            _ if k <= Self::degree::<M>() => self.hop.term(k, variable, self.span()),
            _ => 0.0,
        }
    }

    /// The time, and the moving variables followed by the powers' integrals.
    #[inline(always)]
    fn at<M: Model>(&self, fraction: f64) -> (f64, Values) {
        let (mut y, degree) = ([0.0; MOST_RATES], Self::degree::<M>());
        for i in 0..M::TABLE.flow_length() {
            y[i] = (0..degree).rfold(self.term::<M>(degree, i), |sum, k| sum * fraction + self.term::<M>(k, i));
        }
        (self.times[0] + fraction * self.span(), y)
    }

    #[inline(always)]
    fn land<M: Model>(&self, world: &mut World) -> Option<Landing> {
        let (table, sheet) = (M::TABLE, &mut world.gauges.series);
        let t = window::<2>(from_fn(|k| [self.times[0], self.span(), 0.0][k.min(2)]), 0.0, 1.0);
        let variable = |i: usize| window::<{ Hop::TERMS }>(from_fn(|k| self.term::<M>(k, i)), 0.0, 1.0);
        for (index, group) in table.groups.iter().enumerate() {
            sheet.evaluate(evaluate::<M::Values, Series>, index, group.reads, t, variable);
        }
        let mut landing = Landing { surface: 0, fraction: f64::INFINITY, doubts: [0.0; MOST_SURFACES] };
        for (surface, gap) in sheet.values[..table.surfaces.len()].iter().enumerate() {
            let error = gap.rest + 8.0 * f64::EPSILON * gap.norm();
            if gap.range().lower() >= error {
                continue;
            }
            // The gap that has just been left starts at zero, or a little under it.
            let curve = Curve::new(&gap.c);
            let level = smaller(curve.start(), 0.0) - 2.0 * error;
            landing.doubts[surface] = 2.0 * error - level;
            let fraction = curve.first_below(level, ROUGHNESS * gap.norm()).map_or(f64::INFINITY, |s| 0.5 * (s + 1.0));
            if fraction < landing.fraction {
                (landing.surface, landing.fraction) = (surface, fraction);
            }
        }
        landing.fraction.is_finite().then_some(landing)
    }

    /// A step of Newton's method on the gap itself, which is free of the rounding of the whole span.
    #[inline(always)]
    fn polish<M: Model>(&self, world: &World, &Landing { surface, fraction, .. }: &Landing) -> f64 {
        let ((t, y), gauge) = (self.at::<M>(fraction), &M::TABLE.gauges[surface]);
        let rows: M::RowBuffer = get::<M::Rows, _>(world, t, &y, gauge.group);
        let row = gauge.row(rows.as_ref());
        fraction - row.value / (row.rate(&y[M::TABLE.coordinates..]) * self.span())
    }
}

#[inline(always)]
fn get<K: Kernel, B: Buffer>(world: &World, t: f64, y: &[f64], group: usize) -> B {
    let mut out = B::ZERO;
    K::eval::<f64, Portable>(&Inputs { group, ..world.system.inputs(t, y) }, out.as_mut());
    out
}

/// That of the surface which is met, if nothing else touches and nothing has been crossed on the way.
#[inline(always)]
fn band<M: Model>(world: &mut World, landing: &Landing, t: f64, y: &Values, sizes: &[f64]) -> Option<f64> {
    let (uncertainty, mut balls) = (world.uncertainty(), [Ball::default(); MOST_RATES]);
    for i in 0..M::TABLE.moving {
        balls[i] = Ball::new(y[i], uncertainty * sizes[i]);
    }
    let ((held, prepared), mut gaps) = (world.gauges.balls.constants(), [Ball::constant(0.0); MOST_SURFACES]);
    let t = Ball::new(t, f64::EPSILON * t.abs());
    M::Ranges::eval::<Ball, Portable>(&Inputs { t, y: &balls, held, prepared, extra: &[], group: 0 }, &mut gaps);
    let is_plain = |surface: usize| {
        let gap = Reading::of(gaps[surface]);
        let is_placed =
            if surface == landing.surface { gap.value.abs() <= 0.25 * gap.depth } else { gap.value > gap.band() };
        is_placed && gap.value.is_finite() && landing.doubts[surface] <= 0.5 * gap.depth
    };
    (0..M::TABLE.surfaces.len()).all(is_plain).then(|| Reading::of(gaps[landing.surface]).band())
}

/// Changes the velocities in `y`. If the gap is then sure to open, gives the impulse and the size of the forces along it.
#[inline(always)]
fn strike<M: Model>(
    world: &mut World,
    surface: usize,
    t: f64,
    y: &mut Values,
    sizes: &[f64],
    band: f64,
) -> Option<(Bounce, f64)> {
    let (table, gauge, n) = (M::TABLE, &M::TABLE.gauges[surface], M::TABLE.coordinates);
    let rules: M::SpareBuffer = get::<M::Rules, _>(world, t, y, 0);
    let restitution = Bounce::restitution(table, rules.as_ref(), surface)?;
    let (mut mass, mut response) = (get::<M::Mass, M::MassBuffer>(world, t, y, 0), [0.0; MOST_RATES]);
    let rows: M::RowBuffer = get::<M::Rows, _>(world, t, y, gauge.group);
    let row = gauge.row(rows.as_ref());
    row.columns.iter().zip(row.gradient).for_each(|(&i, &slope)| response[i] = slope);
    factor_mass(table.blocks, mass.as_mut()).then_some(())?;
    solve_mass(table.blocks, mass.as_ref(), &mut response);
    let bounce = Bounce::strike(row, &response[..n], restitution, &mut y[n..])?;

    let (rows, flow) =
        (get::<M::Rows, M::RowBuffer>(world, t, y, gauge.group), get::<M::Flow, M::FlowBuffer>(world, t, y, 0));
    let (row, accelerations) = (gauge.row(rows.as_ref()), &flow.as_ref()[n..2 * n]);
    let is_clear = Bounce::is_clear(row, [&y[n..], &sizes[n..], accelerations], world.accuracy.attainable(), band);
    is_clear.then(|| (bounce, Bounce::force(row, accelerations, &mut world.accuracy.accelerations[..n])))
}

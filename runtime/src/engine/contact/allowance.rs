//! The error that is allowed in a motion with closed gaps.
//!
//! The forces of contacts that act on each other are solved together, and their normals are known only to rounding. So
//! each coordinate that they touch gets an error in proportion to the largest of them, however still it is itself: the
//! tilt of a level block is nothing else, and could never meet a tolerance relative to its own size.

use super::Contacts;
use super::coulomb::Cone;
use super::grip::{sizes, still_speed};
use super::gripped::Slider;
use super::held::Island;
use super::monitors::Watched;
use crate::engine::accuracy::{Accuracy, ROUNDINGS, TOLERANCE_SHARE};
use crate::engine::noise::NOISE_GAIN;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::math::{larger, sqrt};

/// A contact's impulse may err by this many times its force's tolerance, per unit time.
const IMPULSE_SLACK: f64 = 10.0;

/// The share of a load that is remembered from one step to the next. A spike must not loosen the rest of the run.
const LOAD_MEMORY: f64 = 0.75;

/// However ill-conditioned the contacts are, no more than this share of their force passes for rounding.
const LOUDEST_NOISE: f64 = 1e-7;
/// As several round cones break away together, their forces turn as the root of the time, which moves nothing. The steps
/// then need not follow them, and they count as outside a cone only beyond this share.
const VAGUE_SHARE: f64 = 1e-5;
/// They break away only once overloaded by this share, so that their directions are plain. The motion errs by its square.
const BREAKAWAY_SHARE: f64 = 1e-6;

/// A variable is nothing but rounding if it is under this share of the largest in its island, each weighed by its inertia.
const DROWNED_SHARE: f64 = 1e4 * f64::EPSILON;

/// What is known of one closed gap's errors.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    /// The size that its force, or anything that cancels in it, has lately had, and its force as last worked out.
    pub load: f64,
    pub last: f64,
    /// The scale of its line at the start of the step, in which its speeds are monitored.
    pub scale: f64,
    /// About the most friction that it can bear.
    pub usual_limit: f64,
    /// The share of the load which is lost in the rounding of positions.
    pub blur: f64,
    /// The error of φ̈, in the units of the gap as written.
    pub drift: f64,
    /// The value within its band at which the gap is held, in those units too.
    pub gap: f64,
}

/// The rounding of a barrier's levers, relative to their length. Far from the origin it is most of its error.
pub fn blur(world: &World, barrier: usize) -> f64 {
    let (system, Some(bodies)) = (&world.system, world.system.barriers.bodies(barrier)) else { return 0.0 };
    let reach = system.shapes[bodies[0]].reach.min(system.shapes[bodies[1]].reach);
    let placements = bodies.iter().map(|&body| world.gauges.balls.placement(system, body));
    NOISE_GAIN * placements.map(|[x, y, angle]| (x.radius + y.radius) / reach + angle.radius).sum::<f64>()
}

impl Contacts {
    /// Works out the errors of an island for the next step. The frame must be its own.
    pub(super) fn assess(&mut self, world: &World, island: &mut Island) {
        let (Self { frame, held, duration, .. }, tolerance) = (&mut *self, world.accuracy.attainable());
        let (Accuracy { accelerations, sizes: speeds, .. }, lightness) = (&world.accuracy, &frame.inertia.lightness);
        let (share, allowances) =
            (larger(TOLERANCE_SHARE * tolerance, ROUNDINGS * f64::EPSILON), &mut held.allowances[island.gaps.clone()]);
        // With no force anywhere, the one that would double a speed within the run sets the scale.
        let pull = |i: usize| larger(accelerations[i], speeds[lightness.len() + i] / *duration) / lightness[i];
        (island.error, island.load) = (0.0, 0.0);
        for (cone, own) in frame.cones.iter().zip(allowances.iter_mut()) {
            if own.last != 0.0 {
                own.load = larger(LOAD_MEMORY * own.load, own.last.abs());
                own.usual_limit = larger(cone.friction * larger(own.last, tolerance * own.load), f64::MIN_POSITIVE);
            }
            island.error =
                larger(island.error, (share + own.blur) * frame.columns(cone.normal).map(pull).fold(own.load, larger));
            island.load = larger(island.load, own.load);
        }
        // Friction that looks ahead by τ divides the rounding of its slip by that.
        for (slider, cone) in
            held.sliders[island.gaps.clone()].iter().zip(&frame.cones).filter(|own| own.0.lookahead > 0.0)
        {
            let speed = cone.tangents().map(|line| frame.spread(line, &world.y[lightness.len()..])).sum::<f64>();
            island.error += NOISE_GAIN * f64::EPSILON * speed / slider.lookahead;
        }
        held.members[island.members.clone()].iter().for_each(|&i| held.gains[i] = 0.0);
        for line in 0..frame.lines.len() {
            frame
                .response(line)
                .iter()
                .for_each(|&(i, response)| held.gains[i] = larger(held.gains[i], response.abs()));
            frame.columns(line).for_each(|i| held.gains[i] = larger(held.gains[i], lightness[i]));
        }
        for (line, own) in allowances.iter_mut().enumerate() {
            own.scale = frame.lines[line].scale;
            own.drift = island.error * frame.spread(line, &held.gains) / frame.lines[line].scale;
        }
        let slips = frame.lines[island.gaps.len()..].iter().map(|line| line.rate.abs());
        island.drift = frame.lines.iter().map(|line| line.power.abs()).chain(slips).sum();
        if !island.lines.is_empty() {
            let [speed, load] = sizes(frame, world);
            (island.still, island.load) =
                (larger(island.still, still_speed(world, [speed, load])), larger(island.load, load));
        }
        self.least_pivot = self.least_pivot.min(island.pivot);
        // Nearly redundant gaps trade large forces that move nothing.
        let least = island.error * larger(1.0, NOISE_GAIN * f64::EPSILON / (share * island.pivot));
        let is_about_to_slip =
            |(slider, cone): (&Slider, &Cone)| slider.lookahead > 0.0 && self.frame.slip(cone).length() <= island.still;
        island.is_vague = island.gaps.len() > 1
            && self.held.sliders[island.gaps.clone()].iter().zip(&self.frame.cones).any(is_about_to_slip);
        let least = larger(least, if island.is_vague { VAGUE_SHARE * island.load } else { 0.0 });
        if island.is_vague {
            island.error = larger(island.error, (island.still / self.held.last_step).min(VAGUE_SHARE * island.load));
        }
        for index in island.monitors.clone() {
            let mut own = self.held.monitors[index];
            if own.is_force() {
                let load = larger(
                    self.held.allowances[island.gaps.start + own.gap].load,
                    self.frame.spread(own.gap, accelerations),
                );
                own.depth = larger(tolerance * if island.lines.is_empty() { load } else { island.load }, least);
                if island.gaps.len() > 1 && matches!(own.watched, Watched::RoundMargin) {
                    own.depth = larger(own.depth, BREAKAWAY_SHARE * island.load);
                }
            } else {
                own.start = self.speed_of(island, &own, |line| self.frame.lines[line].rate);
                (own.depth, own.creep) = (0.25 * island.still, 64.0 * f64::EPSILON * island.load / sqrt(island.pivot));
            }
            self.held.monitors[index] = own;
        }
    }

    /// Writes the start of each monitor, and the errors that the velocities, the powers and the monitors may have.
    pub fn begin_step(&mut self, world: &World, state: &mut [f64], scales: &mut [f64], slack: &mut [f64]) {
        let first = Self::first_impulse(&world.system);
        slack.fill(0.0);
        for island in &self.held.islands {
            self.add_errors(&world.system, island, island.error, slack);
            // What sticks has only the rounding of a slip, and there may be no energy yet to measure its power against.
            slack[first - 1] += TOLERANCE_SHARE * island.load * island.still;
            for (index, own) in (first + island.monitors.start..).zip(&self.held.monitors[island.monitors.clone()]) {
                if own.is_force() {
                    (scales[index], slack[index]) = (0.0, IMPULSE_SLACK * own.depth);
                } else {
                    (state[index], scales[index]) = (own.start, island.still / world.accuracy.attainable());
                    slack[index] = IMPULSE_SLACK * island.error;
                }
                if island.is_vague {
                    slack[index] = island.load;
                }
            }
        }
    }

    /// Adds the rounding of the contact forces to that of the flow, given a sample of the rounding of both together. Far
    /// from the origin, or between gaps that are nearly redundant, it is more than the slack.
    pub fn add_noise(&mut self, system: &System, sample: &[f64], noise: &mut [f64]) {
        let (n, first, lightness) =
            (system.table.coordinates, Self::first_impulse(system), &self.frame.inertia.lightness);
        for island in &self.held.islands {
            let members = &self.held.members[island.members.clone()];
            let largest =
                |errors: &[f64]| members.iter().fold(0.0, |most, &i| larger(most, errors[n + i] / lightness[i]));
            let solved = NOISE_GAIN * f64::EPSILON * island.load / sqrt(island.pivot);
            let error = 2.0 * largest(noise) + (largest(sample) + solved).min(LOUDEST_NOISE * island.load);
            self.add_errors(system, island, error, noise);
            island.monitors.clone().for_each(|index| noise[first + index] = sample[first + index] + error);
        }
    }

    /// Adds what follows from an error of an island's forces.
    fn add_errors(&self, system: &System, island: &Island, error: f64, errors: &mut [f64]) {
        let (n, first) = (system.table.coordinates, Self::first_impulse(system));
        for &i in &self.held.members[island.members.clone()] {
            errors[n + i] = larger(errors[n + i], error * self.held.gains[i]);
        }
        errors[first - 2..first].iter_mut().for_each(|power| *power += error * island.drift);
    }

    /// A coordinate that a closed surface holds at zero has the rounding of its island, and no size of its own. It is given
    /// one that covers this rounding, or the band of the surface would take that for an overlap or a blow.
    pub fn share_rounding(&self, world: &mut World) {
        let (table, lightness) = (world.system.table, &self.frame.inertia.lightness);
        let (share, sizes) = (ROUNDINGS * f64::EPSILON / world.accuracy.attainable(), &mut world.accuracy.sizes);
        for island in self.held.islands.iter().filter(|_| !table.surfaces.is_empty()) {
            // Where the positions and the velocities begin, and the largest of each.
            let kinds = [0, table.coordinates].map(|first| {
                let members = self.held.members[island.members.clone()].iter();
                (first, members.fold(0.0, |most, &i| larger(most, sizes[first + i] / lightness[i])))
            });
            let surfaces =
                self.held.closed[island.gaps.clone()].iter().filter(|own| own.barrier < table.surfaces.len());
            for &i in surfaces.flat_map(|own| table.gauges[own.barrier].columns) {
                let own = kinds.map(|(first, largest)| (first + i, largest * lightness[i]));
                let is_drowned = own.iter().all(|&(variable, peer)| world.y[variable].abs() <= DROWNED_SHARE * peer);
                if is_drowned && own.iter().any(|&(variable, _)| world.y[variable] != 0.0) {
                    own.into_iter()
                        .for_each(|(variable, peer)| sizes[variable] = larger(sizes[variable], share * peer));
                }
            }
        }
    }

    /// How far a closed barrier may drift in a step of this length, beyond its band.
    pub fn leeway(&self, system: &System, barrier: usize, step: f64) -> f64 {
        let drift =
            self.held.gaps_of(barrier).fold(0.0, |largest, gap| larger(largest, self.held.allowances[gap].drift));
        self.status(system, barrier).sunk + 2.0 * step * step * drift
    }
}

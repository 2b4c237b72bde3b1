//! The error that is allowed in a motion with closed gaps.
//!
//! The forces of contacts that act on each other are solved together, and their normals are known only to rounding. So
//! each coordinate that they touch gets an error in proportion to the largest of them, however still it is itself: the
//! tilt of a level block is nothing else, and could never meet a tolerance relative to its own size.

use super::Contacts;
use crate::engine::accuracy::Accuracy;
use crate::engine::noise::NOISE_GAIN;
use crate::engine::record::Source;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::math::{larger, sqrt};

/// An acceleration may always err by this share of the tolerance, or by this many roundings, of the forces on it.
const TOLERANCE_SHARE: f64 = 1e-3;
const ROUNDINGS: f64 = 256.0;

/// A contact's impulse may err by this many times its force's tolerance, per unit time.
const IMPULSE_SLACK: f64 = 10.0;

/// The share of a load that is remembered from one step to the next. A spike must not loosen the rest of the run.
const LOAD_MEMORY: f64 = 0.75;

/// However ill-conditioned the contacts are, no more than this share of their force passes for rounding.
const LOUDEST_NOISE: f64 = 1e-7;

/// What is known of one closed gap's errors.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// The size that its force, or anything that cancels in it, has lately had.
    pub load: f64,
    /// The share of that which is lost in the rounding of positions.
    pub blur: f64,
    /// By how much its force must pull to count as pulling.
    pub force: f64,
    /// The error of φ̈, in the units of the gap as written.
    pub drift: f64,
    /// The value within its band at which the gap is held, in those units too.
    pub gap: f64,
}

/// The rounding of a barrier's levers, relative to their length. Far from the origin it is most of its error.
pub fn blur(world: &World, barrier: usize) -> f64 {
    let (system, Source::Pair(bodies)) = (&world.system, world.system.barriers[barrier].source) else { return 0.0 };
    let radii: f64 =
        bodies.iter().flat_map(|&body| world.gauges.balls.placement(system, body)).map(|ball| ball.radius).sum();
    NOISE_GAIN * radii / system.shapes[bodies[0]].reach.min(system.shapes[bodies[1]].reach)
}

impl Contacts {
    /// Takes in the forces of the last evaluation.
    pub(super) fn see_forces(&mut self) {
        self.allowances
            .iter_mut()
            .zip(&self.press.multipliers)
            .for_each(|(allowance, force)| allowance.load = larger(LOAD_MEMORY * allowance.load, force.abs()));
    }

    /// Writes the error per unit time of each velocity, of the contacts' work and of each impulse. The frame must hold
    /// the closed gaps.
    pub fn write_slack(&mut self, world: &World, slack: &mut [f64]) {
        let (system, tolerance) = (&world.system, world.accuracy.attainable());
        let (n, first) = (system.table.coordinates, Self::first_impulse(system));
        let share = larger(TOLERANCE_SHARE * tolerance, ROUNDINGS * f64::EPSILON);
        if self.frame.lines.len() != self.closed.len() {
            return;
        }
        let pace = 1.0 / self.duration;
        self.line_errors.clear();
        for (line, allowance) in self.allowances.iter().enumerate() {
            // With no force anywhere, the one that would double a speed within the run sets the scale.
            let Accuracy { accelerations, sizes, .. } = &world.accuracy;
            let pull = |i: usize| larger(accelerations[i], sizes[n + i] * pace) / self.frame.lightness[i];
            self.line_errors
                .push((share + allowance.blur) * self.frame.columns(line).map(pull).fold(allowance.load, larger));
        }
        slack.fill(0.0);
        self.add_line_errors(system, slack);
        let pivot = self.press.basis.least_pivot();
        self.least_pivot = self.least_pivot.min(pivot);
        // Nearly redundant gaps trade large forces that move nothing.
        let conditioning = larger(1.0, NOISE_GAIN * f64::EPSILON / (share * pivot));
        for (line, allowance) in self.allowances.iter_mut().enumerate() {
            let load = larger(allowance.load, self.frame.spread(line, &world.accuracy.accelerations));
            allowance.force = larger(tolerance * load, conditioning * self.line_errors[line]);
            allowance.drift = self.frame.spread(line, &slack[n..]) / self.frame.lines[line].scale;
            slack[first + line] = IMPULSE_SLACK * allowance.force;
        }
    }

    /// Adds the rounding of the contact forces to that of the flow, given a sample of the rounding of both together. Far
    /// from the origin, or between gaps that are nearly redundant, it is more than the slack.
    pub fn add_noise(&mut self, system: &System, sample: &[f64], noise: &mut [f64]) {
        let (n, first, frame) = (system.table.coordinates, Self::first_impulse(system), &self.frame);
        if frame.lines.len() != self.closed.len() {
            return;
        }
        let loudest =
            LOUDEST_NOISE * self.allowances.iter().fold(0.0, |largest, allowance| larger(largest, allowance.load));
        let root_pivot = sqrt(self.press.basis.least_pivot());
        self.line_errors.clear();
        for (line, allowance) in self.allowances.iter().enumerate() {
            let sampled =
                frame.columns(line).fold(0.0, |largest, i| larger(largest, sample[n + i] / frame.lightness[i]));
            let solved = NOISE_GAIN * f64::EPSILON * allowance.load / root_pivot;
            self.line_errors.push(frame.spread(line, &noise[n..]) + (sampled + solved).min(loudest));
            noise[first + line] = sample[first + line];
        }
        self.add_line_errors(system, noise);
    }

    /// Raises each of `line_errors` to the largest among the lines that it shares coordinates with, however indirectly,
    /// and adds what follows from them.
    fn add_line_errors(&mut self, system: &System, errors: &mut [f64]) {
        let (n, first, frame) = (system.table.coordinates, Self::first_impulse(system), &self.frame);
        let (own, shared) = (&mut self.line_errors, &mut self.shared_errors);
        shared.fill(0.0);
        let mut has_spread = own.len() > 1;
        while core::mem::take(&mut has_spread) {
            for (line, own) in own.iter_mut().enumerate() {
                *own = frame.columns(line).fold(*own, |largest, i| larger(largest, shared[i]));
                frame.columns(line).for_each(|i| has_spread |= core::mem::replace(&mut shared[i], *own) < *own);
            }
        }
        for (line, &error) in own.iter().enumerate() {
            let accelerations = &mut errors[n..2 * n];
            accelerations
                .iter_mut()
                .zip(frame.response(line))
                .for_each(|(own, response)| *own = larger(*own, error * response.abs()));
            frame.columns(line).for_each(|i| accelerations[i] = larger(accelerations[i], error * frame.lightness[i]));
            errors[first - 1] += error * frame.lines[line].drift.abs();
            errors[first + line] += error;
        }
    }

    /// How far a closed barrier may drift in a step of this length, beyond its band.
    pub fn leeway(&self, barrier: usize, step: f64) -> f64 {
        let own = self.closed.iter().zip(&self.allowances).filter(|(contact, _)| contact.barrier == barrier);
        self.sunk[barrier]
            + 2.0 * step * step * own.fold(0.0, |largest, (_, allowance)| larger(largest, allowance.drift))
    }
}

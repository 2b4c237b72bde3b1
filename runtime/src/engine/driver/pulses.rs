//! Finds a pulse in time that has fallen between the stages of a step, as the current of a rectifier's diode may.
//!
//! A ball over a window of the step bounds how far the time can move each rate. Where that is far more than the window's ends
//! show, the window is halved, and the path is held against the flow at the cut. Only such a miss makes the step shorter.

use super::Driver;
use crate::Method;
use crate::engine::integrator::{Kind, LANES, Lanes, Path, copy};
use crate::engine::system::System;
use crate::engine::world::World;
use crate::kernel::Inputs;
use crate::math::larger;
use crate::scalar::Ball;
use crate::table::Hazard;
use alloc::{boxed::Box, vec, vec::Vec};

/// What moves a variable by under so many tolerances is not told from the error of the path.
const TOLERANCES: f64 = 1e3;

/// A bound may be this many times too wide for a rate with no pulse in it.
const OVERESTIMATE: f64 = 4.0;

/// It takes a few windows to halve the width within which a pulse is known to lie.
const MOST_WINDOWS: usize = 512;

#[derive(Clone)]
pub struct Pulses {
    /// Whether the flow reads the time, and the held values for which that was found.
    is_driven: Option<bool>,
    held: Vec<f64>,
    windows_left: usize,
    /// The path and its rates at the middle of a window.
    y: Vec<f64>,
    slopes: Vec<Lanes>,
    inputs: Vec<Ball>,
    bounds: Vec<Ball>,
    /// The flow at the two ends of a window.
    ends: [Vec<f64>; 2],
}

impl Driver {
    /// A series has checks of its own, and a motion that is held is not the model's flow.
    #[inline]
    pub(super) fn has_missed_pulse(&mut self) -> bool {
        let is_free = !self.is_held();
        let Some(pulses) = self.pulses.as_mut().filter(|own| is_free && own.is_driven == Some(true)) else {
            return false;
        };
        pulses.windows_left = MOST_WINDOWS;
        self.path.kind == Kind::Interpolant && pulses.is_missed(&self.world, &self.path, [0.0, 1.0])
    }
}

impl Pulses {
    /// Nothing if the flow has no function that can make a pulse, or the steps are fixed.
    pub fn new(system: &System, method: Method) -> Option<Box<Self>> {
        system.table.expansion.filter(|own| own.hazard == Hazard::Pulse && method.fixed_step().is_none())?;
        let (moving, length) = (system.table.moving, system.flow_length());
        Some(Box::new(Self {
            is_driven: None,
            held: system.held.clone(),
            windows_left: 0,
            y: vec![0.0; moving],
            slopes: vec![[0.0; LANES]; moving.div_ceil(LANES)],
            inputs: vec![Ball::default(); moving],
            bounds: vec![Ball::default(); length],
            ends: [vec![0.0; length], vec![0.0; length]],
        }))
    }

    /// Says whether the branches of the flow that are now in force read the time.
    pub fn find_drive(&mut self, World { system, y, .. }: &World) -> bool {
        if self.is_driven.is_none() || self.held != system.held {
            copy(&mut self.held, &system.held);
            (system.kernels.flow)(&system.inputs(f64::NAN, y), &mut self.ends[0]);
            self.is_driven = Some(self.ends[0][..y.len()].iter().any(|rate| rate.is_nan()));
        }
        self.is_driven == Some(true)
    }

    /// Between two fractions of the step.
    fn is_missed(&mut self, world: &World, path: &Path, [from, to]: [f64; 2]) -> bool {
        let (middle, half) = (0.5 * (from + to), 0.5 * (to - from) * path.length);
        let t = path.write(middle, &mut self.y);
        if self.windows_left == 0 || half <= TOLERANCES * f64::EPSILON * t.abs() {
            return false;
        }
        self.windows_left -= 1;
        self.may_hide_pulse(world, t, half)
            && (self.is_off_course(world, path, middle, half)
                || self.is_missed(world, path, [from, middle])
                || self.is_missed(world, path, [middle, to]))
    }

    /// The least change of a variable that counts.
    fn least_change(&self, world: &World, variable: usize) -> f64 {
        TOLERANCES * world.accuracy.attainable() * larger(world.accuracy.sizes[variable], self.y[variable].abs())
    }

    /// Whether within `half` of `t` some rate may be much larger than it is there and at the ends.
    fn may_hide_pulse(&mut self, world: &World, t: f64, half: f64) -> bool {
        self.inputs.iter_mut().zip(&self.y).for_each(|(input, &value)| *input = Ball::new(value, 0.0));
        self.bound(world, Ball::new(t, half));
        let is_loose = |own: &Self, i: usize| {
            !(own.bounds[i].radius <= own.bounds[i].centre.abs() + own.least_change(world, i) / (2.0 * half))
        };
        if !(0..self.y.len()).any(|i| is_loose(self, i)) {
            return false;
        }
        for (end, time) in self.ends.iter_mut().zip([t - half, t + half]) {
            (world.system.kernels.flow)(&world.system.inputs(time, &self.y), end);
        }
        (0..self.y.len()).filter(|&i| is_loose(self, i)).any(|i| {
            let spread = self.ends.iter().map(|end| (end[i] - self.bounds[i].centre).abs()).fold(0.0, larger);
            !(self.bounds[i].radius <= OVERESTIMATE * spread)
        })
    }

    /// Whether the path's rates at a fraction are not the flow's. A stiff flow magnifies the error of the path, so that is allowed for.
    fn is_off_course(&mut self, world: &World, path: &Path, fraction: f64, half: f64) -> bool {
        for i in 0..self.y.len() {
            self.inputs[i] = Ball::new(self.y[i], self.least_change(world, i));
        }
        let t = path.time(fraction);
        self.bound(world, Ball::new(t, f64::EPSILON * t.abs()));
        path.write_rates(fraction, &mut self.slopes);
        (0..self.y.len()).any(|i| {
            let miss = (self.bounds[i].centre - self.slopes.as_flattened()[i]).abs();
            // A rate that overflows has a bound that says nothing.
            miss.is_infinite() || miss > self.bounds[i].radius + self.least_change(world, i) / half
        })
    }

    fn bound(&mut self, world: &World, t: Ball) {
        let (held, prepared) = world.gauges.balls.constants();
        (world.system.kernels.noise)(
            &Inputs { t, y: &self.inputs, held, prepared, extra: &[], group: 0 },
            &mut self.bounds,
        );
    }
}

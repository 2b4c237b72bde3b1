//! How much of the flow is rounding. No shorter step would cure that part of an error, so it is allowed for.

use super::world::World;
use crate::kernel::Inputs;
use crate::math::larger;
use crate::scalar::Ball;
use alloc::{vec, vec::Vec};

/// The integrator's error estimate weighs the stages by about this much in all.
pub const NOISE_GAIN: f64 = 16.0;

/// A variable is mostly rounding if the bound on one step's rounding is this share of its size. A long step can bring
/// any variable to that, so the larger coordinates need more, and keep the step in check.
const DROWNED_SHARE: f64 = 1e-8;
const PROMINENT_DROWNED_SHARE: f64 = 1e-3;

/// Rounding is followed through at most this many such variables in a row.
const LONGEST_CHAIN: usize = 3;

/// Rounding passes through a rate about in proportion. If so much more of it changes the rate by less than the second factor,
/// it has filled a bounded function, such as a sine.
const MAGNIFICATION: f64 = 1e15;
const LEAST_RESPONSE: f64 = 1e6;

/// The signs with which the variables are nudged: those of Thue and Morse, in which neighbours differ, and all alike.
const PATTERNS: [fn(usize) -> bool; 2] = [|i| i.count_ones().is_multiple_of(2), |_| true];

#[derive(Clone)]
pub struct Noise {
    /// The moving variables, with their uncertainty, and the flow there.
    inputs: Vec<Ball>,
    flow: Vec<Ball>,
    /// The rounding of each variable's rate that no other passes on.
    own: Vec<f64>,
    scratch: Vec<f64>,
}

fn rounded(value: f64) -> Ball {
    Ball::new(value, f64::EPSILON * value.abs())
}

impl Noise {
    pub fn new(world: &World) -> Self {
        let (moving, length) = (world.y.len(), world.system.flow_length());
        Self {
            inputs: vec![Ball::default(); moving],
            flow: vec![Ball::default(); length],
            own: vec![0.0; moving],
            scratch: Vec::new(),
        }
    }

    fn evaluate(&mut self, world: &World, t: Ball) {
        let (held, prepared) = world.gauges.balls.constants();
        (world.system.kernels.noise)(
            &Inputs { t, y: &self.inputs, held, prepared, extra: &[], group: 0 },
            &mut self.flow,
        );
    }

    /// Writes a bound on the rounding of the forces at the present state. A variable that is itself mostly rounding, as
    /// one that symmetry keeps at zero is, passes that on to what it drives.
    pub fn bound(&mut self, world: &World, t: f64, step: f64, noise: &mut [f64]) {
        let (n, sizes) = (world.system.table.coordinates, &world.accuracy.sizes);
        let largest_position = sizes[..n].iter().copied().fold(0.0, larger);
        self.inputs.iter_mut().zip(&world.y).for_each(|(ball, &value)| *ball = rounded(value));
        noise.fill(0.0);
        for round in 0..LONGEST_CHAIN {
            self.evaluate(world, rounded(t));
            for (noise, ball) in noise.iter_mut().zip(&self.flow) {
                *noise = if ball.radius.is_finite() { NOISE_GAIN * ball.radius } else { 0.0 };
            }
            (0..n).for_each(|i| noise[i] += step * noise[n + i]);
            let mut has_spread = false;
            for (i, (ball, own)) in self.inputs.iter_mut().zip(&mut self.own).enumerate() {
                *own = if round == 0 { noise[i] } else { *own };
                let is_prominent = i < n && sizes[i] > DROWNED_SHARE * largest_position;
                if step * noise[i] <= sizes[i] * if is_prominent { PROMINENT_DROWNED_SHARE } else { DROWNED_SHARE } {
                    // What is passed on shrinks with the step, so a variable with a size of its own need not bear it.
                    noise[i] = *own;
                } else if ball.radius <= rounded(ball.centre).radius {
                    (ball.radius, has_spread) = (step * noise[i], true);
                }
            }
            if !has_spread && round == 0 {
                return;
            } else if !has_spread {
                break;
            }
        }
        self.deny_saturated(world, t, noise);
    }

    /// A step that is absurdly long makes rounding as large as the motion, which would excuse any error in it.
    fn deny_saturated(&mut self, world: &World, t: f64, noise: &mut [f64]) {
        let n = world.system.table.coordinates;
        self.scratch.clear();
        self.scratch.extend(self.flow[..self.own.len()].iter().map(|rate| rate.radius));
        for ball in self.inputs.iter_mut().filter(|ball| ball.radius > rounded(ball.centre).radius) {
            ball.radius *= MAGNIFICATION;
        }
        self.evaluate(world, rounded(t));
        for (i, (&radius, magnified)) in self.scratch.iter().zip(&self.flow).enumerate().skip(n) {
            if NOISE_GAIN * radius > 2.0 * self.own[i] && magnified.radius < LEAST_RESPONSE * radius {
                let position = if i < 2 * n { i - n } else { i };
                (noise[i], noise[position]) = (self.own[i], self.own[position]);
            }
        }
    }

    /// Constraints cancel forces, and pass the rounding of each on to the whole linkage. Call this after [`Self::bound`].
    pub fn add_linked(&self, world: &World, noise: &mut [f64]) {
        let table = world.system.table;
        for i in table.linkages.iter().flat_map(|linkage| linkage.coordinates).map(|i| table.coordinates + i) {
            noise[i] = larger(noise[i], NOISE_GAIN * rounded(self.flow[i].centre).radius);
        }
        world.keeper.spread_noise(&mut noise[table.coordinates..]);
    }

    pub fn reserve(&mut self, variables: usize) {
        self.scratch.reserve(4 * variables);
    }

    /// Estimates the rounding of each rate of `field`, by changing the last digits of the state.
    pub fn sample(&mut self, t: f64, y: &[f64], mut field: impl FnMut(f64, &[f64], &mut [f64])) -> &[f64] {
        self.scratch.clear();
        self.scratch.resize(4 * y.len(), 0.0);
        let ((point, nudged), (flow, changes)) = {
            let (first, second) = self.scratch.split_at_mut(2 * y.len());
            (first.split_at_mut(y.len()), second.split_at_mut(y.len()))
        };
        field(t, y, flow);
        for is_up in PATTERNS {
            let nudge =
                |i: usize, value: f64| value + value * if is_up(i) { 2.0 * f64::EPSILON } else { -2.0 * f64::EPSILON };
            point.iter_mut().zip(y).enumerate().for_each(|(i, (point, &value))| *point = nudge(i, value));
            field(nudge(0, t), point, nudged);
            for ((change, a), b) in changes.iter_mut().zip(&*flow).zip(&*nudged) {
                *change = larger(*change, if (a - b).is_finite() { NOISE_GAIN * (a - b).abs() } else { 0.0 });
            }
        }
        changes
    }

    /// Near a pole the rounding grows without limit, and would excuse a step across it. Call this after [`Self::bound`].
    pub fn deny_near_poles(&mut self, world: &World, t: f64, step: f64, noise: &mut [f64]) {
        let (n, sizes) = (world.system.table.coordinates, &world.accuracy.sizes);
        if noise.iter().zip(sizes).all(|(noise, size)| step * noise <= DROWNED_SHARE * size) {
            return;
        }
        for (ball, rate) in self.inputs.iter_mut().zip(&self.flow) {
            *ball = Ball::new(ball.centre, 2.0 * step * rate.centre.abs());
        }
        self.evaluate(world, Ball::new(t, 2.0 * step));
        for (i, _) in self.flow.iter().enumerate().filter(|(_, rate)| !rate.radius.is_finite()) {
            noise[i] = 0.0;
            noise[if (n..2 * n).contains(&i) { i - n } else { i }] = 0.0;
        }
    }
}

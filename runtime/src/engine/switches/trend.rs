//! Which way the argument of a comparison is about to go.

use crate::engine::clock::rounding;
use crate::engine::contact::Contacts;
use crate::engine::gauges::Reading;
use crate::engine::integrator::{retrace, scratch_length};
use crate::engine::world::World;
use crate::kernel::Inputs;
use crate::scalar::{Ball, Scalar};
use alloc::{vec, vec::Vec};

/// How far ahead to look, in seconds, where an argument's first two rates are zero.
const GLIMPSES: [f64; 3] = [1e-3, 1e-6, 1e-9];

/// A rate that grows more than this when the look is twice as far is the instability of too long a step.
const GREATEST_GROWTH: f64 = 512.0;

/// Reads comparisons at one state after another.
#[derive(Clone)]
pub struct Trends {
    /// The moving variables, each with its uncertainty.
    y: Vec<Ball>,
    /// The accelerations likewise, and then the last side of each comparison.
    extra: Vec<Ball>,
    has_accelerations: bool,
    /// Whether a contact force is part of them.
    is_supported: bool,
    flow: Vec<f64>,
    rough_flow: Vec<Ball>,
    /// Scratch space for the contact forces, if there can be any.
    support: Option<Contacts>,
    ahead: Vec<f64>,
    /// The held values on one side of the sliding surfaces.
    side: Vec<Ball>,
    scratch: Vec<f64>,
}

impl Trends {
    pub fn new(world: &World, contacts: &Contacts) -> Self {
        let (system, table) = (&world.system, world.system.table);
        let room = |length: usize| if table.comparisons.is_empty() { 0 } else { length };
        Self {
            y: vec![Ball::default(); room(table.moving)],
            extra: vec![Ball::default(); room(table.coordinates + table.comparisons.len())],
            has_accelerations: false,
            is_supported: false,
            side: vec![Ball::default(); room(system.held.len())],
            ahead: vec![0.0; room(table.moving)],
            scratch: vec![0.0; room(scratch_length(system.flow_length()))],
            flow: vec![0.0; room(system.flow_length())],
            rough_flow: vec![Ball::default(); room(system.flow_length())],
            support: (room(usize::from(!system.barriers.is_empty())) > 0).then(|| contacts.clone()),
        }
    }

    pub fn reserve(&mut self, gaps: usize) {
        self.support.iter_mut().for_each(|support| support.reserve(gaps));
    }

    /// Takes in the present state.
    pub fn look_at(&mut self, world: &World) {
        self.take_state(world);
        self.has_accelerations = false;
    }

    fn take_state(&mut self, world: &World) {
        let uncertainty = world.uncertainty();
        for ((ball, &value), size) in self.y.iter_mut().zip(&world.y).zip(&world.accuracy.sizes) {
            *ball = Ball::new(value, uncertainty * size.max(value.abs()));
        }
    }

    /// The value that a comparison has just after this instant. Those within its argument must have been asked for first.
    pub fn side(&mut self, world: &mut World, contacts: &Contacts, comparison: usize) -> f64 {
        let (table, own) = (world.system.table, &world.system.table.comparisons[comparison]);
        let side = match own.sentinel {
            Some(switch) if world.system.uses_switch(switch) => world.system.switch(switch),
            _ => {
                let [reading, ..] = self.read(world, comparison);
                let trend = own.kind.step_at(reading).map_or(0.0, |_| self.trend(world, contacts, comparison, false));
                own.kind.beside(reading, trend)
            }
        };
        self.extra[table.coordinates + comparison] = Ball::constant(side);
        side
    }

    /// The sign of the first of the argument's two rates that is beyond doubt, or else 0.
    ///
    /// If it `has_crossed` at this instant, it is off its surface only by the error of locating that.
    pub fn trend(&mut self, world: &mut World, contacts: &Contacts, comparison: usize, has_crossed: bool) -> f64 {
        let [reading, rates @ ..] = self.read_with_rates(world, contacts, comparison);
        let step = world.system.table.comparisons[comparison].kind.nearest_step(reading.value);
        let (offset, [rate, bend]) =
            (if has_crossed { 0.0 } else { reading.value - step }, rates.map(|rate| rate.value));
        // Its parabola turns back short of the surface, as that of any decay towards it does.
        if offset * rate < 0.0 && rate.abs() > rates[0].band() && rate * rate < 2.0 * offset * bend {
            return offset.sign();
        }
        rates.iter().find(|rate| rate.value.abs() > rate.band()).map_or(0.0, |rate| rate.value.sign())
    }

    /// The trend of an argument whose two rates are zero, as those of t³ are, from its rates a little later.
    pub fn faint_trend(&mut self, world: &mut World, contacts: &Contacts, comparison: usize) -> f64 {
        let mut trend = 0.0;
        let is_held = self.is_supported || !world.system.blend.is_empty();
        for length in GLIMPSES.into_iter().take(if is_held { 0 } else { GLIMPSES.len() }) {
            let far = self.glimpse(world, contacts, comparison, length);
            let Some(order) = far.iter().position(|rate| rate.value.abs() > rate.band()) else { break };
            let near = self.glimpse(world, contacts, comparison, 0.5 * length);
            if (1.0..=GREATEST_GROWTH).contains(&(far[order].value / near[order].value)) {
                trend = far[order].value.sign();
            }
        }
        trend
    }

    fn glimpse(&mut self, world: &mut World, contacts: &Contacts, comparison: usize, length: f64) -> [Reading; 2] {
        let (system, now) = (&world.system, world.t);
        self.ahead.copy_from_slice(&world.y);
        let flow = |t: f64, y: &[f64], rates: &mut [f64]| (system.kernels.flow)(&system.inputs(t, y), rates);
        retrace([now, length], &mut self.ahead, system.flow_length(), &mut self.scratch, flow);
        core::mem::swap(&mut world.y, &mut self.ahead);
        world.t = now + length;
        self.look_at(world);
        let [_, rates @ ..] = self.read_with_rates(world, contacts, comparison);
        core::mem::swap(&mut world.y, &mut self.ahead);
        world.t = now;
        self.look_at(world);
        rates
    }

    /// The argument as a run that starts from here would read it. That knows no sizes but the present ones, and takes the
    /// state to be uncertain by its motion within the rounding of the time.
    pub fn read_afresh(&mut self, world: &mut World, contacts: &Contacts, comparison: usize) -> Reading {
        let [_, rate, _] = self.read_with_rates(world, contacts, comparison);
        self.y.iter_mut().for_each(|ball| ball.radius = world.uncertainty() * ball.centre.abs());
        let [Reading { value, depth }, ..] = self.read(world, comparison);
        self.take_state(world);
        let blur = (rate.value * rounding(world.t, 0.0)).abs();
        Reading { value, depth: if blur.is_finite() { depth + blur } else { depth } }
    }

    fn read_with_rates(&mut self, world: &mut World, contacts: &Contacts, comparison: usize) -> [Reading; 3] {
        if !core::mem::replace(&mut self.has_accelerations, true) && world.system.table.coordinates > 0 {
            self.accelerate(world, contacts);
        }
        if world.system.blend.is_empty() { self.read(world, comparison) } else { self.read_sliding(world, comparison) }
    }

    /// The rate of a state may depend on the side of a sliding surface, so the rates are blended as the flow is.
    fn read_sliding(&mut self, world: &World, comparison: usize) -> [Reading; 3] {
        let (system, mut sums, mut balls) = (&world.system, [Ball::default(); 3], [Ball::default(); 3]);
        self.side.copy_from_slice(world.gauges.balls.constants().0);
        let mut base = [0.0; 3];
        for (corner, share) in system.blend.shares() {
            for (switch, value) in system.blend.values(|slide| slide + 1 == corner) {
                self.side[system.table.first_switch + switch] = Ball::constant(value);
            }
            let inputs = Inputs { held: &self.side, extra: &self.extra, group: comparison, ..inputs(world, &self.y) };
            (system.kernels.trends)(&inputs, &mut balls);
            if corner == 0 {
                (sums, base) = (balls, balls.map(|ball| ball.centre));
            }
            for ((sum, ball), base) in sums.iter_mut().zip(balls).zip(base) {
                let jump = ball.centre - base;
                *sum = Ball::new(sum.centre + share * jump, sum.radius + world.uncertainty() * jump.abs());
            }
        }
        [self.read(world, comparison)[0], Reading::of(sums[1]), Reading::of(sums[2])]
    }

    fn read(&self, world: &World, comparison: usize) -> [Reading; 3] {
        let mut balls = [Ball::default(); 3];
        let inputs = Inputs { extra: &self.extra, group: comparison, ..inputs(world, &self.y) };
        (world.system.kernels.trends)(&inputs, &mut balls);
        balls.map(Reading::of)
    }

    fn accelerate(&mut self, world: &mut World, contacts: &Contacts) {
        let n = world.system.table.coordinates;
        world.system.flow(world.t, &world.y, &mut self.flow);
        (world.system.kernels.noise)(&inputs(world, &self.y), &mut self.rough_flow);
        let accelerations = &mut self.flow[n..2 * n];
        let free = accelerations.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        self.extra.iter_mut().zip(&*accelerations).for_each(|(ball, &value)| ball.centre = value);
        if let Some(support) = &mut self.support {
            support.add_support(contacts, world, accelerations);
        }
        self.is_supported = self.extra.iter().zip(&*accelerations).any(|(ball, &value)| ball.centre != value);
        let blended = |i: usize| world.system.offset.get(n + i).map_or(0.0, |offset| offset.abs());
        for (i, ((ball, &value), rough)) in
            self.extra.iter_mut().zip(&*accelerations).zip(&self.rough_flow[n..]).enumerate()
        {
            // A contact force passes on the error of whatever it cancels.
            let size = if value == ball.centre { value.abs() } else { free.max(value.abs()) };
            let forces = if rough.radius.is_finite() { rough.radius } else { 0.0 };
            *ball = Ball::new(value, forces + world.uncertainty() * (size + blended(i)));
        }
    }
}

fn inputs<'a>(world: &'a World, y: &'a [Ball]) -> Inputs<'a, Ball> {
    let (held, prepared) = world.gauges.balls.constants();
    Inputs { t: Ball::new(world.t, f64::EPSILON * world.t.abs()), y, held, prepared, extra: &[], group: 0 }
}

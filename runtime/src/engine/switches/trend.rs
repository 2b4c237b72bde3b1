//! Which way the argument of a comparison is about to go.

use crate::engine::contact::Contacts;
use crate::engine::gauges::Reading;
use crate::engine::world::World;
use crate::kernel::Inputs;
use crate::scalar::{Ball, Scalar};
use alloc::{vec, vec::Vec};

/// Reads comparisons at one state after another.
#[derive(Clone)]
pub struct Trends {
    /// The moving variables and the accelerations, each with its uncertainty.
    y: Vec<Ball>,
    accelerations: Vec<Ball>,
    has_accelerations: bool,
    flow: Vec<f64>,
    rough_flow: Vec<Ball>,
    /// Scratch space for the contact forces, if there can be any.
    support: Option<Contacts>,
}

impl Trends {
    pub fn new(world: &World, contacts: &Contacts) -> Self {
        let (system, table) = (&world.system, world.system.table);
        let room = |length: usize| if table.comparisons.is_empty() { 0 } else { length };
        Self {
            y: vec![Ball::default(); room(table.moving)],
            accelerations: vec![Ball::default(); room(table.coordinates)],
            has_accelerations: false,
            flow: vec![0.0; room(system.flow_length())],
            rough_flow: vec![Ball::default(); room(system.flow_length())],
            support: (room(system.barriers.len()) > 0).then(|| contacts.clone()),
        }
    }

    pub fn reserve(&mut self, gaps: usize) {
        self.support.iter_mut().for_each(|support| support.reserve(gaps));
    }

    /// Takes in the present state.
    pub fn look_at(&mut self, world: &World) {
        let uncertainty = world.uncertainty();
        for ((ball, &value), size) in self.y.iter_mut().zip(&world.y).zip(&world.accuracy.sizes) {
            *ball = Ball::new(value, uncertainty * size.max(value.abs()));
        }
        self.has_accelerations = false;
    }

    /// The value that a comparison has just after this instant.
    pub fn side(&mut self, world: &mut World, contacts: &Contacts, comparison: usize) -> f64 {
        let ([reading, ..], kind) = (self.read(world, comparison), world.system.table.comparisons[comparison].kind);
        let trend = kind.step_at(reading).map_or(0.0, |_| self.trend(world, contacts, comparison));
        kind.beside(reading, trend)
    }

    /// The sign of the first of the argument's two rates that is beyond doubt, or else 0.
    pub fn trend(&mut self, world: &mut World, contacts: &Contacts, comparison: usize) -> f64 {
        if !core::mem::replace(&mut self.has_accelerations, true) && !self.accelerations.is_empty() {
            self.accelerate(world, contacts);
        }
        let [reading, rates @ ..] = self.read(world, comparison);
        let step = world.system.table.comparisons[comparison].kind.step_at(reading).unwrap_or(0.0);
        let (offset, [rate, bend]) = (reading.value - step, rates.map(|rate| rate.value));
        // Its parabola turns back short of the surface, as that of any decay towards it does.
        if offset * rate < 0.0 && rate.abs() > rates[0].band() && rate * rate < 2.0 * offset * bend {
            return offset.sign();
        }
        rates.iter().find(|rate| rate.value.abs() > rate.band()).map_or(0.0, |rate| rate.value.sign())
    }

    fn read(&self, world: &World, comparison: usize) -> [Reading; 3] {
        let mut balls = [Ball::default(); 3];
        let inputs = Inputs { extra: &self.accelerations, group: comparison, ..inputs(world, &self.y) };
        (world.system.kernels.trends)(&inputs, &mut balls);
        balls.map(Reading::of)
    }

    fn accelerate(&mut self, world: &mut World, contacts: &Contacts) {
        let n = self.accelerations.len();
        (world.system.kernels.flow)(&world.system.inputs(world.t, &world.y), &mut self.flow);
        (world.system.kernels.noise)(&inputs(world, &self.y), &mut self.rough_flow);
        let accelerations = &mut self.flow[n..2 * n];
        let free = accelerations.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        self.accelerations.iter_mut().zip(&*accelerations).for_each(|(ball, &value)| ball.centre = value);
        if let Some(support) = &mut self.support {
            support.add_support(contacts, world, accelerations);
        }
        for ((ball, &value), rough) in self.accelerations.iter_mut().zip(&*accelerations).zip(&self.rough_flow[n..]) {
            // A contact force passes on the error of whatever it cancels.
            let size = if value == ball.centre { value.abs() } else { free.max(value.abs()) };
            let forces = if rough.radius.is_finite() { rough.radius } else { 0.0 };
            *ball = Ball::new(value, forces + world.uncertainty() * size);
        }
    }
}

fn inputs<'a>(world: &'a World, y: &'a [Ball]) -> Inputs<'a, Ball> {
    let (held, prepared) = world.gauges.balls.constants();
    Inputs { t: Ball::new(world.t, f64::EPSILON * world.t.abs()), y, held, prepared, extra: &[], group: 0 }
}

//! Motion along the surfaces of switches, by Filippov's rule.
//!
//! With F₀ the flow below every surface and Fⱼ that above surface j alone, the motion is F₀ + Σ wⱼ (Fⱼ − F₀). The weights
//! 0 ≤ wⱼ ≤ 1 keep each argument's rate at zero. This lies above contact: the flow with the closed gaps held is affine in
//! the free flow, so each side is constrained before the weights are solved for.
//!
//! Each weight's integral is integrated with the motion, so a step has the weight as a polynomial.

mod blend;
mod candidates;
mod choice;
mod corners;
mod nested;
mod pivoting;
mod projection;
mod replay;
mod screening;

pub use blend::{Blend, History, Order, Slide};
pub use corners::DRIFT;
pub use replay::Replay;

use super::accuracy::{ROUNDINGS, TOLERANCE_SHARE};
use super::contact::Contacts;
use super::noise::NOISE_GAIN;
use super::system::System;
use super::world::World;
use super::{Stop, diagnose};
use crate::Cause;
use crate::kernel::Inputs;
use crate::math::larger;
use crate::scalar::{Ball, Scalar};
use alloc::{format, vec::Vec};
use corners::Corners;
use pivoting::Pivoting;

/// A live run has room for this many surfaces that the motion is on at once.
const RESERVED_SLIDES: usize = 64;

/// Terms add up if the sum misses by less than this share of them.
const ADDITIVE: f64 = 1e-8;

#[derive(Clone, Default)]
pub struct Sliding {
    corners: Corners,
    pivoting: Pivoting,
    /// The blend that is being tried, at an instant or in a stage.
    trial: Blend,
    /// The switches that the last choice has sent off their surfaces, each with its value.
    departures: Vec<(usize, f64)>,
    /// The error that the blend brings into each entry of the flow.
    errors: Vec<f64>,
    /// The accelerations that the contacts were last solved with.
    told: Vec<f64>,
    /// The energy less what the ledger explains, as the step began, if the switching itself changes the energy.
    balance: Option<f64>,
    spare: [Vec<f64>; 3],
    balls: [Vec<Ball>; 3],
}

/// How many slides a live run of this model makes room for.
pub fn reserved_slides(system: &System) -> usize {
    system.table.switches.iter().filter(|switch| switch.can_slide).count().min(RESERVED_SLIDES)
}

fn error_share(world: &World) -> f64 {
    larger(TOLERANCE_SHARE * world.accuracy.attainable(), ROUNDINGS * f64::EPSILON)
}

impl Sliding {
    pub fn reserve(&mut self, system: &mut System) {
        let (slides, switches) = (reserved_slides(system), system.table.switches.len());
        if slides == 0 {
            return;
        }
        self.corners.reserve(system, slides);
        self.pivoting.reserve(slides);
        self.departures.reserve(2 * switches);
        [&mut self.trial, &mut system.blend].into_iter().for_each(|blend| blend.reserve(switches, switches));
        let length = system.flow_length().max(system.table.gauges.len());
        let lists = [&mut self.errors, &mut self.told, &mut system.offset];
        lists.into_iter().chain(&mut self.spare).for_each(|list| list.reserve(length));
        self.balls.iter_mut().for_each(|list| list.reserve((2 * length).max(system.held.len())));
        system.reserve_sides();
    }

    /// Writes the flow of the sliding motion, then what the contacts append to it, then the weights.
    #[inline(never)]
    pub fn flow(&mut self, system: &System, contacts: &mut Contacts, t: f64, y: &[f64], rates: &mut [f64]) {
        let slides = &mut self.trial.slides;
        slides.clone_from(&system.blend.slides);
        self.corners.evaluate(system, &system.blend, Some(contacts), t, y);
        self.corners.weigh(slides);
        self.corners.write_flow(slides, rates);
        if !contacts.closed().is_empty() {
            contacts.constrain(system, t, y, rates);
        }
        let weights = rates[contacts.integrated(system)..].iter_mut();
        weights.zip(slides).for_each(|(rate, slide)| *rate = slide.weight);
    }

    /// Adds the errors that the blend brings, and writes those of the weights, whose integrals begin at `first`.
    pub fn begin_step(&mut self, world: &mut World, booked: f64, first: usize, scales: &mut [f64], slack: &mut [f64]) {
        let (blend, switches) = (&world.system.blend, world.system.table.switches);
        // The weights are solved for together, so each has the rounding of all.
        let count = blend.slides.len() as f64;
        slack.iter_mut().zip(&self.errors).for_each(|(slack, &error)| *slack = larger(*slack, count * error));
        for (index, slide) in (first..).zip(&blend.slides) {
            (scales[index], slack[index]) = (0.0, slide.depth);
        }
        let steps = (blend.members.iter())
            .any(|own| switches[own.switch].is_stored && blend.slides[own.slide].order == Order::First);
        self.balance = steps.then(|| world.energy().total() - booked);
    }

    /// Adds to the noise of the powers their rounding on one side, and what the errors of a step of this length make of them.
    pub fn add_noise(&mut self, world: &World, step: f64, noise: &mut [f64]) {
        let (system, [y, held, flow], (nominal, prepared)) =
            (&world.system, &mut self.balls, world.gauges.balls.constants());
        let uncertain = |(&value, error): (&f64, &f64)| Ball::new(value, step * error + f64::EPSILON * value.abs());
        y.clear();
        y.extend(world.y.iter().zip(&self.errors).map(uncertain));
        held.clear();
        held.extend_from_slice(nominal);
        for (switch, value) in system.blend.values(|_| false) {
            held[system.table.first_switch + switch] = Ball::constant(value);
        }
        flow.resize(system.flow_length(), Ball::default());
        (system.kernels.noise)(&Inputs { t: Ball::constant(world.t), y, held, prepared, extra: &[], group: 0 }, flow);
        for (noise, power) in noise.iter_mut().zip(&*flow).skip(y.len()).filter(|(_, power)| power.radius.is_finite()) {
            *noise += NOISE_GAIN * power.radius;
        }
    }

    /// Works out the weights and the errors at the present state.
    fn refresh(&mut self, world: &mut World, contacts: &mut Contacts) {
        let (share, World { system, t, y, .. }) = (error_share(world), world);
        self.corners.evaluate(system, &system.blend, Some(contacts), *t, y);
        self.corners.weigh(&mut system.blend.slides);
        self.corners.publish(system, *t, y);
        self.errors.clear();
        let jumps = |i: usize| self.corners.bound.jumps(i).map(f64::abs).sum::<f64>();
        self.errors.extend((0..system.flow_length()).map(|i| share * jumps(i)));
    }

    /// Refuses a blend in which the jump across one surface depends on the side of another, since Filippov's rule then
    /// allows many motions. The corners must be current. The whole sum is checked, and if `is_thorough` each part of it.
    fn check_sum(&mut self, world: &World, is_thorough: bool) -> Result<(), Stop> {
        let count = world.system.blend.slides.len();
        let least = if is_thorough { 2 } else { count.max(2) };
        let Some(end) = (least..=count).find(|&end| !self.adds_up(world, |slide| slide < end)) else { return Ok(()) };
        let mut pairs = (0..end).flat_map(|b| (0..b).map(move |a| [a, b]));
        let pair = pairs.find(|pair| !self.adds_up(world, |slide| pair.contains(&slide)));
        let culprits = (0..end).filter(|slide| pair.is_none_or(|pair| pair.contains(slide)));
        Err(tangled(&world.system, culprits.map(|slide| world.system.blend.slides[slide].switch)))
    }

    fn adds_up(&mut self, world: &World, is_above: impl Fn(usize) -> bool) -> bool {
        let (system, Corners { free, held, .. }, [flow, ..]) = (&world.system, &mut self.corners, &mut self.spare);
        system.blend.values(&is_above).for_each(|(switch, value)| held[system.table.first_switch + switch] = value);
        flow.resize(system.flow_length(), 0.0);
        (system.kernels.flow)(&Inputs { held, ..system.inputs(world.t, &world.y) }, flow);
        // A solve with the mass matrix leaves the rounding of the largest acceleration in all.
        let n = system.table.coordinates;
        let largest = (n..2 * n).map(|i| free.size(i)).fold(0.0, larger);
        (n..system.table.moving).all(|i| {
            let jumps = free.jumps(i).enumerate().filter(|&(slide, _)| is_above(slide)).map(|(_, jump)| jump);
            let rounding = if i < 2 * n { ROUNDINGS * f64::EPSILON * largest } else { 0.0 };
            (free.base(i) + jumps.sum::<f64>() - flow[i]).abs() <= ADDITIVE * free.size(i) + rounding
        })
    }

    /// Notes the accelerations that the contacts are about to be solved with.
    pub fn tell_contacts(&mut self, world: &World) {
        self.told.resize(world.system.flow_length(), 0.0);
        world.system.flow(world.t, &world.y, &mut self.told);
    }

    /// Whether those have changed since by enough to matter.
    pub fn has_misled_contacts(&mut self, world: &World) -> bool {
        let (n, [flow, ..]) = (world.system.table.coordinates, &mut self.spare);
        flow.resize(world.system.flow_length(), 0.0);
        world.system.flow(world.t, &world.y, flow);
        let error = |i: usize| if world.system.blend.is_empty() { 0.0 } else { self.errors[i] / TOLERANCE_SHARE };
        (n..2 * n).any(|i| (flow[i] - self.told[i]).abs() > 64.0 * error(i))
    }
}

#[cold]
fn tangled(system: &System, switches: impl Iterator<Item = usize>) -> Stop {
    let names = diagnose::list(switches.map(|switch| system.table.switches[switch].name));
    Stop::new(
        Cause::Sliding,
        format!("the motion slides along {names} at once, but their terms do not add up, so it is not determined"),
    )
}

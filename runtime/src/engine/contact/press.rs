//! Which touching gaps a force holds shut: 0 ≤ λ ⊥ φ̈ ≥ 0 over those that are at rest.

use super::Contacts;
use super::complementarity::{Basis, Demand, Solver};
use super::correction::CLEARLY_INDEPENDENT;
use super::frame::Frame;
use super::grip::Slow;
use super::least_norm::LeastNorm;
use crate::engine::accuracy::grow;
use crate::engine::journal::Journal;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};
use crate::linear::dot;
use alloc::{vec, vec::Vec};

/// A force under this many times its tolerance may be the error of the run, unless it is this share of its peers.
const CREDIBLE_FORCE: f64 = 100.0;
const ALWAYS_CREDIBLE: f64 = 1e-4;

/// The forces on the lines of a frame.
#[derive(Clone)]
pub struct Press {
    /// Which lines may bear a force.
    pub is_resting: Vec<bool>,
    /// A solution whose loaded lines are independent.
    pub forces: Vec<f64>,
    /// The solution of least norm.
    pub shared_forces: Vec<f64>,
    /// The error of each force, and of each φ̈.
    pub tolerances: Vec<f64>,
    /// Whether `flow` is that of the present state.
    pub is_current: bool,
    flow: Vec<f64>,
    coordinates: usize,
    solver: Solver,
    pub(super) least_norm: LeastNorm,
    pub(super) basis: Basis,
    pub(super) multipliers: Vec<f64>,
    /// Room for accelerations.
    pub(super) spare: Vec<f64>,
}

impl Press {
    pub fn new(system: &System) -> Self {
        Self {
            is_resting: Vec::new(),
            forces: Vec::new(),
            shared_forces: Vec::new(),
            tolerances: Vec::new(),
            is_current: false,
            flow: vec![0.0; system.flow_length()],
            coordinates: system.table.coordinates,
            solver: Solver::default(),
            least_norm: LeastNorm::default(),
            basis: Basis::default(),
            multipliers: Vec::new(),
            spare: vec![0.0; system.table.coordinates],
        }
    }

    pub fn reserve(&mut self, lines: usize) {
        for list in [&mut self.forces, &mut self.shared_forces, &mut self.tolerances, &mut self.multipliers] {
            list.reserve(lines);
        }
        self.is_resting.reserve(lines);
        self.solver.reserve(lines);
        self.least_norm.reserve(lines);
        self.basis.reserve(lines);
    }

    /// Works out the accelerations without contact.
    pub fn accelerate(&mut self, system: &System, t: f64, y: &[f64]) {
        if !core::mem::replace(&mut self.is_current, true) {
            system.flow(t, y, &mut self.flow);
        }
    }

    pub fn accelerations(&self) -> &[f64] {
        &self.flow[self.coordinates..2 * self.coordinates]
    }

    /// Finds the forces on the resting lines. `sizes` are those of the accelerations.
    ///
    /// Where a body just fits through a neck, no finite force may do. One gap is then let go: it soon counts as crossed,
    /// and by then the normals differ enough for an impact.
    pub fn solve(&mut self, frame: &Frame, sizes: &[f64], tolerance: f64) {
        let accelerations = &self.flow[self.coordinates..];
        let size = |i: usize| frame.spread(i, sizes) + frame.lines[i].bias.abs();
        let demands = self.is_resting.iter().enumerate().map(|(i, &is_resting)| {
            let offset = frame.acceleration(i, accelerations);
            if is_resting { Demand { offset, allowance: 1e-3 * tolerance * size(i) } } else { Demand::ignored(offset) }
        });
        if self.solver.solve(&frame.coupling, demands).is_err() {
            self.solver.relent(&frame.coupling);
        }
        self.forces.clone_from(&self.solver.multipliers);
        self.shared_forces.clone_from(&self.forces);
        let load = |i: usize| {
            frame.coupling_of(i).iter().zip(&self.forces).map(|(entry, force)| entry.abs() * force).sum::<f64>()
        };
        self.tolerances.clear();
        self.tolerances.extend((0..self.forces.len()).map(|i| tolerance * (size(i) + load(i))));
        let tight =
            (0..self.forces.len()).filter(|&i| self.is_resting[i] && self.solver.slacks[i] <= self.tolerances[i]);
        if tight.clone().any(|i| self.forces[i] == 0.0) && self.forces.iter().any(|&force| force > 0.0) {
            self.least_norm.spread(frame, tight, &mut self.shared_forces);
        }
    }
}

impl Contacts {
    /// The speed under which a touch is at rest.
    pub(super) fn still_speed(&self, world: &World, index: usize) -> f64 {
        let sizes = &world.accuracy.sizes[world.system.table.coordinates..];
        let own = world.accuracy.attainable() * (self.frame.spread(index, sizes) + self.frame.lines[index].drift.abs());
        own.max(self.grip.still)
    }

    pub(super) fn is_still(&self, world: &World, index: usize) -> bool {
        self.frame.lines[index].rate.abs() <= self.still_speed(world, index)
    }

    /// The height under which a rebound does not count. A gap that has sunk from rest has a speed to match its depth.
    pub(super) fn least_height(&self, index: usize) -> f64 {
        let reading = self.touches[index].reading;
        reading.band().max(-4.0 * reading.value) * self.frame.lines[index].scale
    }

    pub(super) fn accelerate(&mut self, world: &mut World) -> Result<(), Stop> {
        if !self.press.is_current {
            self.press.accelerate(&world.system, world.t, &world.y);
            if !self.press.accelerations().iter().all(|value| value.is_finite()) {
                return Err(diagnose::not_finite(&world.system, world.t, &world.y, None));
            }
            grow(&mut world.accuracy.accelerations, self.press.accelerations());
        }
        Ok(())
    }

    /// Marks the touches that last, and brings them to rest. Says whether that changed a velocity.
    pub(super) fn settle(&mut self, world: &mut World, journal: &mut Journal) -> Result<bool, Stop> {
        self.accelerate(world)?;
        // Stopping two low rebounds in a narrow wedge would stop a fast motion too. They are then left to fly.
        for with_low_rebounds in [true, false] {
            self.find_lasting(world, with_low_rebounds);
            if !self.touches.iter().any(|touch| touch.is_lasting) {
                return Ok(false);
            }
            let Press { forces, basis, multipliers, .. } = &mut self.press;
            self.frame.hold_distinct(
                (0..forces.len()).filter(|&i| forces[i] > 0.0),
                world.accuracy.attainable(),
                basis,
            );
            // Those that only share the load come to rest too, or they would creep open.
            let (coupling, count) = (&self.frame.coupling, forces.len());
            for line in (0..count).filter(|&line| self.touches[line].is_lasting && forces[line] == 0.0) {
                if basis.express(coupling, count, line) > CLEARLY_INDEPENDENT {
                    basis.push(coupling, count, line);
                }
            }
            self.frame.cancel(basis, |line| self.frame.lines[line].rate, multipliers);
            let loss: f64 =
                multipliers.iter().zip(&self.frame.lines).map(|(impulse, line)| -0.5 * impulse * line.rate).sum();
            let stored = |i: usize| self.press.forces[i] * self.least_height(i);
            if loss <= 16.0 * (0..self.touches.len()).map(stored).sum::<f64>() {
                break;
            }
        }
        core::mem::swap(&mut self.solver.multipliers, &mut self.press.multipliers);
        self.trace_stop(world, journal);
        self.give_impulses(world, journal);
        Ok(dot(&self.solver.multipliers, &self.solver.multipliers) > 0.0)
    }

    /// Adds to `accelerations` what the gaps that now rest would bear, without settling anything. `self` is scratch
    /// space, and `actual` says which barriers count.
    pub fn add_support(&mut self, actual: &Self, world: &mut World, accelerations: &mut [f64]) {
        self.standings.copy_from(&actual.standings);
        self.was_closed.clone_from(&actual.held.closed);
        self.frame.forget_mass();
        // Whatever is wrong here is reported when the contacts are resolved.
        let mut start = if self.gather(world).is_ok() { 0 } else { usize::MAX };
        while start < self.found.len() && self.take_island(world, start).is_ok() {
            self.press.accelerate(&world.system, world.t, &world.y);
            if !self.frame.is_rough() {
                self.find_lasting(world, false);
                self.frame.push(&self.press.forces, accelerations);
            } else if self.find_grip(world, Slow::Nothing) {
                self.frame.push(&self.grip.coulomb.forces, accelerations);
            }
            start += self.touches.len();
        }
    }

    fn find_lasting(&mut self, world: &World, with_low_rebounds: bool) {
        let (count, tolerance) = (self.touches.len(), world.accuracy.attainable());
        self.press.is_resting.clear();
        for index in 0..count {
            self.press.is_resting.push(self.is_still(world, index));
        }
        // A gap's φ̈ depends on which others are held, so each one that joins can bring in more.
        let mut has_grown = true;
        while core::mem::take(&mut has_grown) {
            self.press.solve(&self.frame, &world.accuracy.accelerations, tolerance);
            for index in (0..count).filter(|_| with_low_rebounds) {
                if !self.press.is_resting[index] && self.is_low_rebound(world, index) {
                    (self.press.is_resting[index], has_grown) = (true, true);
                }
            }
        }
        // What is about to be struck is judged on the scale of what strikes it, which may have nudged it already.
        let own_size =
            |own: &Self, index: usize| (own.press.tolerances[index] / tolerance).max(own.inherited_size(index));
        let blows = (0..count).filter(|&index| !self.press.is_resting[index] && self.frame.lines[index].rate < 0.0);
        let blow = blows.map(|index| own_size(self, index)).fold(0.0, f64::max);
        for index in 0..count {
            let size = own_size(self, index).max(blow);
            let (touch, force) = (&mut self.touches[index], self.press.forces[index]);
            touch.is_pressed =
                force.max(self.press.shared_forces[index]) > (CREDIBLE_FORCE * tolerance).min(ALWAYS_CREDIBLE) * size;
            touch.is_lasting = touch.is_pressed || force > 0.0;
        }
    }

    /// Whether a gap would turn back within its least height, at its present acceleration.
    fn is_low_rebound(&self, world: &World, index: usize) -> bool {
        let (line, acceleration) = (&self.frame.lines[index], self.press.solver.slacks[index]);
        // Head-on, any bias comes from how the gap is written, as y³ is, and not from a path that curves.
        let speeds =
            self.frame.spread(index, &world.accuracy.sizes[world.system.table.coordinates..]) + line.drift.abs();
        let pull = if line.rate.abs() > 0.5 * speeds { acceleration - line.bias.min(0.0) } else { acceleration };
        line.rate * line.rate <= -2.0 * pull * self.least_height(index)
    }
}

//! Coulomb's problem. With w = Wλ + b, each contact has 0 ≤ λₙ ⊥ wₙ ≥ 0 and |λₜ| ≤ μ λₙ, and where it slides λₜ is on the
//! cone and opposes wₜ. For impulses w is a velocity, and for forces an acceleration.
//!
//! Newton's method from the last solution is quick, and keeps the contacts as they are if it can. Where it fails, Lemke's
//! method finds which contacts hold, and Newton's finishes from there.

mod equations;
mod lemke;
mod newton;
#[cfg(test)]
mod tests;

pub use equations::{Axis, Equations, Share};

use crate::engine::geometry::Vector;
use crate::math::larger;
use alloc::vec::Vec;
use core::ops::Range;
use lemke::Lemke;

/// What Lemke's method adds to the diagonal of W in each try. It makes redundant contacts share their load.
const SOFTNESSES: [f64; 5] = [1e-7, 1e-9, 1e-5, 1e-11, 1e-3];
/// Forces this many times the loads are more likely a wedge that Newton's method has driven in than the answer.
const GREATEST_LEVERAGE: f64 = 1e4;
/// Where no method ends at a solution, the nearest that any has passed may miss by this many tolerances.
const LAST_TOLERANCES: f64 = 16.0;
/// So many times, the last resort is so many sweeps of Gauss and Seidel's method.
const RELAXATIONS: [usize; 3] = [30, 300, 3000];

/// The lines of one contact, and its friction.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub normal: usize,
    /// Where the components of its slip begin, and how many there are: up to two.
    pub first: usize,
    pub count: usize,
    pub friction: f64,
    /// The direction of its slip, if that is given whatever the forces.
    pub sliding: Option<Vector>,
}

impl Cone {
    pub fn tangents(&self) -> Range<usize> {
        self.first..self.first + self.count
    }

    /// The values of its tangents, and zeros for those that it lacks.
    #[inline]
    pub fn gather(&self, value: impl Fn(usize) -> f64) -> Vector {
        let component = |index: usize| if index < self.count { value(self.first + index) } else { 0.0 };
        Vector { x: component(0), y: component(1) }
    }

    #[inline]
    pub fn scatter(&self, vector: Vector, values: &mut [f64]) {
        values[self.tangents()].copy_from_slice(&[vector.x, vector.y][..self.count]);
    }
}

/// Lines that are in none of the cones bear no force.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// W, row after row, with ones on the diagonal for the normals.
    pub coupling: &'a [f64],
    pub offsets: &'a [f64],
    pub cones: &'a [Cone],
    /// By how much a solution may miss its conditions. As a rule it meets them to rounding.
    pub tolerance: f64,
}

impl Problem<'_> {
    fn size(&self) -> usize {
        self.offsets.len()
    }

    fn row(&self, line: usize) -> &[f64] {
        &self.coupling[line * self.size()..][..self.size()]
    }

    /// The largest offset that takes part.
    fn load(&self) -> f64 {
        let free = |cone: &Cone| if cone.sliding.is_some() { 0..0 } else { cone.tangents() };
        let lines = self.cones.iter().flat_map(|cone| free(cone).chain([cone.normal]));
        lines.fold(0.0, |load, line| larger(load, self.offsets[line].abs()))
    }

    /// The force for each unit of slip that would about stop it.
    fn firmness(&self, cone: &Cone) -> f64 {
        let mobility = cone.tangents().fold(0.0, |most, line| larger(most, self.row(line)[line]));
        if mobility > 0.0 { 1.0 / mobility } else { 1.0 }
    }
}

#[derive(Clone, Default)]
pub struct Coulomb {
    /// λ: a guess before a call, and the answer after it.
    pub forces: Vec<f64>,
    /// w.
    pub slacks: Vec<f64>,
    pub equations: Equations,
    lemke: Lemke,
    /// The forces that have come nearest to a solution, and by how much they miss.
    nearest: Vec<f64>,
    least_miss: f64,
}

impl Coulomb {
    /// For so many contacts, whose slips have so many components.
    pub fn reserve(&mut self, contacts: usize, components: usize) {
        let lines = contacts * (1 + components);
        self.forces.reserve(lines);
        self.slacks.reserve(lines);
        self.nearest.reserve(lines);
        self.equations.reserve(lines);
        self.lemke.reserve(contacts, components);
    }

    pub fn forget(&mut self, lines: usize) {
        self.forces.clear();
        self.forces.resize(lines, 0.0);
    }

    /// Says whether it has found a solution.
    pub fn solve(&mut self, problem: &Problem<'_>) -> bool {
        let (is_warm, most) = (self.forces.iter().any(|&force| force != 0.0), GREATEST_LEVERAGE * problem.load());
        if is_warm && self.refine(problem) && largest(&self.forces) <= most {
            return true;
        }
        self.forget(problem.size());
        if self.refine(problem) && largest(&self.forces) <= most {
            return true;
        }
        self.least_miss = f64::INFINITY;
        for (attempt, softness) in SOFTNESSES.into_iter().enumerate() {
            let is_found = self.lemke.solve(problem, softness, attempt, &mut self.forces);
            if (is_found && self.refine_soft(problem, softness)) || self.take_nearest(problem, 1.0) {
                return true;
            }
        }
        // Contacts that slide may leave no solution at all, and then these sweeps would only be long.
        let tries = if problem.cones.iter().all(|cone| cone.sliding.is_none()) { RELAXATIONS.len() } else { 1 };
        let relaxes = |sweeps: &usize| {
            self.forget(problem.size());
            self.relax(problem, *sweeps);
            self.refine(problem)
        };
        RELAXATIONS[..tries].iter().any(relaxes) || self.take_nearest(problem, LAST_TOLERANCES)
    }

    fn take_nearest(&mut self, problem: &Problem<'_>, tolerances: f64) -> bool {
        let is_near = self.least_miss <= tolerances * problem.tolerance;
        if is_near {
            self.forces.clone_from(&self.nearest);
            self.enter_cones(problem);
            self.evaluate(problem);
        }
        is_near
    }
}

pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| larger(largest, value.abs()))
}

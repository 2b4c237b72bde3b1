//! Newton's method on Alart and Curnier's form of the problem: λ is the point of its cone that is nearest to λ − w.

use super::{Axis, Cone, Coulomb, Problem, largest};
use crate::engine::geometry::{ORIGIN, Vector};
use crate::linear::dot;
use crate::math::larger;

const MOST_STEPS: usize = 16;
/// A round cone is not piecewise linear, so it takes more.
const MOST_ROUND_STEPS: usize = 40;
/// This is added to the diagonal, so that a step changes the forces of redundant contacts as little as it can.
const DAMPING: f64 = 1e-9;
/// The rounding of w, relative to the largest force.
const ROUNDING: f64 = 16.0 * f64::EPSILON;
/// Forces beyond this many times the loads hide their own error, and come only from that damping.
const WIDEST_RANGE: f64 = 1e7;

impl Coulomb {
    /// Goes on from the present forces, and says whether they have become a solution.
    pub fn refine(&mut self, problem: &Problem<'_>) -> bool {
        self.refine_soft(problem, 0.0)
    }

    /// Likewise from forces that were found with this on the diagonal.
    pub(super) fn refine_soft(&mut self, problem: &Problem<'_>, softness: f64) -> bool {
        // What only the softness of the last solve has put inside its cone is still on the edge.
        let mut doubt = 4.0 * softness * largest(&self.forces);
        let is_round = problem.cones.iter().any(|cone| cone.count == 2 && cone.sliding.is_none());
        let (load, mut last_miss) = (problem.load(), f64::INFINITY);
        // With nothing known, what only touches is tried as stuck. Else a stack would take a step for each layer.
        let mut leniency = if self.forces.iter().all(|&force| force == 0.0) { 1.0 } else { -1.0 };
        for _ in 0..if is_round { MOST_ROUND_STEPS } else { MOST_STEPS } {
            self.evaluate(problem);
            let (miss, rounding) = (self.miss(problem), ROUNDING * larger(load, largest(&self.forces)));
            if miss < self.least_miss {
                self.least_miss = miss;
                self.nearest.clone_from(&self.forces);
            }
            // Redundant contacts may disagree by the error of the run, which no step cures.
            if miss <= rounding || (miss <= problem.tolerance && miss > 0.5 * last_miss) {
                self.enter_cones(problem);
                return miss <= larger(problem.tolerance, WIDEST_RANGE * ROUNDING * load);
            }
            self.choose_axes(problem, leniency * rounding - doubt);
            self.evaluate(problem);
            let rank = self.equations.axes.len();
            self.equations.factor(problem.coupling, problem.size(), rank, &[], DAMPING);
            self.equations.solve(&self.slacks, &[], &mut self.forces);
            (last_miss, leniency, doubt) = (miss, -1.0, 4.0 * DAMPING * largest(&self.equations.steps));
        }
        false
    }

    pub fn evaluate(&mut self, problem: &Problem<'_>) {
        self.slacks.clear();
        self.slacks.extend_from_slice(problem.offsets);
        for (line, &force) in self.forces.iter().enumerate().filter(|(_, force)| **force != 0.0) {
            self.slacks.iter_mut().zip(problem.row(line)).for_each(|(slack, entry)| *slack += force * entry);
        }
    }

    /// The normal and the tangential part of λ − w.
    fn trial(&self, problem: &Problem<'_>, cone: &Cone) -> (f64, Vector) {
        let firmness = problem.firmness(cone);
        (
            self.forces[cone.normal] - self.slacks[cone.normal],
            cone.gather(|line| self.forces[line] - firmness * self.slacks[line]),
        )
    }

    /// How far the forces are from a solution. It is infinite if one is not a number.
    fn miss(&self, problem: &Problem<'_>) -> f64 {
        problem.cones.iter().fold(0.0, |worst, cone| {
            let (pressure, shear) = self.trial(problem, cone);
            let nearest = within(cone, larger(0.0, pressure), shear);
            let miss = (self.forces[cone.normal] - larger(0.0, pressure)).abs()
                + (cone.gather(|line| self.forces[line]) - nearest).length();
            if (miss + pressure).is_nan() { f64::INFINITY } else { larger(worst, miss) }
        })
    }

    /// Decides which contacts are open, stick and slide, and sets the forces that follow from that alone.
    fn choose_axes(&mut self, problem: &Problem<'_>, leniency: f64) {
        self.equations.axes.clear();
        for cone in problem.cones {
            let (pressure, shear) = self.trial(problem, cone);
            let (limit, length, axes) = (cone.friction * pressure, shear.length(), &mut self.equations.axes);
            if pressure <= -leniency {
                self.forces[cone.normal] = 0.0;
                cone.scatter(ORIGIN, &mut self.forces);
            } else if cone.sliding.is_none() && (length <= limit + leniency || length == 0.0) && cone.friction > 0.0 {
                axes.extend(cone.tangents().chain([cone.normal]).map(Axis::held));
            } else {
                let direction = cone.sliding.unwrap_or(shear * if length > 0.0 { -1.0 / length } else { 0.0 });
                cone.scatter(direction * (-cone.friction * self.forces[cone.normal]), &mut self.forces);
                axes.push(Axis::dragging(cone, direction));
                if cone.count == 2 && cone.sliding.is_none() && limit > 0.0 {
                    let compliance = larger(0.0, length - limit) / (problem.firmness(cone) * limit);
                    axes.push(Axis::turning(cone, direction, 1.0, compliance));
                }
            }
        }
    }

    /// Takes out what rounding has left outside the cones.
    pub(super) fn enter_cones(&mut self, problem: &Problem<'_>) {
        for cone in problem.cones {
            let (pressure, shear) = (larger(0.0, self.forces[cone.normal]), cone.gather(|line| self.forces[line]));
            self.forces[cone.normal] = pressure;
            cone.scatter(within(cone, pressure, shear), &mut self.forces);
        }
    }

    /// Gauss and Seidel's method, which is slow but needs no good start.
    pub(super) fn relax(&mut self, problem: &Problem<'_>, sweeps: usize) {
        for cone in (0..sweeps).flat_map(|_| problem.cones) {
            let slack = |forces: &[f64], line: usize| problem.offsets[line] + dot(problem.row(line), forces);
            let pressure = larger(0.0, self.forces[cone.normal] - slack(&self.forces, cone.normal));
            self.forces[cone.normal] = pressure;
            let firmness = problem.firmness(cone) / cone.count.max(1) as f64;
            let shear = cone.gather(|line| self.forces[line] - firmness * slack(&self.forces, line));
            cone.scatter(within(cone, pressure, shear), &mut self.forces);
        }
    }
}

/// The friction nearest to `shear` that a contact can have under this normal force.
fn within(cone: &Cone, pressure: f64, shear: Vector) -> Vector {
    let (limit, length) = (cone.friction * pressure, shear.length());
    match cone.sliding {
        Some(direction) => direction * -limit,
        None if length > limit => shear * (limit / length),
        None => shear,
    }
}

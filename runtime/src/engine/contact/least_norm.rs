//! Among forces that move a system alike, those of least norm.

use super::complementarity::{Basis, Demand, Solver};
use super::frame::Frame;
use crate::linear::dot;
use crate::math::sqrt;
use alloc::vec::Vec;

#[derive(Clone, Default)]
pub struct LeastNorm {
    basis: Basis,
    /// Orthonormal sets of forces that cancel each other.
    stresses: Vec<f64>,
    projector: Vec<f64>,
    solver: Solver,
}

impl LeastNorm {
    pub fn reserve(&mut self, lines: usize) {
        self.basis.reserve(lines);
        self.stresses.reserve(lines * lines);
        self.projector.reserve(lines * lines);
        self.solver.reserve(lines);
    }

    /// Spreads `forces` over the lines that are `tight`, with none negative. The norm is that of the gaps as written.
    ///
    /// With Q the projector onto the stresses, the result is (1 − Q)λ + Qμ, where 0 ≤ μ ⊥ result ≥ 0.
    pub fn spread(&mut self, frame: &Frame, tight: impl Iterator<Item = usize>, forces: &mut [f64]) {
        let size = forces.len();
        self.find_stresses(frame, tight);
        if self.stresses.is_empty() {
            return;
        }
        let entry = |i: usize, j: usize| self.stresses.chunks(size).map(|stress| stress[i] * stress[j]).sum::<f64>();
        self.projector.clear();
        self.projector.extend((0..size * size).map(|index| entry(index / size, index % size)));
        forces.iter_mut().zip(&frame.lines).for_each(|(force, line)| *force *= line.scale);
        let allowance = 64.0 * f64::EPSILON * forces.iter().sum::<f64>();
        let demand = |i: usize| Demand { offset: forces[i] - dot(&self.projector[i * size..], forces), allowance };
        if self.solver.solve(&self.projector, (0..size).map(demand)).is_ok() {
            forces.copy_from_slice(&self.solver.slacks);
        }
        forces.iter_mut().zip(&frame.lines).for_each(|(force, line)| *force = force.max(0.0) / line.scale);
    }

    /// Takes out of `forces` all that cancels among these lines, whatever that does to their signs.
    pub fn relieve(&mut self, frame: &Frame, lines: impl Iterator<Item = usize>, forces: &mut [f64]) {
        self.find_stresses(frame, lines);
        for stress in self.stresses.chunks(forces.len()) {
            let size: f64 = (0..forces.len()).map(|i| stress[i] * forces[i] * frame.lines[i].scale).sum();
            (0..forces.len()).for_each(|i| forces[i] -= size * stress[i] / frame.lines[i].scale);
        }
    }

    fn find_stresses(&mut self, frame: &Frame, tight: impl Iterator<Item = usize>) {
        let size = frame.lines.len();
        self.basis.clear();
        self.stresses.clear();
        for row in tight {
            if self.basis.express(&frame.coupling, size, row) > 0.0 {
                self.basis.push(&frame.coupling, size, row);
                continue;
            }
            let start = self.stresses.len();
            self.stresses.resize(start + size, 0.0);
            let (earlier, stress) = self.stresses.split_at_mut(start);
            stress[row] = 1.0;
            for (&other, share) in self.basis.rows.iter().zip(&self.basis.shares) {
                stress[other] = -share * frame.lines[other].scale / frame.lines[row].scale;
            }
            for earlier in earlier.chunks(size) {
                let overlap = dot(earlier, stress);
                stress.iter_mut().zip(earlier).for_each(|(entry, earlier)| *entry -= overlap * earlier);
            }
            let length = sqrt(dot(stress, stress));
            stress.iter_mut().for_each(|entry| *entry /= length);
        }
    }
}

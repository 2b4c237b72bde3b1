//! Lemke's method, on Stewart and Trinkle's form of the problem, in which a round cone is a pyramid.
//!
//! A contact has its normal force, a force βₖ along each edge dₖ of the pyramid, and its speed γ:
//! 0 ≤ λₙ ⊥ wₙ, 0 ≤ βₖ ⊥ dₖ·wₜ + γ, and 0 ≤ γ ⊥ μλₙ − Σβₖ. For impulses the method always ends at a solution.

use super::{Cone, Problem};
use crate::engine::geometry::{ORIGIN, Vector};
use crate::scalar::Scalar;
use alloc::vec::Vec;

const EDGES: [usize; 3] = [0, 2, 12];
/// Each offset is moved by up to this share of the softness, so that no two rows tie.
const JITTER: f64 = 1e-2;
const LEAST_PIVOT: f64 = 1e-12;

#[derive(Clone, Copy)]
enum Unknown {
    Normal,
    Edge(Vector),
    Speed,
}

#[derive(Clone, Default)]
pub struct Lemke {
    /// Each with its cone.
    unknowns: Vec<(Unknown, Cone)>,
    /// Each row gives a basic variable as a sum over the others, and last a constant.
    tableau: Vec<f64>,
    /// With n unknowns, the slack of each has its index, the unknown n more, and the artificial variable 2n.
    basic: Vec<usize>,
    others: Vec<usize>,
    scratch: Vec<f64>,
}

impl Lemke {
    pub fn reserve(&mut self, contacts: usize, components: usize) {
        let size = contacts * (2 + EDGES[components]) + 2;
        self.unknowns.reserve(size);
        self.tableau.reserve(size * size);
        self.basic.reserve(size);
        self.others.reserve(size);
        self.scratch.reserve(size);
    }

    /// Says whether it has found forces. They solve a problem that differs by about `softness`.
    pub fn solve(&mut self, problem: &Problem<'_>, softness: f64, attempt: usize, forces: &mut [f64]) -> bool {
        let load = problem.load();
        self.list_unknowns(problem, attempt);
        self.fill(problem, softness, attempt, load, forces);
        let is_solved = load == 0.0 || self.walk();
        let size = self.unknowns.len();
        forces.fill(0.0);
        for (row, &variable) in self.tableau.chunks(size + 2).zip(&self.basic).filter(|_| is_solved && load > 0.0) {
            if let Some((unknown, cone)) = variable.checked_sub(size).and_then(|index| self.unknowns.get(index)) {
                add_force(*unknown, cone, load * row[size + 1], forces);
            }
        }
        is_solved
    }

    fn list_unknowns(&mut self, problem: &Problem<'_>, attempt: usize) {
        self.unknowns.clear();
        for &cone in problem.cones {
            self.unknowns.push((Unknown::Normal, cone));
            let edges = if cone.sliding.is_none() && cone.friction > 0.0 { EDGES[cone.count] } else { 0 };
            self.unknowns.extend((0..edges).map(|edge| {
                let turns = (edge as f64 + if cone.count == 2 { 0.37 * attempt as f64 } else { 0.0 }) / edges as f64;
                let (y, x) = Scalar::sin_cos(core::f64::consts::TAU * turns);
                (Unknown::Edge(Vector { x, y }), cone)
            }));
            self.unknowns.extend((edges > 0).then_some((Unknown::Speed, cone)));
        }
    }

    /// `column` is scratch space, one number for each line.
    fn fill(&mut self, problem: &Problem<'_>, softness: f64, attempt: usize, load: f64, column: &mut [f64]) {
        let Self { unknowns, tableau, basic, others, scratch } = self;
        let (size, width) = (unknowns.len(), unknowns.len() + 2);
        let read = |(unknown, cone): &(Unknown, Cone), values: &[f64]| match *unknown {
            Unknown::Normal => values[cone.normal],
            Unknown::Edge(edge) => edge.dot(cone.gather(|line| values[line])),
            Unknown::Speed => 0.0,
        };
        tableau.clear();
        tableau.resize(size * width, 0.0);
        for (j, (unknown, cone)) in unknowns.iter().enumerate() {
            column.fill(0.0);
            add_force(*unknown, cone, 1.0, column);
            scratch.clear();
            scratch.resize(column.len(), 0.0);
            for line in cone.tangents().chain([cone.normal]) {
                scratch.iter_mut().zip(problem.row(line)).for_each(|(sum, entry)| *sum += column[line] * entry);
                scratch[line] += softness * column[line];
            }
            for (i, own) in unknowns.iter().enumerate() {
                tableau[i * width + j] = match (own.0, unknown, own.1.normal == cone.normal) {
                    (Unknown::Edge(_), Unknown::Speed, true) => 1.0,
                    (Unknown::Speed, Unknown::Edge(_), true) => -1.0,
                    (Unknown::Speed, Unknown::Normal, true) => cone.friction,
                    _ => read(own, scratch),
                };
            }
        }
        for (i, (row, own)) in tableau.chunks_mut(width).zip(&*unknowns).enumerate() {
            let scatter = |k: usize| (((i + 1) * (i + k) + 101 * attempt) as f64 * 0.754_877_666_246_692_7) % 1.0;
            (row[size], row[size + 1]) =
                (1.0 + scatter(2), read(own, problem.offsets) / load + JITTER * softness * scatter(5));
        }
        basic.clear();
        basic.extend(0..size);
        others.clear();
        others.extend(size..=2 * size);
    }

    fn walk(&mut self) -> bool {
        let (size, width) = (self.unknowns.len(), self.unknowns.len() + 2);
        let need = |row: usize| self.tableau[row * width + size + 1] / self.tableau[row * width + size];
        let Some(first) = (0..size).filter(|&row| need(row) < 0.0).min_by(|&a, &b| need(a).total_cmp(&need(b))) else {
            return true;
        };
        let (mut row, mut column) = (first, size);
        for _ in 0..20 * size + 100 {
            let left = self.exchange(row, column);
            if left == 2 * size {
                return true;
            }
            let entering = (left + size) % (2 * size);
            column = self.others.iter().position(|&variable| variable == entering).unwrap_or(size);
            let falling = self.tableau.chunks(width).enumerate().filter(|(_, own)| own[column] < -LEAST_PIVOT);
            let ratios = falling.map(|(index, own)| (index, own[size + 1].max(0.0) / -own[column]));
            let Some((blocking, _)) = ratios.min_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
            row = blocking;
        }
        false
    }

    /// Makes the variable of a column basic in place of that of a row, which it returns.
    fn exchange(&mut self, row: usize, column: usize) -> usize {
        let Self { tableau, scratch, .. } = self;
        let width = self.unknowns.len() + 2;
        let reciprocal = 1.0 / tableau[row * width + column];
        scratch.clear();
        scratch.extend(tableau[row * width..][..width].iter().map(|entry| -entry * reciprocal));
        scratch[column] = reciprocal;
        for own in tableau.chunks_mut(width).filter(|own| own[column] != 0.0) {
            let weight = core::mem::take(&mut own[column]);
            own.iter_mut().zip(&*scratch).for_each(|(entry, part)| *entry += weight * part);
        }
        tableau[row * width..][..width].copy_from_slice(scratch);
        core::mem::swap(&mut self.basic[row], &mut self.others[column]);
        self.others[column]
    }
}

fn add_force(unknown: Unknown, cone: &Cone, size: f64, forces: &mut [f64]) {
    let shear = match unknown {
        Unknown::Normal => {
            forces[cone.normal] += size;
            cone.sliding.unwrap_or(ORIGIN) * -cone.friction
        }
        Unknown::Edge(edge) => edge,
        Unknown::Speed => return,
    };
    cone.scatter(cone.gather(|line| forces[line]) + shear * size, forces);
}

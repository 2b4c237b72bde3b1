//! The linear equations that hold once it is known which contacts stick and which slide.

use super::Cone;
use crate::engine::geometry::Vector;
use crate::linear::dot;
use alloc::vec::Vec;

/// A weighted sum of up to three lines.
#[derive(Clone, Copy)]
struct Mix {
    terms: [(usize, f64); 3],
    count: usize,
}

impl Mix {
    fn of(line: usize) -> Self {
        Self { terms: [(line, 1.0); 3], count: 1 }
    }

    fn terms(&self) -> &[(usize, f64)] {
        &self.terms[..self.count]
    }

    #[inline]
    fn apply(&self, values: &[f64]) -> f64 {
        self.terms().iter().map(|&(line, weight)| weight * values[line]).sum()
    }
}

/// One unknown u and its equation: the forces grow by u along `column`, and row·w + compliance·u = 0.
#[derive(Clone, Copy)]
pub struct Axis {
    row: Mix,
    column: Mix,
    compliance: f64,
}

impl Axis {
    /// A line that is held still by its own force.
    pub fn held(line: usize) -> Self {
        Self { row: Mix::of(line), column: Mix::of(line), compliance: 0.0 }
    }

    /// A normal whose force brings friction against the slip along `direction`.
    pub fn dragging(cone: &Cone, direction: Vector) -> Self {
        let drag = direction * -cone.friction;
        let terms = [(cone.normal, 1.0), (cone.first, drag.x), (cone.first + 1, drag.y)];
        Self { column: Mix { terms, count: 1 + cone.count }, ..Self::held(cone.normal) }
    }

    /// A turn of the friction on a round cone, which adds the force `weight · u` across the slip.
    pub fn turning(cone: &Cone, direction: Vector, weight: f64, compliance: f64) -> Self {
        let across = |weight: f64| {
            let Vector { x, y } = direction.perpendicular() * weight;
            Mix { terms: [(cone.first, x), (cone.first + 1, y), (0, 0.0)], count: 2 }
        };
        Self { row: across(1.0), column: across(weight), compliance }
    }
}

#[derive(Clone, Default)]
pub struct Equations {
    pub axes: Vec<Axis>,
    /// The unknowns, after a solve.
    pub steps: Vec<f64>,
    /// L below the diagonal, and U with the reciprocals of its pivots on it. `order` has the equation of each row.
    factors: Vec<f64>,
    order: Vec<usize>,
    scratch: Vec<f64>,
}

impl Equations {
    pub fn reserve(&mut self, lines: usize) {
        self.axes.reserve(lines);
        self.steps.reserve(lines);
        self.factors.reserve(lines * lines);
        self.order.reserve(lines);
        self.scratch.reserve(lines);
    }

    /// Only the first `rank` axes have an equation. The unknown of each other one is a combination of theirs, which
    /// `shares` gives as the dependent axis, an independent one, and its weight.
    pub fn factor(&mut self, coupling: &[f64], lines: usize, rank: usize, shares: &[Share], damping: f64) {
        let Self { axes, factors, order, scratch, .. } = self;
        factors.clear();
        for (index, axis) in axes[..rank].iter().enumerate() {
            let row = match *axis.row.terms() {
                [(line, _)] => &coupling[line * lines..][..lines],
                _ => {
                    scratch.clear();
                    scratch.extend((0..lines).map(|line| axis.row.apply(&coupling[line * lines..])));
                    &scratch[..]
                }
            };
            factors.extend(axes[..rank].iter().map(|other| other.column.apply(row)));
            let own = &mut factors[index * rank..];
            shares
                .iter()
                .for_each(|share| own[share.independent] += share.weight * axes[share.dependent].column.apply(row));
            own[index] += axis.compliance + damping;
        }
        order.clear();
        order.extend(0..rank);
        eliminate(factors, order);
    }

    /// Finds the unknowns that cancel `slacks`, and adds them to `forces`.
    pub fn solve(&mut self, slacks: &[f64], shares: &[Share], forces: &mut [f64]) {
        let Self { axes, steps, factors, order, .. } = self;
        let rank = order.len();
        steps.clear();
        for (row, &equation) in order.iter().enumerate() {
            steps.push(-axes[equation].row.apply(slacks) - dot(&factors[row * rank..], steps));
        }
        for row in (0..rank).rev() {
            let own = &factors[row * rank..][..rank];
            steps[row] = (steps[row] - dot(&own[row + 1..], &steps[row + 1..])) * own[row];
        }
        steps.resize(axes.len(), 0.0);
        shares.iter().for_each(|share| steps[share.dependent] += share.weight * steps[share.independent]);
        for (axis, step) in axes.iter().zip(&*steps) {
            axis.column.terms().iter().for_each(|&(line, weight)| forces[line] += weight * step);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Share {
    pub dependent: usize,
    pub independent: usize,
    pub weight: f64,
}

/// Gauss's elimination with the largest pivot of each column. The unknown of a column with none is zero.
fn eliminate(matrix: &mut [f64], order: &mut [usize]) {
    let size = order.len();
    for k in 0..size {
        let entry = |row: usize| matrix[row * size + k].abs();
        let best = (k + 1..size).fold(k, |best, row| if entry(row) > entry(best) { row } else { best });
        let (own, below) = matrix[k * size..].split_at_mut(size);
        if best != k {
            own.swap_with_slice(&mut below[(best - k - 1) * size..][..size]);
            order.swap(k, best);
        }
        own[k] = if own[k] == 0.0 { 0.0 } else { 1.0 / own[k] };
        for row in below.chunks_exact_mut(size).filter(|row| row[k] != 0.0) {
            row[k] *= own[k];
            let multiplier = row[k];
            row[k + 1..].iter_mut().zip(&own[k + 1..]).for_each(|(entry, above)| *entry -= multiplier * above);
        }
    }
}

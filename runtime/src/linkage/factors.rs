//! A sparse LDLᵀ of one linkage's matrix, which also chooses the independent constraints.
//!
//! It follows the order and the fill that the compiler found. A constraint with a weak pivot is *put off* to the end, where
//! the best of those goes first. The linkage's *sequence* holds how many turns went in order, those turns, and the rest.

use super::{DEPENDENT, Line, Solver};
use crate::linear::at;
use crate::scalar::SINGULAR_PIVOT;
use crate::table::Linkage;

/// A constraint with a pivot under this is put off. A lone one has about a half.
const WEAK: f64 = 1e-2;

fn between(a: usize, b: usize) -> usize {
    at(a.max(b), a.min(b))
}

/// The turns that are coupled to the one at `position` of a sequence, and are eliminated after it.
fn later<'a>(
    linkage: &Linkage,
    [in_order, put_off]: [&'a [usize]; 2],
    position: usize,
) -> impl Iterator<Item = usize> + Clone + use<'a> {
    let (fill, rest, limit) = match in_order.get(position) {
        Some(&turn) => (linkage.fill[turn], put_off, turn),
        None => (&[][..], &put_off[position + 1 - in_order.len()..], usize::MAX),
    };
    fill.iter().copied().chain(rest.iter().copied().filter(move |&other| other < limit))
}

/// Leaves the inverse of the pivot on the diagonal, and its column as it is.
fn eliminate(matrix: &mut [f64], turn: usize, is_kept: bool, later: impl Iterator<Item = usize> + Clone) {
    let inverse = if is_kept { 1.0 / matrix[at(turn, turn)] } else { 0.0 };
    matrix[at(turn, turn)] = inverse;
    for (count, i) in later.clone().enumerate().filter(|_| is_kept) {
        let multiplier = matrix[between(i, turn)] * inverse;
        later.clone().take(count + 1).for_each(|j| matrix[between(i, j)] -= multiplier * matrix[between(j, turn)]);
    }
}

impl Solver<'_> {
    /// Factors with all its independent constraints, and says whether every motion that they allow has inertia.
    pub fn factor(&mut self, linkage: &Linkage) -> bool {
        self.factor_some(linkage, &|_| true, 0.0)
    }

    /// Likewise with those that the flow uses, which have a threshold under 1.
    #[cfg(feature = "alloc")]
    pub fn factor_as_held(&mut self, linkage: &Linkage, thresholds: &[f64]) -> bool {
        let n = self.table.coordinates;
        self.factor_some(linkage, &|unknown| unknown < n || thresholds[unknown - n] < 1.0, 0.0)
    }

    /// Leaves out the unknowns that are not wanted. With a damping, which goes on the diagonal, none is redundant.
    pub(super) fn factor_some(&mut self, linkage: &Linkage, is_wanted: &dyn Fn(usize) -> bool, damping: f64) -> bool {
        self.write_matrix(linkage, is_wanted, damping);
        let (n, size, matrix) = (self.table.coordinates, linkage.order.len(), &mut self.factors[linkage.factors..]);
        let (count, sequence) = self.sequences[linkage.sequence..][..=size].split_at_mut(1);
        let (mut done, mut first_put_off, mut is_definite) = (0, size, true);
        for (turn, &unknown) in linkage.order.iter().enumerate() {
            let (pivot, scale) = (matrix[at(turn, turn)], self.scales[unknown]);
            let mut is_kept = is_wanted(unknown) && scale != 0.0;
            if unknown < n {
                is_kept &= pivot * scale * scale > SINGULAR_PIVOT;
                is_definite &= is_kept;
            } else if is_kept && damping == 0.0 && -pivot < WEAK {
                first_put_off -= 1;
                sequence[first_put_off] = turn;
                continue;
            }
            sequence[done] = turn;
            eliminate(matrix, turn, is_kept, later(linkage, [&sequence[..=done], &sequence[first_put_off..]], done));
            done += 1;
        }
        count[0] = done;
        for position in done..size {
            let pivot = |position: usize| -matrix[at(sequence[position], sequence[position])];
            let best = (position..size).max_by(|&a, &b| pivot(a).total_cmp(&pivot(b))).unwrap_or(position);
            let is_kept = pivot(best) > DEPENDENT;
            sequence.swap(position, best);
            eliminate(matrix, sequence[position], is_kept, sequence[position + 1..].iter().copied());
        }
        is_definite
    }

    fn write_matrix(&mut self, linkage: &Linkage, is_wanted: &dyn Fn(usize) -> bool, damping: f64) {
        let (table, n, turns) = (self.table, self.table.coordinates, self.table.turns);
        let matrix = &mut self.factors[linkage.factors..][..at(linkage.order.len(), 0)];
        matrix.fill(0.0);
        for &[block, start] in linkage.blocks {
            let block = table.blocks[block];
            for (i, j) in (0..block.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                matrix[between(turns[block[i]], turns[block[j]])] = self.mass[start + at(i, j)];
            }
        }
        for &constraint in linkage.constraints {
            let (line, own) = (Line::of(table, self.rows, constraint), turns[n + constraint]);
            let scale = if is_wanted(n + constraint) { self.scales[n + constraint] } else { 0.0 };
            matrix[at(own, own)] = -damping;
            for (count, (i, slope)) in line.entries().enumerate() {
                matrix[between(own, turns[i])] = scale * slope;
                for (j, other) in line.entries().take(count + 1) {
                    matrix[between(turns[i], turns[j])] += line.weight * slope * other;
                }
            }
        }
    }

    /// Solves in place for the linkage's unknowns in `x`. Those that were left out become zero.
    pub(super) fn solve(&mut self, linkage: &Linkage) {
        let (order, matrix, x) = (linkage.order, &self.factors[linkage.factors..], &mut *self.x);
        let sequence = &self.sequences[linkage.sequence + 1..][..order.len()];
        let parts = sequence.split_at(self.sequences[linkage.sequence]).into();
        for (position, &turn) in sequence.iter().enumerate() {
            let share = x[order[turn]] * matrix[at(turn, turn)];
            later(linkage, parts, position).for_each(|i| x[order[i]] -= matrix[between(i, turn)] * share);
        }
        for (position, &turn) in sequence.iter().enumerate().rev() {
            let known: f64 = later(linkage, parts, position).map(|i| matrix[between(i, turn)] * x[order[i]]).sum();
            x[order[turn]] = (x[order[turn]] - known) * matrix[at(turn, turn)];
        }
    }

    /// The size of an unknown's pivot, or `None` if it was left out.
    pub fn pivot(&self, linkage: &Linkage, unknown: usize) -> Option<f64> {
        let turn = self.table.turns[unknown];
        let inverse = self.factors[linkage.factors + at(turn, turn)];
        (inverse != 0.0).then(|| 1.0 / inverse.abs())
    }
}

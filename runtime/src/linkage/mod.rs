//! The linear algebra of constraints, with no allocator.
//!
//! Each constraint is rescaled by √ρ, so that JᵀJ has the size of M, and nothing here depends on how it was written. A
//! linkage then has the matrix [K Jᵀ; J 0] with K = M + JᵀJ, which is definite even where M alone is not.

mod assembly;
mod factors;
mod responses;
mod spins;

#[cfg(feature = "alloc")]
pub use assembly::Level;
pub use assembly::Model;
pub use spins::carry_spins;
#[cfg(feature = "alloc")]
pub use spins::{carry_spin, orientations};

use crate::linear::at;
use crate::math::{larger, sqrt};
use crate::table::{Linkage, Table};

/// A constraint with a pivot under this depends on the others. It is the square of an angle between gradients.
pub const DEPENDENT: f64 = 1e-10;

/// Constraints pass errors on. So no variable of a linkage counts as smaller than this share of the largest, where each
/// is weighed by the root of its inertia.
pub const LINKED_SHARE: f64 = 1e-3;

/// All the linkages of a model at one state.
pub struct Solver<'a> {
    table: &'static Table,
    pub mass: &'a mut [f64],
    rows: &'a mut [f64],
    factors: &'a mut [f64],
    sequences: &'a mut [usize],
    /// For each coordinate 1/√Kᵢᵢ, and for each constraint √ρ, which is zero while it does not apply.
    pub scales: &'a mut [f64],
    /// A right-hand side or a solution, for each unknown.
    x: &'a mut [f64],
    /// The coordinates and the constraints' scales before a trial step.
    saved: &'a mut [f64],
    /// The damping and the goal of each linkage's search.
    searches: &'a mut [f64],
    null_space: &'a mut [f64],
}

/// One constraint c as it was written: ċ = J q̇ + drift.
#[derive(Clone, Copy)]
struct Line<'a> {
    value: f64,
    drift: f64,
    weight: f64,
    columns: &'static [usize],
    gradient: &'a [f64],
}

impl<'a> Line<'a> {
    fn of(table: &'static Table, rows: &'a [f64], constraint: usize) -> Self {
        let (own, columns) = (&table.constraints[constraint], table.constraints[constraint].columns);
        let row = &rows[own.row..own.row + 3 + columns.len()];
        Self { value: row[0], drift: row[1], weight: row[2], columns, gradient: &row[3..] }
    }

    fn entries(self) -> impl Iterator<Item = (usize, f64)> {
        self.columns.iter().copied().zip(self.gradient.iter().copied())
    }

    fn apply(self, x: &[f64]) -> f64 {
        self.entries().map(|(i, slope)| slope * x[i]).sum()
    }
}

impl<'a> Solver<'a> {
    /// The table gives the lengths of the two buffers, which keep all that is known between one solver and the next.
    pub fn new(table: &'static Table, mut numbers: &'a mut [f64], sequences: &'a mut [usize]) -> Self {
        let mut take = |length: usize| {
            let own;
            (own, numbers) = core::mem::take(&mut numbers).split_at_mut(length);
            own
        };
        let (room, unknowns) = (&table.room, table.turns.len());
        Self {
            table,
            scales: take(unknowns),
            mass: take(room.mass),
            rows: take(room.rows),
            factors: take(room.factors),
            sequences,
            x: take(unknowns),
            saved: take(unknowns),
            searches: take(2 * table.linkages.len()),
            null_space: take(room.null_space),
        }
    }

    /// The [`scales`](Self::scales) that a solver has left in its numbers.
    #[cfg(feature = "alloc")]
    pub fn scales_in(table: &Table, numbers: &'a [f64]) -> &'a [f64] {
        &numbers[..table.turns.len()]
    }

    /// Moves to the state `y`.
    pub fn evaluate(&mut self, model: &mut Model<'_>, y: &[f64]) {
        model(y, self.mass, self.rows);
        let (table, n) = (self.table, self.table.coordinates);
        for &[block, start] in table.linkages.iter().flat_map(|linkage| linkage.blocks) {
            for (i, &coordinate) in table.blocks[block].iter().enumerate() {
                self.scales[coordinate] = self.mass[start + at(i, i)];
            }
        }
        for constraint in 0..table.constraints.len() {
            let line = Line::of(table, self.rows, constraint);
            line.entries().for_each(|(i, slope)| self.scales[i] += line.weight * slope * slope);
            self.scales[n + constraint] = sqrt(line.weight);
        }
        for &i in table.linkages.iter().flat_map(|linkage| linkage.coordinates) {
            self.scales[i] = if self.scales[i] > 0.0 { 1.0 / sqrt(self.scales[i]) } else { 1.0 };
        }
    }

    /// Puts the identity in place of the linkages' blocks of the mass matrix, which leaves the rest to be solved as usual.
    pub fn mask_mass(&mut self) {
        for &[block, start] in self.table.linkages.iter().flat_map(|linkage| linkage.blocks) {
            let size = self.table.blocks[block].len();
            self.mass[start..start + at(size, 0)].fill(0.0);
            (0..size).for_each(|i| self.mass[start + at(i, i)] = 1.0);
        }
    }

    /// The largest of a linkage's entries of `x`, each weighed by the root of its inertia.
    pub fn largest(&self, linkage: &Linkage, x: &[f64]) -> f64 {
        linkage.coordinates.iter().fold(0.0, |largest, &i| larger(largest, x[i].abs() / self.scales[i]))
    }

    /// Adds the last solution to `x`. If that leaves under `share` of what there was, it leaves exactly nothing of what
    /// `may_move`: a linkage that belongs at zero has no other size to tell its errors by.
    fn add_solution(&self, linkage: &Linkage, x: &mut [f64], share: f64, may_move: &dyn Fn(usize) -> bool) {
        let before = self.largest(linkage, x);
        linkage.coordinates.iter().for_each(|&i| x[i] += self.x[i]);
        if self.largest(linkage, x) < share * before {
            linkage.coordinates.iter().filter(|&&i| may_move(i)).for_each(|&i| x[i] = 0.0);
        }
    }

    fn line(&self, constraint: usize) -> Line<'_> {
        Line::of(self.table, self.rows, constraint)
    }

    /// √ρ.
    pub fn scale(&self, constraint: usize) -> f64 {
        self.scales[self.table.coordinates + constraint]
    }
}

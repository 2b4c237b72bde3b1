//! The linear complementarity problem 0 ≤ λ ⊥ Aλ + b ≥ 0 for a positive semidefinite A with entries at most 1.
//!
//! This is the dual active-set method of Goldfarb and Idnani. It keeps the rows with λ > 0 independent, so redundant
//! contacts need no regularization.

use crate::linear::{at, factor_row, solve};
use alloc::vec::Vec;

/// No λ meets every row.
#[derive(Debug)]
pub struct Infeasible;

/// One row of the problem.
#[derive(Clone, Copy)]
pub struct Demand {
    /// Its entry of b.
    pub offset: f64,
    /// How far below zero it may end. If this is infinite the row takes no part.
    pub allowance: f64,
}

impl Demand {
    pub fn ignored(offset: f64) -> Self {
        Self { offset, allowance: f64::INFINITY }
    }
}

#[derive(Clone, Default)]
pub struct Solver {
    /// λ.
    pub multipliers: Vec<f64>,
    /// Aλ + b.
    pub slacks: Vec<f64>,
    demands: Vec<Demand>,
    basis: Basis,
    entering: usize,
}

impl Solver {
    pub fn reserve(&mut self, rows: usize) {
        self.multipliers.reserve(rows);
        self.slacks.reserve(rows);
        self.demands.reserve(rows);
        self.basis.reserve(rows);
    }

    pub fn solve(&mut self, matrix: &[f64], demands: impl Iterator<Item = Demand>) -> Result<(), Infeasible> {
        self.demands.clear();
        self.demands.extend(demands);
        while let Err(Infeasible) = self.solve_demands(matrix) {
            if !self.is_excused() {
                return Err(Infeasible);
            }
            self.demands[self.entering].allowance = f64::INFINITY;
        }
        Ok(())
    }

    /// After a failure, leaves out the rows that cannot be met, one at a time, until the others can.
    pub fn relent(&mut self, matrix: &[f64]) {
        self.demands[self.entering].allowance = f64::INFINITY;
        while self.solve_demands(matrix).is_err() {
            self.demands[self.entering].allowance = f64::INFINITY;
        }
    }

    fn solve_demands(&mut self, matrix: &[f64]) -> Result<(), Infeasible> {
        self.slacks.clear();
        self.slacks.extend(self.demands.iter().map(|demand| demand.offset));
        let size = self.slacks.len();
        self.multipliers.clear();
        self.multipliers.resize(size, 0.0);
        self.basis.clear();
        // Each entry raises the dual objective, so only rounding can use up this many.
        for _ in 0..20 * size + 20 {
            let violated = (0..size).filter(|&i| self.slacks[i] < -self.demands[i].allowance);
            match violated.min_by(|&i, &j| self.slacks[i].total_cmp(&self.slacks[j])) {
                Some(row) => self.enter(matrix, row)?,
                None => break,
            }
        }
        Ok(())
    }

    pub fn least_pivot(&self) -> f64 {
        self.basis.least_pivot()
    }

    /// After a failure, the rows that cannot be met together.
    pub fn culprits(&self) -> impl Iterator<Item = usize> {
        let involved = self.basis.rows.iter().zip(&self.basis.shares).filter(|(_, share)| share.abs() > 1e-8);
        involved.map(|(&row, _)| row).chain([self.entering])
    }

    /// Raises λ of `row` until it is met, while the rows of the basis stay met or leave.
    fn enter(&mut self, matrix: &[f64], row: usize) -> Result<(), Infeasible> {
        let size = self.slacks.len();
        self.entering = row;
        loop {
            let freedom = self.basis.express(matrix, size, row);
            let Basis { rows, shares, .. } = &self.basis;
            let to_meet = if freedom > 0.0 { -self.slacks[row] / freedom } else { f64::INFINITY };
            let emptied =
                (0..rows.len()).filter(|&k| shares[k] > 1e-13).map(|k| (k, self.multipliers[rows[k]] / shares[k]));
            let leaving = emptied.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|leaving| leaving.1 < to_meet);
            let step = leaving.map_or(to_meet, |leaving| leaving.1);
            if !step.is_finite() {
                return Err(Infeasible);
            }
            let changes = rows.iter().zip(shares).map(|(&row, share)| (row, -step * share)).chain([(row, step)]);
            for (changed, change) in changes {
                self.multipliers[changed] = (self.multipliers[changed] + change).max(0.0);
                self.slacks
                    .iter_mut()
                    .zip(&matrix[changed * size..])
                    .for_each(|(slack, entry)| *slack += change * entry);
            }
            rows.iter().for_each(|&met| self.slacks[met] = 0.0);
            let Some((place, _)) = leaving else {
                self.slacks[row] = 0.0;
                self.basis.push(matrix, size, row);
                return Ok(());
            };
            self.multipliers[rows[place]] = 0.0;
            self.basis.remove(matrix, size, place);
        }
    }

    /// A row that opposes the basis is met as well as it can be if their allowances together cover what it lacks.
    fn is_excused(&self) -> bool {
        let (Basis { rows, shares, .. }, row) = (&self.basis, self.entering);
        let pooled: f64 =
            rows.iter().zip(shares).map(|(&other, share)| share.abs() * self.demands[other].allowance).sum();
        -self.slacks[row] <= 64.0 * (pooled + self.demands[row].allowance)
    }
}

/// Independent rows of a symmetric matrix, with the factors of their part of it.
#[derive(Clone, Default)]
pub struct Basis {
    pub rows: Vec<usize>,
    /// After [`Self::express`], the combination of the rows that is nearest to the other row.
    pub shares: Vec<f64>,
    factors: Vec<f64>,
}

impl Basis {
    pub fn reserve(&mut self, rows: usize) {
        self.rows.reserve(rows);
        self.shares.reserve(rows);
        self.factors.reserve(rows * rows);
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.factors.clear();
    }

    /// Fills `shares`, and returns the Schur complement of `row`: zero if it depends on the basis, to rounding.
    pub fn express(&mut self, matrix: &[f64], size: usize, row: usize) -> f64 {
        let entries = &matrix[row * size..];
        self.shares.clear();
        self.shares.extend(self.rows.iter().map(|&other| entries[other]));
        solve(&self.factors, self.rows.len(), &mut self.shares, |i| i);
        let freedom = entries[row]
            - self.rows.iter().zip(&self.shares).map(|(&other, share)| entries[other] * share).sum::<f64>();
        let weight = 1.0 + self.shares.iter().map(|share| share.abs()).sum::<f64>();
        if freedom > 256.0 * f64::EPSILON * weight * weight { freedom } else { 0.0 }
    }

    pub fn push(&mut self, matrix: &[f64], size: usize, row: usize) {
        self.rows.push(row);
        self.factor_from(matrix, size, self.rows.len() - 1);
    }

    /// Solves the basis's own equations in place. The other entries of `x` are left alone.
    pub fn solve(&self, x: &mut [f64]) {
        solve(&self.factors, self.rows.len(), x, |i| self.rows[i]);
    }

    /// How near the rows are to depending on each other: 1 if they are orthogonal. A solve loses this share of its digits.
    pub fn least_pivot(&self) -> f64 {
        1.0 / (0..self.rows.len()).fold(1.0, |largest: f64, i| largest.max(self.factors[at(i, i)]))
    }

    fn remove(&mut self, matrix: &[f64], size: usize, place: usize) {
        self.rows.remove(place);
        self.factor_from(matrix, size, place);
    }

    fn factor_from(&mut self, matrix: &[f64], size: usize, first: usize) {
        self.factors.truncate(at(first, 0));
        for i in first..self.rows.len() {
            self.factors.extend(self.rows[..=i].iter().map(|&other| matrix[self.rows[i] * size + other]));
            factor_row(&mut self.factors, i, 8.0 * f64::EPSILON);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{DMatrix, DVector};

    fn scatter(seed: usize) -> f64 {
        ((seed * seed) as f64 * 0.754_877_666_246_692_7).fract() * 2.0 - 1.0
    }

    /// Aλ + b, which is the same for all solutions, by trying every set of rows.
    fn by_enumeration(matrix: &DMatrix<f64>, offsets: &DVector<f64>) -> Option<DVector<f64>> {
        (0..1usize << offsets.len()).find_map(|set| {
            let rows: Vec<usize> = (0..offsets.len()).filter(|row| set >> row & 1 == 1).collect();
            let part = matrix.select_rows(&rows).select_columns(&rows);
            if !rows.is_empty() && part.determinant() < 1e-14 {
                return None;
            }
            let multipliers = part.cholesky()?.solve(&-offsets.select_rows(&rows));
            let slacks = matrix.select_columns(&rows) * &multipliers + offsets;
            multipliers.iter().chain(&slacks).all(|&value| value > -1e-8).then_some(slacks)
        })
    }

    #[test]
    fn agrees_with_enumeration_even_when_rows_are_redundant() {
        let (mut solver, mut infeasible) = (Solver::default(), 0);
        for seed in 0..1000 {
            let (size, freedoms) = (1 + seed % 6, 1 + seed % 5);
            let mut normals = DMatrix::from_fn(freedoms, size, |i, j| scatter(seed * 50 + i * 7 + j + 1));
            normals.column_iter_mut().for_each(|mut normal| _ = normal.normalize_mut());
            let (matrix, offsets) =
                (normals.transpose() * &normals, DVector::from_fn(size, |i, _| scatter(seed * 50 + 43 + i)));
            let found =
                solver.solve(matrix.as_slice(), offsets.iter().map(|&offset| Demand { offset, allowance: 1e-13 }));
            let expected = by_enumeration(&matrix, &offsets);
            assert_eq!(found.is_ok(), expected.is_some(), "seed {seed}");
            infeasible += usize::from(expected.is_none());
            if let Some(expected) = expected {
                let slacks = &matrix * DVector::from_column_slice(&solver.multipliers) + &offsets;
                approx::assert_abs_diff_eq!(slacks, expected, epsilon = 1e-6);
            }
        }
        assert!((50..500).contains(&infeasible), "{infeasible} of the problems have no solution");
    }
}

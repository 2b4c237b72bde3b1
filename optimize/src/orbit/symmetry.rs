//! What has to return in a cycle, once the shifts that change nothing are taken out.
//!
//! A runner's hip and foot both move on in each stride, and only their difference matters. The return map leaves such a shift as it
//! is, so one of its variables is held, and the others are measured from that.

use routh::nalgebra::{DMatrix, DVector};

/// An entry under this share of a shift's largest is the error of the derivatives.
const LEAST_ENTRY: f64 = 1e-6;

pub struct Returning {
    /// The places among the numbers of those that have to return.
    pub kept: Vec<usize>,
    /// For each of them, the sum of numbers that stands for it.
    sums: DMatrix<f64>,
}

impl Returning {
    pub fn new(kept: Vec<usize>, numbers: usize) -> Self {
        Self { sums: DMatrix::from_fn(kept.len(), numbers, |k, j| f64::from(kept[k] == j)), kept }
    }

    /// By how much each misses, given the change of all the numbers.
    pub fn misses(&self, change: &DVector<f64>) -> DVector<f64> {
        &self.sums * change
    }

    /// The derivatives of their return, given those of all the numbers.
    pub fn map(&self, jacobian: &DMatrix<f64>) -> DMatrix<f64> {
        &self.sums * jacobian.select_columns(&self.kept)
    }

    /// A joint shift of two or more numbers that the return leaves as it is, to within `error`. Each moves by at most its size.
    pub fn neutral_shift(
        &self,
        jacobian: &DMatrix<f64>,
        sizes: &[f64],
        may_shift: impl Fn(usize) -> bool,
        error: f64,
    ) -> Option<DVector<f64>> {
        let (kept, map) = (&self.kept, self.map(jacobian));
        let columns: Vec<usize> = (0..kept.len()).filter(|&k| may_shift(kept[k])).collect();
        let excess = DMatrix::from_fn(kept.len(), columns.len(), |i, j| {
            (map[(i, columns[j])] - f64::from(i == columns[j])) * sizes[kept[columns[j]]] / sizes[kept[i]]
        });
        if columns.len() < 2 || !excess.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let (least, decomposed) = (error * excess.amax().max(1.0), excess.svd(false, true));
        let (v_t, (row, singular)) = (decomposed.v_t?, decomposed.singular_values.argmin());
        let (direction, mut shift) = (v_t.row(row) / v_t.row(row).amax(), DVector::zeros(sizes.len()));
        for (&column, entry) in columns.iter().zip(direction.iter()).filter(|own| own.1.abs() > LEAST_ENTRY) {
            shift[kept[column]] = entry * sizes[kept[column]];
        }
        (singular <= least && shift.iter().filter(|&&entry| entry != 0.0).count() > 1).then_some(shift)
    }

    /// Holds the number that has the greatest share in a shift.
    pub fn take_out(&mut self, shift: &DVector<f64>, sizes: &[f64]) {
        let (along, share) = (self.misses(shift), |&k: &usize| (shift[self.kept[k]] / sizes[self.kept[k]]).abs());
        let Some(held) = (0..self.kept.len()).max_by(|a, b| share(a).total_cmp(&share(b))) else { return };
        self.sums = (&self.sums - &along / along[held] * self.sums.row(held)).remove_row(held);
        self.kept.remove(held);
    }
}

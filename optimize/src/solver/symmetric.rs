//! A dense symmetric matrix that may be indefinite, and its factors P A Pᵀ = L D Lᵀ by Bunch and Kaufman's pivoting.

/// (1 + √17) / 8, which bounds the growth of the entries equally for both sizes of pivot.
const PIVOT_SHARE: f64 = 0.6403882032022076;

/// The lower triangle, by columns.
#[derive(Clone)]
pub struct Symmetric {
    size: usize,
    entries: Vec<f64>,
}

/// D has blocks of one or two rows. Beneath each, `matrix` keeps the columns of L D.
pub struct Factors {
    matrix: Symmetric,
    /// The row of A in each row of the factors.
    order: Vec<usize>,
    /// The first row of each block of D, its number of rows, and its inverse [a, b; b, c] as [a, b, c].
    blocks: Vec<(usize, usize, [f64; 3])>,
    /// How many of A's eigenvalues are negative.
    pub negatives: usize,
}

impl Symmetric {
    pub fn zeros(size: usize) -> Self {
        Self { size, entries: vec![0.0; size * size] }
    }

    /// Adds to the entry (i, j), and so to (j, i).
    pub fn add(&mut self, i: usize, j: usize, value: f64) {
        let index = self.index(i, j);
        self.entries[index] += value;
    }

    fn index(&self, i: usize, j: usize) -> usize {
        i.min(j) * self.size + i.max(j)
    }

    fn at(&self, i: usize, j: usize) -> f64 {
        self.entries[self.index(i, j)]
    }

    /// A column from the row `first` down.
    fn column(&self, column: usize, first: usize) -> &[f64] {
        &self.entries[column * self.size + first..(column + 1) * self.size]
    }

    fn exchange(&mut self, a: usize, b: usize) {
        for k in (0..self.size).filter(|&k| k != a && k != b) {
            let (first, second) = (self.index(k, a), self.index(k, b));
            self.entries.swap(first, second);
        }
        self.entries.swap(a * (self.size + 1), b * (self.size + 1));
    }

    /// The row to bring to the end of the pivot that starts at `k`, and the pivot's number of rows.
    fn pivot(&self, k: usize) -> (usize, usize) {
        let larger = |best: (usize, f64), (row, entry): (usize, &f64)| {
            if entry.abs() > best.1 { (row, entry.abs()) } else { best }
        };
        let (row, largest) = (k + 1..).zip(self.column(k, k + 1)).fold((k, 0.0), larger);
        let diagonal = self.at(k, k).abs();
        if !(diagonal < PIVOT_SHARE * largest) {
            return (k, 1);
        }
        let rival = (k..self.size).filter(|&i| i != row).map(|i| self.at(i, row).abs()).fold(0.0, f64::max);
        match () {
            () if diagonal * rival >= PIVOT_SHARE * largest * largest => (k, 1),
            () if self.at(row, row).abs() >= PIVOT_SHARE * rival => (row, 1),
            () => (row, 2),
        }
    }

    /// `None` if the matrix is singular or not finite.
    pub fn factor(mut self) -> Option<Factors> {
        let (size, mut k, mut negatives) = (self.size, 0, 0);
        let (mut order, mut blocks): (Vec<usize>, _) = ((0..size).collect(), Vec::with_capacity(size));
        while k < size {
            let (row, rows) = self.pivot(k);
            let last = k + rows - 1;
            if row != last {
                self.exchange(last, row);
                order.swap(last, row);
            }
            let (a, b, c) = (self.at(k, k), self.at(last, k), self.at(last, last));
            let inverse = if rows == 1 { [1.0 / a, 0.0, 0.0] } else { [c, -b, a].map(|entry| entry / (a * c - b * b)) };
            if !(a.is_finite() && inverse.iter().all(|entry| entry.is_finite())) {
                return None;
            }
            // A pivot of two rows is chosen only where its determinant is negative.
            negatives += usize::from(rows == 2 || a < 0.0);
            for j in last + 1..size {
                let shares = times(inverse, [self.at(j, k), self.at(j, last)]);
                let (done, rest) = self.entries.split_at_mut(j * size);
                // Most shares are 0 in the matrices of multiple shooting.
                for (column, share) in (k..=last).zip(shares).filter(|pair| pair.1 != 0.0) {
                    let source = &done[column * size + j..(column + 1) * size];
                    rest[j..size].iter_mut().zip(source).for_each(|(entry, source)| *entry -= share * source);
                }
            }
            blocks.push((k, rows, inverse));
            k += rows;
        }
        Some(Factors { matrix: self, order, blocks, negatives })
    }
}

fn times([a, b, c]: [f64; 3], [x, y]: [f64; 2]) -> [f64; 2] {
    [a * x + b * y, b * x + c * y]
}

impl Factors {
    /// Replaces b by A⁻¹ b.
    pub fn solve(&self, b: &mut [f64]) {
        let mut y: Vec<f64> = self.order.iter().map(|&row| b[row]).collect();
        for &(k, rows, inverse) in &self.blocks {
            let (head, tail) = y.split_at_mut(k + rows);
            for (column, share) in (k..k + rows).zip(times(inverse, [head[k], head[k + rows - 1]])) {
                tail.iter_mut().zip(self.matrix.column(column, k + rows)).for_each(|(y, entry)| *y -= share * entry);
            }
        }
        for &(k, rows, inverse) in self.blocks.iter().rev() {
            let (head, tail) = y.split_at_mut(k + rows);
            for column in k..k + rows {
                head[column] -=
                    tail.iter().zip(self.matrix.column(column, k + rows)).map(|(y, entry)| y * entry).sum::<f64>();
            }
            let solved = times(inverse, [head[k], head[k + rows - 1]]);
            head[k..].copy_from_slice(&solved[..rows]);
        }
        self.order.iter().zip(y).for_each(|(&row, y)| b[row] = y);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use routh::nalgebra::{DMatrix, DVector};

    #[test]
    fn solutions_and_inertia_agree_with_the_eigenvalues() {
        for size in 2..14 {
            // A diagonal that is mostly zero calls for pivots of both sizes.
            let entry = |i: usize, j: usize| {
                if i == j && i % 3 != 2 { 0.0 } else { ((i * j * size + i + j) as f64).powi(2).sin() }
            };
            let (dense, mut matrix) = (DMatrix::from_fn(size, size, entry), Symmetric::zeros(size));
            (0..size).for_each(|i| (0..=i).for_each(|j| matrix.add(i, j, entry(i, j))));
            let factors = matrix.factor().unwrap();
            assert_eq!(factors.negatives, dense.symmetric_eigenvalues().iter().filter(|value| **value < 0.0).count());
            let expected = DVector::from_fn(size, |i, _| i as f64 - 2.5);
            let mut found = &dense * &expected;
            factors.solve(found.as_mut_slice());
            assert!((found - expected).amax() < 1e-10);
        }
    }
}

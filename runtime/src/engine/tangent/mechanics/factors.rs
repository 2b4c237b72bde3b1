//! Gauss's elimination with complete pivoting, on numbers with slopes.

use crate::scalar::{Jet, Scalar};
use alloc::vec::Vec;

#[derive(Clone, Default)]
pub struct Factors {
    /// By rows. The caller fills it, and [`Self::factor`] leaves L and U in it, with the reciprocals of the pivots.
    pub matrix: Vec<Jet>,
    size: usize,
    /// The row and the column that each pivot was swapped in from. There are as many as the rank.
    swaps: Vec<[usize; 2]>,
}

impl Factors {
    pub fn begin(&mut self, size: usize) {
        self.size = size;
        self.matrix.clear();
        self.matrix.resize(size * size, Jet::ZERO);
    }

    /// Once no pivot is over `least`, the equations that are left count as redundant, and their unknowns as zero.
    #[inline]
    pub fn factor(&mut self, least: f64) {
        self.swaps.clear();
        match &mut self.matrix[..] {
            [only] => *only = if only.value.abs() > least { only.recip() } else { Jet::ZERO },
            _ => self.eliminate(least),
        }
    }

    fn eliminate(&mut self, least: f64) {
        let (size, matrix) = (self.size, &mut self.matrix);
        for k in 0..size {
            let (mut best, mut height) = ([k, k], 0.0);
            for i in k..size {
                for j in k..size {
                    if matrix[i * size + j].value.abs() > height {
                        (best, height) = ([i, j], matrix[i * size + j].value.abs());
                    }
                }
            }
            if height <= least {
                return;
            }
            self.swaps.push(best);
            if best != [k, k] {
                (0..size).for_each(|j| matrix.swap(k * size + j, best[0] * size + j));
                (0..size).for_each(|i| matrix.swap(i * size + k, i * size + best[1]));
            }
            let (pivot, below) = matrix[k * size..].split_at_mut(size);
            pivot[k] = pivot[k].recip();
            for row in below.chunks_exact_mut(size).filter(|row| row[k] != Jet::ZERO) {
                let multiplier = row[k] * pivot[k];
                row[k] = multiplier;
                (k + 1..size).for_each(|j| row[j] = row[j] - multiplier * pivot[j]);
            }
        }
    }

    #[inline]
    pub fn solve(&self, x: &mut [Jet]) {
        match self.matrix[..] {
            [only] => x[0] = x[0] * only,
            _ => self.substitute(x),
        }
    }

    fn substitute(&self, x: &mut [Jet]) {
        let (size, rank) = (self.size, self.swaps.len());
        self.swaps.iter().enumerate().for_each(|(k, swap)| x.swap(k, swap[0]));
        x[rank..size].fill(Jet::ZERO);
        for k in 0..rank {
            if x[k] != Jet::ZERO {
                (k + 1..rank).for_each(|i| x[i] = x[i] - self.matrix[i * size + k] * x[k]);
            }
        }
        for i in (0..rank).rev() {
            let row = &self.matrix[i * size..];
            x[i] = (i + 1..rank).fold(x[i], |rest, j| rest - row[j] * x[j]) * row[i];
        }
        self.swaps.iter().enumerate().rev().for_each(|(k, swap)| x.swap(k, swap[1]));
    }
}

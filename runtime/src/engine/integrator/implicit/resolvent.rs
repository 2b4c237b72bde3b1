//! Solves (I − gJ) x = r for a complex g.
//!
//! A position's rate is its velocity, so x_q = r_q + g x_v. No rate reads an integral, so those follow from the rest.
//! That leaves the velocities and the flowing states to be factored.

use super::jacobian::Jacobian;
use alloc::vec::Vec;

pub type Complex = nalgebra::Complex<f64>;

#[derive(Clone, Default)]
pub struct Resolvent {
    gain: Complex,
    positions: usize,
    /// L and U by rows, with the reciprocals of the pivots, and the row that each row was swapped with.
    factors: Vec<Complex>,
    swaps: Vec<usize>,
}

impl Resolvent {
    pub fn reserve(&mut self, size: usize) {
        self.factors.reserve(size * size);
        self.swaps.reserve(size);
    }

    /// If the matrix is singular, its solutions are not finite.
    pub fn factor(&mut self, jacobian: &Jacobian, positions: usize, gain: Complex) {
        let (size, factors) = (jacobian.columns - positions, &mut self.factors);
        (self.gain, self.positions) = (gain, positions);
        factors.clear();
        for i in 0..size {
            let (by_position, by_rest) = jacobian.row(positions + i).split_at(positions);
            factors.extend(by_rest.iter().map(|&slope| -gain * slope));
            factors[i * size..].iter_mut().zip(by_position).for_each(|(entry, &slope)| *entry -= gain * (gain * slope));
            factors[i * size + i] += 1.0;
        }
        self.swaps.clear();
        for k in 0..size {
            let magnitude = |i: usize| factors[i * size + k].l1_norm();
            let best = (k + 1..size).fold(k, |best, i| if magnitude(i) > magnitude(best) { i } else { best });
            self.swaps.push(best);
            if best != k {
                (0..size).for_each(|j| factors.swap(k * size + j, best * size + j));
            }
            let (pivot_row, below) = factors[k * size..].split_at_mut(size);
            // Unscaled, the square of the norm could overflow.
            let scale = pivot_row[k].l1_norm().recip();
            pivot_row[k] = (pivot_row[k] * scale).inv() * scale;
            for row in below.chunks_exact_mut(size).filter(|row| row[k] != Complex::ZERO) {
                let multiplier = row[k] * pivot_row[k];
                row[k] = multiplier;
                row[k + 1..]
                    .iter_mut()
                    .zip(&pivot_row[k + 1..])
                    .for_each(|(entry, above)| *entry -= multiplier * above);
            }
        }
    }

    /// Replaces r by x.
    pub fn solve(&self, jacobian: &Jacobian, x: &mut [Complex]) {
        let (moving, integrals) = x.split_at_mut(jacobian.columns);
        let ((positions, rest), size) = (moving.split_at_mut(self.positions), self.swaps.len());
        for (i, entry) in rest.iter_mut().enumerate() {
            *entry += self.gain * weigh(jacobian.row(self.positions + i), positions);
        }
        self.swaps.iter().enumerate().for_each(|(k, &other)| rest.swap(k, other));
        let product = |row: &[Complex], x: &[Complex]| row.iter().zip(x).map(|(a, b)| a * b).sum::<Complex>();
        for i in 1..size {
            rest[i] -= product(&self.factors[i * size..], &rest[..i]);
        }
        for i in (0..size).rev() {
            let row = &self.factors[i * size + i..];
            rest[i] = (rest[i] - product(&row[1..], &rest[i + 1..])) * row[0];
        }
        positions.iter_mut().zip(&*rest).for_each(|(position, velocity)| *position += self.gain * velocity);
        for (i, entry) in integrals.iter_mut().enumerate() {
            *entry += self.gain * weigh(jacobian.row(jacobian.columns + i), moving);
        }
    }
}

#[inline]
fn weigh(row: &[f64], x: &[Complex]) -> Complex {
    row.iter().zip(x).map(|(&slope, entry)| entry * slope).sum()
}

//! LDLᵀ of symmetric matrices, each kept as its lower triangle, row by row.

use crate::cpu::Cpu;
use crate::kernel::{Inputs, Kernel};
use crate::scalar::{SINGULAR_PIVOT, Scalar};

/// Where entry (i, j) is, for j ≤ i.
#[inline]
pub const fn at(i: usize, j: usize) -> usize {
    i * (i + 1) / 2 + j
}

#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Factors in place into L and 1/D, and returns the first row that depends on the rows before it, if one does.
///
/// A row is dependent when its pivot is at most `threshold` times its diagonal. It then gets 1/D = 0, so [`solve`]
/// ignores its equation and sets its unknown to zero.
#[inline]
pub fn factor(matrix: &mut [f64], size: usize, threshold: f64) -> Option<usize> {
    (0..size)
        .fold(None, |dependent, i| if factor_row(matrix, i, threshold) { dependent } else { dependent.or(Some(i)) })
}

/// Factors row `i` once those above it are factored, and says whether it is independent of them.
#[inline]
pub fn factor_row(matrix: &mut [f64], i: usize, threshold: f64) -> bool {
    let (above, row) = matrix.split_at_mut(at(i, 0));
    for j in 1..i {
        row[j] -= dot(&row[..j], &above[at(j, 0)..]);
    }
    let mut pivot = row[i];
    for j in 0..i {
        let multiplier = row[j] * above[at(j, j)];
        pivot -= multiplier * row[j];
        row[j] = multiplier;
    }
    let is_independent = pivot > threshold * row[i].abs();
    row[i] = if is_independent { 1.0 / pivot } else { 0.0 };
    is_independent
}

/// Solves in place with a factored matrix whose unknown `i` is `x[place(i)]`.
#[inline]
pub fn solve(factored: &[f64], size: usize, x: &mut [f64], place: impl Fn(usize) -> usize) {
    for i in 1..size {
        x[place(i)] -= (0..i).map(|j| factored[at(i, j)] * x[place(j)]).sum::<f64>();
    }
    for i in 0..size {
        x[place(i)] *= factored[at(i, i)];
    }
    for i in (1..size).rev() {
        for j in 0..i {
            x[place(j)] -= factored[at(i, j)] * x[place(i)];
        }
    }
}

/// Each block's coordinates, and where its triangle lies in the packed mass matrix.
#[inline]
pub fn triangles<'a>(blocks: &'a [&'a [usize]]) -> impl Iterator<Item = (&'a [usize], core::ops::Range<usize>)> {
    blocks.iter().scan(0, |end, &block| {
        let start = core::mem::replace(end, *end + at(block.len(), 0));
        Some((block, start..*end))
    })
}

/// Writes the packed mass matrix of `N` coordinates, given a kernel that multiplies `extra` by it. Each product gives
/// one column of every block.
#[inline(always)]
pub fn mass_by_columns<Product: Kernel, S: Scalar, C: Cpu, const N: usize>(
    blocks: &[&[usize]],
    inputs: &Inputs<'_, S>,
    mass: &mut [S],
) {
    for j in 0..blocks.iter().map(|block| block.len()).max().unwrap_or(0) {
        let (mut unit, mut column) = ([S::constant(0.0); N], [S::constant(0.0); N]);
        blocks.iter().filter_map(|block| block.get(j)).for_each(|&coordinate| unit[coordinate] = S::constant(1.0));
        Product::eval::<S, C>(&Inputs { extra: &unit, ..*inputs }, &mut column);
        for (block, range) in triangles(blocks) {
            (j..block.len()).for_each(|i| mass[range.start + at(i, j)] = column[block[i]]);
        }
    }
}

/// Factors a mass matrix, and says whether it is positive definite.
#[inline]
pub fn factor_mass(blocks: &[&[usize]], mass: &mut [f64]) -> bool {
    triangles(blocks).all(|(block, range)| factor(&mut mass[range], block.len(), SINGULAR_PIVOT).is_none())
}

/// Replaces `x` by M⁻¹x.
#[inline]
pub fn solve_mass(blocks: &[&[usize]], factored: &[f64], x: &mut [f64]) {
    for (block, range) in triangles(blocks) {
        match *block {
            [only] => x[only] *= factored[range.start],
            _ => solve(&factored[range], block.len(), x, |i| block[i]),
        }
    }
}

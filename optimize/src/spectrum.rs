//! Eigenvalues, with those that are zero found exactly.
//!
//! A position that nothing depends on, and the heading that only it depends on, make a Jordan block. Rounding would scatter
//! its k eigenvalues by the k-th root of the precision, so each null space is taken out before the rest is solved.

use crate::Error;
use routh::nalgebra::linalg::{Schur, balancing::balance_parlett_reinsch};
use routh::nalgebra::{Complex, DMatrix, DVector};

const MOST_SWEEPS: usize = 10_000;

/// These are tried in turn until the iteration converges. A shift is a share of the largest entry.
const SHIFTS: [f64; 3] = [0.0, 0.37, -0.61];
const PRECISIONS: [f64; 4] = [f64::EPSILON, 1e-14, 1e-12, 1e-10];

/// An orthonormal basis, as columns, of what a matrix does not shrink under `least`.
pub fn row_space(matrix: &DMatrix<f64>, least: f64) -> DMatrix<f64> {
    if matrix.is_empty() {
        return DMatrix::zeros(matrix.ncols(), 0);
    }
    let decomposed = matrix.clone().svd(false, true);
    let rank = decomposed.singular_values.iter().filter(|&&own| own > least).count();
    decomposed.v_t.map_or_else(|| DMatrix::zeros(matrix.ncols(), 0), |v_t| v_t.rows(0, rank).transpose())
}

/// Those that are not zero, on the span of a `basis` that the matrix keeps. `errors` tells how good each row of a matrix is.
pub fn nonzero_eigenvalues(
    mut matrix: DMatrix<f64>,
    basis: &DMatrix<f64>,
    errors: impl FnOnce(&DMatrix<f64>) -> DVector<f64>,
) -> Result<Vec<Complex<f64>>, Error> {
    if basis.is_empty() {
        return Ok(Vec::new());
    }
    // Balancing makes the units irrelevant, but it would also blow a column of rounding up.
    for mut row in matrix.row_iter_mut() {
        let rounding = 64.0 * f64::EPSILON * row.amax();
        row.apply(|entry| *entry = if entry.abs() > rounding { *entry } else { 0.0 });
    }
    let scales = balance_parlett_reinsch(&mut matrix);
    let (mut errors, mut basis) =
        (errors(&matrix), DMatrix::from_fn(basis.nrows(), basis.ncols(), |i, j| basis[(i, j)] / scales[i]).qr().q());
    loop {
        (matrix, errors) = (basis.tr_mul(&matrix) * &basis, basis.map(|own| own * own).tr_mul(&errors));
        let in_errors =
            |i: usize, _, entry: f64| if entry == 0.0 { 0.0 } else { entry / errors[i].max(1e-15 * entry.abs()) };
        basis = row_space(&matrix.map_with_location(in_errors), 1.0);
        if basis.ncols() == matrix.ncols() || basis.is_empty() {
            break;
        }
    }
    if basis.is_empty() {
        return Ok(Vec::new());
    }
    // The iteration can cycle on a matrix with a symmetry, such as a ring. A shift breaks that. It cannot part eigenvalues that
    // are equal but for rounding, so it is then asked for less.
    let solve = |shift: f64, precision: f64| {
        let shifted = &matrix + DMatrix::from_diagonal_element(matrix.nrows(), matrix.ncols(), shift);
        let eigenvalues = Schur::try_new(shifted, precision, MOST_SWEEPS)?.complex_eigenvalues();
        Some(eigenvalues.iter().map(|own| own - shift).collect())
    };
    (PRECISIONS.into_iter())
        .find_map(|precision| SHIFTS.into_iter().find_map(|share| solve(share * matrix.amax(), precision)))
        .ok_or_else(|| Error::new("the eigenvalues do not converge"))
}

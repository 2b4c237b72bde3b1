//! The exact Jacobians of a model's rates, with no allocator.

use crate::Model;
use crate::kernel::{Buffer, Inputs, evaluate};
use crate::linear::dot;
use crate::scalar::{Jet, SLOPES, Scalar};
#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};
use nalgebra::{SMatrix, SVector};

/// A constraint is redundant if the others leave it under the first share of its gradient, and is no constraint at all if
/// that is under the second share of the largest.
const REDUNDANT: f64 = 1e-7;
const ROUNDING: f64 = 1e-13;

/// A model's rates near a state: δẋ = A δx + B δu.
///
/// x has the `N` coordinates, velocities and flowing states, in the order of the model's `rates`. u has the `U` inputs, in
/// the order declared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Linearization<const N: usize, const U: usize> {
    /// The derivative of the rates by x.
    pub a: SMatrix<f64, N, N>,
    /// Their derivative by u. The column of a bool is zero.
    pub b: SMatrix<f64, N, U>,
    /// The orthogonal projection onto the changes of x that keep the constraints. With none it is the identity.
    pub projection: SMatrix<f64, N, N>,
}

/// Gives `visit` each column of the Jacobians, first those of x and then those of u: its index, the rates, the constraints'
/// `residuals`, and the lane of their slopes. `variables` has the switches too.
fn visit_columns<M: Model>(
    prepared: &M::PreparedBuffer,
    (t, variables): (f64, &M::VariableBuffer),
    residuals: &mut [Jet],
    mut visit: impl FnMut(usize, &[Jet], &[Jet], usize),
) {
    let (prepared, mut flow) = (prepared.map(Jet::constant), M::FlowBuffer::ZERO.map(Jet::constant));
    let (moving, inputs) = (M::TABLE.moving, M::TABLE.inputs);
    for first in (0..moving + inputs.len()).step_by(SLOPES) {
        let (columns, mut values) = ((first..moving + inputs.len()).zip(0..SLOPES), variables.map(Jet::constant));
        for (column, lane) in columns.clone() {
            let input = column.checked_sub(moving).map(|own| &inputs[own]);
            let is_number = input.is_none_or(|input| input.ramp.is_some());
            values.as_mut()[input.map_or(column, |input| input.variable)].slopes[lane] = is_number.into();
        }
        let (y, held) = values.as_ref().split_at(moving);
        let inputs = Inputs { t: Jet::constant(t), y, held, prepared: prepared.as_ref(), extra: &[], group: 0 };
        evaluate::<M::Flow, Jet>(&inputs, flow.as_mut());
        evaluate::<M::Residuals, Jet>(&inputs, residuals);
        columns.for_each(|(column, lane)| visit(column, &flow.as_ref()[..moving], residuals, lane));
    }
}

impl<const N: usize, const U: usize> Linearization<N, U> {
    /// `R` is twice the number of constraints.
    #[inline(never)]
    pub(crate) fn of<M: Model, const R: usize>(prepared: &M::PreparedBuffer, point: (f64, &M::VariableBuffer)) -> Self {
        let (mut a, mut b) = (SMatrix::<f64, N, N>::zeros(), SMatrix::<f64, N, U>::zeros());
        let mut gradients = SMatrix::<f64, N, R>::zeros();
        visit_columns::<M>(prepared, point, &mut [Jet::constant(0.0); R], |column, rates, residuals, lane| {
            let slopes = SVector::<f64, N>::from_fn(|row, _| rates[row].slopes[lane]);
            if column < N {
                a.set_column(column, &slopes);
                (0..R).for_each(|row| gradients[(column, row)] = residuals[row].slopes[lane]);
            } else {
                b.set_column(column - N, &slopes);
            }
        });
        let mut projection = SMatrix::<f64, N, N>::identity();
        remove_gradients(projection.as_mut_slice(), gradients.as_slice(), [[0.0; N]; 2].as_flattened_mut());
        Self { a, b, projection }
    }
}

/// The rates, and then `a` and `projection` by columns, for a caller to whom the model's sizes are not constants.
#[cfg(feature = "alloc")]
pub fn jacobians<M: Model>(prepared: &M::PreparedBuffer, point: (f64, &M::VariableBuffer)) -> [Vec<f64>; 3] {
    let (n, count) = (M::TABLE.moving, 2 * M::TABLE.constraints.len());
    let (mut values, mut a, mut gradients) = (Vec::new(), Vec::new(), vec![0.0; n * count]);
    visit_columns::<M>(prepared, point, &mut vec![Jet::ZERO; count], |column, rates, residuals, lane| {
        if column == 0 {
            values.extend(rates.iter().map(|rate| rate.value));
        }
        if column < n {
            a.extend(rates.iter().map(|rate| rate.slopes[lane]));
            (0..count).for_each(|row| gradients[row * n + column] = residuals[row].slopes[lane]);
        }
    });
    let mut projection: Vec<f64> = (0..n * n).map(|entry| f64::from(entry % (n + 1) == 0)).collect();
    remove_gradients(&mut projection, &gradients, &mut vec![0.0; 2 * n]);
    [values, a, projection]
}

/// Takes each gradient out of a projection, by Gram and Schmidt's method twice over. `room` is for two vectors.
fn remove_gradients(projection: &mut [f64], gradients: &[f64], room: &mut [f64]) {
    let size = |vector: &[f64]| vector.iter().fold(0.0, |size: f64, entry| size.max(entry.abs()));
    let (n, largest) = (room.len() / 2, size(gradients));
    let (once, rest) = room.split_at_mut(n);
    for gradient in gradients.chunks_exact(n.max(1)).filter(|own| size(own) > ROUNDING * largest) {
        let scale = 1.0 / size(gradient);
        once.iter_mut().zip(projection.chunks_exact(n)).for_each(|(entry, row)| *entry = scale * dot(row, gradient));
        rest.iter_mut().zip(projection.chunks_exact(n)).for_each(|(entry, row)| *entry = dot(row, once));
        if size(rest) > REDUNDANT {
            let square = dot(rest, rest);
            projection.iter_mut().enumerate().for_each(|(k, entry)| *entry -= rest[k / n] * rest[k % n] / square);
        }
    }
}

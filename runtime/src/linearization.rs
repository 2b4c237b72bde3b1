//! The exact Jacobians of a model's rates, with no allocator.

use crate::Model;
use crate::kernel::{Buffer, Inputs, evaluate};
use crate::scalar::{Jet, SLOPES, Scalar};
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

/// `variables` has the switches too. `R` is twice the number of constraints.
#[inline(never)]
pub fn linearize<M: Model, const N: usize, const U: usize, const R: usize>(
    prepared: &M::PreparedBuffer,
    t: f64,
    variables: &M::VariableBuffer,
) -> Linearization<N, U> {
    let (prepared, mut flow) = (prepared.map(Jet::constant), M::FlowBuffer::ZERO.map(Jet::constant));
    let (mut a, mut b) = (SMatrix::<f64, N, N>::zeros(), SMatrix::<f64, N, U>::zeros());
    let mut gradients = SMatrix::<f64, N, R>::zeros();
    let place = |column: usize| column.checked_sub(N).map_or(column, |input| M::TABLE.inputs[input].variable);
    for first in (0..N + U).step_by(SLOPES) {
        let (columns, mut values) = ((first..N + U).zip(0..SLOPES), variables.map(Jet::constant));
        let is_number = |column: usize| column < N || M::TABLE.inputs[column - N].ramp.is_some();
        columns
            .clone()
            .for_each(|(column, lane)| values.as_mut()[place(column)].slopes[lane] = is_number(column).into());
        let ((y, held), mut residuals) = (values.as_ref().split_at(N), [Jet::constant(0.0); R]);
        let inputs = Inputs { t: Jet::constant(t), y, held, prepared: prepared.as_ref(), extra: &[], group: 0 };
        evaluate::<M::Flow, Jet>(&inputs, flow.as_mut());
        evaluate::<M::Residuals, Jet>(&inputs, &mut residuals);
        for (column, lane) in columns {
            let slopes = SVector::<f64, N>::from_fn(|row, _| flow.as_ref()[row].slopes[lane]);
            if column < N {
                a.set_column(column, &slopes);
                (0..R).for_each(|row| gradients[(column, row)] = residuals[row].slopes[lane]);
            } else {
                b.set_column(column - N, &slopes);
            }
        }
    }
    Linearization { a, b, projection: projection(&gradients) }
}

/// By Gram and Schmidt's method, with each gradient taken twice.
fn projection<const N: usize, const R: usize>(gradients: &SMatrix<f64, N, R>) -> SMatrix<f64, N, N> {
    let largest = gradients.iter().fold(0.0, |largest: f64, entry| largest.max(entry.abs()));
    let mut projection = SMatrix::<f64, N, N>::identity();
    for gradient in gradients.column_iter().filter(|own| own.amax() > ROUNDING * largest) {
        let rest = projection * (projection * (gradient / gradient.amax()));
        if rest.amax() > REDUNDANT {
            projection.ger(-1.0 / rest.norm_squared(), &rest, &rest, 1.0);
        }
    }
    projection
}

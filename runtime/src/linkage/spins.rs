//! Keeps the spin of a free body while its orientation is moved onto the constraints.

use crate::scalar::Scalar;
use crate::table::Table;

fn dot<S: Scalar>([a, b, c, d]: [S; 4], other: [S; 4]) -> S {
    a * other[0] + b * other[1] + c * other[2] + d * other[3]
}

/// Hamilton's product.
fn product<S: Scalar>([w, x, y, z]: [S; 4], b: [S; 4]) -> [S; 4] {
    [[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]].map(|row| dot(row, b))
}

/// The coordinates of each free body's quaternion.
pub fn orientations(table: &Table) -> impl Iterator<Item = [usize; 4]> {
    table.constraints.iter().filter(|own| own.implied).filter_map(|unit| unit.columns.try_into().ok())
}

/// Turns the rate of each orientation as that has been turned since `before`. The old rate would be another spin.
pub fn carry_spins(table: &Table, before: &[f64], y: &mut [f64]) {
    for columns in orientations(table) {
        let (old, new) = (columns.map(|i| before[i]), columns.map(|i| y[i]));
        if old != new && dot(old, old) * dot(new, new) > 0.0 {
            carry_spin(columns, table.coordinates, before, y);
        }
    }
}

/// Likewise for one orientation, in a model with `n` coordinates.
pub fn carry_spin<S: Scalar>(columns: [usize; 4], n: usize, before: &[S], y: &mut [S]) {
    let (old, new) = (columns.map(|i| before[i]), columns.map(|i| y[i]));
    let turn = product(new, [old[0], -old[1], -old[2], -old[3]]);
    let length = dot(turn, turn).sqrt();
    let rate = product(turn.map(|entry| entry / length), columns.map(|i| y[n + i]));
    columns.into_iter().zip(rate).for_each(|(i, entry)| y[n + i] = entry);
}

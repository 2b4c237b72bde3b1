//! Keeps the spin of a free body while its orientation is moved onto the constraints.

use crate::linear::dot;
use crate::math::sqrt;
use crate::table::Table;

/// Hamilton's product.
fn product([w, x, y, z]: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    [[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]].map(|row| dot(&row, &b))
}

/// Turns the rate of each orientation as that has been turned since `before`. The old rate would be another spin.
pub fn carry_spins(table: &Table, before: &[f64], y: &mut [f64]) {
    for unit in table.constraints.iter().filter(|own| own.implied) {
        let Ok(columns) = <[usize; 4]>::try_from(unit.columns) else { continue };
        let (old, new) = (columns.map(|i| before[i]), columns.map(|i| y[i]));
        let turn = product(new, [old[0], -old[1], -old[2], -old[3]]);
        let length = sqrt(dot(&turn, &turn));
        if old != new && length > 0.0 {
            let rate = product(turn.map(|entry| entry / length), columns.map(|i| y[table.coordinates + i]));
            columns.into_iter().zip(rate).for_each(|(i, entry)| y[table.coordinates + i] = entry);
        }
    }
}

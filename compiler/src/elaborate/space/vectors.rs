//! Vectors of three, and quaternions.

use crate::graph::{Expr, Graph, ONE, ZERO};
use std::array::from_fn;

pub type Vector = [Expr; 3];
/// By rows.
pub type Matrix = [Vector; 3];
/// [w, x, y, z]
pub type Quaternion = [Expr; 4];

pub const AXES: Matrix = [[ONE, ZERO, ZERO], [ZERO, ONE, ZERO], [ZERO, ZERO, ONE]];
pub const UNTURNED: Quaternion = [ONE, ZERO, ZERO, ZERO];

pub fn add(graph: &mut Graph, a: Vector, b: Vector) -> Vector {
    from_fn(|i| graph.add(a[i], b[i]))
}

pub fn scaled<const N: usize>(graph: &mut Graph, factor: Expr, vector: [Expr; N]) -> [Expr; N] {
    vector.map(|entry| graph.mul(factor, entry))
}

pub fn normalized<const N: usize>(graph: &mut Graph, vector: [Expr; N]) -> [Expr; N] {
    let square = graph.dot(&vector, &vector);
    let length = graph.powf(square, 0.5);
    vector.map(|entry| graph.div(entry, length))
}

pub fn cross(graph: &mut Graph, a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| graph.dot(&[a[i], -a[j]], &[b[j], b[i]]))
}

pub fn apply(graph: &mut Graph, matrix: &Matrix, vector: Vector) -> Vector {
    matrix.map(|row| graph.dot(&row, &vector))
}

pub fn transposed(matrix: &Matrix) -> Matrix {
    from_fn(|i| matrix.map(|row| row[i]))
}

/// The matrix that takes b to a × b.
pub fn skew([x, y, z]: Vector) -> Matrix {
    [[ZERO, -z, y], [z, ZERO, -x], [-y, x, ZERO]]
}

pub fn conjugate([w, x, y, z]: Quaternion) -> Quaternion {
    [w, -x, -y, -z]
}

/// Hamilton's product.
pub fn product(graph: &mut Graph, [w, x, y, z]: Quaternion, b: Quaternion) -> Quaternion {
    [[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]].map(|row| graph.dot(&row, &b))
}

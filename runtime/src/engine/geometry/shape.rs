//! One form for discs, convex polygons and walls.

use super::Vector;
use crate::scalar::Scalar;
use crate::table::{Outline, Table};
use alloc::{vec, vec::Vec};

/// The half plane `normal · x ≤ offset`.
#[derive(Clone, Copy, Debug)]
pub struct Side<S = f64> {
    pub normal: Vector<S>,
    pub offset: S,
}

impl<S: Scalar> Side<S> {
    /// How far outside a point is.
    #[inline]
    pub fn height(self, point: Vector<S>) -> S {
        self.normal.dot(point) - self.offset
    }
}

/// A disc is one point with a radius, and a wall is one side. A polygon's side i runs anticlockwise from point i.
#[derive(Clone, Debug)]
pub struct Shape<S = f64> {
    pub points: Vec<Vector<S>>,
    pub sides: Vec<Side<S>>,
    pub radius: S,
    /// The radius of a circle about the origin that holds the shape. Infinite for a wall.
    pub reach: f64,
}

impl<S: Scalar> Shape<S> {
    /// The number of dimensions that the `Shapes` kernel writes.
    pub fn dimensions(table: &Table) -> usize {
        table.bodies.iter().map(|body| body.outline.dimensions()).sum()
    }

    /// Those of all the bodies, from these dimensions. `value` gives the plain value of a number.
    pub fn of_bodies(table: &Table, mut dimensions: &[S], value: fn(S) -> f64) -> Vec<Self> {
        let shape = |outline: Outline| {
            let own;
            (own, dimensions) = dimensions.split_at(outline.dimensions());
            Self::new(outline, own, value)
        };
        table.bodies.iter().map(|body| body.outline).map(shape).collect()
    }

    /// The model's requirements see to it that the dimensions make a shape.
    fn new(outline: Outline, dimensions: &[S], value: fn(S) -> f64) -> Self {
        let mut points: Vec<_> = dimensions.chunks_exact(2).map(|xy| Vector { x: xy[0], y: xy[1] }).collect();
        let (zero, unit) = (S::constant(0.0), |direction: Vector<S>| direction.times(direction.length().recip()));
        match outline {
            Outline::Disc => {
                let (points, radius) = (vec![Vector { x: zero, y: zero }], dimensions[0]);
                Self { points, sides: vec![], radius, reach: value(radius) }
            }
            Outline::Wall => {
                let sides = vec![Side { normal: unit(points[0]), offset: zero }];
                Self { points: vec![], sides, radius: zero, reach: f64::INFINITY }
            }
            Outline::Polygon(count) => {
                if value((points[1] - points[0]).cross(points[2] - points[1])) < 0.0 {
                    points.reverse();
                }
                let side = |i: usize| {
                    let normal = -unit(points[(i + 1) % count] - points[i]).perpendicular();
                    Side { normal, offset: normal.dot(points[i]) }
                };
                let reach = points.iter().map(|point| value(point.length())).fold(0.0, f64::max);
                Self { sides: (0..count).map(side).collect(), points, radius: zero, reach }
            }
        }
    }

    pub fn map(&self, change: impl Fn(S) -> S) -> Self {
        let vector = |own: Vector<S>| Vector { x: change(own.x), y: change(own.y) };
        let side = |own: &Side<S>| Side { normal: vector(own.normal), offset: change(own.offset) };
        let (points, sides) =
            (self.points.iter().copied().map(vector).collect(), self.sides.iter().map(side).collect());
        Self { points, sides, radius: change(self.radius), reach: self.reach }
    }

    pub fn is_disc(&self) -> bool {
        self.sides.is_empty()
    }

    pub fn is_wall(&self) -> bool {
        self.points.is_empty()
    }

    pub fn after(&self, index: usize) -> usize {
        if index + 1 == self.points.len() { 0 } else { index + 1 }
    }

    pub fn before(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.points.len() - 1)
    }

    /// For each end of a polygon's side, its point, and a half plane whose height is the distance from that end
    /// along the side.
    pub fn ends(&self, side: usize) -> [(usize, Side<S>); 2] {
        let along = self.sides[side].normal.perpendicular();
        let end = |point: usize, normal: Vector<S>| (point, Side { normal, offset: normal.dot(self.points[point]) });
        [end(side, along), end(self.after(side), -along)]
    }
}

//! One form for discs, convex polygons and walls.

use super::{ORIGIN, Vector};
use crate::table::Outline;
use alloc::{vec, vec::Vec};

/// The half plane `normal · x ≤ offset`.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub normal: Vector,
    pub offset: f64,
}

impl Side {
    /// How far outside a point is.
    #[inline]
    pub fn height(self, point: Vector) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// A disc is one point with a radius, and a wall is one side. A polygon's side i runs anticlockwise from point i.
#[derive(Clone, Debug)]
pub struct Shape {
    pub points: Vec<Vector>,
    pub sides: Vec<Side>,
    pub radius: f64,
    /// The radius of a circle about the origin that holds the shape. Infinite for a wall.
    pub reach: f64,
}

impl Shape {
    /// The model's requirements see to it that the dimensions make a shape.
    pub fn new(outline: Outline, dimensions: &[f64]) -> Self {
        let mut points: Vec<Vector> = dimensions.chunks_exact(2).map(|xy| Vector { x: xy[0], y: xy[1] }).collect();
        let unit = |direction: Vector| direction * (1.0 / direction.length());
        match outline {
            Outline::Disc => Self { points: vec![ORIGIN], sides: vec![], radius: dimensions[0], reach: dimensions[0] },
            Outline::Wall => {
                let sides = vec![Side { normal: unit(points[0]), offset: 0.0 }];
                Self { points: vec![], sides, radius: 0.0, reach: f64::INFINITY }
            }
            Outline::Polygon(count) => {
                if (points[1] - points[0]).cross(points[2] - points[1]) < 0.0 {
                    points.reverse();
                }
                let side = |i: usize| {
                    let normal = -unit(points[(i + 1) % count] - points[i]).perpendicular();
                    Side { normal, offset: normal.dot(points[i]) }
                };
                let reach = points.iter().map(|point| point.length()).fold(0.0, f64::max);
                Self { sides: (0..count).map(side).collect(), points, radius: 0.0, reach }
            }
        }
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
    pub fn ends(&self, side: usize) -> [(usize, Side); 2] {
        let along = self.sides[side].normal.perpendicular();
        let end = |point: usize, normal: Vector| (point, Side { normal, offset: normal.dot(self.points[point]) });
        [end(side, along), end(self.after(side), -along)]
    }
}

//! Planar shapes: how far apart two are, where they touch, and what must stay true while they do not.

mod broad;
mod feature;
mod fence;
mod nearest;
mod shape;

pub use broad::Broad;
pub use feature::{Feature, Motion};
pub use fence::{Fence, choose_fences};
pub use nearest::{nearest, separation, touching};
pub use shape::Shape;

use crate::scalar::Scalar;
use core::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector<S = f64> {
    pub x: S,
    pub y: S,
}

pub const ORIGIN: Vector = Vector { x: 0.0, y: 0.0 };

impl<S: Scalar> Vector<S> {
    #[inline]
    pub fn dot(self, other: Self) -> S {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Self) -> S {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn times(self, factor: S) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    /// A quarter turn anticlockwise.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline]
    pub fn length(self) -> S {
        self.dot(self).sqrt()
    }
}

impl Vector {
    /// Its own, with a length of one. That of zero is the x axis.
    #[inline]
    pub fn direction(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self { x: self.x / length, y: self.y / length } } else { Self { x: 1.0, y: 0.0 } }
    }
}

impl<S: Scalar> Add for Vector<S> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Scalar> Sub for Vector<S> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Scalar> Neg for Vector<S> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<S: Scalar> Mul<f64> for Vector<S> {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * S::constant(factor), y: self.y * S::constant(factor) }
    }
}

/// Where a shape is.
#[derive(Clone, Copy, Debug)]
pub struct Pose<S> {
    pub position: Vector<S>,
    /// The direction of the shape's x axis.
    pub heading: Vector<S>,
}

impl<S: Scalar> Pose<S> {
    /// Unless `is_turned`, the angle is taken as zero, for a caller that looks only at the centre.
    #[inline]
    pub fn new([x, y, angle]: [S; 3], is_turned: bool) -> Self {
        let (sin, cos) = if is_turned { angle.sin_cos() } else { (S::constant(0.0), S::constant(1.0)) };
        Self { position: Vector { x, y }, heading: Vector { x: cos, y: sin } }
    }

    /// A direction of the shape's frame, in the world's.
    #[inline]
    pub fn turn(&self, direction: Vector) -> Vector<S> {
        self.heading * direction.x + self.heading.perpendicular() * direction.y
    }

    /// Likewise for a direction that is the same kind of number.
    #[inline]
    pub fn rotate(&self, direction: Vector<S>) -> Vector<S> {
        self.heading.times(direction.x) + self.heading.perpendicular().times(direction.y)
    }

    /// From `self`'s origin to a point of `other`'s frame. The positions cancel first, which keeps their rounding small.
    #[inline]
    pub fn toward(&self, other: &Self, point: Vector) -> Vector<S> {
        let between = other.position - self.position;
        if point == ORIGIN { between } else { between + other.turn(point) }
    }
}

impl Pose<f64> {
    /// A point of `other`'s frame, in this one.
    #[inline]
    pub fn see(&self, other: &Self, point: Vector) -> Vector {
        let offset = self.toward(other, point);
        Vector { x: self.heading.dot(offset), y: self.heading.cross(offset) }
    }
}

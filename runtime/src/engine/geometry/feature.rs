//! The parts of two shapes that meet, and the derivatives of the gap between them.

use super::{Pose, Shape, Vector};
use crate::scalar::Scalar;

/// A pose and its rates.
#[derive(Clone, Copy, Debug)]
pub struct Motion<S = f64> {
    pub pose: Pose<S>,
    pub velocity: Vector<S>,
    pub spin: S,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A side of shape `owner` (0 or 1), and a point of the other.
    Side { owner: usize, side: usize, point: usize },
    /// A point of each shape. At least one is a disc's centre.
    Points([usize; 2]),
}

/// A gap as a function of the two poses.
pub struct Gap<S = f64> {
    pub value: S,
    /// By the x, y and angle of each.
    pub gradient: [[S; 3]; 2],
    /// The second derivative in time when neither pose accelerates.
    pub bias: S,
}

impl Gap {
    pub fn rate(&self, motions: &[Motion; 2]) -> f64 {
        let part =
            |([x, y, angle], motion): ([f64; 3], &Motion)| motion.velocity.dot(Vector { x, y }) + motion.spin * angle;
        self.gradient.into_iter().zip(motions).map(part).sum()
    }
}

impl Feature {
    #[inline]
    pub fn gap<S: Scalar>(self, shapes: [&Shape<S>; 2], motions: &[Motion<S>; 2]) -> Gap<S> {
        match self {
            // φ = n·d − offset − radius, with d from the owner's origin to the point.
            Self::Side { owner, side, point } => {
                let (a, b, side) = (&motions[owner], &motions[1 - owner], shapes[owner].sides[side]);
                let (n, arm) = (a.pose.rotate(side.normal), b.pose.rotate(shapes[1 - owner].points[point]));
                let d = b.pose.position - a.pose.position + arm;
                let d_rate = b.velocity + arm.perpendicular().times(b.spin) - a.velocity;
                let (own, other) = ([-n.x, -n.y, n.cross(d)], [n.x, n.y, arm.cross(n)]);
                let gradient = if owner == 0 { [own, other] } else { [other, own] };
                Gap {
                    value: n.dot(d) - side.offset - shapes[1 - owner].radius,
                    gradient,
                    bias: a.spin * (S::constant(2.0) * n.cross(d_rate) - a.spin * n.dot(d))
                        - b.spin * b.spin * n.dot(arm),
                }
            }
            // φ = (|d|² − R²)/2R, which near contact is the distance, and has no root to take.
            Self::Points(points) => {
                let [a, b] = motions;
                let (arm_a, arm_b) =
                    (a.pose.rotate(shapes[0].points[points[0]]), b.pose.rotate(shapes[1].points[points[1]]));
                let radius = shapes[0].radius + shapes[1].radius;
                let d = b.pose.position - a.pose.position + arm_b - arm_a;
                let d_rate =
                    b.velocity + arm_b.perpendicular().times(b.spin) - a.velocity - arm_a.perpendicular().times(a.spin);
                let n = d.times(radius.recip());
                Gap {
                    value: S::constant(0.5) * (n.dot(d) - radius),
                    gradient: [[-n.x, -n.y, n.cross(arm_a)], [n.x, n.y, arm_b.cross(n)]],
                    bias: d_rate.dot(d_rate) / radius
                        + n.dot(arm_a.times(a.spin * a.spin) - arm_b.times(b.spin * b.spin)),
                }
            }
        }
    }

    /// How fast the two surfaces slide past each other, along the tangent n⊥. Its sign is the same from either shape.
    ///
    /// The gradient is by the velocities. A point at r from a centre has the speed ω r·n along the tangent.
    #[inline]
    pub fn slip<S: Scalar>(self, shapes: [&Shape<S>; 2], motions: &[Motion<S>; 2]) -> Gap<S> {
        // The normal n from `a` to `b`, its rate, and r·n for each shape with its rate.
        let (owner, n, turning, [(own, own_rate), (other, other_rate)]) = match self {
            Self::Side { owner, side, point } => {
                let (a, b, radius) = (&motions[owner], &motions[1 - owner], shapes[1 - owner].radius);
                let (n, arm) =
                    (a.pose.rotate(shapes[owner].sides[side].normal), b.pose.rotate(shapes[1 - owner].points[point]));
                let (d, turning) = (b.pose.position - a.pose.position + arm, n.perpendicular().times(a.spin));
                let arm_rate = arm.perpendicular().times(b.spin);
                let own = (n.dot(d) - radius, n.dot(b.velocity + arm_rate - a.velocity) + turning.dot(d));
                (owner, n, turning, [own, (n.dot(arm) - radius, n.dot(arm_rate) + turning.dot(arm))])
            }
            Self::Points(points) => {
                let arms = [0, 1].map(|i| motions[i].pose.rotate(shapes[i].points[points[i]]));
                let rates = [0, 1].map(|i| arms[i].perpendicular().times(motions[i].spin));
                let ([a, b], per_radius) = (motions, (shapes[0].radius + shapes[1].radius).recip());
                let n = (b.pose.position - a.pose.position + arms[1] - arms[0]).times(per_radius);
                let turning = (b.velocity + rates[1] - a.velocity - rates[0]).times(per_radius);
                let lever = |i: usize, beyond: S| (n.dot(arms[i]) + beyond, n.dot(rates[i]) + turning.dot(arms[i]));
                (0, n, turning, [lever(0, shapes[0].radius), lever(1, -shapes[1].radius)])
            }
        };
        let (a, b, tangent) = (&motions[owner], &motions[1 - owner], n.perpendicular());
        let rows = [[-tangent.x, -tangent.y, -own], [tangent.x, tangent.y, other]];
        Gap {
            value: S::constant(0.0),
            gradient: [rows[owner], rows[1 - owner]],
            bias: turning.cross(b.velocity - a.velocity) + b.spin * other_rate - a.spin * own_rate,
        }
    }
}

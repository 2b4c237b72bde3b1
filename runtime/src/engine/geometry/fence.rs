//! Smooth functions of two poses that, while none is negative, prove that nothing new has touched.
//!
//! The gap between two shapes has kinks, so it cannot be searched as it is. Instead the search follows a set of
//! fences until one is crossed, and then either finds a contact or chooses a new set.

use super::feature::Feature;
use super::nearest::nearest;
use super::shape::Side;
use super::{ORIGIN, Pose, Shape, Vector};
use crate::scalar::Scalar;
use alloc::vec::Vec;

/// Under this share of a side, the stretch that it could come to lie on counts as a point.
const LEAST_SUPPORT: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub enum Fence {
    /// A point of one shape stays outside a half plane of the other, `owner`.
    Plane { owner: usize, side: Side, point: Vector },
    /// Likewise, but what lies beyond is other features, not an overlap.
    Border { owner: usize, side: Side, point: Vector },
    /// A point of each shape stays `radius` from the other.
    Apart { points: [Vector; 2], radius: f64 },
}

impl Fence {
    pub fn value<S: Scalar>(&self, poses: &[Pose<S>; 2]) -> S {
        match *self {
            Self::Plane { owner, side, point } | Self::Border { owner, side, point } => {
                let offset = poses[owner].toward(&poses[1 - owner], point);
                poses[owner].turn(side.normal).dot(offset) - S::constant(side.offset)
            }
            Self::Apart { points, radius } => {
                let mut between = poses[0].toward(&poses[1], points[1]);
                if points[0] != ORIGIN {
                    between = between - poses[0].turn(points[0]);
                }
                (between.dot(between) - S::constant(radius * radius)) * S::constant(0.5 / radius)
            }
        }
    }

    /// What to add to its value where the shapes are allowed an overlap.
    pub fn margin(&self, overlap: f64) -> f64 {
        if let Self::Border { .. } = self { 0.0 } else { overlap }
    }

    /// Whether it depends on the angle of shape `index`.
    pub fn turns_with(&self, index: usize) -> bool {
        match *self {
            Self::Plane { owner, point, .. } | Self::Border { owner, point, .. } => owner == index || point != ORIGIN,
            Self::Apart { points, .. } => points[index] != ORIGIN,
        }
    }

    /// Keeps a closed gap from sinking by more than `leeway`.
    pub fn beneath(shapes: [&Shape; 2], feature: Feature, leeway: f64) -> Self {
        match feature {
            Feature::Side { owner, side, point } => {
                let (side, other) = (shapes[owner].sides[side], shapes[1 - owner]);
                Self::Plane {
                    owner,
                    side: Side { offset: side.offset + other.radius - leeway, ..side },
                    point: other.points[point],
                }
            }
            Feature::Points([a, b]) => {
                let radius = shapes[0].radius + shapes[1].radius;
                Self::Apart {
                    points: [shapes[0].points[a], shapes[1].points[b]],
                    radius: (radius - leeway).max(0.5 * radius),
                }
            }
        }
    }

    /// Keeps the shapes' bounding circles apart, however they spin.
    pub fn around(shapes: [&Shape; 2]) -> Self {
        match shapes.iter().position(|shape| shape.is_wall()) {
            Some(owner) => {
                let side = Side { offset: shapes[1 - owner].reach, ..shapes[owner].sides[0] };
                Self::Plane { owner, side, point: ORIGIN }
            }
            None => Self::Apart { points: [ORIGIN; 2], radius: shapes[0].reach + shapes[1].reach },
        }
    }
}

/// Chooses the fences for two shapes that rest on each other at the features `closed`, if at any.
pub fn choose_fences(
    shapes: [&Shape; 2],
    poses: &[Pose<f64>; 2],
    band: f64,
    closed: &[Feature],
    fences: &mut Vec<Fence>,
) {
    fences.clear();
    if closed.is_empty() {
        let around = Fence::around(shapes);
        if around.value(poses) > band {
            return fences.push(around);
        }
        return match nearest(shapes, poses).0 {
            Feature::Side { owner, side, .. } => {
                fences.extend((0..shapes[1 - owner].points.len()).map(|point| plane(shapes, owner, side, point)));
            }
            Feature::Points(points) => {
                fences.push(Fence::beneath(shapes, Feature::Points(points), 0.0));
                corner_borders(shapes, points, fences);
            }
        };
    }
    for &feature in closed {
        match feature {
            Feature::Points(points) => corner_borders(shapes, points, fences),
            Feature::Side { owner, side, .. } if shapes[owner].is_wall() => {
                let is_open = |&point: &usize| !closed.contains(&Feature::Side { owner, side, point });
                let open = (0..shapes[1 - owner].points.len()).filter(is_open);
                return fences.extend(open.map(|point| plane(shapes, owner, side, point)));
            }
            Feature::Side { owner, side, point } => {
                let corner = shapes[1 - owner].points[point];
                fences.extend(shapes[owner].ends(side).map(|(_, side)| Fence::Border { owner, side, point: corner }));
                if closed.len() == 1 && !shapes[1 - owner].is_disc() {
                    tipping_fences(shapes, poses, band, [owner, side, point], fences);
                }
            }
        }
    }
}

fn plane(shapes: [&Shape; 2], owner: usize, side: usize, point: usize) -> Fence {
    Fence::beneath(shapes, Feature::Side { owner, side, point }, 0.0)
}

/// Keeps a disc's centre in the wedge where a polygon's corner is the nearest point.
fn corner_borders(shapes: [&Shape; 2], points: [usize; 2], fences: &mut Vec<Fence>) {
    if let Some(owner) = shapes.iter().position(|shape| !shape.is_disc()) {
        let (polygon, corner) = (shapes[owner], points[owner]);
        for (_, end) in [polygon.ends(corner)[0], polygon.ends(polygon.before(corner))[1]] {
            fences.push(Fence::Border {
                owner,
                side: Side { normal: -end.normal, offset: -end.offset },
                point: ORIGIN,
            });
        }
    }
}

/// A polygon that stands on a corner can tip either way, until one of its sides lies on the side beneath. The two
/// then meet at the end of whichever is shorter.
fn tipping_fences(
    shapes: [&Shape; 2],
    poses: &[Pose<f64>; 2],
    band: f64,
    [owner, side, corner]: [usize; 3],
    fences: &mut Vec<Fence>,
) {
    let (own, other) = (shapes[owner], shapes[1 - owner]);
    let seen = poses[owner].see(&poses[1 - owner], other.points[corner]);
    // Facing sides run in opposite directions, so the side after the corner leans toward the start of the one beneath.
    let leaning = [(corner, other.after(corner)), (other.before(corner), other.before(corner))];
    for ((own_corner, end), (other_side, neighbour)) in own.ends(side).into_iter().zip(leaning) {
        let (length, support) = ((other.points[neighbour] - other.points[corner]).length(), end.height(seen));
        fences.push(if support < LEAST_SUPPORT * length {
            // Corner stands on corner, so the sides never meet. But once they are past parallel, the normal is another.
            Fence::beneath(shapes, Feature::Side { owner, side, point: neighbour }, 2.0 * band)
        } else if length > support {
            plane(shapes, 1 - owner, other_side, own_corner)
        } else {
            plane(shapes, owner, side, neighbour)
        });
    }
}

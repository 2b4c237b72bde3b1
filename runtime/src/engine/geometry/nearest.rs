//! The nearest features of two convex shapes, by separating axes.

use super::feature::{Feature, Motion};
use super::{ORIGIN, Pose, Shape};
use crate::engine::accuracy::DEPTHS_PER_BAND;

/// A side of one shape as a separating axis, with the other's deepest point.
#[derive(Clone, Copy)]
struct Axis {
    owner: usize,
    side: usize,
    point: usize,
    gap: f64,
}

impl Axis {
    fn feature(self) -> Feature {
        Feature::Side { owner: self.owner, side: self.side, point: self.point }
    }
}

/// Every side of either shape, in a fixed order.
fn axes<'a>(shapes: [&'a Shape; 2], poses: &'a [Pose<f64>; 2]) -> impl Iterator<Item = Axis> + 'a {
    (0..2).filter(move |&owner| !shapes[1 - owner].is_wall()).flat_map(move |owner| {
        let (own, other) = (&poses[owner], &poses[1 - owner]);
        let between = other.position - own.position;
        shapes[owner].sides.iter().enumerate().map(move |(index, side)| {
            let normal = own.turn(side.normal);
            let in_other = super::Vector { x: other.heading.dot(normal), y: other.heading.cross(normal) };
            let heights = shapes[1 - owner].points.iter().map(|&point| in_other.dot(point)).enumerate();
            let (point, height) =
                heights.fold((0, f64::INFINITY), |least, next| if next.1 < least.1 { next } else { least });
            Axis {
                owner,
                side: index,
                point,
                gap: normal.dot(between) + height - side.offset - shapes[1 - owner].radius,
            }
        })
    })
}

/// The features that keep two shapes furthest apart, and that distance: negative if they overlap.
///
/// For two polygons it is the greatest gap along any side's normal, which is less than the true distance between two
/// corners but is zero when that is.
pub fn nearest(shapes: [&Shape; 2], poses: &[Pose<f64>; 2]) -> (Feature, f64) {
    let points = |points: [usize; 2]| {
        let between = poses[0].see(&poses[1], shapes[1].points[points[1]]) - shapes[0].points[points[0]];
        (Feature::Points(points), between.length() - shapes[0].radius - shapes[1].radius)
    };
    let Some(axis) = axes(shapes, poses).reduce(|best, next| if next.gap > best.gap { next } else { best }) else {
        return points([0, 0]);
    };
    let (polygon, disc) = (shapes[axis.owner], shapes[1 - axis.owner]);
    if disc.is_disc() && !polygon.is_wall() && axis.gap > -disc.radius {
        let centre = poses[axis.owner].see(&poses[1 - axis.owner], ORIGIN);
        if let Some((corner, _)) = polygon.ends(axis.side).into_iter().find(|(_, end)| end.height(centre) < 0.0) {
            return points(if axis.owner == 0 { [corner, 0] } else { [0, corner] });
        }
    }
    (axis.feature(), axis.gap)
}

pub fn separation(shapes: [&Shape; 2], poses: &[Pose<f64>; 2]) -> f64 {
    nearest(shapes, poses).1
}

/// Reports the features at which two shapes are within `band` of each other.
pub fn touching(shapes: [&Shape; 2], motions: &[Motion; 2], band: f64, mut report: impl FnMut(Feature)) {
    let poses = motions.map(|motion| motion.pose);
    let (feature, gap) = nearest(shapes, &poses);
    match feature {
        _ if gap > band => {}
        Feature::Side { owner, side, .. } if shapes[owner].is_wall() => {
            let corners = (0..shapes[1 - owner].points.len()).map(|point| Feature::Side { owner, side, point });
            corners.filter(|corner| corner.gap(shapes, motions).value <= band).for_each(report);
        }
        Feature::Side { .. } if !shapes[0].is_disc() && !shapes[1].is_disc() => {
            // Where corner meets corner, several axes tie. The shapes are clear of each other if any one of them
            // opens, so the one that opens fastest is the one that counts.
            let opening = |points: &[Option<Feature>; 2]| {
                let rates = points.iter().flatten().map(|point| point.gap(shapes, motions).rate(motions));
                rates.fold(f64::INFINITY, f64::min)
            };
            let tied = axes(shapes, &poses).filter(|axis| axis.gap >= gap.min(0.0) - band);
            let choices = tied.map(|axis| clip(shapes, motions, axis, band)).map(|points| (opening(&points), points));
            if let Some((_, points)) = choices.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
                points.into_iter().flatten().for_each(report);
            }
        }
        _ => report(feature),
    }
}

/// The touching ends of the stretch in which a polygon's side faces the other polygon's nearest side.
fn clip(shapes: [&Shape; 2], motions: &[Motion; 2], axis: Axis, band: f64) -> [Option<Feature>; 2] {
    let Axis { owner, side, point, .. } = axis;
    let (own, other) = (shapes[owner], shapes[1 - owner]);
    let (own_pose, other_pose) = (&motions[owner].pose, &motions[1 - owner].pose);
    let normal = own_pose.turn(own.sides[side].normal);
    let facing = |side: usize| other_pose.turn(other.sides[side].normal).dot(normal);
    let incident = if facing(other.before(point)) < facing(point) { other.before(point) } else { point };

    // Less than a depth, so that a point which has slid off the end is seen to be off.
    let slack = 0.25 * band / DEPTHS_PER_BAND;
    let end = |corner: usize| {
        let seen = own_pose.see(other_pose, other.points[corner]);
        match own.ends(side).into_iter().find(|(_, end)| end.height(seen) < -slack) {
            None => Some(Feature::Side { owner, side, point: corner }),
            Some((own_corner, _)) => {
                let seen = other_pose.see(own_pose, own.points[own_corner]);
                let is_within = other.ends(incident).iter().all(|(_, end)| end.height(seen) >= -slack);
                is_within.then_some(Feature::Side { owner: 1 - owner, side: incident, point: own_corner })
            }
        }
    };
    let [first, second] = [incident, other.after(incident)]
        .map(|corner| end(corner).filter(|end| end.gap(shapes, motions).value <= band));
    match (first, second) {
        (None, None) if axis.gap < -slack => [Some(axis.feature()), None],
        _ if first == second => [first, None],
        _ => [first, second],
    }
}

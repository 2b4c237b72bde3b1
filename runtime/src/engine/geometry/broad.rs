//! The broad phase: which pairs of shapes are near each other, by a sweep over boxes around them.

use super::{ORIGIN, Pose};
use crate::engine::gauges::Sheet;
use crate::engine::system::System;
use crate::scalar::Ball;
use alloc::vec::Vec;

/// Boxes are this much larger than their shapes, which is more than any band.
const MARGIN: f64 = 1.25;
/// A step is too long if it brings each body near more than this many others.
const MOST_NEIGHBOURS: usize = 8;

#[derive(Clone, Copy)]
struct Extent {
    body: usize,
    /// Along the sweep, and across it.
    ranges: [Ball; 2],
}

#[derive(Clone, Default)]
pub struct Broad {
    /// The barriers that were found, in order.
    pub near: Vec<usize>,
    /// Those of all bodies but the walls. They stay in the order of the last sweep, which is nearly that of the next.
    extents: Vec<Extent>,
}

impl Broad {
    pub fn reserve(&mut self, bodies: usize) {
        self.near.reserve(MOST_NEIGHBOURS * bodies);
        self.extents.reserve(bodies);
    }

    /// Finds the pairs that may touch with their poses anywhere in the balls of `sheet`. If it `may_give_up`, it says
    /// `false` where the balls are so wide that these would be most pairs.
    #[inline]
    pub fn find(&mut self, system: &System, sheet: &Sheet<Ball>, may_give_up: bool) -> bool {
        match &system.barriers.few {
            Some(pairs) if self.near.len() != pairs.len() => self.near.clone_from(pairs),
            Some(_) => {}
            None => return self.sweep(system, sheet, may_give_up),
        }
        true
    }

    fn sweep(&mut self, system: &System, sheet: &Sheet<Ball>, may_give_up: bool) -> bool {
        let (shapes, Self { near, extents }) = (&system.shapes, self);
        if extents.is_empty() {
            let bounded = (0..shapes.len()).filter(|&body| !shapes[body].is_wall());
            extents.extend(bounded.map(|body| Extent { body, ranges: [Ball::default(); 2] }));
        }
        let (mut travel, mut size) = (0.0, 0.0);
        for Extent { body, ranges } in extents.iter_mut() {
            let ([x, y, _], reach) = (sheet.placement(system, *body), shapes[*body].reach);
            let is_known = (x.centre + x.radius + y.centre + y.radius).is_finite();
            let widened = |own: Ball| Ball::new(own.centre, own.radius + MARGIN * reach);
            *ranges = if is_known { [x, y].map(widened) } else { [Ball::new(0.0, f64::INFINITY); 2] };
            (travel, size) = (travel + if is_known { x.radius + y.radius } else { 0.0 }, size + reach);
        }
        let most = if may_give_up && travel > size { MOST_NEIGHBOURS * shapes.len() } else { usize::MAX };
        near.clear();
        for wall in (0..shapes.len()).filter(|&body| shapes[body].is_wall()) {
            let pose = Pose::new(sheet.placement(system, wall), true);
            let normal = pose.turn(shapes[wall].sides[0].normal);
            for &Extent { body, ranges: [x, y] } in extents.iter() {
                let height = normal.dot(pose.toward(&Pose::new([x, y, x], false), ORIGIN));
                if !(height.lower() > 0.0) {
                    near.extend(system.barriers.between(wall, body));
                }
            }
        }
        let along = usize::from(spread(extents, 1) > spread(extents, 0));
        extents.sort_unstable_by(|a, b| a.ranges[along].lower().total_cmp(&b.ranges[along].lower()));
        for (index, own) in extents.iter().enumerate() {
            let (end, across) = (own.ranges[along].upper(), own.ranges[1 - along]);
            for other in extents[index + 1..].iter().take_while(|other| other.ranges[along].lower() <= end) {
                let theirs = other.ranges[1 - along];
                if (theirs.centre - across.centre).abs() <= theirs.radius + across.radius {
                    near.extend(system.barriers.between(own.body, other.body));
                }
            }
            if near.len() > most {
                return false;
            }
        }
        near.sort_unstable();
        true
    }
}

/// The mean distance of the centres from their mean, times their number.
fn spread(extents: &[Extent], axis: usize) -> f64 {
    let centres = extents.iter().map(|extent| extent.ranges[axis].centre);
    let mean = centres.clone().sum::<f64>() / extents.len() as f64;
    centres.map(|centre| (centre - mean).abs()).sum()
}

//! Finds where two shapes meet, or a contact between them moves on to other features.

use super::march::{Exhausted, March, Watch, last_zero};
use super::{Crossing, Scene, Search, Trigger};
use crate::engine::accuracy::{DEPTHS_PER_BAND, DRIFT_DEPTHS};
use crate::engine::contact::{Standing, Status};
use crate::engine::gauges::{Place, Reading};
use crate::engine::geometry::{Fence, Pose, choose_fences, separation};
use crate::engine::integrator::Path;
use crate::engine::world::World;
use crate::math::larger;
use crate::scalar::Series;
use alloc::vec::Vec;

/// Two overlapping shapes that wait to come apart are seen to once they are apart by this share of their size.
const PARTING_RESOLUTION: f64 = 1e-3;

struct Pair<'a> {
    world: &'a mut World,
    path: &'a Path,
    bodies: [usize; 2],
    fences: &'a mut Vec<Fence>,
    /// The overlap that counts as none.
    sunk: f64,
}

impl Pair<'_> {
    fn for_each_group(&mut self, mut evaluate: impl FnMut(&mut World, usize, &Path)) {
        let [first, second] = self.bodies.map(|body| self.world.body_group(body));
        evaluate(self.world, first, self.path);
        if second != first {
            evaluate(self.world, second, self.path);
        }
    }

    fn poses(&mut self, at: f64) -> [Pose<f64>; 2] {
        self.for_each_group(|world, group, path| world.evaluate_points(group, path, at));
        self.bodies.map(|body| Pose::new(self.world.gauges.points.placement(&self.world.system, body), true))
    }

    fn poses_and_depth(&mut self, at: f64) -> ([Pose<f64>; 2], f64) {
        self.for_each_group(|world, group, path| world.evaluate_rounding(group, Place::Along(path, at)));
        self.world.pair_reading(self.bodies)
    }

    fn placements(&mut self, from: f64, to: f64) -> [[Series; 3]; 2] {
        self.for_each_group(|world, group, path| world.evaluate_series(group, path, from, to));
        self.bodies.map(|body| self.world.gauges.series.placement(&self.world.system, body))
    }

    fn separation(&mut self, at: f64) -> f64 {
        let poses = self.poses(at);
        separation(self.world.system.pair(self.bodies), &poses) + self.sunk
    }

    /// Overlap has no smooth fence, so this advances only as far as the shapes cannot have undone it.
    fn first_parting(&mut self, march: &mut March, limit: f64) -> Result<Option<f64>, Exhausted> {
        let reaches = self.world.system.pair(self.bodies).map(|shape| shape.reach);
        let size = reaches[0].min(reaches[1]);
        let (mut from, mut width) = (0.0, limit);
        while from < limit {
            march.spend()?;
            let to = (from + width).min(limit);
            let [a, b] = self.placements(from, to);
            let between = [(a[0] - b[0]).range(), (a[1] - b[1]).range()];
            let distance = between.iter().map(|axis| axis.centre.abs() + axis.radius).sum::<f64>();
            let turning = |angle: Series, reach: f64| angle.range().radius * reach.min(distance + size);
            let travel = between[0].radius + between[1].radius + turning(a[2], reaches[0]) + turning(b[2], reaches[1]);
            let gap = self.separation(0.5 * (from + to));
            if gap + travel < 0.0 || (travel < PARTING_RESOLUTION * size && gap <= 0.0) {
                (from, width) = (to, 2.0 * width);
            } else if travel < PARTING_RESOLUTION * size {
                return Ok(Some(0.5 * (from + to)));
            } else {
                width *= 0.5;
            }
        }
        Ok(None)
    }
}

impl Watch for Pair<'_> {
    fn bound(&mut self, from: f64, to: f64, functions: &mut Vec<Series>) {
        let placements = self.placements(from, to);
        let poses = [0, 1].map(|i| Pose::new(placements[i], self.fences.iter().any(|fence| fence.turns_with(i))));
        functions.extend(self.fences.iter().map(|fence| fence.value(&poses).shifted(fence.margin(self.sunk))));
    }

    fn measure(&mut self, index: usize, at: f64) -> Reading {
        let (poses, depth) = self.poses_and_depth(at);
        Reading { value: self.fences[index].value(&poses) + self.fences[index].margin(self.sunk), depth }
    }
}

impl Search {
    pub(super) fn first_of_pair(
        &mut self,
        scene: &mut Scene<'_>,
        barrier: usize,
        limit: f64,
    ) -> Result<Option<Crossing>, Exhausted> {
        let Some(bodies) = scene.world.system.barriers.bodies(barrier) else { return Ok(None) };
        let Status { standing, sunk } = scene.contacts.status(&scene.world.system, barrier);
        if standing == Standing::Off || (standing == Standing::Open && stay_apart(scene.world, bodies)) {
            return Ok(None);
        }
        self.is_calm = false;
        let crossing = |at: f64, beyond: f64| Crossing { trigger: Trigger::Barrier(barrier), at, beyond };
        let mut pair = Pair { world: scene.world, path: scene.path, bodies, fences: &mut self.fences, sunk };
        if standing == Standing::Waiting {
            return Ok(pair.first_parting(&mut self.march, limit)?.map(|at| crossing(at, at)));
        }
        self.closed.clear();
        self.closed.extend(scene.contacts.closed_gaps(barrier).filter_map(|contact| contact.feature));

        self.march.width = 1.0;
        let (mut from, (mut poses, mut depth)) = (0.0, pair.poses_and_depth(0.0));
        loop {
            choose_fences(pair.world.system.pair(bodies), &poses, DEPTHS_PER_BAND * depth, &self.closed, pair.fences);
            let leeway = DRIFT_DEPTHS * depth + scene.contacts.leeway(&pair.world.system, barrier, scene.path.length);
            pair.fences.extend(
                self.closed.iter().map(|&feature| Fence::beneath(pair.world.system.pair(bodies), feature, leeway)),
            );
            let exit = self.march.first_exit(&mut pair, from, limit)?;
            Self::keep_dips(&mut self.march, &mut self.dips, |_| Trigger::Barrier(barrier));
            let Some(exit) = exit else { return Ok(None) };
            let fence = pair.fences[exit.index];
            (poses, depth) = pair.poses_and_depth(exit.at);
            if fence.value(&poses).is_nan() {
                let is_lost = |&body: &usize| {
                    pair.world
                        .gauges
                        .balls
                        .placement(&pair.world.system, body)
                        .iter()
                        .any(|ball| !ball.centre.is_finite())
                };
                let body = bodies.into_iter().find(is_lost).unwrap_or(bodies[0]);
                let trigger = Trigger::Undefined(pair.world.system.table.body_gauge(body));
                return Ok(Some(Crossing { trigger, at: exit.at, beyond: exit.at }));
            }
            if exit.index >= pair.fences.len() - self.closed.len() {
                return Ok(Some(Crossing { trigger: Trigger::Drift(barrier), at: exit.at, beyond: exit.at }));
            }
            let zero = match fence {
                _ if self.closed.is_empty() => {
                    if separation(pair.world.system.pair(bodies), &poses) + pair.sunk >= -0.25 * depth {
                        // Some other fence still holds them apart.
                        from = exit.at.max(from.next_up());
                        self.march.width = self.march.width.max(0.125 * (limit - from).min(from));
                        continue;
                    }
                    last_zero(exit, |at| pair.separation(at))
                }
                Fence::Border { .. } => None,
                _ => last_zero(exit, |at| fence.value(&pair.poses(at)) + pair.sunk),
            };
            return Ok(Some(crossing(zero.unwrap_or(exit.at), exit.at)));
        }
    }
}

/// Whether bounds on the whole step keep two bodies' bounding circles apart.
#[inline]
fn stay_apart(world: &World, [a, b]: [usize; 2]) -> bool {
    let (system, ranges) = (&world.system, &world.gauges.ranges);
    let (placements, radius) =
        ([ranges.placement(system, a), ranges.placement(system, b)], system.shapes[a].reach + system.shapes[b].reach);
    if radius.is_infinite() {
        let fence = Fence::around(system.pair([a, b]));
        return fence.value(&[0, 1].map(|i| Pose::new(placements[i], fence.turns_with(i)))).lower() > 0.0;
    }
    // Written so that an unknown range is no clearance.
    let clearance = |axis: usize| {
        let (a, b) = (placements[0][axis], placements[1][axis]);
        larger(0.0, (a.centre - b.centre).abs() - a.radius - b.radius)
    };
    clearance(0) * clearance(0) + clearance(1) * clearance(1) > radius * radius
}

//! Finds the gaps that touch at an instant, and their islands.

use super::{Contact, Contacts, Standing, Touch};
use crate::engine::gauges::{Place, Reading};
use crate::engine::geometry::{Fence, Pose, separation, touching};
use crate::engine::system::System;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};

impl Contacts {
    /// Fills `found`, and brings the standings and the frame up to date.
    pub(super) fn gather(&mut self, world: &mut World) -> Result<(), Stop> {
        self.find_touches(world)?;
        if self.found.is_empty() {
            return Ok(());
        }
        if !self.frame.move_to(&world.system, world.t, &world.y) {
            return Err(diagnose::not_finite(&world.system, world.t, &world.y, None));
        }
        self.press.is_current = false;
        self.recall_forces();
        if self.found.len() > 1 {
            self.find_islands(&world.system);
        }
        Ok(())
    }

    /// In the order of the barriers.
    pub(super) fn find_touches(&mut self, world: &mut World) -> Result<(), Stop> {
        let table = world.system.table;
        core::mem::swap(&mut self.standings, &mut self.old_standings);
        self.standings.reset(&world.system);
        self.found.clear();
        self.frame.forget_rows();
        for group in (0..table.groups.len()).filter(|&group| table.groups[group].gauges[0] < table.surfaces.len()) {
            world.evaluate_tolerances(group, Place::Now);
        }
        for barrier in 0..table.surfaces.len() {
            let reading = world.reading(barrier);
            if self.is_touched(world, barrier, reading)? {
                self.touch(Contact::new(barrier, None), reading);
            }
        }
        if table.bodies.is_empty() {
            return Ok(());
        }
        for group in
            (0..table.groups.len()).filter(|&group| table.groups[group].gauges.last() >= Some(&table.body_gauge(0)))
        {
            world.evaluate_rounding(group, Place::Now);
        }
        self.broad.find(&world.system, &world.gauges.balls, false);
        (0..self.broad.near.len()).try_for_each(|index| self.gather_pair(world, self.broad.near[index]))
    }

    fn gather_pair(&mut self, world: &World, barrier: usize) -> Result<(), Stop> {
        let Some(bodies) = world.system.barriers.bodies(barrier) else { return Ok(()) };
        let (system, shapes) = (&world.system, world.system.pair(bodies));
        let around = Fence::around(shapes);
        let centre = |i: usize| {
            Pose::new(world.gauges.balls.placement(system, bodies[i]).map(|ball| ball.centre), around.turns_with(i))
        };
        let clearance = around.value(&[0, 1].map(centre));
        if clearance > 0.5 * shapes[0].reach.min(shapes[1].reach) {
            return Ok(());
        }
        let (poses, depth) = world.pair_reading(bodies);
        let reading = Reading { value: if clearance.is_nan() { clearance } else { separation(shapes, &poses) }, depth };
        if self.is_touched(world, barrier, reading)? {
            let motions = bodies.map(|body| self.frame.motion(system, &system.inputs(world.t, &world.y), body));
            touching(shapes, &motions, reading.band(), |feature| {
                self.touch(Contact::new(barrier, Some(feature)), reading)
            });
        }
        Ok(())
    }

    fn is_touched(&mut self, world: &World, barrier: usize, reading: Reading) -> Result<bool, Stop> {
        let system = &world.system;
        if !system.applies(barrier) {
            return Ok(false);
        }
        if !reading.value.is_finite() {
            return Err(diagnose::not_finite(system, world.t, &world.y, Some(&system.barrier_name(barrier))));
        }
        let waits = match self.old_standings.get(system, barrier).standing {
            Standing::Off => system.barriers.is_conditional(barrier) && reading.value < -reading.band(),
            Standing::Waiting => reading.value <= 0.0,
            _ => false,
        };
        if waits {
            self.standings.get_mut(barrier).standing = Standing::Waiting;
        }
        Ok(!waits && reading.value <= reading.band())
    }

    fn touch(&mut self, contact: Contact, reading: Reading) {
        self.found.push(Touch { contact, rank: self.found.len(), reading, is_lasting: false, is_pressed: false });
    }

    /// Gives each gap the forces that it had.
    fn recall_forces(&mut self) {
        self.was_closed.sort_unstable_by_key(|contact| contact.barrier);
        for touch in self.found.iter_mut().filter(|_| !self.was_closed.is_empty()) {
            let Contact { barrier, feature, .. } = touch.contact;
            let first = self.was_closed.partition_point(|old| old.barrier < barrier);
            let mut own = self.was_closed[first..].iter().take_while(|old| old.barrier == barrier);
            if let Some(old) = own.find(|old| old.feature == feature) {
                (touch.contact, touch.is_pressed) = (Contact { island: 0, ..*old }, old.pressure > 0.0);
            }
        }
    }

    /// Numbers each island by its first cluster, and sorts the touches by that.
    fn find_islands(&mut self, system: &System) {
        let Self { found, parents, frame, .. } = self;
        let clusters = |touch: &Touch| {
            system
                .barriers
                .gauges(touch.contact.barrier)
                .flat_map(|gauge| gauge.columns)
                .map(|&i| frame.inertia.cluster(i))
        };
        let root = |parents: &mut [usize], mut cluster: usize| {
            while parents[cluster] != cluster {
                (parents[cluster], cluster) = (parents[parents[cluster]], parents[cluster]);
            }
            cluster
        };
        found.iter().flat_map(clusters).for_each(|cluster| parents[cluster] = cluster);
        for touch in found.iter_mut() {
            let joined = clusters(touch).reduce(|a, b| {
                let (a, b) = (root(parents, a), root(parents, b));
                parents[a.max(b)] = a.min(b);
                a.min(b)
            });
            touch.contact.island = joined.unwrap_or(0);
        }
        found.iter_mut().for_each(|touch| touch.contact.island = root(parents, touch.contact.island));
        found.sort_unstable_by_key(|touch| (touch.contact.island, touch.rank));
    }
}

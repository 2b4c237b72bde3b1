//! Finds the gaps that touch at an instant, and takes out any overlap.

use super::complementarity::Demand;
use super::{Contact, Contacts, Occasion, Standing, Touch};
use crate::engine::gauges::{Place, Reading};
use crate::engine::geometry::{Fence, Pose, separation, touching};
use crate::engine::record::Source;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};

impl Contacts {
    /// Fills `touches`, in the order of the barriers, and brings the standings up to date.
    pub(super) fn gather(&mut self, world: &mut World, occasion: Occasion) -> Result<(), Stop> {
        let table = world.system.table;
        self.touches.clear();
        self.frame.forget_rows();
        for group in (0..table.groups.len()).filter(|&group| table.groups[group].gauges[0] < table.surfaces.len()) {
            world.evaluate_tolerances(group, Place::Now);
        }
        for barrier in 0..table.surfaces.len() {
            let reading = world.reading(barrier);
            if self.is_touched(world, barrier, reading)? {
                self.touch(Contact { barrier, feature: None }, reading, occasion);
            }
        }
        for group in
            (0..table.groups.len()).filter(|&group| table.groups[group].gauges.last() >= Some(&table.body_gauge(0)))
        {
            world.evaluate_rounding(group, Place::Now);
        }
        for barrier in table.surfaces.len()..world.system.barriers.len() {
            if let Source::Pair(bodies) = world.system.barriers[barrier].source {
                self.gather_pair(world, barrier, bodies, occasion)?;
            }
        }
        Ok(())
    }

    fn gather_pair(
        &mut self,
        world: &World,
        barrier: usize,
        bodies: [usize; 2],
        occasion: Occasion,
    ) -> Result<(), Stop> {
        let (system, shapes) = (&world.system, world.system.pair(bodies));
        let around = Fence::around(shapes);
        let centre = |i: usize| {
            Pose::new(world.gauges.balls.placement(system, bodies[i]).map(|ball| ball.centre), around.turns_with(i))
        };
        let clearance = around.value(&[0, 1].map(centre));
        if clearance > 0.5 * shapes[0].reach.min(shapes[1].reach) {
            return self.is_touched(world, barrier, Reading { value: clearance, depth: 0.0 }).map(drop);
        }
        let (poses, depth) = world.pair_reading(bodies);
        let reading = Reading { value: if clearance.is_nan() { clearance } else { separation(shapes, &poses) }, depth };
        if self.is_touched(world, barrier, reading)? {
            let motions = bodies.map(|body| self.frame.motion(system, &system.inputs(world.t, &world.y), body));
            touching(shapes, &motions, reading.band(), |feature| {
                self.touch(Contact { barrier, feature: Some(feature) }, reading, occasion);
            });
        }
        Ok(())
    }

    fn is_touched(&mut self, world: &World, barrier: usize, reading: Reading) -> Result<bool, Stop> {
        let system = &world.system;
        let standing = match self.standings[barrier] {
            _ if !system.applies(barrier) => Standing::Off,
            _ if !reading.value.is_finite() => {
                return Err(diagnose::not_finite(system, world.t, &world.y, Some(&system.barrier_name(barrier))));
            }
            Standing::Off if system.barriers[barrier].conditional && reading.value < -reading.band() => {
                Standing::Waiting
            }
            Standing::Waiting if reading.value <= 0.0 => Standing::Waiting,
            _ => Standing::Open,
        };
        self.standings[barrier] = standing;
        Ok(standing == Standing::Open && reading.value <= reading.band())
    }

    fn touch(&mut self, contact: Contact, reading: Reading, occasion: Occasion) {
        let is_proven = occasion.trigger == Some(contact.barrier) || self.closed.contains(&contact);
        self.touches.push(Touch { contact, reading, is_lasting: false, is_pressed: false, is_proven });
    }

    /// Moves the coordinates the least distance that clears every gap.
    pub(super) fn undo_overlaps(&mut self, world: &mut World, occasion: Occasion) -> Result<(), Stop> {
        if self.touches.iter().all(|touch| touch.reading.value >= -0.25 * touch.reading.depth) {
            return Ok(());
        }
        if occasion.has_jumped {
            self.refuse_overlaps(world)?;
        }
        let demands = self.touches.iter().zip(&self.frame.lines);
        let demands = demands
            .map(|(touch, line)| Demand { offset: line.gap, allowance: 0.125 * touch.reading.depth * line.scale });
        if self.solver.solve(&self.frame.coupling, demands).is_err() {
            return Err(self.jammed(&world.system));
        }
        self.frame.push(&self.solver.multipliers, world.positions_mut());
        self.build_frame(world)
    }

    /// A state taken from an earlier run may be under a surface by that run's tolerance, while its own values are too
    /// near zero to show how much that is. The declared start values and the length of the run stand in for them.
    fn refuse_overlaps(&mut self, world: &mut World) -> Result<(), Stop> {
        let tolerance = world.accuracy.attainable();
        let moment = tolerance * self.duration;
        self.press.accelerate(&world.system, world.t, &world.y);
        for (index, (touch, line)) in self.touches.iter().zip(&self.frame.lines).enumerate() {
            let travel =
                moment * (1e-3 * line.rate.abs() + moment * self.frame.spread(index, self.press.accelerations()));
            let leeway = (tolerance * self.frame.spread(index, &self.declared_sizes) + travel) / line.scale;
            if -touch.reading.value > touch.reading.band() + leeway {
                return Err(diagnose::overlap(&world.system, touch.contact.barrier, -touch.reading.value));
            }
        }
        Ok(())
    }

    /// The first overlap at the start, found from the gaps alone. It may be why a force there is not finite.
    pub fn first_overlap(world: &mut World) -> Option<Stop> {
        let mut contacts = Self::new(&world.system, &world.y, 0.0);
        contacts.gather(world, Occasion { trigger: None, has_jumped: true }).ok()?;
        let touch = contacts.touches.iter().find(|touch| touch.reading.value < -touch.reading.band())?;
        Some(diagnose::overlap(&world.system, touch.contact.barrier, -touch.reading.value))
    }
}

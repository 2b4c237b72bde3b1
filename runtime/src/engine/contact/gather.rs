//! Finds the gaps that touch at an instant, and takes out any overlap.

use super::complementarity::Demand;
use super::frame::Line;
use super::{Contact, Contacts, Standing, Touch};
use crate::engine::gauges::{Place, Reading};
use crate::engine::geometry::{Fence, Pose, separation, touching};
use crate::engine::record::Source;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};

/// An overlap of this many bands, with no room to undo it, is a jam.
const JAMMED_BANDS: f64 = 16.0;

/// Undoing an overlap may move things by this many times its depth. A thin wedge would ask for far more.
const GREATEST_LEVERAGE: f64 = 300.0;

/// A state of an earlier run may overlap by this many of its bands, the drift of closed gaps included.
const INHERITED_BANDS: f64 = 4.0;

impl Contacts {
    /// Fills `touches`, in the order of the barriers, and brings the standings up to date.
    pub(super) fn gather(&mut self, world: &mut World) -> Result<(), Stop> {
        let table = world.system.table;
        for touch in self.touches.drain(..) {
            self.sunk[touch.contact.barrier] = 0.0;
        }
        self.frame.forget_rows();
        for group in (0..table.groups.len()).filter(|&group| table.groups[group].gauges[0] < table.surfaces.len()) {
            world.evaluate_tolerances(group, Place::Now);
        }
        for barrier in 0..table.surfaces.len() {
            let reading = world.reading(barrier);
            if self.is_touched(world, barrier, reading)? {
                self.touch(Contact { barrier, feature: None }, reading);
            }
        }
        for group in
            (0..table.groups.len()).filter(|&group| table.groups[group].gauges.last() >= Some(&table.body_gauge(0)))
        {
            world.evaluate_rounding(group, Place::Now);
        }
        for barrier in table.surfaces.len()..world.system.barriers.len() {
            if let Source::Pair(bodies) = world.system.barriers[barrier].source {
                self.gather_pair(world, barrier, bodies)?;
            }
        }
        Ok(())
    }

    fn gather_pair(&mut self, world: &World, barrier: usize, bodies: [usize; 2]) -> Result<(), Stop> {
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
                self.touch(Contact { barrier, feature: Some(feature) }, reading);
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

    fn touch(&mut self, contact: Contact, reading: Reading) {
        self.touches.push(Touch { contact, reading, is_lasting: false, is_pressed: false });
    }

    /// Moves the coordinates the least distance that clears every gap. Where there is no room, the overlap stays.
    pub(super) fn undo_overlaps(&mut self, world: &mut World, has_jumped: bool) -> Result<(), Stop> {
        let overlap = |touch: &Touch, line: &Line| {
            Some(-line.gap / line.scale).filter(|&overlap| overlap > 0.25 * touch.reading.depth)
        };
        if self.touches.iter().zip(&self.frame.lines).all(|(touch, line)| overlap(touch, line).is_none()) {
            return Ok(());
        }
        if has_jumped {
            self.refuse_overlaps(world)?;
        }
        let demands = self.touches.iter().zip(&self.frame.lines);
        let demands = demands
            .map(|(touch, line)| Demand { offset: line.gap, allowance: 0.125 * touch.reading.depth * line.scale });
        if self.solver.solve(&self.frame.coupling, demands).is_err() {
            if self
                .solver
                .culprits()
                .any(|index| -self.touches[index].reading.value > JAMMED_BANDS * self.touches[index].reading.band())
            {
                return Err(self.jammed(&world.system));
            }
            self.solver.relent(&self.frame.coupling);
        }
        let deepest = self.frame.lines.iter().fold(0.0, |deepest: f64, line| deepest.max(-line.gap));
        let squared_distance: f64 =
            self.solver.multipliers.iter().zip(&self.frame.lines).map(|(push, line)| -push * line.gap).sum();
        let is_shallow = self.touches.iter().all(|touch| -touch.reading.value < JAMMED_BANDS * touch.reading.band());
        if !is_shallow || squared_distance <= (GREATEST_LEVERAGE * deepest) * (GREATEST_LEVERAGE * deepest) {
            self.frame.push(&self.solver.multipliers, world.positions_mut());
            self.build_frame(world)?;
        }
        for (touch, line) in self.touches.iter().zip(&self.frame.lines) {
            let sunk = &mut self.sunk[touch.contact.barrier];
            *sunk = sunk.max(overlap(touch, line).unwrap_or(0.0));
        }
        Ok(())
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
            let size =
                self.frame.spread(index, &self.declared_sizes).max(self.frame.spread(index, &world.accuracy.sizes));
            let leeway = (tolerance * size + travel) / line.scale;
            if -touch.reading.value > INHERITED_BANDS * touch.reading.band() + leeway {
                return Err(diagnose::overlap(&world.system, touch.contact.barrier, -touch.reading.value));
            }
        }
        Ok(())
    }

    /// The first overlap at the start, found from the gaps alone. It may be why a force there is not finite.
    pub fn first_overlap(world: &mut World) -> Option<Stop> {
        let mut contacts = Self::new(&world.system, &world.y);
        contacts.gather(world).ok()?;
        let touch = contacts.touches.iter().find(|touch| touch.reading.value < -touch.reading.band())?;
        Some(diagnose::overlap(&world.system, touch.contact.barrier, -touch.reading.value))
    }
}

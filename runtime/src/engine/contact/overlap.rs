//! Takes out the overlaps of an instant, or refuses them.

use super::complementarity::Demand;
use super::frame::Line;
use super::{Contacts, Touch};
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};

/// An overlap of this many bands, with no room to undo it, is a jam.
const JAMMED_BANDS: f64 = 16.0;

/// Undoing an overlap may move things by this many times its depth. A thin wedge would ask for far more.
const GREATEST_LEVERAGE: f64 = 300.0;

/// A state of an earlier run may overlap by this many of its bands, the drift of closed gaps included.
const INHERITED_BANDS: f64 = 4.0;

/// A longer run excuses no deeper overlap at its start, since its end may only stand for never.
const LONGEST_RUN: f64 = 1e4;

impl Contacts {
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
        let slips = (self.touches.len()..self.frame.lines.len()).map(|_| Demand::ignored(0.0));
        if self.solver.solve(&self.frame.coupling, demands.chain(slips)).is_err() {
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
            self.frame.move_to(&world.system, world.t, &world.y);
            self.build_frame(world)?;
        }
        for (touch, line) in self.touches.iter().zip(&self.frame.lines) {
            let sunk = &mut self.standings.get_mut(touch.contact.barrier).sunk;
            *sunk = sunk.max(overlap(touch, line).unwrap_or(0.0));
        }
        Ok(())
    }

    /// A state taken from an earlier run may be under a surface by that run's tolerance, while its own values are too
    /// near zero to show how much that is. The declared start values and the length of the run stand in for them.
    fn refuse_overlaps(&mut self, world: &mut World) -> Result<(), Stop> {
        let tolerance = world.accuracy.attainable();
        let moment = tolerance * self.duration.min(LONGEST_RUN);
        self.press.accelerate(&world.system, world.t, &world.y);
        // What follows must take these accelerations in, and check them.
        self.press.is_current = false;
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
        contacts.find_touches(world).ok()?;
        let touch = contacts.found.iter().find(|touch| touch.reading.value < -touch.reading.band())?;
        Some(diagnose::overlap(&world.system, touch.contact.barrier, -touch.reading.value))
    }
}

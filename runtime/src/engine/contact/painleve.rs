//! Painlevé's case: a contact that slides, for which no force is consistent.

use super::Contacts;
use super::correction::CLEARLY_INDEPENDENT;
use super::coulomb::{Cone, largest};
use super::frame::Frame;
use super::grip::{Grip, sizes};
use super::held::Island;
use super::monitors::Watched;
use crate::engine::Stop;
use crate::engine::journal::Journal;
use crate::engine::tangent::Act;
use crate::engine::world::World;
use crate::linear::dot;

/// Forces on the way to this case grow so fast that no step can follow. Beyond this many times the loads, it has come.
pub const JAMMING_LEVERAGE: f64 = 1e6;
/// A force runs away if it is this many times the loads, and grows by this share in a step that short.
const RUNAWAY_LEVERAGE: f64 = 100.0;
const RUNAWAY_GROWTH: f64 = 1e-3;
/// The loads act for as long as changes the slowest slip by one of these shares, and a faster slip counts as at most
/// this many times that.
const BRIEF_SHARES: [f64; 3] = [1e-5, 3e-4, 1e-2];
const WIDEST_SLIP_RATIO: f64 = 1e3;
/// As a last resort, forces may miss their conditions by this share of the loads.
const ROUGHEST_SHARE: f64 = 1e-4;
/// If that is needed at so many instants in a row, the motion is getting nowhere.
const MOST_GUESSES: usize = 50;

pub enum Binding {
    Forces,
    Impulses,
    Unknown,
}

impl Grip {
    pub fn end_instant(&mut self) {
        self.guesses = if core::mem::take(&mut self.has_guessed) { self.guesses + 1 } else { 0 };
        self.runaway = None;
    }

    pub fn is_jamming(&self) -> bool {
        let is_crushed =
            |cone: &Cone| self.coulomb.forces[cone.normal] > self.runaway.unwrap_or(JAMMING_LEVERAGE * self.load);
        self.cones.iter().any(|cone| cone.sliding.is_some() && cone.count > 0 && is_crushed(cone))
    }

    /// Makes the problem that of the impulses in a moment. Slips under `slowest` count as none.
    fn pose_moment(&mut self, frame: &Frame, accelerations: &[f64], slowest: f64, moment: f64) {
        self.offsets
            .iter_mut()
            .enumerate()
            .for_each(|(line, own)| *own = moment * frame.acceleration(line, accelerations));
        for cone in &mut self.cones {
            let (slip, own) = (frame.slip(cone), cone.gather(|line| self.offsets[line]));
            let speed = if slip.length() >= slowest { slip.length().min(WIDEST_SLIP_RATIO * slowest) } else { 0.0 };
            cone.scatter(own + slip.direction() * speed, &mut self.offsets);
            cone.sliding = None;
        }
    }

    /// Makes it that of the forces again, with those impulses as the guess.
    fn pose_forces(&mut self, frame: &Frame, accelerations: &[f64], slowest: f64, moment: f64) {
        self.offsets.iter_mut().enumerate().for_each(|(line, own)| *own = frame.acceleration(line, accelerations));
        self.coulomb.forces.iter_mut().for_each(|force| *force /= moment);
        for cone in &mut self.cones {
            cone.sliding = Some(frame.slip(cone)).filter(|slip| slip.length() >= slowest).map(|slip| slip.direction());
        }
    }
}

impl Contacts {
    /// A force may have no bound and yet grow so slowly that time runs out of digits first. Once the steps are down to
    /// the tolerance, the ceiling of a large force that still grows comes down to it.
    pub(super) fn catch_runaway(&mut self, world: &World, island: &Island) {
        if self.held.last_step > world.accuracy.attainable() * world.t.abs().min(1.0) {
            return;
        }
        for monitor in &mut self.held.monitors[island.monitors.clone()] {
            let (force, scale) = (self.grip.coulomb.forces[monitor.gap], self.frame.lines[monitor.gap].scale);
            let has_grown =
                force * scale > (1.0 + RUNAWAY_GROWTH) * self.held.closed[island.gaps.start + monitor.gap].pressure;
            if has_grown
                && matches!(monitor.watched, Watched::Ceiling(_))
                && force > RUNAWAY_LEVERAGE * sizes(&self.frame, world)[1]
            {
                (monitor.watched, self.grip.runaway) = (Watched::Ceiling(force), Some(0.5 * force));
            }
        }
    }

    /// Where no forces were found, tries them as impulses of a brief moment, for which there is always a solution. Either
    /// that shows the forces after all, or it stops a slip.
    pub(super) fn bind(&mut self, world: &World, is_last_resort: bool) -> Binding {
        let sliding = self.grip.cones.iter().filter(|cone| cone.sliding.is_some());
        let slowest = sliding.map(|cone| self.frame.slip(cone).length()).fold(f64::INFINITY, f64::min);
        for share in BRIEF_SHARES.into_iter().filter(|_| slowest.is_finite()) {
            let (tolerance, Self { grip, frame, press, .. }) = (self.force_tolerance(world), &mut *self);
            let (moment, accelerations) = (share * slowest / grip.load, press.accelerations());
            grip.pose_moment(frame, accelerations, slowest, moment);
            grip.coulomb.forget(frame.lines.len());
            if !grip.solve(frame, 1e-3 * share * slowest) {
                continue;
            }
            let is_stopped = |cone: &Cone| {
                let (before, after) = (frame.slip(cone), cone.gather(|line| grip.coulomb.slacks[line]));
                before.length() >= slowest && after.dot(before.direction()) <= 0.5 * slowest
            };
            if grip.cones.iter().any(is_stopped) {
                // With no time at all the impulses are exact, unless there are then none.
                grip.impulses.clone_from(&grip.coulomb.forces);
                grip.pose_moment(frame, accelerations, slowest, 0.0);
                if !grip.refine(frame, 0.5 * grip.still)
                    || largest(&grip.coulomb.forces) < 0.5 * largest(&grip.impulses)
                {
                    // What the loads would have added in that moment is then taken out.
                    let after = |line: usize| frame.lines[line].rate + dot(frame.coupling_of(line), &grip.impulses);
                    let loaded = grip.cones.iter().filter(|cone| grip.impulses[cone.normal] > 0.0);
                    let lines = loaded.flat_map(|cone| [cone.normal].into_iter().chain(cone.tangents()));
                    let held = lines.filter(|&line| after(line).abs() <= 4.0 * share * slowest);
                    frame.hold_best(held, CLEARLY_INDEPENDENT, &mut press.basis);
                    frame.cancel(&press.basis, after, &mut grip.coulomb.forces);
                    grip.coulomb.forces.iter_mut().zip(&grip.impulses).for_each(|(sum, impulse)| *sum += impulse);
                }
                let work = |(line, impulse): (usize, &f64)| {
                    impulse * (frame.lines[line].rate + 0.5 * dot(frame.coupling_of(line), &grip.coulomb.forces))
                };
                // A low rebound counts as at rest, but an impulse along it must not add energy.
                if !is_last_resort && grip.coulomb.forces.iter().enumerate().map(work).sum::<f64>() > 0.0 {
                    return Binding::Unknown;
                }
                self.keep_impulses();
                return Binding::Impulses;
            }
            grip.pose_forces(frame, accelerations, slowest, moment);
            if grip.refine(frame, tolerance) && (!grip.is_jamming() || BRIEF_SHARES.last() == Some(&share)) {
                self.mark_lasting(world);
                return Binding::Forces;
            }
        }
        if !is_last_resort {
            return Binding::Unknown;
        }
        self.grip.has_guessed = true;
        // Forces that nearly obey the law still say which contacts stick. The monitors soon show any that is wrong.
        let Self { grip, frame, press, .. } = self;
        grip.pose_forces(frame, press.accelerations(), slowest, 1.0);
        if grip.guesses >= MOST_GUESSES || !grip.solve(frame, ROUGHEST_SHARE * grip.load) {
            return Binding::Unknown;
        }
        self.mark_lasting(world);
        Binding::Forces
    }

    /// Gives Painlevé's impulse, as an impact at each contact that has a part in it.
    pub(super) fn jolt(&mut self, world: &mut World, journal: &mut Journal) -> Result<(), Stop> {
        journal.begin_round(world);
        journal.trace.iter_mut().for_each(|trace| trace.note(world, Act::Jolt(self.touches[0].contact)));
        let least = 10.0 * BRIEF_SHARES[0] * largest(&self.solver.multipliers);
        for (touch, _) in self.touches.iter().zip(&self.solver.multipliers).filter(|(_, impulse)| **impulse > least) {
            journal.log_impact(world, world.system.barriers.source(touch.contact.barrier))?;
        }
        self.give_impulses(world, journal);
        world.accuracy.see(&world.y);
        Ok(())
    }
}

//! Which gaps of a rough island a force holds shut, and which of them stick.
//!
//! Like a rebound lower than the tolerance, a slip that friction would stop within that distance counts as none. So
//! stick and slip that alternate ever faster come to an end.

use super::correction::CLEARLY_INDEPENDENT;
use super::coulomb::{Cone, Coulomb, Problem, largest};
use super::frame::Frame;
use super::painleve::Binding;
use super::{Contact, Contacts};
use crate::Cause;
use crate::engine::Stop;
use crate::engine::diagnose::Rounded;
use crate::engine::geometry::ORIGIN;
use crate::engine::journal::Journal;
use crate::engine::world::World;
use crate::linear::dot;
use crate::math::{larger, sqrt};
use alloc::{format, vec::Vec};

/// Impacts and stops take turns at most so often at one instant. After the first few, what is slow is left to move.
const MOST_TURNS: usize = 100;
const TURNS_WITH_STOPS: usize = 6;
/// A force is taken to be at most this many times the largest load, in picking what might be slow enough to stop.
const LEVERAGE: f64 = 16.0;
/// Forces may miss their conditions by this many tolerances.
const FORCE_TOLERANCES: f64 = 16.0;

/// What is stopped because it is slow, in the order tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slow {
    /// Rebounds and slips, unless that leaves some gap closing.
    Cleanly,
    /// Likewise rebounds alone. A slow slip may belong to a fast motion with a short lever.
    Rebounds,
    /// Both, unless a lasting gap is left closing. To hold that would undo the stop.
    Anyhow,
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Outcome {
    Settled,
    /// Something slow has been stopped, or Painlevé's impulse has been given. The forces must be found again.
    Stopped,
    Jolted,
}

#[derive(Clone, Default)]
pub struct Grip {
    pub coulomb: Coulomb,
    /// The problem at hand.
    pub cones: Vec<Cone>,
    pub offsets: Vec<f64>,
    /// In a rough island, the speed under which anything is at rest, and the size of its loads.
    pub still: f64,
    pub load: f64,
    /// Whether there may be new contacts that ought to share the load.
    pub may_share: bool,
    pub impulses: Vec<f64>,
    /// What impacts had taken before the last round that was logged in the island at hand. A stop is logged as part of it.
    pub earlier_loss: f64,
    /// A force beyond which a contact that slides is known to jam.
    pub runaway: Option<f64>,
    /// Whether only a guess at the forces was found at this instant, and at how many in a row before it.
    pub has_guessed: bool,
    pub guesses: usize,
}

impl Grip {
    pub fn reserve(&mut self, gaps: usize, components: usize) {
        self.coulomb.reserve(gaps, components);
        self.cones.reserve(gaps);
        [&mut self.offsets, &mut self.impulses].into_iter().for_each(|list| list.reserve(gaps * (1 + components)));
    }

    pub fn solve(&mut self, frame: &Frame, tolerance: f64) -> bool {
        self.coulomb.solve(&Problem {
            coupling: &frame.coupling,
            offsets: &self.offsets,
            cones: &self.cones,
            tolerance,
        })
    }

    pub fn refine(&mut self, frame: &Frame, tolerance: f64) -> bool {
        self.coulomb.refine(&Problem {
            coupling: &frame.coupling,
            offsets: &self.offsets,
            cones: &self.cones,
            tolerance,
        })
    }

    /// Makes the problem that of the forces, with no contact in it yet.
    pub fn begin_forces(&mut self, frame: &Frame, accelerations: &[f64]) {
        self.offsets.clear();
        self.offsets.extend((0..frame.lines.len()).map(|line| frame.acceleration(line, accelerations)));
        self.cones.clear();
        self.coulomb.forget(frame.lines.len());
    }

    pub fn add(&mut self, frame: &Frame, cone: Cone, contact: &Contact) {
        self.guess(frame, &cone, contact);
        self.cones.push(cone);
    }

    /// Takes the forces that a contact last had as a guess.
    fn guess(&mut self, frame: &Frame, cone: &Cone, contact: &Contact) {
        let scale = frame.lines[cone.normal].scale;
        self.coulomb.forces[cone.normal] = contact.pressure / scale;
        cone.scatter(contact.shear * (1.0 / scale), &mut self.coulomb.forces);
    }

    /// The size of the forces and of what they cancel.
    pub fn force_size(&self) -> f64 {
        larger(self.load, largest(&self.coulomb.forces))
    }
}

/// The size of the speeds and of the loads in a frame. Its lines act on each other, so they share their errors.
pub fn sizes(frame: &Frame, world: &World) -> [f64; 2] {
    let speeds = &world.accuracy.sizes[world.system.table.coordinates..];
    frame.lines.iter().enumerate().fold([0.0; 2], |[speed, load], (index, line)| {
        let own_load = frame.spread(index, &world.accuracy.accelerations) + line.bias.abs();
        [larger(speed, frame.spread(index, speeds) + line.drift.abs()), larger(load, own_load)]
    })
}

/// The speed under which a line is at rest. Loads leave some in the rounding of the time, whatever the speeds so far.
pub fn still_speed(world: &World, [speed, load]: [f64; 2]) -> f64 {
    world.accuracy.attainable() * speed + 256.0 * f64::EPSILON * load * world.t.abs()
}

impl Contacts {
    /// Takes the sizes of the island at hand, and checks its friction.
    #[inline]
    pub(super) fn size_up(&mut self, world: &World) -> Result<(), Stop> {
        (self.grip.still, self.grip.load) = (0.0, 0.0);
        if !self.frame.is_rough() {
            return Ok(());
        }
        let [speed, load] = sizes(&self.frame, world);
        let height = (0..self.touches.len()).map(|index| self.least_height(index)).fold(f64::INFINITY, f64::min);
        // The speed of a fall through the size of the shapes.
        let fall = sqrt(load * height / world.accuracy.attainable());
        (self.grip.still, self.grip.load) = (still_speed(world, [larger(speed, fall), load]), load);
        let Some(cone) = self.frame.cones.iter().find(|cone| !(0.0..f64::INFINITY).contains(&cone.friction)) else {
            return Ok(());
        };
        let (name, value) =
            (world.system.barrier_name(self.touches[cone.normal].contact.barrier), Rounded(cone.friction));
        Err(Stop::new(
            Cause::Requirement,
            format!("the friction of `{name}` is {value}, but it must be finite and not negative"),
        ))
    }

    /// Says whether there was an impact.
    pub(super) fn resolve_rough(
        &mut self,
        world: &mut World,
        has_jumped: bool,
        journal: &mut Journal,
    ) -> Result<bool, Stop> {
        self.accelerate(world)?;
        self.size_up(world)?;
        if has_jumped && self.is_approached(world) {
            self.grip.may_share = false;
            self.find_grip(world, Slow::Nothing);
        }
        self.grip.earlier_loss = journal.totals.impact_loss;
        let mut was_struck = false;
        for turn in 0..MOST_TURNS {
            // A stop may leave a gap closing slowly. To strike that would only undo the stop, so it waits until it is crossed.
            if (turn == 0 || !self.is_clatter_faint()) && self.strike(world, journal)? {
                was_struck = true;
                self.rebuild_frame(world)?;
            }
            self.accelerate(world)?;
            self.size_up(world)?;
            self.grip.may_share = was_struck || has_jumped;
            let mut outcome = None;
            for slow in [Slow::Cleanly, Slow::Rebounds, Slow::Anyhow, Slow::Nothing] {
                if outcome.is_none() && (slow == Slow::Nothing || turn < TURNS_WITH_STOPS) {
                    outcome = self.come_to_rest(world, slow, journal)?;
                }
            }
            let outcome = outcome.ok_or_else(|| self.seized(&world.system))?;
            if outcome == Outcome::Jolted {
                (was_struck, self.grip.earlier_loss) = (true, journal.totals.impact_loss);
            }
            if was_struck {
                journal.amend_last_impacts(world);
            }
            if outcome == Outcome::Settled {
                return Ok(was_struck);
            }
            self.rebuild_frame(world)?;
        }
        Err(self.seized(&world.system))
    }

    /// Whether all that approaches in a rough island is too slow to rebound.
    pub(super) fn is_clatter_faint(&self) -> bool {
        let is_faint = |index: usize| self.is_slow(index, self.frame.lines[index].rate.min(0.0), self.grip.load);
        self.frame.is_rough() && (0..self.touches.len()).all(is_faint)
    }

    /// Whether a force would stop a speed of a touch within its least height.
    fn is_slow(&self, index: usize, speed: f64, force: f64) -> bool {
        speed.abs() <= self.grip.still || speed * speed <= 2.0 * force * self.least_height(index)
    }

    /// Finds the forces, and stops what they hold. Gives nothing if there is no lawful way to, or if more would be stopped
    /// than what is slow.
    fn come_to_rest(&mut self, world: &mut World, slow: Slow, journal: &mut Journal) -> Result<Option<Outcome>, Stop> {
        if !self.find_grip(world, slow) {
            match self.bind(world, slow == Slow::Nothing) {
                Binding::Unknown => return Ok(None),
                Binding::Impulses => return self.jolt(world, journal).map(|()| Some(Outcome::Jolted)),
                Binding::Forces => {}
            }
        }
        Ok(self
            .stop_slow(world, slow, journal)
            .map(|has_moved| if has_moved { Outcome::Stopped } else { Outcome::Settled }))
    }

    /// Solves for the forces on the touches that are at rest, marks those that last, and says whether it could.
    pub(super) fn find_grip(&mut self, world: &World, slow: Slow) -> bool {
        let most = if slow == Slow::Nothing { 0.0 } else { LEVERAGE * self.grip.load };
        let most_braking = if slow == Slow::Rebounds { 0.0 } else { most };
        self.grip.begin_forces(&self.frame, self.press.accelerations());
        for (index, touch) in self.touches.iter().enumerate() {
            let (mut cone, slip) = (self.frame.cones[index], self.frame.slip(&self.frame.cones[index]));
            if self.is_slow(index, self.frame.lines[index].rate, most) {
                cone.sliding =
                    (!self.is_slow(index, slip.length(), cone.friction * most_braking)).then(|| slip.direction());
                self.grip.add(&self.frame, cone, &touch.contact);
            }
        }
        while self.grip.solve(&self.frame, self.force_tolerance(world)) {
            self.grip.share_load(&self.frame, self.force_tolerance(world));
            if !self.release_fast() {
                self.grip.recentre(&self.frame, self.force_tolerance(world));
                self.mark_lasting(world);
                return !self.grip.is_jamming();
            }
            self.grip.coulomb.forget(self.frame.lines.len());
            for index in 0..self.grip.cones.len() {
                let cone = self.grip.cones[index];
                self.grip.guess(&self.frame, &cone, &self.touches[cone.normal].contact);
            }
        }
        false
    }

    pub(super) fn force_tolerance(&self, world: &World) -> f64 {
        FORCE_TOLERANCES * world.accuracy.attainable() * self.grip.load
    }

    /// Lets go of what was tried as at rest, but is too fast for the force that it has got. Says whether there is any.
    fn release_fast(&mut self) -> bool {
        let (mut cones, mut is_any) = (core::mem::take(&mut self.grip.cones), false);
        cones.retain_mut(|cone| {
            let (forces, slip, index) = (&self.grip.coulomb.forces, self.frame.slip(cone), cone.normal);
            let braking = cone.friction * forces[index] + cone.gather(|line| forces[line]).dot(slip.direction());
            let is_loaded = forces[index] > 0.0;
            if is_loaded && cone.sliding.is_none() && !self.is_slow(index, slip.length(), braking) {
                (cone.sliding, is_any) = (Some(slip.direction()), true);
            }
            let flies = is_loaded && !self.is_slow(index, self.frame.lines[index].rate, forces[index]);
            is_any |= flies;
            !flies
        });
        self.grip.cones = cones;
        is_any
    }

    /// A contact on the edge of its cone is set to slide, and one with no force is left open. Its slip or its gap is then
    /// watched, and by the time that shows the choice wrong the forces are beyond doubt.
    pub(super) fn mark_lasting(&mut self, world: &World) {
        let Coulomb { forces, slacks, .. } = &self.grip.coulomb;
        let (error, least) = (world.accuracy.attainable() * self.grip.force_size(), self.force_tolerance(world));
        for touch in &mut self.touches {
            (touch.is_lasting, touch.is_pressed, touch.contact.pressure, touch.contact.shear) =
                (false, false, 0.0, ORIGIN);
        }
        for cone in self.grip.cones.iter().filter(|cone| forces[cone.normal] > 0.01 * error) {
            let (touch, scale) = (&mut self.touches[cone.normal], self.frame.lines[cone.normal].scale);
            let (pressure, shear) = (forces[cone.normal], cone.gather(|line| forces[line]));
            // Round cones that hold each other on their edges would have to turn as the root of the time.
            let is_held =
                cone.count == 2 && self.grip.cones.len() > 1 && cone.gather(|line| slacks[line]).length() <= least;
            let is_on_edge = cone.count > 0 && cone.friction * pressure - shear.length() <= error && !is_held;
            touch.contact.sliding = cone.sliding.or(is_on_edge.then(|| -shear.direction()));
            (touch.contact.pressure, touch.contact.shear) = (pressure * scale, shear * scale);
            (touch.is_lasting, touch.is_pressed) = (true, pressure > 100.0 * error);
        }
    }

    /// Takes out the speeds of the lines that the forces hold, and of any gap that would then close. Says whether that
    /// is more than the error of the run, or gives nothing if it would take more energy than slow things have.
    fn stop_slow(&mut self, world: &mut World, slow: Slow, journal: &mut Journal) -> Option<bool> {
        let (frame, basis, impulses) = (&self.frame, &mut self.press.basis, &mut self.solver.multipliers);
        let lasting = self.grip.cones.iter().filter(|cone| self.touches[cone.normal].is_lasting);
        let held = lasting.flat_map(|cone| cone.tangents().filter(|_| cone.sliding.is_none()).chain([cone.normal]));
        frame.hold_best(held, 16.0 * world.accuracy.attainable(), basis);
        loop {
            frame.cancel(basis, |line| frame.lines[line].rate, impulses);
            let rank = basis.rows.len();
            for line in 0..self.touches.len() {
                let is_left_alone = slow == Slow::Nothing && frame.lines[line].rate < -self.grip.still;
                let closes = !is_left_alone && frame.lines[line].rate + dot(frame.coupling_of(line), impulses) < 0.0;
                if closes
                    && !basis.rows.contains(&line)
                    && basis.express(&frame.coupling, frame.lines.len(), line) > CLEARLY_INDEPENDENT
                {
                    basis.push(&frame.coupling, frame.lines.len(), line);
                }
            }
            if basis.rows.len() == rank {
                break;
            }
        }
        let has_moved = basis.rows.iter().any(|&line| frame.lines[line].rate.abs() > self.grip.still);
        let loss: f64 = impulses.iter().zip(&frame.lines).map(|(impulse, line)| -0.5 * impulse * line.rate).sum();
        let stored: f64 = (0..self.touches.len()).map(|i| self.grip.coulomb.forces[i] * self.least_height(i)).sum();
        let is_closing = |line: usize| {
            frame.lines[line].rate + dot(frame.coupling_of(line), &self.solver.multipliers) < -self.grip.still
        };
        let may_close = |line: usize| slow == Slow::Anyhow && !self.touches[line].is_lasting;
        let is_unclean = (0..self.touches.len()).any(|line| is_closing(line) && !may_close(line));
        if slow != Slow::Nothing && has_moved && (is_unclean || loss > 16.0 * stored) {
            return None;
        }
        self.trace_stop(world, journal);
        if has_moved {
            self.add_skid(journal.totals.impact_loss - self.grip.earlier_loss);
        }
        self.give_impulses(world, journal);
        self.frame.round_to_rest(world);
        Some(has_moved)
    }
}

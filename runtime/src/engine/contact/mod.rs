//! Impacts and lasting contact. All of it sees only the rows of the gaps and the mass matrix.

mod allowance;
mod complementarity;
mod frame;
mod gather;
mod held;
mod impact;
mod least_norm;
mod press;

pub use frame::Frame;
pub use press::Press;

use super::Stop;
use super::gauges::Reading;
use super::geometry::Feature;
use super::journal::Journal;
use super::system::System;
use super::world::World;
use crate::{Cause, EventKind};
use alloc::{format, string::String, vec, vec::Vec};
use allowance::Allowance;
use complementarity::Solver;

/// One gap: a declared surface, or one place where two shapes meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub barrier: usize,
    pub feature: Option<Feature>,
}

/// How a barrier stands between instants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Its `if` does not hold.
    Off,
    /// It came into force while violated, and counts only once it is clear.
    Waiting,
    Open,
    /// At least one of its gaps is held shut.
    Closed,
}

/// A gap that is within its band at this instant.
#[derive(Clone, Copy, Debug)]
struct Touch {
    contact: Contact,
    /// As it was found, before any correction.
    reading: Reading,
    /// Whether a force holds it shut.
    is_lasting: bool,
    /// Whether that force is more than the error of the run. If not, the gap is held only so that it does not drift,
    /// and to an impact it merely touches.
    is_pressed: bool,
}

#[derive(Clone)]
pub struct Contacts {
    standings: Vec<Standing>,
    /// By how much each barrier was left overlapping at the last instant. It counts as crossed only below that.
    sunk: Vec<f64>,
    /// Independent gaps that are held shut, each at a value within its band.
    closed: Vec<Contact>,
    allowances: Vec<Allowance>,
    line_errors: Vec<f64>,
    shared_errors: Vec<f64>,
    /// The closed gaps, and the redundant ones that share their load.
    lasting: Vec<Contact>,
    /// The barriers of those whose beginning has been logged, now and before this instant.
    announced: Vec<usize>,
    was_announced: Vec<usize>,
    touches: Vec<Touch>,
    /// The size of each coordinate as the model declares it.
    declared_sizes: Vec<f64>,
    /// The length of the run, as far as that is known.
    pub duration: f64,
    /// For each coordinate, the largest force of any gap whose impulse has reached it.
    inherited_sizes: Vec<f64>,
    /// The least of any solve since it was last taken.
    least_pivot: f64,
    frame: Frame,
    solver: Solver,
    press: Press,
}

impl Contacts {
    pub fn new(system: &System, declared_start: &[f64]) -> Self {
        Self {
            standings: vec![Standing::Off; system.barriers.len()],
            sunk: vec![0.0; system.barriers.len()],
            closed: Vec::new(),
            allowances: Vec::new(),
            line_errors: Vec::new(),
            shared_errors: vec![0.0; system.table.coordinates],
            lasting: Vec::new(),
            announced: Vec::new(),
            was_announced: Vec::new(),
            touches: Vec::new(),
            declared_sizes: declared_start[..system.table.coordinates].iter().map(|value| value.abs()).collect(),
            duration: 0.0,
            inherited_sizes: vec![0.0; system.table.coordinates],
            least_pivot: 1.0,
            frame: Frame::new(system),
            solver: Solver::default(),
            press: Press::new(system),
        }
    }

    /// Makes room for this many gaps that touch at once.
    pub fn reserve(&mut self, gaps: usize) {
        [&mut self.closed, &mut self.lasting].into_iter().for_each(|list| list.reserve(gaps));
        [&mut self.announced, &mut self.was_announced].into_iter().for_each(|list| list.reserve(gaps));
        self.allowances.reserve(gaps);
        self.line_errors.reserve(gaps);
        self.touches.reserve(gaps);
        self.frame.reserve(gaps);
        self.solver.reserve(gaps);
        self.press.reserve(gaps);
    }

    pub fn closed(&self) -> &[Contact] {
        &self.closed
    }

    pub fn lasting(&self) -> &[Contact] {
        &self.lasting
    }

    pub fn standing(&self, barrier: usize) -> Standing {
        self.standings[barrier]
    }

    pub fn sunk(&self, barrier: usize) -> f64 {
        self.sunk[barrier]
    }

    pub fn force_tolerance(&self, index: usize) -> f64 {
        self.allowances[index].force
    }

    /// In contact, the integrated vector goes on after the flow with the contacts' work and then each one's impulse.
    pub fn first_impulse(system: &System) -> usize {
        system.flow_length() + 1
    }

    /// Resolves the impacts of this instant and decides which contacts last. Says whether there was an impact.
    ///
    /// If the gaps may have jumped, as at the start or at a switch, an overlap is an error and not drift.
    pub fn resolve(&mut self, world: &mut World, has_jumped: bool, journal: &mut Journal) -> Result<bool, Stop> {
        if self.standings.is_empty() {
            return Ok(false);
        }
        if has_jumped {
            self.frame.forget_mass();
        }
        self.gather(world)?;
        core::mem::swap(&mut self.announced, &mut self.was_announced);
        self.announced.clear();
        self.lasting.clear();
        self.closed.clear();
        self.allowances.clear();
        let mut was_struck = false;
        if !self.touches.is_empty() {
            self.build_frame(world)?;
            self.undo_overlaps(world, has_jumped)?;
            self.settle(world, journal)?;
            was_struck = self.strike(world, journal)?;
            if was_struck {
                self.build_frame(world)?;
                if self.settle(world, journal)? {
                    journal.amend_last_impacts(world);
                }
            }
            self.stop_creep(world, journal);
            // What has only now come to rest may share a load.
            if (0..self.touches.len()).any(|index| !self.press.is_resting[index] && self.is_still(world, index)) {
                self.settle(world, journal)?;
            }
            self.close(world);
        }
        self.log_changes(world, journal)?;
        Ok(was_struck)
    }

    fn build_frame(&mut self, world: &World) -> Result<(), Stop> {
        let contacts = self.touches.iter().map(|touch| touch.contact);
        if self.frame.build(&world.system, world.t, &world.y, contacts) {
            return Ok(());
        }
        let unknown = self.frame.lines.iter().position(|line| !(line.gap + line.rate + line.bias).is_finite());
        let name = unknown.map(|index| world.system.barrier_name(self.touches[index].contact.barrier));
        Err(super::diagnose::not_finite(&world.system, world.t, &world.y, name.as_deref()))
    }

    fn close(&mut self, world: &World) {
        let is_rigid = !self.has_room_to_close(world);
        for (index, touch) in self.touches.iter().enumerate().filter(|(_, touch)| touch.is_lasting) {
            self.lasting.push(touch.contact);
            let barrier = touch.contact.barrier;
            if (touch.is_pressed || self.was_announced.contains(&barrier)) && self.announced.last() != Some(&barrier) {
                self.announced.push(barrier);
            }
            if self.press.forces[index] > 0.0 {
                self.closed.push(touch.contact);
                let (force, line) = (self.press.tolerances[index], &self.frame.lines[index]);
                let gap = if is_rigid { line.gap / line.scale } else { 0.0 };
                self.allowances.push(Allowance {
                    load: force / world.accuracy.attainable(),
                    blur: allowance::blur(world, barrier),
                    force,
                    drift: 0.0,
                    gap,
                });
                self.standings[touch.contact.barrier] = Standing::Closed;
            }
        }
        if !self.closed.is_empty() {
            self.build_closed(&world.system, world.t, &world.y);
        }
    }

    /// Both lists are in the order of the barriers.
    fn log_changes(&self, world: &World, journal: &mut Journal) -> Result<(), Stop> {
        let (was, now) = (&self.was_announced, &self.announced);
        for (kind, these, others) in [(EventKind::LiftOff, was, now), (EventKind::Contact, now, was)] {
            for barrier in these {
                if journal.has_begun() && others.binary_search(barrier).is_err() {
                    let now = journal.moment(world);
                    journal.log(world, kind, world.system.barriers[*barrier].source, now, now)?;
                }
            }
        }
        Ok(())
    }

    /// How near the gaps have lately been to depending on each other: 1 if they are orthogonal, or alone.
    #[inline]
    pub fn take_least_pivot(&mut self) -> f64 {
        core::mem::replace(&mut self.least_pivot, 1.0)
    }

    /// What a billionth of the forces would give over the whole run. It stands in where all energies are zero.
    pub fn negligible_energy(&self, world: &World) -> f64 {
        let speeds = world
            .accuracy
            .accelerations
            .iter()
            .zip(&self.frame.lightness)
            .map(|(size, lightness)| 1e-9 * self.duration * size / lightness);
        speeds.map(|speed| speed * speed).sum()
    }

    pub fn wedged(&self, system: &System) -> Stop {
        let names = self.names(system, 0..self.touches.len());
        Stop::new(
            Cause::Singularity,
            format!(
                "the contact forces among {names} have no bound, as where a body only just fits; leave some clearance"
            ),
        )
    }

    fn jammed(&self, system: &System) -> Stop {
        Stop::new(
            Cause::Jammed,
            format!("jammed: no motion can stay clear of {}", self.names(system, self.solver.culprits())),
        )
    }

    fn names(&self, system: &System, touches: impl Iterator<Item = usize>) -> String {
        let mut barriers: Vec<usize> = touches.map(|index| self.touches[index].contact.barrier).collect();
        barriers.sort_unstable();
        barriers.dedup();
        super::diagnose::list(barriers.into_iter().map(|barrier| system.barrier_name(barrier)))
    }
}

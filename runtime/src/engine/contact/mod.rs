//! Impacts and lasting contact. All of it sees only the rows of the gaps and the mass matrix.
//!
//! Gaps that can act on each other form an *island*, and each island is solved by itself. One with friction anywhere in
//! it is *rough*. Without friction the problems are convex, and have a quicker solver of their own.

mod allowance;
mod bounce;
mod complementarity;
mod correction;
mod coulomb;
mod frame;
mod gather;
mod grip;
mod gripped;
mod held;
mod impact;
mod least_norm;
mod loads;
mod monitors;
mod overlap;
mod painleve;
mod press;
mod reports;
mod rest;
mod sharing;
mod skid;
mod standings;
mod tracing;

pub use bounce::Bounce;
pub use loads::Loads;
pub use monitors::Monitor;
pub use standings::{Standing, Status};

use super::Stop;
use super::gauges::Reading;
use super::geometry::{Broad, Feature, ORIGIN, Vector};
use super::journal::Journal;
use super::system::System;
use super::world::World;
use alloc::{vec, vec::Vec};
use complementarity::Solver;
use frame::Frame;
use grip::Grip;
use held::Held;
use press::Press;
use standings::Standings;

/// One gap: a declared surface, or one place where two shapes meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub barrier: usize,
    pub feature: Option<Feature>,
    /// A number that it shares with the gaps of its island.
    island: usize,
    /// In a rough island, its forces when they were last solved for, and the direction in which it was set to slide.
    pressure: f64,
    shear: Vector,
    sliding: Option<Vector>,
    /// Whether its barrier slips, as its events tell. One that is set to slide may be held still by others.
    pub slips: bool,
}

impl Contact {
    pub fn new(barrier: usize, feature: Option<Feature>) -> Self {
        Self { barrier, feature, island: 0, pressure: 0.0, shear: ORIGIN, sliding: None, slips: false }
    }

    pub fn is_same_gap(&self, other: &Self) -> bool {
        (self.barrier, self.feature) == (other.barrier, other.feature)
    }

    pub fn sliding(&self) -> Option<Vector> {
        self.sliding
    }

    pub fn sliding_along(self, direction: Vector) -> Self {
        Self { sliding: Some(direction), ..self }
    }
}

/// A gap that is within its band at this instant.
#[derive(Clone, Copy, Debug)]
struct Touch {
    contact: Contact,
    /// Its place among all that touch.
    rank: usize,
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
    standings: Standings,
    old_standings: Standings,
    held: Held,
    /// The closed gaps and the redundant ones that share their load, island by island.
    lasting: Vec<Contact>,
    /// The closed gaps before this instant, in the order of the barriers.
    was_closed: Vec<Contact>,
    /// The barriers whose lasting has been logged, and whether each slips, now and before this instant.
    announced: Vec<(usize, bool)>,
    was_announced: Vec<(usize, bool)>,
    /// All that touch, island by island, and those of the island at hand.
    found: Vec<Touch>,
    touches: Vec<Touch>,
    /// For each cluster of coordinates, another of its island.
    parents: Vec<usize>,
    /// Room for the moving variables after a bounce.
    struck: Vec<f64>,
    /// Whether the last instant was a plain bounce.
    pub has_bounced: bool,
    /// The size of each coordinate as the model declares it.
    declared_sizes: Vec<f64>,
    /// The length of the run, as far as that is known.
    pub duration: f64,
    /// For each coordinate, the largest force of any gap whose impulse has reached it.
    inherited_sizes: Vec<f64>,
    /// The least of any solve since it was last taken.
    least_pivot: f64,
    /// The number of shapes, and the most components that a slip can have.
    shapes: usize,
    components: usize,
    broad: Broad,
    frame: Frame,
    solver: Solver,
    press: Press,
    grip: Grip,
}

impl Contacts {
    pub fn new(system: &System, declared_start: &[f64]) -> Self {
        let table = system.table;
        let slips = table.surfaces.iter().map(|surface| surface.slip.len());
        Self {
            standings: Standings::new(system),
            old_standings: Standings::new(system),
            held: Held::new(table.coordinates),
            lasting: Vec::new(),
            was_closed: Vec::new(),
            announced: Vec::new(),
            was_announced: Vec::new(),
            found: Vec::new(),
            touches: Vec::new(),
            parents: vec![0; table.coordinates],
            declared_sizes: declared_start[..table.coordinates].iter().map(|value| value.abs()).collect(),
            struck: vec![0.0; table.moving],
            has_bounced: false,
            duration: 0.0,
            inherited_sizes: vec![0.0; table.coordinates],
            least_pivot: 1.0,
            shapes: table.bodies.len(),
            components: slips.fold(table.collisions.len().min(1), usize::max),
            broad: Broad::default(),
            frame: Frame::new(system),
            solver: Solver::default(),
            press: Press::new(system),
            grip: Grip::default(),
        }
    }

    /// Makes room for this many gaps that touch at once.
    pub fn reserve(&mut self, gaps: usize) {
        let lines = gaps * (1 + self.components);
        [&mut self.standings, &mut self.old_standings].into_iter().for_each(|own| own.reserve(gaps));
        [&mut self.lasting, &mut self.was_closed].into_iter().for_each(|list| list.reserve(gaps));
        [&mut self.announced, &mut self.was_announced].into_iter().for_each(|list| list.reserve(gaps));
        [&mut self.found, &mut self.touches].into_iter().for_each(|list| list.reserve(gaps));
        self.held.reserve(gaps, lines);
        self.broad.reserve(self.shapes);
        self.frame.reserve(lines);
        self.solver.reserve(lines);
        self.press.reserve(lines);
        self.grip.coulomb.forces.reserve(lines);
        self.grip.reserve(if self.components > 0 { gaps } else { 0 }, self.components);
    }

    /// The gaps that are held shut.
    pub fn closed(&self) -> &[Contact] {
        &self.held.closed
    }

    pub fn lasting(&self) -> &[Contact] {
        &self.lasting
    }

    #[inline]
    pub fn status(&self, system: &System, barrier: usize) -> Status {
        self.standings.get(system, barrier)
    }

    pub fn monitors(&self) -> &[Monitor] {
        &self.held.monitors
    }

    /// In contact, the integrated vector goes on after the flow with the contacts' work and what their friction takes.
    /// Here begin the variables of the monitors.
    pub fn first_impulse(system: &System) -> usize {
        system.flow_length() + 2
    }

    /// The length of the integrated vector.
    pub fn integrated(&self, system: &System) -> usize {
        if self.closed().is_empty() {
            system.flow_length()
        } else {
            Self::first_impulse(system) + self.monitors().len()
        }
    }

    /// The most that it can be with so many closed gaps.
    pub fn most_integrated(system: &System, gaps: usize) -> usize {
        Self::first_impulse(system) + monitors::MOST_PER_GAP * gaps
    }

    /// Resolves the impacts of this instant and decides which contacts last. Says whether there was an impact.
    ///
    /// If the gaps may have jumped, as at the start or at a switch, an overlap is an error and not drift.
    pub fn resolve(&mut self, world: &mut World, has_jumped: bool, journal: &mut Journal) -> Result<bool, Stop> {
        if world.system.barriers.is_empty() {
            return Ok(false);
        }
        if has_jumped {
            self.frame.forget_mass();
        }
        self.was_closed.clone_from(&self.held.closed);
        core::mem::swap(&mut self.announced, &mut self.was_announced);
        self.lasting.clear();
        self.announced.clear();
        self.gather(world)?;
        self.held.clear();
        self.has_bounced = !has_jumped && self.bounce(world, journal)?;
        let was_struck = self.has_bounced || self.resolve_islands(world, has_jumped, journal)?;
        self.held.index();
        self.grip.end_instant();
        self.log_changes(world, journal)?;
        Ok(was_struck)
    }

    fn resolve_islands(&mut self, world: &mut World, has_jumped: bool, journal: &mut Journal) -> Result<bool, Stop> {
        let mut was_struck = false;
        // An impact may change the forces on another island, so all come before any is closed.
        let is_one =
            self.found.first().map(|own| own.contact.island) == self.found.last().map(|own| own.contact.island);
        for closes in [false, true].into_iter().skip(usize::from(is_one)) {
            let mut start = 0;
            while start < self.found.len() {
                self.take_island(world, start)?;
                if closes || self.is_approached(world) {
                    was_struck |= self.resolve_island(world, has_jumped, journal)?;
                }
                if closes {
                    self.close(world);
                }
                self.found[start..][..self.touches.len()].copy_from_slice(&self.touches);
                start += self.touches.len();
            }
        }
        Ok(was_struck)
    }

    /// Makes the island that begins at `found[start]` the one at hand.
    fn take_island(&mut self, world: &World, start: usize) -> Result<(), Stop> {
        let island = self.found[start].contact.island;
        self.touches.clear();
        self.touches.extend(self.found[start..].iter().take_while(|touch| touch.contact.island == island));
        self.build_frame(world)
    }

    fn resolve_island(&mut self, world: &mut World, has_jumped: bool, journal: &mut Journal) -> Result<bool, Stop> {
        self.undo_overlaps(world, has_jumped)?;
        if self.frame.is_rough() {
            return self.resolve_rough(world, has_jumped, journal);
        }
        self.settle(world, journal)?;
        let was_struck = self.strike(world, journal)?;
        if was_struck {
            self.rebuild_frame(world)?;
            if self.settle(world, journal)? {
                journal.amend_last_impacts(world);
            }
        }
        self.stop_creep(world, journal);
        // What has only now come to rest may share a load.
        if (0..self.touches.len()).any(|index| !self.press.is_resting[index] && self.is_still(world, index)) {
            self.settle(world, journal)?;
        }
        Ok(was_struck)
    }

    /// After a change of the velocities.
    fn rebuild_frame(&mut self, world: &World) -> Result<(), Stop> {
        self.frame.forget_rows();
        self.press.is_current = false;
        self.build_frame(world)
    }

    fn build_frame(&mut self, world: &World) -> Result<(), Stop> {
        let (system, frame) = (&world.system, &mut self.frame);
        if frame.build(system, world.t, &world.y, self.touches.iter().map(|touch| touch.contact)) {
            return self.size_up(world);
        }
        let is_lost =
            |line: usize| !(frame.lines[line].gap + frame.lines[line].rate + frame.lines[line].bias).is_finite();
        let unknown = frame.cones.iter().position(|cone| cone.tangents().chain([cone.normal]).any(is_lost));
        let name = unknown.map(|index| system.barrier_name(self.touches[index].contact.barrier));
        Err(super::diagnose::not_finite(system, world.t, &world.y, name.as_deref()))
    }

    /// How near the gaps have lately been to depending on each other: 1 if they are orthogonal, or alone.
    #[inline]
    pub fn take_least_pivot(&mut self) -> f64 {
        core::mem::replace(&mut self.least_pivot, 1.0)
    }

    /// What a billionth of the forces would give over the whole run. It stands in where all energies are zero.
    pub fn negligible_energy(&self, world: &World) -> f64 {
        let pulls = world.accuracy.accelerations.iter().zip(&self.frame.inertia.lightness);
        pulls.map(|(size, lightness)| 1e-9 * self.duration * size / lightness).map(|speed| speed * speed).sum()
    }
}

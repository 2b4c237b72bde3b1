//! Motion with the closed gaps held shut.

use super::allowance::{Allowance, blur};
use super::coulomb::Share;
use super::frame::Line;
use super::gripped::Slider;
use super::monitors::{MOST_PER_GAP, Monitor, Watched};
use super::press::Press;
use super::rest::{Memory, Recall, Rest};
use super::{Contact, Contacts, Standing};
use crate::engine::accuracy::DEPTHS_PER_BAND;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::linear::dot;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The closed gaps, island by island.
#[derive(Clone)]
pub struct Held {
    /// Each is held at a value within its band. Those of a smooth island are independent.
    pub closed: Vec<Contact>,
    pub allowances: Vec<Allowance>,
    pub sliders: Vec<Slider>,
    pub islands: Vec<Island>,
    pub monitors: Vec<Monitor>,
    /// The coordinates that the islands move, and for each coordinate the most that a unit force accelerates it.
    pub members: Vec<usize>,
    pub gains: Vec<f64>,
    /// For each rough island, the lines that forces hold still, the independent ones first, and how the rest follow.
    pub lines: Vec<usize>,
    pub shares: Vec<Share>,
    /// The barrier and the index of each closed gap, in order.
    by_barrier: Vec<(usize, usize)>,
    pub memory: Memory,
    pub last_step: f64,
}

/// Its part of each list.
#[derive(Clone, Default)]
pub struct Island {
    pub gaps: Range<usize>,
    pub monitors: Range<usize>,
    pub members: Range<usize>,
    pub lines: Range<usize>,
    pub shares: Range<usize>,
    /// How many of its lines are independent, and the least pivot among them.
    pub rank: usize,
    pub pivot: f64,
    /// The error of its forces, their size, the speed of its surfaces and slips, and the speed under which it is at rest.
    pub error: f64,
    pub load: f64,
    pub drift: f64,
    pub still: f64,
    /// Whether its round cones are about to break away together.
    pub is_vague: bool,
    pub rest: Rest,
}

impl Held {
    pub fn new(coordinates: usize) -> Self {
        Self {
            closed: Vec::new(),
            allowances: Vec::new(),
            sliders: Vec::new(),
            islands: Vec::new(),
            monitors: Vec::new(),
            members: Vec::new(),
            gains: vec![0.0; coordinates],
            lines: Vec::new(),
            shares: Vec::new(),
            by_barrier: Vec::new(),
            memory: Memory::default(),
            last_step: 0.0,
        }
    }

    pub fn reserve(&mut self, gaps: usize, lines: usize) {
        self.closed.reserve(gaps);
        self.allowances.reserve(gaps);
        self.sliders.reserve(gaps);
        self.islands.reserve(gaps);
        self.monitors.reserve(MOST_PER_GAP * gaps);
        self.members.reserve(gaps.min(1) * self.gains.len());
        self.lines.reserve(lines);
        self.shares.reserve(lines * lines / 4);
        self.by_barrier.reserve(gaps);
        self.memory.reserve(gaps, self.gains.len(), MOST_PER_GAP * gaps);
    }

    pub fn clear(&mut self) {
        self.closed.clear();
        self.allowances.clear();
        self.sliders.clear();
        self.islands.clear();
        self.monitors.clear();
        self.members.clear();
        self.lines.clear();
        self.shares.clear();
        self.memory.clear();
    }

    pub fn index(&mut self) {
        self.by_barrier.clear();
        self.by_barrier.extend(self.closed.iter().map(|contact| contact.barrier).zip(0..));
        self.by_barrier.sort_unstable();
    }

    /// The indices of a barrier's closed gaps.
    pub fn gaps_of(&self, barrier: usize) -> impl Iterator<Item = usize> {
        let own = &self.by_barrier[self.by_barrier.partition_point(|gap| gap.0 < barrier)..];
        own.iter().take_while(move |gap| gap.0 == barrier).map(|gap| gap.1)
    }
}

impl Contacts {
    pub fn closed_gaps(&self, barrier: usize) -> impl Iterator<Item = &Contact> {
        self.held.gaps_of(barrier).map(|gap| &self.held.closed[gap])
    }

    /// Holds the loaded touches of the island at hand from now on.
    pub(super) fn close(&mut self, world: &World) {
        if !self.touches.iter().any(|touch| touch.is_lasting) {
            return;
        }
        let (is_rough, tolerance, first) = (self.frame.is_rough(), world.accuracy.attainable(), self.held.closed.len());
        if is_rough {
            let force = |line: usize| if self.touches[line].is_lasting { self.grip.coulomb.forces[line] } else { 0.0 };
            self.press.forces.clear();
            self.press.forces.extend((0..self.touches.len()).map(force));
        }
        let is_rigid = !self.has_room_to_close(world);
        for (index, touch) in self.touches.iter().enumerate().filter(|(_, touch)| touch.is_lasting) {
            let (barrier, line) = (touch.contact.barrier, &self.frame.lines[index]);
            let fresh = Contact { island: touch.contact.island, ..Contact::new(barrier, touch.contact.feature) };
            let contact = if is_rough { touch.contact } else { fresh };
            self.lasting.push(contact);
            if !is_rough && (touch.is_pressed || self.was_announced.binary_search_by_key(&barrier, |own| own.0).is_ok())
            {
                self.announced.push((barrier, false));
            }
            if self.press.forces[index] > 0.0 {
                let load = if is_rough { self.grip.force_size() } else { self.press.tolerances[index] / tolerance };
                let gap = if is_rigid { line.gap / line.scale } else { 0.0 };
                self.held.closed.push(contact);
                self.held.allowances.push(Allowance {
                    load,
                    blur: blur(world, barrier),
                    gap,
                    scale: line.scale,
                    ..Allowance::default()
                });
                self.held.sliders.push(Slider::default());
                self.standings.get_mut(barrier).standing = Standing::Closed;
            }
        }
        if self.held.closed.len() > first {
            self.hold_island(world, first..self.held.closed.len(), is_rough);
        }
    }

    fn hold_island(&mut self, world: &World, gaps: Range<usize>, is_rough: bool) {
        let (first_member, first_monitor) = (self.held.members.len(), self.held.monitors.len());
        self.frame.build(&world.system, world.t, &world.y, self.held.closed[gaps.clone()].iter().copied());
        self.frame.moved().for_each(|i| self.held.gains[i] = 0.0);
        for i in self.frame.moved() {
            if core::mem::replace(&mut self.held.gains[i], 1.0) == 0.0 {
                self.held.members.push(i);
            }
        }
        let mut island = Island { gaps, members: first_member..self.held.members.len(), ..Island::default() };
        if is_rough {
            self.hold_rough(world, &mut island);
        } else {
            self.frame.hold_all(&mut self.press.basis);
            let monitor = |(gap, contact): (usize, &Contact)| Monitor::new(Watched::Pressure, gap, contact.barrier);
            self.held.monitors.extend(self.held.closed[island.gaps.clone()].iter().enumerate().map(monitor));
            (island.monitors, island.pivot) = (first_monitor..self.held.monitors.len(), self.press.basis.least_pivot());
        }
        self.assess(world, &mut island);
        self.make_room_to_rest(&world.system, &mut island);
        self.held.islands.push(island);
    }

    /// Whether the loaded touches can be brought to exactly zero without pressing any other into an overlap. If not, they
    /// are held where they are.
    fn has_room_to_close(&mut self, world: &World) -> bool {
        let (frame, Press { forces, basis, multipliers, .. }) = (&self.frame, &mut self.press);
        frame.hold_distinct((0..forces.len()).filter(|&line| forces[line] > 0.0), world.accuracy.attainable(), basis);
        frame.cancel(basis, |line| frame.lines[line].gap, multipliers);
        self.touches.iter().zip(&frame.lines).enumerate().all(|(index, (touch, line))| {
            let (gap, depth) =
                (line.gap + dot(frame.coupling_of(index), multipliers), touch.reading.depth * line.scale);
            self.standings.get(&world.system, touch.contact.barrier).sunk == 0.0
                && (-0.25 * depth..=4.0 * DEPTHS_PER_BAND * depth).contains(&gap)
        })
    }

    fn build_island(&mut self, system: &System, t: f64, y: &[f64], island: &Island) -> bool {
        self.frame.build(system, t, y, self.held.closed[island.gaps.clone()].iter().copied())
    }

    /// Adds the contact forces to a flow, and appends their work, what friction takes and the rates of the monitors, as
    /// far as it has room.
    #[inline(never)]
    pub fn constrain(&mut self, system: &System, t: f64, y: &[f64], flow: &mut [f64]) {
        let (n, first) = (system.table.coordinates, Self::first_impulse(system));
        let (flow, monitored) = flow.split_at_mut(first);
        let (accelerations, mut powers) = (&mut flow[n..2 * n], [0.0; 2]);
        let is_definite = self.frame.move_to(system, t, y);
        for index in 0..self.held.islands.len() {
            let recall = self.recall_rest(system, (t, y), index, [accelerations, monitored]);
            if recall == Recall::Resting {
                continue;
            }
            let island = self.held.islands[index].clone();
            if !(is_definite && self.build_island(system, t, y, &island)) {
                return accelerations.fill(f64::NAN);
            }
            if island.lines.is_empty() {
                let (frame, basis, forces) = (&self.frame, &mut self.press.basis, &mut self.grip.coulomb.forces);
                frame.hold_all(basis);
                frame.cancel(basis, |line| frame.acceleration(line, accelerations), forces);
                frame.push(forces, accelerations);
                if forces.len() > 1 {
                    // A second solve takes out the rounding of the first.
                    frame.cancel(basis, |line| frame.acceleration(line, accelerations), &mut self.press.multipliers);
                    frame.push(&self.press.multipliers, accelerations);
                }
                frame.round_off(forces, &self.held.members[island.members.clone()], accelerations);
            } else {
                self.bear(&island, accelerations);
            }
            let (forces, lines) = (&self.grip.coulomb.forces, &self.frame.lines);
            powers[0] += forces.iter().zip(lines).map(|(force, line)| force * line.power).sum::<f64>();
            powers[1] -=
                forces.iter().zip(lines).skip(island.gaps.len()).map(|(force, line)| force * line.rate).sum::<f64>();
            self.held.allowances[island.gaps.clone()].iter_mut().zip(forces).for_each(|(own, &force)| own.last = force);
            for (rate, monitor) in
                monitored.iter_mut().skip(island.monitors.start).zip(&self.held.monitors[island.monitors.clone()])
            {
                *rate = self.rate_of(&island, monitor);
            }
            if recall == Recall::Unknown {
                self.note_rest(index, accelerations);
            }
        }
        flow[first - 2..].copy_from_slice(&powers);
    }

    /// Takes out the drift of a step: the closed gaps go back to their held values, and what sticks to rest.
    pub fn project(&mut self, world: &mut World, step: f64) {
        (self.held.last_step, self.press.is_current) = (step, false);
        if !self.frame.move_to(&world.system, world.t, &world.y) {
            return;
        }
        for index in 0..self.held.islands.len() {
            let mut island = self.held.islands[index].clone();
            if !island.rest.is_lasting() && self.project_island(world, &mut island) {
                island.rest.note_projection();
                self.assess(world, &mut island);
                self.held.islands[index] = island;
            }
        }
    }

    fn project_island(&mut self, world: &mut World, island: &mut Island) -> bool {
        let tolerance = world.accuracy.attainable();
        if !self.build_island(&world.system, world.t, &world.y, island) {
            return false;
        }
        let (frame, Press { basis, multipliers, .. }) = (&self.frame, &mut self.press);
        let excess = |line: usize| {
            let Line { gap, scale, .. } = frame.lines[line];
            gap - self.held.allowances[island.gaps.start + line].gap * scale
        };
        frame.hold_distinct(0..island.gaps.len(), tolerance, basis);
        frame.cancel(basis, excess, multipliers);
        frame.push(multipliers, world.positions_mut());
        self.frame.forget_rows();
        if !self.build_island(&world.system, world.t, &world.y, island) {
            return false;
        }
        let (frame, Press { basis, multipliers, .. }) = (&self.frame, &mut self.press);
        let independent = &self.held.lines[island.lines.clone()][..island.rank];
        let smooth = 0..if island.lines.is_empty() { island.gaps.len() } else { 0 };
        frame.hold_distinct(independent.iter().copied().chain(smooth.clone()), tolerance, basis);
        frame.cancel(basis, |line| frame.lines[line].rate, multipliers);
        frame.push(multipliers, world.velocities_mut());
        if basis.rows.len() < independent.len() + smooth.len() {
            basis.clear();
            independent
                .iter()
                .copied()
                .chain(smooth)
                .for_each(|line| basis.push(&frame.coupling, frame.lines.len(), line));
        }
        island.pivot = basis.least_pivot();
        self.frame.round_to_rest(world);
        if !island.lines.is_empty() {
            self.follow_forces(world, island);
        }
        true
    }
}

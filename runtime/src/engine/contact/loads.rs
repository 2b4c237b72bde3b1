//! The forces of the lasting contacts at a recorded state.

use super::coulomb::Cone;
use super::grip::Grip;
use super::{Contact, Frame, Press};
use crate::engine::record::Source;
use crate::engine::system::System;
use crate::linear::dot;
use crate::math::larger;
use alloc::{vec, vec::Vec};

/// The interpolant leaves the gaps by the tolerance, which redundant ones must be allowed to disagree by.
const TOLERANCES: f64 = 1e3;
/// The force of a contact that slides moves the system, so it is changed by no more than this share.
const SLIGHT_SHARE: f64 = 1e-5;

pub struct Loads {
    /// With the contact forces acting.
    pub accelerations: Vec<f64>,
    /// Those forces on each coordinate.
    pub generalized: Vec<f64>,
    /// The normal force of each contact.
    forces: Vec<(Source, f64)>,
    frame: Frame,
    press: Press,
    grip: Grip,
}

impl Loads {
    pub fn new(system: &System) -> Self {
        let zeros = vec![0.0; system.table.coordinates];
        let (frame, press, grip) = (Frame::new(system), Press::new(system), Grip::default());
        Self { accelerations: zeros.clone(), generalized: zeros, forces: Vec::new(), frame, press, grip }
    }

    pub fn find(&mut self, system: &System, t: f64, y: &[f64], contacts: &[Contact], tolerance: f64) {
        self.press.is_current = false;
        self.press.accelerate(system, t, y);
        self.accelerations.copy_from_slice(self.press.accelerations());
        self.generalized.fill(0.0);
        self.forces.clear();
        self.frame.forget_mass();
        if contacts.is_empty() || !self.frame.move_to(system, t, y) {
            return;
        }
        for island in contacts.chunk_by(|a, b| a.island == b.island) {
            if !self.frame.build(system, t, y, island.iter().copied()) {
                continue;
            }
            if self.frame.is_rough() {
                self.solve_rough(island, &y[self.generalized.len()..], TOLERANCES * tolerance);
            } else {
                self.press.is_resting.clear();
                self.press.is_resting.resize(island.len(), true);
                self.press.solve(&self.frame, &self.accelerations, TOLERANCES * tolerance);
            }
            let Self { frame, press, .. } = self;
            frame.push(&press.forces, &mut self.accelerations);
            frame.add_forces(&press.shared_forces, &mut self.generalized);
            for ((contact, line), force) in island.iter().zip(&frame.lines).zip(&press.shared_forces) {
                self.forces.push((system.barriers.source(contact.barrier), force * line.scale));
            }
        }
    }

    /// Goes on from the forces of the last instant, and then takes those of least norm if they move the system alike.
    fn solve_rough(&mut self, island: &[Contact], velocities: &[f64], tolerance: f64) {
        let Self { frame, grip, press, .. } = self;
        let speed = (0..frame.lines.len())
            .fold(0.0, |most, line| larger(most, frame.spread(line, velocities) + frame.lines[line].drift.abs()));
        grip.begin_forces(frame, &self.accelerations);
        for (&(mut cone), contact) in frame.cones.iter().zip(island) {
            let slip = frame.slip(&cone);
            let is_moving = slip.length() > tolerance * speed;
            cone.sliding =
                contact.sliding.filter(|_| is_moving).map(|own| if cone.count == 2 { slip.direction() } else { own });
            grip.add(frame, cone, contact);
        }
        grip.load =
            (0..frame.lines.len()).fold(0.0, |most, line| larger(most, frame.spread(line, &self.accelerations)));
        let error = tolerance * grip.force_size();
        grip.solve(frame, error);
        press.forces.clone_from(&grip.coulomb.forces);
        press.shared_forces.clone_from(&press.forces);
        grip.coulomb.forget(frame.lines.len());
        let acts_alike = |forces: &[f64], line: usize| {
            (dot(frame.coupling_of(line), forces) - dot(frame.coupling_of(line), &press.forces)).abs() <= error
        };
        if grip.solve(frame, error) && (0..frame.lines.len()).all(|line| acts_alike(&grip.coulomb.forces, line)) {
            press.shared_forces.clone_from(&grip.coulomb.forces);
        }
        // That is least only roughly, and in the rescaled units.
        let (rough, relieved) = (&press.shared_forces, &mut grip.coulomb.forces);
        relieved.clone_from(rough);
        let loaded = grip.cones.iter().filter(|cone| rough[cone.normal] > 0.0);
        let lines =
            loaded.flat_map(|cone| [cone.normal].into_iter().chain(cone.tangents().filter(|_| cone.sliding.is_none())));
        press.least_norm.relieve(frame, lines, relieved);
        let is_lawful = |cone: &Cone| match (relieved[cone.normal], cone.sliding) {
            (pressure, None) => {
                pressure >= 0.0 && cone.gather(|line| relieved[line]).length() <= cone.friction * pressure + error
            }
            (pressure, Some(_)) => (pressure - rough[cone.normal]).abs() <= SLIGHT_SHARE * pressure,
        };
        if grip.cones.iter().all(is_lawful) {
            press.shared_forces.clone_from(relieved);
        }
    }

    /// The force of a surface, or the sum of those between two shapes.
    pub fn normal_force(&self, source: Source) -> f64 {
        self.forces.iter().filter(|own| own.0 == source).fold(0.0, |sum, own| sum + own.1)
    }
}

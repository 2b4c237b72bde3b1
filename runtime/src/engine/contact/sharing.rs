//! Where friction leaves the forces open, picks some that will last.

use super::coulomb::{Cone, Coulomb, Problem, largest};
use super::frame::Frame;
use super::grip::Grip;

/// The cones are narrowed by a tenth, a hundredth and so on, down to this power of ten.
const NARROWINGS: usize = 6;

impl Grip {
    /// A solution that has come from the last leaves a new, redundant contact idle. One from nothing has about the least norm.
    pub(super) fn share_load(&mut self, frame: &Frame, tolerance: f64) {
        let Coulomb { forces, slacks, .. } = &self.coulomb;
        let is_idle = |cone: &Cone| forces[cone.normal] == 0.0 && slacks[cone.normal] <= tolerance;
        if core::mem::take(&mut self.may_share) && self.cones.iter().any(is_idle) {
            self.impulses.clone_from(forces);
            self.coulomb.forget(frame.lines.len());
            if !self.refine(frame, tolerance) || largest(&self.coulomb.forces) > 2.0 * largest(&self.impulses) {
                self.go_back(frame);
            }
        }
    }

    /// Nothing decides the direction of friction at the edge of a round cone whose contact the others hold still. So if
    /// narrower cones would hold as well, their forces are taken.
    pub(super) fn recentre(&mut self, frame: &Frame, tolerance: f64) {
        let slips =
            |coulomb: &Coulomb, cone: &Cone, most: f64| cone.gather(|line| coulomb.slacks[line]).length() > most;
        let is_held = |coulomb: &Coulomb, cone: &Cone| {
            cone.count == 2 && cone.sliding.is_none() && !slips(coulomb, cone, tolerance)
        };
        let is_on_edge = |cone: &Cone| {
            let (limit, shear) =
                (cone.friction * self.coulomb.forces[cone.normal], cone.gather(|line| self.coulomb.forces[line]));
            limit > tolerance && shear.length() >= limit - tolerance && is_held(&self.coulomb, cone)
        };
        if self.cones.len() < 2 || !self.cones.iter().any(is_on_edge) {
            return;
        }
        self.impulses.clone_from(&self.coulomb.forces);
        let mut share = 1.0;
        // Those that are held are marked by a friction that is less than the frame's.
        self.cones.iter_mut().filter(|cone| is_held(&self.coulomb, cone)).for_each(|cone| cone.friction *= 0.5);
        let is_narrowed = |cone: &Cone| cone.friction < frame.cones[cone.normal].friction;
        let is_found = (0..NARROWINGS).any(|_| {
            share *= 0.1;
            for cone in self.cones.iter_mut().filter(|cone| is_narrowed(cone)) {
                cone.friction = (1.0 - share) * frame.cones[cone.normal].friction;
            }
            self.coulomb.forces.clone_from(&self.impulses);
            let most = tolerance.min(1e-3 * share * self.load);
            self.refine(frame, tolerance)
                && !self.cones.iter().any(|cone| is_narrowed(cone) && slips(&self.coulomb, cone, most))
        });
        self.cones.iter_mut().for_each(|cone| cone.friction = frame.cones[cone.normal].friction);
        if !is_found {
            self.go_back(frame);
        }
    }

    /// Returns to the solution that was put aside.
    fn go_back(&mut self, frame: &Frame) {
        self.coulomb.forces.clone_from(&self.impulses);
        self.coulomb.evaluate(&Problem {
            coupling: &frame.coupling,
            offsets: &self.offsets,
            cones: &self.cones,
            tolerance: 0.0,
        });
    }
}

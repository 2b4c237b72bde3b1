//! Motion with the closed gaps held shut.

use super::Contacts;
use super::complementarity::Basis;
use super::frame::{Frame, Line};
use super::press::Press;
use crate::engine::accuracy::DEPTHS_PER_BAND;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::linear::dot;
use alloc::vec::Vec;

/// A line whose pivot is over this magnifies no error much.
pub const CLEARLY_INDEPENDENT: f64 = 1e-4;

impl Frame {
    fn hold(&self, lines: impl Iterator<Item = usize>, basis: &mut Basis) {
        basis.clear();
        lines.for_each(|line| basis.push(&self.coupling, self.lines.len(), line));
    }

    /// Like [`Self::hold`], but for a correction. That would magnify the error of the run along a line which nearly depends
    /// on the others, as two points of contact do just before they meet, so such a line is left out.
    pub(super) fn hold_distinct(&self, lines: impl Iterator<Item = usize>, tolerance: f64, basis: &mut Basis) {
        basis.clear();
        for line in lines {
            if basis.rows.is_empty()
                || basis.express(&self.coupling, self.lines.len(), line) > (16.0 * tolerance).min(CLEARLY_INDEPENDENT)
            {
                basis.push(&self.coupling, self.lines.len(), line);
            }
        }
    }

    /// The multipliers that bring `excess` to zero on each line of the basis.
    pub(super) fn cancel(&self, basis: &Basis, excess: impl Fn(usize) -> f64, multipliers: &mut Vec<f64>) {
        multipliers.clear();
        multipliers.resize(self.lines.len(), 0.0);
        basis.rows.iter().for_each(|&line| multipliers[line] = -excess(line));
        basis.solve(multipliers);
    }
}

impl Contacts {
    pub(super) fn build_closed(&mut self, system: &System, t: f64, y: &[f64]) -> bool {
        let is_built = self.frame.build(system, t, y, self.closed.iter().copied());
        if is_built {
            self.frame.hold(0..self.closed.len(), &mut self.press.basis);
        }
        is_built
    }

    /// Whether the loaded touches can be brought to exactly zero without pressing any other into an overlap. If not, they
    /// are held where they are.
    pub(super) fn has_room_to_close(&mut self, world: &World) -> bool {
        let (frame, Press { forces, basis, multipliers, .. }) = (&self.frame, &mut self.press);
        if !forces.iter().any(|&force| force > 0.0) {
            return true;
        }
        frame.hold_distinct((0..forces.len()).filter(|&line| forces[line] > 0.0), world.accuracy.attainable(), basis);
        frame.cancel(basis, |line| frame.lines[line].gap, multipliers);
        self.touches.iter().zip(&frame.lines).enumerate().all(|(index, (touch, line))| {
            let (gap, depth) =
                (line.gap + dot(frame.coupling_of(index), multipliers), touch.reading.depth * line.scale);
            self.sunk[touch.contact.barrier] == 0.0 && (-0.25 * depth..=4.0 * DEPTHS_PER_BAND * depth).contains(&gap)
        })
    }

    /// Adds the contact forces to a flow, and appends their power and the forces themselves.
    #[inline(never)]
    pub fn constrain(&mut self, system: &System, t: f64, y: &[f64], flow: &mut [f64]) {
        let (n, first) = (system.table.coordinates, Self::first_impulse(system));
        if !self.build_closed(system, t, y) {
            return flow[n..2 * n].fill(f64::NAN);
        }
        let (frame, Press { basis, multipliers: forces, .. }) = (&self.frame, &mut self.press);
        frame.cancel(basis, |line| frame.apply(line, &flow[n..]) + frame.lines[line].bias, forces);
        frame.push(forces, &mut flow[n..2 * n]);
        flow[first - 1] = forces.iter().zip(&frame.lines).map(|(force, line)| -force * line.drift).sum();
        flow[first..first + forces.len()].copy_from_slice(forces);
    }

    /// Takes out the drift of a step: the closed gaps go back to their held values, and their rates to zero.
    pub fn project(&mut self, world: &mut World) {
        self.see_forces();
        for is_velocity in [false, true] {
            if !self.frame.build(&world.system, world.t, &world.y, self.closed.iter().copied()) {
                return;
            }
            let (frame, Press { basis, multipliers, .. }) = (&self.frame, &mut self.press);
            let excess = |line: usize| {
                let Line { rate, gap, scale, .. } = frame.lines[line];
                if is_velocity { rate } else { gap - self.allowances[line].gap * scale }
            };
            frame.hold_distinct(0..self.closed.len(), world.accuracy.attainable(), basis);
            frame.cancel(basis, excess, multipliers);
            frame.push(multipliers, if is_velocity { world.velocities_mut() } else { world.positions_mut() });
        }
        if self.press.basis.rows.len() < self.closed.len() {
            self.frame.hold(0..self.closed.len(), &mut self.press.basis);
        }
        self.least_pivot = self.least_pivot.min(self.press.basis.least_pivot());
    }
}

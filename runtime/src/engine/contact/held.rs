//! Motion with the closed gaps held at zero.

use super::Contacts;
use super::complementarity::Basis;
use super::frame::{Frame, Line};
use super::press::Press;
use crate::engine::field::NOISE_GAIN;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::scalar::Ball;
use alloc::vec::Vec;

impl Frame {
    pub(super) fn hold(&self, lines: impl Iterator<Item = usize>, basis: &mut Basis) {
        basis.clear();
        lines.for_each(|line| basis.push(&self.coupling, self.lines.len(), line));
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
    fn build_closed(&mut self, system: &System, t: f64, y: &[f64]) -> bool {
        let is_built = self.frame.build(system, t, y, self.closed.iter().copied());
        if is_built {
            self.frame.hold(0..self.closed.len(), &mut self.press.basis);
        }
        is_built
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

    /// Adds the rounding of the contact forces to that of the flow. It has three sources: the other forces, the
    /// solve, and the last digits of the state, which are tried by changing them.
    pub fn add_noise(&mut self, system: &System, t: f64, y: &[Ball], noise: &mut [f64]) {
        let (n, first, count) = (system.table.coordinates, Self::first_impulse(system), self.closed.len());
        let mut scratch = core::mem::take(&mut self.scratch);
        scratch.resize(3 * noise.len(), 0.0);
        let (point, flows) = scratch.split_at_mut(noise.len());
        let (nudged_flow, flow) = flows.split_at_mut(noise.len());
        for (nudge, flow) in [(2.0, &mut *nudged_flow), (0.0, &mut *flow)] {
            // Thue–Morse signs, so that neighbouring bodies and axes are not all nudged alike.
            for (i, (value, ball)) in point.iter_mut().zip(y).enumerate() {
                *value = ball.centre + ball.radius * if i.count_ones().is_multiple_of(2) { nudge } else { -nudge };
            }
            (system.kernels.flow)(&system.inputs(t, point), flow);
            self.constrain(system, t, point, flow);
        }
        if flow.iter().chain(&*nudged_flow).all(|value| value.is_finite()) {
            let (frame, forces) = (&self.frame, &flow[first..first + count]);
            let least_pivot = self.press.basis.least_pivot();
            for (line, Line { bias, drift, .. }) in frame.lines.iter().enumerate() {
                let coupled: f64 =
                    frame.coupling_of(line).iter().zip(forces).map(|(entry, force)| (entry * force).abs()).sum();
                let load = (coupled + frame.spread(line, &flow[n..]) + bias.abs()) / least_pivot;
                let tried = (nudged_flow[first + line] - forces[line]).abs();
                noise[first + line] =
                    frame.spread(line, &noise[n..]) + NOISE_GAIN * (tried + 4.0 * f64::EPSILON * load);
                noise[first - 1] += noise[first + line] * drift.abs();
            }
            for line in 0..count {
                let force = noise[first + line];
                noise[n..2 * n]
                    .iter_mut()
                    .zip(frame.response(line))
                    .for_each(|(noise, response)| *noise += force * response.abs());
            }
            (n..2 * n).for_each(|i| noise[i] += NOISE_GAIN * (nudged_flow[i] - flow[i]).abs());
        }
        self.scratch = scratch;
    }

    /// Takes out the drift of a step: the closed gaps and their rates go back to zero.
    pub fn project(&mut self, world: &mut World) {
        if self.build_closed(&world.system, world.t, &world.y) {
            let (frame, Press { basis, multipliers, .. }) = (&self.frame, &mut self.press);
            frame.cancel(basis, |line| frame.lines[line].gap, multipliers);
            frame.push(multipliers, world.positions_mut());
        }
        if self.build_closed(&world.system, world.t, &world.y) {
            let (frame, Press { basis, multipliers, .. }) = (&self.frame, &mut self.press);
            frame.cancel(basis, |line| frame.lines[line].rate, multipliers);
            frame.push(multipliers, world.velocities_mut());
        }
    }
}

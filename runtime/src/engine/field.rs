//! The smooth system that is integrated between two instants.

use super::contact::Contacts;
use super::integrator::Field;
use super::world::World;

/// The integrator's error estimate weighs the stages by about this much in all.
const NOISE_GAIN: f64 = 16.0;

/// The moving variables, the ledger's powers, and in contact the contacts' power and forces.
pub struct Motion<'a> {
    pub world: &'a mut World,
    pub contacts: &'a mut Contacts,
}

impl Field for Motion<'_> {
    fn rates(&mut self, t: f64, y: &[f64], rates: &mut [f64]) {
        let system = &self.world.system;
        (system.kernels.flow)(&system.inputs(t, y), rates);
        if !self.contacts.closed().is_empty() {
            self.contacts.constrain(system, t, y, rates);
        }
    }

    fn noise(&mut self, t: f64, y: &[f64], step: f64, noise: &mut [f64]) {
        let World { system, gauges, .. } = &mut *self.world;
        noise.fill(0.0);
        for (noise, ball) in noise.iter_mut().zip(gauges.noise(system, t, y)) {
            *noise = if ball.radius.is_finite() { NOISE_GAIN * ball.radius } else { 0.0 };
        }
        if !self.contacts.closed().is_empty() {
            self.contacts.add_noise(system, t, y, noise);
        }
        let n = system.table.coordinates;
        for i in 0..n {
            noise[i] += step * noise[n + i];
        }
    }
}

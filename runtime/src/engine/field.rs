//! The smooth system that is integrated between two instants.

use super::contact::Contacts;
use super::integrator::Field;
use super::noise::Noise;
use super::sliding::Sliding;
use super::system::System;
use super::world::World;

/// The moving variables, the ledger's powers, and in contact the contacts' power and forces, then the weights of any slides.
pub struct Motion<'a> {
    pub world: &'a World,
    pub contacts: &'a mut Contacts,
    pub sliding: &'a mut Sliding,
    pub noise: &'a mut Noise,
}

impl Motion<'_> {
    /// Whether a gap is held shut or the motion slides, so that the rates are more than the model's flow.
    #[inline]
    pub fn is_held(&self) -> bool {
        !(self.contacts.closed().is_empty() && self.world.system.blend.is_empty())
    }
}

impl Field for Motion<'_> {
    #[inline(always)]
    fn rates(&mut self, t: f64, y: &[f64], rates: &mut [f64]) {
        constrained_flow(&self.world.system, self.contacts, self.sliding, t, y, rates);
    }

    fn noise(&mut self, t: f64, y: &[f64], step: f64, noise: &mut [f64]) {
        let (system, n) = (&self.world.system, self.world.system.table.coordinates);
        self.noise.bound(self.world, t, step, noise);
        let is_coupled = system.table.blocks.len() < n || system.is_constrained();
        if is_coupled || !self.contacts.closed().is_empty() || !system.blend.is_empty() {
            self.noise.add_linked(self.world, noise);
            let changes =
                self.noise.sample(t, y, |t, y, flow| constrained_flow(system, self.contacts, self.sliding, t, y, flow));
            // The bound leaves out the solve with the mass matrix, and the contact forces.
            for block in system.table.blocks.iter().filter(|block| block.len() > 1) {
                block.iter().for_each(|&i| noise[n + i] += changes[n + i]);
            }
            let linked = system.table.linkages.iter().flat_map(|linkage| linkage.coordinates).map(|i| n + i);
            let powers = (system.table.moving..system.flow_length()).filter(|_| system.is_constrained());
            linked.chain(powers).for_each(|i| noise[i] += changes[i]);
            if !self.contacts.closed().is_empty() {
                self.contacts.add_noise(system, changes, noise);
            }
            if !system.blend.is_empty() {
                let weights = self.contacts.integrated(system)..y.len();
                (n..system.table.moving).chain(weights).for_each(|i| noise[i] += changes[i]);
                self.sliding.add_noise(self.world, step, noise);
            }
            (0..n).for_each(|i| noise[i] = noise[i].max(step * noise[n + i]));
        }
        self.noise.deny_near_poles(self.world, t, step, noise);
    }
}

#[inline(always)]
fn constrained_flow(
    system: &System,
    contacts: &mut Contacts,
    sliding: &mut Sliding,
    t: f64,
    y: &[f64],
    rates: &mut [f64],
) {
    if !system.blend.is_empty() {
        return sliding.flow(system, contacts, t, y, rates);
    }
    (system.kernels.flow)(&system.inputs(t, y), rates);
    if !contacts.closed().is_empty() {
        contacts.constrain(system, t, y, rates);
    }
}

//! The present moment of a run.

use super::accuracy::Accuracy;
use super::constraints::Keeper;
use super::gauges::Gauges;
use super::system::{System, bring_inputs_to};
use crate::Energy;
use alloc::{vec, vec::Vec};

#[derive(Clone)]
pub struct World {
    pub system: System,
    pub t: f64,
    /// The moving variables.
    pub y: Vec<f64>,
    pub accuracy: Accuracy,
    pub gauges: Gauges,
    pub keeper: Keeper,
    energies: Vec<f64>,
}

impl World {
    /// `variables` holds every variable. The switches are worked out from them.
    pub fn new(mut system: System, t: f64, variables: &[f64], tolerance: f64) -> Self {
        let table = system.table;
        let (y, discrete) = variables.split_at(table.moving);
        system.take_held(t, y, discrete);
        system.read_rules(t, y);
        Self {
            keeper: Keeper::new(&system, t, y),
            gauges: Gauges::new(&system),
            accuracy: Accuracy::new(tolerance, table.coordinates, y),
            energies: vec![0.0; 3 + table.stores.len()],
            y: y.to_vec(),
            system,
            t,
        }
    }

    pub fn energy(&mut self) -> Energy {
        (self.system.kernels.energies)(&self.system.inputs(self.t, &self.y), &mut self.energies);
        Energy::from_kernel(&self.energies)
    }

    /// Changes one held value.
    #[inline]
    pub fn hold(&mut self, slot: usize, value: f64) {
        self.system.held[slot] = value;
        self.gauges.hold(slot, value);
    }

    /// Appends the moving variables and the held values, with the inputs as they are now.
    pub fn append_to(&self, values: &mut Vec<f64>) {
        values.extend_from_slice(&self.y);
        if !self.system.held.is_empty() {
            let first = values.len();
            values.extend_from_slice(&self.system.held);
            bring_inputs_to(self.system.table, self.t, &mut values[first..]);
        }
    }

    pub fn positions_mut(&mut self) -> &mut [f64] {
        &mut self.y[..self.system.table.coordinates]
    }

    pub fn velocities_mut(&mut self) -> &mut [f64] {
        let n = self.system.table.coordinates;
        &mut self.y[n..2 * n]
    }
}

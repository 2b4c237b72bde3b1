//! Works out what a record does not store: contact forces and outputs.

use super::contact::{Contact, Frame, Press};
use super::record::{Record, Source};
use super::system::System;
use crate::Error;
use crate::kernel::Inputs;
use alloc::{vec, vec::Vec};

/// Reads one time of a record after another.
pub struct Reader<'a> {
    record: &'a Record,
    system: System,
    t: f64,
    values: Vec<f64>,
    frame: Frame,
    press: Press,
    contacts: &'a [Contact],
    /// The accelerations, then each barrier's force.
    loads: Vec<f64>,
    outputs: Vec<f64>,
}

impl<'a> Reader<'a> {
    /// A reader that has yet to [`seek`](Self::seek).
    pub fn new(record: &'a Record) -> Self {
        let system = record.system.clone();
        Self {
            record,
            t: record.start_time,
            values: vec![0.0; record.width()],
            frame: Frame::new(&system),
            press: Press::new(&system),
            contacts: &[],
            loads: vec![0.0; system.table.coordinates + system.barriers.len()],
            outputs: vec![0.0; system.table.outputs.len()],
            system,
        }
    }

    /// Moves to a time of the run.
    pub fn seek(&mut self, t: f64) -> Result<(), Error> {
        let record = self.record;
        let epoch = record
            .write_at(t, &mut self.values)
            .ok_or_else(|| Error::outside(t, record.start_time, record.end_time))?;
        self.system.held.copy_from_slice(&self.values[record.table().moving..]);
        (self.t, self.contacts) = (t, &record.contacts[record.epochs[epoch].clone()]);
        Ok(())
    }

    /// The variables.
    pub fn variables(&self) -> &[f64] {
        &self.values[..self.system.table.variables.len()]
    }

    /// The outputs, with the contact forces acting.
    pub fn outputs(&mut self) -> &[f64] {
        if !self.outputs.is_empty() {
            self.load();
            (self.system.kernels.observe)(
                &Inputs { extra: &self.loads, ..self.system.inputs(self.t, &self.values) },
                &mut self.outputs,
            );
        }
        &self.outputs
    }

    /// Moves to a time, and writes the numbers of the figures there. Says whether the time is in the run.
    pub(super) fn write_figures(&mut self, t: f64, numbers: &mut [f64]) -> bool {
        if self.seek(t).is_err() {
            return false;
        }
        self.load();
        (self.system.kernels.figures)(&Inputs { extra: &self.loads, ..self.system.inputs(t, &self.values) }, numbers);
        true
    }

    /// The force of a surface, or the sum of those between two shapes.
    pub fn reaction(&mut self, name: &str) -> Result<f64, Error> {
        let table = self.system.table;
        let body = |name: &str| {
            let names = table.bodies.iter().map(|body| body.name);
            names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("colliding body", name, names))
        };
        let source = if let Some((a, b)) = name.split_once('/') {
            let (a, b) = (body(a)?, body(b)?);
            Source::Pair([a.min(b), a.max(b)])
        } else {
            let names = table.surfaces.iter().map(|surface| surface.name);
            Source::Surface(
                names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("surface", name, names))?,
            )
        };
        self.load();
        let forces = self.system.barriers.iter().zip(&self.loads[table.coordinates..]);
        Ok(forces.filter(|(barrier, _)| barrier.source == source).fold(0.0, |sum, (_, force)| sum + force))
    }

    fn load(&mut self) {
        let Self { system, frame, press, values, .. } = self;
        let (accelerations, forces) = self.loads.split_at_mut(system.table.coordinates);
        press.accelerate(system, self.t, values);
        accelerations.copy_from_slice(press.accelerations());
        forces.fill(0.0);
        press.is_resting.clear();
        press.is_resting.resize(self.contacts.len(), true);
        frame.forget_mass();
        // The interpolant leaves the gaps by the tolerance, which redundant ones must be allowed to disagree by.
        let tolerance = 1e3 * self.record.tolerance;
        if !self.contacts.is_empty() && frame.build(system, self.t, values, self.contacts.iter().copied()) {
            press.solve(frame, accelerations, tolerance);
            frame.push(&press.forces, accelerations);
            for ((contact, line), force) in self.contacts.iter().zip(&frame.lines).zip(&press.shared_forces) {
                forces[contact.barrier] += force * line.scale;
            }
        }
    }
}

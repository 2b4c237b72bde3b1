//! Works out what a record does not store: contact forces, reactions, outputs, energies and figures.

use super::constraints::Linkages;
use super::contact::{Contact, Loads};
use super::record::{Checkpoint, Record, Source};
use super::sliding::Replay;
use super::system::System;
use crate::kernel::Inputs;
use crate::{Energy, Error};
use alloc::{vec, vec::Vec};

/// Reads one time of a record after another.
pub struct Reader<'a> {
    record: &'a Record,
    system: System,
    t: f64,
    values: Vec<f64>,
    contact_loads: Loads,
    contacts: &'a [Contact],
    replay: Replay,
    linkages: Linkages,
    resultants: Vec<f64>,
    /// The accelerations, each surface's force, then each constraint's.
    loads: Vec<f64>,
    outputs: Vec<f64>,
    energies: Vec<f64>,
}

/// How a surface, a pair of shapes or a switch holds the motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// A lasting contact that does not slide against friction.
    Contact,
    /// One that does.
    Slipping,
    /// The motion stays on the surface of a switch.
    Switch,
}

impl<'a> Reader<'a> {
    /// A reader that has yet to [`seek`](Self::seek).
    pub fn new(record: &'a Record) -> Self {
        let system = record.system.clone();
        Self {
            record,
            t: record.start_time,
            values: vec![0.0; record.width()],
            contact_loads: Loads::new(&system),
            contacts: &[],
            replay: Replay::default(),
            loads: vec![0.0; system.table.coordinates + system.table.surfaces.len() + system.table.constraints.len()],
            linkages: Linkages::new(system.table),
            resultants: vec![0.0; system.table.coordinates],
            outputs: vec![0.0; system.table.outputs.len()],
            energies: Vec::new(),
            system,
        }
    }

    /// Moves to a time of the run.
    pub fn seek(&mut self, t: f64) -> Result<(), Error> {
        let record = self.record;
        let epoch = record.write_at(t, &mut self.values).ok_or_else(|| record.unknown_time(t))?;
        self.system.held.copy_from_slice(&self.values[record.table().moving..]);
        record.write_blend(t, &mut self.system.blend);
        (self.t, self.contacts) = (t, &record.contacts[record.epochs[epoch].clone()]);
        Ok(())
    }

    /// Moves to a checkpoint, which may be on either side of an event.
    pub fn stand_at(&mut self, checkpoint: &Checkpoint<'_>) {
        let record = self.record;
        let epoch = record.steps.get(checkpoint.step).map_or(record.epochs.len() - 1, |step| step.epoch);
        record.blends.write(checkpoint.step, &mut self.system.blend);
        self.contacts = &record.contacts[record.epochs[epoch].clone()];
        self.suppose(checkpoint.time, checkpoint.values);
    }

    /// Takes a time and the values of a moment, which the run need not have passed through. The contacts stay as they are.
    pub fn suppose(&mut self, t: f64, values: &[f64]) {
        self.t = t;
        self.values.copy_from_slice(values);
        self.system.held.copy_from_slice(&values[self.system.table.moving..]);
    }

    /// The variables and then the outputs at a time, or nothing if that is outside the run.
    pub fn row(&mut self, t: f64) -> Vec<f64> {
        let mut row = Vec::new();
        if self.seek(t).is_ok() {
            row.extend_from_slice(self.variables());
            row.extend_from_slice(self.outputs());
        }
        row
    }

    /// The variables.
    pub fn variables(&self) -> &[f64] {
        &self.values[..self.system.table.variables.len()]
    }

    /// The outputs, with the contact forces acting.
    pub fn outputs(&mut self) -> &[f64] {
        let mut outputs = core::mem::take(&mut self.outputs);
        self.observe(&mut outputs, &mut []);
        self.outputs = outputs;
        &self.outputs
    }

    /// The largest acceleration or force.
    pub(super) fn largest_load(&mut self) -> f64 {
        self.load();
        self.loads.iter().fold(0.0, |largest, load| load.abs().max(largest))
    }

    /// Writes the outputs and the numbers of the figures, each unless there is no room for them.
    pub fn observe(&mut self, outputs: &mut [f64], figures: &mut [f64]) {
        if self.system.table.shows_loads {
            self.load();
        }
        let inputs = Inputs { extra: &self.loads, ..self.system.inputs(self.t, &self.values) };
        for (kernel, out) in [(self.system.kernels.observe, outputs), (self.system.kernels.figures, figures)] {
            if !out.is_empty() {
                kernel(&inputs, out);
            }
        }
    }

    /// The energy.
    pub fn energy(&mut self) -> Energy {
        self.record.energy(self.t, &self.values, &mut self.energies)
    }

    /// What holds the motion. A pair of shapes is listed for each of its points.
    pub fn holds(&self) -> impl Iterator<Item = (Source, Hold)> {
        let contacts = self.contacts.iter().map(|contact| {
            let hold = if contact.slips { Hold::Slipping } else { Hold::Contact };
            (self.system.barriers.source(contact.barrier), hold)
        });
        contacts.chain(self.system.blend.slides.iter().map(|slide| (Source::Switch(slide.switch), Hold::Switch)))
    }

    /// The force of a surface or a constraint, or the sum of those between two shapes.
    pub fn reaction(&mut self, name: &str) -> Result<f64, Error> {
        let table = self.system.table;
        if let Some(index) = table.constraints.iter().position(|own| own.name == name && !own.implied) {
            self.load();
            return Ok(self.loads[table.coordinates + table.surfaces.len() + index]);
        }
        let body = |name: &str| {
            let names = table.bodies.iter().map(|body| body.name);
            names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("colliding body", name, names))
        };
        let source = if let Some((a, b)) = name.split_once('/') {
            let (a, b) = (body(a)?, body(b)?);
            Source::Pair([a.min(b), a.max(b)])
        } else {
            let names = table.surfaces.iter().map(|surface| surface.name);
            let constraints = table.constraints.iter().filter(|own| !own.implied).map(|own| own.name);
            let kind = if table.constraints.is_empty() { "surface" } else { "surface or constraint" };
            let surface = names.clone().position(|known| known == name);
            Source::Surface(surface.ok_or_else(|| Error::unknown(kind, name, names.chain(constraints)))?)
        };
        self.load();
        Ok(self.contact_loads.normal_force(source))
    }

    fn weigh_slides(&mut self) {
        let Self { record, system, t, values, contact_loads, contacts, replay, .. } = self;
        if contacts.is_empty() || system.blend.is_empty() {
            return replay.weigh(system, *t, values);
        }
        replay.weigh_in_contact(system, *t, values, |system, accelerations| {
            contact_loads.find(system, *t, values, contacts, record.tolerance);
            accelerations.copy_from_slice(&contact_loads.accelerations);
        });
    }

    fn load(&mut self) {
        self.weigh_slides();
        self.contact_loads.find(&self.system, self.t, &self.values, self.contacts, self.record.tolerance);
        let (accelerations, forces) = self.loads.split_at_mut(self.system.table.coordinates);
        let (forces, reactions) = forces.split_at_mut(self.system.table.surfaces.len());
        accelerations.copy_from_slice(&self.contact_loads.accelerations);
        for (surface, force) in forces.iter_mut().enumerate() {
            *force = self.contact_loads.normal_force(Source::Surface(surface));
        }
        if self.system.is_constrained() {
            let inputs = Inputs { extra: accelerations, ..self.system.inputs(self.t, &self.values) };
            Replay::blend(&self.system, self.system.kernels.resultants, &inputs, &mut self.resultants);
            self.resultants.iter_mut().zip(&self.contact_loads.generalized).for_each(|(sum, contact)| *sum -= contact);
            self.linkages.solver_at(&self.system, &inputs).share(&self.resultants, reactions);
        }
    }
}

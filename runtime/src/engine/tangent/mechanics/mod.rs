//! The laws that a run has obeyed, on numbers with slopes.
//!
//! The run itself has decided which gaps are closed, which contacts stick and which switches hold the motion. What is
//! left is smooth, and takes only linear equations.

mod factors;
mod filippov;
mod impacts;
mod mobility;
mod projection;
mod rows;

pub use projection::Movable;

use super::JetKernels;
use super::point::At;
use crate::engine::contact::{Contact, Contacts};
use crate::engine::geometry::Vector;
use crate::engine::sliding::Blend;
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::scalar::{Jet, Scalar};
use crate::table::Table;
use alloc::{vec, vec::Vec};
use filippov::Corners;
use mobility::{Equation, Mobility};
use rows::Rows;

/// What holds the motion between two instants.
#[derive(Clone, Default)]
pub struct Regime {
    pub closed: Vec<Contact>,
    pub blend: Blend,
    /// A slip under this speed has no direction of its own.
    pub still: f64,
}

impl Regime {
    pub fn of(system: &System, contacts: &Contacts, still: f64) -> Self {
        Self { closed: contacts.closed().to_vec(), blend: system.blend.clone(), still }
    }

    #[inline]
    pub fn is_free(&self) -> bool {
        self.closed.is_empty() && self.blend.is_empty()
    }

    /// Whether the same gaps are closed and stick or slide as they did, and the same switches hold the motion.
    pub fn has_same_holds(&self, other: &Self) -> bool {
        let goes_on = |own: &Contact| match (own.sliding(), other.find(own).map(Contact::sliding)) {
            (Some(was), Some(Some(now))) => was.dot(now) > 0.5,
            (was, now) => now == Some(was),
        };
        self.closed.len() == other.closed.len()
            && self.closed.iter().all(goes_on)
            && self.blend.members == other.blend.members
    }

    /// The same gap, if it is closed.
    pub fn find(&self, contact: &Contact) -> Option<&Contact> {
        self.closed.iter().find(|own| own.is_same_gap(contact))
    }
}

/// The forces of one closed gap.
#[derive(Clone, Copy)]
pub struct Load {
    pub normal: Jet,
    /// While it sticks, how much more friction it could bear.
    pub margin: Jet,
}

#[derive(Clone)]
pub struct Mechanics {
    pub table: &'static Table,
    pub kernels: JetKernels,
    pub rows: Rows,
    pub mobility: Mobility,
    pub corners: Corners,
    /// For each closed gap its first equation, how many it has, and its friction.
    holds: Vec<([usize; 2], Jet)>,
    gauges: Vec<Jet>,
}

pub fn level(vector: Vector) -> Vector<Jet> {
    Vector { x: Jet::constant(vector.x), y: Jet::constant(vector.y) }
}

impl Mechanics {
    pub fn new(system: &System, kernels: JetKernels) -> Self {
        let table = system.table;
        Self {
            rows: Rows::new(table, kernels, system.barriers.clone()),
            mobility: Mobility::new(table),
            corners: Corners::default(),
            holds: Vec::new(),
            gauges: vec![Jet::ZERO; table.gauges.len()],
            table,
            kernels,
        }
    }

    /// Writes the rates, and then the powers of the free flow.
    #[inline]
    pub fn flow(&mut self, regime: &Regime, at: At<'_>, rates: &mut [Jet]) {
        if regime.is_free() {
            return (self.kernels.flow)(&at.inputs(), rates);
        }
        self.hold(regime, at);
        if regime.blend.is_empty() {
            (self.kernels.flow)(&at.inputs(), rates);
        } else {
            self.blend(&regime.blend, at, rates);
        }
        self.constrain(rates);
    }

    pub fn gauge(&mut self, at: At<'_>, gauge: usize) -> Jet {
        (self.kernels.values)(&Inputs { group: self.table.gauges[gauge].group, ..at.inputs() }, &mut self.gauges);
        self.gauges[gauge]
    }

    fn begin(&mut self) {
        self.rows.forget();
        self.mobility.equations.clear();
        self.holds.clear();
    }

    /// Gets ready to hold these gaps shut, with the constraints that the flow keeps.
    fn hold(&mut self, Regime { closed, still, .. }: &Regime, at: At<'_>) {
        self.begin();
        if !closed.is_empty() {
            closed.iter().for_each(|contact| self.add_contact(at, contact, *still));
            let thresholds = &at.held[self.table.first_threshold()..];
            self.mobility.keep_constraints(&mut self.rows, at, |own| thresholds[own].value < 1.0);
            self.mobility.factor(&mut self.rows, at);
        }
    }

    fn add_contact(&mut self, at: At<'_>, contact: &Contact, still: f64) {
        let (rows, equations) = (&mut self.rows, &mut self.mobility.equations);
        let (first, normal, [_, friction]) =
            (equations.len(), rows.of_contact(at, contact, None), rows.rule(at, contact));
        equations.push(Equation::holding(normal));
        match contact.sliding() {
            _ if friction.value == 0.0 || rows.components(contact) == 0 => {}
            None => equations.extend(
                (0..rows.components(contact)).map(|own| Equation::holding(rows.of_contact(at, contact, Some(own)))),
            ),
            Some(known) => {
                let direction = if rows.components(contact) == 2 {
                    onward(rows.slip(at, contact), known, still)
                } else {
                    level(known)
                };
                let drag = rows.of_slip(at, contact, direction);
                equations[first].push = rows.combine([(Jet::ONE, normal), (-friction, drag)]);
            }
        }
        self.holds.push(([first, equations.len() - first], friction));
    }

    /// Adds the forces of the gaps that are held to a flow, which keeps the constraints already.
    fn constrain(&mut self, rates: &mut [Jet]) {
        if !self.holds.is_empty() {
            let (rows, n) = (&self.rows, self.table.coordinates);
            let excess = |_, own: &Equation, accelerations: &[Jet]| match own.weight {
                Some(_) => Jet::ZERO,
                None => rows.apply(own.row, accelerations) + own.row.bias,
            };
            self.mobility.cancel(excess, &mut rates[n..2 * n]);
        }
    }

    /// That of a closed gap in the last flow.
    pub fn load(&self, gap: usize) -> Load {
        let ([first, count], friction) = self.holds[gap];
        let forces = &self.mobility.multipliers[first..][..count];
        let shear = forces[1..].iter().fold(Jet::ZERO, |sum, force| sum + force.square()).sqrt();
        Load { normal: forces[0], margin: friction * forces[0] - shear }
    }

    /// Writes the accelerations, then each surface's force and each constraint's, as the outputs read them.
    pub fn write_loads(&mut self, regime: &Regime, at: At<'_>, loads: &mut Vec<Jet>) {
        let (table, n, mut rates) = (self.table, self.table.coordinates, vec![Jet::ZERO; self.table.flow_length()]);
        self.flow(regime, at, &mut rates);
        loads.clear();
        loads.extend_from_slice(&rates[n..2 * n]);
        loads.resize(n + table.surfaces.len() + table.constraints.len(), Jet::ZERO);
        for (gap, contact) in regime.closed.iter().enumerate().filter(|own| own.1.barrier < table.surfaces.len()) {
            loads[n + contact.barrier] = self.load(gap).normal;
        }
        if !table.constraints.is_empty() {
            let mut resultants = vec![Jet::ZERO; n];
            self.corners.mix(&regime.blend, table, self.kernels.resultants, at, &rates[n..2 * n], &mut resultants);
            let forces = self.mobility.equations.iter().zip(&self.mobility.multipliers);
            for (own, &force) in forces.filter(|own| !regime.closed.is_empty() && own.0.weight.is_none()) {
                self.rows
                    .entries(own.push)
                    .iter()
                    .for_each(|&(i, entry)| resultants[i] = resultants[i] - force * entry);
            }
            self.share(at, resultants, &mut loads[n + table.surfaces.len()..]);
        }
    }

    /// Finds reactions with Jᵀλ = `resultants`.
    fn share(&mut self, at: At<'_>, mut resultants: Vec<Jet>, reactions: &mut [Jet]) {
        self.begin();
        let applying: Vec<usize> =
            (0..reactions.len()).filter(|&own| self.rows.of_constraint(at, own).1 > 0.0).collect();
        self.mobility.keep_constraints(&mut self.rows, at, |_| true);
        self.mobility.factor(&mut self.rows, at);
        self.mobility.respond(&mut self.rows, at, &mut resultants);
        self.mobility.cancel(|_, own, x| self.rows.apply(own.row, x), &mut resultants);
        applying.into_iter().zip(&self.mobility.multipliers).for_each(|(own, &force)| reactions[own] = -force);
    }
}

/// The direction of a slip on a round cone. Where it has just begun or ended, that is the one which is `known`.
fn onward(slip: Vector<Jet>, known: Vector, still: f64) -> Vector<Jet> {
    let (ahead, speed) = (slip.dot(level(known)).value, slip.length());
    if speed.value > still { slip.times(speed.recip().scaled(ahead.signum())) } else { level(known) }
}

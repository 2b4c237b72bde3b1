//! The rows of gaps, slips and constraints at one point.

use crate::engine::barriers::Barriers;
use crate::engine::contact::Contact;
use crate::engine::geometry::{Motion, Pose, Vector};
use crate::engine::tangent::JetKernels;
use crate::engine::tangent::point::At;
use crate::kernel::Inputs;
use crate::scalar::Jet;
use crate::table::{Gauge, Table};
use alloc::{vec, vec::Vec};

/// A function g with ġ = J q̇ + drift and g̈ = J q̈ + bias. For a slip, ġ is the slip itself.
#[derive(Clone, Copy)]
pub struct Row {
    pub value: Jet,
    pub drift: Jet,
    pub bias: Jet,
    entries: [usize; 2],
}

#[derive(Clone)]
pub struct Rows {
    pub table: &'static Table,
    pub kernels: JetKernels,
    pub barriers: Barriers,
    /// The columns and values of each J. A column may come twice.
    entries: Vec<(usize, Jet)>,
    gauges: Vec<Jet>,
    constraints: Vec<Jet>,
    rules: Vec<Jet>,
    /// The stamp at which each group was last evaluated, then the constraints, then the rules.
    marks: Vec<u64>,
    stamp: u64,
}

impl Rows {
    pub fn new(table: &'static Table, kernels: JetKernels, barriers: Barriers) -> Self {
        Self {
            entries: Vec::new(),
            gauges: vec![Jet::ZERO; table.rows],
            constraints: vec![Jet::ZERO; table.room.rows],
            rules: vec![Jet::ZERO; 3 * (table.surfaces.len() + table.collisions.len()) + table.switches.len()],
            marks: vec![0; table.groups.len() + 2],
            stamp: 1,
            table,
            kernels,
            barriers,
        }
    }

    /// Says that what follows is at another point.
    pub fn forget(&mut self) {
        self.entries.clear();
        self.stamp += 1;
    }

    fn is_stale(&mut self, mark: usize) -> bool {
        core::mem::replace(&mut self.marks[mark], self.stamp) != self.stamp
    }

    pub fn entries(&self, row: Row) -> &[(usize, Jet)] {
        &self.entries[row.entries[0]..row.entries[1]]
    }

    /// J x.
    pub fn apply(&self, row: Row, x: &[Jet]) -> Jet {
        self.entries(row).iter().fold(Jet::ZERO, |sum, &(i, entry)| sum + entry * x[i])
    }

    /// ġ.
    pub fn rate(&self, row: Row, at: At<'_>) -> Jet {
        self.apply(row, &at.y[self.table.coordinates..]) + row.drift
    }

    /// Σ |Jᵢ xᵢ|.
    pub fn spread(&self, row: Row, x: impl Fn(usize) -> f64) -> f64 {
        self.entries(row).iter().map(|&(i, entry)| (entry.value * x(i)).abs()).sum()
    }

    fn empty(&self) -> Row {
        Row { value: Jet::ZERO, drift: Jet::ZERO, bias: Jet::ZERO, entries: [self.entries.len(); 2] }
    }

    /// Σ factor · row.
    pub fn combine(&mut self, terms: impl IntoIterator<Item = (Jet, Row)>) -> Row {
        let mut sum = self.empty();
        for (factor, row) in terms {
            (sum.drift, sum.bias) = (sum.drift + factor * row.drift, sum.bias + factor * row.bias);
            for index in row.entries[0]..row.entries[1] {
                self.entries.push((self.entries[index].0, factor * self.entries[index].1));
            }
        }
        Row { entries: [sum.entries[0], self.entries.len()], ..sum }
    }

    fn evaluate(&mut self, at: At<'_>, gauge: &Gauge) -> &[Jet] {
        if self.is_stale(gauge.group) {
            (self.kernels.rows)(&Inputs { group: gauge.group, ..at.inputs() }, &mut self.gauges);
        }
        &self.gauges[gauge.row..][..3 + gauge.columns.len()]
    }

    /// Adds a gauge's row times `factor` to the newest row.
    fn chain(&mut self, at: At<'_>, gauge: &Gauge, factor: Jet, row: &mut Row) {
        self.evaluate(at, gauge);
        let own = &self.gauges[gauge.row..];
        (row.drift, row.bias) = (row.drift + factor * own[1], row.bias + factor * own[2]);
        self.entries.extend(gauge.columns.iter().zip(&own[3..]).map(|(&i, &entry)| (i, factor * entry)));
        row.entries[1] = self.entries.len();
    }

    pub fn motion(&mut self, at: At<'_>, body: usize) -> Motion<Jet> {
        let table = self.table;
        let [x, y, angle] = [0, 1, 2].map(|axis| {
            let gauge = &table.gauges[table.body_gauge(body) + axis];
            let own = self.evaluate(at, gauge);
            let terms = gauge.columns.iter().zip(&own[3..]);
            [own[0], terms.fold(own[1], |sum, (&i, &entry)| sum + entry * at.y[table.coordinates + i])]
        });
        let pose = Pose::new([x[0], y[0], angle[0]], !at.constants.shapes[body].is_disc());
        Motion { pose, velocity: Vector { x: x[1], y: y[1] }, spin: angle[1] }
    }

    /// That of a contact's gap, or of one component of its slip.
    pub fn of_contact(&mut self, at: At<'_>, contact: &Contact, slip: Option<usize>) -> Row {
        let (table, mut row) = (self.table, self.empty());
        let (Some(bodies), Some(feature)) = (self.barriers.bodies(contact.barrier), contact.feature) else {
            let gauge = slip.map_or(&table.gauges[contact.barrier], |own| &table.surfaces[contact.barrier].slip[own]);
            self.chain(at, gauge, Jet::ONE, &mut row);
            return Row { value: self.gauges[gauge.row], ..row };
        };
        let (motions, shapes) =
            (bodies.map(|body| self.motion(at, body)), bodies.map(|body| &at.constants.shapes[body]));
        let gap = if slip.is_some() { feature.slip(shapes, &motions) } else { feature.gap(shapes, &motions) };
        (row.value, row.bias) = (gap.value, gap.bias);
        for (body, gradient) in bodies.into_iter().zip(gap.gradient) {
            for (gauge, factor) in table.gauges[table.body_gauge(body)..].iter().zip(gradient) {
                self.chain(at, gauge, factor, &mut row);
            }
        }
        row
    }

    /// A contact's slip along a direction.
    pub fn of_slip(&mut self, at: At<'_>, contact: &Contact, direction: Vector<Jet>) -> Row {
        let first = (direction.x, self.of_contact(at, contact, Some(0)));
        let second = (self.components(contact) == 2).then(|| (direction.y, self.of_contact(at, contact, Some(1))));
        self.combine([first].into_iter().chain(second))
    }

    /// How many its slip has.
    pub fn components(&self, contact: &Contact) -> usize {
        self.table.surfaces.get(contact.barrier).map_or(1, |surface| surface.slip.len())
    }

    pub fn slip(&mut self, at: At<'_>, contact: &Contact) -> Vector<Jet> {
        let [x, y] = [0, 1].map(|component| {
            let row = (component < self.components(contact)).then(|| self.of_contact(at, contact, Some(component)));
            row.map_or(Jet::ZERO, |row| self.rate(row, at))
        });
        Vector { x, y }
    }

    /// With its weight ρ, which is zero while it does not apply. Its bias is not known.
    pub fn of_constraint(&mut self, at: At<'_>, constraint: usize) -> (Row, f64) {
        if self.is_stale(self.marks.len() - 2) {
            (self.kernels.constraints)(&at.inputs(), &mut self.constraints);
        }
        let (first, described) = (self.entries.len(), &self.table.constraints[constraint]);
        let own = &self.constraints[described.row..];
        self.entries.extend(described.columns.iter().copied().zip(own[3..].iter().copied()));
        (Row { value: own[0], drift: own[1], bias: Jet::ZERO, entries: [first, self.entries.len()] }, own[2].value)
    }

    /// A contact's restitution and friction.
    pub fn rule(&mut self, at: At<'_>, contact: &Contact) -> [Jet; 2] {
        if self.is_stale(self.marks.len() - 1) {
            (self.kernels.rules)(&at.inputs(), &mut self.rules);
        }
        [1, 2].map(|offset| self.rules[3 * self.barriers.rule(contact.barrier) + offset])
    }
}

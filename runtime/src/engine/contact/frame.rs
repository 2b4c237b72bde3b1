//! The rows of the gaps of one island at one state, and how they act on each other through the mass matrix.
//!
//! Each gap is rescaled so that J M⁻¹Jᵀ = 1, and its slip by the same factor. The solvers then need not know in what
//! units it was written.

use super::Contact;
use super::coulomb::Cone;
use crate::engine::geometry::{Motion, ORIGIN, Pose, Vector};
use crate::engine::inertia::Inertia;
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::math::{larger, sqrt};
use crate::table::{Gauge, Row};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A line is locked if constraints leave it under this share of the mobility that it would have without them.
const LOCKED_SHARE: f64 = 1e-14;

/// One rescaled gap φ, with φ̇ = J q̇ + drift and φ̈ = J q̈ + bias. For a component of a slip, that component is φ̇.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The rescaled gap over the written one, and so also the written gap's force over the rescaled one's.
    pub scale: f64,
    pub gap: f64,
    pub rate: f64,
    pub drift: f64,
    pub bias: f64,
    /// What moving surfaces and constraints put in, for each unit of its force.
    pub power: f64,
    entries: Range<usize>,
    responses: Range<usize>,
}

#[derive(Clone)]
pub struct Frame {
    /// One for each contact, and then the components of their slips.
    pub lines: Vec<Line>,
    /// One for each contact.
    pub cones: Vec<Cone>,
    /// J M⁻¹Jᵀ, row after row.
    pub coupling: Vec<f64>,
    pub inertia: Inertia,
    /// The columns and values of each J and of each M⁻¹Jᵀ. A column may come twice.
    entries: Vec<(usize, f64)>,
    responses: Vec<(usize, f64)>,
    /// One number for each coordinate. They are zero between calls.
    scratch: Vec<f64>,
    rows: Vec<f64>,
    /// That of each body, with its stamp.
    motions: Vec<(u64, Motion)>,
    /// Whether no force on one coordinate moves another.
    is_diagonal: bool,
    rules: Vec<f64>,
    are_rules_current: bool,
    /// What is marked with the present stamp is up to date: the rows of a group, or a cluster's part of a response.
    group_marks: Vec<u64>,
    cluster_marks: Vec<u64>,
    state_stamp: u64,
    line_stamp: u64,
}

impl Frame {
    pub fn new(system: &System) -> Self {
        let table = system.table;
        Self {
            lines: Vec::new(),
            cones: Vec::new(),
            coupling: Vec::new(),
            inertia: Inertia::new(system),
            entries: Vec::new(),
            responses: Vec::new(),
            scratch: vec![0.0; table.coordinates],
            rows: vec![0.0; table.rows],
            motions: vec![
                (0, Motion { pose: Pose::new([0.0; 3], false), velocity: ORIGIN, spin: 0.0 });
                table.bodies.len()
            ],
            is_diagonal: table.blocks.len() == table.coordinates && !system.is_constrained(),
            rules: vec![0.0; system.rules.len()],
            are_rules_current: false,
            group_marks: vec![0; table.groups.len()],
            cluster_marks: vec![0; table.coordinates],
            state_stamp: 1,
            line_stamp: 0,
        }
    }

    pub fn reserve(&mut self, lines: usize) {
        self.lines.reserve(lines);
        self.cones.reserve(lines);
        self.coupling.reserve(lines * lines);
        // Each of the six numbers that place a pair may read every coordinate.
        self.entries.reserve(6 * lines * self.scratch.len());
        self.responses.reserve(lines * self.scratch.len());
    }

    /// Says that a held value has changed.
    pub fn forget_mass(&mut self) {
        self.inertia.forget();
        self.are_rules_current = false;
    }

    /// Says that the velocities have changed, or the positions by no more than the tolerance.
    pub fn forget_rows(&mut self) {
        self.state_stamp += 1;
    }

    /// Moves to a state, and says whether the mass matrix is definite there.
    #[inline]
    pub fn move_to(&mut self, system: &System, t: f64, y: &[f64]) -> bool {
        self.forget_rows();
        self.are_rules_current &= system.table.steady_friction;
        self.inertia.update(system, &system.inputs(t, y))
    }

    /// Says whether every line is finite.
    pub fn build(
        &mut self,
        system: &System,
        t: f64,
        y: &[f64],
        contacts: impl Iterator<Item = Contact> + Clone,
    ) -> bool {
        let inputs = system.inputs(t, y);
        if !core::mem::replace(&mut self.are_rules_current, true) {
            (system.kernels.rules)(&inputs, &mut self.rules);
        }
        self.lines.clear();
        self.cones.clear();
        self.entries.clear();
        self.responses.clear();
        for contact in contacts.clone() {
            self.add_line(system, &inputs, &contact, None);
        }
        for (normal, contact) in contacts.enumerate() {
            let (friction, first) = (self.rules[3 * system.barriers.rule(contact.barrier) + 2], self.lines.len());
            let count = match system.table.surfaces.get(contact.barrier) {
                _ if friction == 0.0 && system.table.steady_friction => 0,
                Some(surface) => surface.slip.len(),
                None => 1,
            };
            (0..count).for_each(|component| self.add_line(system, &inputs, &contact, Some((normal, component))));
            self.cones.push(Cone { normal, first, count, friction, sliding: None });
        }
        self.couple();
        self.lines.iter().all(|line| (line.gap + line.rate + line.bias).is_finite())
    }

    fn couple(&mut self) {
        let count = self.lines.len();
        self.coupling.resize(count * count, 0.0);
        for j in 0..count {
            let response = &self.responses[self.lines[j].responses.clone()];
            response.iter().for_each(|&(i, entry)| self.scratch[i] += entry);
            for i in j..count {
                let entry = self.apply(i, &self.scratch);
                (self.coupling[i * count + j], self.coupling[j * count + i]) = (entry, entry);
            }
            response.iter().for_each(|&(i, _)| self.scratch[i] = 0.0);
        }
    }

    /// Whether any of its contacts has friction.
    #[inline]
    pub fn is_rough(&self) -> bool {
        self.lines.len() > self.cones.len()
    }

    /// J x for one line.
    #[inline]
    pub fn apply(&self, line: usize, x: &[f64]) -> f64 {
        self.entries[self.lines[line].entries.clone()].iter().map(|&(i, slope)| slope * x[i]).sum()
    }

    /// φ̈ of one line.
    #[inline]
    pub fn acceleration(&self, line: usize, accelerations: &[f64]) -> f64 {
        self.apply(line, accelerations) + self.lines[line].bias
    }

    /// Σ |Jᵢ xᵢ| for one line: the size of what may have cancelled in J x.
    #[inline]
    pub fn spread(&self, line: usize, x: &[f64]) -> f64 {
        self.entries[self.lines[line].entries.clone()].iter().map(|&(i, slope)| (slope * x[i]).abs()).sum()
    }

    /// The coordinates that one line acts on.
    #[inline]
    pub fn columns(&self, line: usize) -> impl Iterator<Item = usize> {
        self.entries[self.lines[line].entries.clone()].iter().map(|entry| entry.0)
    }

    /// Adds M⁻¹Jᵀλ to `x`.
    #[inline]
    pub fn push(&self, multipliers: &[f64], x: &mut [f64]) {
        for (line, &multiplier) in multipliers.iter().enumerate().filter(|(_, multiplier)| **multiplier != 0.0) {
            self.response(line).iter().for_each(|&(i, response)| x[i] += multiplier * response);
        }
    }

    /// Adds Jᵀλ to `x`.
    pub fn add_forces(&self, multipliers: &[f64], x: &mut [f64]) {
        for (line, multiplier) in self.lines.iter().zip(multipliers) {
            self.entries[line.entries.clone()].iter().for_each(|&(i, slope)| x[i] += multiplier * slope);
        }
    }

    #[inline]
    pub fn coupling_of(&self, line: usize) -> &[f64] {
        &self.coupling[line * self.lines.len()..][..self.lines.len()]
    }

    /// Each coordinate that a line can move, and its entry of M⁻¹Jᵀ.
    #[inline]
    pub fn response(&self, line: usize) -> &[(usize, f64)] {
        &self.responses[self.lines[line].responses.clone()]
    }

    /// A contact's slip.
    #[inline]
    pub fn slip(&self, cone: &Cone) -> Vector {
        cone.gather(|line| self.lines[line].rate)
    }

    #[inline]
    pub fn motion(&mut self, system: &System, inputs: &Inputs<'_, f64>, body: usize) -> Motion {
        if self.motions[body].0 != self.state_stamp {
            self.motions[body] = (self.state_stamp, self.find_motion(system, inputs, body));
        }
        self.motions[body].1
    }

    fn find_motion(&mut self, system: &System, inputs: &Inputs<'_, f64>, body: usize) -> Motion {
        let (gauges, velocities) =
            (&system.table.gauges[system.table.body_gauge(body)..][..3], &inputs.y[self.scratch.len()..]);
        self.evaluate_rows(system, inputs, gauges[0].group);
        let (x, y, angle) = (gauges[0].row(&self.rows), gauges[1].row(&self.rows), gauges[2].row(&self.rows));
        Motion {
            pose: Pose::new([x.value, y.value, angle.value], !system.shapes[body].is_disc()),
            velocity: Vector { x: x.rate(velocities), y: y.rate(velocities) },
            spin: angle.rate(velocities),
        }
    }

    /// The row of a gauge, as the kernel writes it.
    #[inline]
    pub fn row(&mut self, system: &System, inputs: &Inputs<'_, f64>, gauge: &Gauge) -> &[f64] {
        self.evaluate_rows(system, inputs, gauge.group);
        &self.rows[gauge.row..][..3 + gauge.columns.len()]
    }

    /// Likewise by its parts, with what it takes to respond to it.
    #[inline]
    pub fn row_and_inertia(
        &mut self,
        system: &System,
        inputs: &Inputs<'_, f64>,
        gauge: &Gauge,
    ) -> (Row<'_>, &mut Inertia) {
        self.evaluate_rows(system, inputs, gauge.group);
        (gauge.row(&self.rows), &mut self.inertia)
    }

    #[inline]
    fn evaluate_rows(&mut self, system: &System, inputs: &Inputs<'_, f64>, group: usize) {
        if core::mem::replace(&mut self.group_marks[group], self.state_stamp) != self.state_stamp {
            (system.kernels.rows)(&Inputs { group, ..*inputs }, &mut self.rows);
        }
    }

    /// `slip` is the contact's own line and a component, unless the line is to be that of the gap.
    fn add_line(&mut self, system: &System, inputs: &Inputs<'_, f64>, contact: &Contact, slip: Option<(usize, usize)>) {
        let (table, first) = (system.table, self.entries.len());
        let mut line = Line::default();
        if let (Some(bodies), Some(feature)) = (system.barriers.bodies(contact.barrier), contact.feature) {
            let motions = [self.motion(system, inputs, bodies[0]), self.motion(system, inputs, bodies[1])];
            let shapes = system.pair(bodies);
            let gap = if slip.is_some() { feature.slip(shapes, &motions) } else { feature.gap(shapes, &motions) };
            (line.gap, line.bias) = (gap.value, gap.bias);
            for (body, gradient) in bodies.into_iter().zip(gap.gradient) {
                for (gauge, factor) in table.gauges[table.body_gauge(body)..].iter().zip(gradient) {
                    self.chain(gauge, factor, &mut line);
                }
            }
        } else if let Some((_, component)) = slip {
            self.chain(&table.surfaces[contact.barrier].slip[component], 1.0, &mut line);
        } else {
            self.evaluate_rows(system, inputs, table.gauges[contact.barrier].group);
            line.gap = self.chain(&table.gauges[contact.barrier], 1.0, &mut line);
        }
        line.entries = first..self.entries.len();
        self.normalize(&mut line, slip.map(|(normal, _)| self.lines[normal].scale), &inputs.y[self.scratch.len()..]);
        self.lines.push(line);
    }

    /// Adds a gauge's row times `factor` to a line, and returns the gauge's value.
    #[inline(always)]
    fn chain(&mut self, gauge: &Gauge, factor: f64, line: &mut Line) -> f64 {
        let row = gauge.row(&self.rows);
        line.drift += factor * row.drift;
        line.bias += factor * row.bias;
        row.columns.iter().zip(row.gradient).for_each(|(&i, slope)| self.entries.push((i, factor * slope)));
        row.value
    }

    /// Rescales the newest line, by `scale` if that is given, and appends its response.
    #[inline]
    fn normalize(&mut self, line: &mut Line, scale: Option<f64>, velocities: &[f64]) {
        let Self { scratch, inertia, responses, .. } = self;
        let (entries, first) = (&mut self.entries[line.entries.clone()], responses.len());
        // The columns of two free bodies come in order, and so none comes twice.
        let is_plain = entries.is_sorted_by(|a, b| a.0 < b.0);
        // J M⁻¹Jᵀ could overflow, so a row of an extreme size is first brought down by its largest entry.
        let largest = entries.iter().fold(0.0, |largest, entry| larger(largest, entry.1.abs()));
        let rough = match largest {
            1e-30..1e30 => 1.0,
            f64::MIN_POSITIVE.. => 1.0 / largest,
            _ => 0.0,
        };
        let (mut unhindered, mut power, mut squared) = (0.0, 0.0, 0.0);
        if self.is_diagonal && is_plain {
            responses.extend(entries.iter().map(|&(i, slope)| {
                let response = rough * slope * inertia.lightness[i] * inertia.lightness[i];
                squared += rough * slope * response;
                (i, response)
            }));
            unhindered = squared;
        } else {
            for &(i, slope) in entries.iter() {
                scratch[i] += rough * slope;
                unhindered += (rough * slope * inertia.lightness[i]) * (rough * slope * inertia.lightness[i]);
            }
            self.line_stamp += 1;
            for &(i, _) in entries.iter() {
                let cluster = inertia.cluster(i);
                if core::mem::replace(&mut self.cluster_marks[cluster], self.line_stamp) != self.line_stamp {
                    power += inertia.respond(cluster, scratch);
                    responses.extend(inertia.members(cluster).iter().map(|&member| (member, scratch[member])));
                }
            }
            squared = entries.iter().map(|&(i, slope)| rough * slope * scratch[i]).sum();
            responses[first..].iter().for_each(|&(i, _)| scratch[i] = 0.0);
        }
        let is_locked = squared <= LOCKED_SHARE * unhindered;
        let own_scale =
            || if unhindered > 0.0 { rough / sqrt(if is_locked { unhindered } else { squared }) } else { 1.0 };
        line.scale = scale.unwrap_or_else(own_scale);
        let fine = if is_locked { 0.0 } else { line.scale / rough };
        responses[first..].iter_mut().for_each(|entry| entry.1 *= fine);
        entries.iter_mut().for_each(|entry| entry.1 *= line.scale);
        (line.gap, line.drift, line.bias) = (line.gap * line.scale, line.drift * line.scale, line.bias * line.scale);
        (line.power, line.responses) =
            (if rough > 0.0 { power * line.scale / rough } else { 0.0 } - line.drift, first..responses.len());
        line.rate = entries.iter().fold(line.drift, |rate, &(i, slope)| rate + slope * velocities[i]);
    }
}

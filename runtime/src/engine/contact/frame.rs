//! The rows of some gaps at one state, and how they act on each other through the mass matrix.
//!
//! Each gap is rescaled so that J M⁻¹Jᵀ = 1. The solvers then need not know in what units it was written.

use super::Contact;
use crate::engine::geometry::{Motion, Pose, Vector};
use crate::engine::record::Source;
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::linear::{at, factor_mass, solve_mass, triangles};
use crate::math::{larger, sqrt};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// One rescaled gap φ, with φ̇ = J q̇ + drift and φ̈ = J q̈ + bias.
#[derive(Clone, Debug)]
pub struct Line {
    /// The rescaled gap over the written one, and so also the written gap's force over the rescaled one's.
    pub scale: f64,
    pub gap: f64,
    pub rate: f64,
    pub drift: f64,
    pub bias: f64,
    entries: Range<usize>,
}

#[derive(Clone)]
pub struct Frame {
    pub lines: Vec<Line>,
    /// J M⁻¹Jᵀ, row after row.
    pub coupling: Vec<f64>,
    /// The columns and values of each J. A column may come twice.
    entries: Vec<(usize, f64)>,
    /// M⁻¹Jᵀ of each line.
    responses: Vec<f64>,
    coordinates: usize,
    /// The factors of M. If M is diagonal, they are the reciprocal of each coordinate's entry.
    mass: Vec<f64>,
    /// For each coordinate, about √(M⁻¹)ᵢᵢ: how much a unit force of a line could accelerate it.
    pub lightness: Vec<f64>,
    is_mass_current: bool,
    rows: Vec<f64>,
    is_group_current: Vec<bool>,
}

impl Frame {
    pub fn new(system: &System) -> Self {
        let table = system.table;
        Self {
            lines: Vec::new(),
            coupling: Vec::new(),
            entries: Vec::new(),
            responses: Vec::new(),
            coordinates: table.coordinates,
            mass: vec![0.0; triangles(table.blocks).last().map_or(0, |(_, range)| range.end)],
            lightness: vec![0.0; table.coordinates],
            is_mass_current: false,
            rows: vec![0.0; table.rows],
            is_group_current: vec![false; table.groups.len()],
        }
    }

    pub fn reserve(&mut self, lines: usize) {
        self.lines.reserve(lines);
        self.coupling.reserve(lines * lines);
        // Each of the six numbers that place a pair may read every coordinate.
        self.entries.reserve(6 * lines * self.coordinates);
        self.responses.reserve(lines * self.coordinates);
    }

    /// Says that a held value has changed.
    pub fn forget_mass(&mut self) {
        self.is_mass_current = false;
    }

    /// Says that the state has changed.
    pub fn forget_rows(&mut self) {
        self.is_group_current.fill(false);
    }

    /// Says whether the mass matrix is definite and every line is finite.
    pub fn build(&mut self, system: &System, t: f64, y: &[f64], contacts: impl Iterator<Item = Contact>) -> bool {
        let inputs = system.inputs(t, y);
        self.lines.clear();
        self.entries.clear();
        self.responses.clear();
        self.forget_rows();
        if !self.is_mass_current {
            (system.kernels.mass)(&inputs, &mut self.mass);
            if !factor_mass(system.table.blocks, &mut self.mass) {
                return false;
            }
            for (block, range) in triangles(system.table.blocks) {
                block
                    .iter()
                    .enumerate()
                    .for_each(|(i, &coordinate)| self.lightness[coordinate] = sqrt(self.mass[range.start + at(i, i)]));
            }
            self.is_mass_current = system.table.steady_mass;
        }
        for contact in contacts {
            self.add_line(system, &inputs, contact);
        }
        let count = self.lines.len();
        self.coupling.resize(count * count, 0.0);
        for i in 0..count {
            for j in 0..=i {
                let entry = self.apply(i, self.response(j));
                (self.coupling[i * count + j], self.coupling[j * count + i]) = (entry, entry);
            }
        }
        self.lines.iter().all(|line| (line.gap + line.rate + line.bias).is_finite())
    }

    /// J x for one line.
    #[inline]
    pub fn apply(&self, line: usize, x: &[f64]) -> f64 {
        self.entries[self.lines[line].entries.clone()].iter().map(|&(i, slope)| slope * x[i]).sum()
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
            x.iter_mut().zip(self.response(line)).for_each(|(x, response)| *x += multiplier * response);
        }
    }

    #[inline]
    pub fn coupling_of(&self, line: usize) -> &[f64] {
        &self.coupling[line * self.lines.len()..][..self.lines.len()]
    }

    #[inline]
    pub fn response(&self, line: usize) -> &[f64] {
        &self.responses[line * self.coordinates..][..self.coordinates]
    }

    #[inline]
    pub fn motion(&mut self, system: &System, inputs: &Inputs<'_, f64>, body: usize) -> Motion {
        let first = system.table.body_gauge(body);
        self.evaluate_rows(system, inputs, first);
        let (gauges, velocities) = (&system.table.gauges[first..first + 3], &inputs.y[self.coordinates..]);
        let (x, y, angle) = (gauges[0].row(&self.rows), gauges[1].row(&self.rows), gauges[2].row(&self.rows));
        Motion {
            pose: Pose::new([x.value, y.value, angle.value], !system.shapes[body].is_disc()),
            velocity: Vector { x: x.rate(velocities), y: y.rate(velocities) },
            spin: angle.rate(velocities),
        }
    }

    #[inline]
    fn evaluate_rows(&mut self, system: &System, inputs: &Inputs<'_, f64>, gauge: usize) {
        let group = system.table.gauges[gauge].group;
        if !core::mem::replace(&mut self.is_group_current[group], true) {
            (system.kernels.rows)(&Inputs { group, ..*inputs }, &mut self.rows);
        }
    }

    fn add_line(&mut self, system: &System, inputs: &Inputs<'_, f64>, contact: Contact) {
        let first = self.entries.len();
        let mut line = Line { scale: 1.0, gap: 0.0, rate: 0.0, drift: 0.0, bias: 0.0, entries: first..first };
        if let (Source::Pair(bodies), Some(feature)) = (system.barriers[contact.barrier].source, contact.feature) {
            let motions = [self.motion(system, inputs, bodies[0]), self.motion(system, inputs, bodies[1])];
            let gap = feature.gap(system.pair(bodies), &motions);
            (line.gap, line.bias) = (gap.value, gap.bias);
            for side in 0..2 {
                for axis in 0..3 {
                    self.chain(
                        system,
                        system.table.body_gauge(bodies[side]) + axis,
                        gap.gradient[side][axis],
                        &mut line,
                    );
                }
            }
        } else {
            self.evaluate_rows(system, inputs, contact.barrier);
            line.gap = self.chain(system, contact.barrier, 1.0, &mut line);
        }
        line.entries.end = self.entries.len();
        self.normalize(system, &mut line, &inputs.y[self.coordinates..]);
        self.lines.push(line);
    }

    /// Adds a gauge's row times `factor` to a line, and returns the gauge's value.
    #[inline(always)]
    fn chain(&mut self, system: &System, gauge: usize, factor: f64, line: &mut Line) -> f64 {
        let row = system.table.gauges[gauge].row(&self.rows);
        line.drift += factor * row.drift;
        line.bias += factor * row.bias;
        row.columns.iter().zip(row.gradient).for_each(|(&i, slope)| self.entries.push((i, factor * slope)));
        row.value
    }

    /// Rescales the newest line, and appends its response.
    #[inline]
    fn normalize(&mut self, system: &System, line: &mut Line, velocities: &[f64]) {
        let start = self.responses.len();
        self.responses.resize(start + self.coordinates, 0.0);
        let (entries, response) = (&mut self.entries[line.entries.clone()], &mut self.responses[start..]);
        // J M⁻¹Jᵀ could overflow, so a row of an extreme size is first brought down by its largest entry.
        let largest = entries.iter().fold(0.0, |largest, entry| larger(largest, entry.1.abs()));
        let rough = match largest {
            1e-30..1e30 => 1.0,
            f64::MIN_POSITIVE.. => 1.0 / largest,
            _ => 0.0,
        };
        if self.mass.len() == self.coordinates {
            entries.iter().for_each(|&(i, slope)| response[i] += rough * slope * self.mass[i]);
        } else {
            entries.iter().for_each(|&(i, slope)| response[i] += rough * slope);
            solve_mass(system.table.blocks, &self.mass, response);
        }
        let squared: f64 = entries.iter().map(|&(i, slope)| rough * slope * response[i]).sum();
        if squared > 0.0 {
            let fine = 1.0 / sqrt(squared);
            line.scale = rough * fine;
            response.iter_mut().for_each(|entry| *entry *= fine);
            entries.iter_mut().for_each(|entry| entry.1 *= line.scale);
            (line.gap, line.drift, line.bias) =
                (line.gap * line.scale, line.drift * line.scale, line.bias * line.scale);
        }
        line.rate = entries.iter().fold(line.drift, |rate, &(i, slope)| rate + slope * velocities[i]);
    }
}

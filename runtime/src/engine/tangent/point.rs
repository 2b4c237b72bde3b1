//! A state of a run with its slopes.

use super::JetKernels;
use crate::engine::geometry::Shape;
use crate::engine::system::System;
use crate::kernel::{Function, Inputs};
use crate::scalar::{Jet, SLOPES, Scalar};
use crate::table::Table;
use alloc::{vec, vec::Vec};

/// One number for each direction of a strand.
pub type Slopes = [f64; SLOPES];

/// What depends on the params alone.
#[derive(Clone)]
pub struct Constants {
    pub prepared: Vec<Jet>,
    pub shapes: Vec<Shape<Jet>>,
}

impl Constants {
    pub fn new(table: &Table, kernels: &JetKernels, params: &[Jet]) -> Self {
        let mut prepared = vec![Jet::ZERO; table.prepared];
        let inputs = Inputs { t: Jet::ZERO, y: &[], held: &[], prepared: &[], extra: params, group: 0 };
        (kernels.prepare)(&inputs, &mut prepared);
        let mut constants = Self { prepared, shapes: Vec::new() };
        let dimensions = constants.collect(kernels.shapes, <Shape>::dimensions(table));
        constants.shapes = Shape::of_bodies(table, &dimensions, |number| number.value);
        constants
    }

    pub fn without_slopes(&self) -> Self {
        let level = |own: Jet| Jet::constant(own.value);
        let shapes = self.shapes.iter().map(|shape| shape.map(level)).collect();
        Self { prepared: self.prepared.iter().copied().map(level).collect(), shapes }
    }

    /// Evaluates a kernel that reads no state.
    pub fn collect(&self, kernel: Function<Jet>, length: usize) -> Vec<Jet> {
        let mut out = vec![Jet::ZERO; length];
        kernel(&Inputs { t: Jet::ZERO, y: &[], held: &[], prepared: &self.prepared, extra: &[], group: 0 }, &mut out);
        out
    }
}

/// Between instants its slopes are taken at a fixed time. Within one they follow the instant, and so does `t`.
#[derive(Clone)]
pub struct Point {
    pub t: Jet,
    /// The moving variables, then the held values.
    pub values: Vec<Jet>,
    pub moving: usize,
}

/// A point as the kernels read it.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub t: Jet,
    pub y: &'a [Jet],
    pub held: &'a [Jet],
    pub constants: &'a Constants,
}

impl<'a> At<'a> {
    #[inline]
    pub fn inputs(self) -> Inputs<'a, Jet> {
        Inputs { t: self.t, y: self.y, held: self.held, prepared: &self.constants.prepared, extra: &[], group: 0 }
    }
}

impl Point {
    pub fn new(system: &System) -> Self {
        let moving = system.table.moving;
        Self { t: Jet::ZERO, values: vec![Jet::ZERO; moving + system.held.len()], moving }
    }

    #[inline]
    pub fn at<'a>(&'a self, constants: &'a Constants) -> At<'a> {
        let (y, held) = self.values.split_at(self.moving);
        At { t: self.t, y, held, constants }
    }

    #[inline]
    pub fn y_mut(&mut self) -> &mut [Jet] {
        &mut self.values[..self.moving]
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.t = other.t;
        self.values.copy_from_slice(&other.values);
    }

    /// Takes these values, with no slopes.
    pub fn level(&mut self, t: f64, values: &[f64]) {
        self.t = Jet::constant(t);
        self.values.iter_mut().zip(values).for_each(|(own, &value)| *own = Jet::constant(value));
    }

    /// Takes the values at some places, and keeps the slopes.
    #[inline]
    pub fn take_values(&mut self, places: &[usize], values: &[f64]) {
        places.iter().for_each(|&place| self.values[place].value = values[place]);
    }

    /// Lets the slopes follow a time that changes by `shift`, on a motion with these rates.
    pub fn follow(&mut self, shift: Slopes, rates: &[f64]) {
        let change = Jet::new(0.0, |lane| shift[lane] - self.t.slopes[lane]);
        if change != Jet::ZERO {
            self.t.slopes = shift;
            self.y_mut().iter_mut().zip(rates).for_each(|(own, &rate)| *own = *own + change.scaled(rate));
        }
    }

    pub fn clear_lane(&mut self, lane: usize) {
        self.values.iter_mut().chain([&mut self.t]).for_each(|own| own.slopes[lane] = 0.0);
    }

    pub fn append_to(&self, numbers: &mut Vec<Jet>) {
        numbers.push(self.t);
        numbers.extend_from_slice(&self.values);
    }

    /// Reads what [`Self::append_to`] wrote.
    pub fn read(&mut self, numbers: &[Jet]) {
        let length = self.values.len();
        self.t = numbers[0];
        self.values.copy_from_slice(&numbers[1..=length]);
    }
}

/// An input's value now, from the ramp that it is on.
pub fn present_value(table: &Table, point: &Point, variable: usize) -> Jet {
    let ramp = table.inputs.iter().find(|input| input.variable == variable).and_then(|input| input.ramp);
    let rise = |ramp: usize| point.values[table.moving + ramp] * (point.t - point.values[table.moving + ramp + 1]);
    ramp.map_or(point.values[variable], |ramp| point.values[variable] + rise(ramp))
}

/// Numbers from ½ to 1½ in which nothing cancels, and that are the same on every run.
pub fn scatter(index: usize) -> f64 {
    0.5 + ((index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as f64 / f64::from(1 << 24)
}

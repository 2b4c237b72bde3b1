//! A model with its params filled in, and with the values that it holds between events.

use super::barriers::Barriers;
use super::geometry::Shape;
use super::kernels::Kernels;
use super::sliding::Blend;
use crate::kernel::{Function, Inputs};
use crate::table::Table;
use alloc::{vec, vec::Vec};

#[derive(Clone)]
pub struct System {
    pub kernels: Kernels,
    pub table: &'static Table,
    pub prepared: Vec<f64>,
    /// The states that do not flow, the inputs, their ramps, the switches, then the constraints' thresholds.
    pub held: Vec<f64>,
    pub shapes: Vec<Shape>,
    pub barriers: Barriers,
    pub rules: Vec<f64>,
    pub blend: Blend,
    /// While the motion slides, what the blend adds at the present state to the flow of the held switches.
    pub offset: Vec<f64>,
    /// Room for the held values and the rules on one side of the sliding surfaces.
    side: [Vec<f64>; 2],
}

impl System {
    pub fn new(kernels: Kernels, params: &[f64]) -> Self {
        let table = kernels.table;
        let mut prepared = vec![0.0; table.prepared];
        (kernels.prepare)(&Inputs { t: 0.0, y: &[], held: &[], prepared: &[], extra: params, group: 0 }, &mut prepared);
        let mut system = Self {
            kernels,
            table,
            prepared,
            held: vec![0.0; table.first_threshold() + table.constraints.len()],
            shapes: Vec::new(),
            blend: Blend::default(),
            offset: Vec::new(),
            side: Default::default(),
            barriers: Barriers::new(table),
            rules: vec![0.0; 3 * (table.surfaces.len() + table.collisions.len()) + table.switches.len()],
        };
        let dimensions = system.collect(kernels.shapes, 0.0, &[], <Shape>::dimensions(table));
        system.shapes = Shape::of_bodies(table, &dimensions, |value| value);
        system
    }

    #[inline]
    pub fn inputs<'a>(&'a self, t: f64, y: &'a [f64]) -> Inputs<'a, f64> {
        Inputs { t, y, held: &self.held, prepared: &self.prepared, extra: &[], group: 0 }
    }

    /// Evaluates a kernel into a new vector, which the step loop must not do.
    pub fn collect(&self, kernel: Function<f64>, t: f64, y: &[f64], length: usize) -> Vec<f64> {
        let mut out = vec![0.0; length];
        kernel(&self.inputs(t, y), &mut out);
        out
    }

    /// Holds the variables that do not move, and the switches that follow from the state.
    pub fn take_held(&mut self, t: f64, y: &[f64], discrete: &[f64]) {
        let first = self.table.first_switch;
        self.held[..discrete.len()].copy_from_slice(discrete);
        let switches = self.collect(self.kernels.switches, t, y, self.held.len() - first);
        self.held[first..].copy_from_slice(&switches);
    }

    #[inline]
    pub fn is_constrained(&self) -> bool {
        !self.table.constraints.is_empty()
    }

    pub fn start_values(&self) -> Vec<f64> {
        self.collect(self.kernels.start, 0.0, &[], self.table.variables.len())
    }

    /// Writes the rates and the powers, with no contact force. While the motion slides, the state must be the present one.
    #[inline]
    pub fn flow(&self, t: f64, y: &[f64], flow: &mut [f64]) {
        (self.kernels.flow)(&self.inputs(t, y), flow);
        flow.iter_mut().zip(&self.offset).for_each(|(rate, offset)| *rate += offset);
    }

    /// The value at which a switch is held.
    #[inline]
    pub fn switch(&self, switch: usize) -> f64 {
        self.held[self.table.first_switch + switch]
    }

    /// The length of the flow: the rates, then the powers.
    #[inline]
    pub fn flow_length(&self) -> usize {
        self.table.flow_length()
    }

    pub fn read_rules(&mut self, t: f64, y: &[f64]) {
        let inputs = Inputs { t, y, held: &self.held, prepared: &self.prepared, extra: &[], group: 0 };
        (self.kernels.rules)(&inputs, &mut self.rules);
        if !self.blend.is_empty() {
            self.read_uses_on_sides(t, y);
        }
    }

    /// A switch matters to a sliding motion if it does so on any side.
    fn read_uses_on_sides(&mut self, t: f64, y: &[f64]) {
        let ([held, rules], first) = (&mut self.side, self.rules.len() - self.table.switches.len());
        held.clone_from(&self.held);
        rules.clone_from(&self.rules);
        for corner in 0..=self.blend.slides.len() {
            self.blend.write_corner(corner, &mut held[self.table.first_switch..]);
            (self.kernels.rules)(&Inputs { t, y, held, prepared: &self.prepared, extra: &[], group: 0 }, rules);
            self.rules[first..].iter_mut().zip(&rules[first..]).for_each(|(most, &own)| *most = most.max(own));
        }
    }

    pub fn reserve_sides(&mut self) {
        self.side.iter_mut().for_each(|list| list.reserve(self.held.len().max(self.rules.len())));
    }

    pub fn uses_switch(&self, switch: usize) -> bool {
        self.rules[self.rules.len() - self.table.switches.len() + switch] > 0.5
    }

    /// Whether a switch acts on the motion, and is not there for events alone.
    pub fn obeys_switch(&self, switch: usize) -> bool {
        self.rules[self.rules.len() - self.table.switches.len() + switch] > 1.5
    }
}

/// Moves the origin of each ramp to `t`, so that each input's variable holds its value at that time.
#[inline]
pub fn bring_inputs_to(table: &Table, t: f64, held: &mut [f64]) {
    for (input, ramp) in table.inputs.iter().filter_map(|input| Some((input, input.ramp?))) {
        if held[ramp] != 0.0 {
            held[input.variable - table.moving] += held[ramp] * (t - held[ramp + 1]);
            held[ramp + 1] = t;
        }
    }
}

//! A model with its params filled in, and with the values that it holds between events.

use super::geometry::Shape;
use super::kernels::Kernels;
use super::record::Source;
use crate::kernel::{Function, Inputs};
use crate::table::Table;
use alloc::{borrow::Cow, vec, vec::Vec};

/// Something that can be hit: a declared surface, or a pair of shapes.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub source: Source,
    /// The `impact` or `collide` statement, as the `Rules` kernel numbers them.
    pub rule: usize,
    pub conditional: bool,
}

#[derive(Clone)]
pub struct System {
    pub kernels: Kernels,
    pub table: &'static Table,
    pub prepared: Vec<f64>,
    /// The states that do not flow, the inputs, their ramps, then the switches.
    pub held: Vec<f64>,
    pub shapes: Vec<Shape>,
    /// The declared surfaces come first, each at its own index.
    pub barriers: Vec<Barrier>,
    rules: Vec<f64>,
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
            held: vec![0.0; table.first_switch + table.switches.len()],
            shapes: Vec::new(),
            barriers: barriers(table),
            rules: vec![0.0; 2 * (table.surfaces.len() + table.collisions.len()) + table.switches.len()],
        };
        let dimensions = table.bodies.iter().map(|body| body.outline.dimensions()).sum();
        let dimensions = system.collect(kernels.shapes, 0.0, &[], dimensions);
        let mut rest = dimensions.as_slice();
        for body in table.bodies {
            let own;
            (own, rest) = rest.split_at(body.outline.dimensions());
            system.shapes.push(Shape::new(body.outline, own));
        }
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

    pub fn start_values(&self) -> Vec<f64> {
        self.collect(self.kernels.start, 0.0, &[], self.table.variables.len())
    }

    pub fn barrier_name(&self, barrier: usize) -> Cow<'static, str> {
        self.barriers[barrier].source.name(self.table)
    }

    /// The value at which a switch is held.
    #[inline]
    pub fn switch(&self, switch: usize) -> f64 {
        self.held[self.table.first_switch + switch]
    }

    /// The length of the flow: the rates, then the powers.
    #[inline]
    pub fn flow_length(&self) -> usize {
        self.table.moving + self.table.powers.len()
    }

    pub fn read_rules(&mut self, t: f64, y: &[f64]) {
        let inputs = Inputs { t, y, held: &self.held, prepared: &self.prepared, extra: &[], group: 0 };
        (self.kernels.rules)(&inputs, &mut self.rules);
    }

    pub fn applies(&self, barrier: usize) -> bool {
        self.rules[2 * self.barriers[barrier].rule] > 0.5
    }

    pub fn restitution(&self, barrier: usize) -> f64 {
        self.rules[2 * self.barriers[barrier].rule + 1]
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

fn barriers(table: &Table) -> Vec<Barrier> {
    let declared = table.surfaces.iter().enumerate();
    let mut barriers: Vec<Barrier> = declared
        .map(|(rule, surface)| Barrier { source: Source::Surface(rule), rule, conditional: surface.conditional })
        .collect();
    for (statement, collision) in table.collisions.iter().enumerate() {
        let mut pairs = Vec::new();
        for &a in collision.first {
            let meets = |&&b: &&usize| a != b && !(table.bodies[a].immovable && table.bodies[b].immovable);
            pairs.extend(collision.second.iter().filter(meets).map(|&b| [a.min(b), a.max(b)]));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let (rule, conditional) = (table.surfaces.len() + statement, collision.conditional);
        barriers.extend(pairs.into_iter().map(|bodies| Barrier { source: Source::Pair(bodies), rule, conditional }));
    }
    barriers
}

//! What the runtime needs in order to keep a motion on the surface of a switch.

use super::{Dynamics, Events, Gauges, Switch};
use crate::graph::{Expr, FALSE, Function, Graph, Node, ONE, Operation, Tangent, Uses, ZERO};
use crate::system::System;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Sliding {
    /// For each switch, whether it acts on the motion and the motion acts on its argument.
    pub can_slide: Vec<bool>,
    /// The switches that the energy reads.
    pub stored: FxHashSet<Expr>,
    /// The first statement that has the length of a velocity, whose kink at rest is no surface.
    pub round_friction: Option<String>,
    /// If any can slide, for each switch: its argument's rate, that rate with no accelerations, and the rate of that.
    pub rates: Vec<[Expr; 3]>,
}

pub fn derive(system: &System, dynamics: &Dynamics, gauges: &Gauges, events: &Events, graph: &mut Graph) -> Sliding {
    let arguments = gauges.all[system.surfaces.len()..].iter().map(|gauge| gauge.value);
    let can_slide = |(switch, argument): (&Switch, Expr)| {
        switch.is_obeyed != FALSE
            && graph.uses(argument, Uses::POSITION | Uses::VELOCITY | Uses::FLOWING)
            && !matches!(graph.node(switch.node), Node::Unary(Function::Domain, _))
    };
    let can_slide: Vec<bool> = gauges.switches.iter().zip(arguments.clone()).map(can_slide).collect();
    let round_friction = system.probes.iter().find(|probe| has_speed(&probe.1, graph)).map(|probe| probe.0.clone());
    if !can_slide.contains(&true) {
        return Sliding { can_slide, round_friction, ..Sliding::default() };
    }
    let read = graph.reach([dynamics.energies[2]], |node| graph.uses(node, Uses::HELD));
    let stored = read.into_iter().filter(|&node| graph.is_switch(node)).collect();

    let sentinels: FxHashSet<Expr> = events.comparisons.iter().filter_map(|own| own.sentinel).collect();
    let (mut coasting, mut moving) = (super::passing_time(system, graph, true), motion(system, graph));
    let rates = |((switch, argument), &can_slide): ((&Switch, Expr), &bool)| {
        if !can_slide && !sentinels.contains(&switch.node) {
            return [ZERO; 3];
        }
        let drift = graph.along(&mut coasting, argument);
        let rate = if graph.uses(argument, Uses::VELOCITY) { graph.along(&mut moving, argument) } else { drift };
        [rate, drift, graph.along(&mut moving, drift)]
    };
    let rates = gauges.switches.iter().zip(arguments).zip(&can_slide).map(rates).collect();
    Sliding { can_slide, stored, round_friction, rates }
}

fn has_speed(values: &[Expr], graph: &Graph) -> bool {
    graph.reach(values.iter().copied(), |node| graph.uses(node, Uses::VELOCITY)).into_iter().any(|node| {
        let Node::Binary(Operation::Pow, base, exponent) = graph.node(node) else { return false };
        graph.value(exponent).map(f64::abs) == Some(0.5)
            && !matches!(graph.node(base), Node::Binary(Operation::Guard, ..))
    })
}

/// The direction of time, with the accelerations left as symbols.
pub fn motion(system: &System, graph: &mut Graph) -> Tangent {
    let rates = (system.coordinates.iter())
        .flat_map(|own| [(own.position.symbol, own.velocity.symbol), (own.velocity.symbol, own.acceleration)]);
    let time = (graph.symbol("t", Uses::TIME), ONE);
    Tangent::new(Uses::MOVING, rates.chain(system.drifting()).chain([time]))
}

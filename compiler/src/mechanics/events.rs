//! What the runtime needs in order to tell when events are due, and how little it may do after one.

use super::{Constraints, Dynamics, Gauges};
use crate::graph::{Expr, Function, Graph, Node, Operation, TRUE, Uses, ZERO};
use crate::system::{Cue, System};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Events {
    /// For each handler, whether it is active and whether its condition holds, in terms of sentinels.
    pub conditions: Vec<[Expr; 2]>,
    /// Those of the conditions, then those that only bodies read.
    pub comparisons: Vec<Comparison>,
    /// For each handler, those that its body reads, each after those within its argument.
    pub read_by_bodies: Vec<Vec<usize>>,
}

pub struct Comparison {
    pub switch: Expr,
    pub sentinel: Option<Expr>,
    /// Its argument and that one's first two rates. A rate that would take the rate of an acceleration is zero.
    pub trend: [Expr; 3],
    /// If it has no sentinel, the comparisons that its argument reads.
    pub inner: Vec<usize>,
}

/// As in the runtime's table.
#[derive(Clone, Copy, Debug)]
pub enum Influence {
    Flow,
    Switches,
    Everything,
}

pub fn derive(system: &System, graph: &mut Graph) -> Events {
    let conditions = system.handlers.iter().flat_map(|handler| match handler.cue {
        Cue::On(holds) | Cue::When(holds) => [handler.is_active, holds],
        _ => [handler.is_active, TRUE],
    });
    let conditions: Vec<Expr> = conditions.collect();
    let mut switches = graph.outer_switches(conditions.iter().copied());
    let sentinels: FxHashMap<Expr, Expr> = switches.iter().map(|&switch| (switch, graph.sentinel(switch))).collect();
    let conditions = graph.substitute(&conditions, &sentinels).as_chunks().0.to_vec();

    let mut read_by_bodies = Vec::new();
    for body in system.handlers.iter().map(|handler| &handler.body) {
        let mut read = graph.outer_switches(body.assignments.iter().map(|assignment| assignment.1).chain([body.stops]));
        let mut known = 0;
        while known < read.len() {
            let inner = graph.outer_switches(read[known..].iter().flat_map(|&switch| graph.node(switch).operands()));
            known = read.len();
            read.extend(inner.into_iter().filter(|switch| !read.contains(switch)).collect::<Vec<_>>());
        }
        read.sort_unstable();
        let index = |switch: Expr| {
            switches.iter().position(|&known| known == switch).unwrap_or_else(|| {
                switches.push(switch);
                switches.len() - 1
            })
        };
        // What has been drawn or recalled has no trend.
        read_by_bodies.push(read.into_iter().filter(|&switch| !graph.uses(switch, Uses::EVENT)).map(index).collect());
    }

    let mut tangent = super::sliding::motion(system, graph);
    let comparison = |switch: Expr| {
        let argument = graph.node(switch).operands().next().unwrap_or(ZERO);
        let rate = graph.along(&mut tangent, argument);
        let second = if graph.uses(rate, Uses::ACCELERATION) { ZERO } else { graph.along(&mut tangent, rate) };
        let sentinel = sentinels.get(&switch).copied();
        let inner = graph.outer_switches(sentinel.is_none().then_some(argument));
        let inner = inner.iter().filter_map(|own| switches.iter().position(|known| known == own)).collect();
        Comparison { switch, sentinel, trend: [argument, rate, second], inner }
    };
    Events { conditions, comparisons: switches.iter().copied().map(comparison).collect(), read_by_bodies }
}

pub fn influences(
    system: &System,
    dynamics: &Dynamics,
    constraints: &Constraints,
    gauges: &Gauges,
    events: &Events,
    graph: &Graph,
) -> Vec<Influence> {
    // A switch that keeps its value shields what reads it from its argument.
    let read_by = |roots: Vec<Expr>| -> FxHashSet<Expr> {
        graph.reach(roots, |node| graph.uses(node, Uses::HELD) && !graph.is_switch(node)).into_iter().collect()
    };
    let rows = gauges.all.iter().flat_map(|gauge| gauge.row.iter().flat_map(|row| [gauge.value, row.drift]));
    let watched = events.comparisons.iter().filter(|own| own.sentinel.is_some()).map(|own| own.trend[0]);
    let switches = read_by(gauges.all.iter().map(|gauge| gauge.value).collect());
    // A bound on a gauge holds for a range of some held value only if no step lies between them.
    let stepped = switches.iter().flat_map(|&node| match graph.node(node) {
        Node::Select(condition, ..) => vec![condition],
        own @ Node::Binary(Operation::Is | Operation::And | Operation::Or, ..) => own.operands().collect(),
        Node::Unary(function, argument)
            if function.is_step() || matches!(function, Function::Positive | Function::NonNegative) =>
        {
            vec![argument]
        }
        _ => Vec::new(),
    });
    let everything = read_by(
        (dynamics.energies.into_iter().chain(rows).chain(watched))
            .chain(system.rules().flat_map(|rule| [rule.condition, rule.friction]))
            .chain(constraints.lines.iter().flat_map(|line| [line.value, line.rate]))
            .chain(gauges.slips.iter().flatten().map(|slip| slip.value))
            .chain(gauges.switches.iter().flat_map(|switch| [switch.is_used, switch.is_obeyed]))
            .chain(events.conditions.iter().flatten().copied().chain(stepped))
            .collect(),
    );
    let held = system.held.iter().map(|variable| variable.symbol).chain(system.ramps());
    held.map(|symbol| match (everything.contains(&symbol), switches.contains(&symbol)) {
        (true, _) => Influence::Everything,
        (_, true) => Influence::Switches,
        _ => Influence::Flow,
    })
    .collect()
}

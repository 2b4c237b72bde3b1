//! The functions of the state that the runtime follows: surfaces, the arguments of switches, and colliding poses.

use super::Events;
use crate::graph::{Expr, FALSE, Function, Graph, Node, SparseRow, TRUE, Uses, ZERO};
use crate::system::System;
use rustc_hash::FxHashMap;

/// A search follows few gauges at a time. So a group of more operations than the first number is split into single
/// gauges, if that multiplies its operations by no more than the second.
const LEAST_SPLIT: usize = 500;
const MOST_REPETITION: usize = 4;

#[derive(Default)]
pub struct Gauges {
    /// Those that the runtime holds.
    pub switches: Vec<Switch>,
    /// The system's bodies that collide, in the order declared.
    pub bodies: Vec<usize>,
    /// One for each surface, one for each switch, then three for each body.
    pub all: Vec<Gauge>,
    pub groups: Vec<Group>,
    /// For each surface, the components of its slip.
    pub slips: Vec<Vec<Gauge>>,
}

impl Gauges {
    /// The index among [`Self::bodies`] of each of them.
    pub fn body_places(&self) -> FxHashMap<usize, usize> {
        self.bodies.iter().copied().zip(0..).collect()
    }
}

pub struct Switch {
    pub node: Expr,
    /// The condition in which it matters at all, and that in which it acts on the motion.
    pub is_used: Expr,
    pub is_obeyed: Expr,
}

pub struct Gauge {
    pub value: Expr,
    /// A switch has none.
    pub row: Option<Row>,
}

/// ġ = gradient·q̇ + drift, and g̈ = gradient·q̈ + bias. For a slip, ġ is its value.
pub struct Row {
    pub drift: Expr,
    pub bias: Expr,
    pub gradient: SparseRow,
}

/// Gauges that share work.
pub struct Group {
    pub gauges: Vec<usize>,
    /// The moving variables that their values read.
    pub reads: Vec<usize>,
}

pub fn derive(system: &System, events: &Events, graph: &mut Graph) -> Gauges {
    let mut bodies: Vec<usize> = system
        .collisions
        .iter()
        .flat_map(|collision| collision.first.iter().chain(&collision.second))
        .copied()
        .collect();
    bodies.sort_by_key(|&body| (&system.bodies[body].order, body));
    bodies.dedup();
    let poses = bodies.iter().flat_map(|&body| system.bodies[body].pose);
    let switches = held_switches(system, events, poses.clone(), graph);

    let values: Vec<Expr> = system.surfaces.iter().map(|surface| surface.gap).chain(poses).collect();
    let mut all = position_rows(system, &values, graph);
    let arguments = switches.iter().flat_map(|switch| graph.node(switch.node).operands());
    all.splice(system.surfaces.len()..system.surfaces.len(), arguments.map(|value| Gauge { value, row: None }));
    let groups = group(system, &all, all.len() - 3 * bodies.len(), graph);
    let slips = system.surfaces.iter().map(|surface| velocity_rows(system, &surface.slip, graph)).collect();
    Gauges { switches, bodies, all, groups, slips }
}

/// The rows of values that use no velocity.
pub fn position_rows(system: &System, values: &[Expr], graph: &mut Graph) -> Vec<Gauge> {
    let (mut still, mut moving) = (super::passing_time(system, graph, false), super::passing_time(system, graph, true));
    let gradients = graph.jacobian(values, &system.positions(), Uses::POSITION);
    let gauge = |(&value, gradient): (&Expr, SparseRow)| {
        let rate = graph.along(&mut moving, value);
        Gauge {
            value,
            row: Some(Row { drift: graph.along(&mut still, value), bias: graph.along(&mut moving, rate), gradient }),
        }
    };
    values.iter().zip(gradients).map(gauge).collect()
}

/// The rows of values that are linear in the velocities.
pub fn velocity_rows(system: &System, values: &[Expr], graph: &mut Graph) -> Vec<Gauge> {
    if values.is_empty() {
        return Vec::new();
    }
    let (velocities, mut moving) = (system.velocities(), super::passing_time(system, graph, true));
    let gradients = graph.jacobian(values, &velocities, Uses::VELOCITY);
    let drifts = graph.substitute(values, &velocities.into_iter().map(|velocity| (velocity, ZERO)).collect());
    let gauge = |((&value, gradient), drift)| Gauge {
        value,
        row: Some(Row { drift, bias: graph.along(&mut moving, value), gradient }),
    };
    values.iter().zip(gradients).zip(drifts).map(gauge).collect()
}

fn held_switches(
    system: &System,
    events: &Events,
    poses: impl Iterator<Item = Expr>,
    graph: &mut Graph,
) -> Vec<Switch> {
    let forces = system.forces.iter().chain(&system.velocity_forces);
    let conditions = system.rules().map(|rule| rule.condition).chain(forces.clone().map(|force| force.condition));
    let always = system
        .terms
        .iter()
        .map(|term| term.value)
        .chain(system.flowing.iter().map(|state| state.1))
        .chain(conditions)
        .chain(poses);
    let roots: Vec<(Expr, Expr)> = (always.map(|root| (root, TRUE)))
        .chain(forces.flat_map(|force| [(force.value, force.condition), (force.weight, force.condition)]))
        .chain(system.surfaces.iter().flat_map(|surface| {
            [surface.gap].into_iter().chain(surface.slip.iter().copied()).map(|root| (root, surface.rule.condition))
        }))
        .chain(system.rules().map(|rule| (rule.friction, rule.condition)))
        .chain(system.constraints.iter().flat_map(|own| [(own.condition, TRUE), (own.value, own.condition)]))
        .collect();
    let obeyed: FxHashMap<Expr, Expr> = graph.live_switches(&roots).into_iter().collect();
    let conditions = events.conditions.iter().flat_map(|&[is_active, holds]| [(is_active, TRUE), (holds, is_active)]);
    let switches = graph.live_switches(&roots.into_iter().chain(conditions).collect::<Vec<_>>());
    // A root is continued past its domain only for a step that overshoots a surface. With none, NaN serves as well.
    let is_domain = |&(switch, _): &(Expr, Expr)| matches!(graph.node(switch), Node::Unary(Function::Domain, _));
    if switches.iter().all(is_domain) && system.rules().next().is_none() {
        return Vec::new();
    }
    let switch = |(node, is_used)| Switch { node, is_used, is_obeyed: obeyed.get(&node).copied().unwrap_or(FALSE) };
    switches.into_iter().map(switch).collect()
}

/// Gauges go together if they share an operation on what moves, or belong to one body.
fn group(system: &System, gauges: &[Gauge], first_pose: usize, graph: &Graph) -> Vec<Group> {
    let moves = |node: Expr| graph.uses(node, Uses::MOVING);
    let mut links: Vec<(usize, usize)> =
        (first_pose..gauges.len()).map(|gauge| (gauge, gauge - (gauge - first_pose) % 3)).collect();
    let mut owners = FxHashMap::default();
    for (index, gauge) in gauges.iter().enumerate() {
        let mut stack = vec![gauge.value];
        while let Some(node) = stack.pop().map(Expr::plain) {
            match owners.get(&node) {
                Some(&owner) => links.push((index, owner)),
                None if moves(node) && graph.name(node).is_none() => {
                    owners.insert(node, index);
                    stack.extend(graph.node(node).operands());
                }
                None => {}
            }
        }
    }
    let places = system.places();
    let group = |members: Vec<usize>| {
        let nodes = graph.reach(members.iter().map(|&gauge| gauges[gauge].value), moves);
        Group { reads: nodes.iter().filter_map(|node| places.get(node).copied()).collect(), gauges: members }
    };
    let operations = |members: &[usize]| graph.reach(members.iter().map(|&gauge| gauges[gauge].value), moves).len();
    let loosened = |members: Vec<usize>| {
        let (together, mut apart) = (operations(&members), 0);
        let shares_little = |&gauge: &usize| {
            apart += operations(&[gauge]);
            gauge < first_pose && apart <= MOST_REPETITION * together
        };
        if together > LEAST_SPLIT && members.iter().all(shares_little) {
            members.into_iter().map(|gauge| vec![gauge]).collect()
        } else {
            vec![members]
        }
    };
    super::connected(gauges.len(), links).into_iter().flat_map(loosened).map(group).collect()
}

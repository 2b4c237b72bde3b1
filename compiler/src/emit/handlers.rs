//! The table's description of events and inputs.

use super::table::{slice, switch_kind};
use crate::graph::{Graph, Node, Operation, Uses};
use crate::mechanics::Mechanics;
use crate::system::{Cue, System};

pub fn handlers(system: &System, Mechanics { events, gauges, .. }: &Mechanics, graph: &Graph) -> String {
    let (places, colliding) = (system.places(), gauges.body_places());
    slice(system.handlers.iter().zip(&events.read_by_bodies), |(handler, comparisons)| {
        let cue = match &handler.cue {
            Cue::On(_) => "On".into(),
            Cue::When(_) => "When".into(),
            Cue::Start => "Start".into(),
            Cue::Every(_) => "Every".into(),
            Cue::Impact { surfaces, pairs } => {
                let pairs = slice(pairs, |[a, b]| {
                    format!("[{}, {}]", colliding[a].min(colliding[b]), colliding[a].max(colliding[b]))
                });
                format!("Impact {{ surfaces: &{surfaces:?}, pairs: {pairs} }}")
            }
        };
        let (name, body) = (&handler.name, &handler.body);
        let assigns = slice(&body.assignments, |assignment| places[&assignment.0].to_string());
        let resets = body.assignments.iter().filter(|own| !graph.uses(own.1, Uses::MOVING) && body.recalls.is_empty());
        let resets = slice(resets.filter(|own| graph.uses(own.0, Uses::FLOWING)), |own| places[&own.0].to_string());
        let draws =
            slice(&body.draws, |draw| if draw.is_normal { "r::Draw::Normal" } else { "r::Draw::Uniform" }.into());
        let recalls = slice(&body.recalls, |recall| places[&recall.1].to_string());
        format!(
            "r::Handler {{ name: {name:?}, cue: r::Cue::{cue}, assigns: {assigns}, resets: {resets}, \
             comparisons: &{comparisons:?}, draws: {draws}, recalls: {recalls} }}"
        )
    })
}

pub fn comparisons(Mechanics { events, gauges, .. }: &Mechanics, graph: &Graph) -> String {
    slice(&events.comparisons, |comparison| {
        let sentinel = gauges.switches.iter().position(|switch| Some(switch.node) == comparison.sentinel);
        format!("r::Comparison {{ kind: {}, sentinel: {sentinel:?} }}", switch_kind(graph, comparison.switch))
    })
}

pub fn inputs(system: &System, mechanics: &Mechanics, graph: &Graph) -> String {
    let (places, mut slots) = (system.places(), (system.held.len()..).step_by(2));
    // Outside its ramp, a slope stands for `der` of its input.
    let is_open = |node| graph.uses(node, Uses::HELD) && !matches!(graph.node(node), Node::Binary(Operation::Ramp, ..));
    let inertial = graph.reach(mechanics.dynamics.momenta.iter().copied(), is_open);
    slice(&system.inputs, |input| {
        let (ramp, is_inertial) =
            (input.ramp.and_then(|_| slots.next()), input.ramp.is_some_and(|[slope, _]| inertial.contains(&slope)));
        format!("r::Input {{ variable: {}, ramp: {ramp:?}, is_inertial: {is_inertial} }}", places[&input.symbol])
    })
}

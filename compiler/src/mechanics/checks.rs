//! The mistakes that show only in the derived equations.

use super::{Constraints, Dynamics, Gauges};
use crate::diagnostics::Diagnostics;
use crate::graph::{Graph, Uses, ZERO};
use crate::syntax::TermKind;
use crate::system::System;

pub fn check(
    system: &System,
    dynamics: &Dynamics,
    constraints: &Constraints,
    gauges: &Gauges,
    graph: &mut Graph,
    diagnostics: &mut Diagnostics,
) {
    if !system.is_damaged {
        each_coordinate_has_inertia(system, dynamics, constraints, graph, diagnostics);
    }
    each_dissipation_has_a_velocity(system, graph, diagnostics);
    impacts_meet_a_quadratic_lagrangian(system, dynamics, graph, diagnostics);
    no_surface_drifts_with_a_velocity(system, gauges, graph, diagnostics);
    no_constraint_drifts_with_a_velocity(system, constraints, graph, diagnostics);
}

fn each_coordinate_has_inertia(
    system: &System,
    dynamics: &Dynamics,
    constraints: &Constraints,
    graph: &Graph,
    diagnostics: &mut Diagnostics,
) {
    let is_tied = |i: usize| constraints.lines.iter().any(|line| line.row.gradient.iter().any(|entry| entry.0 == i));
    for (_, coordinate) in
        system.coordinates.iter().enumerate().filter(|&(i, _)| dynamics.entry(i, i) == ZERO && !is_tied(i))
    {
        let name = graph.name(coordinate.position.symbol).unwrap_or_default();
        let fix = match system.bodies.iter().find(|body| body.is_free && body.pose[2] == coordinate.position.symbol) {
            Some(_) => {
                "give the body a `shape` or an `inertia`, or place it on two coordinates with `at: [x, y]`".into()
            }
            None => format!("add a term such as `kinetic m * der({name})^2 / 2;`, or make it a `state`"),
        };
        diagnostics.report(
            coordinate.position.place,
            format!("`{name}` has no kinetic energy, so nothing decides its acceleration; {fix}"),
        );
    }
}

fn each_dissipation_has_a_velocity(system: &System, graph: &Graph, diagnostics: &mut Diagnostics) {
    let is_idle = |value| graph.uses(value, Uses::MOVING) && !graph.uses(value, Uses::VELOCITY);
    for term in system.terms.iter().filter(|term| term.kind == TermKind::Dissipation && is_idle(term.value)) {
        let rule = "a dissipation acts through the velocities of coordinates, and this uses none";
        diagnostics.report(term.place, format!("{rule}; write it like `c * der(x)^2 / 2`"));
    }
}

fn impacts_meet_a_quadratic_lagrangian(
    system: &System,
    dynamics: &Dynamics,
    graph: &Graph,
    diagnostics: &mut Diagnostics,
) {
    let varying = dynamics.mass.iter().position(|row| row.iter().any(|entry| graph.uses(entry.1, Uses::VELOCITY)));
    if let (Some(rule), Some(row)) = (system.rules().next(), varying) {
        let name = graph.name(system.coordinates[row].velocity.symbol).unwrap_or_default();
        let message = format!(
            "impacts need energies that are at most quadratic in the velocities, and they are not in `{name}`; \
             use a stiff potential instead"
        );
        diagnostics.report(rule.place, message);
    }
}

/// Its force would leave out the coordinates behind that state.
fn no_constraint_drifts_with_a_velocity(
    system: &System,
    constraints: &Constraints,
    graph: &Graph,
    diagnostics: &mut Diagnostics,
) {
    for (constraint, line) in system.constraints.iter().zip(&constraints.lines) {
        if graph.uses(line.row.drift, Uses::VELOCITY | Uses::ACCELERATION) {
            let message = "this constraint moves with a state whose rate uses a velocity, or with a signal of one; \
                           make that a coordinate, and constrain its velocity";
            diagnostics.report(constraint.place, message);
        }
    }
}

/// Such a surface is a constraint on velocities in disguise, and an impulse along its gradient would be wrong.
fn no_surface_drifts_with_a_velocity(system: &System, gauges: &Gauges, graph: &Graph, diagnostics: &mut Diagnostics) {
    let first_pose = gauges.all.len() - 3 * gauges.bodies.len();
    let drifts = |index: &usize| {
        gauges.all[*index].row.as_ref().is_some_and(|row| graph.uses(row.drift, Uses::VELOCITY | Uses::ACCELERATION))
    };
    for index in (0..gauges.all.len()).filter(drifts) {
        let rule = system.surfaces.get(index).map(|surface| surface.rule).or_else(|| {
            let body = gauges.bodies[(index - first_pose) / 3];
            system
                .collisions
                .iter()
                .find(|collision| collision.first.contains(&body) || collision.second.contains(&body))
                .map(|collision| collision.rule)
        });
        let message = "what is hit here moves with a state whose rate uses a velocity, or with a signal of one; \
                       make that a function of the coordinates";
        rule.map(|rule| diagnostics.report(rule.place, message));
    }
}

//! A model's picture: its shaped bodies and obstacles, and then its `draw` statements.

use super::table::{outline, slice};
use crate::graph::{Expr, Graph, TRUE, Uses, ZERO};
use crate::system::{Body, Form, Shape, System};

fn shaped(system: &System) -> Vec<(&Body, &Shape)> {
    let mut bodies: Vec<_> = system.bodies.iter().filter_map(|body| Some((body, body.shape.as_ref()?))).collect();
    bodies.sort_by_key(|(body, _)| &body.order);
    bodies
}

/// What the `Figures` kernel gives.
pub fn numbers(system: &System) -> Vec<Expr> {
    let bodies = shaped(system).into_iter().map(|(body, shape)| {
        let [x, y, angle] = body.pose;
        (TRUE, ZERO, [x, y, ZERO, angle], shape.dimensions())
    });
    let drawn = system.figures.iter().map(|figure| (figure.is_shown, figure.trail, figure.pose, figure.form.numbers()));
    bodies
        .chain(drawn)
        .flat_map(|(is_shown, trail, pose, own)| [is_shown, trail].into_iter().chain(pose).chain(own))
        .collect()
}

/// Whether an output or a figure reads an acceleration or a reaction.
pub fn shows_loads(system: &System, graph: &Graph) -> bool {
    let outputs = system.outputs().into_iter().map(|leaf| leaf.value);
    outputs.chain(numbers(system)).any(|value| graph.uses(value, Uses::SOLVED))
}

pub fn describe(system: &System) -> String {
    let form = |shape: &Shape| format!("Shape({})", outline(shape));
    let bodies = shaped(system).into_iter().map(|(body, shape)| {
        let role = if body.inertia.is_some() { "Body" } else { "Obstacle" };
        (form(shape), format!("{role}({:?})", body.name), None, false)
    });
    let drawn = system.figures.iter().map(|figure| {
        let form = match &figure.form {
            Form::Shape(shape) => form(shape),
            Form::Tilted(_, shape) => format!("Tilted({})", outline(shape)),
            Form::Line(_) => "Line".into(),
            Form::Text(words, numbers) => format!("Text({words:?}, {})", numbers.len()),
        };
        (form, "Drawn".into(), figure.color, figure.is_spatial)
    });
    slice(bodies.chain(drawn), |(form, role, color, is_spatial)| {
        format!(
            "r::Figure {{ form: r::Form::{form}, role: r::FigureRole::{role}, color: {color:?}, is_spatial: {is_spatial} }}"
        )
    })
}

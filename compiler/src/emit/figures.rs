//! A model's picture: its shaped bodies and obstacles, and then its `draw` statements.

use super::table::{outline, slice};
use crate::graph::{Expr, TRUE, ZERO};
use crate::system::{Body, Form, Shape, System};

fn shaped(system: &System) -> Vec<(&Body, &Shape)> {
    let mut bodies: Vec<_> = system.bodies.iter().filter_map(|body| Some((body, body.shape.as_ref()?))).collect();
    bodies.sort_by_key(|(body, _)| &body.order);
    bodies
}

/// What the `Figures` kernel gives.
pub fn numbers(system: &System) -> Vec<Expr> {
    let bodies = shaped(system).into_iter().map(|(body, shape)| (TRUE, body.pose, ZERO, shape.dimensions()));
    let drawn = system.figures.iter().map(|figure| (figure.is_shown, figure.pose, figure.trail, figure.form.numbers()));
    bodies
        .chain(drawn)
        .flat_map(|(is_shown, [x, y, angle], trail, own)| [is_shown, x, y, angle, trail].into_iter().chain(own))
        .collect()
}

pub fn describe(system: &System) -> String {
    let form = |shape: &Shape| format!("Shape({})", outline(shape));
    let bodies = shaped(system)
        .into_iter()
        .map(|(body, shape)| (form(shape), if body.inertia.is_some() { "Body" } else { "Obstacle" }, None));
    let drawn = system.figures.iter().map(|figure| match &figure.form {
        Form::Shape(shape) => (form(shape), "Drawn", figure.color),
        Form::Line(_) => ("Line".into(), "Drawn", figure.color),
        Form::Text(words, numbers) => (format!("Text({words:?}, {})", numbers.len()), "Drawn", figure.color),
    });
    slice(bodies.chain(drawn), |(form, role, color)| {
        format!("r::Figure {{ form: r::Form::{form}, role: r::FigureRole::{role}, color: {color:?} }}")
    })
}

//! Flattens what is drawn in space into the planar picture.

use super::chain::Chain;
use super::vectors::{Vector, apply};
use crate::diagnostics::Result;
use crate::elaborate::Elaborator;
use crate::elaborate::value::{Operand, Value};
use crate::graph::{Expr, Graph, ZERO};
use crate::system::{Form, Shape};
use std::f64::consts::TAU;

/// The view is orthographic, with z up. It looks along y, turned by this about z and then tilted down by this.
const AZIMUTH: f64 = TAU / 12.0;
const ELEVATION: f64 = TAU / 18.0;

/// A disc that lies in a frame is drawn as a polygon with so many sides.
const SIDES: u32 = 24;

fn project(graph: &mut Graph, point: Vector) -> [Expr; 2] {
    let ((sin, cos), (rise, height)) = (AZIMUTH.sin_cos(), ELEVATION.sin_cos());
    [[cos, sin, 0.0], [-sin * rise, cos * rise, height]].map(|row| {
        let row = row.map(|entry| graph.number(entry));
        graph.dot(&row, &point)
    })
}

fn rim(graph: &mut Graph, radius: Expr) -> Vec<[Expr; 2]> {
    let corners = (0..SIDES).map(|k| (TAU * f64::from(k) / f64::from(SIDES)).sin_cos());
    corners.map(|(sin, cos)| [graph.times(cos, radius), graph.times(sin, radius)]).collect()
}

impl<'a> Elaborator<'a> {
    /// The form and the pose that show a figure in space. `heights` are the z of a line's ends.
    ///
    /// A shape at a frame lies in its xy plane. One at a point faces the viewer, so that a disc is a ball.
    pub(in crate::elaborate) fn projected(
        &mut self,
        form: Form,
        heights: [Expr; 2],
        at: Option<&Operand<'a>>,
    ) -> Result<(Form, [Expr; 3])> {
        let frame = at.map_or(Ok(Chain::at([ZERO; 3])), |at| self.placement(at))?;
        let (origin, rotation) = frame.pose(self.graph);
        let seen = |graph: &mut Graph, [x, y]: [Expr; 2], z: Expr| {
            let turned = apply(graph, &rotation, [x, y, z]);
            project(graph, turned)
        };
        let form = match (form, at) {
            (Form::Line(ends), _) => Form::Line([0, 1].map(|end| seen(self.graph, ends[end], heights[end]))),
            (Form::Shape(Shape::Wall(_)), Some(at)) => {
                return Err(self.refuse(at.place, "a wall cannot be drawn in space; draw a `rectangle`"));
            }
            (Form::Shape(shape), Some(Operand { value: Value::Chain(_), .. })) => {
                let vertices = match shape {
                    Shape::Polygon(vertices) => vertices,
                    other => rim(self.graph, other.dimensions()[0]),
                };
                Form::Shape(Shape::Polygon(vertices.into_iter().map(|own| seen(self.graph, own, ZERO)).collect()))
            }
            (facing, _) => facing,
        };
        let [x, y] = project(self.graph, origin);
        Ok((form, [x, y, ZERO]))
    }
}

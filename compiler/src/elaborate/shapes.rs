//! Planar shapes, what their dimensions must satisfy, and their moments.

use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Result};
use crate::dimension::METRE;
use crate::graph::{Expr, Graph, TRUE, Uses, ZERO};
use crate::system::Shape;

/// Convexity is checked for each side against each vertex.
const MOST_VERTICES: usize = 128;

type Point = [Expr; 2];

impl<'a> Elaborator<'a> {
    pub(super) fn shape(&mut self, name: &str, operands: &[Operand<'a>]) -> Result<Value<'a>> {
        let varying = Uses::MOVING | Uses::HELD;
        let is_solid = !self.scope.context.is_drawing;
        all(operands.iter().filter(|_| is_solid).map(|operand| {
            if name != "wall" {
                self.demand(operand, METRE, "the size of a shape");
            }
            self.forbid(&operand.value.scalars(), varying, operand.place, "a shape may use only params and consts")
        }))?;
        let first = &operands[0];
        let shape = match name {
            "wall" => {
                let normal = self.point(first)?;
                let square = self.graph.dot(&normal, &normal);
                self.require_positive(square, first.place, "the normal of a wall must not be zero")?;
                Shape::Wall(normal)
            }
            "polygon" => Shape::Polygon(self.vertices(first)?),
            _ => {
                let sizes = all(operands.iter().map(|operand| {
                    let size = self.number(operand)?;
                    self.require_positive(size, operand.place, &format!("the size of a {name} must be positive"))
                        .map(|()| size)
                }))?;
                let [x, y] = [sizes[0], sizes[sizes.len() - 1]].map(|size| self.graph.times(0.5, size));
                if name == "disc" {
                    Shape::Disc(sizes[0])
                } else {
                    Shape::Polygon(vec![[x, -y], [x, y], [-x, y], [-x, -y]])
                }
            }
        };
        Ok(Value::Shape(shape.into()))
    }

    pub(super) fn require_positive(&mut self, value: Expr, place: Place, complaint: &str) -> Result<()> {
        let is_positive = self.graph.greater(value, ZERO);
        self.imply(is_positive, place, complaint)
    }

    fn vertices(&mut self, operand: &Operand<'a>) -> Result<Vec<Point>> {
        let items = self.items(operand)?;
        let vertices = all(items.into_iter().map(|value| self.point(&Operand { value, place: operand.place })))?;
        let count = vertices.len();
        if !(3..=MOST_VERTICES).contains(&count) {
            return Err(self.refuse(
                operand.place,
                format!("a polygon has from 3 to {MOST_VERTICES} vertices, but this has {count}"),
            ));
        }
        self.spend(4 * count * count, operand.place)?;
        // Convex, in either direction: each vertex is on the same side of every edge that it does not end.
        let winding = twice_area(self.graph, vertices[0], vertices[1], vertices[2]);
        let mut is_convex = TRUE;
        for edge in 0..count {
            for other in (edge + 2..edge + count).map(|other| vertices[other % count]) {
                let area = twice_area(self.graph, vertices[edge], vertices[(edge + 1) % count], other);
                let agreement = self.graph.mul(area, winding);
                let agrees = self.graph.greater(agreement, ZERO);
                is_convex = self.graph.and(is_convex, agrees);
            }
        }
        self.imply(
            is_convex,
            operand.place,
            "a polygon must be convex, with its vertices in order and no three in a line",
        )?;
        Ok(vertices)
    }
}

fn twice_area(graph: &mut Graph, a: Point, b: Point, c: Point) -> Expr {
    let [u, v] = [b, c].map(|point| [0, 1].map(|axis| graph.sub(point[axis], a[axis])));
    graph.dot(&[u[0], -u[1]], &[v[1], v[0]])
}

/// The mean of `moment` over the triangles from the origin to each edge, weighted by their signed areas.
fn area_mean(graph: &mut Graph, vertices: &[Point], mut moment: impl FnMut(&mut Graph, Point, Point) -> Expr) -> Expr {
    let (mut area, mut sum) = (ZERO, ZERO);
    for (&a, &b) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
        let (weight, moment) = (twice_area(graph, [ZERO; 2], a, b), moment(graph, a, b));
        (area, sum) = (graph.add(area, weight), graph.mul_add(weight, moment, sum));
    }
    graph.div(sum, area)
}

fn is_symmetric(vertices: &[Point]) -> bool {
    vertices.iter().all(|vertex| vertices.contains(&vertex.map(|entry| -entry)))
}

/// A shape moved so that its centroid is the origin, and its moment of inertia about that for a unit mass.
pub fn uniformly_filled(graph: &mut Graph, shape: &Shape) -> (Shape, Expr) {
    match shape {
        Shape::Wall(_) => (shape.clone(), ZERO),
        Shape::Disc(radius) => {
            let square = graph.mul(*radius, *radius);
            (shape.clone(), graph.times(0.5, square))
        }
        // A parallelogram about the origin has the mean square distance (a·a + b·b)/6, for any two neighbours a and b.
        Shape::Polygon(vertices) if vertices.len() == 4 && is_symmetric(vertices) => {
            let (corners, six) = (vertices[..2].concat(), graph.number(6.0));
            let sixfold = graph.dot(&corners, &corners);
            (shape.clone(), graph.div(sixfold, six))
        }
        Shape::Polygon(vertices) => {
            // A symmetric polygon is left exactly where it is, not moved by the rounding of its centroid.
            let [three, six] = [3.0, 6.0].map(|number| graph.number(number));
            let centroid = [0, 1].map(|axis| {
                let thrice = if is_symmetric(vertices) {
                    ZERO
                } else {
                    area_mean(graph, vertices, |graph, a, b| graph.add(a[axis], b[axis]))
                };
                graph.div(thrice, three)
            });
            let moved: Vec<Point> =
                vertices.iter().map(|vertex| [0, 1].map(|axis| graph.sub(vertex[axis], centroid[axis]))).collect();
            // The triangle (0, a, b) has the mean square distance (a·a + a·b + b·b)/6 from the origin.
            let sixfold = area_mean(graph, &moved, |graph, a, b| graph.dot(&[a, a, b].concat(), &[a, b, b].concat()));
            (Shape::Polygon(moved), graph.div(sixfold, six))
        }
    }
}

//! Planar frames, and the fields of frames and bodies.

use super::Elaborator;
use super::operators::matrix;
use super::units::Unit;
use super::value::{Operand, Value};
use crate::diagnostics::{Place, Result, list};
use crate::dimension::{Dimension, KILOGRAM, METRE, PURE, SECOND};
use crate::graph::{Expr, Function, Graph, ZERO};
use crate::syntax::{Expression, Name};

pub const POSE_UNITS: [Dimension; 3] = [METRE, METRE, PURE];

/// A rotation, then a translation. Angles add as frames compose, so a chain needs no products of matrices.
#[derive(Clone, Copy)]
pub struct Frame {
    pub position: [Expr; 2],
    pub angle: Expr,
}

/// The rows of the matrix that turns by `angle`.
fn rotation(graph: &mut Graph, angle: Expr) -> [[Expr; 2]; 2] {
    let (sin, cos) = (graph.apply(Function::Sin, angle), graph.apply(Function::Cos, angle));
    [[cos, -sin], [sin, cos]]
}

fn turn(graph: &mut Graph, angle: Expr, vector: [Expr; 2]) -> [Expr; 2] {
    rotation(graph, angle).map(|row| graph.dot(&row, &vector))
}

impl Frame {
    pub fn from_pose([x, y, angle]: [Expr; 3]) -> Self {
        Self { position: [x, y], angle }
    }

    pub fn pose(&self) -> [Expr; 3] {
        [self.position[0], self.position[1], self.angle]
    }

    /// Where a point of the frame is.
    pub fn place(&self, graph: &mut Graph, point: [Expr; 2]) -> [Expr; 2] {
        let turned = turn(graph, self.angle, point);
        [0, 1].map(|axis| graph.add(self.position[axis], turned[axis]))
    }

    pub fn compose(&self, graph: &mut Graph, inner: &Self) -> Self {
        Self { position: self.place(graph, inner.position), angle: graph.add(self.angle, inner.angle) }
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn frame(&mut self, operand: &Operand<'a>) -> Result<Frame> {
        match operand.value {
            Value::Frame(frame) => Ok(frame),
            Value::Body(body) => Ok(Frame::from_pose(self.system.bodies[body].pose)),
            _ => Err(self.expected("a frame", operand)),
        }
    }

    /// The rates of a frame's x, y and angle.
    pub(super) fn frame_rates(&mut self, frame: Frame, place: Place) -> Result<[Expr; 3]> {
        let rates = self.rate_of(&Operand { value: Value::vector(frame.pose()), place })?.scalars();
        Ok([rates[0], rates[1], rates[2]])
    }

    pub(super) fn frame_function(&mut self, name: &str, operands: &[Operand<'a>]) -> Result<Value<'a>> {
        let first = &operands[0];
        let rate = |unit: Dimension| Unit::implied(unit / SECOND);
        match name {
            "translation" => self.demand(first, METRE, "a translation"),
            "rotation" => self.demand(first, PURE, "an angle"),
            "velocity" => self.demand(&operands[1], METRE, "a point"),
            _ => {}
        }
        if name != "rotation" && operands.iter().any(|operand| self.is_spatial(&operand.value)) {
            return self.spatial_function(name, operands);
        }
        let frame = match name {
            "translation" => return Ok(Value::Frame(Frame { position: self.point(first)?, angle: ZERO })),
            "rotation" => return Ok(Value::Frame(Frame { position: [ZERO; 2], angle: self.number(first)? })),
            _ => self.frame(first)?,
        };
        if name == "inverse" {
            return Ok(Value::Frame(Frame {
                position: turn(self.graph, -frame.angle, frame.position).map(|entry| -entry),
                angle: -frame.angle,
            }));
        }
        let [vx, vy, spin] = self.frame_rates(frame, first.place)?;
        if name == "twist" {
            return Ok(Value::vector(turn(self.graph, -frame.angle, [vx, vy]).into_iter().chain([spin]))
                .in_units(POSE_UNITS.map(rate)));
        }
        let point = self.point(&operands[1])?;
        let arm = [0, 1].map(|axis| self.graph.sub(point[axis], frame.position[axis]));
        Ok(Value::vector([self.graph.mul_add(-spin, arm[1], vx), self.graph.mul_add(spin, arm[0], vy)])
            .in_unit(rate(METRE)))
    }

    pub(super) fn check_field(&mut self, Name { text, place, .. }: &Name, known: &[&str]) -> Result<()> {
        if known.contains(&text.as_str()) {
            return Ok(());
        }
        let fields = list(known, "and");
        Err(self.refuse(*place, format!("there is no field `{text}` here; the fields are {fields}")))
    }

    pub(super) fn field(&mut self, owner: &'a Expression, field: &Name) -> Result<Value<'a>> {
        let owner = self.operand(owner)?;
        let (frame, inertia, known): (_, _, &[&str]) = match owner.value {
            Value::Part(level) => return self.name_in_part(level, field),
            Value::Chain(_) | Value::Body(_) if self.is_spatial(&owner.value) => {
                return self.spatial_field(&owner, field);
            }
            Value::Frame(frame) => (frame, None, &["position", "angle", "rotation"]),
            Value::Body(body) => {
                match (Frame::from_pose(self.system.bodies[body].pose), self.system.bodies[body].inertia) {
                    (frame, None) => (frame, None, &["x", "y", "angle", "position", "frame"]),
                    (frame, inertia) => (frame, inertia, &["x", "y", "angle", "position", "frame", "mass", "inertia"]),
                }
            }
            _ => {
                let fix = if owner.value.as_vector().is_some() { "; index it, as in `v[0]`" } else { "" };
                return Err(self.refuse(field.place, format!("{} has no fields{fix}", owner.value.describe())));
            }
        };
        if inertia.is_some() && matches!(field.text.as_str(), "z" | "orientation" | "spin") {
            let fix = "a body is in space if its `at` is, or if its `inertia` has three numbers, as in `[j; 3]`";
            return Err(self.refuse(field.place, format!("a planar body has no `{}`; {fix}", field.text)));
        }
        self.check_field(field, known)?;
        Ok(match (field.text.as_str(), inertia) {
            ("x", _) => Value::Number(frame.position[0], Unit::implied(METRE)),
            ("y", _) => Value::Number(frame.position[1], Unit::implied(METRE)),
            ("angle", _) => Value::Number(frame.angle, Unit::implied(PURE)),
            ("position", _) => Value::vector(frame.position).in_unit(Unit::implied(METRE)),
            ("rotation", _) => matrix(rotation(self.graph, frame.angle).map(Vec::from).into()).in_unit(Unit::Bare),
            ("mass", Some([mass, _])) => Value::Number(mass, Unit::implied(KILOGRAM)),
            ("inertia", Some([_, inertia])) => Value::Number(inertia, Unit::implied(KILOGRAM * METRE * METRE)),
            _ => Value::Frame(frame),
        })
    }
}

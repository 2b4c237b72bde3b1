//! The functions and the fields of frames in space.

use super::chain::{Chain, Link};
use super::vectors::{AXES, Vector, add, cross, normalized};
use crate::diagnostics::{Place, Result};
use crate::dimension::{KILOGRAM, METRE, PURE, SECOND};
use crate::elaborate::Elaborator;
use crate::elaborate::frames::Frame;
use crate::elaborate::operators::matrix;
use crate::elaborate::units::Unit;
use crate::elaborate::value::{Operand, Value};
use crate::graph::ZERO;
use crate::syntax::Name;

/// The fuel that a walk along a chain takes for each link.
const WORK_OF_A_LINK: usize = 10;

const FRAME_FIELDS: [&str; 4] = ["position", "orientation", "rotation", "spin"];
const BODY_FIELDS: [&str; 10] =
    ["x", "y", "z", "position", "orientation", "rotation", "spin", "frame", "mass", "inertia"];

impl<'a> Elaborator<'a> {
    /// Whether it is a frame, a body or a point in space.
    pub(in crate::elaborate) fn is_spatial(&self, value: &Value<'a>) -> bool {
        match value {
            Value::Chain(_) => true,
            Value::Body(body) => self.declared.spatial_bodies.contains_key(body),
            _ => value.as_vector().is_some_and(|vector| vector.len() == 3),
        }
    }

    /// Any frame, as one in space.
    pub(in crate::elaborate) fn chain_of(&mut self, operand: &Operand<'a>) -> Result<Chain> {
        let chain = match &operand.value {
            Value::Chain(chain) => chain.clone(),
            Value::Body(body) if let Some(body) = self.declared.spatial_bodies.get(body) => body.frame.clone(),
            _ => self.frame(operand).map(|frame| Chain::lifted(self.graph, frame))?,
        };
        self.spend(WORK_OF_A_LINK * chain.length(), operand.place).map(|()| chain)
    }

    /// What an `at` gives: any frame or point.
    pub(super) fn placement(&mut self, at: &Operand<'a>) -> Result<Chain> {
        match at.value {
            Value::Chain(_) => self.chain_of(at),
            _ if let Some(&[x, y, z]) = at.value.as_vector().as_deref() => Ok(Chain::at([x, y, z])),
            _ => self.pose(at).map(|pose| Chain::lifted(self.graph, Frame::from_pose(pose))),
        }
    }

    pub(in crate::elaborate) fn point_in_space(&mut self, operand: &Operand<'a>) -> Result<Vector> {
        let point = operand.value.as_vector().and_then(|vector| vector.try_into().ok());
        point.ok_or_else(|| self.expected("a point in space, `[x, y, z]`", operand))
    }

    pub(super) fn chain_rates(&mut self, chain: &Chain, place: Place) -> Result<Chain> {
        let mut rates = self.rate_of(&Operand { value: Value::vector(chain.scalars()), place })?.scalars().into_iter();
        Ok(chain.map(&mut |_| rates.next().unwrap_or(ZERO)))
    }

    /// A frame times a frame or a point, of which one at least is in space.
    pub(in crate::elaborate) fn spatial_product(
        &mut self,
        left: &Operand<'a>,
        right: &Operand<'a>,
    ) -> Result<Value<'a>> {
        let outer = self.chain_of(left)?;
        if let Value::Frame(_) | Value::Chain(_) = right.value {
            let inner = self.chain_of(right)?;
            return Ok(Value::Chain(outer.compose(self.graph, &inner)));
        }
        self.demand(right, METRE, "a point of a frame");
        let point = self.point_in_space(right)?;
        Ok(Value::vector(outer.place(self.graph, point)).in_unit(Unit::implied(METRE)))
    }

    /// `rotation(axis, angle)`, or `rotation_x(angle)` and its like.
    pub(in crate::elaborate) fn spatial_rotation(&mut self, name: &str, operands: &[Operand<'a>]) -> Result<Value<'a>> {
        let (first, angle) = (&operands[0], &operands[operands.len() - 1]);
        let axis = match name {
            "rotation_x" => AXES[0],
            "rotation_y" => AXES[1],
            "rotation_z" => AXES[2],
            _ => {
                let axis = first.value.as_vector().and_then(|vector| vector.try_into().ok());
                let axis: Vector =
                    axis.ok_or_else(|| self.expected("an axis `[x, y, z]`, and then the angle", first))?;
                self.all_agree(first.value.units(), "entries of one axis", first.place);
                let square = self.graph.dot(&axis, &axis);
                // One that moves may well be zero while its branch is off.
                if self.graph.is_fixed(square) {
                    self.require_positive(square, first.place, "the axis of a rotation must not be zero")?;
                }
                normalized(self.graph, axis)
            }
        };
        self.demand(angle, PURE, "an angle");
        let angle = self.number(angle)?;
        Ok(Value::Chain(Chain::new(self.graph, [Link::Turn(axis, angle)])))
    }

    /// `translation`, `inverse`, `twist` or `velocity`.
    pub(in crate::elaborate) fn spatial_function(&mut self, name: &str, operands: &[Operand<'a>]) -> Result<Value<'a>> {
        let first = &operands[0];
        if name == "translation" {
            return self.point_in_space(first).map(|shift| Value::Chain(Chain::at(shift)));
        }
        let chain = self.chain_of(first)?;
        if name == "inverse" {
            return Ok(Value::Chain(chain.inverse()));
        }
        let rates = self.chain_rates(&chain, first.place)?;
        if name == "twist" {
            let units = [METRE, PURE].map(|unit| [Unit::implied(unit / SECOND); 3]);
            return Ok(Value::vector(chain.twist(self.graph, &rates).concat()).in_units(units.concat()));
        }
        let (point, (origin, _)) = (self.point_in_space(&operands[1])?, chain.pose(self.graph));
        let (spin, arm) = (chain.world_spin(self.graph, &rates), add(self.graph, point, origin.map(|entry| -entry)));
        let carried = self.rate_of(&Operand { value: Value::vector(origin), place: first.place })?.scalars();
        let swing = cross(self.graph, spin, arm);
        Ok(Value::vector([0, 1, 2].map(|axis| self.graph.add(carried[axis], swing[axis])))
            .in_unit(Unit::implied(METRE / SECOND)))
    }

    /// A field of a frame or a body in space.
    pub(in crate::elaborate) fn spatial_field(&mut self, owner: &Operand<'a>, field: &Name) -> Result<Value<'a>> {
        let body = if let Value::Body(body) = owner.value { self.declared.spatial_bodies.get(&body) } else { None };
        let (inertia, name) = (body.map(|body| (body.mass, body.inertia)), field.text.as_str());
        self.check_field(field, if inertia.is_some() { &BODY_FIELDS } else { &FRAME_FIELDS })?;
        let chain = self.chain_of(owner)?;
        let (position, rotation) = chain.pose(self.graph);
        let length = Unit::implied(METRE);
        Ok(match (name, inertia) {
            ("x", _) => Value::Number(position[0], length),
            ("y", _) => Value::Number(position[1], length),
            ("z", _) => Value::Number(position[2], length),
            ("position", _) => Value::vector(position).in_unit(length),
            ("orientation", _) => Value::vector(chain.orientation(self.graph)).in_unit(Unit::implied(PURE)),
            ("rotation", _) => matrix(rotation.map(Vec::from).into()).in_unit(Unit::Bare),
            ("spin", _) => {
                let rates = self.chain_rates(&chain, owner.place)?;
                Value::vector(chain.twist(self.graph, &rates)[1]).in_unit(Unit::implied(PURE / SECOND))
            }
            ("mass", Some((mass, _))) => Value::Number(mass, Unit::implied(KILOGRAM)),
            ("inertia", Some((_, inertia))) => {
                matrix(inertia.map(Vec::from).into()).in_unit(Unit::implied(KILOGRAM * METRE * METRE))
            }
            _ => Value::Chain(chain),
        })
    }

    /// Its position and then its orientation, as a free body has them.
    pub(in crate::elaborate) fn chain_as_numbers(&mut self, chain: &Chain) -> Value<'a> {
        let (position, orientation) = (chain.pose(self.graph).0, chain.orientation(self.graph));
        let units = [METRE; 3].into_iter().chain([PURE; 4]).map(Unit::implied);
        Value::vector(position.into_iter().chain(orientation)).in_units(units)
    }
}

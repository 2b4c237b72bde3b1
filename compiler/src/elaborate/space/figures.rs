//! What is drawn in space.

use super::chain::Chain;
use super::vectors::apply;
use crate::diagnostics::Result;
use crate::elaborate::Elaborator;
use crate::elaborate::value::{Operand, Value};
use crate::graph::{Expr, ZERO};
use crate::system::{Form, Shape};

impl<'a> Elaborator<'a> {
    /// The form in the world's axes, and its pose.
    ///
    /// A shape at a frame lies in its xy plane. One at a point faces the viewer, so that a disc is a ball.
    pub(in crate::elaborate) fn placed_in_space(
        &mut self,
        form: Form,
        at: Option<&Operand<'a>>,
    ) -> Result<(Form, [Expr; 4])> {
        let frame = at.map_or(Ok(Chain::at([ZERO; 3])), |at| self.placement(at))?;
        let ([x, y, z], rotation) = frame.pose(self.graph);
        let form = match (form, at) {
            (Form::Line(ends), _) => Form::Line(ends.map(|end| apply(self.graph, &rotation, end))),
            (Form::Shape(Shape::Wall(_)), Some(at)) => {
                return Err(self.refuse(at.place, "a wall cannot be drawn in space; draw a `rectangle`"));
            }
            (Form::Shape(shape), Some(Operand { value: Value::Chain(_), .. })) => {
                Form::Tilted([0, 1].map(|axis| rotation.map(|row| row[axis])), shape)
            }
            (facing, _) => facing,
        };
        Ok((form, [x, y, z, ZERO]))
    }
}

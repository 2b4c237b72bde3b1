//! Arithmetic on numbers, vectors, matrices and frames; comparisons; logic.

use super::Elaborator;
use super::frames::Frame;
use super::space::Chain;
use super::units::Unit;
use super::value::{Operand, Value};
use crate::diagnostics::{Place, Result};
use crate::dimension::{METRE, PURE};
use crate::graph::{Expr, FALSE, TRUE, ZERO};
use crate::syntax::Operator;

type Rows = Vec<Vec<Expr>>;

pub fn transpose(rows: &[Vec<Expr>]) -> Rows {
    (0..rows.first().map_or(0, Vec::len)).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

pub fn matrix<'a>(rows: Rows) -> Value<'a> {
    Value::array(rows.into_iter().map(Value::vector))
}

impl<'a> Elaborator<'a> {
    /// Applies a function to each number of an array. The units stay.
    pub(super) fn map(
        &mut self,
        operand: &Operand<'a>,
        function: &mut dyn FnMut(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Value<'a>> {
        self.spend(1, operand.place)?;
        match &operand.value {
            Value::Number(number, unit) => function(self, *number).map(|number| Value::Number(number, *unit)),
            Value::Array(items) => {
                let mapped =
                    items.iter().map(|item| self.map(&Operand { value: item.clone(), place: operand.place }, function));
                mapped.collect::<Result<_>>().map(Value::Array)
            }
            _ => Err(self.expected("a number or an array of numbers", operand)),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, left: &Operand<'a>, right: &Operand<'a>) -> Result<Value<'a>> {
        match operator {
            Operator::Add => self.add(left, right),
            Operator::Subtract => {
                let negative = self.map(right, &mut |_, entry| Ok(-entry))?;
                self.add(left, &Operand { value: negative, place: right.place })
            }
            Operator::Multiply => self.multiply(left, right),
            Operator::Divide => match self.number(right)? {
                ZERO => Err(self.refuse(right.place, "this divisor is zero")),
                divisor => Ok(self
                    .map(left, &mut |this, entry| Ok(this.graph.div(entry, divisor)))?
                    .map_units(&mut |unit| unit / right.value.unit())),
            },
            Operator::Power => {
                if left.value.as_vector().is_some_and(|vector| vector.len() > 1) {
                    return Err(self.refuse(left.place, "a vector has no power; write `norm(v)^2` or `dot(v, v)`"));
                }
                let (base, exponent) = (self.number(left), self.number(right));
                let (base, exponent, unit) = (base?, exponent?, left.value.unit());
                self.demand(right, PURE, "an exponent");
                let unit = match (self.graph.value(exponent), unit) {
                    (Some(exponent), _) => unit.powf(exponent),
                    (None, Unit::Bare | Unit::Known { dimension: PURE, .. }) => unit,
                    _ => Unit::Unknown,
                };
                Ok(Value::Number(self.graph.pow(base, exponent), unit))
            }
            Operator::And | Operator::Or => {
                let (a, b) = (self.truth(left), self.truth(right));
                Ok(Value::Truth(if operator == Operator::And { self.graph.and(a?, b?) } else { self.graph.or(a?, b?) }))
            }
            _ => self.compare(operator, left, right).map(Value::Truth),
        }
    }

    fn compare(&mut self, operator: Operator, left: &Operand<'a>, right: &Operand<'a>) -> Result<Expr> {
        let is_equal = match (&left.value, &right.value, operator) {
            (&Value::Truth(a), &Value::Truth(b), Operator::Equal | Operator::NotEqual) => {
                let not_b = self.graph.not(b);
                self.graph.select(a, b, not_b)
            }
            (Value::Mode(a, modes), other, Operator::Equal | Operator::NotEqual) => match other {
                Value::Mode(b, others) if modes == others => self.graph.is(*a, *b),
                _ => return Err(self.expected(&left.value.describe(), right)),
            },
            (Value::Body(a), Value::Body(b), Operator::Equal | Operator::NotEqual)
            | (Value::Part(a), Value::Part(b), Operator::Equal | Operator::NotEqual) => {
                if a == b {
                    TRUE
                } else {
                    FALSE
                }
            }
            _ => {
                let (a, b) = (self.number(left), self.number(right));
                let (a, b) = (a?, b?);
                self.agree(left.value.unit(), right.value.unit(), "compared", left.place.to(right.place));
                match operator {
                    Operator::Less => return Ok(self.graph.greater(b, a)),
                    Operator::LessOrEqual => return Ok(self.graph.at_least(b, a)),
                    Operator::Greater => return Ok(self.graph.greater(a, b)),
                    Operator::GreaterOrEqual => return Ok(self.graph.at_least(a, b)),
                    _ => {
                        let (not_less, not_more) = (self.graph.at_least(a, b), self.graph.at_least(b, a));
                        self.graph.and(not_less, not_more)
                    }
                }
            }
        };
        Ok(if operator == Operator::Equal { is_equal } else { self.graph.not(is_equal) })
    }

    pub(super) fn add(&mut self, left: &Operand<'a>, right: &Operand<'a>) -> Result<Value<'a>> {
        let place = left.place.to(right.place);
        let agree = |this: &mut Self, a: Unit, b: Unit| this.agree(a, b, "added or subtracted", place);
        match (&left.value, &right.value) {
            (&Value::Number(a, p), &Value::Number(b, q)) => Ok(Value::Number(self.graph.add(a, b), agree(self, p, q))),
            // An empty sum is 0, whatever it would have summed.
            (Value::Number(ZERO, _), array @ Value::Array(_)) | (array @ Value::Array(_), Value::Number(ZERO, _)) => {
                Ok(array.clone())
            }
            (Value::Array(_), Value::Array(_)) if left.value.is_shaped_like(&right.value) => {
                let (mut addends, mut units) = (right.value.scalars().into_iter(), right.value.units().into_iter());
                let sum =
                    self.map(left, &mut |this, entry| Ok(this.graph.add(entry, addends.next().unwrap_or(ZERO))))?;
                Ok(sum.map_units(&mut |unit| agree(self, unit, units.next().unwrap_or(Unit::Unknown))))
            }
            (Value::Array(a), Value::Number(..)) | (Value::Number(..), Value::Array(a)) if a.len() == 1 => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                Ok(Value::Number(self.graph.add(a, b), agree(self, left.value.unit(), right.value.unit())))
            }
            (Value::Number(..) | Value::Array(_), Value::Number(..) | Value::Array(_)) => {
                let (a, b) = (left.value.describe(), right.value.describe());
                Err(self.refuse(
                    place,
                    format!("{a} and {b} cannot be added or subtracted; both sides need the same shape"),
                ))
            }
            (Value::Number(..) | Value::Array(_), _) => Err(self.expected("a number or a vector", right)),
            _ => Err(self.expected("a number or a vector", left)),
        }
    }

    fn multiply(&mut self, left: &Operand<'a>, right: &Operand<'a>) -> Result<Value<'a>> {
        match (&left.value, &right.value) {
            (Value::Frame(a), Value::Frame(b)) => Ok(Value::Frame(a.compose(self.graph, b))),
            (Value::Chain(_), _) => self.spatial_product(left, right),
            (Value::Frame(_), other) if self.is_spatial(other) => self.spatial_product(left, right),
            (Value::Frame(frame), _) => {
                self.demand(right, METRE, "a point of a frame");
                let point = self.point(right)?;
                Ok(Value::vector(frame.place(self.graph, point)).in_unit(Unit::implied(METRE)))
            }
            (&Value::Number(factor, own), _) => Ok(self
                .map(right, &mut |this, entry| Ok(this.graph.mul(factor, entry)))?
                .map_units(&mut |unit| own * unit)),
            (_, &Value::Number(factor, own)) => Ok(self
                .map(left, &mut |this, entry| Ok(this.graph.mul(entry, factor)))?
                .map_units(&mut |unit| own * unit)),
            // A matrix whose entries differ in their units is not checked.
            (Value::Array(_), Value::Array(_)) => Ok(self
                .matrix_product(&left.value, &right.value, left.place.to(right.place))?
                .in_unit(left.value.unit() * right.value.unit())),
            (Value::Array(_), _) => Err(self.expected("a number, a vector or a matrix", right)),
            _ => Err(self.expected("a number, a vector, a matrix or a frame", left)),
        }
    }

    /// A vector is a column, or a row where only that fits.
    fn matrix_product(&mut self, left: &Value<'a>, right: &Value<'a>, place: Place) -> Result<Value<'a>> {
        match (left.as_vector(), left.as_matrix(), right.as_vector(), right.as_matrix()) {
            (_, Some(rows), Some(column), _) if rows[0].len() == column.len() => {
                Ok(Value::vector(self.products(&rows, &[column], place)?.concat()))
            }
            (Some(row), _, _, Some(rows)) if row.len() == rows.len() => {
                Ok(Value::vector(self.products(&[row], &transpose(&rows), place)?.concat()))
            }
            (Some(column), _, _, Some(rows)) if rows.len() == 1 => {
                self.products(&transpose(&[column]), &transpose(&rows), place).map(matrix)
            }
            (_, Some(a), _, Some(b)) if a[0].len() == b.len() => self.products(&a, &transpose(&b), place).map(matrix),
            (Some(_), _, Some(_), _) => {
                Err(self.refuse(place, "two vectors have no product `*`; write `dot(a, b)` or `cross(a, b)`"))
            }
            _ => Err(self.refuse(
                place,
                format!("{} cannot multiply {}; the inner sizes must agree", left.describe(), right.describe()),
            )),
        }
    }

    fn products(&mut self, rows: &[Vec<Expr>], columns: &[Vec<Expr>], place: Place) -> Result<Rows> {
        let products_of = |row: &Vec<Expr>| {
            self.spend(columns.len() * row.len(), place)?;
            Ok(columns.iter().map(|column| self.graph.dot(row, column)).collect())
        };
        rows.iter().map(products_of).collect()
    }

    pub(super) fn select(
        &mut self,
        condition: Expr,
        yes: &Value<'a>,
        no: &Value<'a>,
        place: Place,
    ) -> Result<Value<'a>> {
        self.spend(1, place)?;
        match (yes, no) {
            _ if condition == TRUE => Ok(yes.clone()),
            (&Value::Number(yes, p), &Value::Number(no, q)) => {
                Ok(Value::Number(self.graph.select(condition, yes, no), self.agree(p, q, "alternatives", place)))
            }
            (&Value::Truth(yes), &Value::Truth(no)) => Ok(Value::Truth(self.graph.select(condition, yes, no))),
            (Value::Frame(yes), Value::Frame(no)) => Ok(Value::Frame(Frame::from_pose(
                [0, 1, 2].map(|i| self.graph.select(condition, yes.pose()[i], no.pose()[i])),
            ))),
            (Value::Frame(_) | Value::Chain(_), Value::Frame(_) | Value::Chain(_)) => {
                let [yes, no] = [yes, no].map(|branch| self.chain_of(&Operand { value: branch.clone(), place }));
                Ok(Value::Chain(Chain::select(self.graph, condition, &yes?, &no?)))
            }
            (Value::Array(yes), Value::Array(no)) if yes.len() == no.len() => yes
                .iter()
                .zip(no.iter())
                .map(|(yes, no)| self.select(condition, yes, no, place))
                .collect::<Result<_>>()
                .map(Value::Array),
            (
                Value::Body(_)
                | Value::Shape(_)
                | Value::Function(_)
                | Value::Part(_)
                | Value::Text(_)
                | Value::Mode(..),
                _,
            ) => Err(self.refuse(place, format!("only a condition on consts can choose {}", yes.describe()))),
            _ => Err(self.refuse(
                place,
                format!(
                    "this is {}, but the other branch is {}; both need the same shape",
                    yes.describe(),
                    no.describe()
                ),
            )),
        }
    }
}

//! The built-in functions.

use super::control::count_arguments;
use super::operators::{matrix, transpose};
use super::units::Unit;
use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Reported, Result};
use crate::dimension::PURE;
use crate::graph::{Expr, Function, Operation, Uses, ZERO};
use crate::syntax::{Expression, Name};

/// Each function, as a message shows how to call it.
const SIGNATURES: [&str; 45] = [
    "der(x)",
    "sin(x)",
    "cos(x)",
    "tan(x)",
    "asin(x)",
    "acos(x)",
    "atan(x)",
    "atan2(y, x)",
    "sinh(x)",
    "cosh(x)",
    "tanh(x)",
    "exp(x)",
    "ln(x)",
    "sqrt(x)",
    "abs(x)",
    "sign(x)",
    "min(a, b)",
    "max(a, b)",
    "clamp(x, low, high)",
    "floor(x)",
    "rem(a, b)",
    "dot(a, b)",
    "cross(a, b)",
    "norm(v)",
    "transpose(m)",
    "sum(items)",
    "jacobian(v)",
    "reaction(label)",
    "translation(v)",
    "rotation(angle)",
    "rotation_x(angle)",
    "rotation_y(angle)",
    "rotation_z(angle)",
    "inverse(frame)",
    "twist(frame)",
    "velocity(frame, point)",
    "disc(radius)",
    "square(side)",
    "rectangle(width, height)",
    "polygon(vertices)",
    "wall(normal)",
    "pre(x)",
    "random(low, high)",
    "normal(mean, sd)",
    "choose(array)",
];

pub fn signatures() -> impl Iterator<Item = (&'static str, &'static str)> {
    SIGNATURES.into_iter().filter_map(|signature| Some((signature.split_once('(')?.0, signature)))
}

fn elementary(name: &str) -> Option<Function> {
    Some(match name {
        "sin" => Function::Sin,
        "cos" => Function::Cos,
        "tan" => Function::Tan,
        "atan" => Function::Atan,
        "sinh" => Function::Sinh,
        "cosh" => Function::Cosh,
        "tanh" => Function::Tanh,
        "exp" => Function::Exp,
        "ln" => Function::Ln,
        "sign" => Function::Sign,
        "floor" => Function::Floor,
        _ => return None,
    })
}

impl<'a> Elaborator<'a> {
    /// `is_declared` says that the model has a value of this name.
    pub(super) fn call_built_in(
        &mut self,
        name: &Name,
        arguments: &'a [Expression],
        place: Place,
        is_declared: bool,
    ) -> Result<Value<'a>> {
        if let ("reaction", [label]) = (name.text.as_str(), arguments) {
            return self.reaction(label);
        }
        let operands = all(arguments.iter().map(|argument| self.operand(argument)));
        self.check_call(name, arguments, is_declared)?;
        self.built_in(&name.text, &operands?, place)
    }

    fn check_call(&mut self, name: &Name, arguments: &[Expression], is_declared: bool) -> Result<()> {
        let Some((text, signature)) = signatures().find(|known| known.0 == name.text) else {
            return Err(self.unknown_function(name, arguments, is_declared));
        };
        let given = arguments.len();
        let fix = match text {
            "der" => "; it is always by time, and a second derivative is `der(der(x))`",
            "sum" | "norm" if given > 1 => "; put the entries in square brackets",
            _ => "",
        };
        match (text, given, 1 + signature.matches(',').count()) {
            ("min" | "max", 1.., _) | ("rotation", 2, _) => Ok(()),
            (.., taken) if taken == given => Ok(()),
            (.., taken) => Err(self.refuse(
                name.place,
                format!("`{signature}` takes {}, but is given {given}{fix}", count_arguments(taken)),
            )),
        }
    }

    /// The number of operands has been checked.
    fn built_in(&mut self, name: &str, operands: &[Operand<'a>], place: Place) -> Result<Value<'a>> {
        let first = &operands[0];
        match name {
            "der" => self.rate_of(first),
            "dot" | "cross" => self.vector_product(name, first, &operands[1], place),
            "norm" => self.norm(first),
            "transpose" => {
                let rows = first
                    .value
                    .as_matrix()
                    .map(|rows| transpose(&rows))
                    .or(first.value.as_vector().map(|row| vec![row]));
                rows.map(|rows| matrix(rows).in_unit(first.value.unit()))
                    .ok_or_else(|| self.expected("a vector or a matrix", first))
            }
            "sum" => {
                let operand = |value: Value<'a>| Operand { value, place: first.place };
                self.items(first)?
                    .into_iter()
                    .try_fold(Value::number(ZERO), |sum, item| self.add(&operand(sum), &operand(item)))
            }
            "jacobian" => self.jacobian(first),
            "min" | "max" if operands.len() == 1 => {
                let entries = self.vector(first)?;
                let unit = self.all_agree(first.value.units(), "compared", first.place);
                self.scalar_function(name, &entries)
                    .map(|number| Value::Number(number, unit))
                    .ok_or_else(|| self.refuse(first.place, format!("an empty array has no `{name}`")))
            }
            "rotation" if operands.len() == 2 => self.spatial_rotation(name, operands),
            "rotation_x" | "rotation_y" | "rotation_z" => self.spatial_rotation(name, operands),
            "translation" | "rotation" | "inverse" | "twist" | "velocity" => self.frame_function(name, operands),
            "disc" | "square" | "rectangle" | "polygon" | "wall" => self.shape(name, operands),
            "pre" | "random" | "normal" | "choose" => self.event_function(name, operands, place),
            _ => {
                let numbers = all(operands.iter().map(|operand| self.number(operand)))?;
                let number = self.scalar_function(name, &numbers).ok_or(Reported)?;
                Ok(Value::Number(number, self.scalar_unit(name, operands, place)))
            }
        }
    }

    fn scalar_unit(&mut self, name: &str, operands: &[Operand<'a>], place: Place) -> Unit {
        let units = operands.iter().map(|operand| operand.value.unit());
        let unit = self.all_agree(units, &format!("given to `{name}`"), place);
        match name {
            "abs" | "min" | "max" | "clamp" | "floor" | "rem" => unit,
            "sqrt" => unit.powf(0.5),
            "sign" => Unit::Bare,
            "atan2" => unit.pure(),
            _ => {
                self.demand(&operands[0], PURE, &format!("the argument of `{name}`"));
                unit.pure()
            }
        }
    }

    fn scalar_function(&mut self, name: &str, numbers: &[Expr]) -> Option<Expr> {
        let graph = &mut *self.graph;
        Some(match (name, numbers) {
            ("sqrt", &[x]) => graph.powf(x, 0.5),
            ("abs", &[x]) => graph.abs(x),
            ("asin", &[x]) => graph.arc(Operation::Asin, x),
            ("acos", &[x]) => graph.arc(Operation::Acos, x),
            ("atan2", &[y, x]) => graph.atan2(y, x),
            ("rem", &[a, b]) => graph.rem(a, b),
            ("min", _) => numbers.iter().copied().reduce(|a, b| graph.min(a, b))?,
            ("max", _) => numbers.iter().copied().reduce(|a, b| graph.max(a, b))?,
            ("clamp", &[x, low, high]) => {
                let (is_low, capped) = (graph.greater(low, x), graph.min(x, high));
                graph.select(is_low, low, capped)
            }
            _ => graph.apply(elementary(name)?, numbers[0]),
        })
    }

    fn vector_product(&mut self, name: &str, a: &Operand<'a>, b: &Operand<'a>, place: Place) -> Result<Value<'a>> {
        let (unit, products) = (a.value.unit() * b.value.unit(), a.value.units().into_iter().zip(b.value.units()));
        let (a, b) = (self.vector(a), self.vector(b));
        let (a, b) = (a?, b?);
        self.spend(a.len(), place)?;
        let mut minor = |i: usize, j: usize| self.graph.dot(&[a[i], -a[j]], &[b[j], b[i]]);
        match (name, a.len(), b.len()) {
            ("cross", 2, 2) => Ok(Value::Number(minor(0, 1), unit)),
            ("cross", 3, 3) => Ok(Value::vector([minor(1, 2), minor(2, 0), minor(0, 1)]).in_unit(unit)),
            ("cross", m, n) => Err(self.refuse(
                place,
                format!("`cross` takes two vectors of 2 or two of 3, but these have {m} and {n} entries"),
            )),
            (_, m, n) if m == n => {
                // A literal entry beside others with a unit has that unit too.
                let is_mixed = |(p, q): &(Unit, Unit)| (*p == Unit::Bare) != (*q == Unit::Bare);
                let terms = products.map(|pair| if is_mixed(&pair) { unit } else { pair.0 * pair.1 });
                Ok(Value::Number(self.graph.dot(&a, &b), self.all_agree(terms, "added in a `dot` product", place)))
            }
            (_, m, n) => {
                Err(self
                    .refuse(place, format!("`dot` takes vectors of one length, but these have {m} and {n} entries")))
            }
        }
    }

    fn norm(&mut self, operand: &Operand<'a>) -> Result<Value<'a>> {
        let entries = if let Value::Number(number, _) = operand.value { vec![number] } else { self.vector(operand)? };
        self.spend(entries.len(), operand.place)?;
        let square = self.graph.dot(&entries, &entries);
        Ok(Value::Number(
            self.graph.powf(square, 0.5),
            self.all_agree(operand.value.units(), "entries of one `norm`", operand.place),
        ))
    }

    fn jacobian(&mut self, operand: &Operand<'a>) -> Result<Value<'a>> {
        let entries = if let Value::Number(number, _) = operand.value { vec![number] } else { self.vector(operand)? };
        self.has_read_positions = true;
        let is_own = |&position: &Expr| {
            self.graph.name(position).is_some_and(|name| name.starts_with(&self.scope.owner().prefix))
        };
        let positions = &self.assumed.positions.iter().copied().filter(is_own).collect::<Vec<_>>();
        self.spend(entries.len() * positions.len(), operand.place)?;
        let mut rows = vec![vec![ZERO; positions.len()]; entries.len()];
        for (row, sparse) in rows.iter_mut().zip(self.graph.jacobian(&entries, positions, Uses::POSITION)) {
            sparse.into_iter().for_each(|(column, entry)| row[column] = entry);
        }
        Ok(if let Value::Number(..) = operand.value { Value::vector(rows.concat()) } else { matrix(rows) })
    }
}

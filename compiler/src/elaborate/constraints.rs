//! Constraints, their reactions, and the start values that are guessed.

use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Result};
use crate::graph::{Expr, Uses, ZERO};
use crate::syntax::{Expression, Kind, Label, Operator};
use crate::system::Constraint;

impl<'a> Elaborator<'a> {
    pub(super) fn constraint(&mut self, label: &'a Label, equation: &'a Expression) -> Result<()> {
        let (name, sides, place) = (self.label(label), self.sides(equation), equation.place);
        let name = name?;
        let shape = sides.as_ref().map_or(Vec::new(), |sides| shape_of(&sides[0].value).unwrap_or_default());
        let names = component_names(&name, &shape);
        for own in names.iter().filter(|&own| *own != name).chain([&name]) {
            self.claim_label(own, label.name.place)?;
        }
        self.dynamics.constraint_shapes.extend((!shape.is_empty()).then_some((name, shape)));
        let [left, right] = sides?.map(|side| side.value.scalars());
        let values: Vec<Expr> = left.into_iter().zip(right).map(|(left, right)| self.graph.sub(left, right)).collect();
        self.forbid_solved(&values, place)?;
        self.forbid_solved(&[self.scope.context.condition], place)?;
        if !values.iter().any(|&value| self.graph.uses(value, Uses::POSITION | Uses::VELOCITY)) {
            let rule = "a constraint acts on coordinates, and this uses none";
            return Err(self.refuse(place, format!("{rule}; check params with `require`")));
        }
        if !self.is_linear_in_velocities(&values) {
            return Err(self.refuse(place, "a constraint must be linear in the velocities"));
        }
        let prefix = format!("constraint {}: ", label.name.text);
        self.probe(&prefix, equation, &values, place)?;
        self.add_constraint(names.into_iter().zip(values).collect(), false, place);
        Ok(())
    }

    /// Holds each named value at zero while the enclosing `if`s hold. See [`Constraint::is_implied`].
    pub(super) fn add_constraint(&mut self, components: Vec<(String, Expr)>, is_implied: bool, place: Place) {
        let (condition, order) = (self.scope.context.condition, self.scope.next_order());
        for (name, value) in components {
            let reaction = self.graph.symbol(&format!("reaction({name})"), Uses::REACTION);
            let threshold = self.graph.symbol(&format!("threshold({name})"), Uses::HELD);
            let order = order.clone();
            let constraint = Constraint { name, value, condition, reaction, threshold, is_implied, place, order };
            self.system.constraints.push(constraint);
        }
    }

    /// Two numbers or arrays of one shape. A bare 0 stands for zeros of any shape.
    fn sides(&mut self, equation: &'a Expression) -> Result<[Operand<'a>; 2]> {
        let sides = match &equation.kind {
            Kind::Parenthesized(inner) => return self.sides(inner),
            Kind::Chain(left, rest) if matches!(rest[..], [(Operator::Equal, _)]) => [&**left, &rest[0].1],
            _ => {
                let rule = "a constraint is one equation, as in `x^2 + y^2 == l^2`; an inequality is an `impact`";
                return Err(self.refuse(equation.place, rule));
            }
        };
        let sides = all(sides.map(|side| self.operand(side)))?;
        let [left, mut right] = [0, 1].map(|side| sides[side].clone());
        if shape_of(&left.value).is_none() {
            return Err(self.expected("a number or an array of numbers", &left));
        }
        if matches!(right.value, Value::Number(ZERO, _)) {
            right.value = left.value.with_scalars(&mut || ZERO);
        }
        if !left.value.is_shaped_like(&right.value) {
            return Err(self.expected(&format!("{}, like the left side", left.value.describe()), &right));
        }
        for (a, b) in left.value.units().into_iter().zip(right.value.units()) {
            self.agree(a, b, "equal", equation.place);
        }
        Ok([left, right])
    }

    /// Surfaces and constraints share their labels, since `reaction` takes either.
    pub(super) fn claim_label(&mut self, name: &str, place: Place) -> Result<()> {
        let kind = match self.dynamics.labels.insert(name.into()) {
            true => return Ok(()),
            false if self.dynamics.surface_names.contains(name) => "surface",
            false => "constraint",
        };
        let fix = self.scope.context.spellings.last().map_or("rename one of them".into(), |(variable, _)| {
            format!("in a loop give it an index, as in `{name}[{variable}]`")
        });
        Err(self.refuse(place, format!("there is already a {kind} `{name}`; {fix}")))
    }

    pub(super) fn is_linear_in_velocities(&mut self, values: &[Expr]) -> bool {
        let velocities = self.graph.symbols_in(values.iter().copied(), Uses::VELOCITY);
        let slopes = self.graph.jacobian(values, &velocities, Uses::VELOCITY).into_iter().flatten();
        let nodes = self.graph.reach(slopes.map(|slope| slope.1), |node| !self.graph.is_fixed(node));
        !nodes.into_iter().any(|node| self.graph.uses(node, Uses::VELOCITY))
    }

    /// It has the shape of its constraint, which may be declared further on.
    pub(super) fn reaction(&mut self, label: &'a Expression) -> Result<Value<'a>> {
        let (name, assumed) = (self.path_of(label)?, self.assumed);
        let value = self.reaction_of(&name, assumed.constraint_shapes.get(&name).map_or(&[], Vec::as_slice));
        self.dynamics.reactions.push((name, label.place));
        self.has_read_reactions = true;
        Ok(value)
    }

    fn reaction_of(&mut self, name: &str, shape: &[usize]) -> Value<'a> {
        match shape {
            [] => Value::number(self.graph.symbol(&format!("reaction({name})"), Uses::REACTION)),
            [length, rest @ ..] => Value::array((0..*length).map(|i| self.reaction_of(&format!("{name}[{i}]"), rest))),
        }
    }

    pub(super) fn guess(&mut self, target: &'a Expression) -> Result<()> {
        let variables = self.variables_in(target)?;
        let rule = "an `if` around `guess` may use only consts";
        self.forbid(&[self.scope.context.condition], Uses::MOVING | Uses::HELD | Uses::PARAM, target.place, rule)?;
        if self.splits_twist(&variables.scalars()) {
            let rule = "a spin, or the velocity in a twist, can be guessed only as a whole";
            return Err(self.refuse(target.place, format!("{rule}; write `guess b.spin;` or `guess der(b.position);`")));
        }
        let guessed = self.in_variables(variables.scalars().into_iter().map(|own| (own, own)).collect(), false);
        self.system.guessed.extend(guessed.into_iter().map(|own| own.0));
        Ok(())
    }
}

/// The length of each dimension, if it is a number or a regular array of numbers.
fn shape_of(value: &Value<'_>) -> Option<Vec<usize>> {
    match value {
        Value::Number(..) => Some(Vec::new()),
        Value::Array(items) if items.iter().all(|item| item.is_shaped_like(&items[0])) => {
            Some([vec![items.len()], shape_of(items.first()?)?].concat())
        }
        _ => None,
    }
}

fn component_names(name: &str, shape: &[usize]) -> Vec<String> {
    shape.iter().fold(vec![name.into()], |names, &length| {
        names.iter().flat_map(|name| (0..length).map(move |i| format!("{name}[{i}]"))).collect()
    })
}

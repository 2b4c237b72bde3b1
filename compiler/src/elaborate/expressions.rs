//! Evaluates expressions to values.

use super::units::Unit;
use super::value::{Key, LARGEST_ARRAY, Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Reported, Result};
use crate::dimension::{PURE, SECOND};
use crate::graph::{Expr, FALSE, TRUE, Uses};
use crate::syntax::{Expression, Kind, Loop, Name, Operator};

impl<'a> Elaborator<'a> {
    /// The value of an expression, to be worked on. That takes time by its size.
    pub(super) fn operand(&mut self, expression: &'a Expression) -> Result<Operand<'a>> {
        let (value, place) = (self.expression(expression)?, expression.place);
        if let Value::Array(_) = value {
            self.spend(value.size() / 2, place)?;
        }
        Ok(Operand { value, place })
    }

    pub(super) fn expression(&mut self, expression: &'a Expression) -> Result<Value<'a>> {
        let value = self.unsettled(expression)?;
        if let Value::Family(_) = value {
            self.spend(value.size() / 2, expression.place)?;
        }
        self.name_switches(expression);
        if matches!(expression.kind, Kind::Chain(..) | Kind::Call(..)) && self.has_non_finite(&value) {
            let fix = "look for an overflow, or for a root or a logarithm outside its domain";
            return Err(self.refuse(expression.place, format!("this is not a finite number; {fix}")));
        }
        value.settled()
    }

    fn has_non_finite(&self, value: &Value<'a>) -> bool {
        match value {
            Value::Number(number, _) => self.graph.value(*number).is_some_and(|value| !value.is_finite()),
            Value::Array(items) => items.iter().any(|item| self.has_non_finite(item)),
            _ => false,
        }
    }

    /// The innermost expression that makes a switch names it.
    fn name_switches(&mut self, expression: &Expression) {
        while let Some(&switch) = self.graph.switches().get(self.named_switches) {
            self.named_switches += 1;
            self.system.switch_names.insert(switch, self.name_of("", expression));
        }
    }

    /// Leaves a family as it is, so that indexing it does not copy it.
    fn unsettled(&mut self, expression: &'a Expression) -> Result<Value<'a>> {
        let place = expression.place;
        self.deeper(place, |this| match &expression.kind {
            Kind::Number { value, unit, .. } => {
                let unit = match *unit {
                    Some(PURE) => Unit::implied(PURE),
                    Some(unit) => Unit::stated(unit),
                    None if *value == 0.0 => Unit::Unknown,
                    None => Unit::Bare,
                };
                Ok(Value::Number(this.graph.number(*value), unit))
            }
            Kind::Text(text) => Ok(Value::Text(text.as_str().into())),
            Kind::Truth(truth) => Ok(Value::Truth(if *truth { TRUE } else { FALSE })),
            Kind::Name(name) => this.look_up(name),
            Kind::Parenthesized(inner) => this.expression(inner),
            Kind::Negate(operand) => this.negative(operand),
            Kind::Not(operand) => this.opposite(operand),
            Kind::Chain(first, rest) => this.chain(first, rest),
            Kind::Range { from, to, is_inclusive } => this.range(from, to, *is_inclusive),
            Kind::Call(name, arguments) => this.call(name, arguments, place),
            Kind::Index(array, index) => this.index(array, index),
            Kind::Field(owner, field) => this.field(owner, field),
            Kind::Array(items) => this.listed(items, place),
            Kind::Repeat(item, count) => this.repeated(item, count),
            Kind::Each(item, loops) => this.each(item, loops, place),
            Kind::If(choice) => this.choose(choice, place),
            Kind::Block(block) => this.value_of(block).map(|operand| operand.value),
            Kind::Invalid => Err(Reported),
        })
    }

    fn negative(&mut self, operand: &'a Expression) -> Result<Value<'a>> {
        let operand = self.operand(operand)?;
        self.map(&operand, &mut |_, entry| Ok(-entry))
    }

    fn opposite(&mut self, operand: &'a Expression) -> Result<Value<'a>> {
        let operand = self.operand(operand)?;
        self.truth(&operand).map(|truth| Value::Truth(self.graph.not(truth)))
    }

    fn chain(&mut self, first: &'a Expression, rest: &'a [(Operator, Expression)]) -> Result<Value<'a>> {
        self.check_no_differential(first, rest)?;
        let mut left = self.operand(first);
        for (operator, right) in rest {
            // As in `i > 0 && q[i - 1] > 0`, what is decided already may guard what follows.
            if let (Ok(Operand { value: Value::Truth(FALSE), .. }), Operator::And)
            | (Ok(Operand { value: Value::Truth(TRUE), .. }), Operator::Or) = (&left, operator)
            {
                break;
            }
            let right = self.beside(left.as_ref().ok().map(|left| &left.value), right);
            left = left.and_then(|left| {
                let right = right?;
                Ok(Operand { value: self.binary(*operator, &left, &right)?, place: left.place.to(right.place) })
            });
        }
        left.map(|operand| operand.value)
    }

    fn bound(&mut self, expression: &'a Expression) -> Result<i64> {
        let operand = self.operand(expression)?;
        self.whole_number(&operand)
    }

    fn range(&mut self, from: &'a Expression, to: &'a Expression, is_inclusive: bool) -> Result<Value<'a>> {
        let (place, from, to) = (from.place.to(to.place), self.bound(from), self.bound(to));
        let range = from?..to? + i64::from(is_inclusive);
        if range.end - range.start > LARGEST_ARRAY as i64 {
            return Err(
                self.refuse(place, format!("a range may have at most {LARGEST_ARRAY} items, since loops are unrolled"))
            );
        }
        self.spend(range.clone().count(), place)?;
        Ok(Value::vector(range.map(|index| self.graph.number(index as f64))).in_unit(Unit::Bare))
    }

    fn listed(&mut self, items: &'a [Expression], place: Place) -> Result<Value<'a>> {
        let items = all(items.iter().map(|item| self.expression(item)))?;
        self.new_array(items, place)
    }

    fn repeated(&mut self, item: &'a Expression, count: &'a Expression) -> Result<Value<'a>> {
        let (place, item, count) = (count.place, self.expression(item), self.bound(count));
        let (item, count) = (item?, count?);
        let count =
            usize::try_from(count).map_err(|_| self.refuse(place, format!("an array cannot have {count} entries")))?;
        if count.saturating_mul(item.size()) > LARGEST_ARRAY {
            return Err(self.too_large(place));
        }
        self.new_array(vec![item; count], place)
    }

    fn each(&mut self, item: &'a Expression, loops: &'a [Loop], place: Place) -> Result<Value<'a>> {
        let mut items = Vec::new();
        self.collect(item, loops, &mut items)?;
        self.new_array(items, place)
    }

    fn collect(&mut self, item: &'a Expression, loops: &'a [Loop], items: &mut Vec<Value<'a>>) -> Result<()> {
        match loops {
            [] => {
                self.expression(item).and_then(|value| self.spend(value.size(), item.place).map(|()| items.push(value)))
            }
            [head, inner @ ..] => {
                self.deeper(item.place, |this| this.repeat(head, false, &mut |this| this.collect(item, inner, items)))
            }
        }
    }

    fn call(&mut self, name: &'a Name, arguments: &'a [Expression], place: Place) -> Result<Value<'a>> {
        // Only a function hides a built-in one, so `obstacle wall { shape: wall([0, 1]) }` works.
        match self.find(&name.text) {
            Some(Value::Function(closure)) => self.call_closure(&closure, name, arguments),
            Some(Value::Poison) => Err(Reported),
            shadow => self.call_built_in(name, arguments, place, shadow.is_some()),
        }
    }

    pub(super) fn keys(&mut self, indices: &'a [Expression]) -> Result<Vec<Key>> {
        all(indices.iter().map(|index| self.key(index)))
    }

    pub(super) fn key(&mut self, index: &'a Expression) -> Result<Key> {
        let operand = self.operand(index)?;
        if let Value::Body(body) = operand.value {
            return Ok(Key::Body(body));
        }
        let number = self.whole_number(&operand)?;
        usize::try_from(number)
            .map(Key::Number)
            .map_err(|_| self.refuse(index.place, format!("the index is {number}, but indices count up from 0")))
    }

    pub(super) fn spell_keys(&self, name: &str, keys: &[Key]) -> String {
        keys.iter().fold(name.into(), |text, key| match *key {
            Key::Number(index) => format!("{text}[{index}]"),
            Key::Body(body) => format!("{text}[{}]", self.system.bodies[body].name),
        })
    }

    fn index(&mut self, array: &'a Expression, index: &'a Expression) -> Result<Value<'a>> {
        let value = self.unsettled(array).inspect_err(|_| _ = self.expression(index))?;
        let key = self.key(index)?;
        self.member(&Operand { value, place: array.place }, key, index.place)
    }

    pub(super) fn member(&mut self, whole: &Operand<'a>, key: Key, place: Place) -> Result<Value<'a>> {
        match (&whole.value, key) {
            (Value::Poison, _) => Err(Reported),
            (Value::Array(items), Key::Number(index)) => items.get(index).cloned().ok_or_else(|| {
                self.refuse(
                    place,
                    format!("the index is {index}, but the length is {}; indices count up from 0", items.len()),
                )
            }),
            (Value::Array(_), Key::Body(_)) => {
                Err(self.refuse(place, "an array is indexed by a number, not by a body"))
            }
            (Value::Family(members), _) => members.get(&key).cloned().ok_or_else(|| {
                self.refuse(
                    place,
                    format!(
                        "nothing has been declared with the index `{}` up to here; declare all entries in a loop above",
                        self.spell_keys("", &[key])
                    ),
                )
            }),
            _ => {
                Err(self
                    .refuse(whole.place, format!("only an array has indices, but this is {}", whole.value.describe())))
            }
        }
    }

    /// The total time derivative.
    pub(super) fn rate_of(&mut self, operand: &Operand<'a>) -> Result<Value<'a>> {
        let scalars = operand.value.scalars();
        self.forbid(&scalars, Uses::SOLVED, operand.place, "`der` cannot be taken of accelerations and reactions")?;
        self.forbid(
            &scalars,
            Uses::EVENT,
            operand.place,
            "`der` cannot be taken of a value that an event has taken or drawn",
        )?;
        if let Value::Frame(_) | Value::Chain(_) = operand.value {
            return Err(self.refuse(operand.place, "a frame has no `der`; use `twist(f)` or `der(f.position)`"));
        }
        if scalars.iter().any(|&scalar| self.graph.uses(scalar, Uses::FLOWING)) {
            self.rate_reader.get_or_insert(operand.place);
        }
        let is_held_state = |own: &Expr| self.declared.states.contains(own) && self.graph.uses(*own, Uses::HELD);
        self.has_read_held_rate |= scalars.iter().any(is_held_state);
        let rates = self.map(operand, &mut |this, entry| Ok(this.graph.along(&mut this.tangent, entry)))?;
        Ok(rates.map_units(&mut |unit| if unit == Unit::Bare { Unit::Unknown } else { unit / Unit::implied(SECOND) }))
    }
}

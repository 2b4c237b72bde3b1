//! Declarations and start values.

use super::scope::{Binding, Closure, RESERVED};
use super::space::SpatialBody;
use super::units::Unit;
use super::value::{Key, Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Result};
use crate::dimension::Dimension;
use crate::graph::{Expr, FALSE, Function as Elementary, Node, Operation, TRUE, Uses, ZERO};
use crate::layout::SlotKind;
use crate::syntax::{Expression, Function, Kind, Label, Name, Role};
use crate::system::{Coordinate, Input, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The work of deriving, and of compiling what is derived, grows at least as fast as this.
const MOST_VARIABLES: usize = 10_000;

#[derive(Default)]
pub struct Declared<'a> {
    pub fields: Vec<super::fields::Entry<'a>>,
    /// What `start` may name, what an event may assign, and what `der(…) =` may name.
    variables: FxHashSet<Expr>,
    pub assignable: FxHashSet<Expr>,
    pub states: FxHashSet<Expr>,
    /// The name of each scalar of each input, and the values of those that are connected.
    pub inputs: FxHashSet<String>,
    driven: FxHashSet<Expr>,
    /// Each `start` statement's condition, with its variables and their values.
    starts: Vec<(Expr, Vec<(Expr, Expr)>)>,
    /// By their index among all bodies.
    pub spatial_bodies: BTreeMap<usize, SpatialBody>,
}

impl<'a> Elaborator<'a> {
    pub(super) fn declare(
        &mut self,
        role: Role,
        label: &'a Label,
        unit: Option<Dimension>,
        expression: &'a Expression,
        docs: &[String],
    ) -> Result<()> {
        let name = &label.name;
        let operand = self.operand(expression).and_then(|operand| {
            self.check_declared_value(role, &operand)?;
            // A name without a unit is unchecked, unless it only stands for an expression that has one.
            let keeps_units = matches!(role, Role::Let { .. } | Role::Output);
            let value = self.annotated(operand, unit, &format!("`{}`", name.text));
            Ok(value.map_units(&mut |own| {
                if unit.is_some() || (keeps_units && own != Unit::Bare) { own } else { Unit::Unknown }
            }))
        });
        let value = operand.clone().unwrap_or(Value::Poison);
        let is_field = !matches!(role, Role::Let { .. } | Role::Const);
        if !is_field && label.indices.is_empty() && self.scope.context.is_in_block {
            self.check_not_reserved(name)?;
            let value = self.taken(value, &name.text, expression);
            self.note_let(role, name, &[], &value);
            self.scope.push_local(name, value, role);
            return operand.map(drop);
        }
        if self.scope.context.draft.is_some() {
            return Err(self.refuse(name.place, "a name with an index would outlive the event; use a `let mut` array"));
        }
        if !is_field {
            let keys = self.keys(&label.indices).inspect_err(|_| self.poison(name))?;
            self.note_let(role, name, &keys, &value);
            return self.bind(role, name, &keys, value).and(operand.map(drop));
        }
        let keys = self.field_keys(role.word(), label).inspect_err(|_| self.poison(name))?;
        self.check_field_name(name).inspect_err(|_| self.poison(name))?;
        self.check_unused(role, name, &keys)?;
        // A name with a mistake still gets a field, so that Rust code which uses it raises no further error.
        let value = if operand.is_ok() { value } else { self.stand_in(expression, role) };
        let (stored, seen) = match self.given_param(role, name, &keys, &value) {
            Some(given) => (value, given.unwrap_or(Value::Poison)),
            None if role == Role::Output => (value.clone(), value),
            None => self.new_variables(role, &self.qualified(&name.text, &keys), &value, name.place),
        };
        self.note_let(role, name, &keys, &seen);
        self.add_field(role, name, &keys, stored, docs);
        self.bind(role, name, &keys, if operand.is_ok() { seen } else { Value::Poison })?;
        operand.map(drop)
    }

    /// A value of the type that an expression with a mistake looks meant to have.
    fn stand_in(&mut self, expression: &'a Expression, role: Role) -> Value<'a> {
        let (first, count) = match &expression.kind {
            Kind::Array(items) if !items.is_empty() => (&items[0], Some(items.len() as f64)),
            Kind::Repeat(item, count) => {
                (&**item, self.expression(count).ok().and_then(|count| self.graph.value(*count.scalars().first()?)))
            }
            Kind::Truth(_) | Kind::Not(_) if role != Role::Coord => return Value::Truth(FALSE),
            _ => return Value::number(ZERO),
        };
        let item = self.stand_in(first, role);
        let count = count.filter(|&count| count * item.size() as f64 <= MOST_VARIABLES as f64);
        count.map_or(Value::number(ZERO), |count| Value::array(vec![item; count as usize]))
    }

    fn check_declared_value(&mut self, role: Role, operand: &Operand<'a>) -> Result<()> {
        let (scalars, place, varying) = (|| operand.value.scalars(), operand.place, Uses::MOVING | Uses::HELD);
        match role {
            Role::Let { .. } => return Ok(()),
            Role::Const => {
                return self.forbid(&scalars(), varying | Uses::PARAM, place, "a `const` may use only other consts");
            }
            Role::Param => self.forbid(
                &scalars(),
                varying | Uses::PARAM,
                place,
                "a param's default may use only consts (derive a value with `let`)",
            )?,
            Role::Output => {}
            _ => self.forbid(&scalars(), varying, place, "a start value may use only params and consts")?,
        }
        if !is_regular(&operand.value, role != Role::Coord) {
            let kinds = if role == Role::Coord {
                "a number or an array of numbers"
            } else {
                "a number, a truth value or an array of one of them"
            };
            return Err(self.expected(&format!("{kinds}, with rows of one length"), operand));
        }
        if matches!(role, Role::Coord | Role::State | Role::Input)
            && self.declared.variables.len() + scalars().len() > MOST_VARIABLES
        {
            return Err(self.refuse(
                place,
                format!("a model may have at most {MOST_VARIABLES} coordinates, velocities, states and inputs"),
            ));
        }
        Ok(())
    }

    pub(super) fn declare_function(&mut self, function: &'a Function) -> Result<()> {
        let mut checks = vec![self.check_not_reserved(&function.name)];
        for (index, (argument, _)) in function.arguments.iter().enumerate() {
            checks.push(self.check_not_reserved(argument));
            if function.arguments[..index].iter().any(|earlier| earlier.0.text == argument.text) {
                checks.push(Err(self.refuse(
                    argument.place,
                    format!("there is already an argument `{}`; rename one of them", argument.text),
                )));
            }
        }
        let context = &self.scope.context;
        let closure =
            Value::Function(Closure { function, locals: context.locals.clone(), level: context.level }.into());
        if context.is_in_block {
            self.scope.push_local(&function.name, closure, Role::Const);
        } else {
            self.bind(Role::Const, &function.name, &[], closure)?;
        }
        all(checks).map(drop)
    }

    pub(super) fn check_unused(&mut self, role: Role, name: &'a Name, keys: &[Key]) -> Result<()> {
        let is_free =
            self.scope.globals().get(name.text.as_str()).is_none_or(|known| match (&known.value, role, known.role) {
                (Value::Poison, ..) if !keys.is_empty() => true,
                (_, Role::Let { .. }, Role::Let { .. }) if keys.is_empty() => true,
                (family, ..) => role == known.role && family.has_room(keys),
            });
        if is_free {
            return Ok(());
        }
        let text = self.spell_keys(&name.text, keys);
        let fix = match self.scope.context.spellings.last() {
            Some((variable, _)) => format!("in a loop give it an index, as in `{text}[{variable}]`"),
            None => "rename one of them".into(),
        };
        Err(self.refuse(name.place, format!("`{text}` is declared already; {fix}")))
    }

    /// Binds a name for the rest of the model.
    pub(super) fn bind(&mut self, role: Role, name: &'a Name, keys: &[Key], value: Value<'a>) -> Result<()> {
        self.check_not_reserved(name)?;
        self.check_unused(role, name, keys)?;
        if keys.is_empty() {
            self.scope.globals().insert(&name.text, Binding { value, role, condition: TRUE });
        } else {
            let family = self.scope.globals().entry(&name.text).or_insert_with(|| Binding {
                value: Value::empty_family(),
                role,
                condition: TRUE,
            });
            family.value.insert(keys, value);
        }
        Ok(())
    }

    pub(super) fn poison(&mut self, name: &'a Name) {
        if !RESERVED.contains(&name.text.as_str()) {
            let binding = Binding { value: Value::Poison, role: Role::Const, condition: TRUE };
            self.scope.globals().entry(&name.text).and_modify(|known| known.value = Value::Poison).or_insert(binding);
        }
    }

    /// A variable for each scalar of `start`: as its field holds them, and as expressions see them. The field of a
    /// connected input holds constants.
    fn new_variables(&mut self, role: Role, path: &str, start: &Value<'a>, place: Place) -> (Value<'a>, Value<'a>) {
        let (first, kind) = match *start {
            Value::Array(ref items) => {
                let variables = |(index, item)| self.new_variables(role, &format!("{path}[{index}]"), item, place);
                let (stored, seen): (Vec<_>, Vec<_>) = items.iter().enumerate().map(variables).unzip();
                return (Value::array(stored), Value::array(seen));
            }
            Value::Number(first, _) => (first, SlotKind::Number),
            Value::Truth(first) => (first, SlotKind::Truth),
            _ => return (Value::Poison, Value::Poison),
        };
        let [stored, seen] = match role {
            Role::Coord => [self.new_coordinate(path, first, place); 2],
            Role::Input => self.new_input(path, first, kind, place),
            _ => [self.new_variable(role, path, first, kind, place); 2],
        };
        (start.with_scalars(&mut || stored), start.with_scalars(&mut || seen))
    }

    fn new_input(&mut self, path: &str, start: Expr, kind: SlotKind, place: Place) -> [Expr; 2] {
        self.declared.inputs.insert(path.into());
        if let Some(&source) = self.assumed.sources.get(path) {
            // It must not pass for the variable that drives it.
            let seen =
                if self.graph.name(source).is_some() { self.graph.apply(Elementary::Sealed, source) } else { source };
            self.declared.driven.insert(seen);
            return [if self.graph.value(start).is_some() { start } else { ZERO }, seen];
        }
        let ramp = (kind == SlotKind::Number)
            .then(|| ["der", "origin"].map(|word| self.graph.symbol(&format!("{word}({path})"), Uses::HELD)));
        let symbol = self.new_variable(Role::Input, path, start, kind, place);
        self.system.inputs.push(Input { symbol, ramp });
        [symbol, ramp.map_or(symbol, |ramp| self.graph.ramp(symbol, ramp))]
    }

    pub(super) fn new_variable(&mut self, role: Role, path: &str, start: Expr, kind: SlotKind, place: Place) -> Expr {
        let rate = self.assumed.rates.get(path).copied();
        let symbol = self
            .graph
            .symbol(path, if role == Role::Param { Uses::PARAM } else { rate.map_or(Uses::HELD, |_| Uses::FLOWING) });
        self.declared.variables.extend((role != Role::Param).then_some(symbol));
        self.declared.assignable.extend((role == Role::State && !matches!(kind, SlotKind::Mode(_))).then_some(symbol));
        self.declared.states.extend((role == Role::State && kind == SlotKind::Number).then_some(symbol));
        let variable = Variable { symbol, kind, start, place, order: self.scope.next_order() };
        match rate {
            _ if role == Role::Param => self.system.params.push(variable),
            Some(rate) => {
                self.tangent.set(symbol, rate);
                self.system.flowing.push((variable, ZERO));
            }
            None => self.system.held.push(variable),
        }
        symbol
    }

    pub(super) fn new_coordinate(&mut self, path: &str, start: Expr, place: Place) -> Expr {
        let symbols =
            [self.graph.symbol(path, Uses::POSITION), self.graph.symbol(&format!("der({path})"), Uses::VELOCITY)];
        let acceleration = self.graph.symbol(&format!("der(der({path}))"), Uses::ACCELERATION);
        self.tangent.set(symbols[0], symbols[1]);
        self.tangent.set(symbols[1], acceleration);
        self.declared.variables.extend(symbols);
        self.declared.assignable.extend(symbols);
        let order = self.scope.next_order();
        let variable =
            |symbol: Expr, start: Expr| Variable { symbol, kind: SlotKind::Number, start, place, order: order.clone() };
        self.system.coordinates.push(Coordinate {
            position: variable(symbols[0], start),
            velocity: variable(symbols[1], ZERO),
            acceleration,
        });
        symbols[0]
    }

    /// A value that stands for variables, unless it is the rate of a state, which is none whatever its flow happens to be.
    pub(super) fn target(&mut self, target: &'a Expression) -> Result<Option<Value<'a>>> {
        let reader = self.rate_reader.take();
        let value = self.expression(target);
        let is_rate_of_state = std::mem::replace(&mut self.rate_reader, reader).is_some();
        let value = self.as_numbers(value?);
        let mut variables = value.scalars().into_iter().map(|scalar| match self.graph.node(scalar) {
            Node::Binary(Operation::Ramp, input, _) => input.signed_as(scalar),
            _ => scalar,
        });
        let is_variable = !is_rate_of_state && (is_regular(&value, true) || matches!(value, Value::Mode(..)));
        Ok(is_variable.then(|| value.with_scalars(&mut || variables.next().unwrap_or(ZERO))))
    }

    /// A body or a frame as its x, y and angle, or in space as its position and orientation.
    pub(super) fn as_numbers(&mut self, value: Value<'a>) -> Value<'a> {
        let pose = match value {
            Value::Chain(chain) => return self.chain_as_numbers(&chain),
            Value::Body(body) if let Some(body) = self.declared.spatial_bodies.get(&body) => {
                return self.chain_as_numbers(&body.frame.clone());
            }
            Value::Body(body) => self.system.bodies[body].pose,
            Value::Frame(frame) => frame.pose(),
            value => return value,
        };
        Value::vector(pose).in_units(super::frames::POSE_UNITS.map(Unit::implied))
    }

    /// What a `start` or a `guess` names. For a connected input it means nothing.
    pub(super) fn variables_in(&mut self, target: &'a Expression) -> Result<Value<'a>> {
        let value = self.target(target)?;
        let Declared { variables, driven, .. } = &self.declared;
        let has_start = |own: &Expr| variables.contains(own) || driven.contains(own) || self.is_free_twist(*own);
        value.filter(|value| value.scalars().iter().all(has_start)).ok_or_else(|| {
            self.refuse(
                target.place,
                "only coordinates, their velocities `der(q)`, states, inputs and `mode` have start values",
            )
        })
    }

    /// What is to be given to `variables`, which must have their shape and units.
    pub(super) fn fitted(&mut self, operand: Operand<'a>, variables: &Value<'a>, what: &str) -> Result<Operand<'a>> {
        let scalars = variables.scalars();
        // Three numbers in space must not pass for an x, a y and an angle.
        let is_spatial = scalars.len() > 3 || scalars.iter().any(|&own| self.is_of_free_body(own));
        let value = match operand.value {
            Value::Frame(_) | Value::Body(_) if is_spatial => Value::Chain(self.chain_of(&operand)?),
            _ => operand.value.clone(),
        };
        let value = self.as_numbers(value);
        if !variables.is_shaped_like(&value) {
            return Err(self.expected(&variables.describe(), &operand));
        }
        let operand = Operand { value, ..operand };
        self.demand_each(&operand, variables.units(), what);
        Ok(operand)
    }

    pub(super) fn start(&mut self, target: &'a Expression, value: &'a Expression) -> Result<()> {
        let variables = self.variables_in(target);
        let operand = self.beside(variables.as_ref().ok(), value);
        let (variables, condition) = (variables?, self.scope.context.condition);
        let operand = self.fitted(operand?, &variables, &format!("`{}`", self.spell(target)))?;
        let (values, varying) = (operand.value.scalars(), Uses::MOVING | Uses::HELD);
        self.forbid(&values, varying, value.place, "a start value may use only params and consts")?;
        self.forbid(&[condition], varying, target.place, "an `if` around `start` may use only params and consts")?;
        let assignments = self.in_variables(variables.scalars().into_iter().zip(values).collect(), false);
        self.declared.starts.push((condition, assignments));
        Ok(())
    }

    /// Puts everything in the order of the text, which an early use may have upset.
    pub(super) fn finish_declarations(&mut self) {
        let system = &mut self.system;
        system.params.sort_by_key(|param| param.order.clone());
        system.coordinates.sort_by_key(|coordinate| coordinate.position.order.clone());
        system.flowing.sort_by_key(|state| state.0.order.clone());
        system.held.sort_by_key(|variable| variable.order.clone());
        let starts = self.start_values();
        let system = &mut self.system;
        let coordinates =
            system.coordinates.iter_mut().flat_map(|coordinate| [&mut coordinate.position, &mut coordinate.velocity]);
        let variables = coordinates.chain(system.flowing.iter_mut().map(|state| &mut state.0)).chain(&mut system.held);
        variables.for_each(|variable| variable.start = starts[&variable.symbol]);
    }

    /// The velocities come last, since a spin is given in the axes that its body starts with.
    fn start_values(&mut self) -> FxHashMap<Expr, Expr> {
        let mut starts: FxHashMap<Expr, Expr> = self.system.variables().map(|own| (own.symbol, own.start)).collect();
        let statements = std::mem::take(&mut self.declared.starts);
        for are_velocities in [false, true] {
            if are_velocities {
                self.normalize_starts(&mut starts);
            }
            for (condition, assignments) in &statements {
                let own = assignments.iter().filter(|own| self.graph.uses(own.0, Uses::VELOCITY) == are_velocities);
                let (variables, values): (Vec<Expr>, Vec<Expr>) = own.copied().unzip();
                for (variable, value) in variables.into_iter().zip(self.graph.substitute(&values, &starts)) {
                    starts.entry(variable).and_modify(|start| *start = self.graph.select(*condition, value, *start));
                }
            }
        }
        starts
    }
}

/// Whether it has a Rust type of scalars and arrays.
fn is_regular(value: &Value<'_>, may_be_bool: bool) -> bool {
    match value {
        Value::Number(..) => true,
        Value::Truth(_) => may_be_bool,
        Value::Array(items) => {
            items.iter().all(|item| item.is_shaped_like(&items[0]))
                && items.first().is_none_or(|first| is_regular(first, may_be_bool))
        }
        _ => false,
    }
}

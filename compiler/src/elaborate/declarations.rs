//! Declarations, and the variables that they make.

use super::scope::{Binding, Closure, RESERVED, declared_name};
use super::space::SpatialBody;
use super::starts::START_RULE;
use super::units::Unit;
use super::unknown::search;
use super::value::{Key, Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Result};
use crate::dimension::Dimension;
use crate::graph::{Expr, Function as Elementary, Node, Operation, TRUE, Uses, ZERO};
use crate::layout::SlotKind;
use crate::syntax::{Expression, Function, Label, Name, Role, Statement, look_up};
use crate::system::{Coordinate, Input, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The work of deriving, and of compiling what is derived, grows at least as fast as this.
const MOST_VARIABLES: usize = 10_000;

/// The structs that hold them are passed on the stack.
const MOST_OTHER_NUMBERS: usize = 100_000;

#[derive(Default)]
pub struct Declared<'a> {
    pub fields: Vec<super::fields::Entry<'a>>,
    /// The place of each in `fields`, by its namespace and its name.
    pub field_indices: FxHashMap<(usize, String), usize>,
    /// How many numbers the params and the outputs hold.
    other_numbers: usize,
    /// What `start` may name, what an event may assign, and what `der(…) =` may name.
    pub variables: FxHashSet<Expr>,
    pub assignable: FxHashSet<Expr>,
    pub states: FxHashSet<Expr>,
    /// The name of each scalar of each input, and the names and the values of those that are connected.
    pub inputs: FxHashSet<String>,
    pub connected: FxHashSet<String>,
    pub driven: FxHashSet<Expr>,
    /// Each `start` statement's condition, with its variables and their values.
    pub starts: Vec<(Expr, Vec<(Expr, Expr)>)>,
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
        // A statement that could not be read may have been meant to change it.
        let is_in_doubt = role == Role::Let { is_mutable: true } && self.file.unread.contains(&name.text);
        let value = operand.clone().ok().filter(|_| !is_in_doubt).unwrap_or(Value::Poison);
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
        operand.and_then(|_| self.check_no_length(role, label, &keys)).inspect_err(|_| self.poison(name))?;
        let (stored, seen) = match self.given_param(role, name, &keys, &value) {
            Some(given) => (value, given.unwrap_or(Value::Poison)),
            None if role == Role::Output => (value.clone(), value),
            None => self.new_variables(role, &self.qualified(&name.text, &keys), &value, name.place),
        };
        self.note_let(role, name, &keys, &seen);
        self.add_field(role, name, &keys, stored, docs);
        self.bind(role, name, &keys, seen)
    }

    /// In C and Modelica, `coord q[3]` declares three.
    fn check_no_length(&mut self, role: Role, Label { name, indices }: &Label, keys: &[Key]) -> Result<()> {
        let statements = self.scope.levels[self.scope.context.level].statements;
        let declares_it = |own: &&Statement| {
            search(std::slice::from_ref(own), &|own| declared_name(own).is_some_and(|own| own.0 == name.text)).is_some()
        };
        match keys {
            [Key::Number(length @ 1..)]
                if role != Role::Output
                    && !self.scope.context.is_in_block
                    && statements.iter().filter(declares_it).nth(1).is_none() =>
            {
                let fix = format!("for an array write `{} {} = [0; {length}];`", role.word(), name.text);
                Err(self.refuse(indices[0].place, format!("this is an index, and not a length; {fix}")))
            }
            _ => Ok(()),
        }
    }

    fn check_declared_value(&mut self, role: Role, operand: &Operand<'a>) -> Result<()> {
        let (scalars, place, varying) = (|| operand.value.scalars(), operand.place, Uses::MOVING | Uses::HELD);
        match role {
            Role::Let { .. } => return Ok(()),
            Role::Const => {
                return self.forbid(
                    &scalars(),
                    varying | Uses::PARAM,
                    place,
                    "a `const` may use only other consts; derive a value with `let`",
                );
            }
            Role::Param => self.forbid(
                &scalars(),
                varying | Uses::PARAM,
                place,
                "a param's default may use only consts; derive a value with `let`",
            )?,
            Role::Output => {}
            _ => self.forbid(&scalars(), varying, place, START_RULE)?,
        }
        if !is_regular(&operand.value, role != Role::Coord) {
            let kinds = if role == Role::Coord {
                "a number or an array of numbers"
            } else {
                "a number, a truth value or an array of one of them"
            };
            return Err(self.expected(&format!("{kinds}, with rows of one length"), operand));
        }
        self.count_numbers(role, operand.value.size(), place)
    }

    /// Refuses this many more numbers in the model's structs, if they are too many.
    pub(super) fn count_numbers(&mut self, role: Role, count: usize, place: Place) -> Result<()> {
        let (total, most, what) = match role {
            Role::Param | Role::Output => {
                self.declared.other_numbers += count;
                (self.declared.other_numbers, MOST_OTHER_NUMBERS, "numbers in its params and outputs")
            }
            _ => {
                let total = self.declared.variables.len() + if role == Role::Coord { 2 * count } else { count };
                (total, MOST_VARIABLES, "coordinates, velocities, states and inputs")
            }
        };
        if total > most { Err(self.give_up(place, format!("a model may have at most {most} {what}"))) } else { Ok(()) }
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
            None if role == Role::Output => "an `output` names a new value, in place of a `let`".into(),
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
        if look_up(RESERVED, &name.text).is_none() {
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

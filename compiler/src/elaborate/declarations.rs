//! Declarations, start values, and how the declared names are laid out in Rust.

use super::scope::{Binding, Closure, RESERVED};
use super::value::{Key, LARGEST_ARRAY, Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Reported, Result};
use crate::graph::{Expr, FALSE, TRUE, Uses, ZERO};
use crate::syntax::{Expression, Function, Kind, Label, Name, Role};
use crate::system::{Coordinate, Field, Layout, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

/// The work of deriving, and of compiling what is derived, grows at least as fast as this.
const MOST_VARIABLES: usize = 10_000;

#[derive(Default)]
pub struct Declared<'a> {
    /// With the number of the statement that declares each.
    fields: Vec<(usize, Field, Value<'a>)>,
    /// What `start` may name, and what `der(…) =` may.
    variables: FxHashSet<Expr>,
    pub states: FxHashSet<Expr>,
    /// Each `start` statement's variable, condition and value.
    starts: Vec<(Expr, Expr, Expr)>,
}

impl<'a> Elaborator<'a> {
    pub(super) fn declare(
        &mut self,
        role: Role,
        label: &'a Label,
        expression: &'a Expression,
        docs: &[String],
    ) -> Result<()> {
        let name = &label.name;
        let operand =
            self.operand(expression).and_then(|operand| self.check_declared_value(role, &operand).map(|()| operand));
        let value = operand.as_ref().map_or(Value::Poison, |operand| operand.value.clone());
        let is_field = !matches!(role, Role::Let { .. } | Role::Const);
        if !is_field && label.indices.is_empty() && self.scope.context.is_in_block {
            self.check_not_reserved(name)?;
            self.scope.push_local(name, value, role);
            return operand.map(drop);
        }
        if !is_field {
            let keys = self.keys(&label.indices).inspect_err(|_| self.poison(name))?;
            return self.bind(role, name, &keys, value).and(operand.map(drop));
        }
        let keys = self.field_keys(role.word(), label).inspect_err(|_| self.poison(name))?;
        self.check_field_name(name).inspect_err(|_| self.poison(name))?;
        self.check_unused(role, name, &keys)?;
        // A name with a mistake still gets a field, so that Rust code which uses it raises no further error.
        let value = if operand.is_ok() { value } else { self.stand_in(expression, role) };
        let value = if role == Role::Output {
            value
        } else {
            self.new_variables(role, &self.spell_keys(&name.text, &keys), &value, name.place)
        };
        self.add_field(role, name, &keys, value.clone(), docs);
        self.bind(role, name, &keys, if operand.is_ok() { value } else { Value::Poison })?;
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
            _ => return Value::Number(ZERO),
        };
        let item = self.stand_in(first, role);
        let count = count.filter(|&count| count * item.size() as f64 <= MOST_VARIABLES as f64);
        count.map_or(Value::Number(ZERO), |count| Value::array(vec![item; count as usize]))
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
        for (index, argument) in function.arguments.iter().enumerate() {
            checks.push(self.check_not_reserved(argument));
            if function.arguments[..index].iter().any(|earlier| earlier.text == argument.text) {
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

    /// The indices of a name that becomes part of a Rust type.
    pub(super) fn field_keys(&mut self, word: &str, label: &'a Label) -> Result<Vec<Key>> {
        if !self.is_unconditional() {
            let fix = if word == "output" {
                "write `output x = if … { … } else { … };`"
            } else {
                "move it out of the `if`"
            };
            return Err(self.refuse(
                label.name.place,
                format!("only a condition on consts can decide whether this {word} exists; {fix}"),
            ));
        }
        let keys = self.keys(&label.indices)?;
        match keys.iter().position(|key| !matches!(key, Key::Number(index) if *index < LARGEST_ARRAY)) {
            Some(index) => Err(self.refuse(
                label.indices[index].place,
                format!("this becomes an index of a Rust array, so it must be a number under {LARGEST_ARRAY}"),
            )),
            None => Ok(keys),
        }
    }

    pub(super) fn check_field_name(&mut self, name: &Name) -> Result<()> {
        self.check_not_reserved(name)?;
        if name.text == "gen" && name.ident == "gen"
            || syn::parse2::<syn::Ident>(quote::ToTokens::to_token_stream(&name.ident)).is_err()
        {
            return Err(self.refuse(
                name.place,
                format!("`{0}` is a Rust keyword, so it cannot name a field; write `{0}_`", name.text),
            ));
        }
        Ok(())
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

    pub(super) fn add_field(&mut self, role: Role, name: &Name, keys: &[Key], value: Value<'a>, docs: &[String]) {
        let fields = &mut self.declared.fields;
        let index = fields.iter().rposition(|known| known.1.name.text == name.text).unwrap_or_else(|| {
            let field = Field { role, name: name.clone(), docs: docs.to_vec(), layout: Layout::Array(Vec::new()) };
            fields.push((self.scope.context.order, field, Value::empty_family()));
            fields.len() - 1
        });
        if keys.is_empty() {
            fields[index].2 = value;
        } else {
            fields[index].2.insert(keys, value);
        }
    }

    /// A symbol for each scalar of `start`.
    fn new_variables(&mut self, role: Role, path: &str, start: &Value<'a>, place: Place) -> Value<'a> {
        match *start {
            Value::Array(ref items) => Value::array(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.new_variables(role, &format!("{path}[{index}]"), item, place)),
            ),
            Value::Number(start) if role == Role::Coord => Value::Number(self.new_coordinate(path, start, place)),
            Value::Number(start) => Value::Number(self.new_variable(role, path, start, false, place)),
            Value::Truth(start) => Value::Truth(self.new_variable(role, path, start, true, place)),
            _ => Value::Poison,
        }
    }

    fn new_variable(&mut self, role: Role, path: &str, start: Expr, is_bool: bool, place: Place) -> Expr {
        let rate = self.assumed.rates.get(path).copied();
        let symbol = self
            .graph
            .symbol(path, if role == Role::Param { Uses::PARAM } else { rate.map_or(Uses::HELD, |_| Uses::FLOWING) });
        let variable = Variable { symbol, is_bool, start, place, order: self.scope.context.order };
        match rate {
            _ if role == Role::Param => self.system.params.push(variable),
            Some(rate) => {
                self.tangent.set(symbol, rate);
                self.system.flowing.push((variable, ZERO));
            }
            None => self.system.held.push(variable),
        }
        self.declared.variables.extend((role != Role::Param).then_some(symbol));
        self.declared.states.extend((role == Role::State && !is_bool).then_some(symbol));
        symbol
    }

    pub(super) fn new_coordinate(&mut self, path: &str, start: Expr, place: Place) -> Expr {
        let symbols =
            [self.graph.symbol(path, Uses::POSITION), self.graph.symbol(&format!("der({path})"), Uses::VELOCITY)];
        let acceleration = self.graph.symbol(&format!("der(der({path}))"), Uses::ACCELERATION);
        self.tangent.set(symbols[0], symbols[1]);
        self.tangent.set(symbols[1], acceleration);
        self.declared.variables.extend(symbols);
        let variable = |symbol: Expr, start: Expr| Variable {
            symbol,
            is_bool: false,
            start,
            place,
            order: self.scope.context.order,
        };
        self.system.coordinates.push(Coordinate {
            position: variable(symbols[0], start),
            velocity: variable(symbols[1], ZERO),
            acceleration,
        });
        symbols[0]
    }

    /// What a `start` or a `guess` names. The rate of a state is no variable, whatever its flow happens to be.
    pub(super) fn variables_in(&mut self, target: &'a Expression) -> Result<Value<'a>> {
        let reader = self.rate_reader.take();
        let value = self.expression(target);
        let is_rate_of_state = std::mem::replace(&mut self.rate_reader, reader).is_some();
        let value = match value? {
            Value::Body(body) => Value::vector(self.system.bodies[body].pose),
            Value::Frame(frame) => Value::vector(frame.pose()),
            value => value,
        };
        if is_rate_of_state
            || !is_regular(&value, true)
            || !value.scalars().iter().all(|scalar| self.declared.variables.contains(scalar))
        {
            return Err(self.refuse(
                target.place,
                "only coordinates, their velocities `der(q)`, states and inputs have start values",
            ));
        }
        Ok(value)
    }

    pub(super) fn start(&mut self, target: &'a Expression, value: &'a Expression) -> Result<()> {
        let (variables, operand) = (self.variables_in(target), self.operand(value));
        let (variables, mut operand, condition) = (variables?, operand?, self.scope.context.condition);
        if let Value::Frame(frame) = operand.value {
            operand.value = Value::vector(frame.pose());
        }
        if !variables.is_shaped_like(&operand.value) {
            return Err(self.expected(&variables.describe(), &operand));
        }
        let (values, varying) = (operand.value.scalars(), Uses::MOVING | Uses::HELD);
        self.forbid(&values, varying, value.place, "a start value may use only params and consts")?;
        self.forbid(&[condition], varying, target.place, "an `if` around `start` may use only params and consts")?;
        self.declared
            .starts
            .extend(variables.scalars().into_iter().zip(values).map(|(variable, value)| (variable, condition, value)));
        Ok(())
    }

    /// Puts everything in the order of the text, which an early use may have upset.
    pub(super) fn finish_declarations(&mut self) {
        let system = &mut self.system;
        system.params.sort_by_key(|param| param.order);
        system.coordinates.sort_by_key(|coordinate| coordinate.position.order);
        system.flowing.sort_by_key(|state| state.0.order);
        system.held.sort_by_key(|variable| variable.order);
        let coordinates =
            system.coordinates.iter_mut().flat_map(|coordinate| [&mut coordinate.position, &mut coordinate.velocity]);
        let variables = coordinates.chain(system.flowing.iter_mut().map(|state| &mut state.0)).chain(&mut system.held);
        let mut starts: FxHashMap<Expr, &mut Expr> =
            variables.map(|variable| (variable.symbol, &mut variable.start)).collect();
        for &(variable, condition, value) in &self.declared.starts {
            starts.entry(variable).and_modify(|start| **start = self.graph.select(condition, value, **start));
        }
        let mut fields = std::mem::take(&mut self.declared.fields);
        fields.sort_by_key(|field| field.0);
        for (_, field, value) in fields {
            if let Ok(layout) = self.layout(&field, &value) {
                self.system.fields.push(Field { layout, ..field });
            }
        }
    }

    fn layout(&mut self, field: &Field, value: &Value<'a>) -> Result<Layout> {
        let (name, place) = (&field.name.text, field.name.place);
        let members = match value {
            Value::Number(number) => return Ok(Layout::Number(*number)),
            Value::Truth(truth) => return Ok(Layout::Truth(*truth)),
            Value::Body(body) => return Ok(Layout::Body(self.system.bodies[*body].pose)),
            Value::Array(items) => return all(items.iter().map(|item| self.layout(field, item))).map(Layout::Array),
            Value::Family(members) => members,
            _ => return Err(Reported),
        };
        let mut items: Vec<Layout> = Vec::new();
        for (key, member) in members.iter() {
            let (&Key::Number(index), layout) = (key, self.layout(field, member)?) else { return Err(Reported) };
            if items.first().is_some_and(|first| first.rust_type("body") != layout.rust_type("body")) {
                return Err(self
                    .refuse(place, format!("`{name}` becomes a Rust array, so all its entries need the same shape")));
            }
            if index > items.len() && field.role != Role::Output {
                return Err(self.refuse(
                    place,
                    format!("`{name}` becomes a Rust array, but its index {} is missing; count up from 0", items.len()),
                ));
            }
            self.spend((index - items.len()) * member.size(), place)?;
            items.resize(index, blank(&layout, self.graph.number(f64::NAN)));
            items.push(layout);
        }
        Ok(Layout::Array(items))
    }
}

/// What an output holds at an index that no statement gives it.
fn blank(layout: &Layout, not_a_number: Expr) -> Layout {
    match layout {
        Layout::Array(items) => Layout::Array(items.iter().map(|item| blank(item, not_a_number)).collect()),
        Layout::Truth(_) => Layout::Truth(FALSE),
        _ => Layout::Number(not_a_number),
    }
}

/// Whether it has a Rust type of scalars and arrays.
fn is_regular(value: &Value<'_>, may_be_bool: bool) -> bool {
    match value {
        Value::Number(_) => true,
        Value::Truth(_) => may_be_bool,
        Value::Array(items) => {
            items.iter().all(|item| item.is_shaped_like(&items[0]))
                && items.first().is_none_or(|first| is_regular(first, may_be_bool))
        }
        _ => false,
    }
}

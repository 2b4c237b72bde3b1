//! Statements, blocks, loops, `if`s and calls of the model's own functions.

use super::scope::{Closure, Context};
use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Reported, Result};
use crate::graph::{Expr, FALSE, TRUE};
use crate::syntax::{Block, Expression, If, Kind, Loop, Name, Role, Spelling, Statement, StatementKind};
use std::rc::Rc;

const LOCAL: Role = Role::Let { is_mutable: false };

/// A turn of a loop, or a call, takes about as long as this many expressions.
const STEPS_OF_A_TURN: usize = 4;

/// In the name of a switch, an argument that is longer than this keeps its own name.
const LONGEST_SPELLING: usize = 60;

impl<'a> Elaborator<'a> {
    pub(super) fn statement(&mut self, statement: &'a Statement) {
        let place = statement.place;
        let result = self.deeper(place, |this| match &statement.kind {
            StatementKind::Declare { role, label, unit, value } => {
                this.declare(*role, label, unit.as_ref().map(|unit| unit.0), value, &statement.docs)
            }
            StatementKind::Function(function) => this.declare_function(function),
            StatementKind::Assign { target, operator, value } => this.assign(target, *operator, value),
            StatementKind::Start { target, value } => this.start(target, value),
            StatementKind::Guess(targets) => all(targets.iter().map(|target| this.guess(target))).map(drop),
            StatementKind::Require(condition) => this.require(condition),
            StatementKind::Flow { state, rate } => this.flow(state, rate),
            StatementKind::Term { kind, label, value } => this.term(*kind, label.as_ref(), value),
            StatementKind::Force { along, value } => this.force(along, value),
            StatementKind::Constraint { label, equation } => this.constraint(label, equation),
            StatementKind::Impact { label, gap, options } => this.impact(label, gap, options),
            StatementKind::Body { is_obstacle, label, options } => {
                this.body(*is_obstacle, label, options, &statement.docs)
            }
            StatementKind::Gravity(field) => this.gravity(field),
            StatementKind::Collide { first, second, options } => this.collide(first, second.as_deref(), options, place),
            StatementKind::For(head, block) => this.repeat(head, true, &mut |this| this.statements_of(block)),
            StatementKind::If(choice) => this.branch(choice, Self::statements_of).map(drop),
            StatementKind::Mode(name, block) => this.mode(name, block),
            StatementKind::Event { word, label, cue, body } => this.event(*word, label.as_ref(), cue, body),
            StatementKind::Goto(mode) => this.goto(mode),
            StatementKind::Stop => this.stop(),
            StatementKind::Part { label, model, params } => this.part(label, model, params, &statement.docs),
            StatementKind::Connect { input, source } => this.connect(input, source),
            StatementKind::Draw { figure, options } => this.draw(figure, options),
        });
        self.system.is_damaged |= result.is_err();
    }

    pub(super) fn statements_of(&mut self, block: &'a Block) -> Result<()> {
        self.scoped(|this| block.statements.iter().for_each(|statement| this.statement(statement)));
        match &block.value {
            Some(value) if !matches!(value.kind, Kind::Invalid) => {
                Err(self.refuse(value.place, "this value is not used; assign it to a `let mut`"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn value_of(&mut self, block: &'a Block) -> Result<Operand<'a>> {
        let was_in_value = std::mem::replace(&mut self.scope.context.is_in_value, true);
        let value = self.scoped(|this| {
            block.statements.iter().for_each(|statement| this.statement(statement));
            let missing = "this block needs a value at its end, with no `;` after it";
            let value = block.value.as_ref().ok_or_else(|| this.refuse(block.place, missing))?;
            this.operand(value)
        });
        self.scope.context.is_in_value = was_in_value;
        value
    }

    /// Calls `turn` with the loop's variable bound to each item.
    pub(super) fn repeat(
        &mut self,
        head: &'a Loop,
        is_statement: bool,
        turn: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (is_free, items) = (self.check_not_reserved(&head.variable), self.operand(&head.items));
        let items = items.and_then(|Operand { value, place }| {
            let value = if is_statement { self.taken(value, &head.variable.text, &head.items) } else { value };
            value.clone().settled().and_then(|_| self.items(&Operand { value, place }))
        });
        let mut result = is_free.and(items.as_ref().map(drop).map_err(|_| Reported));
        self.blaming(head.items.place, |this| {
            // After a mistake in the head, one turn still finds those in the body.
            for (index, item) in items.unwrap_or_else(|_| vec![Value::Poison]).into_iter().enumerate() {
                this.spend(STEPS_OF_A_TURN, head.items.place)?;
                let spelling = this.spell_item(&head.items, index, &item);
                result = result.and(this.scoped(|this| {
                    this.scope.push_local(&head.variable, item, LOCAL);
                    this.scope.context.spellings.push((head.variable.text.clone(), spelling));
                    turn(this)
                }));
            }
            result
        })
    }

    fn spell_item(&self, items: &Expression, index: usize, item: &Value<'a>) -> String {
        let own = match *item {
            Value::Body(body) => Some(self.system.bodies[body].name.clone()),
            Value::Part(level) => Some(self.scope.levels[level].prefix.trim_end_matches('.').into()),
            Value::Number(number, _) if number.is_negated() => {
                self.graph.value(number).map(|value| format!("({value})"))
            }
            Value::Number(number, _) => {
                self.graph.value(number).map(|value| value.to_string()).or(self.graph.name(number).map(String::from))
            }
            _ => None,
        };
        own.unwrap_or_else(|| match &items.kind {
            Kind::Array(listed) if index < listed.len() => self.spell_operand(&listed[index]),
            _ => format!("{}[{index}]", self.spell_operand(items)),
        })
    }

    /// Text that can stand in for a name.
    fn spell_operand(&self, expression: &Expression) -> String {
        let text = self.spell(expression);
        if matches!(expression.kind, Kind::Chain(..) | Kind::Negate(_) | Kind::Range { .. }) {
            format!("({text})")
        } else {
            text
        }
    }

    pub(super) fn spell(&self, expression: &Expression) -> String {
        let mut spelling = Spelling::new(&self.scope.context.spellings);
        spelling.expression(expression);
        self.budget.spelled(spelling.into_text())
    }

    /// Text that tells parts, and the turns of a loop, apart.
    pub(super) fn name_of(&self, prefix: &str, expression: &Expression) -> String {
        let mut spelling = Spelling::new(&self.scope.context.spellings);
        if let Some(part) = self.scope.owner().prefix.strip_suffix('.') {
            spelling.word(part).word(": ");
        }
        spelling.word(prefix).expression(expression);
        self.budget.spelled(spelling.into_name())
    }

    /// Visits each branch that can be taken, and gives its result with its own condition. The first that holds counts.
    fn branch<T>(
        &mut self,
        choice: &'a If,
        visit: impl Fn(&mut Self, &'a Block) -> Result<T>,
    ) -> Result<Vec<(Expr, T)>> {
        let (outer, id) = (self.scope.context.condition, self.budget.steps);
        let arms = choice.branches.iter().map(|(condition, block)| (Some(condition), block));
        let mut results = Vec::new();
        for (index, (condition, block)) in arms.chain(choice.otherwise.iter().map(|block| (None, block))).enumerate() {
            let remaining = self.scope.context.condition;
            let holds = condition.map_or(Ok(TRUE), |condition| {
                let mut operand = self.operand(condition)?;
                if block.value.is_none() {
                    operand.value = self.taken(operand.value, "a condition", condition).settled()?;
                }
                self.truth(&operand)
            });
            // A condition with a mistake may have guarded a recursion, so only the model's own statements go on.
            let Ok(holds) = holds.or_else(|reported| if block.value.is_none() { Ok(remaining) } else { Err(reported) })
            else {
                results.push(Err(Reported));
                break;
            };
            if holds == FALSE {
                continue;
            }
            self.scope.context.condition = self.graph.and(remaining, holds);
            self.scope.context.branches.push((id, index));
            results.push(visit(self, block).map(|result| (holds, result)));
            self.scope.context.branches.pop();
            if holds == TRUE {
                break;
            }
            let fails = self.graph.not(holds);
            self.scope.context.condition = self.graph.and(remaining, fails);
        }
        self.scope.context.condition = outer;
        all(results)
    }

    pub(super) fn choose(&mut self, choice: &'a If, place: Place) -> Result<Value<'a>> {
        let arms = self.branch(choice, Self::value_of);
        if choice.otherwise.is_none() {
            return Err(self.refuse(place, "an `if` that gives a value needs an `else`"));
        }
        let mut arms = arms?.into_iter().rev();
        let last = arms.next().ok_or(Reported)?.1;
        arms.try_fold(last.value, |no, (condition, yes)| self.select(condition, &yes.value, &no, yes.place))
    }

    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure<'a>>,
        name: &'a Name,
        arguments: &'a [Expression],
    ) -> Result<Value<'a>> {
        // An array is passed without a copy, so its size costs nothing.
        let passed = |own: &'a Expression| Ok(Operand { value: self.expression(own)?, place: own.place });
        let (function, values) = (closure.function, all(arguments.iter().map(passed)));
        self.spend(STEPS_OF_A_TURN + closure.locals.len() / 8, name.place)?;
        if arguments.len() != function.arguments.len() {
            let names: Vec<&str> = function.arguments.iter().map(|argument| argument.0.text.as_str()).collect();
            let message = format!(
                "`{}({})` takes {}, but is given {}",
                name.text,
                names.join(", "),
                count_arguments(names.len()),
                arguments.len()
            );
            return Err(self.refuse(name.place, message));
        }
        let spellings = function
            .arguments
            .iter()
            .zip(arguments)
            .map(|((name, _), argument)| (name.text.clone(), self.spell_operand(argument)));
        let outer = &self.scope.context;
        let inner = Context {
            locals: closure.locals.clone(),
            spellings: spellings.filter(|spelling| spelling.1.len() <= LONGEST_SPELLING).collect(),
            condition: outer.condition,
            owner: outer.owner,
            is_drawing: outer.is_drawing,
            ..Context::top(closure.level, outer.order)
        };
        let values = values?;
        let mut outer = std::mem::replace(&mut self.scope.context, inner);
        // The locals of a function are all its own.
        let first_local = outer.draft.as_mut().map(|draft| std::mem::take(&mut draft.first_local));
        self.scope.context.draft = outer.draft.take();
        self.scope.push_local(&function.name, Value::Function(closure.clone()), Role::Const);
        for ((name, unit), operand) in function.arguments.iter().zip(values) {
            let value = self.annotated(operand, *unit, &format!("the argument `{}`", name.text));
            self.scope.push_local(name, value, LOCAL);
        }
        let result = self.calling(name, |this| this.value_of(&function.body));
        outer.draft = self.scope.context.draft.take();
        outer.draft.iter_mut().zip(first_local).for_each(|(draft, first_local)| draft.first_local = first_local);
        self.scope.context = outer;
        result.map(|operand| self.annotated(operand, function.unit, &format!("the value of `{}`", function.name.text)))
    }
}

pub fn count_arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

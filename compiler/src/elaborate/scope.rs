//! Names. Locals come first, then those of the model or part at hand, then the shared ones, and last the built-in ones.
//!
//! As with Rust's items, a top-level declaration can be used above the place where it stands. A `let` cannot.

use super::Elaborator;
use super::resets::Draft;
use super::units::Unit;
use super::value::{Key, Operand, Value};
use crate::diagnostics::Result;
use crate::dimension::SECOND;
use crate::graph::{Expr, TRUE, Uses};
use crate::syntax::{Function, Name, Role, Statement, StatementKind, Table, look_up};
use crate::system::Order;
use rustc_hash::{FxHashMap, FxHashSet};

pub const RESERVED: &Table =
    &[("t", "the time"), ("der", "derivatives"), ("pi", "π"), ("start", "start values"), ("mode", "the present mode")];

/// Nobody reads equations with more names than this.
pub const MOST_NOTED_LETS: usize = 5000;

#[derive(Clone)]
pub struct Binding<'a> {
    pub value: Value<'a>,
    pub role: Role,
    /// While this holds, the binding is in use.
    pub condition: Expr,
}

pub struct Closure<'a> {
    pub function: &'a Function,
    pub locals: Vec<(&'a str, Binding<'a>)>,
    pub level: usize,
}

/// All that differs between two places in the text.
pub struct Context<'a> {
    /// The namespace that is in view: 0 in the shared items, 1 in the model, and higher in its parts.
    pub level: usize,
    /// That of the model or part at hand, even within a shared function.
    pub owner: usize,
    /// The number of the top-level statement.
    pub order: usize,
    /// Whether a `let` is local.
    pub is_in_block: bool,
    pub locals: Vec<(&'a str, Binding<'a>)>,
    /// What each loop variable and argument stands for, as text.
    pub spellings: Vec<(String, String)>,
    pub condition: Expr,
    /// The branch taken at each enclosing `if` that is decided during a run.
    pub branches: Vec<(usize, usize)>,
    /// What the event's body has done so far, if this is in one.
    pub draft: Option<Draft>,
    /// Whether this is in a function or a block that gives a value.
    pub is_in_value: bool,
    /// Whether this is in a `draw`, where a shape may vary.
    pub is_drawing: bool,
}

impl Context<'_> {
    pub fn top(level: usize, order: usize) -> Self {
        Self {
            level,
            owner: level,
            draft: None,
            is_in_value: false,
            is_drawing: false,
            order,
            is_in_block: false,
            locals: Vec::new(),
            spellings: Vec::new(),
            condition: TRUE,
            branches: Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct Namespace<'a> {
    pub statements: &'a [Statement],
    pub bindings: FxHashMap<&'a str, Binding<'a>>,
    /// The statement that declares each name which may be used early.
    pub items: FxHashMap<&'a str, usize>,
    begun: FxHashSet<usize>,
    pub model: &'a str,
    /// For a part: what its names begin with, the namespace that declares it, where, and the params that it is given.
    pub prefix: String,
    pub parent: Option<usize>,
    pub order: Order,
    pub given: FxHashMap<&'a str, Result<Operand<'a>>>,
}

impl<'a> Namespace<'a> {
    pub fn new(statements: &'a [Statement]) -> Self {
        let mut items = FxHashMap::default();
        for (order, statement) in statements.iter().enumerate() {
            if let Some((name, true)) = declared_name(statement) {
                items.entry(name).or_insert(order);
            }
        }
        Self { statements, items, ..Self::default() }
    }
}

pub struct Scope<'a> {
    pub context: Context<'a>,
    pub levels: Vec<Namespace<'a>>,
    /// How many things have been given an order.
    ordered: usize,
}

impl Default for Scope<'_> {
    fn default() -> Self {
        Self { context: Context::top(0, 0), levels: Vec::new(), ordered: 0 }
    }
}

impl<'a> Scope<'a> {
    pub fn globals(&mut self) -> &mut FxHashMap<&'a str, Binding<'a>> {
        &mut self.levels[self.context.level].bindings
    }

    pub fn push_local(&mut self, name: &'a Name, value: Value<'a>, role: Role) {
        self.context.locals.push((&name.text, Binding { value, role, condition: self.context.condition }));
    }

    pub fn binding_mut(&mut self, name: &str) -> Option<&mut Binding<'a>> {
        let local = self.context.locals.iter_mut().rev().find(|local| local.0 == name).map(|local| &mut local.1);
        let level = if self.levels[self.context.level].bindings.contains_key(name) { self.context.level } else { 0 };
        local.or_else(|| self.levels[level].bindings.get_mut(name))
    }

    /// The namespace of the model or part at hand.
    pub fn owner(&self) -> &Namespace<'a> {
        &self.levels[self.context.owner]
    }

    /// A namespace, and then each that it is a part of.
    pub fn lineage(&self, level: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(level), |&level| self.levels[level].parent)
    }

    /// The place in the text of what is being declared.
    pub fn next_order(&mut self) -> Order {
        self.ordered += 1;
        [&self.owner().order[..], &[self.context.order, self.ordered]].concat()
    }
}

/// The name that a statement declares, and whether it may be used early.
pub fn declared_name(statement: &Statement) -> Option<(&str, bool)> {
    match &statement.kind {
        StatementKind::Declare { role, label, .. } => {
            Some((&label.name.text, label.indices.is_empty() && !matches!(role, Role::Let { .. } | Role::Output)))
        }
        StatementKind::Body { label, .. } | StatementKind::Part { label, .. } => {
            Some((&label.name.text, label.indices.is_empty()))
        }
        StatementKind::Function(function) => Some((&function.name.text, true)),
        _ => None,
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn shared_items(&mut self) {
        self.scope.levels.push(Namespace::new(&self.file.shared));
        self.run_all(0);
    }

    pub(super) fn run_all(&mut self, level: usize) {
        (0..self.scope.levels[level].statements.len()).for_each(|order| self.run_once(level, order));
    }

    fn run_once(&mut self, level: usize, order: usize) {
        if self.scope.levels[level].begun.insert(order) {
            let outer = std::mem::replace(&mut self.scope.context, Context::top(level, order));
            self.statement(&self.scope.levels[level].statements[order]);
            self.scope.context = outer;
        }
    }

    /// What the model or the shared items mean by a name, if anything.
    pub(super) fn find(&mut self, name: &str) -> Option<Value<'a>> {
        if let Some((_, binding)) = self.scope.context.locals.iter().rev().find(|local| local.0 == name) {
            return Some(binding.value.clone());
        }
        [self.scope.context.level, 0].into_iter().find_map(|level| {
            let namespace = &self.scope.levels[level];
            if let (None, Some(&order)) = (namespace.bindings.get(name), namespace.items.get(name)) {
                self.run_once(level, order);
            }
            self.scope.levels[level].bindings.get(name).map(|binding| binding.value.clone())
        })
    }

    pub(super) fn look_up(&mut self, name: &Name) -> Result<Value<'a>> {
        match (self.find(&name.text), name.text.as_str()) {
            (Some(value), _) => Ok(value),
            (None, "t") => Ok(Value::Number(self.graph.symbol("t", Uses::TIME), Unit::implied(SECOND))),
            (None, "pi") => Ok(Value::Number(self.graph.number(std::f64::consts::PI), Unit::Bare)),
            (None, "mode") => {
                Err(self.refuse(name.place, "there are no modes here; declare one, as in `mode Flying { … }`"))
            }
            (None, _) => Err(self.unknown_name(name)),
        }
    }

    pub(super) fn visible_names(&self) -> impl Iterator<Item = &'a str> {
        let levels = [0, self.scope.context.level].into_iter().map(|level| &self.scope.levels[level]);
        let globals = levels.flat_map(|level| level.bindings.keys().chain(level.items.keys()).copied());
        globals.chain(self.scope.context.locals.iter().map(|local| local.0))
    }

    /// The uses of a name that is refused are passed over, since they may mean the user's or the language's.
    pub(super) fn check_not_reserved(&mut self, name: &'a Name) -> Result<()> {
        let Some(meaning) = look_up(RESERVED, &name.text) else { return Ok(()) };
        let binding = Binding { value: Value::Poison, role: Role::Const, condition: TRUE };
        self.scope.globals().entry(&name.text).or_insert(binding);
        Err(self.refuse(name.place, format!("`{}` is reserved for {meaning}; use that, or another name", name.text)))
    }

    /// Keeps the name of a `let` or an `output` for the printed equations. That of a `let mut` has no one meaning.
    pub(super) fn note_let(&mut self, role: Role, name: &Name, keys: &[Key], value: &Value<'a>) {
        if matches!(role, Role::Let { is_mutable: false } | Role::Output) && self.system.lets.len() < MOST_NOTED_LETS {
            self.note_scalars(self.qualified(&name.text, keys), value);
        }
    }

    fn note_scalars(&mut self, path: String, value: &Value<'a>) {
        match *value {
            Value::Number(scalar, _) | Value::Truth(scalar) => {
                let scalar = self.scope.context.draft.as_ref().map_or(scalar, |draft| draft.meaning(scalar));
                self.system.lets.push((path, scalar));
            }
            Value::Array(ref items) => {
                (0..).zip(items.iter()).for_each(|(index, item)| self.note_scalars(format!("{path}[{index}]"), item));
            }
            _ => {}
        }
    }

    /// Runs `work` in a block, whose locals end with it.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let context = &mut self.scope.context;
        let (locals, spellings, was_in_block) = (context.locals.len(), context.spellings.len(), context.is_in_block);
        context.is_in_block = true;
        let result = work(self);
        let context = &mut self.scope.context;
        context.locals.truncate(locals);
        context.spellings.truncate(spellings);
        context.is_in_block = was_in_block;
        result
    }
}

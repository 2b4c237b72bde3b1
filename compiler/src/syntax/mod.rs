//! Tokens to a tree with places. The parser recovers at each statement, and knows no names.

mod automata;
mod declarations;
mod expressions;
mod file;
mod habits;
mod numbers;
mod parser;
mod recovery;
mod statements;
mod text;
mod units;

pub use file::{lower_case, parse};
pub use habits::{MODULES, Table, foreign_function, is_among, look_up};
pub use statements::usage_of;
pub use text::Spelling;

use crate::diagnostics::Place;
use crate::dimension::Dimension;
use proc_macro2::{Ident, TokenStream};
use rustc_hash::FxHashSet;

/// One invocation.
#[derive(Default)]
pub struct File {
    /// The `const` and `fn` items outside the models.
    pub shared: Vec<Statement>,
    pub models: Vec<Model>,
    /// The words of all that could not be read. Any of them may have been meant as a declaration.
    pub unread: FxHashSet<String>,
}

pub struct Model {
    pub docs: Vec<String>,
    pub visibility: TokenStream,
    pub name: Name,
    pub statements: Vec<Statement>,
    /// Whether a statement could not be read. What is missing from the model then proves nothing.
    pub is_damaged: bool,
}

impl Model {
    /// Each `mode`, with its doc comment.
    pub fn modes(&self) -> impl Iterator<Item = (&Name, &[String])> {
        self.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Mode(name, _) => Some((name, statement.docs.as_slice())),
            _ => None,
        })
    }
}

#[derive(Clone)]
pub struct Name {
    /// Without any `r#`.
    pub text: String,
    pub ident: Ident,
    pub place: Place,
}

impl Name {
    /// Whether Rust would refuse it as the name of a field or a type. Newer lexers take `k#word` for a keyword.
    pub fn is_keyword(&self) -> bool {
        let is_unknown_to_syn = self.ident == "gen" || self.text.starts_with("k#");
        is_unknown_to_syn || syn::parse2::<Ident>(quote::ToTokens::to_token_stream(&self.ident)).is_err()
    }
}

/// A name that is being declared, with the indices that a loop gives it.
pub struct Label {
    pub name: Name,
    pub indices: Vec<Expression>,
}

pub struct Statement {
    pub docs: Vec<String>,
    /// Its first word.
    pub place: Place,
    pub kind: StatementKind,
}

impl Statement {
    /// The blocks of statements of the model that it holds.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        match &self.kind {
            StatementKind::For(_, block) | StatementKind::Mode(_, block) => vec![block],
            StatementKind::If(choice) => {
                choice.branches.iter().map(|branch| &branch.1).chain(&choice.otherwise).collect()
            }
            _ => Vec::new(),
        }
        .into_iter()
    }
}

pub enum StatementKind {
    Declare { role: Role, label: Label, unit: Option<(Dimension, String)>, value: Expression },
    Function(Function),
    Assign { target: Expression, operator: Option<Operator>, value: Expression },
    Start { target: Expression, value: Expression },
    Guess(Vec<Expression>),
    Require(Expression),
    Flow { state: Expression, rate: Expression },
    Term { kind: TermKind, label: Option<Label>, value: Expression },
    Force { along: Expression, value: Expression },
    Constraint { label: Label, equation: Expression },
    Impact { label: Label, gap: Expression, options: Options },
    Body { is_obstacle: bool, label: Label, options: Options },
    Gravity(Expression),
    Collide { first: Vec<Expression>, second: Option<Vec<Expression>>, options: Options },
    For(Loop, Block),
    If(If),
    Mode(Name, Block),
    Event { word: EventWord, label: Option<Label>, cue: Expression, body: Block },
    Goto(Name),
    Stop,
    Part { label: Label, model: Name, params: Options },
    Connect { input: Expression, source: Expression },
    Draw { figure: Expression, options: Options },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventWord {
    On,
    When,
    Every,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Const,
    Param,
    Coord,
    State,
    Input,
    Output,
    Part,
    Let { is_mutable: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    Kinetic,
    Potential,
    Dissipation,
}

/// `{ name: value, … }`
pub type Options = Vec<(Name, Expression)>;

pub struct Function {
    pub name: Name,
    pub arguments: Vec<(Name, Option<Dimension>)>,
    pub unit: Option<Dimension>,
    pub body: Block,
}

/// `for variable in items`
pub struct Loop {
    pub variable: Name,
    pub items: Expression,
}

pub struct Block {
    pub statements: Vec<Statement>,
    pub value: Option<Box<Expression>>,
    pub place: Place,
}

/// Each `if` and `else if`, and then the `else`.
pub struct If {
    pub branches: Vec<(Expression, Block)>,
    pub otherwise: Option<Block>,
}

pub struct Expression {
    pub place: Place,
    pub kind: Kind,
}

pub enum Kind {
    Number {
        /// In SI, if a suffix gives it a unit.
        value: f64,
        unit: Option<Dimension>,
        text: String,
    },
    Text(String),
    Truth(bool),
    Name(Name),
    Parenthesized(Box<Expression>),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    /// Operators of one precedence, applied from the left. A long sum is thus no deep tree.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
    Range {
        from: Box<Expression>,
        to: Box<Expression>,
        is_inclusive: bool,
    },
    Call(Name, Vec<Expression>),
    Index(Box<Expression>, Box<Expression>),
    Field(Box<Expression>, Name),
    Array(Vec<Expression>),
    Repeat(Box<Expression>, Box<Expression>),
    /// `f(i) for i in 0..N`, in brackets or as an argument.
    Each(Box<Expression>, Vec<Loop>),
    If(If),
    Block(Block),
    /// Stands for text whose mistake has been reported.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Self::Const => "const",
            Self::Param => "param",
            Self::Coord => "coord",
            Self::State => "state",
            Self::Input => "input",
            Self::Output => "output",
            Self::Part => "part",
            Self::Let { .. } => "let",
        }
    }
}

impl TermKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Kinetic => "kinetic",
            Self::Potential => "potential",
            Self::Dissipation => "dissipation",
        }
    }
}

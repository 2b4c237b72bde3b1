//! Blocks and their statements.

use super::habits::{Table, is_among};
use super::parser::{Parser, Token, TokenKind};
use super::{Block, EventWord, Expression, Kind, Operator, Role, Statement, StatementKind, TermKind};
use crate::diagnostics::{Place, Reported, Result};
use proc_macro2::Delimiter;

/// The first word of each statement, and how a message shows it.
pub const USAGES: &Table = &[
    ("const", "const N = 10;"),
    ("param", "param g = 9.81;"),
    ("coord", "coord x = 0;"),
    ("state", "state s = 0;"),
    ("input", "input u = 0;"),
    ("output", "output speed = der(x);"),
    ("let", "let r = x + 1;"),
    ("fn", "fn f(x) { x^2 }"),
    ("start", "start der(x) = 1;"),
    ("guess", "guess x, y;"),
    ("require", "require m > 0;"),
    ("kinetic", "kinetic m * der(x)^2 / 2;"),
    ("potential", "potential k * x^2 / 2;"),
    ("dissipation", "dissipation c * der(x)^2 / 2;"),
    ("force", "force x: -k * x;"),
    ("constraint", "constraint rod: x^2 + y^2 == l^2;"),
    ("impact", "impact floor: y >= 0 { restitution: 0.8 }"),
    ("body", "body b { mass: 1, shape: disc(1) }"),
    ("obstacle", "obstacle o { shape: disc(1), at: [0, 0] }"),
    ("gravity", "gravity [0, -9.81];"),
    ("collide", "collide a, b { restitution: 0.8 }"),
    ("for", "for i in 0..N { … }"),
    ("if", "if x > 0 { … }"),
    ("mode", "mode Flying { … }"),
    ("when", "when x < 0 { s = 1; }"),
    ("on", "on impact(floor) { s += 1; }"),
    ("every", "every 0.01 { s += 1; }"),
    ("goto", "goto Flying;"),
    ("stop", "stop;"),
    ("part", "part cart = Cart { mass: 2 };"),
    ("connect", "connect motor.voltage = source.level;"),
    ("draw", "draw disc(1) { at: [x, y] }"),
];

pub fn usage_of(word: &str) -> Option<&'static str> {
    USAGES.iter().find(|usage| usage.0 == word).map(|usage| usage.1)
}

const ASSIGNMENTS: [(&str, Option<Operator>); 5] = [
    ("=", None),
    ("+=", Some(Operator::Add)),
    ("-=", Some(Operator::Subtract)),
    ("*=", Some(Operator::Multiply)),
    ("/=", Some(Operator::Divide)),
];

/// What a block is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// Statements of a model.
    Model,
    /// A function or an expression: `let`s and loops, and then a value.
    Value,
    /// The body of an event.
    Event,
}

impl Parser<'_> {
    pub fn block(&mut self, context: Context) -> Result<Block> {
        let place = self.here();
        self.deeper(|parser| parser.inside(Delimiter::Brace, |inner| Ok(inner.block_contents(context, place))))
    }

    fn block_contents(&mut self, context: Context, place: Place) -> Block {
        let mut block = Block { statements: Vec::new(), value: None, place };
        while !self.is_done() {
            let (docs, start, place) = (self.docs(), self.next, self.here());
            if self.is_done() || self.take(";") {
                continue;
            }
            self.usage = "";
            let parsed = match context {
                Context::Model => self.statement().map(Some),
                Context::Value => self.value_statement(&mut block),
                Context::Event => self.event_statement().map(Some),
            };
            match parsed {
                Ok(kind) => block.statements.extend(kind.map(|kind| Statement { docs, place, kind })),
                Err(Reported) => {
                    self.recover(start);
                    block.value = (context == Context::Value).then(|| Expression { place, kind: Kind::Invalid }.into());
                }
            }
        }
        block
    }

    /// A statement of a function, or else its value.
    fn value_statement(&mut self, block: &mut Block) -> Result<Option<StatementKind>> {
        if self.take("for") {
            return self.repetition(Context::Value).map(Some);
        }
        if self.text(0) == "let" || self.is_assignment(Context::Value) {
            return self.statement().map(Some);
        }
        if self.text(0) == "return" {
            return Err(self
                .diagnostics
                .report(self.here(), "a block's value is its last expression; drop the `return` and the `;`"));
        }
        if self.text(0) != "if" && usage_of(self.text(0)).is_some() && self.is_word(1) {
            let fix = "let it give the value, and write this statement in the model";
            return Err(self.refuse(self.here(), format!("a function or a value holds only `let`s and loops; {fix}")));
        }
        let start = self.next;
        if self.take("if") {
            let branches = self.branches(Context::Value)?;
            if branches.branches[0].1.value.is_none() {
                return Ok(Some(StatementKind::If(branches)));
            }
            if self.is_done() {
                block.value = Some(
                    Expression { place: self.tokens[start].place.to(self.previous()), kind: Kind::If(branches) }.into(),
                );
                return Ok(None);
            }
            return Err(self.expected("`}`; to go on from an `if` that has a value, put it in parentheses"));
        }
        block.value = Some(self.expression()?.into());
        match self.text(0) {
            _ if self.is_done() => Ok(None),
            ";" => Err(self.refuse(self.here(), "a block holds `let`s and then its value, with no `;` after it")),
            "," => Err(self.refuse(block.place, "an array takes square brackets: `[a, b]`")),
            _ => Err(self.expected("`}`")),
        }
    }

    /// Outside an event, `der(s) = …` is a flow.
    pub fn is_assignment(&self, context: Context) -> bool {
        let is_rate = self.text(0) == "twist" || (context == Context::Event && self.text(0) == "der");
        let is_velocity = is_rate && self.is_group(1, Delimiter::Parenthesis);
        let mut length = 1 + usize::from(is_velocity);
        while self.is_group(length, Delimiter::Bracket) || (self.text(length) == "." && self.is_word(length + 1)) {
            length += 1 + usize::from(self.text(length) == ".");
        }
        self.is_word(0)
            && !matches!(self.text(0), "start" | "let")
            && ASSIGNMENTS.iter().any(|own| self.text(length) == own.0)
    }

    pub fn assignment(&mut self, context: Context) -> Result<StatementKind> {
        let target = self.postfixed()?;
        let operator = ASSIGNMENTS.iter().find(|(symbol, _)| self.take(symbol)).and_then(|found| found.1);
        let value = self.expression()?;
        if context == Context::Event { self.end_of_action() } else { self.semicolon() }?;
        Ok(StatementKind::Assign { target, operator, value })
    }

    pub fn statement(&mut self) -> Result<StatementKind> {
        if self.is_assignment(Context::Model) {
            return self.assignment(Context::Model);
        }
        let (word, place) = (self.text(0), self.here());
        self.next += 1;
        self.usage = if word == "der" { "der(s) = -s;" } else { usage_of(word).unwrap_or_default() };
        if is_among(word, "collide connect") && self.holds_list() {
            return Err(self.refuse(self.here(), format!("a statement is no call; write it like `{}`", self.usage)));
        }
        Ok(match word {
            "const" => self.declaration(Role::Const)?,
            "param" => self.declaration(Role::Param)?,
            "coord" => self.declaration(Role::Coord)?,
            "state" => self.declaration(Role::State)?,
            "input" => self.declaration(Role::Input)?,
            "output" => self.declaration(Role::Output)?,
            "let" => {
                let is_mutable = self.take("mut");
                self.declaration(Role::Let { is_mutable })?
            }
            "fn" => self.function()?,
            "start" => StatementKind::Start { target: self.expression_before("=")?, value: self.last_expression()? },
            "der" => {
                let state = self.inside(Delimiter::Parenthesis, |inner| inner.expression())?;
                self.expect("=")?;
                StatementKind::Flow { state, rate: self.last_expression()? }
            }
            "guess" => {
                let names = self.list()?;
                self.semicolon()?;
                StatementKind::Guess(names)
            }
            "require" => StatementKind::Require(self.last_condition()?),
            "kinetic" => self.term(TermKind::Kinetic)?,
            "potential" => self.term(TermKind::Potential)?,
            "dissipation" => self.term(TermKind::Dissipation)?,
            "force" => StatementKind::Force { along: self.expression_before(":")?, value: self.last_expression()? },
            "constraint" => {
                let missing = "a constraint needs a label, as in `constraint rod: x^2 + y^2 == l^2;`";
                let label = self.optional_label()?.ok_or_else(|| self.diagnostics.report(place, missing))?;
                StatementKind::Constraint { label, equation: self.last_condition()? }
            }
            "impact" => {
                let missing = "an impact surface needs a label, as in `impact floor: y >= 0;`";
                let label = self.optional_label()?.ok_or_else(|| self.diagnostics.report(place, missing))?;
                let gap = self.condition("a surface is an inequality, as in `y >= 0`")?;
                StatementKind::Impact { label, gap, options: self.optional_options()? }
            }
            "body" | "obstacle" => {
                StatementKind::Body { is_obstacle: word == "obstacle", label: self.label()?, options: self.options()? }
            }
            "gravity" => StatementKind::Gravity(self.last_expression()?),
            "collide" => {
                let (first, second) = (self.list()?, if self.take("with") { Some(self.list()?) } else { None });
                StatementKind::Collide { first, second, options: self.optional_options()? }
            }
            "for" => self.repetition(Context::Model)?,
            "if" => StatementKind::If(self.branches(Context::Model)?),
            "mode" => StatementKind::Mode(self.name()?, self.block(Context::Model)?),
            "on" => self.event(EventWord::On)?,
            "when" => self.event(EventWord::When)?,
            "every" => self.event(EventWord::Every)?,
            "part" => self.part()?,
            "connect" => {
                StatementKind::Connect { input: self.expression_before("=")?, source: self.last_expression()? }
            }
            "draw" => StatementKind::Draw { figure: self.expression()?, options: self.optional_options()? },
            _ => return Err(self.unknown_statement(word, place)),
        })
    }

    fn term(&mut self, kind: TermKind) -> Result<StatementKind> {
        Ok(StatementKind::Term { kind, label: self.optional_label()?, value: self.last_expression()? })
    }

    /// Whether parentheses are next, with a comma in them.
    fn holds_list(&self) -> bool {
        let is_comma = |token: &Token| matches!(&token.kind, TokenKind::Symbol(symbol) if symbol == ",");
        matches!(self.peek(0), Some(TokenKind::Group(Delimiter::Parenthesis, inner, _)) if inner.iter().any(is_comma))
    }

    fn list(&mut self) -> Result<Vec<Expression>> {
        let mut items = vec![self.expression()?];
        while self.take(",") {
            items.push(self.expression()?);
        }
        Ok(items)
    }

    fn expression_before(&mut self, symbol: &str) -> Result<Expression> {
        let expression = self.expression()?;
        self.expect(symbol).map(|()| expression)
    }

    fn last_expression(&mut self) -> Result<Expression> {
        let expression = self.expression()?;
        self.semicolon().map(|()| expression)
    }

    fn last_condition(&mut self) -> Result<Expression> {
        let condition = self.condition("compare with `==`")?;
        self.semicolon().map(|()| condition)
    }
}

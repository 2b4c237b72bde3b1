//! Blocks and their statements.

use super::parser::{Parser, TokenKind};
use super::{
    Block, EventWord, Expression, Function, Kind, Label, Operator, Options, Role, Statement, StatementKind, TermKind,
};
use crate::diagnostics::{Place, Reported, Result, likely};
use proc_macro2::Delimiter;

const WORDS: [&str; 32] = [
    "const",
    "param",
    "coord",
    "state",
    "input",
    "output",
    "let",
    "fn",
    "start",
    "guess",
    "require",
    "kinetic",
    "potential",
    "dissipation",
    "force",
    "constraint",
    "impact",
    "body",
    "obstacle",
    "gravity",
    "collide",
    "for",
    "if",
    "mode",
    "when",
    "on",
    "every",
    "goto",
    "stop",
    "part",
    "connect",
    "draw",
];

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

    /// Skips to the end of the statement that began at `start`.
    pub fn recover(&mut self, start: usize) {
        self.next = self.next.saturating_sub(1).max(start);
        while !self.is_done() {
            let (is_semicolon, is_block) = (self.text(0) == ";", self.is_group(0, Delimiter::Brace));
            self.next += 1;
            let goes_on = matches!(self.text(0), "else" | ";" | "+" | "-" | "*" | "/" | "^");
            if is_semicolon || (is_block && !goes_on) {
                return;
            }
        }
    }

    fn block_contents(&mut self, context: Context, place: Place) -> Block {
        let mut block = Block { statements: Vec::new(), value: None, place };
        while !self.is_done() {
            let (docs, start, place) = (self.docs(), self.next, self.here());
            if self.is_done() || self.take(";") {
                continue;
            }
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
            return Ok(Some(StatementKind::For(self.loop_head()?, self.block(Context::Value)?)));
        }
        if self.text(0) == "let" || self.is_assignment(Context::Value) {
            return self.statement().map(Some);
        }
        if self.text(0) == "return" {
            return Err(self
                .diagnostics
                .report(self.here(), "a block's value is its last expression; drop the `return` and the `;`"));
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
        if self.is_done() {
            Ok(None)
        } else {
            Err(self.expected("`}`: a block holds `let`s and then its value, with no `;` after it"))
        }
    }

    /// How many tokens a name and its indices take, if one is next.
    fn label_length(&self) -> Option<usize> {
        matches!(self.peek(0), Some(TokenKind::Word(..)))
            .then(|| 1 + (1..).take_while(|&ahead| self.is_group(ahead, Delimiter::Bracket)).count())
    }

    /// Outside an event, `der(s) = …` is a flow.
    pub fn is_assignment(&self, context: Context) -> bool {
        let is_word = |ahead: usize| matches!(self.peek(ahead), Some(TokenKind::Word(..)));
        // Outside an event, `der(s) = …;` is a flow.
        let is_rate = self.text(0) == "twist" || (context == Context::Event && self.text(0) == "der");
        let is_velocity = is_rate && self.is_group(1, Delimiter::Parenthesis);
        let mut length = 1 + usize::from(is_velocity);
        while self.is_group(length, Delimiter::Bracket) || (self.text(length) == "." && is_word(length + 1)) {
            length += 1 + usize::from(self.text(length) == ".");
        }
        is_word(0)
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
            "require" => StatementKind::Require(self.last_expression()?),
            "kinetic" => self.term(TermKind::Kinetic)?,
            "potential" => self.term(TermKind::Potential)?,
            "dissipation" => self.term(TermKind::Dissipation)?,
            "force" => StatementKind::Force { along: self.expression_before(":")?, value: self.last_expression()? },
            "constraint" => {
                let missing = "a constraint needs a label, as in `constraint rod: x^2 + y^2 == l^2;`";
                let label = self.optional_label()?.ok_or_else(|| self.diagnostics.report(place, missing))?;
                StatementKind::Constraint { label, equation: self.last_expression()? }
            }
            "impact" => {
                let missing = "an impact surface needs a label, as in `impact floor: y >= 0;`";
                let label = self.optional_label()?.ok_or_else(|| self.diagnostics.report(place, missing))?;
                StatementKind::Impact { label, gap: self.expression()?, options: self.optional_options()? }
            }
            "body" | "obstacle" => {
                StatementKind::Body { is_obstacle: word == "obstacle", label: self.label()?, options: self.options()? }
            }
            "gravity" => StatementKind::Gravity(self.last_expression()?),
            "collide" => {
                let (first, second) = (self.list()?, if self.take("with") { Some(self.list()?) } else { None });
                StatementKind::Collide { first, second, options: self.optional_options()? }
            }
            "for" => StatementKind::For(self.loop_head()?, self.block(Context::Model)?),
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
            _ => self.unknown_statement(word, place)?,
        })
    }

    /// What looks like a declaration still declares its name, so that its uses raise no errors of their own.
    fn unknown_statement(&mut self, word: &str, place: Place) -> Result<StatementKind> {
        let (reported, start) = (self.diagnostics.report(place, unknown_statement(word)), self.next);
        let is_declaration = |length: usize| self.text(length) == "=" || self.is_group(length, Delimiter::Brace);
        if !self.label_length().is_some_and(is_declaration) {
            return Err(reported);
        }
        let label = self.label()?;
        self.recover(start);
        Ok(StatementKind::Declare {
            role: Role::Const,
            label,
            unit: None,
            value: Expression { place, kind: Kind::Invalid },
        })
    }

    /// The name is declared even if the rest cannot be read, so that its uses raise no errors of their own.
    fn declaration(&mut self, role: Role) -> Result<StatementKind> {
        let (label, start) = (self.label()?, self.next);
        let unit = self.spelled_annotation();
        let value = if self.take("=") {
            self.last_expression()
        } else {
            Err(self.expected(&format!("`=` and a value, as in `{} {} = 0;`", role.word(), label.name.text)))
        };
        let value = value.unwrap_or_else(|Reported| {
            self.recover(start);
            Expression { place: label.name.place, kind: Kind::Invalid }
        });
        Ok(StatementKind::Declare { role, label, unit, value })
    }

    fn function(&mut self) -> Result<StatementKind> {
        let name = self.name()?;
        let argument = |inner: &mut Parser<'_>| Ok((inner.name()?, inner.annotation(":")));
        let arguments = self.inside(Delimiter::Parenthesis, |inner| inner.separated(argument))?;
        let unit = self.annotation("->");
        Ok(StatementKind::Function(Function { name, arguments, unit, body: self.block(Context::Value)? }))
    }

    fn term(&mut self, kind: TermKind) -> Result<StatementKind> {
        Ok(StatementKind::Term { kind, label: self.optional_label()?, value: self.last_expression()? })
    }

    pub fn label(&mut self) -> Result<Label> {
        let mut label = Label { name: self.name()?, indices: Vec::new() };
        while label.indices.len() < 8 && self.is_group(0, Delimiter::Bracket) {
            label.indices.push(self.inside(Delimiter::Bracket, |inner| inner.expression())?);
        }
        Ok(label)
    }

    pub fn optional_label(&mut self) -> Result<Option<Label>> {
        if self.label_length().is_none_or(|length| self.text(length) != ":") {
            return Ok(None);
        }
        let label = self.label()?;
        self.expect(":").map(|()| Some(label))
    }

    fn options(&mut self) -> Result<Options> {
        self.inside(Delimiter::Brace, |inner| {
            inner.separated(|inner| {
                let name = inner.name()?;
                // As in a Rust struct, `mass` is short for `mass: mass`.
                let short = Expression { place: name.place, kind: Kind::Name(name.clone()) };
                Ok((
                    name,
                    if inner.is_done() || inner.text(0) == "," {
                        short
                    } else {
                        inner.expect(":").and_then(|()| inner.expression())?
                    },
                ))
            })
        })
    }

    pub fn optional_options(&mut self) -> Result<Options> {
        if self.is_group(0, Delimiter::Brace) { self.options() } else { self.semicolon().map(|()| Vec::new()) }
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

    /// If only the semicolon is missing, parsing goes on as though it were there.
    pub fn semicolon(&mut self) -> Result<()> {
        if self.take(";") {
            return Ok(());
        }
        if self.is_done() || WORDS.contains(&self.text(0)) || self.text(0) == "#" {
            self.diagnostics.report(self.previous(), "expected `;` after this");
            return Ok(());
        }
        let is_operand = !matches!(self.peek(0), Some(TokenKind::Symbol(_)));
        Err(self.expected(if is_operand {
            "`;` or an operator; a product needs its `*`, and a call its parentheses"
        } else {
            "`;`"
        }))
    }
}

fn unknown_statement(word: &str) -> String {
    match likely(word, WORDS).or_else(|| WORDS.into_iter().find(|known| known.len() > 3 && word.starts_with(known))) {
        _ if matches!(word, "goto" | "stop") => {
            format!("`{word}` belongs in an event, as in `when x > 1 {{ {word} … }}`")
        }
        Some(known) => format!("unknown statement `{word}`; did you mean `{known}`?"),
        None => "expected a statement, such as `param`, `coord`, `let`, `kinetic`, `potential` or `impact`".into(),
    }
}

//! Models and their statements.

use super::parser::{Parser, TokenKind, tokenize};
use super::{
    Block, Expression, File, Function, Kind, Label, Model, Name, Operator, Options, Role, Statement, StatementKind,
    TermKind,
};
use crate::diagnostics::{Diagnostics, Place, Reported, Result, likely};
use proc_macro2::{Delimiter, Span, TokenStream};

const WORDS: [&str; 22] = [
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
    "impact",
    "body",
    "obstacle",
    "gravity",
    "collide",
    "for",
    "if",
];

/// Statements of the language's design that do not exist yet.
const UNBUILT: [&str; 10] = ["constraint", "mode", "when", "on", "every", "goto", "stop", "part", "connect", "draw"];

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
}

pub fn parse(text: TokenStream, diagnostics: &mut Diagnostics) -> File {
    let tokens = tokenize(text, &mut 0, 0, diagnostics);
    let end = tokens.last().map_or(Place::new(Span::call_site(), 0, 0), |token| token.place);
    let (mut parser, mut file) = (Parser { tokens: &tokens, next: 0, end, depth: 0, diagnostics }, File::default());
    while !parser.is_done() {
        let start = parser.next;
        if parser.file_item(&mut file).is_err() {
            parser.recover(start);
        }
    }
    file
}

impl Parser<'_> {
    pub fn block(&mut self, context: Context) -> Result<Block> {
        let place = self.here();
        self.deeper(|parser| parser.inside(Delimiter::Brace, |inner| Ok(inner.block_contents(context, place))))
    }

    fn file_item(&mut self, file: &mut File) -> Result<()> {
        let (docs, visibility) = (self.docs(), self.visibility());
        if matches!(self.text(0), "const" | "fn") {
            let place = self.here();
            file.shared.push(Statement { docs, place, kind: self.statement()? });
            return Ok(());
        }
        if !self.take("model") {
            return Err(self.expected("`model Name { … }`, or a `const` or `fn` for the models to share"));
        }
        let (name, mistakes) = (self.name()?, self.diagnostics.count());
        let statements = self.block(Context::Model)?.statements;
        if syn::parse2::<syn::Ident>(quote::ToTokens::to_token_stream(&name.ident)).is_err() {
            self.diagnostics
                .report(name.place, format!("`{}` is a Rust keyword; give the model another name", name.text));
        } else if file.models.iter().any(|model| model.name.text == name.text) {
            self.diagnostics
                .report(name.place, format!("there is already a model `{}`; rename one of them", name.text));
        } else if let Some(other) =
            file.models.iter().find(|model| is_state_of(&name, &model.name) || is_state_of(&model.name, &name))
        {
            self.diagnostics.report(
                name.place,
                format!("this clashes with the types of the model `{}`; rename one of them", other.name.text),
            );
        } else {
            file.models.push(Model {
                docs,
                visibility,
                name,
                statements,
                is_damaged: self.diagnostics.count() > mistakes,
            });
        }
        Ok(())
    }

    fn docs(&mut self) -> Vec<String> {
        let mut docs = Vec::new();
        while self.text(0) == "#" && self.is_group(1, Delimiter::Bracket) {
            self.next += 1;
            let place = self.here();
            docs.extend(self.inside(Delimiter::Bracket, |inner| {
                if let (true, Some(TokenKind::Literal(literal))) = (inner.text(0) == "doc", inner.peek(2))
                    && let syn::Lit::Str(text) = syn::Lit::new(literal.clone())
                {
                    inner.next += 3;
                    return Ok(text.value());
                }
                Err(inner.diagnostics.report(
                    place,
                    "only doc comments can stand here; put other attributes on a module around the model",
                ))
            }));
        }
        docs
    }

    fn visibility(&mut self) -> TokenStream {
        if !self.take("pub") {
            return TokenStream::new();
        }
        let words = |inner: &mut Parser<'_>| {
            inner.next = inner.tokens.len();
            let spelled = inner.tokens.iter().map(|token| match &token.kind {
                TokenKind::Word(_, text) | TokenKind::Symbol(text) => text.as_str(),
                _ => "",
            });
            Ok(format!("({})", spelled.collect::<Vec<_>>().join(" ")))
        };
        let scope = if self.is_group(0, Delimiter::Parenthesis) {
            self.inside(Delimiter::Parenthesis, words).ok()
        } else {
            None
        };
        format!("pub {}", scope.unwrap_or_default()).parse().unwrap_or_default()
    }

    /// Skips to the end of the statement that began at `start`.
    fn recover(&mut self, start: usize) {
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
            let parsed =
                if context == Context::Model { self.statement().map(Some) } else { self.value_statement(&mut block) };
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
        if self.text(0) == "let" || self.is_assignment() {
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

    fn is_assignment(&self) -> bool {
        let is_operator = |length: usize| ASSIGNMENTS.iter().any(|(symbol, _)| self.text(length) == *symbol);
        !matches!(self.text(0), "start" | "let") && self.label_length().is_some_and(is_operator)
    }

    fn statement(&mut self) -> Result<StatementKind> {
        if self.is_assignment() {
            let target = self.label()?;
            let operator = ASSIGNMENTS.iter().find(|(symbol, _)| self.take(symbol)).and_then(|found| found.1);
            return Ok(StatementKind::Assign { target, operator, value: self.last_expression()? });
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
            _ => self.unknown_statement(word, place)?,
        })
    }

    /// What looks like a declaration still declares its name, so that its uses raise no errors of their own.
    fn unknown_statement(&mut self, word: &str, place: Place) -> Result<StatementKind> {
        let (reported, start) = (self.diagnostics.report(place, unknown_statement(word)), self.next);
        let is_declaration = |length: usize| self.text(length) == "=" || self.is_group(length, Delimiter::Brace);
        if matches!(word, "on" | "when" | "every" | "connect") || !self.label_length().is_some_and(is_declaration) {
            return Err(reported);
        }
        let label = self.label()?;
        self.recover(start);
        Ok(StatementKind::Declare { role: Role::Const, label, value: Expression { place, kind: Kind::Invalid } })
    }

    /// The name is declared even if the rest cannot be read, so that its uses raise no errors of their own.
    fn declaration(&mut self, role: Role) -> Result<StatementKind> {
        let (label, start) = (self.label()?, self.next);
        if self.text(0) == ":" {
            let first = self.here();
            while !self.is_done() && !matches!(self.text(0), "=" | ";") {
                self.next += 1;
            }
            self.diagnostics.report(
                first.to(self.previous()),
                "units are not built yet, and a name takes no type; drop the annotation",
            );
        }
        let value = if self.take("=") {
            self.last_expression()
        } else {
            Err(self.expected(&format!("`=` and a value, as in `{} {} = 0;`", role.word(), label.name.text)))
        };
        let value = value.unwrap_or_else(|Reported| {
            self.recover(start);
            Expression { place: label.name.place, kind: Kind::Invalid }
        });
        Ok(StatementKind::Declare { role, label, value })
    }

    fn function(&mut self) -> Result<StatementKind> {
        let name = self.name()?;
        let argument = |inner: &mut Parser<'_>| inner.name().inspect(|_| inner.skip_type(":"));
        let arguments = self.inside(Delimiter::Parenthesis, |inner| inner.separated(argument))?;
        self.skip_type("->");
        Ok(StatementKind::Function(Function { name, arguments, body: self.block(Context::Value)? }))
    }

    /// Reports a type after `symbol`, and goes on as though it were not there.
    fn skip_type(&mut self, symbol: &str) {
        if self.text(0) == symbol {
            self.diagnostics.report(self.here(), "a function takes no types; drop the annotation");
            while !self.is_done() && self.text(0) != "," && !self.is_group(0, Delimiter::Brace) {
                self.next += 1;
            }
        }
    }

    fn term(&mut self, kind: TermKind) -> Result<StatementKind> {
        Ok(StatementKind::Term { kind, label: self.optional_label()?, value: self.last_expression()? })
    }

    fn label(&mut self) -> Result<Label> {
        let mut label = Label { name: self.name()?, indices: Vec::new() };
        while label.indices.len() < 8 && self.is_group(0, Delimiter::Bracket) {
            label.indices.push(self.inside(Delimiter::Bracket, |inner| inner.expression())?);
        }
        Ok(label)
    }

    fn optional_label(&mut self) -> Result<Option<Label>> {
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

    fn optional_options(&mut self) -> Result<Options> {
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
    fn semicolon(&mut self) -> Result<()> {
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

fn is_state_of(name: &Name, model: &Name) -> bool {
    name.text.strip_suffix("State") == Some(&model.text)
}

fn unknown_statement(word: &str) -> String {
    match likely(word, WORDS).or_else(|| WORDS.into_iter().find(|known| known.len() > 3 && word.starts_with(known))) {
        _ if UNBUILT.contains(&word) => format!("`{word}` is not built yet"),
        Some(known) => format!("unknown statement `{word}`; did you mean `{known}`?"),
        None => "expected a statement, such as `param`, `coord`, `let`, `kinetic`, `potential` or `impact`".into(),
    }
}

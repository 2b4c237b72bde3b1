//! Declarations, labels and options.

use super::habits::{TYPES, is_among};
use super::parser::{Parser, TokenKind};
use super::statements::{Context, usage_of};
use super::{Expression, Function, Kind, Label, Name, Options, Role, Spelling, StatementKind};
use crate::diagnostics::{Reported, Result};
use proc_macro2::Delimiter;

impl Parser<'_> {
    pub fn declaration(&mut self, role: Role) -> Result<StatementKind> {
        let word = role.word();
        if (is_among(self.text(0), TYPES) || self.text(0) == "mut") && self.is_word(1) {
            let what = if self.text(0) == "mut" { "only a `let` can be `mut`" } else { "every number is real" };
            self.refuse(self.here(), format!("{what}; drop the `{}`", self.text(0)));
            self.next += 1;
        }
        if matches!(self.peek(0), Some(TokenKind::Group(..))) {
            return Err(self.refuse(self.here(), format!("each name takes a `{word}` of its own; write one for each")));
        }
        let (start, label) = (self.next, self.label()?);
        // In `param k: 1;` what follows the colon is no unit.
        let has_no_unit = self.text(2) == ";" && !self.is_word(1);
        let unit = if has_no_unit { None } else { self.spelled_annotation() };
        let value = self.declared_value(role, &label).or_else(|reported| {
            // A `let` must still hide an earlier one.
            matches!(role, Role::Let { .. }).then(|| self.recover(start)).ok_or(reported)?;
            Ok(Expression { place: label.name.place, kind: Kind::Invalid })
        })?;
        Ok(StatementKind::Declare { role, label, unit, value })
    }

    fn declared_value(&mut self, role: Role, label: &Label) -> Result<Expression> {
        let value = self.take("=").then(|| self.expression()).transpose()?;
        if self.text(0) == "," && self.is_word(1) && matches!(self.text(2), "=" | "," | ";" | ":") {
            let fix = format!("`{0} {1} = …; {0} {2} = …;`", role.word(), label.name.text, self.text(1));
            return Err(self.refuse(self.here(), format!("each name takes a statement of its own; write {fix}")));
        }
        let value = value.ok_or_else(|| self.missing_value(role, label))?;
        self.semicolon().map(|()| value)
    }

    fn missing_value(&mut self, role: Role, Label { name, indices }: &Label) -> Reported {
        let (word, name) = (role.word(), &name.text);
        self.expected(&match &indices[..] {
            _ if role == Role::Output => "a new name, `=` and a value, as in `output speed = der(x);`".into(),
            _ if self.is_group(0, Delimiter::Parenthesis) && matches!(role, Role::Let { .. }) => {
                format!("`=`; a function is declared as in `fn {name}(x) {{ … }}`")
            }
            [length] if matches!(length.kind, Kind::Number { .. }) => {
                format!("`=` and a value, as in `{word} {name} = [0; {}];`", Spelling::of(length))
            }
            _ => format!("`=` and a value, as in `{word} {name} = 0;`"),
        })
    }

    pub fn function(&mut self) -> Result<StatementKind> {
        let name = self.name()?;
        let argument = |inner: &mut Parser<'_>| {
            inner.usage = "fn f(a, b) { … }";
            Ok((inner.name()?, inner.annotation(":")))
        };
        let arguments = self.inside(Delimiter::Parenthesis, |inner| inner.separated(argument))?;
        let unit = self.annotation("->");
        Ok(StatementKind::Function(Function { name, arguments, unit, body: self.block(Context::Value)? }))
    }

    pub fn label(&mut self) -> Result<Label> {
        let mut label = Label { name: self.name()?, indices: Vec::new() };
        while label.indices.len() < 8 && self.is_group(0, Delimiter::Bracket) {
            label.indices.push(self.index()?);
        }
        Ok(label)
    }

    pub fn optional_label(&mut self) -> Result<Option<Label>> {
        let length = 1 + (1..).take_while(|&ahead| self.is_group(ahead, Delimiter::Bracket)).count();
        if !self.is_word(0) || self.text(length) != ":" {
            return Ok(None);
        }
        let label = self.label()?;
        self.expect(":").map(|()| Some(label))
    }

    pub fn options(&mut self) -> Result<Options> {
        let usage = self.usage;
        self.inside(Delimiter::Brace, |inner| {
            inner.usage = usage;
            inner.separated(Parser::option)
        })
    }

    pub fn optional_options(&mut self) -> Result<Options> {
        if self.is_group(0, Delimiter::Brace) { self.options() } else { self.semicolon().map(|()| Vec::new()) }
    }

    fn option(&mut self) -> Result<(Name, Expression)> {
        if self.text(0) == "der" && Some(self.usage) == usage_of("impact") {
            let fix = "give a `restitution`, and put assignments in an event, as in `on impact(floor) { … }`";
            return Err(self.refuse(self.here(), format!("an impact finds the new velocities itself; {fix}")));
        }
        let name = self.name()?;
        // As in a Rust struct, `mass` is short for `mass: mass`.
        if self.is_done() || self.text(0) == "," {
            return Ok((name.clone(), Expression { place: name.place, kind: Kind::Name(name) }));
        }
        self.expect(":")?;
        Ok((name, self.expression()?))
    }
}

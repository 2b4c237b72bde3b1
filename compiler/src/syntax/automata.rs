//! Events, their bodies, and parts.

use super::parser::Parser;
use super::statements::Context;
use super::{EventWord, StatementKind};
use crate::diagnostics::Result;

impl Parser<'_> {
    pub fn event(&mut self, word: EventWord) -> Result<StatementKind> {
        let (label, cue) = (self.optional_label()?, self.expression()?);
        if self.text(0) == "=" {
            return Err(self.expected("`{`; an event takes an inequality, as in `x >= 1`"));
        }
        Ok(StatementKind::Event { word, label, cue, body: self.block(Context::Event)? })
    }

    /// A statement of an event's body.
    pub fn event_statement(&mut self) -> Result<StatementKind> {
        if self.is_assignment(Context::Event) {
            return self.assignment(Context::Event);
        }
        let (word, place) = (self.text(0), self.here());
        if matches!(word, "let" | "const" | "fn") {
            return self.statement();
        }
        self.next += 1;
        match word {
            "goto" => self.name().and_then(|mode| self.end_of_action().map(|()| StatementKind::Goto(mode))),
            "stop" => self.end_of_action().map(|()| StatementKind::Stop),
            "for" => Ok(StatementKind::For(self.loop_head()?, self.block(Context::Event)?)),
            "if" => self.branches(Context::Event).map(StatementKind::If),
            _ => Err(self.diagnostics.report(
                place,
                "an event's body holds assignments, `let`, `if`, `for`, `goto` and `stop`; \
                 to turn anything else on or off, put it in a `mode` or under an `if` on a state",
            )),
        }
    }

    /// As in Rust, the last statement of a body needs no `;`.
    pub fn end_of_action(&mut self) -> Result<()> {
        if self.is_done() { Ok(()) } else { self.semicolon() }
    }

    pub fn part(&mut self) -> Result<StatementKind> {
        let label = self.label()?;
        if !self.take("=") {
            return Err(
                self.expected(&format!("`=` and a model, as in `part {} = Cart {{ mass: 2 }};`", label.name.text))
            );
        }
        let model = self.name()?;
        let params = self.optional_options()?;
        Ok(StatementKind::Part { label, model, params })
    }
}

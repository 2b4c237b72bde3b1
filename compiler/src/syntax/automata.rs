//! Events, their bodies, and parts.

use super::parser::Parser;
use super::statements::{Context, usage_of};
use super::{EventWord, StatementKind};
use crate::diagnostics::Result;

impl Parser<'_> {
    pub fn event(&mut self, word: EventWord) -> Result<StatementKind> {
        let (label, cue) = (self.optional_label()?, self.condition("an event takes an inequality, as in `x >= 1`")?);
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
        self.usage = usage_of(word).unwrap_or_default();
        let message = match word {
            "goto" => return self.name().and_then(|mode| self.end_of_action().map(|()| StatementKind::Goto(mode))),
            "stop" => return self.end_of_action().map(|()| StatementKind::Stop),
            "for" => return self.repetition(Context::Event),
            "if" => return self.branches(Context::Event).map(StatementKind::If),
            _ if self.text(0) == "==" => return Err(self.refuse(self.here(), "`==` compares; assign with `=`")),
            "reinit" => "assign the new value, as in `der(y) = -e * der(y);`",
            "return" | "break" | "terminate" | "exit" => "end the run with `stop;`, or skip statements with an `if`",
            "print" | "println" | "printf" | "disp" => {
                "a model cannot print; the run records each event for Rust to read"
            }
            _ => {
                self.refuse_foreign_operator()?;
                "an event's body holds assignments, `let`, `if`, `for`, `goto` and `stop`; \
                 to turn anything else on or off, put it in a `mode` or under an `if` on a state"
            }
        };
        Err(self.refuse(place, message))
    }

    /// As in Rust, the last statement of a body needs no `;`.
    pub fn end_of_action(&mut self) -> Result<()> {
        if self.is_done() { Ok(()) } else { self.semicolon() }
    }

    pub fn part(&mut self) -> Result<StatementKind> {
        let label = self.label()?;
        if !self.take("=") {
            return Err(self.expected("`=` and a model"));
        }
        let (model, params) = (self.name()?, self.optional_options()?);
        Ok(StatementKind::Part { label, model, params })
    }
}

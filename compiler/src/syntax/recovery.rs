//! Goes on after a mistake, so that the later ones are found and none causes another.

use super::habits::{TYPES, Table, is_among, look_up};
use super::parser::{Parser, Token, TokenKind};
use super::statements::{Context, USAGES, usage_of};
use super::{Expression, Kind};
use crate::diagnostics::{Place, Reported, Result, likely};
use proc_macro2::Delimiter;
use rustc_hash::FxHashSet;

/// The statements that other languages, or the textbooks, call by other words.
const SYNONYMS: &Table = &[
    ("parameter params", "param"),
    ("static constant define", "const"),
    ("coordinate coords dof", "coord"),
    ("def function func", "fn"),
    ("init initial", "start"),
    ("assert", "require"),
    ("damping damper friction drag rayleigh", "dissipation"),
    ("torque moment", "force"),
    ("contact surface bounce collision", "impact"),
    ("event", "when"),
    ("while loop", "for"),
];

const ADVICE: &Table = &[
    ("# %", "a comment starts with `//`"),
    ("goto stop", "this belongs in an event, as in `when x > 1 { … }`"),
    ("lagrangian energy hamiltonian", "give the energies apart, as in `kinetic T;` and `potential V;`"),
    ("equation equations algorithm", "a model has no sections; drop this word"),
    ("pub", "all that a model declares is as visible as the model; drop the `pub`"),
    ("use import from extern", "a model cannot read Rust items; declare a `const`, a `param` or a `fn`"),
    ("model", "models stand side by side; use one within another as in `part p = Cart;`"),
    ("else", "this `else` follows no `if`; drop any `;` before it"),
    ("break continue return", "a loop repeats statements, and cannot be left; put them under an `if`"),
    ("end", "a block stands in braces, and needs no `end`"),
];

const DECLARING: &str = "const param coord state input output let fn body obstacle part mode";

impl Parser<'_> {
    /// Tries `parse` without reporting its mistakes.
    pub fn quietly<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let diagnostics = std::mem::take(self.diagnostics);
        let parsed = parse(self);
        *self.diagnostics = diagnostics;
        parsed
    }

    /// Skips to the end of the statement that began at `start`, or to a declaration within it.
    pub fn recover(&mut self, start: usize) {
        self.next = self.next.saturating_sub(1).max(start);
        while !self.is_done() {
            let (is_semicolon, is_block) = (self.text(0) == ";", self.is_group(0, Delimiter::Brace));
            self.next += 1;
            let goes_on = matches!(self.text(0), "else" | ";" | "+" | "-" | "*" | "/" | "^");
            if is_semicolon || (is_block && !goes_on) || self.is_declaration() {
                break;
            }
        }
        self.give_up_since(start);
    }

    pub fn give_up_since(&mut self, start: usize) {
        note_words(self.tokens.get(start..self.next).unwrap_or_default(), self.unread);
    }

    fn is_declaration(&self) -> bool {
        let has_more = matches!(self.text(2), "=" | ":") || matches!(self.peek(2), Some(TokenKind::Group(..)));
        is_among(self.text(0), DECLARING) && self.is_word(1) && has_more
    }

    /// After a mistake in the head of a block that began at `start`, skips to the block, if there is one.
    pub fn skip_to_block(&mut self, start: usize) -> Result<Expression> {
        let is_end = |&ahead: &usize| self.is_group(ahead, Delimiter::Brace) || self.text(ahead) == ";";
        let ahead = (0..self.left()).find(is_end).filter(|&ahead| self.text(ahead) != ";").ok_or(Reported)?;
        self.next += ahead;
        self.give_up_since(start);
        Ok(Expression { place: self.previous(), kind: Kind::Invalid })
    }

    /// If only the semicolon is missing, parsing goes on as though it were there.
    pub fn semicolon(&mut self) -> Result<()> {
        if self.take(";") {
            return Ok(());
        }
        let (place, has_comma) = (self.here(), self.take(","));
        let is_next = usage_of(self.text(0)).is_some()
            || self.text(0) == "#"
            || (!has_comma && self.is_assignment(Context::Event));
        match (self.is_done() || is_next, has_comma) {
            (true, false) => self.refuse(self.previous(), "expected `;` after this"),
            (true, true) => self.refuse(place, "a statement ends with `;`, not with `,`"),
            (false, _) => {
                self.next -= usize::from(has_comma);
                return Err(self.expected("`;`"));
            }
        };
        Ok(())
    }

    /// `word` has been taken.
    pub fn unknown_statement(&mut self, word: &str, place: Place) -> Reported {
        let known = || USAGES.iter().map(|usage| usage.0);
        let meant = look_up(SYNONYMS, word)
            .or_else(|| likely(word, known()))
            .or_else(|| known().find(|known| known.len() > 3 && word.starts_with(known)));
        let rest: Vec<&str> = (0..self.left()).map(|ahead| self.text(ahead)).take_while(|&own| own != ";").collect();
        let is_named = self.is_word(0);
        let message = match (look_up(ADVICE, word), meant) {
            // The `then` that it closes has been refused.
            _ if word == "end" && self.diagnostics.count() > 0 => return Reported,
            (Some(advice), _) => advice.into(),
            _ if is_named && (is_among(word, TYPES) || is_among(word, "var val auto syms")) => {
                format!("unknown statement `{word}`; declare a name with `param`, `coord`, `state` or `let`")
            }
            _ if rest.windows(2).any(|pair| pair == ["/", "dt"]) => "write the rate of a state as `der(s) = …;`".into(),
            (_, Some(meant)) if !matches!(self.text(0), "*" | "/" | "+" | "^") => {
                let usage = usage_of(meant).unwrap_or(meant);
                format!("unknown statement `{word}`; did you mean `{meant}`? It is written `{usage}`")
            }
            _ if self.is_group(0, Delimiter::Parenthesis) && self.text(1) == "=" => {
                format!("write a start value as `start {word} = …;`, and a function as `fn {word}(x) {{ … }}`")
            }
            _ if !is_named && rest.iter().any(|&own| own == "=" || own == "==") => {
                "a model takes no equation of motion; give its `kinetic` and `potential` energy and each `force`, \
                 or the rate of a state as `der(s) = …;`"
                    .into()
            }
            _ => "expected a statement, such as `param`, `coord`, `let`, `kinetic`, `potential` or `impact`".into(),
        };
        self.refuse(place, message)
    }
}

fn note_words(tokens: &[Token], words: &mut FxHashSet<String>) {
    for token in tokens {
        match &token.kind {
            TokenKind::Word(_, word) => _ = words.insert(word.trim_start_matches("r#").into()),
            TokenKind::Group(_, inner, _) => note_words(inner, words),
            _ => {}
        }
    }
}

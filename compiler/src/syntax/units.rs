//! Unit annotations.

use super::habits::{TYPES, Table, is_among, look_up};
use super::parser::{Parser, Token, TokenKind};
use crate::diagnostics::{Result, likely};
use crate::dimension::{Dimension, PURE};
use proc_macro2::Delimiter;

/// Units that are not coherent, and what to write in their place.
const INCOHERENT: &Table = &[
    ("mm cm km um nm meter meters metre metres", "m"),
    ("ms us ns min h sec second seconds", "s"),
    ("deg degree degrees radian radians", "rad"),
    ("g kilogram kilograms", "kg"),
    ("Nm", "N*m"),
    ("rpm", "rad/s"),
];

impl Parser<'_> {
    /// The unit after `symbol`, if that is next. After a mistake it goes on as though there were none.
    pub fn annotation(&mut self, symbol: &str) -> Option<Dimension> {
        if !self.take(symbol) {
            return None;
        }
        let unit = self.unit().ok();
        while unit.is_none() && !self.is_at_end_of_unit() {
            self.next += 1;
        }
        unit
    }

    /// The unit after a colon, and its text: the docs of a torque should say `N*m`, and not `J`.
    pub fn spelled_annotation(&mut self) -> Option<(Dimension, String)> {
        let first = self.next + 1;
        self.annotation(":").map(|unit| (unit, spelled(&self.tokens[first..self.next])))
    }

    fn is_at_end_of_unit(&self) -> bool {
        self.is_done() || matches!(self.text(0), "=" | ";" | ",") || self.is_group(0, Delimiter::Brace)
    }

    /// `N m` is as good as `N*m`, except after a `/`, where it could be read in two ways.
    fn unit(&mut self) -> Result<Dimension> {
        let (mut unit, mut has_divided) = (self.unit_power()?, false);
        while !self.is_at_end_of_unit() {
            if self.take("/") {
                (unit, has_divided) = (unit / self.unit_power()?, true);
            } else if self.take("*") || !has_divided {
                unit = unit * self.unit_power()?;
            } else {
                return Err(self.expected("`*` or `/` here; a product under a `/` takes parentheses, as in `J/(kg*K)`"));
            }
        }
        Ok(unit)
    }

    fn unit_power(&mut self) -> Result<Dimension> {
        let base = self.unit_factor()?;
        if self.text(0) == "**" {
            self.refuse_foreign_operator()?;
        }
        if !self.take("^") {
            return Ok(base);
        }
        let (place, exponent) = (self.here(), self.exponent()?);
        base.powf(exponent)
            .ok_or_else(|| self.diagnostics.report(place, "a unit takes a small power, such as 2, -1 or 0.5"))
    }

    fn exponent(&mut self) -> Result<f64> {
        if self.is_group(0, Delimiter::Parenthesis) {
            return self.inside(Delimiter::Parenthesis, |inner| {
                let above = inner.exponent()?;
                Ok(if inner.take("/") { above / inner.exponent()? } else { above })
            });
        }
        let sign = if self.take("-") { -1.0 } else { 1.0 };
        let Some(TokenKind::Literal(literal)) = self.peek(0) else { return Err(self.expected("a number")) };
        let number: f64 = literal.to_string().parse().map_err(|_| self.expected("a number"))?;
        self.next += 1;
        Ok(sign * number)
    }

    fn unit_factor(&mut self) -> Result<Dimension> {
        let (word, place) = (self.text(0), self.here());
        let unit = match self.peek(0) {
            Some(TokenKind::Group(Delimiter::Parenthesis, ..)) => {
                return self.inside(Delimiter::Parenthesis, |inner| inner.unit());
            }
            Some(TokenKind::Literal(literal)) if literal.to_string() == "1" => PURE,
            Some(TokenKind::Word(..)) => {
                Dimension::named(word).ok_or_else(|| self.diagnostics.report(place, unknown_unit(word)))?
            }
            _ => return Err(self.expected("a unit, such as `m/s^2`; an array takes one unit for all its entries")),
        };
        self.next += 1;
        Ok(unit)
    }
}

fn spelled(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        let is_factor = !matches!(token.kind, TokenKind::Symbol(_));
        text.extend((is_factor && text.ends_with(|last: char| last.is_alphanumeric() || last == ')')).then_some(' '));
        match &token.kind {
            TokenKind::Word(_, word) | TokenKind::Symbol(word) => text += word,
            TokenKind::Literal(literal) => text += &literal.to_string(),
            TokenKind::Group(_, inner, _) => text += &format!("({})", spelled(inner)),
        }
    }
    text
}

fn unknown_unit(word: &str) -> String {
    let base = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
    match (look_up(INCOHERENT, word), likely(word, Dimension::names())) {
        (Some(unit), _) => format!(
            "`{word}` is not the symbol of a coherent SI unit; write `{unit}`, and convert a literal by its suffix, \
             as in `3cm` or `30deg`"
        ),
        _ if is_among(word, TYPES) => {
            "the model language takes no types; give a unit such as `m/s`, or drop the annotation".into()
        }
        _ if Dimension::named(base).is_some() => {
            format!("unknown unit `{word}`; write `{base}^{}`", &word[base.len()..])
        }
        (_, Some(unit)) => format!("unknown unit `{word}`; did you mean `{unit}`?"),
        _ => format!("unknown unit `{word}`; write it in SI, as in `kg*m^2/s` or `N/m`"),
    }
}

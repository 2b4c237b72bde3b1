//! Expressions, by precedence.

use super::parser::{DEEPEST_NESTING, Parser, TokenKind};
use super::statements::Context;
use super::units::converted;
use super::{Expression, If, Kind, Loop, Operator};
use crate::diagnostics::{Place, Result};
use proc_macro2::{Delimiter, Literal};

const COMPARISONS: [Operator; 6] = [
    Operator::Less,
    Operator::LessOrEqual,
    Operator::Greater,
    Operator::GreaterOrEqual,
    Operator::Equal,
    Operator::NotEqual,
];

/// From the loosest to the tightest.
const LEVELS: [&[Operator]; 5] = [
    &[Operator::Or],
    &[Operator::And],
    &COMPARISONS,
    &[Operator::Add, Operator::Subtract],
    &[Operator::Multiply, Operator::Divide],
];

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expression> {
        self.deeper(|parser| {
            let from = parser.chain(0)?;
            let is_inclusive = parser.take("..=");
            if !is_inclusive && !parser.take("..") {
                return parser.refuse_foreign_operator().map(|()| from);
            }
            let to = parser.chain(0)?;
            Ok(parser.since(from.place, Kind::Range { from: from.into(), to: to.into(), is_inclusive }))
        })
    }

    pub fn loop_head(&mut self) -> Result<Loop> {
        let variable = self.name()?;
        self.expect("in")?;
        Ok(Loop { variable, items: self.expression()? })
    }

    /// What follows the word `if`.
    pub fn branches(&mut self, context: Context) -> Result<If> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.expression()?, self.block(context)?));
            if !self.take("else") {
                return Ok(If { branches, otherwise: None });
            }
            if !self.take("if") {
                return Ok(If { branches, otherwise: Some(self.block(context)?) });
            }
        }
    }

    fn since(&self, start: Place, kind: Kind) -> Expression {
        Expression { place: start.to(self.previous()), kind }
    }

    fn refuse_foreign_operator(&mut self) -> Result<()> {
        let fix = match self.text(0) {
            "**" => "write a power with `^`",
            "%" => "write a remainder as `rem(a, b)`",
            "&" | "and" => "join conditions with `&&`",
            "|" | "or" => "join conditions with `||`",
            "as" => "every number is real, so drop the cast",
            "::" if self.tokens[self.next - 1].is_word_ending("Mode") => "write the name of the mode alone",
            "::" => "a model cannot read Rust items, so declare a `const` or a `param`; π is `pi`",
            _ => return Ok(()),
        };
        Err(self
            .diagnostics
            .report(self.here(), format!("`{}` is not part of the model language; {fix}", self.text(0))))
    }

    fn chain(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = LEVELS.get(level) else {
            return self.prefixed();
        };
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(&operator) = operators.iter().find(|operator| self.text(0) == operator.symbol()) {
            if !rest.is_empty() && COMPARISONS.contains(&operator) {
                return Err(self.diagnostics.report(self.here(), "comparisons cannot be chained; join them with `&&`"));
            }
            self.next += 1;
            rest.push((operator, self.chain(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { self.since(first.place, Kind::Chain(first.into(), rest)) })
    }

    fn prefixed(&mut self) -> Result<Expression> {
        let start = self.here();
        for (symbol, kind) in [("-", Kind::Negate as fn(_) -> _), ("!", Kind::Not)] {
            if self.take(symbol) {
                let operand = self.deeper(Self::prefixed)?;
                return Ok(self.since(start, kind(operand.into())));
            }
        }
        let base = self.postfixed()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.deeper(Self::prefixed)?;
        Ok(self.since(start, Kind::Chain(base.into(), vec![(Operator::Power, exponent)])))
    }

    pub fn postfixed(&mut self) -> Result<Expression> {
        let mut operand = self.primary()?;
        for _ in self.depth..=DEEPEST_NESTING {
            let start = operand.place;
            let kind = if self.is_group(0, Delimiter::Bracket) {
                Kind::Index(operand.into(), self.inside(Delimiter::Bracket, |inner| inner.expression())?.into())
            } else if self.take(".") {
                let field = self.name()?;
                if self.is_group(0, Delimiter::Parenthesis) {
                    let fix = match field.text.as_str() {
                        "powi" | "powf" | "pow" => "x^n".into(),
                        "rev" => "for i in 0..N { let j = N - 1 - i; … }".into(),
                        "iter" | "map" => "[f(x) for x in items]".into(),
                        name => format!("{name}(x)"),
                    };
                    return Err(self
                        .diagnostics
                        .report(field.place, format!("the model language has no methods; write `{fix}`")));
                }
                Kind::Field(operand.into(), field)
            } else {
                return Ok(operand);
            };
            operand = self.since(start, kind);
        }
        Err(self.diagnostics.report(operand.place, "this is nested too deeply; name its parts with `let`"))
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.here();
        let kind = match self.peek(0) {
            Some(TokenKind::Literal(literal)) => {
                self.next += 1;
                self.number(literal, start).unwrap_or(Kind::Invalid)
            }
            Some(TokenKind::Group(Delimiter::Bracket, ..)) => self.inside(Delimiter::Bracket, |inner| inner.array())?,
            Some(TokenKind::Group(Delimiter::Brace, ..)) => Kind::Block(self.block(Context::Value)?),
            Some(TokenKind::Group(..)) => self.inside(Delimiter::Parenthesis, |inner| {
                let inside = inner.expression()?;
                if inner.text(0) == "," {
                    return Err(inner.diagnostics.report(start, "a vector takes square brackets: `[a, b]`"));
                }
                Ok(Kind::Parenthesized(inside.into()))
            })?,
            _ if self.take("true") => Kind::Truth(true),
            _ if self.take("false") => Kind::Truth(false),
            _ if self.take("if") => Kind::If(self.branches(Context::Value)?),
            Some(TokenKind::Word(..)) => {
                let name = self.name()?;
                if self.is_group(0, Delimiter::Parenthesis) {
                    Kind::Call(name, self.inside(Delimiter::Parenthesis, |inner| inner.separated(Parser::item))?)
                } else {
                    Kind::Name(name)
                }
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.since(start, kind))
    }

    /// An expression, perhaps with `for` clauses after it.
    fn item(&mut self) -> Result<Expression> {
        let (item, mut loops) = (self.expression()?, Vec::new());
        while loops.len() < DEEPEST_NESTING && self.take("for") {
            loops.push(self.loop_head()?);
        }
        Ok(if loops.is_empty() { item } else { self.since(item.place, Kind::Each(item.into(), loops)) })
    }

    fn array(&mut self) -> Result<Kind> {
        if self.is_done() {
            return Ok(Kind::Array(Vec::new()));
        }
        let first = self.item()?;
        if self.take(";") {
            return Ok(Kind::Repeat(first.into(), self.expression()?.into()));
        }
        if self.is_done() {
            return Ok(if let Kind::Each(..) = first.kind { first.kind } else { Kind::Array(vec![first]) });
        }
        self.expect(",")?;
        Ok(Kind::Array(std::iter::once(first).chain(self.separated(Self::expression)?).collect()))
    }

    fn number(&mut self, literal: &Literal, place: Place) -> Result<Kind> {
        let mut refuse = |message: String| Err(self.diagnostics.report(place, message));
        let parsed = syn::Lit::new(literal.clone());
        let digits = match &parsed {
            syn::Lit::Int(integer) => integer.base10_digits(),
            syn::Lit::Float(float) => float.base10_digits(),
            syn::Lit::Str(text) => return Ok(Kind::Text(text.value())),
            _ => return refuse("expected a number".into()),
        };
        match (converted(digits, parsed.suffix()), parsed.suffix()) {
            (Some((value, unit)), _) if value.is_finite() => {
                Ok(Kind::Number { value, unit, text: literal.to_string() })
            }
            (Some(_), _) => refuse("this number is too large for an `f64`".into()),
            (_, "f32" | "f64" | "usize" | "i32" | "u32") => refuse(format!("every number is real; write `{digits}`")),
            (_, suffix) => refuse(format!(
                "`{suffix}` is not a unit suffix, as `deg`, `ms`, `us`, `mm`, `cm` and `km` are; \
                     for a product write `{digits} * {suffix}`, and for a value in SI just `{digits}`"
            )),
        }
    }
}

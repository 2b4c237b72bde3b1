//! Expressions, by precedence.

use super::habits::is_among;
use super::numbers::{self, is_suffix};
use super::parser::{DEEPEST_NESTING, Parser, TokenKind};
use super::statements::Context;
use super::{Expression, If, Kind, Loop, Name, Operator, StatementKind};
use crate::diagnostics::{Place, Reported, Result};
use proc_macro2::{Delimiter, Ident, Span};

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
        let expression = self.deeper(|parser| {
            let (from, place) = (parser.chain(0)?, parser.here());
            let is_inclusive = parser.take("..=");
            if !is_inclusive && !parser.take("..") {
                return Ok(from);
            }
            if parser.usage.starts_with("for")
                && parser.is_group(0, Delimiter::Brace)
                && !parser.is_group(1, Delimiter::Brace)
            {
                return Err(parser.refuse(place, "a range needs its end, as in `0..N`"));
            }
            let to = parser.chain(0)?;
            Ok(parser.since(from.place, Kind::Range { from: from.into(), to: to.into(), is_inclusive }))
        })?;
        self.expression_end = Some(self.next);
        self.refuse_foreign_operator().map(|()| expression)
    }

    /// An expression that no `=` can follow. `fix` is for one that does.
    pub fn condition(&mut self, fix: &str) -> Result<Expression> {
        let condition = self.expression()?;
        if self.text(0) == "=" { Err(self.refuse(self.here(), format!("`=` assigns; {fix}"))) } else { Ok(condition) }
    }

    /// What follows the word `for`.
    pub fn repetition(&mut self, context: Context) -> Result<StatementKind> {
        let (start, place) = (self.next, self.here());
        self.usage = "for i in 0..N { … }";
        let head = self.loop_head().and_then(|head| self.before_block(head)).or_else(|Reported| {
            let variable = Name { text: "_".into(), ident: Ident::new("_", Span::call_site()), place };
            Ok(Loop { variable, items: self.skip_to_block(start)? })
        })?;
        Ok(StatementKind::For(head, self.block(context)?))
    }

    fn loop_head(&mut self) -> Result<Loop> {
        let variable = self.name()?;
        self.expect("in")?;
        Ok(Loop { variable, items: self.expression()? })
    }

    fn before_block<T>(&mut self, head: T) -> Result<T> {
        if self.is_group(0, Delimiter::Brace) { Ok(head) } else { Err(self.expected("`{`")) }
    }

    /// What follows the word `if`.
    pub fn branches(&mut self, context: Context) -> Result<If> {
        let (mut branches, outer) = (Vec::new(), std::mem::replace(&mut self.usage, "if x > 0 { … } else { … }"));
        let otherwise = loop {
            let (start, condition) = (self.next, self.condition("compare with `==`"));
            let condition = condition.and_then(|own| self.before_block(own)).or_else(|_| self.skip_to_block(start))?;
            branches.push((condition, self.block(context)?));
            if is_among(self.text(0), "elif elseif elsif") && self.text(1) != "=" {
                self.refuse(self.here(), "write `else if`");
                self.next += 1;
            } else if !self.take("else") {
                break None;
            } else if !self.take("if") {
                break Some(self.block(context)?);
            }
        };
        self.usage = outer;
        Ok(If { branches, otherwise })
    }

    /// What is in the brackets that come next.
    pub fn index(&mut self) -> Result<Expression> {
        self.inside(Delimiter::Bracket, |inner| {
            let index = inner.expression()?;
            let slices = "there are no slices; write `[v[i] for i in a..b]`";
            match inner.text(0) {
                "," => Err(inner.refuse(inner.here(), "each index takes its own brackets, as in `a[i][j]`")),
                ":" => Err(inner.refuse(inner.here(), slices)),
                _ if matches!(index.kind, Kind::Range { .. }) => Err(inner.refuse(index.place, slices)),
                _ => Ok(index),
            }
        })
    }

    fn since(&self, start: Place, kind: Kind) -> Expression {
        Expression { place: start.to(self.previous()), kind }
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
        if let Kind::Number { unit: Some(_), text, .. } = &base.kind {
            self.refuse(base.place.to(exponent.place), numbers::ambiguous_power(text));
            return Ok(self.since(start, Kind::Invalid));
        }
        Ok(self.since(start, Kind::Chain(base.into(), vec![(Operator::Power, exponent)])))
    }

    pub fn postfixed(&mut self) -> Result<Expression> {
        let mut operand = self.primary()?;
        for _ in self.depth..=DEEPEST_NESTING {
            let start = operand.place;
            let kind = if self.is_group(0, Delimiter::Bracket) {
                Kind::Index(operand.into(), self.index()?.into())
            } else if self.take(".") {
                let field = self.field(&operand)?;
                Kind::Field(operand.into(), field)
            } else {
                return Ok(operand);
            };
            operand = self.since(start, kind);
        }
        Err(self.too_deep(operand.place))
    }

    /// What follows a dot.
    fn field(&mut self, owner: &Expression) -> Result<Name> {
        if let Some(TokenKind::Literal(_)) = self.peek(0) {
            return Err(self.refuse(self.here(), "an entry is read with brackets, as in `v[0]`"));
        }
        let field = self.name()?;
        if self.is_group(0, Delimiter::Parenthesis) {
            return Err(self.refuse_method(owner, &field));
        }
        let is_exponent = field.text.trim_end_matches(|digit: char| digit.is_ascii_digit()).eq_ignore_ascii_case("e");
        if matches!(owner.kind, Kind::Number { .. }) && (is_exponent || is_suffix(&field.text)) {
            let message = "Rust takes a letter after a point for a field; drop the point, as in `1e3`";
            return Err(self.refuse(owner.place.to(field.place), message));
        }
        Ok(field)
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.here();
        let kind = match self.peek(0) {
            Some(TokenKind::Literal(literal)) => {
                self.next += 1;
                numbers::literal(literal).map_err(|message| self.refuse(start, message)).unwrap_or(Kind::Invalid)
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
            _ => return Err(self.missing_operand()),
        };
        Ok(self.since(start, kind))
    }

    /// An expression, perhaps with `for` clauses after it.
    fn item(&mut self) -> Result<Expression> {
        let (item, mut loops) = (self.expression()?, Vec::new());
        while loops.len() < DEEPEST_NESTING && self.take("for") {
            loops.push(self.loop_head()?);
        }
        if !loops.is_empty() && self.text(0) == "if" {
            let fix = "write `if c { f(i) } else { 0 } for i in 0..N`";
            return Err(self.refuse(self.here(), format!("a `for` has no filter; {fix}")));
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
        let entry = |parser: &mut Self| match (parser.expression()?, parser.text(0)) {
            (_, ";") => Err(parser.refuse(parser.here(), "a matrix is an array of rows, as in `[[1, 2], [3, 4]]`")),
            (entry, _) => Ok(entry),
        };
        Ok(Kind::Array(std::iter::once(first).chain(self.separated(entry)?).collect()))
    }
}

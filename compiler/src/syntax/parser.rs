//! A cursor over tokens, with operators glued and places attached.

use super::Name;
use crate::diagnostics::{Diagnostics, Place, Reported, Result};
use proc_macro2::{Delimiter, Ident, Literal, Spacing, TokenStream, TokenTree};

/// Brackets, blocks and prefix operators may nest this deep. It bounds the recursion of every later stage.
pub const DEEPEST_NESTING: usize = 48;

const GLUED: [&str; 16] =
    ["<=", ">=", "==", "!=", "&&", "||", "..", "..=", "+=", "-=", "*=", "/=", "**", "::", "->", "=>"];

pub struct Token {
    pub place: Place,
    pub kind: TokenKind,
}

impl Token {
    pub fn is_word_ending(&self, suffix: &str) -> bool {
        matches!(&self.kind, TokenKind::Word(_, word) if word.ends_with(suffix))
    }
}

pub enum TokenKind {
    Word(Ident, String),
    Symbol(String),
    Literal(Literal),
    /// The place is that of the closing bracket.
    Group(Delimiter, Vec<Token>, Place),
}

/// Numbers the tokens from `count` on.
pub fn tokenize(stream: TokenStream, count: &mut usize, depth: usize, diagnostics: &mut Diagnostics) -> Vec<Token> {
    let (mut tokens, mut is_joined) = (Vec::<Token>::new(), false);
    for tree in stream {
        *count += 1;
        let (first, was_joined) = (*count, std::mem::take(&mut is_joined));
        let place = Place::new(tree.span(), first, first);
        let kind = match tree {
            TokenTree::Ident(ident) => {
                let text = ident.to_string();
                TokenKind::Word(ident, text)
            }
            TokenTree::Literal(literal) => TokenKind::Literal(literal),
            TokenTree::Punct(punct) => {
                is_joined = punct.spacing() == Spacing::Joint;
                if let Some(Token { kind: TokenKind::Symbol(symbol), place: start }) = tokens.last_mut()
                    && was_joined
                    && GLUED.contains(&format!("{symbol}{}", punct.as_char()).as_str())
                {
                    symbol.push(punct.as_char());
                    *start = start.to(place);
                    continue;
                }
                TokenKind::Symbol(punct.as_char().into())
            }
            TokenTree::Group(_) if depth == DEEPEST_NESTING => {
                diagnostics.report(place, "this is nested too deeply; name its parts with `let`");
                TokenKind::Literal(Literal::u8_unsuffixed(1))
            }
            TokenTree::Group(group) => {
                let mut inner = tokenize(group.stream(), count, depth + 1, diagnostics);
                *count += 1;
                // Another macro's `$fragment` arrives in invisible brackets.
                if group.delimiter() == Delimiter::None && is_no_expression(&inner) {
                    tokens.append(&mut inner);
                    continue;
                }
                let delimiter =
                    if group.delimiter() == Delimiter::None { Delimiter::Parenthesis } else { group.delimiter() };
                let kind = TokenKind::Group(delimiter, inner, Place::new(group.span_close(), *count, *count));
                tokens.push(Token { place: Place::new(group.span(), first, *count), kind });
                continue;
            }
        };
        tokens.push(Token { place, kind });
    }
    tokens
}

fn is_no_expression(tokens: &[Token]) -> bool {
    tokens.len() <= 1 || matches!(&tokens[0].kind, TokenKind::Word(_, word) if word == "pub" || word == "doc")
}

pub struct Parser<'a> {
    pub tokens: &'a [Token],
    pub next: usize,
    /// Where to point when the tokens have run out.
    pub end: Place,
    pub depth: usize,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Parser<'a> {
    pub fn peek(&self, ahead: usize) -> Option<&'a TokenKind> {
        self.tokens.get(self.next + ahead).map(|token| &token.kind)
    }

    pub fn is_done(&self) -> bool {
        self.next >= self.tokens.len()
    }

    pub fn here(&self) -> Place {
        self.tokens.get(self.next).map_or(self.end, |token| token.place)
    }

    pub fn previous(&self) -> Place {
        self.tokens.get(self.next.wrapping_sub(1)).map_or(self.end, |token| token.place)
    }

    /// The word or symbol that is `ahead`, or nothing.
    pub fn text(&self, ahead: usize) -> &'a str {
        match self.peek(ahead) {
            Some(TokenKind::Word(_, text) | TokenKind::Symbol(text)) => text,
            _ => "",
        }
    }

    pub fn is_group(&self, ahead: usize, delimiter: Delimiter) -> bool {
        matches!(self.peek(ahead), Some(TokenKind::Group(found, ..)) if *found == delimiter)
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.text(0) == text;
        self.next += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&mut self, what: &str) -> Reported {
        self.diagnostics.report(self.here(), format!("expected {what}"))
    }

    pub fn name(&mut self) -> Result<Name> {
        let Some(TokenKind::Word(ident, text)) = self.peek(0) else {
            return Err(self.expected("a name"));
        };
        self.next += 1;
        Ok(Name { text: text.trim_start_matches("r#").into(), ident: ident.clone(), place: self.previous() })
    }

    /// Parses all that is inside the next brackets.
    pub fn inside<T>(&mut self, delimiter: Delimiter, parse: impl FnOnce(&mut Parser<'_>) -> Result<T>) -> Result<T> {
        let (open, close) = match delimiter {
            Delimiter::Brace => ("`{`", "`}`"),
            Delimiter::Bracket => ("`[`", "`]`"),
            _ => ("`(`", "`)`"),
        };
        let Some(TokenKind::Group(_, tokens, end)) = self.peek(0).filter(|_| self.is_group(0, delimiter)) else {
            return Err(self.expected(open));
        };
        self.next += 1;
        let mut inner = Parser { tokens, next: 0, end: *end, depth: self.depth, diagnostics: self.diagnostics };
        let parsed = parse(&mut inner)?;
        if inner.is_done() { Ok(parsed) } else { Err(inner.expected(close)) }
    }

    /// Items with commas between them, up to the end of the tokens.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_done() {
            items.push(item(self)?);
            if !self.is_done() {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    pub fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEEPEST_NESTING {
            return Err(self.diagnostics.report(self.here(), "this is nested too deeply; name its parts with `let`"));
        }
        let depth = self.depth;
        self.depth += 1;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }
}

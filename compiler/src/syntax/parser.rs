//! A cursor over tokens, with operators glued and places attached.

use super::Name;
use super::habits::is_among;
use crate::diagnostics::{Diagnostics, Place, Reported, Result};
use proc_macro2::{Delimiter, Ident, Literal, Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashSet;

/// Brackets, blocks and prefix operators may nest this deep. It bounds the recursion of every later stage.
pub const DEEPEST_NESTING: usize = 48;

/// The symbols of several characters: ours, and then those of other languages.
const GLUED: &str = "<= >= == != && || .. ..= += -= *= /= -> ** :: => =< := ~= <> === ++ ^^ .^ .* ./ ...";

/// Stands for brackets that are too deep to enter. No rule takes it, so the parser refuses it if it gets that far.
const UNENTERED: &str = "…";

pub struct Token {
    pub place: Place,
    pub kind: TokenKind,
}

pub enum TokenKind {
    Word(Ident, String),
    Symbol(String),
    Literal(Literal),
    /// The place is that of the closing bracket.
    Group(Delimiter, Vec<Token>, Place),
}

/// Numbers the tokens from `count` on.
pub fn tokenize(stream: TokenStream, count: &mut usize, depth: usize) -> Vec<Token> {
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
                    && is_among(&format!("{symbol}{}", punct.as_char()), GLUED)
                {
                    symbol.push(punct.as_char());
                    *start = start.to(place);
                    continue;
                }
                TokenKind::Symbol(punct.as_char().into())
            }
            TokenTree::Group(_) if depth == DEEPEST_NESTING => TokenKind::Symbol(UNENTERED.into()),
            TokenTree::Group(group) => {
                let mut inner = tokenize(group.stream(), count, depth + 1);
                *count += 1;
                // Another macro's `$fragment` arrives in invisible brackets.
                if group.delimiter() == Delimiter::None && needs_no_brackets(&inner) {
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

/// Whether no operator around them can split them. Such a fragment may also be a visibility, an attribute or a target.
fn needs_no_brackets(tokens: &[Token]) -> bool {
    let is_tight = |token: &Token| !matches!(&token.kind, TokenKind::Symbol(symbol) if symbol != ".");
    match tokens.first().map(|token| &token.kind) {
        Some(TokenKind::Word(_, word)) if word == "doc" => true,
        Some(TokenKind::Word(_, word)) if word == "if" => false,
        _ => tokens.iter().all(is_tight),
    }
}

pub struct Parser<'a> {
    pub tokens: &'a [Token],
    pub next: usize,
    /// Where to point when the tokens have run out.
    pub end: Place,
    pub depth: usize,
    /// How the statement at hand is written, for messages.
    pub usage: &'static str,
    /// Where the last expression ended.
    pub expression_end: Option<usize>,
    pub diagnostics: &'a mut Diagnostics,
    /// See [`File::unread`](super::File::unread).
    pub unread: &'a mut FxHashSet<String>,
}

impl<'a> Parser<'a> {
    pub fn new(
        tokens: &'a [Token],
        end: Place,
        diagnostics: &'a mut Diagnostics,
        unread: &'a mut FxHashSet<String>,
    ) -> Self {
        Self { tokens, next: 0, end, depth: 0, usage: "", expression_end: None, diagnostics, unread }
    }

    pub fn left(&self) -> usize {
        self.tokens.len().saturating_sub(self.next)
    }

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

    pub fn text_before(&self) -> &'a str {
        match self.tokens.get(self.next.wrapping_sub(1)).map(|token| &token.kind) {
            Some(TokenKind::Word(_, text) | TokenKind::Symbol(text)) => text,
            _ => "",
        }
    }

    pub fn is_word(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), Some(TokenKind::Word(..)))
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
        if self.text(0) == UNENTERED {
            return self.too_deep(self.here());
        }
        if self.expression_end == Some(self.next)
            && let Some(reported) = self.unfinished_expression(what)
        {
            return reported;
        }
        let has_example = self.usage.is_empty() || what.contains("as in") || what.contains("such as");
        let example = if has_example { String::new() } else { format!(", as in `{}`", self.usage) };
        self.refuse(self.here(), format!("expected {what}{example}"))
    }

    pub fn refuse(&mut self, place: Place, message: impl Into<String>) -> Reported {
        self.diagnostics.report(place, message)
    }

    pub fn too_deep(&mut self, place: Place) -> Reported {
        self.refuse(
            place,
            format!("this is nested too deeply, past {DEEPEST_NESTING} levels; name its parts with `let`"),
        )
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
        let mut inner = Parser { depth: self.depth, ..Parser::new(tokens, *end, self.diagnostics, self.unread) };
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
            return Err(self.too_deep(self.here()));
        }
        let depth = self.depth;
        self.depth += 1;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }
}

//! An invocation: its models, and the items that they share.

use super::parser::{Parser, TokenKind, tokenize};
use super::statements::Context;
use super::{File, Model, Name, Statement};
use crate::diagnostics::{Diagnostics, Place, Result};
use proc_macro2::{Delimiter, Span, TokenStream};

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
            file.models.iter().find(|model| is_type_of(&name, &model.name) || is_type_of(&model.name, &name))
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

    pub fn docs(&mut self) -> Vec<String> {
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
}

fn is_type_of(name: &Name, model: &Name) -> bool {
    matches!(name.text.strip_prefix(&model.text), Some("State" | "Mode"))
}

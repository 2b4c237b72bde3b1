//! An invocation: its models, and the items that they share.

use super::habits::is_among;
use super::parser::{Parser, TokenKind, tokenize};
use super::statements::{Context, usage_of};
use super::{File, Model, Statement};
use crate::diagnostics::{Diagnostics, Place, Reported, Result, likely};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{quote, quote_spanned};
use rustc_hash::FxHashSet;

/// The types that generated code names without a path.
const PRIMITIVES: &str = "f64 bool usize u32 str";

pub fn parse(text: TokenStream, diagnostics: &mut Diagnostics) -> File {
    let tokens = tokenize(text, &mut 0, 0);
    let end = tokens.last().map_or(Place::new(Span::call_site(), 0, 0), |token| token.place);
    let (mut file, mut unread) = (File::default(), FxHashSet::default());
    let mut parser = Parser::new(&tokens, end, diagnostics, &mut unread);
    while !parser.is_done() {
        let start = parser.next;
        if parser.file_item(&mut file).is_err() {
            parser.recover(start);
        }
    }
    File { unread, ..file }
}

impl Parser<'_> {
    fn file_item(&mut self, file: &mut File) -> Result<()> {
        self.usage = "";
        let (docs, visibility) = (self.docs(), self.visibility());
        let (word, place, mistakes) = (self.text(0), self.here(), self.diagnostics.count());
        match word {
            "const" | "fn" => {
                file.shared.push(Statement { docs, place, kind: self.statement()? });
                return Ok(());
            }
            "model" => {}
            _ if self.is_done() && mistakes > 0 => return Err(Reported),
            _ if self.is_word(1) && (is_among(word, "struct class system") || likely(word, ["model"]).is_some()) => {
                self.expected("`model Name { … }`");
            }
            ";" => return Err(self.refuse(place, "nothing is left to end here; drop this `;`")),
            _ if usage_of(word).is_some() => {
                return Err(self.refuse(place, "only a `const` or a `fn` can be shared; move this into a model"));
            }
            _ => return Err(self.expected("`model Name { … }`, or a `const` or `fn` for the models to share")),
        }
        self.next += 1;
        self.usage = "model Ball { … }";
        let name = self.name()?;
        if !self.is_group(0, Delimiter::Brace) {
            self.expected("`{`, as in `model Ball { … }`; a size is a `const` within it, and an argument a `param`");
            self.skip_to_block(self.next)?;
        }
        let block = |this: &mut Self| this.block(Context::Model);
        let statements = if word == "model" { block(self) } else { self.quietly(block) }?.statements;
        let text = &name.text;
        // The names of its other types are made from the text, so a raw keyword is no better.
        let is_keyword = name.is_keyword() || text == "gen" || syn::parse_str::<syn::Ident>(text).is_err();
        if is_keyword || is_among(text, PRIMITIVES) || text.starts_with("__") {
            let message = format!("`{text}` is a Rust keyword, or is otherwise taken; give the model another name");
            return Err(self.refuse(name.place, message));
        }
        let mut model = Model { docs, visibility, name, statements, is_damaged: self.diagnostics.count() > mistakes };
        if let Some(message) = file.models.iter().find_map(|other| clash(&model, other)) {
            self.refuse(model.name.place, message);
            model.is_damaged = true;
        }
        file.models.push(model);
        Ok(())
    }

    pub fn docs(&mut self) -> Vec<String> {
        let mut docs = Vec::new();
        while self.text(0) == "#" && self.is_group(1 + usize::from(self.text(1) == "!"), Delimiter::Bracket) {
            self.next += 1;
            let (is_inner, place) = (self.take("!"), self.here());
            docs.extend(self.inside(Delimiter::Bracket, |inner| {
                let fix = match (inner.text(0), inner.peek(2)) {
                    ("doc", _) if is_inner => "write `///`, above what it describes",
                    ("doc", Some(TokenKind::Literal(literal)))
                        if let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) =>
                    {
                        inner.next += 3;
                        return Ok(text.value());
                    }
                    ("derive", _) => "a model is `Clone`, `Copy`, `Debug`, `Default` and `PartialEq` already",
                    ("cfg", _) => "put `#[cfg(…)]` on the whole `model!`, or write an `if` on a const",
                    _ => "put other attributes on a module around the model",
                };
                Err(inner.refuse(place, format!("only doc comments can stand here; {fix}")))
            }));
        }
        docs
    }

    /// Its words keep their spans, so that rustc refuses a wrong path where the user wrote it.
    fn visibility(&mut self) -> TokenStream {
        let Some(TokenKind::Word(public, _)) = self.peek(0).filter(|_| self.take("pub")) else {
            return TokenStream::new();
        };
        let scope = |inner: &mut Parser<'_>| {
            let (is_path, mut path) = (inner.text(0) == "in", TokenStream::new());
            if !is_among(inner.text(usize::from(is_path)), "crate $crate super self") {
                return Err(inner.expected("`crate`, `super`, `self` or `in crate::path`"));
            }
            for _ in 0..=usize::from(is_path) {
                path.extend([inner.name()?.ident]);
            }
            while is_path && inner.take("::") {
                let name = inner.name()?;
                if name.is_keyword() && name.text != "super" {
                    return Err(inner.refuse(name.place, "expected the name of a module"));
                }
                let ident = name.ident;
                path.extend(quote_spanned!(ident.span()=> ::#ident));
            }
            Ok(quote!((#path)))
        };
        let scope = self.is_group(0, Delimiter::Parenthesis).then(|| self.inside(Delimiter::Parenthesis, scope).ok());
        let scope = scope.flatten();
        quote!(#public #scope)
    }
}

fn clash(model: &Model, earlier: &Model) -> Option<String> {
    let (own, other) = (model.rust_names(), &earlier.name.text);
    let shared = earlier.rust_names().into_iter().find(|name| own.contains(name))?;
    Some(if *other == model.name.text {
        format!("there is already a model `{other}`; rename one of them")
    } else {
        format!("this clashes with the types of the model `{other}`, as both need `{shared}`; rename one of them")
    })
}

impl Model {
    pub fn module_name(&self) -> String {
        lower_case(&self.name.text, '_') + "_types"
    }

    /// Its struct, its state, its module, and the enum of its modes if it has any or may have had.
    pub fn rust_names(&self) -> Vec<String> {
        let (name, has_modes) = (&self.name.text, self.is_damaged || self.modes().next().is_some());
        let names = [name.clone(), format!("{name}State"), self.module_name()];
        names.into_iter().chain(has_modes.then(|| format!("{name}Mode"))).collect()
    }
}

/// The words of a struct's name in lower case, with `separator` between them.
pub fn lower_case(name: &str, separator: char) -> String {
    let letters: Vec<char> = name.chars().map(|letter| if letter == '_' { separator } else { letter }).collect();
    let mut words = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let after_word = index > 0
            && (!letters[index - 1].is_uppercase() || letters.get(index + 1).is_some_and(|next| next.is_lowercase()));
        words.extend((letter.is_uppercase() && after_word && !words.ends_with(separator)).then_some(separator));
        words.extend(letter.to_lowercase());
    }
    words
}

#[test]
fn names_split_at_each_word() {
    let names = ["AngryBirdsSpace", "Ball", "RLCCircuit", "Chain10", "Cart_Pole"].map(|name| lower_case(name, '-'));
    assert_eq!(names, ["angry-birds-space", "ball", "rlc-circuit", "chain10", "cart-pole"]);
}

//! Collects a model's mistakes, so that all of them are reported at once.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use std::collections::BTreeMap;

/// A stretch of the user's tokens.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    first: Span,
    last: Span,
    /// The numbers of those two tokens, since spans cannot be compared.
    tokens: (usize, usize),
}

impl Place {
    pub fn new(span: Span, first_token: usize, last_token: usize) -> Self {
        Self { first: span, last: span, tokens: (first_token, last_token) }
    }

    pub fn to(self, end: Self) -> Self {
        Self { first: self.first, last: end.last, tokens: (self.tokens.0, end.tokens.1) }
    }
}

/// Proof that a mistake has been reported. What depends on it is given up in silence.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Result<T> = std::result::Result<T, Reported>;

/// One message for each place, however often a loop comes back to it.
#[derive(Default)]
pub struct Diagnostics(BTreeMap<(usize, usize), (Place, String)>);

impl Diagnostics {
    pub fn report(&mut self, place: Place, message: impl Into<String>) -> Reported {
        self.0.entry(place.tokens).or_insert_with(|| (place, message.into()));
        Reported
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_values().for_each(|(place, message)| _ = self.report(place, message));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, place: Place) -> bool {
        self.0.contains_key(&place.tokens)
    }

    pub fn into_errors(self) -> impl Iterator<Item = syn::Error> {
        self.0.into_values().map(|(place, message)| {
            let ends = [place.first, place.last].map(|span| Ident::new("_", span));
            syn::Error::new_spanned(quote!(#(#ends)*), message)
        })
    }

    /// A `compile_error!` for each. It has no path, since `::core` means nothing at a user's span in the edition of 2015.
    pub fn macro_calls(&self) -> impl Iterator<Item = TokenStream> {
        self.0.values().map(|(place, message)| {
            let (name, text) =
                (quote_spanned!(place.first=> compile_error!), quote_spanned!(place.last=> { #message }));
            quote!(#name #text)
        })
    }
}

/// The known word that `typed` is most likely a slip for.
pub fn likely<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let edits = |word: &str| if word.eq_ignore_ascii_case(typed) { 0 } else { strsim::osa_distance(word, typed) };
    let (edits, word) = known.into_iter().map(|word| (edits(word), word)).min()?;
    (3 * edits <= typed.chars().count().max(word.chars().count())).then_some(word)
}

/// Words in backticks, joined as in a sentence.
pub fn list<T: std::fmt::Display>(words: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let words: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => words.concat(),
    }
}

//! The model compiler on any tokens: it must end, without a panic, in code that parses as Rust.
//!
//! Seed it with the text inside any `model!`. Changes to bytes seldom get past the lexer, so most mutations move whole
//! tokens and statements.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use std::sync::LazyLock;

fuzz_target!(|text: &[u8]| -> Corpus {
    let Some(tokens) = lexed(text) else { return Corpus::Reject };
    let runtime: TokenStream = "::routh;".parse().unwrap();
    let code = routh_compiler::expand(runtime.into_iter().chain(tokens).collect());
    if let Err(error) = syn::parse2::<syn::File>(without_kernels(code)) {
        panic!("the generated code is not Rust: {error}");
    }
    Corpus::Keep
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut dice = Dice(seed.into());
    match lexed(&data[..size]).filter(|_| dice.below(10) > 0) {
        Some(tokens) => written(&dice.mutated(&tokens, &tokens), &mut data[..room]).unwrap_or(size.min(room)),
        None => fuzzer_mutate(data, size, room),
    }
});

fuzz_crossover!(|own: &[u8], other: &[u8], out: &mut [u8], seed: u32| {
    let child = lexed(own).zip(lexed(other)).map(|(own, other)| Dice(seed.into()).mutated(&own, &other));
    child.and_then(|child| written(&child, out)).unwrap_or(0)
});

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!("../model.dict").lines().filter_map(|line| line.strip_prefix('"')?.strip_suffix('"')).collect()
});

fn lexed(text: &[u8]) -> Option<TokenStream> {
    std::str::from_utf8(text).ok()?.parse().ok()
}

fn written(tokens: &TokenStream, out: &mut [u8]) -> Option<usize> {
    let text = tokens.to_string();
    out.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    Some(text.len())
}

/// They hold the user's names only as strings, and would take most of the time.
fn without_kernels(code: TokenStream) -> TokenStream {
    let mut follows_name = false;
    let strip = |token: TokenTree| {
        let is_name = matches!(&token, TokenTree::Ident(name) if name == "__kernels");
        match (std::mem::replace(&mut follows_name, is_name), token) {
            (true, TokenTree::Group(_)) => Group::new(Delimiter::Brace, TokenStream::new()).into(),
            (_, TokenTree::Group(group)) => Group::new(group.delimiter(), without_kernels(group.stream())).into(),
            (_, token) => token,
        }
    };
    code.into_iter().map(strip).collect()
}

/// The tokens within each pair of brackets, the outermost first.
fn levels(stream: &TokenStream) -> Vec<Vec<TokenTree>> {
    let own: Vec<TokenTree> = stream.clone().into_iter().collect();
    let inner =
        own.iter().flat_map(|token| if let TokenTree::Group(own) = token { levels(&own.stream()) } else { vec![] });
    std::iter::once(own.clone()).chain(inner).collect()
}

fn ends_statement(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';')
        || matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn count(stream: &TokenStream) -> usize {
    levels(stream).iter().map(Vec::len).sum()
}

struct Dice(u64);

impl Dice {
    /// Knuth's linear congruential generator.
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end.max(1)
    }

    /// One change at a token of `own`, with material from `donor`.
    fn mutated(&mut self, own: &TokenStream, donor: &TokenStream) -> TokenStream {
        let mut countdown = self.below(count(own)) + 1;
        self.rebuilt(own, &mut countdown, &levels(donor))
    }

    fn rebuilt(&mut self, stream: &TokenStream, countdown: &mut usize, donor: &[Vec<TokenTree>]) -> TokenStream {
        let mut tokens: Vec<TokenTree> = stream.clone().into_iter().collect();
        for index in 0..tokens.len() {
            if *countdown == 0 {
                break;
            }
            *countdown -= 1;
            if *countdown == 0 {
                self.change(&mut tokens, index, donor);
            } else if let TokenTree::Group(group) = &tokens[index] {
                tokens[index] = Group::new(group.delimiter(), self.rebuilt(&group.stream(), countdown, donor)).into();
            }
        }
        tokens.into_iter().collect()
    }

    fn change(&mut self, tokens: &mut Vec<TokenTree>, index: usize, donor: &[Vec<TokenTree>]) {
        let start = tokens[..index].iter().rposition(ends_statement).map_or(0, |end| end + 1);
        let end = tokens[index..].iter().position(ends_statement).map_or(tokens.len(), |end| index + end + 1);
        let (token, statement) = (&tokens[index], tokens[start..end].iter().cloned().collect::<TokenStream>());
        let (word, alike) = (WORDS[self.below(WORDS.len())], self.alike(token, donor));
        let is_glued = matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        let (range, text) = match self.below(14) {
            0 => (index..index + 1, String::new()),
            1 => (index..index, word.into()),
            2 => (index..index + 1 + usize::from(is_glued && index + 1 < tokens.len()), word.into()),
            3 => (index..index + 1, format!("{word}({token})")),
            4 => (index..index + 1, format!("({token} {} {alike})", ["+", "-", "*", "/", "^"][self.below(5)])),
            5 => (index..index + 1, format!("if {alike} > 0 {{ {token} }} else {{ {alike} }}")),
            6 => (start..end, String::new()),
            7 => {
                (start..end, format!("{} {{ {statement} }}", ["if t > 1", "for i in 0..2", "on t > 1"][self.below(3)]))
            }
            8..=10 => (start..start, self.statement(donor)),
            _ => (index..index + 1, alike),
        };
        tokens.splice(range, text.parse::<TokenStream>().unwrap_or_default());
    }

    /// A word for a word, a number for a number, and so on.
    fn alike(&mut self, token: &TokenTree, donor: &[Vec<TokenTree>]) -> String {
        let kind = std::mem::discriminant(token);
        let others: Vec<_> = donor.iter().flatten().filter(|other| std::mem::discriminant(*other) == kind).collect();
        others.get(self.below(others.len())).unwrap_or(&token).to_string()
    }

    fn statement(&mut self, donor: &[Vec<TokenTree>]) -> String {
        let statements = donor.iter().skip(1).flat_map(|level| level.split_inclusive(ends_statement));
        let whole: Vec<_> = statements.filter(|own| own.last().is_some_and(ends_statement)).collect();
        whole.get(self.below(whole.len())).map_or(String::new(), |own| TokenStream::from_iter(own.to_vec()).to_string())
    }
}

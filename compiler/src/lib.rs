//! The compiler behind `routh::model!`: model text in, Rust out. Depend on `routh`, not on this crate.
//!
//! The stages are `syntax`, `elaborate`, `mechanics` and `emit`, and all but the first stand on `graph`.

mod diagnostics;
mod dimension;
mod elaborate;
mod emit;
mod graph;
mod layout;
mod mechanics;
mod syntax;
mod system;

use diagnostics::Diagnostics;
use proc_macro2::{TokenStream, TokenTree};

/// Expands one invocation. The input is the path of the runtime crate, a semicolon, and the user's text.
///
/// Each mistake becomes a `compile_error!`. A model with mistakes still gets its names, so that the code which
/// uses it raises no further errors.
pub fn expand(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let runtime: TokenStream = tokens
        .by_ref()
        .take_while(|token| !matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';'))
        .collect();
    let (code, diagnostics) = compile(&runtime, tokens.collect());
    diagnostics.macro_calls().chain([code]).collect()
}

/// The mistakes in the text of an invocation, in the order of the text.
pub fn mistakes(text: TokenStream) -> Vec<syn::Error> {
    compile(&quote::quote!(::routh), text).1.into_errors().collect()
}

fn compile(runtime: &TokenStream, text: TokenStream) -> (TokenStream, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let file = syntax::parse(text, &mut diagnostics);
    let mut code = TokenStream::new();
    for model in &file.models {
        let mut graph = graph::Graph::new();
        let system = elaborate::elaborate(model, &file, &mut graph, &mut diagnostics);
        code.extend(match mechanics::derive(&system, model.name.place, &mut graph, &mut diagnostics) {
            Some(mechanics) => emit::emit(runtime, &file, model, &system, &mechanics, &mut graph),
            None => {
                let error = diagnostics.macro_calls().next().expect("a model is given up only after a report");
                emit::stub(&file, model, &error)
            }
        });
    }
    (code, diagnostics)
}

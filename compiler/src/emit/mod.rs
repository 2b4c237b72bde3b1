//! From a derived system to Rust: the public types, their methods, and the kernels behind them.

mod constraints;
mod conversions;
mod equations;
mod figures;
mod forms;
mod handlers;
mod kernels;
mod listing;
mod methods;
mod plan;
mod schedule;
mod stub;
mod table;
mod tape;
mod taylor;
mod types;
mod writer;

pub use stub::stub;

use crate::graph::Graph;
use crate::mechanics::Mechanics;
use crate::syntax::{File, Model};
use crate::system::System;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

pub fn emit(
    runtime: &TokenStream,
    file: &File,
    model: &Model,
    system: &System,
    mechanics: &Mechanics,
    graph: &mut Graph,
) -> TokenStream {
    let equations = equations::print(system, mechanics, graph);
    let kernels::Kernels { text: kernels, listing, prepared } = kernels::kernels(system, mechanics, graph);
    let [text, latex, listing] = [equations.text, equations.latex, listing].map(|printed| Literal::string(&printed));
    let (table, buffers) = table::table(model, system, mechanics, graph, prepared);
    let hidden = rust(&(table + &kernels));

    let names = types::Names::of(model, system);
    let (types, conversions) =
        (types::types(runtime, file, model, &names, system, graph, prepared), conversions::conversions(&names, system));
    let (default, methods) =
        (conversions::default(&names, system, graph), methods::methods(runtime, &names, system, graph));
    let (types::Names { model, state, module, .. }, buffers) = (&names, rust(&buffers));
    let arguments = methods::free_arguments();
    let kernel_types = kernels::NAMES.map(|name| rust(&format!("type {name} = __kernels::{name};")));
    quote! {
        #types

        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        const _: () = {
            // The user's scope may give these names other meanings.
            #[allow(unused_imports)]
            use ::core::primitive::{bool, f64, str, u32, usize};
            #arguments

            mod __kernels {
                #[allow(unused_imports)]
                use ::core::prelude::v1::*;
                use #runtime::__private as r;
                #hidden
            }

            impl #runtime::Model for #model {
                type State = #state;
                type Outputs = #module::Outputs;
                const TABLE: &'static #runtime::__private::Table = &__kernels::TABLE;
                const DERIVED: #runtime::Equations = #runtime::Equations::new(#text, #latex);
                const LISTING: &'static str = #listing;
                #buffers
                #(#kernel_types)*
                #conversions
            }

            #default
            #methods
        };
    }
}

/// Most code is written as text and lexed at once, which is far faster than building it token by token.
fn rust(text: &str) -> TokenStream {
    text.parse().expect("generated code has balanced brackets")
}

/// A Rust expression for a number.
fn literal(value: f64) -> String {
    match value {
        _ if value.is_finite() => format!("{value:?}"),
        f64::INFINITY => "f64::INFINITY".into(),
        f64::NEG_INFINITY => "f64::NEG_INFINITY".into(),
        _ => "f64::NAN".into(),
    }
}

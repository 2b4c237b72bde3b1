//! A model's public structs, and their conversions to and from flat slices.

use super::{literal, rust};
use crate::graph::{Expr, Graph};
use crate::syntax::{Model, Role};
use crate::system::{BODY_COORDINATES, Field, Layout, System};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

pub struct Names {
    pub model: Ident,
    pub state: Ident,
    pub module: Ident,
}

impl Names {
    pub fn of(model: &Model) -> Self {
        let (text, span) = (&model.name.text, Span::call_site().located_at(model.name.ident.span()));
        Self {
            model: model.name.ident.clone(),
            state: Ident::new(&format!("{text}State"), span),
            module: Ident::new(&(lower_case(text, '_') + "_types"), span),
        }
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

fn with_roles<'a>(system: &'a System, roles: &'a [Role]) -> impl Iterator<Item = &'a Field> {
    system.fields.iter().filter(|field| roles.contains(&field.role))
}

const STATE_ROLES: [Role; 3] = [Role::Coord, Role::State, Role::Input];

fn docs(own: &[String], otherwise: String) -> TokenStream {
    let lines = if own.is_empty() { &[otherwise] } else { own };
    quote!(#(#[doc = #lines])*)
}

/// The name keeps its place in the user's text, but lints see it as generated.
fn generated(ident: &Ident) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(Span::call_site().located_at(ident.span()));
    ident
}

pub fn types(model: &Model, names: &Names, system: &System, prepared: usize) -> TokenStream {
    let (Names { model: name, state, module }, visibility, text) = (names, &model.visibility, &model.name.text);
    let declare = |field: &Field, docs: TokenStream, body: &str| {
        let (name, layout) = (generated(&field.name.ident), rust(&field.layout.rust_type(body)));
        quote!(#docs pub #name: #layout,)
    };
    let fields = |roles: &[Role]| -> TokenStream {
        let otherwise = |field: &Field| {
            format!("The model's `{}` of this name.", if field.is_body() { "body" } else { field.role.word() })
        };
        with_roles(system, roles)
            .map(|field| declare(field, docs(&field.docs, otherwise(field)), &format!("{module}::Body")))
            .collect()
    };
    let (params, variables, outputs) = (fields(&[Role::Param]), fields(&STATE_ROLES), fields(&[Role::Output]));
    let velocities = with_roles(system, &[Role::Coord])
        .map(|field| declare(field, docs(&[], format!("`der({})`.", field.name.text)), "Body"));
    let body = system.fields.iter().any(Field::is_body).then(|| {
        quote! {
            /// The coordinates of a free body, or their rates.
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct Body {
                /// Of the centre of mass, along the x axis.
                pub x: f64,
                /// Of the centre of mass, along the y axis.
                pub y: f64,
                /// Anticlockwise, in radians, and never wrapped.
                pub angle: f64,
            }
        }
    });
    let model_docs = docs(&model.docs, format!("The params of the model `{text}`."));
    let (state_docs, module_docs) =
        (format!("A state of the model `{text}`."), format!("The helper types of the model `{text}`."));
    // Only where it is needed, since a crate may forbid it.
    let is_snake_case =
        |field: &Field| field.name.text == field.name.text.to_lowercase() && !field.name.text.contains("__");
    let case = (!system.fields.iter().all(is_snake_case) || module.to_string().contains("__"))
        .then(|| quote!(non_snake_case,));
    let (name, lints) = (generated(name), quote!(#[allow(#case clippy::all, clippy::pedantic, clippy::nursery)]));
    let plain = quote!(#[derive(Clone, Copy, Debug, PartialEq)]);
    quote! {
        #model_docs
        #plain
        #lints
        #visibility struct #name { #params }

        #[doc = #state_docs]
        #plain
        #lints
        #visibility struct #state {
            /// The time.
            pub t: f64,
            #variables
            /// The velocities.
            pub der: #module::Velocities,
        }

        #[doc = #module_docs]
        #lints
        #visibility mod #module {
            /// The velocity of each coordinate.
            #plain
            pub struct Velocities { #(#velocities)* }

            /// The value of each `output`.
            #plain
            pub struct Outputs { #outputs }

            /// The model with all that depends on its params alone worked out. It has the model's methods.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Prepared {
                pub(super) values: [f64; #prepared],
            }

            #body
        }
    }
}

/// A Rust expression of a field's type. `scalar` gives the text of each number or truth value.
fn construct(layout: &Layout, names: &Names, scalar: &mut impl FnMut(Expr, bool) -> String) -> String {
    match layout {
        Layout::Number(value) => scalar(*value, false),
        Layout::Truth(value) => scalar(*value, true),
        Layout::Array(items) => {
            format!("[{}]", items.iter().map(|item| construct(item, names, scalar)).collect::<Vec<_>>().join(","))
        }
        Layout::Body(pose) => {
            let fields =
                BODY_COORDINATES.iter().zip(pose).map(|(name, &value)| format!("{name}: {},", scalar(value, false)));
            format!("{}::Body {{ {} }}", names.module, fields.collect::<String>())
        }
    }
}

fn construct_fields(
    system: &System,
    roles: &[Role],
    names: &Names,
    mut scalar: impl FnMut(Expr, bool) -> String,
) -> String {
    with_roles(system, roles)
        .map(|field| format!("{}: {},", field.name.ident, construct(&field.layout, names, &mut scalar)))
        .collect()
}

pub fn default(names: &Names, system: &System, graph: &Graph) -> TokenStream {
    let defaults: FxHashMap<Expr, f64> =
        system.params.iter().map(|param| (param.symbol, graph.value(param.start).unwrap_or(0.0))).collect();
    let fields = construct_fields(system, &[Role::Param], names, |param, is_bool| {
        if is_bool { (defaults[&param] != 0.0).to_string() } else { literal(defaults[&param]) }
    });
    rust(&format!(
        "impl ::core::default::Default for {} {{ fn default() -> Self {{ Self {{ {fields} }} }} }}",
        names.model
    ))
}

/// The functions of the `Model` trait that lay the structs out.
pub fn conversions(names: &Names, system: &System) -> TokenStream {
    let params = system.params.iter().map(|param| param.symbol).zip(0..);
    let places: FxHashMap<Expr, usize> =
        system.variables().map(|variable| variable.symbol).zip(0..).chain(params).collect();
    let writes = |roles: &[Role], owner: &str, offset: usize| -> String {
        let leaves =
            with_roles(system, roles).flat_map(|field| field.layout.leaves(&format!("{owner}.{}", field.name.ident)));
        leaves
            .map(|leaf| {
                format!(
                    "__flat[{}] = {};",
                    places[&leaf.value] + offset,
                    if leaf.is_bool { format!("if {} {{ 1.0 }} else {{ 0.0 }}", leaf.path) } else { leaf.path }
                )
            })
            .collect()
    };
    let read = |index: usize, is_bool: bool| format!("__flat[{index}]{}", if is_bool { " > 0.5" } else { "" });
    let (Names { state, module, .. }, n, mut outputs) = (names, system.coordinates.len(), 0..);
    rust(&format!(
        "#[inline(always)] fn write_params(__model: &Self, __flat: &mut [f64]) {{ {} }}
        #[inline(always)] fn write_state(__state: &{state}, __flat: &mut [f64]) -> f64 {{ {} {} __state.t }}
        #[inline] fn read_state(__time: f64, __flat: &[f64]) -> {state} {{
            {state} {{ t: __time, {} der: {module}::Velocities {{ {} }} }}
        }}
        #[inline] fn read_outputs(__flat: &[f64]) -> {module}::Outputs {{ {module}::Outputs {{ {} }} }}",
        writes(&[Role::Param], "__model", 0),
        writes(&STATE_ROLES, "__state", 0),
        writes(&[Role::Coord], "__state.der", n),
        construct_fields(system, &STATE_ROLES, names, |variable, is_bool| read(places[&variable], is_bool)),
        construct_fields(system, &[Role::Coord], names, |position, _| read(places[&position] + n, false)),
        construct_fields(system, &[Role::Output], names, |_, is_bool| read(outputs.next().unwrap_or(0), is_bool)),
    ))
}

#[test]
fn names_split_at_each_word() {
    let names = ["AngryBirdsSpace", "Ball", "RLCCircuit", "Chain10", "Cart_Pole"].map(|name| lower_case(name, '-'));
    assert_eq!(names, ["angry-birds-space", "ball", "rlc-circuit", "chain10", "cart-pole"]);
}

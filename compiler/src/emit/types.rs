//! A model's public types.

use super::rust;
use crate::layout::{Field, Layout, SlotKind};
use crate::syntax::{File, Model, Role, Statement, StatementKind};
use crate::system::System;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

/// One of the structs that a model has, and that each of its parts has within it.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Params,
    State,
    Velocities,
    Outputs,
}

impl View {
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Params => &[Role::Param],
            Self::State => &[Role::Coord, Role::State, Role::Input],
            Self::Velocities => &[Role::Coord],
            Self::Outputs => &[Role::Output],
        }
    }

    pub fn of(self, fields: &[Field]) -> impl Iterator<Item = &Field> {
        fields.iter().filter(move |field| field.plays(self.roles()))
    }

    fn word(self) -> &'static str {
        match self {
            Self::Params => "Params",
            Self::State => "State",
            Self::Velocities => "Velocities",
            Self::Outputs => "Outputs",
        }
    }
}

pub struct Names {
    pub model: Ident,
    pub state: Ident,
    pub module: Ident,
    /// What the structs of each part begin with, by its path without indices.
    stems: FxHashMap<String, String>,
}

/// Each part however deep, by its path without indices, which ends in a dot.
fn parts<'a>(fields: &'a [Field], prefix: &str) -> Vec<(String, &'a [Field])> {
    let own = fields.iter().filter_map(|field| match field.layout.element()? {
        Layout::Part(_, fields) => Some((format!("{prefix}{}.", field.name.text), fields.as_slice())),
        _ => None,
    });
    own.flat_map(|(path, fields)| [vec![(path.clone(), fields)], parts(fields, &path)].concat()).collect()
}

impl Names {
    pub fn of(model: &Model, system: &System) -> Self {
        let (text, mut stems) = (&model.name.text, FxHashMap::<String, String>::default());
        for (path, _) in parts(&system.fields, "") {
            let words = path.split(['.', '_']).map(str::chars);
            let stem: String =
                words.flat_map(|mut word| word.next().into_iter().flat_map(char::to_uppercase).chain(word)).collect();
            let stem = if stem.starts_with(char::is_alphabetic) { stem } else { format!("Part{stem}") };
            let mut candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
            stems.insert(path, candidates.find(|stem| stems.values().all(|taken| taken != stem)).unwrap_or_default());
        }
        Self {
            model: model.name.ident.clone(),
            state: named(model, &format!("{text}State")),
            module: named(model, &(lower_case(text, '_') + "_types")),
            stems,
        }
    }

    pub fn part(&self, path: &str, view: View) -> String {
        format!("{}{}", self.stems[path], view.word())
    }

    /// The type of a field with this path. `module` is what the helper types need before their names.
    fn rust_type(&self, layout: &Layout, path: &str, view: View, module: &str) -> String {
        match layout {
            Layout::Scalar(_, kind) | Layout::Driven(_, kind) => match kind {
                SlotKind::Number => "f64".into(),
                SlotKind::Truth => "bool".into(),
                SlotKind::Mode(modes) => format!("{}Mode", modes.model),
            },
            Layout::Array(items) => {
                let item = items.first().map_or("f64".into(), |item| self.rust_type(item, path, view, module));
                format!("[{item}; {}]", items.len())
            }
            Layout::Body(_) => format!("{module}Body"),
            Layout::SpatialBody(..) => format!("{module}SpatialBody"),
            Layout::Part(_, fields) => format!("{module}{}{}", self.part(path, view), mode_types(fields, view)),
        }
    }

    fn declare(&self, fields: &[Field], prefix: &str, view: View, module: &str) -> TokenStream {
        let declare = |field: &Field| {
            let (text, name) = (&field.name.text, generated(&field.name.ident));
            let is_body = matches!(field.layout.element(), Some(Layout::Body(_) | Layout::SpatialBody(..)));
            let word = if is_body { "body" } else { field.role.word() };
            let docs = if view == View::Velocities && field.role != Role::Part {
                docs(&[], format!("`der({text})`."))
            } else {
                docs(&field.docs, format!("The model's `{word}` of this name."))
            };
            let layout = rust(&self.rust_type(&field.layout, &format!("{prefix}{text}."), view, module));
            quote!(#docs pub #name: #layout,)
        };
        view.of(fields).map(declare).collect()
    }
}

/// The enums of modes within a part's struct, as its type parameters: a module within a function cannot name what is
/// declared beside it.
fn mode_types(fields: &[Field], view: View) -> String {
    let leaves = Field::leaves(fields, view.roles(), "", |_| String::new());
    let modes =
        leaves.into_iter().filter_map(|leaf| if let SlotKind::Mode(modes) = leaf.kind { Some(modes) } else { None });
    let names: std::collections::BTreeSet<String> = modes.map(|modes| format!("{}Mode,", modes.model)).collect();
    if names.is_empty() { String::new() } else { format!("<{}>", names.into_iter().collect::<String>()) }
}

fn named(model: &Model, name: &str) -> Ident {
    Ident::new(name, Span::call_site().located_at(model.name.ident.span()))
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

fn any_field(fields: &[Field], test: &impl Fn(&Field) -> bool) -> bool {
    fields.iter().any(test) || parts(fields, "").iter().any(|(_, fields)| fields.iter().any(test))
}

pub fn types(file: &File, model: &Model, names: &Names, system: &System, prepared: usize) -> TokenStream {
    let (Names { model: name, state, module, .. }, visibility, text) = (names, &model.visibility, &model.name.text);
    let [params, variables] =
        [View::Params, View::State].map(|view| names.declare(&system.fields, "", view, &format!("{module}::")));
    let [velocities, outputs] =
        [View::Velocities, View::Outputs].map(|view| names.declare(&system.fields, "", view, ""));
    let bodies = body_structs(&system.fields);
    let model_docs = docs(&model.docs, format!("The params of the model `{text}`."));
    let (state_docs, module_docs) =
        (format!("A state of the model `{text}`."), format!("The helper types of the model `{text}`."));
    // Only where it is needed, since a crate may forbid it.
    let is_odd = |field: &Field| field.name.text != field.name.text.to_lowercase() || field.name.text.contains("__");
    let case =
        (any_field(&system.fields, &is_odd) || module.to_string().contains("__")).then(|| quote!(non_snake_case,));
    let (name, lints) = (generated(name), quote!(#[allow(#case clippy::all, clippy::pedantic, clippy::nursery)]));
    let plain = quote!(#[derive(Clone, Copy, Debug, PartialEq)]);
    let (parts, modes) = (part_structs(names, system, &plain), mode_enum(file, model));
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

        #modes

        #[doc = #module_docs]
        #lints
        #visibility mod #module {
            /// The velocity of each coordinate.
            #plain
            pub struct Velocities { #velocities }

            /// The value of each `output`.
            #plain
            pub struct Outputs { #outputs }

            /// The model with all that depends on its params alone worked out. It has the model's methods.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Prepared {
                pub(super) values: [f64; #prepared],
            }

            #bodies
            #parts
        }
    }
}

fn body_structs(fields: &[Field]) -> TokenStream {
    let planar = any_field(fields, &|field| matches!(field.layout.element(), Some(Layout::Body(_)))).then(|| {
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
    let spatial =
        any_field(fields, &|field| matches!(field.layout.element(), Some(Layout::SpatialBody(..)))).then(|| {
            quote! {
                /// The coordinates of a free body in space, or their rates.
                #[derive(Clone, Copy, Debug, PartialEq)]
                pub struct SpatialBody {
                    /// Of the centre of mass, along the x axis.
                    pub x: f64,
                    /// Of the centre of mass, along the y axis.
                    pub y: f64,
                    /// Of the centre of mass, along the z axis.
                    pub z: f64,
                    /// The unit quaternion `[w, x, y, z]` that turns the body's axes into the world's.
                    pub orientation: [f64; 4],
                }
            }
        });
    quote!(#planar #spatial)
}

fn part_structs(names: &Names, system: &System, derives: &TokenStream) -> TokenStream {
    let mut structs = TokenStream::new();
    for (path, fields) in parts(&system.fields, "") {
        for view in [View::Params, View::State, View::Velocities, View::Outputs] {
            let (name, own) =
                (rust(&(names.part(&path, view) + &mode_types(fields, view))), names.declare(fields, &path, view, ""));
            let docs = format!("The {} of the part `{}`.", view.word().to_lowercase(), path.trim_end_matches('.'));
            structs.extend((!own.is_empty()).then(|| quote!(#[doc = #docs] #derives pub struct #name { #own })));
        }
    }
    structs
}

fn mode_enum(file: &File, model: &Model) -> TokenStream {
    let mut modes: Vec<_> = Vec::new();
    for (name, own) in model.modes() {
        if syn::parse2::<Ident>(quote::ToTokens::to_token_stream(&name.ident)).is_ok()
            && modes.iter().all(|(known, _): &(Ident, _)| *known != name.ident)
        {
            modes.push((generated(&name.ident), docs(own, "The model's `mode` of this name.".into())));
        }
    }
    if modes.is_empty() {
        return TokenStream::new();
    }
    let is_odd = |name: String| name.contains('_') || name.starts_with(char::is_lowercase);
    let case = modes.iter().any(|mode| is_odd(mode.0.to_string())).then(|| quote!(non_camel_case_types,));
    let (text, variants) = (&model.name.text, modes.iter().map(|(name, docs)| quote!(#docs #name,)));
    let (name, docs) = (named(model, &format!("{text}Mode")), format!("A mode of the model `{text}`."));
    // The states of the models that have this one as a part hold the enum too, so it is as visible as any of them.
    let visibility = owners(file, model)
        .map(|owner| &owner.visibility)
        .max_by_key(|own| (own.to_string() == "pub", !own.is_empty()));
    quote! {
        #[doc = #docs]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(#case clippy::all, clippy::pedantic, clippy::nursery)]
        #visibility enum #name { #(#variants)* }
    }
}

/// A model, and each that has it as a part however deep.
fn owners<'a>(file: &'a File, model: &'a Model) -> impl Iterator<Item = &'a Model> {
    fn has_part(statements: &[Statement], name: &str) -> bool {
        statements.iter().any(|statement| match &statement.kind {
            StatementKind::Part { model, .. } => model.text == name,
            _ => statement.blocks().any(|block| has_part(&block.statements, name)),
        })
    }
    let mut owners = vec![model];
    while let Some(next) = file.models.iter().find(|&other| {
        owners.iter().all(|&known| !std::ptr::eq(known, other))
            && owners.iter().any(|known| has_part(&other.statements, &known.name.text))
    }) {
        owners.push(next);
    }
    owners.into_iter()
}

#[test]
fn names_split_at_each_word() {
    let names = ["AngryBirdsSpace", "Ball", "RLCCircuit", "Chain10", "Cart_Pole"].map(|name| lower_case(name, '-'));
    assert_eq!(names, ["angry-birds-space", "ball", "rlc-circuit", "chain10", "cart-pole"]);
}

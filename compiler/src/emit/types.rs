//! A model's public types.

mod docs;

pub use docs::listed;

use super::rust;
use crate::graph::Graph;
use crate::layout::{Field, Layout, SlotKind};
use crate::syntax::{File, Model, Name, Role, Statement, StatementKind};
use crate::system::System;
use docs::{Docs, joined};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};

/// The user's scope may have an `f64` of its own.
const NUMBER: &str = "::core::primitive::f64";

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

/// The model or the part whose fields a struct has.
#[derive(Clone)]
struct Owner<'a> {
    model: &'a str,
    /// That of a part has no indices, and ends in a dot.
    path: String,
    fields: &'a [Field],
    /// Whether it stands for all the parts of an array.
    is_repeated: bool,
    /// Whether the struct is among the helper types.
    is_in_module: bool,
}

impl<'a> Owner<'a> {
    fn whole(model: &'a Model, system: &'a System) -> Self {
        let (model, fields) = (model.name.text.as_str(), system.fields.as_slice());
        Self { model, path: String::new(), fields, is_repeated: false, is_in_module: false }
    }

    /// Each part however deep.
    fn parts(&self) -> Vec<Self> {
        let own = self.fields.iter().filter_map(|field| {
            let Layout::Part(model, fields) = field.layout.element()? else { return None };
            let is_repeated = self.is_repeated || matches!(field.layout, Layout::Array(_));
            Some(Self {
                model,
                path: format!("{}{}.", self.path, field.name.text),
                fields,
                is_repeated,
                is_in_module: true,
            })
        });
        own.flat_map(|part| [vec![part.clone()], part.parts()].concat()).collect()
    }

    fn any_field(&self, test: impl Fn(&Field) -> bool) -> bool {
        self.fields.iter().any(&test) || self.parts().iter().any(|part| part.fields.iter().any(&test))
    }
}

impl Names {
    pub fn of(model: &Model, system: &System) -> Self {
        let (mut stems, mut taken) = (FxHashMap::default(), FxHashSet::default());
        for Owner { path, .. } in Owner::whole(model, system).parts() {
            let words = path.split(['.', '_']).map(str::chars);
            let stem: String =
                words.flat_map(|mut word| word.next().into_iter().flat_map(char::to_uppercase).chain(word)).collect();
            let stem = if stem.starts_with(char::is_alphabetic) { stem } else { format!("Part{stem}") };
            let mut candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
            stems.insert(path, candidates.find(|stem| taken.insert(stem.clone())).unwrap_or_default());
        }
        let [state, module] = [format!("{}State", model.name.text), model.module_name()].map(|own| named(model, &own));
        Self { model: model.name.ident.clone(), state, module, stems }
    }

    pub fn part(&self, path: &str, view: View) -> String {
        format!("{}{}", self.stems[path], view.word())
    }

    /// The type of a field with this path. `module` is what the helper types need before their names.
    fn rust_type(&self, layout: &Layout, path: &str, view: View, module: &str) -> String {
        match layout {
            Layout::Scalar(_, kind) | Layout::Driven(_, kind) => match kind {
                SlotKind::Number => NUMBER.into(),
                SlotKind::Truth => "::core::primitive::bool".into(),
                SlotKind::Mode(modes) => format!("{}Mode", modes.model),
            },
            Layout::Array(items) => {
                let item = items.first().map_or(NUMBER.into(), |item| self.rust_type(item, path, view, module));
                format!("[{item}; {}]", items.len())
            }
            Layout::Body(_) => format!("{module}Body"),
            Layout::SpatialBody(..) => format!("{module}SpatialBody"),
            Layout::Part(_, fields) => format!("{module}{}{}", self.part(path, view), mode_types(fields, view)),
        }
    }

    fn declare(&self, owner: &Owner<'_>, view: View, docs: &Docs<'_>) -> TokenStream {
        let module = if owner.is_in_module { String::new() } else { format!("{}::", self.module) };
        let declare = |field: &Field| {
            let (name, docs) = (generated(&field.name.ident), docs.field(owner, field, view));
            let layout =
                rust(&self.rust_type(&field.layout, &format!("{}{}.", owner.path, field.name.text), view, &module));
            quote!(#docs pub #name: #layout,)
        };
        view.of(owner.fields).map(declare).collect()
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

pub fn named(model: &Model, name: &str) -> Ident {
    Ident::new(name, Span::call_site().located_at(model.name.ident.span()))
}

/// rustdoc takes the `q[2]` or the `x<y` of a user's comment for a faulty link or tag, and then shows it as written. Of the
/// generated links, some lead to what a crate may keep private, or to what routh has only with `alloc`.
fn lints(case: Option<TokenStream>) -> TokenStream {
    quote! {
        #[allow(#case clippy::all, clippy::pedantic, clippy::nursery)]
        #[allow(rustdoc::broken_intra_doc_links, rustdoc::private_intra_doc_links, rustdoc::invalid_html_tags)]
    }
}

/// The name keeps its place in the user's text, but lints see it as generated.
fn generated(ident: &Ident) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(Span::call_site().located_at(ident.span()));
    ident
}

pub fn types(
    runtime: &TokenStream,
    file: &File,
    model: &Model,
    names: &Names,
    system: &System,
    graph: &Graph,
    prepared: usize,
) -> TokenStream {
    let (Names { model: name, state, module, .. }, visibility, text) = (names, &model.visibility, &model.name.text);
    let (whole, docs) = (Owner::whole(model, system), Docs::new(file, system, graph));
    let [params, variables] = [View::Params, View::State].map(|view| names.declare(&whole, view, &docs));
    let [velocities, outputs] = [View::Velocities, View::Outputs]
        .map(|view| names.declare(&Owner { is_in_module: true, ..whole.clone() }, view, &docs));
    let (bodies, model_docs) = (body_structs(&whole), docs.model(model, names));
    let (link, inner_link) = (format!("[`{text}`]"), format!("[`{text}`](super::{text})"));
    let state_docs = format!(
        "A state of {link}: the time, and all that changes with it.\n\n[`{text}::start`] gives the start values below. Change any \
        of them, and pass the state to the model's methods or to [`Simulation::start`]({module}::__routh::Simulation::start)."
    );
    let module_docs = format!("The types within {link} and [`{state}`], and those that the model's methods give.");
    let velocity_docs =
        format!("The velocity of each coordinate of {inner_link}: the `der` of a [`{state}`](super::{state}).");
    let output_docs = format!(
        "The outputs of {inner_link}.\n\n[`outputs`](super::{text}::outputs) gives them for any state, and \
        [`Run::outputs_at`](__routh::Run::outputs_at) with a run's contact forces acting."
    );
    let prepared_docs = format!(
        "{inner_link} with all that depends on its params alone worked out.\n\n[`prepare`](super::{text}::prepare) makes it. It \
        has the model's methods, and suits a loop that calls them often."
    );
    // Only where it is needed, since a crate may forbid it.
    let is_odd = |field: &Field| field.name.text != field.name.text.to_lowercase() || field.name.text.contains("__");
    let case = (whole.any_field(is_odd) || module.to_string().contains("__")).then(|| quote!(non_snake_case,));
    let (name, lints) = (generated(name), lints(case));
    let plain = quote!(#[derive(Clone, Copy, Debug, PartialEq)]);
    let (parts, modes) = (part_structs(names, &whole, &docs, &plain), mode_enum(file, model));
    quote! {
        #model_docs
        #plain
        #lints
        #visibility struct #name { #params }

        #[doc = #state_docs]
        #plain
        #lints
        #visibility struct #state {
            /// The time, in seconds if the model has units. Start: `0`.
            pub t: ::core::primitive::f64,
            #variables
            /// The velocities, under the names of their coordinates.
            pub der: #module::Velocities,
        }

        #modes

        #[doc = #module_docs]
        #lints
        #visibility mod #module {
            // A link cannot say `$crate`, and the user's name for routh is not known.
            #[cfg(doc)]
            pub(super) use #runtime as __routh;

            #[doc = #velocity_docs]
            #plain
            pub struct Velocities { #velocities }

            #[doc = #output_docs]
            #plain
            pub struct Outputs { #outputs }

            #[doc = #prepared_docs]
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Prepared {
                pub(super) values: [f64; #prepared],
            }

            #bodies
            #parts
        }
    }
}

fn body_structs(whole: &Owner<'_>) -> TokenStream {
    let planar = whole.any_field(|field| matches!(field.layout.element(), Some(Layout::Body(_)))).then(|| {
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
    let spatial = whole.any_field(|field| matches!(field.layout.element(), Some(Layout::SpatialBody(..)))).then(|| {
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

fn part_structs(names: &Names, whole: &Owner<'_>, docs: &Docs<'_>, derives: &TokenStream) -> TokenStream {
    let mut structs = TokenStream::new();
    for part in whole.parts() {
        let Owner { model, path, fields, .. } = &part;
        for view in [View::Params, View::State, View::Velocities, View::Outputs] {
            let (name, own) =
                (rust(&(names.part(path, view) + &mode_types(fields, view))), names.declare(&part, view, docs));
            let docs = format!(
                "The {} of the part `{}`, whose model is [`{model}`](super::{model}).",
                view.word().to_lowercase(),
                path.trim_end_matches('.')
            );
            structs.extend((!own.is_empty()).then(|| quote!(#[doc = #docs] #derives pub struct #name { #own })));
        }
    }
    structs
}

fn mode_enum(file: &File, model: &Model) -> TokenStream {
    let variant = |(index, (name, own)): (usize, (&Name, &[String]))| {
        let docs = match index {
            0 => joined(own, " The model's first mode, in which it starts unless a `start` says otherwise."),
            _ if own.is_empty() => joined(own, " The model's mode of this name."),
            _ => quote!(#(#[doc = #own])*),
        };
        (generated(&name.ident), docs)
    };
    let modes: Vec<_> = model.modes().enumerate().map(variant).collect();
    if modes.is_empty() {
        return TokenStream::new();
    }
    let is_odd = |name: String| name.contains('_') || name.starts_with(char::is_lowercase);
    let case = modes.iter().any(|mode| is_odd(mode.0.to_string())).then(|| quote!(non_camel_case_types,));
    let (text, variants) = (&model.name.text, modes.iter().map(|(name, docs)| quote!(#docs #name,)));
    let (name, docs) = (
        named(model, &format!("{text}Mode")),
        format!("The modes of [`{text}`]. [`{text}State::mode`] holds the present one."),
    );
    let lints = lints(case);
    // The states of the models that have this one as a part hold the enum too, so it is as visible as any of them.
    let visibility = owners(file, model).map(|owner| &owner.visibility).max_by_key(|own| {
        let text = own.to_string().replace(' ', "");
        (text == "pub", text == "pub(crate)", !text.is_empty() && text != "pub(self)")
    });
    quote! {
        #[doc = #docs]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #lints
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

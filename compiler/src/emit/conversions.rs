//! Converts a model's structs to and from flat slices.

use super::types::{Names, View};
use super::{literal, rust};
use crate::graph::{Expr, Graph};
use crate::layout::{BODY_COORDINATES, Field, Layout, SlotKind};
use crate::system::System;
use proc_macro2::TokenStream;
use rustc_hash::FxHashMap;

/// Writes the fields of one struct. `number` gives the text of the number that stands for each scalar.
struct Builder<'a, F> {
    names: &'a Names,
    view: View,
    number: F,
}

impl<F: FnMut(Expr) -> String> Builder<'_, F> {
    fn fields(&mut self, fields: &[Field], prefix: &str) -> String {
        let own = self.view.of(fields);
        own.map(|field| {
            format!("{}: {},", field.name.ident, self.value(&field.layout, &format!("{prefix}{}.", field.name.text)))
        })
        .collect()
    }

    fn value(&mut self, layout: &Layout, path: &str) -> String {
        let module = &self.names.module;
        match layout {
            Layout::Scalar(value, kind) => typed(&(self.number)(*value), kind),
            Layout::Driven(value, kind) => typed(&literal(*value), kind),
            Layout::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.value(item, path) + ",").collect::<String>())
            }
            Layout::Body(pose) => {
                let fields = BODY_COORDINATES
                    .iter()
                    .zip(pose)
                    .map(|(name, &value)| format!("{name}: {},", (self.number)(value)));
                format!("{module}::Body {{ {} }}", fields.collect::<String>())
            }
            Layout::Part(_, fields) => {
                format!("{module}::{} {{ {} }}", self.names.part(path, self.view), self.fields(fields, path))
            }
        }
    }
}

fn typed(number: &str, kind: &SlotKind) -> String {
    match kind {
        SlotKind::Number => number.into(),
        SlotKind::Truth => format!("{number} > 0.5"),
        SlotKind::Mode(modes) => {
            let variants = modes.names.iter().filter(|name| syn::parse_str::<syn::Ident>(&format!("r#{name}")).is_ok());
            format!(
                "[{}][{number} as usize]",
                variants.map(|name| format!("{}Mode::r#{name},", modes.model)).collect::<String>()
            )
        }
    }
}

fn construct(system: &System, names: &Names, view: View, number: impl FnMut(Expr) -> String) -> String {
    Builder { names, view, number }.fields(&system.fields, "")
}

pub fn default(names: &Names, system: &System, graph: &Graph) -> TokenStream {
    let defaults: FxHashMap<Expr, f64> =
        system.params.iter().map(|param| (param.symbol, graph.value(param.start).unwrap_or(0.0))).collect();
    let fields = construct(system, names, View::Params, |param| literal(defaults[&param]));
    rust(&format!(
        "impl ::core::default::Default for {} {{ fn default() -> Self {{ Self {{ {fields} }} }} }}",
        names.model
    ))
}

/// The functions of the `Model` trait that lay the structs out.
pub fn conversions(names: &Names, system: &System) -> TokenStream {
    let mut places = system.places();
    places.extend(system.params.iter().map(|param| param.symbol).zip(0..));
    let writes = |view: View, owner: &str, offset: usize| -> String {
        let leaves = Field::leaves(&system.fields, view.roles(), owner, |name| name.ident.to_string());
        let write = |leaf: crate::layout::Leaf| {
            let number = match leaf.kind {
                SlotKind::Number => leaf.path,
                SlotKind::Truth => format!("if {} {{ 1.0 }} else {{ 0.0 }}", leaf.path),
                SlotKind::Mode(_) => format!("f64::from({} as u32)", leaf.path),
            };
            format!("__flat[{}] = {number};", places[&leaf.value] + offset)
        };
        leaves.into_iter().map(write).collect()
    };
    let read = |index: usize| format!("__flat[{index}]");
    let (Names { state, module, .. }, n, mut outputs) = (names, system.coordinates.len(), 0..);
    rust(&format!(
        "#[inline(always)] fn write_params(__model: &Self, __flat: &mut [f64]) {{ {} }}
        #[inline] fn read_params(__flat: &[f64]) -> Self {{ Self {{ {} }} }}
        #[inline(always)] fn write_state(__state: &{state}, __flat: &mut [f64]) -> f64 {{ {} {} __state.t }}
        #[inline] fn read_state(__time: f64, __flat: &[f64]) -> {state} {{
            {state} {{ t: __time, {} der: {module}::Velocities {{ {} }} }}
        }}
        #[inline] fn read_outputs(__flat: &[f64]) -> {module}::Outputs {{ {module}::Outputs {{ {} }} }}",
        writes(View::Params, "__model.", 0),
        construct(system, names, View::Params, |param| read(places[&param])),
        writes(View::State, "__state.", 0),
        writes(View::Velocities, "__state.der.", n),
        construct(system, names, View::State, |variable| read(places[&variable])),
        construct(system, names, View::Velocities, |position| read(places[&position] + n)),
        construct(system, names, View::Outputs, |_| read(outputs.next().unwrap_or(0))),
    ))
}

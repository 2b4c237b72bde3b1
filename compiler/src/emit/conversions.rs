//! Converts a model's structs to and from flat slices. A long array is converted in a loop.

use super::types::{Names, View};
use super::{literal, rust};
use crate::graph::{Expr, Graph};
use crate::layout::{Field, Layout, SlotKind};
use crate::system::System;
use proc_macro2::TokenStream;
use rustc_hash::FxHashMap;

/// An array of more scalars gets a loop.
const MOST_UNROLLED: usize = 32;

/// A Rust value, with the source of each of its scalars.
enum Value {
    /// At this index of the flat slice.
    Stored(usize, SlotKind),
    Constant(f64, SlotKind),
    Array(Vec<Value>),
    /// The path of its type, and its fields.
    Struct(String, Vec<(String, Value)>),
}

/// Lays out the fields of one struct. `scalar` gives the value that stands for each scalar.
struct Builder<'a, F> {
    names: &'a Names,
    view: View,
    scalar: F,
}

impl<F: FnMut(Expr, SlotKind) -> Value> Builder<'_, F> {
    fn fields(&mut self, fields: &[Field], prefix: &str) -> Vec<(String, Value)> {
        let own = self.view.of(fields);
        own.map(|field| {
            (field.name.ident.to_string(), self.value(&field.layout, &format!("{prefix}{}.", field.name.text)))
        })
        .collect()
    }

    fn value(&mut self, layout: &Layout, path: &str) -> Value {
        let module = &self.names.module;
        match layout {
            Layout::Scalar(value, kind) => (self.scalar)(*value, kind.clone()),
            Layout::Driven(value, kind) => Value::Constant(*value, kind.clone()),
            Layout::Array(items) => Value::Array(items.iter().map(|item| self.value(item, path)).collect()),
            Layout::Body(_) | Layout::SpatialBody(..) => {
                let name = if let Layout::Body(_) = layout { "Body" } else { "SpatialBody" };
                let fields = layout.coordinates().into_iter().map(|(name, own)| (name.into(), self.value(&own, path)));
                Value::Struct(format!("{module}::{name}"), fields.collect())
            }
            Layout::Part(_, fields) => {
                Value::Struct(format!("{module}::{}", self.names.part(path, self.view)), self.fields(fields, path))
            }
        }
    }
}

impl Value {
    fn part(&self, index: usize) -> Option<&Self> {
        match self {
            Self::Array(items) => items.get(index),
            Self::Struct(_, fields) => fields.get(index).map(|field| &field.1),
            _ => None,
        }
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        (0..).map_while(|index| self.part(index))
    }

    fn scalars(&self) -> usize {
        self.parts().map(Self::scalars).sum::<usize>().max(1)
    }

    /// Whether the two differ only in their indices and numbers.
    fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.parts().count() == other.parts().count()
            && self.parts().zip(other.parts()).all(|(a, b)| a.is_like(b))
    }
}

/// What one piece of text stands for: a value for each turn of the loops around it.
struct Turns<'a> {
    values: Vec<&'a Value>,
    /// The text of the turn's number, and how many loops there are.
    turn: String,
    depth: usize,
}

impl<'a> Turns<'a> {
    fn once(value: &'a Value) -> Self {
        Self { values: vec![value], turn: String::new(), depth: 0 }
    }

    fn part(&self, index: usize) -> Self {
        let values = self.values.iter().filter_map(|value| value.part(index)).collect();
        Self { values, turn: self.turn.clone(), depth: self.depth }
    }

    /// The counter of a loop over this array, and its items, if it is worth one.
    fn looped(&self, items: &[Value]) -> Option<(String, Self)> {
        (self.values[0].scalars() > MOST_UNROLLED && items.iter().all(|item| item.is_like(&items[0]))).then(|| {
            let counter = format!("__item{}", self.depth);
            let turn = match self.depth {
                0 => counter.clone(),
                _ => format!("({}) * {} + {counter}", self.turn, items.len()),
            };
            let values = self.values.iter().flat_map(|value| value.parts()).collect();
            (counter, Self { values, turn, depth: self.depth + 1 })
        })
    }

    /// The text of a scalar's number.
    fn number(&self) -> String {
        let (mut places, mut constants, turn) = (Vec::new(), Vec::new(), &self.turn);
        for value in &self.values {
            match value {
                Value::Stored(place, _) => places.push(*place),
                Value::Constant(number, _) => constants.push(literal(*number)),
                _ => {}
            }
        }
        match (&places[..], &constants[..]) {
            ([only], _) => format!("__flat[{only}]"),
            ([first, second, ..], _)
                if first < second && places.windows(2).all(|pair| pair[0] + (second - first) == pair[1]) =>
            {
                format!("__flat[{first} + {} * ({turn})]", second - first)
            }
            ([], [first, rest @ ..]) if rest.iter().all(|other| other == first) => first.clone(),
            ([], _) => format!("const {{ &[{}] }}[{turn}]", constants.join(",")),
            _ => format!("__flat[const {{ &{places:?} }}[{turn}]]"),
        }
    }

    /// The expression that builds it.
    fn read(&self) -> String {
        match self.values[0] {
            Value::Stored(_, kind) | Value::Constant(_, kind) => typed(&self.number(), kind),
            Value::Array(items) => match self.looped(items) {
                Some((counter, item)) => format!("::core::array::from_fn(|{counter}| {})", item.read()),
                None => {
                    format!("[{}]", (0..items.len()).map(|index| self.part(index).read() + ",").collect::<String>())
                }
            },
            Value::Struct(name, fields) => {
                let fields =
                    (0..).zip(fields).map(|(index, field)| format!("{}: {},", field.0, self.part(index).read()));
                format!("{name} {{ {} }}", fields.collect::<String>())
            }
        }
    }

    /// The statements that store what is at `path`.
    fn write(&self, path: &str) -> String {
        match self.values[0] {
            Value::Constant(..) => String::new(),
            Value::Stored(_, SlotKind::Number) => format!("{} = {path};", self.number()),
            Value::Stored(_, SlotKind::Truth) => format!("{} = if {path} {{ 1.0 }} else {{ 0.0 }};", self.number()),
            Value::Stored(_, SlotKind::Mode(_)) => format!("{} = {path} as u32 as f64;", self.number()),
            Value::Array(items) => match self.looped(items) {
                Some((counter, item)) => {
                    format!("for {counter} in 0..{} {{ {} }}", items.len(), item.write(&format!("{path}[{counter}]")))
                }
                None => (0..items.len()).map(|index| self.part(index).write(&format!("{path}[{index}]"))).collect(),
            },
            Value::Struct(_, fields) => {
                (0..).zip(fields).map(|(index, field)| self.part(index).write(&format!("{path}.{}", field.0))).collect()
            }
        }
    }
}

fn typed(number: &str, kind: &SlotKind) -> String {
    match kind {
        SlotKind::Number => number.into(),
        SlotKind::Truth => format!("{number} > 0.5"),
        SlotKind::Mode(modes) => {
            let variants = modes.names.iter();
            format!(
                "[{}][{number} as usize]",
                variants.map(|name| format!("{}Mode::r#{name},", modes.model)).collect::<String>()
            )
        }
    }
}

type Fields = Vec<(String, Value)>;

fn lay_out(system: &System, names: &Names, view: View, scalar: impl FnMut(Expr, SlotKind) -> Value) -> Fields {
    Builder { names, view, scalar }.fields(&system.fields, "")
}

fn reads(fields: &Fields) -> String {
    fields.iter().map(|(name, value)| format!("{name}: {},", Turns::once(value).read())).collect()
}

fn writes(fields: &Fields, owner: &str) -> String {
    fields.iter().map(|(name, value)| Turns::once(value).write(&format!("{owner}.{name}"))).collect()
}

pub fn default(names: &Names, system: &System, graph: &Graph) -> TokenStream {
    let defaults: FxHashMap<Expr, f64> =
        system.params.iter().map(|param| (param.symbol, graph.value(param.start).unwrap_or(0.0))).collect();
    let fields = reads(&lay_out(system, names, View::Params, |param, kind| Value::Constant(defaults[&param], kind)));
    rust(&format!(
        "impl ::core::default::Default for {} {{ fn default() -> Self {{ Self {{ {fields} }} }} }}",
        names.model
    ))
}

/// The functions of the `Model` trait that lay the structs out.
pub fn conversions(names: &Names, system: &System) -> TokenStream {
    let mut places = system.places();
    places.extend(system.params.iter().map(|param| param.symbol).zip(0..));
    let (Names { state, module, .. }, n, mut count) = (names, system.coordinates.len(), 0..);
    let [params, variables, velocities] =
        [(View::Params, 0), (View::State, 0), (View::Velocities, n)].map(|(view, offset)| {
            lay_out(system, names, view, |symbol, kind| Value::Stored(places[&symbol] + offset, kind))
        });
    let outputs = lay_out(system, names, View::Outputs, |_, kind| Value::Stored(count.next().unwrap_or(0), kind));
    rust(&format!(
        "#[inline(always)] fn write_params(__model: &Self, __flat: &mut [f64]) {{ {} }}
        #[inline] fn read_params(__flat: &[f64]) -> Self {{ Self {{ {} }} }}
        #[inline(always)] fn write_state(__state: &{state}, __flat: &mut [f64]) -> f64 {{ {} {} __state.t }}
        #[inline] fn read_state(__time: f64, __flat: &[f64]) -> {state} {{
            {state} {{ t: __time, {} der: {module}::Velocities {{ {} }} }}
        }}
        #[inline] fn read_outputs(__flat: &[f64]) -> {module}::Outputs {{ {module}::Outputs {{ {} }} }}",
        writes(&params, "__model"),
        reads(&params),
        writes(&variables, "__state"),
        writes(&velocities, "__state.der"),
        reads(&variables),
        reads(&velocities),
        reads(&outputs),
    ))
}

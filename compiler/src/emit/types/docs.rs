//! What `cargo doc` says of a model's types: the user's comments, and then units, defaults and start values.

use super::{Names, Owner, View};
use crate::graph::{Expr, Graph};
use crate::layout::{Field, Layout, SlotKind};
use crate::syntax::{Expression, File, Model, Role, Spelling, Statement, StatementKind};
use crate::system::System;
use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer lists of names, arrays and formulas are cut short, so a large model's docs stay small.
const MOST_NAMES: usize = 16;
const MOST_ENTRIES: usize = 6;
const MOST_LETTERS: usize = 120;

/// The unit as it is written, and the value.
type Declaration<'a> = (Option<&'a str>, &'a Expression);

pub struct Docs<'a> {
    system: &'a System,
    graph: &'a Graph,
    /// By model and name. Nothing, if the branches of an `if` each declare it.
    declarations: FxHashMap<[&'a str; 2], Option<Declaration<'a>>>,
    /// The default or the start of each symbol, and whether that follows the params.
    starts: FxHashMap<Expr, (f64, bool)>,
    velocities: FxHashMap<Expr, Expr>,
    flowing: FxHashSet<Expr>,
}

impl<'a> Docs<'a> {
    pub fn new(file: &'a File, system: &'a System, graph: &'a Graph) -> Self {
        let mut declarations = FxHashMap::default();
        for model in &file.models {
            visit_declarations(&model.statements, &mut |name, declaration| {
                let known = declarations.entry([model.name.text.as_str(), name]);
                known.and_modify(|known| *known = None).or_insert(Some(declaration));
            });
        }
        let mut starts = FxHashMap::default();
        let mut following = Vec::new();
        for variable in system.params.iter().chain(system.variables()) {
            match graph.value(variable.start) {
                Some(value) => _ = starts.insert(variable.symbol, (value, false)),
                None => following.push((variable.symbol, variable.start)),
            }
        }
        let (symbols, formulas): (Vec<Expr>, Vec<Expr>) = following.into_iter().unzip();
        if !formulas.is_empty() {
            let values = graph.evaluate(&formulas, |param| starts.get(&param).map_or(f64::NAN, |start| start.0));
            starts.extend(symbols.into_iter().zip(values.into_iter().map(|value| (value, true))));
        }
        let velocities = system.coordinates.iter().map(|own| (own.position.symbol, own.velocity.symbol)).collect();
        let flowing = system.flowing.iter().map(|(state, _)| state.symbol).collect();
        Self { system, graph, declarations, starts, velocities, flowing }
    }

    pub fn model(&self, model: &Model, Names { model: name, state, module, .. }: &Names) -> TokenStream {
        let summary = [format!(" The model `{name}`.")];
        let link = |item: &str| format!("[`{item}`]({module}::__routh::{item})");
        let mut text = format!(
            " # Running it\n\n The fields are its params, and `{name}::default()` has their defaults. \
            [`{state}`] holds all that changes.\n\n \
            `Simulation::new(&{name}::default()).run(10.0)` runs it from its [`start`](Self::start) until t = 10. \
            {} has the settings, and the {} that it gives has the states, the events and the energy ledger. \
            The methods below need no run, and allocate nothing.",
            link("Simulation"),
            link("Run"),
        );
        let mut seen = FxHashSet::default();
        let events = self.system.handlers.iter().map(|handler| handler.name.as_str()).filter(|name| seen.insert(*name));
        text += &listed("\n\n Its impact surfaces:", self.system.surfaces.iter().map(|own| own.name.as_str()));
        text += &listed("\n\n Its constraints:", self.system.constraints.iter().map(|own| own.name.as_str()));
        text += &listed("\n\n Its events:", events);
        joined(if model.docs.is_empty() { &summary } else { &model.docs }, &text)
    }

    pub fn field(&self, owner: &Owner<'_>, field: &Field, view: View) -> TokenStream {
        let (name, element) = (field.name.text.as_str(), field.layout.element());
        let declaration = self.declarations.get(&[owner.model, name]).copied().flatten();
        let unit = match declaration.and_then(|(unit, _)| unit) {
            None => String::new(),
            Some(unit) if view != View::Velocities => format!(", in `{unit}`"),
            Some(unit) if unit.chars().all(char::is_alphanumeric) => format!(", in `{unit}/s`"),
            Some(unit) => format!(", in `({unit})/s`"),
        };
        let is_array = matches!(field.layout, Layout::Array(_));
        let (one, several) = match (field.role, element) {
            (_, Some(Layout::Part(model, _))) => {
                let path = if owner.is_in_module { "super::" } else { "" };
                let kind = if is_array { "Parts, whose model is" } else { "A part, whose model is" };
                return joined(&field.docs, &format!(" {kind} [`{model}`]({path}{model})."));
            }
            (Role::Output, _) => {
                let text = declaration.map(|(_, value)| {
                    let mut spelling = Spelling::new(&[]);
                    spelling.expression(value);
                    format!(" `{}`", shortened(spelling.into_text()))
                });
                return joined(&field.docs, &format!(" The output{}{unit}.", text.unwrap_or_default()));
            }
            (_, Some(Layout::Scalar(_, SlotKind::Mode(_)))) => ("", ""),
            (_, Some(Layout::Body(_) | Layout::SpatialBody(..))) => ("A free body", "Free bodies"),
            (Role::Param, _) => ("A param", "Params"),
            (Role::Coord, _) => ("A coordinate", "Coordinates"),
            (Role::Input, _) => ("An input", "Inputs"),
            _ if any_symbol(&field.layout, &|symbol| self.flowing.contains(&symbol)) => {
                ("A state that flows", "States that flow")
            }
            _ => ("A state that only events change", "States that only events change"),
        };
        let (own, kind) = match view {
            View::Velocities => (&[][..], format!(" `der({name})`{unit}.")),
            _ if one.is_empty() => (&field.docs[..], String::new()),
            _ => (&field.docs[..], format!(" {}{unit}.", if is_array { several } else { one })),
        };
        joined(own, &(kind + &self.start(owner, field, view)))
    }

    /// The sentences on a field's default or start value.
    fn start(&self, owner: &Owner<'_>, field: &Field, view: View) -> String {
        let any = |test: &dyn Fn(Expr) -> bool| any_symbol(&field.layout, &|symbol| test(self.shown(symbol, view)));
        let mut text = format!(
            " {}{}: `{}`",
            if view == View::Params { "Default" } else { "Start" },
            if owner.is_repeated { " in the first of these parts" } else { "" },
            shortened(self.value(&field.layout, view))
        );
        if any(&|symbol| self.starts.get(&symbol).is_some_and(|start| start.1)) {
            text += ", with the default params";
        }
        if any(&|symbol| self.system.guessed.contains(&symbol)) {
            text += ". That is a guess, which is solved to meet the constraints";
        }
        text + "."
    }

    /// The symbol that a view shows in the place of a field's own.
    fn shown(&self, symbol: Expr, view: View) -> Expr {
        if view == View::Velocities { self.velocities.get(&symbol).copied().unwrap_or(symbol) } else { symbol }
    }

    fn number(&self, symbol: Expr, view: View) -> f64 {
        self.starts.get(&self.shown(symbol, view)).map(|start| start.0).or(self.graph.value(symbol)).unwrap_or(f64::NAN)
    }

    fn is_same(&self, a: &Layout, b: &Layout, view: View) -> bool {
        match (a, b) {
            (Layout::Scalar(a, _), Layout::Scalar(b, _)) => self.number(*a, view) == self.number(*b, view),
            (Layout::Array(a), Layout::Array(b)) => a.iter().zip(b).all(|(a, b)| self.is_same(a, b, view)),
            (Layout::Body(a), Layout::Body(b)) => {
                a.map(|own| self.number(own, view)) == b.map(|own| self.number(own, view))
            }
            _ => self.value(a, view) == self.value(b, view),
        }
    }

    fn value(&self, layout: &Layout, view: View) -> String {
        let scalar = |number: f64, kind: &SlotKind| match kind {
            SlotKind::Number => rounded(number),
            SlotKind::Truth => (number > 0.5).to_string(),
            SlotKind::Mode(modes) => modes.names.get(number as usize).cloned().unwrap_or_default(),
        };
        match layout {
            Layout::Scalar(symbol, kind) => scalar(self.number(*symbol, view), kind),
            Layout::Driven(number, kind) => scalar(*number, kind),
            Layout::Array(items) if items.len() > 1 && items.iter().all(|item| self.is_same(item, &items[0], view)) => {
                format!("[{}; {}]", self.value(&items[0], view), items.len())
            }
            Layout::Array(items) => {
                let shown: Vec<String> = items.iter().take(MOST_ENTRIES).map(|item| self.value(item, view)).collect();
                format!("[{}{}]", shown.join(", "), if items.len() > MOST_ENTRIES { ", …" } else { "" })
            }
            _ => {
                let fields = layout.coordinates().into_iter();
                let fields: Vec<_> = fields.map(|(name, own)| format!("{name}: {}", self.value(&own, view))).collect();
                format!("{{ {} }}", fields.join(", "))
            }
        }
    }
}

fn visit_declarations<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a str, Declaration<'a>)) {
    for statement in statements {
        match &statement.kind {
            StatementKind::Declare { role: Role::Let { .. } | Role::Const, .. } => {}
            StatementKind::Declare { label, unit, value, .. } => {
                visit(&label.name.text, (unit.as_ref().map(|unit| unit.1.as_str()), value))
            }
            _ => statement.blocks().for_each(|block| visit_declarations(&block.statements, visit)),
        }
    }
}

fn any_symbol(layout: &Layout, test: &impl Fn(Expr) -> bool) -> bool {
    match layout {
        Layout::Scalar(symbol, _) => test(*symbol),
        Layout::Array(items) => items.iter().any(|item| any_symbol(item, test)),
        Layout::Body(pose) => pose.iter().copied().any(test),
        Layout::SpatialBody(position, orientation) => position.iter().chain(orientation).copied().any(test),
        Layout::Driven(..) | Layout::Part(..) => false,
    }
}

/// Seven digits, and dots if there are more.
fn rounded(number: f64) -> String {
    let near: f64 = format!("{number:.6e}").parse().unwrap_or(number);
    let text =
        if near == 0.0 || (1e-4..1e7).contains(&near.abs()) { (near + 0.0).to_string() } else { format!("{near:e}") };
    match text.split_once('e') {
        // What is only rounding away from a short number, as 0.1 + 0.2 is, gets none.
        _ if !((near - number).abs() > 1e-14 * number.abs()) => text,
        Some((digits, exponent)) => format!("{digits}…e{exponent}"),
        None => text + "…",
    }
}

fn shortened(text: String) -> String {
    text.char_indices().nth(MOST_LETTERS).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// A sentence that lists the names after `opening`, or nothing if there are none.
pub fn listed<'a>(opening: &str, names: impl Iterator<Item = &'a str>) -> String {
    let mut names = names.fuse();
    let shown: Vec<&str> = names.by_ref().take(MOST_NAMES).collect();
    match names.count() {
        _ if shown.is_empty() => String::new(),
        0 => format!("{opening} `{}`.", shown.join("`, `")),
        more => format!("{opening} `{}` and {more} more.", shown.join("`, `")),
    }
}

/// The user's comment, and then a paragraph. Its lines start with a space, as those of a `///` do.
pub fn joined(own: &[String], paragraph: &str) -> TokenStream {
    let gap = (!own.is_empty()).then(|| quote!(#[doc = ""]));
    quote!(#(#[doc = #own])* #gap #[doc = #paragraph])
}

#[test]
fn numbers_are_cut_to_seven_digits_and_say_so() {
    let numbers = [9.81, -0.0, 0.1 + 0.2, 30f64.to_radians(), 6.674e-11, 1e9 / 3.0, f64::INFINITY];
    assert_eq!(numbers.map(rounded), ["9.81", "0", "0.3", "0.5235988…", "6.674e-11", "3.333333…e8", "inf"]);
}

//! The derived equations as a textbook would print them, in the model's own names.
//!
//! `transcribe` turns the graph into formulas, `tidy` multiplies the small ones out and collects them, and `sheet` lays them
//! out in sections. `names` then names what is long and repeated, so that the print stays about as small as the graph.
//! Only `text` and `latex` recurse, and `names` bounds how deep.

mod conditions;
mod formula;
mod gather;
mod latex;
mod names;
mod numbers;
mod polynomial;
mod sheet;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod tidy;
mod transcribe;
mod view;

use crate::graph::Graph;
use crate::mechanics::Mechanics;
use crate::system::System;

pub struct Equations {
    pub text: String,
    pub latex: String,
}

pub fn print(system: &System, mechanics: &Mechanics, graph: &Graph) -> Equations {
    let mut sheet = sheet::compose(system, mechanics, graph);
    let names = names::name_repeats(&mut sheet);
    let view = view::View { formulas: &sheet.formulas, names: &names };
    Equations { text: text::write(view, &sheet.sections), latex: latex::write(view, &sheet.sections) }
}

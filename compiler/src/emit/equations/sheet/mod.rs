//! What is printed, line by line, in neither notation yet.

mod events;
mod impacts;
mod motion;

pub use events::named_draws;

use super::formula::{Formula, Formulas, Id, Relation};
use super::tidy::Origin;
use super::transcribe::Transcriber;
use crate::graph::{Expr, Graph, TRUE};
use crate::mechanics::Mechanics;
use crate::system::System;

pub struct Sheet {
    pub formulas: Formulas,
    pub sections: Vec<Section>,
    /// The formulas that the model has names for.
    pub lets: Vec<(String, Id)>,
    /// The number of the graph's nodes that it shows.
    pub nodes: usize,
}

pub struct Section {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

/// One line, and those that belong under it.
pub struct Entry {
    pub head: Line,
    pub body: Vec<Line>,
}

pub type Line = Vec<Part>;

pub enum Part {
    Words(&'static str),
    /// The name of a surface, a constraint, a body or an event.
    Label(String),
    Math(Id),
    /// The name of a formula, and what it stands for.
    Definition(Id),
}

impl From<Line> for Entry {
    fn from(head: Line) -> Self {
        Self { head, body: Vec::new() }
    }
}

struct Composer<'a> {
    system: &'a System,
    mechanics: &'a Mechanics,
    source: Transcriber<'a>,
}

pub fn compose(system: &System, mechanics: &Mechanics, graph: &Graph) -> Sheet {
    let source = Transcriber::new(system, graph, named_draws(system));
    let mut composer = Composer { system, mechanics, source };
    let roots = [composer.motion_roots(), composer.impact_roots(), composer.event_roots()].concat();
    let nodes = composer.source.transcribe(roots);
    let sections = [
        ("Equations of motion", composer.motion()),
        ("Constraints", composer.constraints()),
        ("Flows", composer.flows()),
        ("Impacts", composer.impacts()),
        ("Events", composer.events()),
    ];
    let sections =
        sections.into_iter().filter(|own| !own.1.is_empty()).map(|(title, entries)| Section { title, entries });
    let lets =
        system.lets.iter().filter_map(|(name, value)| composer.source.factor(*value).map(|id| (name.clone(), id)));
    Sheet { sections: sections.collect(), lets: lets.collect(), formulas: composer.source.formulas, nodes }
}

impl Composer<'_> {
    fn equation(&mut self, left: Id, right: Id) -> Part {
        Part::Math(self.source.formulas.add(Formula::Relation(left, Relation::Is, right)))
    }

    fn written(&mut self, value: Expr) -> Part {
        Part::Math(self.source.tidied(value, Origin::Written))
    }

    /// Nothing, for what always applies.
    fn proviso(&mut self, condition: Expr) -> Line {
        if condition == TRUE {
            return Vec::new();
        }
        vec![Part::Words(", while "), Part::Math(self.source.truth(condition))]
    }
}

fn labelled(label: &str) -> Line {
    vec![Part::Label(label.into()), Part::Words(": ")]
}

/// Some names with commas between them. Of a run such as `b[0]`, `b[1]`, …, only the ends are given.
fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Line {
    let indexed = |name: &'a str| {
        let (stem, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((stem, index.parse::<usize>().ok()?))
    };
    let follows =
        |a: &&'a str, b: &&'a str| indexed(a).is_some_and(|(stem, index)| indexed(b) == Some((stem, index + 1)));
    let (names, mut line) = (names.collect::<Vec<_>>(), Line::new());
    for run in names.chunk_by(follows) {
        let (shown, joint) =
            if let [first, _, _, .., last] = *run { (&[first, last][..], " to ") } else { (run, ", ") };
        for (index, &name) in shown.iter().enumerate() {
            line.extend((!line.is_empty()).then_some(Part::Words(if index == 0 { ", " } else { joint })));
            line.push(Part::Label(name.into()));
        }
    }
    line
}

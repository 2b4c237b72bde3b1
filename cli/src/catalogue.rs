//! The models and the problems of a command line, by name.

use crate::exit::Trouble;
use crate::game::Rules;
use crate::optimization::Optimization;
use crate::scenario::{Plan, Scenario};
use routh::__private::erased::{Fleet, Kernels};
use routh::{Equations, Model};
use routh_report::__private::Staging;
use std::any::TypeId;

const LONGEST_LIST: usize = 40;

#[derive(Default)]
pub struct Catalogue {
    pub entries: Vec<Entry>,
    pub optimizations: Vec<Optimization>,
}

pub struct Entry {
    pub name: String,
    pub kernels: Kernels,
    pub fleet: Fleet,
    pub equations: Equations,
    pub listing: &'static str,
    pub plans: Vec<Plan>,
    /// What runs if there are no scenarios.
    pub own: Plan,
    pub game: Option<Rules>,
    pub staging: Staging,
    pub model: TypeId,
}

impl Catalogue {
    pub fn entry<M: Model>(&mut self) -> &mut Entry {
        let index =
            self.entries.iter().position(|entry| entry.model == TypeId::of::<M>()).unwrap_or(self.entries.len());
        if index == self.entries.len() {
            self.entries.push(Entry {
                name: M::TABLE.kebab_name.into(),
                kernels: Kernels::of::<M>(),
                fleet: Fleet::of::<M>(),
                equations: M::DERIVED,
                listing: M::LISTING,
                plans: Vec::new(),
                own: Scenario::<M>::new("", "").erase(),
                game: None,
                staging: Staging::default(),
                model: TypeId::of::<M>(),
            });
        }
        &mut self.entries[index]
    }

    pub fn find(&self, name: Option<&str>) -> Result<&Entry, Trouble> {
        choose("model", name, &self.entries, |entry| &entry.name)
    }

    pub fn optimization(&self, name: Option<&str>) -> Result<&Optimization, Trouble> {
        choose("problem", name, &self.optimizations, |optimization| &optimization.name)
    }
}

/// The only one needs no name.
fn choose<'a, T>(
    kind: &str,
    name: Option<&str>,
    items: &'a [T],
    name_of: impl Fn(&T) -> &String,
) -> Result<&'a T, Trouble> {
    match (name, items) {
        (None, [only]) => Ok(only),
        (None, []) => Err(Trouble::Input(format!("this program has no {kind}s"))),
        (None, _) => {
            let names: Vec<&str> = items.iter().map(|item| name_of(item).as_str()).collect();
            Err(Trouble::Input(format!("name a {kind}: {}", names.join(", "))))
        }
        (Some(name), _) => find(kind, name, items, name_of),
    }
}

impl Entry {
    pub fn plan(&self, name: Option<&str>) -> Result<&Plan, Trouble> {
        name.map_or(Ok(self.plans.first().unwrap_or(&self.own)), |name| {
            find("scenario", name, &self.plans, |plan| &plan.name)
        })
    }
}

fn find<'a, T>(kind: &str, name: &str, items: &'a [T], name_of: impl Fn(&T) -> &String) -> Result<&'a T, Trouble> {
    let mut named = items.iter().filter(|item| name_of(item) == name);
    match (named.next(), named.next()) {
        (Some(item), None) => Ok(item),
        (Some(_), Some(_)) => {
            Err(Trouble::Input(format!("more than one {kind} is named `{name}`; rename one in the program")))
        }
        _ => Err(Trouble::Input(unknown(kind, name, items.iter().map(|item| name_of(item).as_str())))),
    }
}

/// Suggests the nearest name, and lists them all if they are few.
pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.collect();
    let hint = routh::__private::nearest(name, known.iter().copied())
        .map_or("there are none".into(), |nearest| format!("did you mean `{nearest}`?"));
    let others = if (2..=LONGEST_LIST).contains(&known.len()) {
        format!("\nThe names are: {}", known.join(", "))
    } else {
        String::new()
    };
    format!("unknown {kind} `{}`; {hint}{others}", routh_tables::shown(name))
}

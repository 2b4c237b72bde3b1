//! The instants at which a run is not smooth.

use crate::Model;
use crate::engine::{Entry, Record, Source};
use alloc::{collections::BTreeMap, sync::Arc};
use core::fmt::{self, Display};

/// So many pairs of shapes are named before a live run, and any others when they first meet.
const MOST_READY_NAMES: usize = 5000;

/// Something that happened at one instant of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<M: Model> {
    /// When it happened.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// The state just before.
    pub before: M::State,
    /// The state just after. Impacts that are resolved together share both states.
    pub after: M::State,
    name: Name,
}

#[derive(Clone, PartialEq)]
enum Name {
    Declared(&'static str),
    Pair(Arc<str>),
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Name {
    fn as_str(&self) -> &str {
        match self {
            Self::Declared(name) => name,
            Self::Pair(name) => name,
        }
    }
}

/// Gives a record's entries their model's types. The events of one pair of shapes share their name.
#[derive(Clone, Default)]
pub(crate) struct Scribe {
    pairs: BTreeMap<[usize; 2], Arc<str>>,
}

impl Scribe {
    /// One that never allocates, unless the model has very many pairs.
    pub(crate) fn with_all_names(record: &Record) -> Self {
        let mut scribe = Self::default();
        record.barrier_sources().take(MOST_READY_NAMES).for_each(|source| _ = scribe.name(record, source));
        scribe
    }

    fn name(&mut self, record: &Record, source: Source) -> Name {
        match source.declared_name(record.table()) {
            Ok(name) => Name::Declared(name),
            Err(pair) => {
                Name::Pair(self.pairs.entry(pair).or_insert_with(|| source.name(record.table()).into()).clone())
            }
        }
    }

    pub(crate) fn event<M: Model>(&mut self, record: &Record, entry: &Entry) -> Event<M> {
        let [before, after] = record.around(entry).map(|variables| M::read_state(entry.time, variables));
        Event { time: entry.time, kind: entry.kind, before, after, name: self.name(record, entry.source) }
    }
}

impl<M: Model> Event<M> {
    /// A label (`floor`, `wall[2]`, `field.serve`), two colliding shapes in the order declared (`bird/pig1`), or the text
    /// of a switch or of an event that has no label.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }
}

/// The kinds of [`Event`]. Each displays as its name in the command line's JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Velocities jump at a surface or between two shapes.
    Impact,
    /// A comparison or a piecewise function changes its branch.
    Switch,
    /// A lasting contact begins.
    Contact,
    /// A lasting contact ends.
    LiftOff,
    /// A lasting contact with friction stops sliding, or the motion begins to stay on the surface of a switch.
    Stick,
    /// A lasting contact with friction starts to slide, or the motion leaves the surface of a switch that held it.
    Slip,
    /// The body of an `on` or a `when` runs. That of an `every` is logged only if it ends the run.
    Event,
}

impl Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Impact => "impact",
            Self::Switch => "switch",
            Self::Contact => "contact",
            Self::LiftOff => "lift-off",
            Self::Stick => "stick",
            Self::Slip => "slip",
            Self::Event => "event",
        })
    }
}

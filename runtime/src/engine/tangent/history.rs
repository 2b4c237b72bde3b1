//! The slopes that a run leaves behind, and why some have none.

use super::Sensitivity;
use super::mechanics::Regime;
use super::point::{Constants, Point};
use super::steps::Manner;
use crate::engine::diagnose::{Rounded, list};
use crate::engine::journal::keep_ahead;
use crate::engine::record::Source;
use crate::scalar::Jet;
use crate::table::Table;
use alloc::{format, string::String, sync::Arc, vec::Vec};

#[derive(Clone)]
pub struct History {
    pub sensitivity: Sensitivity,
    /// One for each strand.
    pub tracks: Vec<Track>,
    /// One for each direction.
    pub losses: Vec<Option<Loss>>,
}

/// The points of one strand.
#[derive(Clone)]
pub struct Track {
    pub constants: Constants,
    pub numbers: Vec<Jet>,
    pub legs: Vec<Leg>,
    /// Before and after each event, and at the end. Their slopes follow the event's time.
    pub events: Vec<[Snapshot; 2]>,
    pub end: Option<Snapshot>,
}

#[derive(Clone)]
pub struct Snapshot {
    /// Where its point begins among the numbers.
    pub first: usize,
    pub regime: Arc<Regime>,
}

/// A step of the slopes. Only its start is kept, and it is taken again where it is read.
#[derive(Clone)]
pub struct Leg {
    pub t: f64,
    pub start: Snapshot,
    pub manner: Manner,
}

impl Track {
    pub fn new(constants: Constants) -> Self {
        Self { constants, numbers: Vec::new(), legs: Vec::new(), events: Vec::new(), end: None }
    }

    pub fn keep(&mut self, point: &Point, regime: &Arc<Regime>) -> Snapshot {
        let first = self.numbers.len();
        point.append_to(&mut self.numbers);
        Snapshot { first, regime: regime.clone() }
    }

    /// Whether it has room for another stride.
    pub fn keep_ahead(&mut self) -> bool {
        keep_ahead(&mut self.numbers) && keep_ahead(&mut self.legs) && keep_ahead(&mut self.events)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.numbers) + size_of_val(&*self.legs) + size_of_val(&*self.events)
    }
}

/// From where on a direction has no derivative.
#[derive(Clone)]
pub struct Loss {
    pub t: f64,
    /// The first event that has none.
    pub event: usize,
    pub flaw: Flaw,
}

/// What brings an instant about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Event(Source),
    /// The table of this variable.
    Input(usize),
    Start,
}

#[derive(Clone, Copy)]
pub enum Flaw {
    Graze(Subject),
    Coincidence([Subject; 2]),
    StartsOn(Subject),
    Constraint(usize),
    Redundant(Subject),
    Frictionless(Subject),
    Painleve(Subject),
    Kink(usize),
    Controller,
    Undetermined,
    NotFinite,
    StepLimit,
    Memory,
    NoMemory,
    Failure,
}

impl Subject {
    fn name(self, table: &Table) -> String {
        match self {
            Self::Event(source) => list([source.name(table)]),
            Self::Input(variable) => format!("a step of `{}`", table.variables[variable].name),
            Self::Start => "the start".into(),
        }
    }
}

impl Loss {
    pub fn complaint(&self, table: &Table, direction: &str) -> String {
        format!("no derivative by `{direction}` from t = {} on: {}", Rounded(self.t), self.flaw.reason(table))
    }
}

impl Flaw {
    fn reason(self, table: &Table) -> String {
        match self {
            Self::Graze(own) => {
                format!("the motion grazes {}, so the least change decides whether it crosses", own.name(table))
            }
            Self::Coincidence([a, b]) if a == b => {
                format!("{} happens at two places at once, and the change would make either come first", a.name(table))
            }
            Self::Coincidence([a, b]) => format!(
                "{} and {} are simultaneous and act on each other, and the change would make either come first",
                a.name(table),
                b.name(table)
            ),
            Self::StartsOn(own) => {
                format!("the run starts on {}, and the change would put it on either side", own.name(table))
            }
            Self::Constraint(own) => format!(
                "the change would make the start violate the constraint `{}`, and no `guess` makes up for it",
                table.constraints[own].name
            ),
            Self::Redundant(own) => {
                format!(
                    "the contact {} is redundant, and the change would make it bear all or nothing",
                    own.name(table)
                )
            }
            Self::Frictionless(own) => {
                format!(
                    "the friction of {} is zero, where the run does not follow its slip; start from a small value",
                    own.name(table)
                )
            }
            Self::Painleve(own) => {
                format!("no force is consistent with the sliding of {} (Painlevé's case)", own.name(table))
            }
            Self::Kink(own) => format!(
                "the run stays right on a kink or a step of the rate of `{}`, so the two sides of the change differ",
                table.variables[own].name
            ),
            Self::Controller => {
                "a controller is Rust code, which cannot be differentiated; write its law in the model, under `every`"
                    .into()
            }
            Self::Undetermined => "the laws of contact and constraint allow more than one motion there".into(),
            Self::NotFinite => "the equations have an infinite slope there, or the derivative overflows".into(),
            Self::StepLimit => {
                "the derivatives need more steps than the run may take; `max_steps` raises the limit".into()
            }
            Self::Memory => {
                "the derivatives would take over 1 GiB; `without_path` keeps less, and `max_steps` lifts this".into()
            }
            Self::NoMemory => "the system has no more memory for the derivatives; `without_path` keeps less".into(),
            Self::Failure => "the run fails there".into(),
        }
    }
}

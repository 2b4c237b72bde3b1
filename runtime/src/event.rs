//! The instants at which a run is not smooth.

use crate::Model;
use alloc::borrow::Cow;
use core::fmt::{self, Display};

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
    pub(crate) name: Cow<'static, str>,
}

impl<M: Model> Event<M> {
    /// A surface's label (`floor`, `wall[2]`), two colliding shapes in the order declared (`bird/pig1`), or the text
    /// of a switch.
    pub fn name(&self) -> &str {
        &self.name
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
}

impl Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Impact => "impact",
            Self::Switch => "switch",
            Self::Contact => "contact",
            Self::LiftOff => "lift-off",
        })
    }
}

//! What a run is to be differentiated by, and the kernels that this takes.

use super::steps::{Expander, expander};
use crate::cpu::fastest_on;
use crate::engine::Stop;
use crate::engine::diagnose::unknown;
use crate::engine::integrator::Expand;
use crate::kernel::{Function, evaluate};
use crate::scalar::Jet;
use crate::table::{SlotKind, Table};
use crate::{Cause, Model};
use alloc::{format, string::String, vec, vec::Vec};

/// A number that a run is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// One of the params.
    Param(usize),
    /// The start value of one of the variables.
    Variable(usize),
    /// The start time.
    Time,
    /// The time of a row of an input.
    RowTime {
        /// Its index among the settings' tables.
        table: usize,
        /// Its index in that table.
        row: usize,
    },
    /// The value of such a row.
    RowValue {
        /// Its index among the settings' tables.
        table: usize,
        /// Its index in that table.
        row: usize,
    },
}

/// One way to change what a run is given.
#[derive(Clone, Debug)]
pub struct Direction {
    /// What messages call it.
    pub name: String,
    /// How fast each number changes. With none, the name is that of the one number that does.
    pub seeds: Vec<(Seed, f64)>,
}

/// The derivatives that a run is to carry along.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    /// The model.
    pub kernels: JetKernels,
    /// What they are taken by.
    pub directions: Vec<Direction>,
    /// For each variable, whether its start value is the model's own, and so follows the params. It may be empty.
    pub declared: Vec<bool>,
    /// Whether a start on a surface or a constraint gives the derivative of the run's own branch, and no error.
    pub is_one_sided: bool,
}

impl Sensitivity {
    /// Gives each direction that has only a name its seed.
    pub(super) fn resolved(&self, table: &Table) -> Result<Self, Stop> {
        let mut resolved = self.clone();
        for direction in resolved.directions.iter_mut().filter(|own| own.seeds.is_empty()) {
            direction.seeds = vec![(Seed::named(table, &direction.name)?, 1.0)];
        }
        Ok(resolved)
    }
}

impl Seed {
    fn named(table: &Table, name: &str) -> Result<Self, Stop> {
        let slots = (0..).map(Self::Param).zip(table.params).chain((0..).map(Self::Variable).zip(table.variables));
        let refuse = |what: &str| Err(Stop::new(Cause::InvalidInput, format!("`{name}` is {what}")));
        match slots.clone().find(|(_, slot)| slot.name == name) {
            Some((seed, slot)) if slot.kind == SlotKind::Number => Ok(seed),
            Some(_) => refuse("not a number, so nothing has a derivative by it"),
            None if name == "t" => Ok(Self::Time),
            None if table.outputs.iter().any(|slot| slot.name == name) => {
                refuse("an output; a sensitivity is to a param or a start value")
            }
            None => Err(unknown("param or start value", name, slots.map(|(_, slot)| slot.name))),
        }
    }
}

impl Direction {
    pub(super) fn weight(&self, seed: Seed) -> f64 {
        self.seeds.iter().filter(|own| own.0 == seed).map(|own| own.1).sum()
    }
}

/// A model's kernels on numbers with slopes. They are compiled only where a program asks for a derivative.
#[derive(Clone, Copy, Debug)]
pub struct JetKernels {
    pub(super) prepare: Function<Jet>,
    pub(super) start: Function<Jet>,
    pub(super) shapes: Function<Jet>,
    pub(super) periods: Function<Jet>,
    pub(super) rules: Function<Jet>,
    pub(super) flow: Function<Jet>,
    pub(super) origin: Function<Jet>,
    pub(super) expand: Function<Jet>,
    pub(super) expand_one: Expander,
    pub(super) mass: Function<Jet>,
    pub(super) constraints: Function<Jet>,
    pub(super) resultants: Function<Jet>,
    pub(super) observe: Function<Jet>,
    pub(super) values: Function<Jet>,
    pub(super) rows: Function<Jet>,
    pub(super) rates: Function<Jet>,
    pub(super) bodies: Function<Jet>,
}

impl JetKernels {
    /// Those of `M`.
    pub fn of<M: Model>() -> Self {
        Self {
            prepare: evaluate::<M::Prepare, Jet>,
            start: evaluate::<M::Start, Jet>,
            shapes: evaluate::<M::Shapes, Jet>,
            periods: evaluate::<M::Periods, Jet>,
            rules: evaluate::<M::Rules, Jet>,
            flow: fastest_on::<M::Flow, Jet>(),
            origin: fastest_on::<M::Origin, Jet>(),
            expand: fastest_on::<Expand<M, true>, Jet>(),
            expand_one: expander::<M>(),
            mass: evaluate::<M::Mass, Jet>,
            constraints: evaluate::<M::Constraints, Jet>,
            resultants: evaluate::<M::Resultants, Jet>,
            observe: evaluate::<M::Observe, Jet>,
            values: evaluate::<M::Values, Jet>,
            rows: evaluate::<M::Rows, Jet>,
            rates: evaluate::<M::Rates, Jet>,
            bodies: evaluate::<M::Bodies, Jet>,
        }
    }
}

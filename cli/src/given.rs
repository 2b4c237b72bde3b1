//! What each case of a sweep is given.

use crate::slots::{self, Target};
use routh::__private::{Slot, Table};

#[derive(Clone)]
pub enum Column {
    Value(Target, &'static Slot),
    Seed,
    /// The user's own text, which is copied to the results.
    Label(String),
}

pub enum Cell {
    Value(f64),
    Seed(u64),
    Text(String),
    /// The sweep's own value holds.
    Empty,
}

impl Column {
    /// The model's names come before `seed`.
    pub fn named(table: &'static Table, name: &str) -> Result<Self, String> {
        match slots::target(table, name) {
            Ok((target, slot)) => Ok(Self::Value(target, slot)),
            Err(_) if name == "seed" => Ok(Self::Seed),
            Err(unknown) => Err(unknown),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Value(_, slot) => slot.name,
            Self::Seed => "seed",
            Self::Label(name) => name,
        }
    }
}

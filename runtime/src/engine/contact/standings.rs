//! How each barrier stands between instants. Of the pairs, only those that touch or overlap are stored.

use crate::engine::system::System;
use alloc::{vec, vec::Vec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Its `if` does not hold.
    Off,
    /// It came into force while violated, and counts only once it is clear.
    Waiting,
    Open,
    /// At least one of its gaps is held shut.
    Closed,
}

#[derive(Clone, Copy)]
pub struct Status {
    pub standing: Standing,
    /// By how much it was left overlapping at the last instant. It counts as crossed only below that.
    pub sunk: f64,
}

#[derive(Clone)]
pub struct Standings {
    /// For each rule: a surface's own, or that of every pair which is not listed.
    rules: Vec<Status>,
    /// In the order of the barriers.
    pairs: Vec<(usize, Status)>,
    surfaces: usize,
}

impl Standings {
    pub fn new(system: &System) -> Self {
        let (surfaces, off) = (system.table.surfaces.len(), Status { standing: Standing::Off, sunk: 0.0 });
        Self { rules: vec![off; surfaces + system.table.collisions.len()], pairs: Vec::new(), surfaces }
    }

    pub fn reserve(&mut self, pairs: usize) {
        self.pairs.reserve(pairs);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.rules.copy_from_slice(&other.rules);
        self.pairs.clone_from(&other.pairs);
    }

    /// Makes each barrier open or off, as its rule is.
    pub fn reset(&mut self, system: &System) {
        self.pairs.clear();
        for (rule, status) in self.rules.iter_mut().enumerate() {
            *status =
                Status { standing: if system.is_in_force(rule) { Standing::Open } else { Standing::Off }, sunk: 0.0 };
        }
    }

    #[inline]
    pub fn get(&self, system: &System, barrier: usize) -> Status {
        match self.pairs.binary_search_by_key(&barrier, |pair| pair.0) {
            Ok(index) => self.pairs[index].1,
            Err(_) => self.rules[system.barriers.rule(barrier)],
        }
    }

    /// That of a barrier in force.
    pub fn get_mut(&mut self, barrier: usize) -> &mut Status {
        if barrier < self.surfaces {
            return &mut self.rules[barrier];
        }
        let index = self.pairs.binary_search_by_key(&barrier, |pair| pair.0).unwrap_or_else(|index| {
            self.pairs.insert(index, (barrier, Status { standing: Standing::Open, sunk: 0.0 }));
            index
        });
        &mut self.pairs[index].1
    }
}

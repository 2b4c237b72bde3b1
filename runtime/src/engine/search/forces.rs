//! Finds where the force of a lasting contact would start to pull.

use super::march::{Exhausted, Watch};
use super::{Crossing, Scene, Search, Trigger};
use crate::engine::contact::Contacts;
use crate::engine::gauges::Reading;
use crate::engine::integrator::{Path, horner};
use crate::scalar::Series;
use alloc::vec::Vec;

/// Each closed contact's impulse is integrated with the motion, so the path holds its force as a polynomial.
struct Forces<'a> {
    path: &'a Path,
    contacts: &'a Contacts,
    first_impulse: usize,
}

impl Watch for Forces<'_> {
    fn bound(&mut self, from: f64, to: f64, functions: &mut Vec<Series>) {
        let impulses = self.first_impulse..self.first_impulse + self.contacts.closed().len();
        functions.extend(impulses.map(|impulse| self.path.rate_series(impulse, from, to)));
    }

    fn measure(&mut self, index: usize, at: f64) -> Reading {
        let value = horner(&self.path.rate_polynomial(self.first_impulse + index), at);
        Reading { value, depth: self.contacts.force_tolerance(index) }
    }
}

impl Search {
    /// The crossing is placed where the force has just turned negative, so that the contact solver sees it pull.
    pub(super) fn first_lift_off(&mut self, scene: &Scene<'_>) -> Result<Option<Crossing>, Exhausted> {
        let Scene { world, path, contacts } = scene;
        if contacts.closed().is_empty() {
            return Ok(None);
        }
        self.march.width = 1.0;
        let mut forces = Forces { path, contacts, first_impulse: Contacts::first_impulse(&world.system) };
        Ok(self.march.first_exit(&mut forces, 0.0, 1.0)?.map(|exit| Crossing {
            trigger: Trigger::Barrier(contacts.closed()[exit.index].barrier),
            at: exit.at,
            beyond: exit.at,
        }))
    }
}

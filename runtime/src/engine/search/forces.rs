//! Finds where a lasting contact would start to pull, to slide or to stick.

use super::march::{Exhausted, Watch, last_zero};
use super::{Crossing, Scene, Search, Trigger};
use crate::engine::contact::{Contacts, Monitor};
use crate::engine::gauges::Reading;
use crate::engine::integrator::{Path, horner};
use crate::scalar::Series;
use alloc::vec::Vec;

struct Monitors<'a> {
    path: &'a Path,
    monitors: &'a [Monitor],
    /// Where their variables begin.
    first: usize,
}

impl Watch for Monitors<'_> {
    fn bound(&mut self, from: f64, to: f64, functions: &mut Vec<Series>) {
        functions.extend((self.first..).zip(self.monitors).map(|(variable, own)| {
            let series = if own.is_force() {
                self.path.rate_series(variable, from, to)
            } else {
                self.path.series(variable, from, to)
            };
            series.shifted(own.head_start)
        }));
    }

    fn measure(&mut self, index: usize, at: f64) -> Reading {
        let (own, variable) = (&self.monitors[index], self.first + index);
        let value = if own.is_force() {
            horner(&self.path.rate_polynomial(variable), at)
        } else {
            self.path.value(variable, at)
        };
        Reading { value: value + own.head_start, depth: own.depth + own.creep * self.path.length }
    }
}

impl Search {
    /// The crossing is placed where a monitor has just turned negative, so that the contact solver sees that. A slip that
    /// ends is at rest anywhere near zero, so it gets its exact time.
    pub(super) fn first_change_of_contact(&mut self, scene: &Scene<'_>) -> Result<Option<Crossing>, Exhausted> {
        let Scene { world, path, contacts } = scene;
        if contacts.closed().is_empty() {
            return Ok(None);
        }
        self.march.width = 1.0;
        let mut watch = Monitors { path, monitors: contacts.monitors(), first: Contacts::first_impulse(&world.system) };
        let exit = self.march.first_exit(&mut watch, 0.0, 1.0)?;
        // A force that only touches its bound leaves the motion smooth.
        self.march.dips.iter_mut().for_each(Vec::clear);
        Ok(exit.map(|exit| {
            let own = &contacts.monitors()[exit.index];
            let zero = (own.start > 4.0 * exit.depth)
                .then(|| last_zero(exit, |at| watch.measure(exit.index, at).value))
                .flatten();
            Crossing { trigger: Trigger::Barrier(own.barrier), at: zero.unwrap_or(exit.at), beyond: exit.at }
        }))
    }
}

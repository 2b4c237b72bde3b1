//! Spares an island that lies still the work of finding the same forces again.
//!
//! All that they depend on is compared, bit for bit, with what they were last found for. So nothing is ever put to sleep
//! that would have moved.

use super::Contacts;
use super::held::Island;
use crate::engine::system::System;
use crate::table::Gauge;
use alloc::vec::Vec;
use core::ops::Range;

/// An island that has been the same at so many evaluations in a row has lain still for the step.
const STILL_EVALUATIONS: usize = 8;

/// What the islands' forces were last found for, and the rates of their monitors there.
#[derive(Clone, Default)]
pub struct Memory {
    causes: Vec<f64>,
    rates: Vec<f64>,
    /// The gauges of each island, each once.
    gauges: Vec<&'static Gauge>,
}

/// An island's part of that.
#[derive(Clone, Default)]
pub struct Rest {
    gauges: Range<usize>,
    causes: Range<usize>,
    /// How often in a row it has been found as it was, if it lay still then.
    repeats: Option<usize>,
    is_projected: bool,
}

#[derive(PartialEq, Eq)]
pub enum Recall {
    Moving,
    /// It has no velocity, but is not as it was.
    Unknown,
    Resting,
}

impl Memory {
    pub fn reserve(&mut self, gaps: usize, coordinates: usize, monitors: usize) {
        // A gap has up to six rows, and each may read every coordinate.
        self.causes.reserve(gaps * 7 * (3 + coordinates));
        self.rates.reserve(monitors);
        self.gauges.reserve(6 * gaps);
    }

    pub fn clear(&mut self) {
        self.causes.clear();
        self.gauges.clear();
    }
}

impl Rest {
    /// Whether it has lain still since it was last projected.
    pub fn is_lasting(&self) -> bool {
        self.is_projected && self.repeats >= Some(STILL_EVALUATIONS)
    }

    pub fn note_projection(&mut self) {
        (self.repeats, self.is_projected) = (None, true);
    }
}

impl Contacts {
    pub(super) fn make_room_to_rest(&mut self, system: &System, island: &mut Island) {
        let Memory { causes, rates, gauges } = &mut self.held.memory;
        let first = gauges.len();
        for gauge in self.held.closed[island.gaps.clone()].iter().flat_map(|own| system.barriers.gauges(own.barrier)) {
            if gauges[first..].iter().all(|known| known.row != gauge.row) {
                gauges.push(gauge);
            }
        }
        let length = island.members.len() + gauges[first..].iter().map(|gauge| 3 + gauge.columns.len()).sum::<usize>();
        island.rest =
            Rest { gauges: first..gauges.len(), causes: causes.len()..causes.len() + length, ..Rest::default() };
        causes.resize(island.rest.causes.end, 0.0);
        rates.resize(island.monitors.end, 0.0);
    }

    /// If an island lies as it did, cancels its accelerations and writes its monitors' rates.
    #[inline]
    pub(super) fn recall_rest(
        &mut self,
        system: &System,
        (t, y): (f64, &[f64]),
        index: usize,
        [accelerations, monitored]: [&mut [f64]; 2],
    ) -> Recall {
        let (table, held) = (system.table, &mut self.held);
        let (island, Memory { causes, rates, gauges }) = (&mut held.islands[index], &mut held.memory);
        let members = &held.members[island.members.clone()];
        let is_steady = table.steady_mass && table.steady_friction && !system.is_constrained();
        if !is_steady || members.iter().any(|&i| y[table.coordinates + i] != 0.0) {
            island.rest.repeats = None;
            return Recall::Moving;
        }
        let (mut known, mut is_same) = (causes[island.rest.causes.clone()].iter_mut(), true);
        let mut note =
            |cause: f64| is_same &= known.next().is_some_and(|known| core::mem::replace(known, cause) == cause);
        members.iter().for_each(|&i| note(accelerations[i]));
        for gauge in &gauges[island.rest.gauges.clone()] {
            self.frame.row(system, &system.inputs(t, y), gauge).iter().for_each(|&entry| note(entry));
        }
        island.rest.repeats = island.rest.repeats.filter(|_| is_same).map(|repeats| repeats + 1);
        if island.rest.repeats.is_none() {
            return Recall::Unknown;
        }
        members.iter().for_each(|&i| accelerations[i] = 0.0);
        monitored
            .iter_mut()
            .skip(island.monitors.start)
            .zip(&rates[island.monitors.clone()])
            .for_each(|(rate, known)| *rate = *known);
        Recall::Resting
    }

    /// Call this once the forces of an island that was [`Recall::Unknown`] have been found.
    pub(super) fn note_rest(&mut self, index: usize, accelerations: &[f64]) {
        let island = self.held.islands[index].clone();
        let is_idle = self.frame.lines.iter().all(|line| line.rate == 0.0 && line.power == 0.0);
        if is_idle && self.held.members[island.members.clone()].iter().all(|&i| accelerations[i] == 0.0) {
            for monitor in island.monitors.clone() {
                self.held.memory.rates[monitor] = self.rate_of(&island, &self.held.monitors[monitor]);
            }
            self.held.islands[index].rest.repeats = Some(0);
        }
    }
}

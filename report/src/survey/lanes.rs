//! The timeline: each mode, truth value, lasting contact and slide, as it changes.

use crate::channels;
use routh::__private::erased::{Hold, Source};
use routh::__private::{SlotKind, Table};
use std::collections::BTreeMap;

/// A page keeps so many changes of all its lanes together.
const MOST_CHANGES: usize = 16_000;

/// In the order of `Hold`.
const HOLDS: [&str; 3] = ["in contact", "slipping", "on the switch"];

pub struct Lane {
    pub name: String,
    pub words: Vec<String>,
    /// Each time, and the word that holds from then on, if any does.
    pub changes: Vec<(f64, Option<usize>)>,
}

pub struct Lanes {
    table: &'static Table,
    /// Each with its channel, and whether that is a truth value.
    of_values: Vec<(usize, bool, Lane)>,
    of_holds: BTreeMap<Source, Lane>,
    holds: Vec<(Source, Hold)>,
}

impl Lane {
    /// What lasts no time leaves no trace.
    fn set(&mut self, t: f64, word: Option<usize>) {
        if self.changes.last().is_some_and(|last| last.0 == t) {
            self.changes.pop();
        }
        if self.changes.last().and_then(|last| last.1) != word {
            self.changes.push((t, word));
        }
    }
}

impl Lanes {
    pub fn new(table: &'static Table) -> Self {
        let discrete = table.columns().enumerate().filter(|own| own.1.kind != SlotKind::Number);
        let of_values = discrete.map(|(channel, slot)| {
            let lane = Lane { name: slot.name.into(), words: channels::words(slot), changes: Vec::new() };
            (channel, slot.kind == SlotKind::Truth, lane)
        });
        Self { table, of_values: of_values.collect(), of_holds: BTreeMap::new(), holds: Vec::new() }
    }

    /// The holds are in order. Of several for one source, the last counts.
    pub fn push(&mut self, t: f64, values: &[f64], holds: &[(Source, Hold)]) {
        for (channel, is_truth, lane) in &mut self.of_values {
            lane.set(
                t,
                if *is_truth { (values[*channel] > 0.5).then_some(1) } else { Some(values[*channel] as usize) },
            );
        }
        if self.holds == holds {
            return;
        }
        let ended = self.holds.iter().map(|own| (own.0, None));
        for (source, word) in ended.chain(holds.iter().map(|&(source, hold)| (source, Some(hold as usize)))) {
            let name = || source.name(self.table).into();
            let new = || Lane { name: name(), words: HOLDS.map(String::from).into(), changes: Vec::new() };
            self.of_holds.entry(source).or_insert_with(new).set(t, word);
        }
        self.holds = holds.into();
    }

    /// Where the changes are too many, those that are close together become one.
    pub fn finish(self, [start, end]: [f64; 2]) -> Vec<Lane> {
        let all = self.of_values.into_iter().map(|own| own.2).chain(self.of_holds.into_values());
        let mut lanes: Vec<Lane> = all.filter(|lane| !lane.changes.is_empty()).collect();
        let mut close = 1e-6 * (end - start);
        while lanes.iter().map(|lane| lane.changes.len()).sum::<usize>() > MOST_CHANGES && close < end - start {
            for lane in &mut lanes {
                for (t, word) in std::mem::take(&mut lane.changes) {
                    lane.set(lane.changes.last().map(|last| last.0).filter(|last| t - last < close).unwrap_or(t), word);
                }
            }
            close *= 2.0;
        }
        lanes
    }
}

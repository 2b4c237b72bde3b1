//! Reads all that pictures show of one moment.

use super::rows::Rank;
use crate::channels::{self, ENERGIES};
use crate::picture::Cast;
use crate::scene::Staging;
use routh::__private::erased::{Checkpoint, Hold, Reader, Recipe, Record, Source, Totals};
use routh::Ledger;
use std::ops::Range;

#[derive(Default)]
pub struct Sample {
    pub t: f64,
    pub rank: Rank,
    /// The channels, and then the frame.
    pub values: Vec<f64>,
    pub holds: Vec<(Source, Hold)>,
}

impl Sample {
    /// Allocates nothing once it has been filled.
    pub fn copy(&mut self, other: &Self) {
        (self.t, self.rank) = (other.t, other.rank);
        self.values.clone_from(&other.values);
        self.holds.clone_from(&other.holds);
    }
}

pub struct Probe<'a> {
    reader: Reader<'a>,
    params: &'a [f64],
    staging: &'a Staging,
    initial_energy: f64,
    outputs: Range<usize>,
    /// Empty if the model has no energy.
    energies: Range<usize>,
    figures: Range<usize>,
    /// The number of a sample's values.
    pub width: usize,
    /// Where the outputs are among them, and the figures' geometry.
    pub unwatched: [Vec<usize>; 2],
}

impl<'a> Probe<'a> {
    pub fn new(record: &'a Record, recipe: &'a Recipe, staging: &'a Staging, cast: &Cast) -> Self {
        let table = record.table();
        let outputs = table.variables.len()..table.variables.len() + table.outputs.len();
        let energies = outputs.end..channels::all(table).count();
        let figures = energies.end..energies.end + cast.length;
        let geometry = (0..cast.figures.len()).flat_map(|figure| cast.geometry(figure)).map(|own| figures.start + own);
        Self {
            reader: Reader::new(record),
            params: &recipe.params,
            staging,
            initial_energy: Ledger::of(record).initial,
            unwatched: [outputs.clone().collect(), geometry.collect()],
            width: figures.end + if staging.has_view() { 4 } else { 0 },
            outputs,
            energies,
            figures,
        }
    }

    /// Reads a checkpoint, where the ledger is known. It may be given other values for all that does not move.
    pub fn read(&mut self, checkpoint: &Checkpoint<'_>, held: Option<&[f64]>, sample: &mut Sample) {
        self.reader.stand_at(checkpoint);
        if let Some(held) = held {
            self.reader
                .suppose(checkpoint.time, &[&checkpoint.values[..checkpoint.values.len() - held.len()], held].concat());
        }
        self.observe(checkpoint.time, sample);
        sample.holds.clear();
        sample.holds.extend(self.reader.holds());
        sample.holds.sort_unstable();
        if let [_, _, total, ledger @ ..] = &mut sample.values[self.energies.clone()] {
            let totals @ Totals { work, dissipated, impact_loss, switched } = checkpoint.totals;
            ledger.copy_from_slice(&[
                work,
                dissipated,
                impact_loss,
                switched,
                *total - self.initial_energy - totals.net(),
            ]);
        }
    }

    /// Reads a time between two samples that have no event between them.
    ///
    /// The record has the ledger only at the ends of steps. Within one, the change of the energy is known, and what a straight
    /// line misses of it goes to the work and the dissipation by their sizes. That is exact where a model has only one of them.
    pub fn read_between(&mut self, t: f64, [from, to]: [&Sample; 2], sample: &mut Sample) {
        sample.copy(from);
        if !self.glance(t, sample) {
            return;
        }
        let ledger = |sample: &Sample| <[f64; ENERGIES.len()]>::try_from(&sample.values[self.energies.clone()]);
        let (Ok(first), Ok(last)) = (ledger(from), ledger(to)) else { return };
        let [_, _, total, work, dissipated, _, _, residual] = &mut sample.values[self.energies.clone()] else { return };
        let share = (t - from.t) / (to.t - from.t);
        let [.., worked, lost, _, _, erred]: [f64; ENERGIES.len()] =
            std::array::from_fn(|i| share * (last[i] - first[i]));
        let missed = *total - first[2] - (worked - lost + erred);
        let each = if worked == 0.0 && lost == 0.0 { 0.0 } else { missed / (worked.abs() + lost.abs()) };
        *work += worked + each * worked.abs();
        *dissipated += lost - each * lost.abs();
        *residual += erred;
    }

    /// Reads all but the ledger's sums, if the time is in the run.
    pub fn glance(&mut self, t: f64, sample: &mut Sample) -> bool {
        self.reader.seek(t).map(|()| self.observe(t, sample)).is_ok()
    }

    fn observe(&mut self, t: f64, sample: &mut Sample) {
        (sample.t, sample.rank) = (t, Rank::Plain);
        sample.values.resize(self.width, 0.0);
        let (channels, frame) = sample.values.split_at_mut(self.figures.start);
        let (figures, view) = frame.split_at_mut(self.figures.len());
        channels[..self.outputs.start].copy_from_slice(self.reader.variables());
        self.reader.observe(&mut channels[self.outputs.clone()], figures);
        if let [kinetic, potential, total, ..] = &mut channels[self.energies.clone()] {
            let energy = self.reader.energy();
            (*kinetic, *potential, *total) = (energy.kinetic, energy.potential, energy.total());
        }
        if let Some(corners) = self.staging.corners(self.params, t, self.reader.variables()) {
            view.copy_from_slice(corners.as_flattened());
        }
    }
}

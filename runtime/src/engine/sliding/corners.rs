//! The flow on each side of the sliding surfaces, and the weights that keep the motion on them.

use super::blend::{Blend, Order, Slide};
use crate::engine::contact::Contacts;
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::math::larger;
use alloc::vec::Vec;

/// What is left of a cancellation is zero if it is under this share of its terms, so what sticks stands exactly still.
const RESIDUE: f64 = 32.0 * f64::EPSILON;

/// The places of a switch's three numbers in the output of the `Rates` kernel.
pub const RATE: usize = 0;
pub const DRIFT: usize = 1;
pub const BEND: usize = 2;

impl Order {
    /// The place of the rate that is kept at zero.
    pub fn place(self) -> usize {
        if self == Self::First { RATE } else { BEND }
    }
}

/// Some numbers for each corner.
#[derive(Clone, Default)]
pub struct Sheet {
    numbers: Vec<f64>,
    width: usize,
}

impl Sheet {
    fn shape(&mut self, corners: usize, width: usize) {
        self.width = width;
        self.numbers.resize(corners * width, 0.0);
    }

    pub fn corner(&self, corner: usize) -> &[f64] {
        &self.numbers[corner * self.width..][..self.width]
    }

    fn corner_mut(&mut self, corner: usize) -> &mut [f64] {
        &mut self.numbers[corner * self.width..][..self.width]
    }

    /// An entry below every surface.
    pub fn base(&self, entry: usize) -> f64 {
        self.numbers[entry]
    }

    /// What crossing a slide's surface adds to an entry.
    pub fn jump(&self, slide: usize, entry: usize) -> f64 {
        self.numbers[(slide + 1) * self.width + entry] - self.numbers[entry]
    }

    pub fn jumps(&self, entry: usize) -> impl Iterator<Item = f64> + Clone {
        self.numbers[entry..].iter().step_by(self.width).skip(1).map(move |above| above - self.numbers[entry])
    }

    /// The base of an entry, and then its jumps.
    pub fn terms(&self, entry: usize) -> impl Iterator<Item = f64> + Clone {
        [self.base(entry)].into_iter().chain(self.jumps(entry))
    }

    pub fn size(&self, entry: usize) -> f64 {
        self.terms(entry).map(f64::abs).sum()
    }

    pub fn blended(&self, slides: &[Slide], entry: usize) -> f64 {
        let (mut sum, mut size) = (self.base(entry), 0.0);
        for (jump, slide) in self.jumps(entry).zip(slides) {
            (sum, size) = (sum + slide.weight * jump, size + jump.abs());
        }
        if sum.abs() <= RESIDUE * size { 0.0 } else { sum }
    }
}

#[derive(Clone, Default)]
pub struct Corners {
    /// The flow and the arguments' rates, without the contact forces and with them.
    pub free: Sheet,
    pub bound: Sheet,
    pub free_rates: Sheet,
    pub rates: Sheet,
    /// The held values of the corner at hand.
    pub held: Vec<f64>,
    /// After [`Self::cancel`], a change of each weight.
    pub changes: Vec<f64>,
    solved: Vec<usize>,
    matrix: Vec<f64>,
}

impl Corners {
    pub fn reserve(&mut self, system: &System, slides: usize) {
        let width = Contacts::first_impulse(system).max(3 * system.table.switches.len());
        for sheet in [&mut self.free, &mut self.bound, &mut self.free_rates, &mut self.rates] {
            sheet.numbers.reserve((slides + 1) * width);
        }
        self.held.reserve(system.held.len());
        self.changes.reserve(slides);
        self.solved.reserve(slides);
        self.matrix.reserve(slides * (slides + 1));
    }

    pub fn evaluate(&mut self, system: &System, blend: &Blend, contacts: Option<&mut Contacts>, t: f64, y: &[f64]) {
        let (table, corners, length) = (system.table, blend.slides.len() + 1, system.flow_length());
        let (n, mut contacts) = (table.coordinates, contacts.filter(|contacts| !contacts.closed().is_empty()));
        self.free.shape(corners, length);
        self.bound.shape(corners, Contacts::first_impulse(system));
        [&mut self.free_rates, &mut self.rates]
            .into_iter()
            .for_each(|sheet| sheet.shape(corners, 3 * table.switches.len()));
        self.held.clone_from(&system.held);
        for corner in 0..corners {
            blend.write_corner(corner, &mut self.held[table.first_switch..]);
            let inputs = Inputs { held: &self.held, ..system.inputs(t, y) };
            let (free, bound) = (self.free.corner_mut(corner), self.bound.corner_mut(corner));
            (system.kernels.flow)(&inputs, free);
            (system.kernels.rates)(&Inputs { extra: &free[n..2 * n], ..inputs }, self.free_rates.corner_mut(corner));
            bound[..length].copy_from_slice(free);
            if let Some(contacts) = &mut contacts {
                contacts.constrain(system, t, y, bound);
                (system.kernels.rates)(&Inputs { extra: &bound[n..2 * n], ..inputs }, self.rates.corner_mut(corner));
            } else {
                self.rates.corner_mut(corner).copy_from_slice(self.free_rates.corner(corner));
            }
        }
    }

    /// The size of what cancels in one of the rates.
    pub fn size(&self, entry: usize) -> f64 {
        larger(self.rates.size(entry), self.free_rates.size(entry))
    }

    /// Gives the slides the weights that keep their arguments still.
    pub fn weigh(&mut self, slides: &mut [Slide]) {
        self.cancel(slides, |own, slide| own.rates.blended(slides, slides[slide].entry()));
        slides.iter_mut().zip(&self.changes).for_each(|(slide, change)| slide.weight += change);
    }

    /// Finds the changes of the weights that would take an excess out of each slide's rate.
    pub fn cancel(&mut self, slides: &[Slide], excess: impl Fn(&Self, usize) -> f64) {
        self.cancel_with(slides, |own, row, column| own.rates.jump(column, slides[row].entry()), excess);
    }

    /// Likewise, given the slope of each slide's rate by each weight. This is Gauss's elimination, with the rows rescaled.
    pub fn cancel_with(
        &mut self,
        slides: &[Slide],
        slope: impl Fn(&Self, usize, usize) -> f64,
        excess: impl Fn(&Self, usize) -> f64,
    ) {
        self.solved.clear();
        self.solved.extend((0..slides.len()).filter(|&slide| slides[slide].is_solved));
        let (mut matrix, size, width) = (core::mem::take(&mut self.matrix), self.solved.len(), self.solved.len() + 1);
        matrix.clear();
        for &row in &self.solved {
            let scale = 1.0 / larger(self.size(slides[row].entry()), f64::MIN_POSITIVE);
            matrix.extend(self.solved.iter().map(|&column| scale * slope(self, row, column)));
            matrix.push(-scale * excess(self, row));
        }
        for k in 0..size {
            let height = |row: usize| matrix[row * width + k].abs();
            let best = (k..size).fold(k, |best, row| if height(row) > height(best) { row } else { best });
            (k..width).for_each(|column| matrix.swap(k * width + column, best * width + column));
            let (done, rest) = matrix.split_at_mut((k + 1) * width);
            let pivot = &done[k * width + k..];
            for row in rest.chunks_exact_mut(width).filter(|row| row[k] != 0.0) {
                let factor = row[k] / pivot[0];
                row[k..].iter_mut().zip(pivot).for_each(|(entry, above)| *entry -= factor * above);
            }
        }
        self.changes.clear();
        self.changes.resize(slides.len(), 0.0);
        for k in (0..size).rev() {
            let row = &matrix[k * width..][..width];
            let known: f64 = (k + 1..size).map(|column| row[column] * self.changes[self.solved[column]]).sum();
            // Where the two sides are the same, any weight serves.
            self.changes[self.solved[k]] = if row[k].abs() <= RESIDUE { 0.0 } else { (row[size] - known) / row[k] };
        }
        self.matrix = matrix;
    }

    /// Writes the flow of the sliding motion, without the contact forces.
    pub fn write_flow(&self, slides: &[Slide], flow: &mut [f64]) {
        flow[..self.free.width].iter_mut().enumerate().for_each(|(i, rate)| *rate = self.free.blended(slides, i));
    }

    /// Makes [`System::flow`] that of the sliding motion at this state, which must be the one evaluated.
    pub fn publish(&self, system: &mut System, t: f64, y: &[f64]) {
        let mut offset = core::mem::take(&mut system.offset);
        offset.clear();
        if !system.blend.is_empty() {
            offset.resize(system.flow_length(), 0.0);
            (system.kernels.flow)(&system.inputs(t, y), &mut offset);
            offset.iter_mut().enumerate().for_each(|(i, own)| *own = self.free.blended(&system.blend.slides, i) - *own);
        }
        system.offset = offset;
    }
}

impl Slide {
    /// Where the rate that it keeps at zero is among the arguments' rates.
    pub fn entry(&self) -> usize {
        3 * self.switch + self.order.place()
    }
}

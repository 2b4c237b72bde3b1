//! The derivative of the rates by the moving variables.

use crate::engine::field::Motion;
use crate::engine::integrator::{Field, LOCAL_SHARE, Request};
use crate::engine::system::System;
use crate::kernel::{Function, Inputs};
use crate::math::{exp, larger, ln};
use crate::scalar::{Dual, Scalar};
use alloc::vec::Vec;

/// A difference is taken over this share of a variable's size, which balances its rounding against its curvature.
pub const NUDGE: f64 = 3e-8;

/// The exact Jacobian is taken no further from the start than this share of each variable's size.
const LONGEST_LEAD: f64 = 2e-9;

/// Power iteration takes so many turns to forget its start, and then so many that count.
const TURNS: [usize; 2] = [8, 16];

#[derive(Clone, Default)]
pub struct Jacobian {
    /// The flow on dual numbers. With none, differences serve.
    exact: Option<Function<Dual>>,
    /// A row for each integrated variable, and a column for each moving one.
    entries: Vec<f64>,
    pub columns: usize,
    /// The inputs and outputs of the exact flow, and room for a point and its rates.
    duals: Vec<Dual>,
    scratch: Vec<f64>,
}

impl Jacobian {
    pub fn new(exact: Option<Function<Dual>>, columns: usize) -> Self {
        Self { exact, columns, ..Self::default() }
    }

    pub fn reserve(&mut self, system: &System, variables: usize) {
        self.entries.reserve(variables * self.columns);
        self.duals.reserve(self.columns + system.held.len() + system.prepared.len() + variables);
        self.scratch.reserve(2 * variables);
    }

    /// Room for a row for each moving variable, which the caller fills.
    pub fn square_entries(&mut self) -> &mut [f64] {
        self.entries.resize(self.columns * self.columns, 0.0);
        &mut self.entries
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.columns..][..self.columns]
    }

    /// Moves to the start of a step of about this length, which has these rates.
    ///
    /// The forces of closed gaps and the weights of slides are solved for outside the kernels, so their derivatives are
    /// differences. So are those of a term that has none there, as a root has none at zero.
    pub fn update(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, rates: &[f64], step: f64) {
        self.entries.resize(rates.len() * self.columns, 0.0);
        if let Some(flow) = self.exact.filter(|_| !motion.is_held()) {
            self.differentiate(flow, &motion.world.system, request, rates, step);
            if self.entries.iter().all(|entry| entry.is_finite()) {
                return;
            }
        }
        self.take_differences(motion, request, rates, step);
    }

    /// The derivative is taken an allowed error ahead. A root's is boundless near zero, but holds for no distance there, and
    /// would pass for a stiffness that hides any error.
    fn differentiate(
        &mut self,
        flow: Function<Dual>,
        system: &System,
        request: &Request<'_>,
        rates: &[f64],
        step: f64,
    ) {
        let constants = request.y[..self.columns].iter().chain(&system.held).chain(&system.prepared).chain(request.y);
        self.duals.clear();
        self.duals.extend(constants.map(|&value| Dual::constant(value)));
        let (y, rest) = self.duals.split_at_mut(self.columns);
        let lead = (LOCAL_SHARE * request.tolerance).min(LONGEST_LEAD);
        for ((own, &scale), &rate) in y.iter_mut().zip(request.scales).zip(rates) {
            own.value += if scale > 0.0 { (lead * scale).copysign(rate) } else { lead * step * rate };
        }
        let (held, rest) = rest.split_at_mut(system.held.len());
        let (prepared, rates) = rest.split_at_mut(system.prepared.len());
        for column in 0..self.columns {
            y[column].slopes = [1.0];
            flow(&Inputs { t: Dual::constant(request.t), y, held, prepared, extra: &[], group: 0 }, rates);
            y[column].slopes = [0.0];
            for (row, rate) in rates.iter().enumerate() {
                self.entries[row * self.columns + column] = rate.slopes[0];
            }
        }
    }

    fn take_differences(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, rates: &[f64], step: f64) {
        self.scratch.clear();
        self.scratch.extend(request.y.iter().chain(rates));
        let (point, nudged) = self.scratch.split_at_mut(rates.len());
        for (column, &value) in request.y[..self.columns].iter().enumerate() {
            let size = larger(request.scales[column], value.abs());
            point[column] = value + NUDGE * if size > 0.0 { size } else { step * rates[column].abs() };
            motion.rates(request.t, point, nudged);
            let nudge = core::mem::replace(&mut point[column], value) - value;
            for (row, (after, before)) in nudged.iter().zip(rates).enumerate() {
                let slope = (after - before) / nudge;
                self.entries[row * self.columns + column] = if slope.is_finite() { slope } else { 0.0 };
            }
        }
    }

    /// About the largest magnitude of an eigenvalue.
    pub fn fastest_rate(&mut self) -> f64 {
        let Self { entries, columns, scratch, .. } = self;
        scratch.resize(2 * *columns, 0.0);
        spectral_radius(scratch, |vector, image| {
            for (image, row) in image.iter_mut().zip(entries.chunks_exact(vector.len().max(1))) {
                *image = crate::linear::dot(row, vector);
            }
        })
    }
}

/// The mean growth of a vector under a linear map. `room` holds two vectors.
pub fn spectral_radius(room: &mut [f64], mut map: impl FnMut(&[f64], &mut [f64])) -> f64 {
    let ((vector, image), mut total) = (room.split_at_mut(room.len() / 2), 0.0);
    // Any start will do that shares no symmetry with the model.
    vector.iter_mut().zip(1u32..).for_each(|(entry, i)| *entry = crate::math::sin(f64::from(i * i)));
    for turn in 0..TURNS[0] + TURNS[1] {
        map(vector, image);
        let growth = image.iter().fold(0.0, |most, entry| larger(most, entry.abs()));
        if !(growth > 0.0 && growth.is_finite()) {
            return 0.0;
        }
        vector.iter_mut().zip(&*image).for_each(|(entry, image)| *entry = image / growth);
        total += if turn < TURNS[0] { 0.0 } else { ln(growth) };
    }
    exp(total / TURNS[1] as f64)
}

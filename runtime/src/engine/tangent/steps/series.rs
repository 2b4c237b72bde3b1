//! A step by the Taylor series of the motion and its slopes.

use super::Stepper;
use super::single::Sheet;
use crate::cpu::{Cpu, Task, dispatch};
use crate::engine::integrator::{HIGHEST_ORDER, INVERSES, Layout};
use crate::engine::tangent::mechanics::Mechanics;
use crate::engine::tangent::point::{At, Slopes};
use crate::kernel::Inputs;
use crate::math::larger;
use crate::scalar::{Dual, Jet, Scalar};
use crate::table::Table;
use alloc::vec::Vec;

/// Each term is about a quarter of the one before, so the first that is left out is this share of the last but one.
const OMITTED_SHARE: f64 = 1.0 / 16.0;

/// The series at one point.
#[derive(Clone, Default)]
pub struct Series {
    origin: Vec<Jet>,
    /// For a strand of one direction, the origin and then the prepared values.
    single: Vec<Dual>,
    /// Row k has the k-th coefficient of each rate, and of each other factor.
    rows: Vec<Jet>,
    sheet: Option<Sheet>,
    is_single: bool,
    order: usize,
    unit: f64,
}

impl Series {
    pub fn expand(&mut self, mechanics: &Mechanics, at: At<'_>, is_single: bool, order: usize, unit: f64) {
        let (layout, kernels) = (Layout::of(mechanics.table), &mechanics.kernels);
        (self.is_single, self.order, self.unit) = (is_single, order, unit);
        self.origin.resize(layout.origin, Jet::ZERO);
        (kernels.origin)(&at.inputs(), &mut self.origin);
        if is_single {
            let first = |own: &Jet| Dual { value: own.value, slopes: [own.slopes[0]] };
            self.single.clear();
            self.single.extend(self.origin.iter().chain(&at.constants.prepared).map(first));
            let (held, prepared) = self.single.split_at(layout.origin);
            let inputs = Inputs { t: Dual::constant(unit), y: &[], held, prepared, extra: &[], group: order };
            (kernels.expand_one)(&inputs, self.sheet.get_or_insert_with(|| Sheet::new(layout)));
        } else {
            let inputs = Inputs { t: Jet::constant(unit), held: &self.origin, group: order, ..at.inputs() };
            self.rows.resize(self.rows.len().max(order * layout.wide_row), Jet::ZERO);
            (kernels.expand)(&inputs, &mut self.rows);
        }
    }

    /// Writes the values of the rates' coefficients, to rows of this length.
    pub fn write_values(&self, layout: Layout, rows: &mut [f64]) {
        fn write<const N: usize>(own: &[Dual<N>], layout: Layout, order: usize, rows: &mut [f64]) {
            for (row, own) in rows.chunks_exact_mut(layout.row).zip(own.chunks_exact(layout.wide_row)).take(order) {
                row[..layout.rates].iter_mut().zip(own).for_each(|(value, own)| *value = own.value);
            }
        }
        match self.sheet.as_ref().filter(|_| self.is_single) {
            Some(sheet) => write(&sheet.rows, layout, self.order, rows),
            None => write(&self.rows, layout, self.order, rows),
        }
    }
}

impl Stepper {
    /// Goes along the series that was last expanded.
    pub fn sum_series(&mut self, table: &Table, start: &[Jet], length: f64) {
        let Self { end, errors, series: Series { rows, sheet, is_single, order, unit, .. }, .. } = self;
        let (width, is_exact) = (Layout::of(table).wide_row, table.expansion.is_some_and(|own| own.degree.is_some()));
        let (mut weights, mut power) = ([0.0; HIGHEST_ORDER], length);
        for k in 0..*order {
            (weights[k], power) = (power * INVERSES[k + 1], power * (length / *unit));
        }
        let (weights, share) = (&weights[..*order], if is_exact { 0.0 } else { OMITTED_SHARE });
        match sheet.as_ref().filter(|_| *is_single) {
            Some(sheet) => dispatch(Sum { rows: &sheet.rows, width, weights, share, start, end, errors }),
            None => dispatch(Sum { rows, width, weights, share, start, end, errors }),
        }
    }
}

struct Sum<'a, const N: usize> {
    rows: &'a [Dual<N>],
    width: usize,
    weights: &'a [f64],
    /// That of the last two terms which stands for the error.
    share: f64,
    start: &'a [Jet],
    end: &'a mut [Jet],
    errors: &'a mut [Slopes],
}

impl<const N: usize> Task for Sum<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let Self { rows, width, weights, share, start, end, errors } = self;
        let (last, before) = (weights.len() - 1, weights.len().saturating_sub(2));
        for (i, (end, error)) in end.iter_mut().zip(errors).enumerate() {
            let terms = weights.iter().enumerate();
            let sum = terms.rfold(Dual::ZERO, |sum, (k, &weight)| rows[k * width + i].scaled_add::<C>(weight, sum));
            let size = |k: usize, lane: usize| (weights[k] * rows[k * width + i].slopes[lane]).abs();
            *end = start[i] + Jet::new(sum.value, |lane| if lane < N { sum.slopes[lane] } else { 0.0 });
            *error =
                Jet::new(0.0, |lane| if lane < N { share * larger(size(before, lane), size(last, lane)) } else { 0.0 })
                    .slopes;
        }
    }
}

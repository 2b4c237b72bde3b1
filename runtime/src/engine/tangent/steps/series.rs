//! A step by the Taylor series of the motion and its slopes.

use super::Stepper;
use crate::cpu::{Cpu, Task, dispatch};
use crate::engine::integrator::{INVERSES, Layout};
use crate::engine::tangent::mechanics::Mechanics;
use crate::engine::tangent::point::At;
use crate::kernel::Inputs;
use crate::scalar::{Jet, SLOPES, Scalar};

impl Stepper {
    pub(super) fn by_series(&mut self, mechanics: &Mechanics, at: At<'_>, order: usize, length: f64) {
        let (table, layout) = (mechanics.table, Layout::of(mechanics.table));
        for (list, needed) in [(&mut self.scratch, layout.origin), (&mut self.rows, order * layout.wide_row)] {
            list.resize(list.len().max(needed), Jet::ZERO);
        }
        (mechanics.kernels.origin)(&at.inputs(), &mut self.scratch);
        let inputs = Inputs { t: Jet::constant(length), held: &self.scratch, group: order, ..at.inputs() };
        (mechanics.kernels.expand)(&inputs, &mut self.rows);
        let is_exact = table.expansion.is_some_and(|own| own.degree.is_some());
        dispatch(Sum { stepper: self, start: at.y, width: layout.wide_row, order, length, is_exact });
    }
}

/// Row k has the k-th coefficient of each rate, with the step as the unit of time. The last two terms stand for the error.
struct Sum<'a> {
    stepper: &'a mut Stepper,
    start: &'a [Jet],
    width: usize,
    order: usize,
    length: f64,
    is_exact: bool,
}

impl Task for Sum<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let Self { stepper: Stepper { end, errors, rows, .. }, start, width, order, length, is_exact } = self;
        for (i, (end, error)) in end.iter_mut().zip(errors).enumerate() {
            let term = |k: usize| rows[k * width + i].scaled(length * INVERSES[k + 1]);
            *end = start[i] + (0..order).rfold(Jet::ZERO, |sum, k| sum + term(k));
            *error = [0.0; SLOPES];
            if !is_exact {
                let (before, last) = (term(order - 2), term(order - 1));
                *error = core::array::from_fn(|lane| {
                    crate::math::larger(before.slopes[lane].abs(), last.slopes[lane].abs())
                });
            }
        }
    }
}

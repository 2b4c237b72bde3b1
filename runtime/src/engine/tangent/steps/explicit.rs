//! A step by Dormand and Prince's method of order 8.

use super::{Course, Stepper};
use crate::cpu::{Cpu, Task, dispatch};
use crate::engine::integrator::dormand_prince::{END, ERROR_3, ERROR_5, NODES, STAGES, WEIGHTS};
use crate::engine::tangent::point::At;
use crate::math::sqrt;
use crate::scalar::{Jet, Scalar};

impl Stepper {
    pub(super) fn by_stages(&mut self, course: &mut Course<'_>, at: At<'_>, length: f64) {
        let table = course.mechanics.table;
        for (list, needed) in [(&mut self.scratch, table.flow_length()), (&mut self.rows, END * table.moving)] {
            list.resize(list.len().max(needed), Jet::ZERO);
        }
        dispatch(Stages { stepper: self, course, at, length });
    }
}

struct Stages<'a, 'b> {
    stepper: &'a mut Stepper,
    course: &'a mut Course<'b>,
    at: At<'a>,
    length: f64,
}

impl Task for Stages<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let Self { stepper: Stepper { end, errors, rows, scratch, .. }, course, at, length } = self;
        // For each variable its first rate, and then each later one less the first, so that a constant rate is exact.
        let rates = &mut rows.as_chunks_mut::<END>().0[..end.len()];
        end.copy_from_slice(at.y);
        macro_rules! stages {
            ($($stage:literal)*) => {$(
                let t = Jet::constant(at.t.value + NODES[$stage] * length);
                course.mechanics.flow(course.regime, At { t, y: end, ..at }, scratch);
                for (i, own) in rates.iter_mut().enumerate() {
                    own[$stage] = if $stage == 0 { scratch[i] } else { scratch[i] - own[0] };
                    let mean = add_terms::<C>(own[0].scaled(NODES[$stage + 1]), &WEIGHTS[$stage + 1], own, $stage);
                    end[i] = mean.scaled_add::<C>(length, at.y[i]);
                }
            )*};
        }
        stages!(0 1 2 3 4 5 6 7 8 9 10 11);
        for (error, own) in errors.iter_mut().zip(&*rates) {
            let (fifth, third) =
                (add_terms::<C>(Jet::ZERO, &ERROR_5, own, END - 1), add_terms::<C>(Jet::ZERO, &ERROR_3, own, END - 1));
            *error = core::array::from_fn(|lane| {
                let ratio = third.slopes[lane] / (fifth.slopes[lane].abs() + f64::MIN_POSITIVE);
                length * fifth.slopes[lane] / sqrt(1.0 + 0.01 * ratio * ratio)
            });
        }
    }
}

/// Adds weights[j] · rates[j] for 1 ≤ j ≤ `last`. The weights are constants, so the zeros among them cost nothing.
#[inline(always)]
fn add_terms<C: Cpu>(mut sum: Jet, weights: &[f64; STAGES], rates: &[Jet; END], last: usize) -> Jet {
    macro_rules! terms {
        ($($j:literal)*) => {$(
            if $j <= last && weights[$j] != 0.0 {
                sum = rates[$j].scaled_add::<C>(weights[$j], sum);
            }
        )*};
    }
    terms!(1 2 3 4 5 6 7 8 9 10 11);
    sum
}

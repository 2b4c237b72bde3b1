//! Runs a model's recurrence with one slope. This is compiled for each model whose derivatives are asked for.
//!
//! One slope fills no vector, so the slopes are laid out as the run lays out its values, with several histories to a vector.

use crate::Model;
use crate::cpu::{Cpu, Task, dispatch};
use crate::engine::integrator::{Expand, HIGHEST_ORDER, INVERSES, LANES, Layout, MOST_HISTORIES, Rows, keep_apart};
use crate::kernel::{Inputs, Kernel};
use crate::scalar::{Dual, Scalar};
use alloc::{vec, vec::Vec};
use core::marker::PhantomData;

/// Fills the rows, given the origin in `held`, the unit of time in `t` and the order in `group`.
pub type Expander = fn(&Inputs<'_, Dual>, &mut Sheet);

#[derive(Clone)]
pub struct Sheet {
    /// Row k has the k-th coefficient of each rate, and of each other factor.
    pub rows: Vec<Dual>,
    /// The values of the histories' factors, their slopes, and the three sums of one order.
    tables: [Rows; 3],
}

impl Sheet {
    pub fn new(layout: Layout) -> Self {
        let tables = [HIGHEST_ORDER * layout.row, HIGHEST_ORDER * layout.row, 3 * layout.histories].map(Rows::new);
        Self { rows: vec![Dual::ZERO; HIGHEST_ORDER * layout.wide_row], tables }
    }
}

pub fn expander<M: Model>() -> Expander {
    |inputs, sheet| dispatch(Unfold::<M> { inputs, sheet, model: PhantomData })
}

struct Unfold<'a, M> {
    inputs: &'a Inputs<'a, Dual>,
    sheet: &'a mut Sheet,
    model: PhantomData<M>,
}

impl<M: Model> Task for Unfold<'_, M> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        if const { M::TABLE.expansion.is_some() } {
            let [values, slopes, sums] = self.sheet.tables.each_mut().map(Rows::get);
            unfold::<M, C>(self.inputs, &mut self.sheet.rows, values, slopes, sums);
        }
    }
}

#[inline(always)]
fn unfold<M: Model, C: Cpu>(
    inputs: &Inputs<'_, Dual>,
    rows: &mut [Dual],
    values: &mut [f64],
    slopes: &mut [f64],
    sums: &mut [f64],
) {
    let Layout { rates, row, wide_row, origin, histories, .. } = const { Layout::of(M::TABLE) };
    let (origin, prepared, unit) = (&inputs.held[..origin], &inputs.prepared[..M::TABLE.prepared], inputs.t.value);
    let (extra, sums) = (&mut [Dual::ZERO; LANES + MOST_HISTORIES], &mut sums[..3 * histories]);
    rows[..rates].copy_from_slice(&origin[..rates]);
    for k in 1..inputs.group.min(HIGHEST_ORDER) {
        let numbers = [unit * INVERSES[k], if k == 1 { unit } else { 0.0 }, k as f64, INVERSES[k]];
        extra[..LANES].copy_from_slice(&numbers.map(Dual::constant));

        // The slope of Σ aⱼbₖ₋ⱼ is Σ δaⱼbₖ₋ⱼ + Σ aⱼδbₖ₋ⱼ. Through memory, the optimizer keeps each sum in its own lanes.
        Expand::<M, false>::write_histories::<f64, C>([values, values], k, sums);
        Expand::<M, false>::write_histories::<f64, C>([slopes, values], k, &mut sums[histories..]);
        Expand::<M, false>::write_histories::<f64, C>([values, slopes], k, &mut sums[2 * histories..]);
        keep_apart();
        for i in 0..Expand::<M, false>::PAIRS.len() {
            extra[LANES + i] = Dual { value: sums[i], slopes: [sums[histories + i] + sums[2 * histories + i]] };
        }

        let (done, next) = rows[..(k + 1) * wide_row].split_at_mut(k * wide_row);
        let inputs = Inputs { t: inputs.t, y: &done[(k - 1) * wide_row..], held: origin, prepared, extra, group: 0 };
        M::Recurrence::eval::<Dual, C>(&inputs, next);
        let (values, slopes) = (&mut values[k * row..][..row], &mut slopes[k * row..][..row]);
        for (i, pair) in Expand::<M, false>::PAIRS.iter().enumerate() {
            for (factor, place) in [(pair[0], wide_row + i), (pair[1], wide_row + histories + i)] {
                Dual { value: values[place], slopes: [slopes[place]] } = next[usize::from(factor)];
            }
        }
    }
}

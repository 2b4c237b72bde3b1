//! Runs a model's recurrence, order by order. This is compiled for each model, with its sizes as constants.
//!
//! Row k holds the k-th coefficient of each rate, then of the first factor of each history, then of the second.

use super::path::{LANES, MOST_TERMS};
use crate::Model;
use crate::cpu::Cpu;
use crate::kernel::{Inputs, Kernel};
use crate::scalar::Scalar;
use crate::table::Table;
use core::marker::PhantomData;

pub const HIGHEST_ORDER: usize = MOST_TERMS - 1;

/// The compiler gives no model more.
const MOST_HISTORIES: usize = 128;

/// 1/k for each order.
pub const INVERSES: [f64; HIGHEST_ORDER + 1] = {
    let (mut inverses, mut k) = ([0.0; HIGHEST_ORDER + 1], 1);
    while k <= HIGHEST_ORDER {
        inverses[k] = 1.0 / k as f64;
        k += 1;
    }
    inverses
};

/// The lengths of a model's lists, in whole sets.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub rates: usize,
    histories: usize,
    pub row: usize,
    /// What the `Origin` kernel writes: the rates, then the kept values.
    pub origin: usize,
}

impl Layout {
    pub const fn of(table: &Table) -> Self {
        let Some(own) = table.expansion else { return Self { rates: 0, histories: 0, row: 0, origin: 0 } };
        let rates = (table.moving + table.powers.len()).next_multiple_of(LANES);
        let histories = own.histories.next_multiple_of(LANES);
        Self { rates, histories, row: rates + 2 * histories, origin: rates + own.kept.next_multiple_of(LANES) }
    }
}

/// Fills rows 1 up to `group`, not included, given the origin in `held` and the unit of time in `t`. `IS_WIDE` says that each
/// number is a vector already.
pub struct Expand<M, const IS_WIDE: bool>(PhantomData<M>);

impl<M: Model, const IS_WIDE: bool> Kernel for Expand<M, IS_WIDE> {
    #[inline(always)]
    fn eval<S: Scalar, C: Cpu>(inputs: &Inputs<'_, S>, rows: &mut [S]) {
        if const { M::TABLE.expansion.is_none() } {
            return;
        }
        let (Layout { rates, row, origin, .. }, unit, zero) = (Self::LAYOUT, inputs.t, S::constant(0.0));
        let (origin, prepared) = (&inputs.held[..origin], &inputs.prepared[..M::TABLE.prepared]);
        let mut extra = [zero; LANES + MOST_HISTORIES];
        rows[..rates].copy_from_slice(&origin[..rates]);
        for k in 1..inputs.group.min(HIGHEST_ORDER) {
            let (done, next) = rows[..(k + 1) * row].split_at_mut(k * row);
            let inverse = S::constant(INVERSES[k]);
            (extra[0], extra[1]) = (unit * inverse, if k == 1 { unit } else { zero });
            (extra[2], extra[3]) = (S::constant(k as f64), inverse);
            Self::write_histories::<S, C>(&done[row..], &mut extra[LANES..]);
            let y = &done[(k - 1) * row..];
            M::Recurrence::eval::<S, C>(&Inputs { t: unit, y, held: origin, prepared, extra: &extra, group: 0 }, next);
        }
    }
}

impl<M: Model, const IS_WIDE: bool> Expand<M, IS_WIDE> {
    const LAYOUT: Layout = Layout::of(M::TABLE);
    const COUNT: usize = match M::TABLE.expansion {
        Some(expansion) if IS_WIDE => expansion.histories,
        _ => Self::LAYOUT.histories,
    };
    /// So many sums stay in registers.
    const BLOCK: usize = if IS_WIDE { 4 } else { 32 };

    #[inline(always)]
    fn write_histories<S: Scalar, C: Cpu>(rows: &[S], sums: &mut [S]) {
        let mut first = 0;
        macro_rules! blocks {
            ($($size:literal)*) => {$(
                if const { $size == Self::BLOCK && Self::COUNT >= $size } {
                    for _ in 0..Self::COUNT / $size {
                        first += Self::write_block::<S, C, $size>(rows, first, sums);
                    }
                } else if const { Self::COUNT % Self::BLOCK == $size } {
                    Self::write_block::<S, C, $size>(rows, Self::COUNT - $size, sums);
                }
            )*};
        }
        blocks!(32 28 24 20 16 12 8 4 3 2 1);
    }

    /// Σ aⱼbₖ₋ⱼ for `SIZE` histories. The newest row comes last, so that the rest need not wait for it.
    #[inline(always)]
    fn write_block<S: Scalar, C: Cpu, const SIZE: usize>(rows: &[S], first: usize, sums: &mut [S]) -> usize {
        let Layout { rates, histories, row, .. } = Self::LAYOUT;
        let mut block = [S::constant(0.0); SIZE];
        macro_rules! add {
            ($a:expr, $b:expr) => {
                let (a, b) = (&$a[rates + first..][..SIZE], &$b[rates + histories + first..][..SIZE]);
                for i in 0..SIZE {
                    block[i] = a[i].fma::<C>(b[i], block[i]);
                }
            };
        }
        let count = rows.len() / row;
        if count % 2 == 1 {
            let middle = &rows[count / 2 * row..][..row];
            add!(middle, middle);
        }
        let (low, high) = (&rows[..count / 2 * row], &rows[count.div_ceil(2) * row..]);
        for (low, high) in low.rchunks_exact(row).zip(high.chunks_exact(row)) {
            add!(low, high);
            add!(high, low);
        }
        sums[first..][..SIZE].copy_from_slice(&block);
        SIZE
    }
}

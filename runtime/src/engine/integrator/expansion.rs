//! Runs a model's recurrence, order by order. This is compiled for each model, with its sizes as constants.
//!
//! Row k holds the k-th coefficient of each rate, and of each other factor of a history. For a run alone, the first factor
//! of each history follows once more, and then the second, so that the histories fill vectors.

use super::path::{LANES, MOST_TERMS};
use crate::Model;
use crate::cpu::Cpu;
use crate::kernel::{Inputs, Kernel};
use crate::scalar::{Jet, Scalar};
use crate::table::{Hazard, Table};
use core::marker::PhantomData;

pub const HIGHEST_ORDER: usize = MOST_TERMS - 1;

/// The compiler gives no model more.
pub const MOST_HISTORIES: usize = 128;

/// So many sums of a run alone stay in registers.
const BLOCK: usize = 32;

/// Likewise over lanes. A number with slopes takes two registers.
const fn wide_block<S>() -> usize {
    if size_of::<S>() == size_of::<Jet>() { 7 } else { 20 }
}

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
    pub histories: usize,
    pub row: usize,
    /// That of a row over lanes.
    pub wide_row: usize,
    /// What the `Origin` kernel writes: the rates, then the kept values.
    pub origin: usize,
    /// At how many evenly spaced points a step is held against the flow.
    pub checks: usize,
}

impl Layout {
    pub const fn of(table: &Table) -> Self {
        let Some(own) = table.expansion else {
            return Self { rates: 0, histories: 0, row: 0, wide_row: 0, origin: 0, checks: 0 };
        };
        let rates = table.flow_length().next_multiple_of(LANES);
        let histories = own.histories.len().next_multiple_of(LANES);
        let wide_row = rates + own.factors.next_multiple_of(LANES);
        Self {
            rates,
            histories,
            row: wide_row + 2 * histories,
            wide_row,
            origin: rates + own.kept.next_multiple_of(LANES),
            checks: match own.hazard {
                Hazard::None => 1,
                Hazard::Kink => 2,
                Hazard::Pulse => 32,
            },
        }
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
        let extra = &mut [S::constant(0.0); LANES + MOST_HISTORIES];
        rows[..Self::LAYOUT.rates].copy_from_slice(&inputs.held[..Self::LAYOUT.rates]);
        for k in 1..inputs.group.min(HIGHEST_ORDER) {
            Self::write_row::<S, C>(inputs, k, extra, rows);
        }
    }
}

impl<M: Model, const IS_WIDE: bool> Expand<M, IS_WIDE> {
    const LAYOUT: Layout = Layout::of(M::TABLE);
    const ROW: usize = if IS_WIDE { Self::LAYOUT.wide_row } else { Self::LAYOUT.row };
    pub const PAIRS: &'static [[u16; 2]] = match M::TABLE.expansion {
        Some(expansion) => expansion.histories,
        None => &[],
    };

    /// The first four rows, with no loop.
    #[inline(always)]
    pub fn first_rows<C: Cpu>(inputs: &Inputs<'_, f64>, rows: &mut [f64]) {
        let extra = &mut [0.0; LANES + MOST_HISTORIES];
        rows[..Self::LAYOUT.rates].copy_from_slice(&inputs.held[..Self::LAYOUT.rates]);
        Self::write_row::<f64, C>(inputs, 1, extra, rows);
        Self::write_row::<f64, C>(inputs, 2, extra, rows);
        Self::write_row::<f64, C>(inputs, 3, extra, rows);
    }

    #[inline(always)]
    fn write_row<S: Scalar, C: Cpu>(inputs: &Inputs<'_, S>, k: usize, extra: &mut [S], rows: &mut [S]) {
        let (row, unit, zero) = (Self::ROW, inputs.t, S::constant(0.0));
        let (origin, prepared) = (&inputs.held[..Self::LAYOUT.origin], &inputs.prepared[..M::TABLE.prepared]);
        let (done, next) = rows[..(k + 1) * row].split_at_mut(k * row);
        let inverse = S::constant(INVERSES[k]);
        (extra[0], extra[1]) = (unit * inverse, if k == 1 { unit } else { zero });
        (extra[2], extra[3]) = (S::constant(k as f64), inverse);
        Self::write_histories::<S, C>([done, done], k, &mut extra[LANES..]);
        let inputs = Inputs { t: unit, y: &done[(k - 1) * row..], held: origin, prepared, extra, group: 0 };
        M::Recurrence::eval::<S, C>(&inputs, next);
        if const { !IS_WIDE } {
            let Layout { wide_row, histories, .. } = Self::LAYOUT;
            for (i, &[a, b]) in Self::PAIRS.iter().enumerate() {
                (next[wide_row + i], next[wide_row + histories + i]) = (next[usize::from(a)], next[usize::from(b)]);
            }
        }
    }

    /// The first factor of each is from the first rows, and the second from the others.
    #[inline(always)]
    pub fn write_histories<S: Scalar, C: Cpu>(rows: [&[S]; 2], k: usize, sums: &mut [S]) {
        macro_rules! wide_blocks {
            ($($index:literal)*) => {$(
                if const { IS_WIDE && $index * wide_block::<S>() < Self::PAIRS.len() } {
                    Self::write_wide_block::<S, C, $index>(rows, k, sums);
                }
            )*};
        }
        macro_rules! blocks {
            ($($size:literal)*) => {$(
                if const { !IS_WIDE && Self::LAYOUT.histories % BLOCK == $size } {
                    Self::write_block::<S, C, $size>(rows, k, Self::LAYOUT.histories - $size, sums);
                }
            )*};
        }
        wide_blocks!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
        if const { !IS_WIDE && Self::LAYOUT.histories >= BLOCK } {
            for block in 0..Self::LAYOUT.histories / BLOCK {
                Self::write_block::<S, C, BLOCK>(rows, k, block * BLOCK, sums);
            }
        }
        blocks!(28 24 20 16 12 8 4);
    }

    /// Σ aⱼbₖ₋ⱼ for `SIZE` histories, whose factors lie side by side.
    #[inline(always)]
    fn write_block<S: Scalar, C: Cpu, const SIZE: usize>(rows: [&[S]; 2], k: usize, first: usize, sums: &mut [S]) {
        let Layout { wide_row, histories, .. } = Self::LAYOUT;
        let mut block = [S::constant(0.0); SIZE];
        Self::for_each_product(
            rows,
            k,
            #[inline(always)]
            |a, b| {
                let (a, b) = (&a[wide_row + first..][..SIZE], &b[wide_row + histories + first..][..SIZE]);
                for i in 0..SIZE {
                    block[i] = a[i].fma::<C>(b[i], block[i]);
                }
            },
        );
        sums[first..][..SIZE].copy_from_slice(&block);
    }

    /// Likewise over lanes, for as many as stay in registers.
    #[inline(always)]
    fn write_wide_block<S: Scalar, C: Cpu, const INDEX: usize>(rows: [&[S]; 2], k: usize, sums: &mut [S]) {
        macro_rules! each {
            ($i:ident => $body:expr) => { each!($i => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19) };
            ($i:ident => $body:expr; $($number:literal)*) => {{$(
                if const { $number < wide_block::<S>() && INDEX * wide_block::<S>() + $number < Self::PAIRS.len() } {
                    let $i = $number;
                    $body;
                }
            )*}};
        }
        let mut block = [S::constant(0.0); 20];
        Self::for_each_product(
            rows,
            k,
            #[inline(always)]
            |a, b| {
                each!(i => {
                    let [first, second] = Self::PAIRS[INDEX * wide_block::<S>() + i];
                    block[i] = a[usize::from(first)].fma::<C>(b[usize::from(second)], block[i])
                })
            },
        );
        each!(i => sums[INDEX * wide_block::<S>() + i] = block[i]);
    }

    /// Visits rows j and k − j for 0 < j < k. The newest row comes last, so that the rest need not wait for it.
    #[inline(always)]
    fn for_each_product<S>(rows: [&[S]; 2], k: usize, mut add: impl FnMut(&[S], &[S])) {
        let row = |factor: usize, j: usize| &rows[factor][j * Self::ROW..][..Self::ROW];
        if k.is_multiple_of(2) {
            add(row(0, k / 2), row(1, k / 2));
        }
        for j in k / 2 + 1..k {
            add(row(0, k - j), row(1, j));
            add(row(0, j), row(1, k - j));
        }
    }
}

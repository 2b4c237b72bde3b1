//! Many runs of one model, with its type erased.

mod blocks;
mod lanes;

pub use blocks::simulate_all;

use super::driver::Underway;
use super::integrator::Expand;
use super::{Outcome, Settings, Start, simulate};
use crate::Model;
use crate::cpu::widest;
use crate::kernel::Function;
use crate::scalar::{PACKED, Pack};
use crate::table::{Expansion, Table};
use lanes::Convoy;

/// One of many runs.
pub trait Case: Sync {
    /// Hands `work` the start, the end time and the settings.
    fn with_start<T>(&self, work: impl FnOnce(&Start<'_>, f64, &Settings) -> T) -> T;
}

/// What many runs of a model need beside its [`Kernels`](super::Kernels).
#[derive(Clone, Copy)]
pub struct Fleet {
    table: &'static Table,
    /// The origins and the series of several runs at once, where that is faster.
    lanes: Option<[Function<Pack>; 2]>,
}

impl Fleet {
    /// That of `M`.
    pub fn of<M: Model>() -> Self {
        let lanes = if const { matches!(M::TABLE.expansion, Some(Expansion { degree: None, .. })) } {
            widest::<M::Origin>().zip(widest::<Expand<M, true>>()).map(Into::into)
        } else {
            None
        };
        Self { table: M::TABLE, lanes }
    }

    /// How many runs one thread makes at a time.
    fn width(&self) -> usize {
        if self.lanes.is_some() { PACKED } else { 1 }
    }

    /// Runs the cases that `next` gives, and hands each outcome to `finish` with its case's index.
    fn work<C: Case>(&self, cases: &[C], next: impl Fn() -> usize, mut finish: impl FnMut(usize, Outcome)) {
        let mut own = core::iter::repeat_with(next).map_while(|index| Some((index, cases.get(index)?)));
        match self.lanes {
            Some(kernels) => Convoy::new(self.table, kernels)
                .run(&mut || own.next().map(|(index, case)| (index, case.with_start(Underway::begin))), &mut finish),
            None => own.for_each(|(index, case)| finish(index, case.with_start(simulate))),
        }
    }
}

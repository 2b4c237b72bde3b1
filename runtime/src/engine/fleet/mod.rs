//! Many runs of one model, with its type erased.

mod blocks;

pub use blocks::simulate_all;

use super::{Outcome, Settings, Start, simulate};
use crate::Model;

/// One of many runs.
pub trait Case: Sync {
    /// Hands `work` the start, the end time and the settings.
    fn with_start<T>(&self, work: impl FnOnce(&Start<'_>, f64, &Settings) -> T) -> T;
}

/// What many runs of a model need beside its [`Kernels`](super::Kernels).
#[derive(Clone, Copy)]
pub struct Fleet {}

impl Fleet {
    /// That of `M`.
    pub fn of<M: Model>() -> Self {
        Self {}
    }

    /// How many runs one thread makes at a time.
    fn width(&self) -> usize {
        1
    }

    /// Runs the cases that `next` gives, and hands each outcome to `finish` with its case's index.
    fn work<C: Case>(&self, cases: &[C], next: impl Fn() -> usize, mut finish: impl FnMut(usize, Outcome)) {
        for index in core::iter::repeat_with(next).take_while(|&index| index < cases.len()) {
            finish(index, cases[index].with_start(simulate));
        }
    }
}

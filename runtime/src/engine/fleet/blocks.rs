//! Deals an endless stream of cases out to threads, a block at a time, and puts their results back in order.

use super::{Case, Fleet};
use crate::engine::Outcome;
use alloc::vec::Vec;
use core::cell::Cell;

/// A block has at most this many cases for each lane of each thread, which bounds the memory.
const MOST_ROUNDS: usize = 256;

/// Runs each case, and yields what `keep` makes of it, in order. With 0 `threads` there is one for each core.
pub fn simulate_all<C: Case, T: Send>(
    fleet: Fleet,
    mut cases: impl Iterator<Item = C>,
    threads: usize,
    keep: impl Fn(&C, Outcome) -> T + Sync,
) -> impl Iterator<Item = T> {
    let (crew, mut block, mut rounds) = (Crew::new(threads), Vec::new(), 1);
    let next_block = move || {
        block.clear();
        block.extend(cases.by_ref().take(rounds * fleet.width() * crew.size()));
        let mut results = Vec::new();
        rounds = paced(rounds, || results = crew.run(&fleet, &block, &keep));
        results.sort_unstable_by_key(|&(index, _)| index);
        (!results.is_empty()).then_some(results)
    };
    core::iter::from_fn(next_block).fuse().flatten().map(|(_, result)| result)
}

/// Does a block's work, and returns the size of the next: one that takes long enough to keep the threads busy, but not so
/// long that its results are late.
#[cfg(feature = "std")]
fn paced(rounds: usize, work: impl FnOnce()) -> usize {
    const SECONDS: f64 = 0.1;
    let begun = std::time::Instant::now();
    work();
    let fitting = rounds as f64 * SECONDS / begun.elapsed().as_secs_f64();
    (fitting as usize).clamp(1, MOST_ROUNDS.min(16 * rounds))
}

#[cfg(not(feature = "std"))]
fn paced(rounds: usize, work: impl FnOnce()) -> usize {
    work();
    MOST_ROUNDS.min(2 * rounds)
}

/// The threads.
enum Crew {
    Caller,
    #[cfg(feature = "threads")]
    Current,
    #[cfg(feature = "threads")]
    Own(rayon::ThreadPool),
}

impl Crew {
    #[cfg(feature = "threads")]
    fn new(threads: usize) -> Self {
        match threads {
            0 => Self::Current,
            1 => Self::Caller,
            // The results are the same on any number of threads, so a system that has none to give is no error.
            _ => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(Self::useful(threads)).build();
                pool.map_or(Self::Caller, Self::Own)
            }
        }
    }

    /// Threads beyond the cores gain nothing, and thousands would use up the memory.
    #[cfg(feature = "threads")]
    fn useful(threads: usize) -> usize {
        const ALWAYS_GRANTED: usize = 64;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        if threads <= ALWAYS_GRANTED { threads } else { threads.min(cores().max(ALWAYS_GRANTED)) }
    }

    #[cfg(not(feature = "threads"))]
    fn new(_threads: usize) -> Self {
        Self::Caller
    }

    fn size(&self) -> usize {
        match self {
            Self::Caller => 1,
            #[cfg(feature = "threads")]
            Self::Current => rayon::current_num_threads(),
            #[cfg(feature = "threads")]
            Self::Own(pool) => pool.current_num_threads(),
        }
    }

    /// Each result with its case's index, in no order.
    fn run<C: Case, T: Send>(
        &self,
        fleet: &Fleet,
        cases: &[C],
        keep: &(impl Fn(&C, Outcome) -> T + Sync),
    ) -> Vec<(usize, T)> {
        let share = |next: &dyn Fn() -> usize| {
            let mut results = Vec::new();
            fleet.work(cases, next, |index, outcome| results.push((index, keep(&cases[index], outcome))));
            results
        };
        #[cfg(feature = "threads")]
        let shares = || {
            use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
            use rayon::iter::{IntoParallelIterator, ParallelIterator};
            let taken = AtomicUsize::new(0);
            (0..self.size()).into_par_iter().flat_map_iter(|_| share(&|| taken.fetch_add(1, Relaxed))).collect()
        };
        match self {
            Self::Caller => {
                let taken = Cell::new(0);
                share(&|| taken.replace(taken.get() + 1))
            }
            #[cfg(feature = "threads")]
            Self::Current => shares(),
            #[cfg(feature = "threads")]
            Self::Own(pool) => pool.install(shares),
        }
    }
}

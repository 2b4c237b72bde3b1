//! Many runs of one model.

use crate::engine::{Case, Fleet, Outcome, Recipe, Settings, Start, simulate_all};
use crate::{Failure, Model, Run, Simulation};

/// Simulations of one model that differ in their params, starts, seeds or any other setting.
///
/// They run on all cores and side by side in SIMD lanes. Each result is, bit for bit, that of the simulation run alone.
///
/// ```
/// routh::model! {
///     pub model Spring {
///         param k = 1;
///         coord x = 1;
///         kinetic der(x)^2 / 2;
///         potential k * x^2 / 2;
///     }
/// }
///
/// let cases = (1..=100).map(|k| routh::Simulation::new(&Spring { k: k.into() }).without_path());
/// let ends: Vec<_> = routh::Ensemble::new(cases).run(1.0, |run| run.map(|run| run.end().x).ok()).collect();
/// assert!((ends[3].unwrap() - f64::cos(2.0)).abs() < 1e-9);
/// ```
#[derive(Clone, Debug)]
#[must_use = "an ensemble does nothing until it is run"]
pub struct Ensemble<I> {
    cases: I,
    threads: usize,
}

impl<M: Model, I: Iterator<Item = Simulation<M>>> Ensemble<I> {
    /// The cases are drawn as they are needed, so there may be any number of them.
    pub fn new(cases: impl IntoIterator<IntoIter = I>) -> Self {
        Self { cases: cases.into_iter(), threads: 0 }
    }

    /// The number of threads. The default, 0, uses rayon's current pool, which has one for each core. No more are
    /// made than 64, or than there are cores. Without the feature `threads` all runs are on the calling thread.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Runs each case up to the time `until`, and yields what `keep` makes of it, in the order of the cases.
    ///
    /// A run that fails is one result among the others. Each is dropped once `keep` has seen it, and the runs are made as
    /// the iterator is read, so memory does not grow with their number.
    pub fn run<T: Send>(
        self,
        until: f64,
        keep: impl Fn(Result<Run<M>, Failure<M>>) -> T + Sync,
    ) -> impl Iterator<Item = T> {
        let cases = self.cases.map(move |simulation| Timed { simulation: simulation.with_fixed_start(), until });
        simulate_all(Fleet::of::<M>(), cases, self.threads, move |case: &Timed<M>, outcome: Outcome| {
            keep(Run::of(outcome, case.with_start(Recipe::new)))
        })
    }
}

struct Timed<M: Model> {
    simulation: Simulation<M>,
    until: f64,
}

impl<M: Model> Case for Timed<M> {
    fn with_start<T>(&self, work: impl FnOnce(&Start<'_>, f64, &Settings) -> T) -> T {
        self.simulation.with_start(|start, settings| work(start, self.until, settings))
    }
}

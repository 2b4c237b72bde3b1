//! W5: 4,096 double pendulums for 10 s each, at the loosest tolerance that meets the error.

use crate::chains::Chain2;
use crate::figures::{Figure, Workload, largest_error};
use crate::timing::{DEFAULT_TOLERANCE, loosest_tolerance, race};
use crate::whole_runs::{end_state, simulation, with_ode_solvers};
use routh::Ensemble;
use std::hint::black_box;

const RUNS: usize = 4096;
const END: f64 = 10.0;
const ERROR: f64 = 1.6e-10;

/// The peer is timed seven times, and a race has at least three turns.
const RACES: usize = 3;

fn start(run: usize) -> [f64; 2] {
    [0.5 + 0.5 * run as f64 / RUNS as f64, 0.5]
}

fn ends(tolerance: f64, threads: usize) -> Vec<[f64; 4]> {
    let model = black_box(Chain2::default());
    let cases = (0..RUNS).map(|run| simulation(&model, start(run), tolerance).without_path());
    Ensemble::new(cases).threads(threads).run(END, |run| end_state(&run.expect("the pendulum swings"))).collect()
}

pub fn report() {
    // As for the peer, the reference is the tightest tolerance. Another solver checks a sample of it.
    let exact = ends(1e-16, 0);
    for run in (0..RUNS).step_by(RUNS / 16) {
        let other = with_ode_solvers(start(run), END, 1e-14).expect("the pendulum swings");
        assert!(largest_error(exact[run], other) < ERROR / 10.0, "the reference of run {run} is in doubt");
    }
    let error = |tolerance, threads| largest_error(ends(tolerance, threads).concat(), exact.concat());
    let tolerance = loosest_tolerance(|tolerance| error(tolerance, 0) <= ERROR).unwrap_or(DEFAULT_TOLERANCE);
    let on = |threads| move || _ = black_box(ends(tolerance, threads));
    // Two ensembles that share nothing show how much the machine's second core gives at most.
    let mut apart = || std::thread::scope(|scope| _ = [scope.spawn(on(1)), scope.spawn(on(1))]);
    let races = [(); RACES].map(|()| race([&mut on(1), &mut on(2), &mut apart]));
    let best = |contender: usize| races.iter().map(|times| times[contender]).fold(f64::MAX, f64::min);
    for threads in [1, 2] {
        let figure = Figure::new(Workload::Ensemble(threads), best(threads - 1));
        figure.error(error(tolerance, threads)).with("tolerance", tolerance).print();
    }
    Figure::new(Workload::Ensemble(2), best(2) / 2.0).by("half of two ensembles at once, on a thread each").print();
}

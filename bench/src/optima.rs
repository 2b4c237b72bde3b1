//! The whole solve of `two-cubics`, from stating the problem to keeping its iterates.

use crate::figures::{Figure, Workload};
use crate::gallery::two_cubics::solve;
use crate::timing::race;
use std::hint::black_box;

pub fn report() {
    for p in [0.25_f64, 0.5] {
        let solution = solve(p).expect("the cubics meet on the way");
        let [seconds] = race([&mut || _ = black_box(solve(black_box(p)))]);
        let error = (solution.objective() - (2.0 * p + 6.0 * (1.0 - p)).sqrt()).abs();
        Figure::new(Workload::TwoCubics(p), seconds)
            .error(error)
            .with("iterations", solution.iterates().len() - 1)
            .print();
    }
}

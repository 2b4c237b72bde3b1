//! The solver and its interface, by behaviour.

mod hock_schittkowski;
mod numbers;
mod outcomes;
mod planted;
mod runs;
mod units;

use routh_optimize::{Number, Problem, Solution, Trial};

const INFINITY: f64 = f64::INFINITY;
const FREE: (f64, f64) = (-INFINITY, INFINITY);

/// Solves for variables named `x0`, `x1` and so on.
fn solve<const N: usize>(
    start: [f64; N],
    bounds: [(f64, f64); N],
    state: impl Fn([Number; N], &mut Trial),
) -> Solution {
    let mut problem = Problem::new();
    let variables: [_; N] =
        std::array::from_fn(|i| problem.variable(format!("x{i}"), start[i], bounds[i].0..=bounds[i].1));
    let solution = problem.solve(|trial| {
        state(variables.map(|variable| trial[variable]), trial);
        Ok(())
    });
    solution.unwrap()
}

#[track_caller]
fn assert_at(solution: &Solution, status: routh_optimize::Status, expected: &[f64], tolerance: f64) {
    let is_near =
        solution.variables().zip(expected).all(|((_, found), expected)| (found - expected).abs() <= tolerance);
    assert!(solution.status() == status && is_near, "{solution:?} is not {status} at {expected:?}");
}

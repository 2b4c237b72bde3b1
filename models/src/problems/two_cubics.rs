//! From rest at 0 to rest at 1 in the least time, along two cubics that meet at the position `p`, with |acceleration| ≤ 1.

use routh_cli::Optimization;
use routh_optimize::{Number, Problem, Solution};
use std::error::Error;

/// The accelerations at the two ends of the cubic that covers a distance in a time, between two velocities.
fn accelerations(distance: f64, time: Number, [from, to]: [Number; 2]) -> [Number; 2] {
    let mean = distance / time;
    [(6.0 * mean - 4.0 * from - 2.0 * to) / time, (2.0 * from + 4.0 * to - 6.0 * mean) / time]
}

/// Finds `duration1`, `duration2`, and the `velocity` where the cubics meet.
///
/// # Errors
///
/// If `p` is not strictly between 0 and 1.
pub fn solve(p: f64) -> Result<Solution, Box<dyn Error>> {
    if !(0.0 < p && p < 1.0) {
        return Err(format!("`p` is {p}, but the cubics must meet strictly between 0 and 1").into());
    }
    let mut problem = Problem::new();
    let [first, second] = ["duration1", "duration2"].map(|name| problem.variable(name, 10.0, 0.0..));
    let velocity = problem.variable("velocity", 0.0, ..);
    Ok(problem.tolerance(1e-10).solve(|trial| {
        let (first, second, velocity, rest) = (trial[first], trial[second], trial[velocity], Number::from(0.0));
        trial.minimize(first + second);
        // A cubic's acceleration is linear in time, so it is largest at an end.
        let ends = [accelerations(p, first, [rest, velocity]), accelerations(1.0 - p, second, [velocity, rest])];
        for acceleration in ends.into_iter().flatten() {
            trial.at_most(acceleration, 1.0);
            trial.at_least(acceleration, -1.0);
        }
        Ok(())
    })?)
}

/// `two-cubics`.
pub fn optimization() -> Optimization {
    let description = "From rest to rest in the least time, along two cubics that meet at p.";
    Optimization::new("two-cubics", description, [("p", 0.5)], |[p]| solve(p))
}

//! From rest at 0 to rest at 1 in the least time, along two cubics that meet at the position `p`, with |acceleration| ≤ 1.

use routh_cli::{Found, Optimization};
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

/// The time, the position and the acceleration along both cubics, for the variables in their order.
fn course(p: f64, variables: &[f64]) -> impl Iterator<Item = [f64; 3]> + use<> {
    let (first, second, velocity) = (variables[0], variables[1], variables[2]);
    let cubics = [(0.0, 0.0, p, first, [0.0, velocity]), (first, p, 1.0 - p, second, [velocity, 0.0])];
    cubics.into_iter().flat_map(|(start, from, distance, time, velocities)| {
        let [early, late] = accelerations(distance, time.into(), velocities.map(Number::from)).map(|own| own.value());
        (0..=40).map(move |k| {
            let (t, gain) = (time * f64::from(k) / 40.0, (late - early) * f64::from(k) / 40.0);
            [start + t, from + t * (velocities[0] + t * (early / 2.0 + gain / 6.0)), early + gain]
        })
    })
}

/// `two-cubics`.
pub fn optimization() -> Optimization {
    let description = "From rest to rest in the least time, along two cubics that meet at p.";
    Optimization::new("two-cubics", description, [("p", 0.5)], |[p]| {
        let curve =
            |column: usize| move |variables: &[f64]| course(p, variables).map(|row| [row[0], row[column]]).collect();
        Ok(Found::new(solve(p)?).curve("t", "position", curve(1)).curve("t", "acceleration", curve(2)))
    })
}

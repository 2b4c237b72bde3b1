//! The answer depends neither on the units nor on how far off the start is.

use crate::{FREE, INFINITY, assert_at, solve};
use routh_optimize::{Number, Problem, Status};

#[test]
fn the_units_of_the_objective_and_the_constraints_do_not_matter() {
    for (objective, constraint) in [(1.0, 1.0), (1e-15, 1e12), (1e18, 1e-14)] {
        let solution = solve([1.0, 1.0], [FREE; 2], |[x, y], t| {
            t.minimize(objective * ((x - 6.0).powi(2) + (y - 8.0).powi(2)));
            t.at_most(constraint * (x * x + y * y), constraint * 25.0);
        });
        assert_at(&solution, Status::Optimal, &[3.0, 4.0], 1e-7);
    }
}

#[test]
fn a_variable_that_starts_at_or_near_zero_finds_its_own_size() {
    for (start, size) in [(0.0, 1e-9), (0.0, 1e12), (1e-13, 1.0), (1e7, 1.0)] {
        let solution = solve([start, 2.0], [FREE; 2], |[x, y], t| {
            t.minimize((x / size - 1.0).powi(2) + (x / size - 1.0).powi(4) + (y - 1.0).powi(2));
        });
        assert_eq!(solution.status(), Status::Optimal, "{solution:?}");
        assert!((solution.get("x0").unwrap() / size - 1.0).abs() < 1e-6, "{solution:?}");
    }
}

#[test]
fn a_steep_start_does_not_loosen_the_answer() {
    let solution = solve([60.0], [FREE], |[x], t| t.minimize(x.exp() - 2.0 * x));
    assert_at(&solution, Status::Optimal, &[2f64.ln()], 1e-6);
}

#[test]
fn bounds_may_be_huge_or_narrow() {
    for bounds in [(-1e20, 1e20), (0.0, 1e9), (-1e300, INFINITY), (2.999999, 3.000001)] {
        let solution = solve([0.0], [bounds], |[x], t| t.minimize((x - 3.0).cosh()));
        assert_at(&solution, Status::Optimal, &[3.0], 1e-6);
    }
}

#[test]
fn extreme_values_end_in_an_answer_or_an_honest_failure() {
    let in_a_tail = solve([22.0], [FREE], |[x], t| t.at_least((-x * x).exp(), 0.5));
    let far_off = solve([1.0], [FREE], |[x], t| t.equal(x, 1e200));
    let overflowing = solve([1.0], [FREE], |[x], t| {
        t.minimize(1e307 * x * x);
        t.at_least(1e-307 * x, 2e-307);
    });
    for (solution, answers) in
        [(in_a_tail, -0.833..0.833), (far_off, 0.999e200..1.001e200), (overflowing, 1.999..2.001)]
    {
        assert!(solution.status() != Status::Optimal || answers.contains(&solution.get("x0").unwrap()), "{solution:?}");
    }
}

/// Equal links hang so that the slope grows by the same amount at each joint.
#[test]
fn a_chain_of_two_hundred_variables_takes_few_trials() {
    const JOINTS: usize = 100;
    let (mut problem, mut trials) = (Problem::new(), 0);
    let joint = |k: usize| {
        let x = (k + 1) as f64 / (JOINTS + 1) as f64;
        [problem.variable(format!("x{k}"), x, ..), problem.variable(format!("y{k}"), 2.0 * x * (x - 1.0), ..)]
    };
    let joints: Vec<_> = (0..JOINTS).map(joint).collect();
    let solution = problem.solve(|trial| {
        trials += 1;
        let inner = joints.iter().map(|joint| joint.map(|variable| trial[variable]));
        let points: Vec<[Number; 2]> =
            [[0.0.into(); 2]].into_iter().chain(inner).chain([[1.0.into(), 0.0.into()]]).collect();
        trial.minimize(points.iter().map(|point| point[1]).sum::<Number>());
        for link in points.windows(2) {
            trial.equal((link[1][0] - link[0][0]).hypot(link[1][1] - link[0][1]), 0.015);
        }
        Ok(())
    });
    let solution = solution.unwrap();
    assert!(solution.status() == Status::Optimal && trials < 200, "{trials} trials, {solution:?}");
    let slope =
        |link: &[[_; 2]]| (solution[link[1][1]] - solution[link[0][1]]) / (solution[link[1][0]] - solution[link[0][0]]);
    let slopes: Vec<f64> = joints.windows(2).map(slope).collect();
    assert!(slopes.windows(2).all(|pair| ((pair[1] - pair[0]) / (slopes[1] - slopes[0]) - 1.0).abs() < 1e-4));
    assert!(slopes[0] < -1.0);
}

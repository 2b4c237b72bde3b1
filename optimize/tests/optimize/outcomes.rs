//! Problems that are degenerate, that have no optimum, or that are badly stated.

use crate::{FREE, INFINITY, assert_at, solve};
use routh_optimize::{Number, Problem, Status};
use std::f64::consts::{FRAC_1_SQRT_2, PI};

#[test]
fn redundant_constraints_do_no_harm() {
    let solution = solve([3.0, 1.0], [FREE; 2], |[x, y], t| {
        t.minimize(-x - y);
        for factor in [1.0, 1.0, -3.0] {
            t.equal(factor * (x * x + y * y), factor);
        }
        t.at_most(x * x + y * y, 1.0);
        t.equal(0.0, 0.0);
        t.at_least(1.0, 0.0);
    });
    assert_at(&solution, Status::Optimal, &[FRAC_1_SQRT_2; 2], 1e-6);
}

#[test]
fn two_inequalities_may_leave_no_room_between_them() {
    let solution = solve([3.0, 1.0], [FREE; 2], |[x, y], t| {
        t.minimize(x * x + y * y);
        t.at_least(x + y, 1.0);
        t.at_most(x + y, 1.0);
    });
    assert_at(&solution, Status::Optimal, &[0.5; 2], 1e-6);
}

/// Wächter and Biegler's example, on which a line search alone jams against the bounds.
#[test]
fn a_jam_against_the_bounds_is_left_by_restoration() {
    let solution = solve([-2.0, 3.0, 1.0], [FREE, (0.0, INFINITY), (0.0, INFINITY)], |[x, y, z], t| {
        t.minimize(x);
        t.equal(x * x - y, -1.0);
        t.equal(x - z, 0.5);
    });
    assert_at(&solution, Status::Optimal, &[0.5, 1.25, 0.0], 1e-6);
}

#[test]
fn a_start_on_a_summit_or_a_saddle_is_not_called_optimal() {
    let summit = solve([0.0], [FREE], |[x], t| t.minimize(x.cos()));
    assert!(summit.status() == Status::Optimal && (summit.objective() + 1.0).abs() < 1e-12, "{summit:?}");
    let saddle = solve([1.0, 0.0], [FREE; 2], |[x, y], t| t.minimize(x * x - y * y + y.powi(4)));
    assert!(saddle.status() == Status::Optimal && (saddle.objective() + 0.25).abs() < 1e-12, "{saddle:?}");
    let on_a_circle = solve([1.0, 0.0], [FREE; 2], |[x, y], t| {
        t.minimize(x);
        t.equal(x * x + y * y, 1.0);
    });
    assert_at(&on_a_circle, Status::Optimal, &[-1.0, 0.0], 1e-7);
}

#[test]
fn a_start_where_a_constraint_has_no_slope_is_not_called_infeasible() {
    let solution = solve([0.0; 2], [FREE; 2], |[x, y], t| t.equal(x * x + y * y, 4.0));
    assert!(solution.status() == Status::Optimal && solution.violation() < 1e-7, "{solution:?}");
}

#[test]
fn fixed_variables_stay_and_no_trial_leaves_the_bounds() {
    let solution = solve([7.0, -5.0, 9.0], [(2.0, 2.0), (0.0, INFINITY), (0.0, 1.0)], |[a, x, y], t| {
        assert!(a == 2.0 && x > 0.0 && y > 0.0 && y < 1.0);
        t.minimize(x.sqrt() + (y - a).powi(2) + x);
    });
    assert_at(&solution, Status::Optimal, &[2.0, 0.0, 1.0], 1e-7);
}

#[test]
fn a_problem_with_nothing_to_vary_is_only_judged() {
    for (limit, status) in [(1.0, Status::Optimal), (3.0, Status::Infeasible)] {
        assert_at(&solve([0.0], [(2.0, 2.0)], |[x], t| t.at_least(x, limit)), status, &[2.0], 0.0);
    }
}

#[test]
fn an_infeasible_problem_ends_where_it_misses_least() {
    let discs = solve([0.3, 2.0], [FREE; 2], |[x, y], t| {
        t.minimize(y);
        t.at_most((x - 2.0).powi(2) + y * y, 1.0);
        t.at_most((x + 2.0).powi(2) + y * y, 1.0);
    });
    assert_at(&discs, Status::Infeasible, &[0.0, 0.0], 0.3);
    let no_root = solve([3.0], [FREE], |[x], t| t.equal(x * x, -1.0));
    assert_at(&no_root, Status::Infeasible, &[0.0], 1e-4);
    assert!((no_root.violation() - 1.0).abs() < 1e-8);
    let beyond_bounds = solve([0.5; 2], [(0.0, 1.0); 2], |[x, y], t| {
        t.minimize(x);
        t.equal(x + y, 2.0001);
    });
    assert_at(&beyond_bounds, Status::Infeasible, &[1.0; 2], 1e-6);
    let parallel = solve([0.0; 2], [FREE; 2], |[x, y], t| {
        t.minimize((x - y).powi(2));
        t.equal(x + y, 1.0);
        t.equal(x + y, 2.0);
    });
    assert!(parallel.status() == Status::Infeasible && (parallel.violation() - 0.5).abs() < 1e-5, "{parallel:?}");
}

#[test]
fn an_objective_that_falls_without_end_is_unbounded() {
    let line = solve([1.0], [FREE], |[x], t| t.minimize(x));
    let slow = solve([1.0], [(0.0, INFINITY)], |[x], t| t.minimize(-x.ln()));
    let summit = solve([0.0], [FREE], |[x], t| t.minimize(-x * x));
    let along_a_parabola = solve([1.0, 3.0], [FREE; 2], |[x, y], t| {
        t.minimize(-x);
        t.at_least(y, x * x);
    });
    let ray = solve([1.0, 3.0], [(0.0, INFINITY); 2], |[x, y], t| {
        t.minimize(-x - y);
        t.equal(x - y, 1.0);
    });
    let pole = solve([1.0], [(0.0, 2.0)], |[x], t| t.minimize(x.ln()));
    let steep = solve([1.0], [FREE], |[x], t| t.minimize(-x.exp()));
    for solution in [line, slow, summit, along_a_parabola, ray, pole, steep] {
        assert!(solution.status() == Status::Unbounded && solution.objective() < -20.0, "{solution:?}");
    }
}

#[test]
fn a_trial_that_fails_shortens_the_step() {
    let (mut problem, mut failures) = (Problem::new(), 0);
    let x = problem.variable("x", 10.0, ..);
    let solution = problem.solve(|trial| {
        if trial[x] < -1.0 {
            failures += 1;
            return Err("too far".into());
        }
        // From −1 to 0 this is NaN.
        trial.minimize(trial[x] - trial[x].ln());
        Ok(())
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[1.0], 1e-7);
    assert!(failures > 0);
}

#[test]
fn the_edge_of_what_can_be_evaluated_is_a_stall_with_its_reason() {
    let mut problem = Problem::new();
    let x = problem.variable("x", 5.0, ..);
    let solution = problem.solve(|trial| {
        trial.minimize(trial[x] * trial[x]);
        if trial[x] < PI { Err("below π".into()) } else { Ok(()) }
    });
    let solution = solution.unwrap();
    assert_at(&solution, Status::Stalled, &[PI], 1e-6);
    assert_eq!(solution.obstacle(), Some("below π"));
}

#[test]
fn a_kink_is_a_stall_at_the_kink() {
    let solution = solve([5.0], [FREE], |[x], t| t.minimize((x - PI).abs() + 0.3 * x));
    assert_at(&solution, Status::Stalled, &[PI], 1e-6);
}

#[test]
fn the_limit_on_iterations_keeps_the_best_point_and_every_iterate() {
    let mut problem = Problem::new();
    let [x, y] = [("x", -1.2), ("y", 1.0)].map(|(name, start)| problem.variable(name, start, -5.0..=5.0));
    let rosenbrock = |x: Number, y: Number| 100.0 * (y - x * x).powi(2) + (1.0 - x).powi(2);
    let solution = problem.max_iterations(4).solve(|trial| {
        trial.minimize(rosenbrock(trial[x], trial[y]));
        Ok(())
    });
    let solution = solution.unwrap();
    assert_eq!((solution.status(), solution.iterates().len()), (Status::IterationLimit, 5));
    assert_eq!(solution.iterates()[0].variables, [-1.2, 1.0]);
    for iterate in solution.iterates() {
        assert_eq!(iterate.objective, rosenbrock(iterate.variables[0].into(), iterate.variables[1].into()).value());
        assert!(iterate.objective >= solution.objective() && iterate.barrier > 0.0);
    }
}

#[test]
fn mistakes_are_refused_in_the_problems_own_names() {
    let refusal = |declare: &dyn Fn(&mut Problem)| {
        let mut problem = Problem::new();
        let x = problem.variable("x", 0.0, ..);
        declare(&mut problem);
        let solution = problem.solve(|trial| {
            trial.at_least(1.0, 0.0);
            trial.at_most(trial[x].sqrt(), 1.0);
            Ok(())
        });
        solution.unwrap_err().to_string()
    };
    assert_eq!(refusal(&|p| _ = p.variable("x", 1.0, ..)), "more than one variable is named `x`");
    assert_eq!(refusal(&|p| _ = p.variable("y", f64::NAN, ..)), "`y` starts at NaN, which is not finite");
    assert_eq!(
        refusal(&|p| _ = p.variable("y", 1.0, 2.0..=1.0)),
        "no value of `y` lies within its bounds, from 2 to 1"
    );
    assert!(refusal(&|p| _ = p.variable("y", 1.0, f64::NAN..)).contains("from NaN to inf"));
    assert!(refusal(&|p| _ = p.tolerance(0.0)).starts_with("the tolerance is 0e0"));
    assert_eq!(refusal(&|_| {}), "the problem fails at its start: the derivative of constraint 2 by `x` is -inf");
}

#[test]
fn constraints_that_come_and_go_are_refused() {
    let mut problem = Problem::new();
    let x = problem.variable("x", 5.0, ..);
    let solution = problem.solve(|trial| {
        trial.minimize(trial[x] * trial[x]);
        if trial[x] < 4.0 {
            trial.at_least(trial[x], 1.0);
        }
        Ok(())
    });
    assert!(solution.unwrap_err().to_string().starts_with("every trial must make the same statements"));
}

#[test]
fn with_no_objective_a_feasible_point_is_optimal_though_no_step_can_be_taken() {
    let mut problem = Problem::new();
    let x = problem.variable("x", 5.0, 0.0..);
    let solution = problem.solve(|trial| {
        trial.at_least(trial[x], 4.0);
        if trial[x] != 5.0 { Err("off the start".into()) } else { Ok(()) }
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[5.0], 0.0);
}

#[test]
fn a_long_way_to_an_optimum_or_a_bound_is_not_unbounded() {
    assert_at(&solve([1e-25], [FREE], |[x], t| t.minimize((x - 1.0).powi(2))), Status::Optimal, &[1.0], 1e-6);
    assert_at(&solve([1.0], [(0.0, 1e30)], |[x], t| t.minimize(-x)), Status::Optimal, &[1e30], 1e24);
}

#[test]
fn an_asymptote_is_told_from_a_flat_minimum() {
    assert_eq!(solve([0.0], [FREE], |[x], t| t.minimize((-x).exp())).status(), Status::Unbounded);
    assert_at(&solve([1.0], [FREE], |[x], t| t.minimize(x.powi(12))), Status::Optimal, &[0.0], 1e-5);
    assert_at(&solve([1.0], [FREE], |[x], t| t.minimize((x - 50.0).powi(12))), Status::Optimal, &[50.0], 1e-3);
}

#[test]
fn a_faint_saddle_is_left() {
    let solution = solve([1.0, 0.0], [FREE; 2], |[x, y], t| t.minimize(x * x - 1e-4 * y * y + y.powi(4)));
    assert!(solution.status() == Status::Optimal && (solution.objective() + 2.5e-9).abs() < 1e-11, "{solution:?}");
}

#[test]
fn a_problem_whose_matrices_would_fill_the_memory_is_refused() {
    let refusal = |count: usize, terms: usize| {
        let mut problem = Problem::new();
        let variables: Vec<_> = (0..count).map(|k| problem.variable(format!("x{k}"), 1.0, ..)).collect();
        let solution = problem.solve(|trial| {
            let sum = variables.iter().fold(Number::from(0.0), |sum, &variable| sum + trial[variable]);
            (0..terms).for_each(|_| trial.minimize(sum * sum));
            Ok(())
        });
        solution.unwrap_err().to_string()
    };
    assert!(refusal(4001, 1).contains("4001 variables and 0 equalities, but the solver takes at most 4000"));
    assert!(refusal(2000, 13).contains("52000000 second derivatives"));
}

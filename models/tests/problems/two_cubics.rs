use crate::optimal;
use routh_models::problems::two_cubics::solve;
use routh_optimize::Status;

fn closed_form(p: f64) -> f64 {
    (2.0 * p.min(1.0 - p) + 6.0 * p.max(1.0 - p)).sqrt()
}

#[test]
fn the_closed_form_is_met_for_every_p() {
    let near_the_middle = (3..15).flat_map(|digits| [-1.0, 1.0].map(|side| 0.5 + side * 0.1f64.powi(digits)));
    for p in (50..=4950).map(|k| f64::from(k) / 5000.0).chain(near_the_middle) {
        let solution = optimal(solve(p));
        assert!(
            (solution.objective() - closed_form(p)).abs() < 1e-8 && solution.violation() < 1e-8,
            "{p}: {solution:?}"
        );
    }
}

#[test]
fn the_iterates_go_from_the_stated_start_as_the_barrier_falls() {
    let solution = optimal(solve(0.5));
    let iterates = solution.iterates();
    assert_eq!(iterates[0].variables, [10.0, 10.0, 0.0]);
    assert!(iterates.len() < 25 && iterates.windows(2).all(|pair| pair[1].barrier <= pair[0].barrier));
    assert!(solution.variables().all(|(_, value)| (value - 1.0).abs() < 1e-8));
}

#[test]
fn any_other_p_is_answered_rightly_or_not_at_all() {
    for p in (3..=16).map(|digits| 0.1f64.powi(digits)).flat_map(|p| [p, 1.0 - p]).chain([1e-100, 5e-324]) {
        let solution = solve(p).unwrap();
        assert!(solution.status() == Status::Optimal || p.min(1.0 - p) < 1e-9, "{p}: {solution:?}");
        assert!(
            solution.status() != Status::Optimal || (solution.objective() - closed_form(p)).abs() < 1e-7,
            "{p}: {solution:?}"
        );
    }
    for p in [0.0, 1.0, -0.5, 2.0, f64::NAN] {
        assert!(solve(p).unwrap_err().to_string().contains("strictly between 0 and 1"));
    }
}

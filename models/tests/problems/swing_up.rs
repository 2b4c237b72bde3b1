use crate::{optimal, series};
use routh_models::cart_pole::{CartPole, CartPoleState};
use routh_models::problems::swing_up::{replay, solve};

/// Returns the duration.
fn swings_up(model: CartPole, theta: f64, max_force: f64, intervals: usize) -> f64 {
    let start = CartPoleState { theta, ..model.start() };
    let solution = optimal(solve(&model, &start, max_force, intervals));
    let run = replay(&model, &start, &solution).run(solution.get("duration").unwrap()).unwrap();
    let end = run.end();
    assert!(
        end.theta.cos() > 0.0
            && [end.x, end.theta.sin(), end.der.x, end.der.theta].iter().all(|miss| miss.abs() < 1e-5),
        "{end:?}"
    );
    assert!(run.sample(0.001).all(|s| s.u.abs() <= max_force));
    // The least time takes the full force, except where it changes sides.
    let at_the_limit = series(&solution, "u").iter().filter(|u| u.abs() > 0.999 * max_force).count();
    assert!(at_the_limit + 4 >= intervals, "{solution:?}");
    end.t
}

#[test]
fn the_pole_ends_upright_and_at_rest_and_sooner_with_more_force() {
    let hanging = |max_force, intervals| swings_up(CartPole::default(), std::f64::consts::PI, max_force, intervals);
    let (usual, coarse, strong) = (hanging(10.0, 24), hanging(10.0, 12), hanging(20.0, 12));
    // The finer intervals include the coarser ones.
    assert!(strong < usual && usual <= coarse, "{strong}, {usual}, {coarse}");
}

#[test]
fn other_poles_and_starts_are_swung_up_too() {
    swings_up(CartPole { pole_mass: 0.6, l: 1.0, ..CartPole::default() }, 2.5, 10.0, 12);
    swings_up(CartPole::default(), 0.3, 10.0, 8);
}

use crate::optimal;
use routh_models::lander::{Lander, LanderMode, LanderState, scenarios};
use routh_models::problems::soft_landing::{replay, solve};
use routh_optimize::Status;

/// Returns the fuel that is burnt.
fn lands(model: &Lander, start: &LanderState, intervals: usize) -> f64 {
    let solution = optimal(solve(model, start, intervals));
    let end = replay(model, start, &solution).run(100.0).unwrap().end();
    assert_eq!(end.mode, LanderMode::Landed);
    assert!((end.t - solution.get("duration").unwrap()).abs() < 1e-5);
    assert!((start.fuel - end.fuel - solution.objective()).abs() < 1e-5);
    solution.objective()
}

#[test]
fn it_lands_on_far_less_fuel_than_the_controller_takes() {
    let (model, start) = (Lander::default(), Lander::default().start());
    let by_controller = start.fuel - scenarios()[0].run().unwrap().end().fuel;
    assert!(lands(&model, &start, 12) < 0.7 * by_controller);
}

/// Straight down, the least fuel is a free fall and then full thrust, whose length follows from the rocket equation.
#[test]
fn a_vertical_landing_nears_the_least_fuel_of_a_single_burn() {
    let model = Lander::default();
    let mut start = model.start();
    (start.rocket.x, start.rocket.y, start.der.rocket.x, start.der.rocket.y) = (0.0, 62.0, 0.0, 0.0);
    let Lander { g, exhaust_speed, max_thrust, .. } = model;
    let (mass, flow) = (model.dry_mass + start.fuel, max_thrust / exhaust_speed);
    let height = |burn: f64| {
        let gain = -exhaust_speed * (1.0 - flow * burn / mass).ln();
        let speed = 0.95 * model.safe_speed + gain - g * burn;
        let lifted = exhaust_speed * burn - (mass / flow - burn) * gain;
        speed * speed / (2.0 * g) + speed * burn + g * burn * burn / 2.0 - lifted
    };
    let least = flow * (0..100_000).map(|k| f64::from(k) * 1e-4).find(|&burn| height(burn) >= 60.0).unwrap();
    let found = lands(&model, &start, 8);
    assert!(0.9999 * least < found && found < 1.02 * least, "{found} against {least}");
}

#[test]
fn it_keeps_clear_of_the_hills_from_a_low_start() {
    let mut start = Lander::default().start();
    start.rocket.y = 42.0;
    lands(&Lander::default(), &start, 8);
}

#[test]
fn too_little_fuel_is_infeasible() {
    let start = LanderState { fuel: 4.0, ..Lander::default().start() };
    assert_eq!(solve(&Lander::default(), &start, 5).unwrap().status(), Status::Infeasible);
}

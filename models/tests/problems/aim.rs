use crate::optimal;
use routh_models::angry_birds_space::AngryBirdsSpace;
use routh_models::problems::aim::{Goal, replay, solve};
use routh_optimize::Status;

const STRAIGHT: Goal = Goal { pig: 1, bank: 0, max_time: 8.0, max_speed: 15.0 };

/// Returns the speed.
fn hits(model: &AngryBirdsSpace, goal: Goal, expected: &[&str]) -> f64 {
    let solution = optimal(solve(model, &model.start(), goal));
    let simulation = replay(model, &model.start(), &solution).stop_at(format!("bird/pig{}", goal.pig));
    let run = simulation.run(solution.get("time").unwrap()).unwrap();
    assert_eq!(run.impacts().map(|impact| impact.name()).collect::<Vec<_>>(), expected);
    solution.get("speed").unwrap()
}

/// The scenario `one-pig-impact` takes 7.8.
#[test]
fn the_bird_hits_the_pig_and_nothing_else() {
    assert!(hits(&AngryBirdsSpace::default(), STRAIGHT, &["bird/pig1"]) < 3.7);
}

#[test]
fn a_bank_shot_bounces_once_off_its_planet() {
    hits(&AngryBirdsSpace::default(), Goal { bank: 1, ..STRAIGHT }, &["bird/planet1", "bird/pig1"]);
}

/// It flies straight, and is abreast of the pig at the last moment, 0.95 sides from its centre.
#[test]
fn in_empty_space_the_slowest_launch_takes_all_the_time() {
    let model = AngryBirdsSpace { centre: [[0.0, -50.0], [15.0, -50.0]], ..AngryBirdsSpace::default() };
    let tangent = (19.4_f64.powi(2) + 1.4_f64.powi(2) - (0.95 * model.side).powi(2)).sqrt();
    assert!((hits(&model, Goal { pig: 2, ..STRAIGHT }, &["bird/pig2"]) - tangent / 8.0).abs() < 1e-6);
}

#[test]
fn a_pig_out_of_reach_is_infeasible() {
    let model = AngryBirdsSpace::default();
    let solution = solve(&model, &model.start(), Goal { max_time: 0.3, ..STRAIGHT }).unwrap();
    assert_eq!(solution.status(), Status::Infeasible);
}

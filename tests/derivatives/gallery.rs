//! Each model of the gallery, by all its params and start values.

use crate::differences::{agrees, all_names, refused};
use routh::{Model, Simulation};
use routh_cli::Scenario;
use routh_models::*;

fn named<M: Model>(scenarios: Vec<Scenario<M>>, name: &str) -> Simulation<M> {
    scenarios.iter().find(|own| own.name() == name).unwrap().simulation()
}

#[track_caller]
fn has_all<M: Model>(simulation: Simulation<M>, until: f64) {
    agrees(simulation, until, &all_names::<M>(), 1e-6);
}

#[test]
fn the_seven_launches_have_every_derivative() {
    let scenarios = angry_birds_space::scenarios();
    assert_eq!(scenarios.len(), 8);
    for scenario in &scenarios[1..] {
        has_all(scenario.simulation(), scenario.run().unwrap().end().t);
    }
}

#[test]
fn the_story_has_them_as_the_bird_comes_to_rest() {
    let story = named(angry_birds_space::scenarios(), "story");
    let whole = story.run(20.0).unwrap();
    let landing = whole.events().iter().find(|event| event.kind == routh::EventKind::Contact).unwrap();
    let start = whole.at(landing.time - 1.0).unwrap();
    agrees(story.start(start), 20.0, &["alpha", "radius[0]", "bird.x", "der(bird.angle)"], 1e-6);
}

#[test]
fn smooth_models() {
    has_all(named(pendulum::scenarios(), "whirl"), 10.0);
    has_all(named(double_pendulum::scenarios(), "swing"), 10.0);
    has_all(named(cart_pole::scenarios(), "fall"), 3.0);
    has_all(named(rolling_disc::scenarios(), "curve"), 3.0);
    agrees(named(arm::scenarios(), "limp"), 0.5, &["g", "q[1]", "der(q[4])"], 1e-6);
    agrees(named(orrery::scenarios(), "earth-year"), 1e7, &["mass[0]"], 1e-6);
    agrees(named(horde::scenarios(), "chase"), 1.0, &all_names::<horde::Horde>()[..4], 1e-6);
}

#[test]
fn constrained_models() {
    has_all(named(slider_crank::scenarios(), "pump"), 1.0);
    has_all(named(tumbling_box::scenarios(), "flip"), 2.0);
    agrees(
        named(bicycle::scenarios(), "recover"),
        1.0,
        &["trail", "radius[1]", "lean", "steer", "pitch", "der(roll[0])"],
        1e-6,
    );
}

#[test]
fn automata() {
    has_all(named(rimless_wheel::scenarios(), "roll"), 5.0);
    has_all(named(rimless_wheel::scenarios(), "rock"), 10.0);
    has_all(named(walker::scenarios(), "walk"), 10.0);
    has_all(named(walker::scenarios(), "fall"), 100.0);
    has_all(named(flappy_bird::scenarios(), "sample"), 10.0);
    agrees(named(flappy_arcade::scenarios(), "no-click"), 1.0, &all_names::<flappy_arcade::FlappyArcade>()[..2], 1e-6);
    agrees(named(pong::scenarios(), "standard"), 0.3, &all_names::<pong::Pong>()[..12], 1e-6);
}

#[test]
fn impacts_with_friction() {
    has_all(named(woodpecker::scenarios(), "peck"), 0.5);
    has_all(named(tumbling_box::scenarios(), "throw"), 1.0);
}

#[test]
fn bounces_that_die_out() {
    has_all(named(ball::scenarios(), "settle"), 3.0);
    has_all(named(ball::scenarios(), "settle"), 10.0);
    agrees(named(tumbling_box::scenarios(), "throw"), 4.0, &all_names::<tumbling_box::TumblingBox>(), 1e-6);
    agrees(named(tower::scenarios(), "short"), 2.0, &["restitution", "friction", "bird.angle", "der(bird.x)"], 1e-4);
}

#[test]
fn a_block_on_its_corner_has_those_that_leave_it_there() {
    let names = all_names::<rocking_block::RockingBlock>();
    for until in [2.0, 8.0] {
        let refused = refused(named(rocking_block::scenarios(), "rock"), until, &names, 1e-6);
        assert_eq!(refused, ["width", "height", "block.y", "block.angle"]);
    }
    // From the model's own start, the corner follows the block's size.
    agrees(Simulation::new(&rocking_block::RockingBlock::default()), 2.0, &["width", "height"], 1e-6);
    agrees(named(rocking_block::scenarios(), "icy"), 3.0, &["friction", "g", "block.x"], 1e-6);
}

#[test]
fn the_cradle_has_those_that_leave_its_balls_touching() {
    let refused =
        refused(named(newtons_cradle::scenarios(), "lossy"), 2.0, &all_names::<newtons_cradle::NewtonsCradle>(), 1e-6);
    assert_eq!(refused, ["q[1]", "q[2]", "q[3]", "q[4]", "der(q[1])", "der(q[2])", "der(q[3])", "der(q[4])"]);
}

#[test]
fn a_flat_landing_has_those_that_keep_it_flat() {
    let refused = refused(named(lander::scenarios(), "free-fall"), 60.0, &all_names::<lander::Lander>(), 1e-6);
    assert_eq!(refused, ["rocket.angle", "der(rocket.angle)", "thrust", "torque"]);
}

//! Free bodies on rough floors.

use crate::support::{assert_near, run};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::Simulation;
use routh_models::tumbling_box::TumblingBox;

routh::model! {
    /// The floor falls away along [0.6, 0.8].
    model Slope {
        param angle = 0;
        body block { mass: 2, inertia: [0.04, 0.07, 0.09] }
        start block = translation([0, 0, 0.1]) * rotation_z(0.4);
        gravity 9.81 * [0.6 * sin(angle), 0.8 * sin(angle), -cos(angle)];
        for i in 0..2 {
            for j in 0..2 {
                let p = block.frame * [0.6 * i - 0.3, 0.4 * j - 0.2, -0.1];
                impact corner[i][j]: p[2] >= 0 { restitution: 0, friction: 0.5, slip: der([p[0], p[1]]) }
            }
        }
    }

    model Bowled {
        param twirl = [0, 0, 0];
        body ball { mass: 7, inertia: [2/5 * 7 * 0.1^2; 3] }
        start ball.z = 0.1;
        start der(ball.position) = [3, 4, 0];
        start ball.spin = twirl;
        gravity [0, 0, -9.81];
        let v = velocity(ball, ball.position - [0, 0, 0.1]);
        impact lane: ball.z >= 0.1 { restitution: 0, friction: 0.2, slip: [v[0], v[1]] }
    }
}

#[test]
fn a_box_just_under_the_friction_angle_does_not_creep() {
    let model = Slope { angle: 0.5f64.atan() - 1e-4 };
    let (first, last) = (model.start().block, run(model, 1000.0).end().block);
    assert_near!([last.x, last.y, last.z], [0.0, 0.0, 0.1], 1e-9);
    assert_near!(last.orientation, first.orientation, 1e-9);
}

#[test]
fn a_box_just_over_the_friction_angle_slides_straight_down() {
    let angle = 0.5f64.atan() + 1e-2;
    let (end, way) = (run(Slope { angle }, 2.0).end().block, 2.0 * 9.81 * (angle.sin() - 0.5 * angle.cos()));
    assert_near!([end.x, end.y, end.z], [0.6 * way, 0.8 * way, 0.1], 1e-8);
}

/// Its angular momentum about the point of contact is kept, whatever the friction does.
#[test]
fn a_ball_slides_and_then_rolls_at_five_sevenths_of_its_speed() {
    for twirl in [[0.0; 3], [20.0, -10.0, 5.0]] {
        let run = run(Bowled { twirl }, 3.0);
        let rolling = [5.0 * 3.0 + 0.2 * twirl[1], 5.0 * 4.0 - 0.2 * twirl[0]].map(|sum| sum / 7.0);
        assert_near!([run.end().der.ball.x, run.end().der.ball.y], rolling, 1e-8);
        let slip = (3.0 - 0.1 * twirl[1]).hypot(4.0 + 0.1 * twirl[0]);
        assert_near!(run.events().last().unwrap().time, 2.0 * slip / (7.0 * 0.2 * 9.81), 1e-7);
        routh::assert_energy_balanced!(run, 1e-9);
    }
}

fn throw(seed: u64) -> Result<(), String> {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let model = TumblingBox {
        restitution: dice.random_range(-0.2..0.6f64).max(0.0),
        friction: dice.random_range(0.2..1.0),
        launch: [(); 3].map(|()| dice.random_range(-3.0..3.0)),
        twirl: [(); 3].map(|()| dice.random_range(-10.0..10.0)),
        ..TumblingBox::default()
    };
    let run = Simulation::new(&model).max_steps(20_000).run(12.0).map_err(|failure| format!("{seed}: {failure}"))?;
    let (end, ledger) = (run.end(), run.energy());
    let is_flat = model.size.iter().any(|side| (end.brick.z - side / 2.0).abs() < 1e-9);
    let is_sound = model.energy(&end).kinetic < 1e-18 && ledger.residual.abs() < 1e-8 * ledger.initial;
    routh::assert_energy_never_rises!(run, 1e-8);
    (is_flat && is_sound).then_some(()).ok_or_else(|| format!("{seed}: {end:?} {ledger:?}"))
}

#[test]
fn a_thrown_box_comes_to_rest_on_a_face_with_a_balanced_ledger() {
    // In the last four a corner breaks away at almost no speed, or its slip brakes to a stop.
    let failures: Vec<String> = (0..40).chain([208, 372, 676, 704]).filter_map(|seed| throw(seed).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

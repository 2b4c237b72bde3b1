//! The two Flappy Birds and the lander, against the rules that define them.

use crate::support::{assert_near, story};
use routh::Simulation;
use routh_models::flappy_arcade::{self, FlappyArcade, FlappyArcadeMode};
use routh_models::flappy_bird::{self, FlappyBird, FlappyBirdState};
use routh_models::lander::{self, Lander, LanderMode};
use std::collections::BTreeSet;

#[test]
fn the_sample_flight_clears_both_boxes_and_meets_the_floor() {
    let run = flappy_bird::scenarios()[0].run().unwrap();
    assert_eq!(story(&run), ["press", "release", "floor"]);
    let press = &run.events()[0];
    assert_near!([press.before.y, press.before.vy, press.after.vy], [0.77375, -4.905, 2.0], 1e-12);
    assert_near!(
        [run.at(0.6).unwrap().y, run.end().t, run.end().x],
        [0.97375, 1.293_859_680_338, 2.587_719_360_676],
        1e-11
    );
}

#[test]
fn touching_a_box_or_the_ceiling_ends_the_flight() {
    let ending = |x: f64, y: f64, pressed: bool| {
        let start = FlappyBirdState { x, y, pressed, ..FlappyBird::default().start() };
        let run = Simulation::new(&FlappyBird::default()).start(start).run(9.0).unwrap();
        (run.stopped().unwrap().name().to_owned(), (run.end().t * 1e9).round() / 1e9)
    };
    assert_eq!(ending(0.0, 2.0, true), ("box[0]".into(), 0.5));
    assert_eq!(ending(1.6, 0.75 + 0.04905, false), ("box[1]".into(), 0.1));
    assert_eq!(ending(2.0, 2.0, true), ("ceiling".into(), 1.5));
}

#[test]
fn a_level_has_six_pipes_with_seeded_heights_and_gaps_of_one() {
    let level = flappy_bird::scenarios()[1].simulation();
    let heights = |seed: u64| level.clone().seed(seed).run(0.0).unwrap().end().height;
    let drawn: BTreeSet<u64> = (0..20).flat_map(heights).map(|height| (10.0 * height) as u64).collect();
    assert!(drawn.into_iter().eq([10, 15, 20, 25, 30]) && heights(1) == heights(1) && heights(1) != heights(2));

    // With no gravity the bird flies level, just within or just outside each opening.
    let model = FlappyBird { has_pipes: true, g: 0.0, ..FlappyBird::default() };
    for (pipe, height) in heights(5).into_iter().enumerate() {
        let left = 1.0 + 2.0 * pipe as f64;
        for (x, y, ending) in [
            (-0.1, -1e-6, Some(0.0)),
            (-0.1, 1e-6, None),
            (-0.1, 0.999_999, None),
            (0.69, 1.000_001, Some(0.69)),
            (0.71, -0.5, None),
        ] {
            let start = FlappyBirdState { x: left + x, y: height + y, ..model.start() };
            let run = Simulation::new(&model).start(start).seed(5).run(0.5).unwrap();
            assert_eq!(
                run.stopped()
                    .filter(|event| event.name() != "cleared")
                    .map(|event| ((event.after.x - left) * 1e9).round() / 1e9),
                ending
            );
        }
    }
}

#[test]
fn with_no_click_the_arcade_game_ends_in_frame_35() {
    let run = flappy_arcade::scenarios()[1].run().unwrap();
    assert_eq!((run.end().mode, run.end().frame), (FlappyArcadeMode::GameOver, 35.0));
    assert_near!([run.end().y, run.events().last().unwrap().time], [86.295, 35.0 / 60.0], 1e-12);
    assert_eq!(flappy_arcade::scenarios()[2].run().unwrap().end().mode, FlappyArcadeMode::Menu);
}

/// Plays clumsily beside a plain loop of the rules, which takes only the pipes' heights from the model.
#[test]
fn the_arcade_game_keeps_its_rules_frame_by_frame() {
    let model = FlappyArcade::default();
    let mut live = Simulation::new(&model).seed(11).live().unwrap();
    let (mut y, mut velocity, mut frame, mut best, mut is_over) = (50.0, 0.0, 0, 0, true);
    let (mut heights, mut games) = ([0.0; 2], 0);
    for tick in 0..20_000 {
        let next = if frame < 108 { 0 } else { (frame - 48) / 60 % 2 };
        if is_over || y > heights[next] + 22.0 + f64::from(tick % 13) {
            [true, false].into_iter().for_each(|click| live.edit(|s| s.click = click).unwrap());
            games += usize::from(is_over);
            (y, velocity, frame) = if is_over { (50.0, 0.0, 0) } else { (y, 1.17, frame) };
            heights = live.state().height;
        }
        live.advance(1.0 / 60.0).unwrap();
        (y, velocity, frame) = (y - velocity, velocity - 0.061, frame + 1);
        let s = live.state();
        is_over = y > 85.0;
        for pipe in (0..2).filter(|pipe| frame >= 60 * pipe) {
            let phase = (frame - 60 * pipe) % 120;
            assert!((s.height[pipe] != heights[pipe]) == (phase == 0) && (5.0..35.0).contains(&s.height[pipe]));
            // x = 100 − 50 phase / 60 is between 10 and 30.
            is_over |= (85..108).contains(&phase) && (y - 5.0 <= s.height[pipe] || y + 5.0 >= s.height[pipe] + 35.0);
        }
        (heights, best) = (s.height, best.max(frame / 60));
        assert_eq!((s.y, s.velocity, s.mode == FlappyArcadeMode::GameOver), (y, velocity, is_over), "frame {frame}");
        assert_eq!([model.outputs(&s).score, s.best], [frame / 60, best].map(|score| score as f64));
    }
    assert!(games > 20 && best > 3, "{games} {best}");
}

/// The speed and the height that a vertical burn from 1060 kg gains, by Tsiolkovsky's equation.
fn burn(time: f64) -> [f64; 2] {
    let (rate, mass) = (2.0, 1060.0 - 2.0 * time);
    let log = (1060.0 / mass).ln();
    [2500.0 * log - 1.62 * time, 2500.0 * (time - mass / rate * log) - 0.81 * time * time]
}

#[test]
fn the_lander_follows_the_rocket_equation_until_its_fuel_is_gone() {
    let mut s = Lander::default().start();
    (s.thrust, s.der.rocket.x, s.der.rocket.y) = (9e9, 0.0, 0.0);
    let run = Simulation::new(&Lander::default()).start(s).run(32.0).unwrap();
    let [speed, height] = burn(30.0);
    assert_near!(
        [run.end().der.rocket.y, run.at(30.0).unwrap().rocket.y, run.end().fuel],
        [speed - 3.24, 90.0 + height, 0.0],
        1e-7
    );
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn the_lander_lands_only_gently_upright_and_on_the_pad() {
    let ending = |x: f64, angle: f64, speed: f64| {
        let model = Lander { g: 0.0, ..Lander::default() };
        let mut s = model.start();
        (s.rocket.x, s.rocket.angle, s.der.rocket.x, s.der.rocket.y) = (x, angle, 0.0, -speed);
        Simulation::new(&model).start(s).run(100.0).unwrap().stopped().unwrap().after.mode
    };
    assert_eq!([ending(0.0, 0.0, 2.4), ending(15.0, 0.25, 2.4)], [LanderMode::Landed; 2]);
    assert_eq!([ending(0.0, 0.0, 2.6), ending(0.0, 0.27, 2.0), ending(40.0, 0.0, 2.0)], [LanderMode::Crashed; 3]);
    assert_eq!(
        lander::scenarios().iter().map(|own| own.run().unwrap().end().mode).collect::<Vec<_>>(),
        [LanderMode::Landed, LanderMode::Crashed]
    );
}

#[test]
fn the_braking_line_ends_where_full_thrust_would_stop_the_lander() {
    let (model, [speed, height]) = (Lander::default(), burn(6.0));
    let mut s = model.start();
    (s.der.rocket.x, s.der.rocket.y) = (0.0, -speed);
    assert_near!(*lander::braking_line(&model, &s).last().unwrap(), [-70.0, 90.0 - 6.0 * speed + height], 1e-4);

    // With no gravity it is straight, and at rest or with no fuel there is none.
    (s.der.rocket.x, s.der.rocket.y) = (30.0, -40.0);
    let line = lander::braking_line(&Lander { g: 0.0, ..model }, &s);
    assert!(line.len() > 50 && line.iter().all(|[x, y]| (4.0 * (x + 70.0) + 3.0 * (y - 90.0)).abs() < 1e-3));
    s.fuel = 0.0;
    assert!(lander::braking_line(&model, &s).iter().all(|&point| point == [-70.0, 90.0]));
}

//! Pong, against its rules.

use crate::support::{assert_near, story};
use routh::{EventKind, Run, Simulation};
use routh_models::pong::{self, Field, FieldMode, FieldState, Pong};

/// The ball's centre is within the paddle's box grown by its radius, by more than the tolerance.
fn is_in_paddle(x: f64, y: f64, paddles: [f64; 2]) -> bool {
    paddles
        .iter()
        .zip([-1.0, 1.0])
        .any(|(paddle, row): (&f64, f64)| (x - paddle).abs() < 0.25 - 1e-7 && (y - row).abs() < 0.1 - 1e-7)
}

/// Checks a game against a geometry of the test's own, and gives the number of hits and the greatest speed.
fn check(run: &Run<Pong>) -> (usize, f64) {
    let (mut t, mut fastest) = (0.0, 0.0f64);
    // The ball moves at most 2 cm from one look to the next, and a paddle's box is 20 cm thick.
    while let Some(s) = run.at(t).map(|s| s.field) {
        let speed = s.vx.hypot(s.vy);
        assert!(
            !is_in_paddle(s.x, s.y, s.paddle) && s.x.abs() <= 0.95 + 1e-9 && s.y.abs() <= 1.5 + 1e-9,
            "t = {t}: {s:?}"
        );
        assert!(s.paddle.iter().all(|paddle| paddle.abs() <= 0.8 + 1e-9), "t = {t}: {s:?}");
        assert!(s.mode == FieldMode::Waiting || (speed <= 100.0 + 1e-9 && s.vy.abs() >= 1.0), "t = {t}: {s:?}");
        (t, fastest) = (t + 0.02 / speed.max(20.0), fastest.max(speed));
    }
    let count = |name: &str| run.events().iter().filter(|event| event.name().starts_with(name)).count();
    assert_eq!(run.end().field.score, [count("field.point[0]") as f64, count("field.point[1]") as f64]);
    (count("field.hit"), fastest)
}

#[test]
fn in_200_games_the_ball_passes_through_nothing_and_the_score_follows_the_log() {
    let (mut hits, mut fastest) = (0, 0.0f64);
    for seed in 0..200 {
        let mut s = Pong::default().start();
        // From the standard start up to the cap.
        let (boost, until) = (1.0 + 17.0 * (seed % 10) as f64 / 9.0, if seed % 10 == 0 { 1.5 } else { 0.5 });
        (s.field.vx, s.field.vy, s.field.x) = (3.0 * boost, 5.0 * boost, 0.7 - 0.008 * seed as f64);
        let found = check(&Simulation::new(&Pong::default()).start(s).seed(seed).run(until).unwrap());
        (hits, fastest) = (hits + found.0, fastest.max(found.1));
    }
    assert!(hits > 50 && fastest > 99.9, "{hits} {fastest}");
}

#[test]
#[ignore = "takes minutes in a debug build; run it with --release"]
fn so_it_is_in_200_standard_runs() {
    assert!(
        (0..200).map(|seed| check(&pong::scenarios()[0].clone().seed(seed).run().unwrap()).0).sum::<usize>() > 1000
    );
}

#[test]
fn the_standard_run_keeps_the_rules_of_noise_hits_points_and_serves() {
    let run = pong::scenarios()[0].run().unwrap();
    assert!(check(&run).0 > 3);
    routh::assert_energy_balanced!(run, 1e-9);
    let (start, events) = (run.at(0.0).unwrap().field, run.events());
    assert_eq!(
        [start.x, start.y, start.vx, start.vy, start.paddle[0], start.paddle[1]],
        [0.7, -0.5, 3.0, 5.0, 0.0, -0.5]
    );
    for (index, event) in events.iter().enumerate() {
        let (before, after) = (event.before.field, event.after.field);
        if event.name().starts_with("field.point") {
            let serve = events[index..].iter().find(|event| event.name() == "field.serve");
            assert_near!(
                [before.y.abs(), after.x, after.y, serve.map_or(0.1, |serve| serve.time - event.time)],
                [1.5, 0.0, 0.0, 0.1],
                1e-9
            );
            assert_eq!(after.score[usize::from(before.y < 0.0)], before.score[usize::from(before.y < 0.0)] + 1.0);
        } else if event.name() == "field.serve" {
            assert_near!((after.vx / 4.0).hypot(after.vy.abs() / 4.0 - 0.4), 1.0, 1e-12);
        } else if event.kind == EventKind::Impact {
            assert_near!(event.after.der.field.paddle[usize::from(event.name().ends_with("[1]"))], 0.0, 1e-12);
        }
    }
    let noise: Vec<f64> = (0..2000).map(|k| run.at((f64::from(k) + 0.5) * 1e-4).unwrap().player[1].noise).collect();
    assert!(noise.windows(2).all(|pair| pair[0] != pair[1]) && noise.iter().all(|noise| noise.abs() <= 450.0));
    assert!(noise.iter().any(|&noise| noise > 440.0) && noise.iter().any(|&noise| noise < -440.0));
    let s = run.at(0.1).unwrap();
    let commands = [0, 1].map(|i| [40.0, 30.0][i] * (s.field.x - s.field.paddle[i]) + s.player[i].noise);
    assert_near!(Pong::default().accelerations(&s), commands, 1e-10);
}

#[test]
fn the_same_seed_gives_the_same_game() {
    let game = |seed| Simulation::new(&Pong::default()).seed(seed).run(1.5).unwrap();
    assert!(game(4).events() == game(4).events() && game(4).end() == game(4).end() && game(4).end() != game(5).end());
}

fn shot([x, y, vx, vy]: [f64; 4], until: f64) -> Run<Field> {
    Simulation::new(&Field::default())
        .start(FieldState { x, y, vx, vy, ..Field::default().start() })
        .run(until)
        .unwrap()
}

#[test]
fn a_hit_steers_the_ball_by_where_it_meets_the_paddle() {
    let front = shot([-0.2, -0.5, 3.0, -4.0], 0.11);
    assert_eq!(story(&front), ["start", "hit[0]"]);
    assert_near!(
        [front.events()[1].time, front.end().vx, front.end().vy],
        [0.1, 3.0 * 0.75 + 0.4 * 5.0 * 0.5, 4.0],
        1e-12
    );
    for (start, time) in [([-0.55, -0.95, 3.0, -1.0], 0.1), ([0.0, -1.3, 0.0, 2.0], 0.1)] {
        let run = shot(start, 0.11);
        let hit = &run.events()[1];
        assert_near!([hit.time, hit.after.y, hit.after.vy], [time, -0.9, start[3].abs()], 1e-12);
    }
    let capped = shot([0.1, -0.8, 99.0, -14.0], 0.0).end();
    assert_near!([capped.vx, capped.vy], [99.0, -14.0], 0.0);
    let [fast, flat] = [[0.0, 0.0, 300.0, 400.0], [0.0, 0.0, 500.0, -0.1]].map(|start| shot(start, 0.0).end());
    assert_near!([fast.vx, fast.vy, flat.vx, flat.vy], [60.0, 80.0, 9999f64.sqrt(), -1.0], 1e-12);
}

#[test]
fn rust_can_take_the_place_of_the_players_through_the_fields_inputs() {
    let chase = |s: &mut FieldState| {
        s.command = [0, 1].map(|i| 4000.0 * (s.x - s.paddle[i]) + 120.0 * (s.vx - s.der.paddle[i]))
    };
    let run = Simulation::new(&Field::default()).control(0.002, chase).run(10.0).unwrap();
    assert!(run.end().score == [0.0; 2] && story(&run).iter().filter(|name| name.starts_with("hit")).count() > 20);

    let pushed = Simulation::new(&Field::default()).control(1.0, |s| s.command = [9e9, -9e9]).run(0.02).unwrap();
    assert_near!(pushed.end().der.paddle, [12.0, -12.0], 1e-12);
}

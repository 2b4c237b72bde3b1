//! The gallery as the first release had it. No file in this folder is ever edited or removed.

#![allow(deprecated)]

use routh::{Model, Simulation};
use routh_cli::{Game, Optimization, Scenario, Scene};
use routh_models::problems::{aim, flappy_autopilot, soft_landing, swing_up, two_cubics};
use routh_models::*;
use routh_optimize::Solution;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Each name of the library, with its type. They must only compile.
const _: fn() = || {
    type Solved = Result<Solution, Box<dyn std::error::Error>>;
    type Start<M> = <M as Model>::State;
    macro_rules! models {
        ($($module:ident $model:ident $(+ $part:ident $kind:ident)*,)*) => {$(
            let _: Vec<Scenario<$module::$model>> = $module::scenarios();
            $(let _: $kind<$module::$model> = $module::$part();)*
        )*};
    }
    models! {
        angry_birds_space AngryBirdsSpace + scene Scene + game Game,
        flappy_arcade FlappyArcade + scene Scene + game Game,
        flappy_bird FlappyBird + scene Scene + game Game,
        lander Lander + scene Scene + game Game,
        pong Pong + scene Scene + game Game,
        woodpecker Woodpecker + scene Scene,
        arm Arm, ball Ball, bicycle Bicycle, cart_pole CartPole, double_pendulum DoublePendulum, horde Horde,
        newtons_cradle NewtonsCradle, orrery Orrery, pendulum Pendulum, rimless_wheel RimlessWheel,
        rocking_block RockingBlock, rolling_disc RollingDisc, slider_crank SliderCrank, tower Tower,
        tumbling_box TumblingBox, walker Walker,
    }
    let _: (f64, [f64; 7]) = (orrery::YEAR, arm::GOAL);
    let _ = (pong::Field::default(), pong::Player::default());

    use {angry_birds_space::AngryBirdsSpace as Birds, cart_pole::CartPole, flappy_bird::FlappyBird, lander::Lander};
    let _: fn(&Lander, &Start<Lander>) -> Vec<[f64; 2]> = lander::braking_line;
    let _ = aim::Goal { pig: 1, bank: 0, max_time: 1.0, max_speed: 1.0 };
    let _: fn(f64) -> Solved = two_cubics::solve;
    let _: fn(&Birds, &Start<Birds>, aim::Goal) -> Solved = aim::solve;
    let _: fn(&FlappyBird, &Start<FlappyBird>, u64) -> Solved = flappy_autopilot::solve;
    let _: fn(&CartPole, &Start<CartPole>, f64, usize) -> Solved = swing_up::solve;
    let _: fn(&Lander, &Start<Lander>, usize) -> Solved = soft_landing::solve;
    let _: fn(&Birds, &Start<Birds>, &Solution) -> Simulation<Birds> = aim::replay;
    let _: fn(&FlappyBird, &Start<FlappyBird>, u64, &Solution) -> Simulation<FlappyBird> = flappy_autopilot::replay;
    let _: fn(&CartPole, &Start<CartPole>, &Solution) -> Simulation<CartPole> = swing_up::replay;
    let _: fn(&Lander, &Start<Lander>, &Solution) -> Simulation<Lander> = soft_landing::replay;
    let _: [fn() -> Optimization; 3] = [two_cubics::optimization, aim::optimization, flappy_autopilot::optimization];
    let _: [fn() -> Optimization; 2] = [swing_up::optimization, soft_landing::optimization];
};

fn routh(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_routh")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A saved run names each param, variable and output of its model.
#[test]
fn a_saved_run_of_each_model_repeats() {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/saved").read_dir().unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert_eq!(paths.len(), 22);
    for path in paths {
        let old: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let printed = routh(&["run", old["model"].as_str().unwrap(), "--config", path.to_str().unwrap(), "--json"]);
        let new: Value = serde_json::from_str(&printed).unwrap();
        for (name, old) in old["end"].as_object().unwrap() {
            let new = &new["end"][name];
            let is_close =
                new.as_f64().zip(old.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-5 * b.abs().max(1.0));
            assert!(is_close || new == old, "{}: `{name}` ends at {new}, and did at {old}", path.display());
        }
    }
}

/// Each line of the file has a model and its scenarios, or a problem and its settings.
#[test]
fn each_scenario_and_setting_is_still_listed() {
    let list = routh(&["list"]).replace("\n ", " ");
    for line in include_str!("names.txt").lines() {
        let (owner, names) = line.split_once(':').unwrap();
        let entry = list.lines().find(|entry| entry.starts_with(&format!("{owner} "))).expect(owner);
        let words: Vec<&str> = entry.split([' ', '=']).collect();
        assert!(names.split_whitespace().all(|name| words.contains(&name)), "{line}");
    }
}

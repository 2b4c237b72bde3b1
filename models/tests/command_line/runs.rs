//! `list` and `run`, with their options.

use crate::{Ended, assert_near, json, routh, scratch, table};
use serde_json::Value;
use std::fs;
use std::process::Command;

#[test]
fn list_names_each_model_and_scenario() {
    let names: Vec<String> =
        routh("list").out.lines().map(|line| line.get(..19).unwrap_or("").trim_end().into()).collect();
    assert_eq!(names[..3], ["angry-birds-space", "  story", "  one-pig-impact"]);
    assert!(["ball", "pendulum", "double-pendulum", "newtons-cradle"].iter().all(|&name| names.contains(&name.into())));
}

#[test]
fn the_summary_tells_a_person_what_happened() {
    let Ended { status, out, error } = routh("run angry-birds-space");
    assert_eq!((status, error.as_str()), (Some(0), ""));
    assert!(
        ["scenario story", "impact    bird/pig1", "contact   bird/planet1", "der(pig2.x)", "- impact_loss"]
            .iter()
            .all(|words| out.contains(words)),
        "{out}"
    );
    assert!(out.lines().count() < 60);
}

#[test]
fn json_has_the_end_the_events_and_the_ledger() {
    let run = json("ball --set g=10 --set e=0.5 --set y=5 --until 1.5");
    assert_eq!(
        (&run["model"], &run["events"][0]["name"], &run["events"][0]["kind"]),
        (&"ball".into(), &"floor".into(), &"impact".into())
    );
    let found = [&run["end"]["t"], &run["end"]["y"], &run["end"]["der(y)"], &run["events"][0]["t"]];
    found.into_iter().zip([1.5, 1.25, 0.0, 1.0]).for_each(|(found, expected)| assert_near(found, expected));
    let lines = ["initial", "last", "work", "dissipated", "impact_loss", "switched", "residual"];
    lines
        .into_iter()
        .zip([50.0, 12.5, 0.0, 0.0, 37.5, 0.0, 0.0])
        .for_each(|(line, expected)| assert_near(&run["energy"][line], expected));
}

#[test]
fn set_turns_one_scenario_into_another() {
    let sets = "--set alpha=0.9 --set bird.angle=1.3 --set der(bird.x)=8.1 --set der(bird.y)=0 --set der(bird.angle)=1.9 --until 5";
    assert_eq!(
        json(&format!("angry-birds-space --scenario miss {sets}")),
        json("angry-birds-space --scenario two-pig-impact")
    );
    assert_eq!(
        json("double-pendulum --set q[1]=2 --set q[0]=-1 --set q[0]=2.5"),
        json("double-pendulum --scenario chaos")
    );
}

#[test]
fn tolerance_sets_the_error() {
    let residual = |tolerance: &str| {
        json(&format!("pendulum --tolerance {tolerance}"))["energy"]["residual"].as_f64().unwrap().abs()
    };
    assert!(residual("1e-12") < 1e-11 && residual("1e-3") > 1e-8);
}

#[test]
fn a_table_has_each_sample_and_the_end() {
    assert_eq!(
        routh("run pendulum --set l=2 --until 1.1 --every 0.25 --out swing.csv --out swing-again.CSV").status,
        Some(0)
    );
    let (header, rows) = table("swing.csv");
    assert_eq!(header, ["t", "theta", "der(theta)", "bob[0]", "bob[1]"]);
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [0.0, 0.25, 0.5, 0.75, 1.0, 1.1]);
    assert!(rows.iter().all(|row| (row[3] - 2.0 * row[1].sin()).abs() < 1e-15));
    assert_eq!(json("pendulum --set l=2 --until 1.1")["end"]["theta"], rows[5][1]);
    assert_eq!(table("swing-again.CSV").1, rows);
    assert!(routh("run ball --until 0.2 --every 0.1").out.contains("0.95095"));
}

#[test]
fn a_failed_run_exits_with_1_and_keeps_what_it_did() {
    let ended = routh("run ball --scenario elastic --max-events 3 --out cut.csv --json");
    assert!(ended.status == Some(1) && ended.error.contains("`floor`; `--max-events` raises"), "{}", ended.error);
    let (run, (_, rows)): (Value, _) = (serde_json::from_str(&ended.out).unwrap(), table("cut.csv"));
    assert_near(&run["end"]["t"], 7.0 * (2.0 / 9.81f64).sqrt());
    assert!(run["failure"].is_string() && run["end"]["t"] == rows[rows.len() - 1][0]);
}

#[test]
fn bad_input_exits_with_2_and_touches_no_file() {
    fs::write(scratch("kept.csv"), "kept").unwrap();
    for (arguments, words) in [
        ("angry-birds-space --set bird.x=1 --set bird.y=0", "`bird` and `planet1` overlap"),
        ("angry-birds-space --set alpha=0.2", "`require alpha >= 0.5 && alpha <= 1` does not hold (alpha = 0.2)"),
        ("angry-birds-space --set mass=0", "the mass of `bird` must be positive"),
        ("angry-birds-space --set der(bird.x)=NaN", "`der(bird.x)` is NaN"),
        ("angry-birds-space --set brid.x=1", "did you mean `bird.x`?"),
        ("angry-birds-space --scenario storey", "did you mean `story`?"),
        ("angry-bird", "did you mean `angry-birds-space`?"),
        ("--json", "name a model"),
        ("ball --set e", "NAME=VALUE"),
        ("ball --set e=0,5", "with a point"),
        ("pendulum --set bob[0]=1", "is an output"),
        ("ball --until -1", "the end time is -1"),
        ("ball --until inf", "the end time is inf"),
        ("ball --every 0", "--every is 0"),
        ("ball --every 1e-300", "rows"),
        ("ball --tolerance 0", "the tolerance is 0"),
        ("ball --out ball.xlsx", "must be `.html`, `.svg`, `.png`, `.gif`, `.csv`, `.json` or `.npy`"),
        ("ball --out no/such/folder.csv", "its folder does not exist"),
        ("ball --fast", "--fast"),
    ] {
        let ended = routh(&format!("run {arguments} --out kept.csv"));
        assert!(
            ended.status == Some(2) && ended.error.contains(words) && ended.out.is_empty(),
            "{arguments}: {}",
            ended.error
        );
    }
    assert_eq!(fs::read_to_string(scratch("kept.csv")).unwrap(), "kept");
}

#[test]
fn the_portable_instructions_give_the_same_run() {
    let output = Command::new(env!("CARGO_BIN_EXE_routh"))
        .args(["run", "angry-birds-space", "--until", "5", "--json"])
        .env("ROUTH_CPU", "portable")
        .output();
    let portable: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    for (name, value) in json("angry-birds-space --until 5")["end"].as_object().unwrap() {
        assert!((portable["end"][name].as_f64().unwrap() - value.as_f64().unwrap()).abs() < 1e-7, "{name}");
    }
}

#[test]
fn each_model_runs_with_no_options() {
    let list = routh("list").out;
    let models: Vec<&str> = list
        .split("\n\n")
        .next()
        .unwrap()
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|name| !name.is_empty())
        .collect();
    assert_eq!(models.len(), 22, "{list}");
    for model in models {
        let ended = routh(&format!("run {model}"));
        assert!(ended.status == Some(0) && ended.out.starts_with(model), "{model}: {}", ended.error);
    }
}

#[test]
fn the_seed_fixes_the_draws() {
    let level = |seed: &str| json(&format!("flappy-bird --scenario level {seed}--until 0.1"))["end"].clone();
    assert!(level("--seed 7 ") == level("--seed 7 ") && level("--seed 7 ") != level("--seed 8 "));
    assert_eq!(level(""), level("--seed 0 "));
    for seed in ["-1", "0.5", "18446744073709551616"] {
        assert!(routh(&format!("run pong --seed {seed}")).error.contains("expected a whole number"));
    }
}

#[test]
fn modes_and_truth_values_go_by_name() {
    let run = json("flappy-bird --until 0.55");
    assert_eq!((&run["end"]["mode"], &run["end"]["pressed"]), (&"Rising".into(), &true.into()));
    assert_eq!(run["events"], serde_json::json!([{"t": 0.5, "name": "press", "kind": "event"}]));
    assert!(run.get("stopped").is_none() && json("flappy-bird")["stopped"] == "floor");

    let waiting = json("pong --set field.mode=Waiting --set field.serve_time=0.25 --until 0.26");
    assert!(waiting["events"].as_array().unwrap().iter().any(|own| own["name"] == "field.serve" && own["t"] == 0.25));
    assert!(routh("run pong --set field.mode=Asleep").error.contains("expected one of Rally, Waiting"));

    routh("run flappy-bird --until 0.55 --every 0.55 --out modes.csv");
    let table = fs::read_to_string(scratch("modes.csv")).unwrap();
    assert!(table.contains("Falling") && table.contains("Rising"), "{table}");
}

#[test]
fn a_linkage_is_assembled_for_its_params_or_refused() {
    let end = &json("slider-crank --set l=0.5 --set theta=0 --until 0")["end"];
    assert_near(&end["x"], 0.6);
    let ended = routh("run slider-crank --set l=0.01");
    assert!(ended.status == Some(2) && ended.error.contains("`pin[1]`"), "{}", ended.error);
}

#[test]
fn a_value_that_a_table_overrides_is_noted() {
    fs::write(scratch("overriding.csv"), "t,thrust\n0,100\n").unwrap();
    let error = |command: &str| routh(&format!("{command} --inputs overriding.csv --until 0.1")).error;
    for command in ["run lander --set thrust=5", "sweep lander --vary thrust=0:1:2"] {
        assert!(error(command).contains("A table drives `thrust`"), "{command}");
    }
    assert!(!error("run lander --set torque=5").contains("A table drives"));
}

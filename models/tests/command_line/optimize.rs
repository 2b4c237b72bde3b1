//! `routh optimize`.

use crate::{assert_near, json, routh, scratch, table};
use serde_json::Value;

fn solved(arguments: &str) -> (Option<i32>, Value) {
    let ended = routh(&format!("optimize {arguments} --json"));
    (ended.status, serde_json::from_str(&ended.out).unwrap())
}

#[test]
fn the_problems_are_listed_with_their_settings() {
    let out = routh("list").out;
    let (_, problems) = out.split_once("Problems for `optimize`:\n").unwrap();
    let names: Vec<_> =
        problems.lines().filter_map(|line| line.split(' ').next()).filter(|name| !name.is_empty()).collect();
    assert_eq!(names, ["two-cubics", "aim", "flappy-autopilot", "swing-up", "soft-landing"]);
    assert!(problems.contains("max_force=10 intervals=24"), "{problems}");
}

#[test]
fn the_answer_is_printed_and_every_iterate_is_written() {
    let (status, answer) = solved("two-cubics --set p=0.25 --out iterates.csv");
    let keys: Vec<_> = answer.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["problem", "status", "objective", "variables", "iterations"]);
    assert!(status == Some(0) && answer["problem"] == "two-cubics" && answer["status"] == "optimal");
    assert_near(&answer["objective"], 5f64.sqrt());
    assert_near(&answer["variables"]["velocity"], 0.5f64.sqrt());

    let (header, rows) = table("iterates.csv");
    assert_eq!(header, ["iteration", "objective", "violation", "barrier", "duration1", "duration2", "velocity"]);
    assert_eq!((&rows[0][..3], &rows[0][4..]), (&[0.0, 20.0, 0.0][..], &[10.0, 10.0, 0.0][..]));
    let last = &rows[rows.len() - 1];
    assert!(answer["iterations"].as_f64() == Some(last[0]) && answer["objective"] == last[1]);

    let summary = routh("optimize two-cubics").out;
    assert!(summary.starts_with("two-cubics: optimal") && summary.contains("  velocity  = 1\n"), "{summary}");
}

#[test]
fn the_printed_presses_clear_the_level_in_another_run() {
    let (status, answer) = solved("flappy-autopilot --seed 5 --set gap=0.8");
    assert_eq!((status, &answer), (Some(0), &solved("flappy-autopilot --set gap=0.8 --set seed=5").1));
    let times = answer["variables"].as_object().unwrap().iter().skip(1);
    let rows: String = times.map(|(name, time)| format!("{time},{}\n", name.starts_with("press"))).collect();
    std::fs::write(scratch("presses.csv"), format!("t,pressed\n{rows}")).unwrap();
    assert_eq!(json("flappy-bird --scenario level --seed 5 --set gap=0.8 --inputs presses.csv")["stopped"], "cleared");
}

#[test]
fn an_impossible_level_is_reported_with_its_best_flight() {
    _ = std::fs::remove_file(scratch("impossible.csv"));
    let (status, answer) = solved("flappy-autopilot --set gap=0.05 --out impossible.csv");
    assert!(status == Some(1) && answer["status"] == "infeasible", "{answer}");
    assert!(answer["failure"].as_str().unwrap().starts_with("`flappy-autopilot` is infeasible"));
    assert!(table("impossible.csv").1.iter().all(|row| row[2] > 0.0));
}

#[test]
fn bad_input_is_refused_with_a_hint() {
    for (arguments, hint) in [
        ("optimize", "name a problem: two-cubics, aim"),
        ("optimize two-cubic", "did you mean `two-cubics`?"),
        ("optimize two-cubics --set q=1", "did you mean `p`?"),
        ("optimize two-cubics --set p=1.5", "strictly between 0 and 1"),
        ("optimize two-cubics --set p=nan", "expected a finite number"),
        ("optimize two-cubics --seed 1", "takes no seed"),
        ("optimize two-cubics --out page.txt", "must be `.html`, `.svg`, `.png`, `.gif`, `.csv`, `.json` or `.npy`"),
        ("optimize swing-up --set max_forse=1", "did you mean `max_force`?"),
        ("optimize swing-up --set pole_mas=1", "did you mean `pole_mass`?"),
        ("optimize swing-up --set l=-1", "l > 0"),
        ("optimize swing-up --set intervals=2.5", "a whole number from 4 to 200"),
        ("optimize aim --set pig=3", "a whole number from 1 to 2"),
        ("optimize aim --set alpha=2", "alpha"),
        ("optimize soft-landing --set rocket.y=10", "hill"),
        ("optimize flappy-autopilot --set lift=0", "`lift` is 0, but it must be positive"),
        ("optimize flappy-autopilot --set seed=-1", "expected a whole number"),
    ] {
        let ended = routh(arguments);
        assert!(
            ended.status == Some(2) && ended.out.is_empty() && ended.error.contains(hint),
            "{arguments}: {}",
            ended.error
        );
    }
}

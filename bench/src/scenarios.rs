//! Each scenario of Angry Birds Space, at the default tolerance.

use crate::figures::{Figure, Workload, largest_error};
use crate::gallery::angry_birds_space::{AngryBirdsSpaceState, scenarios};
use crate::timing::race;
use serde_json::Value;
use std::hint::black_box;

const REFERENCE: &str = include_str!("../../tests/data/angry-birds-space.json");

/// Against the reference's final state, which `story` does not have.
fn error(name: &str, end: AngryBirdsSpaceState) -> Option<f64> {
    let reference: Value = serde_json::from_str(REFERENCE).expect("the reference is JSON");
    let scenario = reference["scenarios"].as_array()?.iter().find(|scenario| scenario["name"] == name)?;
    let bodies = [end.bird, end.pig1, end.pig2, end.der.bird, end.der.pig1, end.der.pig2];
    let found = bodies.into_iter().flat_map(|body| [body.x, body.y, body.angle]);
    Some(largest_error(found, scenario["final_state"].as_array()?.iter().filter_map(Value::as_f64)))
}

pub fn report() {
    for scenario in scenarios() {
        let end = scenario.run().expect("each scenario runs").end();
        let [time] = race([&mut || _ = black_box(scenario.run())]);
        Figure::new(Workload::Birds(scenario.name()), time).with("error", error(scenario.name(), end)).print();
    }
}

//! Each scenario of Angry Birds Space, at the loosest tolerance that meets the peer's error.

use crate::figures::{Figure, Workload, largest_error, peer_error};
use crate::gallery::angry_birds_space::{AngryBirdsSpaceState, scenarios};
use crate::timing::{DEFAULT_TOLERANCE, loosest_tolerance, race};
use serde_json::Value;
use std::hint::black_box;

const REFERENCE: &str = include_str!("../../tests/data/angry-birds-space.json");

/// Against the reference's final state, which `story` does not have.
fn error(scenario: &Value, end: AngryBirdsSpaceState) -> Option<f64> {
    let bodies = [end.bird, end.pig1, end.pig2, end.der.bird, end.der.pig1, end.der.pig2];
    let found = bodies.into_iter().flat_map(|body| [body.x, body.y, body.angle]);
    Some(largest_error(found, scenario["final_state"].as_array()?.iter().filter_map(Value::as_f64)))
}

pub fn report() {
    let reference: Value = serde_json::from_str(REFERENCE).expect("the reference is JSON");
    for scenario in scenarios() {
        let (workload, usual) = (Workload::Birds(scenario.name()), scenario.run().expect("each scenario runs").end());
        let known =
            reference["scenarios"].as_array().into_iter().flatten().find(|known| known["name"] == scenario.name());
        let error = |end| error(known?, end);
        // The peer makes no dense output either.
        let end = |tolerance| {
            scenario.simulation().tolerance(tolerance).without_path().run(usual.t).ok().map(|run| run.end())
        };
        let meets = |target| move |tolerance| end(tolerance).and_then(error).is_some_and(|error| error <= target);
        let tolerance =
            peer_error(workload).and_then(|target| loosest_tolerance(meets(target))).unwrap_or(DEFAULT_TOLERANCE);
        let [tuned, untuned] = race([&mut || _ = black_box(end(tolerance)), &mut || _ = black_box(scenario.run())]);
        Figure::new(workload, tuned).with("error", end(tolerance).and_then(error)).with("tolerance", tolerance).print();
        Figure::new(workload, untuned).by("routh, with its path, at 1e-10").with("error", error(usual)).print();
    }
}

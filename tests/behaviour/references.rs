//! Angry Birds Space against its reference figures, and against the laws of impact.

use crate::support::{assert_near, names, times};
use routh::{EventKind, Run, Simulation};
use routh_models::angry_birds_space::{AngryBirdsSpace, AngryBirdsSpaceState, scenarios};
use serde_json::Value;

fn flatten(s: &AngryBirdsSpaceState) -> Vec<f64> {
    [s.bird, s.pig1, s.pig2, s.der.bird, s.der.pig1, s.der.pig2]
        .iter()
        .flat_map(|body| [body.x, body.y, body.angle])
        .collect()
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn scenario(name: &str) -> Run<AngryBirdsSpace> {
    scenarios().iter().find(|scenario| scenario.name() == name).unwrap().run().unwrap()
}

fn references() -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("../data/angry-birds-space.json")).unwrap();
    let references = file["scenarios"].as_array().unwrap().clone();
    assert_eq!(references.len(), 7);
    references
}

#[test]
fn each_scenario_has_the_reference_events_and_end() {
    for reference in references() {
        let (run, events) = (scenario(reference["name"].as_str().unwrap()), reference["events"].as_array().unwrap());
        assert_eq!(flatten(&run.at(0.0).unwrap()), numbers(&reference["initial_state"]));
        assert_eq!(run.events().len(), events.len(), "{}", reference["name"]);
        for (found, expected) in run.events().iter().zip(events) {
            assert_eq!(found.kind, if expected["kind"] == "impact" { EventKind::Impact } else { EventKind::Switch });
            if found.kind == EventKind::Impact {
                let mut parties: Vec<String> = serde_json::from_value(expected["parties"].clone()).unwrap();
                parties.sort();
                assert_eq!(found.name(), parties.join("/"));
            }
            assert_near!(found.time, expected["time"].as_f64().unwrap(), 1e-8);
            assert_near!(flatten(&found.after), numbers(&expected["state"]), 1e-6);
        }
        assert_eq!(run.end().t, reference["horizon"]);
        assert_near!(flatten(&run.end()), numbers(&reference["final_state"]), 1e-6);
    }
}

#[test]
fn each_scenario_has_the_reference_ledger() {
    for reference in references() {
        let ledger = scenario(reference["name"].as_str().unwrap()).energy();
        let lines = ["initial", "final", "field_edge_steps", "dissipated_by_drag", "dissipated_by_impacts"];
        let found = [ledger.initial, ledger.last, ledger.switched, ledger.line("drag").unwrap(), ledger.impact_loss];
        assert_near!(found, lines.map(|line| reference["energy"][line].as_f64().unwrap()), 1e-6);
    }
}

/// Each scenario's launch, for longer and with other params.
fn relaunches(model: AngryBirdsSpace) -> impl Iterator<Item = Run<AngryBirdsSpace>> {
    scenarios()
        .into_iter()
        .map(move |scenario| Simulation::new(&model).start(scenario.run().unwrap().at(0.0).unwrap()).run(12.0).unwrap())
}

#[test]
fn elastic_impacts_without_drag_keep_the_energy() {
    let (model, mut impacts) = (AngryBirdsSpace { alpha: 1.0, air_density: 0.0, ..Default::default() }, 0);
    for run in relaunches(model) {
        routh::assert_energy_balanced!(run, 1e-9);
        assert_near!([run.energy().residual, run.energy().dissipated, run.energy().impact_loss], [0.0; 3], 1e-9);
        for impact in run.impacts() {
            assert_near!(model.energy(&impact.after).total(), model.energy(&impact.before).total(), 1e-12);
            impacts += 1;
        }
    }
    assert!(impacts >= 7, "{impacts}");
}

#[test]
fn each_lossy_impact_loses_energy() {
    let model = AngryBirdsSpace { alpha: 0.85, ..Default::default() };
    let loss = |impact: &routh::Event<_>| model.energy(&impact.before).total() - model.energy(&impact.after).total();
    let losses: Vec<f64> = relaunches(model).flat_map(|run| run.impacts().map(loss).collect::<Vec<_>>()).collect();
    assert!(losses.len() > 50 && losses.iter().all(|&loss| loss > 0.0), "{losses:?}");
}

#[test]
fn impacts_between_bodies_keep_both_momenta() {
    let model = AngryBirdsSpace::default();
    let momenta = |s: &AngryBirdsSpaceState| {
        let bodies = [(s.bird, s.der.bird), (s.pig1, s.der.pig1), (s.pig2, s.der.pig2)];
        let each = bodies.map(|(q, v)| [v.x, v.y, q.x * v.y - q.y * v.x + model.side.powi(2) / 6.0 * v.angle]);
        [0, 1, 2].map(|part| model.mass * each.iter().map(|body| body[part]).sum::<f64>())
    };
    let mut count = 0;
    for run in relaunches(model) {
        for impact in run.impacts().filter(|impact| !impact.name().contains("planet")) {
            assert_near!(momenta(&impact.after), momenta(&impact.before), 1e-12);
            count += 1;
        }
    }
    assert!(count >= 5, "{count}");
}

#[test]
fn the_story_happens_as_told() {
    let (run, model) = (scenario("story"), AngryBirdsSpace::default());
    let told: Vec<String> = run.events().iter().map(|event| format!("{} {}", event.kind, event.name())).collect();
    let field = |planet: usize, body: &str| format!("switch r < field_radius[{planet}] for b = {body}");
    let of = |body: &str| told.iter().filter(|event| event.contains(body)).cloned().collect::<Vec<_>>();
    let (hit, bounce) = ("impact bird/pig1".to_string(), "impact bird/planet1");

    assert_eq!(of("pig1"), [hit.clone(), field(1, "pig1"), "impact pig1/planet2".into(), field(1, "pig1")]);
    assert_eq!(of("bird")[..5], [field(0, "bird"), field(0, "bird"), hit, field(0, "bird"), bounce.into()]);
    assert!(of("bird")[5..].iter().all(|event| event.ends_with(" bird/planet1")));
    assert_eq!(told.last().unwrap(), "contact bird/planet1");
    assert!(names(&run, EventKind::Impact).len() > 20 && times(&run, EventKind::Contact)[0] < 0.8 * run.end().t);

    let end = run.end();
    assert!(run.reaction_at(end.t, "bird/planet1").unwrap() > 0.0);
    assert!(end.bird.x.hypot(end.bird.y) < model.radius[0] + model.side / 2f64.sqrt());
    assert_eq!((of("pig2").len(), end.pig2), (0, model.start().pig2));
    routh::assert_energy_balanced!(run, 1e-9);
}

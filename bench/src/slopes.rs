//! Runs with sensitivities, beside the plain runs that finite differences would take.

use crate::chains::Chain2;
use crate::figures::{Figure, Workload, largest_error};
use crate::gallery::{angry_birds_space, ball, pong, walker, woodpecker};
use crate::timing::{DEFAULT_TOLERANCE, loosest_tolerance, race};
use crate::whole_runs::{END, START, simulation};
use routh::{Model, Simulation};
use serde_json::Value;
use std::hint::black_box;

const REFERENCE: &str = include_str!("../peers/chain2_reference.json");
const STATE: [&str; 4] = ["q[0]", "q[1]", "der(q[0])", "der(q[1])"];

/// That of the transition matrix, as a share of its largest entry.
const ERROR: f64 = 1e-8;

fn report_transition() {
    let reference: Value = serde_json::from_str(REFERENCE).expect("the reference is JSON");
    let exact: Vec<f64> =
        reference["transition_by_rows"].as_array().into_iter().flatten().filter_map(Value::as_f64).collect();
    let matrix = |tolerance: f64| {
        let simulation = simulation(&black_box(Chain2::default()), START, tolerance).without_path();
        let run = simulation.sensitivity(&STATE).run(END).expect("the pendulum swings");
        STATE.map(|of| STATE.map(|by| run.derivative(of, by).expect("the motion is smooth")))
    };
    let size = largest_error(exact.iter().copied(), [0.0; 16]);
    let error = |tolerance| largest_error(matrix(tolerance).into_iter().flatten(), exact.iter().copied()) / size;
    let tolerance = loosest_tolerance(|tolerance| error(tolerance) <= ERROR).unwrap_or(DEFAULT_TOLERANCE);
    let [time] = race([&mut || _ = black_box(matrix(tolerance))]);
    Figure::new(Workload::Transition, time).error(error(tolerance)).with("tolerance", tolerance).print();
}

/// With the first so many of the names, for each count. Neither side keeps its path.
fn report_costs<M: Model>(title: &str, plain: Simulation<M>, until: f64, names: &[&str], counts: &[usize]) {
    let plain = plain.without_path();
    for &count in counts {
        let tracked = plain.clone().sensitivity(&names[..count]);
        let mut with = || {
            let run = tracked.run(until).expect("the scenario runs");
            names[..count]
                .iter()
                .for_each(|name| _ = black_box(run.derivative("t", name).expect("it has derivatives")));
        };
        let [own, alone] = race([&mut with, &mut || _ = black_box(plain.run(until))]);
        Figure::new(Workload::Slopes(title, count), own).with("plain runs", own / alone).print();
        Figure::new(Workload::Slopes(title, count), (1 + count) as f64 * alone).by("1 + k plain runs").print();
    }
}

pub fn report() {
    report_transition();
    let names = [&STATE[..], &["m[0]", "m[1]", "l[0]", "l[1]"]].concat();
    report_costs("Double pendulum", simulation(&Chain2::default(), START, DEFAULT_TOLERANCE), END, &names, &[1, 4, 8]);

    let poses = ["bird", "pig1", "pig2"].map(|body| ["x", "y", "angle"].map(|axis| format!("{body}.{axis}"))).concat();
    let rates: Vec<String> = poses.iter().map(|name| format!("der({name})")).collect();
    let names: Vec<&str> = ["alpha"].into_iter().chain(rates.iter().chain(&poses).map(String::as_str)).collect();
    report_costs("Angry Birds", angry_birds_space::scenarios()[1].simulation(), 5.8, &names, &[1, 4, 19]);

    let names = ["gamma", "stance.theta", "der(stance.theta)", "der(swing.phi)"];
    report_costs("Walker", walker::scenarios()[0].simulation(), 100.0, &names, &[1, 4]);
    let names = ["friction", "g", "y", "der(y)"];
    report_costs("Woodpecker", woodpecker::scenarios()[0].simulation(), 2.0, &names, &[1, 4]);
    report_costs("Ball", ball::scenarios()[0].simulation(), 10.0, &["e", "g", "y", "der(y)"], &[1, 4]);
    let names = ["field.x", "field.y", "field.vx", "field.vy"];
    report_costs("Pong", pong::scenarios()[0].simulation(), 1.0, &names, &[4]);
}

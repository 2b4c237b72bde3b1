//! A user's own model gets the commands. This program is both that user's and the test that runs it.

use routh_cli::{Cli, Given, Optimization, Scenario};
use routh_optimize::{Problem, Shot, Solution};
use serde_json::Value;
use std::env;
use std::process::Command;

routh::model! {
    /// A cart that a motor may push.
    model MotorCart {
        param gap = 1;
        input is_on = false;
        coord x = 2 * gap;
        kinetic der(x)^2 / 2;
        if is_on { force x: 3; }
    }
}

const AS_USER: &str = "OWN_MODEL_AS_USER";
const AS_PLANNER: &str = "OWN_MODEL_AS_PLANNER";

/// A spreadsheet would take the name of this variable for a formula.
fn arrival(given: Given<MotorCart>, [goal]: [f64; 1]) -> Result<Solution, Box<dyn std::error::Error>> {
    let (mut problem, simulation) = (Problem::new(), routh::Simulation::new(&given.model).start(given.start));
    let time = problem.variable("=time", 1.0, 0.0..);
    Ok(problem.solve(|trial| {
        trial.equal(Shot::new(&simulation).run(trial[time])?.end("x")?, goal);
        Ok(())
    })?)
}

fn output(arguments: &str) -> String {
    output_as(AS_USER, arguments)
}

fn output_as(role: &str, arguments: &str) -> String {
    let output = Command::new(env::current_exe().unwrap())
        .args(arguments.split(' '))
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .env(role, "1")
        .output()
        .unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn main() {
    if env::var_os(AS_USER).is_some() {
        routh_cli::main::<MotorCart>();
    }
    if env::var_os(AS_PLANNER).is_some() {
        Cli::new()
            .optimization(Optimization::of(Scenario::new("wait", "When to get to the goal."), [("goal", 8.0)], arrival))
            .main();
    }
    // A runner that asks for the list of tests gets none.
    if env::args().any(|argument| argument == "--list") {
        return;
    }
    let end = |arguments: &str| serde_json::from_str::<Value>(&output(arguments)).unwrap()["end"].take();
    assert_eq!(output("list"), "motor-cart  A cart that a motor may push.\n");
    assert_eq!(end("run --json"), serde_json::json!({"t": 10.0, "x": 2.0, "der(x)": 0.0, "is_on": false}));
    assert_eq!(output("equations"), "Equations of motion:\n  der(der(x)) = if is_on { 3 } else { 0 }\n");
    assert!(output("equations --rust").contains("\npub struct Flow;\nimpl r::Kernel for Flow {\n"));

    // The start follows the param, and the motor runs from t = 6 to 10.
    let pushed = end("run motor-cart --set is_on=true --set gap=5 --set t=6 --json");
    assert!((pushed["x"].as_f64().unwrap() - 34.0).abs() < 1e-12 && pushed["is_on"] == true, "{pushed}");

    // From x = 10, it takes 4 s to get to 34.
    let answer = output_as(AS_PLANNER, "optimize --set is_on=true --set gap=5 --set goal=34 --out arrival.csv --json");
    let answer: Value = serde_json::from_str(&answer).unwrap();
    assert!((answer["variables"]["=time"].as_f64().unwrap() - 4.0).abs() < 1e-7, "{answer}");
    let iterates = std::fs::read_to_string(concat!(env!("CARGO_TARGET_TMPDIR"), "/arrival.csv")).unwrap();
    assert!(iterates.starts_with("iteration,objective,violation,barrier,'=time\n"), "{iterates}");
}

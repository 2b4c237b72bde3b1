//! A user's own model gets the commands. This program is both that user's and the test that runs it.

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

fn output(arguments: &str) -> String {
    let output =
        Command::new(env::current_exe().unwrap()).args(arguments.split(' ')).env(AS_USER, "1").output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn main() {
    if env::var_os(AS_USER).is_some() {
        routh_cli::main::<MotorCart>();
    }
    // A runner that asks for the list of tests gets none.
    if env::args().any(|argument| argument == "--list") {
        return;
    }
    let end = |arguments: &str| serde_json::from_str::<Value>(&output(arguments)).unwrap()["end"].take();
    assert_eq!(output("list"), "motor-cart  A cart that a motor may push.\n");
    assert_eq!(end("run --json"), serde_json::json!({"t": 10.0, "x": 2.0, "der(x)": 0.0, "is_on": false}));

    // The start follows the param, and the motor runs from t = 6 to 10.
    let pushed = end("run motor-cart --set is_on=true --set gap=5 --set t=6 --json");
    assert!((pushed["x"].as_f64().unwrap() - 34.0).abs() < 1e-12 && pushed["is_on"] == true, "{pushed}");
}

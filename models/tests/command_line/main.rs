//! The `routh` command, run as a user runs it.

mod cases;
#[cfg(target_os = "linux")]
mod endings;
mod equations;
mod files;
mod methods;
mod optimize;
mod pictures;
mod play;
mod runs;
mod sweeps;

use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

struct Ended {
    status: Option<i32>,
    out: String,
    error: String,
}

fn routh(arguments: &str) -> Ended {
    let output =
        Command::new(env!("CARGO_BIN_EXE_routh")).args(arguments.split(' ')).current_dir(scratch("")).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ended { status: output.status.code(), out, error }
}

fn scratch(file: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(file)
}

fn json(arguments: &str) -> Value {
    serde_json::from_str(&routh(&format!("run {arguments} --json")).out).unwrap()
}

fn table(file: &str) -> (Vec<String>, Vec<Vec<f64>>) {
    let mut reader = csv::Reader::from_path(scratch(file)).unwrap();
    (reader.headers().unwrap().iter().map(String::from).collect(), reader.deserialize().map(Result::unwrap).collect())
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{found} is not {expected}");
}

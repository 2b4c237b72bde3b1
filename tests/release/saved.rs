//! The files that the first release read and wrote. Each still opens, and what is written now has all that they have.

use crate::commands::Desk;
use crate::{all_close, close};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Their values may change: the wording, the version, and the solver's way.
const FREE: [&str; 5] = ["failure", "cause", "routh", "iterations", "iterates"];

/// The commands that wrote the files, with their exit status.
const WRITTEN: [(&str, i32, &str); 10] = [
    ("run.json", 0, "run ball --config config.toml"),
    ("run.csv", 0, "run ball"),
    ("controlled.json", 0, "run ball --scenario held --until 1 --every 0.5 --seed 18446744073709551615"),
    ("failed.json", 1, "run ball --until 9 --every 0.7 --max-events 4"),
    ("sweep.csv", 0, "sweep ball --cases cases.csv --label batch --threads 2"),
    ("grid.csv", 0, GRID),
    ("part-0.csv", 0, "sweep ball --vary e=0:1:3 --vary seed=1:2:2 --until 1.5 --shard 0/2"),
    ("part-1.csv", 0, "sweep ball --vary e=0:1:3 --vary seed=1:2:2 --until 1.5 --shard 1/2"),
    ("optimization.json", 0, "optimize height --set goal=6 --set g=8 --seed 2"),
    ("infeasible.json", 1, "optimize height --set goal=99"),
];
const GRID: &str = "sweep ball --vary e=0:1:3 --vary seed=1:2:2 --until 1.5";

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("saved").join(name)
}

/// A table is a list of rows, whose keys are its header.
fn load(desk: &Desk, name: &str) -> Value {
    if name.ends_with(".json") {
        return serde_json::from_str(&desk.read(name)).unwrap();
    }
    let mut reader = csv::Reader::from_path(desk.path(name)).unwrap();
    let header = reader.headers().unwrap().clone();
    let cell = |name: &str, text: &str| match text.parse::<f64>() {
        Ok(number) if name != "sweep" => json!(number),
        _ => json!(text),
    };
    let row = |row: csv::StringRecord| {
        header.iter().zip(&row).map(|(name, text)| (name, cell(name, text))).collect::<Value>()
    };
    reader.records().map(Result::unwrap).map(row).collect()
}

/// Keys may be added, and nothing else may change.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (key, old) in old {
                let new = new.get(key).unwrap_or_else(|| panic!("{place}/{key} is gone"));
                assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{place}/{key}");
                if !FREE.contains(&key.as_str()) {
                    assert_holds(new, old, &format!("{place}/{key}"));
                }
            }
        }
        (Value::Array(new), Value::Array(old)) => {
            assert_eq!(new.len(), old.len(), "{place}");
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old, place));
        }
        (Value::Number(new), Value::Number(old)) => {
            let (new, old) = (new.as_f64().unwrap(), old.as_f64().unwrap());
            assert!((new - old).abs() <= 1e-5 * old.abs().max(1.0), "{place}: {new} was {old}");
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

/// Runs a command with `--out`, and compares what it writes with a saved file.
fn assert_writes(desk: &Desk, status: i32, command: &str, saved: &str) {
    let new = format!("new-{saved}");
    desk.exits(status, &format!("{command} --out {new}"));
    assert_holds(&load(desk, &new), &load(desk, saved), saved);
}

#[test]
fn each_file_is_still_written_with_all_its_fields() {
    let desk = Desk::new();
    for (saved, status, command) in WRITTEN {
        assert_writes(&desk, status, command, saved);
    }
    for (saved, command) in
        [("run-printed.json", "run ball --config config.toml"), ("optimize-printed.json", "optimize field")]
    {
        assert_holds(
            &serde_json::from_str(&desk.run(&format!("{command} --json"))).unwrap(),
            &load(&desk, saved),
            saved,
        );
    }
    desk.run("optimize field --out new.csv --out new.npy");
    assert_eq!(desk.read("new.csv").lines().next(), desk.read("optimization.csv").lines().next());
    assert!(desk.read("new.npy").contains(", 6)"));
}

#[test]
fn an_array_keeps_its_layout() {
    let desk = Desk::new();
    desk.run("run ball --out new.npy");
    let [new, old] = ["new.npy", "run.npy"].map(|name| {
        let bytes = std::fs::read(desk.path(name)).unwrap();
        let (header, numbers) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
        json!([header, numbers.chunks(8).map(|own| f64::from_le_bytes(own.try_into().unwrap())).collect::<Vec<_>>()])
    });
    assert_holds(&new, &old, "run.npy");
}

#[test]
fn a_saved_run_repeats() {
    let desk = Desk::new();
    for (saved, status) in [("run.json", 0), ("controlled.json", 0), ("failed.json", 1)] {
        assert_writes(&desk, status, &format!("run ball --config {saved}"), saved);
    }
}

#[test]
fn a_config_means_what_it_did() {
    let desk = Desk::new();
    for config in ["config.toml", "config.json"] {
        let end = |name| desk.number(&format!("run ball --config {config}"), name);
        all_close(["/end/t", "/end/der(y)", "/energy/work"].map(end), [2.0, 1.5, -2.0]);
    }
    close(desk.number("run sliding-block --config nested.toml", "/end/block.x"), 9.0);
}

#[test]
fn a_saved_sweep_is_joined_resumed_and_run_again() {
    let desk = Desk::new();
    assert_writes(&desk, 0, "join part-1.csv part-0.csv", "grid.csv");
    desk.run(&format!("{GRID} --resume --out part-0.csv"));
    assert_holds(&load(&desk, "part-0.csv"), &load(&desk, "grid.csv"), "resumed");

    desk.run("sweep ball --cases grid.csv --until 1.5 --out again.csv");
    let heights = |name| load(&desk, name).as_array().unwrap().iter().map(|row| row["end.y"].clone()).collect();
    assert_holds(&heights("again.csv"), &heights("grid.csv"), "again");
}

#[test]
fn saved_samples_drive_the_inputs() {
    close(Desk::new().number("run ball --scenario held --inputs run.csv --until 1.25", "/end/y"), 0.9375);
}

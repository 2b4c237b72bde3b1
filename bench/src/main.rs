//! Prints routh's speed beside its peers'. Arguments pick the workloads by name; with none, all of them run.

mod accelerations;
mod bounces;
mod builds;
mod chains;
mod engine;
mod gas;
mod horde;
mod orrery;
mod pong;
mod scenarios;
mod timing;
mod whole_runs;

use std::process::ExitCode;

const WORKLOADS: [(&str, fn()); 10] = [
    ("w1", accelerations::report),
    ("w3", whole_runs::report),
    ("w4", bounces::report),
    ("birds", scenarios::report),
    ("pong", pong::report),
    ("orrery", orrery::report),
    ("horde", horde::report),
    ("gas", gas::report),
    ("rapier", engine::report),
    ("build", builds::report),
];

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if cfg!(debug_assertions) || chosen.iter().any(|name| WORKLOADS.iter().all(|workload| workload.0 != name)) {
        eprintln!(
            "usage: cargo run --release -p routh-bench -- [{}]...",
            WORKLOADS.map(|workload| workload.0).join("|")
        );
        return ExitCode::from(2);
    }
    timing::print_header();
    WORKLOADS
        .iter()
        .filter(|workload| chosen.is_empty() || chosen.iter().any(|name| name == workload.0))
        .for_each(|workload| workload.1());
    ExitCode::SUCCESS
}

//! Times routh. Arguments pick the workloads by name; with none, all of them run.
//!
//! The workloads of the peers' table print [figures], which `bench/run` collects. The features `studies` and `stiff` add
//! some that take minutes to build, and print a table of their own.

mod accelerations;
mod bounces;
mod chains;
#[cfg(feature = "studies")]
mod engine;
mod ensembles;
mod figures;
#[cfg(feature = "studies")]
mod gas;
#[cfg(feature = "studies")]
mod horde;
mod optima;
#[cfg(feature = "studies")]
mod orrery;
mod pong;
#[cfg(feature = "studies")]
mod rebuilds;
mod scenarios;
mod slopes;
#[cfg(feature = "stiff")]
mod stiff;
#[cfg(any(feature = "studies", feature = "stiff"))]
mod table;
mod timing;
mod whole_runs;

/// Some files of the gallery, which spares building the rest of it.
#[allow(dead_code, reason = "the games are not timed")]
#[path = "../../models/src"]
mod gallery {
    pub mod angry_birds_space;
    pub mod ball;
    pub mod pong;
    #[path = "problems/two_cubics.rs"]
    pub mod two_cubics;
    pub mod walker;
    pub mod woodpecker;
}

use std::process::ExitCode;

const WORKLOADS: &[(&str, fn())] = &[
    ("w1", accelerations::report_chains),
    ("w2", accelerations::report_arm),
    ("w3", whole_runs::report),
    ("w4", bounces::report),
    ("w5", ensembles::report),
    ("birds", scenarios::report),
    ("pong", pong::report),
    ("slopes", slopes::report),
    ("cubics", optima::report),
    #[cfg(feature = "studies")]
    ("orrery", orrery::report),
    #[cfg(feature = "studies")]
    ("horde", horde::report),
    #[cfg(feature = "studies")]
    ("gas", gas::report),
    #[cfg(feature = "studies")]
    ("rapier", engine::report),
    #[cfg(feature = "studies")]
    ("rebuild", rebuilds::report),
    #[cfg(feature = "stiff")]
    ("stiff", stiff::report),
];

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<_> = WORKLOADS.iter().map(|workload| workload.0).collect();
    if cfg!(debug_assertions) || chosen.iter().any(|name| !names.contains(&name.as_str())) {
        eprintln!("usage: cargo run --release -p routh-bench [--features studies,stiff] -- [{}]...", names.join("|"));
        return ExitCode::from(2);
    }
    WORKLOADS
        .iter()
        .filter(|workload| chosen.is_empty() || chosen.iter().any(|name| name == workload.0))
        .for_each(|workload| workload.1());
    ExitCode::SUCCESS
}

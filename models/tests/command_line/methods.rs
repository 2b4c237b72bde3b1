//! `--method`, and the config's `method`.

use crate::sweeps::{printed, rows};
use crate::{assert_near, json, routh, scratch};
use std::fs;

#[test]
fn each_method_finds_the_bounce() {
    for method in ["automatic", "runge-kutta", "taylor", "implicit", "symplectic:0.07"] {
        let run = json(&format!("ball --set g=10 --set e=0.5 --set y=5 --until 1.5 --method {method}"));
        assert_near(&run["events"][0]["t"], 1.0);
        assert_near(&run["end"]["y"], 1.25);
    }
}

#[test]
fn the_symplectic_step_sets_the_error() {
    let angle = |options: &str| json(&format!("pendulum --until 2 {options}"))["end"]["theta"].as_f64().unwrap();
    let error = |step: &str| angle(&format!("--method symplectic:{step}")) - angle("--tolerance 1e-13");
    assert!((error("0.04") / error("0.02") - 16.0).abs() < 0.5);
}

#[test]
fn a_config_names_a_method_and_the_option_overrides_it() {
    fs::write(scratch("coarse.toml"), "method = 'symplectic:0.1'").unwrap();
    assert_eq!(json("pendulum --config coarse.toml --until 1"), json("pendulum --method symplectic:0.1 --until 1"));
    assert_eq!(json("pendulum --config coarse.toml --until 1 --method automatic"), json("pendulum --until 1"));
}

#[test]
fn a_sweep_runs_each_case_by_the_method() {
    for options in ["--until 1 --method implicit", "--until 1 --method symplectic:0.1"] {
        let rows = rows(&printed(&format!("sweep pendulum --vary l=1:4:4 {options}")));
        assert_eq!(rows.len(), 4);
        for row in rows {
            let alone = json(&format!("pendulum --set l={} {options}", row["l"]));
            assert_eq!(alone["end"]["theta"], row["end.theta"].parse::<f64>().unwrap());
        }
    }
}

#[test]
fn a_stiff_run_names_the_option_that_gets_it_through() {
    let run = "pendulum --set damping=1e7 --until 1000 --max-steps 2000";
    assert!(routh(&format!("run {run}")).error.contains("`--method implicit`"));
    // Without inertia, tan(θ/2) falls as exp(−gt/c).
    assert_near(
        &json(&format!("{run} --method implicit"))["end"]["theta"],
        2.0 * (0.5f64.tan() * (-9.81e-4f64).exp()).atan(),
    );
}

#[test]
fn a_bad_method_is_refused() {
    let unknown = ["", "euler", "implicit:1"].map(|name| (name, "`runge-kutta`"));
    let stepless = ["symplectic", "symplectic:0", "symplectic:-1", "symplectic:nan", "symplectic:inf"];
    for (name, words) in unknown.into_iter().chain(stepless.map(|name| (name, "a positive step"))) {
        fs::write(scratch("method.toml"), format!("\nmethod = '{name}'")).unwrap();
        for (options, place) in [(format!("--method={name}"), "--method"), ("--config method.toml".into(), "line 2")] {
            let ended = routh(&format!("run pendulum {options}"));
            assert!(
                ended.status == Some(2) && ended.error.contains(words) && ended.error.contains(place),
                "{}",
                ended.error
            );
        }
    }
}

#[test]
fn a_step_that_is_too_long_fails_the_run() {
    let ended = routh("run double-pendulum --method symplectic:2");
    assert!(ended.status == Some(1) && ended.error.contains("too long"), "{}", ended.error);
}

//! Each file, read back and compared with the run or with a closed form.

mod destinations;
mod images;
mod pages;
mod tables;

use routh::{Model, Run, Simulation};
use routh_report::Report;

routh::model! {
    model Ball {
        param e = 0.5;
        input is_lit = true;
        coord y = 5;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: e }
        output third = y / 3;
        draw disc(0.25) { at: [0, y], color: "#0080ff" }
    }
}

/// It lands at t = 1 and t = 2.
fn ball() -> Run<Ball> {
    Simulation::new(&Ball::default()).run(2.25).unwrap()
}

fn saved<M: Model>(report: Report<'_, M>, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run").with_extension(extension);
    report.save(&path).unwrap();
    std::fs::read(path).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

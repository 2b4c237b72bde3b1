//! W3: the double pendulum for 100 s, at the loosest tolerance that meets a target.

use crate::chains::{Chain2, G};
use crate::figures::{Figure, Workload, largest_error};
use crate::timing::{loosest_tolerance, race};
use ode_solvers::{Dop853, OutputType, System, Vector4};
use routh::Simulation;
use std::hint::black_box;

const START: [f64; 2] = [1.0, 0.5];
const END: f64 = 100.0;

/// The angles and their rates at the end, from a Taylor integrator in 128-bit arithmetic.
const REFERENCE: [f64; 4] =
    [-0.490_737_036_882_933_24, -0.186_968_856_633_866_98, 1.832_356_784_795_267_5, 1.670_836_683_199_1];

/// Simplified by hand to two `sin_cos` and one division.
struct ByHand(Chain2);

impl System<f64, Vector4<f64>> for ByHand {
    fn system(&self, _: f64, y: &Vector4<f64>, rates: &mut Vector4<f64>) {
        let (Chain2 { m, l }, upper, lower) = (self.0, y[0].sin_cos(), y[1].sin_cos());
        let (both, sin, cos) =
            (m[0] + m[1], upper.0 * lower.1 - upper.1 * lower.0, upper.1 * lower.1 + upper.0 * lower.0);
        let forces = [-m[1] * l[1] * sin * y[3] * y[3] - both * G * upper.0, l[0] * sin * y[2] * y[2] - G * lower.0];
        let scale = 1.0 / ((both - m[1] * cos * cos) * l[0] * l[1]);
        *rates = Vector4::new(
            y[2],
            y[3],
            (forces[0] - m[1] * cos * forces[1]) * l[1] * scale,
            (both * forces[1] - cos * forces[0]) * l[0] * scale,
        );
    }
}

fn with_routh(tolerance: f64) -> Option<[f64; 4]> {
    let model = black_box(Chain2::default());
    let mut start = model.start();
    start.q = START;
    let end = Simulation::new(&model).start(start).tolerance(tolerance).run(END).ok()?.end();
    Some([end.q[0], end.q[1], end.der.q[0], end.der.q[1]])
}

fn with_ode_solvers(tolerance: f64) -> Option<[f64; 4]> {
    let start = Vector4::new(START[0], START[1], 0.0, 0.0);
    let mut solver = Dop853::new(ByHand(black_box(Chain2::default())), 0.0, END, END, start, tolerance, tolerance);
    solver.set_output(OutputType::Sparse);
    solver.integrate().ok()?;
    solver.y_out().last().map(|&end| end.into())
}

pub fn report() {
    let error = |end: Option<[f64; 4]>| end.map_or(f64::INFINITY, |end| largest_error(end, REFERENCE));
    for target in [1e-6, 1e-10] {
        for (name, solve) in [("routh", with_routh as fn(_) -> _), ("ode_solvers Dop853, by hand", with_ode_solvers)] {
            let tolerance = loosest_tolerance(|tolerance| error(solve(tolerance)) <= target);
            let [time] = race([&mut || _ = black_box(solve(tolerance))]);
            let figure = Figure::new(Workload::WholeRun(target), time).by(name);
            figure.error(error(solve(tolerance))).with("tolerance", tolerance).print();
        }
    }
}

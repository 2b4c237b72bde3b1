//! W3: the double pendulum for 100 s, at the loosest tolerance that meets a target.

use crate::chains::{Chain2, G};
use crate::figures::{Figure, Workload, largest_error};
use crate::timing::{DEFAULT_TOLERANCE, loosest_tolerance, race};
use ode_solvers::{Dop853, OutputType, System, Vector4};
use routh::{Run, Simulation};
use std::hint::black_box;

pub const START: [f64; 2] = [1.0, 0.5];
pub const END: f64 = 100.0;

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

/// From these angles, at rest.
pub fn simulation(model: &Chain2, angles: [f64; 2], tolerance: f64) -> Simulation<Chain2> {
    let mut start = model.start();
    start.q = angles;
    Simulation::new(model).start(start).tolerance(tolerance)
}

pub fn end_state(run: &Run<Chain2>) -> [f64; 4] {
    let end = run.end();
    [end.q[0], end.q[1], end.der.q[0], end.der.q[1]]
}

pub fn with_ode_solvers(angles: [f64; 2], end: f64, tolerance: f64) -> Option<[f64; 4]> {
    let start = Vector4::new(angles[0], angles[1], 0.0, 0.0);
    let mut solver = Dop853::new(ByHand(black_box(Chain2::default())), 0.0, end, end, start, tolerance, tolerance);
    solver.set_output(OutputType::Sparse);
    solver.integrate().ok()?;
    solver.y_out().last().map(|&end| end.into())
}

fn report_solver(name: &str, solve: &dyn Fn(f64) -> Option<[f64; 4]>) {
    let error = |tolerance| solve(tolerance).map_or(f64::INFINITY, |end| largest_error(end, REFERENCE));
    for target in [1e-6, 1e-10] {
        let tolerance = loosest_tolerance(|tolerance| error(tolerance) <= target).unwrap_or(DEFAULT_TOLERANCE);
        let [time] = race([&mut || _ = black_box(solve(tolerance))]);
        let figure = Figure::new(Workload::WholeRun(target), time).by(name);
        figure.error(error(tolerance)).with("tolerance", tolerance).print();
    }
}

pub fn report() {
    let whole = |tolerance| simulation(&black_box(Chain2::default()), START, tolerance);
    let end = |simulation: Simulation<Chain2>| simulation.run(END).ok().map(|run| end_state(&run));
    // heyoka keeps no path either.
    report_solver("routh", &|tolerance| end(whole(tolerance).without_path()));
    report_solver("routh, with its path", &|tolerance| end(whole(tolerance)));
    report_solver("ode_solvers Dop853, by hand", &|tolerance| with_ode_solvers(START, END, tolerance));
}

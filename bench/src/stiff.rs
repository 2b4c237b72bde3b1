//! Two stiff problems of the Test Set for IVP Solvers, against diffsol's BDF with the Jacobian written by hand.

use crate::figures::largest_error;
use crate::table::print_row;
use crate::timing::race_to_target;
use diffsol::{NalgebraLU, NalgebraMat, OdeBuilder, OdeSolverMethod, OdeSolverStopReason};
use routh::{Method, Model, Simulation};

routh::model! {
    model VanDerPol {
        coord x = 2;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        force x: 1000 * (1 - x^2) * der(x);
    }

    model Robertson {
        state c = [1, 0, 0];
        der(c[0]) = -0.04 * c[0] + 1e4 * c[1] * c[2];
        der(c[1]) = 0.04 * c[0] - 1e4 * c[1] * c[2] - 3e7 * c[1]^2;
        der(c[2]) = 3e7 * c[1]^2;
    }
}

struct Problem<const N: usize> {
    name: &'static str,
    start: [f64; N],
    until: f64,
    /// The first variable at the end.
    answer: f64,
    /// The size of each variable, which the peer needs for its absolute tolerance.
    sizes: [f64; N],
}

fn with_routh<M: Model>(model: M, until: f64, tolerance: f64) -> Option<M::State> {
    let simulation = Simulation::new(&model).method(Method::Implicit).tolerance(tolerance).without_path();
    simulation.run(until).ok().map(|run| run.end())
}

impl<const N: usize> Problem<N> {
    /// `slope` is the derivative of `rates` along its second argument.
    fn with_diffsol(
        &self,
        tolerance: f64,
        rates: impl Fn([f64; N]) -> [f64; N],
        slope: impl Fn([f64; N], [f64; N]) -> [f64; N],
    ) -> Option<f64> {
        let read = |y: &[f64]| std::array::from_fn(|i| y[i]);
        let write = |y: &mut [f64], values: [f64; N]| y.copy_from_slice(&values);
        let problem = OdeBuilder::<NalgebraMat<f64>>::new()
            .rtol(tolerance)
            .atol(self.sizes.map(|size| size * tolerance))
            .rhs_implicit(
                |y, _, _, out| write(out, rates(read(y))),
                |y, _, _, v, out| write(out, slope(read(y), read(v))),
            )
            .init(|_, _, y| write(y, self.start), N);
        let mut problem = problem.build().ok()?;
        problem.ode_options.max_number_timesteps = usize::MAX;
        let mut solver = problem.bdf::<NalgebraLU<f64>>().ok()?;
        solver.set_stop_time(self.until).ok()?;
        while !matches!(solver.step().ok()?, OdeSolverStopReason::TstopReached) {}
        Some(solver.state().y[0])
    }

    fn report(&self, solvers: [&dyn Fn(f64) -> Option<f64>; 2]) {
        for target in [1e-4, 1e-6, 1e-8, 1e-10] {
            let workload = format!("{}, to {target:e}", self.name);
            let meets = |end| largest_error([end], [self.answer]) <= target;
            match race_to_target(solvers, meets) {
                Ok(times) => print_row(&workload, "diffsol BDF, equations by hand", times),
                Err(found) => println!("{workload}: the tolerances that meet it are {found:?}, for routh and diffsol"),
            }
        }
    }
}

pub fn report() {
    let swing =
        Problem { name: "Van der Pol", start: [2.0, 0.0], until: 2000.0, answer: 1.706167732170469, sizes: [1.0; 2] };
    swing.report([&|tolerance| with_routh(VanDerPol {}, swing.until, tolerance).map(|end| end.x), &|tolerance| {
        swing.with_diffsol(
            tolerance,
            |[x, v]| [v, 1e3 * (1.0 - x * x) * v - x],
            |[x, v], [dx, dv]| [dv, 1e3 * ((1.0 - x * x) * dv - 2.0 * x * v * dx) - dx],
        )
    }]);

    let sizes = [1.0, 1e-5, 1.0];
    let reaction = Problem { name: "Robertson", start: [1.0, 0.0, 0.0], until: 40.0, answer: 0.7158270687194, sizes };
    let balance = |decay: f64, back: f64, merge: f64| [back - decay, decay - back - merge, merge];
    reaction.report([
        &|tolerance| with_routh(Robertson {}, reaction.until, tolerance).map(|end| end.c[0]),
        &|tolerance| {
            reaction.with_diffsol(
                tolerance,
                |[a, b, c]| balance(0.04 * a, 1e4 * b * c, 3e7 * b * b),
                |[_, b, c], [da, db, dc]| balance(0.04 * da, 1e4 * (db * c + b * dc), 6e7 * b * db),
            )
        },
    ]);
}

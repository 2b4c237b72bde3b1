//! Each call of `routh-optimize`.

use crate::ball::Ball;
use crate::{all_close, close};
use routh::{EventKind, Simulation};
use routh_optimize::{Equilibrium, Error, Estimate, Event, Fit, Fitted, Iterate, Number, Orbit, Problem, Shot};
use routh_optimize::{Solution, Status, Trajectory, Trial, Variable};

routh::model! {
    /// It sinks toward 3, and is put back to 1 at 2.
    model Leak {
        state x = 1.5;
        input pump = 0;
        der(x) = 3 - x + pump;
        on full: x >= 2 { x = 1; }
    }
}

/// These must only compile.
const _: fn() = || {
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    fn owned<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    let _ = [error::<Error>, owned::<Problem>, owned::<Solution>, owned::<Fitted>, owned::<Orbit<Leak>>];
    let _ = [owned::<Equilibrium<Leak>>, owned::<Variable>, owned::<Status>, owned::<Iterate>, owned::<Estimate>];
};

#[test]
fn a_problem_is_stated_and_solved() -> Result<(), Error> {
    let mut problem = Problem::new();
    let [a, b]: [Variable; 2] = [problem.variable("a", 1.0, 0.0..), problem.variable("b", 1.0, ..)];
    let c = problem.variable(String::from("c"), 0.5, 0.0..=9.0);
    let solution: Solution = problem.tolerance(1e-9).max_iterations(200).solve(|trial: &mut Trial| {
        trial.minimize(trial[a] * trial[a] + trial[b] * trial[b] - trial[c]);
        trial.equal(trial[a] + trial[b], 4.0);
        trial.at_least(trial[a], 3.0);
        trial.at_most(trial[c], trial[b]);
        Ok(())
    })?;
    assert_eq!((solution.status(), solution.obstacle()), (Status::Optimal, None));
    all_close(
        [solution[a], solution.get("b").unwrap(), solution.objective(), solution.violation()],
        [3.0, 1.0, 9.0, 0.0],
    );
    assert_eq!(solution.variables().map(|(name, _)| name).collect::<Vec<_>>(), ["a", "b", "c"]);
    let Iterate { variables, objective, violation, barrier, .. } = &solution.iterates()[0];
    all_close([variables[1], *objective, *violation], [1.0, 1.5, 2.0]);
    assert!(*barrier > 0.0);

    use Status::{Infeasible, IterationLimit, Optimal, Stalled, Unbounded};
    let names = [Optimal, Infeasible, Unbounded, Stalled, IterationLimit].map(|status| status.to_string());
    assert_eq!(names, ["optimal", "infeasible", "unbounded", "stalled", "iteration-limit"]);
    Ok(())
}

#[test]
fn a_number_is_used_as_a_float_is() {
    let (x, plain) = (Number::from(0.5), 0.5f64);
    macro_rules! same {
        ($($method:ident($($argument:expr)?)),*) => { $(close(x.$method($($argument)?).value(), plain.$method($($argument)?));)* };
    }
    same!(sqrt(), exp(), ln(), sin(), cos(), tan(), asin(), acos(), atan(), sinh(), cosh(), tanh(), abs());
    same!(powi(3), powf(1.5), atan2(2.0), hypot(2.0), min(2.0), max(2.0));
    let mut y = -(1.0 + x) * (x - 2.0) / (2.0 * x) + (x * 4.0 - x) / 3.0 + (1.0 - x) + 1.0 / x + 0.75;
    y += 2.0;
    y -= x;
    y *= 2.0;
    y /= x;
    assert!(y == 30.0 && y > x && [x, y].into_iter().sum::<Number>().to_string() == "30.5");
    assert_eq!(Number::with_derivatives(3.0, [(x, 1.0)]).value(), 3.0);
}

#[test]
fn a_shot_is_read() -> Result<(), Error> {
    let shot = || Shot::new(&Simulation::new(&Ball::default()).stop_at("landing"));
    let flight: Trajectory = shot().set("y", 4.0).input_table("push", [(0.0, 8.0)]).run(9.0)?;
    let floor: Event<'_> = flight.event("floor", 0)?;
    assert_eq!((&*floor.name(), floor.kind(), flight.events().len()), ("floor", EventKind::Impact, 3));
    let read = [flight.end("t")?, flight.at(1.0, "y")?, floor.time()?, floor.before("der(y)")?, floor.after("der(y)")?];
    all_close(read.map(Number::value), [2.0, 3.0, 2.0, -4.0, 2.0]);
    assert_eq!(flight.stopped().unwrap().name(), "landing");
    assert!(flight.event("floor", 1).is_err());
    Ok(())
}

#[test]
fn params_are_fitted() -> Result<(), Error> {
    let fit = || Fit::new(&Simulation::new(&Ball::default())).vary("g", 8.0, 0.0..);
    let measured: Fitted = fit().measured("y", [(0.2, 4.8), (0.4, 4.2), (0.6, 3.2)]).noise("y", 0.01).solve()?;
    let Estimate { name, value, standard_error, .. } = &measured["g"];
    all_close([*value, standard_error * 0.0392f64.sqrt()], [10.0, 0.01]);
    assert!(name == "g" && measured.estimates.len() == 1 && measured.scatter[0].0 == "y");
    assert!(measured.to_string().contains('g'));

    let saved = crate::saved::path;
    close(fit().csv(saved("heights.csv")).column("Height", "y").solve()?["g"].value, 10.0);
    close(fit().csv(saved("run.csv")).column("y", "y").solve()?["g"].value, 10.0);
    Ok(())
}

#[test]
fn orbits_and_equilibria_are_found() -> Result<(), Error> {
    let simulation = Simulation::new(&Leak {});
    let Orbit { state, period, multipliers, .. } = Orbit::through(&simulation, &["full"], 5.0)?;
    all_close([state.x, period], [1.0, 2f64.ln()]);
    assert!(multipliers.is_empty());
    let driven = Orbit::with_period(&simulation.input_table("pump", [(0.0, -2.0)]), 1.0)?;
    all_close([driven.state.x, driven.multipliers[0].re], [1.0, (-1f64).exp()]);
    let Equilibrium { state, eigenvalues, .. } = Equilibrium::near(&Leak {}, &Leak {}.start())?;
    all_close([state.x, eigenvalues[0].re, eigenvalues[0].im], [3.0, -1.0, 0.0]);
    Ok(())
}

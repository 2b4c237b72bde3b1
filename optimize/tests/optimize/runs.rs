//! Problems that read a run. Each optimum lies where a derivative says so, and is known in closed form.

use crate::assert_at;
use routh::Simulation;
use routh_optimize::{Number, Problem, Shot, Solution, Status, Trial};
use std::error::Error;
use std::f64::consts::{FRAC_PI_4, PI};

routh::model! {
    model Ball {
        param e = 0.5;
        param drop = 0;
        coord x = 0;
        coord y = drop;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: e }
        output squared_speed = der(x)^2 + der(y)^2;
    }

    model Sled {
        input push = 0;
        input is_braking = false;
        coord x = 0;
        kinetic der(x)^2 / 2;
        force x: push;
        if is_braking { force x: -3; }
    }
}

fn solve<const N: usize>(
    variables: [(f64, f64, f64); N],
    state: impl Fn([Number; N], &mut Trial) -> Result<(), Box<dyn Error>>,
) -> Result<Solution, routh_optimize::Error> {
    let mut problem = Problem::new();
    let variables: [_; N] =
        std::array::from_fn(|i| problem.variable(format!("x{i}"), variables[i].0, variables[i].1..=variables[i].2));
    problem.solve(|trial| state(variables.map(|variable| trial[variable]), trial))
}

fn throw(simulation: &Simulation<Ball>, angle: Number) -> Shot {
    Shot::new(simulation).set("der(x)", 10.0 * angle.cos()).set("der(y)", 10.0 * angle.sin())
}

/// From a height h, the longest throw has tan α = v / √(v² + 2gh).
#[test]
fn the_end_follows_the_event_that_stops_the_run() {
    let simulation = Simulation::new(&Ball { drop: 15.0, ..Ball::default() }).stop_at("floor");
    let solution = solve([(1.2, 0.0, 1.5)], |[angle], trial| {
        trial.minimize(-throw(&simulation, angle).run(10.0)?.end("x")?);
        Ok(())
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[0.5f64.atan()], 1e-7);
}

#[test]
fn events_are_read_after_earlier_bounces() {
    let simulation = Simulation::new(&Ball::default());
    let solution = solve([(0.3, 0.1, 1.5), (0.5, 0.2, 1.0)], |[angle, e], trial| {
        let run = throw(&simulation, angle).set("e", e).run(10.0)?;
        let second = run.event("floor", 1)?;
        trial.minimize(-second.before("x")?);
        trial.at_least(second.after("der(y)")? / second.before("der(y)")?, -0.6);
        Ok(())
    });
    let solution = solution.unwrap();
    assert_at(&solution, Status::Optimal, &[FRAC_PI_4, 0.6], 1e-7);
    assert!((solution.objective() + 16.0).abs() < 1e-6);
}

/// Dropped from 5, the ball bounces at t = 1, and is slowest half a second later.
#[test]
fn the_horizon_the_start_time_and_the_time_of_a_sample_may_vary() {
    let simulation = Simulation::new(&Ball { drop: 5.0, ..Ball::default() });
    type Reading<'a> = &'a dyn Fn(Shot, Number) -> Result<Number, routh_optimize::Error>;
    let readings: [Reading<'_>; 4] = [
        &|shot, t| shot.run(t)?.end("squared_speed"),
        &|shot, t| Ok(-shot.run(2.5)?.at(t, "y")?),
        &|shot, t| Ok(-shot.set("t", -t).run(0.0)?.end("y")?),
        &|shot, t| Ok(-shot.set("t", t).run(2.0 * t)?.end("y")?),
    ];
    for reading in readings {
        let solution = solve([(1.2, 1.1, 1.9)], |[t], trial| {
            trial.minimize(reading(Shot::new(&simulation), t)?);
            Ok(())
        });
        assert_at(&solution.unwrap(), Status::Optimal, &[1.5], 1e-7);
    }
}

/// The first bounce is at √(drop / 5).
#[test]
fn declared_start_values_follow_their_params() {
    let solution = solve([(1.0, 0.1, 40.0)], |[drop], trial| {
        let run = Shot::new(&Simulation::new(&Ball::default())).set("drop", drop).run(3.0)?;
        trial.minimize(drop - 20.0 * run.event("floor", 0)?.time()?);
        Ok(())
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[20.0], 1e-5);
}

/// The least ∫u² from rest to rest is a ramp from 6/T² to −6/T², which costs 12/T³. With T added, T⁴ = 36.
#[test]
fn the_values_and_times_of_a_table_may_vary() {
    let simulation = Simulation::new(&Sled::default());
    let solution =
        solve([(1.0, 0.1, 9.0), (0.0, -9.0, 9.0), (0.0, -9.0, 9.0), (0.0, -9.0, 9.0)], |[time, a, b, c], trial| {
            let rows = [(0.0.into(), a), (0.3 * time, b), (time, c)];
            let run = Shot::new(&simulation).input_table("push", rows).run(time)?;
            trial.minimize(time * (1.0 + (0.3 * (a * a + a * b + b * b) + 0.7 * (b * b + b * c + c * c)) / 3.0));
            trial.equal(run.end("x")?, 1.0);
            trial.equal(run.end("der(x)")?, 0.0);
            Ok(())
        });
    assert_at(&solution.unwrap(), Status::Optimal, &[6f64.sqrt(), 1.0, 0.4, -1.0], 1e-6);
}

/// Pushed at 1 and braked at 3, it covers 6 with 3 s of pushing and 1 s of braking.
#[test]
fn steps_and_buttons_may_be_timed() {
    let simulation = Simulation::new(&Sled::default());
    let solution = solve([(1.0, 0.0, 9.0); 3], |[pushing, coasting, braking], trial| {
        let (start, brake) = (Number::from(0.0), pushing + coasting);
        let shot = Shot::new(&simulation).input_table("push", [(start, 1.0), (pushing, 1.0), (pushing, 0.0)]);
        let run = shot.input_table("is_braking", [(brake, 1.0)]).run(brake + braking)?;
        trial.minimize(run.end("t")? + coasting);
        trial.equal(run.end("x")?, 6.0);
        trial.equal(run.end("der(x)")?, 0.0);
        Ok(())
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[3.0, 0.0, 1.0], 1e-6);
}

/// The last run is given three numbers that hang on all six variables. The push of interval k carries the sled 5.5 − k.
#[test]
fn one_run_may_start_from_the_end_of_another() {
    let simulation = Simulation::new(&Sled::default());
    let solution = solve([(0.0, -9.0, 9.0); 6], |pushes, trial| {
        let [mut x, mut v] = [Number::from(0.0); 2];
        for push in pushes {
            let run = Shot::new(&simulation).set("x", x).set("der(x)", v).set("push", push).run(1.0)?;
            (x, v) = (run.end("x")?, run.end("der(x)")?);
            trial.minimize(push * push / 2.0);
        }
        trial.minimize(-x);
        Ok(())
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[5.5, 4.5, 3.5, 2.5, 1.5, 0.5], 1e-6);
}

/// A ball that starts under the floor is refused, and the first full step goes there.
#[test]
fn a_run_that_fails_shortens_the_step() {
    let (simulation, failures) = (Simulation::new(&Ball::default()), std::cell::Cell::new(0));
    let solution = solve([(30.0, -1e3, 1e3)], |[y], trial| {
        let run = Shot::new(&simulation).set("y", y).run(5.0).inspect_err(|_| failures.set(failures.get() + 1))?;
        trial.minimize(y - 2.0 * PI * run.event("floor", 0)?.time()?);
        Ok(())
    });
    assert_at(&solution.unwrap(), Status::Optimal, &[PI * PI / 5.0], 1e-5);
    assert!(failures.get() > 0);
}

#[test]
fn mistakes_in_a_shot_are_named() {
    let refusal = |read: &dyn Fn(Shot) -> Result<Number, routh_optimize::Error>| {
        let solution = solve([(5.0, 1.0, 9.0)], |[y], trial| {
            trial.minimize(read(Shot::new(&Simulation::new(&Ball::default())).set("y", y))?);
            Ok(())
        });
        solution.unwrap_err().to_string()
    };
    for (found, expected) in [
        (refusal(&|shot| shot.set("drip", 1.0).run(1.0)?.end("y")), "did you mean `drop`?"),
        (refusal(&|shot| shot.run(1.0)?.end("squared_sped")), "did you mean `squared_speed`?"),
        (refusal(&|shot| shot.run(1.0)?.at(2.0, "y")), "outside the run"),
        (refusal(&|shot| shot.run(1.5)?.event("flor", 0)?.time()), "is `floor`"),
        (refusal(&|shot| shot.run(1.5)?.event("floor", 1)?.time()), "has 1 events named `floor`"),
        (refusal(&|shot| shot.set("e", 2.0).run(1.5)?.end("y")), "restitution"),
    ] {
        assert!(found.starts_with("the problem fails at its start: ") && found.contains(expected), "{found}");
    }
}

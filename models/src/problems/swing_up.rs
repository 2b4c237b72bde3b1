//! The cart-pole from hanging to upright in the least time, with a bounded force, by multiple shooting.
//!
//! The time is cut into equal intervals, each with a steady force and a run of its own. The states between them are
//! variables too, and constraints join the runs up. So no run is long enough for the pole's fall to blow up its derivatives.

use super::{positive, steps, whole};
use crate::cart_pole::{CartPole, CartPoleState};
use routh::{Run, Simulation};
use routh_cli::{Found, Optimization, Scenario};
use routh_optimize::{Number, Problem, Shot, Solution, Status, Variable};
use std::error::Error;
use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

const STATE: [&str; 4] = ["x", "theta", "der(x)", "der(theta)"];

const INTERVALS: RangeInclusive<usize> = 4..=200;

/// In units of √(l / g).
const LONGEST_GUESS: f64 = 200.0;

fn numbers(s: &CartPoleState) -> [f64; 4] {
    [s.x, s.theta, s.der.x, s.der.theta]
}

/// A rough swing up, for which the cart pushes whichever way brings the pole's energy toward that of standing, and its duration.
fn pumped(model: &CartPole, start: &CartPoleState, force: f64) -> Result<(Run<CartPole>, f64), Box<dyn Error>> {
    let (rate, mass) = ((model.g / model.l).sqrt(), model.cart_mass + model.pole_mass);
    let (force, begun) = (force.min(2.0 * mass * model.g), start.t);
    let pump = move |s: &mut CartPoleState| {
        let lack = 1.02 - s.theta.cos() - 0.5 * (s.der.theta / rate).powi(2);
        let swing = if s.t - begun < 0.5 / rate { 1.0 } else { s.der.theta / rate * s.theta.cos() };
        s.u = -force * (20.0 * lack * swing).clamp(-0.9, 0.9);
    };
    let horizon = (10.0 + 6.0 * mass * model.g / force).min(LONGEST_GUESS) / rate;
    let run = Simulation::new(model).start(*start).tolerance(1e-6).control(0.05 / rate, pump).run(begun + horizon)?;
    let is_up = |s: &CartPoleState| s.theta.cos() > 0.95 && s.der.theta.abs() < rate;
    let duration = run.sample(0.05 / rate).find(is_up).map_or(horizon, |s| s.t - begun);
    Ok((run, duration))
}

/// Starts from states at equal intervals of the `rough` duration. The last of them tells which way round the pole is to stand.
fn shoot(
    simulation: &Simulation<CartPole>,
    guess: &[CartPoleState],
    rough: f64,
    max_force: f64,
) -> Result<Solution, routh_optimize::Error> {
    let (mut problem, intervals) = (Problem::new(), guess.len() - 1);
    let duration = problem.variable("duration", rough, 0.0..=5.0 * rough);
    let force = |k: usize| problem.variable(format!("u[{k}]"), guess[k].u, -max_force..=max_force);
    let forces: Vec<_> = (0..intervals).map(force).collect();
    let node = |k: usize| -> [Variable; 4] {
        std::array::from_fn(|i| problem.variable(format!("{}[{k}]", STATE[i]), numbers(&guess[k])[i], ..))
    };
    let nodes: Vec<_> = (1..intervals).map(node).collect();
    let goal = [0.0, TAU * (guess[intervals].theta / TAU).round(), 0.0, 0.0];
    problem.max_iterations(400).solve(|trial| {
        trial.minimize(trial[duration]);
        let mut from = numbers(&guess[0]).map(Number::from);
        for (k, &force) in forces.iter().enumerate() {
            let shot = STATE.iter().zip(from).fold(Shot::new(simulation), |shot, (name, value)| shot.set(name, value));
            let run = shot.set("u", trial[force]).run(trial[duration] / intervals as f64)?;
            from = nodes.get(k).map_or(goal.map(Number::from), |node| node.map(|variable| trial[variable]));
            for (name, value) in STATE.iter().zip(from) {
                trial.equal(run.end(name)?, value);
            }
        }
        Ok(())
    })
}

/// Finds the `duration`, the force `u[k]` of each interval, and the state between them, to end upright and at rest at x = 0.
///
/// # Errors
///
/// If a setting, a param or the start is refused, or the pole is too unsteady for the forces alone to bring it up.
pub fn solve(
    model: &CartPole,
    start: &CartPoleState,
    max_force: f64,
    intervals: usize,
) -> Result<Solution, Box<dyn Error>> {
    whole("intervals", intervals as f64, INTERVALS)?;
    positive("max_force", max_force).and(positive("g", model.g))?;
    Simulation::new(model).start(*start).live()?;
    let (run, rising) = pumped(model, start, max_force)?;
    let attempt = |settling: f64| {
        let rough = rising + settling * (model.l / model.g).sqrt();
        let state =
            |k: usize| run.at(start.t + rising.min(rough * k as f64 / intervals as f64)).unwrap_or_else(|| run.end());
        shoot(&Simulation::new(model), &(0..=intervals).map(state).collect::<Vec<_>>(), rough, max_force)
    };
    // A guess that leaves too little time to come to rest may lead nowhere, so longer ones follow.
    let mut solution = attempt(2.0)?;
    for settling in [6.0, 15.0] {
        if solution.status() != Status::Optimal {
            solution = attempt(settling)?;
        }
    }
    if solution.status() == Status::Optimal {
        let end = replay(model, start, &solution).run(start.t + solution.objective())?.end();
        if !(end.theta.cos() > 0.0 && end.theta.sin().abs() < 1e-3) {
            return Err("the swing is so long that, replayed with no feedback, its least error topples the pole".into());
        }
    }
    Ok(solution)
}

/// One run through all the forces, to be run for the `duration`.
pub fn replay(model: &CartPole, start: &CartPoleState, solution: &Solution) -> Simulation<CartPole> {
    Simulation::new(model).start(*start).input_table("u", steps(solution, "u", start.t))
}

/// `swing-up`.
pub fn optimization() -> Optimization {
    let hanging = Scenario::<CartPole>::new("swing-up", "The cart-pole from hanging to upright in the least time.")
        .start(|s| s.theta = PI);
    Optimization::of(hanging, [("max_force", 10.0), ("intervals", 24.0)], |given, [max_force, intervals]| {
        let solution = solve(&given.model, &given.start, max_force, whole("intervals", intervals, INTERVALS)?)?;
        let until = given.start.t + solution.get("duration").unwrap_or_default();
        let simulation = replay(&given.model, &given.start, &solution);
        Ok(Found::new(solution).replay(simulation, until))
    })
}

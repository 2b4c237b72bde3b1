//! The lander on the least fuel, by multiple shooting.
//!
//! The time is cut into equal intervals, each with a steady thrust and torque. A run that ends in a crash tells the solver
//! nothing, so each interval is flown high above the ground, and constraints keep the path that they add up to clear of it.

use super::{positive, steps, whole};
use crate::lander::{FEET, GROUND, Lander, LanderMode, LanderState};
use routh::Simulation;
use routh_cli::{Found, Optimization, Scenario};
use routh_optimize::{Number, Problem, Shot, Solution, Status, Trial, Variable};
use std::error::Error;
use std::ops::RangeInclusive;

const STATE: [&str; 7] =
    ["rocket.x", "rocket.y", "rocket.angle", "der(rocket.x)", "der(rocket.y)", "der(rocket.angle)", "fuel"];

const INTERVALS: RangeInclusive<usize> = 4..=100;

/// The height at which each interval starts its run.
const ALOFT: f64 = 1000.0;

/// The feet are checked so many times in an interval, against hills that are raised to allow for what lies between.
const CHECKS: usize = 2;
const HILL_MARGIN: f64 = 5.0;

/// The bends of the ground are rounded over this distance to either side.
const ROUNDING: f64 = 2.0;

/// How far from the middle of the pad it may touch down, and how far it may stray and tilt on the way.
const PAD: f64 = 14.0;
const RANGE: f64 = 99.0;
const TILT: f64 = 1.3;

/// The least and the most of the safe speed with which it touches down.
const SINKING: f64 = 0.4;
const SPEED: f64 = 0.95;

fn numbers(s: &LanderState) -> [f64; 7] {
    [s.rocket.x, s.rocket.y, s.rocket.angle, s.der.rocket.x, s.der.rocket.y, s.der.rocket.angle, s.fuel]
}

/// The height of the raised ground, with a slope that never jumps.
fn ground(x: Number) -> Number {
    let height = |k: usize| GROUND[k] + if GROUND[k] > 0.0 { HILL_MARGIN } else { 0.0 };
    let slope = |k: usize| (height(k + 1) - height(k)) / 20.0;
    let bend = |k: usize| {
        let past = x - (20.0 * k as f64 - 100.0);
        let within = (past + ROUNDING).max(0.0).min(2.0 * ROUNDING);
        (slope(k) - slope(k - 1)) * (within * within / (4.0 * ROUNDING) + (past - ROUNDING).max(0.0))
    };
    height(0) + slope(0) * (x + 100.0) + (1..GROUND.len() - 1).map(bend).sum::<Number>()
}

fn keep_clear(trial: &mut Trial, [x, y, angle]: [Number; 3], margin: Number) {
    let (sin, cos) = (angle.sin(), angle.cos());
    for [across, up] in FEET {
        trial.at_least(y + across * sin + up * cos, ground(x + across * cos - up * sin) + margin);
    }
}

/// Upright on the pad, at a safe speed.
fn touch_down(trial: &mut Trial, model: &Lander, [_, y, angle, vx, vy, spin, _]: [Number; 7]) {
    trial.equal(y + FEET[0][1], 0.0);
    trial.equal(angle, 0.0);
    trial.equal(spin, 0.0);
    trial.at_most(vx * vx + vy * vy, (SPEED * model.safe_speed).powi(2));
    trial.at_most(vy, -SINKING * model.safe_speed);
}

/// Finds the `duration`, the `thrust[k]` and `torque[k]` of each interval, and the state after each. The objective is the fuel burnt.
///
/// # Errors
///
/// If a setting, a param or the start is refused, or the intervals are too long to see a hill.
pub fn solve(model: &Lander, start: &LanderState, intervals: usize) -> Result<Solution, Box<dyn Error>> {
    whole("intervals", intervals as f64, INTERVALS)?;
    let &Lander { g, max_thrust, max_torque, safe_speed, dry_mass, .. } = model;
    for (name, value) in [("g", g), ("max_thrust", max_thrust), ("max_torque", max_torque), ("safe_speed", safe_speed)]
    {
        positive(name, value)?;
    }
    if Simulation::new(model).start(*start).run(start.t)?.stopped().is_some() || start.mode != LanderMode::Flying {
        return Err("the flight is over at its start".into());
    }
    // Half of the dry mass is counted as fuel, so that a tank that runs dry is a broken bound and not a dead engine.
    let loan = dry_mass / 2.0;
    let simulation = Simulation::new(&Lander { dry_mass: dry_mass - loan, ..*model }).start(*start);

    // The first guess hovers along a straight line.
    let mut problem = Problem::new();
    let [x, y, ..] = numbers(start);
    let (rough, weight) = (2.0 * (x.hypot(y) / g).sqrt(), (dry_mass + start.fuel) * g);
    let duration = problem.variable("duration", rough, 0.0..);
    let mut controls = |name: &str, guess: f64, least: f64, most: f64| -> Vec<Variable> {
        (0..intervals).map(|k| problem.variable(format!("{name}[{k}]"), guess, least..=most)).collect()
    };
    let thrusts = controls("thrust", weight.min(0.9 * max_thrust), 0.0, max_thrust);
    let torques = controls("torque", 0.0, -max_torque, max_torque);
    let node = |k: usize| -> [Variable; 7] {
        let left = 1.0 - k as f64 / intervals as f64;
        let guess = [left * x, 2.0 + left * (y - 2.0), 0.0, -x / rough, -y / rough, 0.0, start.fuel];
        let any = f64::INFINITY;
        let most = [if k == intervals { PAD } else { RANGE }, any, TILT, any, any, any, any];
        let least = |i: usize| if STATE[i] == "fuel" { 0.0 } else { -most[i] };
        std::array::from_fn(|i| problem.variable(format!("{}[{k}]", STATE[i]), guess[i], least(i)..=most[i]))
    };
    let nodes: Vec<_> = (1..=intervals).map(node).collect();

    let solution = problem.solve(|trial| {
        let (mut from, interval) = (numbers(start).map(Number::from), trial[duration] / intervals as f64);
        for (k, node) in nodes.iter().enumerate() {
            let mut aloft = from;
            (aloft[0], aloft[1], aloft[6]) = (0.0.into(), ALOFT.into(), from[6] + loan);
            let shot =
                STATE.iter().zip(aloft).fold(Shot::new(&simulation), |shot, (name, value)| shot.set(name, value));
            let run =
                shot.set("t", 0.0).set("thrust", trial[thrusts[k]]).set("torque", trial[torques[k]]).run(interval)?;
            let shift = [from[0], from[1] - ALOFT, 0.0.into(), 0.0.into(), 0.0.into(), 0.0.into(), (-loan).into()];
            let at = |share: f64, i: usize| run.at(share * interval, STATE[i]).map(|value| value + shift[i]);
            for check in 1..=CHECKS - usize::from(k + 1 == intervals) {
                let share = check as f64 / CHECKS as f64;
                // It must not skim the pad, where it could touch early.
                let margin = 0.1 * safe_speed * interval * (intervals as f64 - k as f64 - share).min(2.0);
                keep_clear(trial, [at(share, 0)?, at(share, 1)?, at(share, 2)?], margin);
            }
            from = node.map(|variable| trial[variable]);
            for (i, &value) in from.iter().enumerate() {
                trial.equal(at(1.0, i)?, value);
            }
        }
        touch_down(trial, model, from);
        trial.minimize(start.fuel - from[6]);
        Ok(())
    })?;
    let end = || replay(model, start, &solution).run(start.t + solution[duration] + 1.0).map(|run| run.end().mode);
    if solution.status() == Status::Optimal && end()? != LanderMode::Landed {
        return Err(format!(
            "with {intervals} `intervals` the best path meets the ground between two checks; give it more"
        )
        .into());
    }
    Ok(solution)
}

/// One run through all the thrusts and torques, which stops at the touchdown.
pub fn replay(model: &Lander, start: &LanderState, solution: &Solution) -> Simulation<Lander> {
    let driven = |simulation: Simulation<Lander>, input| simulation.input_table(input, steps(solution, input, start.t));
    ["thrust", "torque"].into_iter().fold(Simulation::new(model).start(*start), driven)
}

/// `soft-landing`.
pub fn optimization() -> Optimization {
    let scenario = Scenario::<Lander>::new("soft-landing", "The lander onto its pad, on the least fuel.");
    Optimization::of(scenario, [("intervals", 12.0)], |given, [intervals]| {
        let solution = solve(&given.model, &given.start, whole("intervals", intervals, INTERVALS)?)?;
        let until = given.start.t + solution.get("duration").unwrap_or_default() + 1.0;
        let simulation = replay(&given.model, &given.start, &solution);
        Ok(Found::new(solution).replay(simulation, until))
    })
}

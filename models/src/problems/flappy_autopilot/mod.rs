//! Press and release times that clear a level of Flappy Bird, or the finding that none do.
//!
//! Once it is settled how many presses lie in each pipe and in each space between them, a flight's clearance is smooth in their
//! times, and the solver makes it as large as it can. A search goes through those counts, pipe by pipe.

mod level;

use super::series;
use crate::flappy_bird::{FlappyBird, FlappyBirdState};
use level::{Level, Plan, STRETCHES};
use routh::Simulation;
use routh_cli::{Found, Optimization, Scenario};
use routh_optimize::{Solution, Status};
use std::error::Error;

/// A level counts as possible if it can be flown this clear of everything.
const LEAST_CLEARANCE: f64 = 1e-4;

/// With this share of the clearance that the gap allows, no better count of presses is sought.
const PLENTY: f64 = 0.6;

/// The most flights that are solved for one level.
const MOST_FLIGHTS: usize = 5000;

/// Where a press is sought in its stretch. One in a pipe may come before the top of a hop or after it, so a thorough search
/// tries it early and late as well.
const PHASES: [f64; 3] = [0.4, 0.05, 0.95];

/// A plan, its flight, and the clearance of that.
#[derive(Clone)]
struct Attempt {
    plan: Plan,
    flight: Option<Solution>,
    clearance: f64,
}

struct Search {
    level: Level,
    flights: usize,
}

impl Search {
    /// The plans that go on through the next pipe or to the finish, the usual ones first.
    fn extensions(&self, plan: &Plan, phases: &[f64]) -> Vec<Plan> {
        let mut plans: Vec<_> = phases.iter().map(|&phase| Plan { phase, ..plan.clone() }).collect();
        for stretch in plan.end()..((plan.end() + 2) / 2 * 2).min(STRETCHES) {
            let counts = 0..=self.level.most_presses(stretch);
            let extended = |plan: &Plan, count| Plan { presses: [&plan.presses[..], &[count]].concat(), ..*plan };
            plans = plans.iter().flat_map(|plan| counts.clone().map(|count| extended(plan, count))).collect();
        }
        plans.retain(|own| own.phase == PHASES[0] || own.presses.last() != Some(&0));
        plans.sort_by_key(|own| own.presses[plan.presses.len()].abs_diff(1));
        plans
    }

    fn attempt(&mut self, plan: Plan, earlier: &Attempt) -> Result<Attempt, Box<dyn Error>> {
        self.flights += 1;
        if self.flights > MOST_FLIGHTS {
            return Err(format!("the level is still undecided after {MOST_FLIGHTS} flights").into());
        }
        let flight = self.level.fly(&plan, earlier.flight.as_ref(), None)?;
        // A flight that has not converged may have its presses out of order.
        let clearance = if flight.violation() < 0.01 * LEAST_CLEARANCE { -flight.objective() } else { f64::MIN };
        Ok(Attempt { plan, flight: Some(flight), clearance })
    }

    /// Extends an attempt up to the stretch `end`. A thorough search goes on until it is clear of everything or has tried every plan.
    fn complete(&mut self, so_far: &Attempt, end: usize, is_thorough: bool) -> Result<Option<Attempt>, Box<dyn Error>> {
        if so_far.plan.end() >= end {
            return Ok(Some(so_far.clone()));
        }
        // Going further cannot gain clearance, so a plan that loses none, or still has plenty, is tried at once.
        let enough = (so_far.clearance - 0.01 * LEAST_CLEARANCE).min(PLENTY * self.level.most_clearance());
        let is_lost = so_far.clearance <= LEAST_CLEARANCE;
        let (mut others, mut seen) = (Vec::new(), Vec::new());
        for plan in self.extensions(&so_far.plan, if is_thorough { &PHASES } else { &PHASES[..1] }) {
            let next = self.attempt(plan, so_far)?;
            let is_repeat = |(presses, clearance): &(Vec<usize>, f64)| {
                *presses == next.plan.presses && (clearance - next.clearance).abs() < 0.01 * LEAST_CLEARANCE
            };
            if (is_thorough && next.clearance <= LEAST_CLEARANCE) || seen.iter().any(is_repeat) {
                continue;
            }
            seen.push((next.plan.presses.clone(), next.clearance));
            if next.clearance < enough && !is_lost {
                others.push(next);
            } else if let Some(whole) = self.complete(&next, end, is_thorough)? {
                return Ok(Some(whole));
            }
        }
        others.sort_by(|a, b| b.clearance.total_cmp(&a.clearance));
        others.iter().find_map(|next| self.complete(next, end, is_thorough).transpose()).transpose()
    }

    fn start_at(&self, first: usize) -> Attempt {
        let plan = Plan { first, presses: Vec::new(), phase: PHASES[0] };
        Attempt { plan, flight: None, clearance: self.level.most_clearance() }
    }

    /// Another way up to `end`, after a dead end. The last pipes are tried alone first, since a few that no entry gets through
    /// spare trying every way through those before them.
    fn detour(&mut self, end: usize) -> Result<Option<Attempt>, Box<dyn Error>> {
        for first in (3..end).step_by(2).rev() {
            if self.complete(&self.start_at(first), end, true)?.is_none() {
                return Ok(None);
            }
        }
        self.complete(&self.start_at(0), end, true)
    }

    /// An attempt that clears the level, or else one that comes near.
    fn best(&mut self) -> Result<Attempt, Box<dyn Error>> {
        let (mut best, mut is_possible) = (self.start_at(0), true);
        while best.plan.end() < STRETCHES {
            let end = (best.plan.end() + 2).min(STRETCHES);
            best = self.complete(&best, end, false)?.ok_or("there is no plan")?;
            if is_possible && best.clearance <= LEAST_CLEARANCE {
                let detour = self.detour(end)?;
                is_possible = detour.is_some();
                best = detour.unwrap_or(best);
            }
        }
        Ok(best)
    }
}

/// Finds each `press[k]` and `release[k]`, and the `clearance` that they leave. An impossible level is infeasible.
///
/// # Errors
///
/// If a param or the start is refused, or the search is too long.
pub fn solve(model: &FlappyBird, start: &FlappyBirdState, seed: u64) -> Result<Solution, Box<dyn Error>> {
    let mut search = Search { level: Level::new(model, start, seed)?, flights: 0 };
    let flight = match search.best()? {
        Attempt { flight: Some(flight), clearance, .. } if clearance > LEAST_CLEARANCE => flight,
        Attempt { plan, flight, .. } => search.level.fly(&plan, flight.as_ref(), Some(LEAST_CLEARANCE))?,
    };
    if flight.status() == Status::Optimal {
        let run = replay(model, start, seed, &flight).run(search.level.finish() + 1.0)?;
        if run.stopped().is_none_or(|event| event.name() != "cleared") {
            return Err(format!("the flight that was found ends at t = {} when it is replayed", run.end().t).into());
        }
    }
    Ok(flight)
}

/// The level, flown with the presses that were found.
pub fn replay(model: &FlappyBird, start: &FlappyBirdState, seed: u64, flight: &Solution) -> Simulation<FlappyBird> {
    let flaps = series(flight, "press").into_iter().zip(series(flight, "release"));
    let rows =
        [(start.t, false)].into_iter().chain(flaps.flat_map(|(press, release)| [(press, true), (release, false)]));
    Simulation::new(model).start(*start).seed(seed).input_table("pressed", rows)
}

/// `flappy-autopilot`.
pub fn optimization() -> Optimization {
    let level = Scenario::new("flappy-autopilot", "Press and release times that clear a seeded level, if any do.")
        .params(FlappyBird { has_pipes: true, ..FlappyBird::default() });
    Optimization::of(level, [], |given, []| {
        let flight = solve(&given.model, &given.start, given.seed)?;
        let simulation = replay(&given.model, &given.start, given.seed, &flight);
        // The flight stops at the level's end or at a crash, both well within 100 of the way.
        Ok(Found::new(flight).replay(simulation, given.start.t + 100.0 / given.model.speed))
    })
}

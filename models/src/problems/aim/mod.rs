//! The slowest launch in Angry Birds Space that hits a chosen pig, straight or off a planet.
//!
//! The very slowest hit is a graze, where no derivative exists. So the bird flies with the pigs taken away, and has to come nearer
//! to the pig's place than any turn of the two squares allows, while it stays clear of all else. A sweep finds the starts.

mod flight;

use super::{positive, whole};
use crate::angry_birds_space::{AngryBirdsSpace, AngryBirdsSpaceState};
use flight::{Flight, Motion, SAMPLES, nearest};
use routh::{Ensemble, Run, Simulation};
use routh_cli::{Found, Optimization, Scenario};
use routh_optimize::{Problem, Solution, Status, Trial};
use std::error::Error;
use std::f64::consts::{FRAC_1_SQRT_2, PI, SQRT_2};

/// Where a body is put to take it away.
const FAR: f64 = 1e4;

/// In sides of a square: the distance of the centres that makes a sure hit, and the room to spare in a sure miss.
const HIT: f64 = 0.95;
const SPARE: f64 = 0.02;

/// The least share of its speed by which a bank changes the bird's velocity. Without it the best bank is a graze.
const KICK: f64 = 0.2;

/// The least sine of the angle at which the bird crosses the edge of a field, which it could graze too.
const SLANT: f64 = 0.1;

/// The sweep. It ends this far above the best speed yet, and its launches are refined if they miss by under so many sides.
const HEADINGS: usize = 360;
const SPEEDS: usize = 20;
const OVERSHOOT: f64 = 1.2;
const PROMISING: f64 = 3.0;

/// The sweep makes thousands of flights, and some circle a planet for as long as they may.
const LONGEST_FLIGHT: f64 = 100.0;

/// A start that takes longer is creeping along the edge of a second bounce.
const MOST_ITERATIONS: usize = 60;

/// What is to be hit, and how.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// 1 or 2.
    pub pig: usize,
    /// The planet to bounce off once, 1 or 2, or else 0.
    pub bank: usize,
    /// The longest flight.
    pub max_time: f64,
    /// The fastest launch.
    pub max_speed: f64,
}

#[derive(Clone, Copy)]
struct Launch {
    speed: f64,
    heading: f64,
    /// When it comes nearest to the pig, and how near.
    time: f64,
    miss: f64,
}

struct Aim {
    model: AngryBirdsSpace,
    goal: Goal,
    /// The start without the pigs.
    alone: AngryBirdsSpaceState,
    /// The pigs' own motion, without the bird.
    pigs: Run<AngryBirdsSpace>,
}

fn launched(mut start: AngryBirdsSpaceState, speed: f64, heading: f64) -> AngryBirdsSpaceState {
    (start.der.bird.x, start.der.bird.y) = (speed * heading.cos(), speed * heading.sin());
    start
}

impl Aim {
    fn new(model: &AngryBirdsSpace, start: &AngryBirdsSpaceState, goal: Goal) -> Result<Self, Box<dyn Error>> {
        Simulation::new(model).start(*start).live()?;
        let [mut alone, mut pigs] = [AngryBirdsSpaceState { t: 0.0, ..*start }; 2];
        (alone.pig1.y, alone.pig2.y, pigs.bird.y) = (FAR, -FAR, FAR);
        Ok(Self { model: *model, goal, alone, pigs: Simulation::new(model).start(pigs).run(goal.max_time)? })
    }

    fn pig(&self, pig: usize, t: f64) -> Motion {
        let s = self.pigs.at(t).unwrap_or_else(|| self.pigs.end());
        let (at, rate) = if pig == 1 { (s.pig1, s.der.pig1) } else { (s.pig2, s.der.pig2) };
        [[at.x, at.y], [rate.x, rate.y]]
    }

    fn simulation(&self, speed: f64, heading: f64) -> Simulation<AngryBirdsSpace> {
        Simulation::new(&self.model).start(launched(self.alone, speed, heading))
    }

    /// The names of the impacts that must come before the hit.
    fn bounces(&self) -> Vec<String> {
        (self.goal.bank > 0).then(|| format!("bird/planet{}", self.goal.bank)).into_iter().collect()
    }

    /// The span in which a flight has had those impacts and no other.
    fn span(&self, flight: &Run<AngryBirdsSpace>) -> Option<[f64; 2]> {
        let (mut impacts, mut from) = (flight.impacts(), 0.0);
        for name in self.bounces() {
            from = impacts.next().filter(|impact| impact.name() == name)?.time;
        }
        Some([from, impacts.next().map_or(flight.end().t, |impact| impact.time)])
    }

    /// Those of the sweep that lead into a field or toward the pig. The bird flies straight until it does either.
    fn headings(&self) -> Vec<f64> {
        let AngryBirdsSpace { centre, field_radius, radius, side, .. } = self.model;
        let fields = [0, 1].map(|planet| (centre[planet], field_radius[planet].max(radius[planet] + side)));
        let pig =
            (0..=SAMPLES).map(|k| (self.pig(self.goal.pig, self.goal.max_time * k as f64 / SAMPLES as f64)[0], side));
        let leads_to = |heading: f64, ([x, y], reach): ([f64; 2], f64)| {
            let (x, y) = (x - self.alone.bird.x, y - self.alone.bird.y);
            let (distance, off) = (x.hypot(y), (y.atan2(x) - heading).cos().acos());
            distance < reach || off < (reach / distance).asin() + PI / HEADINGS as f64
        };
        let all = (0..HEADINGS).map(|k| PI * (2.0 * k as f64 / HEADINGS as f64 - 1.0));
        all.filter(|&heading| fields.into_iter().chain(pig.clone()).any(|disc| leads_to(heading, disc))).collect()
    }

    /// The launches at one speed that come nearer to the pig than those to either side of them.
    fn sweep(&self, speed: f64) -> Vec<Launch> {
        let headings = self.headings();
        let cases = headings.iter().map(|&heading| {
            let planets = (1..=2).filter(|&planet| planet != self.goal.bank);
            let rough = self.simulation(speed, heading).tolerance(1e-5).max_events(8);
            planets.fold(rough, |simulation, planet| simulation.stop_at(format!("bird/planet{planet}")))
        });
        let approaches = Ensemble::new(cases).run(self.goal.max_time, |flight| {
            let flight = flight.unwrap_or_else(|failure| failure.run().clone());
            self.span(&flight).map(|span| nearest(&flight, span, |t| self.pig(self.goal.pig, t)))
        });
        let launch = |(k, approach): (usize, Option<_>)| {
            let (time, miss) = approach.unwrap_or((0.0, f64::INFINITY));
            Launch { speed, heading: headings[k], time, miss }
        };
        let launches: Vec<Launch> = approaches.enumerate().map(launch).collect();
        let miss = |k: usize| launches.get(k).map_or(f64::INFINITY, |launch| launch.miss);
        (0..launches.len())
            .filter(|&k| miss(k) < miss(k.wrapping_sub(1)) && miss(k) <= miss(k + 1))
            .map(|k| launches[k])
            .collect()
    }

    fn refine(&self, launch: Launch) -> Result<Solution, routh_optimize::Error> {
        let Goal { pig, max_time, max_speed, .. } = self.goal;
        let mut problem = Problem::new();
        let speed = problem.variable("speed", launch.speed, 0.0..=max_speed);
        let heading = problem.variable("heading", launch.heading, launch.heading - 1.0..=launch.heading + 1.0);
        let time = problem.variable("time", 0.99 * launch.time, 0.0..=max_time);
        problem.max_iterations(MOST_ITERATIONS).solve(|trial| {
            let (speed, heading, time) = (trial[speed], trial[heading], trial[time]);
            let flight = Flight::new(&self.simulation(speed.value(), heading.value()), speed, heading, time)?;
            if !flight.plain.impacts().map(|impact| impact.name()).eq(self.bounces().iter().map(String::as_str)) {
                return Err("the bird does not bounce as it should".into());
            }
            trial.minimize(speed);
            // At `time` the bird is abreast of the pig's place. Unlike the distance, these two are nearly linear.
            let [ahead, aside] = flight.passing(self.pig(pig, time.value()))?;
            trial.equal(ahead, 0.0);
            trial.at_most(aside, HIT * self.model.side);
            trial.at_least(aside, -HIT * self.model.side);
            Ok(self.avoid_grazes(trial, &flight)?)
        })
    }

    fn avoid_grazes(&self, trial: &mut Trial, flight: &Flight) -> Result<(), routh_optimize::Error> {
        let (AngryBirdsSpace { side, centre, radius, field_radius, .. }, Goal { pig, bank, .. }) =
            (self.model, self.goal);
        trial.at_least(flight.least_distance(|t| self.pig(3 - pig, t))?, (SQRT_2 + SPARE) * side);
        for planet in 0..2 {
            if planet + 1 == bank {
                trial.at_least(flight.kick(&self.bounces()[0])?, KICK);
            } else {
                let distance = flight.least_distance(|_| [centre[planet], [0.0; 2]])?;
                trial.at_least(distance, radius[planet] + (FRAC_1_SQRT_2 + SPARE) * side);
            }
            trial.at_least(flight.squared_slant(centre[planet], field_radius[planet])?, SLANT * SLANT);
        }
        Ok(())
    }
}

/// Finds the `speed` and the `heading` of the launch, and a `time` of flight by which it has hit.
///
/// # Errors
///
/// If the goal, a param or the start is refused, or no launch of the sweep makes the bounce that is asked for.
pub fn solve(model: &AngryBirdsSpace, start: &AngryBirdsSpaceState, goal: Goal) -> Result<Solution, Box<dyn Error>> {
    whole("pig", goal.pig as f64, 1..=2).and(whole("bank", goal.bank as f64, 0..=2))?;
    positive("max_time", goal.max_time).and(positive("max_speed", goal.max_speed))?;
    if goal.max_time > LONGEST_FLIGHT {
        return Err(format!("`max_time` must be at most {LONGEST_FLIGHT}").into());
    }
    let aim = Aim::new(model, start, goal)?;
    let (mut solutions, mut nearest_miss) = (Vec::new(), None::<Launch>);
    let is_optimal = |solution: &&Solution| solution.status() == Status::Optimal;
    for speed in (1..=SPEEDS).map(|k| goal.max_speed * k as f64 / SPEEDS as f64) {
        for launch in aim.sweep(speed) {
            if launch.miss < PROMISING * model.side {
                solutions.extend(aim.refine(launch).ok());
            }
            nearest_miss = nearest_miss.filter(|best| best.miss < launch.miss).or(Some(launch));
        }
        // A faster launch may still slow down to a better one, but seldom from far above.
        if solutions.iter().filter(is_optimal).any(|best| speed > OVERSHOOT * best.objective()) {
            break;
        }
    }
    if solutions.is_empty() {
        let refusal = format!("no launch within `max_speed` and `max_time` bounces first off planet{}", goal.bank);
        solutions.push(aim.refine(nearest_miss.ok_or(refusal)?)?);
    }
    let rank = |own: &Solution| (!is_optimal(&own), own.violation().max(1e-6), own.objective());
    Ok(solutions
        .into_iter()
        .reduce(|best, own| if rank(&own) < rank(&best) { own } else { best })
        .ok_or("there is no launch")?)
}

/// The launch, with the pigs in their places.
pub fn replay(
    model: &AngryBirdsSpace,
    start: &AngryBirdsSpaceState,
    solution: &Solution,
) -> Simulation<AngryBirdsSpace> {
    let [speed, heading] = ["speed", "heading"].map(|name| solution.get(name).unwrap_or_default());
    Simulation::new(model).start(launched(*start, speed, heading))
}

/// `aim`.
pub fn optimization() -> Optimization {
    let scenario =
        Scenario::<AngryBirdsSpace>::new("aim", "The slowest launch that hits a pig, straight or off a planet.");
    let settings = [("pig", 1.0), ("bank", 0.0), ("max_time", 8.0), ("max_speed", 15.0)];
    Optimization::of(scenario, settings, |given, [pig, bank, max_time, max_speed]| {
        let (pig, bank) = (whole("pig", pig, 1..=2)?, whole("bank", bank, 0..=2)?);
        let solution = solve(&given.model, &given.start, Goal { pig, bank, max_time, max_speed })?;
        // Two seconds more show what the hit does.
        let until = given.start.t + solution.get("time").unwrap_or_default() + 2.0;
        let simulation = replay(&given.model, &given.start, &solution);
        Ok(Found::new(solution).replay(simulation, until))
    })
}

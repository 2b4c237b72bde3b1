//! The flight through a level that has the most clearance, for a given count of presses in each stretch.
//!
//! Every fall after a release is the same curve, moved. So the model is flown once in open air, and each flight is pieced together
//! from that run.

use crate::flappy_bird::{FlappyBird, FlappyBirdMode, FlappyBirdState};
use crate::problems::positive;
use routh::{Run, Simulation};
use routh_optimize::{Number, Problem, Solution, Trial, Variable};
use std::error::Error;
use std::ops::RangeInclusive;

/// Where each space and each pipe of the model ends. The last is its finish.
const EDGES: [f64; STRETCHES] = [1.0, 1.7, 3.0, 3.7, 5.0, 5.7, 7.0, 7.7, 9.0, 9.7, 11.0, 11.7, 12.0];
pub const STRETCHES: usize = 13;

/// The shortest press or fall, which keeps its two rows in order.
const BRIEFEST: f64 = 1e-5;

const MOST_PRESSES: usize = 6;

/// How many presses there are in each stretch from the `first` on. Unless that is 0, the bird enters it as it likes.
#[derive(Clone)]
pub struct Plan {
    pub first: usize,
    pub presses: Vec<usize>,
    /// Where to seek the presses that no earlier flight has placed, as a share of their parts of a stretch.
    pub phase: f64,
}

impl Plan {
    pub fn end(&self) -> usize {
        self.first + self.presses.len()
    }
}

/// A span of time in which the bird must stay between two heights.
#[derive(Clone, Copy)]
struct Stretch {
    from: f64,
    to: f64,
    bottom: f64,
    top: f64,
}

/// A steady rise up to a release at some height, and the fall from there.
#[derive(Clone, Copy)]
struct Flap {
    release: Number,
    height: Number,
}

pub struct Level {
    /// Spaces and pipes by turns.
    stretches: [Stretch; STRETCHES],
    /// A fall from a release at t = 0, its first state, and the time of its top.
    fall: Run<FlappyBird>,
    released: FlappyBirdState,
    apex: f64,
    /// The start, as part of a fall that began before it.
    first_flap: Flap,
}

impl Level {
    pub fn new(model: &FlappyBird, start: &FlappyBirdState, seed: u64) -> Result<Self, Box<dyn Error>> {
        let &FlappyBird { speed, lift, g, ceiling, gap, .. } = model;
        for (name, value) in [("speed", speed), ("lift", lift), ("g", g)] {
            positive(name, value)?;
        }
        if !model.has_pipes {
            return Err("the autopilot flies only a level of pipes, so `has_pipes` must be true".into());
        }
        if start.pressed || start.mode != FlappyBirdMode::Falling || !(start.vy <= lift && start.x < EDGES[0]) {
            return Err("the bird must start before the first pipe, with the button up and `vy` at most `lift`".into());
        }
        let heights = Simulation::new(model).start(*start).seed(seed).run(start.t)?.end().height;
        let time = |x: f64| start.t + (x - start.x) / speed;
        let stretches = std::array::from_fn(|k| {
            let (bottom, top) = if k % 2 == 1 { (heights[k / 2], heights[k / 2] + gap) } else { (0.0, ceiling) };
            Stretch {
                from: if k == 0 { start.t } else { time(EDGES[k - 1]) },
                to: time(EDGES[k]),
                bottom,
                top: top.min(ceiling),
            }
        });

        let head_start = (lift - start.vy) / g;
        let longest = head_start + time(EDGES[STRETCHES - 1]) - start.t + 1.0;
        let altitude = (lift + g * longest) * longest;
        let open_air =
            FlappyBird { has_pipes: false, boxes: [[-2.0, -1.0, 0.0, 0.0]; 2], ceiling: 2.0 * altitude, ..*model };
        let released = FlappyBirdState { y: altitude, vy: lift, ..open_air.start() };
        let fall = Simulation::new(&open_air).start(released).tolerance(1e-13).run(longest)?;
        let height = start.y + altitude - fall.at(head_start).unwrap_or(released).y;
        let first_flap = Flap { release: (start.t - head_start).into(), height: height.into() };
        Ok(Self { stretches, fall, released, apex: lift / g, first_flap })
    }

    pub fn finish(&self) -> f64 {
        self.stretches[STRETCHES - 1].to
    }

    /// Half of the narrowest opening.
    pub fn most_clearance(&self) -> f64 {
        self.stretches.iter().map(|stretch| 0.5 * (stretch.top - stretch.bottom)).fold(f64::INFINITY, f64::min)
    }

    /// So many hops, each back to the height of its press, fill the stretch. More would not keep the bird any steadier.
    pub fn most_presses(&self, stretch: usize) -> usize {
        let Stretch { from, to, .. } = self.stretches[stretch];
        (((to - from) / (2.0 * self.apex)).ceil() as usize).min(MOST_PRESSES)
    }

    fn height(&self, flap: Flap, t: impl Into<Number>) -> Number {
        let since = t.into() - flap.release;
        flap.height
            + match self.fall.at(since.value()) {
                Some(s) => Number::with_derivatives(s.y - self.released.y, [(since, s.vy)]),
                None => self.released.vy * since,
            }
    }

    /// The flight with the most clearance, if that is at least `least`. It starts from an `earlier` one, as far as that goes.
    pub fn fly(
        &self,
        plan: &Plan,
        earlier: Option<&Solution>,
        least: Option<f64>,
    ) -> Result<Solution, routh_optimize::Error> {
        let (mut problem, stretches) = (Problem::new(), &self.stretches[plan.first..plan.end()]);
        let mut variable = |name: &str, guess: f64, bounds: RangeInclusive<f64>| {
            problem.variable(name, earlier.and_then(|earlier| earlier.get(name)).unwrap_or(guess), bounds)
        };
        let (last, any) = (stretches[stretches.len() - 1].to, f64::NEG_INFINITY..=f64::INFINITY);
        let clearance = variable("clearance", 0.0, any.clone());
        let entry = (plan.first > 0).then(|| {
            let (Stretch { from, to, bottom, top }, earliest) = (stretches[0], self.first_flap.release.value());
            let release = variable("release", to - plan.phase * (to - from) - self.apex, earliest..=last);
            [release, variable("height", 0.5 * (bottom + top), any)]
        });
        let mut flaps = Vec::new();
        for (&Stretch { from, to, .. }, &count) in stretches.iter().zip(&plan.presses) {
            for k in 0..count {
                let (guess, index) = (|share: f64| from + (to - from) * (k as f64 + share) / count as f64, flaps.len());
                let press = variable(&format!("press[{index}]"), guess(plan.phase), from..=to);
                let release = guess(0.5 + 0.5 * plan.phase);
                flaps.push([press, variable(&format!("release[{index}]"), release, from..=last + 2.0 * BRIEFEST)]);
            }
        }
        problem.max_iterations(300).solve(|trial| {
            let first = entry
                .map_or(self.first_flap, |[release, height]| Flap { release: trial[release], height: trial[height] });
            trial.minimize(-trial[clearance]);
            if let Some(least) = least {
                trial.at_least(trial[clearance], least);
            }
            self.keep_clear(trial, plan, first, &flaps, trial[clearance]);
            Ok(())
        })
    }

    /// A flap is concave, so it is lowest at a press or at an edge. Carried on past the next press it stays under the flight, so
    /// its top may be checked over a whole stretch.
    fn keep_clear(&self, trial: &mut Trial, plan: &Plan, mut flap: Flap, flaps: &[[Variable; 2]], clearance: Number) {
        let mut flaps = flaps.iter();
        for (&Stretch { from, to, bottom, top }, &count) in self.stretches[plan.first..].iter().zip(&plan.presses) {
            let (bottom, top) = (bottom + clearance, top - clearance);
            let highest = |flap: Flap| self.height(flap, (flap.release + self.apex).max(from).min(to));
            trial.at_least(self.height(flap, from), bottom);
            trial.at_most(highest(flap), top);
            for flap_times in flaps.by_ref().take(count) {
                let [press, release] = flap_times.map(|time| trial[time]);
                let lowest = self.height(flap, press);
                trial.at_least(press, flap.release + BRIEFEST);
                trial.at_least(release, press + BRIEFEST);
                flap = Flap { release, height: lowest + self.released.vy * (release - press) };
                trial.at_least(lowest, bottom);
                trial.at_most(highest(flap), top);
            }
            trial.at_least(self.height(flap, to), bottom);
        }
    }
}

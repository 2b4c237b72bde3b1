//! A point that carries the slopes of up to four directions through a run.

use super::history::{Flaw, Leg, Loss, Track};
use super::mechanics::{Mechanics, Regime};
use super::point::{Constants, Point, Slopes};
use super::steps::{Course, Manner, Stepper, Yardstick};
use super::{Direction, Seed, Sensitivity};
use crate::engine::Start;
use crate::engine::accuracy::kinds;
use crate::engine::world::World;
use crate::math::larger;
use crate::scalar::{Jet, SLOPES};
use alloc::{sync::Arc, vec::Vec};

/// A step is taken whatever its error once it is this share of the run's, as where a slope leaves zero like a root of the
/// time. That may happen so often within one step of the run.
const SHORTEST_SHARE: f64 = 1e-9;
const MOST_FORCED_STEPS: usize = 64;

#[derive(Clone)]
pub struct Strand {
    pub point: Point,
    pub track: Track,
    pub yardstick: Yardstick,
    pub directions: Vec<Direction>,
    pub losses: [Option<Loss>; SLOPES],
    /// That of each clock.
    pub periods: Vec<Jet>,
    /// Whether it has no slope yet, as before the row of a table that it is by.
    pub is_dormant: bool,
    /// The order of the series that the stepper holds for its point, if it does.
    pub expanded: Option<u8>,
    longest: f64,
}

/// One step of the run.
pub struct Stretch<'a> {
    pub until: f64,
    /// What the rounding of that time has cut off the step.
    pub lag: f64,
    pub manner: Manner,
    /// What is tried if that fails.
    pub fallback: Manner,
    pub regime: &'a Arc<Regime>,
    pub path: &'a dyn Fn(f64, &mut [f64]),
    /// Those of the variables.
    pub sizes: &'a [f64],
    pub keeps_path: bool,
    pub event: usize,
}

impl Strand {
    /// The world is at the start.
    pub fn new(world: &World, start: &Start<'_>, sensitivity: &Sensitivity, directions: &[Direction]) -> Self {
        let (table, kernels) = (world.system.table, &sensitivity.kernels);
        let params = start.params.iter().enumerate().map(|(own, &value)| seeded(directions, Seed::Param(own), value));
        let constants = Constants::new(table, kernels, &params.collect::<Vec<_>>());
        let mut point = Point::new(&world.system);
        point.level(world.t, &[&world.y[..], &world.system.held].concat());
        point.t = seeded(directions, Seed::Time, world.t);
        for (variable, declared) in constants.collect(kernels.start, table.variables.len()).into_iter().enumerate() {
            let own = seeded(directions, Seed::Variable(variable), point.values[variable].value);
            let follows_params = sensitivity.declared.get(variable) == Some(&true);
            point.values[variable] = if follows_params { own + declared.slopes_alone() } else { own };
        }
        Self {
            periods: constants.collect(kernels.periods, table.clocks()),
            track: Track::new(constants),
            yardstick: Yardstick::new(table, world.accuracy.tolerance.max(f64::EPSILON)),
            directions: directions.to_vec(),
            losses: Default::default(),
            is_dormant: false,
            expanded: None,
            longest: f64::INFINITY,
            point,
        }
    }

    pub fn slopes_of(&self, seed: Seed) -> Slopes {
        seeded(&self.directions, seed, 0.0).slopes
    }

    /// A number that is near zero says nothing of its units, so none counts as under one, or under its peers.
    pub fn size_up(&mut self, world: &World, params: &[f64]) {
        let (sizes, coordinates) = (&world.accuracy.sizes, world.system.table.coordinates);
        let size = |seed: Seed| match seed {
            Seed::Param(own) => params[own].abs(),
            Seed::Variable(own) => (kinds(coordinates, sizes.len()).into_iter().find(|kind| kind.contains(&own)))
                .map_or(self.point.values[own].value.abs(), |kind| sizes[kind].iter().copied().fold(0.0, larger)),
            _ => world.t.abs(),
        };
        for (unit, direction) in self.yardstick.units.iter_mut().zip(&self.directions) {
            *unit =
                direction.seeds.iter().map(|&(seed, weight)| weight.abs() / larger(1.0, size(seed))).fold(0.0, larger);
        }
    }

    pub fn is_lost(&self) -> bool {
        self.losses[..self.directions.len()].iter().all(Option::is_some)
    }

    /// Its slopes go on as those of some other change, which nobody reads.
    pub fn lose(&mut self, lane: usize, loss: Loss) {
        self.losses[lane].get_or_insert(loss);
        self.point.clear_lane(lane);
    }

    pub fn lose_all(&mut self, loss: &Loss) {
        (0..SLOPES).for_each(|lane| self.lose(lane, loss.clone()));
    }

    /// Ends an instant.
    pub fn settle(&mut self, event: usize) {
        self.expanded = None;
        let (mut poison, mut size) = (Jet::ZERO, Jet::ZERO);
        for own in &self.point.values {
            (poison, size) = (poison + own.scaled(0.0), size + Jet::new(0.0, |lane| own.slopes[lane].abs()));
        }
        for lane in 0..SLOPES {
            if poison.slopes[lane].is_nan() {
                self.lose(lane, Loss { t: self.point.t.value, event, flaw: Flaw::NotFinite });
            } else if self.losses[lane].is_some() {
                self.point.clear_lane(lane);
            }
        }
        let is_level = |own: &Jet| own.slopes == [0.0; SLOPES];
        self.is_dormant = is_level(&size) && self.track.constants.prepared.iter().all(is_level);
        self.yardstick.see(&self.point.values);
    }

    /// Each step is taken from `budget`.
    pub fn advance(
        &mut self,
        stretch: &Stretch<'_>,
        mechanics: &mut Mechanics,
        stepper: &mut Stepper,
        budget: &mut usize,
    ) {
        let Stretch { until, regime, path, sizes, event, .. } = *stretch;
        let shortest = larger(SHORTEST_SHARE * (until - self.point.t.value), 16.0 * f64::EPSILON * until.abs());
        let (mut manner, mut forced, mut has_noise) =
            (if self.is_dormant { Manner::Dormant } else { stretch.manner }, 0, false);
        while self.point.t.value < until && !self.is_lost() {
            let (t, longest) = (self.point.t.value, larger(shortest, self.longest));
            let finish = if t + 1.01 * longest >= until || self.is_dormant { until } else { t + longest };
            let course = &mut Course {
                mechanics,
                regime,
                constants: &self.track.constants,
                is_single: self.directions.len() == 1,
                path,
            };
            let length = finish - t + if finish == until { stretch.lag } else { 0.0 };
            match core::mem::take(&mut self.expanded).filter(|_| matches!(manner, Manner::Series(_))) {
                Some(order) => {
                    manner = Manner::Series(order);
                    stepper.sum_series(course.mechanics.table, &self.point.values, length);
                }
                None => stepper.attempt(course, manner, &self.point, length, &self.yardstick),
            }
            let mut error = if self.is_dormant {
                0.0
            } else {
                self.yardstick.judge(&stepper.end, &stepper.errors, finish - t, sizes)
            };
            if error > 1.0 && !core::mem::replace(&mut has_noise, true) {
                self.yardstick.find_noise(course, &self.point);
                error = self.yardstick.judge(&stepper.end, &stepper.errors, finish - t, sizes);
            }
            if !(error <= 1.0) && manner != stretch.fallback {
                manner = stretch.fallback;
                continue;
            }
            let is_shortest = finish - t <= 1.02 * shortest;
            if error.is_nan() && matches!(manner, Manner::Series(_)) && (is_shortest || self.longest < until - t) {
                return self.advance(
                    &Stretch { manner: Manner::Explicit, fallback: Manner::Explicit, ..*stretch },
                    mechanics,
                    stepper,
                    budget,
                );
            }
            if !(error <= 1.0) && !is_shortest {
                self.longest = (finish - t) * manner.change(error);
                continue;
            }
            (forced, *budget) = (forced + usize::from(!(error <= 1.0)), budget.saturating_sub(1));
            if forced > MOST_FORCED_STEPS || *budget == 0 {
                return self.lose_all(&Loss {
                    t,
                    event,
                    flaw: if *budget == 0 { Flaw::StepLimit } else { Flaw::NotFinite },
                });
            }
            if stretch.keeps_path {
                let start = self.track.keep(&self.point, regime);
                self.track.legs.push(Leg { t, start, manner });
            }
            self.point.y_mut().copy_from_slice(&stepper.end);
            // A step that the run's own has cut short says nothing against a longer one.
            self.longest = match () {
                () if finish == until && longest >= until - t && error < 0.5 => 2.0 * longest,
                () => (finish - t) * manner.change(error.min(1.0)),
            };
            if error.is_nan() {
                self.settle(event);
            }
            (self.point.t.value, has_noise) = (finish, false);
            self.yardstick.see(&stepper.end);
        }
    }
}

pub fn seeded(directions: &[Direction], seed: Seed, value: f64) -> Jet {
    Jet::new(value, |lane| directions.get(lane).map_or(0.0, |direction| direction.weight(seed)))
}

//! Integrates the slopes over one step of the run.
//!
//! Each starts from the run's own state, and by the run's own method. As a rule one step does, but the slopes have an error
//! control of their own: a run at rest takes vast steps, while its slopes may swing.

mod explicit;
mod series;
mod single;
mod stiff;

pub use single::{Expander, expander};

use super::mechanics::{Mechanics, Regime};
use super::point::{At, Constants, Point, Slopes, scatter};
use crate::engine::accuracy::kinds;
use crate::math::{larger, powf};
use crate::scalar::{Jet, SLOPES};
use crate::table::Table;
use alloc::{vec, vec::Vec};
use series::Series;
use stiff::Collocation;

/// No slope counts as smaller than this share of the largest of its kind, or of what its variable's size suggests.
const PEER_SHARE: f64 = 1e-3;

/// The rounding of a rate is taken as this many times the most that so many nudges change it by.
const NOISE_GAIN: f64 = 32.0;
const NUDGES: usize = 3;

/// How a step is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// No slope differs from zero.
    Dormant,
    /// By a series of this order.
    Series(u8),
    Explicit,
    Stiff,
}

/// The smooth system that the slopes follow.
pub struct Course<'a> {
    pub mechanics: &'a mut Mechanics,
    pub regime: &'a Regime,
    pub constants: &'a Constants,
    /// Whether the strand has only one direction.
    pub is_single: bool,
    /// Writes the run's moving variables at a time.
    pub path: &'a dyn Fn(f64, &mut [f64]),
}

/// What the errors of a strand's slopes are measured against.
#[derive(Clone)]
pub struct Yardstick {
    pub tolerance: f64,
    coordinates: usize,
    /// The largest magnitude that each slope has had, and the rounding of its rate.
    sizes: Vec<Slopes>,
    noise: Vec<Slopes>,
    /// For each direction, about the share by which it changes what the run is given.
    pub units: Slopes,
}

impl Yardstick {
    pub fn new(table: &Table, tolerance: f64) -> Self {
        let zeros = vec![[0.0; SLOPES]; table.moving];
        Self { tolerance, coordinates: table.coordinates, sizes: zeros.clone(), noise: zeros, units: [0.0; SLOPES] }
    }

    #[inline]
    pub fn see(&mut self, y: &[Jet]) {
        for (size, own) in self.sizes.iter_mut().zip(y) {
            *size = core::array::from_fn(|lane| larger(size[lane], own.slopes[lane].abs()));
        }
    }

    /// The largest size of any slope among these variables.
    pub fn largest(&self, variables: core::ops::Range<usize>, lane: usize) -> f64 {
        self.sizes[variables].iter().fold(0.0, |most, size| larger(most, size[lane]))
    }

    /// The greatest of a step's errors as a multiple of what is allowed, or NaN. `sizes` are those of the variables.
    #[inline]
    pub fn judge(&self, end: &[Jet], errors: &[Slopes], length: f64, sizes: &[f64]) -> f64 {
        let (mut worst, mut poison) = ([0.0; SLOPES], [0.0; SLOPES]);
        for kind in kinds(self.coordinates, self.sizes.len()) {
            let (mut peers, mut peer) = ([0.0; SLOPES], 0.0);
            for i in kind.clone() {
                peers = core::array::from_fn(|k| larger(peers[k], larger(self.sizes[i][k], end[i].slopes[k].abs())));
                peer = larger(peer, larger(sizes[i], end[i].value.abs()));
            }
            for i in kind {
                let is_position = i < self.coordinates;
                let (noise, span) = if is_position { (self.coordinates + i, length * length) } else { (i, length) };
                for k in 0..SLOPES {
                    let least = PEER_SHARE * larger(peers[k], self.units[k] * larger(sizes[i], PEER_SHARE * peer));
                    let size = larger(larger(self.sizes[i][k], end[i].slopes[k].abs()), least);
                    let allowed = self.tolerance * size + span * self.noise[noise][k] + f64::MIN_POSITIVE;
                    worst[k] = larger(worst[k], errors[i][k].abs() / allowed);
                    poison[k] += 0.0 * (errors[i][k] + end[i].slopes[k]);
                }
            }
        }
        worst.into_iter().fold(0.0, larger) + poison.into_iter().sum::<f64>()
    }

    /// A slope that is zero but for rounding could meet no tolerance. Nudging all that the flow reads shows that rounding.
    #[cold]
    pub fn find_noise(&mut self, course: &mut Course<'_>, point: &Point) {
        let (mut nudged, mut constants) = (point.clone(), course.constants.clone());
        let [mut usual, mut rates] = [(); 2].map(|()| vec![Jet::ZERO; course.mechanics.table.flow_length()]);
        course.mechanics.flow(course.regime, point.at(course.constants), &mut usual);
        self.noise.fill([0.0; SLOPES]);
        if !course.regime.is_free() {
            // What holds the motion cancels the free rates, and leaves their rounding, which a nudge may happen to miss.
            (course.mechanics.kernels.flow)(&point.at(course.constants).inputs(), &mut rates);
            for kind in kinds(self.coordinates, self.noise.len()) {
                let largest =
                    |k: usize| rates[kind.clone()].iter().fold(0.0, |most, own| larger(most, own.slopes[k].abs()));
                self.noise[kind.clone()].fill(core::array::from_fn(|k| NOISE_GAIN * f64::EPSILON * largest(k)));
            }
        }
        for round in 0..NUDGES {
            // The prepared values may be truths or whole numbers, so only their slopes are nudged.
            let share = |index: usize| 1.0 + 8.0 * f64::EPSILON * (scatter(NUDGES * index + round) - 1.0);
            for (index, own) in nudged.y_mut().iter_mut().enumerate() {
                *own = Jet::new(own.value * share(2 * index), |k| own.slopes[k] * share(2 * index + 1));
            }
            for (index, own) in constants.prepared.iter_mut().enumerate() {
                *own = Jet::new(own.value, |k| own.slopes[k] * share(index + 7));
            }
            course.mechanics.flow(course.regime, nudged.at(&constants), &mut rates);
            for (noise, (rate, usual)) in self.noise.iter_mut().zip(rates.iter().zip(&usual)) {
                *noise =
                    core::array::from_fn(|k| larger(noise[k], NOISE_GAIN * (rate.slopes[k] - usual.slopes[k]).abs()));
            }
        }
    }
}

#[derive(Clone)]
pub struct Stepper {
    /// The moving variables after the last attempt, and the errors of their slopes.
    pub end: Vec<Jet>,
    pub errors: Vec<Slopes>,
    pub series: Series,
    /// The rates of the stages, and one more list.
    rows: Vec<Jet>,
    scratch: Vec<Jet>,
    collocation: Option<Collocation>,
}

impl Manner {
    /// By how much to lengthen a step whose error was this multiple of what is allowed.
    pub fn change(self, error: f64) -> f64 {
        let order = if let Self::Series(order) = self { order - 1 } else { 8 };
        if error.is_nan() { 0.1 } else { (0.85 * powf(error, -1.0 / f64::from(order.max(2)))).clamp(0.1, 10.0) }
    }
}

impl Stepper {
    pub fn new(table: &Table) -> Self {
        let (end, errors) = (vec![Jet::ZERO; table.moving], vec![[0.0; SLOPES]; table.moving]);
        Self { end, errors, series: Series::default(), rows: Vec::new(), scratch: Vec::new(), collocation: None }
    }

    #[inline]
    pub fn attempt(&mut self, course: &mut Course<'_>, manner: Manner, point: &Point, length: f64, goal: &Yardstick) {
        let at: At<'_> = point.at(course.constants);
        match manner {
            Manner::Dormant => self.end.copy_from_slice(at.y),
            Manner::Series(order) => {
                self.series.expand(course.mechanics, at, course.is_single, order.into(), length);
                self.sum_series(course.mechanics.table, at.y, length);
            }
            Manner::Explicit => self.by_stages(course, at, length),
            Manner::Stiff => self.by_collocation(course, at, length, goal),
        }
    }
}

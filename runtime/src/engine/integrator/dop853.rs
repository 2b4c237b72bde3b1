//! Dormand and Prince's explicit Runge–Kutta method of order 8: the choice of each step's length.

use super::attempt::{Attempt, LEAST_ALLOWANCE, Workspace};
use super::path::{Kind, LANES, Lanes, Path, copy};
use super::tableau::STAGES;
use super::{Field, Integrator, LOCAL_SHARE, NOISE_PERIOD, Request, Stall};
use crate::cpu::{Portable, Task, dispatch};
use crate::math::sqrt;
use alloc::vec::Vec;

/// The next step aims at this fraction of the longest that would pass. Aiming higher costs more in failed
/// attempts than it saves.
const SAFETY: f64 = 0.75;

/// From one attempt to the next, the length changes by at most this factor.
const GREATEST_CHANGE: f64 = 10.0;

/// An error that is rounding keeps its share of the allowance in a step of any length, so a large share would hold the steps
/// short for good. Every so many steps they are let grow by this factor instead.
const ESCAPE_PERIOD: usize = 4;
const ESCAPE: f64 = 4.0;

#[derive(Clone, Default)]
pub struct Dop853 {
    pub work: Workspace,
    /// The rates at the start of the next step, if `is_continuing`.
    first_rates: Vec<Lanes>,
    is_continuing: bool,
    steps: usize,
    last_length: f64,
    /// Zero before the first step.
    pub next_length: f64,
}

impl Integrator for Dop853 {
    fn step(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let Request { t, until, .. } = *request;
        self.begin(field, request, path)?;
        path.kind = Kind::Interpolant;
        let first_length = if self.next_length > 0.0 { self.next_length } else { self.first_length(request) };
        // A horizon may be absurdly far, and the first length with it.
        let natural = if self.steps == 0 { first_length.min(1.0) } else { first_length };
        let shortest = (4.0 * f64::EPSILON * t.abs()).max(1e-20 * natural);
        let (mut length, mut greatest_growth) = (first_length.max(shortest), GREATEST_CHANGE);
        loop {
            let finish = if t + 1.01 * length >= until { until } else { t + length };
            (path.start, path.length, path.finish) = (t, finish - t, finish);
            self.set_allowances(request, path.length, length < 1e-6 * natural || length <= shortest);
            let tolerance = LOCAL_SHARE * request.tolerance;
            let suspect = if self.steps % NOISE_PERIOD == NOISE_PERIOD - 1 { 1e-6 } else { 1.0 };
            let error = match self.work.slopes.len() {
                1 => dispatch(Attempt::<_, 1> { work: &mut self.work, field, path, request, tolerance, suspect }),
                _ => dispatch(Attempt::<_, 0> { work: &mut self.work, field, path, request, tolerance, suspect }),
            };
            let mut change = SAFETY / sqrt(sqrt(sqrt(error)));
            if error <= 1.0 {
                if self.steps % ESCAPE_PERIOD == ESCAPE_PERIOD - 1 && self.work.is_all_rounding(tolerance, path) {
                    change = change.max(ESCAPE);
                }
                core::mem::swap(&mut self.first_rates, &mut self.work.end_rates);
                self.steps += 1;
                (self.last_length, self.next_length) = (path.length, path.length * change.min(greatest_growth));
                // A step that was cut short by a stop says nothing against the length that was planned.
                if finish == until && change >= 1.0 {
                    (self.last_length, self.next_length) = (self.last_length.max(length), self.next_length.max(length));
                }
                return Ok(());
            }
            if length <= shortest {
                return Err(self.stall(field, request, path, error));
            }
            length = (path.length.min(length) * change.max(1.0 / GREATEST_CHANGE)).max(shortest);
            greatest_growth = 1.0;
        }
    }

    fn restart(&mut self, fraction: f64) {
        self.is_continuing = false;
        // A step that reaches far beyond the next event has that event in its rounding.
        self.next_length = self.next_length.min(self.last_length * (4.0 * fraction).max(0.25));
    }
}

impl Dop853 {
    pub fn reserve(&mut self, variables: usize, path: &mut Path) {
        let sets = variables.div_ceil(LANES);
        self.lists(path).into_iter().for_each(|list| list.reserve(sets));
        self.work.slopes.reserve(sets);
        self.work.allowances.reserve(sets);
        self.work.noise.reserve(variables);
        path.coefficients.reserve(sets);
    }

    /// Those that have one set of numbers for each set of variables.
    fn lists<'a>(&'a mut self, path: &'a mut Path) -> [&'a mut Vec<Lanes>; 6] {
        let Workspace { start, stage, rates, end_rates, .. } = &mut self.work;
        [start, stage, rates, end_rates, &mut self.first_rates, &mut path.end]
    }

    /// Says that another method has taken the last step.
    pub fn skip(&mut self) {
        self.is_continuing = false;
    }

    /// Likewise, and that a step of this length should pass.
    #[inline]
    pub fn follow(&mut self, length: f64) {
        (self.is_continuing, self.last_length, self.next_length) = (false, length, length);
    }

    /// Gives its lists and the path room for so many variables.
    #[inline]
    pub fn fit(&mut self, variables: usize, path: &mut Path) {
        if variables != self.work.noise.len() {
            self.resize(variables, path);
        }
    }

    fn begin(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let n = request.y.len();
        if !self.is_continuing {
            self.fit(n, path);
            field.rates(request.t, request.y, self.first_rates.as_flattened_mut());
            if !all_finite(self.first_rates.as_flattened()) {
                return Err(Stall::NotFinite { t: request.t, y: request.y.to_vec() });
            }
            self.is_continuing = true;
        }
        copy(self.work.start.as_flattened_mut(), request.y);
        for (slopes, rates) in self.work.slopes.iter_mut().zip(&self.first_rates) {
            slopes[0] = *rates;
        }
        Ok(())
    }

    /// The lanes beyond the last variable stay zero.
    fn resize(&mut self, variables: usize, path: &mut Path) {
        let sets = variables.div_ceil(LANES);
        for list in self.lists(path) {
            list.clear();
            list.resize(sets, [0.0; LANES]);
        }
        let Workspace { slopes, allowances, noise, .. } = &mut self.work;
        slopes.resize(sets, [[0.0; LANES]; STAGES]);
        allowances.resize(sets, [[1.0; LANES]; 2]);
        path.resize(variables);
        noise.clear();
        noise.resize(variables, 0.0);
    }

    /// A small share of the run, and of the time that any variable takes to change by its own size.
    fn first_length(&self, request: &Request<'_>) -> f64 {
        let times = request.y.iter().zip(self.first_rates.as_flattened()).map(|(value, rate)| (value / rate).abs());
        let span = request.first_span();
        0.05 * times.filter(|&time| time > 1e-12 * span).fold(0.05 * span, f64::min)
    }

    /// A variable that leaves zero like a fractional or very high power of time has the same relative error in a
    /// step of any length. Once shortening has proved useless, `spare_newborn` lets it out.
    fn set_allowances(&mut self, request: &Request<'_>, step: f64, spare_newborn: bool) {
        let largest = if spare_newborn { request.scales.iter().fold(0.0, |a: f64, &b| a.max(b)) } else { 0.0 };
        for (i, &scale) in request.scales.iter().enumerate() {
            let is_spared = spare_newborn && request.y[i] == 0.0 && scale <= f64::EPSILON * largest;
            let [fixed, per_time] = &mut self.work.allowances[i / LANES];
            fixed[i % LANES] = if is_spared { f64::INFINITY } else { scale };
            per_time[i % LANES] = request.slack_of(i, step) + self.work.noise[i];
        }
    }

    #[cold]
    fn stall(&mut self, field: &mut dyn Field, request: &Request<'_>, path: &Path, error: f64) -> Stall {
        let n = request.y.len();
        if error.is_nan() {
            let mut watched = FirstNotFinite { field, found: None };
            Attempt::<_, 0> {
                work: &mut self.work,
                field: &mut watched,
                path: &mut path.clone(),
                request,
                tolerance: 1.0,
                suspect: 1.0,
            }
            .run::<Portable>();
            let (t, y) = watched.found.unwrap_or_else(|| (path.finish, path.end.as_flattened().to_vec()));
            return Stall::NotFinite { t, y: y[..n].to_vec() };
        }
        let miss = |i: usize| {
            let error = self.work.error_of(i);
            let fixed = request.tolerance * request.scales[i].max(request.y[i].abs());
            error.abs()
                / (fixed + path.length * (request.slack_of(i, path.length) + self.work.noise[i]) + LEAST_ALLOWANCE)
        };
        Stall::TooFast { variable: (0..n).max_by(|&i, &j| miss(i).total_cmp(&miss(j))).unwrap_or(0) }
    }
}

fn all_finite(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite())
}

/// Notes the first point at which a field is not finite.
struct FirstNotFinite<'a> {
    field: &'a mut dyn Field,
    found: Option<(f64, Vec<f64>)>,
}

impl Field for FirstNotFinite<'_> {
    fn rates(&mut self, t: f64, y: &[f64], rates: &mut [f64]) {
        self.field.rates(t, y, rates);
        if self.found.is_none() && !all_finite(rates) {
            self.found = Some((t, y.to_vec()));
        }
    }

    fn noise(&mut self, t: f64, y: &[f64], step: f64, noise: &mut [f64]) {
        self.field.noise(t, y, step, noise);
    }
}

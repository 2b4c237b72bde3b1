//! Dormand and Prince's explicit Runge–Kutta method of order 8, with its interpolant of order 7.
//!
//! Each slope is kept as its difference from the first, so a constant rate is integrated with no rounding from the
//! method's large weights.

use super::path::{LANES, Lanes, Path};
use super::tableau::{END, ERROR_3, ERROR_5, INTERPOLANT, NODES, STAGES, WEIGHTS};
use super::{Field, Integrator, Request, Stall};
use crate::cpu::{Cpu, Task, dispatch};
use crate::math::sqrt;
use crate::scalar::{Scalar, TERMS};
use alloc::vec::Vec;

/// A step's share of the tolerance. Errors add up over steps, and events are located on the interpolant, whose
/// order is lower than the step's.
const LOCAL_SHARE: f64 = 0.02;

/// The next step aims at this fraction of the longest that would pass.
const SAFETY: f64 = 0.85;

/// From one attempt to the next, the length changes by at most this factor.
const GREATEST_CHANGE: f64 = 10.0;

/// Keeps the allowance of a variable that is exactly zero, or subnormal, out of a division by zero.
const LEAST_ALLOWANCE: f64 = 1e-295;

#[derive(Default)]
pub struct Dop853 {
    /// For each set of variables, the first slope and then each later one less the first.
    slopes: Vec<[Lanes; STAGES]>,
    start: Vec<Lanes>,
    stage: Vec<Lanes>,
    rates: Vec<Lanes>,
    /// The rates at the start of the next step, if `is_continuing`.
    first_rates: Vec<Lanes>,
    end_rates: Vec<Lanes>,
    /// The error allowed whatever the step's length, and that allowed per unit time.
    allowances: Vec<[Lanes; 2]>,
    noise: Vec<f64>,
    is_continuing: bool,
    last_length: f64,
    /// Zero before the first step.
    next_length: f64,
}

impl Integrator for Dop853 {
    fn step(&mut self, field: &mut dyn Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let Request { t, until, .. } = *request;
        self.begin(field, request, path)?;
        let first_length = if self.next_length > 0.0 { self.next_length } else { self.first_length(request) };
        let shortest = (4.0 * f64::EPSILON * t.abs()).max(1e-20 * first_length);
        let (mut length, mut greatest_growth) = (first_length.max(shortest), GREATEST_CHANGE);
        loop {
            let finish = if t + 1.01 * length >= until { until } else { t + length };
            (path.start, path.length, path.finish) = (t, finish - t, finish);
            self.set_allowances(request, length < 1e-6 * first_length || length <= shortest);
            let tolerance = LOCAL_SHARE * request.tolerance;
            let error = dispatch(Attempt { method: self, field, path, request, tolerance });
            let change = SAFETY / sqrt(sqrt(sqrt(error)));
            if error <= 1.0 {
                core::mem::swap(&mut self.first_rates, &mut self.end_rates);
                self.noise.iter_mut().for_each(|noise| *noise *= 0.5);
                (self.last_length, self.next_length) = (path.length, path.length * change.min(greatest_growth));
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
    fn begin(&mut self, field: &mut dyn Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let n = request.y.len();
        if !self.is_continuing {
            let sets = n.div_ceil(LANES);
            for buffer in
                [&mut self.start, &mut self.stage, &mut self.rates, &mut self.first_rates, &mut self.end_rates]
            {
                buffer.clear();
                buffer.resize(sets, [0.0; LANES]);
            }
            self.slopes.resize(sets, [[0.0; LANES]; STAGES]);
            self.allowances.resize(sets, [[1.0; LANES]; 2]);
            path.coefficients.resize(sets, [[0.0; LANES]; TERMS]);
            path.end.resize(sets, [0.0; LANES]);
            self.noise.clear();
            self.noise.resize(n, 0.0);
            field.rates(request.t, request.y, self.first_rates.as_flattened_mut());
            if !all_finite(self.first_rates.as_flattened()) {
                return Err(Stall::NotFinite { t: request.t, y: request.y.to_vec() });
            }
            self.is_continuing = true;
        }
        self.start.as_flattened_mut()[..n].copy_from_slice(request.y);
        for (slopes, rates) in self.slopes.iter_mut().zip(&self.first_rates) {
            slopes[0] = *rates;
        }
        Ok(())
    }

    /// A small share of the run, and of the time that any variable takes to change by its own size.
    fn first_length(&self, request: &Request<'_>) -> f64 {
        let times = request.y.iter().zip(self.first_rates.as_flattened()).map(|(value, rate)| (value / rate).abs());
        let span = request.until - request.t;
        0.05 * times.filter(|&time| time > 1e-12 * span).fold(0.05 * span, f64::min)
    }

    /// A variable that leaves zero like a fractional or very high power of time has the same relative error in a
    /// step of any length. Once shortening has proved useless, `spare_newborn` lets it out.
    fn set_allowances(&mut self, request: &Request<'_>, spare_newborn: bool) {
        let largest = if spare_newborn { request.scales.iter().fold(0.0, |a: f64, &b| a.max(b)) } else { 0.0 };
        for (i, (&scale, &slack)) in request.scales.iter().zip(request.slack).enumerate() {
            let is_spared = spare_newborn && request.y[i] == 0.0 && scale <= f64::EPSILON * largest;
            let [fixed, per_time] = &mut self.allowances[i / LANES];
            fixed[i % LANES] = if is_spared { f64::INFINITY } else { scale };
            per_time[i % LANES] = slack + self.noise[i];
        }
    }

    #[cold]
    fn stall(&mut self, field: &mut dyn Field, request: &Request<'_>, path: &Path, error: f64) -> Stall {
        let n = request.y.len();
        if error.is_nan() {
            let mut watched = FirstNotFinite { field, found: None };
            dispatch(Attempt { method: self, field: &mut watched, path: &mut path.clone(), request, tolerance: 1.0 });
            let (t, y) = watched.found.unwrap_or_else(|| (path.finish, path.end.as_flattened().to_vec()));
            return Stall::NotFinite { t, y: y[..n].to_vec() };
        }
        let miss = |i: usize| {
            let error = combine::<crate::cpu::Portable>(&ERROR_5, &self.slopes[i / LANES], END)[i % LANES];
            let fixed = request.tolerance * request.scales[i].max(request.y[i].abs());
            error.abs() / (fixed + path.length * (request.slack[i] + self.noise[i]) + LEAST_ALLOWANCE)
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

/// One try at a step. It gives the error as a multiple of what is allowed, or NaN, and fills the path if that passes.
struct Attempt<'a, 'b> {
    method: &'a mut Dop853,
    field: &'a mut (dyn Field + 'b),
    path: &'a mut Path,
    request: &'a Request<'a>,
    tolerance: f64,
}

impl Task for Attempt<'_, '_> {
    type Output = f64;

    #[inline(always)]
    fn run<C: Cpu>(mut self) -> f64 {
        macro_rules! stages {
            ($($stage:literal)*) => {$(
                self.combine_stage::<C, $stage>();
                self.evaluate(self.path.time(NODES[$stage]));
            )*};
        }
        stages!(1 2 3 4 5 6 7 8 9 10 11);
        self.combine_stage::<C, END>();
        let mut error = self.error::<C>();
        if error > 1.0 {
            self.allow_for_noise();
            error = self.error::<C>();
        }
        if !(error <= 1.0) {
            return error;
        }
        self.evaluate(self.path.finish);
        self.method.end_rates.copy_from_slice(&self.method.rates);
        stages!(13 14 15);
        if self.interpolate::<C>() { error } else { f64::NAN }
    }
}

impl Attempt<'_, '_> {
    /// No shorter step would cure an error that is rounding. Bounding that costs as much as a few stages, so it waits
    /// until a step is about to fail, and then fades over the next ones.
    #[inline(never)]
    fn allow_for_noise(&mut self) {
        let Dop853 { noise, allowances, .. } = &mut *self.method;
        self.field.noise(self.request.t, self.request.y, self.path.length, noise);
        for (i, (noise, slack)) in noise.iter().zip(self.request.slack).enumerate() {
            allowances[i / LANES][1][i % LANES] = slack + noise;
        }
    }

    #[inline(always)]
    fn evaluate(&mut self, t: f64) {
        self.field.rates(t, self.method.stage.as_flattened(), self.method.rates.as_flattened_mut());
    }

    /// Stores the last stage's rates, and forms the state of stage `STAGE`.
    #[inline(always)]
    fn combine_stage<C: Cpu, const STAGE: usize>(&mut self) {
        let Dop853 { slopes, start, stage, rates, .. } = &mut *self.method;
        let h = self.path.length;
        for ((slopes, start), (stage, rates)) in slopes.iter_mut().zip(&*start).zip(stage.iter_mut().zip(&*rates)) {
            if STAGE > 1 {
                slopes[STAGE - 1] = add_scaled::<C>(*rates, -1.0, slopes[0]);
            }
            let slope = add_scaled::<C>(combine::<C>(&WEIGHTS[STAGE], slopes, STAGE), NODES[STAGE], slopes[0]);
            *stage = add_scaled::<C>(*start, h, slope);
        }
    }

    /// Hairer's estimate from the two embedded methods, in the maximum norm. Also stores the end of the step.
    #[inline(always)]
    fn error<C: Cpu>(&mut self) -> f64 {
        let (method, h) = (&*self.method, self.path.length);
        let (mut fifth, mut third, mut poison) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        for (set, (slopes, end)) in method.slopes.iter().zip(&method.stage).enumerate() {
            self.path.end[set] = *end;
            let (error_5, error_3) = (combine::<C>(&ERROR_5, slopes, END), combine::<C>(&ERROR_3, slopes, END));
            let [fixed, per_time] = method.allowances[set];
            for lane in 0..LANES {
                let allowed = self.tolerance * larger(fixed[lane], end[lane].abs()) + h * per_time[lane];
                let weight = h / (allowed + LEAST_ALLOWANCE);
                fifth[lane] = larger(fifth[lane], error_5[lane].abs() * weight);
                third[lane] = larger(third[lane], error_3[lane].abs() * weight);
                poison[lane] += 0.0 * (error_5[lane] + end[lane]);
            }
        }
        let [fifth, third] = [fifth, third].map(|lanes| lanes.into_iter().fold(0.0, larger).min(1e100));
        let error = if fifth > 1e-100 { fifth * fifth / sqrt(fifth * fifth + 0.01 * third * third) } else { 0.0 };
        error + poison.iter().sum::<f64>()
    }

    /// Expands the interpolant y₀ + θ(F₀ + (1−θ)(F₁ + θ(F₂ + (1−θ)(F₃ + …)))) in powers of θ, and says if it is finite.
    #[inline(always)]
    fn interpolate<C: Cpu>(&mut self) -> bool {
        let (Dop853 { slopes, start, rates, .. }, h) = (&mut *self.method, self.path.length);
        let mut poison = [0.0; LANES];
        for (set, (slopes, c)) in slopes.iter_mut().zip(&mut self.path.coefficients).enumerate() {
            slopes[STAGES - 1] = add_scaled::<C>(rates[set], -1.0, slopes[0]);
            let bend = combine::<C>(&WEIGHTS[END], slopes, END);
            let f3 = combine::<C>(&INTERPOLANT[0], slopes, STAGES);
            let f4 = combine::<C>(&INTERPOLANT[1], slopes, STAGES);
            let f5 = combine::<C>(&INTERPOLANT[2], slopes, STAGES);
            let f6 = combine::<C>(&INTERPOLANT[3], slopes, STAGES);
            for lane in 0..LANES {
                let (f2, f3, f4, f5, f6) =
                    (2.0 * bend[lane] - slopes[END][lane], f3[lane], f4[lane], f5[lane], f6[lane]);
                c[0][lane] = start[set][lane];
                c[1][lane] = h * slopes[0][lane];
                c[2][lane] = h * (bend[lane] + f2 + f3);
                c[3][lane] = h * (f4 + f5 - f2 - 2.0 * f3);
                c[4][lane] = h * (f3 - 2.0 * f4 - 3.0 * f5 + f6);
                c[5][lane] = h * (f4 + 3.0 * (f5 - f6));
                c[6][lane] = h * (3.0 * f6 - f5);
                c[7][lane] = h * -f6;
                poison[lane] += 0.0 * c[4][lane];
            }
        }
        poison.iter().sum::<f64>() == 0.0
    }
}

/// The greater number, in one instruction: `f64::max` takes several, to deal with NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
fn add_scaled<C: Cpu>(mut sum: Lanes, factor: f64, term: Lanes) -> Lanes {
    for lane in 0..LANES {
        sum[lane] = term[lane].fma::<C>(factor, sum[lane]);
    }
    sum
}

/// Σ weights[j]·slopes[j] over 1 ≤ j < `count`. The weights are constants, so the zeros among them cost nothing.
#[inline(always)]
fn combine<C: Cpu>(weights: &[f64; STAGES], slopes: &[Lanes; STAGES], count: usize) -> Lanes {
    let mut sum = [0.0; LANES];
    macro_rules! terms {
        ($($j:literal)*) => {$(
            if $j < count && weights[$j] != 0.0 {
                sum = add_scaled::<C>(sum, weights[$j], slopes[$j]);
            }
        )*};
    }
    terms!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    sum
}

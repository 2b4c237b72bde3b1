//! One try at a step of Dormand and Prince's method of order 8, with its interpolant of order 7.
//!
//! Each slope is kept as its difference from the first, so a constant rate is integrated with no rounding from the
//! method's large weights.

use super::path::{LANES, Lanes, MOST_TERMS, Path, keep_apart};
use super::tableau::{END, ERROR_3, ERROR_5, INTERPOLANT, NODES, STAGES, WEIGHTS};
use super::{Field, Request};
use crate::cpu::{Cpu, Portable, Task};
use crate::math::{larger, sqrt};
use crate::scalar::{Scalar, TERMS};
use alloc::vec::Vec;

/// Keeps the allowance of a variable that is exactly zero, or subnormal, out of a division by zero.
pub const LEAST_ALLOWANCE: f64 = 1e-295;

/// A stage strays if it differs this many times as much from the first as others do. It counts as this large an error.
const STRAY_FACTOR: f64 = 8.0;
const STRAY_ERROR: f64 = 1e4;

/// An error of this share of the tolerance would still meet it in a step four times as long.
const NEGLIGIBLE_SHARE: f64 = 1e-4;

/// Each list has one entry for each set of variables, but `noise` one for each variable.
#[derive(Clone, Default)]
pub struct Workspace {
    /// The first slope, and then each later one less the first.
    pub slopes: Vec<[Lanes; STAGES]>,
    pub start: Vec<Lanes>,
    pub stage: Vec<Lanes>,
    pub rates: Vec<Lanes>,
    pub end_rates: Vec<Lanes>,
    /// The error allowed whatever the step's length, and that allowed per unit time.
    pub allowances: Vec<[Lanes; 2]>,
    pub noise: Vec<f64>,
}

impl Workspace {
    /// One variable's error per unit time in the last attempt.
    pub fn error_of(&self, variable: usize) -> f64 {
        combine::<Portable>(&ERROR_5, &self.slopes[variable / LANES], END)[variable % LANES]
    }

    /// Whether each error of the last attempt is within what is allowed per unit time, or next to nothing.
    pub fn is_all_rounding(&self, tolerance: f64, path: &Path) -> bool {
        let per_size = NEGLIGIBLE_SHARE * tolerance / path.length;
        (self.slopes.iter().zip(&self.allowances).zip(&path.end)).all(|((slopes, [fixed, per_time]), end)| {
            let errors = combine::<Portable>(&ERROR_5, slopes, END);
            (0..LANES).all(|i| errors[i].abs() <= per_time[i] + per_size * larger(fixed[i], end[i].abs()))
        })
    }
}

/// Gives the error as a multiple of what is allowed, or NaN, and fills the path if that passes.
///
/// `SETS` is the number of sets of variables, or 0 for any number.
pub struct Attempt<'a, F, const SETS: usize> {
    pub work: &'a mut Workspace,
    pub field: &'a mut F,
    pub path: &'a mut Path,
    pub request: &'a Request<'a>,
    pub tolerance: f64,
    /// An error above this may be rounding.
    pub suspect: f64,
}

/// The lists of a workspace, cut to one length so that no index needs a check.
struct Sets<'a> {
    slopes: &'a mut [[Lanes; STAGES]],
    start: &'a [Lanes],
    stage: &'a mut [Lanes],
    rates: &'a mut [Lanes],
    length: f64,
}

impl<F: Field, const SETS: usize> Task for Attempt<'_, F, SETS> {
    type Output = f64;

    #[inline(always)]
    fn run<C: Cpu>(self) -> f64 {
        let Self {
            work: Workspace { slopes, start, stage, rates, end_rates, allowances, noise },
            field,
            path,
            request,
            tolerance,
            suspect,
        } = self;
        let (count, begin, length) = (if SETS > 0 { SETS } else { slopes.len() }, path.start, path.length);
        let sets = &mut Sets {
            slopes: &mut slopes[..count],
            start: &start[..count],
            stage: &mut stage[..count],
            rates: &mut rates[..count],
            length,
        };
        macro_rules! stages {
            ($($stage:literal)*) => {$(
                sets.form_stage::<C, $stage, SETS>();
                let t = if NODES[$stage] == 1.0 { path.finish } else { begin + NODES[$stage] * length };
                field.rates(t, sets.stage.as_flattened(), sets.rates.as_flattened_mut());
            )*};
        }
        stages!(1 2 3 4 5 6 7 8 9 10 11);
        sets.form_stage::<C, END, SETS>();
        let mut error = sets.error::<C>(allowances, tolerance, &mut path.end);
        if error > suspect {
            allow_for_noise(field, request, length, noise, allowances);
            error = sets.error::<C>(allowances, tolerance, &mut path.end);
        }
        if !(error <= 1.0) {
            return error;
        }
        field.rates(path.finish, sets.stage.as_flattened(), sets.rates.as_flattened_mut());
        end_rates[..count].copy_from_slice(sets.rates);
        if !request.is_dense {
            path.coefficients.iter_mut().zip(sets.start).for_each(|(terms, start)| terms[0] = *start);
            return if sets.rates.as_flattened().iter().fold(true, |all, rate| all & rate.is_finite()) {
                error
            } else {
                f64::NAN
            };
        }
        stages!(13 14 15);
        if !sets.interpolate::<C>(&mut path.coefficients) {
            return f64::NAN;
        }
        if sets.has_stray_stage(allowances, tolerance) {
            allow_for_noise(field, request, length, noise, allowances);
            return if sets.has_stray_stage(allowances, tolerance) { STRAY_ERROR } else { error };
        }
        error
    }
}

/// No shorter step would cure an error that is rounding. Bounding that costs as much as a few stages, so it is done only
/// now and then, and when a step is about to fail.
#[inline(never)]
fn allow_for_noise(
    field: &mut impl Field,
    request: &Request<'_>,
    length: f64,
    noise: &mut [f64],
    allowances: &mut [[Lanes; 2]],
) {
    field.noise(request.t, request.y, length, noise);
    for (i, noise) in noise.iter().enumerate() {
        allowances[i / LANES][1][i % LANES] = request.slack_of(i, length) + noise;
    }
}

impl Sets<'_> {
    /// Stores the last stage's rates, and forms the state of stage `STAGE`.
    ///
    /// A small system's step is one long chain of dependent operations, so there the last rates join it last, and one
    /// by one. Positions then need not wait for accelerations, and the processor overlaps two stages.
    #[inline(always)]
    fn form_stage<C: Cpu, const STAGE: usize, const SETS: usize>(&mut self) {
        let last_weight = self.length * WEIGHTS[STAGE][STAGE - 1];
        for set in 0..self.slopes.len() {
            let slopes = &mut self.slopes[set];
            let earlier = add_scaled::<C>(combine::<C>(&WEIGHTS[STAGE], slopes, STAGE - 1), NODES[STAGE], slopes[0]);
            let base = add_scaled::<C>(self.start[set], self.length, earlier);
            if STAGE == 1 {
                self.stage[set] = base;
            } else if SETS == 1 {
                for lane in 0..LANES {
                    let change = self.rates[set][lane] - slopes[0][lane];
                    (slopes[STAGE - 1][lane], self.stage[set][lane]) =
                        (change, change.fma::<C>(last_weight, base[lane]));
                    keep_apart();
                }
            } else {
                let change = add_scaled::<C>(self.rates[set], -1.0, slopes[0]);
                (slopes[STAGE - 1], self.stage[set]) = (change, add_scaled::<C>(base, last_weight, change));
            }
            keep_apart();
        }
    }

    /// Hairer's estimate from the two embedded methods, in the maximum norm. Also stores the end of the step.
    #[inline(always)]
    fn error<C: Cpu>(&self, allowances: &[[Lanes; 2]], tolerance: f64, ends: &mut [Lanes]) -> f64 {
        let (mut fifth, mut third, mut poison) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        for (set, (slopes, &end)) in self.slopes.iter().zip(&*self.stage).enumerate() {
            let (error_5, error_3) = (combine::<C>(&ERROR_5, slopes, END), combine::<C>(&ERROR_3, slopes, END));
            let [fixed, per_time] = allowances[set];
            ends[set] = end;
            for lane in 0..LANES {
                let allowed = tolerance * larger(fixed[lane], end[lane].abs()) + self.length * per_time[lane];
                let weight = self.length / (allowed + LEAST_ALLOWANCE);
                fifth[lane] = larger(fifth[lane], error_5[lane].abs() * weight);
                third[lane] = larger(third[lane], error_3[lane].abs() * weight);
                poison[lane] += 0.0 * (error_5[lane] + end[lane]);
            }
            keep_apart();
        }
        let greatest = |[a, b, c, d]: Lanes| larger(larger(a, b), larger(c, d)).min(1e100);
        let (fifth, third) = (greatest(fifth), greatest(third));
        let error = if fifth > 1e-100 { fifth * fifth / sqrt(fifth * fifth + 0.01 * third * third) } else { 0.0 };
        error + poison.iter().sum::<f64>()
    }

    /// The estimate does not see the interpolant's own stages. One that stands out has hit a spike that the rest missed.
    #[inline(always)]
    fn has_stray_stage(&self, allowances: &[[Lanes; 2]], tolerance: f64) -> bool {
        let (mut is_stray, per_size) = (false, tolerance / self.length);
        for ((slopes, start), [fixed, per_time]) in self.slopes.iter().zip(self.start).zip(allowances) {
            for lane in 0..LANES {
                let size = |stage: usize| slopes[stage][lane].abs();
                let (usual, own) = (size(5) + size(6) + size(8) + size(END), size(13) + size(14) + size(15));
                is_stray |=
                    own > STRAY_FACTOR * usual + per_size * larger(fixed[lane], start[lane].abs()) + per_time[lane];
            }
            keep_apart();
        }
        is_stray
    }

    /// Expands the interpolant y₀ + θ(F₀ + (1−θ)(F₁ + θ(F₂ + …))) in powers of θ, and says if it is finite.
    #[inline(always)]
    fn interpolate<C: Cpu>(&mut self, coefficients: &mut [[Lanes; MOST_TERMS]]) -> bool {
        let (h, mut poison) = (self.length, [0.0; LANES]);
        for (set, slopes) in self.slopes.iter_mut().enumerate() {
            slopes[STAGES - 1] = add_scaled::<C>(self.rates[set], -1.0, slopes[0]);
            let bend = combine::<C>(&WEIGHTS[END], slopes, END);
            let f3 = combine::<C>(&INTERPOLANT[0], slopes, STAGES);
            let f4 = combine::<C>(&INTERPOLANT[1], slopes, STAGES);
            let f5 = combine::<C>(&INTERPOLANT[2], slopes, STAGES);
            let f6 = combine::<C>(&INTERPOLANT[3], slopes, STAGES);
            let mut c = [self.start[set]; TERMS];
            for lane in 0..LANES {
                let (f2, f3, f4, f5, f6) =
                    (2.0 * bend[lane] - slopes[END][lane], f3[lane], f4[lane], f5[lane], f6[lane]);
                c[1][lane] = h * slopes[0][lane];
                c[2][lane] = h * (bend[lane] + f2 + f3);
                c[3][lane] = h * (f4 + f5 - f2 - 2.0 * f3);
                c[4][lane] = h * (f3 - 2.0 * f4 - 3.0 * f5 + f6);
                c[5][lane] = h * (f4 + 3.0 * (f5 - f6));
                c[6][lane] = h * (3.0 * f6 - f5);
                c[7][lane] = h * -f6;
                poison[lane] += 0.0 * c[4][lane];
            }
            coefficients[set][..TERMS].copy_from_slice(&c);
            keep_apart();
        }
        poison.iter().sum::<f64>() == 0.0
    }
}

#[inline(always)]
pub fn add_scaled<C: Cpu>(mut sum: Lanes, factor: f64, term: Lanes) -> Lanes {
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

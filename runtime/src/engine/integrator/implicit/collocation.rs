//! One try at a step: the polynomial that meets the equations at the nodes, and its error between them.

use super::jacobian::Jacobian;
use super::resolvent::{Complex, Resolvent};
use super::tableau::{EIGENVALUES, FROM_MODES, INTO_MODES, MODES, NODES, STAGES, WEIGHTS};
use crate::engine::field::Motion;
use crate::engine::integrator::attempt::LEAST_ALLOWANCE;
use crate::engine::integrator::{Field, LOCAL_SHARE, Request};
use crate::engine::system::System;
use crate::math::larger;
use alloc::vec::Vec;
use core::array::from_fn;

/// Newton's method stops at this share of the error allowed. The end of a step is far more exact than its inside, so this
/// is the error that adds up over a run.
const NEWTON_SHARE: f64 = 0.02;
const MOST_ITERATIONS: usize = 12;

/// The iteration is given up if a change is over this share of the last. One fast variable may hide a slow one, so the
/// error that is left is never taken for less than the second share of the last change.
const SLOWEST_CONTRACTION: f64 = 0.7;
const FASTEST_CONTRACTION: f64 = 0.02;

/// Where in the step the defect is measured, and its weight there. With these weights (I − γhJ)⁻¹ γh · defect is within a
/// fifth of the polynomial's largest error, in the stiff limit as in the smooth one. The start shows a fast decay.
const PROBES: [(f64, f64); 2] = [(0.0, 0.18), (0.66, 1.0)];

/// A contact's force is read as the rate of an integral, which errs fifty times as much as the integral does per unit time.
const INTEGRAL_SLACK: f64 = 0.02;

/// The field's bound on rounding is meant for an estimate that weighs its stages far more heavily than an integral does here.
const INTEGRAL_NOISE: f64 = 0.125;

/// The coefficients of θ⁰, θ¹, ….
pub type Polynomial = [f64; STAGES + 1];

pub enum Verdict {
    /// The error as a multiple of what is allowed, and the variable that has it.
    Error(f64, usize),
    /// Newton's method does not converge in this variable.
    Unsolved(usize),
    /// The rates are not finite at this time, at [`Collocation::point`].
    NotFinite(f64),
}

#[derive(Clone, Copy, Default)]
pub struct Variable {
    /// Its change from the start to each node, and its rate there.
    pub increments: [f64; STAGES],
    slopes: [f64; STAGES],
    pub polynomial: Polynomial,
    /// The size that it is measured against, its slack in this step, and what rounding makes of it in this step.
    pub scale: f64,
    slack: f64,
    blur: f64,
    /// Its last correction, or its error.
    miss: f64,
}

#[derive(Clone, Default)]
pub struct Collocation {
    pub jacobian: Jacobian,
    resolvents: [Resolvent; MODES],
    pub variables: Vec<Variable>,
    pub first_rates: Vec<f64>,
    pub point: Vec<f64>,
    rates: Vec<f64>,
    modes: [Vec<Complex>; MODES],
    /// The rounding of each rate, and whether it was bounded for this try.
    pub noise: Vec<f64>,
    is_noise_fresh: bool,
}

impl Collocation {
    pub fn reserve(&mut self, system: &System, variables: usize) {
        self.jacobian.reserve(system, variables);
        self.resolvents.iter_mut().for_each(|own| own.reserve(system.table.moving - system.table.coordinates));
        self.variables.reserve(variables);
        self.modes.iter_mut().for_each(|list| list.reserve(variables));
        self.lists().into_iter().for_each(|list| list.reserve(variables));
    }

    pub fn resize(&mut self, variables: usize) {
        self.variables.resize(variables, Variable::default());
        self.modes.iter_mut().for_each(|list| list.resize(variables, Complex::ZERO));
        self.lists().into_iter().for_each(|list| list.resize(variables, 0.0));
    }

    fn lists(&mut self) -> [&mut Vec<f64>; 4] {
        [&mut self.first_rates, &mut self.point, &mut self.rates, &mut self.noise]
    }

    /// Starts from the guess in the variables' increments. If `bounds_noise`, the rounding is bounded anew in any case.
    pub fn attempt(
        &mut self,
        motion: &mut Motion<'_>,
        request: &Request<'_>,
        finish: f64,
        bounds_noise: bool,
    ) -> Verdict {
        let step = finish - request.t;
        for (resolvent, eigenvalue) in self.resolvents.iter_mut().zip(EIGENVALUES) {
            resolvent.factor(&self.jacobian, request.positions, eigenvalue * step);
        }
        for (i, own) in self.variables.iter_mut().enumerate() {
            own.slack = step * request.slack_of(i, step) * if i < self.jacobian.columns { 1.0 } else { INTEGRAL_SLACK };
        }
        self.is_noise_fresh = false;
        if bounds_noise {
            self.bound_noise(motion, request, step)
        } else {
            self.spread_noise(step)
        }
        if let Err(verdict) = self.solve(motion, request, finish) {
            return verdict;
        }
        self.variables.iter_mut().zip(request.y).for_each(|(own, &start)| own.interpolate(start));
        if let Err(verdict) = self.estimate(motion, request, step) {
            return verdict;
        }
        let (error, variable) = self.judge(motion, request, step, 1.0, |error| error > 1.0);
        if error <= 1.0 {
            // The last correction may have carried the end to where no step could start.
            for ((point, start), own) in self.point.iter_mut().zip(request.y).zip(&self.variables) {
                *point = start + own.increments[STAGES - 1];
            }
            if let Err(verdict) = self.evaluate(motion, finish) {
                return verdict;
            }
        }
        Verdict::Error(error, variable)
    }

    /// The simplified Newton method for Z = hA·f(y + Z), in the eigenvectors of A, which part it into one system a mode.
    fn solve(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, finish: f64) -> Result<(), Verdict> {
        let (step, mut last) = (finish - request.t, f64::INFINITY);
        for iteration in 1.. {
            for stage in 0..STAGES {
                for ((point, start), own) in self.point.iter_mut().zip(request.y).zip(&self.variables) {
                    *point = start + own.increments[stage];
                }
                self.evaluate(motion, if stage + 1 == STAGES { finish } else { request.t + NODES[stage] * step })?;
                self.variables.iter_mut().zip(&self.rates).for_each(|(own, &rate)| own.slopes[stage] = rate);
            }
            self.correct(step);
            // A variable that leaves zero may get its first digit only in the second iteration.
            let is_hopeless = |change: f64| {
                iteration >= MOST_ITERATIONS
                    || !change.is_finite()
                    || (iteration > 2 && change > SLOWEST_CONTRACTION * last)
            };
            let (change, variable) = self.judge(motion, request, step, NEWTON_SHARE, is_hopeless);
            let contraction = if iteration > 1 { (change / last).clamp(FASTEST_CONTRACTION, 0.5) } else { 0.5 };
            if change * contraction <= 1.0 - contraction {
                break;
            }
            if is_hopeless(change) {
                return Err(Verdict::Unsolved(variable));
            }
            last = change;
        }
        Ok(())
    }

    fn evaluate(&mut self, motion: &mut Motion<'_>, t: f64) -> Result<(), Verdict> {
        motion.rates(t, &self.point, &mut self.rates);
        if self.rates.iter().all(|rate| rate.is_finite()) { Ok(()) } else { Err(Verdict::NotFinite(t)) }
    }

    fn correct(&mut self, step: f64) {
        for (i, own) in self.variables.iter().enumerate() {
            // Each slope enters as its difference from the first, so a constant rate has no rounding from the weights.
            let bends = own.slopes.map(|slope| slope - own.slopes[0]);
            let residuals: [f64; STAGES] = from_fn(|stage| {
                let bend: f64 = (1..STAGES).map(|j| WEIGHTS[stage][j] * bends[j]).sum();
                step * (NODES[stage] * own.slopes[0] + bend) - own.increments[stage]
            });
            for (mode, vector) in self.modes.iter_mut().zip(&INTO_MODES) {
                mode[i] = vector.iter().zip(residuals).map(|(entry, residual)| entry * residual).sum();
            }
        }
        self.resolvents.iter().zip(&mut self.modes).for_each(|(own, mode)| own.solve(&self.jacobian, mode));
        for (i, own) in self.variables.iter_mut().enumerate() {
            let modes: [Complex; MODES] = from_fn(|mode| self.modes[mode][i]);
            let changes: [f64; STAGES] =
                from_fn(|stage| (0..MODES).map(|mode| (FROM_MODES[mode][stage] * modes[mode]).re).sum());
            own.increments.iter_mut().zip(changes).for_each(|(increment, change)| *increment += change);
            own.miss = changes.iter().map(|change| change.abs()).sum::<f64>() / STAGES as f64;
        }
    }

    /// Events are located on the polynomial, so it is its error that counts. An estimate from the nodes alone would miss that
    /// of a stiff variable, which is right at each node however long the step.
    fn estimate(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, step: f64) -> Result<(), Verdict> {
        self.variables.iter_mut().for_each(|own| own.miss = 0.0);
        for (fraction, weight) in PROBES {
            if fraction == 0.0 {
                self.rates.copy_from_slice(&self.first_rates);
            } else {
                self.point.iter_mut().zip(&self.variables).for_each(|(point, own)| *point = own.value(fraction));
                self.evaluate(motion, request.t + fraction * step)?;
            }
            for ((defect, own), rate) in self.modes[0].iter_mut().zip(&self.variables).zip(&self.rates) {
                *defect = (weight * EIGENVALUES[0].re * (step * rate - own.slope(fraction))).into();
            }
            self.resolvents[0].solve(&self.jacobian, &mut self.modes[0]);
            for (own, error) in self.variables.iter_mut().zip(&self.modes[0]) {
                own.miss = if own.miss >= error.re.abs() { own.miss } else { error.re.abs() };
            }
        }
        Ok(())
    }

    /// The largest miss, as a multiple of this share of what is allowed. Before that `is_fatal`, the rounding is bounded anew.
    fn judge(
        &mut self,
        motion: &mut Motion<'_>,
        request: &Request<'_>,
        step: f64,
        share: f64,
        is_fatal: impl Fn(f64) -> bool,
    ) -> (f64, usize) {
        let tolerance = share * larger(LOCAL_SHARE * request.tolerance, 8.0 * f64::EPSILON) + 4.0 * f64::EPSILON;
        loop {
            let mut worst = (0.0, 0);
            for (i, (own, start)) in self.variables.iter().zip(request.y).enumerate() {
                let size =
                    own.increments.iter().fold(own.scale, |size, increment| larger(size, (start + increment).abs()));
                let ratio = (own.miss - own.blur) / (tolerance * size + share * own.slack + LEAST_ALLOWANCE);
                if !(ratio <= worst.0) {
                    worst = (if ratio.is_nan() { f64::INFINITY } else { ratio }, i);
                }
            }
            if self.is_noise_fresh || !is_fatal(worst.0) {
                return worst;
            }
            self.bound_noise(motion, request, step);
        }
    }

    /// The field takes rounding to pile up for a whole step, but in a stiff variable it does so only until it has decayed.
    fn bound_noise(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, step: f64) {
        motion.noise(request.t, request.y, step.min(1.0 / self.jacobian.fastest_rate()), &mut self.noise);
        self.noise[..request.positions].fill(0.0);
        self.noise[self.jacobian.columns..].iter_mut().for_each(|noise| *noise *= INTEGRAL_NOISE);
        self.is_noise_fresh = true;
        self.spread_noise(step);
    }

    /// Follows the rounding of the rates through the step's equations, with signs that are all alike and that differ.
    fn spread_noise(&mut self, step: f64) {
        for (i, (entry, noise)) in self.modes[0].iter_mut().zip(&self.noise).enumerate() {
            // The real mode's matrix is real, so it solves for both at once.
            *entry = Complex::new(1.0, if i.count_ones().is_multiple_of(2) { 1.0 } else { -1.0 }) * (step * noise);
        }
        self.resolvents[0].solve(&self.jacobian, &mut self.modes[0]);
        for (own, spread) in self.variables.iter_mut().zip(&self.modes[0]) {
            own.blur = Some(larger(spread.re.abs(), spread.im.abs())).filter(|blur| blur.is_finite()).unwrap_or(0.0);
        }
    }
}

impl Variable {
    /// By divided differences, whose rounding is like one of the increments. A matrix would magnify it thousands of times.
    fn interpolate(&mut self, start: f64) {
        let c = &mut self.polynomial;
        *c = from_fn(|k| if k == 0 { start } else { self.increments[k - 1] / NODES[k - 1] });
        for order in 1..STAGES {
            (order..STAGES).rev().for_each(|k| c[k + 1] = (c[k + 1] - c[k]) / (NODES[k] - NODES[k - order]));
        }
        for node in (0..STAGES - 1).rev() {
            (node..STAGES - 1).for_each(|k| c[k + 1] -= NODES[node] * c[k + 2]);
        }
    }

    /// The change from the start to a fraction of the step.
    pub fn change(&self, fraction: f64) -> f64 {
        self.polynomial[1..].iter().rfold(0.0, |sum, term| (sum + term) * fraction)
    }

    fn value(&self, fraction: f64) -> f64 {
        self.polynomial[0] + self.change(fraction)
    }

    /// The derivative by the fraction.
    fn slope(&self, fraction: f64) -> f64 {
        (1..=STAGES).rfold(0.0, |sum, k| sum * fraction + k as f64 * self.polynomial[k])
    }
}

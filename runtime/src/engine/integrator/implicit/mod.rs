//! The implicit method, Radau IIA with seven stages: the choice of each step's length.

mod collocation;
pub(super) mod jacobian;
pub(super) mod resolvent;
mod stiffness;
pub(super) mod tableau;

pub use stiffness::is_stiff;

use super::{Field, NOISE_PERIOD, Path, Request, Stall};
use crate::engine::field::Motion;
use crate::engine::system::System;
use crate::kernel::Function;
use crate::math::{larger, sqrt};
use crate::scalar::Dual;
use collocation::{Collocation, Verdict};
use jacobian::Jacobian;
use tableau::{NODES, STAGES};

/// The next step aims at this fraction of the longest that would pass.
const SAFETY: f64 = 0.8;

/// From one attempt to the next, the length changes by a factor within these.
const LEAST_CHANGE: f64 = 0.1;
const GREATEST_CHANGE: f64 = 5.0;

/// The factor where the equations could not be solved.
const RETREAT: f64 = 0.3;

#[derive(Clone, Default)]
pub struct Radau {
    work: Collocation,
    /// The start and the finish of the last step, and of the polynomials that `work` holds, if it holds any.
    last: Option<[f64; 2]>,
    known: Option<[f64; 2]>,
    steps: usize,
    /// Zero before the first step.
    next_length: f64,
}

impl Radau {
    pub fn new(system: &System, exact_flow: Option<Function<Dual>>) -> Self {
        let mut radau = Self::default();
        radau.work.jacobian = Jacobian::new(exact_flow, system.table.moving);
        radau
    }

    pub fn reserve(&mut self, system: &System, variables: usize) {
        self.work.reserve(system, variables);
    }

    pub fn forget_noise(&mut self) {
        self.work.noise.fill(0.0);
    }

    pub fn step(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let Request { t, until, y, .. } = *request;
        let first_length = self.begin(motion, request)?;
        // A horizon may be absurdly far, and the first length with it.
        let natural = if self.steps == 0 { first_length.min(1.0) } else { first_length };
        let shortest = (4.0 * f64::EPSILON * t.abs()).max(1e-20 * natural);
        let (mut length, mut greatest_change) = (first_length.max(shortest), GREATEST_CHANGE);
        loop {
            let finish = if t + 1.01 * length >= until { until } else { t + length };
            self.guess(t, finish);
            self.set_scales(request, length < 1e-6 * natural || length <= shortest);
            let verdict = self.work.attempt(motion, request, finish, self.steps % NOISE_PERIOD == NOISE_PERIOD - 1);
            self.known = matches!(verdict, Verdict::Error(error, _) if error.is_finite()).then_some([t, finish]);
            let change = match verdict {
                Verdict::Error(error, _) => (SAFETY / sqrt(sqrt(sqrt(error)))).clamp(LEAST_CHANGE, greatest_change),
                _ => RETREAT,
            };
            match verdict {
                Verdict::Error(error, _) if error <= 1.0 => {
                    // A step that was cut short by a stop says nothing against the length that was planned.
                    let planned = if finish == until && change >= 1.0 { length } else { 0.0 };
                    self.next_length = larger(planned, change * (finish - t));
                    (self.last, self.steps) = (self.known, self.steps + 1);
                    let variables = &self.work.variables;
                    path.fill([t, finish], y.len(), |i| {
                        (variables[i].polynomial, y[i] + variables[i].increments[STAGES - 1])
                    });
                    return Ok(());
                }
                _ if length > shortest => {}
                Verdict::Error(_, variable) | Verdict::Unsolved(variable) => return Err(Stall::TooFast { variable }),
                Verdict::NotFinite(t) => return Err(Stall::NotFinite { t, y: self.work.point.clone() }),
            }
            (length, greatest_change) = ((length.min(finish - t) * change).max(shortest), 1.0);
        }
    }

    /// Takes the rates and their Jacobian at the start, and gives the length to try first.
    fn begin(&mut self, motion: &mut Motion<'_>, request: &Request<'_>) -> Result<f64, Stall> {
        let (Request { t, until, y, .. }, work) = (*request, &mut self.work);
        if let Some([start, finish]) = self.last.filter(|last| t < last[1]) {
            // An event has cut the last step short, and one that reaches far beyond an event has it in its rounding.
            self.next_length = self.next_length.min(larger(4.0 * (t - start), 0.25 * (finish - start)));
            self.known = None;
        }
        if self.known.is_none() || work.variables.len() != y.len() {
            work.resize(y.len());
            work.noise.fill(0.0);
            self.known = None;
        }
        motion.rates(t, y, &mut work.first_rates);
        if !work.first_rates.iter().all(|rate| rate.is_finite()) {
            return Err(Stall::NotFinite { t, y: y.to_vec() });
        }
        if self.next_length == 0.0 {
            // A small share of the run, and of the time that any variable takes to change by its own size.
            let times = y.iter().zip(&work.first_rates).map(|(value, rate)| (value / rate).abs());
            let span = request.first_span();
            self.next_length = 0.05 * times.filter(|&time| time > 1e-12 * span).fold(0.05 * span, f64::min);
        }
        work.jacobian.update(motion, request, &work.first_rates, self.next_length.min(until - t));
        Ok(self.next_length)
    }

    /// Reads the increments off the last polynomials, if those reach so far.
    fn guess(&mut self, t: f64, finish: f64) {
        let known = self.known.filter(|[start, end]| finish - t <= 1.1 * GREATEST_CHANGE * (end - start));
        for own in &mut self.work.variables {
            own.increments = known.map_or([0.0; STAGES], |[start, end]| {
                let (from, ratio) = ((t - start) / (end - start), (finish - t) / (end - start));
                let origin = own.change(from);
                NODES.map(|node| own.change(from + ratio * node) - origin)
            });
        }
    }

    /// A variable that leaves zero like a fractional or very high power of time has the same relative error in a
    /// step of any length. Once shortening has proved useless, `spare_newborn` lets it out.
    fn set_scales(&mut self, request: &Request<'_>, spare_newborn: bool) {
        let largest = if spare_newborn { request.scales.iter().copied().fold(0.0, larger) } else { 0.0 };
        for ((own, &scale), &value) in self.work.variables.iter_mut().zip(request.scales).zip(request.y) {
            let is_spared = spare_newborn && value == 0.0 && scale <= f64::EPSILON * largest;
            own.scale = if is_spared { f64::INFINITY } else { larger(scale, value.abs()) };
        }
    }
}

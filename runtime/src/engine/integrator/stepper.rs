//! Picks the explicit method for each step.

use super::brief::Brief;
use super::dop853::Dop853;
use super::hop::HopKernel;
use super::path::{LANES, Lanes, Path};
use super::taylor::{Stride, Taylor};
use super::{Field, Integrator, Request, Stall};
use crate::Method;
use crate::cpu::dispatch;
use crate::engine::pause::Pause;
use crate::engine::system::System;
use crate::table::{Expansion, Hazard};
use alloc::vec::Vec;

/// The cheap step is tried if the main method could go this many times as far.
const LEAST_SURPLUS: f64 = 4.0;

/// A series goes about this many times as far as the main method.
const SERIES_REACH: f64 = 2.5;

/// Once the steps have grown by this factor the rates have fallen by about as much, and their rounding with them.
const OUTGROWN: f64 = 256.0;

/// Dormand and Prince's method, with a series or the cheap step wherever that is enough.
#[derive(Clone, Default)]
pub struct Stepper {
    main: Dop853,
    /// The shortest step that it has planned since it last forgot the rounding of the rates.
    shortest: f64,
    pub taylor: Option<Taylor>,
    taylor_pause: Pause,
    brief: Vec<Lanes>,
    brief_pause: Pause,
    pub was_brief: bool,
    /// What takes the brief steps in free flight, if the model has its own.
    hop: Option<HopKernel>,
}

/// Whether the series is as a rule the faster.
fn is_worthwhile(expansion: Expansion) -> bool {
    expansion.hazard != Hazard::Pulse
}

impl Stepper {
    pub fn new(system: &System, method: Method, tolerance: f64) -> Self {
        let has_series = match method {
            Method::Automatic => system.table.expansion.is_some_and(is_worthwhile),
            method => method == Method::Taylor,
        };
        let taylor = has_series.then(|| Taylor::new(system, tolerance)).flatten();
        Self { taylor, hop: system.kernels.hop.filter(|_| has_series), ..Self::default() }
    }

    /// Says that the rounding of the rates may now be far less than it was found to be.
    pub fn forget_noise(&mut self) {
        self.main.work.noise.fill(0.0);
    }

    /// The rounding of a spike would excuse real errors in the long steps that follow it.
    #[inline]
    fn forget_outgrown_noise(&mut self) {
        let length = self.main.next_length;
        let is_outgrown = length > OUTGROWN * self.shortest;
        if is_outgrown {
            self.forget_noise();
        }
        if is_outgrown || length < self.shortest {
            self.shortest = length;
        }
    }

    pub fn reserve(&mut self, variables: usize, path: &mut Path) {
        self.main.reserve(variables, path);
        self.brief.reserve(8 * variables.div_ceil(LANES));
    }

    /// Whether the next free step is likely to be a series whose unit of time is known.
    #[inline]
    pub fn wants_series(&self) -> bool {
        self.taylor_pause.is_over() && !self.was_brief && self.taylor.as_ref().is_some_and(|own| own.next_length > 0.0)
    }

    #[inline]
    pub fn has_hopped(&self) -> bool {
        self.was_brief && self.hop.is_some()
    }

    #[inline]
    pub fn longest_brief(&self) -> f64 {
        self.main.next_length / LEAST_SURPLUS
    }

    /// Goes on from series that were taken elsewhere, given the unit of time of the next and the longest so far.
    pub fn follow_series(&mut self, unit: f64, longest: f64) {
        let Some(taylor) = &mut self.taylor else { return };
        taylor.follow(unit);
        (taylor.longest, self.taylor_pause) = (longest, Pause::default());
        self.main.follow(unit * (1.0 / SERIES_REACH));
    }

    /// Goes on from exact steps that were taken elsewhere, given the length of the last.
    pub fn follow_volley(&mut self, length: f64) {
        self.taylor.iter_mut().for_each(|taylor| taylor.follow(LEAST_SURPLUS * length));
    }

    #[inline]
    fn step_briefly(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> bool {
        let sets = request.y.len().div_ceil(LANES);
        path.end.len() == sets
            && self.brief_pause.attempt(|| {
                if let (Some(hop), Some(system)) = (self.hop, request.free) {
                    return hop(system, request, path);
                }
                self.brief.resize(8 * sets, [0.0; LANES]);
                dispatch(Brief { work: &mut self.brief, field, request, path })
            })
    }

    #[inline]
    fn step_by_series(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> bool {
        let (Some(taylor), Some(system)) = (&mut self.taylor, request.free) else { return false };
        self.main.fit(request.y.len(), path);
        let is_taken = self.taylor_pause.attempt(|| dispatch(Stride { taylor, system, field, request, path }));
        if is_taken {
            self.main.follow(taylor.next_length * (1.0 / SERIES_REACH));
        }
        is_taken
    }

    /// A step of the main method.
    #[inline]
    pub fn step_by_stages(
        &mut self,
        field: &mut impl Field,
        request: &Request<'_>,
        path: &mut Path,
    ) -> Result<(), Stall> {
        self.forget_outgrown_noise();
        self.main.step(field, request, path)?;
        self.taylor.iter_mut().for_each(|taylor| taylor.follow(SERIES_REACH * self.main.next_length));
        Ok(())
    }
}

impl Integrator for Stepper {
    #[inline]
    fn step(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let is_short = request.is_paced && request.until - request.t <= self.longest_brief();
        self.was_brief = is_short && self.step_briefly(field, request, path);
        if self.was_brief {
            self.main.skip();
            self.taylor.iter_mut().for_each(Taylor::skip);
        } else if !self.step_by_series(field, request, path) {
            self.step_by_stages(field, request, path)?;
        }
        Ok(())
    }

    #[inline]
    fn restart(&mut self, fraction: f64) {
        self.main.restart(fraction);
        self.taylor.iter_mut().for_each(|taylor| taylor.restart(fraction));
    }
}

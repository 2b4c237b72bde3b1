//! A run that is advanced in pieces, and keeps only the last.

use super::Driver;
use crate::engine::contact::Contacts;
use crate::engine::diagnose::Rounded;
use crate::engine::integrator::{Integrator, Special};
use crate::engine::journal::check_fixed_steps;
use crate::engine::sliding::reserved_slides;
use crate::engine::vet::check_resolution;
use crate::engine::{Record, Settings, Start, Stop};
use crate::{Cause, Error};
use alloc::{borrow::Cow, format};

/// This many events in one piece allocate nothing, even the first time, and nor do this many gaps that touch at once.
pub const RESERVED_EVENTS: usize = 32;
const RESERVED_GAPS: usize = 16;

/// A live simulation with its model's type erased.
pub struct Ongoing {
    driver: Driver,
    /// By how much the durations so far add up to more than the time, which is their rounded sum.
    excess: f64,
    /// Whether the record has been handed out, so that the next call begins another.
    is_read: bool,
    failure: Option<Error>,
}

impl Ongoing {
    /// Settles the first instant. If it `keeps_steps`, each piece's record can be read at any of its times.
    pub fn new(start: &Start<'_>, settings: &Settings, keeps_steps: bool) -> Result<Self, Error> {
        if settings.sensitivity.is_some() {
            return Err(Error::failed(
                Cause::InvalidInput,
                "a live simulation has no derivatives; `run` takes them".into(),
            ));
        }
        let mut driver = Driver::begin(start, start.t, settings).map_err(|outcome| outcome.into_error())?;
        (driver.is_live, driver.journal.keeps_steps) = (true, keeps_steps);
        driver.reserve();
        driver.journal.finish(&driver.world);
        Ok(Self { driver, excess: 0.0, is_read: false, failure: None })
    }

    /// All since the end of the last [`advance`](Self::advance) but one. Its end is the present.
    pub fn record(&self) -> &Record {
        &self.driver.journal.record
    }

    /// The name of the event that has ended the run, if one has.
    pub fn stopped(&self) -> Option<Cow<'static, str>> {
        self.driver.ending.map(|source| source.name(self.record().table()))
    }

    /// Lets `edit` change the variables, given the time, which it returns. An edit that is refused changes nothing.
    pub fn edit(&mut self, edit: impl FnOnce(f64, &mut [f64]) -> f64) -> Result<(), Error> {
        self.check()?;
        let Driver { world, changes, .. } = &mut self.driver;
        changes.set_by(world, "the edit", edit).map_err(|stop| Error::failed(stop.cause, stop.message))?;
        let table = world.system.table;
        if changes.influence(table).is_none() {
            return Ok(());
        }
        let is_bounded = !world.system.barriers.is_empty() || world.system.is_constrained();
        let fallback = (is_bounded && changes.moves_a_coordinate(table)).then(|| (self.driver.clone(), self.is_read));
        let result = self.work(|driver| {
            if driver.ending.is_some() {
                driver.changes.apply(&mut driver.world);
                return driver.switches.settle_jump(&mut driver.world);
            }
            driver.integrator.restart(1.0);
            driver.resolve_changes()
        });
        match (result, fallback) {
            (Err(stop), Some(fallback)) if matches!(stop.cause, Cause::Overlap | Cause::Constraint) => {
                (self.driver, self.is_read) = fallback;
                self.driver.reserve();
                Err(Error::failed(stop.cause, format!("after the edit {}", stop.message)))
            }
            (result, _) => result.map_err(|stop| self.fail(&stop)),
        }
    }

    /// Runs on for `duration`, or to a tick or a row that is only rounding away from its end.
    pub fn advance(&mut self, duration: f64) -> Result<(), Error> {
        self.check()?;
        let (t, lead) = (self.driver.world.t, duration + self.excess);
        let until = t + lead.max(0.0);
        if !(duration >= 0.0 && until.is_finite()) {
            let message = format!("cannot advance by {}; the time must be finite and not negative", Rounded(duration));
            return Err(Error::failed(Cause::InvalidInput, message));
        }
        let Driver { agenda, handlers, journal, start_time, .. } = &self.driver;
        agenda.check_periods(handlers, *start_time, until).map_err(|stop| Error::failed(stop.cause, stop.message))?;
        if let Some(Special::Symplectic(method)) = &self.driver.special {
            let check_count = |step| check_fixed_steps(journal.record.table(), step, duration, journal.keeps_steps);
            check_resolution(method.step, *start_time, until)
                .and_then(|()| journal.limits.fixed_step.map_or(Ok(()), check_count))
                .map_err(|message| Error::failed(Cause::InvalidInput, message))?;
        }
        let result = self.work(|driver| driver.run(until));
        (self.excess, self.is_read) = (if self.driver.world.t == until { lead - (until - t) } else { 0.0 }, true);
        result.map_err(|stop| self.fail(&stop))
    }

    /// The error that has ended the run, if one has.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn work(&mut self, work: impl FnOnce(&mut Driver) -> Result<(), Stop>) -> Result<(), Stop> {
        let driver = &mut self.driver;
        if core::mem::take(&mut self.is_read) {
            driver.journal.begin_again(&driver.world, driver.contacts.lasting());
        } else {
            driver.journal.reopen();
        }
        let result = work(driver);
        driver.journal.finish(&driver.world);
        result
    }

    fn fail(&mut self, stop: &Stop) -> Error {
        self.failure.insert(Error::failed(stop.cause, stop.complaint(self.record(), false))).clone()
    }
}

impl Clone for Ongoing {
    fn clone(&self) -> Self {
        let mut driver = self.driver.clone();
        // The clone of a list has no room to spare.
        driver.reserve();
        Self { driver, failure: self.failure.clone(), ..*self }
    }
}

impl Driver {
    fn reserve(&mut self) {
        self.sliding.reserve(&mut self.world.system);
        let system = &self.world.system;
        let gaps = if system.barriers.is_empty() { 0 } else { RESERVED_GAPS };
        let variables = Contacts::most_integrated(system, gaps) + reserved_slides(system);
        [&mut self.state, &mut self.scales, &mut self.slack].into_iter().for_each(|list| list.reserve(variables));
        self.journal.reserve(RESERVED_EVENTS);
        self.changes.reserve(self.journal.record.width());
        self.handlers.reserve(gaps);
        self.tickers.reserve(system.table.clocks());
        self.contacts.reserve(gaps);
        self.trends.reserve(gaps);
        self.search.reserve(system.table.gauges.len(), gaps);
        self.noise.reserve(variables);
        self.special.iter_mut().for_each(|special| special.reserve(system, variables));
        self.integrator.reserve(variables, &mut self.path);
    }
}

//! A whole run that is made one step at a time, so that others can keep it company.

use super::{Driver, Lap};
use crate::engine::integrator::Wish;
use crate::engine::{Outcome, Settings, Start, Stop};
use crate::scalar::Pack;
use alloc::boxed::Box;

pub struct Underway {
    driver: Driver,
    lap: Lap,
    stop: Option<Stop>,
}

impl Underway {
    pub fn begin(start: &Start<'_>, until: f64, settings: &Settings) -> Result<Box<Self>, Box<Outcome>> {
        let mut driver = Driver::begin(start, until, settings)?;
        Ok(Box::new(Self { lap: driver.begin_lap(until), driver, stop: None }))
    }

    pub fn prepared(&self) -> &[f64] {
        &self.driver.world.system.prepared
    }

    #[inline]
    fn goes_on(&self) -> bool {
        self.stop.is_none() && self.driver.goes_on(&self.lap)
    }

    /// Takes a step and settles its instant, and says whether there was one to take.
    #[inline]
    pub fn turn(&mut self) -> bool {
        let goes_on = self.goes_on();
        if goes_on && let Err(stop) = self.driver.turn(&mut self.lap) {
            self.stop = Some(stop);
        }
        goes_on
    }

    /// Goes on alone until the next step is to be a series, or the run is over.
    #[inline]
    pub fn go_until_wish(&mut self) -> Option<Wish<'_>> {
        while (self.driver.is_held() || !self.driver.integrator.wants_series()) && self.turn() {}
        let (goes_on, Driver { world, integrator, .. }) = (self.goes_on(), &mut self.driver);
        integrator.taylor.as_mut().filter(|_| goes_on).map(|taylor| taylor.wish(&world.system, world.t, &world.y))
    }

    /// Grants the wish with one lane of some rows.
    #[inline]
    pub fn supply(&mut self, rows: &[Pack], lane: usize) {
        self.driver.integrator.taylor.iter_mut().for_each(|taylor| taylor.supply(rows, lane));
    }

    pub fn into_outcome(self) -> Outcome {
        self.driver.into_outcome(self.stop)
    }
}

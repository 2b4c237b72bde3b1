//! A whole run that is made one step at a time, so that others can keep it company.

use super::{Driver, Lap};
use crate::engine::integrator::{Glide, Wish, local_tolerance};
use crate::engine::{Outcome, Settings, Start, Stop, Totals};
use crate::scalar::{Pack, write_lane};
use alloc::boxed::Box;

/// A watcher sees none of the steps of a glide.
const LONGEST_UNWATCHED: usize = 4096;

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

    /// Puts the run in a lane of a glide, and says for how many steps it may stay there. That is none unless its steps meet
    /// nothing and are not kept.
    pub fn board(&self, glide: &mut Glide, lane: usize) -> usize {
        let Driver { world, journal, agenda, handlers, integrator, audit, .. } = &self.driver;
        let table = world.system.table;
        let is_plain = table.gauges.is_empty() && table.constraints.is_empty() && table.round_friction.is_none();
        let is_left_alone =
            !journal.keeps_steps && self.driver.tracker.is_none() && agenda.next(handlers) == f64::INFINITY;
        let Some(taylor) = integrator.taylor.as_ref().filter(|_| is_plain && is_left_alone) else { return 0 };
        let (now, totals) = (&mut glide.now, journal.totals);
        write_lane(&mut now.y, lane, world.y.iter().chain(&journal.record.energies));
        write_lane(&mut now.sizes, lane, &world.accuracy.sizes);
        write_lane(&mut now.totals, lane, &[totals.work, totals.dissipated]);
        write_lane(&mut glide.held, lane, &world.system.held);
        (now.t.0[lane], now.longest.0[lane], glide.until.0[lane]) = (world.t, taylor.longest, self.lap.until);
        glide.tolerance.0[lane] = local_tolerance(world.accuracy.tolerance);
        glide.energy.0[lane] = audit.scale(&Totals { work: 0.0, dissipated: 0.0, ..totals });
        let left = journal.max_steps.saturating_sub(self.lap.steps + 1);
        if journal.limits.watcher.is_some() { left.min(LONGEST_UNWATCHED) } else { left }
    }

    /// Takes the run out again after so many steps.
    pub fn alight(&mut self, Glide { now, .. }: &Glide, lane: usize, steps: usize) {
        let Driver { world, journal, integrator, .. } = &mut self.driver;
        let (y, energies) = now.y.split_at(world.y.len());
        for (values, packs) in [(&mut world.y, y), (&mut world.accuracy.sizes, &now.sizes)] {
            values.iter_mut().zip(packs).for_each(|(value, pack)| *value = pack.0[lane]);
        }
        (world.t, self.lap.steps) = (now.t.0[lane], self.lap.steps + steps);
        journal.skip_steps(steps, now.totals.map(|total| total.0[lane]), energies.iter().map(|pack| pack.0[lane]));
        integrator.follow_series(now.unit.0[lane], now.longest.0[lane]);
    }

    pub fn into_outcome(self) -> Outcome {
        self.driver.into_outcome(self.stop)
    }
}

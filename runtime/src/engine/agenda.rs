//! What comes from outside the model at known times: tables and controllers.

use super::Stop;
use super::clock::{Clock, rounding};
use super::diagnose::Rounded;
use super::feed::Feed;
use super::handlers::Handlers;
use super::settings::{Controller, Settings};
use super::world::World;
use crate::Cause;
use crate::math::smaller;
use alloc::{format, vec::Vec};

#[derive(Clone)]
pub struct Agenda {
    pub feeds: Vec<Feed>,
    pub controllers: Vec<(Clock, Controller)>,
}

impl Agenda {
    pub fn new(world: &World, settings: &Settings) -> Result<Self, Stop> {
        let mut feeds: Vec<Feed> = Vec::new();
        for (index, table) in settings.tables.iter().enumerate() {
            let feed = Feed::new(world.system.table, table, index)?;
            feeds.retain(|earlier| earlier.variable() != feed.variable());
            feeds.push(feed);
        }
        let clocked = |controller: &Controller| (Clock::new(world.t, controller.period), controller.clone());
        Ok(Self { feeds, controllers: settings.controllers.iter().map(clocked).collect() })
    }

    /// The time of the next row or tick, the model's own clocks included.
    #[inline]
    pub fn next(&self, handlers: &Handlers) -> f64 {
        smaller(handlers.next_tick(), self.next_outside())
    }

    /// That of the next row or controller.
    #[inline]
    pub fn next_outside(&self) -> f64 {
        let times = self.feeds.iter().map(Feed::next).chain(self.controllers.iter().map(|(clock, _)| clock.next));
        times.fold(f64::INFINITY, smaller)
    }

    /// The name and the period of each clock, the model's own included.
    pub fn periods(&self, handlers: &Handlers) -> impl Iterator<Item = (&'static str, f64)> {
        handlers.periods().chain(self.controllers.iter().map(|(clock, _)| ("control", clock.period)))
    }

    /// Refuses a clock whose ticks could not be told apart between these times.
    pub fn check_periods(&self, handlers: &Handlers, start: f64, until: f64) -> Result<(), Stop> {
        for (name, period) in self.periods(handlers) {
            let rule = match () {
                () if !(period > 0.0 && period.is_finite()) => "it must be positive and finite",
                () if period <= 4.0 * rounding(start, until) => {
                    "that is lost in the rounding of the time; end sooner, or tick slower"
                }
                () => continue,
            };
            return Err(Stop::new(
                Cause::InvalidInput,
                format!("the period of `{name}` is {}, but {rule}", Rounded(period)),
            ));
        }
        Ok(())
    }
}

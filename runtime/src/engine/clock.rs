//! Times that come at even intervals.

use crate::math::{floor, larger};

/// Two times near `t` that are this close are one instant, if they were counted from `origin`.
#[inline]
pub fn rounding(t: f64, origin: f64) -> f64 {
    8.0 * f64::EPSILON * larger(t.abs(), origin.abs())
}

/// Ticks at `origin` plus each whole number of periods. No tick is found from the one before, so no error adds up.
#[derive(Clone, Copy)]
pub struct Clock {
    origin: f64,
    pub period: f64,
    count: f64,
    /// The first tick that has not been passed.
    pub next: f64,
}

impl Clock {
    pub fn new(origin: f64, period: f64) -> Self {
        Self { origin, period, count: 0.0, next: origin }
    }

    /// Passes every tick up to `t`, and says whether one is at `t`.
    #[inline]
    pub fn ticks_at(&mut self, t: f64) -> bool {
        let rounding = rounding(t, self.origin);
        if self.next > t + rounding {
            return false;
        }
        if self.next < t - rounding {
            self.catch_up(t + rounding);
        }
        let last = self.origin + self.count * self.period;
        self.pass();
        last >= t - rounding
    }

    #[cold]
    fn catch_up(&mut self, t: f64) {
        self.count = floor((t - self.origin) / self.period);
    }

    /// Likewise for a clock that has passed every tick before `t`.
    #[inline(always)]
    pub fn ticks_next_at(&mut self, t: f64) -> bool {
        let ticks = self.next <= t + rounding(t, self.origin);
        if ticks {
            self.pass();
        }
        ticks
    }

    #[inline(always)]
    fn pass(&mut self) {
        self.count += 1.0;
        self.next = self.origin + self.count * self.period;
    }
}

//! Tells when the times of an event converge.
//!
//! Left alone, its intervals would fall under the tolerance. Its condition would then never be seen false again, and the
//! run would go on as though the event did not exist.

/// It takes this many intervals in a row, each shorter than the last.
const LEAST_STREAK: u32 = 4;

/// The times have converged once their limit is this many tolerances of the streak away, but at most this share of it.
const TOLERANCES: f64 = 1e3;
const GREATEST_SHARE: f64 = 1e-4;

#[derive(Clone)]
pub struct Pace {
    /// When the event last ran, and how long after the time before.
    pub last: f64,
    interval: f64,
    streak: u32,
    streak_start: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { last: f64::NEG_INFINITY, interval: 0.0, streak: 0, streak_start: 0.0 }
    }
}

impl Pace {
    pub fn interrupt(&mut self) {
        self.interval = 0.0;
    }

    /// Takes in one more time. If the times have converged, this gives the one before it.
    pub fn converges_at(&mut self, t: f64, tolerance: f64) -> Option<f64> {
        let (last, earlier, interval) = (self.last, self.interval, t - self.last);
        if interval == 0.0 {
            return None;
        }
        (self.last, self.interval) = (t, if interval.is_finite() { interval } else { 0.0 });
        (self.streak, self.streak_start) =
            if interval < earlier { (self.streak + 1, self.streak_start) } else { (0, last) };
        let near = (TOLERANCES * tolerance).min(GREATEST_SHARE) * (t - self.streak_start)
            + TOLERANCES * f64::EPSILON * t.abs();
        // This interval and all that would follow it in a geometric series.
        let remaining = interval * earlier / (earlier - interval);
        (self.streak >= LEAST_STREAK && remaining <= near && earlier <= TOLERANCES * near).then_some(last)
    }
}

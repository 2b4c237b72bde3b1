//! Ends a run that has come to rest under friction written with `norm`, long before the limit on steps would.
//!
//! The direction of a velocity jumps at rest, which is a point and not a surface. So no switch locates it, and the steps
//! shrink to the tolerance.

use super::Stop;
use crate::Cause;
use crate::table::Table;
use alloc::format;

/// The pace is judged over this many steps.
const STRETCH: usize = 1 << 13;

#[derive(Default)]
pub struct Crawl {
    /// The time at which the stretch began, and how far the one before it got.
    since: Option<f64>,
    progress: f64,
}

impl Crawl {
    /// Call this before each step, with the number of those taken and of those allowed.
    #[inline]
    pub fn check(&mut self, table: &Table, [t, until]: [f64; 2], [steps, most]: [usize; 2]) -> Result<(), Stop> {
        let Some(term) = table.round_friction.filter(|_| steps.is_multiple_of(STRETCH)) else { return Ok(()) };
        let Some(since) = self.since.replace(t) else { return Ok(()) };
        let is_quickening = t - since > 2.0 * core::mem::replace(&mut self.progress, t - since);
        if is_quickening || (until - t) * STRETCH as f64 <= (t - since) * most as f64 {
            return Ok(());
        }
        let fix = "use `abs` for each direction, or an `impact` whose `slip` has two components";
        Err(Stop::new(
            Cause::Sliding,
            format!("the steps have become too short to go on, as they do where the `norm` in `{term}` sticks; {fix}"),
        ))
    }
}

//! Lets the derivatives follow the steps and the instants.

use super::Driver;
use crate::engine::Stop;
use crate::engine::search::Crossing;
use crate::engine::tangent::Scene;

impl Driver {
    #[inline]
    pub(super) fn begin_tracked_step(&mut self) {
        let is_held = self.is_held();
        if let Some(tracker) = self.tracker.as_mut().filter(|tracker| !tracker.is_lost()) {
            let is_series = !is_held && self.special.is_none() && self.integrator.wants_series();
            let taylor = self.integrator.taylor.as_mut().filter(|_| is_series);
            tracker.begin_step(&self.world, &self.contacts, &self.journal.record, taylor);
        }
    }

    /// Call this before the present moves along the step.
    #[inline]
    pub(super) fn track_step(&mut self, fraction: f64) {
        if let Some(tracker) = self.tracker.as_mut().filter(|tracker| !tracker.is_lost()) {
            let step = (&self.path, fraction);
            tracker.follow(&self.world, &self.contacts, &self.journal.record, step, &mut self.search.dips);
        }
    }

    /// Settles an instant by `resolve`.
    #[inline(always)]
    pub(super) fn tracked(
        &mut self,
        crossing: Option<Crossing>,
        resolve: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.tracker.is_some() {
            self.begin_trace();
        }
        resolve(self)?;
        if self.journal.trace.is_some() {
            self.end_trace(crossing);
        }
        Ok(())
    }

    #[inline(never)]
    fn begin_trace(&mut self) {
        match self.tracker.as_mut().filter(|tracker| !tracker.is_lost()) {
            Some(tracker) => {
                tracker.begin_instant(&self.world, &self.contacts, &self.switches, &self.journal.record);
                self.journal.trace.get_or_insert_default();
            }
            None => self.journal.trace = None,
        }
    }

    #[inline(never)]
    fn end_trace(&mut self, crossing: Option<Crossing>) {
        let Self { world, contacts, journal, tracker, ending, .. } = self;
        let (Some(tracker), Some(trace)) = (tracker, &mut journal.trace) else { return };
        let (trigger, has_ended) = (crossing.map(|own| own.trigger), ending.is_some());
        tracker.end_instant(&Scene { world, contacts, record: &journal.record, trigger, has_ended }, trace);
    }
}

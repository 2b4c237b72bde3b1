//! Says why a run needs more steps than it may take.

use super::Driver;
use crate::Cause;
use crate::engine::Stop;
use crate::engine::diagnose::Rounded;
use crate::engine::field::Motion;
use crate::engine::integrator::{Request, copy, is_stiff};
use crate::engine::journal::Brake;
use alloc::format;

const STIFF: &str = "the model looks stiff, so turn on the implicit method: `.method(Method::Implicit)`, or `--method \
                     implicit` on the command line";

impl Driver {
    #[cold]
    pub(super) fn step_limit(&mut self) -> Stop {
        let (taken, events) = (self.journal.record.steps(), self.journal.record.entries().len());
        let (limit, length) = (self.journal.max_steps, Rounded(self.path.length));
        let (trouble, fix) = match self.journal.limits.brake {
            Some(Brake::Watcher) => return Stop::new(Cause::StepLimit, "it was interrupted"),
            Some(Brake::Size) => (
                format!("its record is full, with {taken} steps and {events} events"),
                "`without_path` keeps no steps, and `max_steps` lifts the limit",
            ),
            Some(Brake::Memory) => (
                format!("the system has no memory for more than {taken} steps"),
                "`without_path` keeps no steps, and a shorter run takes less",
            ),
            None => (format!("more than {limit} steps, the last {length} long"), "`max_steps` raises the limit"),
        };
        let message = match self.pacing_clock() {
            Some((name, period)) => format!("{trouble}; `{name}` takes a step every {}; {fix}", Rounded(period)),
            None => format!("{trouble}; {}", if self.looks_stiff() { STIFF } else { fix }),
        };
        Stop::new(Cause::StepLimit, message)
    }

    /// The name and the period of a clock whose ticks are about as many as the steps.
    fn pacing_clock(&self) -> Option<(&'static str, f64)> {
        let record = &self.journal.record;
        let mean_step = (self.world.t - record.start_time()) / record.steps() as f64;
        let clocks = self.agenda.periods(&self.handlers).filter(|clock| (0.5..2.5).contains(&(clock.1 / mean_step)));
        clocks.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Stiffness makes a run crawl just as friction does.
    #[cold]
    pub(super) fn crawling(&mut self, friction: Stop) -> Stop {
        if !self.looks_stiff() {
            return friction;
        }
        let (limit, length) = (self.journal.max_steps, Rounded(self.path.length));
        Stop::new(Cause::StepLimit, format!("with steps {length} long, the run would take more than {limit}; {STIFF}"))
    }

    fn looks_stiff(&mut self) -> bool {
        if self.special.is_some() || !self.journal.has_begun() {
            return false;
        }
        let Self { world, contacts, sliding, noise, state, scales, slack, path, .. } = self;
        state.fill(0.0);
        copy(state, &world.y);
        let request = Request {
            t: world.t,
            y: state,
            until: world.t,
            is_paced: false,
            is_dense: true,
            tolerance: world.accuracy.tolerance,
            scales,
            slack,
            positions: world.system.table.coordinates,
            free: None,
        };
        is_stiff(&mut Motion { world, contacts, sliding, noise }, &request, path.length)
    }
}

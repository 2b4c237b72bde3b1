//! Says why a run needs more steps than it may take.

use super::Driver;
use crate::Cause;
use crate::engine::Stop;
use crate::engine::diagnose::Rounded;
use crate::engine::field::Motion;
use crate::engine::integrator::{Request, copy, is_stiff};
use alloc::format;

const STIFF: &str = "the model looks stiff, so turn on the implicit method: `.method(Method::Implicit)`, or `--method \
                     implicit` on the command line";

impl Driver {
    #[cold]
    pub(super) fn step_limit(&mut self) -> Stop {
        let (limit, length) = (self.journal.max_steps, Rounded(self.path.length));
        let fix = if self.looks_stiff() { STIFF } else { "`max_steps` raises the limit" };
        Stop::new(Cause::StepLimit, format!("more than {limit} steps, the last {length} long; {fix}"))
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

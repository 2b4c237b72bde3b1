//! A run that could not go on.

use crate::{Model, Run};
use alloc::{boxed::Box, string::String};
use core::fmt::{self, Debug, Display};

/// The kinds of [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A param, a start value, a setting, a table or an edit is not usable.
    InvalidInput,
    /// A `require` does not hold, or a mass, a shape or a restitution is out of range.
    Requirement,
    /// The start, a switch or an event puts the state beyond a surface or one shape inside another.
    Overlap,
    /// The start misses a constraint or cannot be assembled, or some constraints cannot hold together.
    Constraint,
    /// Some motion has no kinetic energy.
    SingularMass,
    /// A term, a surface or a value that an event assigns is infinite or not a number.
    NotFinite,
    /// The motion or a force has no bound, as when two point masses collide, a body is forced through an exact fit,
    /// or a linkage is driven into a dead point.
    Singularity,
    /// The motion is caught on switches whose terms do not add up, or in the crease of a surface.
    Sliding,
    /// No motion stays clear of all the surfaces and obeys their friction.
    Jammed,
    /// Events make each other due without end at one instant.
    EventLoop,
    /// Events come ever faster towards one time, and the model does not say what follows.
    Accumulation,
    /// The run needs more than [`max_steps`](crate::Simulation::max_steps), or more memory for them than the system gives.
    StepLimit,
    /// The step of [`Method::Symplectic`](crate::Method::Symplectic) is too long for the motion.
    StepTooLong,
    /// The run has more than [`max_events`](crate::Simulation::max_events), or than the system has memory for.
    EventLimit,
    /// A derivative does not exist. This is the cause of an [`Error`](crate::Error), and never ends a run.
    NoDerivative,
}

/// Why and when a run ended early, with all that it did until then.
#[derive(Clone)]
pub struct Failure<M: Model>(Box<Details<M>>);

#[derive(Clone)]
struct Details<M: Model> {
    run: Run<M>,
    cause: Cause,
    message: String,
}

impl<M: Model> Failure<M> {
    pub(crate) fn new(run: Run<M>, cause: Cause, message: String) -> Self {
        Self(Box::new(Details { run, cause, message }))
    }

    /// The run up to the failure.
    pub fn run(&self) -> &Run<M> {
        &self.0.run
    }

    /// The kind of trouble. The message has the details.
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// The time that the run reached.
    pub fn time(&self) -> f64 {
        self.0.run.record().end_time()
    }
}

impl<M: Model> Display for Failure<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

// `unwrap` and a `main` that returns the failure print `Debug`, so it reads as well as `Display`.
impl<M: Model> Debug for Failure<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl<M: Model> core::error::Error for Failure<M> {}

//! The result of a simulation.

use crate::engine::{Differentiator, Outcome, Quantity, Reader, Recipe, Record, When};
use crate::event::Scribe;
use crate::kernel::Buffer;
use crate::{Error, Event, EventKind, Failure, Ledger, Model};
use alloc::vec::Vec;
use core::fmt::{self, Debug};

/// A model's motion over a span of time: every state in it, its events and its energy.
#[derive(Clone)]
pub struct Run<M: Model> {
    record: Record,
    recipe: Recipe,
    events: Vec<Event<M>>,
}

impl<M: Model> Run<M> {
    pub(crate) fn of(outcome: Outcome, recipe: Recipe) -> Result<Self, Failure<M>> {
        match (outcome.complaint(), outcome.stop) {
            (Some(message), Some(stop)) => Err(Failure::new(Self::new(outcome.record, recipe), stop.cause, message)),
            _ => Ok(Self::new(outcome.record, recipe)),
        }
    }

    fn new(record: Record, recipe: Recipe) -> Self {
        let mut scribe = Scribe::default();
        Self { events: record.entries().iter().map(|entry| scribe.event(&record, entry)).collect(), record, recipe }
    }

    #[doc(hidden)]
    pub fn record(&self) -> &Record {
        &self.record
    }

    #[doc(hidden)]
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The last state.
    pub fn end(&self) -> M::State {
        M::read_state(self.record.end_time(), self.record.end())
    }

    /// The state at any time of the run, or `None` outside it. At an event, it is the state just after.
    ///
    /// A run [`without_path`](crate::Simulation::without_path) has only its end.
    pub fn at(&self, t: f64) -> Option<M::State> {
        let mut values = M::VariableBuffer::ZERO;
        self.record.write_at(t, values.as_mut())?;
        Some(M::read_state(t, values.as_ref()))
    }

    /// The states at the start and at each multiple of `interval` after it. Each is worked out as it is read.
    ///
    /// # Panics
    ///
    /// If `interval` is not positive and finite, or is lost in the rounding of the run's times.
    #[track_caller]
    pub fn sample(&self, interval: f64) -> impl Iterator<Item = M::State> {
        assert!(
            interval > 0.0 && interval.is_finite(),
            "the sampling interval is {interval}, but it must be positive and finite"
        );
        assert!(
            Record::resolves(interval, [self.record.start_time(), self.record.end_time()]),
            "the sampling interval is {interval:e}, but that is lost in the rounding of the time"
        );
        self.record.sample_times(interval).filter_map(|t| self.at(t))
    }

    /// The impacts, switches, changes of contact, and `on` and `when` events, in order.
    pub fn events(&self) -> &[Event<M>] {
        &self.events
    }

    /// The event that ended the run, by `stop` or by [`stop_at`](crate::Simulation::stop_at), if one did.
    pub fn stopped(&self) -> Option<&Event<M>> {
        self.record.stopped().map(|entry| &self.events[entry])
    }

    /// The impacts among the events.
    pub fn impacts(&self) -> impl DoubleEndedIterator<Item = &Event<M>> + Clone {
        self.events.iter().filter(|event| event.kind == EventKind::Impact)
    }

    /// The energy ledger.
    pub fn energy(&self) -> Ledger {
        Ledger::of(&self.record)
    }

    /// The outputs at a time of the run, or `None` outside it. Unlike the model's own `outputs`, they know of lasting
    /// contacts: `reaction(floor)` is the floor's force, and accelerations include it.
    pub fn outputs_at(&self, t: f64) -> Option<M::Outputs> {
        let mut reader = Reader::new(&self.record);
        reader.seek(t).ok()?;
        Some(M::read_outputs(reader.outputs()))
    }

    /// The force of a lasting contact, named as its events are. It is 0 while the contact is open.
    ///
    /// With the label of a constraint, it is the multiplier λ. One that is an array takes an index, as in `pin[0]`.
    ///
    /// # Errors
    ///
    /// If the name is unknown, or the time is outside the run.
    pub fn reaction_at(&self, t: f64, name: &str) -> Result<f64, Error> {
        let mut reader = Reader::new(&self.record);
        reader.seek(t)?;
        reader.reaction(name)
    }

    /// The derivative of a variable or an output at the end, by one of the names that were given to
    /// [`sensitivity`](crate::Simulation::sensitivity).
    ///
    /// If an event ended the run, it follows that event's time and is taken after its body, so it is the derivative of a
    /// Poincaré map. That of `t` is then the derivative of the time.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or no derivative exists, as after a graze. The message says from when on, and why.
    pub fn derivative(&self, of: &str, by: &str) -> Result<f64, Error> {
        self.differentiate(When::End, of, by)
    }

    /// Likewise at a fixed time. At an event, it is the derivative just after.
    ///
    /// # Errors
    ///
    /// Likewise, or if the time is outside the run.
    pub fn derivative_at(&self, t: f64, of: &str, by: &str) -> Result<f64, Error> {
        self.differentiate(When::At(t), of, by)
    }

    /// Likewise just after the event at this index of [`events`](Self::events), and following its time. That time is `t`, and
    /// a value just before the event is spelled `pre(y)`.
    ///
    /// # Errors
    ///
    /// Likewise, or if there is no such event.
    pub fn event_derivative(&self, event: usize, of: &str, by: &str) -> Result<f64, Error> {
        match of.strip_prefix("pre(").and_then(|rest| rest.strip_suffix(')')) {
            Some(of) => self.differentiate(When::Before(event), of, by),
            None => self.differentiate(When::After(event), of, by),
        }
    }

    fn differentiate(&self, when: When, of: &str, by: &str) -> Result<f64, Error> {
        let mut differentiator = Differentiator::new(&self.record)?;
        let (quantity, direction) = (Quantity::named(M::TABLE, of)?, differentiator.direction(by)?);
        differentiator.seek(when)?;
        differentiator.slope(quantity, direction)
    }

    /// The number of steps that the integrator took.
    pub fn steps(&self) -> usize {
        self.record.steps()
    }
}

impl<M: Model> Debug for Run<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("end", &self.end())
            .field("steps", &self.steps())
            .field("events", &self.events.len())
            .finish()
    }
}

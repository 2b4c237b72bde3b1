//! A run that is read as [`Number`]s.

use crate::{Error, Number};
use routh::__private::erased::{Differentiator, Entry, Quantity, Record, Rounded, When};
use routh::__private::nearest;
use routh::EventKind;
use std::borrow::Cow;
use std::fmt::{self, Debug};

/// The run of a [`Shot`](crate::Shot). It is read by the model's names for its variables and outputs, and by `t`.
///
/// A reading is an error if the name is unknown, or if it has no derivative, as after a graze.
#[derive(Clone)]
pub struct Trajectory {
    pub(crate) record: Record,
    /// The number that each direction of the derivatives stands for.
    pub(crate) causes: Vec<Number>,
    pub(crate) until: Number,
}

/// One event of a [`Trajectory`]. What is read from it follows its time as the variables change.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    trajectory: &'a Trajectory,
    index: usize,
}

impl Trajectory {
    /// A value at the end: at the horizon, or just after the event that ended the run.
    pub fn end(&self, name: &str) -> Result<Number, Error> {
        self.read(When::End, self.record.stopped().is_none().then_some(self.until), name)
    }

    /// A value at a time of the run, after any events there. A time outside the run is an error.
    pub fn at(&self, t: impl Into<Number>, name: &str) -> Result<Number, Error> {
        let t = t.into();
        self.read(When::At(t.value()), Some(t), name)
    }

    /// The events, in order, as in [`Run::events`](routh::Run::events).
    pub fn events(&self) -> impl DoubleEndedIterator<Item = Event<'_>> + ExactSizeIterator + Clone {
        (0..self.record.entries().len()).map(|index| Event { trajectory: self, index })
    }

    /// The event of this name that has `earlier` others of its name before it. If there is none that is an error, which shortens
    /// the solver's step.
    pub fn event(&self, name: &str, earlier: usize) -> Result<Event<'_>, Error> {
        let named = self.events().filter(|event| event.name() == name);
        named.clone().nth(earlier).ok_or_else(|| {
            let (count, end) = (named.count(), Rounded(self.record.end_time()));
            let names: Vec<_> = self.events().map(|event| event.name()).collect();
            let hint = nearest(name, names.iter().map(|name| &**name)).filter(|_| count == 0);
            let hint =
                hint.map(|nearest| format!("; the nearest name among its events is `{nearest}`")).unwrap_or_default();
            Error::new(format!(
                "up to t = {end} the run has {count} events named `{name}`, and so no number {earlier}{hint}"
            ))
        })
    }

    /// The event that ended the run, if one did.
    pub fn stopped(&self) -> Option<Event<'_>> {
        self.record.stopped().map(|index| Event { trajectory: self, index })
    }

    /// `time` is that of the place, unless the run itself decides it.
    fn read(&self, when: When, time: Option<Number>, name: &str) -> Result<Number, Error> {
        let quantity = Quantity::named(self.record.table(), name)?;
        let mut reader = Differentiator::new(&self.record)?;
        reader.seek(when)?;
        let mut derivatives = Vec::with_capacity(self.causes.len() + 1);
        // The numbers of an earlier trial are constants now, and derivatives by them need not exist.
        for (direction, &cause) in self.causes.iter().enumerate().filter(|pair| pair.1.varies()) {
            derivatives.push((cause, reader.slope(quantity, direction)?));
        }
        derivatives.extend(time.filter(|time| time.varies()).map(|time| (time, reader.rate(quantity))));
        Ok(Number::with_derivatives(reader.value(quantity), derivatives))
    }
}

impl Event<'_> {
    fn entry(&self) -> &Entry {
        &self.trajectory.record.entries()[self.index]
    }

    /// As [`routh::Event::name`].
    pub fn name(&self) -> Cow<'static, str> {
        self.trajectory.record.name(self.entry())
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.entry().kind
    }

    /// When it happened.
    pub fn time(&self) -> Result<Number, Error> {
        self.before("t")
    }

    /// A value just before it.
    pub fn before(&self, name: &str) -> Result<Number, Error> {
        self.trajectory.read(When::Before(self.index), None, name)
    }

    /// A value just after it.
    pub fn after(&self, name: &str) -> Result<Number, Error> {
        self.trajectory.read(When::After(self.index), None, name)
    }
}

impl Debug for Trajectory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let events: Vec<_> = self.events().collect();
        f.debug_struct("Trajectory").field("end_time", &self.record.end_time()).field("events", &events).finish()
    }
}

impl Debug for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("time", &self.entry().time)
            .field("kind", &self.kind())
            .field("name", &self.name())
            .finish()
    }
}

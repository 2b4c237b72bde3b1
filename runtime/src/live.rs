//! A simulation that is stepped by a game or a controller.

use crate::engine::{Ongoing, RESERVED_EVENTS, edit_as};
use crate::event::Scribe;
use crate::{Error, Event, Model};
use alloc::{sync::Arc, vec::Vec};
use core::fmt::{self, Debug};
use core::ops::Deref;

/// A simulation that keeps only its present, and so can go on for ever. [`Simulation::live`](crate::Simulation::live)
/// makes one.
///
/// A clone goes on exactly as the original would, random draws included. Once it has failed, each call gives that error.
pub struct Live<M: Model> {
    ongoing: Ongoing,
    scribe: Scribe,
    /// Filled again by each advance, unless the caller still holds it.
    events: Arc<Vec<Event<M>>>,
    stopped: Option<Event<M>>,
}

impl<M: Model> Live<M> {
    pub(crate) fn new(ongoing: Ongoing) -> Self {
        let mut live =
            Self { scribe: Scribe::with_all_names(ongoing.record()), ongoing, events: room(), stopped: None };
        live.note_stop();
        live
    }

    /// The present state.
    pub fn state(&self) -> M::State {
        let record = self.ongoing.record();
        M::read_state(record.end_time(), record.end())
    }

    /// The event that has ended the simulation, if one has. From then on its time stands still.
    pub fn stopped(&self) -> Option<&Event<M>> {
        self.stopped.as_ref()
    }

    /// Changes the present state, and settles the impacts and events that this causes. The next
    /// [`advance`](Self::advance) reports them.
    ///
    /// # Errors
    ///
    /// If those events fail. An edit that changes the time, gives a number that is not finite, or moves a coordinate
    /// beyond a surface is refused, and leaves the simulation as it was.
    pub fn edit(&mut self, edit: impl FnOnce(&mut M::State)) -> Result<(), Error> {
        self.ongoing.edit(|t, variables| edit_as::<M>(t, variables, edit))?;
        self.note_stop();
        Ok(())
    }

    /// Runs on for `duration`, and gives all events since the last advance. It ends on a clock's tick if one is only
    /// rounding away. It allocates nothing, unless it meets more than 32 events or 16 contacts at once, and more than ever
    /// before, or the last advance's events are still held.
    ///
    /// # Errors
    ///
    /// If the duration is negative or not finite, or the run cannot go on. [`Error::cause`] tells which.
    pub fn advance(&mut self, duration: f64) -> Result<Events<M>, Error> {
        self.ongoing.advance(duration)?;
        self.note_stop();
        if Arc::get_mut(&mut self.events).is_none() {
            self.events = Arc::default();
        }
        let (record, events) = (self.ongoing.record(), Arc::make_mut(&mut self.events));
        events.clear();
        events.extend(record.entries().iter().map(|entry| self.scribe.event(record, entry)));
        Ok(Events(self.events.clone()))
    }

    fn note_stop(&mut self) {
        let record = self.ongoing.record();
        if let Some(entry) = record.stopped() {
            self.stopped = Some(self.scribe.event(record, &record.entries()[entry]));
        }
    }
}

fn room<M: Model>() -> Arc<Vec<Event<M>>> {
    Arc::new(Vec::with_capacity(RESERVED_EVENTS))
}

impl<M: Model> Clone for Live<M> {
    fn clone(&self) -> Self {
        Self {
            ongoing: self.ongoing.clone(),
            scribe: self.scribe.clone(),
            events: room(),
            stopped: self.stopped.clone(),
        }
    }
}

impl<M: Model> Debug for Live<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").field("state", &self.state()).field("stopped", &self.stopped).finish_non_exhaustive()
    }
}

/// The events of one [`Live::advance`], which read as a slice. They do not borrow the simulation.
#[derive(Clone, PartialEq)]
pub struct Events<M: Model>(Arc<Vec<Event<M>>>);

impl<M: Model> Deref for Events<M> {
    type Target = [Event<M>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<M: Model> Debug for Events<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(&self.0, f)
    }
}

impl<'a, M: Model> IntoIterator for &'a Events<M> {
    type Item = &'a Event<M>;
    type IntoIter = core::slice::Iter<'a, Event<M>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<M: Model> IntoIterator for Events<M> {
    type Item = Event<M>;
    type IntoIter = EventsIter<M>;

    fn into_iter(self) -> Self::IntoIter {
        EventsIter { events: self, next: 0 }
    }
}

/// Goes through [`Events`] by value.
#[derive(Clone, Debug)]
pub struct EventsIter<M: Model> {
    events: Events<M>,
    next: usize,
}

impl<M: Model> Iterator for EventsIter<M> {
    type Item = Event<M>;

    fn next(&mut self) -> Option<Self::Item> {
        self.events.get(self.next).cloned().inspect(|_| self.next += 1)
    }
}

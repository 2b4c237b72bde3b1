//! Runs a motion round one cycle, in legs that each take up the one before.

use super::drive::repeated;
use crate::{Error, Shot};
use routh::__private::SlotKind;
use routh::__private::erased::{Differentiator, Quantity, Record, Rounded, Seed, When};
use routh::nalgebra::{DMatrix, DVector};
use std::borrow::Cow;

/// The tables last for two cycles from any phase of the first.
const PERIODS: usize = 4;

/// What ends a cycle.
#[derive(Clone, Copy)]
pub enum Route<'a> {
    /// Each event comes within this time of the one before.
    Through(&'a [&'a str], f64),
    Lasting(f64),
}

/// A state, and its derivatives by an earlier one.
#[derive(Clone)]
pub struct Place {
    pub t: f64,
    pub variables: Vec<f64>,
    pub jacobian: DMatrix<f64>,
    /// The events of this instant that no leg has ended at yet.
    unclaimed: Vec<Cow<'static, str>>,
}

/// The way to the next event. It has no run if that is at the same instant.
pub struct Leg {
    pub end: Place,
    pub record: Option<Record>,
}

/// A point of a cycle: so many of its events, and so much longer.
#[derive(Clone, Copy)]
pub struct Phase {
    pub events: usize,
    pub delay: f64,
}

/// Where the last of some legs ends.
pub fn end(legs: &[Leg]) -> &Place {
    &legs[legs.len() - 1].end
}

pub struct Cycle<'a> {
    pub shot: Shot,
    pub route: Route<'a>,
    /// The variables that are numbers and no inputs.
    pub numbers: Vec<usize>,
    /// Those of them that keep a time. They count from the present, in a Jacobian too.
    pub stamps: Vec<usize>,
    origin: f64,
}

impl<'a> Cycle<'a> {
    /// Also gives the start, once its own instant is over.
    pub fn new(mut shot: Shot, route: Route<'a>) -> Result<(Self, Place), Error> {
        let (table, origin) = (shot.kernels.table, shot.start_time());
        let first = shot.run_by([].into_iter(), origin)?;
        let variables = &first.end()[..table.variables.len()];
        for own in &mut shot.settings.tables {
            if let (Route::Lasting(period), Some(input)) = (route, table.input_named(&own.name)) {
                let declared = variables[input.variable];
                own.rows = repeated(&own.rows, declared, input.ramp.is_some(), [origin, period], PERIODS).into();
            }
        }
        let is_number = |&i: &usize| table.variables[i].kind == SlotKind::Number && !table.is_input(i);
        (shot.settings.keeps_path, shot.settings.resumes) = (true, Some(origin));
        let numbers = (0..table.variables.len()).filter(is_number).collect();
        let cycle = Self { numbers, stamps: Vec::new(), shot, route, origin };
        let start = cycle.place(origin, variables);
        Ok((cycle, start))
    }

    pub fn place(&self, t: f64, variables: &[f64]) -> Place {
        let jacobian = DMatrix::identity(self.numbers.len(), self.numbers.len());
        Place { t, variables: variables.to_vec(), jacobian, unclaimed: Vec::new() }
    }

    /// The numbers among some variables at the time `t`.
    pub fn numbers_at(&self, t: f64, variables: &[f64]) -> DVector<f64> {
        let number = |&i: &usize| if self.stamps.contains(&i) { variables[i] - t } else { variables[i] };
        DVector::from_iterator(self.numbers.len(), self.numbers.iter().map(number))
    }

    /// The same state at another time, as the start of a cycle. These variables move on with the time.
    pub fn moved_to(&self, place: &Place, t: f64, stamps: &[usize]) -> Place {
        let mut moved = Place { unclaimed: place.unclaimed.clone(), ..self.place(t, &place.variables) };
        stamps.iter().for_each(|&i| moved.variables[i] += t - place.t);
        moved
    }

    /// Whether only clocks end its legs, so that a state at rest goes round too.
    pub fn is_timed(&self) -> bool {
        let Route::Through(events, _) = self.route else { return true };
        events.iter().all(|&event| self.shot.kernels.table.clocked().any(|clock| clock.name == event))
    }

    /// Runs on for a time, or up to an event within that time.
    fn advance(&self, from: &Place, event: Option<&str>, time: f64) -> Result<Leg, Error> {
        if let Some(claimed) = from.unclaimed.iter().position(|own| Some(&**own) == event) {
            let mut end = from.clone();
            end.unclaimed.remove(claimed);
            return Ok(Leg { end, record: None });
        }
        let mut shot = self.shot.clone();
        shot.start = Some((from.t, from.variables.clone()));
        shot.settings.stop_at = event.into_iter().map(String::from).collect();
        let record =
            shot.run_by(self.numbers.iter().map(|&i| (Seed::Variable(i), from.variables[i])), from.t + time)?;
        let (t, entries) = (record.end_time(), record.entries());
        match (record.stopped().map(|entry| record.name(&entries[entry])), event) {
            (Some(name), _) if Some(&*name) != event => {
                return Err(Error::new(format!("`{name}` ends the run at t = {}", Rounded(t))));
            }
            (None, Some(event)) => return Err(Error::new(format!("`{event}` has not come by t = {}", Rounded(t)))),
            _ => {}
        }
        let (mut reader, mut end) =
            (Differentiator::new(&record)?, self.place(t, &record.end()[..from.variables.len()]));
        reader.seek(When::End)?;
        for (column, row) in (0..self.numbers.len()).flat_map(|j| (0..self.numbers.len()).map(move |i| (j, i))) {
            end.jacobian[(row, column)] = reader.slope(Quantity::Variable(self.numbers[row]), column)?;
            if self.stamps.contains(&self.numbers[row]) {
                end.jacobian[(row, column)] -= reader.slope(Quantity::Time, column)?;
            }
        }
        end.jacobian *= &from.jacobian;
        // An impact may be logged again as a lasting contact, which is no second event.
        let others = entries.iter().filter(|own| own.time == t).map(|own| record.name(own));
        end.unclaimed = others.filter(|name| Some(&**name) != event).collect();
        Ok(Leg { end, record: Some(record) })
    }

    /// Those of one cycle, from a place that has so many of its events behind it.
    pub fn legs(&self, from: &Place, first: usize) -> Result<Vec<Leg>, Error> {
        let (events, longest) = match self.route {
            Route::Through(events, longest) => (events, longest),
            Route::Lasting(period) => return Ok(vec![self.advance(from, None, period)?]),
        };
        let mut legs: Vec<Leg> = Vec::new();
        for event in events.iter().cycle().skip(first).take(events.len()) {
            legs.push(self.advance(legs.last().map_or(from, |leg| &leg.end), Some(event), longest)?);
        }
        Ok(legs)
    }

    /// The start of the cycle that follows these legs. A driven one has the time of the first again.
    pub fn after(&self, legs: &[Leg]) -> Place {
        let end = end(legs);
        let t = if matches!(self.route, Route::Lasting(_)) { self.origin } else { end.t };
        self.moved_to(end, t, &self.stamps)
    }

    /// The legs from a phase to that phase again.
    pub fn go_round(&self, from: &Place, phase: Phase) -> Result<Vec<Leg>, Error> {
        let mut legs = self.legs(from, phase.events)?;
        if matches!(self.route, Route::Through(..)) {
            legs.push(self.advance(end(&legs), None, phase.delay)?);
        }
        Ok(legs)
    }

    /// The place within such a round at which a cycle ends.
    pub fn cycle_end(&self, from: &Place, phase: Phase, round: &[Leg]) -> Result<Place, Error> {
        match self.route {
            Route::Through(events, _) => Ok(round[events.len() - 1 - phase.events].end.clone()),
            Route::Lasting(period) => Ok(self.advance(from, None, self.origin + period - from.t)?.end),
        }
    }

    /// The least and the greatest value of each number along some legs.
    pub fn extents(&self, legs: &[Leg]) -> Vec<[f64; 2]> {
        let mut extents = vec![[f64::INFINITY, f64::NEG_INFINITY]; self.numbers.len()];
        for record in legs.iter().filter_map(|leg| leg.record.as_ref()) {
            let (mut values, [start, end]) = (vec![0.0; record.width()], [record.start_time(), record.end_time()]);
            for share in (0..=16).map(|own| f64::from(own) / 16.0) {
                let t = (start + share * (end - start)).min(end);
                record.write_at(t, &mut values);
                for ([least, most], &value) in extents.iter_mut().zip(&self.numbers_at(t, &values)) {
                    (*least, *most) = (least.min(value), most.max(value));
                }
            }
        }
        extents
    }

    /// Picks the middle of the longest flight between two events, or if there is none, of the longest stretch. An unstable
    /// motion may be lost by then, so one that `is_early` is just after the cycle begins.
    pub fn choose_phase(&self, legs: &[Leg], is_early: bool) -> Option<(Phase, Place)> {
        let records = legs.iter().enumerate().filter_map(|(index, leg)| Some((index, leg.record.as_ref()?)));
        let stretches = records.flat_map(|(leg, record)| {
            let times = record.entries().iter().map(|entry| entry.time);
            let starts = [record.start_time()].into_iter().chain(times.clone());
            starts.zip(times.chain([record.end_time()])).map(move |(a, b)| (leg, a, b - a, record))
        });
        let merit =
            |&(_, start, length, record): &(usize, f64, f64, &Record)| match record.is_held_at(start + 0.5 * length) {
                true => 1e-3 * length,
                false => length,
            };
        let mut stretches = stretches.filter(|own| own.2 > 0.0);
        let (events, start, length, record) =
            if is_early { stretches.next() } else { stretches.max_by(|a, b| merit(a).total_cmp(&merit(b))) }?;
        // Ticks and the rows of tables are not logged, and tend to lie at round shares of a cycle.
        let t = start + length * if is_early { 0.0203817 } else { 0.5012739 };
        let mut values = vec![0.0; record.width()];
        record.write_at(t, &mut values)?;
        let phase = Phase { events, delay: t - record.start_time() };
        Some((phase, self.place(t, &values[..record.table().variables.len()])))
    }
}

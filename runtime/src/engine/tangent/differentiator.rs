//! Reads the derivatives of a record.

use super::history::{History, Snapshot};
use super::mechanics::{Mechanics, Regime};
use super::point::{Constants, Point, present_value};
use super::steps::{Course, Manner, Stepper, Yardstick};
use crate::engine::clock::rounding;
use crate::engine::diagnose::Rounded;
use crate::engine::sliding::Blend;
use crate::engine::{Reader, Record};
use crate::kernel::Inputs;
use crate::math::sqrt;
use crate::scalar::{Jet, SLOPES};
use crate::table::{SlotKind, Table};
use crate::{Cause, Error};
use alloc::{format, string::String, vec, vec::Vec};

/// Outputs that are worked out in two ways agree if they differ by under this share, or by the root of the tolerance.
const AGREEMENT: f64 = 1e-6;

static FREE: Regime =
    Regime { closed: Vec::new(), blend: Blend { slides: Vec::new(), members: Vec::new() }, still: 0.0 };

/// A number of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// `t`.
    Time,
    /// One of the variables.
    Variable(usize),
    /// One of the outputs.
    Output(usize),
}

impl Quantity {
    /// The one that the model spells so.
    ///
    /// # Errors
    ///
    /// If there is none, or it is not a number.
    pub fn named(table: &Table, name: &str) -> Result<Self, Error> {
        let slots = (0..).map(Self::Variable).zip(table.variables).chain((0..).map(Self::Output).zip(table.outputs));
        match slots.clone().find(|(_, slot)| slot.name == name) {
            Some((quantity, slot)) if slot.kind == SlotKind::Number => Ok(quantity),
            Some(_) => Err(refusal(format!("`{name}` is not a number, so it has no derivative"))),
            None if name == "t" => Ok(Self::Time),
            None if name.starts_with("pre(") => Err(refusal(format!(
                "`{name}` is a value just before an event, so ask for it of one, as `event_derivative` does"
            ))),
            None => Err(Error::unknown("variable or output", name, slots.map(|(_, slot)| slot.name).chain(["t"]))),
        }
    }
}

/// A place in a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// A fixed time, after any events there.
    At(f64),
    /// It follows the time of the event that ended the run, if one did.
    End,
    /// Just before one of the entries, whose time it follows.
    Before(usize),
    /// Just after one.
    After(usize),
}

/// Reads one place of a record after another.
pub struct Differentiator<'a> {
    record: &'a Record,
    history: &'a History,
    when: When,
    t: f64,
    /// The run's own variables and held values there.
    values: Vec<f64>,
    /// The strand that has been brought there, with its point, and its outputs once they are known.
    strand: Option<(usize, &'a Regime)>,
    point: Point,
    outputs: Vec<Jet>,
    tools: Option<(Mechanics, Stepper)>,
}

fn refusal(message: String) -> Error {
    Error::failed(Cause::InvalidInput, message)
}

impl<'a> Differentiator<'a> {
    /// It starts at the end.
    ///
    /// # Errors
    ///
    /// If the run has no derivatives.
    pub fn new(record: &'a Record) -> Result<Self, Error> {
        let history = record.derivatives.as_deref().ok_or_else(|| {
            refusal("this run has no derivatives; name what they are to be taken by in `sensitivity`".into())
        })?;
        let (point, values) = (Point::new(&record.system), record.end().to_vec());
        Ok(Self {
            record,
            history,
            when: When::End,
            t: record.end_time(),
            values,
            strand: None,
            point,
            outputs: Vec::new(),
            tools: None,
        })
    }

    /// The index of the direction with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn direction(&self, name: &str) -> Result<usize, Error> {
        let names = self.history.sensitivity.directions.iter().map(|own| own.name.as_str());
        names.clone().position(|known| known == name).ok_or_else(|| {
            let hint = crate::error::nearest(name, names).unwrap_or_default();
            refusal(format!("`{name}` was not named in `sensitivity`; add it there, or did you mean `{hint}`?"))
        })
    }

    /// Moves to a place.
    ///
    /// # Errors
    ///
    /// If it is not in the run.
    pub fn seek(&mut self, when: When) -> Result<(), Error> {
        let record = self.record;
        self.t = match when {
            When::At(t) => record.write_at(t, &mut self.values).map(|_| t).ok_or_else(|| record.unknown_time(t))?,
            When::End => {
                self.values.copy_from_slice(record.end());
                record.end_time()
            }
            When::Before(index) | When::After(index) => {
                let count = record.entries().len();
                let entry = record.entries().get(index);
                let entry = entry.ok_or_else(|| {
                    refusal(format!("there is no event {index}; the run has {count}, counted from 0"))
                })?;
                self.values.copy_from_slice(record.around(entry)[usize::from(when == When::After(index))]);
                entry.time
            }
        };
        (self.when, self.strand) = (when, None);
        Ok(())
    }

    /// A quantity there.
    pub fn value(&mut self, quantity: Quantity) -> f64 {
        match quantity {
            Quantity::Time => self.t,
            Quantity::Variable(variable) => self.values[variable],
            Quantity::Output(_) => self.with_rate(quantity).value,
        }
    }

    /// Its rate in time.
    pub fn rate(&mut self, quantity: Quantity) -> f64 {
        self.with_rate(quantity).slopes[0]
    }

    /// Its derivative along a direction.
    ///
    /// # Errors
    ///
    /// If none exists. The message says from when on, and why.
    pub fn slope(&mut self, quantity: Quantity, direction: usize) -> Result<f64, Error> {
        let (table, name) = (self.record.table(), &self.history.sensitivity.directions[direction].name);
        let lack = |message: String| Err(Error::failed(Cause::NoDerivative, message));
        if let Some(loss) = &self.history.losses[direction] {
            let is_lost = match self.when {
                When::At(t) => t >= loss.t,
                When::End => true,
                When::Before(event) | When::After(event) => event >= loss.event,
            };
            if is_lost {
                return lack(loss.complaint(table, name));
            }
        }
        let regime = self.bring(direction / SLOPES);
        let own = match quantity {
            Quantity::Time => self.point.t,
            Quantity::Variable(variable) => present_value(table, &self.point, variable),
            Quantity::Output(output) => {
                if self.outputs.is_empty() {
                    let point = self.point.clone();
                    self.outputs = self.observe(&point, regime, &self.history.tracks[direction / SLOPES].constants);
                }
                if !self.is_determined(output, regime) {
                    let output = table.outputs[output].name;
                    return lack(format!(
                        "no derivative of `{output}` at t = {}: it reads a force that redundant contacts or constraints share",
                        Rounded(self.t)
                    ));
                }
                self.outputs[output]
            }
        };
        match own.slopes[direction % SLOPES] {
            slope if slope.is_finite() => Ok(slope + 0.0),
            _ if !self.point.t.slopes[direction % SLOPES].is_finite() => lack(format!(
                "the time of the event at t = {} has no derivative by `{name}`: it is a graze, or one of several at once",
                Rounded(self.t)
            )),
            _ => lack(format!("the derivative by `{name}` is not finite at t = {}", Rounded(self.t))),
        }
    }

    /// Whether an output has the value that the run gives it, which shares redundant forces by their least norm.
    fn is_determined(&self, output: usize, regime: &Regime) -> bool {
        let (mut reader, own) = (Reader::new(self.record), self.outputs[output].value);
        let is_loaded = !regime.closed.is_empty() || self.record.system.is_constrained();
        if !is_loaded || !matches!(self.when, When::At(_) | When::End) || reader.seek(self.t).is_err() {
            return true;
        }
        let (miss, size) = ((reader.outputs()[output] - own).abs(), own.abs() + reader.largest_load());
        miss <= AGREEMENT.max(sqrt(self.record.tolerance)) * size
    }

    fn tools(&mut self) -> &mut (Mechanics, Stepper) {
        let (system, kernels) = (&self.record.system, self.history.sensitivity.kernels);
        self.tools.get_or_insert_with(|| (Mechanics::new(system, kernels), Stepper::new(system.table)))
    }

    /// The point of a strand that is kept for the place, and the step from there if it is not the place itself.
    fn find(&self, strand: usize) -> Option<(&'a Snapshot, Option<Manner>)> {
        let track = &self.history.tracks[strand];
        match self.when {
            When::At(t) if t < self.record.end_time() => {
                let t = self.record.snapped_to_tick(t);
                let leg = &track.legs[track.legs.partition_point(|leg| leg.t <= t).checked_sub(1)?];
                Some((&leg.start, Some(leg.manner).filter(|_| t > leg.t + rounding(t, 0.0))))
            }
            When::At(_) | When::End => Some((track.end.as_ref()?, None)),
            When::Before(event) => Some((&track.events.get(event)?[0], None)),
            When::After(event) => Some((&track.events.get(event)?[1], None)),
        }
    }

    fn bring(&mut self, strand: usize) -> &'a Regime {
        if let Some((_, regime)) = self.strand.filter(|own| own.0 == strand) {
            return regime;
        }
        let (track, record) = (&self.history.tracks[strand], self.record);
        let Some((snapshot, manner)) = self.find(strand) else {
            self.point.level(self.t, &self.values);
            return &FREE;
        };
        let mut point = self.point.clone();
        point.read(&track.numbers[snapshot.first..]);
        if let Some(manner) = manner {
            let (length, mut goal) = (self.t - point.t.value, Yardstick::new(record.table(), record.tolerance));
            goal.see(&point.values);
            let path = &|t: f64, y: &mut [f64]| {
                let mut values = vec![0.0; record.width()];
                record.write_at(t, &mut values);
                y.copy_from_slice(&values[..y.len()]);
            };
            let (mechanics, stepper) = self.tools();
            stepper.attempt(
                &mut Course {
                    mechanics,
                    regime: &snapshot.regime,
                    constants: &track.constants,
                    is_single: false,
                    path,
                },
                manner,
                &point,
                length,
                &goal,
            );
            point.y_mut().copy_from_slice(&stepper.end);
            point.t.value = self.t;
            point.y_mut().iter_mut().zip(&self.values).for_each(|(own, &value)| own.value = value);
        } else if matches!(self.when, When::At(_)) && point.t.slopes != [0.0; SLOPES] {
            let rates: Vec<f64> =
                self.flow(&point, &snapshot.regime, &track.constants).iter().map(|own| own.value).collect();
            point.follow([0.0; SLOPES], &rates);
        }
        (self.point, self.strand) = (point, Some((strand, &*snapshot.regime)));
        self.outputs.clear();
        &snapshot.regime
    }

    fn flow(&mut self, point: &Point, regime: &Regime, constants: &Constants) -> Vec<Jet> {
        let mut rates = vec![Jet::ZERO; self.record.table().flow_length()];
        self.tools().0.flow(regime, point.at(constants), &mut rates);
        rates
    }

    fn observe(&mut self, point: &Point, regime: &Regime, constants: &Constants) -> Vec<Jet> {
        let (mut loads, mut outputs) = (Vec::new(), vec![Jet::ZERO; self.record.table().outputs.len()]);
        let (mechanics, _) = self.tools();
        mechanics.write_loads(regime, point.at(constants), &mut loads);
        (mechanics.kernels.observe)(&Inputs { extra: &loads, ..point.at(constants).inputs() }, &mut outputs);
        outputs
    }

    /// A quantity whose slopes are its rate.
    fn with_rate(&mut self, quantity: Quantity) -> Jet {
        let strand = (0..self.history.tracks.len()).rfind(|&own| self.find(own).is_some()).unwrap_or(0);
        let regime = self.find(strand).map_or(&FREE, |own| &own.0.regime);
        let (constants, mut point) = (&self.history.tracks[0].constants.without_slopes(), self.point.clone());
        point.level(self.t, &self.values);
        let rates: Vec<f64> = self.flow(&point, regime, constants).iter().map(|own| own.value).collect();
        point.follow([1.0; SLOPES], &rates);
        match quantity {
            Quantity::Time => point.t,
            Quantity::Variable(variable) => present_value(self.record.table(), &point, variable),
            Quantity::Output(output) => self.observe(&point, regime, constants)[output],
        }
    }
}

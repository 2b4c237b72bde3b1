//! One game from its start: its simulation, its buttons and its picture.

use super::trails::Trails;
use crate::exit::Trouble;
use crate::game::{Edit, Key, Rules};
use crate::setup::Setup;
use routh::__private::erased::{Ongoing, Record};
use routh_report::__private::{Bounds, Painter, Point, Staging, Stroke};

pub struct Round<'a> {
    pub rules: &'a Rules,
    pub staging: &'a Staging,
    params: Vec<f64>,
    ongoing: Ongoing,
    /// For each binding that is down, how much longer.
    holds: Vec<Option<f64>>,
    pub is_waiting: bool,
    pub is_paused: bool,
    /// Why the last key did nothing.
    pub refusal: Option<String>,
    is_painted: bool,
    pub strokes: Vec<Stroke>,
    pub trails: Trails,
    pub overlays: Vec<Vec<Point>>,
    pub view: Bounds,
}

impl<'a> Round<'a> {
    pub fn new(rules: &'a Rules, staging: &'a Staging, setup: &Setup) -> Result<Self, Trouble> {
        let ongoing =
            Ongoing::new(&setup.start(), &setup.settings, true).map_err(|error| Trouble::Input(error.to_string()))?;
        let mut round = Self {
            rules,
            staging,
            params: setup.start().params.to_vec(),
            ongoing,
            holds: vec![None; rules.bindings.len()],
            is_waiting: rules.starter.is_some(),
            is_paused: false,
            refusal: None,
            is_painted: false,
            strokes: Vec::new(),
            trails: Trails::default(),
            overlays: Vec::new(),
            view: Bounds::EMPTY,
        };
        round.paint();
        Ok(round)
    }

    pub fn record(&self) -> &Record {
        self.ongoing.record()
    }

    /// The name of the event that has ended the game.
    pub fn ending(&self) -> Option<String> {
        self.ongoing.stopped().map(String::from)
    }

    /// Says whether the key is one of the game's.
    pub fn press(&mut self, key: Key) -> Result<bool, Trouble> {
        let mut is_known = self.rules.starter.as_ref().is_some_and(|starter| starter.0 == key);
        self.is_waiting &= !is_known;
        for (index, binding) in self.rules.bindings.iter().enumerate().filter(|(_, binding)| binding.key == key) {
            is_known = true;
            if !self.is_paused && self.ending().is_none() {
                self.edit(&binding.press)?;
                self.holds[index] = binding.release.as_ref().map(|release| release.0);
                self.release(0.0)?;
            }
        }
        Ok(is_known)
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Trouble> {
        (self.refusal, self.is_painted) = (self.ongoing.edit(edit).err().map(|error| error.to_string()), false);
        self.ongoing.check().map_err(|error| Trouble::Run(error.to_string()))
    }

    /// Lets go of the buttons whose time is up once `elapsed` has passed.
    fn release(&mut self, elapsed: f64) -> Result<(), Trouble> {
        for (index, binding) in self.rules.bindings.iter().enumerate() {
            if let (Some(left), Some((_, release))) = (self.holds[index], &binding.release) {
                self.holds[index] = Some(left - elapsed).filter(|&left| left > 0.5 * elapsed);
                if self.holds[index].is_none() {
                    self.edit(release)?;
                }
            }
        }
        Ok(())
    }

    pub fn advance(&mut self, duration: f64) -> Result<(), Trouble> {
        if self.is_waiting || self.is_paused || self.ending().is_some() {
            return Ok(());
        }
        self.ongoing.advance(duration).map_err(|error| Trouble::Run(error.to_string()))?;
        self.trails.follow(self.ongoing.record());
        self.is_painted = false;
        self.release(duration)
    }

    /// Brings the picture up to date.
    pub fn paint(&mut self) {
        if std::mem::replace(&mut self.is_painted, true) {
            return;
        }
        let record = self.ongoing.record();
        let (t, variables) = (record.end_time(), record.end());
        let mut painter = Painter::new(record);
        self.strokes = painter.strokes(t);
        self.overlays = self.staging.paths(&self.params, t, variables);
        self.overlays.iter_mut().flatten().for_each(|point| *point = painter.flatten(*point));
        self.view = match self.staging.corners(&self.params, t, variables) {
            Some(corners) => Bounds(corners),
            None => {
                self.strokes.iter().fold(self.view, Bounds::with_stroke).with(self.overlays.iter().flatten().copied())
            }
        };
    }
}

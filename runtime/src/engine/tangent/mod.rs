//! The derivatives of a run by what it is given.
//!
//! A tracker follows the run and never acts on it. The directions go four at a time in *strands*, each a point of numbers
//! with slopes. Between instants the slopes obey the linearized motion. At an instant they pass through what the run has
//! done there, with the shift of its time.

mod checks;
mod differentiator;
mod guards;
mod history;
mod instant;
mod kinks;
mod margins;
mod mechanics;
mod point;
mod request;
mod slips;
mod steps;
mod strand;
mod trace;

pub use differentiator::{Differentiator, Quantity, When};
pub use history::History;
pub use instant::Scene;
pub use request::{Direction, JetKernels, Seed, Sensitivity};
pub use trace::{Act, Grip, Strike, Trace};

use super::contact::{Contact, Contacts};
use super::integrator::{Kind, Layout, Path, Taylor, order_for};
use super::journal::{FIRST_REVIEW, STRIDE, has_spare_memory};
use super::record::Record;
use super::search::Dip;
use super::world::World;
use super::{Settings, Start, Stop};
use crate::Method;
use crate::math::{larger, ln};
use crate::scalar::{Jet, SLOPES};
use crate::table::Input;
use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use history::{Flaw, Loss, Subject};
use instant::{Arrival, Causes, Last, shared_places};
use margins::Margins;
use mechanics::{Mechanics, Movable, Regime};
use point::{Constants, Point};
use steps::{Manner, Stepper};
use strand::{Strand, Stretch};

/// The slopes drift off the constraints as slowly as the state does, so they are put back only after so many steps.
const STEPS_PER_PROJECTION: usize = 16;

/// Unless a limit on steps is set, the slopes may take this much memory.
const MOST_BYTES: usize = 1 << 30;

/// An input and the rows of its table.
type Feed = (&'static Input, Arc<[(f64, f64)]>);

#[derive(Clone)]
pub struct Tracker {
    sensitivity: Sensitivity,
    is_one_sided: bool,
    params: Vec<f64>,
    feeds: Vec<Feed>,
    strands: Vec<Strand>,
    regime: Arc<Regime>,
    /// The contacts whose slip on a round cone has all but ended, with the direction that it had.
    ending_slips: Vec<Contact>,
    mechanics: Mechanics,
    stepper: Stepper,
    margins: Margins,
    is_stiff: bool,
    keeps_path: bool,
    most_bytes: usize,
    bytes_at_review: usize,
    /// How many more steps the strands may take, how many the run has taken, and the length of its last.
    budget: usize,
    steps: usize,
    last_length: f64,
    /// The time of the last instant at which anything happened.
    last_change: f64,
    /// The places of a point whose values are the run's.
    shared: Vec<usize>,
    arrival: Arrival,
    causes: Causes,
    last: Last,
    /// A point to try things on, and constants with no slopes for it.
    probe: Point,
    level: Constants,
    /// Room for the point before each act, and for other numbers.
    earlier: Vec<Point>,
    jets: Vec<Jet>,
    spare: [Vec<f64>; 2],
}

impl Tracker {
    /// The world is at the start, which has been checked and whose instant has yet to be settled.
    pub fn new(
        world: &World,
        start: &Start<'_>,
        until: f64,
        settings: &Settings,
        max_steps: usize,
    ) -> Result<Option<Box<Self>>, Stop> {
        let (system, table) = (&world.system, world.system.table);
        let Some(asked) = settings.sensitivity.as_ref().filter(|own| !own.directions.is_empty()) else {
            return Ok(None);
        };
        let sensitivity = asked.resolved(table)?;
        let strands: Vec<Strand> =
            sensitivity.directions.chunks(SLOPES).map(|own| Strand::new(world, start, &sensitivity, own)).collect();
        let probe = Point::new(system);
        let mut tracker = Box::new(Self {
            is_one_sided: sensitivity.is_one_sided,
            params: start.params.to_vec(),
            feeds: settings
                .tables
                .iter()
                .filter_map(|own| Some((table.input_named(&own.name)?, own.rows.clone())))
                .collect(),
            regime: Arc::default(),
            ending_slips: Vec::new(),
            mechanics: Mechanics::new(system, sensitivity.kernels),
            stepper: Stepper::new(table),
            margins: Margins::new(world, until - start.t),
            is_stiff: settings.method == Method::Implicit,
            keeps_path: settings.keeps_path,
            most_bytes: if settings.max_steps.is_some() { usize::MAX } else { MOST_BYTES },
            bytes_at_review: FIRST_REVIEW,
            budget: max_steps.saturating_mul(2 * strands.len()).saturating_add(1),
            steps: 0,
            last_length: 0.0,
            last_change: world.t,
            shared: shared_places(table, probe.values.len()),
            arrival: Arrival::default(),
            causes: Causes::default(),
            last: Last { t: world.t, subject: Subject::Start, shifts: vec![[0.0; SLOPES]; strands.len()], flaw: None },
            level: strands[0].track.constants.without_slopes(),
            earlier: Vec::new(),
            jets: Vec::new(),
            spare: Default::default(),
            sensitivity,
            strands,
            probe,
        });
        tracker.arrival.is_start = true;
        for index in (0..tracker.strands.len()).filter(|_| system.is_constrained()) {
            let (strand, movable) =
                (&mut tracker.strands[index], if tracker.is_one_sided { Movable::All } else { Movable::Guessed });
            strand.size_up(world, start.params);
            tracker.mechanics.assemble(&mut strand.point, &strand.track.constants, start.variables, Movable::Guessed);
            match movable {
                Movable::All => {
                    tracker.mechanics.assemble(&mut strand.point, &strand.track.constants, &world.y, movable)
                }
                Movable::Guessed => tracker.check_constraints(world, index),
            }
        }
        Ok(Some(tracker))
    }

    /// Whether no direction is left that has a derivative.
    #[inline]
    pub fn is_lost(&self) -> bool {
        self.strands.iter().all(Strand::is_lost)
    }

    fn lose_all(&mut self, flaw: Flaw) {
        let loss = Loss { t: self.arrival.t, event: self.arrival.first_entry, flaw };
        self.strands.iter_mut().for_each(|strand| strand.lose_all(&loss));
    }

    fn check_memory(&mut self) {
        let bytes: usize = self.strands.iter().map(|strand| strand.track.bytes()).sum();
        if bytes > self.most_bytes {
            self.lose_all(Flaw::Memory);
        } else if bytes > self.bytes_at_review {
            self.bytes_at_review = bytes + STRIDE;
            // Lists that are too short to grow ahead of need may all double at once.
            let doubling = bytes.min(self.strands.len() * STRIDE);
            if !(self.strands.iter_mut().all(|strand| strand.track.keep_ahead()) && has_spare_memory(bytes, doubling)) {
                self.lose_all(Flaw::NoMemory);
            }
        }
    }

    fn regime_of(&self, world: &World, contacts: &Contacts) -> Arc<Regime> {
        if self.regime.closed == contacts.closed() && self.regime.blend == world.system.blend {
            return self.regime.clone();
        }
        let n = world.system.table.coordinates;
        let gains = world.accuracy.accelerations.iter().map(|pull| pull * self.margins.span.min(1.0));
        let speed = world.accuracy.sizes[n..2 * n].iter().copied().chain(gains).fold(0.0, larger);
        Regime::of(&world.system, contacts, self.margins.slack() * speed).into()
    }

    /// Takes the run's values, which its projections have moved, in place of the strands' own.
    fn catch_up(&mut self, world: &World, contacts: &Contacts) {
        self.arrival.t = world.t;
        self.arrival.state.clear();
        self.arrival.state.extend_from_slice(&world.y);
        self.arrival.state.extend_from_slice(&world.system.held);
        for index in 0..self.strands.len() {
            let is_checked = !self.regime.closed.is_empty() && !self.strands[index].is_dormant;
            if is_checked && self.has_strayed(world, index, &world.y, self.last_length) {
                self.strands[index].lose_all(&Loss {
                    t: world.t - self.last_length,
                    event: self.arrival.first_entry,
                    flaw: Flaw::Undetermined,
                });
            }
            self.strands[index].point.t.value = world.t;
            self.strands[index].point.take_values(&self.shared, &self.arrival.state);
        }
        self.regime = self.regime_of(world, contacts);
        self.restore_ending_slips();
    }

    /// Gets ready for a step of the run. If that is to be a series, it is expanded here, once for the run and a strand.
    pub fn begin_step(&mut self, world: &World, contacts: &Contacts, record: &Record, taylor: Option<&mut Taylor>) {
        (self.arrival.first_entry, self.steps) = (record.entries().len(), self.steps + 1);
        self.catch_up(world, contacts);
        if self.steps.is_multiple_of(STEPS_PER_PROJECTION) {
            for strand in &mut self.strands {
                strand.size_up(world, &self.params);
                self.mechanics.project(&self.regime, &mut strand.point, [&strand.track.constants, &self.level]);
            }
            self.check_memory();
        }
        let (strand, series) = (&mut self.strands[0], &mut self.stepper.series);
        strand.expanded = None;
        let Some(taylor) = taylor.filter(|_| !strand.is_dormant && !strand.is_lost()) else { return };
        taylor.borrow_series(|order, unit, rows| {
            series.expand(
                &self.mechanics,
                strand.point.at(&strand.track.constants),
                strand.directions.len() == 1,
                order,
                unit,
            );
            series.write_values(Layout::of(world.system.table), rows);
            strand.expanded = Some(order as u8);
        });
    }

    /// Follows a step of the run up to a fraction of it. The world is still at its start.
    pub fn follow(
        &mut self,
        world: &World,
        contacts: &Contacts,
        record: &Record,
        (path, fraction): (&Path, f64),
        dips: &mut [Dip],
    ) {
        let until = if fraction == 1.0 { path.finish } else { path.time(fraction) };
        self.last_length = until - world.t;
        self.margins.span = larger(until - record.start_time(), path.length.min(contacts.duration));
        dips.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
        for dip in dips.iter().filter(|dip| dip.at < fraction || fraction == 1.0) {
            let Some(touch) = self.find_touch(world, contacts, path, dip) else { continue };
            self.advance(world, path, [touch.t, 0.0]);
            for index in 0..self.strands.len() {
                self.require_level(index, touch.guard, touch.band, Flaw::Graze(Subject::Event(touch.source)));
            }
        }
        self.advance(world, path, [until, fraction * path.length - (until - world.t)]);
        self.note_ending_slips(world, path, fraction);
        if !self.is_one_sided && until - world.t > self.margins.moment().min(0.5 * path.length) {
            self.check_resting_switches(world, world.t);
        }
    }

    fn advance(&mut self, world: &World, path: &Path, [until, lag]: [f64; 2]) {
        let table = world.system.table;
        let [manner, fallback] = match path.kind {
            _ if self.is_stiff => [Manner::Stiff; 2],
            Kind::Series(terms) if self.regime.is_free() => match table.expansion.and_then(|own| own.degree) {
                Some(degree) => [Manner::Series(degree.max(1) as u8); 2],
                None => {
                    let order = order_for(world.accuracy.tolerance) as u8;
                    // Each term is about a quarter of the one before, and less in a step that is cut short.
                    let share = (until - world.t) / path.length;
                    let needed = f64::from(order) * ln(0.25) / ln(0.25 * share);
                    [Manner::Series((needed as u8 + 2).max(4).min(order).min(terms + 1)), Manner::Series(order)]
                }
            },
            // Friction turns a slow slip on a round cone at a rate that has no bound.
            _ if self
                .regime
                .closed
                .iter()
                .any(|own| own.sliding().is_some() && self.mechanics.rows.components(own) == 2) =>
            {
                [Manner::Explicit, Manner::Stiff]
            }
            _ => [Manner::Explicit; 2],
        };
        let stretch = &Stretch {
            regime: &self.regime,
            path: &|t, y| _ = path.write((t - path.start) / path.length, y),
            sizes: &world.accuracy.sizes,
            keeps_path: self.keeps_path,
            event: self.arrival.first_entry,
            until,
            lag,
            manner,
            fallback,
        };
        self.strands
            .iter_mut()
            .for_each(|own| own.advance(stretch, &mut self.mechanics, &mut self.stepper, &mut self.budget));
    }

    pub fn finish(mut self, world: &World, contacts: &Contacts, has_failed: bool) -> History {
        if has_failed {
            self.arrival.t = world.t;
            self.lose_all(Flaw::Failure);
        } else if !self.is_lost() {
            self.catch_up(world, contacts);
        }
        let (mut tracks, mut losses) = (Vec::new(), Vec::new());
        for mut strand in self.strands {
            if !strand.is_lost()
                && strand.point.t.slopes == [0.0; SLOPES]
                && world.system.is_constrained()
                && self.last_change < world.t
            {
                self.mechanics.project(&self.regime, &mut strand.point, [&strand.track.constants, &self.level]);
            }
            strand.track.end = Some(strand.track.keep(&strand.point, &self.regime));
            tracks.push(strand.track);
            losses.extend(strand.losses);
        }
        History { sensitivity: self.sensitivity, tracks, losses }
    }
}

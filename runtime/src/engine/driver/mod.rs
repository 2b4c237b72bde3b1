//! The loop of a run: flow, find, jump.

mod cruising;
mod dead_ends;
mod instant;
mod limit;
mod ongoing;
mod pulses;
mod sprint;
mod tracking;
mod underway;
mod volleying;

pub use ongoing::{Ongoing, RESERVED_EVENTS};
pub use underway::Underway;

use super::agenda::Agenda;
use super::audit::Audit;
use super::changes::Changes;
use super::clock::rounding;
use super::contact::Contacts;
use super::crawl::Crawl;
use super::cruise::{Lookout, Ticker};
use super::field::Motion;
use super::handlers::Handlers;
use super::integrator::{Integrator, Kind, Path, Request, Special, Stall, Stepper, copy};
use super::journal::Journal;
use super::kernels::Kernels;
use super::noise::Noise;
use super::pause::Pause;
use super::record::Source;
use super::search::{Crossing, Search, Trigger};
use super::sliding::Sliding;
use super::switches::{Edge, Switches, Trends};
use super::system::System;
use super::tangent::Tracker;
use super::world::World;
use super::{Outcome, Settings, Start, Stop, constraints, diagnose, vet};
use crate::Cause;
use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use dead_ends::exhausted;
use pulses::Pulses;

/// The event search may use this many windows for each step that the run may take.
const WINDOWS_PER_STEP: usize = 10;

/// The variables that a model starts from with these params.
pub fn start_values(kernels: Kernels, params: &[f64]) -> Vec<f64> {
    System::new(kernels, params).start_values()
}

/// Runs a model up to the time `until`.
pub fn simulate(start: &Start<'_>, until: f64, settings: &Settings) -> Outcome {
    match Driver::begin(start, until, settings) {
        Ok(mut driver) => {
            let stop = driver.run(until).err();
            driver.into_outcome(stop)
        }
        Err(outcome) => *outcome,
    }
}

#[derive(Clone)]
struct Driver {
    world: World,
    journal: Journal,
    contacts: Contacts,
    switches: Switches,
    sliding: Sliding,
    trends: Trends,
    handlers: Handlers,
    agenda: Agenda,
    changes: Changes,
    search: Search,
    noise: Noise,
    /// What looks for them, if the flow can have any.
    pulses: Option<Box<Pulses>>,
    integrator: Stepper,
    /// The method that takes the steps in its place, if one was chosen.
    special: Option<Special>,
    path: Path,
    /// What a cruise needs, if the model can have any.
    lookout: Option<Box<Lookout>>,
    tickers: Vec<Ticker>,
    volley_pause: Pause,
    start_time: f64,
    /// Whether the run is advanced in pieces.
    is_live: bool,
    /// The events that end the run, and the one that has.
    stops: Vec<Source>,
    ending: Option<Source>,
    /// Whether a clock has ticked since the last step.
    has_ticked: bool,
    /// The moving variables and then the integrals that start each step at zero, with the error allowed in each.
    state: Vec<f64>,
    scales: Vec<f64>,
    slack: Vec<f64>,
    audit: Audit,
    /// What carries the derivatives along, if any are asked for.
    tracker: Option<Box<Tracker>>,
}

/// A whole run, or one piece of a live one.
#[derive(Default)]
struct Lap {
    until: f64,
    /// A time this close to that is the same.
    rounding: f64,
    steps: usize,
    /// How many steps in a row have been cut at their start.
    idle: usize,
    is_retaken: bool,
    crawl: Crawl,
}

impl Driver {
    /// Checks the start, and settles its instant.
    fn begin(start: &Start<'_>, until: f64, settings: &Settings) -> Result<Self, Box<Outcome>> {
        let (mut system, mut variables) = (System::new(start.kernels, start.params), Cow::Borrowed(start.variables));
        let assembly = match system.is_constrained() {
            true => constraints::assemble(&mut system, start.t, variables.to_mut(), settings.tolerance),
            false => Ok(()),
        };
        let mut world = World::new(system, start.t, &variables, settings.tolerance);
        let (mut journal, handlers) = (Journal::new(&world, settings), Handlers::new(&world, settings));
        let checked = vet::vet(&mut world, start.params, &variables, until, settings, assembly).and_then(|()| {
            let agenda = Agenda::new(&world, settings)?;
            agenda.check_periods(&handlers, start.t, until)?;
            let stops = vet::stops(&world.system, &settings.stop_at)?;
            Ok((agenda, stops, Tracker::new(&world, start, until, settings, journal.max_steps)?))
        });
        let (agenda, stops, tracker) = match checked {
            Ok(checked) => checked,
            Err(stop) => {
                journal.finish(&world);
                return Err(Outcome { record: journal.record, stop: Some(stop), refused: true }.into());
            }
        };
        let mut contacts = Contacts::new(&world.system, &world.system.start_values());
        contacts.duration = until - start.t;
        let mut driver = Self {
            switches: Switches::new(&world.system),
            sliding: Sliding::default(),
            trends: Trends::new(&world, &contacts),
            changes: Changes::default(),
            search: Search::new(tracker.is_some()),
            noise: Noise::new(&world),
            pulses: Pulses::new(&world.system, settings.method),
            integrator: Stepper::new(&world.system, settings.method, settings.tolerance),
            special: Special::new(&world, settings),
            path: Path::default(),
            lookout: start.kernels.sail.map(|_| Lookout::new(&world.system).into()),
            tickers: Vec::new(),
            volley_pause: Pause::default(),
            start_time: start.t,
            is_live: false,
            ending: None,
            has_ticked: false,
            state: Vec::new(),
            scales: Vec::new(),
            slack: Vec::new(),
            audit: Audit::new(&mut world),
            world,
            journal,
            contacts,
            handlers,
            agenda,
            stops,
            tracker,
        };
        match driver.tracked(None, Self::resolve_start) {
            Ok(()) => Ok(driver),
            Err(stop) => Err(driver.into_outcome(Some(stop)).into()),
        }
    }

    fn into_outcome(mut self, stop: Option<Stop>) -> Outcome {
        let refused = !self.journal.has_begun() && stop.as_ref().is_some_and(|stop| stop.cause == Cause::Overlap);
        if !self.journal.keeps_steps {
            self.journal.hold_now(&self.world, self.contacts.lasting());
        }
        self.journal.finish(&self.world);
        let history = self.tracker.map(|tracker| tracker.finish(&self.world, &self.contacts, stop.is_some()));
        self.journal.record.derivatives = history.map(Into::into);
        Outcome { record: self.journal.record, stop, refused }
    }

    fn run(&mut self, until: f64) -> Result<(), Stop> {
        let lap = &mut self.begin_lap(until);
        while self.goes_on(lap) {
            self.turn(lap)?;
        }
        Ok(())
    }

    fn begin_lap(&mut self, until: f64) -> Lap {
        (self.contacts.duration, self.journal.horizon) = (until - self.start_time, until);
        self.journal.allow_fixed_steps(until - self.world.t);
        self.search.allow(self.journal.max_steps.max(1_000_000).saturating_mul(WINDOWS_PER_STEP));
        Lap { until, rounding: rounding(until, self.start_time), ..Lap::default() }
    }

    #[inline]
    fn goes_on(&self, lap: &Lap) -> bool {
        self.world.t < lap.until && self.ending.is_none()
    }

    /// Takes one step, and settles the instant that it reaches.
    fn turn(&mut self, lap: &mut Lap) -> Result<(), Stop> {
        let table = self.world.system.table;
        if lap.steps >= self.journal.max_steps {
            return Err(self.step_limit());
        }
        lap.crawl
            .check(table, [self.world.t, lap.until], [lap.steps, self.journal.max_steps])
            .map_err(|stop| self.crawling(stop))?;
        lap.steps += 1;
        let appointment = self.agenda.next(&self.handlers);
        let is_appointed = appointment <= lap.until + lap.rounding;
        let is_last = appointment >= lap.until - lap.rounding;
        // An appointment that is only rounding away from the end is at the end. A live run takes on its time.
        if is_appointed && is_last && self.is_live {
            lap.until = appointment;
        }
        let end = if is_last { lap.until } else { appointment };
        self.begin_tracked_step();
        let stall = self.integrate(end, is_appointed || self.is_live).err();
        if stall.is_none() && self.has_missed_pulse() {
            self.integrator.restart(0.0);
            return Ok(());
        }
        let crossing = self.find_crossing(stall)?;
        let fraction = crossing.map_or(1.0, |crossing| crossing.at);
        if let Some(Crossing { trigger: Trigger::Crowd, .. }) = crossing {
            self.integrator.restart(0.0);
            return Ok(());
        }
        // A step that ends where the drift began has its cause in view. If it drifts too, it is cut and projected.
        lap.is_retaken = !lap.is_retaken && matches!(crossing, Some(Crossing { trigger: Trigger::Drift(_), .. }));
        if lap.is_retaken {
            self.integrator.restart(0.25 * fraction);
            return Ok(());
        }
        lap.idle = if fraction > 0.0 { 0 } else { lap.idle + 1 };
        if fraction > 0.0 {
            self.track_step(fraction);
            self.advance(fraction)?;
        }
        if let Some(crossing) = crossing {
            if lap.idle > 100 + 10 * table.gauges.len() {
                return Err(self.stuck(crossing));
            }
            self.tracked(Some(crossing), |driver| driver.resolve(Some(crossing)))?;
            self.integrator.restart(fraction);
            self.volley(lap, fraction * self.path.length)?;
        } else if self.world.t == end && (is_appointed || !table.comparisons.is_empty()) {
            if !is_last && self.may_cruise() {
                self.cruise(lap);
            }
            self.switches.edge = (is_last && !self.is_live).then_some(Edge::End);
            self.tracked(None, |driver| driver.resolve(None))?;
            self.integrator.restart(1.0);
        } else if self.is_held() || self.world.system.is_constrained() {
            self.integrator.restart(1.0);
        }
        self.audit.check(&mut self.world, &mut self.contacts, &self.journal.totals)
    }

    /// Whether a gap is held shut or the motion slides.
    #[inline]
    fn is_held(&self) -> bool {
        !(self.contacts.closed().is_empty() && self.world.system.blend.is_empty())
    }

    /// Finds what ends the step early, or what follows if it has stalled.
    fn find_crossing(&mut self, stall: Option<Stall>) -> Result<Option<Crossing>, Stop> {
        let Self { world, path, contacts, switches, sliding, search, .. } = self;
        match stall {
            None => {
                let mut crossing = search.first_crossing(world, path, contacts, switches).map_err(exhausted)?;
                if !world.system.blend.is_empty() {
                    let limit = crossing.map_or(1.0, |crossing| crossing.at);
                    crossing = sliding.first_change_of_reader(&world.system, path, limit).or(crossing);
                }
                Ok(crossing.map(|crossing| switches.clear_of_guard(world, path, crossing)))
            }
            Some(Stall::NotFinite { t, y }) => {
                let crossing = Switches::guard_passed(&world.system, t, &y)
                    .filter(|_| y[..world.y.len()] != world.y || t > world.t);
                path.stand_still(&world.y);
                crossing.map(Some).ok_or_else(|| diagnose::not_finite(&world.system, t, &y, None))
            }
            Some(Stall::TooFast { variable }) => self.sprint(variable).map(Some),
            Some(Stall::TooLong { step }) => Err(diagnose::too_long(step)),
        }
    }

    /// Takes a step into `path`.
    fn integrate(&mut self, until: f64, is_paced: bool) -> Result<(), Stall> {
        let (t, moving, tolerance) = (self.world.t, self.world.y.len(), self.world.accuracy.tolerance);
        copy(&mut self.state, &self.world.y);
        self.world.accuracy.write_scales(&mut self.scales);
        if self.state.len() > moving {
            self.state[moving..].fill(0.0);
            let energies = moving..Contacts::first_impulse(&self.world.system).min(self.state.len());
            self.scales[energies].fill(self.audit.scale(&self.journal.totals));
        }
        if !self.contacts.closed().is_empty() {
            self.contacts.begin_step(&self.world, &mut self.state, &mut self.scales, &mut self.slack);
        }
        if !self.world.system.blend.is_empty() {
            let (first, booked) = (self.contacts.integrated(&self.world.system), self.journal.totals.net());
            if self.contacts.closed().is_empty() {
                self.slack.fill(0.0);
            }
            self.sliding.begin_step(&mut self.world, booked, first, &mut self.scales, &mut self.slack);
        }
        let positions = self.world.system.table.coordinates;
        let is_driven = self.pulses.as_mut().is_some_and(|own| own.find_drive(&self.world));
        let request = Request {
            t,
            y: &self.state,
            until,
            is_paced: is_paced && !self.is_held(),
            is_dense: is_driven || !self.world.system.table.gauges.is_empty() || self.journal.is_dense(),
            tolerance,
            scales: &self.scales,
            slack: &self.slack,
            positions,
            free: (!self.is_held()).then_some(&self.world.system),
        };
        let field = &mut Motion {
            world: &self.world,
            contacts: &mut self.contacts,
            sliding: &mut self.sliding,
            noise: &mut self.noise,
        };
        if let Some(special) = &mut self.special {
            return special.step(&mut self.integrator, field, &request, &mut self.path);
        }
        self.integrator.step(field, &request, &mut self.path)
    }

    /// Moves the present along the step.
    fn advance(&mut self, fraction: f64) -> Result<(), Stop> {
        let (is_held, world) = (self.is_held(), &mut self.world);
        world.t = self.path.write(fraction, &mut self.state);
        let (y, energies) = self.state[..self.state.len() - world.system.blend.slides.len()].split_at(world.y.len());
        copy(&mut world.y, y);
        self.journal.add_step(&self.path, core::mem::take(&mut self.has_ticked), is_held, energies);
        world.accuracy.see(y);
        if world.system.is_constrained() {
            world.end_drift(fraction * self.path.length)?;
            self.journal.hold(world, self.contacts.lasting());
        }
        // The rest sizes the bands of the surfaces, and a short step far from them all adds nothing to that.
        if self.search.is_remote && (self.integrator.was_brief || self.path.kind == Kind::Brief) {
            return Ok(());
        }
        if !world.system.table.gauges.is_empty() {
            world.accuracy.see_midway(&self.path, fraction);
            self.switches.follow(world, &self.path, fraction);
        }
        if !self.contacts.closed().is_empty() {
            self.contacts.project(world, fraction * self.path.length);
            self.contacts.share_rounding(world);
        } else if !world.system.barriers.is_empty() {
            world.accuracy.see_flight(&self.path);
        }
        if !world.system.blend.is_empty() {
            let Self { switches, contacts, journal, sliding, path, .. } = self;
            sliding.end_step(world, switches, contacts, journal, fraction * path.length)?;
        }
        Ok(())
    }
}

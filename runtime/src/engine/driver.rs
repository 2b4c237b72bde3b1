//! The loop of a run: flow, find, jump.

use super::audit::Audit;
use super::contact::Contacts;
use super::field::Motion;
use super::integrator::{Dop853, Integrator, Path, Request, Stall, copy};
use super::journal::Journal;
use super::kernels::Kernels;
use super::noise::Noise;
use super::search::{Crossing, Exhausted, Search, Trigger};
use super::switches::Switches;
use super::system::System;
use super::world::World;
use super::{Outcome, Settings, Stop, diagnose, vet::vet};
use crate::Cause;
use alloc::{format, string::String, vec::Vec};

/// The event search may use this many windows for each step that the run may take.
const WINDOWS_PER_STEP: usize = 10;

/// The variables that a model starts from with these params.
pub fn start_values(kernels: Kernels, params: &[f64]) -> Vec<f64> {
    System::new(kernels, params).start_values()
}

/// Runs a model from time `t` to `until`.
pub fn simulate(
    kernels: Kernels,
    params: &[f64],
    t: f64,
    variables: &[f64],
    until: f64,
    settings: &Settings,
) -> Outcome {
    let mut world = World::new(System::new(kernels, params), t, variables, settings.tolerance);
    let journal = Journal::new(&world, settings);
    if let Err(stop) = vet(&mut world, params, variables, until, settings) {
        return Outcome { record: journal.finish(&world), stop: Some(stop), refused: true };
    }
    let mut driver = Driver::new(world, journal, until);
    let stop = driver.run().err();
    let refused = !driver.journal.has_begun() && stop.as_ref().is_some_and(|stop| stop.cause == Cause::Overlap);
    Outcome { record: driver.journal.finish(&driver.world), stop, refused }
}

struct Driver<I> {
    world: World,
    journal: Journal,
    contacts: Contacts,
    switches: Switches,
    search: Search,
    noise: Noise,
    integrator: I,
    path: Path,
    until: f64,
    /// The moving variables and then the integrals that start each step at zero, with the error allowed in each.
    state: Vec<f64>,
    scales: Vec<f64>,
    slack: Vec<f64>,
    audit: Audit,
}

impl Driver<Dop853> {
    fn new(mut world: World, journal: Journal, until: f64) -> Self {
        Self {
            contacts: Contacts::new(&world.system, &world.system.start_values(), until - world.t),
            switches: Switches::new(&world.system),
            search: Search::new(journal.max_steps.max(1_000_000).saturating_mul(WINDOWS_PER_STEP)),
            noise: Noise::new(&world),
            integrator: Dop853::default(),
            path: Path::default(),
            state: Vec::new(),
            scales: Vec::new(),
            slack: Vec::new(),
            audit: Audit::new(&mut world),
            world,
            journal,
            until,
        }
    }
}

impl<I: Integrator> Driver<I> {
    fn run(&mut self) -> Result<(), Stop> {
        self.resolve(None)?;
        let most_idle = 100 + 10 * self.world.system.table.gauges.len();
        let (mut steps, mut idle, mut is_retaken) = (0, 0, false);
        while self.world.t < self.until {
            if steps == self.journal.max_steps {
                return Err(self.step_limit());
            }
            steps += 1;
            let crossing = self.step()?;
            let fraction = crossing.map_or(1.0, |crossing| crossing.at);
            // A step that ends where the drift began has its cause in view. If it drifts too, it is cut and projected.
            is_retaken = !is_retaken && matches!(crossing, Some(Crossing { trigger: Trigger::Drift(_), .. }));
            if is_retaken {
                self.integrator.restart(0.25 * fraction);
                continue;
            }
            idle = if fraction > 0.0 { 0 } else { idle + 1 };
            if fraction > 0.0 {
                self.advance(fraction);
            }
            if let Some(crossing) = crossing {
                if idle > most_idle {
                    let name = self.name(crossing.trigger);
                    return Err(Stop::new(
                        Cause::Jammed,
                        format!("no motion goes on from `{name}`, which is crossed again at once"),
                    ));
                }
                self.resolve(Some(crossing))?;
                self.integrator.restart(fraction);
            } else if !self.contacts.closed().is_empty() {
                self.integrator.restart(1.0);
            }
            self.audit.check(&mut self.world, &mut self.contacts, &self.journal.totals)?;
        }
        Ok(())
    }

    /// Takes a step into `path`, and finds what ends it early.
    fn step(&mut self) -> Result<Option<Crossing>, Stop> {
        let stall = self.integrate().err();
        let Self { world, path, contacts, switches, search, .. } = self;
        match stall {
            None => {
                let crossing = search.first_crossing(world, path, contacts, switches).map_err(exhausted)?;
                Ok(crossing.map(|crossing| switches.clear_of_guard(world, path, crossing)))
            }
            Some(Stall::NotFinite { t, y }) => {
                let crossing = Switches::guard_passed(&world.system, t, &y)
                    .filter(|_| y[..world.y.len()] != world.y || t > world.t);
                path.stand_still(&world.y);
                crossing.map(Some).ok_or_else(|| diagnose::not_finite(&world.system, t, &y, None))
            }
            Some(Stall::TooFast { variable }) => Err(diagnose::too_fast(&world.system, world.t, &world.y, variable)),
        }
    }

    fn integrate(&mut self) -> Result<(), Stall> {
        let (t, moving, tolerance) = (self.world.t, self.world.y.len(), self.world.accuracy.tolerance);
        copy(&mut self.state, &self.world.y);
        self.world.accuracy.write_scales(&mut self.scales);
        if self.state.len() > moving {
            self.state[moving..].fill(0.0);
            let energies = moving..Contacts::first_impulse(&self.world.system).min(self.state.len());
            self.scales[energies].fill(self.audit.scale(&self.journal.totals));
        }
        if !self.contacts.closed().is_empty() {
            self.contacts.write_slack(&self.world, &mut self.slack);
        }
        let positions = self.world.system.table.coordinates;
        let request = Request {
            t,
            y: &self.state,
            until: self.until,
            tolerance,
            scales: &self.scales,
            slack: &self.slack,
            positions,
        };
        let field = &mut Motion { world: &self.world, contacts: &mut self.contacts, noise: &mut self.noise };
        self.integrator.step(field, &request, &mut self.path)
    }

    /// Moves the present along the step.
    fn advance(&mut self, fraction: f64) {
        let world = &mut self.world;
        world.t = self.path.write(fraction, &mut self.state);
        let (y, energies) = self.state.split_at(world.y.len());
        copy(&mut world.y, y);
        self.journal.add_step(&self.path, energies);
        world.accuracy.see(y);
        if !world.system.table.gauges.is_empty() {
            world.accuracy.see_midway(&self.path, fraction);
            self.switches.follow(world, &self.path, fraction);
        }
        if !self.contacts.closed().is_empty() {
            self.contacts.project(world);
        } else if !world.system.barriers.is_empty() {
            world.accuracy.see_flight(&self.path);
        }
    }

    /// Settles one instant: switches, then impacts, and again while each moves the other.
    fn resolve(&mut self, crossing: Option<Crossing>) -> Result<(), Stop> {
        if let Some(Crossing { trigger: trigger @ Trigger::Undefined(_), .. }) = crossing {
            return Err(Stop::new(Cause::NotFinite, format!("`{}` is not a number", self.name(trigger))));
        }
        let Self { world, journal, contacts, switches, path, .. } = self;
        let has_switched = switches.settle(world, crossing.map(|crossing| (&*path, crossing)), journal)?;
        let mut has_jumped = has_switched || crossing.is_none();
        // Each turn logs an impact, so the limit on events bounds this.
        while contacts.resolve(world, has_jumped, journal)? && switches.settle(world, None, journal)? {
            has_jumped = true;
        }
        journal.hold(world, contacts.lasting());

        let (closed, first_impulse) = (contacts.closed().len(), Contacts::first_impulse(&world.system));
        let length = if closed == 0 { world.system.flow_length() } else { first_impulse + closed };
        for buffer in [&mut self.state, &mut self.scales, &mut self.slack] {
            buffer.resize(length, 0.0);
        }
        self.slack.fill(0.0);
        Ok(())
    }

    fn name(&self, trigger: Trigger) -> String {
        let table = self.world.system.table;
        match trigger {
            Trigger::Barrier(barrier) | Trigger::Drift(barrier) => self.world.system.barrier_name(barrier).into(),
            Trigger::Switch { switch, .. } => table.switches[switch].name.into(),
            Trigger::Undefined(gauge) if gauge < table.switch_gauge(0) => table.surfaces[gauge].name.into(),
            Trigger::Undefined(gauge) if gauge < table.body_gauge(0) => {
                table.switches[gauge - table.switch_gauge(0)].name.into()
            }
            Trigger::Undefined(gauge) => format!("{}.frame", table.bodies[(gauge - table.body_gauge(0)) / 3].name),
        }
    }

    fn step_limit(&self) -> Stop {
        let (limit, length) = (self.journal.max_steps, diagnose::Rounded(self.path.length));
        Stop::new(
            Cause::StepLimit,
            format!("more than {limit} steps, the last {length} long; `max_steps` raises the limit"),
        )
    }
}

fn exhausted(_: Exhausted) -> Stop {
    Stop::new(
        Cause::StepLimit,
        "a surface varies so fast that the search for its crossings has reached its limit; `max_steps` raises it",
    )
}

//! Which of a model's `when`, `on` and `every` statements are due, and what their bodies do.

mod dice;
mod pace;

pub use dice::Dice;

use super::changes::Changes;
use super::clock::Clock;
use super::cruise::Ticker;
use super::record::{Entry, Record, Source};
use super::switches::Switches;
use super::tangent::Trace;
use super::world::World;
use super::{Settings, Stop, diagnose};
use crate::kernel::Inputs;
use crate::table::{Cue, Table};
use crate::{Cause, EventKind};
use alloc::{format, string::String, vec, vec::Vec};
use pace::Pace;

/// A handler that is to run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    pub handler: usize,
    /// For `on impact`, the moment before the impact map.
    moment: usize,
}

#[derive(Clone)]
struct Watch {
    /// Whether its mode and its `if`s held at the last reading, and whether its condition did.
    is_active: bool,
    holds: bool,
    dice: Dice,
    pace: Pace,
    /// The latest round in which it ran.
    round: u64,
}

#[derive(Clone)]
pub struct Handlers {
    table: &'static Table,
    watches: Vec<Watch>,
    /// Each `every` and its clock.
    clocks: Vec<(usize, Clock)>,
    is_resumed: bool,
    /// What is left of this round, last first, and what has become due for the next.
    this_round: Vec<Due>,
    next_round: Vec<Due>,
    rounds: u64,
    /// When the motion last got clear of the surface that an event had left it on, if it has failed to since.
    stalled_since: Option<f64>,
    conditions: Vec<f64>,
    arguments: Vec<f64>,
    results: Vec<f64>,
}

impl Handlers {
    pub fn new(world: &World, settings: &Settings) -> Self {
        let (system, table) = (&world.system, world.system.table);
        let clocked = (0..table.handlers.len()).filter(|&handler| table.handlers[handler].is_clocked());
        let periods = system.collect(system.kernels.periods, 0.0, &[], clocked.clone().count());
        let mut dice = Dice::new(settings.seed);
        let clock = |period: f64| {
            let mut clock = Clock::new(settings.resumes.unwrap_or(world.t), period);
            if settings.resumes.is_some() {
                clock.ticks_at(world.t);
            }
            clock
        };
        let watches = table.handlers.iter().map(|handler| Watch {
            is_active: false,
            holds: false,
            dice: if handler.draws.is_empty() { dice.clone() } else { dice.split() },
            pace: Pace::default(),
            round: 0,
        });
        Self {
            table,
            watches: watches.collect(),
            clocks: clocked.zip(periods.into_iter().map(clock)).collect(),
            is_resumed: settings.resumes.is_some(),
            this_round: Vec::new(),
            next_round: Vec::new(),
            rounds: 0,
            stalled_since: None,
            conditions: vec![0.0; 2 * table.handlers.len()],
            arguments: Vec::new(),
            results: vec![0.0; table.handlers.iter().map(|own| 1 + own.assigns.len()).max().unwrap_or(0)],
        }
    }

    /// Makes room for a round with this many impacts to answer.
    pub fn reserve(&mut self, impacts: usize) {
        self.this_round.reserve(self.watches.len() + impacts);
        self.next_round.reserve(self.watches.len() + impacts);
        let arguments =
            self.table.handlers.iter().map(|own| own.comparisons.len() + own.draws.len() + own.recalls.len());
        self.arguments.reserve(arguments.max().unwrap_or(0));
    }

    /// Each clock's name and period.
    pub fn periods(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.clocks.iter().map(|(handler, clock)| (self.table.handlers[*handler].name, clock.period))
    }

    /// The next tick of any clock that is active.
    #[inline]
    pub fn next_tick(&self) -> f64 {
        let active = self.clocks.iter().filter(|(handler, _)| self.watches[*handler].is_active);
        active.fold(f64::INFINITY, |first, (_, clock)| if clock.next < first { clock.next } else { first })
    }

    /// Copies each clock out, with its dice.
    pub fn lend_tickers(&self, tickers: &mut Vec<Ticker>) {
        tickers.clear();
        tickers.extend(self.clocks.iter().map(|&(handler, clock)| {
            let Watch { dice, is_active, .. } = &self.watches[handler];
            Ticker { clock, dice: dice.clone(), is_active: *is_active }
        }));
    }

    pub fn return_tickers(&mut self, tickers: &[Ticker]) {
        for ((handler, clock), ticker) in self.clocks.iter_mut().zip(tickers) {
            (*clock, self.watches[*handler].dice) = (ticker.clock, ticker.dice.clone());
        }
    }

    /// Reads the conditions at the start, where none has turned true. `on start` becomes due if the time is 0.
    pub fn begin(&mut self, world: &World) {
        self.read(world, false);
        self.next_round.clear();
        if world.t == 0.0 {
            self.call(|cue, watch| cue == Cue::Start && watch.is_active);
        }
    }

    /// Makes due each `when` that holds already.
    pub fn call_whens(&mut self) {
        self.call(|cue, watch| cue == Cue::When && watch.is_active && watch.holds);
    }

    fn call(&mut self, is_called: impl Fn(Cue, &Watch) -> bool) {
        for handler in 0..self.watches.len() {
            if !self.is_resumed && is_called(self.table.handlers[handler].cue, &self.watches[handler]) {
                self.make_due(handler);
            }
        }
    }

    fn make_due(&mut self, handler: usize) {
        let due = Due { handler, moment: 0 };
        if !self.this_round.contains(&due) && !self.next_round.contains(&due) {
            self.next_round.push(due);
        }
    }

    /// Notes the conditions that have turned true. If an event `has_run`, it may also have put some handlers out of force.
    pub fn read(&mut self, world: &World, has_run: bool) {
        (world.system.kernels.conditions)(&world.system.inputs(world.t, &world.y), &mut self.conditions);
        for handler in 0..self.watches.len() {
            let [is_active, holds] = [0, 1].map(|half| self.conditions[2 * handler + half] > 0.5);
            let watch = &mut self.watches[handler];
            let (was_active, held) = (watch.is_active, watch.holds);
            (watch.is_active, watch.holds) = (is_active, holds);
            match self.table.handlers[handler].cue {
                _ if has_run && was_active && !is_active => {
                    self.this_round.retain(|due| due.handler != handler);
                    self.next_round.retain(|due| due.handler != handler);
                }
                Cue::On if is_active && holds && was_active && !held => self.make_due(handler),
                Cue::When if is_active && holds && !(was_active && held) => self.make_due(handler),
                _ => {}
            }
        }
    }

    /// Makes due each active clock that ticks now, and says whether there was any.
    #[inline]
    pub fn read_clocks(&mut self, t: f64) -> bool {
        let count = self.next_round.len();
        for (handler, clock) in &mut self.clocks {
            if clock.ticks_at(t) && self.watches[*handler].is_active {
                self.next_round.push(Due { handler: *handler, moment: 0 });
            }
        }
        self.next_round.len() > count
    }

    /// Makes each `on impact` due once for each of its impacts among these entries.
    pub fn read_impacts(&mut self, entries: &[Entry]) {
        for (handler, watch) in self.watches.iter_mut().enumerate() {
            // Whatever impacts speed up, their accumulation has lasting contact as its continuation.
            watch.pace.interrupt();
            let Cue::Impact { surfaces, pairs } = self.table.handlers[handler].cue else { continue };
            let is_own = |entry: &&Entry| match entry.source {
                _ if entry.kind != EventKind::Impact || !watch.is_active => false,
                Source::Surface(surface) => surfaces.contains(&surface),
                Source::Pair(pair) => pairs.contains(&pair),
                _ => false,
            };
            self.next_round.extend(entries.iter().filter(is_own).map(|entry| Due { handler, moment: entry.before }));
        }
    }

    /// Begins a round with all that are due, in the order written. Says whether there is any.
    #[inline]
    pub fn begin_round(&mut self) -> bool {
        core::mem::swap(&mut self.this_round, &mut self.next_round);
        self.this_round.sort_unstable_by(|a, b| b.cmp(a));
        self.rounds += 1;
        !self.this_round.is_empty()
    }

    #[inline]
    pub fn next_of_round(&mut self) -> Option<Due> {
        self.this_round.pop()
    }

    /// Works out what a body changes, and says whether it stops the run. `side` gives the value of a comparison.
    #[inline]
    pub fn run(
        &mut self,
        Due { handler: index, moment }: Due,
        world: &mut World,
        record: &Record,
        mut side: impl FnMut(&mut World, usize) -> f64,
        changes: &mut Changes,
    ) -> Result<bool, Stop> {
        let (handler, watch, arguments) = (&self.table.handlers[index], &mut self.watches[index], &mut self.arguments);
        watch.round = self.rounds;
        arguments.clear();
        handler.comparisons.iter().for_each(|&comparison| arguments.push(side(world, comparison)));
        handler.draws.iter().for_each(|&draw| arguments.push(watch.dice.draw(draw)));
        handler.recalls.iter().for_each(|&variable| arguments.push(record.moment(moment)[variable]));
        let inputs = Inputs { extra: arguments, group: index, ..world.system.inputs(world.t, &world.y) };
        (world.system.kernels.bodies)(&inputs, &mut self.results);
        changes.clear();
        handler
            .assigns
            .iter()
            .zip(&self.results[1..])
            .for_each(|(&variable, &value)| changes.set(world, variable, value));
        if let Some((name, value)) = changes.first_lost(self.table) {
            return Err(Stop::new(Cause::NotFinite, format!("the event `{}` sets `{name}` to {value}", handler.name)));
        }
        Ok(self.results[0] > 0.5)
    }

    /// Notes the body that has just been worked out.
    pub fn trace(&self, Due { handler, moment }: Due, world: &World, trace: &mut Trace) {
        trace.note_body(world, handler, &self.arguments, moment);
    }

    /// Notes that a handler runs now, and refuses it if its times converge. `is_crossing` says that the motion led here.
    pub fn check_pace(&mut self, handler: usize, world: &World, is_crossing: bool) -> Result<(), Stop> {
        let pace = &mut self.watches[handler].pace;
        if !is_crossing {
            pace.interrupt();
        }
        let since = pace.converges_at(world.t, world.accuracy.attainable());
        since.map_or(Ok(()), |since| Err(self.accumulation(since)))
    }

    /// Refuses to run a handler twice in a row of rebounds that were too weak to tell. `rebound` is when the latest began.
    pub fn check_rebound(&mut self, rebound: Option<f64>) -> Result<(), Stop> {
        self.stalled_since = rebound.map(|latest| self.stalled_since.unwrap_or(latest));
        let repeats = |&since: &f64| self.next_round.iter().any(|due| self.watches[due.handler].pace.last >= since);
        self.stalled_since.filter(repeats).map_or(Ok(()), |since| Err(self.accumulation(since)))
    }

    /// Refuses a handler that is due again only because a sentinel has not got clear of where the handler left it.
    pub fn check_return(&mut self, world: &mut World, switches: &Switches) -> Result<(), Stop> {
        for switch in self.table.comparisons.iter().filter_map(|comparison| comparison.sentinel) {
            let Some(since) = switches.failed_rebound(switch).filter(|&since| since < world.t) else { continue };
            let (slot, system) = (self.table.first_switch + switch, &mut world.system);
            system.held[slot] *= -1.0;
            (system.kernels.conditions)(&system.inputs(world.t, &world.y), &mut self.conditions);
            system.held[slot] *= -1.0;
            let hangs_on_it = |handler: usize| self.conditions[2 * handler..][..2].iter().any(|&truth| truth < 0.5);
            if self
                .next_round
                .iter()
                .any(|due| self.watches[due.handler].pace.last == since && hangs_on_it(due.handler))
            {
                return Err(self.accumulation(since));
            }
        }
        Ok(())
    }

    /// Whether any event but a tick has run at this time.
    pub fn has_run_at(&self, t: f64) -> bool {
        self.watches.iter().any(|watch| watch.pace.last == t)
    }

    #[cold]
    pub fn accumulation(&self, since: f64) -> Stop {
        let names = self.names(|watch| watch.pace.last >= since);
        let fix = "say what follows, as with a mode for rest, or write a bounce as an `impact`";
        Stop::new(
            Cause::Accumulation,
            format!("events at {names} come ever faster, and nothing goes on from there; {fix}"),
        )
    }

    /// Names the handlers of the last so many rounds.
    #[cold]
    pub fn endless_loop(&self, rounds: u64) -> Stop {
        let names = self.names(|watch| watch.round + rounds > self.rounds);
        Stop::new(Cause::EventLoop, format!("a loop of events never leaves this instant: {names}"))
    }

    fn names(&self, is_named: impl Fn(&Watch) -> bool) -> String {
        let named = self.table.handlers.iter().zip(&self.watches).filter(|(_, watch)| is_named(watch));
        let mut names: Vec<&str> = named.map(|(handler, _)| handler.name).collect();
        names.dedup();
        diagnose::list(names)
    }
}

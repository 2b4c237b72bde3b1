//! Shares an instant out among causes whose times shift apart.
//!
//! That is sound only where they do not act on each other. So whatever links two classes joins them, and so does any doubt.

use super::Scene;
use super::replay::Stage;
use crate::engine::contact::Contact;
use crate::engine::record::Source;
use crate::engine::tangent::Tracker;
use crate::engine::tangent::guards::Guard;
use crate::engine::tangent::history::Subject;
use crate::engine::tangent::mechanics::Regime;
use crate::engine::tangent::point::{Point, scatter};
use crate::engine::tangent::trace::{Act, Trace};
use crate::kernel::Inputs;
use crate::table::Cue;
use alloc::{vec, vec::Vec};

/// What one cause adds to the rates.
pub type Jump = (usize, Vec<f64>);

impl Tracker {
    /// Gives each act its cause, and the jump of the rates in parts.
    pub(super) fn part(&mut self, scene: &Scene<'_>, trace: &Trace, after: &Regime, rates: &[f64]) -> Vec<Jump> {
        for act in 0..trace.acts.len() {
            self.causes.of_acts[act] = self.cause_of_act(scene, trace, act);
            self.claim_changes(scene, trace, act);
        }
        let (system, before, last) = (&scene.world.system, self.regime.clone(), trace.state(trace.acts.len()));
        let mut jumps: Vec<Jump> = self.causes.classes().map(|class| (class, Vec::new())).collect();
        for (class, jump) in &mut jumps {
            let is_changed = |place: usize| self.owner(place).map_or(place >= system.table.moving, |own| own == *class);
            let state: Vec<f64> =
                (0..last.len()).map(|i| if is_changed(i) { last[i] } else { self.arrival.state[i] }).collect();
            self.write_rates(system, &before, &state, self.arrival.t, jump);
            jump.iter_mut().zip(&self.arrival.rates).for_each(|(own, before)| *own -= before);
        }
        self.share_remainder(scene, after, rates, &mut jumps);
        for class in self.causes.classes().collect::<Vec<_>>() {
            let is_touched = |tracker: &Self, place: usize| {
                let own = jumps.iter().filter(|jump| tracker.causes.class(jump.0) == tracker.causes.class(class));
                tracker.owner(place) == Some(tracker.causes.class(class))
                    || place < system.table.moving && own.into_iter().any(|jump| tracker.moves(scene, jump, place))
            };
            let touched: Vec<usize> =
                (0..system.table.variables.len()).filter(|&place| is_touched(self, place)).collect();
            self.join_readers(scene, trace, class, &touched);
        }
        jumps
    }

    fn owner(&self, place: usize) -> Option<usize> {
        self.causes.owners[place].map(|cause| self.causes.class(cause))
    }

    pub(super) fn moves(&self, scene: &Scene<'_>, (_, jump): &Jump, variable: usize) -> bool {
        let before = self.arrival.rates[variable];
        self.margins.is_jump(scene.world, variable, [before, before + jump[variable]])
    }

    fn join_or_all(&mut self, causes: Vec<usize>) -> Option<usize> {
        if causes.is_empty() { self.join(0..self.causes.all.len()) } else { self.join(causes) }
    }

    fn cause_of_act(&mut self, scene: &Scene<'_>, trace: &Trace, act: usize) -> Option<usize> {
        let (system, known) = (&scene.world.system, self.causes.of_acts[act]);
        let causes: Vec<usize> = match &trace.acts[act] {
            Act::Round { strikes, .. } => {
                let strikes = &trace.strikes[strikes.clone()];
                let columns = strikes
                    .iter()
                    .flat_map(|own| system.barriers.gauges(own.contact.barrier))
                    .flat_map(|own| own.columns);
                match known {
                    Some(_) => return known,
                    None if strikes.iter().all(|own| own.is_faint || !own.is_approaching) => return None,
                    None => columns
                        .flat_map(|&i| [i, system.table.coordinates + i])
                        .filter_map(|place| self.owner(place))
                        .collect(),
                }
            }
            &Act::Body { handler, moment, .. } => match system.table.handlers[handler].cue {
                Cue::Every | Cue::Start => return known,
                Cue::On | Cue::When => self
                    .causes
                    .classes()
                    .filter(|&class| !self.is_due_without(scene, trace.state(act), handler, class))
                    .collect(),
                Cue::Impact { surfaces, pairs } => {
                    let is_own = |contact: &Contact| match system.barriers.source(contact.barrier) {
                        Source::Pair(pair) => pairs.contains(&pair),
                        _ => surfaces.contains(&contact.barrier),
                    };
                    let is_cue = |earlier: &usize| match &trace.acts[*earlier] {
                        Act::Round { strikes, moment: own, .. } => {
                            *own == moment
                                && trace.strikes[strikes.clone()].iter().any(|strike| is_own(&strike.contact))
                        }
                        _ => false,
                    };
                    (0..act).filter(is_cue).filter_map(|earlier| self.causes.of_acts[earlier]).collect()
                }
            },
            Act::Rejoin => self.causes.of_acts[..act].iter().flatten().last().copied().into_iter().collect(),
            Act::Rows(_) | Act::Jolt(_) | Act::Controller => return known,
        };
        self.join_or_all(causes)
    }

    fn is_due_without(&self, scene: &Scene<'_>, state: &[f64], handler: usize, class: usize) -> bool {
        let (system, mut truths) = (&scene.world.system, vec![0.0; 2 * scene.world.system.table.handlers.len()]);
        let undone =
            |place: usize| if self.owner(place) == Some(class) { self.arrival.state[place] } else { state[place] };
        let state: Vec<f64> = (0..state.len()).map(undone).collect();
        let (y, held) = state.split_at(system.table.moving);
        (system.kernels.conditions)(&Inputs { held, ..system.inputs(self.arrival.t, y) }, &mut truths);
        truths[2 * handler..][..2].iter().all(|&truth| truth > 0.5)
    }

    /// Replays an act on the probe, with no earlier act's slopes to recall.
    fn rehearse(&mut self, trace: &Trace, act: usize, point: &mut Point) {
        let Self { feeds, mechanics, level, jets, .. } = self;
        Stage { trace, feeds, mechanics, constants: level, directions: &[], earlier: &[], scratch: jets }
            .replay(act, point);
    }

    /// An act owns what it changes. A switch that changes after it belongs to whatever has changed its argument.
    fn claim_changes(&mut self, scene: &Scene<'_>, trace: &Trace, act: usize) {
        let (table, mut point) = (scene.world.system.table, self.probe.clone());
        let (before, after, Some(cause)) = (trace.state(act), trace.state(act + 1), self.causes.of_acts[act]) else {
            return;
        };
        point.level(self.arrival.t, before);
        self.rehearse(trace, act, &mut point);
        let assigned =
            if let Act::Body { handler, .. } = trace.acts[act] { table.handlers[handler].assigns } else { &[] };
        for place in 0..table.moving + table.first_switch {
            let noise = scene.world.accuracy.sizes.get(place).map_or(0.0, |size| self.margins.slack() * size);
            if (point.values[place].value - before[place]).abs() > noise || assigned.contains(&place) {
                self.causes.owners[place] = self.join([cause].into_iter().chain(self.causes.owners[place]));
            }
        }
        for switch in 0..table.switches.len() {
            let place = table.moving + table.first_switch + switch;
            if before[place] != after[place] {
                let reads = table.groups[table.gauges[table.switch_gauge(switch)].group].reads;
                let movers: Vec<usize> = reads.iter().filter_map(|&own| self.owner(own)).collect();
                let is_actor = movers.is_empty() || table.switches[switch].reads_held;
                let causes = movers.into_iter().chain(is_actor.then_some(cause)).chain(self.causes.owners[place]);
                self.causes.owners[place] = self.join(causes);
            }
        }
    }

    /// What the parts leave of the jump comes from a change of the contacts, or from causes that do not add up. It belongs to
    /// those that have touched the same island.
    fn share_remainder(&mut self, scene: &Scene<'_>, after: &Regime, rates: &[f64], jumps: &mut [Jump]) {
        let (system, n) = (&scene.world.system, scene.world.system.table.coordinates);
        let columns = |contact: &Contact| system.barriers.gauges(contact.barrier).flat_map(|gauge| gauge.columns);
        let mut islands: Vec<usize> = (0..n).map(|i| self.mechanics.mobility.cluster(i)).collect();
        for contact in self.regime.closed.iter().chain(&after.closed) {
            let joined: Vec<usize> = columns(contact).map(|&i| islands[i]).collect();
            islands.iter_mut().filter(|own| joined.contains(own)).for_each(|own| *own = joined[0]);
        }
        let island = |variable: usize| if variable < 2 * n { islands[variable % n] } else { variable };
        let mut remainders = Vec::new();
        for i in 0..system.table.moving {
            let explained = self.arrival.rates[i] + jumps.iter().map(|jump| jump.1[i]).sum::<f64>();
            if !self.margins.is_jump(scene.world, i, [explained, rates[i]]) {
                continue;
            }
            let peers = || (0..system.table.moving).filter(|&own| island(own) == island(i));
            let movers = jumps.iter().filter(|jump| peers().any(|own| self.moves(scene, jump, own))).map(|jump| jump.0);
            let is_within = |&cause: &usize| match (self.causes.all[cause].guard, self.causes.all[cause].subject) {
                (Some((Guard::Argument(_) | Guard::Weight(_), _)) | None, _) => false,
                (_, Subject::Event(source)) => (self.regime.closed.iter().chain(&after.closed))
                    .filter(|own| system.barriers.source(own.barrier) == source)
                    .any(|own| columns(own).any(|&column| island(column) == island(i))),
                _ => false,
            };
            let owners = peers().filter_map(|own| self.owner(own));
            let causes = owners.chain(movers).chain((0..self.causes.all.len()).filter(is_within)).collect();
            remainders.extend(self.join_or_all(causes).map(|cause| (cause, i, rates[i] - explained)));
        }
        for (cause, i, remainder) in remainders {
            let class = self.causes.class(cause);
            jumps
                .iter_mut()
                .find(|jump| self.causes.class(jump.0) == class)
                .into_iter()
                .for_each(|jump| jump.1[i] += remainder);
        }
    }

    /// Gives slopes to all that a class has touched, and joins it with each other whose guard or act then has any.
    fn join_readers(&mut self, scene: &Scene<'_>, trace: &Trace, class: usize, touched: &[usize]) {
        let (mut point, sizes) = (self.probe.clone(), &scene.world.accuracy.sizes);
        let size = |place: usize| sizes.get(place).copied().filter(|&size| size > 0.0).unwrap_or(1.0);
        let stir = |point: &mut Point, t: f64, state: &[f64]| {
            point.level(t, state);
            touched.iter().for_each(|&place| point.values[place].slopes[0] = scatter(place) * size(place));
        };
        for cause in 0..self.causes.all.len() {
            let Some((guard, band)) = self.causes.all[cause].guard else { continue };
            stir(&mut point, self.arrival.t, &self.arrival.state);
            let slope = guard.value(&mut self.mechanics, &self.regime, point.at(&self.level)).slopes[0];
            if self.margins.is_significant(slope, band, 1.0) {
                self.join([class, cause]);
            }
        }
        for act in 0..trace.acts.len() {
            let Some(cause) = self.causes.of_acts[act] else { continue };
            stir(&mut point, self.arrival.t, trace.state(act));
            let before = point.clone();
            self.rehearse(trace, act, &mut point);
            let change = |place: usize| (point.values[place].slopes[0] - before.values[place].slopes[0]).abs();
            if !(0..before.values.len()).all(|place| change(place) <= 1e-9 * size(place)) {
                self.join([class, cause]);
            }
        }
    }
}

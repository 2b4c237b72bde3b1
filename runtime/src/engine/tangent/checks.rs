//! Finds the directions that have no derivative, though no instant has said so.

use super::Seed;
use super::Tracker;
use super::guards::Guard;
use super::history::{Flaw, Loss, Subject};
use super::instant::Scene;
use super::mechanics::Regime;
use crate::engine::accuracy::kinds;
use crate::engine::contact::{Contact, Contacts, Standing};
use crate::engine::geometry::{Pose, Vector, nearest};
use crate::engine::integrator::Path;
use crate::engine::record::Source;
use crate::engine::search::{Dip, Trigger};
use crate::engine::world::World;
use crate::kernel::{Function, Inputs};
use crate::linkage::Level;
use crate::math::{larger, sqrt};
use crate::scalar::{Jet, SLOPES};
use crate::table::SwitchKind;
use alloc::{vec, vec::Vec};

/// A constraint may always miss by this share of its gradient, since all its variables may be zero.
const LEAST_MISS: f64 = 1e-12;

/// A surface that the motion has touched and not crossed.
pub struct Touch {
    pub t: f64,
    pub guard: Guard,
    pub band: f64,
    pub source: Source,
}

impl Tracker {
    /// The start must meet the constraints whichever way it is changed.
    pub(super) fn check_constraints(&mut self, world: &World, index: usize) {
        let (table, strand) = (world.system.table, &mut self.strands[index]);
        strand.yardstick.see(&strand.point.values);
        for (level, kind) in
            [Level::Positions, Level::Velocities].into_iter().zip(kinds(table.coordinates, table.moving))
        {
            let size = world.accuracy.sizes[kind.clone()].iter().copied().fold(0.0, larger);
            for constraint in 0..table.constraints.len() {
                let (miss, gradient) = self.mechanics.miss(strand.point.at(&strand.track.constants), constraint, level);
                for lane in 0..SLOPES {
                    let unit = strand.yardstick.units[lane];
                    let reach = self.margins.slack() * (strand.yardstick.largest(kind.clone(), lane) + unit * size);
                    if miss.slopes[lane].abs() > gradient * (reach + LEAST_MISS * unit) {
                        strand.lose(lane, Loss { t: world.t, event: 0, flaw: Flaw::Constraint(constraint) });
                    }
                }
            }
        }
    }

    /// A start on a surface that matters must stay on it. `rates` are those that the run sets off with.
    pub(super) fn check_start(&mut self, scene: &Scene<'_>, regime: &Regime, rates: &[f64], index: usize) {
        let (world, table) = (scene.world, scene.world.system.table);
        let (state, strand) = ([&world.y[..], &world.system.held].concat(), &mut self.strands[index]);
        let own_shift = strand.point.t.slopes;
        strand.point.follow(strand.slopes_of(Seed::Time), rates);
        let on = |source: Source| Flaw::StartsOn(Subject::Event(source));
        for contact in scene.contacts.lasting() {
            let (source, band) = (
                world.system.barriers.source(contact.barrier),
                self.margins.band(world, contact.barrier, world.t, &state),
            );
            self.require_level(index, Guard::Gap(*contact), band, on(source));
            // What starts to slip from rest would, after a nudge the other way, first have to stop.
            let Some(direction) = regime.find(contact).and_then(Contact::sliding) else { continue };
            self.probe.level(world.t, &state);
            if Guard::Slip(*contact, direction).value(&mut self.mechanics, regime, self.probe.at(&self.level)).value
                == 0.0
            {
                self.require_level(index, Guard::Slip(*contact, direction), band / self.margins.span, on(source));
            }
        }
        for (switch, described) in table.switches.iter().enumerate() {
            let is_sliding = regime.blend.members.iter().any(|own| own.switch == switch);
            if described.kind == SwitchKind::Domain || is_sliding || !world.system.obeys_switch(switch) {
                continue;
            }
            let reading = self.margins.read(world, table.switch_gauge(switch), world.t, &state);
            let Some(level) = described.kind.step_at(reading) else { continue };
            if self.do_sides_differ(world, world.t, &state, switch, level, false) {
                self.require_level(index, Guard::Argument(switch), reading.band(), on(Source::Switch(switch)));
            }
        }
        self.strands[index].point.follow(own_shift, rates);
    }

    /// After a projection, what merely shares the load of the closed gaps must have stayed shut with them.
    pub(super) fn check_contacts(&mut self, scene: &Scene<'_>, regime: &Regime, index: usize) {
        let (world, is_new) = (scene.world, self.arrival.is_start || !self.regime.has_same_holds(regime));
        for contact in
            scene.contacts.lasting().iter().filter(|_| is_new && !(self.arrival.is_start && self.is_one_sided))
        {
            let (strand, subject) =
                (&self.strands[index], Subject::Event(world.system.barriers.source(contact.barrier)));
            let positions = 0..world.system.table.coordinates;
            self.mechanics.rows.forget();
            let row = self.mechanics.rows.of_contact(strand.point.at(&strand.track.constants), contact, None);
            let gradient = self.mechanics.rows.spread(row, |_| 1.0);
            let band = self.margins.band(world, contact.barrier, world.t, &self.arrival.state);
            for lane in 0..SLOPES {
                let strand = &mut self.strands[index];
                let largest = strand.point.values[positions.clone()]
                    .iter()
                    .fold(strand.yardstick.largest(positions.clone(), lane), |most, own| {
                        larger(most, own.slopes[lane].abs())
                    });
                let slope = row.value.slopes[lane].abs() - sqrt(self.margins.slack()) * gradient * largest;
                if slope > 0.0 && self.margins.is_significant(slope, band, strand.yardstick.units[lane]) {
                    strand.lose(
                        lane,
                        Loss { t: world.t, event: self.arrival.first_entry, flaw: Flaw::Redundant(subject) },
                    );
                }
            }
        }
    }

    /// The slopes cannot follow a motion that takes no time.
    pub fn lose_in_sprint(&mut self) {
        self.lose_all(Flaw::NotFinite);
    }

    /// With no friction the run does not follow a slip, so it knows nothing of what a little would do.
    pub(super) fn check_friction(&mut self, world: &World, contact: &Contact, index: usize) {
        let strand = &mut self.strands[index];
        self.mechanics.rows.forget();
        let [_, friction] = self.mechanics.rows.rule(strand.point.at(&strand.track.constants), contact);
        let flaw = Flaw::Frictionless(Subject::Event(world.system.barriers.source(contact.barrier)));
        for lane in (0..SLOPES).filter(|&lane| friction.value == 0.0 && friction.slopes[lane] != 0.0) {
            strand.lose(lane, Loss { t: world.t, event: self.arrival.first_entry, flaw });
        }
    }

    /// Whether a strand's own values have left the run's state, in a step of this length. The run has then chosen one of
    /// several lawful motions.
    pub(super) fn has_strayed(&self, world: &World, index: usize, state: &[f64], length: f64) -> bool {
        let (point, sizes) = (&self.strands[index].point, &world.accuracy.sizes);
        let mut size = length * world.accuracy.accelerations.iter().copied().fold(0.0, larger);
        let [positions, velocities, _] = kinds(world.system.table.coordinates, sizes.len());
        [velocities, positions].into_iter().any(|kind| {
            size = sizes[kind.clone()].iter().copied().fold(size, larger);
            let allowed = sqrt(self.margins.slack()) * size;
            size *= length;
            kind.into_iter().any(|i| (point.values[i].value - state[i]).abs() > allowed)
        })
    }

    /// Whether it matters on which side of a level the argument of a switch is.
    fn do_sides_differ(
        &self,
        world: &World,
        t: f64,
        state: &[f64],
        switch: usize,
        level: f64,
        with_events: bool,
    ) -> bool {
        let (system, table) = (&world.system, world.system.table);
        let (y, held) = state.split_at(table.moving);
        let on_sides = |kernel: Function<f64>, length: usize| {
            [-0.5, 0.5].map(|side| {
                let (mut held, mut out) = (held.to_vec(), vec![0.0; length]);
                held[table.first_switch + switch] = table.switches[switch].kind.of(level + side);
                kernel(&Inputs { held: &held, ..system.inputs(t, y) }, &mut out);
                out
            })
        };
        let [below, above] = on_sides(system.kernels.flow, system.flow_length());
        let are_due = |truths: Vec<f64>| truths.chunks(2).map(|own| own[0] > 0.5 && own[1] > 0.5).collect::<Vec<_>>();
        let [first, second] = on_sides(system.kernels.conditions, 2 * table.handlers.len()).map(are_due);
        (0..table.moving).any(|i| self.margins.is_jump(world, i, [below[i], above[i]]))
            || (with_events && first != second)
    }

    /// Where the search has seen a function turn back near zero. The world is at the start of the step.
    pub(super) fn find_touch(&mut self, world: &World, contacts: &Contacts, path: &Path, dip: &Dip) -> Option<Touch> {
        let (system, table, mut state) =
            (&world.system, world.system.table, [&world.y[..], &world.system.held].concat());
        let mut measure = |tracker: &mut Self, at: f64| {
            let t = path.write(at, &mut state[..table.moving]);
            let (guard, source, value, band) = match dip.trigger {
                Trigger::Switch { switch, .. } => {
                    let reading = tracker.margins.read(world, table.switch_gauge(switch), t, &state);
                    let (kind, is_sliding) = (table.switches[switch].kind, system.blend.slide_of(switch).is_some());
                    let level = kind.nearest_step(reading.value);
                    let is_on = (reading.value - level).abs() <= reading.band();
                    if kind == SwitchKind::Domain
                        || is_sliding
                        || (is_on && !tracker.do_sides_differ(world, t, &state, switch, level, true))
                    {
                        return None;
                    }
                    (Guard::Argument(switch), Source::Switch(switch), reading.value - level, reading.band())
                }
                Trigger::Barrier(barrier) if contacts.status(system, barrier).standing == Standing::Open => {
                    tracker.probe.level(t, &state);
                    let guard = Guard::Gap(tracker.nearest_gap(world, barrier));
                    let gap = guard.value(&mut tracker.mechanics, &tracker.regime, tracker.probe.at(&tracker.level));
                    (guard, system.barriers.source(barrier), gap.value, tracker.margins.band(world, barrier, t, &state))
                }
                _ => return None,
            };
            Some((value.abs() <= band, Touch { t, guard, band, source }))
        };
        let (is_on, touch) = measure(self, dip.at)?;
        // What has only just left a surface has not come back to it.
        let earlier = [0.0, 0.5 * dip.at].into_iter().chain((self.last_change < world.t).then_some(-0.25));
        let was_clear = is_on && earlier.into_iter().any(|at| measure(self, at).is_some_and(|own| !own.0));
        was_clear.then_some(touch)
    }

    /// At the probe.
    fn nearest_gap(&mut self, world: &World, barrier: usize) -> Contact {
        self.mechanics.rows.forget();
        let feature = world.system.barriers.bodies(barrier).map(|bodies| {
            let plain = |own: Vector<Jet>| Vector { x: own.x.value, y: own.y.value };
            let poses = bodies.map(|body| self.mechanics.rows.motion(self.probe.at(&self.level), body).pose);
            nearest(
                world.system.pair(bodies),
                &poses.map(|own| Pose { position: plain(own.position), heading: plain(own.heading) }),
            )
            .0
        });
        Contact::new(barrier, feature)
    }
}

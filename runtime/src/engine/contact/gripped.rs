//! The forces in a rough island between instants, while each contact goes on sticking or sliding.
//!
//! They are those of the last instant and a change. Where lines are redundant, the change is the least that will do, so
//! no contact comes to the edge of its cone sooner than it must.
//!
//! On a round cone, friction turns a slip s at the rate μN/|s|, which has no bound where the slip begins. So it is set
//! against s + τṡ, the slip of a moment later, with τ as long as the tolerance allows.

use super::Contacts;
use super::coulomb::{Axis, Coulomb, Share};
use super::held::Island;
use super::monitors::{Monitor, Watched};
use super::painleve::JAMMING_LEVERAGE;
use crate::engine::geometry::Vector;
use crate::engine::world::World;
use crate::linear::dot;
use crate::math::{larger, sqrt};

/// A line is redundant if its pivot is under the first of these with which no force leaves its cone by the given share.
const LEAST_PIVOTS: [f64; 3] = [1e-11, 1e-7, 1e-4];
const GREATEST_VIOLATION: f64 = 1e-6;
/// The directions of friction on round cones are improved at most so often.
const MOST_TURNS: usize = 60;
/// This stands in for the slip of redundant contacts that have none, in finding those directions.
const LEAST_COMPLIANCE: f64 = 1e-8;
/// Friction looks no more than so many steps ahead, which is enough that it does not shorten them.
const STEPS_AHEAD: f64 = 8.0;

/// What is known of a contact that slides on a round cone.
#[derive(Clone, Copy, Default)]
pub struct Slider {
    /// τ.
    pub lookahead: f64,
    /// ṡ at the start of the step.
    pace: Vector,
    /// That of the slip, as friction last took it.
    direction: Vector,
}

impl Contacts {
    /// Sets up an island whose frame has been built.
    pub(super) fn hold_rough(&mut self, world: &World, island: &mut Island) {
        let first = [self.held.lines.len(), self.held.shares.len(), self.held.monitors.len()];
        (island.load, island.still) = (self.grip.force_size(), self.grip.still);
        // About the time that the loads take to change the speeds.
        let pace = island.still / (world.accuracy.attainable() * island.load);
        let moment = if pace > 0.0 { pace } else { self.duration.clamp(1e-3, 1.0) };
        for (gap, cone) in island.gaps.clone().zip(&self.frame.cones) {
            let limit = cone.friction * self.held.closed[gap].pressure / self.frame.lines[cone.normal].scale;
            self.held.allowances[gap].usual_limit = larger(limit, f64::MIN_POSITIVE);
            let lookahead = sqrt(world.accuracy.attainable()) * moment;
            let is_round_slider = cone.count == 2 && self.held.closed[gap].sliding.is_some();
            let is_slow = self.frame.slip(cone).length() <= larger(limit * lookahead, island.still);
            self.held.sliders[gap].lookahead = if is_slow && is_round_slider { lookahead } else { 0.0 };
        }
        for least_pivot in LEAST_PIVOTS {
            self.held.lines.truncate(first[0]);
            self.held.shares.truncate(first[1]);
            self.held.monitors.truncate(first[2]);
            self.choose_lines(island, least_pivot);
            self.choose_monitors(island, world.system.table.steady_friction);
            self.bear_now(world, island);
            // A stop may have left a held line moving. Projection will hand that speed to the slips, which is no reversal.
            self.frame.cancel(&self.press.basis, |line| self.frame.lines[line].rate, &mut self.solver.multipliers);
            let mut worst: f64 = 0.0;
            for index in island.monitors.clone() {
                let monitor = self.held.monitors[index];
                let value = if monitor.is_force() {
                    self.rate_of(island, &monitor)
                } else {
                    let change = |line| dot(self.frame.coupling_of(line), &self.solver.multipliers);
                    self.speed_of(island, &monitor, |line| self.frame.lines[line].rate)
                        + self.speed_of(island, &monitor, change).min(0.0)
                };
                self.held.monitors[index].head_start = larger(0.0, -value);
                worst = larger(worst, if monitor.is_force() { -value } else { 0.0 });
            }
            if worst <= GREATEST_VIOLATION * island.load {
                break;
            }
        }
        self.announce(island);
    }

    fn choose_lines(&mut self, island: &mut Island, least_pivot: f64) {
        let Self { frame, held, press, .. } = self;
        let (basis, closed) = (&mut press.basis, &held.closed[island.gaps.clone()]);
        let stuck = frame.cones.iter().zip(closed).filter(|(_, contact)| contact.sliding.is_none());
        let lines = (0..closed.len()).chain(stuck.flat_map(|(cone, _)| cone.tangents()));
        let sliders =
            frame.cones.iter().zip(closed).filter(|(cone, own)| cone.count == 2 && own.sliding.is_some()).count();
        frame.hold_best(lines.clone(), least_pivot, basis);
        let (first, first_share) = (held.lines.len(), held.shares.len());
        held.lines.extend_from_slice(&basis.rows);
        for line in lines {
            if !basis.rows.contains(&line) {
                basis.express(&frame.coupling, frame.lines.len(), line);
                let dependent = sliders + held.lines.len() - first;
                let shares = (sliders..).zip(&basis.shares).filter(|(_, weight)| weight.abs() > 1e-9);
                held.shares.extend(shares.map(|(independent, &weight)| Share { dependent, independent, weight }));
                held.lines.push(line);
            }
        }
        (island.lines, island.shares) = (first..held.lines.len(), first_share..held.shares.len());
        (island.rank, island.pivot) = (basis.rows.len(), basis.least_pivot());
    }

    fn choose_monitors(&mut self, island: &mut Island, is_steady: bool) {
        let (first, redundant) = (self.held.monitors.len(), &self.held.lines[island.lines.clone()][island.rank..]);
        let ceiling = 2.0 * larger(JAMMING_LEVERAGE * self.grip.load, island.load);
        for (cone, contact) in self.frame.cones.iter().zip(&self.held.closed[island.gaps.clone()]) {
            let own: &[Watched] = match (cone.count, contact.sliding) {
                (0, _) => &[Watched::Pressure],
                (_, Some(_)) => &[Watched::Pressure, Watched::Slip, Watched::Ceiling(ceiling)],
                (1, None) => &[Watched::Margin(1.0), Watched::Margin(-1.0)],
                _ => &[Watched::Pressure, Watched::RoundMargin],
            };
            let lines = cone.tangents().chain([cone.normal]).filter(|line| redundant.contains(line));
            let watched = own
                .iter()
                .copied()
                .chain(lines.flat_map(|line| [1.0, -1.0].map(|side| Watched::Redundant(line, side))));
            let watched = watched.chain((!is_steady).then_some(Watched::Friction));
            self.held.monitors.extend(watched.map(|watched| Monitor::new(watched, cone.normal, contact.barrier)));
        }
        island.monitors = first..self.held.monitors.len();
    }

    /// A contact that is set to slide does not slip if the others hold it.
    fn announce(&mut self, island: &Island) {
        let Self { frame, press, .. } = self;
        let lasting = self.touches.iter().filter(|touch| touch.is_lasting);
        for (touch, cone) in lasting.zip(&frame.cones) {
            let barrier = touch.contact.barrier;
            if touch.is_pressed || self.was_announced.binary_search_by_key(&barrier, |own| own.0).is_ok() {
                let mut is_free =
                    |line| press.basis.express(&frame.coupling, frame.lines.len(), line) > LEAST_PIVOTS[0];
                let slips = touch.contact.sliding.is_some()
                    && (frame.slip(cone).length() > island.still || cone.tangents().any(&mut is_free));
                self.announced.push((barrier, slips));
            }
        }
    }

    /// Works out the forces at the present state.
    fn bear_now(&mut self, world: &World, island: &Island) {
        self.press.accelerate(&world.system, world.t, &world.y);
        let mut accelerations = core::mem::take(&mut self.press.spare);
        self.held.members[island.members.clone()]
            .iter()
            .for_each(|&i| accelerations[i] = self.press.accelerations()[i]);
        self.bear(island, &mut accelerations);
        self.press.spare = accelerations;
    }

    /// Adds what the island's forces give to the accelerations. The solver is left with those forces and each φ̈.
    pub(super) fn bear(&mut self, island: &Island, accelerations: &mut [f64]) {
        self.begin_bearing(island);
        let shares = island.shares.clone();
        for turn in 0..MOST_TURNS {
            let (sliders, is_turning) = self.set_axes(island, accelerations);
            let (Coulomb { forces, slacks, equations, .. }, frame) = (&mut self.grip.coulomb, &self.frame);
            equations.factor(
                &frame.coupling,
                frame.lines.len(),
                sliders + island.rank,
                &self.held.shares[shares.clone()],
                0.0,
            );
            equations.solve(slacks, &self.held.shares[shares.clone()], forces);
            if !is_turning || self.turn_sliders(island) || turn + 1 == MOST_TURNS {
                break;
            }
        }
        // A second solve takes out the rounding of the first, which is most of what is left where nothing moves.
        let (Coulomb { forces, slacks, equations, .. }, frame) = (&mut self.grip.coulomb, &self.frame);
        frame.push(forces, accelerations);
        slacks.fill(0.0);
        self.held.lines[island.lines.clone()]
            .iter()
            .for_each(|&line| slacks[line] = frame.acceleration(line, accelerations));
        let corrections = &mut self.press.multipliers;
        corrections.clear();
        corrections.resize(forces.len(), 0.0);
        equations.solve(slacks, &self.held.shares[shares], corrections);
        frame.push(corrections, accelerations);
        forces.iter_mut().zip(&*corrections).for_each(|(force, correction)| *force += correction);
        frame.round_off(forces, &self.held.members[island.members.clone()], accelerations);
        slacks.iter_mut().enumerate().for_each(|(line, slack)| *slack = frame.acceleration(line, accelerations));
    }

    /// Takes the forces of the last instant, and the direction of each slip.
    fn begin_bearing(&mut self, island: &Island) {
        let (frame, coulomb) = (&self.frame, &mut self.grip.coulomb);
        coulomb.forget(frame.lines.len());
        for (gap, cone) in island.gaps.clone().zip(&frame.cones) {
            let (contact, slider, scale) =
                (&self.held.closed[gap], &mut self.held.sliders[gap], frame.lines[cone.normal].scale);
            coulomb.forces[cone.normal] = contact.pressure / scale;
            cone.scatter(contact.shear * (1.0 / scale), &mut coulomb.forces);
            if let Some(direction) = contact.sliding {
                // A step may overshoot the end of a slip, and goes on smoothly if the friction does not turn round there.
                let ahead = frame.slip(cone) + slider.pace * slider.lookahead;
                let onward = if ahead.dot(direction) < 0.0 { -ahead } else { ahead };
                let nudge = island.still * if slider.lookahead > 0.0 { 1.0 } else { 1e-3 } + f64::MIN_POSITIVE * 1e160;
                slider.direction = if cone.count == 2 { (onward + direction * nudge).direction() } else { direction };
            }
        }
    }

    /// Also sets the forces of sliding, and the slacks. Gives the number of round sliders, and whether any looks ahead.
    fn set_axes(&mut self, island: &Island, accelerations: &[f64]) -> (usize, bool) {
        let (Coulomb { forces, slacks, equations, .. }, frame) = (&mut self.grip.coulomb, &self.frame);
        let (closed, sliders) = (&self.held.closed[island.gaps.clone()], &self.held.sliders[island.gaps.clone()]);
        let sliding = || frame.cones.iter().zip(sliders).filter(|(cone, _)| closed[cone.normal].sliding.is_some());
        sliding().for_each(|(cone, own)| cone.scatter(own.direction * (-cone.friction * forces[cone.normal]), forces));
        slacks.clear();
        slacks.extend(
            (0..forces.len())
                .map(|line| frame.acceleration(line, accelerations) + dot(frame.coupling_of(line), forces)),
        );
        equations.axes.clear();
        let mut is_turning = false;
        for (cone, own) in sliding().filter(|(cone, _)| cone.count == 2) {
            if own.lookahead > 0.0 {
                // Neither braking nor a step that overshoots the end of the slip may turn the friction round.
                let onward = closed[cone.normal].sliding.unwrap_or(own.direction);
                let mirrored = |vector: Vector| vector - onward * (2.0 * vector.dot(onward).min(0.0));
                let ahead =
                    mirrored(cone.gather(|line| slacks[line])) + mirrored(frame.slip(cone)) * (1.0 / own.lookahead);
                let weight = cone.friction * forces[cone.normal] / island.load;
                let compliance = larger(0.0, own.direction.dot(ahead) / island.load) + LEAST_COMPLIANCE;
                cone.scatter(ahead, slacks);
                equations.axes.push(Axis::turning(cone, own.direction, weight, compliance));
                is_turning = true;
            } else {
                equations.axes.push(Axis::turning(cone, own.direction, 0.0, f64::MAX));
            }
        }
        let count = equations.axes.len();
        equations.axes.extend(self.held.lines[island.lines.clone()].iter().map(|&line| match closed.get(line) {
            Some(contact) if contact.sliding.is_some() => Axis::dragging(&frame.cones[line], sliders[line].direction),
            _ => Axis::held(line),
        }));
        (count, is_turning)
    }

    /// Turns each direction as the last solve asks, and says whether they have settled.
    fn turn_sliders(&mut self, island: &Island) -> bool {
        let gaps = island.gaps.clone().zip(&self.frame.cones);
        let round = gaps.filter(|(gap, cone)| cone.count == 2 && self.held.closed[*gap].sliding.is_some());
        let mut is_settled = true;
        for ((gap, _), step) in round.zip(&self.grip.coulomb.equations.steps) {
            let (direction, angle) = (&mut self.held.sliders[gap].direction, step / island.load);
            *direction = (*direction - direction.perpendicular() * angle).direction();
            // The error that is left is about the square of the last turn.
            is_settled &= angle.abs() < 1e-7;
        }
        is_settled
    }

    /// After a step, takes in the forces, from which the next solve goes on.
    pub(super) fn follow_forces(&mut self, world: &World, island: &Island) {
        self.bear_now(world, island);
        self.catch_runaway(world, island);
        for (gap, cone) in island.gaps.clone().zip(&self.frame.cones) {
            let (forces, scale) = (&self.grip.coulomb.forces, self.frame.lines[cone.normal].scale);
            let contact = &mut self.held.closed[gap];
            (contact.pressure, contact.shear) = (forces[cone.normal] * scale, cone.gather(|line| forces[line]) * scale);
            self.held.allowances[gap].last = forces[cone.normal];
        }
        self.follow_sliders(world, island);
    }

    /// Takes in the direction of each slip on a round cone, and how far it may look ahead.
    fn follow_sliders(&mut self, world: &World, island: &Island) {
        let (step, error) =
            (self.held.last_step, island.still + 1e-3 * world.accuracy.attainable() * island.load * world.t.abs());
        for (gap, cone) in island.gaps.clone().zip(&self.frame.cones) {
            if cone.count == 2 && self.held.closed[gap].sliding.is_some() {
                let (slip, pace) = (self.frame.slip(cone), cone.gather(|line| self.grip.coulomb.slacks[line]));
                let own = &mut self.held.sliders[gap];
                let (across, braking) = (own.direction.cross(pace).abs(), larger(0.0, -own.direction.dot(pace)));
                let is_moving = slip.length() > island.still;
                let most = if is_moving { (error / across).min(0.1 * slip.length() / braking) } else { f64::INFINITY };
                let lookahead = larger(own.lookahead, STEPS_AHEAD * step).min(most);
                let stiffness = cone.friction * self.grip.coulomb.forces[cone.normal];
                (own.lookahead, own.pace) =
                    (if 10.0 * stiffness * lookahead > slip.length() || !is_moving { lookahead } else { 0.0 }, pace);
                self.held.closed[gap].sliding = Some(own.direction);
            }
        }
    }
}

//! The impacts of one instant, in rounds: 0 ≤ λ ⊥ φ̇⁺ + e φ̇⁻ ≥ 0, with M(q̇⁺ − q̇⁻) = Jᵀλ.

use super::Contacts;
use super::complementarity::{Demand, Infeasible};
use crate::Cause;
use crate::engine::journal::Journal;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose::Rounded};
use crate::linear::dot;
use alloc::format;

/// A restitution is reduced until the impact loses under this share of what a plastic one would, in at most so many tries.
const LOSS_PRECISION: f64 = 1e-13;
const MOST_REDUCTIONS: usize = 60;
/// As a last resort, a plastic round with friction may leave these shares of the speeds.
const NECK_SHARES: [f64; 2] = [1e-6, 1e-4];

/// Which touches take part in a round, and how they rebound.
#[derive(Clone, Copy)]
enum Law {
    /// Those that approach, each with its restitution, and those that last, with none.
    Newton,
    /// All, with no restitution. This leaves none approaching.
    Plastic,
}

impl Contacts {
    pub(super) fn is_approached(&self, world: &World) -> bool {
        (0..self.touches.len()).any(|index| self.is_approaching(world, index))
    }

    /// Says whether there was an impact.
    pub(super) fn strike(&mut self, world: &mut World, journal: &mut Journal) -> Result<bool, Stop> {
        // A blow takes one round for each gap that it crosses; a clatter in a pile takes several.
        let elastic_rounds = 100 + 10 * self.touches.len() * self.touches.len().min(100);
        let logged_rounds = 8 + 2 * self.touches.len();
        for round in 0..=elastic_rounds {
            if !self.is_approached(world) {
                return Ok(round > 0);
            }
            self.read_restitutions(world)?;
            // With no restitution anywhere, rounds that go on this long only converge to what one would give.
            let is_elastic = || self.touches.iter().any(|touch| world.system.restitution(touch.contact.barrier) > 0.0);
            let is_last = round == elastic_rounds
                || (round >= logged_rounds && !is_elastic())
                || (round > 0 && self.is_clatter_faint());
            let is_plastic = is_last || self.solve_round(world, Law::Newton).is_err();
            if is_plastic && self.solve_round(world, Law::Plastic).is_err() {
                if self.frame.is_rough() {
                    return Err(self.seized(&world.system));
                }
                // Between surfaces that stand still, rest is always possible, and the failure is rounding.
                if self.solver.culprits().any(|line| self.frame.lines[line].drift != 0.0) {
                    return Err(self.jammed(&world.system));
                }
                self.solver.relent(&self.frame.coupling);
            }
            self.play_round(world, journal, round <= logged_rounds, is_plastic)?;
            if is_last || (is_plastic && self.frame.is_rough()) {
                break;
            }
        }
        Ok(true)
    }

    /// Takes out approaches that are too slow to be impacts, so that they do not add up to an overlap.
    pub(super) fn stop_creep(&mut self, world: &mut World, journal: &mut Journal) {
        if self.frame.lines.iter().any(|line| line.rate < 0.0) && self.solve_round(world, Law::Plastic).is_ok() {
            self.give_impulses(world, journal);
        }
    }

    fn is_approaching(&self, world: &World, index: usize) -> bool {
        let rate = self.frame.lines[index].rate;
        rate < 0.0 && rate < -self.still_speed(world, index)
    }

    /// A restitution may depend on the state, velocities included.
    fn read_restitutions(&self, world: &mut World) -> Result<(), Stop> {
        world.system.read_rules(world.t, &world.y);
        let mut barriers = self.touches.iter().map(|touch| touch.contact.barrier);
        barriers.find(|&barrier| !(0.0..=1.0).contains(&world.system.restitution(barrier))).map_or(Ok(()), |barrier| {
            let (name, value) = (world.system.barrier_name(barrier), Rounded(world.system.restitution(barrier)));
            Err(Stop::new(Cause::Requirement, format!("the restitution of `{name}` is {value}, outside [0, 1]")))
        })
    }

    /// The restitution of a touch in a round, if it takes part.
    fn part_in(&self, world: &World, law: Law, index: usize) -> Option<f64> {
        let (touch, rate, still) = (&self.touches[index], self.frame.lines[index].rate, self.still_speed(world, index));
        match law {
            Law::Newton if rate < -still => Some(world.system.restitution(touch.contact.barrier)),
            Law::Newton if !(touch.is_pressed && rate <= still) => None,
            _ => Some(0.0),
        }
    }

    fn solve_round(&mut self, world: &World, law: Law) -> Result<(), Infeasible> {
        if self.frame.is_rough() {
            return self.solve_rough_round(world, law);
        }
        let mut solver = core::mem::take(&mut self.solver);
        let demands = self.frame.lines.iter().enumerate().map(|(index, line)| match self.part_in(world, law, index) {
            Some(restitution) => {
                Demand { offset: (1.0 + restitution) * line.rate, allowance: self.still_speed(world, index) / 64.0 }
            }
            None => Demand::ignored(line.rate),
        });
        let result = solver.solve(&self.frame.coupling, demands);
        self.solver = solver;
        result
    }

    /// With friction, Newton's rule may add energy. All restitutions then shrink by one share, until it adds none.
    fn solve_rough_round(&mut self, world: &World, law: Law) -> Result<(), Infeasible> {
        self.grip.coulomb.forget(self.frame.lines.len());
        let loss = self.loss_in_round(world, law, 1.0)?;
        if loss < 0.0 {
            let (mut safe, mut gaining) = ((0.0, self.loss_in_round(world, law, 0.0)?), (1.0, loss));
            self.keep_impulses();
            let precision = LOSS_PRECISION * safe.1;
            for step in 0..MOST_REDUCTIONS {
                // The loss is piecewise quadratic in the share. Secants take turns with halving, which they may need.
                let part = if step % 3 == 2 { 0.5 } else { safe.1 / (safe.1 - gaining.1) };
                let share = safe.0 + part * (gaining.0 - safe.0);
                if safe.1 <= precision || !(safe.0 < share && share < gaining.0) {
                    break;
                }
                match self.loss_in_round(world, law, share) {
                    Ok(loss @ 0.0..) => {
                        (safe, gaining.1) = ((share, loss), 0.5 * gaining.1);
                        self.keep_impulses();
                    }
                    loss => gaining = (share, loss.unwrap_or(gaining.1)),
                }
            }
        } else {
            self.keep_impulses();
        }
        Ok(())
    }

    pub(super) fn keep_impulses(&mut self) {
        self.solver.multipliers.clone_from(&self.grip.coulomb.forces);
        self.solver.slacks.clone_from(&self.grip.coulomb.slacks);
    }

    /// Solves a round with this share of each restitution, and gives the energy that it would take.
    fn loss_in_round(&mut self, world: &World, law: Law, share: f64) -> Result<f64, Infeasible> {
        self.grip.cones.clear();
        self.grip.offsets.clear();
        self.grip.offsets.extend(self.frame.lines.iter().map(|line| line.rate));
        for index in 0..self.touches.len() {
            if let Some(restitution) = self.part_in(world, law, index) {
                self.grip.offsets[index] *= 1.0 + share * restitution;
                self.grip.cones.push(self.frame.cones[index]);
            }
        }
        // In a neck no impulses may be found that stop every gap. One that is left closing slowly is soon crossed, and by
        // then the normals differ more.
        let (still, shares) = (self.grip.still, NECK_SHARES.into_iter().filter(|_| matches!(law, Law::Plastic)));
        let mut tolerances =
            [0.5 * still].into_iter().chain(shares.map(|share| share * still / world.accuracy.attainable()));
        if !tolerances.any(|tolerance| self.grip.solve(&self.frame, tolerance)) {
            return Err(Infeasible);
        }
        let (impulses, mut loss, mut size) = (&self.grip.coulomb.forces, 0.0, 0.0);
        for (index, (impulse, line)) in impulses.iter().zip(&self.frame.lines).enumerate() {
            loss -= impulse * (line.rate + 0.5 * dot(self.frame.coupling_of(index), impulses));
            size += (impulse * line.rate).abs();
        }
        // An elastic impact loses nothing but rounding, and a plastic one gains nothing but the error of the run.
        let is_plastic = share == 0.0 || matches!(law, Law::Plastic);
        Ok(if is_plastic || loss > -8.0 * f64::EPSILON * size { loss.max(0.0) } else { loss })
    }

    /// Gives the round's impulses, and logs each barrier that had a part in them, redundant or not. In a long
    /// clatter, the later rounds are logged as one.
    fn play_round(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        is_distinct: bool,
        is_plastic: bool,
    ) -> Result<(), Stop> {
        if is_distinct {
            journal.begin_round(world);
            self.grip.earlier_loss = journal.totals.impact_loss;
        }
        if let (moment, Some(trace)) = (journal.moment_before_round(), &mut journal.trace) {
            self.trace_round(world, is_plastic, moment, trace);
        }
        for index in 0..self.touches.len() {
            let (barrier, still) = (self.touches[index].contact.barrier, self.still_speed(world, index));
            let rate = self.frame.lines[index].rate;
            if rate < -still && self.solver.slacks[index] <= still {
                journal.log_impact(world, world.system.barriers.source(barrier))?;
            }
            self.touches[index].is_pressed &= rate <= still;
        }
        self.give_impulses(world, journal);
        self.share_sizes(world);
        journal.amend_last_impacts(world);
        self.size_up(world)
    }

    /// What has been struck inherits the errors of what struck it, so its forces are judged on the same scale.
    fn share_sizes(&mut self, world: &mut World) {
        world.accuracy.see(&world.y);
        for line in (0..self.touches.len()).filter(|&line| self.solver.multipliers[line] > 0.0) {
            let size = self.frame.spread(line, &world.accuracy.accelerations).max(self.inherited_size(line));
            self.frame.columns(line).for_each(|column| self.inherited_sizes[column] = size);
        }
    }

    pub(super) fn inherited_size(&self, line: usize) -> f64 {
        self.frame.columns(line).fold(0.0, |largest, column| self.inherited_sizes[column].max(largest))
    }

    /// Applies the solver's multipliers as impulses. They change the energy by Σ λ(½(φ̇⁺ + φ̇⁻) − drift).
    pub(super) fn give_impulses(&mut self, world: &mut World, journal: &mut Journal) {
        let impulses = &self.solver.multipliers;
        if !self.frame.is_rough() {
            self.least_pivot = self.least_pivot.min(self.solver.least_pivot()).min(self.press.basis.least_pivot());
        }
        self.frame.push(impulses, world.velocities_mut());
        for index in 0..impulses.len() {
            let change = dot(self.frame.coupling_of(index), impulses);
            let line = &mut self.frame.lines[index];
            journal.totals.impact_loss -= impulses[index] * (line.rate + 0.5 * change);
            journal.totals.work += impulses[index] * line.power;
            line.rate += change;
        }
    }
}

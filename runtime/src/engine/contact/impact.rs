//! The impacts of one instant, in rounds: 0 ≤ λ ⊥ φ̇⁺ + e φ̇⁻ ≥ 0, with M(q̇⁺ − q̇⁻) = Jᵀλ.

use super::Contacts;
use super::complementarity::{Demand, Infeasible};
use crate::Cause;
use crate::engine::journal::Journal;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose::Rounded};
use crate::linear::dot;
use alloc::format;

/// Which touches take part in a round, and how they rebound.
#[derive(Clone, Copy)]
enum Law {
    /// Those that approach, each with its restitution, and those that last, with none.
    Newton,
    /// All, with no restitution. This leaves none approaching.
    Plastic,
}

impl Contacts {
    /// Says whether there was an impact.
    pub(super) fn strike(&mut self, world: &mut World, journal: &mut Journal) -> Result<bool, Stop> {
        // A blow takes one round for each gap that it crosses; a clatter in a pile takes several.
        let elastic_rounds = 100 + 10 * self.touches.len() * self.touches.len().min(100);
        let logged_rounds = 8 + 2 * self.touches.len();
        for round in 0..=elastic_rounds {
            if !(0..self.touches.len()).any(|index| self.is_approaching(world, index)) {
                return Ok(round > 0);
            }
            self.read_restitutions(world)?;
            // With no restitution anywhere, rounds that go on this long only converge to what one would give.
            let is_elastic = || self.touches.iter().any(|touch| world.system.restitution(touch.contact.barrier) > 0.0);
            let is_last = round == elastic_rounds || (round >= logged_rounds && !is_elastic());
            if (is_last || self.solve_round(world, Law::Newton).is_err())
                && self.solve_round(world, Law::Plastic).is_err()
            {
                // Between surfaces that stand still, rest is always possible, and the failure is rounding.
                if self.solver.culprits().any(|line| self.frame.lines[line].drift != 0.0) {
                    return Err(self.jammed(&world.system));
                }
                self.solver.relent(&self.frame.coupling);
            }
            self.play_round(world, journal, round <= logged_rounds)?;
            if is_last {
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

    fn solve_round(&mut self, world: &World, law: Law) -> Result<(), Infeasible> {
        let mut solver = core::mem::take(&mut self.solver);
        let demands = self.touches.iter().zip(&self.frame.lines).enumerate().map(|(index, (touch, line))| {
            let still = self.still_speed(world, index);
            let demand = |offset: f64| Demand { offset, allowance: still / 64.0 };
            match law {
                Law::Plastic => demand(line.rate),
                Law::Newton if line.rate < -still => {
                    demand((1.0 + world.system.restitution(touch.contact.barrier)) * line.rate)
                }
                Law::Newton if touch.is_pressed && line.rate <= still => demand(line.rate),
                Law::Newton => Demand::ignored(line.rate),
            }
        });
        let result = solver.solve(&self.frame.coupling, demands);
        self.solver = solver;
        result
    }

    /// Gives the round's impulses, and logs each barrier that had a part in them, redundant or not. In a long
    /// clatter, the later rounds are logged as one.
    fn play_round(&mut self, world: &mut World, journal: &mut Journal, is_distinct: bool) -> Result<(), Stop> {
        if is_distinct {
            journal.begin_round(world);
        }
        for index in 0..self.touches.len() {
            let (barrier, still) = (self.touches[index].contact.barrier, self.still_speed(world, index));
            let rate = self.frame.lines[index].rate;
            if rate < -still && self.solver.slacks[index] <= still {
                journal.log_impact(world, world.system.barriers[barrier].source)?;
            }
            self.touches[index].is_pressed &= rate <= still;
        }
        self.give_impulses(world, journal);
        self.share_sizes(world);
        journal.amend_last_impacts(world);
        Ok(())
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
        self.least_pivot = self.least_pivot.min(self.solver.least_pivot()).min(self.press.basis.least_pivot());
        self.frame.push(impulses, world.velocities_mut());
        for index in 0..impulses.len() {
            let change = dot(self.frame.coupling_of(index), impulses);
            let line = &mut self.frame.lines[index];
            journal.totals.impact_loss -= impulses[index] * (line.rate + 0.5 * change);
            journal.totals.work -= impulses[index] * line.drift;
            line.rate += change;
        }
    }
}

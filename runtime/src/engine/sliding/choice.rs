//! Decides at an instant along which surfaces the motion slides, and to which side it leaves the others.

use super::blend::Order;
use super::candidates::low_height;
use super::corners::{DRIFT, RATE};
use super::pivoting::Row;
use super::{ROUNDINGS, Sliding, error_share};
use crate::Cause;
use crate::engine::contact::Contacts;
use crate::engine::journal::Journal;
use crate::engine::switches::Switches;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};
use crate::math::larger;
use alloc::format;

/// Coming to rest on one surface may put the motion on others, up to this many times in a row.
const MOST_PASSES: usize = 4;

/// The two sides of a surface are the same if a rate differs between them by less than this many times its error.
const LEAST_JUMP: f64 = 1e3;

impl Sliding {
    /// Chooses the blend that goes on from this instant. Says whether the flow may have changed.
    pub fn settle(
        &mut self,
        world: &mut World,
        switches: &mut Switches,
        contacts: &mut Contacts,
        journal: &mut Journal,
    ) -> Result<bool, Stop> {
        if journal.has_begun() && super::screening::can_wait(world, switches) {
            return Ok(false);
        }
        for pass in 0..MOST_PASSES {
            self.gather(world, switches);
            self.screen(world, switches);
            if world.system.blend.is_empty() && (self.trial.is_empty() || self.all_pass(world, contacts)) {
                return Ok(pass > 0);
            }
            self.choose(world, switches, contacts)?;
            if world.system.blend.is_empty() && self.trial.is_empty() && self.departures.is_empty() {
                return Ok(pass > 0);
            }
            let is_new = |order: Order| {
                let mut slides = self.trial.slides.iter().filter(|own| own.order == order);
                slides.any(|own| world.system.blend.slide_of(own.switch).is_none_or(|old| old.order != order))
            };
            let [has_joined, has_died_out] = [Order::First, Order::Second].map(is_new);
            switches.shift(world, journal, |switches, world| self.adopt(world, switches, contacts))?;
            if !(has_joined || has_died_out) {
                break;
            }
            let energy = world.energy().total();
            self.project(world, contacts);
            if has_died_out {
                journal.book_step(world, energy)?;
            }
            switches.shift(world, journal, |_, _| {})?;
        }
        if !world.system.blend.is_empty() {
            self.refresh(world, contacts);
        }
        Ok(true)
    }

    /// Refuses the blend that an instant has ended with, if it does not determine the motion.
    pub fn vet(&mut self, world: &mut World, contacts: &mut Contacts) -> Result<(), Stop> {
        super::nested::check_readers(&world.system)?;
        self.refresh(world, contacts);
        self.check_sum(world, true)
    }

    fn adopt(&mut self, world: &mut World, switches: &mut Switches, contacts: &mut Contacts) {
        for index in 0..world.system.blend.members.len() {
            let switch = world.system.blend.members[index].switch;
            if self.trial.slide_of(switch).is_none() {
                switches.unpin(world, switch);
            }
        }
        self.departures.iter().for_each(|&(switch, value)| switches.send_off(world, switch, value));
        world.system.blend.copy_from(&self.trial);
        self.refresh(world, contacts);
        self.pin(world, switches);
    }

    /// Leaves in the trial the surfaces that hold the motion, with their weights.
    fn choose(&mut self, world: &mut World, switches: &Switches, contacts: &mut Contacts) -> Result<(), Stop> {
        self.departures.clear();
        self.evaluate_trial(world, contacts);
        self.find_orders(world);
        if self.merge_twins() {
            self.evaluate_trial(world, contacts);
        }
        // Each round takes some out, so that the rest are judged with those at their true values.
        while !self.trial.is_empty() {
            if !self.drop_passers(world, switches, !contacts.closed().is_empty())
                && !self.drop_released(world, switches)?
            {
                break;
            }
            self.evaluate_trial(world, contacts);
        }
        Ok(())
    }

    /// Evaluates the corners of the trial, with the departures made.
    fn evaluate_trial(&mut self, world: &mut World, contacts: &mut Contacts) {
        let first = world.system.table.first_switch;
        let swap = |(switch, value): &mut (usize, f64), world: &mut World| {
            core::mem::swap(&mut world.system.held[first + *switch], value);
        };
        self.departures.iter_mut().for_each(|own| swap(own, world));
        self.add_readers(world);
        self.corners.evaluate(&world.system, &self.trial, Some(contacts), world.t, &world.y);
        self.departures.iter_mut().rev().for_each(|own| swap(own, world));
    }

    /// Takes a slide out of the trial, to a side if one is given.
    fn drop_slide(&mut self, slide: usize, is_above: Option<bool>) {
        if let Some(is_above) = is_above {
            let members = self.trial.members.iter().filter(|own| own.slide == slide);
            self.departures.extend(members.map(|own| (own.switch, own.sides[usize::from(is_above)])));
        }
        self.trial.remove(slide);
    }

    /// Takes out the surfaces whose switch does not push back, and those that are crossed too fast. Says if there are any.
    fn drop_passers(&mut self, world: &mut World, switches: &Switches, is_in_contact: bool) -> bool {
        let (count, share) = (self.trial.slides.len(), error_share(world));
        for index in (0..count).rev() {
            let (slide, rates) = (self.trial.slides[index], &self.corners.rates);
            let (jump, least) =
                (rates.jump(index, slide.entry()), LEAST_JUMP * share * self.corners.size(slide.entry()));
            let was_sliding = world.system.blend.slide_of(slide.switch).is_some();
            let drift = rates.base(3 * slide.switch + DRIFT);
            let is_slow =
                slide.order == Order::First || drift * drift <= 2.0 * jump.abs() * low_height(world, slide.switch);
            // A contact may keep the argument still as well. The switch then goes on bearing its share.
            let is_borne = was_sliding && is_in_contact && rates.size(slide.entry()) < least;
            // A switch may push back by way of another, as in a spiral that has closed in on where two surfaces meet.
            let pushes_through = |other: usize| {
                let (entry, there) = (self.trial.slides[other].entry(), rates.jump(other, slide.entry()));
                there.abs() > least && there * rates.jump(index, entry) < 0.0
            };
            let is_relayed = self.trial.slides.len() == count
                && jump.abs() <= least
                && (was_sliding || switches.wavers(slide.switch))
                && (0..count).any(pushes_through);
            if !(is_slow && (jump < -least || is_borne || is_relayed)) {
                let rate = rates.base(3 * slide.switch + RATE) + 0.5 * rates.jump(index, 3 * slide.switch + RATE);
                self.drop_slide(index, (was_sliding && rate.abs() > 0.0).then_some(rate > 0.0));
            }
        }
        self.trial.slides.len() < count
    }

    /// Solves for the weights, and takes out the surfaces that cannot hold. Says whether there are any.
    fn drop_released(&mut self, world: &mut World, switches: &Switches) -> Result<bool, Stop> {
        self.pose_problem(world);
        if !self.pivoting.solve() {
            let names =
                diagnose::list(self.trial.slides.iter().map(|own| world.system.table.switches[own.switch].name));
            return Err(Stop::new(Cause::Sliding, format!("no single motion goes on from where {names} meet")));
        }
        self.pivoting.share_loads();
        let count = self.trial.slides.len();
        for (slide, row) in self.trial.slides.iter_mut().zip(&self.pivoting.rows) {
            (slide.weight, slide.is_solved) = (row.weight, row.is_solved);
        }
        // What is only passing goes first, since the others were solved as though it stayed.
        for index in (0..count).rev() {
            let slide = self.trial.slides[index];
            let drift = self.corners.rates.base(3 * slide.switch + DRIFT);
            let was_sliding = world.system.blend.slide_of(slide.switch).is_some();
            let reserve = if drift > 0.0 { 1.0 - slide.weight } else { slide.weight };
            let pull = -self.corners.rates.jump(index, slide.entry()) * larger(reserve, slide.depth);
            let is_one_sided = slide.is_solved && (slide.weight - 0.5).abs() > 0.5 - 0.25 * slide.depth;
            if slide.order == Order::Second && drift * drift > 2.0 * pull * low_height(world, slide.switch) {
                self.drop_slide(index, was_sliding.then_some(drift > 0.0));
            } else if !was_sliding && is_one_sided && !switches.wavers(slide.switch) {
                // One side alone keeps it still, as where a state saturates. If that does not last, the switch wavers.
                self.drop_slide(index, None);
            }
        }
        if self.trial.slides.len() == count {
            for index in (0..count).rev() {
                if self.pivoting.is_released(index) {
                    self.drop_slide(index, Some(self.trial.slides[index].weight > 0.5));
                }
            }
        }
        Ok(self.trial.slides.len() < count)
    }

    /// The range of each weight is widened by less than the depth at which a step is cut, so such a cut releases it.
    fn pose_problem(&mut self, world: &World) {
        let (Self { corners, pivoting, trial, .. }, share) = (self, error_share(world));
        trial.slides.iter_mut().for_each(|slide| slide.weight = slide.weight.clamp(0.0, 1.0));
        pivoting.rows.clear();
        pivoting.tableau.clear();
        for index in 0..trial.slides.len() {
            let entry = trial.slides[index].entry();
            let (size, own) = (corners.size(entry), corners.rates.jump(index, entry).abs());
            let scale = if own > LEAST_JUMP * share * size { own } else { size };
            let depth = larger(world.accuracy.attainable(), ROUNDINGS * f64::EPSILON * size / scale);
            trial.slides[index].depth = depth;
            pivoting.tableau.extend(corners.rates.jumps(entry).map(|jump| jump / scale));
            pivoting.rows.push(Row {
                weight: trial.slides[index].weight,
                rate: corners.rates.blended(&trial.slides, entry) / scale,
                bounds: [-0.25 * depth, 1.0 + 0.25 * depth],
                error: share * size / scale,
                is_solved: false,
            });
        }
    }
}

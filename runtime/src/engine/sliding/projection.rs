//! Puts the state back on the sliding surfaces.
//!
//! It moves as the switches themselves would move it, so the correction keeps the constraints and the closed gaps.

use super::Sliding;
use super::blend::Order;
use super::corners::DRIFT;
use crate::engine::Stop;
use crate::engine::contact::Contacts;
use crate::engine::gauges::Place;
use crate::engine::journal::Journal;
use crate::engine::switches::Switches;
use crate::engine::world::World;
use crate::kernel::Inputs;

/// A variable that a correction leaves under this share of the correction, or of its own rounding, was meant to be zero.
const REMAINDER: f64 = 1e-6;

impl Sliding {
    /// Takes out the drift of a step of this length.
    pub fn end_step(
        &mut self,
        world: &mut World,
        switches: &mut Switches,
        contacts: &mut Contacts,
        journal: &mut Journal,
        step: f64,
    ) -> Result<(), Stop> {
        switches.last_step = step;
        self.refresh(world, contacts);
        self.check_sum(world, false)?;
        if self.project(world, contacts) {
            self.refresh(world, contacts);
        }
        for (member, _) in world.system.blend.on_surface() {
            let order = world.system.blend.slides[member.slide].order;
            let size = self.corners.size(3 * member.switch + order.place());
            switches.allow(member.switch, super::error_share(world) * size);
        }
        // Each of the countless crossings steps the energy, and their sum is what the blended powers leave unexplained.
        if let Some(balance) = self.balance {
            journal.totals.switched += world.energy().total() - journal.totals.net() - balance;
        }
        journal.hold(world, contacts.lasting());
        Ok(())
    }

    /// The corners must be current. Says whether the state has moved.
    pub(super) fn project(&mut self, world: &mut World, contacts: &mut Contacts) -> bool {
        let mut has_moved = false;
        if self.find_correction(world, Order::Second) {
            self.shift_positions(world);
            self.corners.evaluate(&world.system, &world.system.blend, Some(contacts), world.t, &world.y);
            has_moved = true;
        }
        if self.find_correction(world, Order::First) {
            (0..world.y.len()).for_each(|i| correct(world, i, self.spare[0][i]));
            has_moved = true;
        }
        has_moved
    }

    /// Leaves in the first spare list the push that cancels what lies `order` integrations from the slides' rates. Says
    /// whether there is any.
    fn find_correction(&mut self, world: &mut World, order: Order) -> bool {
        let (Self { corners, spare: [push, excesses, _], .. }, table) = (self, world.system.table);
        excesses.clear();
        for index in 0..world.system.blend.slides.len() {
            let slide = world.system.blend.slides[index];
            excesses.push(match slide.order {
                own if own == order => world.read(table.switch_gauge(slide.switch), Place::Now).value - slide.level,
                Order::Second => corners.rates.blended(&world.system.blend.slides, 3 * slide.switch + DRIFT),
                Order::First => 0.0,
            });
        }
        if excesses.iter().all(|&excess| excess == 0.0) {
            return false;
        }
        corners.cancel(&world.system.blend.slides, |_, slide| excesses[slide]);
        let along =
            |i: usize| corners.bound.jumps(i).zip(&corners.changes).map(|(jump, change)| jump * change).sum::<f64>();
        push.clear();
        push.extend((0..table.moving).map(along));
        push.iter().all(|change| change.is_finite())
    }

    /// Moves the state by what the push would add to its rates.
    fn shift_positions(&mut self, world: &mut World) {
        let (Self { corners, spare: [push, point, flow], .. }, system) = (self, &world.system);
        let (n, moving) = (system.table.coordinates, system.table.moving);
        point.clear();
        point.extend(world.y.iter().zip(&*push).map(|(value, change)| value + change));
        flow.resize(system.flow_length(), 0.0);
        system.blend.write_corner(0, &mut corners.held[system.table.first_switch..]);
        (system.kernels.flow)(&Inputs { held: &corners.held, ..system.inputs(world.t, point) }, flow);
        (0..n).for_each(|i| correct(world, i, push[n + i]));
        for i in (2 * n..moving).filter(|&i| flow[i].is_finite()) {
            correct(world, i, flow[i] - corners.free.base(i));
        }
    }
}

fn correct(world: &mut World, variable: usize, change: f64) {
    let value = world.y[variable] + change;
    let remainder = REMAINDER * change.abs().max(f64::EPSILON * world.accuracy.sizes[variable]);
    world.y[variable] = if change != 0.0 && value.abs() <= remainder { 0.0 } else { value };
}

//! The surfaces that the motion is on at an instant.

use super::Sliding;
use super::blend::{Member, Order, Slide};
use super::corners::{BEND, RATE, Sheet};
use crate::engine::contact::Contacts;
use crate::engine::gauges::Place;
use crate::engine::switches::Switches;
use crate::engine::world::World;
use crate::math::larger;

/// Chatter has died out once it turns back within this many bands of its surface.
pub const LOW_BANDS: f64 = 4.0;

/// Two arguments belong to one surface if their rates are in proportion to within this share, on every side.
const ALIKE: f64 = 1e-7;

impl Sliding {
    /// Makes each switch that is on its surface a slide of the trial. With no slides so far, only those that were near count.
    pub(super) fn gather(&mut self, world: &mut World, switches: &Switches) {
        let (table, is_sliding) = (world.system.table, !world.system.blend.is_empty());
        self.trial.clear();
        for (switch, own) in table.switches.iter().enumerate().filter(|(_, own)| own.can_slide) {
            if !((is_sliding || switches.is_near(switch)) && world.system.obeys_switch(switch)) {
                continue;
            }
            let reading = world.read(table.switch_gauge(switch), Place::Now);
            let Some(level) = switches.level(&world.system, switch, reading) else { continue };
            let before = world.system.blend.slide_of(switch).filter(|slide| slide.switch == switch);
            let (slide, weight) = (self.trial.slides.len(), before.map_or(0.5, |slide| slide.weight));
            let sides = [-0.5, 0.5].map(|side| own.kind.of(level + side));
            self.trial.members.push(Member { slide, switch, sides, level: Some(level) });
            self.trial.slides.push(Slide { switch, level, order: Order::First, weight, depth: 0.0, is_solved: false });
        }
    }

    /// Whether each argument goes briskly into the side that its switch is held on, as after most crossings.
    pub(super) fn all_pass(&mut self, world: &mut World, contacts: &mut Contacts) -> bool {
        self.corners.evaluate(&world.system, &world.system.blend, Some(contacts), world.t, &world.y);
        self.trial.members.iter().all(|own| {
            let [rate, bend] = [RATE, BEND].map(|place| self.corners.rates.base(3 * own.switch + place));
            world.system.switch(own.switch) == own.sides[usize::from(rate > 0.0)]
                && rate * rate > 2.0 * bend.abs() * low_height(world, own.switch)
        })
    }

    /// Gives each slide of the trial its order. It is the second if the rate is all but zero on both sides.
    pub(super) fn find_orders(&mut self, world: &mut World) {
        let rates = &self.corners.rates;
        for index in 0..self.trial.slides.len() {
            let switch = self.trial.slides[index].switch;
            let (rate, bend) = (3 * switch + RATE, 3 * switch + BEND);
            let is_second = match world.system.blend.slide_of(switch) {
                _ if rates.jumps(rate).all(|jump| jump == 0.0) => self.corners.free_rates.jump(index, rate) == 0.0,
                Some(slide) if slide.order == Order::Second => true,
                _ => rates.size(rate) * rates.size(rate) <= -8.0 * rates.jump(index, bend) * low_height(world, switch),
            };
            self.trial.slides[index].order = if is_second { Order::Second } else { Order::First };
        }
    }

    /// Makes one slide of those that are one surface in several spellings. Says whether there are any.
    pub(super) fn merge_twins(&mut self) -> bool {
        let (count, trial) = (self.trial.slides.len(), &mut self.trial);
        for later in (1..count).rev() {
            let own = trial.slides[later];
            let twin = (0..later).filter(|&earlier| trial.slides[earlier].order == own.order).find_map(|earlier| {
                Some((earlier, proportion(&self.corners.rates, own.entry(), trial.slides[earlier].entry())?))
            });
            let Some((earlier, factor)) = twin else { continue };
            for member in trial.members.iter_mut().filter(|member| member.slide == later) {
                member.slide = earlier;
                if factor < 0.0 {
                    member.sides.reverse();
                }
            }
            trial.remove(later);
        }
        trial.slides.len() < count
    }

    /// Pins the switches of the blend to their surfaces, and the sentinels that lie on those too. The corners must be current.
    pub(super) fn pin(&self, world: &mut World, switches: &mut Switches) {
        let (table, share) = (world.system.table, super::error_share(world));
        let error = |switch: usize, order: Order| share * self.corners.size(3 * switch + order.place());
        for switch in table.comparisons.iter().filter_map(|own| own.sentinel) {
            // A second rate of zero keeps only a slow argument still, and a slide of the second order has seen to that.
            let follows = |&order: &Order| {
                let slides = world.system.blend.slides.iter();
                let mut slides = slides.filter(|slide| order == Order::First || slide.order == Order::Second);
                slides.any(|slide| proportion(&self.corners.rates, 3 * switch + order.place(), slide.entry()).is_some())
            };
            let order = [Order::First, Order::Second].into_iter().find(follows);
            let pin = order.and_then(|order| {
                let reading = world.read(table.switch_gauge(switch), Place::Now);
                Some((switches.level(&world.system, switch, reading)?, order))
            });
            match pin {
                Some((level, order)) => switches.pin(world, switch, level, order, error(switch, order)),
                None => switches.unpin(world, switch),
            }
        }
        for index in 0..world.system.blend.members.len() {
            let Member { slide, switch, level: Some(level), .. } = world.system.blend.members[index] else { continue };
            let order = world.system.blend.slides[slide].order;
            switches.pin(world, switch, level, order, error(switch, order));
        }
    }
}

/// The height under which a swing about a switch's surface does not count.
pub fn low_height(world: &mut World, switch: usize) -> f64 {
    LOW_BANDS * world.read(world.system.table.switch_gauge(switch), Place::Now).band()
}

/// The factor by which one rate is another in every corner, if there is one.
fn proportion(rates: &Sheet, own: usize, other: usize) -> Option<f64> {
    let pairs = rates.terms(own).zip(rates.terms(other));
    let (first, second) =
        pairs.clone().fold((0.0, 0.0f64), |best, pair| if pair.1.abs() > best.1.abs() { pair } else { best });
    let factor = first / second;
    let miss = pairs.fold(0.0, |miss, (own, other)| larger(miss, (own - factor * other).abs()));
    (factor.is_finite() && miss < ALIKE * first.abs()).then_some(factor)
}

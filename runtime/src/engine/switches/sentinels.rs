//! The switches that only the conditions of events read.
//!
//! Any other switch can find its side by trying a step. An event cannot be taken back, so a sentinel on its surface takes
//! its side from its argument's rates.

use super::{Switches, Trends, differ};
use crate::engine::contact::Contacts;
use crate::engine::gauges::{Place, Reading};
use crate::engine::search::{Crossing, Trigger};
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};
use crate::table::SwitchKind;

/// What has brought about a reading of the sentinels.
#[derive(Clone, Copy)]
pub enum Occasion {
    Start,
    /// The motion has reached an instant, perhaps by this crossing.
    Arrival(Option<Crossing>),
    /// An impact or a switch has changed the motion.
    Bend,
    /// Variables have been assigned.
    Jump,
}

impl Occasion {
    fn is_crossing_of(self, own: usize) -> bool {
        matches!(self, Self::Arrival(Some(Crossing { trigger: Trigger::Switch { switch, .. }, .. })) if switch == own)
    }
}

/// The first and the last instant of a run. Between them, a run and one that goes on from its end must see each
/// crossing once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl Switches {
    /// Gives each sentinel the value that it has just after this instant.
    pub fn read_sentinels(
        &mut self,
        world: &mut World,
        trends: &mut Trends,
        contacts: &Contacts,
        occasion: Occasion,
    ) -> Result<(), Stop> {
        let (table, mut current_group) = (world.system.table, None);
        let sentinels = table.comparisons.iter().enumerate().filter_map(|(i, own)| Some((i, own.sentinel?)));
        trends.look_at(world);
        self.is_a_sentinel_near = false;
        for (comparison, switch) in sentinels.clone() {
            let (gauge, kind) = (table.switch_gauge(switch), table.switches[switch].kind);
            if current_group.replace(table.gauges[gauge].group) != current_group {
                world.evaluate_tolerances(table.gauges[gauge].group, Place::Now);
            }
            let mut reading = world.reading(gauge);
            if self.confirm(world, switch, reading, occasion) {
                continue;
            }
            self.is_a_sentinel_near |= self.level(&world.system, switch, reading).is_some();
            if let Some(level) = self.pinned_level(switch, reading) {
                world.hold(table.first_switch + switch, kind.of(level));
                (self.latches[switch].seen, self.latches[switch].astir_at) = ([reading.value, 0.0], None);
                continue;
            }
            let is_afresh = match self.edge {
                Some(Edge::Start) => world.t != 0.0,
                Some(Edge::End) => {
                    kind.step_at(reading).is_some() && self.margin(&world.system, switch, reading.value) > 0.0
                }
                None => false,
            };
            if is_afresh {
                (reading, current_group) = (trends.read_afresh(world, contacts, comparison), None);
            }
            let is_new = self.edge == Some(Edge::Start)
                || (self.latches[switch].seen != [reading.value, 0.0] && !matches!(occasion, Occasion::Arrival(_)));
            let trend = kind.step_at(reading).map(|_| {
                current_group = None;
                match trends.trend(world, contacts, comparison, self.latches[switch].last_change == Some(world.t)) {
                    0.0 if is_new => trends.faint_trend(world, contacts, comparison),
                    trend => trend,
                }
            });
            self.turn(world, switch, reading, trend, occasion)?;
        }
        world.system.read_rules(world.t, &world.y);
        let system = &world.system;
        let lost = sentinels.map(|(_, switch)| switch).find(|&i| system.uses_switch(i) && system.switch(i).is_nan());
        lost.map_or(Ok(()), |i| Err(diagnose::not_finite(system, world.t, &world.y, Some(table.switches[i].name))))
    }

    /// The commonest reading: the argument is well off its surface, on the side that is held. Says whether it is that.
    #[inline(always)]
    fn confirm(&mut self, world: &World, switch: usize, reading: Reading, occasion: Occasion) -> bool {
        let (latch, kind) = (&mut self.latches[switch], world.system.table.switches[switch].kind);
        let is_plain = !occasion.is_crossing_of(switch)
            && (self.edge.is_none() && kind == SwitchKind::Sign && latch.pin.is_none() && latch.play == 0.0)
            && reading.value * world.system.switch(switch) > reading.band();
        if is_plain {
            latch.leave();
            (latch.seen, latch.astir_at) = ([reading.value, 0.0], Some(world.t));
        }
        is_plain
    }

    /// `trend` is given if the argument is on its surface.
    fn turn(
        &mut self,
        world: &mut World,
        switch: usize,
        reading: Reading,
        trend: Option<f64>,
        occasion: Occasion,
    ) -> Result<(), Stop> {
        let (table, held, latch) = (world.system.table, world.system.switch(switch), self.latches[switch]);
        let (kind, seen) = (table.switches[switch].kind, [reading.value, trend.unwrap_or(0.0)]);
        let is_in_range = !held.is_nan() && self.margin(&world.system, switch, reading.value) >= 0.0;
        // A calm step reads no sentinel at its end, so only its range shows that the argument was there already.
        let swept = world.gauges.ranges.values[table.switch_gauge(switch)];
        let has_halted = latch.astir_at == Some(world.t);
        let lingers =
            trend == Some(0.0) && !has_halted && is_in_range && (reading.value - swept.centre).abs() < swept.radius;
        let afresh = kind.beside(reading, seen[1]);
        let value = match (occasion, trend) {
            (Occasion::Arrival(Some(Crossing { trigger: Trigger::Switch { switch: fired, is_rising }, .. })), _)
                if fired == switch =>
            {
                let value = kind.after_crossing(held, reading.value, is_rising);
                self.latches[switch].previous = held;
                self.count_change(world, switch, value, reading, [0.0; 2])?;
                value
            }
            (Occasion::Start, _) => afresh,
            (Occasion::Arrival(_), _) if !world.system.uses_switch(switch) => afresh,
            (Occasion::Arrival(_), None) if is_in_range => held,
            // What creeps towards its surface, or lingers there, must not depend on how often it is looked at.
            (Occasion::Arrival(_), Some(trend)) if trend == 0.0 || !latch.has_left => held,
            (Occasion::Bend | Occasion::Jump, _)
                if (seen == latch.seen && !(has_halted && trend == Some(0.0))) || lingers =>
            {
                held
            }
            _ => afresh,
        };
        world.hold(table.first_switch + switch, value);
        let margin = self.margin(&world.system, switch, reading.value);
        let is_clear = trend.is_none() && margin > 2.0 * latch.play;
        let is_sent_off = matches!(occasion, Occasion::Jump) && seen[1] != 0.0 && seen != latch.seen;
        let latch = &mut self.latches[switch];
        if differ(value, held) && matches!(occasion, Occasion::Arrival(_)) {
            latch.last_change = Some(world.t);
        }
        if differ(value, held) || is_sent_off || matches!(occasion, Occasion::Start) {
            latch.has_left = false;
            if !matches!(occasion, Occasion::Arrival(_)) {
                latch.rebound = is_sent_off.then_some(world.t);
            }
            // It may have taken its side a little ahead of its argument, which must not count as a crossing back.
            latch.play += if trend.is_some() { (-margin).max(0.0) } else { 0.0 };
        }
        if is_clear {
            latch.leave();
        }
        (latch.seen, latch.astir_at) = (seen, (trend != Some(0.0)).then_some(world.t));
        Ok(())
    }

    /// If an event has sent this sentinel off from its surface, and it has not got clear: when that was.
    pub fn failed_rebound(&self, switch: usize) -> Option<f64> {
        self.latches[switch].rebound
    }
}

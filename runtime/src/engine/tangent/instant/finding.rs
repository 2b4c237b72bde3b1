//! Finds the causes of an instant: the surfaces that the motion has reached, and the clocks and rows that are due.

use super::Scene;
use crate::engine::contact::Contact;
use crate::engine::record::Source;
use crate::engine::search::Trigger;
use crate::engine::tangent::guards::{Approach, Guard};
use crate::engine::tangent::history::Subject;
use crate::engine::tangent::mechanics::{Regime, level};
use crate::engine::tangent::point::Slopes;
use crate::engine::tangent::strand::Strand;
use crate::engine::tangent::trace::{Act, Strike, Trace};
use crate::engine::tangent::{Seed, Tracker};
use crate::math::floor;
use crate::table::SwitchKind;
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

/// A point is on a border within this many bands, since the search places that crossing where it is beyond doubt.
const BORDER_BANDS: f64 = 64.0;

impl Tracker {
    pub(super) fn add_timed(&mut self, subject: Subject, shift: impl Fn(usize, &Strand) -> Slopes) -> usize {
        self.strands.iter().enumerate().for_each(|(index, strand)| self.causes.push_shift(shift(index, strand)));
        self.causes.add(subject, None, &self.strands, &self.margins)
    }

    fn add_guarded(&mut self, scene: &Scene<'_>, source: Source, guard: Guard, approach: Approach, band: f64) -> usize {
        for strand in 0..self.strands.len() {
            let shift = self.shift_of(&scene.world.system, guard, approach, band, strand);
            self.causes.push_shift(shift);
        }
        self.causes.add(Subject::Event(source), Some((guard, band)), &self.strands, &self.margins)
    }

    /// What merely completes the last instant, as when a switch finds its side, shares the shift of that.
    pub(super) fn add_sequel(&mut self, is_lenient: bool) -> usize {
        let last = self.last.clone();
        let lenient = |shift: f64| if is_lenient && !shift.is_finite() { 0.0 } else { shift };
        let cause = self.add_timed(last.subject, |strand, _| last.shifts[strand].map(lenient));
        self.causes.all[cause].flaw = self.causes.all[cause].flaw.and(last.flaw);
        cause
    }

    pub(super) fn is_soon_after_last(&self) -> bool {
        self.arrival.t - self.last.t <= self.margins.moment()
    }

    pub(super) fn join(&mut self, causes: impl IntoIterator<Item = usize>) -> Option<usize> {
        self.causes.join(causes, &self.strands, &self.margins)
    }

    pub(super) fn find_appointments(&mut self, scene: &Scene<'_>, trace: &Trace) {
        let table = scene.world.system.table;
        for (index, act) in trace.acts.iter().enumerate() {
            self.causes.of_acts[index] = match act {
                &Act::Body { handler, .. } if table.handlers[handler].is_clocked() => {
                    let clock = table.handlers[..handler].iter().filter(|own| own.is_clocked()).count();
                    let elapsed = self.arrival.t - scene.record.start_time();
                    Some(self.add_timed(Subject::Event(Source::Handler(handler)), |_, strand| {
                        let (period, origin) = (strand.periods[clock], strand.slopes_of(Seed::Time));
                        let count = floor(elapsed / period.value + 0.5);
                        core::array::from_fn(|lane| origin[lane] + count * period.slopes[lane])
                    }))
                }
                Act::Rows(reached) => {
                    let mut causes = Vec::new();
                    for (table, rows) in &trace.rows[reached.clone()] {
                        // A kink is no jump, so its time does not matter here.
                        let input = self.feeds[*table].0;
                        for row in rows.clone().filter(|_| rows.len() > 1 || rows.start == 0 || input.ramp.is_none()) {
                            let seed = Seed::RowTime { table: *table, row };
                            causes.push(
                                self.add_timed(Subject::Input(input.variable), |_, strand| strand.slopes_of(seed)),
                            );
                        }
                    }
                    self.join(causes)
                }
                _ => None,
            };
        }
    }

    /// `settled` is the state once the switches have changed, and before any act.
    pub(super) fn find_switches(&mut self, scene: &Scene<'_>, settled: &[f64]) {
        let (system, table) = (&scene.world.system, scene.world.system.table);
        let mut earlier = None;
        for (switch, described) in table.switches.iter().enumerate().filter(|own| own.1.kind != SwitchKind::Domain) {
            let slot = table.moving + table.first_switch + switch;
            if settled[slot] == self.arrival.state[slot] || !self.arrival.is_used[switch] {
                continue;
            }
            let reading =
                self.margins.read(scene.world, table.switch_gauge(switch), self.arrival.t, &self.arrival.state);
            let is_trigger = matches!(scene.trigger, Some(Trigger::Switch { switch: own, .. }) if own == switch);
            let is_there = is_trigger
                || (reading.value - described.kind.nearest_step(reading.value)).abs() <= 2.0 * reading.band();
            self.causes.owners[slot] = match () {
                // One that leaves a slide does so for its weight, and one that lay on its surface for what came before.
                () if described.kind == SwitchKind::Sign && self.arrival.state[slot] == 0.0 => None,
                () if self.regime.blend.members.iter().any(|own| own.switch == switch) => None,
                // Its argument has jumped with an earlier switch.
                () if !is_there => {
                    self.join(earlier.into_iter().flat_map(|first| first..self.causes.all.len()).collect::<Vec<_>>())
                }
                () => {
                    let guard = Guard::Argument(switch);
                    let [_, rate] = self.watch(system, guard, 0.0);
                    let approach = self.approach(system, guard, rate, reading.band());
                    let is_slow = matches!(approach, Approach::Pressed | Approach::Grazing);
                    earlier = earlier.or(Some(self.causes.all.len()));
                    let is_chatter =
                        is_slow && (self.is_soon_after_last() || rate == 0.0 && !self.arrival.has_left[switch]);
                    (!is_chatter)
                        .then(|| self.add_guarded(scene, Source::Switch(switch), guard, approach, reading.band()))
                }
            };
        }
    }

    /// Also marks the strikes that are faint.
    pub(super) fn find_impacts(&mut self, scene: &Scene<'_>, trace: &mut Trace) {
        for index in 0..trace.acts.len() {
            if let Act::Round { strikes, .. } = &trace.acts[index] {
                let causes: Vec<usize> = strikes
                    .clone()
                    .filter_map(|own| self.find_impact(scene, &mut trace.strikes, strikes, own))
                    .collect();
                self.causes.of_acts[index] = self.join(causes);
            }
        }
    }

    /// A gap has a cause of its own if it was closing at the arrival, and not only since.
    fn find_impact(
        &mut self,
        scene: &Scene<'_>,
        strikes: &mut [Strike],
        round: &Range<usize>,
        index: usize,
    ) -> Option<usize> {
        let (strike, system) = (strikes[index], &scene.world.system);
        if !strike.is_approaching {
            return None;
        }
        let guard = Guard::Gap(strike.contact);
        let [gap, rate] = self.watch(system, guard, 0.0);
        let is_first = strikes[..index].iter().all(|own| !own.contact.is_same_gap(&strike.contact));
        let is_own =
            is_first && !self.arrival.is_start && gap.abs() <= 4.0 * strike.band && rate <= 0.5 * strike.rates[0];
        let approach = is_own.then(|| self.approach(system, guard, rate, strike.band));
        let has_company = strikes[..round.end].iter().filter(|own| own.is_approaching).count() > 1;
        strikes[index].is_faint = match approach {
            Some(Approach::Pressed) => true,
            Some(Approach::Grazing) => strike.is_weak && self.is_soon_after_last(),
            Some(_) => strike.is_weak && has_company,
            None => strike.is_weak,
        };
        let source = system.barriers.source(strike.contact.barrier);
        approach
            .filter(|_| !strikes[index].is_faint)
            .map(|own| self.add_guarded(scene, source, guard, own, strike.band))
    }

    /// Slips that end, and points of contact that pass the end of a side.
    pub(super) fn find_changes_of_contact(&mut self, scene: &Scene<'_>, after: &Regime) {
        let (system, before) = (&scene.world.system, self.regime.clone());
        for contact in &before.closed {
            let Some(direction) = contact.sliding() else { continue };
            if after.find(contact).and_then(Contact::sliding).is_none_or(|own| own.dot(direction) < 0.5) {
                let guard = Guard::Slip(*contact, direction);
                let [slip, rate] = self.watch(system, guard, 0.0);
                self.probe.level(self.arrival.t, &self.arrival.state);
                let row = self.mechanics.rows.of_slip(self.probe.at(&self.level), contact, level(direction));
                let pull = self.mechanics.rows.spread(row, |i| scene.world.accuracy.accelerations[i]);
                if rate < -self.margins.slack() * pull && slip.abs() <= -rate * self.margins.slack() * self.margins.span
                {
                    let band = -rate * scene.world.accuracy.attainable() * self.margins.span;
                    self.add_guarded(
                        scene,
                        system.barriers.source(contact.barrier),
                        guard,
                        Approach::Plain(rate),
                        band,
                    );
                }
            }
        }
        let ended = before.closed.iter().filter(|own| after.find(own).is_none());
        for contact in ended.chain(after.closed.iter().filter(|own| before.find(own).is_none())) {
            for guard in Guard::borders(system, contact) {
                let band = self.margins.band(scene.world, contact.barrier, self.arrival.t, &self.arrival.state);
                let [height, rate] = self.watch(system, guard, 0.0);
                if height.abs() <= BORDER_BANDS * band && rate.abs() * self.margins.moment() > BORDER_BANDS * band {
                    self.add_guarded(
                        scene,
                        system.barriers.source(contact.barrier),
                        guard,
                        Approach::Plain(rate),
                        band,
                    );
                }
            }
        }
    }

    /// Forces and weights that reach the end of their range. Any other cause would have made them jump there.
    pub(super) fn find_releases(&mut self, scene: &Scene<'_>, after: &Regime) {
        let (system, before) = (&scene.world.system, self.regime.clone());
        let contacts = before.closed.iter().enumerate().filter_map(|(gap, contact)| {
            let guard = match after.find(contact) {
                None => Guard::Pressure(gap),
                Some(now) if contact.sliding().is_none() && now.sliding().is_some() => Guard::Margin(gap),
                Some(_) => return None,
            };
            Some((system.barriers.source(contact.barrier), guard))
        });
        let slides =
            before.blend.slides.iter().enumerate().filter(|(_, own)| after.blend.slide_of(own.switch).is_none());
        for (source, guard) in
            contacts.chain(slides.map(|(slide, own)| (Source::Switch(own.switch), Guard::Weight(slide))))
        {
            let [value, rate] = self.watch(system, guard, 0.0);
            let is_rising = matches!(guard, Guard::Weight(_)) && value > 0.5;
            let (margin, pace) = if is_rising { (1.0 - value, rate) } else { (value, -rate) };
            if pace > 0.0 && margin.abs() <= pace * self.margins.moment() {
                let band = pace * scene.world.accuracy.attainable() * self.margins.span;
                self.add_guarded(scene, source, guard, Approach::Plain(rate), band);
            }
        }
    }

    /// Where contacts are redundant the laws do not fix the force of each. But they let go as the motion that follows begins
    /// to part them.
    pub(super) fn find_shared_release(&mut self, scene: &Scene<'_>, after: &Arc<Regime>) {
        let (system, before) = (&scene.world.system, core::mem::replace(&mut self.regime, Arc::clone(after)));
        for contact in &before.closed {
            let direction = match after.find(contact).map(Contact::sliding) {
                None => None,
                Some(Some(direction)) if contact.sliding().is_none() => Some(direction),
                Some(_) => continue,
            };
            let guard = Guard::Departure(*contact, direction);
            let [value, rate] = self.watch(system, guard, 0.0);
            let row = self.mechanics.rows.of_contact(self.probe.at(&self.level), contact, None);
            let pull = self.mechanics.rows.spread(row, |i| scene.world.accuracy.accelerations[i]);
            if rate * self.margins.span > self.margins.slack() * pull && value.abs() <= rate * self.margins.moment() {
                let band = rate * scene.world.accuracy.attainable() * self.margins.span;
                self.add_guarded(scene, system.barriers.source(contact.barrier), guard, Approach::Plain(rate), band);
                break;
            }
        }
        self.regime = before;
    }
}

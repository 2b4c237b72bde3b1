//! Finds where a declared surface is hit, or a switch's argument leaves its range.

use super::march::{Exhausted, Watch, last_zero_from};
use super::{Crossing, Scene, Search, Trigger};
use crate::engine::accuracy::DRIFT_DEPTHS;
use crate::engine::contact::Standing;
use crate::engine::gauges::{Place, Reading};
use crate::engine::integrator::Path;
use crate::engine::switches::{ANYWHERE, Switches};
use crate::engine::world::World;
use crate::scalar::{Ball, Series};
use crate::table::SwitchKind;
use alloc::vec::Vec;

/// A gauge must stay on one side of a level: `side · (gauge − level) ≥ 0`.
#[derive(Clone, Copy)]
pub struct Limit {
    gauge: usize,
    side: f64,
    level: f64,
    /// How many depths beyond the level count as a crossing.
    depths: f64,
}

/// The edge of a root's domain is crossed later than any switch or surface that guards it.
const DOMAIN_DEPTHS: f64 = 4.0;

/// The time that is skipped at a pole, relative to the time itself.
const POLE_WIDTH: f64 = 1024.0 * f64::EPSILON;

impl Limit {
    fn margin(self, value: f64) -> f64 {
        self.side * (value - self.level)
    }
}

struct Limits<'a> {
    world: &'a mut World,
    path: &'a Path,
    group: usize,
    limits: &'a [Limit],
}

impl Watch for Limits<'_> {
    fn bound(&mut self, from: f64, to: f64, functions: &mut Vec<Series>) {
        self.world.evaluate_series(self.group, self.path, from, to);
        let series = &self.world.gauges.series.values;
        functions.extend(self.limits.iter().map(|limit| series[limit.gauge].shifted(-limit.level).scaled(limit.side)));
    }

    fn measure(&mut self, index: usize, at: f64) -> Reading {
        let reading = self.world.read(self.limits[index].gauge, Place::Along(self.path, at));
        Reading { value: self.limits[index].margin(reading.value), depth: self.limits[index].depths * reading.depth }
    }
}

impl Search {
    pub(super) fn first_in_group(
        &mut self,
        scene: &mut Scene<'_>,
        switches: &Switches,
        group: usize,
        until: f64,
    ) -> Result<Option<Crossing>, Exhausted> {
        self.collect_limits(scene, switches, group);
        if self.limits.is_empty() {
            return Ok(None);
        }
        let (table, path) = (scene.world.system.table, scene.path);
        let mut watch = Limits { world: scene.world, path, group, limits: &self.limits };
        self.march.width = 1.0;
        let exit = self.march.first_exit(&mut watch, 0.0, until)?;
        Self::keep_dips(&mut self.march, &mut self.dips, |index| {
            let Limit { gauge, side, .. } = self.limits[index];
            let switch = gauge.checked_sub(table.surfaces.len());
            switch.map_or(Trigger::Barrier(gauge), |switch| Trigger::Switch { switch, is_rising: side < 0.0 })
        });
        let Some(exit) = exit else { return Ok(None) };
        let limit = self.limits[exit.index];
        let mut margin = |at: f64| {
            watch.world.evaluate_points(group, path, at);
            limit.margin(watch.world.gauges.points.values[limit.gauge])
        };
        let beyond = margin(exit.at);
        let leaving = |switch: usize| Trigger::Switch { switch, is_rising: limit.side < 0.0 };
        let (trigger, at) = match limit.gauge.checked_sub(table.surfaces.len()) {
            Some(switch) if table.switches[switch].kind == SwitchKind::Domain => (leaving(switch), exit.at),
            _ if beyond.is_nan() => (Trigger::Undefined(limit.gauge), exit.at),
            Some(switch) if switches.pin_of(switch).is_some() => (Trigger::Slide(switch), exit.at),
            None if scene.contacts.closed_gaps(limit.gauge).next().is_some() => (Trigger::Drift(limit.gauge), exit.at),
            None if limit.side < 0.0 => (Trigger::Barrier(limit.gauge), exit.at),
            None => (Trigger::Barrier(limit.gauge), last_zero_from(exit, beyond, margin).unwrap_or(exit.at)),
            // An argument that has been on its surface all along should have had its new value all along.
            Some(switch) => {
                let mut zero = last_zero_from(exit, beyond, &mut margin).unwrap_or(0.0);
                // An event's condition holds in the state that it leaves, so a run from there does not meet it again.
                let mut nudge = f64::EPSILON * zero;
                while table.switches[switch].comparison.is_some()
                    && (0.0..exit.at).contains(&zero)
                    && nudge > 0.0
                    && margin(zero) > 0.0
                {
                    (zero, nudge) = ((zero + nudge).min(exit.at), 4.0 * nudge);
                }
                // The argument may have changed sign through a pole. It is all rounding there, so skip past it.
                let past = zero + POLE_WIDTH * (1.0 + path.start.abs() / path.length);
                if past <= 1.0 && (-0.5 * margin(zero).abs()..0.0).contains(&margin(past)) {
                    return Ok(Some(Crossing { trigger: leaving(switch), at: past, beyond: past }));
                }
                // Further inside its range, the new value would be a crossing, and be taken back.
                let mut is_on_surface = |at: f64| {
                    let reading = watch.measure(exit.index, at);
                    reading.value <= 0.5 * reading.depth
                };
                let never_left = !switches.has_left(switch) && is_on_surface(0.0) && is_on_surface(0.5 * zero);
                (leaving(switch), if never_left { 0.0 } else { zero })
            }
        };
        Ok(Some(Crossing { trigger, at, beyond: exit.at }))
    }

    /// Whether the step stays well within the corridor of every surface and switch. These change only at an instant that
    /// is not calm, so they are kept until then.
    pub(super) fn is_well_within(&mut self, scene: &Scene<'_>, switches: &Switches, was_calm: bool) -> bool {
        let system = &scene.world.system;
        if !was_calm {
            self.corridors.clear();
            return false;
        }
        if self.corridors.is_empty() {
            if !switches.have_all_left(system) {
                return false;
            }
            self.corridors.extend((0..system.table.body_gauge(0)).map(|gauge| corridor(scene, switches, gauge).0));
        }
        let ranges = self.corridors.iter().zip(&scene.world.gauges.ranges.values);
        ranges.fold(true, |all, (&corridor, &range)| all & is_well_within(corridor, range))
    }

    /// Keeps the limits of a group that a bound over the whole step does not rule out.
    fn collect_limits(&mut self, scene: &Scene<'_>, switches: &Switches, group: usize) {
        let (system, ranges) = (&scene.world.system, &scene.world.gauges.ranges.values);
        self.limits.clear();
        for &gauge in system.table.groups[group].gauges.iter().take_while(|&&gauge| gauge < system.table.body_gauge(0))
        {
            let (([lowest, highest], depths), range) = (corridor(scene, switches, gauge), ranges[gauge]);
            if is_well_within([lowest, highest], range) || [lowest, highest] == ANYWHERE {
                continue;
            }
            let [above, below] = [range.lower() - lowest, highest - range.upper()];
            if lowest.is_finite() && !(above > 0.0) {
                self.limits.push(Limit { gauge, side: 1.0, level: lowest, depths });
            }
            if highest.is_finite() && !(below > 0.0) {
                self.limits.push(Limit { gauge, side: -1.0, level: highest, depths });
            }
            let switch = gauge.checked_sub(system.table.surfaces.len());
            // A switch that lingers on its surface is about to cross nothing.
            self.is_calm &=
                switch.is_some_and(|own| system.table.switches[own].comparison.is_none() && !switches.has_left(own));
        }
    }
}

/// Where a surface's gap or a switch's argument must stay, and how many depths beyond that count as a crossing.
#[inline]
fn corridor(Scene { world, path, contacts }: &Scene<'_>, switches: &Switches, gauge: usize) -> ([f64; 2], f64) {
    let system = &world.system;
    if let Some(switch) = gauge.checked_sub(system.table.surfaces.len()) {
        if let Some(pin) = switches.pin_of(switch) {
            return ([-2.0, 2.0].map(|side| pin.level + side * pin.leeway(path.length)), 2.0 * DRIFT_DEPTHS);
        }
        let is_domain = system.table.switches[switch].kind == SwitchKind::Domain;
        return (switches.watched_range(system, switch), if is_domain { DOMAIN_DEPTHS } else { 1.0 });
    }
    let status = contacts.status(system, gauge);
    match status.standing {
        Standing::Open => ([-status.sunk, f64::INFINITY], 1.0),
        Standing::Waiting => ([f64::NEG_INFINITY, 0.0], 1.0),
        // The integrator has sampled the surface only here and there, and may have passed over a bump.
        Standing::Closed => ([-1.0, 1.0].map(|side| side * contacts.leeway(system, gauge, path.length)), DRIFT_DEPTHS),
        Standing::Off => (ANYWHERE, 1.0),
    }
}

#[inline(always)]
fn is_well_within([lowest, highest]: [f64; 2], range: Ball) -> bool {
    (range.lower() - lowest > range.radius) & (highest - range.upper() > range.radius)
}

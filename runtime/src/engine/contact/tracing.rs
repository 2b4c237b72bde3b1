//! Notes a round of impacts for the derivatives.

use super::Contacts;
use crate::engine::journal::Journal;
use crate::engine::tangent::{Act, Grip, Strike, Trace};
use crate::engine::world::World;
use crate::linear::dot;
use alloc::vec::Vec;

/// An approach is weak if its loads would stop it within this many bands.
const WEAK_BANDS: f64 = 2048.0;

/// Lines whose coupling is under this do not act on each other, and a share this near to 0 or 1 is that.
const NEGLIGIBLE: f64 = 1e-10;

impl Contacts {
    /// Call this before the solver's impulses are given. Parts of the round that do not act on each other are noted apart.
    #[cold]
    pub(super) fn trace_round(&self, world: &World, is_plastic: bool, moment: usize, trace: &mut Trace) {
        let mut left: Vec<(usize, Strike)> =
            (0..self.touches.len()).map(|own| (own, self.strike_of(world, own))).collect();
        left.retain(|(_, strike)| strike.is_approaching || strike.is_loaded);
        let share = if is_plastic { 0.0 } else { self.share_of_restitutions(world, &left) };
        let is_shared = share > 0.0 && share < 1.0;
        while let Some(first) = left.pop() {
            let (mut part, mut known) = (alloc::vec![first], 0);
            while let Some(&(touch, _)) = part.get(known) {
                part.extend(left.extract_if(.., |other| is_shared || self.are_coupled(touch, other.0)));
                known += 1;
            }
            let first = trace.strikes.len();
            trace.strikes.extend(part.into_iter().map(|(_, strike)| strike));
            trace.note(world, Act::Round { strikes: first..trace.strikes.len(), share, moment });
        }
    }

    /// Likewise for impulses that stop what is too slow to rebound or to slide on.
    #[inline]
    pub(super) fn trace_stop(&self, world: &World, journal: &mut Journal) {
        let (Some(trace), impulses) = (&mut journal.trace, &self.solver.multipliers) else { return };
        if (0..self.touches.len()).all(|own| {
            let cone = &self.frame.cones[own];
            cone.tangents().chain([own]).all(|line| impulses[line].abs() <= self.still_speed(world, own))
        }) {
            return;
        }
        let first = trace.strikes.len();
        for (index, cone) in self.frame.cones.iter().enumerate() {
            let is_gripped = cone.tangents().any(|line| impulses[line] != 0.0);
            if is_gripped || impulses[index] != 0.0 {
                // The bounces that such a stop stands for would have had their friction.
                let strike = self.strike_of(world, index);
                let grip = match strike.grip {
                    _ if is_gripped => Grip::Stuck,
                    Grip::Stuck => Grip::Smooth,
                    other => other,
                };
                trace.strikes.push(Strike { is_approaching: false, is_loaded: true, is_faint: true, grip, ..strike });
            }
        }
        trace.note(world, Act::Round { strikes: first..trace.strikes.len(), share: 0.0, moment: usize::MAX });
    }

    fn strike_of(&self, world: &World, index: usize) -> Strike {
        let (frame, impulses, touch) = (&self.frame, &self.solver.multipliers, &self.touches[index]);
        let after = |line: usize| frame.lines[line].rate + dot(frame.coupling_of(line), impulses);
        let (line, cone) = (&frame.lines[index], &frame.cones[index]);
        let (slip, friction) = (cone.gather(after), cone.friction * impulses[index]);
        let grip = match () {
            () if cone.count == 0 || friction == 0.0 => Grip::Smooth,
            () if slip.length() <= 16.0 * self.grip.still => Grip::Stuck,
            () => Grip::Sliding {
                direction: slip.direction(),
                compliance: slip.length() / friction / line.scale / line.scale,
            },
        };
        let load = frame.spread(index, &world.accuracy.accelerations) + line.bias.abs();
        Strike {
            contact: touch.contact,
            is_approaching: line.rate < -self.still_speed(world, index),
            is_loaded: impulses[index] > 0.0,
            rates: [line.rate, after(index)].map(|rate| rate / line.scale),
            band: touch.reading.band(),
            is_weak: line.rate * line.rate <= 2.0 * load.max(self.grip.load) * WEAK_BANDS * self.least_height(index),
            is_faint: false,
            grip,
        }
    }

    /// Friction may have made them shrink.
    fn share_of_restitutions(&self, world: &World, strikes: &[(usize, Strike)]) -> f64 {
        let rebounds =
            strikes.iter().filter(|(_, strike)| strike.is_approaching && strike.is_loaded).map(|(index, own)| {
                let full = -world.system.restitution(own.contact.barrier) * own.rates[0];
                (full * self.frame.lines[*index].scale, own.rates[1] / full)
            });
        match rebounds.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((full, share))
                if self.frame.is_rough() && full > 0.0 && (1.0 - share) * full > 16.0 * self.grip.still =>
            {
                if share > NEGLIGIBLE { share } else { 0.0 }
            }
            _ => 1.0,
        }
    }

    fn are_coupled(&self, a: usize, b: usize) -> bool {
        let lines = |touch: usize| self.frame.cones[touch].tangents().chain([touch]);
        lines(a).any(|a| lines(b).any(|b| self.frame.coupling_of(a)[b].abs() > NEGLIGIBLE))
    }
}

//! The friction that goes with the stop of a slow rebound.
//!
//! Bounces that die out give a sliding contact the friction μ Σ λ. To stop the last rebound takes back some of that λ, which
//! the lasting force then gives again. So its friction is taken back too, or the slip would err by the root of the tolerance.

use super::Contacts;
use super::coulomb::largest;
use crate::linear::dot;

/// The stop and its friction are found in turn so often. The last turn may change them by this share.
const TURNS: usize = 12;
const PRECISION: f64 = 1e-2;

impl Contacts {
    /// Adds friction to the solver's impulses, which stop the lines of the basis. It is left out if it would give back more
    /// energy than `taken`, turn a slip, or leave a gap closing.
    pub(super) fn add_skid(&mut self, taken: f64) {
        let Self { frame, touches, grip, press, solver, .. } = self;
        let is_sliding = |normal: usize| touches[normal].is_lasting && frame.cones[normal].friction > 0.0;
        let sliders =
            || grip.cones.iter().filter(|cone| is_sliding(cone.normal)).filter_map(|cone| Some((cone, cone.sliding?)));
        if sliders().next().is_none() {
            return;
        }
        let (impulses, stops, mut change) = (&mut grip.impulses, &mut press.multipliers, 0.0);
        stops.clone_from(&solver.multipliers);
        for _ in 0..TURNS {
            impulses.clear();
            impulses.resize(stops.len(), 0.0);
            sliders().for_each(|(cone, way)| cone.scatter(way * (-cone.friction * stops[cone.normal]), impulses));
            change = largest(stops);
            frame.cancel(&press.basis, |line| frame.lines[line].rate + dot(frame.coupling_of(line), impulses), stops);
            change -= largest(stops);
        }
        impulses.iter_mut().zip(stops.iter()).for_each(|(impulse, stop)| *impulse += stop);

        let after = |line: usize| frame.lines[line].rate + dot(frame.coupling_of(line), impulses);
        let gain: f64 =
            (0..impulses.len()).map(|line| 0.5 * impulses[line] * (frame.lines[line].rate + after(line))).sum();
        let keeps_slips = sliders().all(|(cone, way)| cone.gather(after).dot(way) > 0.5 * frame.slip(cone).length());
        let keeps_gaps = (0..touches.len()).all(|line| after(line) >= -grip.still);
        if change.abs() <= PRECISION * largest(stops) && gain <= taken && keeps_slips && keeps_gaps {
            solver.multipliers.clone_from(impulses);
        }
    }
}

//! The weights at a recorded state.

use super::corners::Corners;
use crate::engine::system::System;
use crate::kernel::{Function, Inputs};
use alloc::{vec, vec::Vec};

/// Contact forces are affine in the weights, piece by piece. So Newton's method needs few rounds, and the slopes can be
/// taken over this change of a weight.
const MOST_ROUNDS: usize = 8;
const NUDGE: f64 = 1e-5;

#[derive(Default)]
pub struct Replay {
    corners: Corners,
}

impl Replay {
    /// Makes [`System::flow`] that of the sliding motion, where no contact lasts.
    pub fn weigh(&mut self, system: &mut System, t: f64, y: &[f64]) {
        if !system.blend.is_empty() {
            self.corners.evaluate(system, &system.blend, None, t, y);
            self.corners.weigh(&mut system.blend.slides);
        }
        self.corners.publish(system, t, y);
    }

    /// Likewise in contact. `support` writes the accelerations that the system has with the contact forces.
    pub fn weigh_in_contact(
        &mut self,
        system: &mut System,
        t: f64,
        y: &[f64],
        mut support: impl FnMut(&System, &mut [f64]),
    ) {
        let (count, corners) = (system.blend.slides.len(), &mut self.corners);
        corners.evaluate(system, &system.blend, None, t, y);
        for _ in 0..MOST_ROUNDS {
            let excess = supported_rates(corners, system, t, y, &mut support);
            let nudged = |slide: usize| {
                let weight = system.blend.slides[slide].weight;
                system.blend.slides[slide].weight += NUDGE;
                let rates = supported_rates(corners, system, t, y, &mut support);
                system.blend.slides[slide].weight = weight;
                rates
            };
            let nudged: Vec<Vec<f64>> = (0..count).map(nudged).collect();
            let slope = |_: &Corners, row: usize, column: usize| (nudged[column][row] - excess[row]) / NUDGE;
            corners.cancel_with(&system.blend.slides, slope, |_, row| excess[row]);
            for (slide, change) in system.blend.slides.iter_mut().zip(&corners.changes) {
                slide.weight = (slide.weight + change).clamp(-NUDGE, 1.0 + NUDGE);
            }
            if corners.changes.iter().all(|change| change.abs() < NUDGE) {
                break;
            }
        }
        corners.publish(system, t, y);
    }

    /// Evaluates a kernel with the shares that the sides have in the motion.
    pub fn blend(system: &System, kernel: Function<f64>, inputs: &Inputs<'_, f64>, out: &mut [f64]) {
        if system.blend.is_empty() {
            return kernel(inputs, out);
        }
        let (mut held, mut own) = (inputs.held.to_vec(), vec![0.0; out.len()]);
        out.fill(0.0);
        for (corner, share) in system.blend.shares() {
            system.blend.write_corner(corner, &mut held[system.table.first_switch..]);
            kernel(&Inputs { held: &held, ..*inputs }, &mut own);
            out.iter_mut().zip(&own).for_each(|(sum, value)| *sum += share * value);
        }
    }
}

/// The rate of each slide at the present weights.
fn supported_rates(
    corners: &Corners,
    system: &mut System,
    t: f64,
    y: &[f64],
    support: &mut impl FnMut(&System, &mut [f64]),
) -> Vec<f64> {
    let (n, mut rates) = (system.table.coordinates, vec![0.0; 3 * system.table.switches.len()]);
    let mut accelerations = vec![0.0; n];
    corners.publish(system, t, y);
    support(system, &mut accelerations);
    Replay::blend(system, system.kernels.rates, &Inputs { extra: &accelerations, ..system.inputs(t, y) }, &mut rates);
    system.blend.slides.iter().map(|slide| rates[slide.entry()]).collect()
}

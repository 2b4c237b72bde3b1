//! The smooth system that is integrated between two instants.

use super::contact::Contacts;
use super::integrator::Field;
use super::world::World;
use crate::scalar::Ball;

/// The integrator's error estimate weighs the stages by about this much in all.
pub const NOISE_GAIN: f64 = 16.0;

/// A variable is mostly rounding if the bound on one step's rounding is this share of its size. A long step can bring
/// any variable to that, so the larger coordinates need more, and keep the step in check.
const DROWNED_SHARE: f64 = 1e-8;
const PROMINENT_DROWNED_SHARE: f64 = 1e-3;

/// Rounding is followed through at most this many such variables in a row.
const LONGEST_NOISE_CHAIN: usize = 3;

/// The moving variables, the ledger's powers, and in contact the contacts' power and forces.
pub struct Motion<'a> {
    pub world: &'a mut World,
    pub contacts: &'a mut Contacts,
}

impl Field for Motion<'_> {
    #[inline(always)]
    fn rates(&mut self, t: f64, y: &[f64], rates: &mut [f64]) {
        let system = &self.world.system;
        (system.kernels.flow)(&system.inputs(t, y), rates);
        if !self.contacts.closed().is_empty() {
            self.contacts.constrain(system, t, y, rates);
        }
    }

    /// A variable that is itself mostly rounding, such as a coordinate that symmetry keeps at zero, passes that on to what it drives.
    fn noise(&mut self, t: f64, y: &[f64], step: f64, noise: &mut [f64]) {
        let World { system, gauges, accuracy, .. } = &mut *self.world;
        let rounded = |value: f64| Ball::new(value, f64::EPSILON * value.abs());
        gauges.uncertain.iter_mut().zip(y).for_each(|(ball, &value)| *ball = rounded(value));
        let n = system.table.coordinates;
        let largest_position = accuracy.sizes[..n].iter().fold(0.0, |a: f64, &b| a.max(b));
        for round in 0..LONGEST_NOISE_CHAIN {
            noise.fill(0.0);
            for (noise, ball) in noise.iter_mut().zip(gauges.noise(system, rounded(t))) {
                *noise = if ball.radius.is_finite() { NOISE_GAIN * ball.radius } else { 0.0 };
            }
            let mut has_spread = false;
            (0..n).for_each(|i| noise[i] += step * noise[n + i]);
            for (i, (ball, own)) in gauges.uncertain.iter_mut().zip(&mut gauges.own_noise).enumerate() {
                *own = if round == 0 { noise[i] } else { *own };
                let is_prominent = i < n && accuracy.sizes[i] > DROWNED_SHARE * largest_position;
                if step * noise[i]
                    <= accuracy.sizes[i] * if is_prominent { PROMINENT_DROWNED_SHARE } else { DROWNED_SHARE }
                {
                    // What is passed on shrinks with the step, so a variable with a size of its own need not bear it.
                    noise[i] = *own;
                } else if ball.radius <= rounded(y[i]).radius {
                    (ball.radius, has_spread) = (step * noise[i], true);
                }
            }
            if !has_spread {
                break;
            }
        }
        if !self.contacts.closed().is_empty() {
            self.contacts.add_noise(system, t, y, noise);
            (0..n).for_each(|i| noise[i] = noise[i].max(step * noise[n + i]));
        }
    }
}

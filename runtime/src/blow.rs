//! The impulses of an impact at one contact, with no allocator. A run gets the same from its contact solver.

use crate::linear::{at, dot, factor, solve};
use crate::math::sqrt;

/// Halvings that leave a bracket with no digit to spare.
const HALVINGS: usize = 60;
/// The range in which the ratio of the slip to its impulse is sought, relative to the mobility of the contact.
const SLIPPERINESS: [f64; 2] = [1e-15, 1e20];

/// The normal, and then up to two components of the slip. Those that the contact lacks are zero.
pub struct Blow {
    /// J M⁻¹Jᵀ.
    pub coupling: [[f64; 3]; 3],
    /// The rates before.
    pub rates: [f64; 3],
    pub friction: f64,
}

impl Blow {
    /// Where friction would make the impact add energy, the restitution is reduced until it does not.
    pub fn impulses(&self, restitution: f64) -> [f64; 3] {
        let gains = |restitution: f64| {
            let impulses = self.rebound(restitution);
            let work = |i: usize| impulses[i] * (self.rates[i] + 0.5 * dot(&self.coupling[i], &impulses));
            work(0) + work(1) + work(2) > 8.0 * f64::EPSILON * (impulses[0] * self.rates[0]).abs()
        };
        let is_reduced = self.friction > 0.0 && gains(restitution);
        self.rebound(if is_reduced { last_before(gains, [0.0, restitution], f64::midpoint) } else { restitution })
    }

    /// The slip afterwards is −γ times the friction. It sticks with γ = 0, and else γ puts the friction on its cone.
    fn rebound(&self, restitution: f64) -> [f64; 3] {
        let offsets = [(1.0 + restitution) * self.rates[0], self.rates[1], self.rates[2]];
        if self.friction == 0.0 {
            return [-offsets[0] / self.coupling[0][0], 0.0, 0.0];
        }
        let mobility = self.coupling[0][0] + self.coupling[1][1] + self.coupling[2][2];
        let with = |slipperiness: f64| {
            let (mut matrix, mut impulses) = ([0.0; at(3, 0)], offsets.map(|offset| -offset));
            (0..3).for_each(|i| matrix[at(i, 0)..=at(i, i)].copy_from_slice(&self.coupling[i][..=i]));
            (1..3).for_each(|i| matrix[at(i, i)] += slipperiness * mobility);
            factor(&mut matrix, 3, 0.0);
            solve(&matrix, 3, &mut impulses, |i| i);
            impulses
        };
        let is_outside = |slipperiness: f64| {
            let [normal, shear @ ..] = with(slipperiness);
            sqrt(dot(&shear, &shear)) > self.friction * normal
        };
        let [least, most] = SLIPPERINESS;
        with(if is_outside(least) { last_before(is_outside, [most, least], |a, b| sqrt(a * b)) } else { least })
    }
}

/// By bisection, from a value that is not bad towards one that is.
fn last_before(is_bad: impl Fn(f64) -> bool, [mut good, mut bad]: [f64; 2], middle: impl Fn(f64, f64) -> f64) -> f64 {
    for _ in 0..HALVINGS {
        let next = middle(good, bad);
        *(if is_bad(next) { &mut bad } else { &mut good }) = next;
    }
    good
}

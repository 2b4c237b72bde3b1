//! Tells a stiff run from one that is merely long.

use super::Radau;
use super::jacobian::{NUDGE, spectral_radius};
use crate::engine::field::Motion;
use crate::engine::integrator::{Field, Path, Request};
use alloc::vec;

/// An explicit step is held back by a mode whose rate times its length is about the first number or more. Under any
/// usual tolerance, it is only a mode which has died out that lets the product reach the second.
const LEAST_REACH: f64 = 0.5;
const TELLING_REACH: f64 = 4.0;

/// The implicit method is tried for so many steps, and has to go so many times as far in them.
const TRIAL_STEPS: usize = 32;
const LEAST_GAIN: f64 = 10.0;

/// An explicit method leaves the fast modes astir at about its tolerance, which the trial must not follow.
const LOOSENING: f64 = 30.0;

/// With more variables, the trial would take seconds.
const MOST_TRIED: usize = 400;

/// Whether explicit steps of this length are held back by stability, so that the implicit method would take far fewer.
///
/// A fast oscillation is as far from the slow motion as a fast decay, but has to be followed by any method. So the
/// implicit one is tried.
#[cold]
pub fn is_stiff(motion: &mut Motion<'_>, request: &Request<'_>, step: f64) -> bool {
    let reach = step * fastest_rate(motion, request);
    if reach < LEAST_REACH || motion.world.y.len() > MOST_TRIED {
        return reach >= TELLING_REACH;
    }
    let mut radau = Radau { next_length: step, ..Radau::new(&motion.world.system, None) };
    let (mut t, mut y, mut path) = (request.t, request.y.to_vec(), Path::default());
    let until = t + LEAST_GAIN * TRIAL_STEPS as f64 * step;
    for _ in 0..TRIAL_STEPS {
        let request = Request { t, y: &y, until, tolerance: (LOOSENING * request.tolerance).min(0.1), ..*request };
        if t == until || radau.step(motion, &request, &mut path).is_err() {
            break;
        }
        t = path.write(1.0, &mut y);
    }
    t == until
}

/// About the largest magnitude of an eigenvalue of the Jacobian, which is not formed.
fn fastest_rate(motion: &mut Motion<'_>, request: &Request<'_>) -> f64 {
    let (Request { t, y, scales, .. }, moving) = (*request, motion.world.y.len());
    let (mut point, mut rates, mut nudged) = (y.to_vec(), vec![0.0; y.len()], vec![0.0; y.len()]);
    motion.rates(t, y, &mut rates);
    spectral_radius(&mut vec![0.0; 2 * moving], |vector, image| {
        (0..moving).for_each(|i| point[i] = y[i] + NUDGE * scales[i] * vector[i]);
        motion.rates(t, &point, &mut nudged);
        (0..moving)
            .for_each(|i| image[i] = if scales[i] > 0.0 { (nudged[i] - rates[i]) / (NUDGE * scales[i]) } else { 0.0 });
    })
}

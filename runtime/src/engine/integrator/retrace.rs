//! Finds the inside of a step of which only the start was kept.

use super::tableau::{END, NODES, WEIGHTS};
use alloc::vec;

/// A stage may stray to where the flow is not defined. Shorter steps are then tried, up to this many.
const MOST_PIECES: usize = 4096;

/// Moves `y` on by a step of order 8. Since a longer step from here has met the tolerance, its error needs no check.
///
/// `flow` writes `width` numbers, of which the first are the rates.
pub fn retrace(t: f64, length: f64, y: &mut [f64], width: usize, flow: impl Fn(f64, &[f64], &mut [f64])) {
    let (mut slopes, first, mut start) = (vec![0.0; END * width], y.to_vec(), y.to_vec());
    let mut pieces = 1;
    while pieces <= MOST_PIECES {
        let h = length / pieces as f64;
        for piece in 0..pieces {
            start.copy_from_slice(y);
            for next in 1..=END {
                flow(t + (piece as f64 + NODES[next - 1]) * h, y, &mut slopes[(next - 1) * width..next * width]);
                for (i, value) in y.iter_mut().enumerate() {
                    let bend: f64 = (1..next).map(|j| WEIGHTS[next][j] * (slopes[j * width + i] - slopes[i])).sum();
                    *value = start[i] + h * (NODES[next] * slopes[i] + bend);
                }
            }
        }
        if y.iter().all(|value| value.is_finite()) {
            return;
        }
        y.copy_from_slice(&first);
        pieces *= 4;
    }
}

//! One step outside the run: to the inside of a step of which only the start was kept, or for a look ahead.

use super::tableau::{END, NODES, WEIGHTS};
use alloc::vec::Vec;

/// A stage may stray to where the flow is not defined. Shorter steps are then tried, up to this many.
const MOST_PIECES: usize = 4096;

pub fn scratch_length(width: usize) -> usize {
    (END + 2) * width
}

/// Moves `y` on by a step of order 8, whose error is not checked.
///
/// `flow` writes the rates and then anything else, `width` numbers in all. `scratch` is grown as needed.
pub fn retrace(
    [t, length]: [f64; 2],
    y: &mut [f64],
    width: usize,
    scratch: &mut Vec<f64>,
    flow: impl Fn(f64, &[f64], &mut [f64]),
) {
    scratch.resize(scratch_length(width), 0.0);
    let (slopes, states) = scratch.split_at_mut(END * width);
    let (first, start) = states[..2 * y.len()].split_at_mut(y.len());
    first.copy_from_slice(y);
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
        y.copy_from_slice(first);
        pieces *= 4;
    }
}

//! The public surface of the first release, as a user meets it. No file in this folder is ever edited or removed.

mod analysis;
mod ball;
mod commands;
mod language;
mod mechanisms;
mod runs;
mod saved;

/// Loose enough for any correct integrator.
#[track_caller]
fn close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-6 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[track_caller]
fn all_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
    for (found, expected) in found.into_iter().zip(expected) {
        close(found, expected);
    }
}

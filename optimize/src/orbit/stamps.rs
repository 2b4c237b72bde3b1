//! Finds the states that keep a time, as `last` does after `last = t`.
//!
//! Such a *stamp* never returns, but its age does. It shows by growing about as the time does, and by making a motion that starts
//! later, with the stamp later too, the same motion.

use super::cycle::{Cycle, Place, end};

/// While the motion settles, a stamp's gain in a cycle may differ from the cycle's length by this share.
const UNSETTLED: f64 = 0.5;

/// Two motions are the same if they end within so many tolerances of each other.
const TOLERANCES: f64 = 1e3;

/// The variables that are stamps. A cycle that cannot be run has none.
pub fn find(cycle: &Cycle<'_>, start: &Place) -> Vec<usize> {
    let table = cycle.shot.kernels.table;
    let mut suspects: Vec<usize> = cycle.numbers.iter().copied().filter(|&i| i >= table.moving).collect();
    let next = |from: &Place| Some(end(&cycle.legs(&cycle.moved_to(from, from.t, &[]), 0).ok()?).clone());
    let Some(first) = Some(start).filter(|_| !suspects.is_empty()).and_then(next) else { return Vec::new() };
    let Some(second) = next(&first) else { return Vec::new() };
    let length = second.t - first.t;
    suspects.retain(|&i| (second.variables[i] - first.variables[i] - length).abs() < UNSETTLED * length);

    // A whole cycle later, any clock has the same phase.
    let are_stamps = |stamps: &Vec<usize>| {
        let expected = cycle.moved_to(&second, second.t + length, stamps);
        next(&cycle.moved_to(&first, second.t, stamps)).is_some_and(|later| is_same(cycle, &later, &expected))
    };
    // One of them may only happen to grow at that pace.
    let without = |left_out: usize| suspects.iter().copied().filter(|&i| i != left_out).collect();
    let choices = [suspects.clone()].into_iter().chain(suspects.iter().map(|&i| without(i)));
    choices.filter(|own| !own.is_empty()).find(are_stamps).unwrap_or_default()
}

/// A variable may be zero at a section, so each is measured against the largest. The search checks the orbit more closely.
fn is_same(cycle: &Cycle<'_>, a: &Place, b: &Place) -> bool {
    let (moving, error) = (cycle.shot.kernels.table.moving, (TOLERANCES * cycle.shot.settings.tolerance).min(1e-3));
    let largest = a.variables[..moving].iter().fold(0.0, |most: f64, own| most.max(own.abs()));
    let size = |i: usize| a.variables[i].abs().max(if i < moving { largest } else { a.t.abs() });
    (a.t - b.t).abs() <= error * a.t.abs()
        && cycle.numbers.iter().all(|&i| (a.variables[i] - b.variables[i]).abs() <= error * size(i))
}

//! Takes times.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long the contenders of one row are timed, in all, and the fewest turns that each gets.
const ROW_TIME: Duration = Duration::from_millis(1000);
const LEAST_TURNS: usize = 3;

/// What is timed where no tolerance meets the target. The table then shows its error as a miss.
pub const DEFAULT_TOLERANCE: f64 = 1e-10;

/// The best time of each, in seconds. They take turns, so that a slow spell of the machine falls on all alike.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (mut best, begun) = ([f64::MAX; N], Instant::now());
    for _ in (0..).take_while(|&turn| turn < LEAST_TURNS || begun.elapsed() < ROW_TIME) {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let start = Instant::now();
            black_box(contender)();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// In half decades, from 1e-5 down.
pub fn loosest_tolerance(meets_target: impl Fn(f64) -> bool) -> Option<f64> {
    let mut tolerances = (10..=32).map(|k| 10f64.powf(-f64::from(k) / 2.0));
    tolerances.find(|&tolerance| meets_target(tolerance))
}

/// Times routh and then its peer, each at the loosest tolerance whose end `meets` the target. If either has none, gives
/// the tolerances.
#[cfg(any(feature = "studies", feature = "stiff"))]
pub fn race_to_target<End>(
    solvers: [&dyn Fn(f64) -> Option<End>; 2],
    meets: impl Fn(End) -> bool,
) -> Result<[f64; 2], [Option<f64>; 2]> {
    let tolerances = solvers.map(|solve| loosest_tolerance(|tolerance| solve(tolerance).is_some_and(&meets)));
    let [Some(own), Some(theirs)] = tolerances else { return Err(tolerances) };
    Ok(race([&mut || _ = black_box(solvers[0](own)), &mut || _ = black_box(solvers[1](theirs))]))
}

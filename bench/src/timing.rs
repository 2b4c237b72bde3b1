//! Takes times, and prints the table.

use std::hint::black_box;
use std::sync::Once;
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

/// In half decades.
pub fn loosest_tolerance(meets_target: impl Fn(f64) -> bool) -> Option<f64> {
    let mut tolerances = (10..=32).map(|k| 10f64.powf(-f64::from(k) / 2.0));
    tolerances.find(|&tolerance| meets_target(tolerance))
}

fn print_header() {
    println!("| {:<34} | {:>10} | {:<38} | {:>10} | {:>5} |", "workload", "routh", "peer", "its figure", "ratio");
    println!("|{:-<36}|{:-<11}:|{:-<40}|{:-<11}:|{:-<6}:|", "", "", "", "", "");
}

/// The ratio is routh's time over the peer's, so less is better.
pub fn print_row(workload: &str, peer: &str, times: [f64; 2]) {
    print_figures(workload, peer, times, duration);
}

/// Likewise for any figure of which less is better.
pub fn print_figures(workload: &str, peer: &str, [own, theirs]: [f64; 2], spell: fn(f64) -> String) {
    static HEADER: Once = Once::new();
    HEADER.call_once(print_header);
    println!("| {workload:<34} | {:>10} | {peer:<38} | {:>10} | {:>5.2} |", spell(own), spell(theirs), own / theirs);
}

fn duration(seconds: f64) -> String {
    let (scale, unit) =
        [(1.0, "s"), (1e3, "ms"), (1e6, "µs")].into_iter().find(|unit| seconds * unit.0 >= 1.0).unwrap_or((1e9, "ns"));
    let value = seconds * scale;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

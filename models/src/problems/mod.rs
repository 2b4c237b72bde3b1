//! The problems of `routh optimize`. Each that has a model also has a `replay`, which runs what was found afresh.

pub mod aim;
pub mod flappy_autopilot;
pub mod soft_landing;
pub mod swing_up;
pub mod two_cubics;

use routh_optimize::Solution;
use std::ops::RangeInclusive;

/// A setting that counts something.
fn whole(name: &str, value: f64, range: RangeInclusive<usize>) -> Result<usize, String> {
    let refusal =
        || format!("`{name}` is {value}, but it must be a whole number from {} to {}", range.start(), range.end());
    range.clone().find(|&whole| whole as f64 == value).ok_or_else(refusal)
}

fn positive(name: &str, value: f64) -> Result<f64, String> {
    if value > 0.0 && value.is_finite() {
        Ok(value)
    } else {
        Err(format!("`{name}` is {value}, but it must be positive"))
    }
}

/// The values of `name[0]`, `name[1]` and so on.
fn series(solution: &Solution, name: &str) -> Vec<f64> {
    (0..).map_while(|index| solution.get(&format!("{name}[{index}]"))).collect()
}

/// The table of an input that holds `name[k]` over the k-th equal part of `duration`.
fn steps(solution: &Solution, name: &str, start: f64) -> Vec<(f64, f64)> {
    let (values, duration) = (series(solution, name), solution.get("duration").unwrap_or_default());
    let time = |k: usize| start + duration * k as f64 / values.len() as f64;
    values.iter().enumerate().flat_map(|(k, &value)| [(time(k), value), (time(k + 1), value)]).collect()
}

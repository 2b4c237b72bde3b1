//! The problems of `routh optimize`. What is found is replayed through a simulation that knows only the variables.

mod aim;
mod flappy_autopilot;
mod soft_landing;
mod swing_up;
mod two_cubics;

use routh_optimize::{Solution, Status};

#[track_caller]
fn optimal(solution: Result<Solution, Box<dyn std::error::Error>>) -> Solution {
    let solution = solution.unwrap();
    assert_eq!(solution.status(), Status::Optimal, "{solution:?}");
    solution
}

fn series(solution: &Solution, name: &str) -> Vec<f64> {
    (0..).map_while(|index| solution.get(&format!("{name}[{index}]"))).collect()
}

use crate::series;
use routh::Simulation;
use routh_models::flappy_bird::FlappyBird;
use routh_models::problems::flappy_autopilot::solve;
use routh_optimize::Status;
use std::ops::Range;

fn with_pipes() -> FlappyBird {
    FlappyBird { has_pipes: true, ..FlappyBird::default() }
}

/// The level's heights, and whether the autopilot clears it. What it claims is flown.
fn flies(model: &FlappyBird, seed: u64) -> ([f64; 6], bool) {
    let (level, flight) = (Simulation::new(model).seed(seed), solve(model, &model.start(), seed).unwrap());
    let flaps = series(&flight, "press").into_iter().zip(series(&flight, "release"));
    let rows = flaps.flat_map(|(press, release)| [(press, true), (release, false)]);
    let heights = level.run(0.0).unwrap().end().height;
    if flight.status() == Status::Optimal {
        assert_eq!(level.input_table("pressed", rows).run(100.0).unwrap().stopped().unwrap().name(), "cleared");
    } else {
        assert_eq!(flight.status(), Status::Infeasible, "{model:?}, seed {seed}: {flight:?}");
    }
    (heights, flight.status() == Status::Optimal)
}

/// Whether any flight gets through with some clearance, by the heights that can be reached at each 0.01 of the way.
///
/// The bird can press anywhere. So at each place a fall begins from all the heights that are reached there, and the walls
/// then trim the range of each fall's first heights.
fn is_reachable(model: &FlappyBird, heights: [f64; 6], clearance: f64) -> bool {
    let step = 0.01 / model.speed;
    // For each fall: its age, its first velocity, and that range.
    let (mut falls, mut reached) = (vec![(0.0, 0.0, 2.0_f64, 2.0_f64)], (2.0, 2.0));
    for place in 1..=1200 {
        let pipe = (place >= 100 && (place - 100) % 200 <= 70).then(|| heights[(place - 100) / 200]);
        let (bottom, top) = pipe.map_or((0.0, model.ceiling), |height| (height, model.ceiling.min(height + model.gap)));
        let (bottom, top) = (bottom + clearance, top - clearance);
        let held = (f64::max(reached.0 + model.lift * step, bottom), f64::min(reached.1 + model.lift * step, top));
        falls.push((0.0, model.lift, reached.0, reached.1));
        reached = if held.0 <= held.1 { held } else { (f64::INFINITY, f64::NEG_INFINITY) };
        falls.retain_mut(|(age, velocity, low, high)| {
            *age += step;
            let rise = *velocity * *age - model.g * *age * *age / 2.0;
            (*low, *high) = (low.max(bottom - rise), high.min(top - rise));
            if low <= high {
                reached = (reached.0.min(*low + rise), reached.1.max(*high + rise));
            }
            low <= high
        });
    }
    reached.0 <= reached.1
}

/// Returns how many of the levels are impossible.
fn agrees_with_reachability(model: FlappyBird, seeds: Range<u64>) -> usize {
    let is_impossible = |&seed: &u64| {
        let (heights, is_cleared) = flies(&model, seed);
        // The grid cannot judge the last few millimetres.
        let is_right = is_reachable(&model, heights, if is_cleared { -0.005 } else { 0.001 }) == is_cleared;
        assert!(is_right, "{model:?}, seed {seed}, {heights:?}: cleared is {is_cleared}");
        !is_cleared
    };
    seeds.filter(is_impossible).count()
}

#[test]
fn of_two_hundred_levels_only_those_whose_first_pipe_is_highest_are_impossible() {
    for seed in 0..200 {
        let (heights, is_cleared) = flies(&with_pipes(), seed);
        assert_eq!(is_cleared, heights[0] != 3.0, "seed {seed}: {heights:?}");
    }
}

#[test]
fn other_gaps_and_lifts_agree_with_reachability() {
    const LEVELS: u64 = 8;
    let mut impossible = 0;
    for (index, (gap, lift)) in (0..).zip([(0.6, 2.0), (0.3, 2.6), (1.0, 1.2), (0.25, 4.0), (2.0, 0.9), (0.1, 2.0)]) {
        impossible +=
            agrees_with_reachability(FlappyBird { gap, lift, ..with_pipes() }, LEVELS * index..LEVELS * (index + 1));
    }
    assert!((12..36).contains(&impossible), "{impossible}");
}

#[test]
fn other_speeds_gravities_and_ceilings_agree_with_reachability() {
    agrees_with_reachability(FlappyBird { speed: 1.0, ..with_pipes() }, 0..3);
    agrees_with_reachability(FlappyBird { speed: 3.5, ..with_pipes() }, 3..7);
    agrees_with_reachability(FlappyBird { g: 3.0, ..with_pipes() }, 7..11);
    agrees_with_reachability(FlappyBird { ceiling: 3.1, ..with_pipes() }, 11..15);
}

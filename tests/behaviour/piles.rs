//! Many contacts at once.

use crate::support::{assert_near, beyond_rectangle};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::Simulation;

routh::model! {
    model Bin {
        param e = 0.5;
        param m = [1; 6];
        param origin = 0;
        for i in 0..3 {
            body brick[i] { mass: m[i], shape: rectangle(0.6 + 0.2 * i, 0.5) }
            body coin[i] { mass: m[3 + i], shape: disc(0.3 + 0.1 * i) }
            potential 10 * (m[i] * (brick[i].y - origin) + m[3 + i] * (coin[i].y - origin));
        }
        obstacle ground { shape: wall([0, 1]), at: [origin, origin] }
        obstacle left { shape: wall([1, 0]), at: [origin - 1.3, origin] }
        obstacle right { shape: wall([-1, 0]), at: [origin + 1.3, origin] }
        collide brick, coin, ground, left, right { restitution: e }
    }

    model Pyramid {
        for i in 0..6 {
            body block[i] { mass: 1, shape: square(1) }
            start block[i].position = [[0, 0.6], [1, 0.6], [2, 0.6], [0.5, 1.7], [1.5, 1.7], [1, 2.8]][i];
        }
        obstacle ground { shape: wall([0, 1]) }
        gravity [0, -10];
        collide block, ground { restitution: 0.5 }
    }

    model Snug {
        body resting { mass: 1, shape: disc(0.5) }
        body falling { mass: 1, shape: disc(0.5) }
        obstacle ground { shape: wall([0, 1]) }
        obstacle left { shape: wall([1, 0]), at: [-1, 0] }
        obstacle right { shape: wall([-1, 0]), at: [1, 0] }
        start [resting.position, falling.position] = [[-0.5, 0.5], [0.5, 2]];
        gravity [0, -10];
        collide resting, falling, ground, left, right { restitution: 0.5 }
    }
}

/// The deepest that any coin is inside a wall, another coin or a brick.
fn deepest_coin(model: &Bin, s: &BinState) -> f64 {
    let overlaps = (0..3).flat_map(|i| {
        let (coin, radius) = (s.coin[i], 0.3 + 0.1 * i as f64);
        let walls = [radius - (coin.y - model.origin), (coin.x - model.origin).abs() + radius - 1.3];
        let coins =
            (0..i).map(move |j| radius + 0.3 + 0.1 * j as f64 - (coin.x - s.coin[j].x).hypot(coin.y - s.coin[j].y));
        let bricks = s.brick.iter().enumerate().map(move |(j, brick)| {
            radius - beyond_rectangle([brick.x, brick.y, brick.angle], [0.3 + 0.1 * j as f64, 0.25], [coin.x, coin.y])
        });
        walls.into_iter().chain(coins).chain(bricks)
    });
    overlaps.fold(0.0, f64::max)
}

/// Drops the six shapes into the bin, with masses that spread over some decades, and restarts on the way.
fn check_bins(seeds: std::ops::Range<u64>, decades: f64, origin: f64, tolerance: f64, allowed: f64) {
    for seed in seeds {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut draw = |size: f64| random.random_range(-size..size);
        let model =
            Bin { e: [0.0, 0.3, 0.6][seed as usize % 3], m: [(); 6].map(|()| 10f64.powf(draw(decades / 2.0))), origin };
        let mut s = model.start();
        for (level, body) in s.brick.iter_mut().zip(&mut s.coin).flat_map(|(brick, coin)| [brick, coin]).enumerate() {
            (body.x, body.y, body.angle) = (origin + draw(0.7), origin + 0.6 + 1.1 * level as f64, draw(3.0));
        }
        let simulation = Simulation::new(&model).tolerance(tolerance).max_steps(20_000);
        let run = simulation.clone().start(s).run(4.0).unwrap_or_else(|failure| panic!("seed {seed}: {failure}"));
        run.sample(0.005).for_each(|s| assert!(deepest_coin(&model, &s) < allowed, "seed {seed}: {s:?}"));
        routh::assert_energy_never_rises!(run, allowed);
        routh::assert_energy_balanced!(run, allowed);
        for s in run.sample(1.0) {
            simulation.clone().start(s).run(s.t + 0.02).unwrap_or_else(|failure| panic!("seed {seed}: {failure}"));
        }
    }
}

#[test]
fn shapes_settle_in_a_bin() {
    check_bins(0..6, 0.5, 0.0, 1e-10, 1e-9);
}

#[test]
fn heavy_shapes_do_not_sink_into_light_ones() {
    check_bins(10..19, 6.0, 0.0, 1e-10, 3e-8);
}

#[test]
fn a_bin_may_be_far_from_the_origin() {
    check_bins(20..26, 0.5, 1e5, 1e-10, 1e-5);
}

#[test]
fn a_bin_may_be_run_coarsely() {
    check_bins(30..60, 0.5, 0.0, 1e-3, 1e-2);
}

#[test]
fn a_dropped_pyramid_ends_with_its_weight_on_the_ground() {
    let run = Simulation::new(&Pyramid {}).max_steps(3000).run(10.0).unwrap();
    assert_near!(run.end().block.map(|block| block.y.fract()), [0.5; 6], 1e-8);
    routh::assert_energy_balanced!(run, 1e-9);
    assert_near!(
        (0..6).map(|i| run.reaction_at(10.0, &format!("block[{i}]/ground")).unwrap()).sum::<f64>(),
        60.0,
        1e-8
    );
}

#[test]
fn discs_that_just_fit_between_two_walls_are_not_jammed() {
    let run = Simulation::new(&Snug {}).run(5.0).unwrap();
    assert_near!([run.end().falling.y, run.end().der.falling.y], [0.5, 0.0], 1e-4);
    routh::assert_energy_balanced!(run, 1e-9);
}

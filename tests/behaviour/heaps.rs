//! Seeded heaps of shapes with friction, dropped into a bin.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::{Cause, Run, Simulation};
use std::f64::consts::TAU;
use std::ops::Range;

const HORIZON: f64 = 8.0;
const HALF_WIDTH: f64 = 1.0;

routh::model! {
    /// Shapes that are not in the heap lie on the floor outside the bin.
    model Bin {
        param mu = 0.5;
        param e = 0;
        param mass = [1; 12];
        param radius = [0.3; 4];
        param sides = [[0.5, 0.4]; 3];
        param three = [[[0.3, 0], [0, 0.3], [-0.3, -0.3]]; 2];
        param five = [[[0.3, 0], [0.1, 0.3], [-0.2, 0.2], [-0.2, -0.2], [0.1, -0.3]]; 3];

        for i in 0..4 { body piece[i] { mass: mass[i], shape: disc(radius[i]) } }
        for i in 0..3 { body piece[4 + i] { mass: mass[4 + i], shape: rectangle(sides[i][0], sides[i][1]) } }
        for i in 0..2 { body piece[7 + i] { mass: mass[7 + i], shape: polygon(three[i]) } }
        for i in 0..3 { body piece[9 + i] { mass: mass[9 + i], shape: polygon(five[i]) } }
        obstacle ground { shape: wall([0, 1]) }
        obstacle left { shape: rectangle(1, 20), at: [-1.5, 10] }
        obstacle right { shape: rectangle(1, 20), at: [1.5, 10] }
        gravity [0, -9.81];
        collide piece, ground, left, right { restitution: e, friction: mu }
    }
}

/// The points of a shape about its centre of mass, and the radius around them.
type Outline = (Vec<[f64; 2]>, f64);

fn convex<const N: usize>(dice: &mut ChaCha8Rng) -> [[f64; 2]; N] {
    let axes = [dice.random_range(0.25..0.42), dice.random_range(0.2..0.42)];
    let points: [[f64; 2]; N] = std::array::from_fn(|k| {
        let angle = TAU * (k as f64 + dice.random_range(-0.2..0.2)) / N as f64;
        [axes[0] * angle.cos(), axes[1] * angle.sin()]
    });
    let edges = (0..N).map(|k| (points[k], points[(k + 1) % N]));
    let moments = edges.map(|(a, b)| [a[0] + b[0], a[1] + b[1], 3.0].map(|sum| sum * (a[0] * b[1] - a[1] * b[0])));
    let [x, y, area] = moments.fold([0.0; 3], |sum, own| [0, 1, 2].map(|i| sum[i] + own[i]));
    points.map(|point| [point[0] - x / area, point[1] - y / area])
}

fn outlines(bin: &Bin) -> Vec<Outline> {
    let corners = |[w, h]: [f64; 2]| {
        [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| [x * w / 2.0, y * h / 2.0]).to_vec()
    };
    let polygons = (bin.sides.map(corners).into_iter()).chain(bin.three.map(Vec::from)).chain(bin.five.map(Vec::from));
    bin.radius.map(|radius| (vec![[0.0; 2]], radius)).into_iter().chain(polygons.map(|points| (points, 0.0))).collect()
}

/// The model, its start, and the pieces that are in the heap. Odd seeds have only polygons.
fn heap(seed: u64) -> (Bin, BinState, Vec<usize>) {
    let dice = &mut ChaCha8Rng::seed_from_u64(seed);
    let bin = Bin {
        mu: dice.random_range(0.1..1.0),
        e: if dice.random_bool(0.3) { 0.0 } else { dice.random_range(0.0..0.6) },
        mass: [(); 12].map(|()| dice.random_range(0.3..3.0)),
        radius: [(); 4].map(|()| dice.random_range(0.15..0.4)),
        sides: [(); 3].map(|()| [dice.random_range(0.3..0.75), dice.random_range(0.2..0.55)]),
        three: [(); 2].map(|()| convex(dice)),
        five: [(); 3].map(|()| convex(dice)),
    };
    let mut members: Vec<usize> = (if seed % 2 == 1 { 4..12 } else { 0..12 }).collect();
    (1..members.len()).for_each(|last| members.swap(last, dice.random_range(0..=last)));
    members.truncate(dice.random_range(2..=8));
    let mut start = bin.start();
    for (index, (piece, (points, radius))) in start.piece.iter_mut().zip(outlines(&bin)).enumerate() {
        if let Some(place) = members.iter().position(|&member| member == index) {
            let x = dice.random_range(-0.02..0.02) + [-0.5, 0.5][place % 2];
            (piece.x, piece.y, piece.angle) =
                (x, 0.6 + (place / 2) as f64 + dice.random_range(0.0..0.04), dice.random_range(0.0..TAU));
            let velocity = &mut start.der.piece[index];
            (velocity.x, velocity.angle) = (dice.random_range(-1.0..1.0), dice.random_range(-2.0..2.0));
        } else {
            // Its longest side lies flat, and the centre is over that.
            let edges = (0..points.len()).map(|k| (points[k], points[(k + 1) % points.len()]));
            let length = |(a, b): &([f64; 2], [f64; 2])| (b[0] - a[0]).hypot(b[1] - a[1]);
            let (a, b) = edges.max_by(|a, b| length(a).total_cmp(&length(b))).unwrap();
            let angle = -(b[1] - a[1]).atan2(b[0] - a[0]);
            (piece.x, piece.y, piece.angle) =
                (3.0 + 2.0 * index as f64, radius - a[0] * angle.sin() - a[1] * angle.cos(), angle);
        }
    }
    (bin, start, members)
}

/// By separating axes: the normals of the sides, and the lines between points.
fn overlap((a, a_radius): &Outline, (b, b_radius): &Outline) -> f64 {
    let normals = |points: &[[f64; 2]]| -> Vec<[f64; 2]> {
        points
            .iter()
            .zip(points.iter().cycle().skip(1))
            .flat_map(|(p, q)| [[q[1] - p[1], p[0] - q[0]], [p[1] - q[1], q[0] - p[0]]])
            .collect()
    };
    let lines = a.iter().flat_map(|p| b.iter().map(move |q| [q[0] - p[0], q[1] - p[1]]));
    let axes = normals(a).into_iter().chain(normals(b)).chain(lines).filter(|axis| *axis != [0.0; 2]);
    let depth = |axis: [f64; 2]| {
        let along = |point: &[f64; 2]| (point[0] * axis[0] + point[1] * axis[1]) / axis[0].hypot(axis[1]);
        a.iter().map(along).fold(f64::MIN, f64::max) - b.iter().map(along).fold(f64::MAX, f64::min)
            + a_radius
            + b_radius
    };
    axes.map(depth).fold(f64::MAX, f64::min)
}

fn deepest_overlap(outlines: &[Outline], members: &[usize], state: &BinState) -> f64 {
    let place = |&index: &usize| -> Outline {
        let (piece, (points, radius)) = (state.piece[index], &outlines[index]);
        let (sin, cos) = piece.angle.sin_cos();
        (points.iter().map(|[x, y]| [piece.x + cos * x - sin * y, piece.y + sin * x + cos * y]).collect(), *radius)
    };
    let placed: Vec<Outline> = members.iter().map(place).collect();
    let walls = placed
        .iter()
        .flat_map(|(points, radius)| points.iter().map(move |[x, y]| radius + (-y).max(x.abs() - HALF_WIDTH)));
    let pairs = (0..placed.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    walls.chain(pairs.map(|(a, b)| overlap(&placed[a], &placed[b]))).fold(0.0, f64::max)
}

fn check(seed: u64, bin: &Bin, members: &[usize], run: &Run<Bin>) {
    routh::assert_energy_balanced!(run, 1e-8);
    routh::assert_energy_never_rises!(run, 1e-8);
    let (outlines, events) = (outlines(bin), run.events().iter().step_by(7).map(|event| event.after));
    let deepest =
        run.sample(0.02).chain(events).map(|state| deepest_overlap(&outlines, members, &state)).fold(0.0, f64::max);
    assert!(deepest < 1e-8, "seed {seed} overlaps by {deepest}");
    let speed = run.end().der.piece.iter().map(|own| own.x.abs() + own.y.abs() + own.angle.abs()).fold(0.0, f64::max);
    assert!(members.iter().any(|&member| member < 4) || speed < 1e-9, "seed {seed} ends at the speed {speed}");
}

/// Gives the seeds for which no continuation is found.
fn drop_heaps(seeds: Range<u64>) -> Vec<u64> {
    let is_jammed = |&seed: &u64| {
        let (bin, start, members) = heap(seed);
        match Simulation::new(&bin).start(start).max_steps(200_000).run(HORIZON) {
            Ok(run) => (check(seed, &bin, &members, &run), false).1,
            Err(failure) => {
                let is_rigid = matches!(failure.cause(), Cause::Jammed | Cause::Singularity);
                assert!(is_rigid && failure.to_string().contains("piece["), "seed {seed}: {failure}");
                true
            }
        }
    };
    seeds.filter(is_jammed).collect()
}

#[test]
fn a_few_heaps_settle_with_no_overlap_and_no_gain_of_energy() {
    assert_eq!(drop_heaps(0..12), [0; 0]);
}

/// A piece of this heap turns near a dead centre, and drives its neighbour at a speed that counts as rest.
#[test]
fn a_slow_slip_that_a_fast_motion_drives_does_not_chatter() {
    assert_eq!(drop_heaps(477..478), [0; 0]);
}

#[test]
#[ignore = "takes minutes"]
fn five_hundred_heaps_do_so_too() {
    assert_eq!(drop_heaps(0..500), [0; 0]);
}

//! Angry Birds Space from seeded random starts, checked by a geometry of its own.

use crate::support::beyond_rectangle;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::{EventKind, Run, Simulation};
use routh_models::angry_birds_space::angry_birds_space_types::Body;
use routh_models::angry_birds_space::{AngryBirdsSpace, AngryBirdsSpaceState};
use std::f64::consts::{FRAC_PI_2, TAU};

/// The deepest overlap allowed: the default tolerance, times the size of the scene.
const DEEPEST_OVERLAP: f64 = 1e-9;

/// The distance between two squares along the best of their four axes, which is negative if they overlap.
fn between_squares(a: Body, b: Body, side: f64) -> f64 {
    let along = |axis: f64| {
        let reach = |body: Body| side / 2.0 * ((body.angle - axis).cos().abs() + (body.angle - axis).sin().abs());
        ((b.x - a.x) * axis.cos() + (b.y - a.y) * axis.sin()).abs() - reach(a) - reach(b)
    };
    [a.angle, a.angle + FRAC_PI_2, b.angle, b.angle + FRAC_PI_2].map(along).into_iter().fold(f64::MIN, f64::max)
}

fn least_gap(model: &AngryBirdsSpace, s: &AngryBirdsSpaceState) -> f64 {
    let squares =
        [(s.bird, s.pig1), (s.bird, s.pig2), (s.pig1, s.pig2)].map(|(a, b)| between_squares(a, b, model.side));
    let planets = [s.bird, s.pig1, s.pig2].map(|body| {
        [0, 1].map(|i| {
            beyond_rectangle([body.x, body.y, body.angle], [model.side / 2.0; 2], model.centre[i]) - model.radius[i]
        })
    });
    squares.iter().chain(planets.as_flattened()).fold(f64::MAX, |least, &gap| least.min(gap))
}

/// One of three kinds of start, in turn: the bird is slung at the scene, all three are loose in a field, or all three
/// are dropped in a column.
fn launch(seed: u64) -> (AngryBirdsSpace, AngryBirdsSpaceState) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut between = |low: f64, high: f64| random.random_range(low..high);
    let model = AngryBirdsSpace { alpha: between(0.48, 1.02).clamp(0.5, 1.0), ..Default::default() };
    let (planet, mut s) = (usize::from(seed % 2 == 1), model.start());
    let around = |bearing: f64, height: f64, angle: f64| {
        let (r, [x, y]) = (model.radius[planet] + height, model.centre[planet]);
        Body { x: x + r * bearing.cos(), y: y + r * bearing.sin(), angle }
    };
    loop {
        let (bearing, disorder) = (between(0.0, TAU), 10f64.powf(between(-6.0, -0.5)));
        let mut velocity = |speed: f64| Body {
            x: between(-speed, speed),
            y: between(-speed, speed),
            angle: between(-3.0 * speed, 3.0 * speed),
        };
        match seed % 3 {
            0 => {
                (s.bird.angle, s.der.bird) =
                    (bearing, Body { x: between(2.0, 9.0), y: between(-2.0, 0.5), angle: between(-6.0, 6.0) })
            }
            1 => {
                [s.der.bird, s.der.pig1, s.der.pig2] = [(); 3].map(|()| velocity(2.0));
                [s.bird, s.pig1, s.pig2] =
                    [(); 3].map(|()| around(bearing + between(-1.0, 1.0), between(0.5, 3.0), between(0.0, TAU)));
            }
            _ => {
                [s.der.bird, s.der.pig1, s.der.pig2] = [(); 3].map(|()| velocity(disorder));
                let mut stacked = |height: f64| {
                    around(bearing + disorder * between(-1.0, 1.0), height, bearing + disorder * between(-1.0, 1.0))
                };
                [s.bird, s.pig1, s.pig2] = [0.6, 1.65, 2.7].map(&mut stacked);
            }
        }
        if least_gap(&model, &s) > 0.0 {
            return (model, s);
        }
    }
}

/// Nothing overlaps on dense samples, and something touches at each impact.
fn check_geometry(
    model: &AngryBirdsSpace,
    run: &Run<AngryBirdsSpace>,
    interval: f64,
    allowed: f64,
) -> Result<(), String> {
    if let Some(s) = run.sample(interval).find(|s| !(least_gap(model, s) >= -allowed)) {
        return Err(format!("an overlap of {:e} at t = {}", -least_gap(model, &s), s.t));
    }
    match run.impacts().find(|impact| !(least_gap(model, &impact.before).abs() <= allowed)) {
        Some(impact) => {
            Err(format!("an impact at t = {} across a gap of {:e}", impact.time, least_gap(model, &impact.before)))
        }
        None => Ok(()),
    }
}

fn check_launches(count: u64) {
    let (mut faults, mut lasting, mut stacked, mut residual) = (Vec::new(), 0, 0, 0.0f64);
    for seed in 0..count {
        let (model, start) = launch(seed);
        let checked =
            Simulation::new(&model).start(start).run(60.0).map_err(|failure| failure.to_string()).and_then(|run| {
                let contacts = || run.events().iter().filter(|event| event.kind == EventKind::Contact);
                lasting += u64::from(contacts().next().is_some());
                stacked += u64::from(contacts().any(|event| !event.name().contains("planet")));
                residual = residual.max(run.energy().residual.abs());
                routh::assert_energy_balanced!(run, 1e-7);
                check_geometry(&model, &run, 0.004, DEEPEST_OVERLAP)
            });
        faults.extend(checked.err().map(|fault| format!("seed {seed}, alpha = {:.3}: {fault}", model.alpha)));
    }
    println!(
        "{count} launches: {lasting} with lasting contact, {stacked} with it between bodies, residuals up to {residual:.1e} J"
    );
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(residual < 1e-7 && 10 * lasting >= 3 * count && 20 * stacked >= count);
}

#[test]
fn thirty_launches_stay_apart_and_balance() {
    check_launches(30);
}

#[test]
#[ignore = "takes minutes in a debug build; run it with --release"]
fn a_thousand_launches_stay_apart_and_balance() {
    check_launches(1000);
}

#[test]
fn no_speed_or_spin_carries_the_bird_through_a_pig() {
    let model = AngryBirdsSpace::default();
    for (speed, spin) in
        [(1e2, 0.0), (1e4, 3.0), (1e7, -1e3), (1e10, 1e9), (5.0, 3e2), (5.0, -1e5), (1e-3, 1e-3), (1e3, 1e6)]
    {
        let mut s = model.start();
        (s.bird, s.der.bird) = (Body { x: 7.0, y: 12.0, angle: 0.2 }, Body { x: 0.0, y: -speed, angle: spin });
        let until = 13.0 / speed;
        let run =
            Simulation::new(&model).start(s).run(until).unwrap_or_else(|failure| panic!("{speed}, {spin}: {failure}"));
        assert_eq!(run.impacts().next().map(|impact| impact.name()), Some("bird/pig1"), "{speed}, {spin}");
        // Time itself has only sixteen digits, and the fastest corner covers some distance in the last of them.
        let allowed = DEEPEST_OVERLAP + 8.0 * f64::EPSILON * until * spin.abs();
        assert_eq!(check_geometry(&model, &run, until / 2e4, allowed), Ok(()), "{speed}, {spin}");
        routh::assert_energy_balanced!(run, 1e-8);
    }
}

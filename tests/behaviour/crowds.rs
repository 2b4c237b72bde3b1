//! The orrery and the horde.

use crate::support::assert_near;
use routh_models::horde::{self, Horde};
use routh_models::orrery::{self, Orrery, YEAR};
use std::f64::consts::{PI, TAU};

/// The sidereal periods in days, from Mercury outward.
const PERIODS: [f64; 8] = [87.969, 224.701, 365.256, 686.980, 4332.82, 10_759.22, 30_687.15, 60_190.03];

#[test]
fn each_planet_has_its_published_period() {
    let run = orrery::scenarios()[0].simulation().tolerance(1e-8).run(168.0 * YEAR).unwrap();
    let longitude =
        |s: &orrery::OrreryState, planet: usize| (s.p[planet][1] - s.p[0][1]).atan2(s.p[planet][0] - s.p[0][0]);
    let states: Vec<_> = run.sample(10.0 * 86_400.0).collect();
    for (planet, period) in (1..).zip(PERIODS) {
        // The time of the last whole number of turns.
        let (mut angle, mut found) = (0.0, f64::NAN);
        for pair in states.windows(2) {
            let turned = (longitude(&pair[1], planet) - longitude(&pair[0], planet) + PI).rem_euclid(TAU) - PI;
            let turns = ((angle + turned) / TAU).floor();
            if turns * TAU > angle {
                found = (pair[0].t / 86_400.0 + 10.0 * (turns * TAU - angle) / turned) / turns;
            }
            angle += turned;
        }
        assert_near!(found / period, 1.0, 0.01);
    }
    routh::assert_energy_conserved!(run, 1e-8);
}

#[test]
fn the_earth_starts_where_it_was_and_the_barycentre_rests() {
    let (model, s) = (Orrery::default(), Orrery::default().start());
    // On 1 January 2000 the Sun stood at the longitude 280.4°, and the Earth was two days from its perihelion.
    assert_near!((s.p[0][1] - s.p[3][1]).atan2(s.p[0][0] - s.p[3][0]).to_degrees() + 360.0, 280.4, 0.1);
    assert_near!(model.outputs(&s).distance[2], 0.9833, 1e-4);
    assert_near!(
        [0, 1, 2].map(|axis| (0..9).map(|i| model.mass[i] / model.mass[0] * s.der.p[i][axis]).sum::<f64>()),
        [0.0; 3],
        1e-12
    );
}

#[test]
fn the_horde_closes_a_ring_and_is_never_pushed_inward() {
    let (model, run) = (Horde::default(), horde::scenarios()[0].simulation().tolerance(1e-7).run(60.0).unwrap());
    for s in run.sample(0.1) {
        let seen = model.outputs(&s);
        for (i, (p, push)) in s.p.iter().zip(seen.push).enumerate() {
            assert!(push[0] * (p[0] - seen.target[0]) + push[1] * (p[1] - seen.target[1]) >= -1e-9);
            assert!(s.p[..i].iter().all(|other| (p[0] - other[0]).hypot(p[1] - other[1]) > 0.4), "t = {}", s.t);
        }
    }
    let (end, target) = (run.end(), model.outputs(&run.end()).target);
    let offsets = end.p.map(|p| [p[0] - target[0], p[1] - target[1]]);
    assert_near!(offsets.map(|[x, y]| x.hypot(y)), [4.3; 30], 0.4);
    let mut angles = offsets.map(|[x, y]| y.atan2(x));
    angles.sort_by(f64::total_cmp);
    assert!((0..30).all(|i| (angles[(i + 1) % 30] - angles[i]).rem_euclid(TAU) < 2.0 * TAU / 30.0), "{angles:?}");
    // They keep pace with the target, and do not orbit it.
    assert_near!(end.der.p.map(|[x, y]| x.hypot(y)), [0.5; 30], 0.1);
    routh::assert_energy_balanced!(run, 1e-6);
}

#[test]
fn the_spacing_that_a_disc_wants_grows_near_the_target() {
    let push_at = |range: f64| {
        let mut s = Horde::default().start();
        s.p = std::array::from_fn(|i| if i < 2 { [6.0 + range, i as f64 - 0.5] } else { [1e4 * i as f64, 0.0] });
        Horde::default().outputs(&s).push[1][1]
    };
    assert!(push_at(4.0) > 2.0 * push_at(12.0) && push_at(12.0) > 0.0);
}

//! No crossing is missed, however brief, and none is invented.

use crate::support::{assert_near, run, times};
use routh::{EventKind, Simulation};

routh::model! {
    model Pin {
        coord x = -100;
        coord y = 0.0006;
        start der(x) = 50;
        kinetic (der(x)^2 + der(y)^2) / 2;
        impact pin: x^2 + y^2 - 1e-6 >= 0;
    }

    model Bullet {
        coord x = 0;
        start der(x) = 1000;
        kinetic der(x)^2 / 2;
        impact sheet: (x - 5)^2 >= 1e-6;
    }

    model SpinningRod {
        coord y = 0;
        coord angle = 0;
        kinetic der(y)^2 / 2 + der(angle)^2 / 24;
        potential 9.81 * y;
        impact tip: y - 0.5 * cos(angle) >= 0;
    }

    model Flight {
        param g = 10;
        param h = 1;
        coord y = h;
        kinetic der(y)^2 / 2;
        potential g * y;
        impact floor: y >= 0;
    }

    model Spellings {
        param kind = 0;
        coord y = 3;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if kind == 0 { impact plain: y >= 0; }
        if kind == 1 { impact tiny: 1e-200 * y >= 0; }
        if kind == 2 { impact huge: 1e200 * y >= 0; }
        if kind == 3 { impact curved: exp(y) >= 1; }
        if kind == 4 { impact reversed: 0 <= atan(y); }
        if kind == 5 { impact steep: sqrt(y + 1e-3) >= sqrt(1e-3); }
        if kind == 6 { impact flat: y^3 >= 0; }
    }

    model Ripple {
        coord x = 0;
        state time_above = 0;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        if sin(50 * x) > 0.999 { der(time_above) = 1; }
    }

    model Swell {
        param pace = 20;
        coord y = 1.5;
        start der(y) = -0.1;
        kinetic der(y)^2 / 2;
        impact crest: y >= sin(pace * t);
    }

    model Grazing {
        param clearance = 0;
        coord x = -3;
        coord y = 1 + clearance;
        start der(x) = 2;
        kinetic (der(x)^2 + der(y)^2) / 2;
        impact post: norm([x, y]) >= 1;
    }
}

#[test]
fn a_bullet_hits_a_pin() {
    let run = run(Pin {}, 4.0);
    assert_near!(times(&run, EventKind::Impact), [1.999984], 1e-12);
    assert_near!([run.end().der.x, run.end().der.y], [-14.0, 48.0], 1e-7);
}

#[test]
fn each_of_a_hundred_bullets_hits_a_thin_sheet() {
    for k in 0..100 {
        let start = BulletState { x: -0.0193 * f64::from(k), ..Bullet {}.start() };
        let run = Simulation::new(&Bullet {}).start(start).run(0.01).unwrap();
        assert_near!(times(&run, EventKind::Impact), [(4.999 - start.x) / 1000.0], 1e-15);
    }
}

/// In how many of a hundred phases a spinning rod, whose tip would dip this far, is seen to hit the floor.
fn dips_seen(depth: f64) -> usize {
    let is_seen = |&k: &u8| {
        let (t, angle, mut s) = (0.03 + 0.000193 * f64::from(k), (-0.15f64).asin(), SpinningRod {}.start());
        (s.y, s.angle) = (0.5 * angle.cos() - depth - 3.0 * t - 9.81 * t * t / 2.0, angle - 40.0 * t);
        (s.der.y, s.der.angle) = (3.0 + 9.81 * t, 40.0);
        let run = Simulation::new(&SpinningRod {}).start(s).run(0.5).unwrap();
        let first = run.impacts().next();
        first.inspect(|impact| assert!(t - 1e-3 < impact.time && impact.time < t)).is_some()
    };
    (0..100).filter(is_seen).count()
}

#[test]
fn each_dip_of_a_spinning_rod_is_seen_and_no_near_miss() {
    assert_eq!([1e-4, 1e-6, 1e-9, -1e-9, -1e-4].map(dips_seen), [100, 100, 100, 0, 0]);
}

#[test]
fn units_may_be_tiny_or_huge() {
    for (g, h) in [(1e22, 1e-12), (1e-9, 1e15), (1e100, 1e-100)] {
        let (fall, speed) = (f64::sqrt(2.0 * h / g), f64::sqrt(2.0 * g * h));
        let run = run(Flight { g, h }, 50f64.sqrt() * fall);
        assert_near!(run.impacts().map(|impact| impact.time / fall).collect::<Vec<_>>(), [1.0, 3.0, 5.0, 7.0], 1e-10);
        assert_near!(run.impacts().map(|impact| impact.after.der.y / speed).collect::<Vec<_>>(), [1.0; 4], 1e-10);
    }
}

#[test]
fn ten_thousand_bounces_keep_time_and_energy() {
    let run = run(Flight::default(), 8944.0);
    assert_eq!(run.impacts().count(), 10_000);
    assert_near!(run.impacts().next_back().unwrap().time, 8_943.824_696_40, 1e-7);
    routh::assert_energy_conserved!(run, 1e-10);
}

#[test]
fn a_surface_is_the_same_in_any_spelling() {
    for kind in 0..7 {
        let run = run(Spellings { kind: kind.into() }, 2.0);
        assert_near!(times(&run, EventKind::Impact), [0.6f64.sqrt()], 1e-11);
        assert_near!(run.impacts().next().unwrap().after.der.y, 60f64.sqrt(), 1e-9);
    }
}

#[test]
fn a_switch_may_be_much_faster_than_the_motion() {
    let run = run(Ripple {}, 10.0);
    let entries: Vec<f64> = times(&run, EventKind::Switch).into_iter().step_by(2).collect();
    assert_eq!(entries.len(), 80);
    assert_near!([entries[0], entries[79]], [0.030_521_424_792_5, 9.957_954_210_14], 1e-10);
    assert_near!(run.end().time_above, 80.0 * 2.0 * 0.999f64.acos() / 50.0, 1e-9);
}

#[test]
fn a_surface_that_is_only_touched_is_not_hit() {
    let impacts = |clearance| run(Grazing { clearance }, 3.0).impacts().count();
    assert_eq!([1e-9, 0.0, -1e-9].map(impacts), [0, 0, 1]);
}

#[test]
fn the_first_wave_to_reach_a_sinking_point_hits_it() {
    for k in 0..300 {
        let pace = 3.0 + 0.37 * f64::from(k);
        let gap = |t: f64| 1.5 - 0.1 * t - (pace * t).sin();
        // The gap is least just after each crest, and has one zero in the quarter period before that.
        let troughs = (0..).map(|n| ((-0.1 / pace).acos() + std::f64::consts::TAU * f64::from(n)) / pace);
        let trough = troughs.take(1000).find(|&t| gap(t) < 0.0).unwrap();
        let halve = |(early, late): (f64, f64), _| {
            let middle = (early + late) / 2.0;
            if gap(middle) > 0.0 { (middle, late) } else { (early, middle) }
        };
        let (expected, _) = (0..60).fold((trough - 1.5 / pace, trough), halve);
        assert_near!(times(&run(Swell { pace }, 100.0), EventKind::Impact)[0], expected, 1e-11);
    }
}

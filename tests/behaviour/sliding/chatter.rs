//! Swings about a surface that die out.

use crate::support::{assert_near, run, times};
use routh::{EventKind, Simulation, assert_energy_balanced};

routh::model! {
    model Twisting {
        param ramp = 0;
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential 5 * abs(x);
        dissipation 3 * abs(der(x));
        if t > 10 { force x: ramp * (t - 10); }
        on moved: x > 0 && t > 9 {}
    }

    model Damped {
        coord x = 1;
        coord y = 0;
        start der(y) = 1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential abs(x - y);
        dissipation der(x - y)^2;
        if t > 40 { force x: t - 40; }
    }

    model Fuller {
        param k = 0.4446;
        coord x = 1;
        kinetic der(x)^2 / 2;
        force x: -sign(x + k * der(x) * abs(der(x)));
    }

    model Integrators {
        state e = 1;
        state rate = 0;
        der(e) = rate;
        der(rate) = -5 * sign(e) - 3 * sign(rate) + sin(t) / 2;
    }
}

#[test]
fn a_twisting_controller_stops_in_finite_time_and_yields_to_a_greater_force() {
    // It falls at 2 and climbs at 8, so each swing is a quarter as high and half as long as the last, of 1.25.
    for ramp in [2.0, -2.0] {
        let run = run(Twisting { ramp }, 17.0);
        assert_near!(times(&run, EventKind::Stick), [2.5; 2], 1e-3);
        assert_near!([run.at(13.9).unwrap().x, run.at(13.9).unwrap().der.x], [0.0; 2], 0.0);
        assert_near!(times(&run, EventKind::Slip), [14.0; 2], 1e-8);
        assert_near!(times(&run, EventKind::Event), vec![14.0; usize::from(ramp > 0.0)], 1e-6);
        assert_near!(run.end().x, 4.5 * ramp, 1e-8);
        assert_energy_balanced!(run, 1e-9);
    }
}

#[test]
fn damped_swings_in_a_kink_end_and_the_kink_then_bears_a_load() {
    let run = Simulation::new(&Damped {}).tolerance(1e-7).run(45.0).unwrap();
    let held = run.at(39.0).unwrap();
    assert_near!([held.x, held.y, held.der.x, held.der.y], [20.0, 20.0, 0.5, 0.5], 1e-6);
    assert_near!(held.x - held.y, 0.0, 1e-12);
    assert_near!(times(&run, EventKind::Slip), [42.0], 1e-5);
    assert_energy_balanced!(run, 1e-6);
}

#[test]
fn fullers_switches_accumulate_at_the_origin() {
    // The speed at each switch is that at the last times the ratio, and the arc between them takes their sum.
    let (k, chattering) = (Fuller::default().k, run(Fuller::default(), 10.0));
    let (first, ratio) = ((0.5 + k).recip().sqrt(), ((0.5 - k) / (0.5 + k)).sqrt());
    assert_near!(times(&chattering, EventKind::Stick)[0], 2.0 * first / (1.0 - ratio), 1e-3);
    assert_near!([chattering.end().x, chattering.end().der.x], [0.0; 2], 1e-9);
    assert!(chattering.events().len() < 50);
    // With a flatter curve it slides along that, at a deceleration of 1/2k.
    let (sliding, first) = (run(Fuller { k: 1.0 }, 10.0), 1.5f64.recip().sqrt());
    assert_near!(sliding.at(2.0 * first).unwrap().der.x, -0.5 * first, 1e-9);
    assert_near!([sliding.end().x, sliding.end().der.x], [0.0; 2], 1e-9);
}

#[test]
fn states_twist_to_rest_against_a_disturbance() {
    let run = run(Integrators {}, 100.0);
    assert_near!([run.at(10.0).unwrap().e, run.end().e, run.end().rate], [0.0; 3], 1e-14);
    assert!(run.events().last().unwrap().time < 5.0);
}

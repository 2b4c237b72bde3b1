//! `if`s and piecewise functions.

use crate::support::{assert_near, names, run, times};
use routh::{Cause, EventKind, Simulation};
use std::f64::consts::PI;

routh::model! {
    model Hertz {
        coord x = -1;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        if x > 0 { potential 0.5 * x^2.5; }
    }

    model Vee {
        param spelling = 0;
        coord x = 2;
        kinetic der(x)^2 / 2;
        potential if spelling == 0 { abs(x) } else if spelling == 1 { sqrt(x^2) } else if spelling == 2 { max(x, -x) } else { x * sign(x) };
    }

    model Stairs {
        coord x = 0.5;
        state steps = 0;
        state teeth = 0;
        state capped = 0;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        der(steps) = floor(x);
        der(teeth) = rem(x - 2, 1);
        der(capped) = clamp(x, 1, 2);
    }

    model Pulse {
        coord x = 0;
        kinetic der(x)^2 / 2;
        if t > 100 && t < 100 + 1e-6 { force x: 1e6; }
    }

    model Platform {
        coord y = -1;
        start der(y) = 8;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if t < 3 { impact platform: y >= 0 { restitution: 0 } }
    }

    model Spring {
        coord x = 0;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        if x > 0 { potential x^2 / 2; } else { potential 4 * x^2 / 2; }
    }

    model Tank {
        state level = 1;
        input open = true;
        if open && level > 0 { der(level) = -sqrt(level); }
    }

    model SoftWell {
        param n = 1.5;
        coord x = 1;
        coord y = 1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential abs(x)^2.5 / 2 + abs(y)^n;
    }

    model Jumps {
        state ahead = 0;
        state steep = 0;
        coord x = 0;
        start der(x) = 3;
        kinetic der(x)^2 / 2;
        potential 0.1 * atan2(sin(x), cos(x));
        if atan2(sin(t), cos(t)) > 1 { der(ahead) = 1; }
        if tan(t) > 1 { der(steep) = 1; }
    }

    model Guarded {
        coord p = [0, 0];
        state sine_integral = 0;
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[1];
        if norm(der(p)) > 0 { force p: -der(p) / norm(der(p)); }
        der(sine_integral) = if t > 0 { sin(t) / t } else { 1 };
    }

    model Hump {
        coord x = -2;
        start der(x) = 2;
        kinetic der(x)^2 / 2;
        if abs(x) < 1 { potential exp(-1 / (1 - x^2)); }
    }

    model Groove {
        coord x = 0.5;
        coord y = 2;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact groove: y >= abs(x) / 2 { restitution: 0.5 }
    }

    model Terminal {
        coord y = 0;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        force y: -0.1 * der(y) * abs(der(y));
    }
}

#[test]
fn a_branch_that_is_off_leaks_no_nan() {
    assert_near!(Hertz {}.accelerations(&Hertz {}.start()), [0.0], 0.0);
    // The contact lasts 2∫dx/√(1 − x^2.5) = (4/5) B(2/5, 1/2).
    let run = run(Hertz {}, 6.0);
    assert_near!(times(&run, EventKind::Switch), [1.0, 3.943_275_184_325], 1e-9);
    assert_near!(run.end().der.x, -1.0, 1e-9);
}

#[test]
fn a_kink_is_located_in_any_spelling() {
    for spelling in [0.0, 1.0, 2.0, 3.0] {
        let run = run(Vee { spelling }, 8.0);
        assert_near!(times(&run, EventKind::Switch), [2.0, 6.0], 1e-12);
        assert_near!([run.end().x, run.end().der.x], [2.0, 0.0], 1e-12);
    }
}

#[test]
fn piecewise_functions_integrate_exactly() {
    let end = run(Stairs {}, 3.0).end();
    assert_near!([end.steps, end.teeth, end.capped], [4.5, 0.0, 5.0], 1e-13);
}

#[test]
fn a_brief_pulse_is_not_stepped_over() {
    let run = run(Pulse {}, 1e4);
    assert_eq!(names(&run, EventKind::Switch), ["t > 100", "t < 100 + 1e-6"]);
    assert_near!(run.end().der.x, 1.0, 1e-7);
}

#[test]
fn a_platform_lets_through_from_below_and_holds_until_it_goes() {
    let run = run(Platform {}, 4.0);
    assert_near!(times(&run, EventKind::Impact), [0.8 + 0.44f64.sqrt()], 1e-12);
    assert_near!(times(&run, EventKind::LiftOff), [3.0], 1e-14);
    assert_near!(run.end().y, -5.0, 1e-12);
}

#[test]
fn a_start_on_a_surface_takes_the_side_that_it_moves_to() {
    let run = run(Spring {}, 1.75 * PI);
    assert_near!(times(&run, EventKind::Switch), [PI, 1.5 * PI], 1e-10);
    routh::assert_energy_conserved!(run, 1e-10);

    let still = Simulation::new(&Spring {})
        .start(SpringState { der: spring_types::Velocities { x: 0.0 }, ..Spring {}.start() })
        .run(10.0)
        .unwrap();
    assert_eq!((still.events().len(), still.end().x), (0, 0.0));
}

#[test]
fn a_tank_empties_in_finite_time() {
    let run = run(Tank {}, 5.0);
    assert_near!([run.at(1.0).unwrap().level, run.end().level], [0.25, 0.0], 1e-9);
    let shut = Simulation::new(&Tank {}).start(TankState { open: false, ..Tank {}.start() }).run(5.0).unwrap();
    assert_eq!((shut.end().level, shut.end().open), (1.0, false));
}

#[test]
fn quadratic_drag_from_rest_reaches_its_terminal_speed() {
    run(Terminal {}, 10.0).sample(0.5).for_each(|s| assert_near!(s.der.y, -10.0 * s.t.tanh(), 1e-9));
}

#[test]
fn a_power_of_an_absolute_value_goes_through_zero() {
    let run = run(SoftWell::default(), 10.0);
    // The first passage takes ∫dx/√(1 − x^2.5), as in the contact above.
    assert!(times(&run, EventKind::Switch).iter().any(|t| (t - 2.943_275_184_325 / 2.0).abs() < 1e-9));
    routh::assert_energy_conserved!(run, 1e-9);
}

#[test]
fn a_cut_or_a_pole_switches_like_any_other_edge() {
    let run = run(Jumps {}, 10.0 * PI);
    assert_near!([run.end().ahead, run.end().steep], [5.0 * (PI - 1.0), 10.0 * PI / 4.0], 1e-9);
    // The potential drops by 0.2π at each odd multiple of π, of which x passes seven on its way to 45.
    assert_near!(run.energy().switched, -7.0 * 0.2 * PI, 1e-9);
    routh::assert_energy_balanced!(run, 1e-10);
    assert_eq!(names(&run, EventKind::Switch).iter().filter(|&&name| name == "tan(t) > 1").count(), 20);
}

#[test]
fn a_branch_may_be_undefined_on_the_surface_that_guards_it() {
    let end = run(Guarded {}, 2.0).end();
    assert_near!([end.p[1], end.sine_integral], [-18.0, 1.605_412_976_802_695], 1e-9);

    for k in 0..100 {
        let mut s = Hump {}.start();
        s.der.x = 0.9 + 0.05 * f64::from(k);
        let run = Simulation::new(&Hump {}).start(s).run(8.0).unwrap();
        assert!(run.end().x > 1.0);
        routh::assert_energy_conserved!(run, 1e-9);
    }
}

#[test]
fn coming_to_rest_in_a_crease_says_how_to_write_it() {
    let failure = Simulation::new(&Groove {}).run(20.0).unwrap_err();
    assert!(
        failure.cause() == Cause::Sliding && failure.to_string().contains("`abs(x)` of `groove`; write"),
        "{failure}"
    );
    assert_near!([failure.run().end().x, failure.run().end().y], [0.0; 2], 1e-8);
}

#[test]
fn nor_is_a_smooth_pulse_in_time() {
    routh::model! {
        model Flash {
            param width = 1;
            state x = 1;
            der(x) = -0.01 * x + if t > 1 { exp(-((t - 37.3) / width)^2) / width } else { 0 };
        }

        /// A diode that charges a capacitor at each crest. exp(v / 0.026) gains as much in every period.
        model Rectifier {
            state v = 9.5;
            der(v) = 1e-8 * exp((10 * sin(100 * pi * t) - v) / 0.026);
        }
    }
    // The mean of exp(a (sin − 1)) is I₀(a) / exp(a).
    let a = 10.0 / 0.026;
    let mean = (1.0 + (1.0 / 8.0 + (9.0 / 128.0 + 225.0 / 3072.0 / a) / a) / a) / f64::sqrt(std::f64::consts::TAU * a);
    let charged = 10.0 + 0.026 * (f64::exp(-0.5 / 0.026) + 1e-8 / 0.026 * mean).ln();
    for method in [routh::Method::Automatic, routh::Method::Implicit] {
        for width in [0.1, 1e-3, 1e-6] {
            let end = Simulation::new(&Flash { width }).method(method).without_path().run(100.0).unwrap().end();
            let gain = std::f64::consts::PI.sqrt() * f64::exp(0.373 + (0.005 * width).powi(2));
            assert_near!(end.x, (1.0 + gain) * f64::exp(-1.0), 1e-7);
        }
        assert_near!(Simulation::new(&Rectifier {}).method(method).run(1.0).unwrap().end().v, charged, 1e-8);
    }
}

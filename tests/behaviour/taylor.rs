//! The Taylor method. A wrong series would be declined step by step, so each test also counts the steps.

use crate::support::{assert_near, times_of};
use routh::{Method, Model, Run, Simulation};
use std::f64::consts::PI;

/// The run by series, which must need far fewer steps than Runge–Kutta.
#[track_caller]
fn by_series<M: Model>(model: M, until: f64) -> Run<M> {
    let with = |method| Simulation::new(&model).method(method).tolerance(1e-13).run(until).unwrap();
    let (series, other) = (with(Method::Taylor), with(Method::RungeKutta));
    assert!(2 * series.steps() < other.steps(), "{} steps against {}", series.steps(), other.steps());
    series
}

/// Each integrates f(u) du along a swinging u, and so must stay at F(u) − F(0.3).
macro_rules! antiderivatives {
    ($($name:ident($u:ident): [$($slope:tt)*] => $antiderivative:expr;)*) => {$(
        #[test]
        fn $name() {
            routh::model! {
                model Integral {
                    param power = 1.7;
                    coord x = 0.3;
                    start der(x) = 0.2;
                    state z = 0;
                    kinetic der(x)^2 / 2;
                    potential (x - 0.4)^2 / 2;
                    let $u = x;
                    der(z) = ($($slope)*) * der(x);
                }
            }
            let antiderivative = |$u: f64| $antiderivative;
            for s in by_series(Integral::default(), 30.0).sample(0.37) {
                assert_near!(s.x, 0.4 - 0.1 * s.t.cos() + 0.2 * s.t.sin(), 1e-12);
                assert_near!(s.z, antiderivative(s.x) - antiderivative(0.3), 1e-11);
            }
        }
    )*};
}

antiderivatives! {
    products_and_quotients(u): [u^3 + 1 / u - u / (1 + u^2)] => u.powi(4) / 4.0 + u.ln() - (1.0 + u * u).ln() / 2.0;
    roots_and_powers(u): [sqrt(u) + u^power + u^-1.5] => u.powf(1.5) / 1.5 + u.powf(2.7) / 2.7 - 2.0 / u.sqrt();
    circular_functions(u): [sin(u) * cos(3 * u) + tan(u)] => (2.0 * u).cos() / 4.0 - (4.0 * u).cos() / 8.0 - u.cos().ln();
    their_inverses(u): [asin(u) - 2 * acos(u) + atan(u)] =>
        u * (u.asin() - 2.0 * u.acos() + u.atan()) + 3.0 * (1.0 - u * u).sqrt() - (1.0 + u * u).ln() / 2.0;
    angles(u): [atan2(2, u)] => u * 2f64.atan2(u) + (4.0 + u * u).ln();
    exponentials(u): [exp(2 * u) + ln(u) + 2^u] => (2.0 * u).exp() / 2.0 + u * u.ln() - u + u.exp2() / 2f64.ln();
    hyperbolic_functions(u): [sinh(u) + 2 * cosh(u) + tanh(u)] => u.cosh() + 2.0 * u.sinh() + u.cosh().ln();
}

#[test]
fn the_time_and_an_input_s_ramp_have_series() {
    routh::model! {
        model Driven {
            coord x = 0;
            input push = 0;
            kinetic der(x)^2 / 2;
            potential x^2 / 2;
            force x: 3 * cos(2 * t) + push;
        }
    }
    by_series(Driven {}, 20.0);
    let ramped = Simulation::new(&Driven {}).method(Method::Taylor).input_table("push", [(0.0, 0.0), (20.0, 20.0)]);
    for s in ramped.run(20.0).unwrap().sample(0.7) {
        assert_near!(s.x, s.t.cos() - (2.0 * s.t).cos() + s.t - s.t.sin(), 1e-9);
    }
}

#[test]
fn a_signal_moves_with_the_variable_that_it_is_connected_to() {
    routh::model! {
        model Plant {
            coord x = 1;
            input u = 0;
            kinetic der(x)^2 / 2;
            force x: u;
        }
        model Law {
            input position = 0;
            input speed = 0;
            output u = -1.01 * position - 0.2 * speed;
        }
        model Loop {
            part plant = Plant;
            part law = Law;
            connect law.position = plant.x;
            connect law.speed = der(plant.x);
            connect plant.u = law.u;
        }
    }
    for s in by_series(Loop::default(), 20.0).sample(0.7) {
        assert_near!(s.plant.x, (-0.1 * s.t).exp() * (s.t.cos() + 0.1 * s.t.sin()), 1e-12);
    }
}

#[test]
fn free_flight_is_exact_in_one_step_at_any_tolerance() {
    routh::model! {
        model Shot {
            coord p = [0, 0];
            start der(p) = [3, 4];
            kinetic dot(der(p), der(p)) / 2;
            potential 8 * p[1];
        }
    }
    let run = Simulation::new(&Shot {}).method(Method::Taylor).tolerance(0.1).run(1024.0).unwrap();
    assert_eq!((run.steps(), run.end().p), (1, [3072.0, 4096.0 - 4.0 * 1024.0 * 1024.0]));
    assert_eq!(run.at(0.5).unwrap().p, [1.5, 1.0]);
}

#[test]
fn a_series_does_not_pass_over_what_it_knows_nothing_of() {
    routh::model! {
        model Pulse {
            state z = 0;
            der(z) = exp(-(4 * (t - 9))^2) + cos(t);
        }
        model Kink {
            coord p = [-3, -4];
            start der(p) = [0.6, 0.8];
            state z = 0;
            kinetic dot(der(p), der(p)) / 2;
            der(z) = norm(p);
        }
    }
    let pulse = Simulation::new(&Pulse {}).method(Method::Taylor).run(20.0).unwrap();
    assert_near!(pulse.end().z, PI.sqrt() / 4.0 + 20f64.sin(), 1e-8);
    let kink = Simulation::new(&Kink {}).method(Method::Taylor).run(12.0).unwrap();
    assert_near!(kink.end().z, (25.0 + 49.0) / 2.0, 1e-7);
}

#[test]
fn a_brief_crossing_is_found_within_a_long_series() {
    routh::model! {
        model Peak {
            coord x = 0;
            start der(x) = 1;
            kinetic der(x)^2 / 2;
            potential x^2 / 2;
            on top: x > 1 - 1e-8 {}
        }
    }
    let expected: Vec<f64> = (0..5).map(|k| f64::asin(1.0 - 1e-8) + 2.0 * PI * f64::from(k)).collect();
    assert_near!(times_of(&by_series(Peak {}, 30.0), "top"), expected, 1e-8);
}

#[test]
fn a_long_run_can_be_read_anywhere_though_its_series_are_not_all_kept() {
    routh::model! {
        model Springs {
            coord x = [1; 8];
            kinetic norm(der(x))^2 / 2;
            potential norm(x)^2 / 2;
        }
    }
    let mut run = None;
    let memory =
        allocation_counter::measure(|| run = Simulation::new(&Springs {}).method(Method::Taylor).run(3e4).ok());
    let run = run.unwrap();
    // The whole series of sixteen variables would take over 2,000 bytes for each step.
    assert!(memory.bytes_current < 800 * run.steps() as i64, "{memory:?} in {} steps", run.steps());
    run.sample(299.9).for_each(|s| assert_near!(s.x[7], s.t.cos(), 1e-7));
}

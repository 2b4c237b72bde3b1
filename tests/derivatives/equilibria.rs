//! Equilibria and their eigenvalues.

use crate::support::assert_near;
use routh::Model;
use routh_models::{ball::Ball, bicycle::Bicycle, cart_pole::CartPole};
use routh_optimize::Equilibrium;

routh::model! {
    model Bob {
        input wind = 7.5;
        coord x = 0.1;
        coord y = -2;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        force x: wind;
        constraint rod: x^2 + y^2 == 4;
    }

    model Lorenz {
        state p = [5, 5, 20];
        der(p) = [10 * (p[1] - p[0]), p[0] * (28 - p[2]) - p[1], p[0] * p[1] - 8 / 3 * p[2]];
    }

    model Circuit {
        coord q = 1e-9;
        kinetic 1e-6 * der(q)^2 / 2;
        potential q^2 / (2 * 1e-12) - 5 * q;
        dissipation 1200 * der(q)^2 / 2;
    }

    model Ring {
        state x = [1, 2, 3, 4];
        der(x) = [x[1], x[2], x[3], x[0]];
    }

    model Stiff {
        state x = 1;
        state y = 1;
        der(x) = -1e9 * (x - y);
        der(y) = 1e-4 * y;
    }

    model Flat {
        coord x = 1;
        state z = 2;
        kinetic der(x)^2 / 2;
        potential x^4;
        der(z) = -z^3;
    }

    model Saturated {
        coord x = 5;
        kinetic der(x)^2 / 2;
        force x: 0.5 - clamp(x, -1, 1) - der(x);
    }

    model Cushion {
        param height = 0.01;
        coord y = height;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if y < 0 { potential 500 * y^2; }
    }

    model Swing {
        coord angle = 1.5;
        kinetic der(angle)^2 / 2;
        potential -9 * cos(angle);
    }

    model Fading {
        state x = 0;
        der(x) = exp(-x);
    }

    model Buried {
        coord y = 1;
        kinetic der(y)^2 / 2;
        potential y^2 / 2 + y;
        impact floor: y >= 0;
    }
}

fn parts<M: Model>(found: &Equilibrium<M>) -> Vec<f64> {
    found.eigenvalues.iter().flat_map(|own| [own.re, own.im]).collect()
}

#[test]
fn a_constrained_pendulum_in_the_wind() {
    // It hangs along the force of 12.5, on a rod of 2.
    let found = Equilibrium::near(&Bob {}, &Bob {}.start()).unwrap();
    assert_near!([found.state.x, found.state.y, found.state.der.x], [1.2, -1.6, 0.0], 1e-12);
    assert_near!(parts(&found), [0.0, 2.5, 0.0, -2.5], 1e-12);
}

#[test]
fn the_cart_pole_has_exact_zeros_for_its_cart() {
    let found = Equilibrium::near(&CartPole::default(), &CartPole::default().start()).unwrap();
    let rate = f64::sqrt(9.81 * 1.2 / 0.5);
    assert_near!(parts(&found), [rate, 0.0, 0.0, 0.0, 0.0, 0.0, -rate, 0.0], 1e-12);
    assert_near!([found.state.x, found.state.theta, found.state.der.x], [0.0; 3], 1e-12);
}

#[test]
fn flowing_states_and_small_units() {
    let found = Equilibrium::near(&Lorenz {}, &Lorenz {}.start()).unwrap();
    assert_near!(found.state.p, [72f64.sqrt(), 72f64.sqrt(), 27.0], 1e-12);
    assert_near!(found.eigenvalues.iter().product::<routh::nalgebra::Complex<f64>>().re, -1440.0, 1e-9);
    let found = Equilibrium::near(&Circuit {}, &Circuit {}.start()).unwrap();
    assert_near!(found.state.q * 1e12, 5.0, 1e-12);
    assert_near!(parts(&found), [-6e8, 8e8, -6e8, -8e8], 1e-4);
    let found = Equilibrium::near(&Ring {}, &Ring {}.start()).unwrap();
    assert_near!(parts(&found), [1.0, 0.0, 0.0, 1.0, 0.0, -1.0, -1.0, 0.0], 1e-12);
}

#[test]
fn the_bicycle_is_stable_between_its_published_speeds() {
    let upright = |speed: f64| {
        let bicycle = Bicycle { speed, ..Bicycle::default() };
        let mut guess = bicycle.start();
        guess.der.lean = 0.0;
        Equilibrium::near(&bicycle, &guess).unwrap()
    };
    let mut at_five = parts(&upright(5.0));
    assert_eq!(at_five.drain(..12).collect::<Vec<_>>(), [0.0; 12]);
    let (weave, turning) = (-0.77534188219585, 4.46486771378823);
    assert_near!(at_five, [-0.32286642900409, 0.0, weave, turning, weave, -turning, -14.07838969279822, 0.0], 1e-10);
    for (mut unstable, expected) in [(4.0, 4.29238253634111), (7.0, 6.02426201538837)] {
        let mut stable = 5.0;
        for _ in 0..33 {
            let middle = f64::midpoint(stable, unstable);
            *(if upright(middle).eigenvalues[0].re > 0.0 { &mut unstable } else { &mut stable }) = middle;
        }
        assert_near!(stable, expected, 1e-8);
    }
}

#[test]
fn where_there_is_none_the_error_says_what_moves() {
    let error = Equilibrium::near(&Ball::default(), &Ball::default().start()).unwrap_err().to_string();
    assert!(error.contains("the rate of `der(y)` is -9.81"), "{error}");
    let error = Equilibrium::near(&Buried {}, &Buried {}.start()).unwrap_err().to_string();
    assert!(error.contains("`floor`"), "{error}");
    let error =
        Equilibrium::near(&Lorenz {}, &LorenzState { p: [f64::NAN; 3], ..Lorenz {}.start() }).unwrap_err().to_string();
    assert!(error.contains("not finite"), "{error}");
}

fn from_start<M: Model>(model: M) -> Result<Equilibrium<M>, routh_optimize::Error> {
    use routh::__private::direct::{prepare, start};
    Equilibrium::near(&model, &start::<M>(&prepare(&model)))
}

#[test]
fn a_slow_instability_shows_beside_a_fast_decay() {
    let found = from_start(Stiff {}).unwrap();
    assert_near!([found.eigenvalues[0].re * 1e4, found.eigenvalues[1].re * 1e-9], [1.0, -1.0], 1e-2);
}

#[test]
fn where_the_rates_are_flat() {
    let found = from_start(Flat {}).unwrap();
    assert_near!([found.state.x, found.state.z], [0.0; 2], 1e-8);
    let found = from_start(Saturated {}).unwrap();
    assert_near!([found.state.x, found.state.der.x], [0.5, 0.0], 1e-10);
    for height in [0.0, 0.01] {
        let found = from_start(Cushion { height }).unwrap();
        assert_near!([found.state.y, found.eigenvalues[0].im], [-0.01, 1000f64.sqrt()], 1e-10);
    }
    assert_near!(from_start(Swing {}).unwrap().state.angle, 0.0, 1e-12);
    let error = from_start(Fading {}).unwrap_err().to_string();
    assert!(error.contains("the search ends where `x` is"), "{error}");
}

#[test]
fn a_swing_that_nothing_damps_neither_grows_nor_decays() {
    routh::model! {
        model Crane {
            coord x = 0;
            coord angle = 0.1;
            let load = [x + 0.8 * sin(angle), -0.8 * cos(angle)];
            kinetic der(x)^2 / 2 + 0.3 * norm(der(load))^2 / 2;
            potential 0.3 * 9.81 * load[1] + 2 * x^2;
        }
    }
    let eigenvalues = from_start(Crane {}).unwrap().eigenvalues;
    assert!(eigenvalues.iter().all(|own| own.re == 0.0), "{eigenvalues:?}");
    assert_near!((eigenvalues[0].im * eigenvalues[1].im).powi(2), 4.0 * 9.81 / 0.8, 1e-10);
}

#[test]
fn a_sum_of_states_that_never_changes_keeps_its_value() {
    routh::model! {
        /// A + 2 B ⇌ C, in moles per litre.
        model Binding {
            state a = 2e-6;
            state b = 3e-6;
            state c = 0;
            let rate = 1e15 * a * b^2 - 1e3 * c;
            der(a) = -rate;
            der(b) = -2 * rate;
            der(c) = rate;
        }

        model Endemic {
            state susceptible = 3e7;
            state ill = 4e6;
            state immune = 4.7e7;
            let cases = 0.3 * susceptible * ill / (susceptible + ill + immune);
            der(susceptible) = 0.01 * immune - cases;
            der(ill) = cases - 0.1 * ill;
            der(immune) = 0.1 * ill - 0.01 * immune;
        }
    }
    let found = from_start(Binding {}).unwrap();
    assert_near!([found.state.a, found.state.b, found.state.c], [1e-6; 3], 1e-17);
    assert_near!(parts(&found), [0.0, 0.0, 0.0, 0.0, -6e3, 0.0], 1e-7);
    let found = from_start(Endemic {}).unwrap().state;
    assert_near!([found.susceptible, found.ill, found.immune], [2.7e7, 5.4e7 / 11.0, 5.4e8 / 11.0], 1e-3);
}

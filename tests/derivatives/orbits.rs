//! Periodic orbits and their multipliers.

use crate::support::assert_near;
use routh::{Model, Simulation};
use routh_models::{ball::Ball, rimless_wheel::RimlessWheel, walker::Walker, woodpecker::Woodpecker};
use routh_optimize::Orbit;
use std::f64::consts::{PI, TAU};

routh::model! {
    model Circle {
        param pull = -0.1;
        state p = [1.1, -0.1];
        der(p) = [-p[1], p[0]] + pull * (1 - norm(p)^2) * p;
        on top: p[0] <= 0 {}
    }

    model Driven {
        coord x = 0;
        kinetic der(x)^2 / 2;
        potential 2 * x^2;
        dissipation 0.1 * der(x)^2;
        force x: cos(t);
    }

    model Juggler {
        param e = 0.5;
        coord y = 3;
        start der(y) = 0;
        kinetic der(y)^2 / 2;
        potential y / 2;
        impact table: y >= 0.6 * sin(t + 4.3) { restitution: e }
    }

    model Dosed {
        input u = 0;
        param dose = 1;
        state x = 0;
        der(x) = u - x;
        every 1 { x += dose; }
    }

    model Sampled {
        coord q = 1;
        state u = 0;
        kinetic der(q)^2 / 2;
        force q: u;
        every 0.1 { u = -4 * q - 2 * der(q); }
    }

    model Logistic {
        state x = 0.5;
        every 1 { x = 3.2 * x * (1 - x); }
    }

    model Clock {
        param kick = 0.5;
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        dissipation 0.1 * der(x)^2;
        when kicked: x >= 0 { der(x) += kick; }
        on peak: der(x) <= 0 {}
    }

    model VanDerPol {
        param mu = 0.1;
        coord x = 0.5;
        kinetic der(x)^2 / 2;
        force x: mu * (1 - x^2) * der(x) - x;
        on peak: der(x) <= 0 {}
    }

    model Hopper {
        coord y = 1;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: 0.5 }
        on impact(floor) { der(y) += 1; }
        on kick: der(y) >= 0 { der(y) += 1; }
        on apex: der(y) <= 0 {}
    }

    model Warming {
        param rate = 0.01;
        state x = 0;
        state z = 0;
        der(x) = 1;
        der(z) = rate * (1 - z);
        on reset: x >= 1 { x = 0; }
    }

    model Resonant {
        coord x = 0;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        force x: cos(t);
    }

    model Neuron {
        state v = 0;
        state last = 0;
        state interval = 0;
        der(v) = 2 - v;
        on spike: v >= 1 { v = 0; interval = t - last; last = t; }
    }

    model Tiring {
        state v = 0;
        der(v) = 2 - v;
        on spike: v >= 1 { v = -0.1 * t; }
    }

    /// A switch that is timed from the last tick.
    model Chopped {
        state x = 0;
        state began = 0;
        every 1 { began = t; goto On; }
        mode On { der(x) = 1 - x; when t - began >= 0.4 { goto Off; } }
        mode Off { der(x) = -x; }
    }

    /// The rimless wheel as a hub that vaults over a foot. Its legs have the length 1.
    model Strider {
        coord x = 0.1;
        state foot = 0;
        start der(x) = 1.3;
        kinetic der(x)^2 / 2;
        potential 9.81 * cos(x - foot);
        on step: x - foot >= 0.08 + pi / 8 { foot += pi / 4; der(x) *= cos(pi / 4); }
    }

    /// A heavy top. Each motion near one nod repeats too.
    model Top {
        coord azimuth = 0;
        coord tilt = 0.5;
        coord phase = 0;
        start der(phase) = 9.6;
        kinetic (der(tilt)^2 + (der(azimuth) * sin(tilt))^2) / 2 + (der(phase) + der(azimuth) * cos(tilt))^2 / 4.8;
        potential cos(tilt);
        on lowest: der(tilt) <= 0 {}
    }

    model Rotor {
        coord angle = 0.1;
        start der(angle) = 2;
        kinetic der(angle)^2 / 2;
        force angle: 3 - der(angle) - sin(angle);
        on turn: sin(angle) >= 0 {}
    }

    model Escapement {
        coord x = 0.6;
        coord y = -0.8;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        constraint rod: x^2 + y^2 == 1;
        on left: x <= 0 { der(x) = der(x) / 2 - 1; }
        on right: x >= 0 { der(x) = der(x) / 2 + 1; }
    }
}

fn parts<M: Model>(orbit: &Orbit<M>) -> Vec<f64> {
    orbit.multipliers.iter().flat_map(|own| [own.re, own.im]).collect()
}

#[test]
fn the_rimless_wheel() {
    let orbit = Orbit::through(&Simulation::new(&RimlessWheel::default()), &["step"], 5.0).unwrap();
    assert_near!([orbit.state.der.theta, orbit.period], [1.09546283965, 1.03454981142], 1e-9);
    assert_near!(parts(&orbit), [0.5, 0.0], 1e-9);
}

#[test]
fn the_simplest_walker() {
    let orbit = Orbit::through(&Simulation::new(&Walker::default()), &["strike"], 10.0).unwrap();
    let found = [orbit.state.stance.theta, orbit.state.der.stance.theta, orbit.period];
    assert_near!(found, [0.200310900544, -0.199832473005, 3.88246375285], 1e-8);
    assert_near!(parts(&orbit), [-0.190099841066, 0.557598776682, -0.190099841066, -0.557598776682], 1e-8);
}

#[test]
fn an_unstable_cycle() {
    let orbit = Orbit::through(&Simulation::new(&Circle::default()), &["top"], 10.0).unwrap();
    assert_near!([orbit.state.p[0], orbit.state.p[1], orbit.period], [0.0, 1.0, TAU], 1e-8);
    assert_near!(parts(&orbit), [f64::exp(0.2 * TAU), 0.0], 1e-8);
}

#[test]
fn a_cycle_of_two_events_with_a_constraint() {
    let orbit = Orbit::through(&Simulation::new(&Escapement {}), &["left", "right"], 5.0).unwrap();
    assert_near!([orbit.state.x, orbit.state.der.x], [0.0, 2.0], 1e-8);
    assert_near!(parts(&orbit), [0.25, 0.0], 1e-8);
}

#[test]
fn driven_motions() {
    let orbit = Orbit::with_period(&Simulation::new(&Driven {}), TAU).unwrap();
    assert_near!([orbit.state.x, orbit.state.der.x, orbit.state.t], [3.0 / 9.04, 0.2 / 9.04, TAU], 1e-8);
    assert_near!(orbit.multipliers.iter().map(|own| own.norm()).collect::<Vec<_>>(), [f64::exp(-0.1 * TAU); 2], 1e-8);
    // The ball lands at the speed gT/2, and the table gives back what the bounce takes. The map shrinks areas by e².
    let simulation = Simulation::new(&Juggler::default());
    let orbit = Orbit::with_period(&simulation, TAU).unwrap();
    let cycle = simulation.start(orbit.state).run(2.0 * TAU).unwrap();
    assert_near!(cycle.impacts().map(|own| own.after.der.y).collect::<Vec<_>>(), [PI / 2.0], 1e-8);
    assert_near!((orbit.multipliers[0] * orbit.multipliers[1]).re, 0.25, 1e-8);
}

#[test]
fn the_woodpecker_has_the_cycle_that_a_run_settles_into() {
    let simulation = Simulation::new(&Woodpecker::default());
    let orbit = Orbit::through(&simulation, &["peck"], 1.0).unwrap();
    let pecks = crate::support::times_of(&simulation.run(8.0).unwrap(), "peck");
    let misses: Vec<f64> = pecks.windows(2).map(|pair| pair[1] - pair[0] - orbit.period).collect();
    assert!(misses[40].abs() < 1e-6);
    assert_near!(orbit.multipliers[0].re, misses[41] / misses[40], 1e-5);
}

#[test]
fn where_there_is_none_the_error_says_why() {
    let says = |found: Result<Orbit<Walker>, routh_optimize::Error>, words: &str| {
        let error = found.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    };
    let walker = Simulation::new(&Walker::default());
    says(Orbit::through(&walker, &["strik"], 10.0), "did you mean `strike`");
    says(Orbit::through(&walker, &["strike"], 1.0), "`strike` has not come by t = 1");
    says(Orbit::through(&walker, &[], 1.0), "needs an event");
    says(Orbit::with_period(&walker, f64::NAN), "positive and finite");
    says(Orbit::through(&Simulation::new(&Walker { gamma: 0.3 }), &["strike"], 10.0), "`fall` ends the run");
    let error = Orbit::through(&Simulation::new(&Ball::default()), &["floor"], 5.0).unwrap_err().to_string();
    assert!(error.contains("no orbit"), "{error}");
}

#[test]
fn clocks_keep_their_beat() {
    let orbit = Orbit::with_period(&Simulation::new(&Dosed::default()), 1.0).unwrap();
    assert_near!([orbit.state.x, orbit.multipliers[0].re], [1.0 / (1.0 - f64::exp(-1.0)), f64::exp(-1.0)], 1e-9);
    // One period takes (q, q̇) through [[0.98, 0.09], [−0.4, 0.8]].
    let orbit = Orbit::with_period(&Simulation::new(&Sampled {}), 0.1).unwrap();
    let turning = f64::sqrt(0.82 - 0.89 * 0.89);
    assert_near!(parts(&orbit), [0.89, turning, 0.89, -turning], 1e-9);
    let orbit = Orbit::with_period(&Simulation::new(&Logistic {}), 1.0).unwrap();
    assert_near!([orbit.state.x, orbit.multipliers[0].re], [0.6875, -1.2], 1e-9);
}

#[test]
fn the_first_period_of_a_table_repeats() {
    let driven = |rows: &[(f64, f64)]| {
        Orbit::with_period(&Simulation::new(&Dosed { dose: 0.0 }).input_table("u", rows), 2.0).unwrap().state.x
    };
    let e = f64::exp(1.0);
    assert_near!(driven(&[(0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (2.0, 0.0)]), 1.0 / (1.0 + e), 1e-9);
    assert_near!(driven(&[(1.0, 1.0)]), e / (1.0 + e), 1e-9);
    assert_near!(driven(&[(-1.0, -1.0), (9.0, 9.0)]), (e * e + 1.0) / (e * e - 1.0), 1e-9);
}

#[test]
fn a_when_that_holds_does_not_fire_again() {
    let period = TAU / f64::sqrt(0.99);
    let decay = f64::exp(-0.1 * period);
    for events in [&["peak"][..], &["kicked"], &["peak", "kicked"]] {
        let orbit = Orbit::through(&Simulation::new(&Clock::default()), events, 20.0).unwrap();
        assert_near!([orbit.period, orbit.multipliers[0].re], [period, decay], 1e-8);
        if events != ["peak"] {
            assert_near!(orbit.state.der.x, 0.5 / (1.0 - decay), 1e-8);
        }
    }
}

#[test]
fn a_state_of_rest_is_no_orbit() {
    for mu in [0.1, 0.01] {
        let orbit = Orbit::through(&Simulation::new(&VanDerPol { mu }), &["peak"], 20.0).unwrap();
        let expected =
            [2.0 + mu * mu / 96.0, TAU * (1.0 + mu * mu / 16.0), f64::exp(-TAU * mu * (1.0 + mu * mu / 8.0))];
        assert_near!([orbit.state.x, orbit.period, orbit.multipliers[0].re], expected, 0.2 * mu.powi(4) + 1e-7);
    }
    let error = Orbit::through(&Simulation::new(&Clock { kick: 0.0 }), &["peak"], 20.0).unwrap_err().to_string();
    assert!(error.contains("a state of rest"), "{error}");
    // With no damping every swing is an orbit.
    let orbit = Orbit::through(&Simulation::new(&VanDerPol { mu: 0.0 }), &["peak"], 20.0).unwrap();
    assert_near!([orbit.state.x, orbit.period, orbit.multipliers[0].re], [0.5, TAU, 1.0], 1e-6);
}

#[test]
fn events_of_one_instant_count_in_any_order() {
    for events in [&["floor", "kick"][..], &["kick", "floor"], &["kick", "apex", "floor"]] {
        let orbit = Orbit::through(&Simulation::new(&Hopper {}), events, 5.0).unwrap();
        assert_near!([orbit.period, orbit.state.der.y, orbit.multipliers[0].re], [0.8, 4.0, 0.5], 1e-8);
    }
}

#[test]
fn a_slow_variable_has_to_return_too() {
    for (rate, tolerance) in [(0.01, 1e-10), (0.01, 1e-5), (1e-8, 1e-10)] {
        let orbit = Orbit::through(&Simulation::new(&Warming { rate }).tolerance(tolerance), &["reset"], 5.0).unwrap();
        assert_near!([orbit.state.z, orbit.multipliers[0].re], [1.0, f64::exp(-rate)], 1e-5);
    }
}

#[test]
fn a_multiplier_that_is_only_noise_is_left_out() {
    assert_eq!(Orbit::through(&Simulation::new(&VanDerPol { mu: 5.0 }), &["peak"], 30.0).unwrap().multipliers, []);
}

#[test]
fn what_closes_only_by_chance_is_refused() {
    let errors = [
        (Orbit::with_period(&Simulation::new(&Resonant {}), TAU).err(), "no orbit"),
        (Orbit::with_period(&Simulation::new(&Driven {}), 5.0).err(), "must repeat after this period"),
        (Orbit::with_period(&Simulation::new(&Dosed::default()), 1.5).err(), "must repeat after this period"),
        (Orbit::through(&Simulation::new(&Tiring {}), &["spike"], 5.0).err(), "must not read the time"),
        (Orbit::through(&Simulation::new(&Rotor {}), &["turn"], 9.0).err(), "whole turns"),
    ];
    for (error, words) in errors {
        assert!(error.as_ref().is_some_and(|own| own.to_string().contains(words)), "{error:?} lacks {words}");
    }
}

#[test]
fn of_a_state_that_keeps_a_time_only_the_age_returns() {
    let orbit = Orbit::through(&Simulation::new(&Neuron {}), &["spike"], 5.0).unwrap();
    assert_near!([orbit.period, orbit.state.interval, orbit.state.last], [2f64.ln(), 2f64.ln(), orbit.state.t], 1e-9);
    assert_eq!(orbit.multipliers, []);

    let orbit = Orbit::with_period(&Simulation::new(&Chopped {}), 1.0).unwrap();
    assert_near!(orbit.state.x, 0.4f64.exp_m1() / 1f64.exp_m1(), 1e-9);
    assert_near!(parts(&orbit), [f64::exp(-1.0), 0.0], 1e-9);
}

#[test]
fn of_variables_that_move_on_together_only_the_difference_returns() {
    let orbit = Orbit::through(&Simulation::new(&Strider {}), &["step"], 5.0).unwrap();
    let speed = f64::sqrt(4.0 * 9.81 * (PI / 8.0).sin() * 0.08f64.sin());
    assert_near!([orbit.state.x - orbit.state.foot, orbit.state.der.x], [0.08 - PI / 8.0, speed], 1e-9);
    assert_near!(parts(&orbit), [0.5, 0.0], 1e-9);
}

#[test]
fn each_conserved_quantity_gives_the_multiplier_one() {
    let orbit = Orbit::through(&Simulation::new(&Top {}), &["lowest"], 20.0).unwrap();
    assert_near!(parts(&orbit), [1.0, 0.0, 1.0, 0.0, 1.0, 0.0], 1e-6);
}

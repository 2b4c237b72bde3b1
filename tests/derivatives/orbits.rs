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

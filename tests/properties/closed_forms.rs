//! Where two runs could differ, or be wrong alike, the right value.

use crate::models::{Hills, Hopper};
use routh::approx::assert_abs_diff_eq;
use routh::{Cause, Simulation, assert_energy_never_rises};
use routh_models::{newtons_cradle::NewtonsCradle, rolling_disc::RollingDisc};

/// From well within the tolerance to well beyond it.
fn hairs() -> impl Iterator<Item = f64> {
    (0..16).map(|k| 1e-14 * 2f64.powi(k))
}

#[test]
fn a_cradle_passes_its_blow_on_when_a_frame_ends_just_after_it() {
    let simulation = Simulation::new(&NewtonsCradle::default());
    let blow = simulation.run(0.3).unwrap().events()[0].clone();
    for hair in hairs() {
        let mut live = simulation.live().unwrap();
        live.advance(blow.time + hair).unwrap();
        live.advance(1e-9).unwrap();
        assert_abs_diff_eq!(live.state().der.q[..], [0.0, 0.0, 0.0, 0.0, blow.before.der.q[0]][..], epsilon = 1e-8);
    }
}

#[test]
fn a_fractional_power_is_defined_when_a_frame_ends_just_before_its_switch() {
    let simulation = Simulation::new(&Hopper { g: 10.0, k: 500.0, from: 1.5, ..Hopper::default() });
    let whole = simulation.run(1.3).unwrap();
    let landing = whole.events().iter().rfind(|event| event.name() == "land").unwrap();
    assert_eq!(landing.before.hops.floor(), 1.0);
    for hair in hairs() {
        let mut live = simulation.live().unwrap();
        live.advance(landing.time - hair).unwrap();
        live.advance(0.7).unwrap();
        assert_abs_diff_eq!(live.state().top, 1.5, epsilon = 1e-8);
    }
}

/// Once it is down, the floor has given the impulse m g t, however that was spread over the bounces.
#[test]
fn bounces_that_die_out_give_exactly_their_friction() {
    for e in [0.2, 0.5, 0.8] {
        let flat =
            Hills { g: 10.0, e, mu: 0.3, height: 0.0, from: [0.0, 0.1], launch: [-9.0, 0.0], ..Hills::default() };
        let run = Simulation::new(&flat).run(2.0).unwrap();
        assert_abs_diff_eq!(run.end().der.across, -9.0 + 0.3 * 10.0 * 2.0, epsilon = 1e-9);
        assert_energy_never_rises!(run, 1e-9);
    }
}

#[test]
fn a_guess_that_is_far_too_large_leaves_the_other_values_alone() {
    let disc = RollingDisc::default();
    let mut start = disc.start();
    (start.der.x, start.der.heading, start.der.lean, start.der.spin) = (1.0, 0.0, 0.0, 1e-8);
    let assembled = Simulation::new(&disc).start(start).live().unwrap().state();
    assert_abs_diff_eq!([assembled.der.spin, assembled.der.x][..], [1e-8, disc.r * 1e-8][..], epsilon = 1e-20);
}

#[test]
fn an_overflow_beside_a_constraint_is_a_failure() {
    routh::model! {
        model Overflow {
            coord p = [0, 0];
            kinetic dot(der(p), der(p)) / 2;
            constraint rail: p[0] == p[1];
            state s = 1;
            der(s) = sin(exp(t) * 1e-320);
        }
    }
    let failure = Simulation::new(&Overflow {}).run(1000.0).unwrap_err();
    assert_eq!(failure.cause(), Cause::NotFinite, "{failure}");
    // That is where the exponential passes the largest number.
    assert_abs_diff_eq!(failure.time(), f64::MAX.ln(), epsilon = 1e-3);
}

//! Variables that are mostly rounding must not stall a run, and extreme sizes must not spoil a value.

use crate::support::assert_near;
use routh::{Cause, Model, Run, Simulation};
use routh_models::angry_birds_space::AngryBirdsSpace;
use routh_models::ball::Ball;
use routh_models::pendulum::Pendulum;

routh::model! {
    model LongArm {
        const N = 12;
        coord q = [0.1; N];
        let mut joint = translation([0, 0]);
        for i in 0..N {
            joint *= rotation(q[i]);
            body link[i] { mass: 1, shape: rectangle(1, 0.1), at: joint * translation([0.5, 0]) }
            joint *= translation([1, 0]);
        }
        gravity [0, -10];
    }

    model Cancelling {
        param k = [0.1, 0.2, 0.3];
        coord q = [1, 0, 0];
        kinetic dot(der(q), der(q)) / 2;
        potential dot(q, q) / 2;
        force q[1]: k[0] * sin(q[0])^2 + k[1] * (1 - cos(2 * q[0])) / 2 - k[2] * (1 - cos(q[0])^2);
        force q[2]: q[1];
    }

    model Extremes {
        param sigma = 3.4e-10;
        param orbit = 1.5e11;
        param n = 0;
        coord r = 2 * sigma;
        coord x = orbit;
        coord whole = 49;
        coord origin = 0;
        kinetic (der(r)^2 + der(x)^2 + der(whole)^2 + der(origin)^2) / 2;
        potential sigma * (sigma / r)^40 + orbit * (x / orbit)^30 + origin^n;
        output left = rem(whole, 49);
    }
}

#[track_caller]
fn briskly<M: Model>(model: M, start: M::State, until: f64) -> Run<M> {
    Simulation::new(&model).start(start).max_steps(1000).run(until).unwrap()
}

#[test]
fn a_long_arm_falls_from_rest() {
    routh::assert_energy_conserved!(briskly(LongArm {}, LongArm {}.start(), 0.5), 1e-10);
}

#[test]
fn forces_that_cancel_leave_only_rounding() {
    let end = briskly(Cancelling::default(), Cancelling::default().start(), 50.0).end();
    assert_near!(end.q, [50f64.cos(), 0.0, 0.0], 1e-10);
}

#[test]
fn a_bird_set_down_flat_on_a_planet_stays() {
    let model = AngryBirdsSpace::default();
    for bearing in [0.0, 1.0, 2.5f64] {
        let mut s = model.start();
        (s.bird.x, s.bird.y, s.bird.angle) = (2.65 * bearing.cos(), 2.65 * bearing.sin(), bearing);
        let run = briskly(model, s, 40.0);
        assert_near!([run.end().bird.x, run.end().bird.y, run.end().bird.angle], [s.bird.x, s.bird.y, bearing], 1e-9);
        assert_near!(run.reaction_at(40.0, "bird/planet1").unwrap(), 60.0 * 1.5 / 2.65f64.powi(2), 1e-9);
    }
}

#[test]
fn a_horizon_may_be_absurdly_far() {
    for until in [1e9, 1e50, 1e300] {
        let run = briskly(Ball::default(), Ball::default().start(), until);
        assert_near!([run.events()[0].time, run.end().y], [(2.0 / 9.81f64).sqrt(), 0.0], 1e-12);
        routh::assert_energy_balanced!(run, 1e-9);
    }
}

#[test]
fn a_far_horizon_excuses_no_error_in_a_swing() {
    let starts = [[1.0, 0.0], [0.0, 3.0], [std::f64::consts::TAU, 0.0]];
    // The second swings in nanoseconds.
    for (g, until) in [(9.81, 1e9), (9.81e18, 10.0), (9.81, 1e300)] {
        for [theta, speed] in starts {
            let model = Pendulum { g, ..Pendulum::default() };
            let mut s = model.start();
            (s.theta, s.der.theta) = (theta, speed * (g / 9.81).sqrt());
            let failure = Simulation::new(&model).start(s).max_steps(200).run(until);
            routh::assert_energy_conserved!(failure.as_ref().unwrap_or_else(|failure| failure.run()), 1e-9);
        }
    }
}

#[test]
fn a_far_horizon_excuses_no_overlap_at_the_start() {
    let mut s = Ball::default().start();
    s.y = -0.01;
    assert_eq!(Simulation::new(&Ball::default()).start(s).run(1e9).unwrap_err().cause(), Cause::Overlap);
}

#[test]
fn powers_and_remainders_keep_their_range() {
    let (model, s) = (Extremes::default(), Extremes::default().start());
    let accelerations = model.accelerations(&s);
    assert_near!([accelerations[0] * 2f64.powi(41), accelerations[1], accelerations[3]], [40.0, -30.0, 0.0], 1e-12);
    assert_eq!(model.outputs(&s).left, 0.0);
}

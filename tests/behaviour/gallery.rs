//! The classics of the gallery, against closed forms and an outside computation.

use crate::support::{assert_near, run, times};
use routh::{EventKind, Simulation};
use routh_models::{ball, double_pendulum, newtons_cradle, pendulum, rolling_disc, slider_crank};
use std::f64::consts::TAU;

/// The exact period of a pendulum, by Gauss's arithmetic–geometric mean.
fn period(length: f64, amplitude: f64) -> f64 {
    let (mean, _) =
        (0..8).fold((1.0, (amplitude / 2.0).cos()), |(a, b): (f64, f64), _| ((a + b) / 2.0, (a * b).sqrt()));
    TAU * (length / 9.81).sqrt() / mean
}

#[test]
fn the_ball_bounces_in_a_geometric_series() {
    let (run, fall) = (run(ball::Ball::default(), 10.0), (2.0 / 9.81f64).sqrt());
    for (k, impact) in (0..).zip(run.impacts()) {
        assert_near!(impact.time, fall * (9.0 - 8.0 * 0.8f64.powi(k)), 1e-9);
    }
    assert_near!(times(&run, EventKind::Contact), [9.0 * fall], 1e-4);
}

#[test]
fn the_pendulum_has_its_elliptic_period() {
    let end = run(pendulum::Pendulum::default(), 10.0 * period(1.0, 1.0)).end();
    assert_near!([end.theta, end.der.theta], [1.0, 0.0], 1e-9);
}

/// The figures are from a Taylor integrator in 128-bit arithmetic.
#[test]
fn the_double_pendulum_is_right_after_a_hundred_seconds() {
    let expected = [-0.490_737_036_882_933_2, -0.186_968_856_633_867, 1.832_356_784_795_267_5, 1.670_836_683_199_1];
    for (tolerance, allowed) in [(1e-7, 1e-4), (1e-10, 1e-8), (1e-13, 1e-10)] {
        let end =
            Simulation::new(&double_pendulum::DoublePendulum::default()).tolerance(tolerance).run(100.0).unwrap().end();
        assert_near!([end.q, end.der.q].concat(), expected, allowed);
    }
}

#[test]
fn as_many_balls_leave_the_cradle_as_fell_for_a_hundred_swings() {
    let (model, period) = (newtons_cradle::NewtonsCradle::default(), period(0.15, 0.5));
    for fallen in 1..5 {
        let mut s = model.start();
        s.q[..fallen].fill(-0.5);
        let run = Simulation::new(&model).start(s).run(100.5 * period).unwrap();
        let expected: Vec<f64> = (0..5).map(|i| if i + fallen >= 5 { 0.5 } else { 0.0 }).collect();
        assert_near!(run.end().q, expected, 1e-7);
        assert_eq!(run.events().len(), run.impacts().count());
    }
}

/// The figures are from an outside integration of the equations with multipliers.
#[test]
fn the_rolling_disc_is_right_after_two_seconds() {
    let s = run(rolling_disc::RollingDisc::default(), 2.0).end();
    let expected = [5.792_958_831, -5.633_490_738, -1.484_121_300, 0.295_921_079, 9.136_078_161];
    assert_near!([s.x, s.y, s.heading, s.lean, s.spin], expected, 2e-9);
}

#[test]
fn the_rolling_disc_stays_upright_only_above_its_critical_speed() {
    let (disc, critical) = (rolling_disc::RollingDisc::default(), (9.81f64 / 3.0).sqrt());
    let [slow, fast] = [0.99, 1.01].map(|share| {
        let mut s = disc.start();
        (s.lean, s.der.heading, s.der.lean, s.der.spin) = (0.0, 0.0, 1e-5, share * critical);
        let run = Simulation::new(&disc).start(s).run(30.0).unwrap();
        run.sample(0.1).fold(0.0, |largest, s| s.lean.abs().max(largest))
    });
    assert!(slow > 1e-2 && fast < 1e-4, "it leans by {slow} and {fast}");
}

/// With a light rod, the energy gives θ̇² (I + m x′²), and the piston's acceleration comes from the pin.
#[test]
fn the_slider_crank_follows_its_closed_form() {
    let model = slider_crank::SliderCrank { rod_mass: 0.0, ..slider_crank::SliderCrank::default() };
    let reach = |theta: f64| (0.09 - (0.1 * theta.sin()).powi(2)).sqrt();
    let inertia = |theta: f64| 0.02 + (0.1 * theta.sin() * (1.0 + 0.1 * theta.cos() / reach(theta))).powi(2);
    for s in run(model, 3.0).sample(0.1) {
        assert_near!(s.x, 0.1 * s.theta.cos() + reach(s.theta), 1e-14);
        assert_near!(s.der.theta, 10.0 * (inertia(1.0) / inertia(s.theta)).sqrt(), 1e-8);
        let push = -model.accelerations(&s)[2];
        assert_near!(model.outputs(&s).pin_force, [push, push * s.phi.tan()], 1e-12);
    }
}

#[test]
fn each_scenario_runs_and_balances() {
    macro_rules! check {
        ($($module:ident),*) => {$(
            routh_models::$module::scenarios().iter().for_each(|scenario| routh::assert_energy_balanced!(scenario.run().unwrap(), 1e-9));
        )*};
    }
    check!(angry_birds_space, ball, cart_pole, double_pendulum, flappy_arcade, flappy_bird, lander);
    check!(newtons_cradle, pendulum, rimless_wheel, rolling_disc, slider_crank, walker);
}

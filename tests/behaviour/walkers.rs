//! Hard cases 30 and 31, and the cart-pole.

use crate::support::{assert_near, times_of};
use routh::Simulation;
use routh_models::cart_pole::{self, CartPole};
use routh_models::rimless_wheel::{self, RimlessWheel, RimlessWheelMode};
use routh_models::walker::{self, Walker};

const STEADY_RATE: f64 = 1.095_462_839_65;

#[test]
fn the_rimless_wheel_has_its_limit_cycle_and_halves_each_error() {
    let step = |rate: f64| {
        let mut s = RimlessWheel::default().start();
        s.der.theta = rate;
        Simulation::new(&RimlessWheel::default()).start(s).stop_at("step").run(5.0).unwrap().end()
    };
    assert_near!([step(STEADY_RATE).t, step(STEADY_RATE).der.theta], [1.034_549_811_42, STEADY_RATE], 1e-9);
    for rate in [1.0, 3.0] {
        assert_near!(
            step(rate).der.theta.powi(2) - STEADY_RATE.powi(2),
            0.5 * (rate * rate - STEADY_RATE.powi(2)),
            1e-9
        );
    }
}

#[test]
fn the_rimless_wheel_rolls_into_its_gait_or_rocks_to_a_stand() {
    let [roll, rock] = [0, 1].map(|index| rimless_wheel::scenarios()[index].run().unwrap());
    assert_near!(roll.events().last().unwrap().after.der.theta, STEADY_RATE, 1e-8);
    assert_eq!((rock.end().mode, rock.end().der.theta), (RimlessWheelMode::Standing, 0.0));
    assert_near!(rock.energy().switched, -0.5 * 0.9 * 0.9, 1e-9);
    routh::assert_energy_never_rises!(roll, 1e-9);

    let endless =
        Simulation::new(&RimlessWheel { least_rate: 0.0, ..RimlessWheel::default() }).start(rock.at(0.0).unwrap());
    assert_eq!(endless.run(10.0).unwrap_err().cause(), routh::Cause::Accumulation);
}

#[test]
fn the_rimless_wheel_stands_on_two_spokes_unless_it_is_pushed_forward() {
    for rate in [0.0, -1.0] {
        let (wheel, mut s) = (RimlessWheel::default(), RimlessWheel::default().start());
        s.der.theta = rate;
        let end = Simulation::new(&wheel).start(s).run(10.0).unwrap().end();
        let [x, y] = wheel.outputs(&end).hub;
        assert_eq!(end.mode, RimlessWheelMode::Standing);
        assert_near!(x * 0.08f64.sin() + y * 0.08f64.cos(), (std::f64::consts::PI / 8.0).cos(), 1e-9);
    }
}

#[test]
fn the_walker_has_the_published_equations() {
    let mut s = Walker::default().start();
    (s.stance.theta, s.der.stance.theta, s.swing.phi, s.der.swing.phi) = (0.3, -0.7, -0.9, 1.1);
    let lean = 0.3f64 - 0.009;
    assert_near!(
        Walker::default().accelerations(&s),
        [lean.sin(), lean.sin() + (0.49 - lean.cos()) * (-0.9f64).sin()],
        1e-14
    );
}

#[test]
fn the_walker_has_its_fixed_point_and_is_drawn_to_it() {
    let (theta, rate) = (0.200_310_900_544, -0.199_832_473_005);
    let mut s = Walker::default().start();
    (s.stance.theta, s.der.stance.theta, s.swing.phi) = (theta, rate, 2.0 * theta);
    s.der.swing.phi = rate * (1.0 - f64::cos(2.0 * theta));
    let end = Simulation::new(&Walker::default()).start(s).tolerance(1e-12).stop_at("strike").run(9.0).unwrap().end();
    assert_near!([end.stance.theta, end.der.stance.theta, end.der.swing.phi], [theta, rate, s.der.swing.phi], 1e-10);
    assert_near!(end.t, 3.882_463_752_85, 1e-9);

    let strikes = times_of(&walker::scenarios()[0].run().unwrap(), "strike");
    assert_near!(strikes[24] - strikes[23], 3.882_463_752_85, 1e-6);
    assert_eq!(walker::scenarios()[1].run().unwrap().stopped().unwrap().name(), "fall");
}

#[test]
fn the_cart_pole_has_the_textbook_equations_and_keeps_its_momentum() {
    let mut s = CartPole::default().start();
    (s.theta, s.der.theta, s.u) = (0.7, 1.5, 2.0);
    let (sin, cos) = 0.7f64.sin_cos();
    let cart = (2.0 + 0.2 * sin * (0.5 * 2.25 - 9.81 * cos)) / (1.0 + 0.2 * sin * sin);
    assert_near!(CartPole::default().accelerations(&s), [cart, (9.81 * sin - cart * cos) / 0.5], 1e-13);
    let fall = cart_pole::scenarios()[1].run().unwrap();
    routh::assert_conserved!(fall, |s| 1.2 * s.der.x + 0.1 * s.der.theta * s.theta.cos(), 1e-9);
    assert!(fall.sample(0.01).any(|s| s.theta > 3.0));
}

#[test]
fn a_rust_controller_holds_the_pole_upright() {
    let run = cart_pole::scenarios()[0].run().unwrap();
    assert!(run.sample(0.01).all(|s| s.theta.abs() <= 0.3));
    assert_near!([run.end().x, run.end().theta], [0.0; 2], 1e-7);
    routh::assert_energy_balanced!(run, 1e-9);
}

//! Derivatives through each kind of instant, against closed forms.

use crate::support::assert_near;
use routh::nalgebra::{Complex, Matrix2};
use routh::{EventKind, Method, Model, Run, Simulation};
use routh_models::{rimless_wheel::RimlessWheel, walker::Walker};

routh::model! {
    model Ball {
        param g = 10;
        param e = 0.8;
        param h = 1.25;
        coord y = 0;
        start y = h;
        kinetic der(y)^2 / 2;
        potential g * y;
        impact floor: y >= 0 { restitution: e }
        output height = 2 * y;
        output weight = reaction(floor);
    }

    model Tiny {
        param g = 1e22;
        coord y = 1e-12;
        kinetic der(y)^2 / 2;
        potential g * y;
        impact floor: y >= 0;
    }

    model Spring {
        param k = 400;
        coord x = 0;
        kinetic der(x)^2 / 2;
        potential k * x^2 / 2;
    }

    model Lifted {
        param pull = 5;
        param g = 10;
        coord y = 1.25;
        kinetic der(y)^2 / 2;
        potential g * y;
        force y: pull * max(0, t - 5);
        impact floor: y >= 0 { restitution: 0.8 }
    }

    model Hoop {
        param g = 10;
        coord p = [0, 1];
        start der(p) = [1, 0];
        kinetic norm(der(p))^2 / 2;
        potential g * p[1];
        impact hoop: norm(p) >= 1 { restitution: 0 }
    }

    model Dry {
        param f = 0.1;
        coord x = 1.05;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        dissipation f * abs(der(x));
    }

    model Puck {
        param mu = 0.5;
        coord p = [0, 0, 0];
        start der(p) = [3, 4, 0];
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[2];
        impact table: p[2] >= 0 { restitution: 0, friction: mu, slip: [der(p[0]), der(p[1])] }
    }

    model Ticker {
        param period = 0.3;
        state x = 1;
        der(x) = -x;
        every period { x += 1; }
    }

    model Spelled {
        param way = 0;
        coord y = 3;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if way == 0 { on y <= 0 { stop; } }
        if way == 1 { on y^3 <= 0 { stop; } }
        if way == 2 { on 1e-200 * y <= 0 { stop; } }
        if way == 3 { on 1e200 * y <= 0 { stop; } }
    }

    model Stiff {
        param fast = 1e8;
        param slow = 2;
        state a = 1;
        state b = 0;
        der(a) = -slow * a;
        der(b) = fast * (a - b);
    }

    model Bob {
        param l = 2;
        param g = 10;
        coord x = 1.2;
        coord y = -1;
        guess y;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential g * y;
        constraint rod: norm([x, y]) == l;
        output tension = -reaction(rod);
    }
}

fn by<M: Model, const N: usize>(run: &Run<M>, of: &str, names: [&str; N]) -> [f64; N] {
    names.map(|name| run.derivative(of, name).unwrap())
}

#[test]
fn through_one_bounce_by_every_method() {
    let names = ["y", "der(y)", "e", "g"];
    for method in [Method::Automatic, Method::RungeKutta, Method::Implicit, Method::Symplectic { step: 0.01 }] {
        let run = Simulation::new(&Ball::default()).method(method).sensitivity(&names).run(1.2).unwrap();
        let at_impact = run.derivative_at(0.5, "y", "g");
        assert!(at_impact.is_ok_and(f64::is_finite));
        assert_near!(by(&run, "y", names), [1.72, 0.3, 3.5, -0.18], 1e-12);
        assert_near!(by(&run, "der(y)", names), [3.6, 1.0, 5.0, -0.75], 1e-12);
        assert_near!(by(&run, "height", names), [3.44, 0.6, 7.0, -0.36], 1e-12);
    }
}

#[test]
fn samples_and_events_have_theirs() {
    let run = Simulation::new(&Ball::default()).sensitivity(&["h", "g", "e"]).run(2.0).unwrap();
    assert_near!(run.derivative_at(0.3, "y", "g").unwrap(), -0.045, 1e-14);
    assert_near!(run.derivative_at(1.2, "y", "h").unwrap(), 1.72, 1e-12);
    // The second impact is at (1 + 2e) √(2h/g), at the speed e √(2gh).
    let of_event = |of: &str| ["h", "g", "e"].map(|name| run.event_derivative(1, of, name).unwrap());
    assert_near!(of_event("t"), [0.52, -0.065, 1.0], 1e-12);
    assert_near!(of_event("y"), [0.0; 3], 1e-12);
    assert_near!(of_event("pre(der(y))"), [-1.6, -0.2, -5.0], 1e-12);
    assert_near!(of_event("der(y)"), [1.28, 0.16, 8.0], 1e-12);
    assert_eq!(run.derivative("t", "h").unwrap(), 0.0);
}

#[test]
fn a_given_start_does_not_follow_the_params() {
    let (ball, names) = (Ball::default(), ["h", "y"]);
    assert_eq!(by(&Simulation::new(&ball).sensitivity(&names).run(0.1).unwrap(), "y", names), [1.0, 1.0]);
    for simulation in [
        Simulation::new(&ball).sensitivity(&names).start(ball.start()),
        Simulation::new(&ball).start(ball.start()).sensitivity(&names),
    ] {
        assert_eq!(by(&simulation.run(0.1).unwrap(), "y", names), [0.0, 1.0]);
    }
}

#[test]
fn the_run_itself_is_unchanged() {
    let plain = Simulation::new(&Dry::default());
    let (tracked, plain) = (plain.clone().sensitivity(&["x", "f"]).run(20.0).unwrap(), plain.run(20.0).unwrap());
    assert_eq!((tracked.end(), tracked.events(), tracked.steps()), (plain.end(), plain.events(), plain.steps()));
}

#[test]
fn a_stop_gives_the_derivative_of_the_map() {
    let run = Simulation::new(&Ball::default()).stop_at("floor").without_path().sensitivity(&["h"]).run(9.0).unwrap();
    assert_near!(["t", "y", "der(y)"].map(|of| run.derivative(of, "h").unwrap()), [0.2, 0.0, 1.6], 1e-12);
}

#[test]
fn ten_thousand_bounces_and_tiny_units() {
    let ball = Ball { e: 1.0, h: 1.0, ..Ball::default() };
    let run = Simulation::new(&ball).sensitivity(&["h"]).run(8944.0).unwrap();
    assert_near!(run.event_derivative(9999, "t", "h").unwrap(), 8943.82469640 / 2.0, 1e-5);
    let run = Simulation::new(&Tiny::default()).sensitivity(&["g", "y"]).run(1e-16).unwrap();
    let shares = [("g", 1e22), ("y", 1e-12)]
        .map(|(name, size)| run.event_derivative(3, "t", name).unwrap() * size / run.events()[3].time);
    assert_near!(shares, [-0.5, 0.5], 1e-10);
}

#[test]
fn slopes_swing_while_the_run_is_at_rest() {
    for method in [Method::Automatic, Method::RungeKutta, Method::Implicit] {
        let run =
            Simulation::new(&Spring::default()).method(method).sensitivity(&["x", "der(x)", "k"]).run(50.0).unwrap();
        assert_near!(by(&run, "x", ["x", "der(x)", "k"]), [1000f64.cos(), 1000f64.sin() / 20.0, 0.0], 1e-8);
        assert_near!(run.derivative_at(33.3, "x", "x").unwrap(), 666f64.cos(), 1e-8);
    }
}

#[test]
fn through_rest_and_lift_off() {
    // It lifts off at 5 + g/pull, and then y = pull · (t − that)³/6.
    let run = Simulation::new(&Lifted::default()).sensitivity(&["pull", "g", "y"]).run(8.0).unwrap();
    assert_near!(by(&run, "y", ["pull", "g", "y"]), [1.0 / 6.0 + 1.0, -0.5, 0.0], 1e-8);
    let lift_off = run.events().iter().position(|event| event.kind == EventKind::LiftOff).unwrap();
    assert_near!(["pull", "g"].map(|name| run.event_derivative(lift_off, "t", name).unwrap()), [-0.4, 0.2], 1e-7);
    let resting = Simulation::new(&Ball::default()).sensitivity(&["g", "e"]).run(9.0).unwrap();
    assert_near!(by(&resting, "weight", ["g", "e"]), [1.0, 0.0], 1e-12);
}

#[test]
fn leaving_a_curved_surface() {
    // It leaves at the height (2 + v²/g)/3.
    let run = Simulation::new(&Hoop::default()).stop_at("hoop").sensitivity(&["g", "der(p[0])"]).run(1.0).unwrap();
    assert_near!(by(&run, "p[1]", ["g", "der(p[0])"]), [-1.0 / 300.0, 1.0 / 15.0], 1e-8);
}

#[test]
fn through_dry_friction_to_rest() {
    // Each of five swings takes 2f off the amplitude.
    let run = Simulation::new(&Dry::default()).sensitivity(&["x", "f"]).run(100.0).unwrap();
    assert_near!(by(&run, "x", ["x", "f"]), [-1.0, 10.0], 1e-8);
    assert_near!(by(&run, "der(x)", ["x", "f"]), [0.0, 0.0], 1e-12);
}

#[test]
fn a_puck_slides_to_rest_on_a_round_cone() {
    // It goes v |v| / 2μg.
    let names = ["mu", "der(p[0])", "der(p[1])"];
    let run = Simulation::new(&Puck::default()).sensitivity(&names).run(3.0).unwrap();
    assert_near!(by(&run, "p[0]", names), [-3.0, 0.68, 0.24], 1e-7);
    assert_near!(names.map(|name| run.event_derivative(0, "t", name).unwrap()), [-2.0, 0.12, 0.16], 1e-7);
}

#[test]
fn a_clock_shifts_with_its_period_and_with_the_start() {
    let run = Simulation::new(&Ticker::default()).sensitivity(&["period", "t"]).run(1.0).unwrap();
    let kicks = (0..4).map(|k| (f64::from(k), (0.3 * f64::from(k) - 1.0).exp()));
    assert_near!(by(&run, "x", ["period", "t"]), [kicks.map(|(k, left)| k * left).sum(), run.end().x], 1e-9);
}

#[test]
fn a_surface_in_any_spelling() {
    for way in [0.0, 1.0, 2.0, 3.0] {
        let run = Simulation::new(&Spelled { way }).sensitivity(&["y"]).run(2.0).unwrap();
        assert_near!(run.derivative("t", "y").unwrap(), 0.6f64.sqrt() / 6.0, 1e-9);
    }
}

#[test]
fn a_stiff_model_takes_the_implicit_method_for_them_too() {
    let simulation = Simulation::new(&Stiff::default()).method(Method::Implicit).max_steps(500);
    let run = simulation.sensitivity(&["slow", "b"]).run(1.0).unwrap();
    assert_near!(by(&run, "b", ["slow", "b"]), [-(-2f64).exp(), 0.0], 1e-8);
    assert_near!(run.derivative_at(0.4, "b", "slow").unwrap(), -0.4 * (-0.8f64).exp(), 1e-8);
}

#[test]
fn what_is_guessed_follows_the_constraints() {
    // At rest y = −√(l² − x²), and the tension is −g y / l.
    let names = ["x", "l", "y", "g"];
    let run = Simulation::new(&Bob::default()).sensitivity(&names).run(1.0).unwrap();
    assert_near!(names.map(|name| run.derivative_at(0.0, "y", name).unwrap()), [0.75, -1.25, 0.0, 0.0], 1e-12);
    assert_near!(names.map(|name| run.derivative_at(0.0, "tension", name).unwrap()), [-3.75, 2.25, 0.0, 0.8], 1e-12);
}

#[test]
fn the_rimless_wheel_has_the_multiplier_one_half() {
    let wheel = RimlessWheel::default();
    let mut start = wheel.start();
    start.der.theta = 1.09546283965;
    let run = Simulation::new(&wheel).start(start).stop_at("step").sensitivity(&["der(theta)"]).run(9.0).unwrap();
    assert_near!(run.derivative("der(theta)", "der(theta)").unwrap(), 0.5, 1e-9);
}

#[test]
fn the_simplest_walker_has_its_published_multipliers() {
    let (walker, [theta, rate]) = (Walker::default(), [0.200310900544, -0.199832473005]);
    let mut start = walker.start();
    (start.stance.theta, start.der.stance.theta) = (theta, rate);
    (start.swing.phi, start.der.swing.phi) = (2.0 * theta, rate * (1.0 - f64::cos(2.0 * theta)));
    let names = ["stance.theta", "der(stance.theta)", "swing.phi", "der(swing.phi)"];
    let run = Simulation::new(&walker).start(start).stop_at("strike").sensitivity(&names).run(9.0).unwrap();
    // After a strike the swinging leg's state follows from the other's.
    let (sin, cos) = f64::sin_cos(2.0 * theta);
    let section = [[1.0, 0.0, 2.0, 2.0 * rate * sin], [0.0, 1.0, 0.0, 1.0 - cos]];
    let map =
        Matrix2::from_fn(|i, j| by(&run, names[i], names).iter().zip(section[j]).map(|(a, b)| a * b).sum::<f64>());
    let Complex { re, im } = map.complex_eigenvalues()[0];
    assert_near!([re, im.abs()], [-0.190099841066, 0.557598776682], 1e-8);
}

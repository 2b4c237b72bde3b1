//! Derivatives of what rests, sticks and lets go again, against closed forms.

use crate::support::assert_near;
use routh::{EventKind, Method, Model, Run, Simulation};

routh::model! {
    model Pad {
        param mass = 2;
        param ramp = 1;
        coord y = 0;
        kinetic mass * der(y)^2 / 2;
        potential 10 * mass * y;
        force y: ramp * t;
        impact pad: y >= 0 { restitution: 0 }
    }

    model Rocket {
        param burn = 0.1;
        param thrust = 15;
        state mass = 2;
        coord y = 0;
        der(mass) = -burn;
        kinetic der(y)^2 / 2;
        force y: thrust / mass - 10;
        impact pad: y >= 0 { restitution: 0 }
    }

    model Seized {
        param a = 0.3;
        coord q = [0.2, -0.4];
        kinetic der(q[0])^2 + der(q[1])^2 / 2 + der(q[0]) * der(q[1]) * cos(q[0] - q[1]);
        force q: [a * sin(t), 0.7 * a * sin(t)];
        dissipation abs(der(q[0])) + abs(der(q[1]) - der(q[0]));
    }

    model Crate {
        param push = 2;
        param lift = 0;
        param speed = 2;
        param height = 0.3;
        body it { mass: 1, shape: rectangle(1, height) }
        obstacle ground { shape: wall([0, 1]) }
        start it = [0, height / 2, 0];
        start der(it.x) = speed;
        gravity [0, -10];
        force it.x: push * t;
        force it.y: lift * t;
        collide it, ground { restitution: 0, friction: 0.4 }
    }

    model Table {
        param push = 2;
        param lift = 0;
        coord p = [0, 0];
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[1];
        force p: [push, lift] * t;
        for i in 0..3 {
            impact leg[i]: p[1] >= 0 { restitution: 0, friction: 0.4, slip: der(p[0]) }
        }
    }

    model Bowling {
        param mu = 0.2;
        param aside = 0;
        body ball { mass: 7, inertia: [0.028; 3] }
        start ball.z = 0.1;
        start der(ball.position) = [7, aside, 0];
        start ball.spin = [0, 0, 3];
        gravity [0, 0, -10];
        let w = velocity(ball, ball.position - [0, 0, 0.1]);
        impact lane: ball.z >= 0.1 { restitution: 0, friction: mu, slip: [w[0], w[1]] }
    }

    model Tank {
        param brim = 1;
        param turn = 2;
        state level = 0;
        der(level) = if level >= brim && t < turn { 0 } else { turn - t };
    }
}

fn run<M: Model>(model: M, names: &[&str], until: f64) -> Run<M> {
    Simulation::new(&model).sensitivity(names).run(until).unwrap()
}

/// The derivatives of the times of the events of a kind.
fn shifts<M: Model>(run: &Run<M>, kind: EventKind, by: &str) -> Vec<f64> {
    let events = run.events().iter().enumerate().filter(|own| own.1.kind == kind);
    events.map(|(index, _)| run.event_derivative(index, "t", by).unwrap()).collect()
}

#[test]
fn at_rest_under_a_load_that_grows_from_nothing() {
    let resting = run(Pad::default(), &["ramp", "mass"], 3.0);
    assert_near!(["ramp", "mass"].map(|by| resting.derivative("y", by).unwrap()), [0.0; 2], 1e-12);
    // From T = 10 mass / ramp on, y = ramp (t − T)³ / (6 mass).
    let lifted = run(Pad::default(), &["ramp"], 23.0);
    assert_near!(lifted.derivative("y", "ramp").unwrap(), (27.0 + 3.0 * 9.0 * 20.0) / 12.0, 1e-7);

    let rocket = run(Rocket::default(), &["burn"], 6.0);
    assert_near!(rocket.derivative("mass", "burn").unwrap(), -6.0, 1e-9);
    assert_near!(shifts(&rocket, EventKind::LiftOff, "burn"), [-50.0], 1e-6);

    let seized = run(Seized::default(), &["a"], 10.0);
    assert_near!(["q[0]", "q[1]"].map(|of| seized.derivative(of, "a").unwrap()), [0.0; 2], 1e-10);
}

#[test]
fn a_crate_that_breaks_away_on_both_corners() {
    // From T = 4 / push on, x gains push (t − T)³ / 6. Before that it slides until 2 − 4 t + push t² / 2 = 0.
    let (from_rest, stop) = (1.0 / 6.0 + 1.0, 2.0 - 2f64.sqrt());
    for height in [0.3, 0.01, 1.0] {
        for (speed, gain) in [(0.0, from_rest), (2.0, from_rest + stop.powi(3) / 6.0)] {
            let run = run(Crate { speed, height, ..Crate::default() }, &["push"], 3.0);
            assert_near!(run.derivative("it.x", "push").unwrap(), gain, 1e-7);
            assert_near!(shifts(&run, EventKind::Slip, "push"), [-1.0], 1e-7);
        }
    }
}

#[test]
fn redundant_contacts_let_go_together() {
    let lifted = run(Crate { push: 0.0, speed: 0.0, lift: 5.0, ..Crate::default() }, &["lift"], 3.0);
    assert_near!(lifted.derivative("it.y", "lift").unwrap(), 1.0 / 6.0 + 1.0, 1e-7);
    assert_near!(shifts(&lifted, EventKind::LiftOff, "lift"), [-0.4], 1e-7);

    let pushed = run(Table::default(), &["push"], 3.0);
    assert_near!(pushed.derivative("p[0]", "push").unwrap(), 1.0 / 6.0 + 1.0, 1e-7);
    assert_near!(shifts(&pushed, EventKind::Slip, "push"), [-1.0; 3], 1e-7);
    let lifted = run(Table { push: 0.0, lift: 5.0 }, &["lift"], 3.0);
    assert_near!(shifts(&lifted, EventKind::LiftOff, "lift"), [-0.4; 3], 1e-7);
}

#[test]
fn a_ball_that_begins_to_roll() {
    // The slip falls at 3.5 μ g.
    for tolerance in [1e-8, 1e-10, 1e-13] {
        for aside in [0.0, 2.0] {
            let simulation = Simulation::new(&Bowling { mu: 0.2, aside }).tolerance(tolerance);
            let (run, slip) = (simulation.sensitivity(&["mu", "aside"]).run(2.0).unwrap(), f64::hypot(7.0, aside));
            assert_near!(shifts(&run, EventKind::Stick, "mu"), [-slip / 7.0 / 0.2], 1e-6);
            assert_near!(shifts(&run, EventKind::Stick, "aside"), [aside / slip / 7.0], 1e-6);
        }
    }
}

#[test]
fn a_switch_that_is_left_from_rest_follows_what_sets_it_going() {
    let (run, root) = (run(Tank::default(), &["turn", "brim"], 3.0), 2f64.sqrt());
    assert_near!(shifts(&run, EventKind::Switch, "turn"), [1.0 - root, 1.0, 1.0], 1e-8);
    assert_near!(shifts(&run, EventKind::Switch, "brim"), [1.0 / root, 0.0, 0.0], 1e-8);
}

#[test]
fn a_rope_lifts_a_stone_whose_height_has_been_only_rounding() {
    routh::model! {
        /// The rope's end rises steadily. The stone leaves the floor where u² l² h = g x⁴, which is at h = 3 and x = 4.
        model Dragged {
            param u = 2;
            param g = 300 / 256;
            coord x = 5;
            coord y = 0;
            kinetic 0.7 * (der(x)^2 + der(y)^2) / 2;
            potential 0.7 * g * y;
            impact rope: norm([x, y - u * t]) <= 5 { restitution: 0 }
            impact floor: y >= 0 { restitution: 0 }
            on steep: atan2(der(y), der(x)) < 2 {}
            output swing = (der(x)^2 + (der(y) - u)^2) / 2 + g * (y - u * t);
        }
    }
    for method in [Method::Automatic, Method::Implicit] {
        let run = Simulation::new(&Dragged::default()).method(method).sensitivity(&["u", "g"]).run(2.0).unwrap();
        // From then on it is a pendulum, whose energy beside the rope's end is u² l² / 2x² − g h.
        assert_near!(run.outputs_at(2.0).unwrap().swing, 50.0 / 16.0 - 900.0 / 256.0, 1e-9);
        assert_near!(["u", "g"].map(|by| run.derivative("swing", by).unwrap()), [50.0 / 16.0, -3.0], 1e-7);
        for u in (0..20).map(|k| 2.0 + 0.01 * f64::from(k)) {
            let run = Simulation::new(&Dragged { u, ..Dragged::default() }).method(method).run(1.6).unwrap();
            assert_eq!(run.impacts().count(), 0, "u = {u}");
        }
    }
}

#[test]
fn a_current_that_a_diode_has_stopped_stays_stopped_under_any_change() {
    routh::model! {
        model Chopper {
            param duty = 0.23;
            param back = 0.71;
            state current = 0;
            state charge = 0;
            der(current) = if rem(t, 1) < duty { 1 } else if current > 0 { -back } else { 0 };
            der(charge) = current;
        }
    }
    // Each pulse carries duty² (1 + 1 / back) / 2.
    let Chopper { duty, back } = Chopper::default();
    let run = Simulation::new(&Chopper::default()).sensitivity(&["duty", "back"]).run(19.9).unwrap();
    let expected = [20.0 * duty * (1.0 + 1.0 / back), -10.0 * (duty / back).powi(2)];
    assert_near!(["duty", "back"].map(|by| run.derivative("charge", by).unwrap()), expected, 1e-9);
}

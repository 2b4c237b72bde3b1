//! Derivatives through what has no closed form, against finite differences.

use crate::differences::{agrees, all_names, refused};
use routh::{Model, Simulation};

routh::model! {
    model Rod {
        param mu = 0.7;
        param e = 1;
        coord p = [0, 0.9];
        coord a = 0.9;
        start der(p) = [0.6, -1];
        kinetic norm(der(p))^2 / 2 + der(a)^2 / 6;
        impact tip: p[1] - sin(a) >= 0 { restitution: e, friction: mu, slip: der(p[0] - cos(a)) }
    }

    model Skimmer {
        param mu = 0.2;
        param e = 0.6;
        coord p = [0, 0, 1];
        start der(p) = [3, 4, -1];
        kinetic (der(p[0])^2 + 2 * der(p[1])^2 + der(p[2])^2 + 0.6 * der(p[0]) * der(p[2])) / 2;
        potential 10 * p[2];
        impact table: p[2] >= 0 { restitution: e, friction: mu, slip: [der(p[0]), der(p[1])] }
    }

    model Dragged {
        param mu = 0.5;
        param side = 2;
        coord p = [0, 0, 0];
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[2];
        force p: [4 * t, side + sin(t), 0];
        impact table: p[2] >= 0 { restitution: 0, friction: mu, slip: [der(p[0]), der(p[1])] }
    }

    model Belt {
        param mu = 0.4;
        param speed = 0.5;
        param k = 6;
        coord x = 0.1;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y + k * x^2 / 2;
        force x: 3 * sin(2 * t);
        impact belt: y >= 0 { restitution: 0, friction: mu, slip: der(x) - speed }
    }

    model Ledge {
        param radius = 0.3;
        param width = 2;
        param mu = 0.2;
        body wheel { mass: 1, shape: disc(radius) }
        obstacle table { shape: rectangle(width, 1), at: [0, -0.5] }
        start wheel.position = [0, radius];
        start der(wheel.x) = 1;
        gravity [0, -10];
        collide wheel, table { restitution: 0, friction: mu }
    }

    model Overhang {
        param width = 2;
        param speed = 1.5;
        body crate_ { mass: 1, shape: rectangle(0.8, 0.4) }
        obstacle table { shape: rectangle(width, 1), at: [0, -0.5] }
        start crate_.position = [0, 0.2];
        start der(crate_.x) = speed;
        gravity [0, -10];
        collide crate_, table { restitution: 0, friction: 0.05 }
    }

    model Relay {
        param gain = 2;
        param slope = 1;
        coord x = 1;
        kinetic der(x)^2 / 2;
        force x: -gain * sign(slope * x + der(x)) + 0.8 * t;
    }

    model Notch {
        param k = 1;
        param place = 0.2;
        coord x = 1;
        coord z = 0.3;
        kinetic (der(x)^2 + der(z)^2) / 2;
        potential k * abs(x - place) + (z - x)^2 / 8;
        dissipation 0.5 * abs(der(x));
    }

    model Joints {
        param f = [0.8, 0.3];
        coord q = [1.2, -0.4];
        kinetic der(q[0])^2 + der(q[1])^2 / 2 + der(q[0]) * der(q[1]) * cos(q[0] - q[1]);
        potential -20 * cos(q[0]) - 10 * cos(q[1]);
        dissipation f[0] * abs(der(q[0])) + f[1] * abs(der(q[1]) - der(q[0]));
    }

    model Tether {
        param l = 1;
        param at = 0.35;
        coord p = [0.3, -0.2];
        start der(p) = [1, 2];
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[1];
        mode Free { when t >= at { goto Tied; } }
        mode Tied { constraint rope: norm(p) == l; }
        impact wall: p[0] >= -0.4 { restitution: 0.5 }
    }

    model Kicked {
        param gain = 0.3;
        param noise = 0.1;
        coord y = 1;
        start der(y) = 0.5;
        state sum = 0;
        input u = 0.5;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        force y: u;
        impact floor: y >= 0 { restitution: 0.7 + 0.01 * der(y) }
        on impact(floor) { der(y) += normal(0, noise) - gain * pre(der(y)); sum += t * pre(der(y)); }
        on apex: der(y) <= 0 { sum += y; }
    }

    model Hertz {
        param k = 1e4;
        coord y = 0.2;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if y < 0 { potential k * (-y)^2.5; }
    }

    model Twins {
        param e = [0.8, 0.5];
        param f = 1;
        coord y = [1, 1];
        kinetic norm(der(y))^2 / 2;
        for i in 0..2 {
            potential 10 * y[i];
            force y[i]: -f * sign(der(y[i]) + 0.5);
            impact floor[i]: y[i] >= 0 { restitution: e[i] }
        }
    }

    model Putty {
        param g = 10;
        coord y = [1, 1];
        state marks = [0, 0];
        kinetic norm(der(y))^2 / 2;
        for i in 0..2 {
            potential g * y[i];
            impact floor[i]: y[i] >= 0 { restitution: 0 }
            on impact(floor[i]) { marks[i] = t; }
            on y[i] <= 0.5 { der(y[i]) *= 2; }
        }
    }

    model Corner {
        body ball { mass: 1, shape: disc(0.1) }
        obstacle floor { shape: wall([0, 1]) }
        obstacle side { shape: wall([1, 0]) }
        start ball.position = [1, 1];
        start der(ball.position) = [-1, -1];
        collide ball with floor, side { restitution: 0.5 }
    }
}

#[track_caller]
fn has_all<M: Model>(model: M, until: f64) {
    agrees(Simulation::new(&model), until, &all_names::<M>(), 1e-6);
}

#[test]
fn an_impact_that_sticks_slides_or_would_gain_energy() {
    has_all(Rod { mu: 0.9, e: 0.3 }, 0.3);
    has_all(Rod { mu: 0.05, e: 0.5 }, 0.3);
    has_all(Rod { mu: 0.7, e: 0.97 }, 0.3);
}

#[test]
fn friction_on_a_round_cone() {
    has_all(Skimmer::default(), 1.0);
    agrees(Simulation::new(&Skimmer::default()), 5.0, &all_names::<Skimmer>(), 1e-4);
    agrees(Simulation::new(&Dragged::default()), 2.5, &["mu", "side", "t"], 1e-5);
}

#[test]
fn sticking_and_slipping_on_a_belt() {
    assert_eq!(refused(Simulation::new(&Belt::default()), 8.0, &all_names::<Belt>(), 1e-6), ["y"]);
}

#[test]
fn over_an_edge() {
    agrees(Simulation::new(&Ledge::default()), 2.0, &["radius", "width", "mu", "wheel.x", "der(wheel.angle)"], 1e-6);
    agrees(Simulation::new(&Overhang::default()), 1.4, &["width", "speed", "crate_.x"], 1e-6);
}

#[test]
fn along_switches_and_off_them() {
    has_all(Relay::default(), 2.0);
    has_all(Relay::default(), 4.0);
    agrees(Simulation::new(&Notch::default()), 20.0, &["k", "place", "x", "z", "der(z)"], 1e-5);
    agrees(Simulation::new(&Joints::default()), 12.0, &["f[0]", "f[1]", "q[0]", "q[1]"], 1e-6);
}

#[test]
fn onto_a_constraint_and_against_a_wall() {
    has_all(Tether::default(), 2.0);
}

#[test]
fn bodies_that_draw_and_recall_with_a_table() {
    has_all(Kicked::default(), 2.5);
    let driven =
        Simulation::new(&Kicked::default()).input_table("u", [(0.3, 1.0), (0.9, -2.0), (0.9, 3.0), (2.0, 0.0)]);
    agrees(driven, 2.5, &["gain", "u", "y", "der(y)"], 1e-6);
}

#[test]
fn a_force_that_sets_in_like_a_root() {
    has_all(Hertz::default(), 1.0);
}

#[test]
fn simultaneous_instants_that_do_not_act_on_each_other() {
    has_all(Twins::default(), 1.0);
    has_all(Putty::default(), 1.0);
    has_all(Corner {}, 2.0);
}

//! Slips with two components.

use crate::support::{assert_near, run, times};
use routh::{EventKind, Simulation};
use std::f64::consts::{FRAC_PI_4, TAU};

routh::model! {
    model Puck {
        param push = [0, 0];
        param ramp = [0, 0];
        coord p = [0, 0, 0];
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[2];
        force [p[0], p[1]]: push + ramp * t;
        impact table: p[2] >= 0 { restitution: 0.5, friction: 0.3, slip: der([p[0], p[1]]) }
    }

    /// A plate on four feet, which can tilt a little.
    model Plate {
        coord p = [0, 0, 0];
        coord turn = 0;
        coord tilt = [0, 0];
        kinetic norm(der(p))^2 / 2 + (der(turn)^2 + norm(der(tilt))^2) / 4;
        potential 10 * p[2];
        for i in 0..4 {
            let foot = [cos(i * pi / 2), sin(i * pi / 2)];
            impact foot[i]: p[2] + dot(tilt, foot) >= 0 {
                restitution: 0,
                friction: 0.2,
                slip: der(translation([p[0], p[1]]) * rotation(turn) * foot),
            }
        }
    }

    /// Three feet on the unit circle, under a push and a twist that grow.
    model Stool {
        param push = 1;
        param twist = 1;
        coord p = [0, 0, 0];
        coord turn = 0;
        coord tilt = [0, 0];
        kinetic norm(der(p))^2 / 2 + (der(turn)^2 + norm(der(tilt))^2) / 4;
        potential 9 * p[2];
        force [p[0], turn]: [push, twist] * t;
        for i in 0..3 {
            let foot = [cos(i * 2 * pi / 3), sin(i * 2 * pi / 3)];
            impact foot[i]: p[2] + dot(tilt, foot) >= 0 {
                restitution: 0,
                friction: 0.5,
                slip: der(translation([p[0], p[1]]) * rotation(turn) * foot),
            }
        }
    }
}

#[test]
fn a_round_cone_is_the_same_in_every_direction() {
    for (sin, cos) in [0.0, 0.4, FRAC_PI_4, 4.0].map(f64::sin_cos) {
        let mut start = Puck::default().start();
        start.der.p = [3.0 * cos, 3.0 * sin, 0.0];
        let thrown = Simulation::new(&Puck::default()).start(start).run(5.0).unwrap();
        assert_near!(thrown.end().p, [1.5 * cos, 1.5 * sin, 0.0], 1e-10);
        assert_eq!(run(Puck { push: [2.999 * cos, 2.999 * sin], ..Puck::default() }, 1000.0).end().p, [0.0; 3]);
        let pushed = run(Puck { push: [3.0001 * cos, 3.0001 * sin], ..Puck::default() }, 10.0);
        assert_near!(pushed.end().p, [0.005 * cos, 0.005 * sin, 0.0], 1e-10);
        assert!(pushed.steps() < 400, "{} steps", pushed.steps());
        start.der.p[2] = -2.0;
        let hit = Simulation::new(&Puck::default()).start(start).run(0.01).unwrap().events()[0].after;
        assert_near!(hit.der.p, [2.1 * cos, 2.1 * sin, 1.0], 1e-12);
    }
}

/// Thrown across a pull of half the friction f, it stops after v f/(f² − g²), and has gone 2 v² f/(4f² − g²) across.
#[test]
fn a_puck_thrown_across_a_slope_curves_to_a_stop() {
    let puck = Puck { push: [0.0, 1.5], ..Puck::default() };
    let mut start = puck.start();
    start.der.p[0] = 2.0;
    let run = Simulation::new(&puck).start(start).run(5.0).unwrap();
    assert_near!(times(&run, EventKind::Stick), [6.0 / 6.75], 1e-5);
    assert_near!(run.end().p[0], 24.0 / 33.75, 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
}

/// The reference is a backward Euler rule with its exact step, extrapolated.
#[test]
fn a_puck_breaks_away_under_a_push_that_turns() {
    let run = run(Puck { push: [2.4, 0.0], ramp: [0.0, 1.0] }, 4.0);
    let velocity = |steps: usize| {
        (1..=steps).fold([0.0; 2], |[x, y]: [f64; 2], k| {
            let h = 4.0 / steps as f64;
            let free = [x + 2.4 * h, y + (k as f64 - 0.5) * h * h];
            free.map(|own| own * (1.0 - 3.0 * h / free[0].hypot(free[1])).max(0.0))
        })
    };
    let (coarse, fine) = (velocity(100_000), velocity(200_000));
    assert_near!(run.end().der.p, [2.0 * fine[0] - coarse[0], 2.0 * fine[1] - coarse[1], 0.0], 1e-8);
    assert_near!(times(&run, EventKind::Slip), [1.8], 1e-8);
    assert!(run.steps() < 5000, "{} steps", run.steps());
}

#[test]
fn four_feet_share_the_load_and_stop_a_spin_and_a_slide_together() {
    let mut start = Plate::default().start();
    start.der.turn = 4.0;
    let spun = Simulation::new(&Plate::default()).start(start).run(3.0).unwrap();
    assert_near!([spun.end().turn, spun.end().p[0]], [2.0, 0.0], 1e-9);
    start.der.p[0] = 2.0;
    let run = Simulation::new(&Plate::default()).start(start).run(10.0).unwrap();
    for t in [0.3, 9.0] {
        assert_near!(["foot[0]", "foot[1]"].map(|name| run.reaction_at(t, name).unwrap()), [2.5; 2], 1e-9);
    }
    assert_near!([run.end().der.turn, run.end().der.p[0], run.energy().dissipated], [0.0, 0.0, 6.0], 1e-8);
}

/// The least of a convex function between two bounds.
fn least(mut bounds: [f64; 2], value: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..90 {
        let [left, right] = [1.0, 2.0].map(|k| bounds[0] + k * (bounds[1] - bounds[0]) / 3.0);
        bounds = if value(left) < value(right) { [bounds[0], right] } else { [left, bounds[1]] };
    }
    value(bounds[0])
}

/// By the upper bound theorem, it gives way at the least power of friction over all motions in which the load's is t.
#[test]
fn a_stool_breaks_away_at_its_limit_load() {
    for (push, twist) in [(0.0, 1.0), (1.3, 0.05), (1.0, 0.5), (0.5, 1.0), (1.0, 1.0), (0.1, 2.0)] {
        let power = |along: f64, across: f64| {
            let [x, turn] = [(push, -twist), (twist, push)].map(|(a, b)| a / (push * push + twist * twist) + b * along);
            let feet = [0.0, 1.0, 2.0].map(|i: f64| (i * TAU / 3.0).sin_cos());
            feet.iter().map(|(sin, cos)| 1.5 * f64::hypot(x - turn * sin, across + turn * cos)).sum::<f64>()
        };
        let limit = least([-9.0, 9.0], |along| least([-9.0, 9.0], |across| power(along, across)));
        let run = Simulation::new(&Stool { push, twist }).max_steps(20_000).run(limit + 0.5).unwrap();
        assert_near!(times(&run, EventKind::Slip)[0] / limit, 1.0, 1e-5);
        routh::assert_energy_balanced!(run, 1e-7);
    }
}

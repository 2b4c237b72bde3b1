//! Friction at one contact.

use crate::support::{assert_near, fails, run, times};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::{Cause, EventKind, Simulation};
use std::f64::consts::{FRAC_PI_4, PI};

routh::model! {
    model Block {
        param mu = 0.5;
        param push = 0;
        param ramp = 0;
        param spring = 0;
        param belt = 0;
        param e = 0;
        coord x = 0;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y + spring * x^2 / 2;
        force x: push + ramp * t;
        impact floor: y >= 0 { restitution: e, friction: mu, slip: der(x) - belt }
    }

    model Slope {
        param mu = 0.5;
        param tilt = 0.3;
        let slope = rotation(tilt);
        body block { mass: 2, shape: rectangle(1, 0.4) }
        start block = slope * translation([3, 0.2]);
        obstacle ground { shape: wall([0, 1]), at: slope }
        gravity [0, -9.81];
        collide block, ground { restitution: 0.3, friction: mu }
    }

    model Wheel {
        param mu = 0.2;
        param tilt = 0;
        body wheel { mass: 3, shape: disc(0.5) }
        start wheel.y = 0.5;
        obstacle ground { shape: wall([0, 1]) }
        gravity 10 * [sin(tilt), -cos(tilt)];
        collide wheel, ground { restitution: 0, friction: mu }
    }

    model Globe {
        body ball { mass: 1, shape: disc(0.2) }
        start ball.position = 1.2 * [sin(0.01), cos(0.01)];
        obstacle globe { shape: disc(1) }
        gravity [0, -10];
        collide ball, globe { restitution: 0, friction: 0.4 }
    }

    model Rod {
        param mu = 0.7;
        param e = 1;
        param g = 0;
        coord x = 0;
        coord y = sin(pi / 4);
        coord theta = pi / 4;
        kinetic (der(x)^2 + der(y)^2) / 2 + der(theta)^2 / 6;
        potential g * y;
        impact floor: y - sin(theta) >= 0 { restitution: e, friction: mu, slip: der(x - cos(theta)) }
    }

    /// A rod in space, near the upright, with its tip on the floor.
    model Stick {
        param mu = 0.5;
        param e = 0.5;
        coord q = [0; 5];
        kinetic norm(der([q[0], q[1], q[2]]))^2 / 2 + der(q[3])^2 / 6 + der(q[4])^2 / 10;
        impact floor: q[2] + 0.5 * q[3] - 0.3 * q[4] >= 0 { restitution: e, friction: mu, slip: der([q[0] + q[3], q[1] + q[4]]) }
    }

    /// The friction on a wedge presses it in ever harder: N = 10 / (1 − μ x).
    model Wedge {
        coord x = 0;
        coord y = 0;
        start der(x) = 30;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: 0, friction: 0.5, slip: der(x) + x * der(y) }
    }

    model Patchy {
        param slope = 0;
        coord x = 0;
        coord y = 0;
        start der(x) = 4;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact floor: y >= 0 { friction: if x < 1 { 0 } else { 0.2 + slope * (x - 1) }, slip: der(x) }
    }
}

#[test]
fn a_sliding_block_stops_where_friction_has_taken_its_energy() {
    let mut start = Block::default().start();
    start.der.x = 3.0;
    let run = Simulation::new(&Block::default()).start(start).run(100.0).unwrap();
    assert_near!(times(&run, EventKind::Stick), [0.6], 1e-12);
    assert_near!([run.end().x, run.end().der.x, run.energy().dissipated], [0.9, 0.0, 4.5], 1e-12);
    assert_near!([0.3, 50.0].map(|t| run.reaction_at(t, "floor").unwrap()), [10.0; 2], 1e-12);
}

#[test]
fn a_growing_push_breaks_away_at_the_limit() {
    let run = run(Block { ramp: 2.0, ..Block::default() }, 4.0);
    assert_eq!(run.at(2.49).unwrap().x, 0.0);
    assert_near!(times(&run, EventKind::Slip), [2.5], 1e-8);
    assert_near!(run.end().x, 1.5f64.powi(3) / 3.0, 1e-9);
    routh::assert_energy_balanced!(run, 1e-10);
}

#[test]
fn a_block_on_a_spring_reverses_and_then_sticks() {
    let block = Block { mu: 0.01, spring: 1.0, ..Block::default() };
    let run = Simulation::new(&block).start(BlockState { x: 1.05, ..block.start() }).run(100.0).unwrap();
    assert_near!([1.0, 2.0, 3.0, 4.0].map(|k| run.at(k * PI).unwrap().x), [-0.85, 0.65, -0.45, 0.25], 1e-9);
    assert_near!(times(&run, EventKind::Stick), [5.0 * PI], 1e-8);
    assert_near!(run.end().x, -0.05, 1e-9);
}

#[test]
fn a_belt_does_twice_the_work_that_it_gives() {
    let run = run(Block { belt: 2.0, ..Block::default() }, 3.0);
    assert_near!([run.end().der.x, run.energy().work, run.energy().dissipated], [2.0, 4.0, 2.0], 1e-11);
}

#[test]
fn an_impact_takes_slip_up_to_the_cone() {
    for (speed, after) in [(1.0, 0.0), (5.0, 3.5)] {
        let block = Block { e: 0.5, ..Block::default() };
        let mut start = block.start();
        (start.der.x, start.der.y) = (speed, -2.0);
        let run = Simulation::new(&block).start(start).run(0.01).unwrap();
        let hit = run.impacts().next().unwrap().after;
        assert_near!([hit.der.x, hit.der.y], [after, 1.0], 1e-13);
        routh::assert_energy_balanced!(run, 1e-12);
    }
}

#[test]
fn a_box_just_under_the_friction_angle_never_moves_and_just_over_it_slides() {
    let slope = Slope { tilt: 0.5f64.atan() - 1e-7, ..Slope::default() };
    let (start, end) = (slope.start().block, run(slope, 1000.0).end().block);
    assert_near!([end.x, end.y, end.angle], [start.x, start.y, start.angle], 1e-13);
    for excess in [1e-5, 0.1] {
        let tilt = 0.5f64.atan() + excess;
        let run = run(Slope { tilt, ..slope }, 2.0);
        let (speed, weight) = (run.end().der.block.x.hypot(run.end().der.block.y), 2.0 * 9.81 * tilt.cos());
        assert_near!(speed, 2.0 * 9.81 * (tilt.sin() - 0.5 * tilt.cos()), 1e-11);
        assert_near!(run.reaction_at(1.0, "block/ground").unwrap(), weight, 1e-9);
        routh::assert_energy_balanced!(run, 1e-10);
    }
}

#[test]
fn a_thrown_wheel_rolls_on_at_two_thirds_of_its_speed() {
    let mut start = Wheel::default().start();
    start.der.wheel.x = 3.0;
    let run = Simulation::new(&Wheel::default()).start(start).run(50.0).unwrap();
    assert_near!(times(&run, EventKind::Stick), [0.5], 1e-11);
    assert_near!([run.end().der.wheel.x, run.end().der.wheel.angle, run.energy().dissipated], [2.0, -4.0, 4.5], 1e-10);
}

#[test]
fn a_wheel_rolls_down_a_slope_until_that_is_three_times_the_friction() {
    for tilt in [0.6f64.atan() - 1e-3, 0.6f64.atan() + 1e-3] {
        let expected = f64::max(2.0 / 3.0 * tilt.sin(), tilt.sin() - 0.2 * tilt.cos());
        assert_near!(run(Wheel { tilt, ..Wheel::default() }, 1.0).end().der.wheel.x, 10.0 * expected, 1e-11);
    }
}

/// While it rolls, the friction is g sin θ / 3 and the normal force g (7 cos θ − 4 cos θ₀) / 3.
#[test]
fn a_disc_rolling_off_a_globe_slips_before_it_leaves() {
    let run = run(Globe::default(), 3.0);
    assert_eq!(run.events().iter().map(|event| event.kind).collect::<Vec<_>>(), [EventKind::Slip, EventKind::LiftOff]);
    let angle = run.events()[0].after.ball.x.atan2(run.events()[0].after.ball.y);
    assert_near!(angle.sin(), 0.4 * (7.0 * angle.cos() - 4.0 * 0.01f64.cos()), 1e-8);
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn friction_creates_no_energy_where_newtons_rule_would() {
    let (rod, mut start) = (Rod::default(), Rod::default().start());
    (start.der.x, start.der.y) = (0.6, -1.0);
    let run = Simulation::new(&rod).start(start).run(0.01).unwrap();
    let after = run.impacts().next().unwrap().after;
    let (energy, rebound) = (rod.energy(&after).kinetic, after.der.y - FRAC_PI_4.cos() * after.der.theta);
    assert!(energy <= 0.68 + 1e-15 && energy > 0.68 - 1e-12 && (0.5..0.99).contains(&rebound), "{energy} {rebound}");
    routh::assert_energy_balanced!(run, 1e-12);
}

#[test]
fn painleves_rod_slides_on_or_is_jolted_to_a_stop() {
    let slide = |mu: f64| {
        let rod = Rod { mu, e: 0.0, g: 10.0 };
        let mut start = rod.start();
        start.der.x = -1.0;
        Simulation::new(&rod).start(start).run(0.05).unwrap()
    };
    assert_near!(slide(1.0).reaction_at(0.0, "floor").unwrap(), 10.0, 1e-12);
    assert_eq!(slide(1.0).impacts().count(), 0);
    // The tip stops, and the angular momentum about it stays: (1/3 + 1) θ̇ = sin θ.
    let run = slide(2.0);
    let after = run.impacts().next().unwrap().after;
    assert_near!(
        [after.t, after.der.theta, after.der.x, after.der.y],
        [0.0, 0.75 * FRAC_PI_4.sin(), -0.375, 0.375],
        1e-12
    );
    routh::assert_energy_balanced!(run, 1e-10);
    routh::assert_energy_never_rises!(run, 1e-12);
}

#[test]
fn friction_may_vary_with_the_state_but_not_turn_negative() {
    assert_near!(run(Patchy::default(), 10.0).end().x, 5.0, 1e-9);
    // 8 = 2 d + d², with d the distance on the patch.
    assert_near!(run(Patchy { slope: 0.2 }, 10.0).end().x, 3.0, 1e-9);
    fails(Simulation::new(&Patchy { slope: -0.2 }), 10.0, Cause::Requirement, &["friction of `floor`"]);
    fails(Simulation::new(&Block { mu: -1.0, ..Block::default() }), 1.0, Cause::Requirement, &["friction of `floor`"]);
}

#[test]
fn the_impact_map_agrees_with_a_run() {
    let dice = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..200 {
        let (mu, e) = (dice.random_range(0.0..1.0), dice.random_range(0.0..1.2f64).min(1.0));
        let (rod, stick) = (Rod { mu, e, g: 0.0 }, Stick { mu, e });
        let (mut planar, mut spatial) = (rod.start(), stick.start());
        spatial.der.q = [0.0, 0.0, -2.0, 0.0, 0.0].map(|mean| mean + dice.random_range(-1.0..1.0));
        (planar.der.x, planar.der.y, planar.der.theta) = (3.0 * spatial.der.q[0], spatial.der.q[2], spatial.der.q[3]);
        let after = Simulation::new(&rod).start(planar).run(0.0).unwrap().end();
        routh::approx::assert_abs_diff_eq!(rod.impact("floor", &planar).unwrap(), after, epsilon = 1e-10);
        let after = Simulation::new(&stick).start(spatial).run(0.0).unwrap().end();
        assert_near!(stick.impact("floor", &spatial).unwrap().der.q, after.der.q, 1e-10);
        assert!(stick.energy(&after).kinetic <= stick.energy(&spatial).kinetic + 1e-14);
    }
}

/// The speed falls only as the logarithm of the force, so it is far from zero when that has no digits left.
#[test]
fn a_force_that_grows_without_bound_ends_in_an_impulse() {
    let run = run(Wedge::default(), 1.0);
    assert_near!(run.reaction_at(0.03, "floor").unwrap(), 10.0 / (1.0 - 0.5 * run.at(0.03).unwrap().x), 1e-8);
    assert_eq!(run.impacts().count(), 1);
    assert_near!([run.end().x, run.end().der.x, run.end().y], [2.0, 0.0, 0.0], 1e-5);
    routh::assert_energy_balanced!(run, 1e-8);
}

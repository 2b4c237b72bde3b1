//! Bodies, frames, shapes and `collide`.

use crate::support::{assert_near, names, run, times};
use routh::{EventKind, Simulation};
use std::f64::consts::{FRAC_PI_4, PI};

routh::model! {
    model Inertias {
        body coin { mass: 2, shape: disc(3) }
        body brick { mass: 2, shape: rectangle(3, 4) }
        body wedge { mass: 2, shape: polygon([[0, 0], [0, 4], [3, 0]]) }
        body hexagon { mass: 2, shape: polygon([[cos(k * pi / 3), sin(k * pi / 3)] for k in 0..6]) }
        body flywheel { mass: 2, inertia: 7, shape: square(1) }
    }

    model Dropped {
        param e = 0.5;
        body brick { mass: 2, shape: rectangle(2, 1) }
        obstacle ground { shape: wall([0, 1]) }
        start brick.y = 5.5;
        gravity [0, -10];
        collide brick with ground { restitution: e }
    }

    model Billiards {
        body cue { mass: 1, shape: disc(0.5) }
        body red { mass: 1, shape: disc(0.5) }
        start cue.position = [-3, 0.6];
        start der(cue.position) = [1, 0];
        collide cue, red;
    }

    model Tower {
        for i in 0..3 {
            body block[i] { mass: 1, shape: square(1) }
            start block[i] = [0.1 * i, 0.6 + 1.2 * i, 0];
        }
        obstacle ground { shape: wall([0, 2]) }
        gravity [0, -10];
        collide block, ground { restitution: 0.3 }
    }

    model Slope {
        const TILT = 0.3;
        obstacle ramp { shape: rectangle(4, 1), at: rotation(-TILT) * translation([0, -0.5]) }
        body puck { mass: 3, shape: disc(0.25) }
        start puck.position = rotation(-TILT) * [0, 0.25];
        gravity [0, -10];
        collide puck, ramp { restitution: 0 }
    }

    model Bat {
        obstacle bat { shape: rectangle(4, 0.2), at: rotation(2 * t) }
        body ball { mass: 1, shape: disc(0.1) }
        start ball.position = [0, 1.5];
        collide ball, bat;
    }

    model Arm {
        param l = [1.0, 0.7];
        coord q = [0.4, 0.9];
        start der(q) = [0.3, -1.1];
        let shoulder = rotation(q[0]);
        let elbow = shoulder * translation([l[0], 0]) * rotation(q[1]);
        let hand = elbow * translation([l[1], 0]);
        body upper { mass: 2, inertia: 0.3, at: shoulder * translation([l[0] / 2, 0]) }
        body lower { mass: 1, inertia: 0.1, at: elbow * translation([l[1] / 2, 0]) }
        force twist(hand): [2, 3, 5];
        output hand_twist = twist(hand);
        output slopes = jacobian(hand.position);
        output speeds = [velocity(elbow, hand.position), der(hand.position), hand.rotation * [hand_twist[0], hand_twist[1]]];
        output round_trip = inverse(hand) * (hand * [5, 6]);
    }

    model Box {
        param turn = 0;
        body dart { mass: 1, shape: polygon([[0.4, 0], [-0.2, 0.15], [-0.2, -0.15]]) }
        body coin { mass: 2, shape: disc(0.3) }
        body plank { mass: 1.5, shape: rectangle(1.2, 0.1) }
        for i in 0..4 {
            let frame = rotation(turn + i * pi / 2) * translation([0, -1.5]);
            obstacle side[i] { shape: wall([0, 1]), at: frame }
        }
        start dart = [-0.8, 0.7, 1];
        start coin.position = [0.7, 0.6];
        start der(dart.position) = [2, 0.5];
        start der(plank.angle) = 4;
        param e = 1;
        gravity [0, -3];
        collide dart, coin, plank, side { restitution: e }
    }

    model Gate {
        body ball { mass: 1, shape: disc(0.5) }
        obstacle post { shape: square(1) }
        start der(ball.x) = 1;
        potential ball.x^2 / 18;
        if t > 0.1 { collide ball, post; }
    }
}

#[test]
fn shapes_have_their_textbook_inertia() {
    let diagonal = Inertias {}.mass_matrix(&Inertias {}.start()).diagonal();
    assert_near!([2, 5, 8, 11, 14].map(|i| diagonal[i]), [9.0, 50.0 / 12.0, 50.0 / 18.0, 10.0 / 12.0, 7.0], 1e-14);
    assert_eq!([diagonal[0], diagonal[1]], [2.0; 2]);
}

#[test]
fn a_brick_that_lands_flat_bounces_flat_and_rests() {
    let run = run(Dropped::default(), 5.0);
    let impacts = times(&run, EventKind::Impact);
    assert_near!([impacts[0], impacts[1], impacts[2]], [1.0, 2.0, 2.5], 1e-11);
    assert_near!([run.end().brick.y, run.end().brick.angle], [0.5, 0.0], 1e-10);
    assert_near!(run.reaction_at(5.0, "brick/ground").unwrap(), 20.0, 1e-10);
}

#[test]
fn a_tilted_brick_ends_on_a_side_from_any_angle() {
    for k in 0..24 {
        let model = Dropped { e: [0.0, 0.4, 0.8][k % 3] };
        let mut s = model.start();
        (s.brick.angle, s.der.brick.angle) = (0.13 * k as f64 + 1e-7, k as f64 % 5.0);
        let run = Simulation::new(&model).start(s).run(40.0).unwrap();
        let end = run.end();
        assert_near!(
            [(2.0 * end.brick.angle).sin(), end.der.brick.angle, end.der.brick.y, end.brick.x],
            [0.0; 4],
            1e-8
        );
        routh::assert_energy_never_rises!(run, 1e-10);
        routh::assert_energy_balanced!(run, 1e-9);
    }
}

#[test]
fn equal_discs_part_at_a_right_angle() {
    let run = run(Billiards {}, 5.0);
    assert_near!(times(&run, EventKind::Impact), [2.2], 1e-12);
    let der = run.end().der;
    assert_near!([der.cue.x, der.cue.y, der.red.x, der.red.y, der.red.angle], [0.36, 0.48, 0.64, -0.48, 0.0], 1e-12);
}

#[test]
fn a_level_tower_stands_with_the_weight_on_each_joint() {
    let mut s = Tower {}.start();
    (0..3).for_each(|i| s.block[i].y = 0.5 + i as f64);
    let run = Simulation::new(&Tower {}).start(s).run(100.0).unwrap();
    assert!(run.events().is_empty());
    routh::approx::assert_abs_diff_eq!(TowerState { t: 0.0, ..run.end() }, s, epsilon = 1e-9);
    let joints = ["block[0]/ground", "block[0]/block[1]", "block[1]/block[2]"];
    assert_near!(joints.map(|joint| run.reaction_at(50.0, joint).unwrap()), [30.0, 20.0, 10.0], 1e-9);
}

#[test]
fn a_dropped_tower_comes_to_rest_in_height() {
    let run = run(Tower {}, 20.0);
    run.end().block.iter().for_each(|block| {
        assert_near!([(block.y - 0.5 - (block.y - 0.5).round()), (2.0 * block.angle).sin()], [0.0; 2], 1e-8)
    });
    routh::assert_conserved!(run, |s| 1.0 + s.der.block.iter().map(|block| block.x).sum::<f64>(), 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_puck_slides_down_a_ramp_and_off_its_end() {
    let (run, pull) = (run(Slope {}, 2.0), 10.0 * 0.3f64.sin());
    assert_near!(run.reaction_at(0.5, "ramp/puck").unwrap(), 30.0 * 0.3f64.cos(), 1e-11);
    assert_near!(times(&run, EventKind::LiftOff), [(4.0 / pull).sqrt()], 1e-9);
    routh::assert_energy_conserved!(run, 1e-10);
}

#[test]
fn a_swung_bat_sends_a_ball_off_at_twice_its_speed() {
    let run = run(Bat {}, 0.8);
    let (impact, lag) = (run.impacts().next().unwrap(), (0.2f64 / 1.5).asin());
    assert_near!(impact.time, FRAC_PI_4 - lag / 2.0, 1e-11);
    assert_near!(impact.after.der.ball.x.hypot(impact.after.der.ball.y), 2.0 * 2.0 * 1.5 * lag.cos(), 1e-10);
    routh::assert_energy_balanced!(run, 1e-10);
}

#[test]
fn frames_give_the_textbook_two_link_arm() {
    let (model, s) = (Arm::default(), Arm::default().start());
    let (sin, cos) = s.q[1].sin_cos();
    let (outer, shared) = (0.1 + 0.35 * 0.35, 0.35 * cos);
    assert_near!(
        model.mass_matrix(&s),
        [0.3 + 0.5 + 1.0 + outer + 2.0 * shared, outer + shared, outer + shared, outer],
        1e-14
    );
    let torques = model.inverse_dynamics(&s, &model.accelerations(&s));
    assert_near!(torques, [2.0 * sin + 3.0 * (cos + 0.7) + 5.0, 3.0 * 0.7 + 5.0], 1e-13);

    let outputs = model.outputs(&s);
    assert_near!(outputs.hand_twist, [0.3 * sin, 0.3 * cos - 0.8 * 0.7, -0.8], 1e-15);
    assert_near!(outputs.slopes[1], [0.4f64.cos() + 0.7 * 1.3f64.cos(), 0.7 * 1.3f64.cos()], 1e-15);
    outputs
        .speeds
        .iter()
        .for_each(|speed| assert_near!(*speed, outputs.slopes.map(|row| 0.3 * row[0] - 1.1 * row[1]), 1e-15));
    assert_near!(outputs.round_trip, [5.0, 6.0], 1e-14);
}

#[test]
fn mixed_shapes_stay_in_their_box() {
    for (turn, e) in [(0.0, 1.0), (0.0, 0.5), (0.3, 0.7), (PI / 4.0, 0.2), (1.0, 0.0)] {
        let run = run(Box { turn, e }, 30.0);
        for s in run.sample(0.01) {
            let along =
                |x: f64, y: f64, side: f64| x * (turn + side * PI / 2.0).cos() + y * (turn + side * PI / 2.0).sin();
            let (sin, cos) = s.plank.angle.sin_cos();
            let corners = [(0.6, 0.05), (0.6, -0.05), (-0.6, 0.05), (-0.6, -0.05)]
                .map(|(u, v)| (s.plank.x + u * cos - v * sin, s.plank.y + u * sin + v * cos));
            for side in [0.0, 1.0, 2.0, 3.0] {
                assert!(
                    along(s.coin.x, s.coin.y, side) <= 1.2 + 1e-9
                        && corners.iter().all(|&(x, y)| along(x, y, side) <= 1.5 + 1e-9),
                    "{s:?}"
                );
            }
        }
        assert!(run.impacts().count() > 5);
        routh::assert_energy_never_rises!(run, 1e-9);
        routh::assert_energy_balanced!(run, 1e-8);
    }
}

#[test]
fn shapes_that_overlap_when_they_begin_to_collide_first_come_apart() {
    let run = run(Gate {}, 10.0);
    assert_eq!(names(&run, EventKind::Impact), ["ball/post"]);
    assert_near!(times(&run, EventKind::Impact), [3.0 * (PI - (1.0f64 / 3.0).asin())], 1e-9);
}

//! Dynamics, contact, constraints, bodies, frames and drawing.

use crate::{all_close, close};
use routh::{EventKind, Simulation};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

routh::model! {
    /// Several motions that do not meet.
    model Bench {
        coord crate_x = 0;
        coord crate_y = 0;
        start der(crate_x) = 2;
        kinetic der(crate_x)^2 / 2 + der(crate_y)^2 / 2;
        potential 10 * crate_y;
        impact ground: crate_y >= 0 { restitution: 0, friction: 0.2, slip: der(crate_x) }

        coord puck = 0;
        start der(puck) = 2;
        kinetic moving: der(puck)^2 / 2;
        for i in 0..1 { impact wall[i]: puck <= 1; }
        state rebound = 0;
        on impact(wall) { rebound = pre(der(puck)); der(puck) = -3; }

        coord sled = 0;
        start der(sled) = 1;
        kinetic der(sled)^2 / 2;
        dissipation snow: 2 * abs(der(sled));
        if t < 1 { force sled: 0; } else { force sled: 4; }

        coord pair = [1, 0];
        coord wheel = 0;
        guess pair[1], der(wheel);
        kinetic dot(der(pair), der(pair)) / 2 + der(wheel)^2 / 2;
        force pair[0]: 3;
        constraint rod: pair[1] - pair[0] == 1;
        constraint roll: der(wheel) == der(pair[1]);
        output loads = [reaction(ground), reaction(rod)];
    }

    model Yard {
        const mass = 2;
        body cue { mass, shape: disc(0.5) }
        for i in 0..2 {
            body brick[i] { mass: 2, inertia: 1, shape: rectangle(1, 2) }
            start brick[i] = [2 + 10 * i, 0, 0];
        }
        body die { mass: 6, shape: square(1) }
        start die.position = [0, 9];
        start der(cue.x) = 1;
        obstacle ceiling { shape: wall([0, -1]), at: [0, 20] }
        obstacle rock { shape: polygon([[0, 0], [1, 0], [0, 1]]), at: translation([-9, t]) }
        gravity [0, 0];
        collide cue, brick { restitution: 1, friction: 0 }
        collide cue, die with ceiling, rock;

        state hits = 0;
        on impact(cue, brick[0]) { hits += 1; }
        on impact(cue) { hits += 10; }
        for b in [cue, die] { potential 0 * b.y; }
        output facts = [die.inertia, die.mass, cue.angle, cue.frame.position[0]];

        draw line([0, 0], cue.position);
        draw square(1) { at: cue.frame, color: "#ff8800", trail: 0.5 }
        if hits > 0 { draw text("Hits", hits) { at: [0, 2], color: "skyblue" } }
    }

    model Frames {
        coord a = 90deg;
        start der(a) = 2;
        let f = rotation(a) * translation([1, 0]);
        body link { mass: 1, inertia: 1, at: f }
        force twist(f): [0, 1, 3];
        output planar = [f.position, f * [1, 0], inverse(f) * [0, 2], f.rotation[0], velocity(f, [0, 2])];
        output turning = [f.angle, twist(f)[1], twist(f)[2]];

        let g = rotation_z(a) * translation([1, 0, 0]) * rotation_x(0) * rotation_y(0) * rotation([0, 0, 2], 0);
        output spatial = [g.position, g * [1, 0, 0], inverse(g) * [0, 2, 0], g.rotation[0], g.spin, velocity(g, [0, 2, 0])];
        output attitude = g.orientation;
        output screw = twist(g);
    }

    model Bowling {
        body ball { mass: 1, inertia: [0.4; 3] }
        start ball = translation([0, 0, 1]);
        start ball.orientation = [2, 0, 0, 0];
        start der(ball.position) = [7, 0, 0];
        start ball.spin = [0, 0, 0];
        gravity [0, 0, -10];
        let v = velocity(ball, ball.position - [0, 0, 1]);
        impact lane: ball.z >= 1 { restitution: 0, friction: 0.5, slip: [v[0], v[1]] }
        on t >= 0.8 {
            ball.frame *= translation([0, 0, 0]);
            twist(ball) = [0; 6];
        }
        draw disc(1) { at: ball.position }
    }
}

#[test]
fn contact_friction_switches_and_constraints_follow_their_laws() {
    let run = Simulation::new(&Bench {}).run(2.0).unwrap();
    let end = run.end();
    all_close([end.crate_x, end.puck, end.rebound, end.sled], [1.0, -3.5, 2.0, 1.25]);
    all_close([end.pair[0], end.pair[1], end.wheel], [3.0, 4.0, 2.0]);
    all_close(run.outputs_at(2.0).unwrap().loads, [10.0, 2.0]);
    all_close(["ground", "rod"].map(|name| run.reaction_at(2.0, name).unwrap()), [10.0, 2.0]);
    all_close(["snow", "moving"].map(|label| run.energy().line(label).unwrap()), [2.5, 2.5]);
    let has = |kind, name| run.events().iter().any(|event| event.kind == kind && event.name() == name);
    assert!(has(EventKind::Impact, "wall[0]") && has(EventKind::Event, "impact(wall)"));
    assert!(
        has(EventKind::Stick, "ground") && has(EventKind::Slip, "abs(der(sled))") && has(EventKind::Switch, "t < 1")
    );
}

#[test]
fn shapes_collide() {
    let run = Simulation::new(&Yard {}).run(2.0).unwrap();
    let (brick, speeds): (yard_types::Body, yard_types::Velocities) = (run.end().brick[0], run.end().der);
    assert_eq!(run.impacts().map(|impact| impact.name()).collect::<Vec<_>>(), ["cue/brick[0]"]);
    all_close([brick.x, brick.y, brick.angle, speeds.cue.x, run.end().hits], [3.0, 0.0, 0.0, 0.0, 11.0]);
    all_close(run.outputs_at(2.0).unwrap().facts, [1.0, 6.0, 0.0, 1.0]);
}

#[test]
fn frames_compose_and_move() {
    let (model, start) = (Frames {}, Frames {}.start());
    let out = model.outputs(&start);
    all_close(out.planar.as_flattened().try_into().unwrap(), [0., 1., 0., 2., 1., 0., 0., -1., -4., 0.]);
    all_close(out.turning, [FRAC_PI_2, 2.0, 2.0]);
    let spatial = [[0., 1., 0.], [0., 2., 0.], [1., 0., 0.], [0., -1., 0.], [0., 0., 2.], [-4., 0., 0.]];
    out.spatial.into_iter().zip(spatial).for_each(|(found, expected)| all_close(found, expected));
    all_close(out.attitude, [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]);
    all_close(out.screw, [0.0, 2.0, 0.0, 0.0, 0.0, 2.0]);
    close(model.accelerations(&start)[0], 2.0);
}

#[test]
fn a_free_body_in_space_slides_and_then_rolls() {
    let run = Simulation::new(&Bowling {}).run(1.0).unwrap();
    let bowling_types::SpatialBody { x, y, z, orientation } = run.at(0.0).unwrap().ball;
    assert_eq!(([x, y, z], orientation), ([0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.0]));
    all_close([run.at(0.6).unwrap().der.ball.x, run.end().der.ball.x], [5.0, 0.0]);
}

//! Friction at several contacts, and beside constraints.

use crate::support::{assert_near, run};
use routh::Simulation;

routh::model! {
    model Ladder {
        param lean = 0.5;
        body ladder { mass: 1, shape: rectangle(1e-3, 2) }
        start ladder = [sin(lean) + 5e-4 * cos(lean), cos(lean) + 5e-4 * sin(lean), lean];
        obstacle ground { shape: wall([0, 1]) }
        obstacle house { shape: wall([1, 0]) }
        gravity [0, -10];
        collide ladder, ground { restitution: 0, friction: 0.3 }
        collide ladder, house { restitution: 0 }
    }

    model Tray {
        param pull = 0;
        body lower { mass: 2, shape: rectangle(4, 0.5) }
        body upper { mass: 1, shape: rectangle(1, 0.2) }
        start lower.y = 0.25;
        start upper.y = 0.6;
        obstacle ground { shape: wall([0, 1]) }
        gravity [0, -10];
        force lower.x: pull;
        collide lower, ground { restitution: 0, friction: 0.1 }
        collide lower, upper { restitution: 0, friction: 0.4 }
    }

    /// Two masses on a rod, in Cartesian coordinates.
    model Strut {
        param mu = 0.2;
        coord foot = [0, 0];
        coord top = [0.6, 0.8];
        kinetic (norm(der(foot))^2 + norm(der(top))^2) / 2;
        potential 10 * (foot[1] + top[1]);
        constraint rod: norm(top - foot)^2 == 1;
        impact floor: foot[1] >= 0 { restitution: 0, friction: mu, slip: der(foot[0]) }
        impact far: top[1] >= 0 { restitution: 0.4, friction: mu, slip: der(top[0]) }
    }

    /// The same, in its angle.
    model MinimalStrut {
        param mu = 0.2;
        coord foot = [0, 0];
        coord angle = acos(0.6);
        output top = foot + [cos(angle), sin(angle)];
        kinetic (norm(der(foot))^2 + norm(der(top))^2) / 2;
        potential 10 * (foot[1] + top[1]);
        impact floor: foot[1] >= 0 { restitution: 0, friction: mu, slip: der(foot[0]) }
        impact far: top[1] >= 0 { restitution: 0.4, friction: mu, slip: der(top[0]) }
    }

    model Dragged {
        coord x = 0;
        coord y = 0;
        start der(x) = 1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        constraint drive: x == t;
        impact floor: y >= 0 { restitution: 0, friction: 0.5, slip: der(x) }
    }

    /// Bricks that touch end to end.
    model Row {
        param mu = 0.8;
        param push = 0;
        param ramp = 0;
        for i in 0..6 {
            body brick[i] { mass: 1, shape: rectangle(1, 0.2) }
            start brick[i].position = [i, 0.1];
        }
        obstacle ground { shape: wall([0, 1]) }
        gravity [0, -10];
        force brick[0].x: push + ramp * t;
        collide brick, ground { restitution: 0, friction: mu }
    }
}

#[test]
fn a_ladder_stands_up_to_the_lean_whose_tangent_is_twice_the_friction() {
    let fall = |lean: f64| run(Ladder { lean }, 3.0).end().ladder.angle - lean;
    assert_near!(fall(0.6f64.atan() - 0.01), 0.0, 1e-12);
    assert!(fall(0.6f64.atan() + 0.01) > 0.9);
}

#[test]
fn a_load_rides_on_a_tray_until_the_pull_is_too_strong() {
    for (pull, lower, upper) in [(2.9, 0.0, 0.0), (9.0, 2.0, 2.0), (14.9, 11.9 / 3.0, 11.9 / 3.0), (17.0, 5.0, 4.0)] {
        let run = run(Tray { pull }, 1.0);
        assert_near!([run.end().der.lower.x, run.end().der.upper.x], [lower, upper], 1e-10);
        routh::assert_energy_balanced!(run, 1e-10);
    }
}

#[test]
fn friction_acts_alike_with_and_without_a_constraint() {
    for mu in [0.05, 0.2, 0.8] {
        let (tied, minimal) = (run(Strut { mu }, 5.0), run(MinimalStrut { mu }, 5.0));
        for t in [0.2, 0.5, 5.0] {
            assert_near!(tied.at(t).unwrap().top, minimal.outputs_at(t).unwrap().top, 1e-9);
            assert_near!(tied.reaction_at(t, "floor").unwrap(), minimal.reaction_at(t, "floor").unwrap(), 1e-7);
        }
        routh::assert_energy_balanced!(tied, 1e-9);
    }
}

#[test]
fn a_live_run_with_friction_allocates_nothing() {
    let (tray, mut start) = (Tray { pull: 2.0 }, Tray { pull: 2.0 }.start());
    (start.upper.y, start.upper.angle, start.der.lower.x) = (1.2, 0.3, 1.0);
    let mut live = Simulation::new(&tray).start(start).live().unwrap();
    let count =
        allocation_counter::measure(|| (0..600).for_each(|_| _ = live.advance(1.0 / 60.0).unwrap())).count_total;
    assert_eq!((count, live.state().der.upper.x), (0, 0.0));
}

#[test]
fn a_constraint_that_drags_a_contact_does_the_work_that_friction_takes() {
    let run = run(Dragged::default(), 1.0);
    assert_near!([run.energy().work, run.energy().dissipated, run.energy().residual], [5.0, 5.0, 0.0], 1e-10);
}

#[test]
fn a_row_of_bricks_gives_way_only_as_a_whole() {
    for mu in [0.2, 0.8] {
        let run = Simulation::new(&Row { mu, push: 0.0, ramp: 20.0 * mu }).max_steps(5000).run(4.0).unwrap();
        assert_near!(run.at(2.999).unwrap().brick[0].x, 0.0, 1e-9);
        assert_near!(run.end().der.brick.map(|brick| brick.x), [10.0 * mu / 6.0; 6], 1e-7);
        routh::assert_energy_balanced!(run, 1e-8);
    }
}

/// The blow is plastic, so all six move off at about one speed, and the ground brakes them alike.
#[test]
fn a_struck_row_of_bricks_slides_to_rest() {
    for mu in [0.2, 0.8] {
        let (row, mut start) = (Row { mu, ..Row::default() }, Row::default().start());
        start.der.brick[0].x = 6.0;
        let run = Simulation::new(&row).start(start).max_steps(5000).run(3.0).unwrap();
        let way = run.end().brick.iter().map(|brick| brick.x).sum::<f64>() / 6.0 - 2.5;
        assert_near!(way * 20.0 * mu, 1.0, 0.2);
        assert_eq!(run.end().der.brick.map(|brick| brick.x), [0.0; 6]);
        routh::assert_energy_balanced!(run, 1e-9);
    }
}

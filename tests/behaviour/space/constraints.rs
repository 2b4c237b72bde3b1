//! Free bodies under constraints.

use crate::support::{assert_near, run};

routh::model! {
    model Clamped {
        param since = 0;
        body b { mass: 1, inertia: [1, 2, 2.5] }
        force b.spin: [1, 2, 3];
        if t >= since { constraint clamp: b.orientation == [1, 0, 0, 0]; }
        output spin = b.spin;
        output load = reaction(clamp);
    }

    model Tipped {
        body b { mass: 1, inertia: [1, 2, 2.5] }
        start b = rotation_x(1e-20);
        constraint tip: b.orientation[0] == 0.5;
    }

    model Upended {
        coord q = [pi, 1];
        body bob { mass: 1, at: rotation_z(q[1]) * rotation_y(q[0]) * translation([0, 0, -1]) }
        force q[0]: 1;
        constraint clamp: q == [pi, 1];
    }

    model Skewered {
        body b { mass: 1, inertia: [1, 2, 2] }
        start b.x = 1;
        start b.spin = [-8, 6, 0];
        guess b.orientation;
        constraint pivot: b.frame * [-0.8, 0.6, 0] == 0;
        output spin = b.spin;
    }

    model Righted {
        body b { mass: 1, inertia: [1, 1, 1] }
        start b = rotation_x(1);
        start b.spin = [0, 0, 2];
        let axis = b.rotation * [0, 0, 1];
        if t >= 1 { constraint upright: [axis[0], axis[1]] == 0; }
        output spin = b.spin;
    }
}

#[test]
fn an_orientation_can_be_held_where_a_coordinate_has_no_inertia() {
    for since in [0.0, 0.5] {
        let run = run(Clamped { since }, 2.0);
        let outputs = run.outputs_at(2.0).unwrap();
        assert_near!(run.end().b.orientation, [1.0, 0.0, 0.0, 0.0], 1e-14);
        assert_near!(outputs.spin, [0.0; 3], 1e-14);
        assert_near!(outputs.load, [0.0, -2.0, -4.0, -6.0], 1e-9);
        routh::assert_energy_balanced!(run, 1e-9);
    }
}

#[test]
fn a_constraint_on_the_component_along_the_quaternion_is_not_passed_over() {
    let failure = routh::Simulation::new(&Tipped {}).run(1.0).unwrap_err().to_string();
    assert!(failure.contains("violate the constraint `tip` by 0.5"), "{failure}");
}

#[test]
fn angles_can_be_held_at_their_pole() {
    assert_near!(run(Upended {}, 2.0).reaction_at(2.0, "clamp[0]").unwrap(), -1.0, 1e-12);
}

#[test]
fn a_guessed_orientation_keeps_a_start_spin_that_meets_the_constraints() {
    let model = Skewered {};
    assert_near!(model.outputs(&model.start()).spin, [-8.0, 6.0, 0.0], 1e-12);
    let mut s = model.start();
    (s.b.orientation, s.der.b.orientation) = ([1.0, 0.0, 0.0, 0.0], [0.0, -4.0, 3.0, 0.0]);
    let run = routh::Simulation::new(&model).start(s).run(0.1).unwrap();
    assert_near!(run.outputs_at(0.0).unwrap().spin, [-8.0, 6.0, 0.0], 1e-12);
}

#[test]
fn a_body_that_is_turned_onto_a_constraint_takes_its_spin_along() {
    let run = run(Righted {}, 2.0);
    assert_near!(run.outputs_at(2.0).unwrap().spin, [0.0, 0.0, 2.0], 1e-9);
    routh::assert_energy_conserved!(run, 1e-9);
}

//! Free bodies: their start, their events, and Euler's equations.

use crate::support::{assert_near, run};
use routh::Simulation;
use std::f64::consts::FRAC_1_SQRT_2;

routh::model! {
    model Posed {
        param length = 2;
        param moments = [[2, 0.5, 0], [0.5, 3, 0], [0, 0, 4]];
        for i in 0..3 { body b[i] { mass: 2, inertia: moments } }
        start b[0].spin = [1, 2, 3];
        start b[0].orientation = [length, 0, 0, length];
        start b[0].spin[1] = 5;
        start b[1] = translation([1, 2, 3]) * rotation_x(90deg);
        start twist(b[1].frame) = [0, 1, 0, 0, 0, 2];
        start b[2] = translation([1, 2]) * rotation(90deg);
        start der(b[2].orientation) = [0, 1, 1, 0];
        output spin = [own.spin for own in b];
    }

    model Kicked {
        body b { mass: 1, inertia: [1, 1, 1] }
        start b.spin = [0, 0, 1];
        on t >= 1 { b.spin *= 2; b.z = 4; }
        on t >= 2 { b.orientation = [3, 3, 0, 0]; }
        on t >= 3 { b.spin = [0, 0, 0]; b = translation([1, 0, 0]) * rotation_y(90deg); b.spin[0] = pre(b.spin)[2]; }
        output spin = b.spin;
    }

    model Top {
        param rate = 2;
        const TILT = 0.5;
        body top { mass: 2, inertia: [0.01, 0.01, 0.016] }
        let pose = rotation_x(TILT) * translation([0, 0, 0.1]);
        // Steady precession: m g l = Ω (J₃ ω₃ − (J₁ + m l²) Ω cos θ).
        let axial = (2 * 9.81 * 0.1 / rate + 0.03 * rate * cos(TILT)) / 0.016;
        start top = pose;
        start top.spin = [0, rate * sin(TILT), axial];
        guess der(top.position);
        constraint pivot: top.frame * [0, 0, -0.1] == 0;
        gravity [0, 0, -9.81];
    }

    model Rotor {
        input torque = 0.5;
        body b { mass: 2, inertia: [1, 2, 4] }
        force b.spin: [0, 0, torque];
    }

    model Together {
        body flat { mass: 1, shape: disc(0.5) }
        part rotor = Rotor;
        start flat.y = 10;
        gravity [0, -2, -4];
    }
}

#[test]
fn a_start_is_given_by_frames_spins_or_quaternions_in_any_order() {
    let (model, h) = (Posed::default(), FRAC_1_SQRT_2);
    let s = model.start();
    assert_near!(
        s.b.map(|b| b.orientation).concat(),
        [[h, 0.0, 0.0, h], [h, h, 0.0, 0.0], [h, 0.0, 0.0, h]].concat(),
        1e-15
    );
    assert_near!(s.b.map(|b| [b.x, b.y, b.z]).concat(), [0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 1.0, 2.0, 0.0], 0.0);
    assert_near!([s.der.b[1].x, s.der.b[1].y, s.der.b[1].z], [0.0, 0.0, 1.0], 1e-15);
    assert_near!(model.outputs(&s).spin.concat(), [1.0, 5.0, 3.0, 0.0, 0.0, 2.0, 4.0 * h, 0.0, 0.0], 1e-14);
}

#[test]
fn an_orientation_from_rust_is_normalized() {
    let model = Rotor::default();
    for scale in [1e-3, 1.0, 50.0] {
        let mut s = model.start();
        s.b.orientation = [1.0, -2.0, 2.0, 4.0].map(|entry| scale * entry);
        let first = Simulation::new(&model).start(s).run(0.1).unwrap().at(0.0).unwrap();
        assert_near!(first.b.orientation, [0.2, -0.4, 0.4, 0.8], 1e-12);
    }
}

#[test]
fn a_zero_orientation_or_a_wrong_tensor_is_refused_by_name() {
    let complaint = |model: Posed| Simulation::new(&model).run(1.0).unwrap_err().to_string();
    let tensor = |a: f64, b: f64| Posed { moments: [[2.0, a, 0.0], [b, 3.0, 0.0], [0.0, 0.0, 4.0]], length: 1.0 };
    let mut s = Rotor::default().start();
    s.b.orientation = [0.0; 4];
    for (found, words) in [
        (complaint(Posed { length: 0.0, ..Posed::default() }), "the orientation of `b[0]` must not be zero"),
        (complaint(tensor(0.5, 0.4)), "the inertia of `b[0]` must be symmetric"),
        (complaint(tensor(2.5, 2.5)), "the inertia of `b[0]` must be positive definite"),
        (
            Simulation::new(&Rotor::default()).start(s).run(1.0).unwrap_err().to_string(),
            "`b.orientation` is too near zero",
        ),
    ] {
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn an_event_sets_the_spin_and_a_new_orientation_takes_it_along() {
    let run = run(Kicked {}, 3.5);
    let spins = [0.5, 1.5, 2.5, 3.5].map(|t| run.outputs_at(t).unwrap().spin);
    assert_near!(spins.concat(), [0.0, 0.0, 1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 2.0, 0.0, 0.0], 1e-9);
    let (sin, cos) = (0.5f64.sin() * FRAC_1_SQRT_2, 0.5f64.cos() * FRAC_1_SQRT_2);
    let (middle, end) = (run.at(2.5).unwrap().b, run.end().b);
    assert_near!([&middle.orientation[..], &[middle.z]].concat(), [cos, cos, -sin, sin, 4.0], 1e-9);
    assert_near!([&end.orientation[..], &[end.x, end.z]].concat(), [cos, sin, cos, -sin, 1.0, 0.0], 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_heavy_top_precesses_steadily_at_the_textbook_rate() {
    for rate in [2.0, 12.0] {
        for s in run(Top { rate }, 3.0).sample(0.25) {
            let ((sin, cos), radius) = ((rate * s.t).sin_cos(), 0.1 * 0.5f64.sin());
            assert_near!([s.top.x, s.top.y, s.top.z], [radius * sin, -radius * cos, 0.1 * 0.5f64.cos()], 1e-9);
        }
    }
}

#[test]
fn planar_and_spatial_bodies_share_a_model_and_its_gravity() {
    let run = run(Together::default(), 2.0);
    let (s, (sin, cos)) = (run.end(), 0.125f64.sin_cos());
    assert_near!([s.flat.y, s.rotor.b.y, s.rotor.b.z], [6.0, -4.0, -8.0], 1e-10);
    assert_near!(s.rotor.b.orientation, [cos, 0.0, 0.0, sin], 1e-10);
    assert_near!(run.energy().work, 0.125, 1e-10);
}

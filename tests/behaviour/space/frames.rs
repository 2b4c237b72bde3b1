//! Frames against matrices and their derivatives, and their picture.

use crate::support::{assert_near, run};
use routh::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use routh_report::__private::{Mark, Painter};

routh::model! {
    model Gimbal {
        param is_bent = true;
        coord q = [0.3, -0.8, 1.1, 0.5];
        start der(q) = [0.7, 1.3, -0.4, 0.9];
        kinetic dot(der(q), der(q)) / 2;

        let base = translation([q[0], 2]) * rotation(q[1]);
        let tilt = rotation([1, q[2], t - 2], q[3]) * translation([q[1], 0.5, -1]);
        let f = if is_bent { base * tilt * inverse(rotation_x(q[0]) * translation([0, 1, 0])) } else { base };
        let p = f * [0.2, -0.3, 0.4];
        let skew = transpose(f.rotation) * der(f.rotation);
        output point = p;
        output back = inverse(f) * p;
        output orientation = f.orientation;
        output turned = f.rotation * [1, 2, 3];
        output twists = [twist(f)[i] for i in 0..6];
        output slide = der(f.position) * f.rotation;
        output spins = [f.spin, [skew[2][1], skew[0][2], skew[1][0]]];
        output velocities = [velocity(f, p), der(p)];
    }

    model Pushed {
        coord q = [0.3, -0.8, 1.1];
        kinetic dot(der(q), der(q)) / 2;
        force twist(rotation_z(q[0]) * translation([q[1], 0, 0]) * rotation_y(q[2])): [1, 2, 3, 4, 5, 6];
    }

    model Turned {
        const TURN = rotation([1, -2, 3], 0.8);
        param moments = [1, 2, 2.5];
        param is_full = false;
        coord q = [0.3, -0.8, 1.1];
        start der(q) = [0.7, 1.3, -0.4];
        let f = rotation_z(q[0]) * rotation_y(q[1]) * translation([0.2, 0, 1]) * rotation_x(q[2]);
        let diagonal = [[if i == j { moments[i] } else { 0 } for j in 0..3] for i in 0..3];
        let share = if is_full { 1 } else { 0 };
        body full { mass: share, inertia: share * TURN.rotation * diagonal * transpose(TURN.rotation), at: f }
        body principal { mass: 1 - share, inertia: (1 - share) * moments, at: f * TURN }
        gravity [0, 0, -9.81];
    }

    model Conical {
        coord azimuth = 0;
        coord tilt = 0.6;
        start der(azimuth) = sqrt(9.81 / (2 * cos(0.6)));
        body bob { mass: 3, at: rotation_z(azimuth) * rotation_y(tilt) * [0, 0, -2] }
        gravity [0, 0, -9.81];
    }

    model Sketch {
        draw line([0, 0, 0], [1, 0, 0]);
        draw line([0, 0], [0, 1]) { at: translation([0, 0, 1]) }
        draw disc(0.5) { at: [0, 0, 2] }
        draw disc(0.5) { at: rotation_z(30deg) * rotation_x(70deg) }
    }
}

#[test]
fn frames_compose_as_their_matrices_do() {
    let model = Gimbal::default();
    let turn = |axis: Vector3<f64>, angle: f64| UnitQuaternion::from_scaled_axis(axis.normalize() * angle);
    let (base, tilt) = (turn(Vector3::z(), -0.8), turn(Vector3::new(1.0, 1.1, -2.0), 0.5));
    let last = turn(Vector3::x(), -0.3);
    let inner = last * Vector3::new(0.2, -0.3, 0.4) + Vector3::new(-0.8, -0.5, -1.0);
    let (outputs, whole) = (model.outputs(&model.start()), base * tilt * last);
    assert_near!(outputs.point, Vector3::new(0.3, 2.0, 0.0) + base * tilt * inner, 1e-14);
    assert_near!(outputs.back, [0.2, -0.3, 0.4], 1e-14);
    assert_near!(outputs.turned, whole * Vector3::new(1.0, 2.0, 3.0), 1e-14);
    let [w, x, y, z] = outputs.orientation;
    assert_near!(Quaternion::new(w, x, y, z).coords, whole.coords, 1e-15);

    let flat = Gimbal { is_bent: false };
    let expected = Vector3::new(0.3, 2.0, 0.0) + base * Vector3::new(0.2, -0.3, 0.4);
    assert_near!(flat.outputs(&flat.start()).point, expected, 1e-15);
}

#[test]
fn a_twist_is_the_derivative_of_its_frame_even_about_a_moving_axis() {
    for model in [Gimbal::default(), Gimbal { is_bent: false }] {
        let outputs = model.outputs(&model.start());
        assert_near!(outputs.twists, [outputs.slide, outputs.spins[1]].concat(), 1e-14);
        assert_near!(outputs.spins[0], outputs.spins[1], 1e-14);
        assert_near!(outputs.velocities[0], outputs.velocities[1], 1e-14);
    }
}

#[test]
fn a_wrench_acts_in_the_axes_of_its_frame() {
    let (model, (sin, cos)) = (Pushed::default(), 1.1f64.sin_cos());
    let expected = [-0.8 * 2.0 + 6.0 * cos - 4.0 * sin, cos + 3.0 * sin, 5.0];
    assert_near!(model.accelerations(&model.start()), expected, 1e-14);
}

#[test]
fn a_full_tensor_equals_its_diagonal_in_a_turned_frame() {
    let [full, principal] = [true, false].map(|is_full| run(Turned { is_full, ..Turned::default() }, 1.0).end());
    assert_near!([full.q, full.der.q].concat(), [principal.q, principal.der.q].concat(), 1e-9);
    assert!((full.q[1] + 0.8).abs() > 0.1);
}

#[test]
fn a_point_mass_circles_as_a_conical_pendulum() {
    let end = run(Conical {}, 10.0).end();
    assert_near!([end.tilt, end.azimuth], [0.6, 10.0 * (9.81 / (2.0 * 0.6f64.cos())).sqrt()], 1e-9);
}

#[test]
fn space_is_drawn_from_one_fixed_direction() {
    let strokes = Painter::new(run(Sketch {}, 1.0).record()).strokes(0.5);
    let marks: Vec<&Mark> = strokes.iter().map(|stroke| &stroke.mark).collect();
    let [Mark::Line(x), Mark::Line(y), Mark::Disc(radius, _), Mark::Polygon(rim)] = marks[..] else {
        panic!("{marks:?}")
    };
    let ((sin, cos), root) = (20f64.to_radians().sin_cos(), 0.75f64.sqrt());
    assert_near!(x.concat(), [0.0, 0.0, root, -0.5 * sin], 1e-15);
    assert_near!(y.concat(), [0.0, cos, 0.5, cos + root * sin], 1e-15);
    assert_near!([*radius, strokes[2].at[0], strokes[2].at[1]], [0.5, 0.0, 2.0 * cos], 1e-15);
    // The last disc faces the viewer.
    rim.iter().for_each(|point| assert_near!(point[0].hypot(point[1]), 0.5, 1e-15));
}

//! Events that assign twists and frames.

use crate::support::{assert_near, run};

routh::model! {
    model Struck {
        body b { mass: 1, inertia: [1, 1, 1] }
        start b = rotation_z(90deg);
        on t >= 1 { twist(b) = [1, 0, 0, 2, 0, 0]; twist(b)[0] += 2; }
        output spin = b.spin;
    }

    model Stepped {
        body b { mass: 1, inertia: [1, 1, 1] }
        body flat { mass: 1, inertia: 1 }
        start b.x = 1;
        on t >= 1 {
            b.frame *= rotation_x(90deg) * translation([0, 1, 0]);
            flat.frame *= rotation(90deg) * translation([1, 0]);
        }
        on t >= 2 {
            b = rotation_y(1);
            b.position = pre(b.frame) * [0, 2, 0];
            flat.angle = 0;
            flat.position = pre(flat.frame) * [2, 0];
        }
    }
}

#[test]
fn an_event_sets_a_twist_in_the_axes_of_the_body() {
    let run = run(Struck {}, 2.0);
    assert_near!([run.end().b.x, run.end().b.y, run.end().b.z], [0.0, 3.0, 0.0], 1e-9);
    assert_near!(run.outputs_at(2.0).unwrap().spin, [2.0, 0.0, 0.0], 1e-9);
}

#[test]
fn frames_stay_frames_in_a_compound_assignment_and_under_pre() {
    let run = run(Stepped {}, 3.0);
    let places = [1.5, 2.5].map(|t| run.at(t).unwrap()).map(|s| [s.b.x, s.b.y, s.b.z, s.flat.x, s.flat.y]);
    assert_near!(places.concat(), [1.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 3.0, 0.0, 3.0], 1e-14);
}

//! Chains and trees, which are solved link by link, against closed forms and against the dense solve.

use routh::Simulation;
use routh::approx::{assert_abs_diff_eq, assert_relative_eq};
use routh::nalgebra::{DMatrix, DVector};
use std::array::from_fn;

const G: f64 = 9.81;

macro_rules! chain {
    ($name:ident, $links:literal) => {
        routh::model! {
            model $name {
                param m = [1 + 0.1 * i for i in 0..$links];
                param l = [1 - 0.02 * rem(i, 20) for i in 0..$links];
                coord q = [2 * sin(1 + 2.3 * i) for i in 0..$links];
                start der(q) = [cos(2 + 1.3 * i) for i in 0..$links];
                let mut p = [0, 0];
                for i in 0..$links {
                    p += l[i] * [sin(q[i]), -cos(q[i])];
                    kinetic m[i] * dot(der(p), der(p)) / 2;
                    potential m[i] * 9.81 * p[1];
                }
                impact stop: q[1] >= -3;
            }
        }
    };
}

chain!(Short, 6);
chain!(Long, 60);

/// M and f of a chain of point masses in absolute angles.
fn closed_form(m: &[f64], l: &[f64], q: &[f64], v: &[f64]) -> (DMatrix<f64>, DVector<f64>) {
    let (n, hanging) = (m.len(), |i: usize| m[i..].iter().sum::<f64>());
    let coupling = |i: usize, j: usize| hanging(i.max(j)) * l[i] * l[j];
    let whirl = |i: usize| (0..n).map(|j| coupling(i, j) * (q[i] - q[j]).sin() * v[j] * v[j]).sum::<f64>();
    (
        DMatrix::from_fn(n, n, |i, j| coupling(i, j) * (q[i] - q[j]).cos()),
        DVector::from_fn(n, |i, _| -whirl(i) - G * hanging(i) * l[i] * q[i].sin()),
    )
}

#[track_caller]
fn agree(found: &[f64], expected: &[f64]) {
    assert_relative_eq!(found, expected, epsilon = 1e-9, max_relative = 1e-9);
}

#[test]
fn a_long_chain_has_its_closed_forms() {
    let model = Long::default();
    let mut s = model.start();
    s.der.q[1] = -1.0;
    let (mass, forces) = closed_form(&model.m, &model.l, &s.q, &s.der.q);
    let (inverse, trial) = (mass.clone().try_inverse().unwrap(), from_fn(|i| (i as f64).sin()));
    agree(model.accelerations(&s).as_slice(), (&inverse * &forces).as_slice());
    agree(model.mass_matrix(&s).as_slice(), mass.as_slice());
    agree(
        model.inverse_dynamics(&s, &trial.into()).as_slice(),
        (mass * DVector::from(trial.to_vec()) - forces).as_slice(),
    );
    let after: [f64; 60] = from_fn(|i| s.der.q[i] + 2.0 * inverse[(i, 1)] / inverse[(1, 1)]);
    agree(&model.impact("stop", &s).unwrap().der.q, &after);
}

#[test]
fn a_massless_joint_is_singular_only_where_its_links_line_up() {
    let mut model = Short::default();
    model.m[2] = 0.0;
    let mut s = model.start();
    let (mass, forces) = closed_form(&model.m, &model.l, &s.q, &s.der.q);
    agree(model.accelerations(&s).as_slice(), mass.lu().solve(&forces).unwrap().as_slice());
    s.q[3] = s.q[2];
    assert!(model.accelerations(&s).iter().all(|own| own.is_nan()));
}

#[test]
fn a_link_of_no_length_or_a_tip_of_no_mass_is_singular() {
    let mut models = [(); 3].map(|()| Short::default());
    (models[0].l[0], models[1].l[3], models[2].m[5]) = (0.0, 0.0, 0.0);
    for model in models {
        assert!(model.accelerations(&model.start()).iter().all(|own| own.is_nan()));
        let error = Simulation::new(&model).run(1.0).unwrap_err().to_string();
        assert!(error.contains("singular"), "{error}");
    }
}

/// Two limbs on a swinging trunk, and a bob on a rod that a spring ties to one of them. A kinetic energy under a
/// condition is solved densely.
macro_rules! puppet {
    ($name:ident, $condition:tt) => {
        routh::model! {
            model $name {
                state is_on = true;
                coord q = [-0.6, -0.5, 0.4, 0.3, -1.2, 0.2, -0.3];
                coord bob = [3, -1];
                let trunk = rotation(q[0]) * translation([1, 0]);
                for side in 0..2 {
                    let mut frame = trunk;
                    for k in 0..3 {
                        frame *= rotation(q[1 + 3 * side + k]) * translation([0.5, 0]);
                        let motion = dot(der(frame.position), der(frame.position)) + 0.1 * twist(frame)[2]^2;
                        if $condition { kinetic motion / 2; }
                        potential 9.81 * frame.position[1];
                    }
                    impact floor[side]: frame.position[1] >= -2.2 { restitution: 0.5 * side }
                    potential side * norm(bob - frame.position)^2;
                }
                kinetic dot(der(bob), der(bob)) / 2;
                constraint rod: (bob[0] - 3)^2 + bob[1]^2 == 1;
            }
        }
    };
}

#[test]
fn a_branched_tree_with_contacts_moves_as_its_dense_twin_does() {
    puppet!(ByLinks, true);
    puppet!(Dense, is_on);
    let by_links = Simulation::new(&ByLinks {}).run(0.8).unwrap();
    let dense = Simulation::new(&Dense {}).run(0.8).unwrap();
    assert!(by_links.events().len() >= 2);
    assert_abs_diff_eq!(by_links.end().q[..], dense.end().q[..], epsilon = 1e-6);
    assert_abs_diff_eq!(by_links.end().bob[..], dense.end().bob[..], epsilon = 1e-6);
}

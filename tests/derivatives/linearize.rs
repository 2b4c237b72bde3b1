//! The Jacobians of the rates.

use crate::support::assert_near;
use routh::nalgebra::{DMatrix, Matrix4, Vector4};
use routh::{Ensemble, Simulation};
use routh_models::{bicycle::Bicycle, cart_pole::CartPole};

routh::model! {
    model Bob {
        coord x = 0;
        coord y = -2;
        input is_pushed = true;
        input u = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        dissipation norm([der(x), der(y)])^3;
        if is_pushed { force x: 3 * u; }
        constraint rod: x^2 + y^2 == 4;
        constraint again: norm([x, y]) == 2;
    }
}

#[test]
fn the_cart_pole_upright() {
    let model = CartPole { cart_mass: 2.0, pole_mass: 0.5, l: 0.8, g: 10.0 };
    let mut upright = model.start();
    upright.theta = 0.0;
    let linear = model.linearize(&upright);
    #[rustfmt::skip]
    let a = Matrix4::new(
        0.0, 0.0, 1.0, 0.0,
        0.0, 0.0, 0.0, 1.0,
        0.0, -2.5, 0.0, 0.0,
        0.0, 15.625, 0.0, 0.0,
    );
    assert_near!(linear.a, a, 1e-13);
    assert_near!(linear.b, Vector4::new(0.0, 0.0, 0.5, -0.625), 1e-14);
    assert_eq!(linear.projection, Matrix4::identity());
    assert_eq!(model.prepare().linearize(&upright), linear);
}

#[test]
fn redundant_constraints_and_a_norm_at_zero() {
    let linear = Bob {}.linearize(&Bob {}.start());
    assert_near!(linear.projection, Matrix4::from_diagonal(&Vector4::new(1.0, 0.0, 1.0, 0.0)), 1e-15);
    assert_near!(
        [linear.a[(2, 0)], linear.a[(2, 2)], linear.b[(2, 0)], linear.b[(2, 1)]],
        [-5.0, 0.0, 0.0, 3.0],
        1e-13
    );
}

#[test]
fn the_bicycle_has_its_published_eigenvalues() {
    let bicycle = Bicycle::default();
    let mut upright = bicycle.start();
    upright.der.lean = 0.0;
    let a = bicycle.linearize(&upright).a;
    let mut found: Vec<_> =
        DMatrix::from_column_slice(16, 16, a.as_slice()).complex_eigenvalues().iter().copied().collect();
    found.retain(|own| own.norm() > 0.01);
    found.sort_by(|a, b| a.re.total_cmp(&b.re));
    let parts: Vec<f64> = found.iter().flat_map(|own| [own.re, own.im.abs()]).collect();
    let (weave, turning) = (-0.77534188219585, 4.46486771378823);
    assert_near!(parts, [-14.07838969279822, 0.0, weave, turning, weave, turning, -0.32286642900409, 0.0], 1e-9);
}

#[test]
fn an_ensemble_carries_the_same_derivatives() {
    let case = |l: f64| Simulation::new(&CartPole { l, ..CartPole::default() }).without_path().sensitivity(&["l"]);
    let lengths = || (5..25).map(|tenths| f64::from(tenths) / 10.0);
    let together: Vec<f64> =
        Ensemble::new(lengths().map(case)).run(2.0, |run| run.unwrap().derivative("x", "l").unwrap()).collect();
    let alone: Vec<f64> = lengths().map(|l| case(l).run(2.0).unwrap().derivative("x", "l").unwrap()).collect();
    assert!(together == alone && alone[0] != 0.0);
}

//! Units change no value but those of suffixed literals. `compiler/tests/units.rs` has the mistakes.

use crate::support::{assert_near, run};

routh::model! {
    model Annotated {
        param m: kg = 2;
        param l: m = 50cm;
        param g: m/s^2 = 9.81;
        param c: N m s = 0.01;
        param sizes: m = [3mm, 1.5km, 7e-2cm];
        param times: s = [0.1ms, 250us];
        coord θ: rad = 30deg;
        let bob = l * [sin(θ), -cos(θ)];
        kinetic m * norm(der(bob))^2 / 2;
        potential m * g * bob[1];
        dissipation c * der(θ)^2 / 2;
    }
    model Plain {
        param m = 2;
        param l = 0.5;
        param g = 9.81;
        param c = 0.01;
        coord θ = pi / 6;
        let bob = l * [sin(θ), -cos(θ)];
        kinetic m * norm(der(bob))^2 / 2;
        potential m * g * bob[1];
        dissipation c * der(θ)^2 / 2;
    }
}

#[test]
fn every_value_in_rust_is_si() {
    let model = Annotated::default();
    assert_eq!((model.l, model.sizes, model.times), (0.5, [0.003, 1500.0, 0.0007], [1e-4, 250e-6]));
    assert_near!(model.start().θ, std::f64::consts::FRAC_PI_6, 2e-16);
}

#[test]
fn units_leave_the_equations_as_they_are() {
    assert_eq!(Annotated::EQUATIONS, Plain::EQUATIONS);
    assert_near!(run(Annotated::default(), 3.0).end().θ, run(Plain::default(), 3.0).end().θ, 1e-14);
}

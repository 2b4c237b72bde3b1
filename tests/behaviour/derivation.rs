//! Derived equations against closed forms and published figures.

use crate::support::{assert_near, run};
use routh::{Cause, Simulation};

routh::model! {
    model Drag {
        coord p = [0, 0];
        kinetic dot(der(p), der(p)) / 2;
        potential 10 * p[1];
        dissipation norm(der(p))^3 / 6;
    }

    model RootSquared {
        coord x = 0;
        coord y = 0;
        start der(x) = 1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential sqrt(x^2 + y^2)^2 / 2;
    }

    model Singular {
        coord x = 0;
        coord bystander = 0;
        coord y = 0;
        kinetic (der(x) + der(y))^2 / 2 + der(bystander)^2;
    }

    model SingularWhenAligned {
        coord a = 0.3;
        coord b = 0.3;
        kinetic (der(a)^2 + der(b)^2) / 2 + der(a) * der(b) * cos(a - b);
    }

    model BadlyScaled {
        coord x = 1;
        coord y = 1;
        kinetic (1e-12 * der(x)^2 + 1e12 * der(y)^2) / 2;
        potential (1e-12 * x^2 + 1e12 * y^2) / 2;
    }

    model DeepSharing {
        coord x = 0.3;
        let mut u = x;
        for k in 0..60 { u = u + sin(u) * cos(u) / 60; }
        kinetic der(x)^2 / 2;
        potential u;
    }

    model DeepRecursion {
        fn deepen(u, k) { if k == 0 { u } else { deepen(u + sin(u) * cos(u) / 60, k - 1) } }
        coord x = 0.3;
        kinetic der(x)^2 / 2;
        potential deepen(x, 60);
    }

    model Relativistic {
        coord x = 0;
        kinetic -sqrt(1 - der(x)^2);
        potential -x;
    }

    model FigureEight {
        const P = [0.97000436, -0.24308753];
        const V = [-0.93240737, -0.86473146];
        coord p = [P, -P, [0, 0]];
        start der(p) = [-V / 2, -V / 2, V];
        for i in 0..3 {
            kinetic norm(der(p[i]))^2 / 2;
            for j in 0..i { potential -1 / norm(p[i] - p[j]); }
        }
    }

    model Charge {
        param b = 2;
        coord p = [1, 0];
        start der(p) = [0, -b];
        kinetic norm(der(p))^2 / 2;
        potential -b * cross(p, der(p)) / 2;
    }

    model SphericalPendulum {
        coord tilt = 1e-9;
        coord heading = 0.4;
        let bob = [sin(tilt) * cos(heading), sin(tilt) * sin(heading), -cos(tilt)];
        kinetic norm(der(bob))^2 / 2;
        potential bob[2];
    }

    model FarSpring {
        param anchor = 1e8;
        coord r = anchor + 1e-3;
        coord angle = 0.7;
        kinetic norm(der((r - anchor) * [cos(angle), sin(angle)]))^2 / 2;
    }
}

macro_rules! chain {
    ($name:ident, $links:literal) => {
        routh::model! {
            model $name {
                coord q = [i / 10 for i in 1..=$links];
                start der(q) = [(-1)^i / 2 for i in 1..=$links];
                let mut p = [0, 0];
                for i in 0..$links {
                    p += [sin(q[i]), -cos(q[i])];
                    kinetic dot(der(p), der(p)) / 2;
                    potential 10 * p[1];
                }
            }
        }
    };
}

chain!(Five, 5);
chain!(Thirty, 30);

#[test]
fn chains_of_five_and_thirty_links() {
    let (five, thirty) = (Five {}.accelerations(&Five {}.start()), Thirty {}.accelerations(&Thirty {}.start()));
    assert_near!([five[0], five[4]], [2.949_120_782_62, -1.984_073_238_83], 1e-11);
    assert_near!([thirty[0], thirty[29]], [10.316_640_373_4, -0.651_832_774_709], 1e-10);
    routh::assert_energy_conserved!(run(Thirty {}, 0.1), 1e-10);
}

#[test]
fn norms_have_derivatives_at_zero() {
    assert_near!(Drag {}.accelerations(&Drag {}.start()), [0.0, -10.0], 0.0);
    let end = run(Drag {}, 2.0).end();
    assert_near!([end.p[1], end.der.p[1]], [-7.558_238_496_73, -4.470_969_036_85], 1e-10);
    run(RootSquared {}, 10.0).sample(0.1).for_each(|s| assert_near!(s.x, s.t.sin(), 1e-9));
}

#[test]
fn a_singular_mass_matrix_names_its_coordinates() {
    let failure = Simulation::new(&Singular {}).run(1.0).unwrap_err();
    assert_eq!(failure.cause(), Cause::SingularMass);
    assert!(failure.to_string().contains("of `x` and `y` has"), "{failure}");
    assert!(Singular {}.accelerations(&Singular {}.start())[0].is_nan());

    let failure = Simulation::new(&SingularWhenAligned {}).run(1.0).unwrap_err();
    assert!(failure.cause() == Cause::SingularMass && failure.to_string().contains("`a` and `b`"), "{failure}");
}

#[test]
fn a_badly_scaled_mass_matrix_is_fine() {
    let end = run(BadlyScaled {}, 1.0).end();
    assert_near!([end.x, end.y], [0.540_302_305_868; 2], 1e-11);
}

#[test]
fn a_deeply_shared_expression_stays_small() {
    assert_near!(DeepSharing {}.accelerations(&DeepSharing {}.start()), [-1.752_717_518_57], 1e-11);
    assert_near!(DeepRecursion {}.accelerations(&DeepRecursion {}.start()), [-1.752_717_518_57], 1e-11);
    assert!(DeepSharing::EQUATIONS.text.len() < 20_000);
}

#[test]
fn a_lagrangian_need_not_be_quadratic() {
    let run = run(Relativistic {}, 3.0);
    assert_near!(run.end().x, 10f64.sqrt() - 1.0, 1e-10);
    assert_near!(Relativistic {}.energy(&run.end()).total(), 1.0, 1e-9);
    routh::assert_energy_conserved!(run, 1e-9);
}

#[test]
fn the_figure_eight_closes() {
    let (start, run) = (FigureEight {}.start(), run(FigureEight {}, 6.325_913_98));
    routh::approx::assert_abs_diff_eq!(FigureEightState { t: 0.0, ..run.end() }, start, epsilon = 1e-7);
    assert_near!(run.energy().last, -1.287_141_991_77, 1e-10);
    routh::assert_conserved!(
        run,
        |s| (0..3).map(|i| s.p[i][0] * s.der.p[i][1] - s.p[i][1] * s.der.p[i][0]).sum(),
        1e-10
    );
}

#[test]
fn a_potential_may_use_velocities() {
    let run = run(Charge::default(), 5.0);
    assert_near!(run.end().p, [10f64.cos(), -10f64.sin()], 1e-9);
    assert_near!(run.energy().last, 2.0, 1e-9);
}

#[test]
fn simplifying_loses_no_digits() {
    let mass = SphericalPendulum {}.mass_matrix(&SphericalPendulum {}.start());
    assert_near!([mass[(0, 0)], mass[(0, 1)], mass[(1, 1)] * 1e18], [1.0, 0.0, 1.0], 1e-15);
    let (model, s) = (FarSpring::default(), FarSpring::default().start());
    assert_near!(model.mass_matrix(&s)[(1, 1)] / (s.r - model.anchor).powi(2), 1.0, 1e-15);
}

#[test]
fn a_pendulum_reads_as_in_a_textbook() {
    let text = routh_models::pendulum::Pendulum::EQUATIONS.to_string();
    assert_eq!(
        text,
        "Equations of motion:\n  m * l^2 * der(der(theta)) = -damping * der(theta) - m * l * g * sin(theta)\n"
    );
}

//! Smooth motion under constraints, and their reactions.

use super::{Bob, PERIOD};
use crate::support::{assert_near, fails, run};
use routh::{Cause, Simulation, assert_energy_balanced, assert_energy_conserved};

routh::model! {
    model Knife {
        coord q = [0, 0, 0];
        start der(q) = [1, 1, 0];
        kinetic dot(der(q), der(q)) / 2;
        constraint edge: der(q[2]) == q[1] * der(q[0]);
    }

    model Whirled {
        coord p = [1, 0];
        start der(p) = [0, 2];
        kinetic dot(der(p), der(p)) / 2;
        constraint wire: p[1] * cos(2 * t) == p[0] * sin(2 * t);
    }

    model Hoist {
        param m: kg = 3;
        param g: m/s^2 = 10;
        param size: m = 1;
        param pace: 1/s = 1;
        coord p: m = [0, 0];
        output side = reaction(hook)[0];
        output hold = reaction(hook);
        kinetic m * dot(der(p), der(p)) / 2;
        potential m * g * p[1];
        constraint hook: p == size * [1 - cos(pace * t), (pace * t)^2];
    }

    model Belt {
        coord x = 0;
        kinetic 2 * der(x)^2 / 2;
        constraint grip: der(x) == 3 * t;
    }

    model Atwood {
        coord a = 0;
        coord b = 0;
        coord pulley = 0;
        coord dial = 0;
        kinetic 3 * der(a)^2 / 2 + der(b)^2 / 2;
        potential 30 * a + 10 * b;
        constraint left: a == -0.1 * pulley;
        constraint right: b == 0.1 * pulley;
        constraint gear: dial == 5 * pulley;
    }

    model Loose {
        coord x = 0;
        coord a = 0;
        coord b = 0;
        kinetic der(x)^2;
        constraint lever: x == a + b;
    }

    // The mass matrix is singular along q.
    model Rotor {
        coord q = [1, 0];
        start der(q) = [0, 3];
        kinetic (q[0] * der(q[1]) - q[1] * der(q[0]))^2 / 2;
        constraint unit: dot(q, q) == 1;
    }

    const N = 30;

    model Chain {
        coord p = [[0.1 * (i + 1), 0] for i in 0..N];
        for i in 0..N {
            kinetic dot(der(p[i]), der(p[i])) / 2;
            potential 10 * p[i][1];
            let span = if i == 0 { p[0] } else { p[i] - p[i - 1] };
            constraint link[i]: dot(span, span) == 0.01;
        }
    }

    model Link {
        param l = 1;
        coord p = [0, 0];
        input pivot = [0, 0];
        kinetic dot(der(p), der(p)) / 2;
        potential 10 * p[1];
        constraint rod: norm(p - pivot) == l;
    }

    model Lifted {
        part cage = Belt;
        part lamp = Link { l: 2 };
        start lamp.p = [0, -2];
        connect lamp.pivot = [0, cage.x];
        output tension = -reaction(lamp.rod);
    }
}

#[test]
fn the_cartesian_pendulum_has_its_period_and_its_force() {
    let run = run(Bob::default(), PERIOD);
    assert_near!([run.end().x, run.end().y, run.end().der.y], [1.0, 0.0, 0.0], 1e-9);
    assert_near!(run.outputs_at(PERIOD / 4.0).unwrap().lift, 30.0, 1e-8);
    assert_near!(run.reaction_at(PERIOD / 4.0, "rod").unwrap(), -15.0, 1e-8);
    assert!(run.reaction_at(1.0, "rob").unwrap_err().to_string().contains("did you mean `rod`?"));
}

#[test]
fn the_length_does_not_drift_in_a_thousand_periods_at_any_tolerance() {
    for tolerance in [1e-4, 1e-10] {
        let run = Simulation::new(&Bob::default()).tolerance(tolerance).run(1000.0 * PERIOD).unwrap();
        for s in run.sample(0.77) {
            assert_near!([s.x.hypot(s.y), s.x * s.der.x + s.y * s.der.y], [1.0, 0.0], 1e-14);
        }
        assert!(run.energy().residual.abs() < 1e4 * tolerance, "{}", run.energy());
    }
}

#[test]
fn the_models_own_methods_keep_the_constraint() {
    let (bob, mut s) = (Bob::default(), Bob::default().start());
    (s.x, s.y, s.der.x, s.der.y) = (0.6, -0.8, 1.6, 1.2);
    // 4 towards the pivot, and 10 sin θ = 6 back along the circle.
    assert_near!(bob.accelerations(&s), [-2.4 - 4.8, 3.2 - 3.6], 1e-14);
    assert_near!(bob.outputs(&s).lift, 0.8 * (4.0 + 8.0), 1e-14);
    assert_near!(bob.inverse_dynamics(&s, &bob.accelerations(&s)), [-0.6 * 12.0, 0.8 * 12.0], 1e-14);
    let text = Bob::EQUATIONS.text;
    assert!(text.contains("Constraints:\n  rod: ") && text.contains(" * reaction(rod)"), "{text}");
}

#[test]
fn a_velocity_constraint_is_not_substituted_into_the_energy() {
    let run = run(Knife::default(), 2.0);
    assert_near!(run.end().q, [2f64.asinh(), 2.0, 5f64.sqrt() - 1.0], 1e-10);
    assert_energy_conserved!(run, 1e-10);
}

#[test]
fn a_turning_wire_flings_its_bead_and_does_the_work() {
    let run = run(Whirled::default(), 1.5);
    assert_near!(run.end().p, [3f64.cosh() * 3f64.cos(), 3f64.cosh() * 3f64.sin()], 1e-9);
    assert_near!(run.energy().work, 4.0 * 3f64.sinh().powi(2), 1e-7);
    // The Coriolis force 2ωṙ.
    assert_near!(run.reaction_at(1.0, "wire").unwrap(), 8.0 * 2f64.sinh(), 1e-8);
}

#[test]
fn a_vector_constraint_has_a_vector_reaction() {
    let run = run(Hoist::default(), 2.0);
    assert_near!(run.outputs_at(1.0).unwrap().hold, [3.0 * 1f64.cos(), 36.0], 1e-12);
    assert_near!(Hoist::default().outputs(&run.end()).side, 3.0 * 2f64.cos(), 1e-12);
    assert_near!(run.reaction_at(1.0, "hook[1]").unwrap(), 36.0, 1e-12);
    assert_energy_balanced!(run, 1e-10);
}

#[test]
fn a_prescribed_velocity_does_work() {
    let run = run(Belt::default(), 2.0);
    assert_near!([run.end().x, run.energy().work, run.reaction_at(1.0, "grip").unwrap()], [6.0, 36.0, 6.0], 1e-10);
}

#[test]
fn coordinates_with_no_mass_follow_their_constraints() {
    let run = run(Atwood::default(), 1.0);
    assert_near!([run.end().a, run.end().pulley, run.end().dial], [-2.5, 25.0, 125.0], 1e-10);
    assert_near!(["left", "right", "gear"].map(|name| run.reaction_at(0.5, name).unwrap()), [15.0, 15.0, 0.0], 1e-12);
}

#[test]
fn a_motion_that_no_mass_and_no_constraint_decides_is_named() {
    fails(Simulation::new(&Loose::default()), 1.0, Cause::SingularMass, &["`lever`"]);
}

#[test]
fn the_mass_matrix_need_be_definite_only_along_the_constraints() {
    assert_near!(run(Rotor::default(), 10.0).end().q, [30f64.cos(), 30f64.sin()], 1e-9);
}

#[test]
fn a_chain_of_thirty_links_hangs_by_their_weight_and_falls_with_its_energy() {
    let (chain, mut s) = (Chain::default(), Chain::default().start());
    let falling = run(chain, 1.0);
    assert_energy_conserved!(falling, 1e-9);
    assert_near!(falling.end().p[0][0].hypot(falling.end().p[0][1]), 0.1, 1e-14);
    s.p = s.p.map(|[x, _]| [0.0, -x]);
    let hanging = Simulation::new(&chain).start(s).run(10.0).unwrap();
    assert_near!(-0.2 * hanging.reaction_at(10.0, "link[10]").unwrap(), 200.0, 1e-9);
}

#[test]
fn a_constraint_in_a_part_follows_a_signal_and_does_not_push_back() {
    let run = run(Lifted::default(), 2.0);
    assert_near!([run.end().lamp.p[1], run.outputs_at(1.0).unwrap().tension], [4.0, 13.0], 1e-10);
    assert_near!(run.reaction_at(1.0, "cage.grip").unwrap(), 6.0, 1e-10);
    assert_energy_balanced!(run, 1e-10);
}

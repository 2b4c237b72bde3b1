//! Constraints that depend on each other, always or at some places.

use super::{Bob, PERIOD};
use crate::support::{assert_near, fails, run};
use routh::{Cause, Simulation, assert_energy_conserved};

routh::model! {
    model Twice {
        param scale = 1;
        coord x = 1;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        constraint rod: x^2 + y^2 == 1;
        constraint again: scale * (x^2 + y^2) == scale;
        output pulls = [reaction(rod), reaction(again)];
    }

    // The constraint on the velocities repeats the rod, and the last component is zero but for rounding.
    model Respelled {
        coord x = 1;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        constraint radial: x * der(x) + y * der(y) == 0;
        constraint rod: [norm([x, y]), sin(x + y)] == [1, sin(x) * cos(y) + cos(x) * sin(y)];
    }

    // A bar on equal cranks, which swings as a pendulum of length 1 does.
    model Parallelogram {
        param offset = 0.5;
        param has_third = true;
        param θ0 = 1;
        param ω0 = 0;
        body bar { mass: 1, inertia: 0.3 }
        start bar = [sin(θ0), -cos(θ0), 0];
        start der(bar.position) = ω0 * [cos(θ0), sin(θ0)];
        gravity [0, -10];
        let pins = [[-1, 0], [1, 0], [0.2, offset]];
        for i in 0..3 {
            if i < 2 || has_third { constraint crank[i]: norm(bar.frame * pins[i] - pins[i]) == 1; }
        }
    }

    model Parting {
        coord x = 0;
        kinetic der(x)^2 / 2;
        constraint still: x == 0;
        constraint drive: x == max(t - 1, 0)^3;
    }

    model Overreach {
        coord x = 0.6;
        coord y = 0.8;
        start der([x, y]) = [0.4, -0.3];
        kinetic (der(x)^2 + der(y)^2) / 2;
        constraint rod: x^2 + y^2 == 1;
        constraint ram: x == 0.6 + 0.4 * t;
    }
}

#[test]
fn stating_a_constraint_twice_changes_nothing_and_shares_the_force_by_least_norm() {
    let once = run(Bob::default(), 10.0).end();
    for scale in [1.0, 2.0, 1e-9] {
        let (model, total) = (Twice { scale }, -15.0 / (1.0 + scale * scale));
        let run = run(model, 10.0);
        assert_near!([run.end().x, run.end().y], [once.x, once.y], 1e-9);
        assert_near!(run.outputs_at(PERIOD / 4.0).unwrap().pulls, [total, scale * total], 1e-8);
        assert_near!(model.outputs(&run.at(PERIOD / 4.0).unwrap()).pulls, [total, scale * total], 1e-8);
    }
}

#[test]
fn nor_does_another_spelling_of_it() {
    let end = run(Respelled::default(), 3.0 * PERIOD).end();
    assert_near!([end.x, end.y], [1.0, 0.0], 1e-8);
}

/// The bar against a pendulum with the same start. Returns the steps that each took.
fn swings_like_a_pendulum(model: Parallelogram, allowed: f64) -> [usize; 2] {
    let (bar, mut s) = (model.start(), Bob::default().start());
    (s.x, s.y, s.der.x, s.der.y) = (bar.bar.x, bar.bar.y, bar.der.bar.x, bar.der.bar.y);
    // The linkage is too large to have a series.
    let pendulum = Simulation::new(&Bob::default()).start(s).method(routh::Method::RungeKutta);
    let (linkage, pendulum) = (run(model, 10.0), pendulum.run(10.0).unwrap());
    let (end, expected) = (linkage.end().bar, pendulum.end());
    assert_near!([end.x, end.y, end.angle], [expected.x, expected.y, 0.0], allowed);
    assert_energy_conserved!(linkage, allowed);
    [linkage.steps(), pendulum.steps()]
}

#[test]
fn a_third_crank_is_redundant_only_where_the_others_hold() {
    for offset in [0.0, 0.5] {
        let [linkage, pendulum] = swings_like_a_pendulum(Parallelogram { offset, ..Parallelogram::default() }, 1e-8);
        assert!(linkage < 2 * pendulum, "{linkage} steps against {pendulum}");
    }
}

#[test]
fn a_third_crank_carries_a_parallelogram_through_its_flat_positions() {
    swings_like_a_pendulum(Parallelogram { ω0: 8.0, ..Parallelogram::default() }, 1e-7);
}

#[test]
fn with_two_cranks_it_keeps_to_its_branch_there() {
    for k in 0..20 {
        let ω0 = 3.5 + 0.37 * f64::from(k);
        let model = Parallelogram { ω0, has_third: false, ..Parallelogram::default() };
        let [linkage, pendulum] = swings_like_a_pendulum(model, 1e-5);
        assert!(linkage < 20 * pendulum, "{linkage} steps against {pendulum}");
    }
}

#[test]
fn constraints_that_come_to_disagree_are_named() {
    let time = fails(Simulation::new(&Parting::default()), 2.0, Cause::Constraint, &["`still` and `drive`"]);
    assert!(time > 1.0);
}

#[test]
fn a_linkage_that_is_driven_into_a_dead_point_is_named() {
    let time =
        fails(Simulation::new(&Overreach::default()), 2.0, Cause::Singularity, &["`rod` and `ram`", "dead point"]);
    assert_near!(time, 1.0, 1e-6);
}

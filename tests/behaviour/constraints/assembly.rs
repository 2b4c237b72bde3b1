//! Starts: those that are guessed, and those that are refused.

use super::Bob;
use crate::support::{assert_near, fails, run};
use routh::{Cause, Simulation, assert_energy_conserved};

routh::model! {
    model FourBar {
        param coupler = 3;
        param side = 1;
        coord crank = 0;
        coord a = 0.5 * side;
        coord b = 2 * side;
        start der(crank) = 2;
        guess a, b;
        require coupler > 0;
        fn along(angle) { [cos(angle), sin(angle)] }
        output knee = along(crank) + coupler * along(a);
        kinetic der(crank)^2 / 2 + norm(der(knee))^2 / 2;
        constraint pin: knee == [6, 0] + 4 * along(b);
    }

    model Torn {
        coord x = 0;
        coord y = 0;
        coord z = 0;
        guess x, y, z;
        kinetic der(x)^2 + der(y)^2 + der(z)^2;
        constraint near: x == 1;
        constraint far: x + y == 3;
        constraint level: y == 1;
        constraint apart: z == x;
    }

    model Rounded {
        param parts = [0.1, 0.2, 0.3];
        coord x = 0;
        kinetic der(x)^2;
        constraint sum: x + parts[0] + parts[1] == parts[2];
    }
}

#[test]
fn a_guess_is_solved_on_its_own_branch() {
    // The knee makes a triangle of sides 3, 4 and 5.
    for side in [1.0, -1.0] {
        let model = FourBar { side, ..FourBar::default() };
        let s = model.start();
        assert_near!(model.outputs(&s).knee, [2.8, 2.4 * side], 1e-14);
        assert_eq!([s.crank, s.der.crank], [0.0, 2.0]);
        assert_near!([s.der.a, s.der.b], [-0.4, -0.4], 1e-14);
    }
}

#[test]
fn a_guess_at_a_dead_point_is_solved_too() {
    let model = FourBar { side: 0.0, ..FourBar::default() };
    assert_near!(model.outputs(&model.start()).knee.map(f64::abs), [2.8, 2.4], 1e-14);
}

#[test]
fn an_edited_start_is_assembled_again_before_the_ledger_opens() {
    let (model, mut s) = (FourBar { coupler: 4.0, ..FourBar::default() }, FourBar::default().start());
    s.crank = 2.0;
    let run = Simulation::new(&model).start(s).run(5.0).unwrap();
    let (first, [x, y]) = (run.at(0.0).unwrap(), run.outputs_at(0.0).unwrap().knee);
    assert_near!([first.crank, first.der.crank, (x - 6.0).hypot(y)], [2.0, 2.0, 4.0], 1e-14);
    assert_energy_conserved!(run, 1e-9);
}

#[test]
fn a_start_that_cannot_be_assembled_is_refused() {
    let short = FourBar { coupler: 0.5, ..FourBar::default() };
    fails(
        Simulation::new(&short),
        1.0,
        Cause::Constraint,
        &["cannot start", "cannot be assembled", "`a` and `b`", "`pin[0]`"],
    );
    fails(Simulation::new(&FourBar { coupler: -0.5, ..short }), 1.0, Cause::Requirement, &["coupler > 0"]);
    fails(Simulation::new(&FourBar { coupler: f64::NAN, ..short }), 1.0, Cause::InvalidInput, &["`coupler`"]);
}

#[test]
fn inconsistent_constraints_are_named_and_no_others() {
    fails(Simulation::new(&Torn::default()), 1.0, Cause::Constraint, &["`near`, `far` and `level` are inconsistent"]);
}

#[test]
fn what_is_not_guessed_must_be_right() {
    let (bob, mut s) = (Bob::default(), Bob::default().start());
    s.der.x = 0.5;
    fails(Simulation::new(&bob).start(s), 1.0, Cause::Constraint, &["cannot start", "velocities", "`rod` by 1"]);
    for x in [1.000_001, 0.0] {
        s.x = x;
        fails(Simulation::new(&bob).start(s), 1.0, Cause::Constraint, &["cannot start", "positions", "`rod`"]);
    }
    assert_near!(run(Rounded::default(), 1.0).end().x, 0.0, 1e-16);
}

#[test]
fn a_run_goes_on_from_any_state_of_another() {
    let bob = Bob::default();
    let rough = Simulation::new(&bob).tolerance(1e-4).run(3.0).unwrap();
    for s in rough.sample(0.13).chain([rough.end()]) {
        assert_energy_conserved!(Simulation::new(&bob).start(s).tolerance(1e-13).run(4.0).unwrap(), 1e-11);
    }
}

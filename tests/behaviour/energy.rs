//! The ledger, and that each assertion fails when it should and says where.

use crate::support::{assert_near, run};
use routh::{assert_conserved, assert_energy_balanced, assert_energy_conserved, assert_energy_never_rises};
use routh_models::ball::Ball;
use std::panic::{AssertUnwindSafe, catch_unwind};

routh::model! {
    model Oscillator {
        param push = 0;
        param c = 0;
        param stiffening = 0;
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential spring: (1 + stiffening * t) * x^2 / 2;
        dissipation damper: c * der(x)^2 / 2;
        force x: push;
    }

    model Kerb {
        coord x = -1;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        if x > 0 { potential 3; }
    }

    model Rocket {
        state fuel = 1;
        coord x = 0;
        der(fuel) = -0.5;
        kinetic (1 + fuel) * der(x)^2 / 2;
        force x: 2;
    }
}

fn complaint(assertion: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(assertion)).expect_err("the assertion held").downcast().unwrap()
}

#[test]
fn each_line_is_its_closed_form() {
    // A steady push moves the rest point to 3, and the damper takes all that is left over.
    let ledger = run(Oscillator { push: 3.0, c: 1.0, stiffening: 0.0 }, 80.0).energy();
    assert_near!([ledger.initial, ledger.work, ledger.dissipated, ledger.last], [0.5, 6.0, 2.0, 4.5], 1e-9);
    assert_near!([ledger.line("damper").unwrap(), ledger.line("spring").unwrap()], [2.0, 4.0], 1e-9);
    assert_eq!(ledger.line("dampr").unwrap_err().to_string(), "unknown label `dampr`; did you mean `damper`?");

    let ledger = run(Ball::default(), 0.5).energy();
    assert_near!([ledger.impact_loss, ledger.last], [9.81 * 0.36, 9.81 * 0.64], 1e-12);
    assert_near!([run(Kerb {}, 2.0).energy().switched, run(Kerb {}, 2.0).end().der.x], [3.0, 1.0], 0.0);
}

#[test]
fn time_and_flowing_states_do_work() {
    let stiffening = run(Oscillator { stiffening: 2.0, ..Oscillator::default() }, 10.0);
    assert!(stiffening.energy().work > 1.0);
    assert_energy_balanced!(stiffening, 1e-10);
    // The momentum is 2t, and the mass ends at 1.5.
    assert_near!(run(Rocket {}, 1.0).energy().work, 4.0 / 3.0, 1e-10);
}

#[test]
fn all_four_hold_on_a_free_oscillator() {
    let run = run(Oscillator::default(), 100.0);
    assert_energy_conserved!(run, 1e-9);
    assert_energy_never_rises!(run, 1e-9);
    assert_energy_balanced!(run, 1e-9);
    assert_conserved!(run, |s| s.x.hypot(s.der.x), 1e-9);
}

#[test]
fn conserved_fails_at_the_first_lossy_impact() {
    let run = run(Ball::default(), 3.0);
    assert_energy_never_rises!(run, 1e-9);
    let text = complaint(|| assert_energy_conserved!(run, 1e-9));
    assert!(
        text.contains("changed by -3.5316 at t = 0.451523641, at the impact `floor`") && text.contains("- impact_loss"),
        "{text}"
    );
}

#[test]
fn conserved_fails_on_a_change_that_is_later_undone() {
    let run = run(Oscillator { push: 3.0, ..Oscillator::default() }, std::f64::consts::TAU);
    assert_near!(run.energy().last, run.energy().initial, 1e-9);
    assert!(complaint(|| assert_energy_conserved!(run, 1e-6)).contains("before any event"));
}

#[test]
fn never_rises_fails_at_a_step_in_the_potential() {
    let run = run(Kerb {}, 2.0);
    assert_energy_balanced!(run, 1e-12);
    let text = complaint(|| assert_energy_never_rises!(run, 1e-9));
    assert!(text.contains("risen by 3 at t = 1, at the switch `x > 0`"), "{text}");
}

#[test]
fn balanced_fails_on_a_coarse_run() {
    let run = routh::Simulation::new(&Oscillator::default()).tolerance(1e-3).run(100.0).unwrap();
    assert_energy_balanced!(run, 1e-2);
    assert!(complaint(|| assert_energy_balanced!(run, 1e-9)).contains("the ledger does not balance"));
}

#[test]
fn a_conserved_quantity_fails_if_it_changes_or_is_not_a_number() {
    let run = run(Oscillator::default(), 1.0);
    assert!(complaint(|| assert_conserved!(run, |s| s.der.x, 1e-9)).contains("`|s| s.der.x` is not conserved"));
    assert!(complaint(|| assert_conserved!(run, |s| s.der.x.sqrt(), 1e-9)).contains("NaN"));
}

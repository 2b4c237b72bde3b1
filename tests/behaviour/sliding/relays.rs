//! Controllers and flows that push into a surface from both sides.

use crate::support::{assert_near, run, times};
use routh::{EventKind, Simulation, assert_energy_balanced};

routh::model! {
    model Relay {
        coord x = 1;
        kinetic der(x)^2 / 2;
        force x: -2 * sign(x + der(x));
        output a = der(der(x));
    }

    model Flows {
        state s = 1;
        state stairs = 0.5;
        state duty = 0;
        der(s) = 0.5 - sign(s);
        der(stairs) = 2.5 - floor(stairs);
        if s > 0 { der(duty) = 1; }
    }

    model Tracker {
        state z = 0.5;
        if z < t^2 / 2 { der(z) = 2; } else { der(z) = 0; }
    }

    model Orbit {
        state p = [2, 0];
        der(p) = [-p[1], p[0]] - sign(dot(p, p) - 1) * p;
        on out: dot(p, p) > 1 {}
        on within: 3 * dot(p, p) < 3 {}
    }

    model Clamped {
        state s = 1;
        der(s) = clamp(-(5 - t) * sign(s), -1, 1) + 0.5;
    }

    model Stored {
        state s = 1;
        der(s) = -sign(s);
        potential 3 * abs(s);
    }
}

#[test]
fn a_relay_reaches_its_line_and_slides_home_without_chatter() {
    let (run, reached) = (run(Relay {}, 20.0), 2f64.sqrt() - 1.0);
    assert_near!(times(&run, EventKind::Stick), [reached], 1e-12);
    assert!(run.events().len() == 1 && run.steps() < 200, "{} steps", run.steps());
    for s in run.sample(0.5).skip(1) {
        let x = 2.0 * reached * (reached - s.t).exp();
        assert_near!([s.x, s.der.x, run.outputs_at(s.t).unwrap().a], [x, -x, x], 1e-9);
    }
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn states_stop_on_a_sign_and_on_a_step_of_a_floor() {
    let run = run(Flows {}, 10.0);
    assert_near!(times(&run, EventKind::Stick), [2.0, 0.2 + 1.0 / 1.5 + 2.0], 1e-12);
    // The upper side takes three quarters of the time.
    assert_near!([run.end().s, run.end().stairs, run.end().duty], [0.0, 3.0, 8.0], 1e-12);
}

#[test]
fn a_moving_surface_is_followed_until_it_gets_away() {
    let run = run(Tracker {}, 3.0);
    assert_near!([times(&run, EventKind::Stick), times(&run, EventKind::Slip)].concat(), [1.0, 2.0], 1e-9);
    assert_near!([run.at(1.5).unwrap().z, run.end().z], [1.125, 4.0], 1e-9);
}

#[test]
fn a_curved_surface_is_kept_without_drift_and_fires_no_event() {
    for tolerance in [1e-4, 1e-10, 1e-13] {
        let run = Simulation::new(&Orbit {}).tolerance(tolerance).run(1000.0).unwrap();
        assert_near!(times(&run, EventKind::Stick), [2f64.ln()], 10.0 * tolerance);
        assert_eq!(run.events().len(), 1);
        assert_near!(run.end().p[0].hypot(run.end().p[1]), 1.0, 1e-14 + tolerance * tolerance);
        assert_near!(run.end().p, [1000f64.cos(), 1000f64.sin()], 1000.0 * tolerance);
    }
}

#[test]
fn a_long_slide_can_be_read_at_any_time() {
    let run = run(Orbit {}, 2e4);
    assert!(run.steps() > 20_000, "the polynomials must outgrow what a smooth run keeps");
    assert_near!(run.at(19_999.123).unwrap().p, [19_999.123f64.cos(), 19_999.123f64.sin()], 1e-6);
}

#[test]
fn a_switch_that_reads_the_relay_follows_each_side() {
    let run = run(Clamped {}, 4.9);
    assert_near!([times(&run, EventKind::Stick), times(&run, EventKind::Slip)].concat(), [2.0, 4.5], 1e-9);
    assert_near!(run.end().s, 0.08, 1e-9);
}

#[test]
fn the_ledger_balances_where_the_energy_reads_the_relay() {
    let run = run(Stored {}, 5.0);
    assert_near!([run.energy().last, run.energy().residual], [0.0; 2], 1e-12);
}

//! Sliding together with constraints, contacts, impacts, events and inputs.

use crate::support::{assert_near, names, run, times, times_of};
use routh::{EventKind, Simulation, assert_energy_balanced};

routh::model! {
    model Geared {
        coord x = 0;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        constraint gear: y == 2 * x;
        dissipation abs(der(y));
        force x: t;
    }

    model Hinge {
        coord p = [1, 0];
        kinetic dot(der(p), der(p)) / 2;
        potential 10 * p[1];
        constraint rod: dot(p, p) == 1;
        dissipation 5 * abs(p[0] * der(p[1]) - p[1] * der(p[0]));
    }

    /// The ramp turns the weight into a push on the brake.
    model Ramp {
        coord x = 0;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential (1 + t) * y;
        impact ramp: y >= -x { restitution: 0 }
        dissipation 3 * abs(der(x));
        output a = der(der(x));
    }

    model Braked {
        param ramp = 1;
        param swing = 0;
        coord x = 0;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: 0, friction: 0.2, slip: der(x) }
        dissipation abs(der(x));
        force x: ramp * t + swing * sin(t);
    }

    model Lifted {
        coord y = 0;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: 0 }
        dissipation 2 * abs(der(y));
        if t < 15 { force y: t; }
    }

    model Knocked {
        coord x = 0;
        coord hammer = -2;
        start der(hammer) = 2;
        kinetic (der(x)^2 + der(hammer)^2) / 2;
        dissipation abs(der(x));
        impact blow: x >= hammer { restitution: 1 }
    }

    model Watched {
        input push = 0.5;
        state ticks = 0;
        coord x = 0;
        kinetic der(x)^2 / 2;
        force x: push;
        mode Held { dissipation abs(der(x)); when t > 30 { goto Free; } }
        mode Free {}
        when forward: der(x) > 0 {}
        on backward: der(x) < 0 {}
        on rest: der(x) == 0 {}
        on kick: t > 10 { der(x) = 1; }
        every 0.25 { if der(x) == 0 { ticks += 1; } }
    }
}

#[test]
fn a_brake_holds_through_a_constraint() {
    let run = run(Geared {}, 4.0);
    assert_near!(times(&run, EventKind::Slip), [2.0], 1e-9);
    assert_near!([run.reaction_at(1.5, "gear").unwrap(), run.end().der.x], [0.75, 0.4], 1e-9);
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_dry_hinge_stops_a_pendulum_where_it_has_taken_the_energy() {
    let run = run(Hinge {}, 100.0);
    let (end, fallen) = (run.end(), (-run.end().p[1]).atan2(run.end().p[0]));
    assert_near!([10.0 * fallen.sin(), end.der.p[0], end.der.p[1]], [5.0 * fallen, 0.0, 0.0], 1e-8);
    assert_near!(end.p, run.at(5.0).unwrap().p, 1e-12);
    assert_near!(run.reaction_at(50.0, "rod").unwrap(), 5.0 * end.p[1], 1e-9);
    assert_eq!(run.events().len(), 1);
}

#[test]
fn a_brake_holds_through_a_lasting_contact() {
    let run = run(Ramp {}, 4.0);
    assert_near!(times(&run, EventKind::Slip), [2.0], 1e-8);
    assert_near!([1.5, 3.0].map(|t| run.reaction_at(t, "ramp").unwrap()), [2.5, 3.5], 1e-8);
    assert_near!([1.5, 3.0].map(|t| run.outputs_at(t).unwrap().a), [0.0, 0.5], 1e-8);
    assert_near!([run.at(1.9).unwrap().x, run.end().der.x], [0.0, 1.0], 1e-9);
    assert_eq!(run.events().len(), 1);
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn dry_friction_and_coulombs_add_up() {
    let pulled = run(Braked::default(), 5.0);
    assert_near!([pulled.at(2.99).unwrap().x, pulled.end().der.x], [0.0, 2.0], 1e-8);
    assert_energy_balanced!(pulled, 1e-9);
    let held = run(Braked { ramp: 0.0, swing: 2.9 }, 50.0);
    assert_near!(held.end().x, 0.0, 1e-9);
    let shaken = run(Braked { ramp: 0.0, swing: 3.75 }, 20.0 * std::f64::consts::PI);
    assert_near!(shaken.at(2.0).unwrap().der.x, 3.75 * (0.6 - 2f64.cos()) - 3.0 * (2.0 - 0.8f64.asin()), 1e-8);
    assert_near!(shaken.end().x, 0.0, 1e-7);
    assert!(held.steps() + shaken.steps() < 5000);
}

#[test]
fn a_dry_guide_delays_lift_off_and_lets_the_load_land_again() {
    let run = run(Lifted {}, 30.0);
    assert_near!([run.at(11.99).unwrap().y, run.at(15.0).unwrap().y, run.end().y], [0.0, 4.5, 0.0], 1e-8);
    let top = 4.5 + 4.5 * 4.5 / 24.0;
    assert_near!(times(&run, EventKind::Impact), [15.375 + f64::sqrt(top / 4.0)], 1e-8);
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn an_impact_knocks_loose_what_sticks() {
    let run = run(Knocked {}, 10.0);
    assert_eq!(names(&run, EventKind::Slip), ["abs(der(x))"]);
    assert_near!(run.events().iter().map(|event| event.time).collect::<Vec<_>>(), [1.0, 1.0, 3.0], 1e-12);
    assert_near!([run.end().x, run.end().hammer, run.energy().dissipated], [2.0, 0.0, 2.0], 1e-10);
}

#[test]
fn events_see_a_stuck_speed_as_zero() {
    let run =
        Simulation::new(&Watched {}).input_table("push", [(0.0, 0.5), (20.0, 0.5), (20.0, -0.5)]).run(32.0).unwrap();
    assert_near!(
        [times_of(&run, "forward"), times_of(&run, "rest"), times_of(&run, "backward")].concat(),
        [10.0, 12.0, 30.0],
        1e-9
    );
    assert_near!([times(&run, EventKind::Slip), times(&run, EventKind::Stick)].concat(), [10.0, 30.0, 12.0], 1e-9);
    assert_near!(run.end().x, 0.0, 1e-9);
    assert_near!(run.at(9.9).unwrap().ticks, 40.0, 0.0);
}

#[test]
fn a_live_run_sticks_and_slips_with_no_allocation() {
    let mut live = Simulation::new(&Braked { ramp: 0.0, swing: 3.75 }).live().unwrap();
    let mut pushed = Simulation::new(&Watched {}).live().unwrap();
    let counted = allocation_counter::measure(|| {
        for frame in 0..480 {
            live.advance(1.0 / 60.0).unwrap();
            pushed.edit(|s| s.push = if (60..120).contains(&frame) { 2.0 } else { 0.5 }).unwrap();
            pushed.advance(1.0 / 60.0).unwrap();
        }
    });
    assert_eq!(counted.count_total, 0);
    assert_near!(live.state().x, run(Braked { ramp: 0.0, swing: 3.75 }, 8.0).end().x, 1e-8);
    assert_near!([pushed.state().x, pushed.state().der.x], [1.5, 0.0], 1e-12);
}

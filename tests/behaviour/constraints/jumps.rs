//! Constraints through switches, events, impacts and contact.

use super::{Bob, PERIOD};
use crate::support::{assert_near, run, times};
use routh::{Cause, EventKind, Simulation, assert_energy_balanced, assert_energy_conserved};

routh::model! {
    model Wagons {
        coord a = 0;
        coord b = 1;
        start der(a) = 4;
        kinetic der(a)^2 / 2 + 3 * der(b)^2 / 2;
        mode Apart { when a >= b { goto Coupled; } }
        mode Coupled {
            constraint hitch: a == b;
            force a: 8;
            when t >= 1.25 { goto Loose; }
        }
        mode Loose { force b: 3; }
    }

    model Clutch {
        coord wheel = 0;
        kinetic 2 * der(wheel)^2 / 2;
        if t > 1 { constraint plate: der(wheel) == 5; }
    }

    model Glued {
        coord y = 1;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if y <= 0 { constraint glue: y == 0; }
    }

    model Kicked {
        coord x = 0.6;
        coord y = -0.8;
        kinetic (der(x)^2 + der(y)^2) / 2;
        constraint rod: x^2 + y^2 == 1;
        on kick: t >= 1 { der(x) = 5; }
    }

    model Slider {
        input u = 0;
        coord x = 0;
        kinetic der(x)^2 / 2;
        constraint servo: x == u;
    }

    model Walled {
        param e = 0.5;
        coord x = 1;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        constraint rod: x^2 + y^2 == 1;
        impact wall: x >= 0.6 { restitution: e }
        output forces = [reaction(wall), reaction(rod)];
    }

    // A ram moves the lever's middle, and one of its ends meets a stop.
    model Lever {
        coord a = 0;
        coord b = 0;
        start der([a, b]) = [1, 1];
        kinetic (der(a)^2 + der(b)^2) / 2;
        constraint ram: a + b == 2 * t;
        impact stop: a <= 1;
    }

    model Rail {
        body cart { mass: 1, shape: square(1) }
        body puck { mass: 1, shape: disc(0.2) }
        obstacle ground { shape: wall([0, 1]), at: [0, -0.5] }
        start puck.position = [-2, 0.3];
        start der(puck.x) = 1;
        constraint rail: [cart.y, cart.angle] == 0;
        potential 10 * cart.y;
        collide cart with puck, ground;
    }
}

#[test]
fn a_constraint_that_comes_into_force_is_a_plastic_impact() {
    let run = run(Wagons::default(), 2.25);
    assert_near!([run.at(0.25001).unwrap().der.b, run.energy().impact_loss], [1.00002, 6.0], 1e-9);
    assert_near!([0.1, 1.0, 2.0].map(|t| run.reaction_at(t, "hitch").unwrap()), [0.0, -6.0, 0.0], 1e-12);
    assert_near!([run.end().der.a, run.end().der.b, run.energy().switched], [3.0, 4.0, 0.0], 1e-9);
    assert_energy_balanced!(run, 1e-10);
}

#[test]
fn a_clutch_loses_half_of_the_work_of_its_motor() {
    let run = run(Clutch::default(), 2.0);
    let ledger = run.energy();
    assert_near!([run.end().wheel, ledger.work, ledger.impact_loss, ledger.switched], [5.0, 50.0, 25.0, 0.0], 1e-9);
}

#[test]
fn a_constraint_may_hold_the_state_on_the_surface_that_switches_it_on() {
    let run = run(Glued::default(), 2.0);
    assert_near!(
        [run.end().y, run.energy().impact_loss, run.reaction_at(1.0, "glue").unwrap()],
        [0.0, 10.0, 10.0],
        1e-9
    );
}

#[test]
fn neither_a_live_run_nor_a_method_allocates() {
    let (model, mut live) = (Walled::default(), Simulation::new(&Walled::default()).live().unwrap());
    let counts = allocation_counter::measure(|| {
        (0..600).for_each(|_| _ = live.advance(1.0 / 60.0).unwrap());
        assert_near!(model.outputs(&model.impact("wall", &live.state()).unwrap()).forces, [0.0, -4.0], 1e-8);
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
fn an_event_is_projected_back() {
    let run = run(Kicked::default(), 2.0);
    let after = run.events()[0].after;
    assert_near!([after.der.x, after.der.y], [3.2, 2.4], 1e-14);
    assert_near!([run.energy().switched, run.energy().impact_loss], [12.5, 4.5], 1e-13);
}

#[test]
fn so_are_edits_and_controllers() {
    let mut live = Simulation::new(&Bob::default()).live().unwrap();
    live.edit(|s| (s.x, s.y) = (3.0, -4.0)).unwrap();
    assert_near!([live.state().x, live.state().y], [0.6, -0.8], 1e-14);
    assert_eq!(live.edit(|s| (s.x, s.y) = (0.0, 0.0)).unwrap_err().cause(), Some(Cause::Constraint));
    assert_near!([live.state().x, live.state().y], [0.6, -0.8], 1e-14);
    live.advance(0.1).unwrap();

    let run = Simulation::new(&Bob::default()).control(0.1, |s| s.der.x += 1.0).run(2.0).unwrap();
    run.sample(0.05).for_each(|s| assert_near!(s.x * s.der.x + s.y * s.der.y, 0.0, 1e-13));
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_constraint_follows_the_kinks_and_steps_of_an_input() {
    let rows = [(0.0, 0.0), (1.0, 0.0), (2.0, 3.0), (2.0, 5.0), (3.0, 4.0)];
    let run = Simulation::new(&Slider::default()).input_table("u", rows).run(2.5).unwrap();
    assert_near!([run.at(1.5).unwrap().der.x, run.end().x, run.end().der.x], [3.0, 4.5, -1.0], 1e-12);
    assert_energy_balanced!(run, 1e-12);
}

#[test]
fn an_impact_keeps_the_constraint() {
    let run = run(Walled::default(), 1.0);
    let impact = run.impacts().next().unwrap();
    assert_near!([impact.before.der.x, impact.before.der.y], [-3.2, -2.4], 1e-8);
    assert_near!([impact.after.der.x, impact.after.der.y], [1.6, 1.2], 1e-8);
    let own = Walled::default().impact("wall", &impact.before).unwrap();
    assert_near!([own.der.x, own.der.y], [1.6, 1.2], 1e-8);
    assert_energy_conserved!(crate::support::run(Walled { e: 1.0 }, 50.0 * PERIOD), 1e-8);
}

#[test]
fn a_lasting_contact_shares_the_load_with_it() {
    let run = run(Walled::default(), 20.0);
    assert_eq!(times(&run, EventKind::Contact).len(), 1);
    // The rod pulls by 2λ (x, y).
    assert_near!(run.outputs_at(20.0).unwrap().forces, [7.5, -6.25], 1e-8);
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_moving_constraint_does_work_in_an_impact() {
    let run = run(Lever::default(), 2.0);
    let ledger = run.energy();
    assert_near!([run.end().der.a, run.end().der.b, ledger.work, ledger.impact_loss], [-1.0, 3.0, 4.0, 0.0], 1e-10);
}

#[test]
fn a_body_on_a_rail_is_struck_as_a_point_is_and_may_touch_what_the_rail_keeps_it_from() {
    let end = run(Rail::default(), 3.3).end();
    assert_near!([end.cart.x, end.der.cart.x, end.der.puck.x, end.cart.angle], [2.0, 1.0, 0.0, 0.0], 1e-9);
}

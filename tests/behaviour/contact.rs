//! Lasting contact: how it begins, its force, and how it ends.

use crate::support::{assert_near, run, times};
use routh::{EventKind, Simulation};

routh::model! {
    model Floor {
        param e = 0.5;
        param lift = 0;
        param h = 0;
        param v = 0;
        coord y = h;
        start der(y) = v;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        force y: lift * max(0, t - 5);
        impact floor: y >= 0 { restitution: e }
        output push = reaction(floor);
        output acceleration = der(der(y));
    }

    model Hoop {
        coord x = 0;
        coord y = 1;
        start der(x) = 1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact hoop: sqrt(x^2 + y^2) - 1 >= 0 { restitution: 0 }
    }

    model Table {
        coord y = 0;
        coord angle = 0;
        kinetic der(y)^2 / 2 + der(angle)^2 / 6;
        potential 12 * y;
        for i in 0..3 {
            impact leg[i]: y + (i - 1) * sin(angle) >= 0 { restitution: 0.3 }
        }
    }

    model Shaker {
        param amplitude = 0.1;
        coord y = 0;
        start der(y) = 20 * amplitude;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        impact table: y >= amplitude * sin(20 * t) { restitution: 0 }
    }

    model Stack {
        const N = 6;
        coord y = [1.3 * i + 0.2 for i in 0..N];
        for i in 0..N {
            kinetic der(y[i])^2 / 2;
            potential 10 * y[i];
            impact under[i]: y[i] >= if i == 0 { 0 } else { y[i - 1] + 1 } { restitution: 0.6 }
        }
    }

    model Road {
        param height = 0.1;
        coord x = 0;
        coord y = 0;
        start der(x) = 1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact road: y >= height * exp(-((x - 50) / 0.3)^2) { restitution: 0 }
    }

    model Bowl {
        coord x = 0.8;
        coord y = -0.6;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        impact bowl: norm([x, y]) <= 1 { restitution: 0.9 }
    }
}

#[test]
fn a_start_on_the_floor_goes_by_its_velocity() {
    assert_near!(times(&run(Floor { v: 3.0, ..Floor::default() }, 0.7), EventKind::Impact), [0.6], 1e-12);

    let falling = run(Floor { v: -3.0, ..Floor::default() }, 0.4);
    assert_near!(times(&falling, EventKind::Impact), [0.0, 0.3], 1e-12);
    assert_near!(falling.events()[0].after.der.y, 1.5, 1e-15);

    let resting = run(Floor::default(), 100.0);
    assert_eq!((resting.impacts().count(), resting.end().y, resting.end().der.y), (0, 0.0, 0.0));
    assert_near!(resting.reaction_at(50.0, "floor").unwrap(), 10.0, 1e-14);
}

#[test]
fn a_ball_settles_and_is_lifted_off_again() {
    let run = run(Floor { e: 0.8, lift: 5.0, h: 1.25, v: 0.0 }, 8.0);
    let impacts = times(&run, EventKind::Impact);
    assert_near!([impacts[0], impacts[1], impacts[9]], [0.5, 1.3, 3.963_129_088], 1e-9);
    // The last rebound that counts is as high as the tolerance, so its time is known to the root of that.
    assert_near!(times(&run, EventKind::Contact), [4.5], 1e-4);
    assert_near!(times(&run, EventKind::LiftOff), [7.0], 1e-8);
    let outputs = [0.2, 4.9, 6.0, 7.5].map(|t| run.outputs_at(t).unwrap());
    assert_near!(outputs.map(|outputs| outputs.push), [0.0, 10.0, 5.0, 0.0], 1e-12);
    assert_near!(outputs.map(|outputs| outputs.acceleration), [-10.0, 0.0, 0.0, 2.5], 1e-12);
    assert_near!([run.end().y, run.end().der.y], [5.0 / 6.0, 2.5], 1e-10);
    routh::assert_energy_balanced!(run, 1e-10);
}

#[test]
fn bounces_die_out_at_any_restitution_and_tolerance() {
    for (e, tolerance) in [(0.0, 1e-10), (0.01, 1e-10), (0.99, 1e-10), (0.999, 1e-6), (0.9, 1e-3), (0.9, 1e-16)] {
        let (model, end) = (Floor { e, h: 5.0, ..Floor::default() }, (1.0 + e) / (1.0 - e));
        let run = Simulation::new(&model).tolerance(tolerance).run(end + 1.0).unwrap();
        assert_near!(times(&run, EventKind::Contact), [end], 4.0 * end * f64::max(tolerance, 1e-13).sqrt());
        assert_near!([run.end().y, run.end().der.y], [0.0; 2], 1e-15);
    }
}

#[test]
fn a_bead_leaves_a_hoop_where_its_force_ends() {
    let run = run(Hoop {}, 0.6);
    assert_near!(run.reaction_at(0.0, "hoop").unwrap(), 9.0, 1e-13);
    assert_eq!(run.events().len(), 1);
    let lift_off = &run.events()[0];
    assert_near!(
        [lift_off.time, lift_off.after.x, lift_off.after.y],
        [0.525_147_402_444, 0.714_142_842_854, 0.7],
        1e-9
    );
    routh::assert_energy_conserved!(run, 1e-10);
}

#[test]
fn redundant_legs_share_the_load_evenly() {
    let tilted = TableState { y: 0.5, angle: 0.2, ..Table {}.start() };
    for start in [Table {}.start(), tilted] {
        let run = Simulation::new(&Table {}).start(start).run(10.0).unwrap();
        assert_near!(["leg[0]", "leg[1]", "leg[2]"].map(|leg| run.reaction_at(10.0, leg).unwrap()), [4.0; 3], 1e-9);
    }
}

#[test]
fn a_shaken_table_throws_its_load_once_it_falls_faster_than_gravity() {
    let run = run(Shaker::default(), 3.0);
    assert_near!(times(&run, EventKind::LiftOff)[0], 0.25f64.asin() / 20.0, 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
    assert!(crate::support::run(Shaker { amplitude: 0.024 }, 3.0).events().is_empty());
}

#[test]
fn a_dropped_stack_comes_to_rest_with_the_weight_on_each_level() {
    let run = run(Stack {}, 20.0);
    assert_near!(run.end().y, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0], 1e-8);
    let forces: Vec<f64> = (0..6).map(|i| run.reaction_at(20.0, &format!("under[{i}]")).unwrap()).collect();
    assert_near!(forces, [60.0, 50.0, 40.0, 30.0, 20.0, 10.0], 1e-10);
    routh::assert_energy_never_rises!(run, 1e-10);
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_long_contact_does_not_drift() {
    let run = run(Bowl {}, 500.0);
    assert!(run.events().is_empty());
    for s in run.sample(0.37) {
        assert_near!(s.x.hypot(s.y), 1.0, 1e-10);
        // N = v² − g y, and v² = 2g(y₀ − y).
        assert_near!(run.reaction_at(s.t, "bowl").unwrap(), -12.0 - 30.0 * s.y, 1e-7);
    }
}

#[test]
fn a_run_can_start_from_any_state_of_another() {
    let model = Floor { e: 0.8, lift: 5.0, h: 1.25, v: 0.0 };
    let whole = run(model, 8.0);
    let beside_events = whole.events().iter().flat_map(|event| [event.before, event.after]);
    for s in whole.sample(0.25).chain(beside_events) {
        let end =
            Simulation::new(&model).start(s).run(8.0).unwrap_or_else(|failure| panic!("from {s:?}: {failure}")).end();
        assert_near!([end.y, end.der.y], [5.0 / 6.0, 2.5], 1e-8);
    }
}

#[test]
fn a_bump_far_down_a_level_road_is_not_passed_through() {
    let run = run(Road::default(), 100.0);
    assert_near!([run.end().der.x, run.sample(1e-3).map(|s| s.y).fold(0.0, f64::max)], [-1.0, 0.05], 1e-6);
    routh::assert_energy_conserved!(run, 1e-9);
    assert!(crate::support::run(Road { height: -0.01 }, 100.0).sample(0.01).any(|s| s.y < -0.0099));
}

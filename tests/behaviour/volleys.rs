//! Long runs of plain bounces between polynomial flights, and all that can interrupt them.

use crate::support::{assert_near, fails, run, times, times_of};
use routh::{Cause, EventKind, Method, Model, Simulation, assert_energy_balanced};

routh::model! {
    /// A puck in the unit square, with a pin of any size.
    model Table {
        param speed = [1.3, 0.7];
        param pin = [5, 5];
        param radius = 0.1;
        coord p = [0.25, 0.5];
        start der(p) = speed;
        kinetic dot(der(p), der(p)) / 2;
        for i in 0..2 {
            impact low[i]: p[i] >= 0;
            impact high[i]: p[i] <= 1;
        }
        impact post: dot(p - pin, p - pin) >= radius^2;
    }
    /// A ball between a wall and a piston.
    model Piston {
        coord x = 0.5;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        impact wall: x >= 0;
        impact piston: x <= 1 - 0.01 * t;
    }
    /// A ball whose weight is a force, and whose floor softens.
    model Dropped {
        param softening = 0;
        coord z = 1;
        input weight = 2;
        kinetic der(z)^2 / 2;
        force z: -weight;
        impact floor: z >= 0 { restitution: 1 - softening * t }
    }
    /// A lopsided thing in a drum, in coordinates that are coupled.
    model Skewed {
        coord q = [0.1, 0.2];
        start der(q) = [1.5, 0.3];
        kinetic der(q[0])^2 + 0.6 * der(q[0]) * der(q[1]) + 1.5 * der(q[1])^2;
        potential 9.81 * q[1];
        force q[0]: 0.1 * t;
        impact rim: q[0]^2 + 2 * q[1]^2 <= 1 { restitution: 0.97 }
    }
}

/// Where a point that has gone this far along a line is, if it is reflected at 0 and 1.
fn folded(distance: f64) -> f64 {
    1.0 - (distance.rem_euclid(2.0) - 1.0).abs()
}

#[test]
fn a_puck_in_a_box_follows_the_folded_line_at_any_time() {
    let speed = [std::f64::consts::SQRT_2, 0.7];
    let run = run(Table { speed, ..Table::default() }, 5000.0);
    assert_eq!(run.events().len(), (0.25 + 5000.0 * speed[0]) as usize + 3500);
    for s in run.sample(0.37) {
        assert_near!(s.p, [folded(0.25 + speed[0] * s.t), folded(0.5 + speed[1] * s.t)], 1e-8);
    }
}

#[test]
fn a_corner_after_many_bounces_is_two_impacts_at_once() {
    // It reaches x = 11 and y = 4 together.
    let run = run(Table { speed: [1.075, 0.35], ..Table::default() }, 10.5);
    let last: Vec<_> = run.events().iter().filter(|event| event.time > 9.9).collect();
    assert_eq!((last.len(), last[0].time), (2, last[1].time));
    assert_near!([last[0].time, run.end().der.p[0], run.end().der.p[1]], [10.0, -1.075, 0.35], 1e-12);
}

#[test]
fn a_tiny_pin_after_many_bounces_is_hit_or_missed_as_its_place_demands() {
    let (t, radius) = (7.3, 1e-4);
    let on_path = [folded(0.25 + 1.3 * t), folded(0.5 + 0.7 * t)];
    // There it moves along (−1.3, −0.7).
    let across = [0.7, -1.3].map(|part: f64| part / 1.3f64.hypot(0.7));
    let hits = |share: f64| {
        let pin = [0, 1].map(|i| on_path[i] + share * radius * across[i]);
        times_of(&run(Table { pin, radius, ..Table::default() }, t + 0.1), "post")
    };
    for share in [0.0, 0.5, -0.99f64] {
        assert_near!(hits(share), [t - radius * (1.0 - share * share).sqrt() / 1.3f64.hypot(0.7)], 1e-9);
    }
    assert!(hits(1.01).is_empty());
}

#[test]
fn a_piston_adds_twice_its_speed_at_each_blow() {
    let run = run(Piston {}, 95.0);
    let blows = times_of(&run, "piston").len() as f64;
    assert!(blows > 900.0, "{blows} blows");
    let speed = 1.0 + 0.02 * blows;
    assert_near!([run.end().der.x.abs(), run.energy().work], [speed, (speed * speed - 1.0) / 2.0], 1e-9);
}

#[test]
fn a_restitution_is_read_at_each_bounce() {
    let (run, mut t, mut speed) = (run(Dropped { softening: 0.002 }, 30.0), 1.0, 2.0);
    assert!(run.events().len() > 15);
    for event in run.events() {
        speed *= 1.0 - 0.002 * t;
        assert_near!([event.time, event.after.der.z], [t, speed], 1e-11);
        t += speed;
    }
    assert_energy_balanced!(run, 1e-12);
}

#[test]
fn rows_and_controllers_interrupt_the_bounces_on_time() {
    // It is at its top at t = 20, and from there falls in half the time.
    let expected: Vec<f64> =
        (0..10).map(|k| 1.0 + 2.0 * f64::from(k)).chain((20..30).map(|k| 0.5 + f64::from(k))).collect();
    let ball = || Simulation::new(&Dropped::default());
    let by_table = ball().input_table("weight", [(0.0, 2.0), (20.0, 2.0), (20.0, 8.0)]);
    let by_controller = ball().control(10.0, |s| s.weight = if s.t < 15.0 { 2.0 } else { 8.0 });
    for simulation in [by_table, by_controller] {
        assert_near!(times(&simulation.run(30.0).unwrap(), EventKind::Impact), expected, 1e-11);
    }
}

#[test]
fn limits_and_stops_end_them_at_the_right_bounce() {
    let ball = || Simulation::new(&Dropped::default());
    assert_near!(fails(ball().max_events(50), 1e3, Cause::EventLimit, &["floor"]), 101.0, 1e-10);
    let limited = ball().method(Method::Taylor).max_steps(40).run(1e3).unwrap_err();
    assert_eq!((limited.cause(), limited.run().steps()), (Cause::StepLimit, 40));
    let slow = Table { speed: [1.3, 0.05], ..Table::default() };
    assert_near!(Simulation::new(&slow).stop_at("high[1]").run(1e3).unwrap().end().t, 10.0, 1e-11);
}

#[test]
fn a_live_run_has_the_same_bounces_however_it_is_cut() {
    for piece in [0.3, 7.0, 21.0] {
        let (mut live, mut found) = (Simulation::new(&Dropped::default()).live().unwrap(), Vec::new());
        while live.state().t < 41.9 {
            found.extend(live.advance(piece).unwrap().iter().map(|event| event.time));
        }
        assert_near!(found, (0..21).map(|k| 1.0 + 2.0 * f64::from(k)).collect::<Vec<_>>(), 1e-9);
    }
}

#[test]
fn the_rounding_of_a_round_wall_does_not_add_up() {
    routh::model! {
        model Drum {
            coord p = [0.1, 0.2];
            start der(p) = [1.5, 0.3];
            kinetic dot(der(p), der(p)) / 2;
            potential 9.81 * p[1];
            impact rim: dot(p, p) <= 1;
        }
    }
    let run = Simulation::new(&Drum {}).method(Method::Taylor).without_path().run(20_000.0).unwrap();
    let energy = |s: DrumState| (s.der.p[0].powi(2) + s.der.p[1].powi(2)) / 2.0 + 9.81 * s.p[1];
    // A bias of half a rounding in each of the bounces would be over 4e-12.
    assert!(run.events().len() > 40_000);
    assert_near!(energy(run.end()) / energy(Drum {}.start()), 1.0, 1.5e-12);
}

#[track_caller]
fn agrees_with_runge_kutta<M: Model>(model: &M, until: f64) {
    let [exact, stepped] =
        [Method::Taylor, Method::RungeKutta].map(|method| Simulation::new(model).method(method).run(until).unwrap());
    assert!(exact.events().len() > 8);
    assert_near!(times(&exact, EventKind::Impact), times(&stepped, EventKind::Impact), 1e-7);
    assert_near!(exact.energy().work, stepped.energy().work, 1e-7);
    assert_energy_balanced!(exact, 1e-11);
}

#[test]
fn coupled_masses_and_curved_walls_bounce_as_they_do_step_by_step() {
    agrees_with_runge_kutta(&Skewed {}, 8.0);
    agrees_with_runge_kutta(&Table { pin: [0.6, 0.4], radius: 0.2, ..Table::default() }, 5.0);
}

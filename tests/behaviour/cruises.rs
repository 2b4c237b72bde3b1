//! Fast clocks, whose uneventful ticks are taken many at a time and are not all kept.

use crate::support::{assert_near, fails, run, times_of};
use routh::{Cause, Model, Simulation, assert_energy_balanced};

const TICK: f64 = 1.0 / 8192.0;

routh::model! {
    /// A spring under a sampled controller, past a thin line.
    model Sampled {
        param line = 5;
        coord x = 1;
        state u = 0;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        force x: u;
        every law: 1 / 8192 { u = -0.5 * der(x) - 3 * x; }
        on line: abs(x - line) < 1e-9 {}
    }
    /// Noise that seldom saturates, two clocks that seldom meet, and a wall.
    model Shaken {
        param cap = 5;
        coord x = 0;
        state noise = 0;
        state gear = 0;
        state rounds = 0;
        input push = 0;
        kinetic der(x)^2 / 2;
        potential 20 * x^2;
        force x: clamp(noise + 3 * sin(9 * t), -cap, cap) + push;
        dissipation if x + 0.01 * floor(gear) > 0.03 { der(x)^2 } else { 0 };
        impact wall: x >= -0.05 { restitution: 0.5 }
        every 1 / 8192 { noise = normal(0, 0.8); }
        every 7 / 16384 { rounds += 1; gear += 0.003; }
    }
}

/// The exact map from tick to tick.
fn sampled_by_hand() -> impl Iterator<Item = [f64; 3]> {
    let commanded = |x: f64, v: f64| [x, v, -0.5 * v - 3.0 * x];
    let (sin, cos) = TICK.sin_cos();
    std::iter::successors(Some(commanded(1.0, 0.0)), move |&[x, v, u]| {
        Some(commanded(u + (x - u) * cos + v * sin, v * cos - (x - u) * sin))
    })
}

#[test]
fn a_sampled_controller_follows_its_exact_map_at_the_ticks_and_between_them() {
    let run = run(Sampled::default(), 2.0);
    for (k, [x, v, u]) in sampled_by_hand().take(16384).enumerate().step_by(13) {
        let [tick, between] = [0.0, 0.6].map(|share| run.at((k as f64 + share) * TICK).unwrap());
        assert_near!([tick.x, tick.der.x, tick.u, between.u], [x, v, u, u], 1e-10);
        assert_near!(between.x, u + (x - u) * (0.6 * TICK).cos() + v * (0.6 * TICK).sin(), 1e-10);
    }
    assert_energy_balanced!(run, 1e-10);
}

#[test]
fn a_line_far_thinner_than_a_tick_is_seen_each_time() {
    let places: Vec<f64> = sampled_by_hand().take(4 * 8192).map(|own| own[0] + 0.2).collect();
    let crossings = places.windows(2).enumerate().filter(|(_, pair)| pair[0] * pair[1] < 0.0);
    let expected: Vec<f64> = crossings.map(|(k, pair)| (k as f64 + pair[0] / (pair[0] - pair[1])) * TICK).collect();
    assert_eq!(expected.len(), 2);
    assert_near!(times_of(&run(Sampled { line: -0.2 }, 4.0), "line"), expected, 1e-7);
}

/// A live run that goes from tick to tick never has two to take at a time.
#[track_caller]
fn is_as_tick_by_tick<M: Model>(simulation: Simulation<M>) -> usize {
    let (whole, mut live, mut events) = (simulation.run(1.5).unwrap(), simulation.live().unwrap(), 0);
    for k in 1..12288 {
        events += live.advance(TICK).unwrap().len();
        assert_eq!(whole.at(f64::from(k) * TICK), Some(live.state()));
    }
    assert_eq!(whole.events().len(), events);
    assert_eq!(simulation.without_path().run(1.5).unwrap().end(), whole.end());
    assert_energy_balanced!(whole, 1e-9);
    events
}

#[test]
fn many_ticks_at_a_time_are_the_same_as_one_by_one() {
    let shaken = |cap| Simulation::new(&Shaken { cap }).seed(3);
    let [loose, tight] = [50.0, 5.0].map(|cap| is_as_tick_by_tick(shaken(cap)));
    assert!(loose > 2 && tight > loose + 20, "{loose} and {tight} events");
    is_as_tick_by_tick(shaken(6.0).input_table("push", [(0.25, 0.0), (0.5, 2.0), (0.5, -1.0)]));
    is_as_tick_by_tick(shaken(6.0).control(0.125, |s| s.push = -s.der.x));
}

#[test]
fn a_tick_can_end_the_run() {
    routh::model! {
        model Countdown {
            param last = 5000;
            param lost = 9000;
            coord x = 1;
            state count = 0;
            state gain = 0;
            kinetic der(x)^2 / 2;
            force x: -x;
            every tick: 1e-4 {
                gain = 1 / (count - lost);
                count += 1;
                if count > last { stop; }
            }
        }
    }
    let stopped = run(Countdown::default(), 1.0).end();
    assert_near!([stopped.t, stopped.count, stopped.x], [0.5, 5001.0, 0.5f64.cos()], 1e-11);
    let lost = Simulation::new(&Countdown { last: 1e9, lost: 700.0 });
    assert_near!(fails(lost, 1.0, Cause::NotFinite, &["tick", "gain"]), 0.07, 1e-15);
    let limited = Simulation::new(&Countdown::default()).max_steps(1000).run(1.0).unwrap_err();
    assert_eq!((limited.cause(), limited.run().steps()), (Cause::StepLimit, 1000));
}

#[test]
fn their_record_takes_a_few_bytes_for_each_tick() {
    let mut run = None;
    let simulation = Simulation::new(&Sampled::default()).method(routh::Method::Taylor);
    let memory = allocation_counter::measure(|| run = simulation.run(10.0).ok());
    assert!(memory.bytes_current < 20 * run.unwrap().steps() as i64, "{memory:?}");
}

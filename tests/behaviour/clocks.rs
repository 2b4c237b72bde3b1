//! `every`.

use crate::support::{assert_near, fails, run, story};
use routh::{Cause, Simulation};

routh::model! {
    model Clocks {
        param period = 0.1;
        state fast = 0;
        state slow = 0;
        state seen = 0;
        state last = 0;
        every 0.3 { slow += 1; seen = fast; }
        every tick: period { fast += 1; last = t; }
    }
}

#[test]
fn ticks_are_at_the_start_plus_whole_periods_and_are_not_logged() {
    let long = run(Clocks::default(), 3000.0);
    assert_eq!((long.end().fast, long.end().slow, long.events().len()), (30_001.0, 10_001.0, 0));
    let start = ClocksState { t: 0.25, ..Clocks::default().start() };
    assert_eq!(Simulation::new(&Clocks::default()).start(start).run(1.0).unwrap().end().last, 0.25 + 7.0 * 0.1);
}

#[test]
fn ticks_that_differ_by_rounding_are_one_instant() {
    // 3 × 0.1 is above 0.3, and 9 × 0.1 above 3 × 0.3. The slow clock is written first, so it always runs first.
    let run = run(Clocks::default(), 300.0);
    assert!((3000..3010).contains(&run.steps()), "one step for each tick, and a few to find the length");
    for k in 0..=1000 {
        let s = run.at(f64::from(k) * 0.3).unwrap();
        assert_eq!([s.seen, s.fast], [3.0 * f64::from(k), 3.0 * f64::from(k) + 1.0]);
    }
}

#[test]
fn a_tick_and_a_crossing_at_one_time_run_in_the_order_written() {
    routh::model! {
        model Race {
            state x = 0;
            state log = 0;
            der(x) = 1;
            when x >= 0.3 { log = 10 * log + 1; }
            every 0.1 { if t > 0.25 { log = 10 * log + 2; } }
            when x >= 0.3 { log = 10 * log + 3; }
        }
    }
    assert_eq!(run(Race {}, 0.35).end().log, 123.0);
}

#[test]
fn a_clock_in_a_mode_keeps_its_phase_and_ticks_only_there() {
    routh::model! {
        model Shift {
            state ticks = 0;
            state first = 0;
            mode Off { when t >= 1000.35 { goto On; } }
            mode On { every 0.1 { if ticks == 0 { first = t; } ticks += 1; } }
        }
    }
    let run = run(Shift {}, 1001.0);
    assert_near!([run.end().ticks, run.end().first], [7.0, 1000.4], 1e-12);
    assert!(run.steps() < 30, "{}", run.steps());
}

#[test]
fn a_tick_is_logged_if_it_ends_the_run() {
    let run = Simulation::new(&Clocks::default()).stop_at("tick").run(1.0).unwrap();
    assert_eq!((story(&run), run.end().t), (vec!["tick"], 0.0));
}

#[test]
fn a_period_must_be_usable() {
    fails(Simulation::new(&Clocks { period: 0.0 }), 1.0, Cause::Requirement, &["must be positive", "period = 0"]);
    fails(Simulation::new(&Clocks { period: 1e-20 }), 1.0, Cause::InvalidInput, &["`tick`", "rounding"]);
    fails(
        Simulation::new(&Clocks { period: 1e-9 }).max_steps(1000),
        1.0,
        Cause::StepLimit,
        &["1000 steps", "`tick` takes a step every 1e-9"],
    );
    let controlled = Simulation::new(&Clocks::default()).control(1e-8, |_| {}).max_steps(1000);
    fails(controlled, 1.0, Cause::StepLimit, &["`control` takes a step every 1e-8"]);
}

routh::model! {
    /// A lag that is driven through a sample and hold, and a limiter.
    model Sampled {
        param period = 1e-4;
        state x = 0;
        state u = 0;
        der(x) = clamp(u, -0.5, 0.5) - x;
        every period { u = sin(3 * t); }
    }
}

#[test]
fn a_sampled_system_follows_its_exact_discretization_at_any_period() {
    for (period, ticks) in [(1e-4, 30_000), (3e-3, 1000), (0.05, 100), (2.0, 5)] {
        let run = run(Sampled { period }, period * f64::from(ticks));
        let mut x = 0.0;
        for k in 0..ticks {
            let (t, u) = (period * f64::from(k), (3.0 * period * f64::from(k)).sin().clamp(-0.5, 0.5));
            assert_near!(run.at(t + 0.4 * period).unwrap().x, u + (x - u) * (-0.4 * period).exp(), 1e-10);
            x = u + (x - u) * (-period).exp();
        }
        assert_near!(run.end().x, x, 1e-10);
    }
}

#[test]
fn a_tick_that_changes_an_energy_or_a_load_is_followed_in_full() {
    routh::model! {
        model Shelf {
            coord y = 0;
            state g = 10;
            kinetic der(y)^2 / 2;
            potential g * (y + 1);
            impact floor: y >= 0 { restitution: 0 }
            every 0.5 { g -= 4; }
        }
    }
    let run = run(Shelf {}, 1.4);
    assert_near!(
        [run.reaction_at(0.7, "floor").unwrap(), run.end().y, run.energy().switched],
        [2.0, 0.16, -12.0],
        1e-12
    );
    routh::assert_energy_balanced!(run, 1e-12);
}

//! Loops and accumulations of events end quickly, and name the events. What only looks like one goes on.

use crate::support::{assert_near, fails, run, times_of};
use routh::{Cause, Simulation};

#[test]
fn a_loop_at_one_instant_names_its_events_alone() {
    routh::model! {
        model Flip {
            state is_up = false;
            when bystander: t >= 1 {}
            when raise: t >= 1 && !is_up { is_up = true; }
            when lower: is_up { is_up = false; }
        }
        model Relay {
            state x = 1;
            mode Down { der(x) = -1; when low: x <= 0 { goto Up; } }
            mode Up { der(x) = 1; when high: x >= 0 { goto Down; } }
        }
    }
    assert_near!(fails(Simulation::new(&Flip {}), 2.0, Cause::EventLoop, &[": `raise` and `lower`"]), 1.0, 1e-12);
    assert_near!(fails(Simulation::new(&Relay {}), 2.0, Cause::EventLoop, &["`low` and `high`"]), 1.0, 1e-12);
}

#[test]
fn a_long_cascade_that_ends_is_no_loop() {
    routh::model! {
        model Countdown {
            state n = 2000;
            state is_armed = true;
            when is_armed && n > 0 { n -= 1; is_armed = false; }
            when !is_armed { is_armed = true; }
        }
    }
    assert_eq!(run(Countdown {}, 1.0).end().n, 0.0);
}

routh::model! {
    model Bouncer {
        param e = 0.8;
        param floor = 0;
        param least_speed = 0;
        state y = floor + 1.25;
        state vy = 0;
        mode Flying {
            der(y) = vy;
            der(vy) = -10;
            when bounce: y <= floor {
                vy = -e * vy;
                if abs(vy) < least_speed { vy = 0; goto Resting; }
            }
        }
        mode Resting {}
    }
}

#[test]
fn bounces_by_an_event_never_fall_through_the_floor() {
    for (e, floor, tolerance) in [0.99, 0.8, 0.5, 0.1, 1e-3]
        .into_iter()
        .flat_map(|e| [(e, 0.0, 1e-10), (e, 3.0, 1e-10), (e, 0.0, 1e-5), (e, -7.0, 1e-13), (e, 0.0, 1e-16)])
    {
        let (simulation, limit) = (
            Simulation::new(&Bouncer { e, floor, least_speed: 0.0 }).tolerance(tolerance),
            0.5 * (1.0 + e) / (1.0 - e),
        );
        assert_near!(
            fails(simulation, 200.0, Cause::Accumulation, &["`bounce`"]),
            limit,
            20.0 * limit * tolerance.max(1e-13).sqrt()
        );
    }
}

#[test]
fn nor_does_a_rebound_that_is_lower_than_the_error_of_locating_its_bounce() {
    for e in (100..200).map(|k| 10f64.powf(-0.02 * f64::from(k))) {
        for (floor, tolerance) in [(0.0, 1e-13), (0.0, 1e-16), (3.0, 1e-8), (-7.0, 1e-8)] {
            let simulation = Simulation::new(&Bouncer { e, floor, least_speed: 0.0 }).tolerance(tolerance);
            assert_near!(
                fails(simulation, 200.0, Cause::Accumulation, &["`bounce`"]),
                0.5 * (1.0 + e) / (1.0 - e),
                1e-3
            );
        }
    }
}

#[test]
fn a_mode_for_rest_is_a_continuation() {
    let end = run(Bouncer { least_speed: 1e-3, ..Bouncer::default() }, 10.0).end();
    assert_eq!((end.mode, end.vy), (BouncerMode::Resting, 0.0));
}

#[test]
fn every_kind_of_accumulation_ends_at_its_limit() {
    routh::model! {
        model Halving {
            param ratio = 0.5;
            state x = 0;
            state next = 1;
            state gap = 1;
            der(x) = 1;
            when reach: x >= next { gap *= ratio; next += gap; }
        }
        model Doubling {
            state x = 0;
            state v = 1;
            der(x) = v;
            when lap: x >= 1 { x = 0; v *= 2; }
        }
        /// One hose for two tanks that together drain faster than it fills.
        model Tanks {
            state level = [1, 1];
            mode First { der(level) = [0.5, -1]; when second_dry: level[1] <= 0 { goto Second; } }
            mode Second { der(level) = [-1, 0.5]; when first_dry: level[0] <= 0 { goto First; } }
        }
    }
    for ratio in [0.05, 0.5, 0.99] {
        let time = fails(Simulation::new(&Halving { ratio }), 500.0, Cause::Accumulation, &["`reach`"]);
        assert_near!(time * (1.0 - ratio), 1.0, 1e-6);
    }
    assert_near!(fails(Simulation::new(&Doubling {}), 5.0, Cause::Accumulation, &["`lap`"]), 2.0, 1e-6);
    assert_near!(
        fails(Simulation::new(&Tanks {}), 5.0, Cause::Accumulation, &["`second_dry` and `first_dry`"]),
        4.0,
        1e-6
    );
}

#[test]
fn events_that_come_ever_faster_but_have_no_limit_go_on() {
    routh::model! {
        model Chirp {
            state x = 0;
            der(x) = exp(t);
            when lap: x >= 1 { x = 0; }
        }
    }
    for tolerance in [1e-5, 1e-10] {
        let laps = times_of(&Simulation::new(&Chirp {}).tolerance(tolerance).run(9.0).unwrap(), "lap");
        assert_eq!(laps.len(), 8102, "e⁹ − 1 is 8102.08");
    }
}

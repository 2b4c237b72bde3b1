//! When the condition of an event turns true: hard cases 26 to 29, and comparisons at their surfaces.

use crate::support::{assert_near, run, story, times_of};
use routh::Simulation;
use std::f64::consts::PI;

#[test]
fn a_guard_that_is_faster_than_the_motion_fires_each_time() {
    routh::model! {
        model Comb {
            coord x = 0;
            start der(x) = 1;
            state count = 0;
            kinetic der(x)^2 / 2;
            on tooth: sin(50 * x) > 0.999 { count += 1; }
        }
    }
    let run = run(Comb {}, 10.0);
    let times = times_of(&run, "tooth");
    assert_eq!((times.len(), run.events().len(), run.end().count), (80, 80, 80.0));
    assert_near!([times[0], times[79]], [0.030_521_424_792_5, 9.957_954_210_14], 1e-10);
}

#[test]
fn one_surface_in_four_spellings_stops_the_run_at_one_time() {
    routh::model! {
        model Drop {
            param spelling = 0;
            coord y = 3;
            kinetic der(y)^2 / 2;
            potential 10 * y;
            for k in 0..4 {
                if spelling == k { when [y, y^3, 1e-200 * y, 1e200 * y][k] <= 0 { stop; } }
            }
        }
    }
    for spelling in 0..4 {
        let run = run(Drop { spelling: f64::from(spelling) }, 2.0);
        assert_near!([run.end().t, run.stopped().unwrap().time], [0.6f64.sqrt(); 2], 1e-10);
    }
}

#[test]
fn an_event_causes_an_event() {
    routh::model! {
        model Relay {
            coord x = 0;
            start der(x) = 1;
            kinetic der(x)^2 / 2;
            on turn: x >= 2 { der(x) = -der(x) / 2; }
            on jump: x >= 1 { x = 3; }
        }
    }
    let run = run(Relay {}, 2.0);
    assert_eq!(story(&run), ["jump", "turn"]);
    assert_near!([run.events()[0].time, run.events()[1].time, run.end().x], [1.0, 1.0, 2.5], 1e-12);
    assert_near!(run.energy().switched, 0.125 - 0.5, 1e-15);
}

#[test]
fn an_event_moves_a_guard() {
    routh::model! {
        model Ratchet {
            coord x = 0;
            start der(x) = 2;
            state k = 0;
            kinetic der(x)^2 / 2;
            potential x^2 / 2;
            on up: x >= k + 0.5 { k += 1; }
            on down: x <= k - 0.75 { k -= 1; }
        }
    }
    let run = run(Ratchet {}, 3.1);
    assert_near!(times_of(&run, "up"), [0.252_680_255_142, 0.848_062_078_981], 1e-10);
    assert_near!(times_of(&run, "down"), [2.466_461_120_65, 3.016_264_822_42], 1e-10);
}

routh::model! {
    model Toss {
        param g = 10;
        param has_floor = false;
        coord y = 0;
        kinetic der(y)^2 / 2;
        potential g * y;
        if has_floor { impact floor: y >= 0 { restitution: 0.5 } }
        when at_most: y <= 0 {}
        when under: y < 0 {}
        on apex: der(y) <= 0 {}
    }
}

fn toss(model: Toss, speed: f64, until: f64) -> routh::Run<Toss> {
    let mut s = model.start();
    s.der.y = speed;
    Simulation::new(&model).start(s).run(until).unwrap()
}

#[test]
fn a_comparison_on_its_surface_has_the_value_that_it_takes_just_afterwards() {
    let up = toss(Toss::default(), 3.0, 1.0);
    assert_eq!(story(&up), ["apex", "at_most", "under"]);
    assert_near!(times_of(&up, "at_most"), [0.6], 1e-12);
    assert_near!(times_of(&toss(Toss::default(), -3.0, 1.0), "under"), [0.0], 0.0);
    // At rest, the acceleration decides, and with none the two sides are equal.
    assert_eq!(story(&toss(Toss::default(), 0.0, 1.0)), ["at_most", "under"]);
    assert_eq!(story(&toss(Toss { g: -10.0, has_floor: false }, 0.0, 1.0)), [""; 0]);
    assert_eq!(story(&toss(Toss { g: 0.0, has_floor: false }, 0.0, 1.0)), ["at_most"]);
}

#[test]
fn what_rests_on_a_floor_is_not_about_to_fall() {
    assert_eq!(story(&toss(Toss { g: 10.0, has_floor: true }, 0.0, 1.0)), ["at_most"]);
}

#[test]
fn conditions_are_read_before_impacts_resolve_and_events_run_after() {
    let run = toss(Toss { g: 10.0, has_floor: true }, 3.0, 0.7);
    assert_eq!(story(&run), ["apex", "floor", "at_most", "under"]);
    assert_near!(run.events()[2].before.der.y, 1.5, 1e-12);
}

#[test]
fn watching_a_ball_settle_changes_nothing() {
    for tolerance in [1e-4, 1e-7, 1e-10, 1e-13] {
        let model = Toss { g: 10.0, has_floor: true };
        let run = Simulation::new(&model)
            .start(TossState { y: 1.25, ..model.start() })
            .tolerance(tolerance)
            .run(3.0)
            .unwrap();
        assert_near!([run.end().y, run.end().der.y], [0.0; 2], tolerance);
        let (bounces, apexes) = (run.impacts().count(), times_of(&run, "apex").len());
        assert!(bounces > 4 && bounces.abs_diff(apexes) <= 1, "{bounces} {apexes}");
    }
}

#[test]
fn a_body_sees_comparisons_as_conditions_do() {
    routh::model! {
        model Shuttle {
            state x = 0.1;
            state v = 0.7;
            state lefts = 0;
            state rights = 0;
            state cell = 0;
            der(x) = v;
            when abs(x) >= 0.3 {
                if x >= 0.3 { rights += 1; } else if x <= -0.3 { lefts += 1; }
                v = -v;
            }
            when floor(t / 0.7) > cell { cell = floor(t / 0.7); }
        }
    }
    // The turns are at t = 2/7 + 6k/7.
    let end = run(Shuttle {}, 600.0).end();
    assert_eq!([end.rights, end.lefts, end.cell], [350.0, 350.0, 857.0]);
}

#[test]
fn a_guard_with_a_jump_in_it_fires_at_the_jump() {
    routh::model! {
        model Strobe {
            state x = 0.5;
            der(x) = 1;
            on wrap: rem(x, 2) < 0.25 {}
            on crest: sin(t) > 0.5 && cos(t) < 0 {}
        }
    }
    let run = run(Strobe {}, 8.0);
    assert_near!(times_of(&run, "wrap"), [1.5, 3.5, 5.5, 7.5], 1e-12);
    assert_near!(times_of(&run, "crest"), [0.5 * PI, 2.5 * PI], 1e-10);
    assert_eq!(run.events().len(), 6, "the steps within a condition are no events");
}

#[test]
fn a_brief_condition_within_a_long_step_is_seen() {
    routh::model! {
        model Flyby {
            state x = -1000;
            der(x) = 500;
            on close: norm([x, 0.0006]) < 0.001 {}
        }
    }
    assert_near!(times_of(&run(Flyby {}, 100.0), "close"), [2.0 - 0.0008 / 500.0], 1e-12);
}

#[test]
fn what_only_creeps_towards_a_threshold_never_crosses_it_however_often_it_is_looked_at() {
    routh::model! {
        model Decay {
            param period = 1;
            param rate = 1;
            state x = 1;
            state looks = 0;
            der(x) = -rate * x;
            every period { looks += 1; }
            when looks < 0 {}
            when zero: x <= 0 { stop; }
        }
    }
    for (period, rate) in [(0.01, 1.0), (0.7, 1.0), (0.01, 7.0), (0.1, 0.5)] {
        assert_eq!(run(Decay { period, rate }, 60.0 / rate).stopped().map(|event| event.time), None, "{period} {rate}");
    }
}

#[test]
fn a_condition_that_turns_true_at_the_very_end_fires() {
    routh::model! {
        model Alarm {
            when ring: t >= 0.3 {}
        }
    }
    assert_eq!(story(&run(Alarm {}, 0.3)), ["ring"]);
    assert_eq!(story(&run(Alarm {}, 0.299_999)), [""; 0]);
}

#[test]
fn a_value_that_is_put_on_a_switch_has_the_value_there() {
    routh::model! {
        model Valve {
            state level = 1;
            state drained = 0;
            der(level) = 0;
            if level > 0 { der(drained) = 1; }
            when t >= 1 { level = 0; }
        }
    }
    assert_near!(run(Valve {}, 3.0).end().drained, 1.0, 1e-12);
}

#[test]
fn a_crossing_just_beside_a_tick_or_another_crossing_fires_once() {
    routh::model! {
        model Near {
            param lead = 0;
            state x = 0;
            state count = 0;
            der(x) = 1;
            every 1 { count += 1; }
            when other: x >= 2 {}
            on at_tick: x >= 1 + lead && count > 0 {}
            on at_other: x >= 2 + lead {}
            on at_start: x + 1 < 1 + lead {}
        }
    }
    for lead in (20..64).flat_map(|power| [1.0, -1.0].map(|sign| sign * 0.5f64.powi(power))) {
        let mut names = story(&run(Near { lead }, 2.5)).into_iter().map(String::from).collect::<Vec<_>>();
        names.sort_unstable();
        assert_eq!(names, ["at_other", "at_tick", "other"], "{lead:e}");
    }
}

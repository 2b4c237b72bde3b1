//! `on` and `when`: what makes them fire, in which order, and what their bodies do.

use crate::support::{assert_near, fails, names, run, story, times_of};
use routh::{Cause, EventKind, Simulation};

#[test]
fn when_fires_if_its_condition_holds_already_and_on_does_not() {
    routh::model! {
        model Both {
            state x = 0;
            der(x) = 1;
            on edge: cos(x) > 0 {}
            when level: cos(x) > 0 {}
            if x > 1 {
                on inner_edge: x > 0.5 {}
                when inner_level: x > 0.5 {}
            }
        }
    }
    let (run, again) = (run(Both {}, 7.0), 1.5 * std::f64::consts::PI);
    assert_near!(times_of(&run, "edge"), [again], 1e-10);
    assert_near!(times_of(&run, "level"), [0.0, again], 1e-10);
    assert_near!(times_of(&run, "inner_level"), [1.0], 1e-12);
    assert_eq!(names(&run, EventKind::Event).len(), 4);
}

#[test]
fn events_of_one_instant_run_in_the_order_written_and_then_those_that_they_cause() {
    routh::model! {
        model Cascade {
            state x = 0;
            state flag = false;
            der(x) = 0.1;
            on caused: flag {}
            on first: x >= 0.3 { flag = true; x = 0; }
            on second: t >= 3 {}
            on third: 10 * x >= 3 { flag = false; }
        }
    }
    assert_eq!(story(&run(Cascade {}, 4.0)), ["first", "second", "third", "caused"]);
}

#[test]
fn a_body_runs_in_order() {
    routh::model! {
        model Shuffle {
            state a = 1;
            state b = 2;
            state seen = [0; 7];
            coord q = [3, 4];
            kinetic dot(der(q), der(q));
            let total = a + b;
            fn twice(x) { let mut y = x; y += x; y }
            on start {
                let before = total;
                a = 10;
                seen[0] = before;
                seen[1] = total;
                seen[2] = pre(total);
                if a > 5 { a = 0; seen[3] = twice(b); } else { seen[3] = -1; }
                let mut sum = 0;
                for value in [b, b] { b += 1; sum += value; }
                seen[4] = sum;
                q = [q[1], q[0]];
                der(q) = 2 * q;
                seen[5] = der(q[0] * q[1]);
                seen[6] = pre(der(q[0]));
            }
        }
    }
    let run = run(Shuffle {}, 0.0);
    assert_eq!(run.end().seen, [3.0, 12.0, 3.0, 4.0, 4.0, 48.0, 0.0]);
    assert_eq!((run.end().a, run.end().b, run.end().q, run.end().der.q), (0.0, 4.0, [4.0, 3.0], [8.0, 6.0]));
    assert_eq!((run.events()[0].before.a, run.events()[0].after), (1.0, run.end()));
}

routh::model! {
    model Counted {
        coord y = 1.25;
        state bounces = 0;
        state speeds = [0, 0];
        state top = 0;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        on impact(floor) { bounces += 1; speeds = [pre(der(y)), der(y)]; }
        if der(y) < -4.5 { on hard: impact(floor) {} }
        impact floor: y >= 0 { restitution: 0.8 }
        on apex: der(y) <= 0 { top = y; }
    }
}

#[test]
fn on_impact_runs_after_the_impact_map_and_pre_is_before_it() {
    let first = run(Counted {}, 1.0);
    assert_eq!(story(&first), ["floor", "impact(floor)", "hard", "apex"]);
    assert_near!([first.end().speeds[0], first.end().speeds[1], first.end().top], [-5.0, 4.0, 0.8], 1e-12);
    let whole = run(Counted {}, 6.0);
    assert_eq!((whole.end().bounces as usize, times_of(&whole, "hard").len()), (whole.impacts().count(), 1));
    routh::assert_energy_balanced!(whole, 1e-9);
}

#[test]
fn on_impact_takes_bodies_and_families() {
    routh::model! {
        model Table {
            state counts = [0; 4];
            for i in 0..2 {
                body ball[i] { mass: 1, shape: disc(0.5) }
                start ball[i].x = 2 * i;
                impact cushion[i]: (2 * i - 1) * ball[i].x <= 4;
            }
            obstacle post { shape: disc(0.5), at: [-2, 0] }
            start der(ball[0].x) = 1;
            collide ball, post;
            on impact(ball[1], ball[0]) { counts[0] += 1; }
            on impact(ball, post) { counts[1] += 1; }
            on impact(ball[0]) { counts[2] += 1; }
            on impact(cushion) { counts[3] += 1; }
        }
    }
    // They meet at t = 1, 5 and 9, the cushion is hit at 3 and the post at 7.
    assert_eq!(run(Table {}, 10.0).end().counts, [3.0, 1.0, 4.0, 1.0]);
}

#[test]
fn an_event_may_cause_an_impact_or_end_a_contact() {
    routh::model! {
        model Dribble {
            coord y = 0;
            kinetic der(y)^2 / 2;
            potential 10 * y;
            impact floor: y >= 0 { restitution: 0.5 }
            when slap: t >= 1 { der(y) = -4; }
        }
    }
    let run = run(Dribble {}, 1.2);
    assert_eq!((story(&run), run.events()[2].kind), (vec!["slap", "floor", "floor"], EventKind::LiftOff));
    assert_near!([run.end().y, run.energy().switched, run.energy().impact_loss], [0.2, 8.0, 6.0], 1e-12);
    routh::assert_energy_balanced!(run, 1e-12);
}

#[test]
fn stop_acts_when_the_body_ends_and_nothing_runs_after_it() {
    routh::model! {
        model Fuse {
            state n = 0;
            when t >= 1 { if n == 0 { stop; } n = 1; }
            when t >= 1 { n = 2; }
        }
    }
    let run = run(Fuse {}, 5.0);
    assert_eq!((run.end().n, run.stopped().unwrap().name(), run.at(1.5)), (1.0, "t >= 1", None));
}

#[test]
fn stop_at_ends_the_run_once_that_instant_is_settled() {
    let until = |name: &str| Simulation::new(&Counted {}).stop_at(name).run(6.0).unwrap();
    let (apex, floor) = (until("apex"), until("floor"));
    assert_near!([apex.end().t, apex.end().top, floor.end().t, floor.end().bounces], [0.9, 0.8, 0.5, 1.0], 1e-12);
    assert_eq!([apex.stopped().unwrap().name(), floor.stopped().unwrap().name()], ["apex", "floor"]);
    assert!(Simulation::new(&Counted {}).stop_at("apex").run(0.7).unwrap().stopped().is_none());
    // From the end of one run, the next goes on to the next such event.
    let next = Simulation::new(&Counted {}).start(apex.end()).stop_at("apex").run(6.0).unwrap();
    assert_near!(next.end().top, 0.512, 1e-12);
    fails(Simulation::new(&Counted {}).stop_at("apx"), 1.0, Cause::InvalidInput, &["did you mean `apex`?"]);
}

routh::model! {
    model Dealt {
        coord x = [0, 0];
        state card = 0;
        kinetic dot(der(x), der(x));
        impact apart: x[1] - x[0] >= 1;
        when blank: card == 0 { stop; }
        on start { x[1] = 2; card = choose([1, 1.5, 2]); }
    }
}

#[test]
fn on_start_sets_the_scene_only_in_a_run_from_zero() {
    let from_zero = run(Dealt {}, 1.0);
    assert_eq!((story(&from_zero), from_zero.end().x[1]), (vec!["start"], 2.0));
    let later = Simulation::new(&Dealt {}).start(DealtState { card: 7.0, ..from_zero.end() }).run(2.0).unwrap();
    assert_eq!((later.events().len(), later.end().card), (0, 7.0));
}

#[test]
fn draws_have_their_distributions_and_the_seed_fixes_them() {
    routh::model! {
        model Casino {
            state drawn = [0; 4];
            fn die() { choose([1, 2, 6]) }
            every 1 { drawn = [random(2, 5), normal(1, 2), die(), die()]; }
        }
    }
    let draws = |seed: u64| -> Vec<[f64; 4]> {
        Simulation::new(&Casino {}).seed(seed).run(39_999.0).unwrap().sample(1.0).map(|s| s.drawn).collect()
    };
    let all = draws(7);
    let mean = |of: &dyn Fn(&[f64; 4]) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
    assert!(all.iter().all(|d| (2.0..5.0).contains(&d[0]) && [1.0, 2.0, 6.0].contains(&d[2])));
    // Each bound is four standard errors or more.
    assert_near!([mean(&|d| d[0]), mean(&|d| (d[0] - 3.5).powi(2))], [3.5, 0.75], 0.02);
    assert_near!([mean(&|d| d[1]), mean(&|d| (d[1] - 1.0).powi(2))], [1.0, 4.0], 0.12);
    assert_near!(mean(&|d| f64::from((d[1] - 1.0).abs() < 2.0)), 0.6827, 0.01);
    assert_near!([mean(&|d| f64::from(d[2] == 6.0)), mean(&|d| f64::from(d[2] == d[3]))], [1.0 / 3.0; 2], 0.01);
    assert!(all == draws(7) && all != draws(8));
}

#[test]
fn the_draws_of_one_event_do_not_depend_on_another() {
    routh::model! {
        model Two {
            param period = 1;
            state a = 0;
            state b = 0;
            every period { a = random(0, 1); }
            every 1 { b = random(0, 1); }
        }
    }
    let [slow, fast] = [1.0, 0.3].map(|period| run(Two { period }, 5.0).end());
    assert!(slow.b == fast.b && slow.a != slow.b);
}

#[test]
fn an_event_that_assigns_nonsense_or_breaks_through_a_surface_fails() {
    routh::model! {
        model Wild {
            param k = 1;
            coord y = 1;
            kinetic der(y)^2;
            impact floor: y >= 0;
            when warp: t >= 1 { y = -y / k; }
            when sqrt(k + 3 - t) > 9 {}
        }
    }
    assert_near!(fails(Simulation::new(&Wild { k: 0.0 }), 2.0, Cause::NotFinite, &["`warp` sets `y`"]), 1.0, 1e-12);
    fails(Simulation::new(&Wild { k: 1.0 }), 2.0, Cause::Overlap, &["`floor`"]);
    assert_near!(fails(Simulation::new(&Wild { k: -1.0 }), 5.0, Cause::NotFinite, &["sqrt(k + 3 - t)"]), 2.0, 1e-9);
}

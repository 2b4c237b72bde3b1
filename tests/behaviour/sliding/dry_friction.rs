//! `abs` in a dissipation.

use crate::support::{assert_near, fails, names, run, times};
use routh::{Cause, EventKind, Simulation, assert_energy_balanced};
use std::f64::consts::PI;

routh::model! {
    model Oscillator {
        param size = 1;
        coord x = 1.05 * size;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        dissipation rub: 0.1 * size * abs(der(x));
        output a = der(der(x));
    }

    model Block {
        param push = 0;
        param ramp = 0;
        coord x = 0;
        kinetic 3 * der(x)^2 / 2;
        dissipation 0.7 * abs(der(x));
        force x: push + ramp * t;
    }

    model Belt {
        coord x = 0;
        start der(x) = 0.5;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        dissipation abs(der(x) - 0.5);
    }

    model Shaken {
        coord x = 0;
        kinetic der(x)^2 / 2;
        dissipation abs(der(x));
        force x: 1.25 * sin(t);
    }

    model Puck {
        coord p = [0, 0];
        start der(p) = [3, 4];
        kinetic dot(der(p), der(p)) / 2;
        dissipation norm(der(p));
    }

    model Spellings {
        coord x = 0;
        kinetic der(x)^2 / 2;
        dissipation abs(3 * der(x)) / 3;
        force x: t - 2 * sign(der(x) + der(x)^3);
        if 1 - exp(der(x)) < 0 { force x: -4; }
    }
}

#[test]
fn an_oscillator_turns_four_times_and_sticks_for_good() {
    for size in [1.0, 1e-9, 1e7] {
        let run = run(Oscillator { size }, 100.0);
        let turns = [1.0, 2.0, 3.0, 4.0, 5.0].map(|k| run.at(k * PI).unwrap().x / size);
        assert_near!(turns, [-0.85, 0.65, -0.45, 0.25, -0.05], 1e-9);
        assert_near!(times(&run, EventKind::Switch), [PI, 2.0 * PI, 3.0 * PI, 4.0 * PI], 1e-9);
        assert_near!(times(&run, EventKind::Stick), [5.0 * PI], 1e-9);
        assert_eq!((names(&run, EventKind::Stick), run.events().len()), (vec!["abs(der(x))"], 5));
        assert_eq!((run.end().x, run.end().der.x), (run.at(16.0).unwrap().x, 0.0));
        assert_near!(
            [1.0, 50.0, 100.0].map(|t| run.outputs_at(t).unwrap().a / size),
            [-0.95 * 1f64.cos(), 0.0, 0.0],
            1e-9
        );
        assert_near!(run.energy().line("rub").unwrap().abs() / (size * size), 0.55, 1e-9);
        assert_energy_balanced!(run, 1e-9);
    }
}

#[test]
fn a_run_goes_on_from_a_state_that_sticks() {
    let model = Oscillator::default();
    let stuck = run(model, 20.0).end();
    let later = Simulation::new(&model).start(stuck).run(1e6).unwrap();
    assert_eq!((later.end().x, later.end().der.x, later.events().len()), (stuck.x, 0.0, 0));
}

#[test]
fn a_block_at_rest_moves_only_above_breakaway() {
    for push in [0.0, 0.3, -0.699_999_9, 0.7] {
        let end = run(Block { push, ramp: 0.0 }, 1000.0).end();
        assert_eq!((end.x, end.der.x), (0.0, 0.0), "{push}");
    }
    for push in [0.700_000_1, -1.0, 50.0] {
        let run = run(Block { push, ramp: 0.0 }, 6.0);
        assert_near!(run.end().x, 6.0 * (push - 0.7 * push.signum()), 1e-11);
        assert!(run.events().is_empty());
    }
}

#[test]
fn a_growing_force_breaks_a_block_away_on_time() {
    for ramp in [0.35, -0.35] {
        let run = run(Block { push: 0.0, ramp }, 5.0);
        assert_near!(times(&run, EventKind::Slip), [2.0], 1e-9);
        assert_eq!((run.at(1.999).unwrap().x, run.events().len()), (0.0, 1));
        assert_near!(run.end().x, ramp * 1.5, 1e-9);
        assert_energy_balanced!(run, 1e-9);
    }
}

#[test]
fn a_belt_carries_a_block_until_the_spring_pulls_it_off() {
    let run = run(Belt {}, 40.0);
    assert_near!(times(&run, EventKind::Slip)[0], 2.0, 1e-9);
    // From then on it just touches the belt's speed once in each period.
    for s in run.sample(0.25) {
        assert_near!(s.x, if s.t < 2.0 { 0.5 * s.t } else { 1.0 + 0.5 * (s.t - 2.0).sin() }, 1e-8);
    }
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_shaken_block_sticks_and_slips_in_each_half_period() {
    let (run, first) = (run(Shaken {}, 20.0 * PI), 0.8f64.asin());
    assert_near!(times(&run, EventKind::Slip), (0..20).map(|k| first + f64::from(k) * PI).collect::<Vec<_>>(), 1e-8);
    let stops = times(&run, EventKind::Stick);
    let speeds = stops.iter().map(|t| t % PI).map(|t| 1.25 * (first.cos() - t.cos()) - (t - first));
    assert_near!(speeds.collect::<Vec<_>>(), [0.0; 20], 1e-9);
    assert_near!(run.end().x, 0.0, 1e-9);
}

#[test]
fn round_friction_slows_a_puck_and_says_how_to_make_it_stick() {
    assert_near!(run(Puck {}, 4.0).end().p, [7.2, 9.6], 1e-9);
    assert_near!(fails(Simulation::new(&Puck {}), 6.0, Cause::Sliding, &["norm(der(p))", "`slip`"]), 5.0, 1e-4);
}

#[test]
fn one_surface_in_three_spellings_adds_up() {
    let run = run(Spellings {}, 9.0);
    assert_near!(times(&run, EventKind::Slip), [7.0; 3], 1e-8);
    assert_near!([run.at(6.9).unwrap().x, run.end().der.x], [0.0, 2.0], 1e-9);
}

#[test]
fn a_block_that_starts_at_breakaway_stays_if_the_force_eases() {
    for side in [1.0, -1.0] {
        let run = run(Block { push: 0.7 * side, ramp: -0.35 * side }, 7.0);
        assert_near!([run.at(3.99).unwrap().x, run.end().x], [0.0, -0.525 * side], 1e-9);
        assert_near!(times(&run, EventKind::Slip), [4.0], 1e-9);
    }
}

#[test]
fn a_block_breaks_away_even_where_the_time_is_coarser_than_the_tolerance() {
    for (periods, tolerance) in [(1e6, 1e-10), (1e3, 1e-13)] {
        let (mut start, first) = (Shaken {}.start(), 0.8f64.asin());
        start.t = periods * 2.0 * PI;
        let late = Simulation::new(&Shaken {}).start(start).tolerance(tolerance).max_steps(100_000);
        let run = late.run(start.t + 20.0 * PI).unwrap();
        let due: Vec<f64> = (0..20).map(|k| start.t + first + f64::from(k) * PI).collect();
        assert_near!(times(&run, EventKind::Slip), due, 1e-7);
    }
}

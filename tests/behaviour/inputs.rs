//! Tables and controllers.

use crate::support::{assert_near, fails, story, times_of};
use routh::{Cause, Simulation};
use std::sync::{Arc, Mutex};

routh::model! {
    model Plant {
        input u = 0;
        input is_open = false;
        state area = 0;
        state open_time = 0;
        state excess = 0;
        der(area) = u;
        der(excess) = max(u - 1, 0);
        if is_open { der(open_time) = 1; }
        on high: u > 1.5 {}
        on opened: is_open {}
    }
}

#[test]
fn numbers_are_joined_by_lines_and_a_repeated_time_is_a_step() {
    let run = Simulation::new(&Plant {})
        .input_table("u", [(1.0, 0.0), (3.0, 2.0), (3.0, -1.0), (4.0, -1.0), (4.0, 4.0)])
        .run(5.0)
        .unwrap();
    assert_near!([0.5, 1.5, 2.999, 3.0, 4.5].map(|t| run.at(t).unwrap().u), [0.0, 0.5, 1.999, -1.0, 4.0], 1e-14);
    assert_near!([run.end().area, run.end().excess], [5.0, 3.5], 1e-12);
    assert_near!(times_of(&run, "high"), [2.5, 4.0], 1e-12);
    assert_near!(run.events().iter().find(|event| event.name() == "high").unwrap().after.u, 1.5, 1e-12);
}

#[test]
fn bools_are_held_and_keep_their_start_value_until_the_first_row() {
    let rows = vec![(1.0, true), (1.5, false), (3.0, true)];
    let run = Simulation::new(&Plant {}).input_table("is_open", &rows).run(4.0).unwrap();
    assert_near!([times_of(&run, "opened"), vec![run.end().open_time]].concat(), [1.0, 3.0, 1.5], 1e-14);
    assert_eq!(story(&Simulation::new(&Plant {}).input_table("is_open", [(0.0, true)]).run(1.0).unwrap()), ["opened"]);
}

#[test]
fn a_run_may_start_within_a_table_and_a_later_table_replaces_an_earlier() {
    let simulation = Simulation::new(&Plant {}).start(PlantState { t: 1.0, ..Plant {}.start() });
    let end = simulation
        .input_table("u", [[0.0, 9.0], [1.5, 9.0]])
        .input_table("u", [[0.0, 0.0], [4.0, 2.0]])
        .run(2.0)
        .unwrap()
        .end();
    assert_near!([end.u, end.area], [1.0, 0.75], 1e-14);
}

#[test]
fn a_ramp_does_work_and_moves_surfaces() {
    routh::model! {
        model Bat {
            input bat = 0;
            input anchor = 0;
            coord x = 1;
            coord z = 0;
            kinetic (der(x)^2 + der(z)^2) / 2;
            potential (z - anchor)^2 / 2;
            impact face: x >= bat;
        }
    }
    let simulation = Simulation::new(&Bat {}).input_table("bat", [(0.0, 0.0), (1.0, 2.0)]);
    let run = simulation.input_table("anchor", [(0.0, 0.0), (2.0, 2.0), (2.0, 0.0)]).run(2.0).unwrap();
    assert_near!([run.end().der.x, run.end().z], [4.0, 2.0 - 2f64.sin()], 1e-10);
    assert_near!(run.energy().switched, 2.0 - 2.0 * 2f64.sin(), 1e-9);
    routh::assert_energy_balanced!(run, 1e-10);
}

#[test]
fn a_bad_table_is_refused_before_the_run() {
    let refused = |name: &str, rows: &[(f64, f64)], words: &str| {
        assert_eq!(fails(Simulation::new(&Plant {}).input_table(name, rows), 1.0, Cause::InvalidInput, &[words]), 0.0);
    };
    refused("is_opne", &[(0.0, 1.0)], "did you mean `is_open`?");
    refused("area", &[(0.0, 1.0)], "unknown input `area`");
    refused("u", &[], "no rows");
    refused("u", &[(1.0, 0.0), (0.5, 0.0)], "(0.5, 0) at index 1, which is earlier");
    refused("u", &[(0.0, f64::NAN)], "not finite");
    refused("is_open", &[(0.0, 0.5)], "true or false");

    routh::model! {
        model Shaken {
            input base = 0;
            coord x = 0;
            kinetic der(base + x)^2 / 2;
        }
    }
    fails(
        Simulation::new(&Shaken {}).input_table("base", [(0.0, 0.0), (1.0, 1.0)]),
        1.0,
        Cause::InvalidInput,
        &["`der(base)`"],
    );
}

#[test]
fn a_controller_is_called_on_its_clock_and_its_command_is_held() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let log = calls.clone();
    let controller = move |s: &mut PlantState| {
        log.lock().unwrap().push(s.t);
        s.u = 1.0 - s.area;
    };
    let run = Simulation::new(&Plant {}).control(0.1, controller).run(0.3).unwrap();
    assert_near!(*calls.lock().unwrap(), [0.0, 0.1, 0.2, 0.3], 1e-16);
    assert_near!([run.end().area, run.at(0.15).unwrap().u], [1.0 - 0.9f64.powi(3), 0.9], 1e-14);
}

#[test]
fn each_run_has_its_own_copy_of_a_controller_which_acts_before_the_models_clocks() {
    routh::model! {
        model Sum {
            input u = 0;
            state total = 0;
            every 1 { total += u; }
        }
    }
    let mut count = 0.0;
    let simulation = Simulation::new(&Sum {}).control(1.0, move |s| {
        count += 1.0;
        s.u = count;
    });
    assert_eq!([3.0, 3.0].map(|until| simulation.run(until).unwrap().end().total), [10.0; 2]);
}

#[test]
fn a_controller_that_goes_wrong_ends_the_run() {
    let simulation = || Simulation::new(&Plant {});
    let time = fails(
        simulation().control(0.5, |s| s.u = (0.7 - s.t).sqrt()),
        2.0,
        Cause::InvalidInput,
        &["controller sets `u` to NaN"],
    );
    assert_eq!(time, 1.0);
    fails(simulation().control(0.5, |s| s.t = 9.0), 2.0, Cause::InvalidInput, &["changes `t`"]);
    fails(simulation().control(-1.0, |_| {}), 2.0, Cause::InvalidInput, &["must be positive"]);
}

//! Many runs at once, and runs that keep no path.

use crate::support::assert_near;
use routh::{Cause, Ensemble, Failure, Method, Model, Run, Simulation};
use routh_models::{ball::Ball, double_pendulum::DoublePendulum};
use std::fmt::Write;

routh::model! {
    model Spring {
        param k = 1;
        param damping = 0;
        param drive = 0;
        coord x = 1;
        require k > 0;
        kinetic der(x)^2 / 2;
        potential k * x^2 / 2;
        dissipation air: damping * der(x)^2 / 2;
        force x: drive * sin(t);
    }
    model Orbit {
        param speed = 1;
        coord p = [1, 0];
        start der(p) = [0, speed];
        kinetic dot(der(p), der(p)) / 2;
        potential -1 / norm(p);
    }
    model Rattle {
        param wall = 0.5;
        coord angle = 0;
        state kick = 0;
        start der(angle) = 1;
        kinetic der(angle)^2 / 2;
        potential -cos(angle);
        force angle: kick;
        impact stop: angle <= wall { restitution: 0.7 }
        every 0.9 { kick = random(-0.2, 0.6); }
    }
}

/// All that a run tells, to the last bit.
fn told<M: Model>(result: Result<Run<M>, Failure<M>>) -> String {
    let (run, mut text) = match result {
        Ok(run) => (run, String::new()),
        Err(failure) => (failure.run().clone(), failure.to_string()),
    };
    let events: Vec<_> = run.events().iter().map(|event| (event.name(), event.time)).collect();
    write!(text, "{run:?} {events:?} {:?} {:?}", run.energy(), run.at(0.7)).unwrap();
    text
}

#[track_caller]
fn runs_as_each_would_alone<M: Model>(case: impl Fn(u32) -> Simulation<M>, until: f64) {
    let alone: Vec<String> = (0..37).map(|k| told(case(k).run(until))).collect();
    for threads in [1, 3] {
        let together: Vec<String> = Ensemble::new((0..37).map(&case)).threads(threads).run(until, told).collect();
        together.iter().zip(&alone).for_each(|(together, alone)| assert_eq!(together, alone));
        assert_eq!(together.len(), alone.len());
    }
}

#[test]
fn each_case_has_its_own_params_and_its_place_in_the_order() {
    let cases = (1..=500).map(|k| Simulation::new(&Spring { k: k.into(), ..Spring::default() }).without_path());
    let ends: Vec<f64> = Ensemble::new(cases).run(2.0, |run| run.unwrap().end().x).collect();
    assert_near!(ends, (1..=500).map(|k| (2.0 * f64::from(k).sqrt()).cos()).collect::<Vec<_>>(), 1e-8);
    assert_eq!(Ensemble::new(std::iter::empty::<Simulation<Spring>>()).run(1.0, told).count(), 0);
}

#[test]
fn chaotic_runs_are_the_same_in_lanes_as_alone() {
    let model = DoublePendulum::default();
    let mut start = model.start();
    let swung = |k: u32| {
        let mut start = start;
        // One angle is too large for the vector sines.
        start.q[0] = if k == 5 { 3e7 } else { 2.0 + 0.01 * f64::from(k) };
        Simulation::new(&model).start(start).without_path()
    };
    runs_as_each_would_alone(swung, 6.0);
    start.t = 1.0;
    runs_as_each_would_alone(|k| Simulation::new(&model).start(start).tolerance(0.5f64.powi(10 + k as i32)), 2.0);
}

#[test]
fn so_are_their_ledgers_and_runs_of_mixed_settings() {
    let driven = |k: u32| {
        let own = Simulation::new(&Spring { k: 1.0 + f64::from(k), damping: 0.1, drive: f64::from(k % 3) });
        match k % 7 {
            0 => own,
            1 => own.without_path().tolerance(1e-6),
            2 => own.without_path().method(Method::RungeKutta),
            3 => own.without_path().max_steps(5),
            4 => own.without_path().control(3.0, |s| s.x = 1.0),
            _ => own.without_path(),
        }
    };
    runs_as_each_would_alone(driven, 20.0);
    runs_as_each_would_alone(|k| Simulation::new(&Orbit { speed: 0.04 * f64::from(k) }).without_path(), 5.0);
}

#[test]
fn so_are_lanes_that_meet_events() {
    runs_as_each_would_alone(|k| Simulation::new(&Rattle { wall: 0.04 * f64::from(k) }).seed(k.into()), 8.0);
}

#[test]
fn a_failure_is_one_result_among_the_others() {
    let cases = [1.0, -1.0, 4.0, f64::NAN].map(|k| Simulation::new(&Spring { k, ..Spring::default() }));
    let causes: Vec<_> = Ensemble::new(cases).run(1.0, |run| run.err().map(|failure| failure.cause())).collect();
    assert_eq!(causes, [None, Some(Cause::Requirement), None, Some(Cause::InvalidInput)]);
}

#[test]
fn endless_cases_are_drawn_only_as_they_are_read() {
    let cases = (1..).map(|k: u32| Simulation::new(&Spring { k: k.into(), ..Spring::default() }));
    let first = Ensemble::new(cases).run(1.0, |run| run.unwrap().end().x).position(|x| x < -0.99);
    assert_eq!(first, Some(9));
}

#[test]
fn a_run_without_a_path_has_the_same_end_events_and_ledger() {
    let simulation = Simulation::new(&Ball::default());
    let (whole, bare) = (simulation.run(20.0).unwrap(), simulation.without_path().run(20.0).unwrap());
    let times = |run: &Run<Ball>| run.events().iter().map(|event| event.time).collect::<Vec<_>>();
    assert_eq!((bare.end(), bare.steps(), times(&bare)), (whole.end(), whole.steps(), times(&whole)));
    assert_eq!(format!("{:?}", bare.energy()), format!("{:?}", whole.energy()));
    assert_eq!((bare.at(1.0), bare.at(20.0)), (None, Some(whole.end())));
    assert!(bare.outputs_at(1.0).is_none() && bare.outputs_at(20.0) == whole.outputs_at(20.0));
}

#[test]
fn its_memory_does_not_grow_with_its_length() {
    let simulation = Simulation::new(&Spring::default()).without_path();
    let peak = |until: f64| allocation_counter::measure(|| _ = simulation.run(until).unwrap()).bytes_max;
    peak(1.0);
    assert_eq!(peak(5000.0), peak(50.0));
}

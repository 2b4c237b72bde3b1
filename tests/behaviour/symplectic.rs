//! The symplectic method with a fixed step.

use crate::support::{assert_near, fails, times};
use routh::nalgebra::{Matrix4, Vector2, Vector4};
use routh::{Cause, EventKind, Method, Model, Simulation, assert_conserved, assert_energy_balanced};

routh::model! {
    model Double {
        param g = 9.81;
        coord q = [1, 0.5];
        let upper = [sin(q[0]), -cos(q[0])];
        let lower = upper + 0.98 * [sin(q[1]), -cos(q[1])];
        kinetic dot(der(upper), der(upper)) / 2 + 1.1 * dot(der(lower), der(lower)) / 2;
        potential g * (upper[1] + 1.1 * lower[1]);
    }

    /// Every kind of term: a momentum that is not linear, a flowing state, time, a force and two dissipations.
    model Everything {
        coord x = [0.3, -0.2];
        state heat = 0.5;
        kinetic -4 * sqrt(1 - der(x[0])^2 / 9) + (1 + heat^2 + x[0]^2) * der(x[1])^2 / 2;
        potential (2 + sin(t)) * dot(x, x) / 2 + x[0] * der(x[1]);
        dissipation air: 0.1 * der(x[0])^2;
        dissipation 0.05 * der(x[1])^4;
        force x[1] - x[0]: cos(2 * t);
        der(heat) = der(x[0])^2 - heat;
    }

    model Ball {
        param e = 0.5;
        input lift = 0;
        coord y = 1.25;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        force y: lift;
        impact floor: y >= 0 { restitution: e }
    }

    /// A spring that is four times as hard on one side.
    model Lopsided {
        param k = 1;
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential k * (if x > 0 { 1 } else { 4 }) * x^2 / 2;
    }

    /// Symmetry keeps the middle mass still, but for rounding.
    model Symmetric {
        coord x = [-0.7, 0.1, 0.9];
        kinetic dot(der(x), der(x)) / 2;
        potential (x[1] - x[0] - 1)^2 + (x[2] - x[1] - 1)^2;
    }

    model Rod {
        coord p = [1, 0];
        kinetic dot(der(p), der(p)) / 2;
        constraint rod: dot(p, p) == 1;
    }

    model Gyroscope {
        coord q = [0; 3];
        start der(q) = [1, 0, 98.1];
        let axle = rotation_z(q[0]) * rotation_y(q[1]) * translation([0.1, 0, 0]);
        body wheel { mass: 1, inertia: [0.01, 0.005, 0.005], at: axle * rotation_x(q[2]) }
        gravity [0, 0, -9.81];
    }

    model Tumbling {
        body brick { mass: 1, inertia: [2, 3, 4] }
    }

    /// Long enough to be solved link by link.
    model Chain {
        coord q = [0.1; 12];
        let mut joint = translation([0, 0]);
        for i in 0..12 {
            joint *= rotation(q[i]);
            body link[i] { mass: 1, shape: rectangle(1, 0.1), at: joint * translation([0.5, 0]) }
            joint *= translation([1, 0]);
            dissipation der(q[i])^2;
        }
        gravity [0, -10];
    }

    model Edge {
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential x + x^1.5;
    }
}

fn symplectic<M: Model>(model: M, step: f64) -> Simulation<M> {
    Simulation::new(&model).method(Method::Symplectic { step })
}

/// The largest error of the energy in each tenth of so many steps.
fn energy_errors(q: [f64; 2], step: f64, steps: usize) -> [f64; 10] {
    let model = Double::default();
    let start = DoubleState { q, ..model.start() };
    let (mut live, energy) = (symplectic(model, step).start(start).live().unwrap(), model.energy(&start).total());
    [(); 10].map(|()| {
        (0..steps / 100).fold(0.0, |largest: f64, _| {
            live.advance(10.0 * step).unwrap();
            largest.max((model.energy(&live.state()).total() - energy).abs())
        })
    })
}

/// A regular orbit shows its largest error in the first tenth, and a chaotic one in the first three. A drift would make the
/// last over three times that, and a random walk at least 1.8 times.
fn check_bounded(steps: usize) {
    let orbits = [([1.0, 0.5], 0.02, 1e-5, 1), ([1.0, 0.5], 0.002, 1e-9, 1), ([2.5, 2.0], 0.005, 1e-3, 3)];
    for (q, step, bound, tenths) in orbits {
        let errors = energy_errors(q, step, steps);
        println!("from {q:?} by {step}: {errors:?}");
        let early = errors[..tenths].iter().copied().fold(0.0, f64::max);
        assert!(errors.iter().all(|&error| error < bound && error < 1.5 * early), "{errors:?}");
    }
}

#[test]
fn the_energy_error_of_a_double_pendulum_stays_bounded() {
    check_bounded(100_000);
}

#[test]
#[ignore = "takes half a minute in release"]
fn it_stays_bounded_over_ten_million_steps() {
    check_bounded(10_000_000);
}

#[test]
#[ignore = "takes some seconds in release"]
fn the_default_limit_allows_for_every_fixed_step() {
    let run = symplectic(Double::default(), 0.01).without_path().run(1.1e5).unwrap();
    assert_eq!(run.steps(), 11_000_000);
    assert_energy_balanced!(run, 1e-7);
}

#[test]
fn a_step_keeps_the_symplectic_form_of_positions_and_momenta() {
    let (model, step) = (Double::default(), 0.1);
    let map = |z: Vector4<f64>| {
        let mut start = DoubleState { q: [z[0], z[1]], ..model.start() };
        start.der.q = (model.mass_matrix(&start).try_inverse().unwrap() * Vector2::new(z[2], z[3])).into();
        let run = symplectic(model, step).start(start).run(step).unwrap();
        let (end, p) = (run.end(), model.mass_matrix(&run.end()) * Vector2::from(run.end().der.q));
        // The step is so long that it is far from the exact flow, which is symplectic too.
        assert!(run.steps() == 1 && run.energy().residual.abs() > 1e-4, "{}", run.energy().residual);
        Vector4::new(end.q[0], end.q[1], p[0], p[1])
    };
    let (z, nudge) = (Vector4::new(1.0, -0.5, 3.0, -2.0), |i: usize| Vector4::ith(i, 1e-5));
    let slopes = Matrix4::from_columns(&[0, 1, 2, 3].map(|i| (map(z + nudge(i)) - map(z - nudge(i))) / 2e-5));
    let form = Matrix4::from_fn(|i, j| f64::from(j == i + 2) - f64::from(i == j + 2));
    assert_near!(slopes.transpose() * form * slopes, form, 1e-8);
}

#[test]
fn a_symmetry_keeps_its_momentum_to_rounding() {
    let model = Double { g: 0.0 };
    let mut start = model.start();
    start.der.q = [1.0, -3.0];
    let run = symplectic(model, 0.05).start(start).run(100.0).unwrap();
    assert_conserved!(run, |s| (model.mass_matrix(s) * Vector2::from(s.der.q)).sum(), 1e-12);
}

#[test]
fn the_ends_the_path_and_the_ledger_are_of_order_four() {
    let exact = Simulation::new(&Everything::default()).tolerance(1e-14).run(4.0).unwrap();
    let errors = |step: f64| {
        let run = symplectic(Everything::default(), step).run(4.0).unwrap();
        assert_eq!(run.steps() as f64, (4.0 / step).round());
        let miss = |s: EverythingState| {
            let true_state = exact.at(s.t).unwrap();
            (s.x[0] - true_state.x[0]).abs()
                + (s.der.x[1] - true_state.der.x[1]).abs()
                + (s.heat - true_state.heat).abs()
        };
        let (own, true_ledger) = (run.energy(), exact.energy());
        let ledger = (own.work - true_ledger.work).abs() + (own.dissipated - true_ledger.dissipated).abs();
        [miss(run.end()), run.sample(0.003).map(miss).fold(0.0, f64::max), ledger]
    };
    let (coarse, fine) = (errors(0.04), errors(0.02));
    assert_near!([0, 1, 2].map(|i| (coarse[i] / fine[i]).log2()), [4.0; 3], 0.1);
}

/// A level axle precesses at m·g·l / (I·ω), which is 1.
#[test]
fn a_gyroscope_precesses_steadily() {
    assert_near!(symplectic(Gyroscope::default(), 0.002).run(3.0).unwrap().end().q, [3.0, 0.0, 294.3], 1e-9);
}

#[test]
fn a_damped_chain_moves_as_it_does_under_the_other_methods() {
    let end = |method: Method| Simulation::new(&Chain::default()).method(method).run(0.2).unwrap().end().q;
    assert_near!(end(Method::Symplectic { step: 0.002 }), end(Method::RungeKutta), 1e-9);
    assert_near!(end(Method::Implicit), end(Method::RungeKutta), 1e-10);
}

#[test]
fn impacts_are_located_inside_the_steps() {
    let steps = |step: f64| {
        let run = symplectic(Ball { e: 1.0 }, step).run(30.0).unwrap();
        assert_near!(times(&run, EventKind::Impact), (0..30).map(|k| 0.5 + f64::from(k)).collect::<Vec<_>>(), 1e-9);
        run.steps()
    };
    // Each impact cuts one step in two. With the second length, each is within rounding of a step's end.
    assert_eq!(steps(0.032), 938 + 30);
    assert!((1200..=1260).contains(&steps(0.025)));
}

#[test]
fn switches_are_located_to_the_order_of_the_method() {
    let run = symplectic(Lopsided::default(), 0.01).run(7.0).unwrap();
    assert_near!(times(&run, EventKind::Switch), [0.5, 1.0, 2.0].map(|k| k * std::f64::consts::PI), 2e-9);
    assert_energy_balanced!(run, 1e-8);
}

#[test]
fn a_lasting_contact_is_held_and_left_again() {
    let run = symplectic(Ball::default(), 0.01).input_table("lift", [(2.0, 0.0), (4.0, 20.0)]).run(4.0).unwrap();
    assert_near!(run.reaction_at(2.5, "floor").unwrap(), 5.0, 1e-9);
    assert_near!(times(&run, EventKind::LiftOff), [3.0], 1e-8);
    assert_near!(run.end().y, 10.0 / 6.0, 1e-9);
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_variable_that_is_all_rounding_stops_no_step() {
    let run = symplectic(Symmetric::default(), 0.01).run(10.0).unwrap();
    assert_near!(run.end().x[..2].to_vec(), [-0.9 + 0.2 * (10.0 * 2f64.sqrt()).cos(), 0.1], 1e-9);
}

#[test]
fn a_real_time_loop_takes_the_steps_of_a_whole_run_and_allocates_nothing() {
    let simulation = symplectic(Double::default(), 1.0 / 120.0);
    let mut live = simulation.live().unwrap().clone();
    let counts = allocation_counter::measure(|| (0..600).for_each(|_| drop(live.advance(1.0 / 60.0).unwrap())));
    assert_eq!(counts.count_total, 0);
    assert_near!(live.state().q, simulation.run(10.0).unwrap().end().q, 1e-12);
    let mut twin = live.clone();
    assert_eq!(twin.advance(0.123).unwrap(), live.advance(0.123).unwrap());
    assert_eq!(twin.state(), live.state());
}

#[test]
fn an_edit_and_a_controller_take_effect_at_once() {
    let mut live = symplectic(Ball::default(), 0.1).control(0.25, |s| s.lift = 10.0 + s.t).live().unwrap();
    live.advance(0.2).unwrap();
    live.edit(|s| s.der.y = 1.0).unwrap();
    live.advance(0.55).unwrap();
    assert_near!(live.state().der.y, 1.0 + 0.25 * (0.25 + 0.5), 1e-14);
}

#[test]
fn a_bad_step_is_refused() {
    for step in [0.0, -0.1, f64::NAN, f64::INFINITY] {
        fails(symplectic(Double::default(), step), 1.0, Cause::InvalidInput, &["step", "positive and finite"]);
        assert!(symplectic(Double::default(), step).live().is_err());
    }
    fails(symplectic(Double::default(), 1e-20).without_path(), 1.0, Cause::InvalidInput, &["rounding"]);
    fails(symplectic(Double::default(), 1e-9), 1.0, Cause::InvalidInput, &["GiB", "`without_path`"]);
    fails(symplectic(Double::default(), 1e-9).max_steps(50), 1.0, Cause::StepLimit, &["50 steps"]);
    fails(symplectic(Double::default(), 1e-9).without_path(), 10.0, Cause::InvalidInput, &["over a billion"]);
    let mut live = symplectic(Double::default(), 1e-9).live().unwrap();
    assert!(live.advance(10.0).unwrap_err().to_string().contains("over a billion") && live.advance(1e-8).is_ok());
    let mut live = symplectic(Double::default(), 1e-300).live().unwrap();
    assert!(live.advance(1.0).unwrap_err().to_string().contains("rounding"));
}

#[test]
fn a_step_that_is_too_long_fails() {
    for step in [1.0, 30.0, 1e6] {
        fails(symplectic(Double::default(), step), 1e7, Cause::StepTooLong, &["too long", "shorter"]);
        fails(symplectic(Lopsided { k: 1e8 }, step), 1e7, Cause::StepTooLong, &["implicit"]);
    }
}

#[test]
fn what_it_cannot_do_is_named() {
    fails(symplectic(Rod::default(), 0.01), 1.0, Cause::InvalidInput, &["constraints", "`rod`"]);
    fails(symplectic(Tumbling::default(), 0.01), 1.0, Cause::InvalidInput, &["a free body in space", "brick"]);
    let time = fails(symplectic(Edge::default(), 0.01), 5.0, Cause::NotFinite, &["x^1.5"]);
    assert_near!(time, Simulation::new(&Edge::default()).run(5.0).unwrap_err().time(), 1e-6);
}

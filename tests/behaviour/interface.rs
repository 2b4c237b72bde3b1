//! What a model generates, and what a run offers.

use crate::support::{assert_near, run};
use routh::approx::{assert_relative_eq, assert_relative_ne, assert_ulps_eq};
use routh::nalgebra::{Matrix2, Vector2};
use routh::{Event, Failure, Run, Simulation};
use routh_models::angry_birds_space::{self, AngryBirdsSpace};
use routh_models::ball::{Ball, BallState};

routh::model! {
    model CartPole {
        param cart = 2;
        param bob = 0.5;
        param l = 0.8;
        input push = 1.5;
        coord x = 0.1;
        coord angle = 0.4;
        state heat = 0;
        start der(angle) = 2;
        output tip = [x + l * sin(angle), l * cos(angle)];
        output is_upright = abs(angle) < 0.5;
        output lurch = der(der(x));
        kinetic cart * der(x)^2 / 2 + bob * norm(der(tip))^2 / 2;
        potential 10 * bob * tip[1];
        force x: push;
        der(heat) = push^2;
        impact left: x >= -1;
        impact right: x <= 3 { restitution: 0.5 }
    }
}

#[test]
fn the_methods_give_the_textbook_cart_and_pole() {
    let (model, mut s) = (CartPole::default(), CartPole::default().start());
    let (sin, cos) = 0.4f64.sin_cos();
    let (mass, passive) = (Matrix2::new(2.5, 0.4 * cos, 0.4 * cos, 0.32), Vector2::new(1.6 * sin, 4.0 * sin));
    let accelerations = mass.try_inverse().unwrap() * (passive + Vector2::new(1.5, 0.0));
    assert_near!(model.mass_matrix(&s), mass, 1e-15);
    assert_near!(model.accelerations(&s), accelerations, 1e-14);
    assert_near!(model.inverse_dynamics(&s, &Vector2::zeros()), -passive, 1e-15);
    assert_near!(model.rates(&s), [0.0, 2.0, accelerations[0], accelerations[1], 2.25], 1e-14);
    assert_near!(model.surfaces(&s), [1.1, 2.9], 1e-15);
    let (energy, outputs) = (model.energy(&s), model.outputs(&s));
    assert_near!([energy.kinetic, energy.potential, energy.total()], [0.64, 4.0 * cos, 0.64 + 4.0 * cos], 1e-15);
    assert_near!([outputs.tip[1], outputs.lurch], [0.8 * cos, accelerations[0]], 1e-14);
    assert!(outputs.is_upright);

    s.der.x = 4.0;
    assert_near!(model.impact("right", &s).unwrap().der.x, -2.0, 1e-14);
    assert_eq!(model.impact("left", &s), Ok(s));
    assert_eq!(model.impact("rihgt", &s).unwrap_err().to_string(), "unknown surface `rihgt`; did you mean `right`?");
}

#[test]
fn a_prepared_model_has_the_same_methods_and_none_allocates() {
    let (model, s) = (CartPole::default(), CartPole::default().start());
    // The first call picks the instructions, which reads the environment.
    let a = model.accelerations(&s);
    macro_rules! each_method {
        ($model:expr) => {{
            let dynamics =
                ($model.accelerations(&s), $model.mass_matrix(&s), $model.inverse_dynamics(&s, &a), $model.rates(&s));
            (
                $model.start(),
                dynamics,
                $model.surfaces(&s),
                $model.energy(&s),
                $model.outputs(&s),
                $model.impact("left", &s),
                $model.impact("?", &s),
            )
        }};
    }
    let counts = allocation_counter::measure(|| assert!(each_method!(model) == each_method!(model.prepare())));
    assert_eq!(counts.count_total, 0);
}

#[test]
fn a_longer_run_allocates_only_as_its_record_doubles() {
    let start = angry_birds_space::scenarios()[0].run().unwrap().at(0.0).unwrap();
    let count = |until: f64| {
        let mut steps = 0;
        let counts = allocation_counter::measure(|| {
            steps = Simulation::new(&AngryBirdsSpace::default()).start(start).run(until).unwrap().steps()
        });
        (steps, counts.count_total)
    };
    let (short, long) = (count(20.0), count(200.0));
    assert!(long.0 > short.0 + 2000 && long.1 < short.1 + 30, "{short:?} {long:?}");
}

#[test]
fn states_compare_approximately() {
    let s = CartPole::default().start();
    let near = CartPoleState { heat: 1e-12, ..s };
    assert_ulps_eq!(s, s);
    assert_relative_eq!(s, near, epsilon = 1e-11);
    assert_relative_ne!(s, near);
    assert_relative_ne!(s, CartPoleState { t: 1.0, ..s });
}

#[test]
fn a_run_can_be_read_at_any_time_within_it() {
    let ball = Ball::default();
    let run = Simulation::new(&ball).start(BallState { t: 5.0, ..ball.start() }).run(5.7).unwrap();
    assert_near!(run.at(5.25).unwrap().der.y, -9.81 / 4.0, 1e-13);
    assert!([4.999, 5.701, f64::NAN].iter().all(|&t| run.at(t).is_none()));
    assert_eq!(run.at(5.7), Some(run.end()));
    let (impact, times) = (&run.events()[0], run.sample(0.1).map(|s| s.t).collect::<Vec<_>>());
    assert_eq!(run.at(impact.time), Some(impact.after));
    assert_near!(times, [5.0, 5.1, 5.2, 5.3, 5.4, 5.5, 5.6, 5.7], 1e-15);
}

#[test]
fn results_own_their_data_and_repeat_exactly() {
    fn is_shareable<T: Send + Sync + Clone + 'static>() {}
    is_shareable::<(Run<Ball>, Event<Ball>, Failure<Ball>, routh::Error)>();
    let elsewhere = std::thread::spawn(|| run(CartPole::default(), 20.0)).join().unwrap();
    assert!(elsewhere.impacts().count() > 1);
    assert_eq!(elsewhere.events(), run(CartPole::default(), 20.0).events());
}

//! What cannot run says why, in the model's own names.

use crate::support::assert_near;
use routh::{Cause, Failure, Model, Simulation};
use routh_models::angry_birds_space::AngryBirdsSpace;
use routh_models::ball::{Ball, BallState};

routh::model! {
    model Plunge {
        coord r = 1;
        kinetic der(r)^2 / 2;
        potential -1 / r;
    }

    model Pole {
        coord x = 0;
        kinetic der(x)^2 / 2;
        force x: tan(t);
    }

    model OffTheEdge {
        coord x = 1;
        start der(x) = -2;
        kinetic der(x)^2 / 2;
        potential x^1.5;
    }

    model Crusher {
        coord x = 0.5;
        kinetic der(x)^2 / 2;
        impact floor: x >= 0 { restitution: 0 }
        impact press: x <= 1 - t { restitution: 0 }
    }

    model Bouncy {
        param e = 0.5;
        coord y = 1;
        kinetic der(y)^2 / 2;
        potential y;
        impact floor: y >= 0 { restitution: e * t }
    }

    model Kite {
        param dent = 0.5;
        body kite { mass: 1, shape: polygon([[0, 1], [-1, 0], [0, -dent], [1, 0]]) }
    }
}

#[track_caller]
fn fails<M: Model>(simulation: Simulation<M>, until: f64, cause: Cause, words: &str) -> Failure<M> {
    let failure = simulation.run(until).unwrap_err();
    assert!(failure.cause() == cause && failure.to_string().contains(words), "{:?}: {failure}", failure.cause());
    assert_eq!(format!("{failure:?}"), failure.to_string());
    failure
}

#[test]
fn bad_params_are_refused() {
    let birds = |edit: fn(&mut AngryBirdsSpace)| {
        let mut model = AngryBirdsSpace::default();
        edit(&mut model);
        Simulation::new(&model)
    };
    let failure = fails(birds(|model| model.alpha = 0.2), 1.0, Cause::Requirement, "");
    assert_eq!(
        failure.to_string(),
        "`AngryBirdsSpace` cannot start at t = 0: `require alpha >= 0.5 && alpha <= 1` does not hold (alpha = 0.2)"
    );
    fails(birds(|model| model.mass = 0.0), 1.0, Cause::Requirement, "the mass of `bird` must be positive (mass = 0)");
    fails(
        birds(|model| model.side = -1.0),
        1.0,
        Cause::Requirement,
        "the size of a square must be positive (side = -1)",
    );
    fails(birds(|model| model.k[1] = f64::NAN), 1.0, Cause::InvalidInput, "`k[1]` is NaN");
    fails(
        Simulation::new(&Ball { e: 1.1, ..Ball::default() }),
        1.0,
        Cause::Requirement,
        "the restitution of `floor` must be from 0 to 1 (e = 1.1)",
    );
    fails(Simulation::new(&Kite { dent: -0.5 }), 1.0, Cause::Requirement, "a polygon must be convex");
    assert!(Simulation::new(&Kite::default()).run(1.0).is_ok());
}

#[test]
fn bad_starts_are_refused() {
    let (birds, ball) = (AngryBirdsSpace::default(), Ball::default());
    for (x, y, words) in [
        (1.0, 0.5, "`bird` and `planet1` overlap"),
        (7.6, 0.4, "`bird` and `pig1` overlap"),
        (0.0, 0.0, "`bird` and `planet1` overlap"),
    ] {
        let mut s = birds.start();
        (s.bird.x, s.bird.y) = (x, y);
        fails(Simulation::new(&birds).start(s), 1.0, Cause::Overlap, words);
    }
    fails(
        Simulation::new(&ball).start(BallState { y: -0.1, ..ball.start() }),
        1.0,
        Cause::Overlap,
        "beyond the surface `floor` by 0.1",
    );
    fails(
        Simulation::new(&ball).start(BallState { y: f64::INFINITY, ..ball.start() }),
        1.0,
        Cause::InvalidInput,
        "`y` is inf",
    );
}

#[test]
fn bad_settings_are_refused() {
    let ball = || Simulation::new(&Ball::default());
    [-1.0, f64::NAN, f64::INFINITY]
        .into_iter()
        .for_each(|until| _ = fails(ball(), until, Cause::InvalidInput, "the end time"));
    [0.0, -1e-9, f64::NAN, 1.0]
        .into_iter()
        .for_each(|tolerance| _ = fails(ball().tolerance(tolerance), 1.0, Cause::InvalidInput, "the tolerance"));
    assert_eq!(ball().run(0.0).unwrap().end(), Ball::default().start());
}

#[test]
fn limits_end_a_run_and_keep_what_it_did() {
    let elastic = || Simulation::new(&Ball { e: 1.0, ..Ball::default() });
    let failure = fails(elastic().max_events(5), 100.0, Cause::EventLimit, "more than 5 events, lately at `floor`");
    assert_eq!(failure.run().events().len(), 5);
    assert_near!(failure.run().at(0.2).unwrap().y, 1.0 - 9.81 * 0.02, 1e-14);
    assert_eq!(fails(elastic().max_steps(7), 100.0, Cause::StepLimit, "more than 7 steps").run().steps(), 7);
}

#[test]
fn a_collision_of_point_masses_is_a_singularity() {
    let failure = fails(Simulation::new(&Plunge {}), 2.0, Cause::Singularity, "r");
    assert_near!(failure.time(), std::f64::consts::PI / 8f64.sqrt(), 1e-9);
    assert!(failure.run().end().der.r.is_finite());
}

#[test]
fn a_value_that_is_not_finite_names_its_term() {
    let failure = fails(Simulation::new(&OffTheEdge {}), 2.0, Cause::NotFinite, "`potential x^1.5`");
    assert_near!(failure.run().end().x, 0.0, 1e-9);
}

#[test]
fn closing_walls_are_a_jam() {
    assert_near!(fails(Simulation::new(&Crusher {}), 2.0, Cause::Jammed, "`floor` and `press`").time(), 1.0, 1e-9);
}

#[test]
fn a_restitution_that_leaves_its_range_ends_the_run() {
    fails(Simulation::new(&Bouncy::default()), 10.0, Cause::Requirement, "the restitution of `floor` is 1.7071");
}

#[test]
fn a_pole_of_a_force_is_not_stepped_across() {
    assert_near!(
        fails(Simulation::new(&Pole {}), 3.0, Cause::Singularity, "`der(x)`").time(),
        std::f64::consts::FRAC_PI_2,
        1e-12
    );
}

#[test]
#[should_panic = "lost in the rounding of the time"]
fn samples_that_no_time_can_tell_apart_are_refused() {
    _ = Simulation::new(&Ball::default()).run(1.0).unwrap().sample(1e-15);
}

//! Where there is no derivative, the error says where and why.

use crate::support::{assert_near, fails};
use routh::{Cause, Error, Model, Run, Simulation};
use routh_models::{ball::Ball, cart_pole};

routh::model! {
    model Thrown {
        param ceiling = 0.8;
        param other = 1;
        coord x = 0;
        coord y = 0;
        start der(y) = 4;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y - other * x;
        impact roof: y <= ceiling { restitution: 0.5 }
    }

    model Apex {
        coord y = 0;
        start der(y) = 4;
        state count = 0;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        on high: y >= 0.8 { count += 1; }
    }

    model Passing {
        body a { mass: 1, shape: disc(0.5) }
        body b { mass: 1, shape: disc(0.5) }
        start a.position = [-3, 1];
        start der(a.x) = 2;
        collide a, b;
    }

    model FlatRod {
        param e = 0.5;
        coord y = 1;
        coord a = 0;
        start der(y) = -1;
        kinetic der(y)^2 / 2 + der(a)^2 / 6;
        impact left: y - sin(a) >= 0 { restitution: e }
        impact right: y + sin(a) >= 0 { restitution: e }
    }

    model Both {
        state x = [0, 0];
        state z = 1;
        der(x) = [1, 1];
        on first: x[0] >= 1 { z *= 2; }
        on second: x[1] >= 1 { z += 1; }
    }

    model Rigid {
        coord x = 0.6;
        coord y = -0.8;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential 10 * y;
        constraint rod: x^2 + y^2 == 1;
    }

    model Rubbing {
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        dissipation 0.1 * abs(der(x));
    }

    model Clipped {
        param p = 0;
        input u = 0;
        state x = 0;
        state z = 0;
        der(x) = max(p, 0) + max(u, 0);
        der(z) = p * abs(p) + u * abs(u);
    }

    model Icy {
        param mu = 0;
        coord p = [0, 0];
        start der(p) = [1, 0];
        kinetic norm(der(p))^2 / 2;
        potential 10 * p[1];
        impact ice: p[1] >= 0 { restitution: 0, friction: mu, slip: der(p[0]) }
    }

    model Stool {
        param middle = 0;
        coord y = 0.5;
        coord a = 0;
        kinetic der(y)^2 / 2 + der(a)^2 / 6;
        potential 10 * y;
        impact left: y - sin(a) >= 0 { restitution: 0 }
        impact right: y + sin(a) >= 0 { restitution: 0 }
        impact centre: y >= middle { restitution: 0 }
    }
}

fn tracked<M: Model>(model: M, names: &[&str], until: f64) -> Run<M> {
    Simulation::new(&model).sensitivity(names).run(until).unwrap()
}

#[track_caller]
fn says(result: Result<f64, Error>, words: &[&str]) -> Error {
    let Err(error) = result else { panic!("{result:?} is no error about {words:?}") };
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
    error
}

#[test]
fn a_graze_loses_the_directions_that_move_its_gap() {
    for ceiling in [0.8, 0.8 + 2e-11, 0.8 - 2e-11] {
        let run = tracked(Thrown { ceiling, other: 1.0 }, &["der(y)", "ceiling", "other"], 1.0);
        let error = says(run.derivative("y", "der(y)"), &["`der(y)`", "grazes `roof`", "t = 0."]);
        assert_eq!(error.cause(), Some(Cause::NoDerivative));
        says(run.derivative_at(0.5, "y", "ceiling"), &["grazes"]);
        assert_near!(run.derivative_at(0.39, "y", "der(y)").unwrap(), 0.39, 1e-12);
        assert_near!(run.derivative("x", "other").unwrap(), 0.5, 1e-12);
    }
    says(tracked(Apex {}, &["y"], 1.0).derivative("count", "y"), &["grazes `y >= 0.8`"]);
    let run = tracked(Passing {}, &["a.y", "a.x"], 3.0);
    says(run.derivative("a.y", "a.y"), &["grazes `a/b`", "t = 1.5"]);
}

#[test]
fn a_near_miss_and_a_slight_blow_are_no_graze() {
    assert_near!(
        tracked(Thrown { ceiling: 0.8 + 1e-6, other: 1.0 }, &["y"], 1.0).derivative("y", "y").unwrap(),
        1.0,
        1e-12
    );
    // The impact is at the speed √(2g·depth), so its time changes by one over that.
    let run = tracked(Thrown { ceiling: 0.8 - 5e-6, other: 1.0 }, &["ceiling"], 1.0);
    assert_near!(run.event_derivative(0, "t", "ceiling").unwrap(), 100.0, 1e-6);
}

#[test]
fn coupled_simultaneous_impacts_have_only_those_that_keep_them_so() {
    let run = tracked(FlatRod::default(), &["a", "y", "e"], 2.0);
    says(run.derivative("y", "a"), &["`left`", "`right`", "simultaneous", "t = 1"]);
    assert_near!(["y", "e"].map(|name| run.derivative("y", name).unwrap()), [-0.5, 1.0], 1e-10);
    says(tracked(Stool::default(), &["middle"], 2.0).derivative("y", "middle"), &["`centre`"]);
}

#[test]
fn events_whose_order_matters() {
    let run = tracked(Both {}, &["x[0]", "z"], 2.0);
    says(run.derivative("z", "x[0]"), &["simultaneous"]);
    assert_eq!(run.derivative("z", "z").unwrap(), 2.0);
}

#[test]
fn a_start_that_cannot_change_both_ways() {
    says(tracked(Rigid {}, &["x"], 1.0).derivative("x", "x"), &["constraint `rod`", "guess"]);
    says(tracked(Rubbing {}, &["der(x)"], 1.0).derivative("x", "der(x)"), &["starts on `abs(der(x))`"]);
    let ball = Ball::default();
    let resting = Simulation::new(&ball).start(routh_models::ball::BallState { y: 0.0, ..ball.start() });
    says(resting.sensitivity(&["y"]).run(1.0).unwrap().derivative("y", "y"), &["starts on `floor`"]);
}

#[test]
fn a_kink_that_the_run_stays_on() {
    let run = tracked(Clipped::default(), &["p", "u", "x"], 1.0);
    says(run.derivative("x", "p"), &["kink", "`x`"]);
    says(run.derivative("x", "u"), &["kink", "`x`"]);
    assert_eq!(run.derivative("x", "x").unwrap(), 1.0);
    assert_near!(tracked(Clipped { p: 1e-9 }, &["p"], 1.0).derivative("x", "p").unwrap(), 1.0, 1e-12);
    says(tracked(Icy::default(), &["mu"], 1.0).derivative("p[0]", "mu"), &["friction of `ice` is zero"]);
}

#[test]
fn a_controller_cannot_be_differentiated() {
    let run = cart_pole::scenarios()[0].simulation().sensitivity(&["theta"]).run(1.0).unwrap();
    says(run.derivative("theta", "theta"), &["controller", "`every`"]);
}

#[test]
fn a_failed_run_has_them_up_to_its_failure() {
    let failure = Simulation::new(&Ball::default()).max_events(2).sensitivity(&["y"]).run(9.0).unwrap_err();
    assert_eq!(failure.run().derivative_at(0.2, "y", "y").unwrap(), 1.0);
    says(failure.run().derivative("y", "y"), &["fails"]);
}

#[test]
fn wrong_names_and_places_are_refused() {
    let plain = Simulation::new(&Ball::default());
    fails(plain.clone().sensitivity(&["der(yy)"]), 1.0, Cause::InvalidInput, &["`der(yy)`", "did you mean `der(y)`"]);
    let bird = Simulation::new(&routh_models::flappy_bird::FlappyBird::default());
    fails(bird.sensitivity(&["pressed"]), 1.0, Cause::InvalidInput, &["`pressed` is not a number"]);
    says(plain.run(1.0).unwrap().derivative("y", "e"), &["`sensitivity`"]);
    assert!(plain.clone().sensitivity(&["e"]).live().is_err_and(|error| error.to_string().contains("live")));
    let run = plain.clone().sensitivity(&["e"]).run(1.0).unwrap();
    says(run.derivative("y", "g"), &["`g` was not named"]);
    says(run.derivative("yy", "e"), &["did you mean `y`"]);
    says(run.derivative_at(2.0, "y", "e"), &["outside"]);
    says(run.derivative_at(f64::NAN, "y", "e"), &["outside"]);
    says(run.event_derivative(7, "t", "e"), &["no event 7"]);
    says(plain.without_path().sensitivity(&["e"]).run(1.0).unwrap().derivative_at(0.5, "y", "e"), &["without_path"]);
}

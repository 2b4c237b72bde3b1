//! A model's own methods, and each call of `routh` and `routh-report`.

use crate::ball::{Ball, BallMode, BallState, ball_types};
use crate::{all_close, close};
use routh::approx::{assert_abs_diff_eq, assert_relative_eq, assert_ulps_eq};
use routh::nalgebra::{Matrix2, SMatrix, SVector};
use routh::{Cause, Energy, Ensemble, Equations, Error, Event, EventKind, Events, EventsIter, Failure, InputRow};
use routh::{Ledger, Linearization, Live, Method, Model, Run, Simulation};
use routh_report::{Report, Scene};
use std::fmt::{Debug, Display};
use std::hash::Hash;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn ball() -> Simulation<Ball> {
    Simulation::new(&Ball::default())
}

/// These must only compile.
const _: fn() = || {
    fn owned<T: Clone + Debug + Send + Sync + 'static>() {}
    fn plain<T: Copy + Debug + PartialEq + Send + Sync + 'static>() {}
    fn key<T: Copy + Debug + Eq + Hash>() {}
    fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
    fn shown<T: Display + Clone + PartialEq>() {}
    fn generic<M: Model + Default>(run: &Run<M>) -> (M::State, Option<M::Outputs>) {
        (run.end(), run.outputs_at(0.0))
    }
    fn row(_: impl InputRow) {}
    let _ = [owned::<Simulation<Ball>>, owned::<Run<Ball>>, owned::<Live<Ball>>, owned::<Event<Ball>>];
    let _ = [owned::<Events<Ball>>, owned::<EventsIter<Ball>>, owned::<Ledger>, owned::<Ensemble<()>>];
    let _ = [plain::<Ball>, plain::<BallState>, plain::<ball_types::Outputs>, plain::<ball_types::Prepared>];
    let _ = [plain::<Energy>, plain::<Equations>, plain::<Method>, plain::<Linearization<2, 2>>];
    let _ = [key::<BallMode>, key::<Cause>, key::<EventKind>, error::<Error>, error::<Failure<Ball>>];
    let _ = ([shown::<Ledger>, shown::<Equations>, shown::<EventKind>, shown::<Error>], generic::<Ball>);
    let _ = (row((0.0, 0.0)), row((0.0, true)), row([0.0, 0.0]), row(&(0.0, 0.0)));

    use Cause::*;
    let _ = [InvalidInput, Requirement, Overlap, Constraint, SingularMass, NotFinite, Singularity, Sliding];
    let _ = [Jammed, EventLoop, Accumulation, StepLimit, StepTooLong, EventLimit, NoDerivative];
};

#[test]
fn a_model_has_its_own_methods() -> Outcome {
    let ball = Ball { e: 0.5, g: 10.0, has_floor: true };
    let der = ball_types::Velocities { y: -4.0 };
    let s = BallState { t: 0.0, y: 5.0, luck: [0.0; 3], push: 1.0, is_lit: false, mode: BallMode::Fresh, der };
    macro_rules! check {
        ($model:expr) => {
            let (accelerations, mass): (SVector<f64, 1>, SMatrix<f64, 1, 1>) =
                ($model.accelerations(&s), $model.mass_matrix(&s));
            assert_eq!([accelerations[0], mass[0], $model.inverse_dynamics(&s, &accelerations)[0]], [-9.0, 1.0, 1.0]);
            assert_eq!(($model.rates(&s), $model.surfaces(&s)), ([-4.0, -9.0].into(), [5.0].into()));
            let energy: Energy = $model.energy(&s);
            assert_eq!([energy.kinetic, energy.potential, energy.total()], [8.0, 50.0, 58.0]);
            all_close([$model.outputs(&s).feet * 0.3048, $model.start().y], [5.0, 5.0]);
            assert_eq!($model.impact("floor", &BallState { y: 0.0, ..s })?.der.y, 2.0);
            let Linearization { a, b, projection, .. } = $model.linearize(&s);
            assert_eq!(
                [a, b, projection],
                [Matrix2::new(0., 1., 0., 0.), Matrix2::new(0., 0., 1., 0.), Matrix2::identity()]
            );
        };
    }
    check!(ball);
    check!(ball.prepare());
    assert!(ball.impact("flor", &s).unwrap_err().to_string().contains("floor"));

    let Equations { text, latex, .. } = Ball::EQUATIONS;
    assert!(text.contains("der(der(y))") && latex.contains(r"\ddot{y}") && Ball::EQUATIONS.to_string() == text);
    assert_abs_diff_eq!(s, BallState { y: 5.001, ..s }, epsilon = 0.01);
    assert_relative_eq!(s, BallState { y: 5.001, ..s }, max_relative = 0.01);
    assert_ulps_eq!(s, BallState { y: s.y.next_up(), ..s });
    Ok(())
}

#[test]
fn a_run_is_read() -> Outcome {
    let run: Run<Ball> = ball().start(Ball::default().start()).tolerance(1e-12).seed(7).run(1.25)?;
    all_close(
        [run.end().y, run.at(0.5).unwrap().der.y, run.outputs_at(0.0).unwrap().feet],
        [0.9375, -5.0, 5.0 / 0.3048],
    );
    assert!(run.at(2.0).is_none() && run.stopped().is_none() && run.steps() > 0);
    assert_eq!(run.sample(0.5).map(|s| s.t).collect::<Vec<_>>(), [0.0, 0.5, 1.0]);
    let events: &[Event<Ball>] = run.events();
    assert_eq!(events.iter().map(Event::name).collect::<Vec<_>>(), ["start", "floor", "landing"]);
    let Event { time, kind, before, after, .. } = run.impacts().clone().next_back().unwrap();
    all_close([*time, before.der.y, after.der.y], [1.0, -10.0, 5.0]);
    assert_eq!((*kind, run.end().mode), (EventKind::Impact, BallMode::Used));

    let Ledger { initial, last, work, dissipated, impact_loss, switched, residual, .. } = run.energy();
    all_close([initial, last, work, dissipated, impact_loss, switched, residual], [50., 12.5, 0., 0., 37.5, 0., 0.]);
    routh::assert_energy_never_rises!(run, 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
    let fall = ball().run(0.5)?;
    routh::assert_energy_conserved!(fall, 1e-9);
    routh::assert_conserved!(fall, |s| s.der.y + 10.0 * s.t, 1e-9);
    close(ball().run(5.0)?.reaction_at(5.0, "floor")?, 10.0);

    use EventKind::{Contact, Impact, LiftOff, Slip, Stick, Switch};
    let kinds = [Impact, Switch, Contact, LiftOff, Stick, Slip, EventKind::Event].map(|kind| kind.to_string());
    assert_eq!(kinds, ["impact", "switch", "contact", "lift-off", "stick", "slip", "event"]);
    Ok(())
}

#[test]
fn a_run_is_set_up() -> Outcome {
    let symplectic = Method::Symplectic { step: 0.01 };
    for method in
        [Method::default(), Method::Automatic, Method::RungeKutta, Method::Taylor, Method::Implicit, symplectic]
    {
        close(ball().method(method).without_path().run(1.25)?.end().y, 0.9375);
    }
    close(ball().stop_at("floor").run(9.0)?.stopped().unwrap().time, 1.0);
    let driven =
        ball().input_table("push", [(0.0, 0.0), (1.0, 20.0)]).input_table("is_lit", vec![(0.5, true)]).run(1.0)?;
    close(driven.end().der.y, 0.0);
    assert!(driven.end().is_lit);
    close(ball().control(0.1, |s| s.push = 10.0).run(1.0)?.end().y, 5.0);

    let failure: Failure<Ball> = ball().max_events(4).run(9.0).unwrap_err();
    assert_eq!((failure.cause(), failure.time()), (Cause::EventLimit, failure.run().end().t));
    assert_eq!(ball().max_steps(1).run(9.0).unwrap_err().cause(), Cause::StepLimit);

    let cases = [0.0, 1.0].map(|e| Simulation::new(&Ball { e, ..Ball::default() }));
    let heights: Vec<f64> = Ensemble::new(cases).threads(2).run(2.0, |run| run.unwrap().end().y).collect();
    all_close(heights.try_into().unwrap(), [0.0, 5.0]);
    Ok(())
}

#[test]
fn a_live_run_is_stepped() -> Outcome {
    let mut live: Live<Ball> = ball().stop_at("landing").live()?;
    live.edit(|s| s.y = 1.25)?;
    assert_eq!(live.advance(-1.0).unwrap_err().cause(), Some(Cause::InvalidInput));
    let (lookahead, events) = (live.clone().advance(1.0)?, live.advance(1.0)?);
    assert!(lookahead == events && events.len() == (&events).into_iter().count());
    assert!(events.into_iter().any(|event: Event<Ball>| event.name() == "floor"));
    all_close([live.state().t, live.stopped().unwrap().time], [0.5, 0.5]);
    Ok(())
}

#[test]
fn a_run_has_derivatives() -> Outcome {
    let run = ball().sensitivity(&["e", "y"]).sensitivity(&[String::from("der(y)")]).run(1.25)?;
    all_close([run.derivative("y", "e")?, run.derivative_at(0.5, "y", "der(y)")?], [2.5, 0.5]);
    all_close([run.event_derivative(1, "t", "y")?, run.event_derivative(1, "pre(der(y))", "y")?], [0.1, -1.0]);
    Ok(())
}

#[test]
fn a_run_is_saved_in_each_format() -> Outcome {
    let (folder, result) = (tempfile::tempdir()?, ball().run(1.25));
    let marks =
        [("html", "<html"), ("svg", "<svg"), ("png", "PNG"), ("gif", "GIF8"), ("csv", "der(y)"), ("npy", "NUMPY")];
    let scene = || {
        Scene::<Ball>::new().view(|_, _| [[-1.0, 0.0], [1.0, 6.0]]).overlay(|_, s| vec![vec![[0.0, s.y], [1.0, 0.0]]])
    };
    for (extension, mark) in marks.into_iter().chain([("json", "routh-run")]) {
        let path = folder.path().join("run").with_extension(extension);
        Report::new(&result)
            .title("A drop")
            .plot(["y", "energy.total"])
            .every(0.25)
            .scene(scene().speed(20.0))
            .save(&path)?;
        assert!(String::from_utf8_lossy(&std::fs::read(&path)?).contains(mark), "{extension}");
    }
    let path = folder.path().join("plain.csv");
    routh_report::save(&result, &path)?;
    routh_report::save(&result?, &path)?;
    routh_report::save(&ball().max_events(4).run(9.0).unwrap_err(), &path)?;
    let _: std::io::Error = routh_report::save(&ball().run(1.0), folder.path().join("run.doc")).unwrap_err();
    Ok(())
}

#[test]
fn a_scenario_runs_from_rust() -> Outcome {
    let scenario = routh_cli::Scenario::<Ball>::new("drop", "One bounce.").until(1.25);
    assert_eq!(scenario.clone().name(), "drop");
    all_close([scenario.run()?.end().y, scenario.simulation().run(0.5)?.end().y], [0.9375, 3.75]);
    Ok(())
}

//! The implicit method, and how an explicit run tells that it is needed.

use crate::support::{assert_near, fails, story, times, times_of};
use routh::{Cause, EventKind, Method, Model, Simulation, assert_energy_balanced};

routh::model! {
    model VanDerPol {
        param mu = 1000;
        coord x = 2;
        kinetic der(x)^2 / 2;
        potential x^2 / 2;
        force x: mu * (1 - x^2) * der(x);
        on flip: x < 0 {}
    }

    /// A ball that falls on a spring and a dashpot.
    model Mat {
        param k = 1e8;
        param c = 2e3;
        coord y = 1.25;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        if y < 0 {
            potential k * y^2 / 2;
            dissipation c * der(y)^2 / 2;
        }
    }

    /// Prothero and Robinson's problem, whose solution is sin t at any rate.
    model Follower {
        param rate = 1e9;
        state s = 0;
        der(s) = rate * (sin(t) - s) + cos(t);
        on half: s > 0.5 {}
    }

    model Robertson {
        state c = [1, 0, 0];
        der(c[0]) = -0.04 * c[0] + 1e4 * c[1] * c[2];
        der(c[1]) = 0.04 * c[0] - 1e4 * c[1] * c[2] - 3e7 * c[1]^2;
        der(c[2]) = 3e7 * c[1]^2;
    }

    /// A ball on a floor, under a winch whose pull follows its command within a nanosecond.
    model Winch {
        input command = 0;
        state pull = 0;
        coord y = 1.25;
        der(pull) = 1e9 * (command - pull);
        kinetic der(y)^2 / 2;
        potential 10 * y;
        force y: pull;
        impact floor: y >= 0 { restitution: 0.5 }
    }

    /// A block with dry friction, and a push that lags a ramp by a microsecond.
    model Shoved {
        state push = 0;
        coord x = 0;
        der(push) = 1e6 * (t - push);
        kinetic der(x)^2 / 2;
        force x: push;
        dissipation 2 * abs(der(x));
    }

    /// A bead that creeps down a hoop in tar.
    model Hoop {
        param c = 1e5;
        coord p = [sin(2), -cos(2)];
        kinetic dot(der(p), der(p)) / 2;
        potential 10 * p[1];
        dissipation c * dot(der(p), der(p)) / 2;
        constraint wire: dot(p, p) == 1;
    }

    /// A slow swing, and a fast one that never dies out.
    model Hum {
        coord x = [1, 1e-3];
        kinetic dot(der(x), der(x)) / 2;
        potential x[0]^2 / 2 + 1e8 * x[1]^2 / 2;
    }

    model Dragged {
        coord p = [1, 2];
        start der(p) = [1, 0];
        kinetic dot(der(p), der(p)) / 2;
        force p: [1e6, 1e6];
        dissipation 1e6 * dot(der(p), der(p)) / 2 + norm(der(p));
    }

    /// A full tank that is emptied at t = 2, and fills again against Torricelli's outflow.
    model Tank {
        param dregs = 0;
        state level = 1;
        der(level) = 1 - sqrt(level);
        on emptied: t > 2 { level = dregs * level; }
    }

    model Blast {
        state s = 1;
        der(s) = s^2;
    }
}

fn explicit<M: Model>(model: M) -> Simulation<M> {
    Simulation::new(&model).method(Method::Automatic)
}

fn implicit<M: Model>(model: M) -> Simulation<M> {
    Simulation::new(&model).method(Method::Implicit)
}

/// The end is that of `vdpol` in the Test Set for IVP Solvers. The times are from SciPy's Radau at 1e-12.
#[test]
fn van_der_pol_meets_the_published_values_in_few_steps() {
    let run = implicit(VanDerPol::default()).run(2000.0).unwrap();
    assert_near!([run.end().x, 1e3 * run.end().der.x], [1.706167732170469, -0.8928097010248125], 1e-10);
    assert_near!(times_of(&run, "flip"), [807.0847408158799], 1e-8);
    assert_near!(run.at(500.0).unwrap().x, 1.5967689510525591, 1e-10);
    assert_energy_balanced!(run, 1e-10);
    assert!(run.steps() < 1000, "{}", run.steps());
}

#[test]
fn the_error_follows_the_tolerance() {
    for tolerance in [1e-1, 1e-3, 1e-6, 1e-12, 1e-16] {
        let end = implicit(VanDerPol::default()).tolerance(tolerance).run(2000.0).unwrap().end();
        assert_near!(end.x, 1.706167732170469, tolerance.max(1e-12));
    }
}

#[test]
fn an_overdamped_contact_creeps_as_its_closed_form_does() {
    let (k, c, landing) = (1e6, 1e6, 0.5);
    let run = implicit(Mat { k, c }).run(10.0).unwrap();
    let fast = -(c + f64::sqrt(c * c - 4.0 * k)) / 2.0;
    let (slow, sag) = (k / fast, 10.0 / k);
    let share = (-5.0 - slow * sag) / (fast - slow);
    for since in [1e-7, 1e-6, 1e-5, 0.3, 1.0, 9.5] {
        let y = share * (fast * since).exp() + (sag - share) * (slow * since).exp() - sag;
        assert_near!(run.at(landing + since).unwrap().y, y, 1e-7 * sag);
    }
    assert_near!(times(&run, EventKind::Switch), [landing], 1e-12);
    assert_energy_balanced!(run, 1e-10);
    assert!(run.steps() < 150, "{}", run.steps());
}

#[test]
fn a_ball_bounces_on_a_stiff_spring_as_its_closed_form_does_and_then_rests_for_nothing() {
    let Mat { k, c } = Mat::default();
    let (decay, pace, sag) = (c / 2.0, (k - c * c / 4.0).sqrt(), 10.0 / k);
    let (mut t, mut speed, mut expected) = (0.5, 5.0, Vec::new());
    for _ in 0..10 {
        let sine = (decay * sag - speed) / pace;
        let state = |t: f64| {
            let ((sin, cos), fade) = ((pace * t).sin_cos(), (-decay * t).exp());
            let swing = fade * (sag * cos + sine * sin);
            (swing - sag, fade * pace * (sine * cos - sag * sin) - decay * swing)
        };
        let contact = (0..20).fold(std::f64::consts::PI / pace, |t, _| t - state(t).0 / state(t).1);
        expected.extend([t, t + contact]);
        speed = state(contact).1;
        t += contact + speed / 5.0;
    }
    let run = implicit(Mat::default()).run(1e6).unwrap();
    assert_near!(times(&run, EventKind::Switch)[..20].to_vec(), expected, 1e-8);
    assert_near!(run.end().y, -sag, 1e-12);
    assert_energy_balanced!(run, 1e-9);
    assert!(run.steps() < 1500, "{}", run.steps());
}

/// At each of these tolerances some of the bounces lie wholly within the band of the surface.
#[test]
fn the_last_bounces_on_a_stiff_spring_die_out_at_any_tolerance() {
    for method in [Method::Implicit, Method::RungeKutta, Method::Taylor] {
        for tolerance in (0..50).map(|k| 10f64.powf(-3.0 - 0.1 * f64::from(k))) {
            let run = Simulation::new(&Mat::default()).method(method).tolerance(tolerance).run(3.5).unwrap();
            assert_near!(run.end().y, -1e-7, 10.0 * tolerance);
        }
    }
}

/// The nodes are right at any length of step, so only the polynomial between them can tell.
#[test]
fn a_stiff_variable_is_right_between_the_steps_too() {
    let run = implicit(Follower::default()).run(20.0).unwrap();
    run.sample(0.01).for_each(|state| assert_near!(state.s, state.t.sin(), 1e-10));
    assert_near!(times_of(&run, "half"), [1.0, 13.0, 25.0, 37.0].map(|k| k * std::f64::consts::FRAC_PI_6), 1e-10);
    assert!(run.steps() < 150, "{}", run.steps());
}

#[test]
fn a_long_path_is_not_retraced_by_an_explicit_step() {
    let run = implicit(Follower::default()).run(6000.0).unwrap();
    assert!(run.steps() > 17_000, "{}", run.steps());
    assert_near!(run.at(5999.5).unwrap().s, 5999.5f64.sin(), 1e-10);
}

/// The values are those of SciPy's Radau at 1e-12.
#[test]
fn robertsons_reaction_spans_eleven_decades() {
    let run = implicit(Robertson::default()).run(1e11).unwrap();
    let [a, b, c] = run.at(40.0).unwrap().c;
    assert_near!([a, 1e4 * b, c], [0.7158270687194, 0.09185534764557, 0.2841637457458], 1e-10);
    assert_near!(run.end().c[0], 2.083340149701e-8, 1e-12);
    assert!(run.steps() < 300, "{}", run.steps());
}

#[test]
fn impacts_end_in_a_contact_that_lifts_off_on_time() {
    let run = implicit(Winch::default()).input_table("command", [(2.0, 0.0), (22.0, 20.0)]).run(15.0).unwrap();
    assert_near!(times(&run, EventKind::Impact)[..3].to_vec(), [0.5, 1.0, 1.25], 1e-11);
    assert_near!(run.reaction_at(6.0, "floor").unwrap(), 6.0 + 1e-9, 1e-9);
    assert_near!(times(&run, EventKind::LiftOff), [12.0 + 1e-9], 1e-8);
    assert_near!(run.end().y, (3.0f64 - 1e-9).powi(3) / 6.0, 1e-9);
    assert_energy_balanced!(run, 1e-10);
    assert!(run.steps() < 300, "{}", run.steps());
}

#[test]
fn dry_friction_sticks_and_slips_under_a_stiff_push() {
    let run = implicit(Shoved::default()).run(5.0).unwrap();
    assert_eq!(run.at(1.9).unwrap().x, 0.0);
    assert_near!(times(&run, EventKind::Slip), [2.0 + 1e-6], 1e-8);
    assert_near!(run.end().x, (3.0f64 - 1e-6).powi(3) / 6.0, 1e-9);
    assert!(run.steps() < 150, "{} {:?}", run.steps(), story(&run));
}

/// With no inertia, tan(θ/2) falls as exp(−gt/c). Inertia changes that by about g/c².
#[test]
fn a_stiff_motion_keeps_its_constraint() {
    let run = implicit(Hoop::default()).run(2e4).unwrap();
    let angle = 2.0 * (1f64.tan() * (-2f64).exp()).atan();
    assert_near!(run.end().p, [angle.sin(), -angle.cos()], 5e-9);
    assert_energy_balanced!(run, 1e-10);
    // The stiff direction turns with the bead, which limits Newton's method. Explicit steps would number 3e8.
    assert!(run.steps() < 10_000, "{}", run.steps());
}

#[test]
fn the_boundless_slope_of_a_root_is_not_taken_for_stiffness() {
    for dregs in [0.0, 1e-300, 1e-40, 1e-30, 1e-20] {
        let run = implicit(Tank { dregs }).run(3.0).unwrap();
        let root = run.end().level.sqrt();
        assert_near!(-2.0 * (root + (1.0 - root).ln()), 1.0, 1e-9);
    }
}

#[test]
fn a_live_run_follows_its_clock_allocates_nothing_and_clones_exactly() {
    let hover = |s: &mut WinchState| s.command = if s.t < 2.0 { 0.0 } else { 10.0 + 4.0 * (1.0 - s.y - s.der.y) };
    let mut live = implicit(Winch::default()).control(0.05, hover).live().unwrap().clone();
    let counts = allocation_counter::measure(|| (0..180).for_each(|_| drop(live.advance(1.0 / 60.0).unwrap())));
    assert_eq!(counts.count_total, 0);
    let mut twin = live.clone();
    assert_eq!(twin.advance(20.0).unwrap(), live.advance(20.0).unwrap());
    assert_eq!(twin.state(), live.state());
    assert_near!(live.state().y, 1.0, 1e-9);
}

#[test]
fn a_singularity_is_not_stepped_over() {
    assert_near!(fails(implicit(Blast::default()), 2.0, Cause::Singularity, &["`s`"]), 1.0, 1e-9);
}

#[test]
fn an_explicit_run_of_a_stiff_model_says_what_to_turn_on() {
    fn check<M: Model>(model: M, until: f64) {
        for (method, tolerance) in [(Method::Automatic, 1e-10), (Method::RungeKutta, 1e-13), (Method::Taylor, 1e-5)] {
            let simulation = Simulation::new(&model).method(method).tolerance(tolerance).max_steps(3000);
            fails(simulation, until, Cause::StepLimit, &["looks stiff", "`.method(Method::Implicit)`"]);
        }
    }
    check(VanDerPol::default(), 2000.0);
    check(Mat::default(), 100.0);
    check(Follower::default(), 1.0);
    check(Robertson::default(), 1e5);
    check(Hoop::default(), 100.0);
}

#[test]
fn a_stiff_crawl_is_not_blamed_on_friction() {
    let failure = explicit(Dragged::default()).run(1e4).unwrap_err();
    assert!(failure.to_string().contains("looks stiff") && failure.run().steps() < 50_000, "{failure}");
    assert_near!(implicit(Dragged::default()).run(1e4).unwrap().end().der.p, [1.0 - 0.5f64.sqrt() * 1e-6; 2], 1e-10);
}

#[test]
fn a_run_that_is_merely_long_is_not_called_stiff() {
    fn check<M: Model>(simulation: Simulation<M>) {
        for tolerance in [1e-3, 1e-6, 1e-10, 1e-14] {
            let failure = simulation.clone().tolerance(tolerance).max_steps(500).run(1e7).unwrap_err().to_string();
            assert!(failure.contains("`max_steps` raises") && !failure.contains("stiff"), "{failure}");
        }
    }
    check(explicit(VanDerPol { mu: 1.0 }));
    check(explicit(Hum::default()));
    check(explicit(Mat { k: 1e8, c: 0.0 }));
    check(explicit(Mat::default()).control(1e-4, |_| {}));
    check(implicit(VanDerPol::default()));
}

//! Several surfaces at once.

use crate::support::{assert_near, fails, names, run, times};
use routh::{Cause, EventKind, Simulation, assert_energy_balanced};

routh::model! {
    /// The force on the lowest block pulls the stack from under the others, the top one first.
    model Stack {
        const N = 20;
        coord x = [0; N];
        for i in 0..N { kinetic der(x[i])^2 / 2; }
        for i in 1..N { dissipation (N - i) * (N - i + 1) / 2 * abs(der(x[i]) - der(x[i - 1])); }
        force x[0]: t;
    }

    model Arm {
        param grip = [1, 0.5];
        coord q = [1.5, 0.7];
        let elbow = [sin(q[0]), -cos(q[0])];
        let hand = elbow + [sin(q[0] + q[1]), -cos(q[0] + q[1])];
        kinetic (dot(der(elbow), der(elbow)) + dot(der(hand), der(hand))) / 2;
        potential 10 * (elbow[1] + hand[1]);
        dissipation grip[0] * abs(der(q[0])) + grip[1] * abs(der(q[1]));
        output a = der(der(q));
    }

    /// The same with a steep smooth law in place of the kink.
    model Greased {
        param grip = [1, 0.5];
        coord q = [1.5, 0.7];
        let elbow = [sin(q[0]), -cos(q[0])];
        let hand = elbow + [sin(q[0] + q[1]), -cos(q[0] + q[1])];
        kinetic (dot(der(elbow), der(elbow)) + dot(der(hand), der(hand))) / 2;
        potential 10 * (elbow[1] + hand[1]);
        for i in 0..2 { dissipation grip[i] * sqrt(der(q[i])^2 + 1e-8); }
    }

    model Triangle {
        param other = 0;
        coord x = 0;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        dissipation abs(der(x)) + abs(der(y)) + 2 * abs(der(x) - der(y));
        force x: t;
        force y: other * t;
    }

    /// One block with friction, beside many that lie at the kinks of their springs.
    model Crowd {
        coord x = 0;
        coord idle = [0; 30];
        start der(x) = 2;
        kinetic (der(x)^2 + dot(der(idle), der(idle))) / 2;
        dissipation abs(der(x));
        for i in 0..30 { potential max(idle[i], 0)^2; }
        if t > 3 { force x: t - 3; }
    }

    /// The triangle, with a push that swings round and never quite breaks it loose.
    model Stirred {
        param push = 1;
        coord x = 0;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        dissipation abs(der(x)) + abs(der(y)) + 2 * abs(der(x) - der(y));
        force x: push * (0.9 * sin(t) + 2 * cos(3 * t));
        force y: push * (0.9 * sin(t) - 2 * cos(3 * t));
    }

    /// Only by way of `a` does the switch on `b` act on `b`.
    model Spiral {
        state a = 1;
        state b = 1;
        let push = -sign(b);
        der(a) = push - sign(a) / 2 + t / 20;
        der(b) = sign(a);
    }

    model Tangled {
        state a = 1;
        state b = 2;
        state c = 0;
        der(a) = -sign(a);
        der(b) = -sign(b);
        der(c) = sign(a) * sign(b);
    }

    model Corner {
        state a = -1;
        state b = -1;
        state c = 0;
        der(a) = 1 + sign(a) * sign(b) / 2;
        der(b) = 1 + sign(a) * sign(b) / 2;
        if a > 0 && b > 0 { der(c) = 1; }
    }
}

#[test]
fn a_load_that_is_lost_in_the_rounding_of_the_friction_takes_few_steps() {
    routh::model! {
        model Pair {
            coord x = [0, 0];
            kinetic der(x[0])^2 / 2 + 1.1 * der(x[1])^2 / 2;
            dissipation 1000 * abs(der(x[1]) - der(x[0]));
            force x[0]: t;
        }
    }
    for until in [1e-6, 1e-4, 1e-3, 1e-2] {
        let pair = Simulation::new(&Pair {}).max_steps(100).run(until).unwrap().end();
        assert_near!(pair.der.x, [until * until / 4.2; 2], 1e-11 * until);
        let stack = Simulation::new(&Stack {}).max_steps(100).run(until).unwrap().end();
        assert_near!(stack.der.x, [until * until / 40.0; 20], 1e-11 * until);
    }
}

#[test]
fn twenty_blocks_break_away_one_after_another() {
    let run = run(Stack {}, 220.0);
    // The j-th from the top goes when the acceleration is j. Below it 20 − j blocks still stick.
    let due = (1..20).map(f64::from).map(|j| (21.0 - j) * j + (j - 1.0) * j / 2.0);
    assert_near!(times(&run, EventKind::Slip), due.collect::<Vec<_>>(), 1e-6);
    assert_eq!(run.events().len(), 19);
    assert_near!(run.end().der.x.iter().sum::<f64>(), 220.0 * 110.0, 1e-6);
    assert_energy_balanced!(run, 1e-9);
}

#[test]
fn an_arm_with_dry_joints_comes_to_rest_where_they_bear_its_weight() {
    for k in 0..40 {
        let grip = [0.3 + 0.4 * f64::from(k % 8), 0.2 + 0.9 * f64::from(k / 8)];
        let run = run(Arm { grip }, 300.0);
        let (end, outer) = (run.end(), 10.0 * run.end().q.iter().sum::<f64>().sin());
        assert!(outer.abs() <= grip[1] && (20.0 * end.q[0].sin() + outer).abs() <= grip[0], "{grip:?}");
        assert_eq!((end.q, end.der.q), (run.at(250.0).unwrap().q, [0.0; 2]), "{grip:?}");
        assert_near!(run.outputs_at(280.0).unwrap().a, [0.0; 2], 1e-12);
        assert_energy_balanced!(run, 1e-8);
    }
}

#[test]
fn dry_joints_are_the_limit_of_a_steep_smooth_law() {
    let grip = [2.0, 3.0];
    let (dry, greased) = (run(Arm { grip }, 4.0), run(Greased { grip }, 4.0));
    assert!(names(&dry, EventKind::Slip).len() >= 2);
    dry.sample(0.25).for_each(|s| assert_near!(s.q, greased.at(s.t).unwrap().q, 2e-3));
}

#[test]
fn redundant_surfaces_hold_until_together_they_cannot() {
    // Pulled on one, both go at 2, and part at 4. Pulled apart, each has 3 to overcome.
    let together = run(Triangle { other: 0.0 }, 5.0);
    assert_near!(times(&together, EventKind::Slip), [2.0, 2.0, 4.0], 1e-8);
    assert_near!([together.end().der.x, together.end().der.y], [2.5, 2.0], 1e-8);
    let apart = run(Triangle { other: -1.0 }, 5.0);
    assert_near!([apart.at(2.99).unwrap().x, apart.end().der.x, apart.end().der.y], [0.0, 2.0, -2.0], 1e-8);
}

#[test]
fn a_block_sticks_among_many_switches_that_cannot_hold() {
    let run = run(Crowd {}, 6.0);
    assert_near!([times(&run, EventKind::Stick), times(&run, EventKind::Slip)].concat(), [2.0, 4.0], 1e-9);
    assert_near!([run.at(3.5).unwrap().x, run.end().der.x], [2.0, 2.0], 1e-9);
}

#[test]
fn terms_that_do_not_add_up_are_refused_by_name() {
    let words = ["`sign(a)` and `sign(b)`", "do not add up"];
    assert_near!(fails(Simulation::new(&Tangled {}), 5.0, Cause::Sliding, &words), 2.0, 1e-12);
}

#[test]
fn a_corner_that_is_only_crossed_need_not_add_up() {
    assert_near!(run(Corner {}, 2.0).end().c, 2.0 - 1.0 / 1.5, 1e-12);
}

#[test]
fn redundant_surfaces_pass_a_changing_load_among_themselves() {
    for tolerance in [1e-6, 1e-8, 1e-10, 1e-13] {
        for push in (10..=20).map(|k| f64::from(k) / 20.0) {
            let run = Simulation::new(&Stirred { push }).tolerance(tolerance).max_steps(10_000).run(30.0).unwrap();
            assert_near!([run.end().x, run.end().y], [0.0; 2], 1e-12);
            assert!(run.events().is_empty());
        }
    }
}

#[test]
fn a_spiral_ends_where_two_surfaces_meet_until_a_load_drives_it_out() {
    // At rest, sign(a) averages 0 and `push` averages −t/20, which it can until t = 20. Then ȧ = t/20 − 3/2 above a = 0,
    // and t/20 − 1/2 below, so a stays while sign(a) averages (t − 20)/10.
    let run = Simulation::new(&Spiral {}).max_steps(10_000).run(28.0).unwrap();
    assert_near!([run.at(19.0).unwrap().a, run.at(19.0).unwrap().b], [0.0; 2], 1e-12);
    assert_near!(times(&run, EventKind::Slip).pop().unwrap(), 20.0, 1e-7);
    assert_near!([run.end().a, run.end().b], [0.0, 3.2], 1e-7);
}

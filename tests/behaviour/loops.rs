//! Loops of equal bodies, whose code does not grow with their number.

use routh::approx::{assert_abs_diff_eq, assert_relative_eq};
use routh::nalgebra::Vector2;
use routh::{Simulation, assert_energy_balanced};
use std::f64::consts::PI;

routh::model! {
    /// Charges that repel each other, over a rippled floor, within a soft ring.
    model Swarm {
        const N = 24;
        param m = [1 + i / 10 for i in 0..N];
        param charge = [0.5 + rem(i, 5) / 10 for i in 0..N];
        param ring = 3;
        coord p = [(1 + i / 10) * [cos(2.4 * i), sin(2.4 * i)] for i in 0..N];
        for i in 0..N {
            kinetic m[i] * dot(der(p[i]), der(p[i])) / 2;
            potential sin(p[i][0]) * cos(p[i][0] - i * p[i][1] / 20);
            if norm(p[i]) > ring { potential 5 * (norm(p[i]) - ring)^2; }
            for j in 0..i { potential charge[i] * charge[j] / norm(p[i] - p[j]); }
            output voltage[i] = sum(if j == i { 0 } else { charge[j] / norm(p[min(i, j)] - p[max(i, j)]) } for j in 0..N);
        }
    }
}

#[test]
fn pair_forces_and_fields_are_those_written_by_hand() {
    let mut model = Swarm::default();
    (model.m[7], model.charge[11]) = (4.0, -0.3);
    let state = model.start();
    let (found, outputs, p) = (model.accelerations(&state), model.outputs(&state), state.p.map(Vector2::from));
    for i in 0..24 {
        let (x, tilt) = (p[i].x, i as f64 / 20.0);
        let phase = x - tilt * p[i].y;
        let ripple = Vector2::new(x.sin() * phase.sin() - x.cos() * phase.cos(), -tilt * x.sin() * phase.sin());
        let ring = -10.0 * (p[i].norm() - 3.0).max(0.0) * p[i].normalize();
        let others = (0..24).filter(|&j| j != i).map(|j| (model.charge[j], p[i] - p[j]));
        let field: Vector2<f64> = others.clone().map(|(charge, apart)| charge * apart / apart.norm().powi(3)).sum();
        let force = ripple + ring + model.charge[i] * field;
        assert_abs_diff_eq!(Vector2::new(found[2 * i], found[2 * i + 1]), force / model.m[i], epsilon = 1e-13);
        let voltage: f64 = others.map(|(charge, apart)| charge / apart.norm()).sum();
        assert_relative_eq!(outputs.voltage[i], voltage, max_relative = 1e-14);
    }
}

#[test]
fn a_swarm_keeps_its_energy_through_its_switches() {
    let model = Swarm::default();
    let run = Simulation::new(&model).run(2.0).unwrap();
    let outside = |state: SwarmState| state.p.iter().filter(|p| p[0].hypot(p[1]) > 3.0).count();
    assert!(outside(run.end()) > outside(model.start()) + 5);
    assert_relative_eq!(model.energy(&run.end()).total(), model.energy(&model.start()).total(), max_relative = 1e-9);
}

#[test]
fn a_switch_on_a_long_sum_is_found_at_its_zero() {
    routh::model! {
        /// Beads that drift apart evenly. Each times how long the sum of its inverse distances exceeds 2.
        model Beads {
            const N = 30;
            coord x = [i for i in 0..N];
            state crowded = [0; N];
            for i in 0..N {
                start der(x[i]) = i;
                kinetic der(x[i])^2 / 2;
                let nearness = sum(if j == i { 0 } else { 1 / (x[max(i, j)] - x[min(i, j)]) } for j in 0..N);
                der(crowded[i]) = if nearness > 2 { 1 } else { 0 };
            }
        }
    }
    let end = Simulation::new(&Beads {}).run(3.0).unwrap().end();
    let harmonic = |n: usize| (1..=n).map(|k| 1.0 / k as f64).sum::<f64>();
    for i in 0..30 {
        assert_abs_diff_eq!(end.crowded[i], (harmonic(i) + harmonic(29 - i)) / 2.0 - 1.0, epsilon = 1e-8);
    }
}

#[test]
fn a_long_string_swings_in_its_normal_mode() {
    routh::model! {
        model Beaded {
            const N = 300;
            param k = 400;
            param bend = 0;
            coord u = [sin(7 * pi * (i + 1) / (N + 1)) for i in 0..N];
            for i in 0..N { kinetic der(u[i])^2 / 2; }
            for i in 0..=N {
                let stretch = (if i < N { u[i] } else { 0 }) - (if i > 0 { u[i - 1] } else { 0 });
                potential k * stretch^2 / 2 + bend * cos(stretch);
            }
        }
    }
    let model = Beaded::default();
    let (start, end) = (model.start(), Simulation::new(&model).run(1.0).unwrap().end());
    let frequency = 40.0 * (7.0 * PI / 602.0).sin();
    assert_abs_diff_eq!(end.u[..], start.u.map(|u| u * frequency.cos())[..], epsilon = 1e-8);

    let found = Beaded { k: 0.0, bend: 1.0 }.accelerations(&start);
    for (i, u) in start.u.windows(3).enumerate() {
        assert_abs_diff_eq!(found[i + 1], (u[1] - u[0]).sin() - (u[2] - u[1]).sin(), epsilon = 1e-15);
    }
}

#[test]
fn each_of_many_balls_bounces_on_its_own_floor_and_counts_it() {
    routh::model! {
        model Balls {
            const N = 130;
            param level = [i / 7 for i in 0..N];
            coord y = [i / 7 + 1 + i / 100 for i in 0..N];
            state speed = [0; N];
            for i in 0..N {
                kinetic der(y[i])^2 / 2;
                potential 2 * y[i];
                impact floor[i]: y[i] >= level[i] { restitution: 0.5 }
                on impact(floor[i]) { speed[i] += der(y[i]); }
            }
        }
    }
    let run = Simulation::new(&Balls::default()).run(1.9).unwrap();
    assert_energy_balanced!(run, 1e-9);
    let end = run.end();
    for i in 0..130 {
        // It falls for √h, and leaves at √h.
        let fall = (1.0 + i as f64 / 100.0).sqrt();
        let flown = 1.9 - fall;
        assert_abs_diff_eq!(end.speed[i], fall, epsilon = 1e-8);
        assert_abs_diff_eq!(end.y[i], i as f64 / 7.0 + fall * flown - flown * flown, epsilon = 1e-8);
    }
}

#[test]
fn discs_in_rows_swap_their_velocities() {
    routh::model! {
        model Rows {
            for i in 0..90 {
                body ball[i] { mass: 1, shape: disc(0.25) }
                start ball[i].position = [rem(i, 2) * (1 + i / 100), floor(i / 2)];
                start der(ball[i].x) = 1 - rem(i, 2);
            }
            collide ball { restitution: 1 }
        }
    }
    let end = Simulation::new(&Rows {}).run(2.0).unwrap().end();
    for i in (1..90).step_by(2) {
        assert_abs_diff_eq!(end.ball[i - 1].x, 0.5 + i as f64 / 100.0, epsilon = 1e-8);
        assert_abs_diff_eq!(end.ball[i].x, 2.5, epsilon = 1e-8);
        assert_abs_diff_eq!(end.der.ball[i].x, 1.0, epsilon = 1e-8);
    }
}

#[test]
fn long_arrays_of_any_type_keep_their_places() {
    routh::model! {
        model Timer {
            param delay = 1;
            param is_armed = true;
            state age = 0;
            der(age) = 1;
            output doubled = [2 * delay, age];
            mode Waiting { when is_armed && age > delay { goto Rung; } }
            mode Rung {}
        }
        model Bank {
            param grid = [[100 * i + j for j in 0..40] for i in 0..3];
            param flags = [rem(i, 3) == 0 for i in 0..40];
            state copy = [[0; 40]; 3];
            state uneven = [i for i in 0..40];
            start copy = grid;
            for i in 0..40 {
                part timer[i] = Timer;
                if rem(i, 7) == 0 { der(uneven[i]) = 1; }
                output picked[i] = if flags[i] { grid[2][i] } else { -1 };
            }
        }
    }
    let mut model = Bank::default();
    assert_eq!((model.grid[2][39], model.flags[39], model.flags[38]), (239.0, true, false));
    (model.grid[1][5], model.flags[1], model.timer[4].delay, model.timer[9].is_armed) = (-8.0, true, 3.0, false);
    let end = Simulation::new(&model).run(2.0).unwrap().end();
    let outputs = model.outputs(&end);
    assert_eq!(end.copy, model.grid);
    for i in 0..40 {
        assert_eq!(end.timer[i].mode == TimerMode::Waiting, i == 4 || i == 9);
        assert_eq!(outputs.picked[i], if i % 3 == 0 || i == 1 { 200.0 + i as f64 } else { -1.0 });
        assert_abs_diff_eq!(outputs.timer[i].doubled[..], [if i == 4 { 6.0 } else { 2.0 }, 2.0][..], epsilon = 1e-12);
        assert_abs_diff_eq!(end.uneven[i], i as f64 + if i % 7 == 0 { 2.0 } else { 0.0 }, epsilon = 1e-12);
    }
}

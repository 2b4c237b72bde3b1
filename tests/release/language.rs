//! Declarations, expressions, units, events and parts.

use crate::{all_close, close};
use routh::Simulation;
use std::f64::consts::{E, FRAC_PI_2, FRAC_PI_4, PI};

routh::model! {
    const N = 3;
    fn factorial(n) { if n <= 1 { 1 } else { n * factorial(n - 1) } }

    /// Every kind of expression.
    pub model Sums {
        const HALF = 1/2;
        /// A doc comment.
        param a = HALF;
        param mass = [[1, 2], [3, 4]];
        param V0 = true;
        coord q = [2, 3];
        start der(q[1]) = 2 * a;
        require a > 0 && mass[0][1] != 0;
        kinetic dot(der(q), der(q)) / 2;
        force q: [4, 0];

        fn total(v) {
            let mut sum = 0;
            for i in 0..N { sum += v[i]; }
            sum
        }
        let mut k = 1;
        k = k + 1;
        k += 4;
        k -= 2;
        k *= 3;
        k /= 4;

        output arithmetic = [-2^2, 2^3^2, 7 - 6 / 4 * 2, k, factorial(4), total([a; N]), 1_000 * 1e-3, pi, t];
        output smooth = [sin(a), cos(a), tan(a), asin(a), acos(a), atan(a), sinh(a), cosh(a), tanh(a), exp(a), ln(a), sqrt(a)];
        output piecewise = [abs(-a), sign(-a), min(a, 0), max(a, 0), clamp(a, 1, 2), floor(-a), rem(-7 * a, 2), atan2(a, -a)];
        output logic = (a < 1 && a <= 1 && !(a > 1) && a == HALF) || a >= 1;
        output choice = if V0 { 1 } else if logic { 2 } else { 3 };
        output listed = [i^2 for i in 0..N] + [1; N] - 2 * [0, 1, 0];
        output products = [sum(q[i] for i in 0..2), norm([3, 4]), cross([1, 0], [0, 2]), cross([1, 0, 0], [0, 2, 0])[2]];
        output turned = transpose(mass) * q;
        output squared = mass * mass;
        output slopes = jacobian([q[0] * q[1], q[1]]);
        output rates = [der(q[0] * q[1]), der(der(q[0]))];
        for i in 0..2 { output twice[i] = 2 * q[i]; }
    }

    model Measured {
        const G: m/s^2 = 10;
        param m: kg = 2;
        param sizes: m = [1mm, 2cm, 3km];
        param times: s = [1ms, 2us];
        param stiffness: N/m = 8;
        param others: J*W/(Pa*V*A*C*Hz) = 1;
        coord angle: rad = 90deg;
        coord x: m = 1;
        state clock: s = 0;
        input load: N = 0;
        fn weight(mass: kg) -> N { mass * G }
        let reach: m = 2 * x;
        kinetic m * der(x)^2 / 2 + m * (sizes[2] * der(angle))^2 / 2;
        potential stiffness * x^2 / 2;
        force x: load;
        der(clock) = 1;
        output heavy: N = weight(m) * reach / x;
    }

    pub model Timer {
        param period = 1;
        input speed = 1;
        input goal = 9;
        state x = 0;
        state ticks = 0;
        state seen = [0; 2];
        state is_late = false;

        on start { seen[0] = -1; }
        every period { ticks += 1; }
        mode Up {
            der(x) = speed;
            when top: x >= 2 {
                let before = x;
                x *= 3;
                x /= 2;
                x -= 1;
                for i in 0..2 { if seen[i] == 0 { seen[i] = pre(x) + before; } else { seen[i] += 2; } }
                goto Down;
            }
        }
        mode Down {
            der(x) = -speed;
            on x <= 1 { is_late = true; }
        }
        when done: mode == Down && x <= 0.5 { stop; }
        output left = goal - x;
    }

    pub model Race {
        param pace = 2;
        for i in 0..2 {
            part timer[i] = Timer { period: pace / 5 };
            connect timer[i].speed = pace / (i + 1);
        }
        part spare = Timer;
        start spare.x = -1;
        output is_falling = timer[0].mode == Down;
    }
}

#[test]
fn expressions_have_their_values() {
    let sums = Sums { a: 0.5, mass: [[1.0, 2.0], [3.0, 4.0]], V0: true };
    assert_eq!(sums, Sums::default());
    let (out, a): (sums_types::Outputs, f64) = (sums.outputs(&sums.start()), 0.5);
    all_close(out.arithmetic, [-4.0, 512.0, 4.0, 3.0, 24.0, 1.5, 1.0, PI, 0.0]);
    let (circular, inverse) = ([a.sin(), a.cos(), a.tan()], [a.asin(), a.acos(), a.atan()]);
    let smooth = [circular, inverse, [a.sinh(), a.cosh(), a.tanh()], [E.sqrt(), a.ln(), a.sqrt()]];
    all_close(out.smooth, smooth.as_flattened().try_into().unwrap());
    all_close(out.piecewise, [0.5, -1.0, 0.0, 0.5, 1.0, -1.0, -1.5, 3.0 * FRAC_PI_4]);
    assert_eq!((out.logic, out.choice, out.listed), (true, 1.0, [1.0, 0.0, 5.0]));
    assert_eq!((out.products, out.turned), ([5.0, 5.0, 2.0, 2.0], [11.0, 16.0]));
    assert_eq!((out.squared, out.slopes), ([[7.0, 10.0], [15.0, 22.0]], [[3.0, 2.0], [0.0, 1.0]]));
    assert_eq!((out.rates, out.twice), ([2.0, 4.0], [4.0, 6.0]));
}

#[test]
fn values_with_units_are_si() {
    let model = Measured::default();
    all_close(model.sizes.map(|size| size * 1e3), [1.0, 20.0, 3e6]);
    all_close(model.times.map(|time| time * 1e6), [1e3, 2.0]);
    all_close([model.start().angle, model.outputs(&model.start()).heavy], [FRAC_PI_2, 40.0]);
    assert_eq!(model.rates(&model.start()).as_slice(), [0.0, 0.0, 0.0, -4.0, 1.0]);
}

#[test]
fn parts_nest_and_their_events_run_in_order() {
    let mut race = Race::default();
    race.spare.period = 1.5;
    let mut start = race.start();
    start.spare.speed = 0.5;
    let run = Simulation::new(&race).start(start).run(9.0).unwrap();
    let (end, first) = (run.end(), run.end().timer[0]);
    assert_eq!(run.stopped().unwrap().name(), "timer[0].done");
    assert_eq!((first.mode, end.timer[1].mode, first.is_late), (TimerMode::Down, TimerMode::Up, true));
    all_close([end.t, first.ticks, first.seen[0], first.seen[1]], [1.75, 5.0, 1.0, 4.0]);
    all_close([end.timer[1].x, end.spare.x, end.spare.ticks], [1.75, -0.125, 2.0]);
    let outputs = run.outputs_at(end.t).unwrap();
    assert!(outputs.is_falling);
    close(outputs.timer[1].left, 7.25);

    let _: (race_types::SpareParams, race_types::SpareOutputs) = (race.spare, outputs.spare);
    let _: race_types::SpareState<TimerMode> = end.spare;
}

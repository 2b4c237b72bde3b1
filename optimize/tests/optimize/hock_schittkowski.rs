//! Problems of Hock and Schittkowski's collection, from their published starts to their published optima.

use crate::{FREE, INFINITY, solve};
use routh_optimize::{Number, Status, Trial};
use std::f64::consts::{PI, SQRT_2};

const POSITIVE: (f64, f64) = (0.0, INFINITY);

/// Each is solved as published, and again with other units for the variables whose start or bounds show them.
#[track_caller]
fn reaches<const N: usize>(
    optimum: f64,
    start: [f64; N],
    bounds: [(f64, f64); N],
    state: impl Fn([Number; N], &mut Trial),
) {
    for units in [[1.0; 3], [1e-6, 1e5, 1e2]] {
        let unit = |i: usize| if start[i] == 0.0 && bounds[i].1 == INFINITY { 1.0 } else { units[i % 3] };
        let solution = solve(
            std::array::from_fn(|i| start[i] * unit(i)),
            std::array::from_fn(|i| (bounds[i].0 * unit(i), bounds[i].1 * unit(i))),
            |x: [Number; N], trial| state(std::array::from_fn(|i| x[i] / unit(i)), trial),
        );
        assert_eq!(solution.status(), Status::Optimal, "{solution:?}");
        assert!((solution.objective() - optimum).abs() < 2e-7 * optimum.abs().max(1.0), "{solution:?}");
        assert!(solution.violation() < 1e-6 && solution.iterates().len() < 100, "{solution:?}");
    }
}

fn square(x: Number) -> Number {
    x * x
}

fn rosenbrock(a: Number, b: Number) -> Number {
    100.0 * square(b - a * a) + square(1.0 - a)
}

#[test]
fn problem_1() {
    reaches(0.0, [-2.0, 1.0], [FREE, (-1.5, INFINITY)], |[a, b], t| t.minimize(rosenbrock(a, b)));
}

#[test]
fn problem_5() {
    reaches(-3f64.sqrt() / 2.0 - PI / 3.0, [0.0, 0.0], [(-1.5, 4.0), (-3.0, 3.0)], |[a, b], t| {
        t.minimize((a + b).sin() + square(a - b) - 1.5 * a + 2.5 * b + 1.0);
    });
}

#[test]
fn problem_6() {
    reaches(0.0, [-1.2, 1.0], [FREE; 2], |[a, b], t| {
        t.minimize(square(1.0 - a));
        t.equal(10.0 * (b - a * a), 0.0);
    });
}

#[test]
fn problem_7() {
    reaches(-3f64.sqrt(), [2.0, 2.0], [FREE; 2], |[a, b], t| {
        t.minimize((1.0 + a * a).ln() - b);
        t.equal(square(1.0 + a * a) + b * b, 4.0);
    });
}

#[test]
fn problem_10() {
    reaches(-1.0, [-10.0, 10.0], [FREE; 2], |[a, b], t| {
        t.minimize(a - b);
        t.at_least(-3.0 * a * a + 2.0 * a * b - b * b + 1.0, 0.0);
    });
}

#[test]
fn problem_14() {
    reaches(9.0 - 2.875 * 7f64.sqrt(), [2.0, 2.0], [FREE; 2], |[a, b], t| {
        t.minimize(square(a - 2.0) + square(b - 1.0));
        t.at_most(0.25 * a * a + b * b, 1.0);
        t.equal(a - 2.0 * b + 1.0, 0.0);
    });
}

#[test]
fn problem_18() {
    reaches(5.0, [2.0, 2.0], [(2.0, 50.0), (0.0, 50.0)], |[a, b], t| {
        t.minimize(0.01 * a * a + b * b);
        t.at_least(a * b, 25.0);
        t.at_least(a * a + b * b, 25.0);
    });
}

#[test]
fn problem_21() {
    reaches(-99.96, [-1.0, -1.0], [(2.0, 50.0), (-50.0, 50.0)], |[a, b], t| {
        t.minimize(0.01 * a * a + b * b - 100.0);
        t.at_least(10.0 * a - b, 10.0);
    });
}

#[test]
fn problem_26() {
    reaches(0.0, [-2.6, 2.0, 2.0], [FREE; 3], |[a, b, c], t| {
        t.minimize(square(a - b) + (b - c).powi(4));
        t.equal((1.0 + b * b) * a + c.powi(4), 3.0);
    });
}

#[test]
fn problem_27() {
    reaches(0.04, [2.0; 3], [FREE; 3], |[a, b, c], t| {
        t.minimize(0.01 * square(a - 1.0) + square(b - a * a));
        t.equal(a + c * c + 1.0, 0.0);
    });
}

#[test]
fn problem_35() {
    reaches(1.0 / 9.0, [0.5; 3], [POSITIVE; 3], |[a, b, c], t| {
        t.minimize(9.0 - 8.0 * a - 6.0 * b - 4.0 * c + 2.0 * a * a + 2.0 * b * b + c * c + 2.0 * a * (b + c));
        t.at_most(a + b + 2.0 * c, 3.0);
    });
}

#[test]
fn problem_38() {
    reaches(0.0, [-3.0, -1.0, -3.0, -1.0], [(-10.0, 10.0); 4], |[a, b, c, d], t| {
        t.minimize(rosenbrock(a, b) + 90.0 * square(d - c * c) + square(1.0 - c));
        t.minimize(10.1 * (square(b - 1.0) + square(d - 1.0)) + 19.8 * (b - 1.0) * (d - 1.0));
    });
}

#[test]
fn problem_39() {
    reaches(-1.0, [2.0; 4], [FREE; 4], |[a, b, c, d], t| {
        t.minimize(-a);
        t.equal(b, a.powi(3) + c * c);
        t.equal(a * a, b + d * d);
    });
}

#[test]
fn problem_40() {
    reaches(-0.25, [0.8; 4], [FREE; 4], |[a, b, c, d], t| {
        t.minimize(-a * b * c * d);
        t.equal(a.powi(3) + b * b, 1.0);
        t.equal(a * a * d, c);
        t.equal(d * d, b);
    });
}

#[test]
fn problem_43() {
    reaches(-44.0, [0.0; 4], [FREE; 4], |[a, b, c, d], t| {
        t.minimize(a * a + b * b + 2.0 * c * c + d * d - 5.0 * a - 5.0 * b - 21.0 * c + 7.0 * d);
        t.at_most(a * a + b * b + c * c + d * d + a - b + c - d, 8.0);
        t.at_most(a * a + 2.0 * b * b + c * c + 2.0 * d * d - a - d, 10.0);
        t.at_most(2.0 * a * a + b * b + c * c + 2.0 * a - b - d, 5.0);
    });
}

#[test]
fn problem_61() {
    reaches(-143.6461422, [0.0; 3], [FREE; 3], |[a, b, c], t| {
        t.minimize(4.0 * a * a + 2.0 * b * b + 2.0 * c * c - 33.0 * a + 16.0 * b - 24.0 * c);
        t.equal(3.0 * a - 2.0 * b * b, 7.0);
        t.equal(4.0 * a - c * c, 11.0);
    });
}

#[test]
fn problem_64() {
    reaches(6299.842428, [1.0; 3], [(1e-5, INFINITY); 3], |[a, b, c], t| {
        t.minimize(5.0 * a + 50000.0 / a + 20.0 * b + 72000.0 / b + 10.0 * c + 144000.0 / c);
        t.at_most(4.0 / a + 32.0 / b + 120.0 / c, 1.0);
    });
}

#[test]
fn problem_65() {
    reaches(0.9535288567, [-5.0, 5.0, 0.0], [(-4.5, 4.5), (-4.5, 4.5), (-5.0, 5.0)], |[a, b, c], t| {
        t.minimize(square(a - b) + square(a + b - 10.0) / 9.0 + square(c - 5.0));
        t.at_most(a * a + b * b + c * c, 48.0);
    });
}

#[test]
fn problem_71() {
    reaches(17.0140173, [1.0, 5.0, 5.0, 1.0], [(1.0, 5.0); 4], |[a, b, c, d], t| {
        t.minimize(a * d * (a + b + c) + c);
        t.at_least(a * b * c * d, 25.0);
        t.equal(a * a + b * b + c * c + d * d, 40.0);
    });
}

#[test]
fn problem_74() {
    reaches(5126.4981, [0.0; 4], [(0.0, 1200.0), (0.0, 1200.0), (-0.55, 0.55), (-0.55, 0.55)], |[a, b, c, d], t| {
        let wave = |x: Number| 1000.0 * (x - 0.25).sin();
        t.minimize(3.0 * a + 1e-6 * a.powi(3) + 2.0 * b + 2e-6 / 3.0 * b.powi(3));
        t.at_most(c - d, 0.55);
        t.at_most(d - c, 0.55);
        t.equal(wave(-c) + wave(-d) + 894.8, a);
        t.equal(wave(c) + wave(c - d) + 894.8, b);
        t.equal(wave(d) + wave(d - c) + 1294.8, 0.0);
    });
}

#[test]
fn problem_77() {
    reaches(0.24150513, [2.0; 5], [FREE; 5], |[a, b, c, d, e], t| {
        t.minimize(square(a - 1.0) + square(a - b) + square(c - 1.0) + (d - 1.0).powi(4) + (e - 1.0).powi(6));
        t.equal(a * a * d + (d - e).sin(), 2.0 * SQRT_2);
        t.equal(b + c.powi(4) * d * d, 8.0 + SQRT_2);
    });
}

#[test]
fn problem_78() {
    reaches(-2.91970041, [-2.0, 1.5, 2.0, -1.0, -1.0], [FREE; 5], |[a, b, c, d, e], t| {
        t.minimize(a * b * c * d * e);
        t.equal([a, b, c, d, e].map(square).into_iter().sum::<Number>(), 10.0);
        t.equal(b * c, 5.0 * d * e);
        t.equal(a.powi(3) + b.powi(3), -1.0);
    });
}

#[test]
fn problem_100() {
    reaches(680.6300573, [1.0, 2.0, 0.0, 4.0, 0.0, 1.0, 1.0], [FREE; 7], |[a, b, c, d, e, f, g], t| {
        t.minimize(square(a - 10.0) + 5.0 * square(b - 12.0) + c.powi(4) + 3.0 * square(d - 11.0) + 10.0 * e.powi(6));
        t.minimize(7.0 * f * f + g.powi(4) - 4.0 * f * g - 10.0 * f - 8.0 * g);
        t.at_most(2.0 * a * a + 3.0 * b.powi(4) + c + 4.0 * d * d + 5.0 * e, 127.0);
        t.at_most(7.0 * a + 3.0 * b + 10.0 * c * c + d - e, 282.0);
        t.at_most(23.0 * a + b * b + 6.0 * f * f - 8.0 * g, 196.0);
        t.at_most(4.0 * a * a + b * b - 3.0 * a * b + 2.0 * c * c + 5.0 * f, 11.0 * g);
    });
}

/// The collection prints 7049.330923, a little above the least value that is known.
#[test]
fn problem_106() {
    let mut bounds = [(10.0, 1000.0); 8];
    bounds[..3].copy_from_slice(&[(100.0, 1e4), (1e3, 1e4), (1e3, 1e4)]);
    reaches(7049.248021, [5e3, 5e3, 5e3, 200.0, 350.0, 150.0, 225.0, 425.0], bounds, |[a, b, c, d, e, f, g, h], t| {
        t.minimize(a + b + c);
        t.at_most(0.0025 * (d + f), 1.0);
        t.at_most(0.0025 * (e + g - d), 1.0);
        t.at_most(0.01 * (h - e), 1.0);
        t.at_least(a * f - 833.33252 * d - 100.0 * a + 83333.333, 0.0);
        t.at_least(b * g - 1250.0 * e - b * d + 1250.0 * d, 0.0);
        t.at_least(c * h - 1250000.0 - c * e + 2500.0 * e, 0.0);
    });
}

#[test]
fn problem_110() {
    reaches(-45.77846971, [9.0; 10], [(2.001, 9.999); 10], |x, t| {
        x.iter().for_each(|&x| t.minimize(square((x - 2.0).ln()) + square((10.0 - x).ln())));
        t.minimize(-x.into_iter().fold(Number::from(1.0), |product, x| product * x).powf(0.2));
    });
}

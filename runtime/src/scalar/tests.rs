use super::{Ball, Scalar, Series, TERMS};
use crate::cpu::{Cpu, Task, dispatch};
use core::array::from_fn;

const FUNCTIONS: usize = 18;

fn function<S: Scalar>(index: usize, x: S, y: S) -> S {
    let constant = S::constant;
    match index {
        0 => x * y - x,
        1 => x / y,
        2 => x.sqrt(),
        3 => x.powf(constant(2.5)),
        4 => x.powf(constant(3.0)),
        5 => x.powf(y),
        6 => x.exp(),
        7 => x.ln(),
        8 => x.sin_cos().0 * y.sin_cos().1,
        9 => x.tan(),
        10 => x.asin(),
        11 => x.acos(),
        12 => x.atan(),
        13 => y.atan2(x),
        14 => x.sinh(),
        15 => x.cosh(),
        16 => (x * constant(40.0)).tanh(),
        _ => x.magnitude().sqrt(),
    }
}

/// Well spread numbers in [−1, 1].
fn scatter(seed: usize) -> f64 {
    ((seed * seed) as f64 * 0.754_877_666_246_692_7).fract() * 2.0 - 1.0
}

fn polynomial(seed: usize, width: f64) -> Series {
    Series::polynomial(from_fn(|k| 2.0 * scatter(seed * TERMS + k) * width.powi(k as i32) / (k + 1) as f64))
}

fn value(series: &Series, s: f64) -> f64 {
    series.c.iter().rev().fold(0.0, |sum, term| sum * s + term)
}

#[test]
fn series_and_balls_enclose_the_function() {
    for index in 0..FUNCTIONS {
        for seed in 0..600 {
            let width = [1.5, 0.3, 0.02][seed % 3];
            let (x, y) = (polynomial(2 * seed + 1, width), polynomial(2 * seed + 2, width));
            let (series, ball) = (function(index, x, y), function(index, x.range(), y.range()));
            for s in (-20..=20).map(|k| f64::from(k) / 20.0) {
                let exact = function(index, value(&x, s), value(&y, s));
                let rounding = 1e-13 * (1.0 + exact.abs() + series.norm());
                let escapes = |centre: f64, radius: f64| (exact - centre).abs() > radius + rounding;
                assert!(!escapes(value(&series, s), series.rest), "series of function {index}, seed {seed}");
                assert!(!escapes(ball.centre, ball.radius), "ball of function {index}, seed {seed}");
            }
        }
    }
}

#[test]
fn the_remainder_is_tiny_on_a_narrow_window() {
    let line = |centre| Series::polynomial(from_fn(|k| [centre, 1e-3].get(k).copied().unwrap_or(0.0)));
    for index in 0..FUNCTIONS {
        let rest = function(index, line(0.4), line(-0.7)).rest;
        assert!(rest < 1e-16, "function {index} leaves {rest}");
    }
}

#[test]
fn a_ball_keeps_the_plain_value_at_its_centre() {
    for index in 0..FUNCTIONS {
        let ball = function(index, Ball::new(0.4, 0.1), Ball::new(-0.7, 0.1));
        approx::assert_relative_eq!(ball.centre, function(index, 0.4, -0.7), max_relative = 1e-15);
    }
}

struct Angles([f64; 3]);

impl Task for Angles {
    type Output = ([f64; 3], [f64; 3]);

    fn run<C: Cpu>(self) -> Self::Output {
        f64::sin_cos_all::<C, 3>(self.0)
    }
}

#[test]
fn sines_agree_with_the_system_library_at_every_size() {
    for seed in 0..30_000 {
        let size = 10f64.powi(seed as i32 % 30 - 12);
        let near_a_zero = seed as f64 * core::f64::consts::FRAC_PI_2;
        let angles = [scatter(seed) * size, scatter(seed + 1) * 10.0, near_a_zero];
        let (sines, cosines) = dispatch(Angles(angles));
        for (i, angle) in angles.into_iter().enumerate() {
            let portable = Scalar::sin_cos(angle);
            for (sin, cos) in [(sines[i], cosines[i]), portable] {
                approx::assert_ulps_eq!(sin, angle.sin(), epsilon = 1e-32 * angle.abs(), max_ulps = 3);
                approx::assert_ulps_eq!(cos, angle.cos(), epsilon = 1e-32 * angle.abs(), max_ulps = 3);
            }
        }
    }
    let (sines, _) = dispatch(Angles([f64::INFINITY, f64::NAN, 1.0]));
    assert!(sines[0].is_nan() && sines[1].is_nan() && sines[2] == 1f64.sin());
}

//! The derivatives of numbers, seen through the optima that they lead to.

use crate::{FREE, assert_at, solve};
use routh_optimize::{Number, Status};

/// (x − a)² + c (f(x) − f′(a) x) is stationary at a only if f′ is right there.
#[test]
fn each_function_has_the_slope_of_its_values() {
    let functions: [fn(Number) -> Number; 24] = [
        Number::sqrt,
        Number::exp,
        Number::ln,
        Number::sin,
        Number::cos,
        Number::tan,
        Number::asin,
        Number::acos,
        Number::atan,
        Number::sinh,
        Number::cosh,
        Number::tanh,
        |x| x.powi(-2) + x.powi(0),
        |x| x.powf(2.5) + (-x).powf(2.0),
        |x| x.powf(3.0 * x),
        |x| x.atan2(x * x - 1.0),
        |x| x.hypot(x.exp()),
        |x| (x - 2.0).abs(),
        |x| x.min(x * x) + x.max(5.0),
        |x| 2.0 / x - x / 3.0 + x / (1.0 + x),
        |x| [x, x * x, -x.sin()].into_iter().sum(),
        |x| Number::with_derivatives(x.value().cbrt(), [(x, x.value().powf(-2.0 / 3.0) / 3.0)]),
        |x| (0..60).fold(x, |y, _| 0.5 * y + 0.5 * y),
        |mut x| {
            x *= x;
            x += 1.0;
            x /= 3.0 - x;
            x -= 2.0;
            x
        },
    ];
    for f in functions {
        let (a, h) = (0.6, 1e-5);
        let slope = (f((a + h).into()) - f((a - h).into())).value() / (2.0 * h);
        let solution = solve([0.5], [(0.3, 0.9)], |[x], t| t.minimize((x - a).powi(2) + 0.1 * (f(x) - slope * x)));
        assert_at(&solution, Status::Optimal, &[a], 1e-7);
    }
}

#[test]
fn a_solve_within_a_trial_leaves_the_outer_numbers_whole() {
    let solution = solve([0.0], [FREE], |[x], t| {
        let square = x * x;
        let inner = solve([1.0], [FREE], |[y], t| t.minimize((y - 4.0).powi(2) + x));
        t.minimize(square - inner.get("x0").unwrap() * x);
    });
    assert_at(&solution, Status::Optimal, &[2.0], 1e-7);
}

#[test]
fn a_number_from_an_earlier_trial_is_a_constant() {
    let first = std::cell::OnceCell::new();
    _ = solve([3.0], [FREE], |[x], _| _ = first.set(x * 2.0));
    let solution = solve([1.0], [FREE], |[x], t| t.minimize((x - first.get().copied().unwrap()).powi(2)));
    assert_at(&solution, Status::Optimal, &[6.0], 1e-7);
}

//! Numbers as fractions, as multiples of π or of a root, or with their rounding left out.

use super::terms::are_close;
use std::f64::consts::{PI, SQRT_2};

/// Chance gives a fraction with parts this small to about one number in 10⁹.
const LARGEST_DENOMINATOR: f64 = 360.0;
const LARGEST_NUMERATOR: f64 = 10_000.0;

/// The last two come from the sines of the usual angles.
const CONSTANTS: [Constant; 3] = [
    Constant { value: PI, text: "pi", latex: "\\pi " },
    Constant { value: SQRT_2, text: "sqrt(2)", latex: "\\sqrt{2}" },
    Constant { value: 1.732_050_807_568_877_2, text: "sqrt(3)", latex: "\\sqrt{3}" },
];

#[derive(Clone, Copy)]
pub struct Constant {
    value: f64,
    pub text: &'static str,
    pub latex: &'static str,
}

/// A number that is not negative: `above`, perhaps times a constant, over `below`.
pub struct Numeral {
    pub above: f64,
    pub constant: Option<Constant>,
    pub below: f64,
}

impl Numeral {
    /// Halves, quarters and eighths are fractions as coefficients, and otherwise decimals, as they are usually written.
    pub fn of(size: f64, is_coefficient: bool) -> Self {
        let plain = Self { above: size, constant: None, below: 1.0 };
        if size.fract() == 0.0 || !size.is_finite() {
            return plain;
        }
        match fraction(size) {
            Some((above, below)) if (is_coefficient && 16.0 % below == 0.0) || !is_short(size) => {
                Self { above, below, ..plain }
            }
            Some(_) => plain,
            None => (CONSTANTS.into_iter())
                .find_map(|own| {
                    fraction(size / own.value).map(|(above, below)| Self { above, constant: Some(own), below })
                })
                .unwrap_or(plain),
        }
    }

    /// Whether it is only digits.
    pub fn is_plain(&self) -> bool {
        self.constant.is_none() && self.below == 1.0 && (1e-4..1e7).contains(&self.above)
    }
}

/// The first convergent of its continued fraction that equals it, if one with small parts does.
fn fraction(size: f64) -> Option<(f64, f64)> {
    let (mut rest, mut last, mut before) = (size, (1.0, 0.0), (0.0, 1.0));
    loop {
        let whole = rest.floor();
        (last, before) = ((whole * last.0 + before.0, whole * last.1 + before.1), last);
        if !(last.0 <= LARGEST_NUMERATOR && last.1 <= LARGEST_DENOMINATOR) {
            return None;
        }
        if are_close(size, last.0 / last.1) {
            return Some(last);
        }
        rest = (rest - whole).recip();
    }
}

/// Whether it has at most six digits, as a number that someone wrote does.
pub fn is_short(number: f64) -> bool {
    number.abs() == 1.0 || format!("{number:.5e}").parse().is_ok_and(|rounded| are_close(number, rounded))
}

/// The digits of a finite number that is not negative, and the power of ten if it needs one.
pub fn decimal(size: f64) -> (String, Option<i32>) {
    if size.fract() == 0.0 && size < 1e7 {
        return ((size as u32).to_string(), None);
    }
    let rounded = format!("{size:.11e}").parse().ok().filter(|&rounded| are_close(size, rounded)).unwrap_or(size);
    match format!("{rounded:e}").split_once('e') {
        Some((digits, power)) if !(1e-4..1e7).contains(&rounded) => (digits.into(), power.parse().ok()),
        _ => (rounded.to_string(), None),
    }
}

//! Literals. Rust's lexer decides where a number ends, and syn gives its digits in base ten, with no `_`, and its suffix.

use super::Kind;
use super::habits::{TYPES, is_among};
use crate::dimension::{Dimension, METRE, PURE, SECOND};
use proc_macro2::Literal;

/// Each suffix, the power of ten that it stands for, and its unit.
const SUFFIXES: [(&str, i32, Dimension); 6] =
    [("deg", 0, PURE), ("ms", -3, SECOND), ("us", -6, SECOND), ("mm", -3, METRE), ("cm", -2, METRE), ("km", 3, METRE)];

pub fn is_suffix(word: &str) -> bool {
    SUFFIXES.iter().any(|suffix| suffix.0 == word)
}

/// `500cm^3` is half a litre on paper, and 125 m³ by the rules of precedence.
pub fn ambiguous_power(literal: &str) -> String {
    let (digits, suffix) = literal.split_at(literal.trim_end_matches(char::is_alphabetic).len());
    format!("this may raise the unit alone, or the number too; write `{digits} * (1{suffix})^…` or `({literal})^…`")
}

/// A number in SI or a text, or else what is wrong with it.
pub fn literal(literal: &Literal) -> Result<Kind, String> {
    let parsed = syn::Lit::new(literal.clone());
    let digits = match &parsed {
        syn::Lit::Int(integer) => integer.base10_digits(),
        syn::Lit::Float(float) => float.base10_digits(),
        syn::Lit::Str(text) if text.suffix().is_empty() => return Ok(Kind::Text(text.value())),
        _ => return Err("expected a number, or text in double quotes".into()),
    };
    let (power, unit) = match (parsed.suffix(), SUFFIXES.iter().find(|own| own.0 == parsed.suffix())) {
        ("", _) => (0, None),
        (_, Some(&(_, power, unit))) => (power, Some(unit)),
        (suffix, _) if is_among(suffix, TYPES) => return Err(format!("every number is real; write `{digits}`")),
        (suffix, _) => {
            return Err(format!(
                "`{suffix}` is not a unit suffix, as `deg`, `ms`, `us`, `mm`, `cm` and `km` are; \
                 for a product write `{digits} * {suffix}`, in parentheses beside a `/` or a `^`, \
                 and convert any other quantity to SI"
            ));
        }
    };
    // Moving the exponent rounds only once, so `0.1ms` is the very number that `1e-4` is.
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
    let exponent = exponent.parse::<f64>().map_or(0, |exponent| exponent as i32).saturating_add(power);
    let value: f64 = format!("{mantissa}e{exponent}").parse().map_err(|_| "expected a number")?;
    let value = if parsed.suffix() == "deg" { value.to_radians() } else { value };
    if value.is_infinite() {
        Err("this number is too large for an `f64`, which ends near 1.8e308".into())
    } else if value == 0.0 && mantissa.contains(|digit| matches!(digit, '1'..='9')) {
        Err("this number is too small for an `f64`, which ends near 5e-324; write `0`".into())
    } else {
        Ok(Kind::Number { value, unit, text: literal.to_string() })
    }
}

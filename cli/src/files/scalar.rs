//! The single values of a config.

use routh_tables::{number, shown};
use serde::de::{DeserializeSeed, Deserializer, Visitor};
use std::fmt::{self, Display};

/// In bytes. No name or number is longer.
const LONGEST: usize = 4096;

/// A number, a truth value or text, spelled as `--set` would take it. It displays as a message quotes it.
pub struct Scalar(pub String);

impl Scalar {
    pub fn new(value: impl Display) -> Result<Self, String> {
        match Self(value.to_string()) {
            long if long.0.len() > LONGEST => Err(format!("`{long}` is longer than {LONGEST} bytes, the limit")),
            scalar => Ok(scalar),
        }
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shown(&self.0))
    }
}

/// Makes a visitor pass each kind of scalar to its method `scalar`.
macro_rules! visit_scalars {
    () => {
        visit_scalars!(
            visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_str: &str
        );

        /// From 2^53 up it may have been rounded, so it must not be spelled as a whole number.
        fn visit_f64<E: serde::de::Error>(self, value: f64) -> Result<Self::Value, E> {
            self.visit_str(&if value.abs() < 2f64.powi(53) { value.to_string() } else { format!("{value:e}") })
        }
    };
    ($($method:ident: $kind:ty),+) => {$(
        fn $method<E: serde::de::Error>(self, value: $kind) -> Result<Self::Value, E> {
            Scalar::new(value).and_then(|scalar| self.scalar(scalar)).map_err(E::custom)
        }
    )+};
}
pub(super) use visit_scalars;

/// Reads whatever stands next by this visitor.
pub struct Any<V>(pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<V::Value, D::Error> {
        reader.deserialize_any(self.0)
    }
}

/// Reads a scalar through a check.
pub fn checked<T, F: FnOnce(Scalar) -> Result<T, String>>(check: F) -> Any<Checked<F>> {
    Any(Checked(check))
}

pub struct Checked<F>(F);

impl<T, F: FnOnce(Scalar) -> Result<T, String>> Checked<F> {
    fn scalar(self, scalar: Scalar) -> Result<T, String> {
        self.0(scalar)
    }
}

impl<T, F: FnOnce(Scalar) -> Result<T, String>> Visitor<'_> for Checked<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value")
    }

    visit_scalars!();
}

/// Respells, as TOML and JSON want them, the bare values that come from a spreadsheet or a document: `TRUE`, `False`, and
/// numbers with a typographic minus. A no-break space becomes a plain one. No line moves.
pub fn respelled(text: &str) -> String {
    const BOUNDS: [char; 9] = ['=', ':', ',', '[', ']', '{', '}', '#', '\n'];
    let mut plain = String::with_capacity(text.len());
    for piece in text.split_inclusive(BOUNDS) {
        let word = piece.trim_end_matches(BOUNDS).trim();
        let is_truth = ["true", "false"].iter().any(|truth| truth.eq_ignore_ascii_case(word));
        let is_number = !word.is_ascii() && number(word).is_ok();
        if piece.is_ascii() && !is_truth {
            plain.push_str(piece);
            continue;
        }
        plain.extend(piece.chars().map(|letter| match letter {
            '\u{a0}' | '\u{202f}' => ' ',
            _ if is_truth => letter.to_ascii_lowercase(),
            _ if is_number && !letter.is_ascii() && !letter.is_whitespace() => '-',
            _ => letter,
        }));
    }
    plain
}

//! Coherent SI units, as powers of the seven base units.

use std::fmt::{self, Display};
use std::ops::{Div, Mul};

const BASES: [&str; 7] = ["kg", "m", "s", "A", "K", "mol", "cd"];

/// Powers are counted in this many parts, so that the usual roots are exact.
const PARTS: i16 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension([i16; 7]);

const fn of([kg, m, s, ampere]: [i16; 4]) -> Dimension {
    Dimension([PARTS * kg, PARTS * m, PARTS * s, PARTS * ampere, 0, 0, 0])
}

pub const PURE: Dimension = of([0; 4]);
pub const KILOGRAM: Dimension = of([1, 0, 0, 0]);
pub const METRE: Dimension = of([0, 1, 0, 0]);
pub const SECOND: Dimension = of([0, 0, 1, 0]);
pub const JOULE: Dimension = of([1, 2, -2, 0]);
pub const WATT: Dimension = of([1, 2, -3, 0]);

/// Messages use the first so many of [`DERIVED`].
const SHOWN: usize = 10;

const DERIVED: [(&str, Dimension); 16] = [
    ("N", of([1, 1, -2, 0])),
    ("J", JOULE),
    ("W", WATT),
    ("Pa", of([1, -1, -2, 0])),
    ("C", of([0, 0, 1, 1])),
    ("V", of([1, 2, -3, -1])),
    ("F", of([-1, -2, 4, 2])),
    ("ohm", of([1, 2, -3, -2])),
    ("H", of([1, 2, -2, -2])),
    ("Wb", of([1, 2, -2, -1])),
    ("T", of([1, 0, -2, -1])),
    ("S", of([-1, -2, 3, 2])),
    ("Ω", of([1, 2, -3, -2])),
    ("Hz", of([0, 0, -1, 0])),
    ("rad", PURE),
    ("sr", PURE),
];

impl Dimension {
    pub fn named(name: &str) -> Option<Self> {
        let base = BASES.iter().position(|&base| base == name);
        base.map(|base| Self(std::array::from_fn(|i| if i == base { PARTS } else { 0 })))
            .or_else(|| DERIVED.iter().find(|unit| unit.0 == name).map(|unit| unit.1))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        BASES.into_iter().chain(DERIVED.map(|unit| unit.0))
    }

    /// Nothing, if a power comes out too odd or too large to count.
    pub fn powf(self, exponent: f64) -> Option<Self> {
        let powers = self.0.map(|power| f64::from(power) * exponent);
        let is_whole = |power: &f64| (power - power.round()).abs() < 1e-6 && power.abs() < 1e4;
        powers.iter().all(is_whole).then(|| Self(powers.map(|power| power.round() as i16)))
    }

    fn in_bases(self) -> String {
        let factors =
            |sign: i16| -> Vec<String> {
                let powers = BASES
                    .iter()
                    .zip(self.0)
                    .map(|(base, power)| (base, f64::from(power) * f64::from(sign) / f64::from(PARTS)));
                powers
                    .filter(|power| power.1 > 0.0)
                    .map(|(base, power)| {
                        if power == 1.0 { base.to_string() } else { format!("{base}^{}", (power * 1e3).round() / 1e3) }
                    })
                    .collect()
            };
        let (above, below) = (factors(1), factors(-1));
        let above = if above.is_empty() { "1".into() } else { above.join("*") };
        below.iter().fold(above, |text, factor| format!("{text}/{factor}"))
    }
}

impl Mul for Dimension {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }
}

impl Div for Dimension {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i].wrapping_sub(other.0[i])))
    }
}

impl Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match DERIVED[..SHOWN].iter().find(|unit| unit.1 == *self) {
            _ if *self == PURE => write!(f, "`1` (a pure number)"),
            Some((name, _)) => write!(f, "`{name}` ({})", self.in_bases()),
            None => write!(f, "`{}`", self.in_bases()),
        }
    }
}

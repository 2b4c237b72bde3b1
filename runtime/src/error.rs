//! The error of calls other than whole runs. For a model's own methods it needs no allocator.

use core::fmt::{self, Debug, Display};
#[cfg(feature = "alloc")]
use {crate::Cause, alloc::string::String};

/// The longest name, in bytes, that a message repeats whole.
const LONGEST_NAME: usize = 64;

/// Why a call could not be answered.
#[derive(Clone, PartialEq)]
pub struct Error(Problem);

#[derive(Clone, PartialEq)]
enum Problem {
    Unknown {
        kind: &'static str,
        name: Name,
        nearest: Option<&'static str>,
    },
    Surface {
        name: &'static str,
        trouble: &'static str,
    },
    Restitution {
        name: &'static str,
        value: f64,
    },
    #[cfg(feature = "alloc")]
    Outside {
        t: f64,
        start: f64,
        end: f64,
    },
    #[cfg(feature = "alloc")]
    Failed {
        cause: Cause,
        message: String,
    },
}

impl Error {
    pub(crate) fn unknown(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'static str>) -> Self {
        Self(Problem::Unknown { kind, name: Name::new(name), nearest: nearest(name, known) })
    }

    pub(crate) fn surface(name: &'static str, trouble: &'static str) -> Self {
        Self(Problem::Surface { name, trouble })
    }

    pub(crate) fn restitution(name: &'static str, value: f64) -> Self {
        Self(Problem::Restitution { name, value })
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn outside(t: f64, start: f64, end: f64) -> Self {
        Self(Problem::Outside { t, start, end })
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn failed(cause: Cause, message: String) -> Self {
        Self(Problem::Failed { cause, message })
    }

    /// The kind of trouble, if a [`Live`](crate::Live) simulation has failed, or a call on it or for a derivative is refused.
    #[cfg(feature = "alloc")]
    pub fn cause(&self) -> Option<Cause> {
        if let Problem::Failed { cause, .. } = self.0 { Some(cause) } else { None }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Problem::Unknown { kind, name, nearest } => {
                write!(f, "unknown {kind} `{}`", name.as_str())?;
                nearest.map_or(Ok(()), |nearest| write!(f, "; did you mean `{nearest}`?"))
            }
            Problem::Surface { name, trouble } => write!(f, "no impact map for `{name}` here: {trouble}"),
            Problem::Restitution { name, value } => write!(f, "the restitution of `{name}` is {value}, outside [0, 1]"),
            #[cfg(feature = "alloc")]
            Problem::Outside { t, start, end } => write!(f, "t = {t} is outside the run, from {start} to {end}"),
            #[cfg(feature = "alloc")]
            Problem::Failed { message, .. } => f.write_str(message),
        }
    }
}

// `unwrap` and a `main` that returns the error print `Debug`, so it reads as well as `Display`.
impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

/// A copy of the start of a string.
#[derive(Clone, PartialEq)]
struct Name {
    bytes: [u8; LONGEST_NAME],
    length: usize,
}

impl Name {
    fn new(text: &str) -> Self {
        let length = text.floor_char_boundary(LONGEST_NAME);
        let mut bytes = [0; LONGEST_NAME];
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { bytes, length }
    }

    fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}

/// The known name with the fewest edits from `typed`, but first any that `typed` is the better part of the start of.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known
        .into_iter()
        .min_by_key(|name| (!(name.starts_with(typed) && 2 * typed.len() >= name.len()), edits(typed, name)))
}

/// Levenshtein's distance, in one row on the stack: `strsim` needs an allocator.
fn edits(typed: &str, name: &str) -> usize {
    let mut row: [usize; LONGEST_NAME + 1] = core::array::from_fn(|j| j);
    let length = typed.chars().take(LONGEST_NAME).count();
    for (i, letter) in name.chars().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, other) in typed.chars().take(length).enumerate() {
            let best = (diagonal + usize::from(letter != other)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = core::mem::replace(&mut row[j + 1], best);
        }
    }
    row[length]
}

//! Why a problem, or one run within it, has no answer.

use std::fmt::{self, Debug, Display};

/// A problem that is badly stated or cannot be evaluated at its start, or a run that fails or has no derivative.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl From<routh::Error> for Error {
    fn from(error: routh::Error) -> Self {
        Self(error.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// `unwrap` and a `main` that returns the error print `Debug`, so it reads as well as `Display`.
impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

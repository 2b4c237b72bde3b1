//! How a measurement reaches the table: as one line of JSON on standard output, like those of the peers' scripts.

use serde_json::{Map, Value};
use std::fmt;

/// What was timed. Its text is the key by which the table pairs routh's figure with the peers'.
#[derive(Clone, Copy)]
pub enum Workload<'a> {
    /// W1: one call for a chain of so many links, from 2 to 200.
    Chain(usize),
    /// W2: one call for the arm.
    Arm,
    /// W3: the whole run, to this error.
    WholeRun(f64),
    /// W4: one bounce.
    Bounce,
    /// W5: all the runs, on so many threads.
    Ensemble(usize),
    /// One run of the scenario of Angry Birds Space that has this name.
    Birds(&'a str),
    /// Pong's standard run.
    Pong,
    /// The double pendulum's state-transition matrix.
    Transition,
    /// One run of a model with so many sensitivities.
    Slopes(&'a str, usize),
    /// One solve of `two-cubics`, for this p.
    TwoCubics(f64),
}

impl fmt::Display for Workload<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Chain(links) => write!(f, "W1 N={links}"),
            Self::Arm => write!(f, "W2"),
            Self::WholeRun(error) => write!(f, "W3 to {error:e}"),
            Self::Bounce => write!(f, "W4"),
            Self::Ensemble(threads) => write!(f, "W5 threads={threads}"),
            Self::Birds(scenario) => write!(f, "birds {scenario}"),
            Self::Pong => write!(f, "Pong"),
            Self::Transition => write!(f, "transition"),
            Self::Slopes(model, count) => write!(f, "slopes {model} k={count}"),
            Self::TwoCubics(p) => write!(f, "two-cubics p={p}"),
        }
    }
}

/// One measurement: `Figure::new(Workload::Chain(5), seconds).error(error).print()`.
#[must_use = "a figure does nothing until it is printed"]
pub struct Figure(Map<String, Value>);

impl Figure {
    /// A time of routh's, in seconds.
    pub fn new(workload: Workload, seconds: f64) -> Self {
        Self(Map::new()).with("workload", workload.to_string()).by("routh").with("seconds", seconds)
    }

    /// Gives the figure to a peer or a variant. The table judges the one by `routh`, and lists the others beneath.
    pub fn by(self, name: &str) -> Self {
        self.with("by", name)
    }

    /// The error, as the workload defines it.
    pub fn error(self, error: f64) -> Self {
        self.with("error", error)
    }

    /// A further fact, such as `tolerance`.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.to_owned(), value.into());
        self
    }

    pub fn print(self) {
        println!("{}", Value::Object(self.0));
    }
}

/// The error that the peer has just had, if `bench/run` has passed it on.
pub fn peer_error(workload: Workload) -> Option<f64> {
    serde_json::from_str::<Value>(&std::env::var("ROUTH_PEER_ERRORS").ok()?).ok()?[workload.to_string()].as_f64()
}

/// The largest difference between matching numbers. It is NaN if any of them is.
pub fn largest_error(found: impl IntoIterator<Item = f64>, expected: impl IntoIterator<Item = f64>) -> f64 {
    found.into_iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).expect("there are numbers")
}

//! Constrained optimization over routh models, with exact derivatives through impacts.
//!
//! ```
//! use routh_optimize::{Problem, Status};
//!
//! // The can of one litre that takes the least metal.
//! let mut problem = Problem::new();
//! let radius = problem.variable("radius", 0.1, 0.0..);
//! let height = problem.variable("height", 0.1, 0.0..);
//! let solution = problem.solve(|trial| {
//!     let (r, h) = (trial[radius], trial[height]);
//!     trial.minimize(r * r + r * h);
//!     trial.equal(std::f64::consts::PI * r * r * h, 0.001);
//!     Ok(())
//! })?;
//! assert_eq!(solution.status(), Status::Optimal);
//! assert!((solution[height] / solution[radius] - 2.0).abs() < 1e-6);
//! # Ok::<(), routh_optimize::Error>(())
//! ```
//!
//! A [`Shot`] runs a model within a problem. [`Fit`], [`Orbit`] and [`Equilibrium`] are ready-made problems.

mod equilibrium;
mod error;
mod fit;
mod least_squares;
mod number;
mod operators;
mod orbit;
mod problem;
mod shot;
mod solution;
mod solver;
mod spectrum;
mod tape;
mod trajectory;
mod trial;
mod watch;

pub use equilibrium::Equilibrium;
pub use error::Error;
pub use fit::{Estimate, Fit, Fitted};
pub use number::Number;
pub use orbit::Orbit;
pub use problem::{Problem, Variable};
pub use shot::Shot;
pub use solution::{Iterate, Solution, Status};
pub use trajectory::{Event, Trajectory};
pub use trial::Trial;

/// What routh's command line calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::watch::watch;
}

//! What the run asks of an integrator: one step at a time, each as a polynomial.

mod attempt;
mod brief;
mod dop853;
mod expansion;
mod glide;
mod hop;
mod implicit;
mod path;
mod reach;
mod retrace;
mod special;
mod stepper;
mod symplectic;
mod tableau;
mod taylor;

pub use expansion::{Expand, HIGHEST_ORDER, INVERSES, Layout, MOST_HISTORIES};
pub use glide::{Glide, Try};
pub use hop::{Hop, HopKernel, MOST_RATES, Values};
pub use implicit::is_stiff;
pub use path::{Kind, LANES, Lanes, Path, copy, horner, horner_of_sets, keep_apart, window};
pub use reach::{allowance, local as local_tolerance, order_for};
pub use retrace::{retrace, scratch_length};
pub use special::{Special, SpecialKernels};
pub use stepper::Stepper;
pub use taylor::{Rows, Taylor, Wish};

/// The parts of the two Runge–Kutta methods that the derivatives are integrated with.
pub mod dormand_prince {
    pub use super::tableau::{END, ERROR_3, ERROR_5, NODES, STAGES, WEIGHTS};
}
pub mod radau {
    pub use super::implicit::jacobian::Jacobian;
    pub use super::implicit::resolvent::{Complex, Resolvent};
    pub use super::implicit::tableau::{EIGENVALUES, FROM_MODES, INTO_MODES, MODES, NODES, STAGES, WEIGHTS};
}

use super::system::System;
use alloc::vec::Vec;

/// A step's share of the tolerance. Errors add up over steps, and events are located on the interpolant, whose
/// order is lower than the step's.
const LOCAL_SHARE: f64 = 0.02;

/// Rounding can keep the error just under the limit at any length, so it is bounded anew after this many steps.
const NOISE_PERIOD: usize = 32;

/// A smooth first-order system: switches and contacts do not change under it.
pub trait Field {
    fn rates(&mut self, t: f64, y: &[f64], rates: &mut [f64]);

    /// For each variable, the error per unit time that rounding causes in a step of the given length.
    fn noise(&mut self, t: f64, y: &[f64], step: f64, noise: &mut [f64]);
}

/// One step to take. Variable i may err by `tolerance · max(scales[i], |y[i]|) + step · slack_of(i)`.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub t: f64,
    pub y: &'a [f64],
    /// The step ends here at the latest.
    pub until: f64,
    /// Whether `until` is one of a series of stops, which may be far closer than the tolerance needs.
    pub is_paced: bool,
    /// Whether the inside of the step will be read. If not, the path need only have its two ends.
    pub is_dense: bool,
    pub tolerance: f64,
    pub scales: &'a [f64],
    pub slack: &'a [f64],
    /// The first so many variables have the next so many as their rates, and so inherit their slack.
    pub positions: usize,
    /// The system, if the field is its flow and no more: no gap is closed, and nothing slides.
    pub free: Option<&'a System>,
}

impl Request<'_> {
    /// The time that the first step is a share of. One that followed any horizon would have the first events in its rounding.
    fn first_span(&self) -> f64 {
        const LONGEST: f64 = 1e9;
        (self.until - self.t).min(LONGEST)
    }

    /// The error per unit time that a variable is allowed in a step of this length.
    #[inline]
    pub fn slack_of(&self, variable: usize, step: f64) -> f64 {
        if variable < self.positions { step * self.slack[self.positions + variable] } else { self.slack[variable] }
    }
}

/// Why no step could be taken.
pub enum Stall {
    /// The field is not finite at this point, which no step can avoid.
    NotFinite { t: f64, y: Vec<f64> },
    /// This variable misses the tolerance in the shortest step that time can resolve.
    TooFast { variable: usize },
    /// The equations of a step of this fixed length have no solution.
    TooLong { step: f64 },
}

pub trait Integrator {
    fn step(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall>;

    /// Says that the next step does not go on from the last, of which `fraction` was used: the state or the field
    /// has changed.
    fn restart(&mut self, fraction: f64);
}

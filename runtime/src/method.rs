//! The choice of how a run is integrated.

/// How the motion between events is integrated. Every method finds the same events.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Whichever of the two explicit methods is the faster for the model and the tolerance.
    #[default]
    Automatic,
    /// Dormand and Prince's explicit method of order 8.
    RungeKutta,
    /// The motion's Taylor series, of an order set by the tolerance. Where there is none, as in lasting contact, the steps
    /// are those of [`RungeKutta`](Self::RungeKutta).
    Taylor,
    /// For stiff models: the Radau IIA method of order 13, on the exact Jacobian. Its steps follow the slow motion, however
    /// fast the rest decays.
    Implicit,
    /// For long runs and real-time loops: Gauss's method of order 4 on the coordinates and their momenta. The error of the
    /// energy stays bounded, and it is the step, not the tolerance, that sets it. A model with constraints is refused.
    Symplectic {
        /// The time from one step to the next. An event or a tick between them cuts a step in two.
        step: f64,
    },
}

impl Method {
    pub(crate) fn fixed_step(self) -> Option<f64> {
        if let Self::Symplectic { step } = self { Some(step) } else { None }
    }
}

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
}

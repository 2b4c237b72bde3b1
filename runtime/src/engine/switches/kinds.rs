//! The step functions that switches compute.

use crate::engine::gauges::Reading;
use crate::scalar::Scalar;
use crate::table::SwitchKind;

impl SwitchKind {
    /// The step function itself.
    pub fn of(self, argument: f64) -> f64 {
        match self {
            Self::Sign => argument.sign(),
            Self::Floor => Scalar::floor(argument),
            Self::Domain => argument.domain(),
        }
    }

    /// The value after the argument has left the range of `held`.
    pub(super) fn after_crossing(self, held: f64, argument: f64, is_rising: bool) -> f64 {
        match (self, is_rising) {
            (Self::Domain, _) => f64::NAN,
            (Self::Sign, true) => 1.0,
            (Self::Sign, false) => -1.0,
            (Self::Floor, true) => self.of(argument).max(held + 1.0),
            (Self::Floor, false) => self.of(argument).min(held - 1.0),
        }
    }

    pub(crate) fn nearest_step(self, argument: f64) -> f64 {
        if self == Self::Floor { Scalar::floor(argument + 0.5) } else { 0.0 }
    }

    /// The step that the argument is at, within its band.
    pub(crate) fn step_at(self, reading: Reading) -> Option<f64> {
        let step = self.nearest_step(reading.value);
        ((reading.value - step).abs() <= reading.band()).then_some(step)
    }

    /// The value just after an instant, given the sign of the argument's trend.
    pub(super) fn beside(self, reading: Reading, trend: f64) -> f64 {
        self.step_at(reading).map_or(self.of(reading.value), |step| self.of(step + 0.5 * trend))
    }
}

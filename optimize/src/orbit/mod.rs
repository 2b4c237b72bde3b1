//! A motion that repeats, and how nearby ones approach it.
//!
//! The unknown is the state at a time in the middle of a flight. A step of Newton's method from the event itself would
//! leave its surface a little, and so start beyond a wall or meet the event again at once.

mod cycle;
mod drive;
mod search;
mod stamps;
mod symmetry;

use crate::{Error, Shot};
use cycle::{Cycle, Route};
use routh::nalgebra::Complex;
use routh::{Model, Simulation};

/// A periodic motion, stable or not, with its multipliers.
///
/// A variable that nothing else depends on, such as the distance walked, need not return. Of variables that matter only by
/// their difference, as a hip and its foot do, only that has to, and of a state that keeps a time, only its age. Runs go by the
/// simulation's params, start and settings.
///
/// ```
/// routh::model! {
///     pub model VanDerPol {
///         coord x = 1;
///         kinetic der(x)^2 / 2;
///         force x: (1 - x^2) * der(x) - x;
///         on peak: der(x) <= 0 {}
///     }
/// }
///
/// let orbit = routh_optimize::Orbit::through(&routh::Simulation::new(&VanDerPol {}), &["peak"], 20.0)?;
/// assert!((orbit.period - 6.663286859).abs() < 1e-8);
/// assert!(orbit.multipliers[0].norm() < 1e-3);
/// # Ok::<(), routh_optimize::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit<M: Model> {
    /// The state as a cycle ends, just after its last event.
    pub state: M::State,
    /// How long a cycle takes.
    pub period: f64,
    /// The eigenvalues of the return map, by falling size. The orbit is stable if all are under 1. Those that are zero, and
    /// those of variables that need not return, are left out.
    pub multipliers: Vec<Complex<f64>>,
}

impl<M: Model> Orbit<M> {
    /// Searches, from the simulation's start, for a motion that returns to its state once it has met these events in turn.
    /// Each must come within the time `longest` of the one before. The model may read the time only to measure an
    /// interval.
    ///
    /// # Errors
    ///
    /// If a run fails or misses an event, or the search finds no orbit.
    pub fn through(simulation: &Simulation<M>, events: &[&str], longest: f64) -> Result<Self, Error> {
        if events.is_empty() {
            return Err(Error::new("an orbit needs an event to pass through"));
        }
        Self::find(simulation, Route::Through(events, longest), longest)
    }

    /// Searches, from the simulation's start, for a motion that returns to its state after the period of what drives it.
    /// The first period of each input's table is taken to repeat.
    ///
    /// # Errors
    ///
    /// If a run fails or stops, or the search finds no orbit.
    pub fn with_period(simulation: &Simulation<M>, period: f64) -> Result<Self, Error> {
        Self::find(simulation, Route::Lasting(period), period)
    }

    fn find(simulation: &Simulation<M>, route: Route<'_>, time: f64) -> Result<Self, Error> {
        if !(time > 0.0 && time.is_finite()) {
            return Err(Error::new(format!("the time of a cycle is {time}, but it must be positive and finite")));
        }
        let (mut cycle, start) = Cycle::new(Shot::new(simulation), route).map_err(search::unusable)?;
        cycle.stamps = stamps::find(&cycle, &start);
        let search::Found { end, period, multipliers } = search::find(&cycle, start)?;
        Ok(Self { state: M::read_state(end.t, &end.variables), period, multipliers })
    }
}

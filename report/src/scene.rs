//! What Rust adds to a model's own picture.

use crate::picture::Point;
use routh::__private::erased::Record;
use routh::Model;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::sync::Arc;

/// Each takes the params, the time and the variables.
type Overlay = Arc<dyn Fn(&[f64], f64, &[f64]) -> Vec<Vec<Point>> + Send + Sync>;
type View = Arc<dyn Fn(&[f64], f64, &[f64]) -> [Point; 2] + Send + Sync>;

/// The view, the pace and the overlays with which a model is shown, on its page, in its animation and in `play`. The
/// picture itself comes from the model's shapes and `draw` statements.
///
/// ```
/// # routh::model! { pub model Cart { coord x = 0; start der(x) = 1; kinetic der(x)^2 / 2; draw square(1) { at: [x, 0] } } }
/// let scene = routh_report::Scene::<Cart>::new()
///     .view(|_, s| [[s.x - 4.0, -1.0], [s.x + 4.0, 2.0]])
///     .overlay(|_, s| vec![vec![[s.x, 0.0], [s.x + s.der.x, 0.0]]]);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Scene<M: Model> {
    staging: Staging,
    model: PhantomData<M>,
}

/// A scene with its model's type erased.
#[derive(Clone, Default)]
pub struct Staging {
    overlays: Vec<Overlay>,
    view: Option<View>,
    /// How much of the model's time passes in a second, if that was chosen.
    pub speed: Option<f64>,
}

impl<M: Model> Scene<M> {
    /// One that keeps the whole picture in view, and adds nothing to it.
    pub fn new() -> Self {
        Self { staging: Staging::default(), model: PhantomData }
    }

    /// Adds dotted paths to the picture, such as a forecast by a second simulation.
    pub fn overlay(mut self, paths: impl Fn(&M, &M::State) -> Vec<Vec<[f64; 2]>> + Send + Sync + 'static) -> Self {
        self.staging.overlays.push(erase(paths));
        self
    }

    /// Sets what is in view, by its lower left and upper right corners.
    pub fn view(mut self, corners: impl Fn(&M, &M::State) -> [[f64; 2]; 2] + Send + Sync + 'static) -> Self {
        self.staging.view = Some(erase(corners));
        self
    }

    /// Sets how much of the model's time passes in a second. By default that is one second, unless a replay would then
    /// take under a second or over a minute.
    ///
    /// # Panics
    ///
    /// If `speed` is not positive and finite.
    #[track_caller]
    pub fn speed(mut self, speed: f64) -> Self {
        assert!(speed > 0.0 && speed.is_finite(), "the speed is {speed}, but it must be positive and finite");
        self.staging.speed = Some(speed);
        self
    }

    #[doc(hidden)]
    pub fn erase(self) -> Staging {
        self.staging
    }
}

fn erase<M: Model, T>(
    function: impl Fn(&M, &M::State) -> T + Send + Sync + 'static,
) -> Arc<impl Fn(&[f64], f64, &[f64]) -> T + Send + Sync + 'static> {
    Arc::new(move |params: &[f64], t, variables: &[f64]| {
        function(&M::read_params(params), &M::read_state(t, variables))
    })
}

impl Staging {
    /// Whether it adds any paths.
    pub fn has_overlays(&self) -> bool {
        !self.overlays.is_empty()
    }

    /// Whether it sets what is in view.
    pub fn has_view(&self) -> bool {
        self.view.is_some()
    }

    /// The paths of all its overlays.
    pub fn paths(&self, params: &[f64], t: f64, variables: &[f64]) -> Vec<Vec<Point>> {
        self.overlays.iter().flat_map(|overlay| overlay(params, t, variables)).collect()
    }

    /// Likewise at a time of a run.
    pub(crate) fn paths_in(&self, record: &Record, params: &[f64], t: f64) -> Vec<Vec<Point>> {
        let mut values = vec![0.0; record.width()];
        record.write_at(t, &mut values).map_or(Vec::new(), |_| self.paths(params, t, &values))
    }

    /// The corners of its view, if it has one.
    pub fn corners(&self, params: &[f64], t: f64, variables: &[f64]) -> Option<[Point; 2]> {
        self.view.as_ref().map(|view| view(params, t, variables))
    }

    /// The speed of a replay of this much time.
    pub(crate) fn speed_over(&self, duration: f64) -> f64 {
        self.speed.unwrap_or(match duration {
            _ if duration > 60.0 => duration / 30.0,
            _ if 0.0 < duration && duration < 1.0 => duration / 5.0,
            _ => 1.0,
        })
    }
}

impl<M: Model> Default for Scene<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Model> Debug for Scene<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Staging { overlays, speed, .. } = &self.staging;
        f.debug_struct("Scene").field("overlays", &overlays.len()).field("speed", speed).finish_non_exhaustive()
    }
}

//! What the tests share.

use routh::{Cause, Event, EventKind, Model, Run, Simulation};

/// Asserts that two numbers, or two lists of them, agree to an absolute tolerance.
macro_rules! assert_near {
    ($found:expr, $expected:expr, $tolerance:expr $(,)?) => {
        $crate::support::check_near(
            $crate::support::Numbers::numbers(&$found),
            $crate::support::Numbers::numbers(&$expected),
            $tolerance,
        )
    };
}
pub(crate) use assert_near;

pub trait Numbers {
    fn numbers(&self) -> &[f64];
}

impl Numbers for f64 {
    fn numbers(&self) -> &[f64] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Numbers for [f64; N] {
    fn numbers(&self) -> &[f64] {
        self
    }
}

impl Numbers for Vec<f64> {
    fn numbers(&self) -> &[f64] {
        self
    }
}

impl<const R: usize, const C: usize> Numbers for routh::nalgebra::SMatrix<f64, R, C> {
    fn numbers(&self) -> &[f64] {
        self.as_slice()
    }
}

#[track_caller]
pub fn check_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "found {found:?}\nexpected {expected:?}\nwithin {tolerance:e}");
}

/// A run from the model's own start.
#[track_caller]
pub fn run<M: Model>(model: M, until: f64) -> Run<M> {
    Simulation::new(&model).run(until).unwrap()
}

pub fn of_kind<M: Model>(run: &Run<M>, kind: EventKind) -> impl Iterator<Item = &Event<M>> {
    run.events().iter().filter(move |event| event.kind == kind)
}

pub fn times<M: Model>(run: &Run<M>, kind: EventKind) -> Vec<f64> {
    of_kind(run, kind).map(|event| event.time).collect()
}

pub fn names<M: Model>(run: &Run<M>, kind: EventKind) -> Vec<&str> {
    of_kind(run, kind).map(Event::name).collect()
}

/// How far a point lies outside a rectangle, given its x, y and angle, and half of its width and height.
pub fn beyond_rectangle(pose: [f64; 3], half: [f64; 2], point: [f64; 2]) -> f64 {
    let (x, y, (sin, cos)) = (point[0] - pose[0], point[1] - pose[1], pose[2].sin_cos());
    ((x * cos + y * sin).abs() - half[0]).max(0.0).hypot(((y * cos - x * sin).abs() - half[1]).max(0.0))
}

/// The times of the events with this name.
pub fn times_of<M: Model>(run: &Run<M>, name: &str) -> Vec<f64> {
    run.events().iter().filter(|event| event.name() == name).map(|event| event.time).collect()
}

/// The name of every event, in order.
pub fn story<M: Model>(run: &Run<M>) -> Vec<&str> {
    run.events().iter().map(Event::name).collect()
}

/// Asserts that a run fails for this cause, with all these words in its message, and gives its time.
#[track_caller]
pub fn fails<M: Model>(simulation: Simulation<M>, until: f64, cause: Cause, words: &[&str]) -> f64 {
    let failure = simulation.run(until).unwrap_err();
    assert!(failure.cause() == cause && words.iter().all(|word| failure.to_string().contains(word)), "{failure}");
    failure.time()
}

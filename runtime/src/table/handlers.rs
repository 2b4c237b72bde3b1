//! The description of a model's `when`, `on` and `every` statements.

use super::SwitchKind;

/// One such statement.
#[derive(Debug)]
pub struct Handler {
    /// Its label, or else the text of its cue.
    pub name: &'static str,
    /// What makes it due.
    pub cue: Cue,
    /// The variables that its body may assign.
    pub assigns: &'static [usize],
    /// The flowing states among them whose new value reads nothing that moves.
    pub resets: &'static [usize],
    /// The comparisons that its body reads.
    pub comparisons: &'static [usize],
    /// The random numbers that its body reads.
    pub draws: &'static [Draw],
    /// The variables that its body reads as they were before an impact.
    pub recalls: &'static [usize],
}

impl Handler {
    /// Whether it is an `every`.
    pub const fn is_clocked(&self) -> bool {
        matches!(self.cue, Cue::Every)
    }
}

/// What makes an event due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Its condition turns true.
    On,
    /// Its condition turns true, or holds as it becomes active.
    When,
    /// The run starts at t = 0.
    Start,
    /// Its clock ticks.
    Every,
    /// An impact.
    Impact {
        /// At one of these surfaces.
        surfaces: &'static [usize],
        /// Or between one of these pairs of bodies, each with its lower index first.
        pairs: &'static [[usize; 2]],
    },
}

/// The distribution of a random number.
#[derive(Clone, Copy, Debug)]
pub enum Draw {
    /// From 0 up to 1.
    Uniform,
    /// With the mean 0 and the variance 1.
    Normal,
}

/// A step function of something that moves, which events read as it will be just after their instant.
#[derive(Debug)]
pub struct Comparison {
    /// The function.
    pub kind: SwitchKind,
    /// The sentinel that follows it, if a condition reads it.
    pub sentinel: Option<usize>,
}

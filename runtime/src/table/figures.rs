//! The description of a model's picture.

use super::Outline;

/// A shaped body or obstacle, or a `draw` statement.
///
/// The `Figures` kernel gives for each whether it shows, its x, y and angle, the duration of its trail, and then the
/// numbers of its form.
#[derive(Debug)]
pub struct Figure {
    /// What is drawn.
    pub form: Form,
    /// Who asks for it.
    pub role: FigureRole,
    /// Its red, green and blue, if the model gives them.
    pub color: Option<[u8; 3]>,
}

/// The origins of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureRole {
    /// A `body`.
    Body,
    /// An `obstacle`.
    Obstacle,
    /// A `draw` statement.
    Drawn,
}

/// The kinds of [`Figure`].
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Given by its dimensions.
    Shape(Outline),
    /// Given by the x and y of its two ends.
    Line,
    /// These words, and then this many numbers.
    Text(&'static str, usize),
}

impl Figure {
    /// How many numbers come before those of the form.
    pub const HEAD: usize = 5;

    /// How many numbers describe it.
    pub const fn length(&self) -> usize {
        Self::HEAD
            + match self.form {
                Form::Shape(outline) => outline.dimensions(),
                Form::Line => 4,
                Form::Text(_, numbers) => numbers,
            }
    }
}

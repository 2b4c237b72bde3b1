//! The description of a model's picture.

use super::Outline;

/// A shaped body or obstacle, or a `draw` statement.
///
/// The `Figures` kernel gives for each whether it shows, the duration of its trail, its x, y and z, its angle in the plane,
/// and then the numbers of its form.
#[derive(Debug)]
pub struct Figure {
    /// What is drawn.
    pub form: Form,
    /// Who asks for it.
    pub role: FigureRole,
    /// Its red, green and blue, if the model gives them.
    pub color: Option<[u8; 3]>,
    /// Whether it is in space, and not in the plane of the picture.
    pub is_spatial: bool,
}

/// The origins of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureRole {
    /// The `body` of this name.
    Body(&'static str),
    /// The `obstacle` of this name.
    Obstacle(&'static str),
    /// A `draw` statement.
    Drawn,
}

/// The kinds of [`Figure`].
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Given by its dimensions. It faces the viewer.
    Shape(Outline),
    /// Given by its own x and y axis in space, and then its dimensions.
    Tilted(Outline),
    /// Given by the x, y and z of its two ends.
    Line,
    /// These words, and then this many numbers.
    Text(&'static str, usize),
}

impl Figure {
    /// How many numbers come before those of the form.
    pub const HEAD: usize = 6;

    /// How many numbers describe it.
    pub const fn length(&self) -> usize {
        Self::HEAD
            + match self.form {
                Form::Shape(outline) => outline.dimensions(),
                Form::Tilted(outline) => 6 + outline.dimensions(),
                Form::Line => 6,
                Form::Text(_, numbers) => numbers,
            }
    }
}

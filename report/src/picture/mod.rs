//! What a model looks like: its figures as plain geometry, their colours, what is in view, and where impacts land.

mod camera;
mod cast;
mod impacts;
mod painter;
mod style;

pub use camera::{Bounds, Camera};
pub use cast::{AZIMUTH, Cast, ELEVATION, Mark, Stroke, project};
pub use impacts::Impacts;
pub use painter::Painter;
pub use style::{INK, PAPER, Rgb, SERIES, Style, hex, mix};

/// In the plane of the picture, with y up.
pub type Point = [f64; 2];

/// In space, with z up.
pub type Place = [f64; 3];

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

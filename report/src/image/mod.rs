//! Pictures that need no browser: each is a `Drawing`, which is written as SVG or turned into pixels.

mod animation;
mod axis;
mod chart;
mod drawing;
mod heat_map;
mod palette;
mod raster;
mod stage;
mod svg;

pub use animation::{write_animation, write_slides};
pub use chart::{Chart, Panel, Series};
pub use drawing::Drawing;
pub use heat_map::{HeatMap, NO_VALUE, RAMP};
pub use raster::write_png;
pub use svg::write_svg;

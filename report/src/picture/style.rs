//! The colours of figures and plots. Whatever comes in twos is for light paper and then for dark.

use super::{Bounds, Camera, Cast};
use crate::survey::Rows;
use routh::__private::{FigureRole, Form, Outline};
use std::array::from_fn;

pub type Rgb = [u8; 3];

pub const PAPER: [Rgb; 2] = [[0xff, 0xff, 0xff], [0x16, 0x19, 0x1f]];
pub const INK: [Rgb; 2] = [[0x22, 0x28, 0x31], [0xe4, 0xe8, 0xee]];

/// For curves, categories and bodies. They show on either paper.
pub const SERIES: [Rgb; 10] = [
    [0x2f, 0x81, 0xd6],
    [0xe8, 0x83, 0x1d],
    [0x2f, 0xa8, 0x6b],
    [0xdb, 0x4a, 0x5b],
    [0x9a, 0x6b, 0xd6],
    [0x1f, 0xa9, 0xb8],
    [0xb8, 0x9a, 0x1a],
    [0xd9, 0x6b, 0xb3],
    [0x9c, 0x6f, 0x50],
    [0x7c, 0x9a, 0x2e],
];

const OBSTACLE: Rgb = [0x8b, 0x93, 0xa0];

/// A drawn shape whose narrow side is this share of the view would hide the picture, so it is a backdrop: faint, unless
/// it moves.
const BACKDROP_FROM: f64 = 0.2;

/// An outline differs from the paper by at least this much lightness, out of 255.
const LEAST_CONTRAST: f64 = 100.0;

pub struct Style {
    pub fill: [Rgb; 2],
    pub opacity: f64,
    /// Of its outline, its trail or its text.
    pub edge: [Rgb; 2],
    /// Lower ones are drawn first. Trails lie on those of layer 0.
    pub layer: u8,
    /// Whether a disc has a spoke, to show that it turns.
    pub has_spoke: bool,
}

impl Style {
    pub fn of_all(cast: &Cast, frames: &Rows, camera: &Camera) -> Vec<Self> {
        let glances: Vec<Vec<f64>> = frames.glances(16, 1.0).collect();
        let is_large = |figure: usize| {
            let strokes = glances.iter().filter_map(|frame| cast.stroke(figure, frame));
            let mut spans = strokes.flat_map(|stroke| Bounds::EMPTY.with_stroke(&stroke).spans()).peekable();
            spans.peek().is_some() && spans.all(|span| span > BACKDROP_FROM * camera.home.size())
        };
        let style = |index: usize| {
            let figure = &cast.figures[index];
            let moves = cast.columns(index).skip(Cast::ORIGIN).any(|column| frames.varies(column));
            let (usual, opacity, layer) = match (figure.role, figure.form) {
                (FigureRole::Obstacle(_), _) | (_, Form::Shape(Outline::Wall)) => (Some(OBSTACLE), 0.55, 1),
                (FigureRole::Body(_), _) => (Some(SERIES[index % SERIES.len()]), 1.0, 2),
                (_, Form::Text(..)) => (None, 1.0, 3),
                (_, Form::Tilted(_)) => (None, 0.14, 0),
                (_, Form::Shape(_)) if is_large(index) => (None, if moves { 0.6 } else { 0.09 }, 0),
                _ => (None, 1.0, 2),
            };
            let fill = INK.map(|ink| figure.color.or(usual).unwrap_or(ink));
            let has_spoke = frames.varies(cast.columns(index).start + Cast::ANGLE);
            Self { fill, opacity, edge: from_fn(|theme| legible(fill[theme], theme)), layer, has_spoke }
        };
        (0..cast.figures.len()).map(style).collect()
    }
}

pub fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    from_fn(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Yellow on white and blue on black are moved toward the ink.
fn legible(color: Rgb, theme: usize) -> Rgb {
    let luma = |[red, green, blue]: Rgb| 0.2126 * f64::from(red) + 0.7152 * f64::from(green) + 0.0722 * f64::from(blue);
    let [own, ink] = [color, INK[theme]].map(|color| (luma(color) - luma(PAPER[theme])).abs());
    if own < LEAST_CONTRAST { mix(color, INK[theme], (LEAST_CONTRAST - own) / (ink - own)) } else { color }
}

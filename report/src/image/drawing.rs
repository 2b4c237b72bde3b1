//! Paths and text on white paper, in pixels from the top left.

use crate::picture::{INK, Point, Rgb};
use std::f64::consts::TAU;
use std::sync::LazyLock;
use ttf_parser::Face;

/// The font of a PNG or a GIF, which also gives the width of any text.
pub static FONT: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the font that is built in is whole"));

pub const TEXT: Paint = Paint::solid(INK[0]);
pub const FAINT_TEXT: Paint = Paint::solid([0x5f, 0x68, 0x75]);
pub const GRID: Paint = Paint::solid([0xe4, 0xe7, 0xeb]);
pub const ALARM: Paint = Paint::solid([0xb4, 0x23, 0x18]);

#[derive(Clone, Copy)]
pub struct Paint {
    pub color: Rgb,
    pub opacity: f64,
}

impl Paint {
    pub const fn solid(color: Rgb) -> Self {
        Self { color, opacity: 1.0 }
    }
}

/// Which part of a text is at its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// As a share of the text's width.
    pub fn share(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}

pub enum Item {
    Area {
        corners: Vec<Point>,
        paint: Paint,
    },
    Line {
        points: Vec<Point>,
        paint: Paint,
        width: f64,
        is_dotted: bool,
    },
    /// Its point is on the baseline.
    Text {
        text: String,
        at: Point,
        size: f64,
        anchor: Anchor,
        paint: Paint,
    },
}

/// The length of a dot, and of the gap after it.
pub const DOTS: [f32; 2] = [1.0, 5.0];

pub struct Drawing {
    pub size: [f64; 2],
    pub items: Vec<Item>,
}

impl Drawing {
    pub fn new(size: [f64; 2]) -> Self {
        Self { size, items: Vec::new() }
    }

    pub fn area(&mut self, corners: Vec<Point>, paint: Paint) {
        self.items.push(Item::Area { corners, paint });
    }

    pub fn rectangle(&mut self, [left, top]: Point, [right, bottom]: Point, paint: Paint) {
        self.area(vec![[left, top], [right, top], [right, bottom], [left, bottom]], paint);
    }

    pub fn line(&mut self, points: Vec<Point>, paint: Paint, width: f64) {
        self.items.push(Item::Line { points, paint, width, is_dotted: false });
    }

    /// Its point is halfway up its small letters.
    pub fn text(&mut self, text: &str, [x, y]: Point, size: f64, anchor: Anchor, paint: Paint) {
        let text = text.replace(char::is_control, " ");
        self.items.push(Item::Text { text, at: [x, y + 0.33 * size], size, anchor, paint });
    }
}

pub fn text_width(text: &str, size: f64) -> f64 {
    let advance = |letter| FONT.glyph_hor_advance(FONT.glyph_index(letter).unwrap_or_default()).unwrap_or(0);
    text.chars().map(|letter| f64::from(advance(letter))).sum::<f64>() * size / f64::from(FONT.units_per_em())
}

/// Breaks a text at its spaces, into lines of at most this width where it can.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| text_width(&format!("{line} {word}"), size) <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// A polygon that is within a tenth of a pixel of it.
pub fn circle([x, y]: Point, radius: f64) -> Vec<Point> {
    let sides = (7.0 * radius.sqrt()).clamp(10.0, 720.0) as u32;
    let turns = (0..sides).map(|side| (TAU * f64::from(side) / f64::from(sides)).sin_cos());
    turns.map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect()
}

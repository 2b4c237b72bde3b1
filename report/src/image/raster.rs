//! A drawing as pixels.

use super::drawing::{DOTS, Drawing, FONT, Item, Paint, text_width};
use crate::picture::Point;
use std::io::{self, Write};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

/// A PNG has so many pixels for each of the drawing's, so that it is sharp on a fine screen and in print.
const PNG_SCALE: f32 = 2.0;

/// The time to fill a path grows with the square of its edges in one row, so a long line is drawn in pieces.
const LONGEST_PIECE: usize = 128;

/// The rasterizer drops a path that reaches much further than this.
const FURTHEST: f64 = 1e6;

pub fn write_png(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&rasterize(drawing, PNG_SCALE)?.encode_png().map_err(io::Error::other)?)
}

pub fn rasterize(drawing: &Drawing, scale: f32) -> io::Result<Pixmap> {
    let [width, height] = drawing.size.map(|side| (side as f32 * scale).round() as u32);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| io::Error::other("the picture is too large"))?;
    pixels.fill(Color::WHITE);
    drawing.items.iter().for_each(|item| draw(&mut pixels, item, Transform::from_scale(scale, scale)));
    Ok(pixels)
}

pub fn draw(pixels: &mut Pixmap, item: &Item, zoom: Transform) {
    match item {
        Item::Area { corners, paint } => {
            path(corners).inspect(|path| pixels.fill_path(path, &brush(*paint), FillRule::Winding, zoom, None));
        }
        Item::Line { points, paint, width, is_dotted } => {
            let dash = StrokeDash::new(DOTS.into(), 0.0).filter(|_| *is_dotted);
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let pen = Stroke { width: *width as f32, line_cap, line_join, dash, ..Stroke::default() };
            for first in (0..points.len().max(2) - 1).step_by(LONGEST_PIECE) {
                let piece = &points[first..points.len().min(first + LONGEST_PIECE + 1)];
                path(piece).inspect(|path| pixels.stroke_path(path, &brush(*paint), &pen, zoom, None));
            }
        }
        Item::Text { text, at: [x, y], size, anchor, paint } => {
            let (mut x, scale) =
                (x - anchor.share() * text_width(text, *size), *size as f32 / f32::from(FONT.units_per_em()));
            for letter in text.chars() {
                let mut outline = Outline(PathBuilder::new());
                FONT.outline_glyph(FONT.glyph_index(letter).unwrap_or_default(), &mut outline);
                let placed = zoom.pre_translate(x as f32, *y as f32).pre_scale(scale, -scale);
                outline
                    .0
                    .finish()
                    .inspect(|path| pixels.fill_path(path, &brush(*paint), FillRule::Winding, placed, None));
                x += text_width(letter.encode_utf8(&mut [0; 4]), *size);
            }
        }
    }
}

fn path(points: &[Point]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (index, point) in points.iter().enumerate() {
        let [x, y] = point.map(|own| own.clamp(-FURTHEST, FURTHEST) as f32);
        if index == 0 {
            path.move_to(x, y);
        }
        path.line_to(x, y);
    }
    path.finish()
}

fn brush(Paint { color: [red, green, blue], opacity }: Paint) -> tiny_skia::Paint<'static> {
    let mut brush = tiny_skia::Paint::default();
    brush.set_color_rgba8(red, green, blue, (255.0 * opacity).round() as u8);
    brush
}

struct Outline(PathBuilder);

impl ttf_parser::OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

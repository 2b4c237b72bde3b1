//! A value as a colour, over two axes.

use super::axis::{Axis, LABEL_SIZE, Plot};
use super::chart::{FOOT, MARGIN, NAME_SIZE, WIDTH, heading};
use super::drawing::{Anchor, Drawing, FAINT_TEXT, Paint, TEXT, circle, text_width};
use crate::picture::{Point, Rgb, SERIES, mix};

/// From the least value to the greatest. Its lightness rises evenly, so it also reads in gray.
pub const RAMP: [Rgb; 5] =
    [[0x2a, 0x1a, 0x5e], [0x33, 0x5c, 0x9e], [0x23, 0x9a, 0x93], [0x7f, 0xcb, 0x5c], [0xf8, 0xe8, 0x4a]];

/// For a category beyond the colours, and for one with no name.
pub const NO_VALUE: Rgb = [0xa9, 0xb0, 0xba];

const HEIGHT: f64 = 440.0;

pub struct HeatMap<'a> {
    pub title: &'a str,
    /// Across, up, and the value.
    pub names: [&'a str; 3],
    /// For each, the names of its values 0, 1, 2 and so on, if they have any. An empty one stands for none.
    pub words: [&'a [String]; 3],
    pub notice: Option<&'a str>,
    pub cells: Vec<[f64; 3]>,
    /// The size of a cell, if they lie on a grid.
    pub pitch: Option<[f64; 2]>,
}

fn ramp(share: f64) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    mix(RAMP[below], RAMP[below + 1], place - below as f64)
}

impl HeatMap<'_> {
    pub fn draw(&self) -> Drawing {
        let mut drawing = Drawing::new([WIDTH, 0.0]);
        let top = (heading(&mut drawing, self.title, self.notice) + 26.0).round();
        let half = self.pitch.unwrap_or_default().map(|pitch| 0.5 * pitch);
        let [across, up] = [0, 1].map(|axis| {
            let edges = self.cells.iter().flat_map(|cell| [cell[axis] - half[axis], cell[axis] + half[axis]]);
            match self.words[axis] {
                [] => Axis::over(edges, if self.pitch.is_some() { 0.0 } else { 0.03 }, 6.0),
                words => Axis::of_words(words),
            }
        });
        let scale = Axis::over(self.cells.iter().map(|cell| cell[2]), 0.0, 5.0);
        let widths = self.words[2].iter().take(SERIES.len()).map(|word| text_width(word, LABEL_SIZE));
        let key = (widths.fold(scale.widest_label(), f64::max) + 24.0).max(text_width(self.names[2], NAME_SIZE));
        let left = (MARGIN + 7.0 + up.widest_label()).round();
        let width = (WIDTH - left - 2.0 * MARGIN - key.min(0.4 * WIDTH)).round();
        let across = across.spaced(width);
        let plot = Plot { top_left: [left, top], size: [width, HEIGHT], axes: [&across, &up] };
        plot.draw_grid(&mut drawing, true);
        for &[x, y, value] in self.cells.iter().filter(|cell| cell.iter().all(|own| own.is_finite())) {
            let paint = Paint::solid(if self.words[2].is_empty() {
                ramp(scale.share(value))
            } else {
                self.color(value as usize)
            });
            // Out to whole pixels, which leaves no seam between the cells.
            let [[left, bottom], [right, top]] =
                [-1.0, 1.0].map(|side| plot.at([x + side * half[0], y + side * half[1]]));
            match self.pitch {
                Some(_) => drawing.rectangle([left.floor(), top.floor()], [right.ceil(), bottom.ceil()], paint),
                None => drawing.area(circle(plot.at([x, y]), 3.0), paint),
            }
        }
        drawing.text(self.names[0], [left + 0.5 * width, top + HEIGHT + 31.0], NAME_SIZE, Anchor::Middle, TEXT);
        drawing.text(self.names[1], [MARGIN, top - 14.0], NAME_SIZE, Anchor::Start, TEXT);
        self.draw_key(&mut drawing, [left + width + MARGIN, top], &scale);
        drawing.size[1] = top + HEIGHT + FOOT;
        drawing
    }

    fn color(&self, word: usize) -> Rgb {
        SERIES.get(word).copied().filter(|_| !self.words[2][word].is_empty()).unwrap_or(NO_VALUE)
    }

    fn draw_key(&self, drawing: &mut Drawing, [x, top]: Point, scale: &Axis) {
        drawing.text(self.names[2], [x, top - 14.0], NAME_SIZE, Anchor::Start, TEXT);
        if self.words[2].is_empty() {
            for row in (0..HEIGHT as u32).step_by(4).map(f64::from) {
                drawing.rectangle(
                    [x, top + row],
                    [x + 14.0, top + row + 4.0],
                    Paint::solid(ramp(1.0 - (row + 2.0) / HEIGHT)),
                );
            }
            for (share, label) in scale.ticks() {
                drawing.text(label, [x + 20.0, top + (1.0 - share) * HEIGHT], LABEL_SIZE, Anchor::Start, FAINT_TEXT);
            }
        }
        for (index, word) in self.words[2].iter().enumerate().take(SERIES.len() + 1) {
            let y = top + 20.0 * index as f64;
            let word = if index == SERIES.len() {
                "others"
            } else {
                Some(word.as_str()).filter(|own| !own.is_empty()).unwrap_or("none")
            };
            drawing.rectangle([x, y], [x + 14.0, y + 14.0], Paint::solid(self.color(index)));
            drawing.text(word, [x + 20.0, y + 7.0], LABEL_SIZE, Anchor::Start, TEXT);
        }
    }
}

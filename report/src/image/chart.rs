//! Curves in panels, one above another, against one axis.

use super::axis::{Axis, Plot};
use super::drawing::{ALARM, Anchor, Drawing, Paint, TEXT, circle, text_width, wrap};
use crate::picture::{Point, SERIES};

pub const WIDTH: f64 = 760.0;
pub const MARGIN: f64 = 16.0;
pub const NAME_SIZE: f64 = 12.0;

/// A panel's names stand in a band this high above it, and the axis takes this much below the lowest.
const BAND: f64 = 26.0;
pub const FOOT: f64 = 46.0;

pub struct Chart {
    pub title: String,
    /// What went wrong, or is left out.
    pub notice: Option<String>,
    /// The name of the axis that the panels share.
    pub across: String,
    /// The names of its values 0, 1, 2 and so on, if they have any.
    pub words: Vec<String>,
    pub panels: Vec<Panel>,
}

#[derive(Default)]
pub struct Panel {
    pub series: Vec<Series>,
    /// The names of the values 0, 1, 2 and so on, if they have any.
    pub words: Vec<String>,
    pub is_logarithmic: bool,
    /// Whether the points are left unjoined.
    pub is_scattered: bool,
}

pub struct Series {
    pub name: String,
    /// A curve has a gap where a value is not finite.
    pub points: Vec<Point>,
}

impl Panel {
    pub fn of(series: Vec<Series>) -> Self {
        Self { series, ..Self::default() }
    }

    fn height(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    fn axis(&self) -> Axis {
        let heights = self.series.iter().flat_map(|series| &series.points).map(|point| self.height(point[1]));
        match (self.words.len(), self.is_logarithmic) {
            (0, true) => Axis::of_decades(heights),
            (0, false) => Axis::over(heights, 0.06, 4.0),
            _ => Axis::of_words(&self.words),
        }
    }

    fn draw(&self, plot: &Plot<'_>, drawing: &mut Drawing) {
        let [mut x, top] = plot.top_left;
        for (series, color) in self.series.iter().zip(SERIES.into_iter().cycle()) {
            let (paint, y) = (Paint::solid(color), top - 10.0);
            drawing.line(vec![[x, y], [x + 14.0, y]], paint, 2.5);
            drawing.text(&series.name, [x + 20.0, y], NAME_SIZE, Anchor::Start, TEXT);
            x += 38.0 + text_width(&series.name, NAME_SIZE);
            let points: Vec<Point> = series.points.iter().map(|&[x, y]| plot.at([x, self.height(y)])).collect();
            for piece in points.split(|point| !(point[0] + point[1]).is_finite()).filter(|piece| !piece.is_empty()) {
                if self.is_scattered || piece.len() == 1 {
                    piece.iter().for_each(|&point| drawing.area(circle(point, 2.0), paint));
                } else {
                    drawing.line(piece.into(), paint, 1.4);
                }
            }
        }
    }
}

/// Writes the title and any notice at the top, and returns where they end.
pub fn heading(drawing: &mut Drawing, title: &str, notice: Option<&str>) -> f64 {
    let mut y = 8.0;
    for (text, size, paint) in [(title, 15.0, TEXT), (notice.unwrap_or_default(), NAME_SIZE, ALARM)] {
        for line in wrap(text, size, WIDTH - 2.0 * MARGIN) {
            drawing.text(&line, [MARGIN, y + size], size, Anchor::Start, paint);
            y += 1.5 * size;
        }
    }
    y + 4.0
}

impl Chart {
    pub fn draw(&self) -> Drawing {
        self.draw_with_ruler().0
    }

    /// Also gives the two ends of a line down all the panels, at any value of the shared axis.
    pub fn draw_with_ruler(&self) -> (Drawing, impl Fn(f64) -> [Point; 2] + use<>) {
        let mut drawing = Drawing::new([WIDTH, 0.0]);
        let first = heading(&mut drawing, &self.title, self.notice.as_deref()) + BAND;
        let points = self.panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.points);
        let margin = if self.panels.iter().any(|panel| panel.is_scattered) { 0.02 } else { 0.0 };
        let across = match self.words.len() {
            0 => Axis::over(points.map(|point| point[0]), margin, 8.0),
            _ => Axis::of_words(&self.words),
        };
        let axes: Vec<Axis> = self.panels.iter().map(Panel::axis).collect();
        let left = (MARGIN + 7.0 + axes.iter().map(Axis::widest_label).fold(24.0, f64::max)).min(0.5 * WIDTH).round();
        let size = [WIDTH - left - 2.0 * MARGIN, (340.0 / axes.len().max(1) as f64).max(120.0).round()];
        let (across, mut bottom) = (across.spaced(size[0]), first - BAND);
        for (index, (panel, axis)) in self.panels.iter().zip(&axes).enumerate() {
            let plot = Plot { top_left: [left, bottom + BAND], size, axes: [&across, axis] };
            plot.draw_grid(&mut drawing, index + 1 == axes.len());
            panel.draw(&plot, &mut drawing);
            bottom += BAND + size[1];
        }
        drawing.text(&self.across, [left + 0.5 * size[0], bottom + 31.0], NAME_SIZE, Anchor::Middle, TEXT);
        drawing.size[1] = (bottom + FOOT).ceil();
        (drawing, move |value| [first, bottom].map(|y| [left + size[0] * across.share(value), y]))
    }
}

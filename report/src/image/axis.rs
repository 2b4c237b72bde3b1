//! A range of values, with round numbers to mark it by.

use super::drawing::{Anchor, Drawing, FAINT_TEXT, GRID, text_width};
use crate::picture::Point;

pub const LABEL_SIZE: f64 = 11.0;

/// A range narrower than this share of its values is rounding, and is shown as one value.
const NARROWEST: f64 = 1e-13;

pub struct Axis {
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// It holds the values that are finite, with a margin of this share, and has about so many ticks.
    pub fn over(values: impl IntoIterator<Item = f64>, margin: f64, ticks: f64) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.map(|own| (own, own)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (size, half) = (low.abs().max(high.abs()), 0.5 * high - 0.5 * low);
        let margin = match size {
            _ if half > (NARROWEST * size).max(1e-300) => 2.0 * margin * half,
            1e-300.. => 0.1 * size,
            _ => 1.0,
        };
        let (low, high) = ((low - margin).max(f64::MIN), (high + margin).min(f64::MAX));
        let least = high / ticks - low / ticks;
        let decade = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|own| own * decade)
            .into_iter()
            .find(|&own| 1.4 * own >= least)
            .unwrap_or(10.0 * decade);
        let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        let ticks = multiples.map(|k| k as f64 * step).map(|value| (value, label(value, step, size.max(step))));
        Self { low, high, ticks: ticks.collect() }
    }

    /// Without as many ticks as keep their labels apart, over this width.
    pub fn spaced(mut self, width: f64) -> Self {
        let stride = ((self.widest_label() + LABEL_SIZE) * self.ticks.len() as f64 / width).ceil() as usize;
        self.ticks = self.ticks.into_iter().step_by(stride.max(1)).collect();
        self
    }

    /// For the values 0, 1, 2 and so on.
    pub fn of_words(words: &[String]) -> Self {
        Self { low: -0.5, high: words.len() as f64 - 0.5, ticks: (0..).map(f64::from).zip(words.to_vec()).collect() }
    }

    /// For the decimal logarithms of some values.
    pub fn of_decades(logarithms: impl IntoIterator<Item = f64>) -> Self {
        let whole = logarithms.into_iter().flat_map(|own| [own.floor(), own.ceil()]);
        let Self { low, high, ticks } = Self::over(whole, 0.03, 4.0);
        let decades = ticks.into_iter().map(|tick| tick.0).filter(|own| (own - own.round()).abs() < 1e-9);
        Self { low, high, ticks: decades.map(|own| (own, format!("1e{}", own.round() + 0.0))).collect() }
    }

    pub fn share(&self, value: f64) -> f64 {
        (0.5 * value - 0.5 * self.low) / (0.5 * self.high - 0.5 * self.low)
    }

    pub fn ticks(&self) -> impl Iterator<Item = (f64, &str)> {
        self.ticks.iter().map(|(value, label)| (self.share(*value), label.as_str()))
    }

    pub fn widest_label(&self) -> f64 {
        self.ticks.iter().map(|tick| text_width(&tick.1, LABEL_SIZE)).fold(0.0, f64::max)
    }
}

/// With the digits that tell it from the next.
pub fn label(value: f64, step: f64, size: f64) -> String {
    let decade = |value: f64| (value.abs().log10() + 1e-9).floor();
    match value {
        0.0 => "0".into(),
        _ if (1e-3..1e6).contains(&size) => format!("{value:.0$}", (-decade(step)).max(0.0) as usize),
        _ => format!("{value:.0$e}", (decade(value) - decade(step)).max(0.0) as usize),
    }
}

/// A rectangle of a drawing, and the values that it stands for.
pub struct Plot<'a> {
    pub top_left: Point,
    pub size: [f64; 2],
    pub axes: [&'a Axis; 2],
}

impl Plot<'_> {
    pub fn at(&self, [x, y]: Point) -> Point {
        let [left, top] = self.top_left;
        [left + self.size[0] * self.axes[0].share(x), top + self.size[1] * (1.0 - self.axes[1].share(y))]
    }

    /// The labels beneath are left to the lowest of several plots.
    pub fn draw_grid(&self, drawing: &mut Drawing, is_lowest: bool) {
        let ([left, top], [width, height]) = (self.top_left, self.size);
        for (share, label) in self.axes[0].ticks() {
            let x = left + share * width;
            drawing.line(vec![[x, top], [x, top + height]], GRID, 1.0);
            if is_lowest {
                let x = x.min(drawing.size[0] - 2.0 - 0.5 * text_width(label, LABEL_SIZE));
                drawing.text(label, [x, top + height + 13.0], LABEL_SIZE, Anchor::Middle, FAINT_TEXT);
            }
        }
        for (share, label) in self.axes[1].ticks() {
            let y = top + (1.0 - share) * height;
            drawing.line(vec![[left, y], [left + width, y]], GRID, 1.0);
            drawing.text(label, [left - 7.0, y], LABEL_SIZE, Anchor::End, FAINT_TEXT);
        }
    }
}

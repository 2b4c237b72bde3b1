//! What a model looks like at a time of a run, as plain geometry.

use super::diagnose::Rounded;
use super::reader::Reader;
use super::record::Record;
use crate::scalar::Scalar;
use crate::table::{Figure, Form, Outline};
use alloc::{format, string::String, vec, vec::Vec};

type Point = [f64; 2];

/// A stretch of a trail is halved this often in search of a jump.
const HALVINGS: usize = 40;

/// One figure where it is.
#[derive(Clone, Debug)]
pub struct Stroke {
    /// Its index in the table.
    pub figure: usize,
    /// The origin of its frame.
    pub at: Point,
    /// How long its trail lasts, or 0.
    pub trail: f64,
    /// What to draw.
    pub mark: Mark,
}

/// Geometry in the model's own axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// About the origin of the frame, with its radius and its angle.
    Disc(f64, f64),
    /// Its vertices.
    Polygon(Vec<Point>),
    /// Through the origin of the frame, with its normal.
    Wall(Point),
    /// Its two ends.
    Line([Point; 2]),
    /// At the origin of the frame.
    Text(String),
}

/// Draws one time of a record after another.
pub struct Painter<'a> {
    reader: Reader<'a>,
    figures: &'static [Figure],
    /// Where each figure's numbers start.
    starts: Vec<usize>,
    numbers: Vec<f64>,
}

impl<'a> Painter<'a> {
    /// One for a record that has its steps, or else for its end alone.
    pub fn new(record: &'a Record) -> Self {
        let (figures, mut length) = (record.table().figures, 0);
        let starts = figures.iter().map(|figure| (length, length += figure.length()).0).collect();
        Self { reader: Reader::new(record), figures, starts, numbers: vec![0.0; length] }
    }

    /// The figures that show at a time, in order. One with a number that is not finite does not show.
    pub fn strokes(&mut self, t: f64) -> Vec<Stroke> {
        if !self.reader.write_figures(t, &mut self.numbers) {
            return Vec::new();
        }
        (0..self.figures.len()).filter_map(|figure| self.stroke(figure)).collect()
    }

    /// The path of a figure's origin through these times, in pieces. It is cut where the figure jumps or does not show.
    pub fn trail(&mut self, figure: usize, times: impl IntoIterator<Item = f64>) -> Vec<Vec<(f64, Point)>> {
        let (mut pieces, mut last) = (Vec::<Vec<(f64, Point)>>::new(), None);
        for t in times {
            let here = self.origin(figure, t).map(|point| (t, point));
            match (last, here, pieces.last_mut()) {
                (Some(last), Some(here), Some(piece)) => match self.jump(figure, last, here) {
                    Some([end, start]) => {
                        piece.push(end);
                        pieces.push(vec![start, here]);
                    }
                    None => piece.push(here),
                },
                _ => pieces.extend(here.map(|here| vec![here])),
            }
            last = here;
        }
        pieces
    }

    /// Both sides of a jump. Halving shares a smooth path out between the halves, but leaves a jump whole in one.
    fn jump(&mut self, figure: usize, mut from: (f64, Point), mut to: (f64, Point)) -> Option<[(f64, Point); 2]> {
        let distance = |a: Point, b: Point| (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
        let least = 0.2 * distance(from.1, to.1) + 1e-9 * distance(from.1, [0.0; 2]);
        for _ in 0..HALVINGS {
            if distance(from.1, to.1) <= least {
                return None;
            }
            let t = 0.5 * (from.0 + to.0);
            let Some(middle) = self.origin(figure, t) else { break };
            *(if distance(from.1, middle) > distance(middle, to.1) { &mut to } else { &mut from }) = (t, middle);
        }
        Some([from, to])
    }

    fn origin(&mut self, figure: usize, t: f64) -> Option<Point> {
        self.reader.write_figures(t, &mut self.numbers).then_some(())?;
        self.shown(figure).map(|numbers| [numbers[1], numbers[2]])
    }

    fn shown(&self, figure: usize) -> Option<&[f64]> {
        let numbers = &self.numbers[self.starts[figure]..][..self.figures[figure].length()];
        let geometry = if let Form::Text(..) = self.figures[figure].form { &numbers[..Figure::HEAD] } else { numbers };
        (numbers[0] > 0.5 && geometry.iter().all(|number| number.is_finite())).then_some(numbers)
    }

    fn stroke(&self, figure: usize) -> Option<Stroke> {
        let (&[_, x, y, angle, trail], own) = self.shown(figure)?.split_first_chunk()?;
        let (sin, cos) = Scalar::sin_cos(angle);
        let turned = |point: &[f64]| [cos * point[0] - sin * point[1], sin * point[0] + cos * point[1]];
        let placed = |point: &[f64]| [x + turned(point)[0], y + turned(point)[1]];
        let mark = match self.figures[figure].form {
            Form::Shape(Outline::Disc) => Mark::Disc(own[0].abs(), angle),
            Form::Shape(Outline::Polygon(_)) => Mark::Polygon(own.chunks(2).map(placed).collect()),
            Form::Shape(Outline::Wall) => Mark::Wall(turned(own)),
            Form::Line => Mark::Line([placed(own), placed(&own[2..])]),
            Form::Text(words, _) => {
                let text = own.iter().fold(String::from(words), |text, &number| format!("{text} {}", shorten(number)));
                Mark::Text(text.trim().into())
            }
        };
        Some(Stroke { figure, at: [x, y], trail: trail.max(0.0), mark })
    }
}

/// A whole number in full, and any other to four digits.
fn shorten(number: f64) -> Rounded {
    Rounded(if number == Scalar::floor(number) { number } else { format!("{number:.3e}").parse().unwrap_or(number) })
}

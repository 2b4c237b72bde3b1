//! The picture at any time of a run.

use super::{Cast, Point, Stroke};
use routh::__private::erased::{Reader, Record};

/// A stretch of a trail is halved this often in search of a jump.
const HALVINGS: usize = 40;

/// Draws one time of a record after another.
pub struct Painter<'a> {
    reader: Reader<'a>,
    cast: Cast,
    frame: Vec<f64>,
}

impl<'a> Painter<'a> {
    /// One for a record that has its steps, or else for its end alone.
    pub fn new(record: &'a Record) -> Self {
        let cast = Cast::new(record.table());
        Self { reader: Reader::new(record), frame: vec![0.0; cast.length], cast }
    }

    /// The numbers of all the figures, if the time is in the run.
    pub(crate) fn frame(&mut self, t: f64) -> Option<&[f64]> {
        self.reader.seek(t).ok()?;
        self.reader.observe(&mut [], &mut self.frame);
        Some(&self.frame)
    }

    /// The figures that show at a time, in order.
    pub fn strokes(&mut self, t: f64) -> Vec<Stroke> {
        if self.frame(t).is_some() { self.cast.strokes(&self.frame) } else { Vec::new() }
    }

    /// Where a point of the plane z = 0 is in the picture.
    pub fn flatten(&self, [x, y]: Point) -> Point {
        self.cast.flatten([x, y, 0.0])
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
        self.frame(t)?;
        self.cast.origin(figure, &self.frame)
    }
}

//! Where in the picture an impact lands.

use super::{Cast, Mark, Place, Point, Stroke, distance};
use routh::__private::FigureRole;
use routh::__private::erased::{Entry, Reader, Record, Source};
use routh::EventKind;
use std::array::from_fn;

/// The coordinates are moved by this share of their size, to see which point an impulse moves most.
const NUDGE: f64 = 1e-7;

pub struct Impacts<'a> {
    record: &'a Record,
    reader: Reader<'a>,
    cast: &'a Cast,
    /// The figure of each body that collides.
    figures: Vec<Option<usize>>,
}

impl<'a> Impacts<'a> {
    pub fn new(record: &'a Record, cast: &'a Cast) -> Self {
        let figure = |name: &'static str| {
            cast.figures
                .iter()
                .position(|own| own.role == FigureRole::Body(name) || own.role == FigureRole::Obstacle(name))
        };
        let figures = record.table().bodies.iter().map(|body| figure(body.name)).collect();
        Self { record, reader: Reader::new(record), cast, figures }
    }

    /// The place, and a figure that has it.
    pub fn locate(&mut self, entry: &Entry) -> Option<(usize, Place)> {
        if entry.kind != EventKind::Impact || self.cast.figures.is_empty() {
            return None;
        }
        let [before, after] = self.record.around(entry);
        let frame = self.frame(entry.time, before);
        match entry.source {
            Source::Pair(bodies) => {
                let [a, b] = bodies.map(|body| self.cast.stroke(self.figures[body]?, &frame));
                let (a, b) = (a?, b?);
                meeting(&a, &b).map(|[x, y]| (a.figure, [x, y, 0.0]))
            }
            _ => {
                let nudged = self.frame(entry.time, &nudged(before, after, self.record.table().coordinates));
                self.most_moved(&frame, &nudged)
            }
        }
    }

    fn frame(&mut self, t: f64, values: &[f64]) -> Vec<f64> {
        let mut frame = vec![0.0; self.cast.length];
        self.reader.suppose(t, values);
        self.reader.observe(&mut [], &mut frame);
        frame
    }

    /// A declared surface names no point, so it is taken to be the drawn one whose velocity jumps most.
    fn most_moved(&self, frame: &[f64], nudged: &[f64]) -> Option<(usize, Place)> {
        let moves = (0..self.cast.figures.len()).flat_map(|figure| {
            let pairs = self.cast.corners(figure, frame).into_iter().zip(self.cast.corners(figure, nudged));
            pairs.map(move |(a, b)| ((0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>(), (figure, a)))
        });
        moves.filter(|own| own.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    }
}

/// The values before an impact, with the coordinates moved a little along the jump of the velocities.
fn nudged(before: &[f64], after: &[f64], coordinates: usize) -> Vec<f64> {
    let largest = |values: &[f64]| values.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let jumps: Vec<f64> = (coordinates..2 * coordinates).map(|velocity| after[velocity] - before[velocity]).collect();
    let step = NUDGE * largest(&before[..coordinates]).max(1e-3) / largest(&jumps).max(f64::MIN_POSITIVE);
    let mut values = before.to_vec();
    values.iter_mut().zip(jumps).for_each(|(value, jump)| *value += step * jump);
    values
}

/// Where two shapes touch: a corner of one, or the rim of a disc, is on the other's outline.
fn meeting(a: &Stroke, b: &Stroke) -> Option<Point> {
    let candidates = [(a, b), (b, a)].into_iter().flat_map(|(own, other)| {
        let (corners, radius) = match &own.mark {
            Mark::Disc(radius, _) => (vec![own.at], *radius),
            Mark::Polygon(vertices) => (vertices.clone(), 0.0),
            _ => (Vec::new(), 0.0),
        };
        let touch = move |corner| nearest(other, corner).map(|point| ((distance(point, corner) - radius).abs(), point));
        corners.into_iter().filter_map(touch)
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
}

/// The point of an outline that is nearest to `point`.
fn nearest(Stroke { at, mark, .. }: &Stroke, point: Point) -> Option<Point> {
    let along = |from: Point, run: Point, [least, most]: [f64; 2]| {
        let share = ((point[0] - from[0]) * run[0] + (point[1] - from[1]) * run[1]) / (run[0].powi(2) + run[1].powi(2));
        from_fn(|axis| from[axis] + share.max(least).min(most) * run[axis])
    };
    match mark {
        Mark::Disc(radius, _) => {
            Some(from_fn(|axis| at[axis] + (point[axis] - at[axis]) * radius / distance(*at, point)))
        }
        Mark::Wall([x, y]) => Some(along(*at, [-y, *x], [f64::NEG_INFINITY, f64::INFINITY])),
        Mark::Polygon(vertices) => (vertices.iter().zip(vertices.iter().cycle().skip(1)))
            .map(|(&a, b)| along(a, [b[0] - a[0], b[1] - a[1]], [0.0, 1.0]))
            .min_by(|&a, &b| distance(a, point).total_cmp(&distance(b, point))),
        _ => None,
    }
}

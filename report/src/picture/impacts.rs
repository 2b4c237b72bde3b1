//! Where in the picture an impact lands.

use super::{Cast, Mark, Place, Point, Stroke, distance};
use routh::__private::FigureRole;
use routh::__private::erased::{Entry, Reader, Record, Source};
use routh::EventKind;
use std::array::from_fn;

/// The coordinates are moved by this share of their size, to see which point an impulse moves most.
const NUDGE: f64 = 1e-7;

/// Two that are this share of each other count as equal.
const ALIKE: f64 = 0.999;

pub struct Impacts<'a> {
    record: &'a Record,
    reader: Reader<'a>,
    cast: &'a Cast,
    plan: Cast,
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
        Self { record, reader: Reader::new(record), cast, plan: Cast::plan(record.table()), figures }
    }

    pub fn locate(&mut self, entry: &Entry) -> Option<Place> {
        if entry.kind != EventKind::Impact || self.cast.figures.is_empty() {
            return None;
        }
        let [before, after] = self.record.around(entry);
        let frame = self.frame(entry.time, before);
        match entry.source {
            Source::Pair(bodies) => {
                let [a, b] = bodies.map(|body| self.plan.stroke(self.figures[body]?, &frame));
                meeting(&a?, &b?).map(|[x, y]| [x, y, 0.0])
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

    /// A declared surface names no point, so it is taken to be the drawn one whose velocity jumps most. Where several jump
    /// alike, as all of a sliding block does, it is the middle of the side from which the blow comes.
    fn most_moved(&self, frame: &[f64], nudged: &[f64]) -> Option<Place> {
        let dot = |a: Place, b: Place| (0..3).map(|axis| a[axis] * b[axis]).sum::<f64>();
        let moves = (0..self.cast.figures.len()).flat_map(|figure| {
            let pairs = self.cast.corners(figure, frame).into_iter().zip(self.cast.corners(figure, nudged));
            pairs.map(move |(from, to)| (figure, from, from_fn(|axis| to[axis] - from[axis])))
        });
        let moves: Vec<(usize, Place, Place)> = moves.collect();
        let most = moves
            .iter()
            .map(|own| own.2)
            .max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b)))
            .filter(|&own| dot(own, own) > 0.0)?;
        let blow = most.map(|own| own / dot(most, most).sqrt());
        let rims = moves.iter().filter(|own| dot(own.2, most) > ALIKE * dot(most, most)).map(|&(figure, place, _)| {
            let radius = self.cast.radius(figure, frame);
            from_fn(|axis| place[axis] - radius * blow[axis])
        });
        let rims: Vec<Place> = rims.collect();
        let [nearest, furthest] = [f64::min, f64::max].map(|pick| rims.iter().map(|&own| dot(own, blow)).reduce(pick));
        let depth = nearest? + (1.0 - ALIKE) * (furthest? - nearest?);
        let side: Vec<&Place> = rims.iter().filter(|&&own| dot(own, blow) <= depth).collect();
        Some(from_fn(|axis| side.iter().map(|own| own[axis]).sum::<f64>() / side.len() as f64))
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

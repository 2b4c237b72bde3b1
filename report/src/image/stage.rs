//! The scene at one time, as a drawing.

use super::axis::label;
use super::drawing::{ALARM, Anchor, Drawing, FAINT_TEXT, Item, Paint, circle, text_width, wrap};
use crate::picture::{Bounds, Cast, Mark, PAPER, Painter, Point, SERIES, Stroke, Style, mix};
use crate::subject::Subject;
use crate::survey::Survey;
use routh::__private::erased::Reader;

/// The picture fits in the first of these sizes, and is at least the second.
const LARGEST: [f64; 2] = [560.0, 360.0];
const SMALLEST: [f64; 2] = [280.0, 160.0];

/// A trail fades in so many steps, and is drawn through at most so many frames.
const FADES: usize = 12;
const TRAIL_POINTS: usize = 1200;

/// In pixels.
const LEAST_RADIUS: f64 = 2.0;
const TEXT_SIZE: f64 = 13.0;

pub struct Stage<'a> {
    subject: &'a Subject<'a>,
    survey: &'a Survey,
    painter: Painter<'a>,
    reader: Reader<'a>,
    size: [f64; 2],
}

/// From the plane of the picture to pixels.
#[derive(Clone, Copy)]
struct Lens {
    centre: Point,
    scale: f64,
    size: [f64; 2],
}

impl Lens {
    fn new(view: Bounds, size: [f64; 2]) -> Self {
        Self { centre: view.centre(), scale: (size[0] / view.spans()[0]).min(size[1] / view.spans()[1]), size }
    }

    fn at(self, [x, y]: Point) -> Point {
        let [across, up] = [(x - self.centre[0]) * self.scale, (y - self.centre[1]) * self.scale];
        [0.5 * self.size[0] + across, 0.5 * self.size[1] - up]
    }

    /// The pieces of a path that are in view. Dots beyond it would take as long to draw.
    fn in_view(self, path: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for [a, b] in path.windows(2).map(|pair| [self.at(pair[0]), self.at(pair[1])]) {
            let [first, last] = (0..2).fold([0.0f64, 1.0], |[first, last], axis| {
                let [low, high] = [0.0, self.size[axis]].map(|edge| (edge - a[axis]) / (b[axis] - a[axis]));
                [first.max(low.min(high)), last.min(low.max(high))]
            });
            let [from, to] = [first, last].map(|share| [0, 1].map(|axis| a[axis] * (1.0 - share) + b[axis] * share));
            match pieces.last_mut().filter(|piece| piece.last() == Some(&from)) {
                _ if !(first <= last && (from[0] + from[1] + to[0] + to[1]).is_finite()) => {}
                Some(piece) => piece.push(to),
                None => pieces.push(vec![from, to]),
            }
        }
        pieces
    }

    fn all(self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.at(point)).filter(|point| (point[0] + point[1]).is_finite()).collect()
    }
}

impl<'a> Stage<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let survey = subject.survey();
        let scale = Lens::new(survey.camera.home, LARGEST).scale;
        let size = [0, 1].map(|axis| (scale * survey.camera.home.spans()[axis]).round().max(SMALLEST[axis]));
        Self { subject, survey, painter: Painter::new(subject.record), reader: Reader::new(subject.record), size }
    }

    pub fn draw(&mut self, t: f64) -> Drawing {
        let (Subject { staging, recipe, .. }, Survey { cast, camera, styles, .. }) = (self.subject, self.survey);
        let mut drawing = Drawing::new(self.size);
        let (Some(frame), Ok(())) = (self.painter.frame(t), self.reader.seek(t)) else { return drawing };
        let corners = staging.corners(&recipe.params, t, self.reader.variables());
        let view = corners.map(|own| Bounds::EMPTY.with(own)).filter(|own| own.size() > 0.0);
        let lens = Lens::new(view.unwrap_or_else(|| camera.bounds(cast, frame)), self.size);

        let mut strokes = cast.strokes(frame);
        strokes.sort_by_key(|stroke| styles[stroke.figure].layer);
        let (behind, before) = strokes.split_at(strokes.partition_point(|stroke| styles[stroke.figure].layer == 0));
        let figure =
            |drawing: &mut Drawing, stroke: &Stroke| draw_figure(drawing, lens, stroke, &styles[stroke.figure]);
        behind.iter().for_each(|stroke| figure(&mut drawing, stroke));
        for path in staging.paths(&recipe.params, t, self.reader.variables()) {
            let path: Vec<Point> = path.into_iter().map(|[x, y]| cast.flatten([x, y, 0.0])).collect();
            let dotted = |points| Item::Line { points, paint: Paint::solid(SERIES[0]), width: 2.0, is_dotted: true };
            drawing.items.extend(lens.in_view(&path).into_iter().map(dotted));
        }
        strokes
            .iter()
            .filter(|stroke| stroke.trail > 0.0)
            .for_each(|stroke| self.draw_trail(&mut drawing, lens, t, stroke));
        before.iter().for_each(|stroke| figure(&mut drawing, stroke));
        self.draw_caption(&mut drawing, t);
        drawing
    }

    fn draw_trail(&self, drawing: &mut Drawing, lens: Lens, t: f64, stroke: &Stroke) {
        let Survey { cast, frames, styles, is_coarse: false, .. } = self.survey else { return };
        let (times, first) = (&frames.times, cast.columns(stroke.figure).start);
        let rows = times.partition_point(|&own| own < t - stroke.trail)..times.partition_point(|&own| own <= t);
        let point = |row: usize| {
            let place = std::array::from_fn(|axis| frames.value(row, first + Cast::ORIGIN + axis));
            Some(lens.at(cast.flatten(place))).filter(|own| frames.value(row, first) > 0.5 && own[0].is_finite())
        };
        let is_jump = |row: usize| (row > 0 && times[row - 1] == times[row]) || times.get(row + 1) == Some(&times[row]);
        let stride = rows.len().div_ceil(TRAIL_POINTS).max(1);
        let passed = rows.filter(|&row| row % stride == 0 || is_jump(row)).map(|row| (times[row], point(row)));
        let points: Vec<(f64, Option<Point>)> = passed.chain([(t, Some(lens.at(stroke.at)))]).collect();
        let fade = |pair: &[(f64, Option<Point>)]| ((t - pair[1].0) / stroke.trail * FADES as f64) as usize;
        let pairs: Vec<&[(f64, Option<Point>)]> =
            points.windows(2).filter(|pair| pair[0].0 < pair[1].0 && pair.iter().all(|own| own.1.is_some())).collect();
        for piece in pairs.chunk_by(|a, b| fade(a) == fade(b) && a[1] == b[0]) {
            let strength = 0.8 * (1.0 - fade(piece[0]) as f64 / FADES as f64);
            let paint = Paint::solid(mix(PAPER[0], styles[stroke.figure].edge[0], strength));
            drawing.line(
                piece[0][0].1.into_iter().chain(piece.iter().filter_map(|pair| pair[1].1)).collect(),
                paint,
                1.5,
            );
        }
    }

    fn draw_caption(&self, drawing: &mut Drawing, t: f64) {
        let [start, end] = self.subject.span();
        let step = (1e-2 * (end - start)).max(1e-15 * t.abs());
        let clock = format!("t = {}", label(t, step, start.abs().max(end.abs())));
        drawing.text(&clock, [8.0, self.size[1] - 11.0], 11.0, Anchor::Start, FAINT_TEXT);
        let cause = self.subject.failure.filter(|_| t == end).unwrap_or_default();
        for (index, line) in wrap(cause, 11.0, self.size[0] - 16.0).iter().enumerate() {
            drawing.text(line, [8.0, 12.0 + 15.0 * index as f64], 11.0, Anchor::Start, ALARM);
        }
    }
}

fn draw_figure(drawing: &mut Drawing, lens: Lens, stroke: &Stroke, style: &Style) {
    let ([x, y], edge) = (lens.at(stroke.at), Paint::solid(style.edge[0]));
    let mut shape = |corners: Vec<Point>| {
        let outline = corners.iter().chain(corners.first()).copied().collect();
        drawing.area(corners, Paint { color: style.fill[0], opacity: style.opacity });
        drawing.line(outline, edge, 1.0);
    };
    match &stroke.mark {
        &Mark::Disc(radius, angle) => {
            let radius = (radius * lens.scale).max(LEAST_RADIUS);
            shape(circle([x, y], radius));
            if style.has_spoke {
                drawing.line(
                    vec![[x, y], [x + radius * angle.cos(), y - radius * angle.sin()]],
                    Paint::solid(PAPER[0]),
                    1.0,
                );
            }
        }
        Mark::Polygon(vertices) => shape(lens.all(vertices)),
        &Mark::Wall([across, up]) => {
            let reach = (x.abs() + y.abs() + lens.size[0] + lens.size[1]) / across.hypot(up);
            let corner = |[along, back]: Point| {
                [x + reach * (along * up - back * across), y + reach * (along * across + back * up)]
            };
            shape([[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into());
        }
        Mark::Line(ends) => drawing.line(lens.all(ends), edge, 2.0),
        Mark::Text(text) => draw_label(drawing, text, [x, y], edge),
    }
}

/// One that would lie on an earlier one is left out.
fn draw_label(drawing: &mut Drawing, text: &str, [x, y]: Point, paint: Paint) {
    let covers = |item: &Item| match item {
        Item::Text { text: other, at, .. } => {
            let reach = 0.5 * (text_width(text, TEXT_SIZE) + text_width(other, TEXT_SIZE));
            (at[0] - x).abs() < reach && (at[1] - 0.33 * TEXT_SIZE - y).abs() < TEXT_SIZE
        }
        _ => false,
    };
    if !drawing.items.iter().any(covers) {
        drawing.text(text, [x, y], TEXT_SIZE, Anchor::Middle, paint);
    }
}

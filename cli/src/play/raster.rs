//! Turns geometry into the dots of a braille canvas, which are about square.

use ratatui::style::Color;
use ratatui::widgets::canvas::Painter;
use routh_report::__private::Point;
use std::f64::consts::TAU;

/// A shape up to this many dots across is filled, since its outline would hardly show.
const LARGEST_FILLED: f64 = 9.0;

/// Where the model's plane lies among the dots, which count from the top left.
#[derive(Clone, Copy)]
pub struct Lens {
    pub size: [f64; 2],
    centre: Point,
    scale: f64,
    /// The first and the last dot of the view, along each axis.
    window: [[f64; 2]; 2],
}

impl Lens {
    /// The largest picture that shows all between these corners. If it `is_cropped`, nothing else shows.
    pub fn new([low, high]: [Point; 2], size: [f64; 2], is_cropped: bool) -> Self {
        let spans = [0, 1].map(|axis| (high[axis] - low[axis]).abs() * if is_cropped { 1.0 } else { 1.1 });
        let scale = ((size[0] - 1.0) / spans[0]).min((size[1] - 1.0) / spans[1]);
        let scale = if scale.is_finite() { scale } else { 1.0 };
        let window = [0, 1].map(|axis| {
            let margin =
                if is_cropped { (0.5 * (size[axis] - 1.0 - scale * spans[axis])).round().max(0.0) } else { 0.0 };
            [(margin - 1.0).max(0.0), (size[axis] - margin).min(size[axis] - 1.0)]
        });
        Self { size, centre: [0, 1].map(|axis| 0.5 * (low[axis] + high[axis])), scale, window }
    }

    pub fn dot(&self, [x, y]: Point) -> Point {
        let [across, up] = [(x - self.centre[0]) * self.scale, (y - self.centre[1]) * self.scale];
        [0.5 * (self.size[0] - 1.0) + across, 0.5 * (self.size[1] - 1.0) - up]
    }

    pub fn shows(&self, dot: Point) -> bool {
        (0..2).all(|axis| (self.window[axis][0]..=self.window[axis][1]).contains(&dot[axis].round()))
    }
}

pub struct Raster<'a, 'b, 'c> {
    pub painter: &'a mut Painter<'b, 'c>,
    pub lens: Lens,
    pub color: Color,
}

impl Raster<'_, '_, '_> {
    fn set(&mut self, dot: Point) {
        if self.lens.shows(dot) {
            self.painter.paint(dot[0].round() as usize, dot[1].round() as usize, self.color);
        }
    }

    pub fn line(&mut self, ends: [Point; 2]) {
        self.segment(ends.map(|end| self.lens.dot(end)));
    }

    /// Between two dots. Only the part in view is walked, however far off they are.
    fn segment(&mut self, [a, b]: [Point; 2]) {
        let (run, mut shown) = ([b[0] - a[0], b[1] - a[1]], [0.0f64, 1.0]);
        for axis in 0..2 {
            let [first, last] = [-1.0, self.lens.size[axis]].map(|edge| (edge - a[axis]) / run[axis]);
            shown = [shown[0].max(first.min(last)), shown[1].min(first.max(last))];
        }
        let length = (shown[1] - shown[0]) * run[0].abs().max(run[1].abs());
        if (0.0..=self.lens.size[0] + self.lens.size[1] + 4.0).contains(&length) {
            let steps = length.ceil().max(1.0);
            for step in 0..=steps as u32 {
                let share = shown[0] + (shown[1] - shown[0]) * f64::from(step) / steps;
                self.set([a[0] + share * run[0], a[1] + share * run[1]]);
            }
        }
    }

    /// With gaps, which set it apart from what is really there.
    pub fn dotted(&mut self, path: &[Point]) {
        let mut travelled = 0.0;
        for pair in path.windows(2) {
            let [a, b] = [pair[0], pair[1]].map(|point| self.lens.dot(point));
            let length = (b[0] - a[0]).hypot(b[1] - a[1]).min(1e4);
            while travelled <= length {
                self.set([0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * travelled / length.max(1e-9)));
                travelled += 2.5;
            }
            travelled -= length;
        }
    }

    /// Sets every `pitch`-th dot that `is_inside`, between two corners.
    fn fill(&mut self, [low, high]: [Point; 2], pitch: usize, is_inside: impl Fn(Point) -> bool) {
        let range = |axis: usize| low[axis].max(0.0) as usize..(high[axis] + 2.0).min(self.lens.size[axis]) as usize;
        let (columns, rows) = (range(0), range(1));
        for y in rows.filter(|y| y % pitch == 0) {
            for x in columns.clone().filter(|x| (x + y / 2) % pitch == 0) {
                if is_inside([x as f64, y as f64]) {
                    self.set([x as f64, y as f64]);
                }
            }
        }
    }

    /// What `is_solid` is stippled.
    fn shade(&mut self, [low, high]: [Point; 2], is_solid: bool, is_inside: impl Fn(Point) -> bool) {
        let is_small = (high[0] - low[0]).min(high[1] - low[1]) <= LARGEST_FILLED;
        if is_small || is_solid {
            self.fill([low, high], if is_small { 1 } else { 4 }, is_inside);
        }
    }

    pub fn disc(&mut self, centre: Point, radius: f64, is_solid: bool) {
        let ([x, y], radius) = (self.lens.dot(centre), radius * self.lens.scale);
        let sides = (4.0 * radius.sqrt()).clamp(4.0, 256.0) as u32 * 4;
        let rim = |side: u32| {
            let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
            [x + radius * cos, y + radius * sin]
        };
        (0..sides).for_each(|side| self.segment([rim(side), rim(side + 1)]));
        self.shade([[x - radius, y - radius], [x + radius, y + radius]], is_solid, |dot| {
            (dot[0] - x).hypot(dot[1] - y) <= radius
        });
    }

    pub fn polygon(&mut self, vertices: &[Point], is_solid: bool) {
        let dots: Vec<Point> = vertices.iter().map(|&vertex| self.lens.dot(vertex)).collect();
        let edges = || dots.iter().zip(dots.iter().cycle().skip(1));
        edges().for_each(|(&a, &b)| self.segment([a, b]));
        let corner =
            |pick: fn(f64, f64) -> f64| [0, 1].map(|axis| dots.iter().map(|dot| dot[axis]).reduce(pick).unwrap_or(0.0));
        // A ray from a point within crosses an odd number of edges.
        self.shade([corner(f64::min), corner(f64::max)], is_solid, |[x, y]| {
            let crosses = |(a, b): &(&Point, &Point)| {
                (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
            };
            edges().filter(crosses).count() % 2 == 1
        });
    }

    pub fn wall(&mut self, through: Point, normal: Point) {
        let ([x, y], length, size) = (self.lens.dot(through), normal[0].hypot(normal[1]), self.lens.size);
        let ([across, down], reach) =
            ([normal[0] / length, -normal[1] / length], x.abs() + y.abs() + size[0] + size[1]);
        self.segment([-reach, reach].map(|along| [x - along * down, y + along * across]));
        self.fill([[0.0; 2], size], 4, |dot| (dot[0] - x) * across + (dot[1] - y) * down < 0.0);
    }
}

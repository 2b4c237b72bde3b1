//! From the numbers of the `Figures` kernel to geometry.

use super::{Place, Point};
use routh::__private::erased::Rounded;
use routh::__private::{Figure, Form, Outline, Table};
use std::array::from_fn;
use std::f64::consts::TAU;
use std::ops::Range;

/// The usual view of space is orthographic, with z up. It looks along y, turned by this about z and then tilted down by this.
pub const AZIMUTH: f64 = TAU / 12.0;
pub const ELEVATION: f64 = TAU / 18.0;

/// A disc that lies in a frame is drawn as a polygon with so many sides.
const SIDES: u32 = 48;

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

/// Geometry in the plane of the picture.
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

pub fn project(place: Place) -> Point {
    let ((sin, cos), (rise, height)) = (AZIMUTH.sin_cos(), ELEVATION.sin_cos());
    [cos * place[0] + sin * place[1], rise * (cos * place[1] - sin * place[0]) + height * place[2]]
}

/// A model's figures, and where each one's numbers are in a *frame*, which has those of all at one time.
pub struct Cast {
    pub figures: &'static [Figure],
    starts: Vec<usize>,
    /// That of a frame.
    pub length: usize,
    /// Whether any figure is in space. The planar ones then lie in the plane z = 0.
    pub is_spatial: bool,
}

impl Cast {
    /// Where x is among a figure's numbers, with y and z after it.
    pub const ORIGIN: usize = 2;
    pub const ANGLE: usize = 5;

    pub fn new(table: &Table) -> Self {
        let (figures, mut length) = (table.figures, 0);
        let starts = figures.iter().map(|figure| (length, length += figure.length()).0).collect();
        Self { figures, starts, length, is_spatial: figures.iter().any(|figure| figure.is_spatial) }
    }

    pub fn columns(&self, figure: usize) -> Range<usize> {
        self.starts[figure]..self.starts[figure] + self.figures[figure].length()
    }

    /// All of them but the numbers of a text.
    pub fn geometry(&self, figure: usize) -> Range<usize> {
        let all = self.columns(figure);
        if let Form::Text(..) = self.figures[figure].form { all.start..all.start + Figure::HEAD } else { all }
    }

    /// A figure with a number that is not finite does not show.
    fn shown<'a>(&self, figure: usize, frame: &'a [f64]) -> Option<&'a [f64]> {
        let geometry = &frame[self.geometry(figure)];
        (geometry[0] > 0.5 && geometry.iter().all(|number| number.is_finite())).then(|| &frame[self.columns(figure)])
    }

    /// As it is seen from above, where a planar shape is itself.
    pub fn plan(table: &Table) -> Self {
        Self { is_spatial: false, ..Self::new(table) }
    }

    pub fn flatten(&self, place: Place) -> Point {
        if self.is_spatial { project(place) } else { [place[0], place[1]] }
    }

    pub fn place(&self, figure: usize, frame: &[f64]) -> Option<Place> {
        self.shown(figure, frame).map(|numbers| from_fn(|axis| numbers[Self::ORIGIN + axis]))
    }

    pub fn origin(&self, figure: usize, frame: &[f64]) -> Option<Point> {
        self.place(figure, frame).map(|place| self.flatten(place))
    }

    /// A figure's ends or vertices, or else its origin. There are none if it does not show.
    pub fn corners(&self, figure: usize, frame: &[f64]) -> Vec<Place> {
        let Some((&[_, _, x, y, z, angle], own)) = self.shown(figure, frame).and_then(<[f64]>::split_first_chunk)
        else {
            return Vec::new();
        };
        let (sin, cos) = angle.sin_cos();
        let placed =
            |p: &[f64]| [x + cos * p[0] - sin * p[1], y + sin * p[0] + cos * p[1], z + p.get(2).unwrap_or(&0.0)];
        let tilted = |p: &[f64]| from_fn(|axis| [x, y, z][axis] + p[0] * own[axis] + p[1] * own[3 + axis]);
        let rim = |radius: f64| {
            let turns = (0..SIDES).map(|side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos());
            turns.map(move |(sin, cos)| [radius * cos, radius * sin])
        };
        let is_planar = !self.figures[figure].is_spatial;
        match self.figures[figure].form {
            Form::Line => own.chunks(3).map(placed).collect(),
            Form::Shape(Outline::Polygon(_)) if is_planar => own.chunks(2).map(placed).collect(),
            Form::Shape(Outline::Disc) if is_planar && self.is_spatial => rim(own[0]).map(|p| placed(&p)).collect(),
            Form::Tilted(Outline::Disc) => rim(own[6]).map(|p| tilted(&p)).collect(),
            Form::Tilted(_) => own[6..].chunks(2).map(tilted).collect(),
            _ => vec![[x, y, z]],
        }
    }

    /// That of a disc which is seen as one, or else zero.
    pub fn radius(&self, figure: usize, frame: &[f64]) -> f64 {
        if let Some(Stroke { mark: Mark::Disc(radius, _), .. }) = self.stroke(figure, frame) { radius } else { 0.0 }
    }

    pub fn stroke(&self, figure: usize, frame: &[f64]) -> Option<Stroke> {
        let (&[_, trail, x, y, z, angle], own) = self.shown(figure, frame)?.split_first_chunk()?;
        let at = self.flatten([x, y, z]);
        let corners = || self.corners(figure, frame).into_iter().map(|place| self.flatten(place));
        let mark = match self.figures[figure].form {
            Form::Shape(Outline::Disc) if self.figures[figure].is_spatial == self.is_spatial => {
                Mark::Disc(own[0].abs(), angle)
            }
            Form::Shape(Outline::Wall) => {
                let (sin, cos) = angle.sin_cos();
                let edge = self.flatten([-sin * own[0] - cos * own[1], cos * own[0] - sin * own[1], 0.0]);
                Mark::Wall([edge[1], -edge[0]])
            }
            Form::Shape(_) if self.figures[figure].is_spatial => {
                Mark::Polygon(own.chunks(2).map(|offset| [at[0] + offset[0], at[1] + offset[1]]).collect())
            }
            Form::Shape(_) | Form::Tilted(_) => Mark::Polygon(corners().collect()),
            Form::Line => Mark::Line(corners().collect::<Vec<_>>().try_into().ok()?),
            Form::Text(words, _) => {
                let text = own.iter().fold(String::from(words), |text, &number| format!("{text} {}", shorten(number)));
                Mark::Text(text.trim().into())
            }
        };
        Some(Stroke { figure, at, trail: trail.max(0.0), mark })
    }

    /// Those that show, in order.
    pub fn strokes(&self, frame: &[f64]) -> Vec<Stroke> {
        (0..self.figures.len()).filter_map(|figure| self.stroke(figure, frame)).collect()
    }
}

/// A whole number in full, and any other to four digits.
fn shorten(number: f64) -> Rounded {
    Rounded(if number == number.floor() { number } else { format!("{number:.3e}").parse().unwrap_or(number) })
}

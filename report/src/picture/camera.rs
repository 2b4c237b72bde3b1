//! What is in view until the reader moves it.

use super::{Cast, Mark, Place, Point, Stroke, project};
use crate::survey::Rows;
use std::array::from_fn;

/// The view is judged from about so many frames.
const GLANCES: u32 = 400;

/// A picture that grows this many times in the last tenth of a run has blown up, and the view holds what came before.
const BLOWN_UP_FROM: f64 = 30.0;
const BEFORE_BLOWING_UP: f64 = 0.9;

/// A picture of several figures that travels this many times its own size is followed.
const FOLLOWED_FROM: f64 = 4.0;
const FOLLOWED_FIGURES: usize = 3;

/// The room around the picture as a share of its size, and around one that is followed, which shows where it has been.
const MARGIN: f64 = 0.07;
const FOLLOWED_MARGIN: f64 = 0.4;

/// A box, by its lower left and upper right corners.
#[derive(Clone, Copy, Debug)]
pub struct Bounds(pub [Point; 2]);

impl Bounds {
    /// It holds nothing.
    pub const EMPTY: Self = Self([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]]);

    /// Grown to hold these too.
    pub fn with(self, points: impl IntoIterator<Item = Point>) -> Self {
        let grow =
            |[low, high]: [Point; 2], [x, y]: Point| [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]];
        Self(points.into_iter().filter(|point| point.iter().all(|own| own.is_finite())).fold(self.0, grow))
    }

    /// Grown to hold a figure.
    pub fn with_stroke(self, Stroke { at: [x, y], mark, .. }: &Stroke) -> Self {
        match mark {
            Mark::Disc(radius, _) => self.with([[x - radius, y - radius], [x + radius, y + radius]]),
            Mark::Polygon(vertices) => self.with(vertices.iter().copied()),
            Mark::Line(ends) => self.with(*ends),
            Mark::Wall(_) | Mark::Text(_) => self.with([[*x, *y]]),
        }
    }

    pub(crate) fn spans(self) -> [f64; 2] {
        from_fn(|axis| (self.0[1][axis] - self.0[0][axis]).max(0.0))
    }

    pub(crate) fn size(self) -> f64 {
        self.spans().into_iter().fold(0.0, f64::max)
    }

    pub(crate) fn centre(self) -> Point {
        from_fn(|axis| 0.5 * self.0[0][axis] + 0.5 * self.0[1][axis])
    }

    fn shifted(self, [x, y]: Point) -> Self {
        Self(self.0.map(|corner| [corner[0] + x, corner[1] + y]))
    }

    /// With a margin, and some size even if it holds one point or none.
    fn padded(self, share: f64) -> Self {
        let margin = if self.size() > 0.0 { share * self.size() } else { 1.0 };
        let [low, high] = if self.0[0][0] <= self.0[1][0] { self.0 } else { [[0.0; 2]; 2] };
        Self([low.map(|own| own - margin), high.map(|own| own + margin)])
    }
}

/// The view stands still about an *anchor*, which is also what space turns about.
pub struct Camera {
    /// The figure whose origin is the anchor.
    pub follows: Option<usize>,
    /// The anchor if none is followed.
    pub pivot: Place,
    /// What is in view, from the anchor. A view that Rust has set is in the last four columns of the frames instead.
    pub home: Bounds,
    pub is_set: bool,
}

impl Camera {
    /// `overlays` gives the points to hold if there is no figure.
    pub fn new(cast: &Cast, frames: &Rows, is_set: bool, overlays: impl FnOnce() -> Vec<Point>) -> Self {
        if is_set {
            let home = Bounds::EMPTY.with(frames.row(0)[cast.length..].as_chunks().0.iter().copied());
            return Self {
                follows: None,
                pivot: [0.0; 3],
                home: if home.size() > 0.0 { home } else { home.padded(MARGIN) },
                is_set,
            };
        }
        if cast.figures.is_empty() {
            return Self {
                follows: None,
                pivot: [0.0; 3],
                home: Bounds::EMPTY.with(overlays()).padded(MARGIN),
                is_set,
            };
        }
        let [early, whole] = [BEFORE_BLOWING_UP, 1.0]
            .map(|share| Self::holding(cast, &frames.glances(GLANCES, share).collect::<Vec<_>>()));
        if whole.home.size() > BLOWN_UP_FROM * early.home.size() { early } else { whole }
    }

    fn holding(cast: &Cast, glances: &[Vec<f64>]) -> Self {
        // A wall has no end, and its origin may be anywhere along it.
        let bounded = |frame: &Vec<f64>| {
            let strokes = cast.strokes(frame).into_iter().filter(|stroke| !matches!(stroke.mark, Mark::Wall(_)));
            strokes.fold(Bounds::EMPTY, |bounds, stroke| bounds.with_stroke(&stroke))
        };
        let boxes: Vec<Bounds> = glances.iter().map(bounded).collect();
        let whole = boxes.iter().fold(Bounds::EMPTY, |whole, own| whole.with(own.0));
        let travels = whole.size() > FOLLOWED_FROM * boxes.iter().map(|own| own.size()).fold(0.0, f64::max);
        let follows = lead(cast, glances).filter(|_| travels && cast.figures.len() >= FOLLOWED_FIGURES);
        let pivot = middle_of_space(cast, glances);
        let from_anchor = |(frame, own): (&Vec<f64>, &Bounds)| {
            let [x, y] = follows.and_then(|figure| cast.origin(figure, frame)).unwrap_or(project(pivot));
            own.shifted([-x, -y]).0
        };
        let home = Bounds::EMPTY.with(glances.iter().zip(&boxes).flat_map(from_anchor));
        let home = home.padded(if follows.is_some() { FOLLOWED_MARGIN } else { MARGIN });
        Self { follows, pivot, home, is_set: false }
    }

    /// What is in view from the usual direction. The frame has no view of its own.
    pub fn bounds(&self, cast: &Cast, frame: &[f64]) -> Bounds {
        self.home.shifted(self.follows.and_then(|figure| cast.origin(figure, frame)).unwrap_or(project(self.pivot)))
    }
}

/// Of the figures that always show and that move, the first with a trail, or else the first.
fn lead(cast: &Cast, glances: &[Vec<f64>]) -> Option<usize> {
    let moves = |&figure: &usize| {
        let origins: Option<Vec<Point>> = glances.iter().map(|frame| cast.origin(figure, frame)).collect();
        origins.is_some_and(|origins| Bounds::EMPTY.with(origins).size() > 0.0)
    };
    let has_trail = |figure: usize| cast.stroke(figure, &glances[0]).is_some_and(|stroke| stroke.trail > 0.0);
    (0..cast.figures.len()).filter(moves).min_by_key(|&figure| !has_trail(figure))
}

fn middle_of_space(cast: &Cast, glances: &[Vec<f64>]) -> Place {
    let spatial = (0..cast.figures.len()).filter(|_| cast.is_spatial);
    let places: Vec<Place> =
        spatial.flat_map(|figure| glances.iter().flat_map(move |own| cast.corners(figure, own))).collect();
    let extreme = |axis: usize, pick| places.iter().map(|place| place[axis]).reduce(pick).unwrap_or(0.0);
    from_fn(|axis| 0.5 * extreme(axis, f64::min as fn(f64, f64) -> f64) + 0.5 * extreme(axis, f64::max))
}

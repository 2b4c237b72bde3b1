//! The data of a page's scene.

use super::{exactly, roughly};
use crate::picture::{AZIMUTH, ELEVATION, Point, Style, hex};
use crate::subject::Subject;
use crate::survey::Survey;
use routh::__private::{Figure, FigureRole, Form, Outline};
use serde_json::{Value, json};

/// The overlays are worked out at the ends of so many equal stretches of the run, and keep so many points in all.
const OVERLAY_STRETCHES: u32 = 240;
const OVERLAY_POINTS: usize = 30_000;

/// Where their paths are more than this, they are kept at fewer times.
const OVERLAY_PATHS: usize = 20_000;

/// It is `null` if the model draws nothing.
pub fn describe(subject: &Subject<'_>) -> Value {
    let Survey { cast, frames, camera, styles, is_coarse, .. } = subject.survey();
    if cast.figures.is_empty() && !subject.staging.has_overlays() {
        return Value::Null;
    }
    let columns =
        |range: std::ops::Range<usize>| frames.columns[range].iter().map(|own| roughly(own)).collect::<Value>();
    let figures =
        (0..cast.figures.len()).map(|own| figure(&cast.figures[own], &styles[own], columns(cast.columns(own))));
    json!({
        "times": exactly(frames.times.iter().copied()),
        "isCoarse": is_coarse,
        "figures": figures.collect::<Value>(),
        "view": camera.is_set.then(|| columns(cast.length..frames.columns.len())),
        "home": camera.home.0,
        "pivot": camera.pivot,
        "follows": camera.follows,
        "direction": [AZIMUTH, ELEVATION],
        "overlays": subject.staging.has_overlays().then(|| overlays(subject)),
    })
}

fn figure(figure: &Figure, Style { fill, opacity, edge, layer, has_spoke }: &Style, numbers: Value) -> Value {
    let (form, words) = match figure.form {
        Form::Shape(Outline::Disc) | Form::Tilted(Outline::Disc) => ("disc", None),
        Form::Shape(Outline::Wall) => ("wall", None),
        Form::Shape(_) | Form::Tilted(_) => ("polygon", None),
        Form::Line => ("line", None),
        Form::Text(words, _) => ("text", Some(words)),
    };
    let name = if let FigureRole::Body(name) | FigureRole::Obstacle(name) = figure.role { Some(name) } else { None };
    let mut all = json!({
        "form": form, "words": words, "name": name, "numbers": numbers,
        "isBody": matches!(figure.role, FigureRole::Body(_)),
        "isTilted": matches!(figure.form, Form::Tilted(_)),
        "isSpatial": figure.is_spatial,
        "fill": fill.map(hex), "edge": edge.map(hex), "opacity": opacity, "layer": layer, "hasSpoke": has_spoke,
    });
    all.as_object_mut()
        .into_iter()
        .for_each(|own| own.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false))));
    all
}

/// For each time the lengths of its paths, and the points of them all in a row.
fn overlays(subject: &Subject<'_>) -> Value {
    let [start, end] = subject.span();
    let paths = |k: u32| {
        let t = (start + (end - start) * f64::from(k) / f64::from(OVERLAY_STRETCHES)).min(end);
        let paths = subject.staging.paths_in(subject.record, &subject.recipe.params, t);
        paths.into_iter().take(OVERLAY_PATHS / 2).collect()
    };
    let all: Vec<Vec<Vec<Point>>> = (0..=OVERLAY_STRETCHES).map(paths).collect();
    let fits = |&stride: &usize| all.iter().step_by(stride).map(Vec::len).sum::<usize>() <= OVERLAY_PATHS;
    let stretches = OVERLAY_STRETCHES as usize;
    let stride = (1..stretches).filter(|&own| stretches.is_multiple_of(own)).find(fits).unwrap_or(stretches);
    let all: Vec<Vec<Vec<Point>>> = all.into_iter().step_by(stride).collect();
    let stride = all.iter().flatten().map(Vec::len).sum::<usize>().div_ceil(OVERLAY_POINTS).max(1);
    let mut points: Vec<Point> = Vec::new();
    let mut thin = |path: &Vec<Point>| {
        let (before, last) = (points.len(), path.len().saturating_sub(1));
        points.extend(path[..last].iter().step_by(stride).chain(path.last()));
        points.len() - before
    };
    let lengths: Vec<Vec<usize>> = all.iter().map(|paths| paths.iter().map(&mut thin).collect()).collect();
    json!({"lengths": lengths, "points": roughly(points.as_flattened())})
}

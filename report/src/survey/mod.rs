//! One pass over a run of any length, which keeps of it what a picture needs, in a bounded size.

mod lanes;
mod peaks;
mod probe;
mod rows;
mod unwatched;
mod walk;

pub use lanes::Lane;
pub use rows::Rows;

use crate::channels;
use crate::picture::{Camera, Cast, Painter, Point, Style};
use crate::scene::Staging;
use lanes::Lanes;
use peaks::Peaks;
use probe::Probe;
use routh::__private::erased::{Recipe, Record};
use unwatched::GOLDEN;

/// What each part may take of a page, before base 64 adds a third. With the events, the overlays and the equations the page
/// stays under 10 MB.
const ROW_BYTES: usize = 1_600_000;
const PEAK_BYTES: usize = 1_000_000;
const FRAME_BYTES: usize = 2_400_000;

/// The frames are checked against the run at so many times between them. They are coarse if several of those are off by
/// this share of a number's range.
const CHECKS: usize = 64;
const COARSE_FROM: f64 = 0.08;

/// With no figure, the view holds the overlays at the ends of so many stretches of the run.
const OVERLAY_GLANCES: u32 = 16;

/// A run, sampled for pictures. A time that comes twice is a jump.
pub struct Survey {
    /// The channels.
    pub(crate) rows: Rows,
    /// For each channel, the least and the greatest of each short stretch. There are none unless the rows were thinned.
    pub(crate) peaks: Vec<Vec<Point>>,
    pub(crate) lanes: Vec<Lane>,
    pub(crate) cast: Cast,
    /// The figures' numbers, and then the corners of any view that Rust has set.
    pub(crate) frames: Rows,
    /// Whether the frames are too far apart to tell the motion between them.
    pub(crate) is_coarse: bool,
    pub(crate) camera: Camera,
    pub(crate) styles: Vec<Style>,
}

impl Survey {
    pub(crate) fn of(record: &Record, recipe: &Recipe, staging: &Staging) -> Self {
        let (span, cast) = ([record.start_time(), record.end_time()], Cast::new(record.table()));
        let (probe, width) = (Probe::new(record, recipe, staging, &cast), channels::all(record.table()).count());
        let (mut rows, mut frames) =
            (Rows::new(span, width, ROW_BYTES), Rows::new(span, probe.width - width, FRAME_BYTES));
        let (mut peaks, mut lanes) = (Peaks::new(span, width, PEAK_BYTES), Lanes::new(record.table()));
        walk::walk(record, probe, &mut |sample| {
            let (values, frame) = sample.values.split_at(width);
            rows.push(sample.t, sample.rank, values);
            frames.push(sample.t, sample.rank, frame);
            peaks.push(sample.t, values);
            lanes.push(sample.t, values, &sample.holds);
        });
        let camera = Camera::new(&cast, &frames, staging.has_view(), || {
            let times = (0..=OVERLAY_GLANCES)
                .map(|k| span[0] + (span[1] - span[0]) * f64::from(k) / f64::from(OVERLAY_GLANCES));
            times.flat_map(|t| staging.paths_in(record, &recipe.params, t.min(span[1]))).flatten().collect()
        });
        Self {
            peaks: peaks.finish(|channel| rows.is_thinned() && rows.varies(channel)),
            rows,
            lanes: lanes.finish(span),
            is_coarse: is_coarse(record, &cast, &frames),
            styles: Style::of_all(&cast, &frames, &camera),
            camera,
            cast,
            frames,
        }
    }

    /// A channel against time, with its peaks.
    pub(crate) fn course(&self, channel: usize) -> Vec<Point> {
        let rows = self.rows.times.iter().enumerate().map(|(row, &t)| [t, self.rows.value(row, channel)]);
        let (mut points, times): (Vec<Point>, _) = (rows.collect(), &self.rows.times);
        points.extend(self.peaks[channel].iter().filter(|&&[t, value]| {
            let at_that_time = times.partition_point(|&own| own < t)..times.partition_point(|&own| own <= t);
            !at_that_time.into_iter().any(|row| self.rows.value(row, channel) == value)
        }));
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points
    }
}

fn is_coarse(record: &Record, cast: &Cast, frames: &Rows) -> bool {
    let ranges: Vec<f64> = (0..cast.length).map(|column| frames.range(column)).collect();
    // A number that is all rounding has a range too.
    let least =
        ranges.iter().zip(frames.row(0)).map(|(range, first)| 1e-6 * range + 1e-12 * first.abs()).fold(0.0, f64::max);
    let (mut painter, gaps) = (Painter::new(record), frames.times.len() - 1);
    let is_off = |&row: &usize| {
        let [from, to] = [frames.times[row], frames.times[row + 1]];
        painter.frame(from + GOLDEN * (to - from)).filter(|_| from < to).is_some_and(|truth| {
            (0..cast.figures.len()).flat_map(|figure| cast.geometry(figure).skip(Cast::ORIGIN)).any(|column| {
                let between = (1.0 - GOLDEN) * frames.value(row, column) + GOLDEN * frames.value(row + 1, column);
                (truth[column] - between).abs() > COARSE_FROM * ranges[column].max(least)
            })
        })
    };
    (0..gaps).step_by(gaps.div_ceil(CHECKS).max(1)).filter(is_off).count() > CHECKS / 16
}

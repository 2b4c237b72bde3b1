//! Where the figures with a trail have lately been.

use routh::__private::erased::Record;
use routh_report::__private::{Painter, Point};
use std::collections::{BTreeMap, VecDeque};

/// The points of a trail in each frame, and the most that one keeps however long it is.
const POINTS_PER_FRAME: u32 = 4;
const MOST_POINTS: usize = 20_000;

#[derive(Default)]
pub struct Trails(BTreeMap<usize, Trail>);

#[derive(Default)]
struct Trail {
    duration: f64,
    /// Each stretch's last time, and its ends.
    stretches: VecDeque<(f64, [Point; 2])>,
}

impl Trails {
    /// Takes in the record of one frame.
    pub fn follow(&mut self, record: &Record) {
        let (mut painter, start, end) = (Painter::new(record), record.start_time(), record.end_time());
        for stroke in painter.strokes(end) {
            if stroke.trail > 0.0 || self.0.contains_key(&stroke.figure) {
                self.0.entry(stroke.figure).or_default().duration = stroke.trail;
            }
        }
        for (&figure, Trail { duration, stretches }) in &mut self.0 {
            let times =
                (0..POINTS_PER_FRAME).map(|k| start + (end - start) * f64::from(k) / f64::from(POINTS_PER_FRAME));
            for piece in painter.trail(figure, times.chain([end])) {
                stretches.extend(piece.windows(2).map(|pair| (pair[1].0, [pair[0].1, pair[1].1])));
            }
            let faded = stretches.partition_point(|stretch| stretch.0 <= end - *duration);
            stretches.drain(..faded.max(stretches.len().saturating_sub(MOST_POINTS)));
        }
    }

    /// Each stretch with its figure, and how much of its brightness is left at `t`.
    pub fn stretches(&self, t: f64) -> impl Iterator<Item = (usize, [Point; 2], f64)> {
        self.0.iter().flat_map(move |(&figure, trail)| {
            trail.stretches.iter().map(move |&(time, ends)| (figure, ends, 1.0 - (t - time) / trail.duration))
        })
    }
}

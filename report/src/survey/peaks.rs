//! The least and the greatest value of each channel in each of many equal stretches of a run.

use crate::picture::Point;

/// Some times the width of a plot in pixels, so that it can be zoomed.
const MOST_STRETCHES: usize = 4000;

/// In a page, two times and two values.
const STRETCH_BYTES: usize = 24;

const NOTHING_YET: [Point; 2] = [[0.0, f64::INFINITY], [0.0, f64::NEG_INFINITY]];

pub struct Peaks {
    found: Vec<Vec<Point>>,
    present: Vec<[Point; 2]>,
    stretch: f64,
    ends_at: f64,
}

impl Peaks {
    pub fn new([start, end]: [f64; 2], width: usize, most_bytes: usize) -> Self {
        let stretch = (end - start) / (most_bytes / STRETCH_BYTES / width.max(1)).clamp(1, MOST_STRETCHES) as f64;
        Self { found: vec![Vec::new(); width], present: vec![NOTHING_YET; width], stretch, ends_at: start + stretch }
    }

    pub fn push(&mut self, t: f64, values: &[f64]) {
        if t > self.ends_at {
            self.close();
            self.ends_at = t + self.stretch;
        }
        for ([least, greatest], &value) in self.present.iter_mut().zip(values).filter(|own| own.1.is_finite()) {
            if value < least[1] {
                *least = [t, value];
            }
            if value > greatest[1] {
                *greatest = [t, value];
            }
        }
    }

    fn close(&mut self) {
        for (found, present) in self.found.iter_mut().zip(&mut self.present) {
            let [least, greatest] = std::mem::replace(present, NOTHING_YET);
            if least[1] <= greatest[1] {
                found.extend(if least[0] <= greatest[0] { [least, greatest] } else { [greatest, least] });
            }
        }
    }

    /// In order of time.
    pub fn finish(mut self, is_wanted: impl Fn(usize) -> bool) -> Vec<Vec<Point>> {
        self.close();
        self.found
            .into_iter()
            .enumerate()
            .map(|(channel, own)| if is_wanted(channel) { own } else { Vec::new() })
            .collect()
    }
}

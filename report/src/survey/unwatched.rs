//! Outputs and figures, which the integrator's steps know nothing of. Within one step they may jump, as a `floor` does, or go
//! round many times, as the rim of a steady wheel does.

use super::probe::{Probe, Sample};
use super::rows::Rank;
use std::mem::swap;

/// Its multiples fall in step with no period.
pub const GOLDEN: f64 = 0.381_966_011_250_105;

/// The ranges are first judged from so many times, and the pace is checked so often.
const GLANCES: u32 = 64;
const CHECKS: f64 = 2000.0;

/// Samples are close enough if a straight line between two misses by no more than this share of the range.
const MISS: f64 = 0.02;

/// The pace adds at most so many numbers, and between these counts of samples.
const MOST_NUMBERS: f64 = 4e7;
const MOST_SAMPLES: [f64; 2] = [1e4, 4e5];

/// A jump is found by halving so often, and all such searches together halve at most so often.
const HALVINGS: usize = 24;
const MOST_HALVINGS: usize = 200_000;

struct Course {
    column: usize,
    least: f64,
    greatest: f64,
    /// A change under this is rounding.
    noise: f64,
    /// Over the latest gap.
    rate: f64,
}

impl Course {
    fn include(&mut self, value: f64) {
        if value.is_finite() {
            (self.least, self.greatest) = (self.least.min(value), self.greatest.max(value));
        }
    }
}

pub struct Unwatched {
    courses: Vec<Course>,
    halvings: usize,
    /// The longest gap that resolves them, and the shortest that may be asked for.
    gap: f64,
    least_gap: f64,
    /// Whether some value was too fast even for that, at the last check.
    pub is_blurred: bool,
    next_check: f64,
    check_period: f64,
}

impl Unwatched {
    pub fn new(probe: &mut Probe<'_>, [start, end]: [f64; 2]) -> Self {
        let course =
            |column| Course { column, least: f64::INFINITY, greatest: f64::NEG_INFINITY, noise: 0.0, rate: 0.0 };
        let [mut outputs, mut figures] =
            probe.unwatched.clone().map(|own| own.into_iter().map(course).collect::<Vec<_>>());
        let mut sample = Sample::default();
        for glance in 0..GLANCES {
            if probe.glance(start + (end - start) * (GOLDEN * f64::from(glance)).fract(), &mut sample) {
                outputs.iter_mut().chain(&mut figures).for_each(|own| own.include(sample.values[own.column]));
            }
        }
        let noise = |own: &Course| 1e-12 * own.greatest.max(-own.least).max(0.0);
        let of_figures = figures.iter().map(noise).fold(0.0, f64::max);
        outputs.iter_mut().for_each(|own| own.noise = noise(own));
        figures.iter_mut().for_each(|own| own.noise = of_figures);
        outputs.append(&mut figures);
        Self {
            courses: outputs,
            halvings: MOST_HALVINGS,
            gap: f64::INFINITY,
            least_gap: (end - start) / (MOST_NUMBERS / probe.width as f64).clamp(MOST_SAMPLES[0], MOST_SAMPLES[1]),
            is_blurred: false,
            next_check: start,
            check_period: (end - start) / CHECKS,
        }
    }

    /// How far the next sample may be from `last`, up to `longest`. The step goes on to `end`.
    pub fn gap(&mut self, probe: &mut Probe<'_>, [last, end]: [&Sample; 2], longest: f64) -> f64 {
        if last.t >= self.next_check && !self.courses.is_empty() {
            self.next_check = last.t + self.check_period;
            // One check may pass by chance, so the gap grows only slowly.
            let needed = self.check(probe, [last, end], 0.99 * longest.min(end.t - last.t));
            self.gap = needed.min(1.3 * self.gap).max(self.least_gap);
        }
        self.gap.min(longest)
    }

    /// Tries ever shorter gaps, until each value is near a straight line in two running.
    fn check(&mut self, probe: &mut Probe<'_>, ends @ [last, _]: [&Sample; 2], longest: f64) -> f64 {
        let [mut far, mut near]: [Sample; 2] = Default::default();
        let mut open: Vec<(&Course, bool)> = self.courses.iter().map(|course| (course, false)).collect();
        let (mut gap, mut needed) = (longest, f64::INFINITY);
        probe.read_between(last.t + gap, ends, &mut far);
        for round in 0.. {
            probe.read_between(last.t + GOLDEN * gap, ends, &mut near);
            let before = open.len();
            open.retain_mut(|(Course { column, least, greatest, noise, .. }, was_straight)| {
                let [first, middle, second] = [last, &near, &far].map(|sample| sample.values[*column]);
                let is_straight =
                    !((middle - first - GOLDEN * (second - first)).abs() > MISS * (greatest - least) + noise);
                !(std::mem::replace(was_straight, is_straight) && is_straight)
            });
            if round > 1 && open.len() < before {
                needed = 1.5 * gap;
            }
            if open.is_empty() || (round > 0 && gap < GOLDEN * self.least_gap) {
                break;
            }
            gap *= GOLDEN;
            swap(&mut far, &mut near);
        }
        self.is_blurred = !open.is_empty();
        needed
    }

    /// Both sides of a jump between two samples, at one time.
    pub fn jump(&mut self, probe: &mut Probe<'_>, ends @ [last, next]: [&Sample; 2]) -> Option<[Sample; 2]> {
        let column = self.most_surprising(ends).filter(|_| self.halvings >= HALVINGS)?;
        let [mut from, mut to, mut middle]: [Sample; 3] = Default::default();
        from.copy(last);
        to.copy(next);
        let change = |a: &Sample, b: &Sample| (a.values[column] - b.values[column]).abs();
        // Halving shares a smooth change out between the halves, but leaves a jump whole in one.
        let least = 0.2 * change(&from, &to);
        for _ in 0..HALVINGS {
            self.halvings -= 1;
            probe.read_between(0.5 * (from.t + to.t), ends, &mut middle);
            swap(if change(&from, &middle) > change(&middle, &to) { &mut to } else { &mut from }, &mut middle);
            if !(change(&from, &to) > least) {
                return None;
            }
        }
        (from.t, from.rank, to.rank) = (to.t, Rank::Tick, Rank::Tick);
        Some([from, to])
    }

    /// Of the values that change far faster than they did, and by enough to see, the one that changes most.
    fn most_surprising(&mut self, [last, next]: [&Sample; 2]) -> Option<usize> {
        let (gap, mut most) = (next.t - last.t, (0.0, None));
        if last.values.is_empty() || gap <= 0.0 {
            return None;
        }
        for course in &mut self.courses {
            let (new, rate) = (next.values[course.column], std::mem::take(&mut course.rate));
            let change = (new - last.values[course.column]).abs();
            if change > course.noise {
                course.include(new);
                let range = course.greatest - course.least;
                if change > 3.0 * rate * gap + 1e-3 * range && change / range > most.0 {
                    most = (change / range, Some(course.column));
                }
                course.rate = change / gap;
            }
        }
        most.1
    }
}

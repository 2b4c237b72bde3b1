//! Chooses the moments at which a run is sampled: several in each step, evenly in a long one, and both sides of each jump.

use super::probe::{Probe, Sample};
use super::rows::Rank;
use routh::__private::erased::{Checkpoint, Record};
use std::mem::{swap, take};

/// No two samples are further apart than this share of the run.
const LONGEST_GAP: f64 = 1.0 / 2000.0;

/// A step has from 2 to 8 samples, so that all the steps together have about this many if they can.
const SAMPLES_IN_STEPS: usize = 4000;

/// With more steps than this, the time from one tick to the next is too short to see into.
const MOST_STEPS_FOR_TICKS: usize = 20_000;

/// An unwatched jump is found by halving so often, and all such searches together halve at most so often.
const HALVINGS: usize = 24;
const MOST_HALVINGS: usize = 200_000;

/// Gives `keep` the samples in order of time. The last is a landmark.
pub fn walk(record: &Record, probe: Probe<'_>, keep: &mut dyn FnMut(&Sample)) {
    let mut walker = Walker {
        record,
        courses: vec![Course { rate: 0.0, least: f64::INFINITY, greatest: f64::NEG_INFINITY }; probe.unwatched.len()],
        probe,
        keep,
        halvings: MOST_HALVINGS,
        instant: Default::default(),
        held: Vec::new(),
        next: Sample::default(),
        within: Sample::default(),
        last: Sample::default(),
    };
    // The first is the start as it was given, before it was put on its constraints and its switches were set.
    let mut is_first = true;
    record.visit(|checkpoint| {
        if !take(&mut is_first) {
            walker.reach(&checkpoint);
        }
    });
    walker.instant[1].rank = Rank::Landmark;
    walker.leave_instant();
}

/// How an unwatched value has gone so far.
#[derive(Clone)]
struct Course {
    rate: f64,
    least: f64,
    greatest: f64,
}

struct Walker<'a> {
    record: &'a Record,
    probe: Probe<'a>,
    keep: &'a mut dyn FnMut(&Sample),
    courses: Vec<Course>,
    halvings: usize,
    /// How the latest checkpoint's instant began, and how it stands. Unless the first has a rank, they are the same.
    instant: [Sample; 2],
    /// The variables that do not move, as they stand.
    held: Vec<f64>,
    next: Sample,
    within: Sample,
    /// The latest that was kept.
    last: Sample,
}

impl Walker<'_> {
    fn reach(&mut self, checkpoint: &Checkpoint<'_>) {
        let table = self.record.table();
        let (held, mut next) = (&checkpoint.values[table.moving..table.variables.len()], take(&mut self.next));
        self.probe.read(checkpoint, &mut next);
        if self.instant[1].values.is_empty() {
            self.instant[0].copy(&next);
        } else if next.t > self.instant[1].t {
            self.leave_instant();
            self.cross_step(&next, checkpoint.follows_tick, self.held != held);
        } else if checkpoint.event.is_some_and(|event| event.1) {
            self.instant[0].rank = Rank::Event;
        } else if next.values != self.instant[1].values {
            self.instant[0].rank = self.instant[0].rank.max(Rank::Tick);
        }
        swap(&mut self.instant[1], &mut next);
        self.next = next;
        held.clone_into(&mut self.held);
    }

    fn leave_instant(&mut self) {
        let [opening, mut closing] = take(&mut self.instant);
        closing.rank = closing.rank.max(opening.rank);
        if opening.rank > Rank::Plain {
            self.emit(&opening);
        }
        self.emit(&closing);
        self.instant = [opening, closing];
    }

    /// Samples the inside of a step, and opens the instant at its end.
    fn cross_step(&mut self, end: &Sample, ends_in_tick: bool, held_changes: bool) {
        let (record, [mut opening, start], mut within) = (self.record, take(&mut self.instant), take(&mut self.within));
        let (length, is_brief) = (end.t - start.t, ends_in_tick && record.steps() > MOST_STEPS_FOR_TICKS);
        let for_step = if is_brief { 1 } else { (SAMPLES_IN_STEPS / record.steps().max(1)).clamp(2, 8) };
        let parts = for_step.max((length / (LONGEST_GAP * (record.end_time() - record.start_time()))).ceil() as usize);
        for part in 1..parts {
            let t = start.t + length * part as f64 / parts as f64;
            if self.last.t < t && t < end.t {
                self.probe.read_between(t, [&start, end], &mut within);
                self.emit(&within);
            }
        }
        // The record has only the state after a tick, and takes a time that is rounding before it for the tick's own.
        let before = end.t - (1e-9 * length).max(32.0 * f64::EPSILON * end.t.abs().max(record.start_time().abs()));
        if (ends_in_tick || held_changes) && !is_brief && before > self.last.t {
            self.probe.read_between(before, [&start, end], &mut opening);
            self.search_up_to(&opening);
            (opening.t, opening.rank) = (end.t, Rank::Tick);
            self.last.t = end.t;
        } else {
            opening.copy(end);
        }
        (self.instant, self.within) = ([opening, start], within);
    }

    fn emit(&mut self, sample: &Sample) {
        self.search_up_to(sample);
        (self.keep)(sample);
        self.last.copy(sample);
    }

    /// Keeps both sides of an unwatched jump between the last sample and this one.
    fn search_up_to(&mut self, next: &Sample) {
        let Some(column) = self.most_surprising(next).filter(|_| self.halvings >= HALVINGS) else { return };
        let [mut from, mut to, mut middle]: [Sample; 3] = Default::default();
        from.copy(&self.last);
        to.copy(next);
        let change = |a: &Sample, b: &Sample| (a.values[column] - b.values[column]).abs();
        // Halving shares a smooth change out between the halves, but leaves a jump whole in one.
        let least = 0.2 * change(&from, &to);
        for _ in 0..HALVINGS {
            self.halvings -= 1;
            self.probe.read_between(0.5 * (from.t + to.t), [&self.last, next], &mut middle);
            swap(if change(&from, &middle) > change(&middle, &to) { &mut to } else { &mut from }, &mut middle);
            if !(change(&from, &to) > least) {
                return;
            }
        }
        (from.t, from.rank, to.rank) = (to.t, Rank::Tick, Rank::Tick);
        (self.keep)(&from);
        (self.keep)(&to);
    }

    /// Of the unwatched values that change far faster than they did, and by enough to see, the one that changes most.
    fn most_surprising(&mut self, next: &Sample) -> Option<usize> {
        let (gap, mut most) = (next.t - self.last.t, (0.0, None));
        if self.last.values.is_empty() || gap <= 0.0 {
            return None;
        }
        for (&column, course) in self.probe.unwatched.iter().zip(&mut self.courses) {
            let [old, new] = [self.last.values[column], next.values[column]];
            if old == new {
                course.rate = 0.0;
                continue;
            }
            (course.least, course.greatest) = (course.least.min(old).min(new), course.greatest.max(old).max(new));
            let (change, range) = ((new - old).abs(), course.greatest - course.least);
            if change > 3.0 * course.rate * gap + 1e-3 * range + 1e-9 * new.abs() && change / range > most.0 {
                most = (change / range, Some(column));
            }
            course.rate = change / gap;
        }
        most.1
    }
}

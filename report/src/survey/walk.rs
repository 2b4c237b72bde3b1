//! Chooses the moments at which a run is sampled: several in each step, evenly in a long one, and both sides of each jump.

use super::probe::{Probe, Sample};
use super::rows::Rank;
use super::unwatched::{GOLDEN, Unwatched};
use routh::__private::erased::{Checkpoint, Record};
use std::mem::{swap, take};

/// No two samples are further apart than this share of the run.
const LONGEST_GAP: f64 = 1.0 / 2000.0;

/// A step has from 2 to 8 samples, so that all the steps together have about this many if they can.
const SAMPLES_IN_STEPS: usize = 4000;

/// A time between the ticks of a cruise is read by sailing its leg again, so only about this many of those are.
const SAMPLES_IN_CRUISES: usize = 10_000;

/// Gives `keep` the samples in order of time. The last is a landmark.
pub fn walk(record: &Record, mut probe: Probe<'_>, keep: &mut dyn FnMut(&Sample)) {
    let mut walker = Walker {
        record,
        unwatched: Unwatched::new(&mut probe, [record.start_time(), record.end_time()]),
        probe,
        keep,
        phase: 0.0,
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

struct Walker<'a> {
    record: &'a Record,
    probe: Probe<'a>,
    keep: &'a mut dyn FnMut(&Sample),
    unwatched: Unwatched,
    /// Goes round from 0 to 1, in step with nothing.
    phase: f64,
    /// How the latest checkpoint's instant began, and how it stands. Unless the first has a rank, they are the same.
    instant: [Sample; 2],
    /// All that does not move, as it stands.
    held: Vec<f64>,
    next: Sample,
    within: Sample,
    /// The latest that was kept.
    last: Sample,
}

impl Walker<'_> {
    fn reach(&mut self, checkpoint: &Checkpoint<'_>) {
        let mut next = take(&mut self.next);
        self.probe.read(checkpoint, None, &mut next);
        if self.instant[1].values.is_empty() {
            self.instant[0].copy(&next);
        } else if next.t > self.instant[1].t {
            self.leave_instant();
            self.cross_step(&next, checkpoint.is_cruising);
            self.open_instant(checkpoint, &next);
        } else if checkpoint.event.is_some_and(|event| event.1) {
            self.instant[0].rank = Rank::Event;
        } else if next.values != self.instant[1].values {
            self.instant[0].rank = self.instant[0].rank.max(Rank::Tick);
        }
        swap(&mut self.instant[1], &mut next);
        self.next = next;
        checkpoint.values[self.record.table().moving..].clone_into(&mut self.held);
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

    fn turn_phase(&mut self) -> f64 {
        self.phase = (self.phase + GOLDEN).fract();
        self.phase
    }

    /// Samples the inside of the step from the instant that was left.
    fn cross_step(&mut self, end: &Sample, is_cruising: bool) {
        let (record, start, mut within) = (self.record, take(&mut self.instant[1]), take(&mut self.within));
        let is_passed_over = is_cruising && self.turn_phase() * record.steps() as f64 > SAMPLES_IN_CRUISES as f64;
        let parts = if is_passed_over { 1 } else { (SAMPLES_IN_STEPS / record.steps().max(1)).clamp(2, 8) };
        let longest = ((end.t - start.t) / parts as f64).min(LONGEST_GAP * (record.end_time() - record.start_time()));
        loop {
            let left = end.t - self.last.t;
            let parts = (left / self.unwatched.gap(&mut self.probe, [&self.last, end], longest) - 1e-6).ceil();
            // What is too fast to follow must fill its range, and not pass for a slow wave.
            let stretch = if self.unwatched.is_blurred { 0.5 + self.turn_phase().powi(2) } else { 1.0 };
            let t = self.last.t + stretch * left / parts;
            if !(parts > 1.0 && self.last.t < t && t < end.t) {
                break;
            }
            self.probe.read_between(t, [&start, end], &mut within);
            self.emit(&within);
        }
        (self.instant[1], self.within) = (start, within);
    }

    /// The record has only the state after a tick or the step of an input, so the one before it is worked out.
    fn open_instant(&mut self, checkpoint: &Checkpoint<'_>, end: &Sample) {
        let (table, mut opening) = (self.record.table(), take(&mut self.instant[0]));
        let variables = &checkpoint.values[table.moving..table.variables.len()];
        // A time that is only rounding before a tick is taken for the tick's own.
        let rounding = 32.0 * f64::EPSILON * end.t.abs().max(self.record.start_time().abs());
        let before = end.t - (1e-9 * (end.t - self.instant[1].t)).max(rounding);
        let may_jump = (checkpoint.follows_tick || !self.held.starts_with(variables)) && before > self.last.t;
        if !may_jump {
            opening.copy(end);
        } else {
            match checkpoint.is_cruising {
                true => self.probe.read(checkpoint, Some(&self.held), &mut opening),
                false => self.probe.read_between(before, [&self.instant[1], end], &mut opening),
            }
            opening.t = before;
            self.keep_any_jump_before(&opening);
            (opening.t, opening.rank, self.last.t) = (end.t, Rank::Tick, end.t);
        }
        self.instant[0] = opening;
    }

    fn emit(&mut self, sample: &Sample) {
        self.keep_any_jump_before(sample);
        (self.keep)(sample);
        self.last.copy(sample);
    }

    fn keep_any_jump_before(&mut self, next: &Sample) {
        self.unwatched.jump(&mut self.probe, [&self.last, next]).iter().flatten().for_each(|side| (self.keep)(side));
    }
}

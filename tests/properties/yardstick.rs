//! How far two runs of one case may differ.
//!
//! A motion magnifies small errors, some without bound. So the case is also run with its numbers nudged, and another run may
//! differ by a fixed multiple of what the nudges did. Once they have done much, nothing more is compared.

use crate::case::Case;
use crate::seeds::{Verdict, seeds};
use crate::subjects::Subject;
use crate::trace::{SPANS, Sample, Trace, elapsed};

/// Ten times the default tolerance: that is the error of one step, and a run has many.
pub const NUDGE: f64 = 1e-9;

/// What one nudge does depends on its direction by about this factor.
const SLACK: f64 = 30.0;

/// The most that runs are ever allowed to differ by.
const WIDEST: f64 = 1e-3;

/// Bounces and chatter that die out are cut short by the tolerance, so the last of them differ from run to run, and a graze may
/// or may not count. An event counts as one of those if it has another this near that is not at its own instant.
const CROWDED: f64 = 2e-3;

pub struct Yardstick<'a> {
    pub case: Case,
    pub trace: Trace,
    subject: &'a Subject,
    nudge: f64,
    nudged: Box<dyn Fn(f64) -> Case + 'a>,
}

impl<'a> Yardstick<'a> {
    pub fn new(subject: &'a Subject, seed: u64) -> Self {
        Self::with(subject, NUDGE, move |nudge| subject.case(seed, nudge))
    }

    /// For runs whose errors are of the size of `nudge`.
    pub fn with(subject: &'a Subject, nudge: f64, nudged: impl Fn(f64) -> Case + 'a) -> Self {
        let case = nudged(0.0);
        Self { trace: (subject.run)(&case), case, subject, nudge, nudged: Box::new(nudged) }
    }

    /// Whether the other run has the same states, ledger and events.
    pub fn compare(&self, other: &Trace) -> Verdict {
        // Most runs agree as if the nudges did nothing, which saves making those.
        let verdict =
            self.within(other, &[SLACK * self.nudge; SPANS + 1]).or_else(|_| self.within(other, &self.allowed()));
        if verdict.is_err() && seeds(0).count() == 1 {
            println!("the case: {:?}\nthe plain run:\n{}this run:\n{other}", self.case.values, self.trace);
        }
        verdict
    }

    /// The difference that is allowed up to each sample, for as long as the motion is steady.
    fn allowed(&self) -> Vec<f64> {
        let others = [self.nudge, -self.nudge].map(|nudge| (self.subject.run)(&(self.nudged)(nudge)));
        let (mut allowed, mut drift) = (Vec::new(), self.nudge);
        for (k, sample) in self.trace.samples.iter().enumerate() {
            for other in others.iter().filter(|_| !is_near_event(&self.trace, elapsed(&self.case, k))) {
                let gap = other.samples.get(k).and_then(|other| widest_gap(sample, other));
                drift = gap.map_or(WIDEST, |gap| gap.0).max(drift);
            }
            allowed.extend((SLACK * drift <= WIDEST).then_some(SLACK * drift));
        }
        allowed
    }

    fn within(&self, other: &Trace, allowed: &[f64]) -> Verdict {
        for (which, trace) in [("the plain", &self.trace), ("this", other)] {
            trace.failure.iter().try_for_each(|failure| Err(format!("{which} run fails: {failure}")))?;
        }
        assert!(widest_gap(&self.trace.samples[SPANS], &other.samples[SPANS]).is_some(), "the runs share no name");
        for (k, &allowed) in allowed.iter().enumerate() {
            let (t, expected, found) = (elapsed(&self.case, k), &self.trace.samples[k], &other.samples[k]);
            if let Some((gap, name)) = widest_gap(expected, found)
                && !(gap <= allowed || is_near_event(&self.trace, t))
            {
                let (found, expected) = (found[name], expected[name]);
                return Err(format!(
                    "at {t:.3}, {name} is {found} for {expected}: off by {gap:.1e}, over {allowed:.1e}"
                ));
            }
        }
        self.find_events(&self.trace, other, allowed).map_err(|event| format!("it lacks the {event}"))?;
        self.find_events(other, &self.trace, allowed).map_err(|event| format!("it adds the {event}"))?;
        Ok(allowed.len() as f64 / (SPANS + 1) as f64)
    }

    /// Looks in `other` for each event of `trace`.
    fn find_events(&self, trace: &Trace, other: &Trace, allowed: &[f64]) -> Result<(), String> {
        for (t, name) in &trace.events {
            let next_sample = (t / self.case.duration * SPANS as f64) as usize + 1;
            let Some(&allowed) = allowed.get(next_sample) else { break };
            let misses = other.events.iter().filter(|own| own.1 == *name).map(|own| (own.0 - t).abs());
            let miss = misses.fold(f64::INFINITY, f64::min);
            let is_crowded = |trace: &Trace| trace.events.iter().any(|own| own.0 != *t && (own.0 - t).abs() < CROWDED);
            // A switch that an event brings into use on its very surface may start on either side.
            let is_incidental = || {
                let is_its_event = |own: &(f64, String)| own.1.starts_with("event") && (own.0 - t).abs() <= allowed;
                name.starts_with("switch") && trace.events.iter().any(is_its_event)
            };
            if !(miss <= allowed || is_crowded(trace) || (miss <= CROWDED && is_crowded(other)) || is_incidental()) {
                return Err(format!("{name} at {t}: the nearest is {miss:.1e} away, over {allowed:.1e}"));
            }
        }
        Ok(())
    }
}

/// Whether a jump could come before this time in one run and after it in another. None comes before the start.
fn is_near_event(trace: &Trace, t: f64) -> bool {
    t > 0.0 && trace.events.iter().any(|event| (event.0 - t).abs() < CROWDED)
}

/// Among the names that both have.
fn widest_gap<'a>(a: &'a Sample, b: &Sample) -> Option<(f64, &'a str)> {
    let gaps = a.iter().filter_map(|(name, a)| Some((((a - b.get(name)?) / (1.0 + a.abs())).abs(), name.as_str())));
    gaps.max_by(|a, b| a.0.total_cmp(&b.0))
}

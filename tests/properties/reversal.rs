//! An elastic run retraces itself when its velocities are reversed.

use crate::case::{Case, PURE};
use crate::seeds::check;
use crate::subjects::{SUBJECTS, Subject};
use crate::trace::Trace;
use crate::yardstick::{NUDGE, Yardstick};

fn elastic(subject: &Subject, seed: u64, nudge: f64) -> Case {
    let mut case = subject.case(seed, nudge);
    subject.elastic.unwrap().iter().for_each(|&(name, value)| case.set(name, value, PURE));
    case.duration /= 2.0;
    case
}

/// The variables of a run as a film of it shows them when it is played backwards.
fn backwards(case: &Case, trace: &Trace) -> Trace {
    let is_variable = |name: &str| trace.samples[0].contains_key(&format!("der({name})"));
    let samples = trace.samples.iter().rev().map(|sample| {
        let positions = sample.iter().filter(|(name, _)| is_variable(name)).map(|(name, &value)| (name.clone(), value));
        let velocities = sample.iter().filter(|(name, _)| name.starts_with("der("));
        positions.chain(velocities.map(|(name, value)| (name.clone(), -value))).collect()
    });
    let events = trace
        .events
        .iter()
        .rev()
        .filter(|event| !event.1.starts_with("switch"))
        .map(|(t, name)| (case.duration - t, name.clone()));
    Trace { samples: samples.collect(), events: events.collect(), failure: trace.failure.clone() }
}

#[test]
fn reversed_velocities_retrace_the_motion() {
    check(SUBJECTS.iter().filter(|subject| subject.elastic.is_some()), 8, |subject, seed| {
        let case = elastic(subject, seed, 0.0);
        let there = (subject.run)(&case);
        if let Some(failure) = there.failure {
            return Err(failure);
        }
        let impacts: Vec<_> = there.events.iter().filter(|event| event.1.starts_with("impact")).collect();
        if impacts.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Ok(0.0);
        }
        let film = backwards(&case, &there);
        let mut back = Yardstick::with(subject, NUDGE, |nudge| {
            let mut case = case.clone();
            for (k, (name, value)) in film.samples[0].iter().enumerate() {
                // A start must meet the constraints, and a change of the speed alone does.
                let share = if subject.is_constrained { f64::from(name.starts_with("der(")) } else { (k as f64).cos() };
                case.set(name, value * (1.0 + nudge * share), PURE);
            }
            case
        });
        // A switch on a velocity is not where it was.
        back.trace.events.retain(|event| !event.1.starts_with("switch"));
        back.compare(&film)
    });
}

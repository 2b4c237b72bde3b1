//! A live run that is advanced in pieces equals the whole, and so do its clones.

use crate::case::{Case, dice};
use crate::seeds::check;
use crate::subjects::SUBJECTS;
use crate::trace::{SPANS, Trace, elapsed, time_of, watched};
use crate::yardstick::Yardstick;
use rand::RngExt;
use routh::{Error, Model};

/// Halts at each of the `cuts` and of the samples. At the halt numbered `handover`, a clone takes over.
pub fn in_pieces<M: Model>(case: &Case, cuts: &[f64], handover: usize) -> Trace {
    let samples = (0..=SPANS).map(|k| (elapsed(case, k), true));
    let mut halts: Vec<_> = cuts.iter().map(|&t| (t.min(case.duration), false)).chain(samples).collect();
    halts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut trace = Trace::default();
    let mut advance = || -> Result<(), Error> {
        let mut live = case.simulation::<M>().live()?;
        for (index, &(t, is_sample)) in halts.iter().enumerate() {
            if index == handover {
                live = live.clone();
            }
            let duration = case.time(t) - time_of::<M>(&live.state());
            trace.add_events(case, &live.advance(duration.max(0.0))?);
            trace.samples.extend(is_sample.then(|| watched::<M>(case, &live.state())));
        }
        Ok(())
    };
    trace.failure = advance().err().map(|error| error.to_string());
    trace
}

#[test]
fn pieces_make_the_whole() {
    check(&SUBJECTS, 4, |subject, seed| {
        let (yardstick, mut dice) = (Yardstick::new(subject, seed), dice(seed));
        let Yardstick { case, trace: whole, .. } = &yardstick;
        let mut cuts: Vec<f64> = (0..dice.random_range(0..40)).map(|_| dice.random_range(0.0..case.duration)).collect();
        // The hardest places are on an event, and a hair to either side.
        for event in whole.events.iter().take(30) {
            let hair = 10f64.powi(dice.random_range(-16..-5));
            cuts.extend(
                [-hair, 0.0, hair].map(|offset| event.0 + offset).into_iter().filter(|_| dice.random_bool(0.3)),
            );
        }
        let pieces = (subject.in_pieces)(case, &cuts, usize::MAX);
        let handover = dice.random_range(0..cuts.len() + SPANS);
        if (subject.in_pieces)(case, &cuts, handover) != pieces {
            return Err(format!("a clone that is made after {handover} pieces goes another way"));
        }
        yardstick.compare(&pieces)
    });
}

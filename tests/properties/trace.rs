//! What a run did, with its model's type and its units taken away.

use crate::case::{Case, ENERGY, TIME};
use routh::__private::Slot;
use routh::__private::erased::Reader;
use routh::{Event, EventKind, Failure, Model, Run};
use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// A run is sampled at the ends of this many equal spans, which is prime so that few of them are ticks.
pub const SPANS: usize = 23;

/// Numbers by name.
pub type Sample = BTreeMap<String, f64>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The watched variables and outputs, up to any failure. The last sample has the ledger too.
    pub samples: Vec<Sample>,
    /// The time since the start, and the kind and name.
    pub events: Vec<(f64, String)>,
    pub failure: Option<String>,
}

/// The time from the start to a sample.
pub fn elapsed(case: &Case, sample: usize) -> f64 {
    case.duration * (sample as f64 / SPANS as f64)
}

pub fn run<M: Model>(case: &Case) -> Trace {
    Trace::of(case, case.simulation::<M>().run(case.time(case.duration)))
}

impl Trace {
    /// A run without its path gives empty samples but for the last.
    pub fn of<M: Model>(case: &Case, result: Result<Run<M>, Failure<M>>) -> Self {
        let run = result.as_ref().unwrap_or_else(|failure| failure.run());
        let mut trace = Self { failure: result.as_ref().err().map(Failure::to_string), ..Self::default() };
        trace.add_events(case, run.events());
        let mut reader = Reader::new(run.record());
        for t in (0..=SPANS).map(|k| case.time(elapsed(case, k))).take_while(|&t| t <= time_of::<M>(&run.end())) {
            let mut sample = run.at(t).map(|state| watched::<M>(case, &state)).unwrap_or_default();
            if reader.seek(t).is_ok() {
                sample.extend(named(case, M::TABLE.outputs, reader.outputs()));
            }
            trace.samples.push(sample);
        }
        if let (None, Some(last)) = (&trace.failure, trace.samples.last_mut()) {
            let ledger = run.energy();
            let lines = [
                ("the gain of energy", ledger.last - ledger.initial),
                ("the work", ledger.work),
                ("the losses", ledger.dissipated + ledger.impact_loss),
                ("the switched energy", ledger.switched),
            ];
            last.extend(lines.map(|(name, energy)| (name.into(), energy / case.unit(ENERGY))));
        }
        trace
    }

    pub fn add_events<M: Model>(&mut self, case: &Case, events: &[Event<M>]) {
        self.events.extend(events.iter().map(|event| {
            // A pair of shapes is named in the order declared.
            let mut names: Vec<_> = event.name().split(|c| c == '/' && event.kind != EventKind::Switch).collect();
            names.sort_unstable();
            (event.time / case.unit(TIME) - case.epoch, format!("{} `{}`", event.kind, names.join("/")))
        }));
    }
}

impl Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.iter().try_for_each(|(t, name)| writeln!(f, "  {t:.15} {name}"))
    }
}

pub fn watched<M: Model>(case: &Case, state: &M::State) -> Sample {
    let mut variables = vec![0.0; M::TABLE.variables.len()];
    M::write_state(state, &mut variables);
    named(case, M::TABLE.variables, &variables)
}

pub fn time_of<M: Model>(state: &M::State) -> f64 {
    M::write_state(state, &mut vec![0.0; M::TABLE.variables.len()])
}

fn named(case: &Case, slots: &[Slot], values: &[f64]) -> Sample {
    let plain = |(slot, value): (&Slot, &f64)| Some((slot.name.into(), value / case.unit(case.dimension(slot.name)?)));
    slots.iter().zip(values).filter_map(plain).collect()
}

//! Every integrator and every way to dispatch a run gives the same motion.

use crate::case::Case;
use crate::seeds::{check, chosen, seeds};
use crate::subjects::SUBJECTS;
use crate::trace::{SPANS, Sample, Trace};
use crate::yardstick::Yardstick;
use routh::{Ensemble, Method, Model};
use std::collections::HashMap;
use std::process::Command;

#[derive(Clone, Copy, Debug)]
pub enum Path {
    By(Method),
    Unrecorded,
    /// A run that carries derivatives takes each tick and each bounce in the driver, with no cruise or volley.
    Differentiated,
}

pub fn along<M: Model>(case: &Case, path: Path) -> Trace {
    let simulation = case.simulation::<M>();
    let simulation = match path {
        Path::By(method) => simulation.method(method),
        Path::Unrecorded => simulation.without_path(),
        Path::Differentiated => simulation.sensitivity(&[&case.values[0].0]),
    };
    Trace::of(case, simulation.run(case.time(case.duration)))
}

/// The cases as one ensemble.
pub fn together<M: Model>(cases: &[Case], threads: usize) -> Vec<Trace> {
    let ensemble = Ensemble::new(cases.iter().map(Case::simulation::<M>)).threads(threads);
    ensemble.run(cases[0].duration, |result| result).zip(cases).map(|(result, case)| Trace::of(case, result)).collect()
}

#[test]
fn every_method_gives_the_same_motion() {
    check(&SUBJECTS, 2, |subject, seed| {
        let yardstick = Yardstick::new(subject, seed);
        let methods = [Method::RungeKutta, Method::Taylor, Method::Implicit].map(Path::By);
        methods.into_iter().chain([Path::Differentiated]).try_fold(0.0, |_, path| {
            yardstick.compare(&(subject.along)(&yardstick.case, path)).map_err(|fault| format!("{path:?}: {fault}"))
        })
    });
}

#[test]
fn fixed_steps_converge_to_the_same_motion() {
    check(SUBJECTS.iter().filter(|subject| !subject.is_constrained), 2, |subject, seed| {
        let yardstick = Yardstick::with(subject, 1e-8, |nudge| subject.case(seed, nudge));
        let by = |step| yardstick.compare(&(subject.along)(&yardstick.case, Path::By(Method::Symplectic { step })));
        // The step sets the error, which falls slowly where a force is not smooth, as at the hopper's landing.
        by(4e-3).or_else(|_| by(1e-3)).or_else(|_| by(1e-4))
    });
}

#[test]
fn a_run_without_its_path_has_the_same_bits() {
    check(&SUBJECTS, 2, |subject, seed| {
        let case = subject.case(seed, 0.0);
        let [kept, bare] = [(subject.run)(&case), (subject.along)(&case, Path::Unrecorded)];
        let ends = [&kept, &bare].map(|trace| (trace.samples.get(SPANS), &trace.events, &trace.failure));
        if ends[0] == ends[1] { Ok(1.0) } else { Err(format!("it ends with {:?} for {:?}", ends[1].0, ends[0].0)) }
    });
}

#[test]
fn lanes_and_threads_give_the_bits_of_a_run_alone() {
    // One more than the widest vector holds.
    const CASES: u64 = 9;
    check(&SUBJECTS, 1, |subject, seed| {
        let cases: Vec<_> = (0..CASES).map(|k| subject.case(CASES * seed + k, 0.0)).collect();
        let alone: Vec<_> = cases.iter().map(subject.run).collect();
        for threads in [1, 3] {
            let together = (subject.together)(&cases, threads);
            if let Some(k) = (0..cases.len()).find(|&k| together.get(k) != Some(&alone[k])) {
                return Err(format!("on {threads} threads, case {k} differs"));
            }
        }
        Ok(1.0)
    });
}

/// The instructions are chosen once in a process, so this test starts itself again for each, and reads what it prints.
#[test]
fn every_instruction_set_gives_the_same_motion() {
    const SEEDS: u64 = 1;
    const PRINTS: &str = "ROUTH_PRINTS_TRACES";
    type Line = (String, u64, Vec<Sample>, Vec<(f64, String)>, Option<String>);

    if std::env::var_os(PRINTS).is_some() {
        for subject in chosen(&SUBJECTS) {
            let cases: Vec<_> = seeds(SEEDS).map(|seed| subject.case(seed, 0.0)).collect();
            for (case, trace) in cases.iter().zip((subject.together)(&cases, 1)) {
                assert!(trace == (subject.run)(case), "seed {} of {} differs in its lane", case.seed, subject.name);
                let line: Line = (subject.name.into(), case.seed, trace.samples, trace.events, trace.failure);
                println!("\n{}", serde_json::to_string(&line).unwrap());
            }
        }
        return;
    }
    let printed = ["portable", "avx2", "avx512"].map(|cpu| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["every_instruction_set", "--nocapture"]).env(PRINTS, "1").env("ROUTH_CPU", cpu);
        let output = command.output().unwrap();
        assert!(output.status.success(), "on {cpu}: {}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        let lines = text.lines().filter_map(|line| serde_json::from_str::<Line>(line).ok());
        let traces =
            lines.map(|(name, seed, samples, events, failure)| ((name, seed), Trace { samples, events, failure }));
        (cpu, traces.collect::<HashMap<_, _>>())
    });
    check(&SUBJECTS, SEEDS, |subject, seed| {
        let yardstick = Yardstick::new(subject, seed);
        printed.iter().try_fold(0.0, |_, (cpu, traces)| {
            yardstick.compare(&traces[&(subject.name.into(), seed)]).map_err(|fault| format!("on {cpu}, {fault}"))
        })
    });
}

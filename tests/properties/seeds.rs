//! Tries a property on each subject and seed.

use crate::subjects::Subject;
use std::ops::Range;

/// The share of a case that was steady enough to compare, or how it broke the property.
pub type Verdict = Result<f64, String>;

/// A property that compared less than this share of its cases has shown too little.
const LEAST_SHARE: f64 = 0.7;

/// Those of `ROUTH_SEEDS`, or else so many.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = std::env::var("ROUTH_SEEDS") else { return 0..usual };
    let (from, to) = text.split_once("..").unwrap_or(("0", &text));
    let number = |text: &str| text.parse().expect("ROUTH_SEEDS is a count, or a range such as 17..18");
    number(from)..number(to)
}

/// The subject of `ROUTH_SUBJECT`, or else all.
pub fn chosen<'a>(subjects: impl IntoIterator<Item = &'a Subject>) -> impl Iterator<Item = &'a Subject> {
    let name = std::env::var("ROUTH_SUBJECT").ok();
    subjects.into_iter().filter(move |subject| name.as_ref().is_none_or(|name| name == subject.name))
}

#[track_caller]
pub fn check<'a>(
    subjects: impl IntoIterator<Item = &'a Subject>,
    usual_seeds: u64,
    mut property: impl FnMut(&Subject, u64) -> Verdict,
) {
    let (mut faults, mut cases, mut compared) = (Vec::new(), 0.0, 0.0);
    for subject in chosen(subjects) {
        for seed in seeds(usual_seeds) {
            cases += 1.0;
            match property(subject, seed) {
                Ok(share) => compared += share,
                Err(fault) => {
                    faults.push(format!("ROUTH_SUBJECT={} ROUTH_SEEDS={seed}..{}: {fault}", subject.name, seed + 1))
                }
            }
        }
    }
    println!("compared {compared:.1} of {cases} cases");
    assert!(faults.is_empty(), "{} of {cases} cases fail:\n{}", faults.len(), faults.join("\n"));
    assert!(compared >= LEAST_SHARE * cases, "only {compared:.1} of {cases} cases were steady enough to compare");
}

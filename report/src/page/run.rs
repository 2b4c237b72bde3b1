//! The data of a run's page.

use super::{Page, exactly, roughly, scene};
use crate::picture::Impacts;
use crate::subject::Subject;
use crate::survey::Lane;
use crate::{channels, mathml};
use routh::__private::Slot;
use routh::__private::erased::{Entry, Recipe, Rounded, method_name};
use routh::Ledger;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A longer list of events is cut to this many at its start, and this many at its end.
const FIRST_EVENTS: usize = 12_000;
const LAST_EVENTS: usize = 2000;

/// Each takes a row of the timeline.
const MOST_LANES: usize = 300;

pub fn of_run(subject: &Subject<'_>) -> Page {
    let (record, table, survey) = (subject.record, subject.record.table(), subject.survey());
    let channel = |(index, slot): (usize, &Slot)| {
        let mut channel = json!({"name": slot.name, "values": roughly(&survey.rows.columns[index])});
        if let words @ [_, ..] = &channels::words(slot)[..] {
            channel["words"] = json!(words);
        }
        if let peaks @ [_, ..] = &survey.peaks[index][..] {
            let values: Vec<f64> = peaks.iter().map(|peak| peak[1]).collect();
            channel["peaks"] = json!({"times": exactly(peaks.iter().map(|peak| peak[0])), "values": roughly(&values)});
        }
        channel
    };
    let run = json!({
        "span": subject.span(),
        "speed": subject.speed(),
        "failed": subject.failure.is_some(),
        "times": exactly(survey.rows.times.iter().copied()),
        "isThinned": survey.rows.is_thinned(),
        "channels": channels::all(table).enumerate().map(channel).collect::<Value>(),
        "coordinates": table.coordinates,
        "firstEnergy": channels::first_energy(table),
        "chosen": subject.chosen(),
        "lanes": survey.lanes.iter().take(MOST_LANES).map(lane).collect::<Value>(),
        "allLanes": survey.lanes.len(),
        "events": events(subject),
        "scene": scene::describe(subject),
        "ledger": channels::first_energy(table).map(|_| Ledger::of(record).to_string()),
        "params": rows(table.params, &subject.recipe.params),
        "start": rows(table.variables, &subject.recipe.variables),
        "settings": settings(subject),
    });
    Page {
        title: subject.title.into(),
        description: table.summary(),
        alarms: subject.failure.into_iter().map(String::from).collect(),
        parts: [("run".into(), run)].into_iter().collect(),
        equations: mathml::equations(&subject.equations),
    }
}

fn lane(Lane { name, words, changes }: &Lane) -> Value {
    let values: Vec<f64> = changes.iter().map(|change| change.1.map_or(f64::NAN, |word| word as f64)).collect();
    json!({"name": name, "words": words, "times": exactly(changes.iter().map(|change| change.0)), "values": roughly(&values)})
}

fn events(subject: &Subject<'_>) -> Value {
    let (record, all) = (subject.record, subject.record.entries());
    let (first, rest) = all.split_at(FIRST_EVENTS.min(all.len()));
    let listed: Vec<&Entry> = first.iter().chain(&rest[rest.len().saturating_sub(LAST_EVENTS)..]).collect();
    let (mut known, mut labels) = (BTreeMap::new(), Vec::new());
    let label = |entry: &&Entry| {
        *known.entry((entry.source, entry.kind as u8)).or_insert_with(|| {
            labels.push(json!({"name": record.name(entry), "kind": entry.kind.to_string()}));
            (labels.len() - 1) as f64
        })
    };
    let label_of: Vec<f64> = listed.iter().map(label).collect();
    let cast = &subject.survey().cast;
    let mut impacts = Impacts::new(record, cast);
    let places: Vec<[f64; 3]> = listed.iter().map(|entry| impacts.locate(entry).unwrap_or([f64::NAN; 3])).collect();
    json!({
        "times": exactly(listed.iter().map(|entry| entry.time)),
        "labels": labels,
        "labelOf": roughly(&label_of),
        "places": ([0, 1, 2].map(|axis| roughly(&places.iter().map(|place| place[axis]).collect::<Vec<_>>()))),
        "first": first.len(),
        "count": all.len(),
    })
}

fn rows(slots: &[Slot], values: &[f64]) -> Value {
    slots.iter().zip(values).map(|(slot, &value)| json!([slot.name, slot.show(value)])).collect()
}

fn settings(subject: &Subject<'_>) -> Value {
    let (record, Recipe { t, until, settings, .. }) = (subject.record, subject.recipe);
    let rows = [
        ("start", Some(Rounded(*t).to_string())),
        ("until", Some(Rounded(*until).to_string())),
        ("stopped by", record.stopped().map(|entry| record.name(&record.entries()[entry]).into())),
        ("steps", Some(record.steps().to_string())),
        ("method", Some(method_name(settings.method))),
        ("tolerance", Some(Rounded(settings.tolerance).to_string())),
        ("seed", Some(settings.seed.to_string())),
    ];
    rows.into_iter().filter_map(|(name, value)| Some(json!([name, value?]))).collect()
}

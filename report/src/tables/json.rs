//! A run as JSON. A number that is not finite is `null`.

use crate::subject::Subject;
use routh::__private::erased::{InputTable, Reader, Recipe, Record, method_name};
use routh::__private::{Slot, SlotKind};
use routh::Ledger;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

/// Of a saved run. It is that of a config too, since a saved run is one.
const VERSION: u32 = 1;

fn value(slot: &Slot, value: f64) -> Value {
    match slot.kind {
        SlotKind::Number => json!(value),
        SlotKind::Truth => json!(value > 0.5),
        SlotKind::Mode(_) => json!(slot.word(value)),
    }
}

fn named<'a>(slots: impl IntoIterator<Item = &'a Slot>, values: &[f64]) -> impl Iterator<Item = (String, Value)> {
    slots.into_iter().zip(values).map(|(slot, &own)| (slot.name.into(), value(slot, own)))
}

fn state<'a>(t: f64, slots: impl IntoIterator<Item = &'a Slot>, values: &[f64]) -> Value {
    Value::Object([("t".into(), json!(t))].into_iter().chain(named(slots, values)).collect())
}

/// An array is written item by item, since there may be millions.
fn write_array(out: &mut dyn Write, items: impl Iterator<Item = Value>) -> io::Result<()> {
    write!(out, "[")?;
    items.enumerate().try_for_each(|(index, item)| write!(out, "{}{item}", if index == 0 { "" } else { "," }))?;
    write!(out, "]")
}

/// What `run --json` prints: the end, the events and the ledger.
pub fn write_outcome(out: &mut dyn Write, record: &Record, failure: Option<&str>) -> io::Result<()> {
    write!(out, r#"{{"model":{},"#, json!(record.table().kebab_name))?;
    write_results(out, record, failure)?;
    writeln!(out, "}}")
}

fn write_results(out: &mut dyn Write, record: &Record, failure: Option<&str>) -> io::Result<()> {
    let end = state(record.end_time(), record.table().columns(), &Reader::new(record).row(record.end_time()));
    write!(out, r#""end":{end},"events":"#)?;
    let entries = record.entries().iter();
    write_array(
        out,
        entries.map(|own| json!({"t": own.time, "name": record.name(own), "kind": own.kind.to_string()})),
    )?;
    let Ledger { initial, last, work, dissipated, impact_loss, switched, residual, .. } = Ledger::of(record);
    let energy = json!({
        "initial": initial, "last": last, "work": work, "dissipated": dissipated,
        "impact_loss": impact_loss, "switched": switched, "residual": residual,
    });
    write!(out, r#","energy":{energy}"#)?;
    if let Some(entry) = record.stopped() {
        write!(out, r#","stopped":{}"#, json!(record.name(&record.entries()[entry])))?;
    }
    failure.map_or(Ok(()), |message| write!(out, r#","failure":{}"#, json!(message)))
}

/// A config that repeats the run, then its results, then its samples.
pub fn write_saved_run(subject: &Subject<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (record, columns) = (subject.record, subject.record.table().columns());
    write!(out, "{{")?;
    config(subject).iter().try_for_each(|(key, value)| writeln!(out, "{}:{value},", json!(key)))?;
    write_results(out, record, subject.failure)?;
    let names: Vec<&str> = ["t"].into_iter().chain(columns.clone().map(|slot| slot.name)).collect();
    write!(out, ",\n\"columns\":{},\n\"samples\":", json!(names))?;
    let row = |(t, values): (f64, Vec<f64>)| {
        [json!(t)].into_iter().chain(columns.clone().zip(values).map(|(slot, own)| value(slot, own))).collect()
    };
    write_array(out, subject.sampling.rows(record).map(row))?;
    writeln!(out, "}}")
}

fn config(subject: &Subject<'_>) -> Map<String, Value> {
    let (table, Recipe { params, t, variables, until, settings, controllers }) =
        (subject.record.table(), subject.recipe);
    let course = |own: &InputTable| {
        let slot = &table.variables[table.input_named(&own.name)?.variable];
        Some((own.name.clone(), own.rows.iter().map(|&(t, own)| json!([t, value(slot, own)])).collect()))
    };
    let keys = [
        ("format", Some(json!("routh-run"))),
        ("version", Some(json!(VERSION))),
        ("routh", Some(json!(env!("CARGO_PKG_VERSION")))),
        ("model", Some(json!(table.kebab_name))),
        ("scenario", (!subject.scenario.is_empty()).then(|| json!(subject.scenario))),
        ("params", Some(Value::Object(named(table.params, params).collect()))),
        ("start", Some(state(*t, table.variables, variables))),
        ("inputs", Some(Value::Object(settings.tables.iter().filter_map(course).collect()))),
        ("controllers", Some(json!(controllers))),
        ("seed", Some(seed(settings.seed))),
        ("until", Some(json!(until))),
        ("every", Some(json!(subject.sampling.interval))),
        ("tolerance", Some(json!(settings.tolerance))),
        ("method", Some(json!(method_name(settings.method)))),
        ("stop_at", (!settings.stop_at.is_empty()).then(|| json!(settings.stop_at))),
        ("max_steps", settings.max_steps.map(|limit| json!(limit))),
        ("max_events", settings.max_events.map(|limit| json!(limit))),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

/// Many readers would round one beyond 2⁵³, so that is text.
fn seed(seed: u64) -> Value {
    if seed >> f64::MANTISSA_DIGITS == 0 { json!(seed) } else { json!(seed.to_string()) }
}

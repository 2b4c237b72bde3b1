//! A run for another program to read.

use crate::samples::{columns, read};
use crate::slots::word;
use routh::__private::SlotKind;
use routh::__private::erased::{Reader, Record};
use routh::Ledger;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

/// An output that is not finite is `null`. Events are written one by one, since there may be a million.
pub fn write(out: &mut dyn Write, model: &str, record: &Record, failure: Option<&str>) -> io::Result<()> {
    let values = columns(record).zip(read(&mut Reader::new(record), record.end_time()));
    let values = values.map(|(slot, value)| match slot.kind {
        SlotKind::Number => (slot.name.into(), json!(value)),
        SlotKind::Truth => (slot.name.into(), json!(value > 0.5)),
        SlotKind::Mode(_) => (slot.name.into(), json!(word(slot, value))),
    });
    let end: Map<String, Value> = [("t".into(), json!(record.end_time()))].into_iter().chain(values).collect();
    write!(out, r#"{{"model":{},"end":{},"events":["#, json!(model), Value::Object(end))?;
    for (index, entry) in record.entries().iter().enumerate() {
        let event = json!({"t": entry.time, "name": record.name(entry), "kind": entry.kind.to_string()});
        write!(out, "{}{event}", if index == 0 { "" } else { "," })?;
    }
    let Ledger { initial, last, work, dissipated, impact_loss, switched, residual, .. } = Ledger::of(record);
    let energy = json!({
        "initial": initial, "last": last, "work": work, "dissipated": dissipated,
        "impact_loss": impact_loss, "switched": switched, "residual": residual,
    });
    let failure = failure.map_or(String::new(), |message| format!(r#","failure":{}"#, json!(message)));
    let stopped =
        record.stopped().map(|entry| format!(r#","stopped":{}"#, json!(record.name(&record.entries()[entry]))));
    writeln!(out, r#"],"energy":{energy}{}{failure}}}"#, stopped.unwrap_or_default())
}

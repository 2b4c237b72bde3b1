//! What is printed for a person.

use crate::catalogue::Catalogue;
use crate::optimization::Optimization;
use routh::__private::erased::{Reader, Record, Rounded};
use routh::Ledger;
use routh_report::__private::Sampling;
use std::io::{self, Write};

/// A longer list of events is cut to this many at its start, and this many at its end.
const FIRST_EVENTS: usize = 16;
const LAST_EVENTS: usize = 4;

pub fn widest<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| name.chars().count()).max().unwrap_or(0)
}

pub fn list(out: &mut dyn Write, catalogue: &Catalogue) -> io::Result<()> {
    let plans = catalogue.entries.iter().flat_map(|entry| &entry.plans);
    let width = widest(catalogue.entries.iter().map(|entry| entry.name.as_str()))
        .max(2 + widest(plans.map(|plan| plan.name.as_str())));
    let mut line =
        |name: &str, description: &str| writeln!(out, "{}", format!("{name:width$}  {description}").trim_end());
    for entry in &catalogue.entries {
        line(&entry.name, &entry.kernels.table.summary())?;
        entry.plans.iter().try_for_each(|plan| line(&format!("  {}", plan.name), &plan.description))?;
    }
    let games: Vec<&str> =
        catalogue.entries.iter().filter(|entry| entry.game.is_some()).map(|entry| entry.name.as_str()).collect();
    if !games.is_empty() {
        writeln!(out, "\nGames for `play`: {}", games.join(", "))?;
    }
    problems(out, &catalogue.optimizations)
}

/// Each has its settings beneath it, with their defaults.
fn problems(out: &mut dyn Write, problems: &[Optimization]) -> io::Result<()> {
    if !problems.is_empty() {
        writeln!(out, "\nProblems for `optimize`:")?;
    }
    let width = widest(problems.iter().map(|problem| problem.name.as_str()));
    for Optimization { name, description, settings, .. } in problems {
        writeln!(out, "{}", format!("{name:width$}  {description}").trim_end())?;
        let settings: Vec<String> =
            settings.iter().map(|&(name, value)| format!("{name}={}", Rounded(value))).collect();
        if !settings.is_empty() {
            writeln!(out, "{:width$}  {}", "", settings.join(" "))?;
        }
    }
    Ok(())
}

pub fn run(out: &mut dyn Write, title: &str, record: &Record) -> io::Result<()> {
    let (start, end, steps) = (Rounded(record.start_time()), Rounded(record.end_time()), record.steps());
    let stop = record.stopped().map(|entry| format!(", stopped by {}", record.name(&record.entries()[entry])));
    writeln!(out, "{title}: t = {start} to {end}{}, steps: {steps}", stop.unwrap_or_default())?;
    events(out, record)?;
    end_state(out, record)?;
    // Only coordinates have an energy.
    if record.table().coordinates == 0 {
        return Ok(());
    }
    writeln!(out, "\nEnergy")?;
    Ledger::of(record).to_string().lines().try_for_each(|line| writeln!(out, "  {line}"))
}

fn events(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let entries = record.entries();
    writeln!(out, "\nEvents: {}", entries.len())?;
    let skipped = FIRST_EVENTS..entries.len().saturating_sub(LAST_EVENTS);
    for (index, entry) in entries.iter().enumerate() {
        if skipped.len() < 2 || !skipped.contains(&index) {
            writeln!(out, "  t = {:<16} {:<9} {}", Rounded(entry.time), entry.kind, record.name(entry))?;
        } else if index == skipped.start {
            writeln!(out, "  and {} more, which --json lists", skipped.len())?;
        }
    }
    Ok(())
}

/// Each coordinate has its velocity beside it.
fn end_state(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let values = Reader::new(record).row(record.end_time());
    let cells: Vec<(&str, String)> =
        record.table().columns().zip(values).map(|(slot, value)| (slot.name, slot.show(value))).collect();
    let n = record.table().coordinates;
    let (positions, velocities, others) = (&cells[..n], &cells[n..2 * n], &cells[2 * n..]);
    let width = widest(positions.iter().chain(others).map(|cell| cell.0));
    writeln!(out, "\nAt the end")?;
    for ((name, value), (rate_name, rate)) in positions.iter().zip(velocities) {
        writeln!(out, "  {name:width$} = {value:<18} {rate_name:0$} = {rate}", width + "der()".len())?;
    }
    others.iter().try_for_each(|(name, value)| writeln!(out, "  {name:width$} = {value}"))
}

pub fn samples(out: &mut dyn Write, sampling: Sampling, record: &Record) -> io::Result<()> {
    let columns = || record.table().columns();
    let width = widest(columns().map(|slot| slot.name)).max(16);
    write!(out, "\n{:>16}", "t")?;
    columns().try_for_each(|slot| write!(out, " {:>width$}", slot.name))?;
    for (t, values) in sampling.rows(record) {
        write!(out, "\n{:>16}", Rounded(t))?;
        columns().zip(values).try_for_each(|(slot, value)| write!(out, " {:>width$}", slot.show(value)))?;
    }
    writeln!(out)
}

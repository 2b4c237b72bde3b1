//! The command `optimize`.

use crate::arguments::{self, Setting};
use crate::catalogue::unknown;
use crate::exit::{Trouble, conclude, print};
use crate::optimization::{Changes, Optimization};
use crate::summary::widest;
use crate::{sheet, slots};
use clap::ArgMatches;
use routh::__private::erased::Rounded;
use routh_optimize::{Solution, Status};
use serde_json::{Map, Value, json};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

pub fn optimize(problem: &Optimization, arguments: &ArgMatches) -> Result<(), Trouble> {
    let changes = changes(problem, arguments).map_err(Trouble::Input)?;
    let files: Vec<&PathBuf> = arguments.get_many("out").into_iter().flatten().collect();
    files.iter().try_for_each(|file| sheet::check_destination(file))?;

    let solution = (problem.solve)(&changes).map_err(|refusal| Trouble::Input(refusal.to_string()))?;
    let complaint = complaint(&problem.name, &solution);
    let written: Vec<_> =
        files.iter().map(|path| sheet::replace(path, |file| write_iterates(file, &solution))).collect();
    print(|out| {
        if arguments.get_flag("json") {
            write_json(out, &problem.name, &solution, complaint.as_deref())
        } else {
            write_summary(out, &problem.name, &solution)
        }
    })?;
    conclude(written.into_iter().find_map(Result::err), complaint)
}

fn changes(problem: &Optimization, arguments: &ArgMatches) -> Result<Changes, String> {
    let settings = problem.settings.iter().map(|setting| setting.1).collect();
    let mut changes = Changes { settings, values: Vec::new(), seed: None };
    let finite = |value: f64| if value.is_finite() { Ok(value) } else { Err("expected a finite number".to_owned()) };
    for Setting { name, value } in arguments.get_many("set").into_iter().flatten() {
        let refuse = |hint: String| format!("cannot set `{name}` to `{}`: {hint}", value.escape_debug());
        if let Some(index) = problem.settings.iter().position(|setting| setting.0 == name) {
            changes.settings[index] = arguments::number(value).and_then(finite).map_err(refuse)?;
        } else if let Some(Ok((target, slot))) = problem.model.map(|table| slots::target(table, name)) {
            changes.values.push((target, slots::parse(slot, value).and_then(finite).map_err(refuse)?));
        } else if name == "seed" && problem.model.is_some() {
            changes.seed = Some(arguments::seed(value).map_err(refuse)?);
        } else {
            let of_model = problem.model.into_iter().flat_map(|table| {
                table.params.iter().chain(table.variables).map(|slot| slot.name).chain(["t", "seed"])
            });
            let kind = if problem.model.is_some() { "setting, param or start value" } else { "setting" };
            return Err(unknown(kind, name, problem.settings.iter().map(|setting| setting.0).chain(of_model)));
        }
    }
    changes.seed = arguments.get_one("seed").copied().or(changes.seed);
    if changes.seed.is_some() && problem.model.is_none() {
        return Err(format!("`{}` has no model, and so takes no seed", problem.name));
    }
    Ok(changes)
}

fn complaint(name: &str, solution: &Solution) -> Option<String> {
    let miss = Rounded(solution.violation());
    let trouble = match solution.status() {
        Status::Optimal => return None,
        Status::Infeasible => format!("is infeasible: the best point found misses a constraint by {miss}"),
        Status::Unbounded => "is unbounded: its objective goes on falling".into(),
        Status::IterationLimit => "reached its limit on iterations".into(),
        _ => "stalled short of an optimum".into(),
    };
    let obstacle = solution.obstacle().map(|obstacle| format!("; a further step fails: {obstacle}"));
    Some(format!("`{name}` {trouble}{}", obstacle.unwrap_or_default()))
}

fn write_summary(out: &mut dyn Write, name: &str, solution: &Solution) -> io::Result<()> {
    writeln!(out, "{name}: {}, iterations: {}\n", solution.status(), solution.iterates().len() - 1)?;
    writeln!(out, "Objective: {}\nViolation: {:.1e}\n", Rounded(solution.objective()), solution.violation())?;
    writeln!(out, "Variables")?;
    let width = widest(solution.variables().map(|variable| variable.0));
    solution.variables().try_for_each(|(name, value)| writeln!(out, "  {name:width$} = {}", Rounded(value)))
}

fn write_json(out: &mut dyn Write, name: &str, solution: &Solution, complaint: Option<&str>) -> io::Result<()> {
    let variables: Map<String, Value> = solution.variables().map(|(name, value)| (name.into(), json!(value))).collect();
    let mut all = json!({
        "problem": name, "status": solution.status().to_string(), "objective": solution.objective(),
        "variables": variables, "iterations": solution.iterates().len() - 1,
    });
    if let Some(complaint) = complaint {
        all["failure"] = json!(complaint);
    }
    writeln!(out, "{all}")
}

/// Each number is written with the digits that give it back exactly.
fn write_iterates(file: File, solution: &Solution) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    let names = ["iteration", "objective", "violation", "barrier"]
        .into_iter()
        .chain(solution.variables().map(|variable| variable.0));
    writer.write_record(names.map(sheet::inert))?;
    for (index, iterate) in solution.iterates().iter().enumerate() {
        let numbers = [&iterate.objective, &iterate.violation, &iterate.barrier].into_iter().chain(&iterate.variables);
        writer.write_record([index.to_string()].into_iter().chain(numbers.map(|number| format!("{number:?}"))))?;
    }
    writer.flush()
}

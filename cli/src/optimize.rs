//! The command `optimize`.

use crate::arguments::{self, Setting};
use crate::catalogue::{Catalogue, unknown};
use crate::exit::{Trouble, conclude, print};
use crate::found::{Found, Replay};
use crate::meter::Meter;
use crate::optimization::{Changes, Optimization};
use crate::summary::widest;
use crate::{interrupt, outputs, slots};
use clap::ArgMatches;
use indicatif::HumanDuration;
use routh::__private::erased::Rounded;
use routh_optimize::{Solution, Status};
use routh_report::__private::{Descent, Format, Iterate, Sampling, Staging, Subject};
use serde_json::{Map, Value, json};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

pub fn optimize(catalogue: &Catalogue, arguments: &ArgMatches) -> Result<(), Trouble> {
    let problem = catalogue.optimization(arguments.get_one::<String>("problem").map(String::as_str))?;
    let changes = changes(problem, arguments).map_err(Trouble::Input)?;
    let files = outputs::check(arguments, &Format::ALL)?;

    let deferral = interrupt::defer();
    let (answer, is_cut) = (solve_in_view(problem, &changes), interrupt::is_asked());
    let found = answer.map_err(|refusal| match is_cut {
        true => Trouble::Interrupted("Interrupted before there was a point to show.".into()),
        false => Trouble::Input(refusal),
    })?;
    let (Found { solution, curves, .. }, name) = (&found, &problem.name);
    // A problem may make many solves, so the status of the one that it gives back says nothing of the whole.
    let (status, complaint) = match is_cut {
        true => ("interrupted".into(), Some("Interrupted".into())),
        false => (solution.status().to_string(), complaint(name, solution)),
    };
    let plain = Staging::default();
    let replay = found.replay.as_ref().filter(|_| files.iter().any(|file| file.format.is_picture())).map(|run| run());
    let staging =
        |replay: &Replay| catalogue.entries.iter().find(|own| own.model == replay.model).map(|own| &own.staging);
    let is_best =
        |own: &routh_optimize::Iterate| solution.variables().map(|own| own.1).eq(own.variables.iter().copied());
    let descent = Descent {
        title: name,
        description: &problem.description,
        outcome: outcome(name, &status, solution, complaint.as_deref()),
        given: given(problem, &changes),
        failure: complaint.as_deref(),
        names: solution.variables().map(|variable| variable.0).collect(),
        iterates: solution.iterates().iter().map(iterate).collect(),
        best: solution.iterates().iter().rposition(is_best).unwrap_or(0),
        curves,
        run: replay.as_ref().map(|replay| subject(name, replay, staging(replay).unwrap_or(&plain))),
    };
    let written = outputs::write(&files, |format, out| descent.write(format, out));
    drop(deferral);
    let printed = print(|out| match arguments.get_flag("json") {
        true => writeln!(out, "{}", json!(descent.outcome)),
        false => write_summary(out, name, &status, solution),
    });
    let ending = complaint.clone().map(|text| match is_cut {
        true => Trouble::Interrupted(format!("{text}; the results are those of the best point so far.")),
        false => Trouble::Run(text),
    });
    conclude([written, printed], ending)
}

/// Shows the latest iterate of any solve, and lets a signal end each of them.
fn solve_in_view(problem: &Optimization, changes: &Changes) -> Result<Found, String> {
    /// How many there have been, and its objective and violation.
    static LATEST: Mutex<(u64, [f64; 2])> = Mutex::new((0, [0.0; 2]));
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    routh_optimize::__private::watch(Box::new(move |iterate| {
        let mut latest = latest();
        *latest = (latest.0 + 1, [iterate.objective, iterate.violation]);
        !interrupt::is_asked()
    }));
    let _meter = Meter::new(move |spent| match *latest() {
        (0, _) => format!("Seeking a start, for {}", HumanDuration(spent)),
        (count, [objective, violation]) => {
            format!("{count} iterations, objective {}, violation {violation:.1e}", Rounded(objective))
        }
    });
    (problem.solve)(changes).map_err(|refusal| refusal.to_string())
}

fn iterate(own: &routh_optimize::Iterate) -> Iterate<'_> {
    Iterate { measures: [own.objective, own.violation, own.barrier], variables: &own.variables }
}

fn subject<'a>(title: &'a str, replay: &'a Replay, staging: &'a Staging) -> Subject<'a> {
    Subject {
        record: &replay.record,
        recipe: &replay.recipe,
        equations: replay.equations,
        staging,
        title,
        scenario: "",
        failure: replay.failure.as_deref(),
        plotted: &[],
        sampling: Sampling::usual([replay.recipe.t, replay.recipe.until]),
        survey: Default::default(),
    }
}

/// The `--set`s that repeat the solve.
fn given(problem: &Optimization, changes: &Changes) -> Map<String, Value> {
    let settings = problem.settings.iter().zip(&changes.settings).map(|(setting, value)| (setting.0, json!(value)));
    let values = changes.values.iter().filter_map(|&(target, value)| {
        let slot = slots::slot(problem.model?, target);
        Some((slot.name, slot.word(value).map_or(json!(value), |word| json!(word))))
    });
    let seed = changes.seed.map(|seed| ("seed", json!(seed.to_string())));
    settings.chain(values).chain(seed).map(|(name, value)| (name.into(), value)).collect()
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

fn write_summary(out: &mut dyn Write, name: &str, status: &str, solution: &Solution) -> io::Result<()> {
    writeln!(out, "{name}: {status}, iterations: {}\n", solution.iterates().len() - 1)?;
    writeln!(out, "Objective: {}\nViolation: {:.1e}\n", Rounded(solution.objective()), solution.violation())?;
    writeln!(out, "Variables")?;
    let width = widest(solution.variables().map(|variable| variable.0));
    solution.variables().try_for_each(|(name, value)| writeln!(out, "  {name:width$} = {}", Rounded(value)))
}

fn outcome(name: &str, status: &str, solution: &Solution, complaint: Option<&str>) -> Map<String, Value> {
    let variables: Map<String, Value> = solution.variables().map(|(name, value)| (name.into(), json!(value))).collect();
    let keys = [
        ("problem", json!(name)),
        ("status", json!(status)),
        ("objective", json!(solution.objective())),
        ("variables", json!(variables)),
        ("iterations", json!(solution.iterates().len() - 1)),
    ];
    let failure = complaint.map(|complaint| ("failure", json!(complaint)));
    keys.into_iter().chain(failure).map(|(key, value)| (key.into(), value)).collect()
}

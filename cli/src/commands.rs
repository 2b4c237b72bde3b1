//! What each command does.

use crate::arguments::{Setting, number};
use crate::catalogue::{Catalogue, Entry, unknown};
use crate::exit::{Trouble, print};
use crate::samples::Sampling;
use crate::scenario::Plan;
use crate::{json, samples, summary};
use clap::ArgMatches;
use routh::__private::Slot;
use routh::__private::erased::{Settings, simulate, start_values};
use std::path::PathBuf;

const TIME: Slot = Slot { name: "t", is_bool: false };

pub fn carry_out(catalogue: &Catalogue, arguments: &ArgMatches) -> Result<(), Trouble> {
    let entry = |arguments: &ArgMatches| catalogue.find(arguments.get_one::<String>("model").map(String::as_str));
    match arguments.subcommand() {
        Some(("run", arguments)) => run(entry(arguments)?, arguments),
        Some(("equations", arguments)) => {
            entry(arguments).and_then(|entry| print(|out| write!(out, "{}", entry.equations)))
        }
        _ => print(|out| summary::list(out, catalogue)),
    }
}

fn run(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    let plan = entry.plan(arguments.get_one::<String>("scenario").map(String::as_str))?;
    let Start { params, t, variables } = Start::new(entry, plan, arguments.get_many("set").into_iter().flatten())?;
    let (until, every) =
        (arguments.get_one("until").copied().unwrap_or(plan.until), arguments.get_one("every").copied());
    let files: Vec<&PathBuf> = arguments.get_many("out").into_iter().flatten().collect();
    let sampling = Sampling::new(every, until - t)?;
    files.iter().try_for_each(|file| samples::check_destination(file))?;
    let settings = Settings {
        tolerance: arguments.get_one("tolerance").copied().unwrap_or(Settings::default().tolerance),
        max_steps: arguments.get_one("max-steps").copied(),
        max_events: arguments.get_one("max-events").copied(),
    };

    let outcome = simulate(entry.kernels, &params, t, &variables, until, &settings);
    let (record, complaint) = (&outcome.record, outcome.complaint());
    let complaint =
        complaint.map(|text| text.replace("`max_steps`", "`--max-steps`").replace("`max_events`", "`--max-events`"));
    if outcome.refused {
        return Err(Trouble::Input(complaint.unwrap_or_default()));
    }
    let written: Vec<_> = files.iter().map(|file| sampling.write_file(file, record)).collect();
    print(|out| {
        if arguments.get_flag("json") {
            return json::write(out, &entry.name, record, complaint.as_deref());
        }
        summary::run(out, entry, plan, record)?;
        if every.is_some() && files.is_empty() { sampling.write_table(out, record) } else { Ok(()) }
    })?;
    match (written.into_iter().find_map(Result::err), complaint) {
        (Some(lost), Some(complaint)) => Err(Trouble::Input(format!("{lost}; and {complaint}"))),
        (Some(lost), None) => Err(Trouble::Input(lost)),
        (None, complaint) => complaint.map_or(Ok(()), |complaint| Err(Trouble::Run(complaint))),
    }
}

struct Start {
    params: Vec<f64>,
    t: f64,
    variables: Vec<f64>,
}

impl Start {
    /// The params are set first, since the declared start values may use them.
    fn new<'a>(entry: &Entry, plan: &Plan, settings: impl Iterator<Item = &'a Setting>) -> Result<Self, Trouble> {
        let table = entry.kernels.table;
        let slots = || table.params.iter().chain(table.variables).chain([&TIME]);
        let (mut params, mut starts) = (plan.params.clone(), Vec::new());
        for setting in settings {
            let (index, slot) = slots().enumerate().find(|(_, slot)| slot.name == setting.name).ok_or_else(|| {
                if table.outputs.iter().any(|output| output.name == setting.name) {
                    return Trouble::Input(format!(
                        "`{}` is an output; set the params or start values that it comes from",
                        setting.name
                    ));
                }
                unknown("param or start value", &setting.name, slots().map(|slot| slot.name))
            })?;
            let value = parse(slot, &setting.value).map_err(|hint| {
                Trouble::Input(format!("cannot set `{}` to `{}`: {hint}", slot.name, setting.value.escape_debug()))
            })?;
            match index.checked_sub(params.len()) {
                None => params[index] = value,
                Some(variable) => starts.push((variable, value)),
            }
        }
        let mut variables = start_values(entry.kernels, &params);
        let mut t = (plan.start)(&mut variables);
        starts.into_iter().for_each(|(variable, value)| *variables.get_mut(variable).unwrap_or(&mut t) = value);
        Ok(Self { params, t, variables })
    }
}

fn parse(slot: &Slot, text: &str) -> Result<f64, String> {
    match text.to_lowercase().as_str() {
        _ if !slot.is_bool => number(text),
        "true" | "1" => Ok(1.0),
        "false" | "0" => Ok(0.0),
        _ => Err("expected true or false".into()),
    }
}

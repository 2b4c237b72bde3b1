//! What each command does.

use crate::catalogue::{Catalogue, Entry};
use crate::exit::{Trouble, complaint, conclude, print};
use crate::samples::Sampling;
use crate::setup::Setup;
use crate::{equations, json, optimize, play, sheet, summary, sweep};
use clap::ArgMatches;
use routh::__private::erased::simulate;
use std::path::PathBuf;

pub fn carry_out(catalogue: &Catalogue, arguments: &ArgMatches) -> Result<(), Trouble> {
    let entry = |arguments: &ArgMatches| catalogue.find(arguments.get_one::<String>("model").map(String::as_str));
    match arguments.subcommand() {
        Some(("run", arguments)) => run(entry(arguments)?, arguments),
        Some(("sweep", arguments)) => sweep::sweep(entry(arguments)?, arguments),
        Some(("join", arguments)) => sweep::join(arguments),
        Some(("optimize", arguments)) => {
            let name = arguments.get_one::<String>("problem").map(String::as_str);
            optimize::optimize(catalogue.optimization(name)?, arguments)
        }
        Some(("play", arguments)) => play::play(entry(arguments)?, arguments),
        Some(("equations", arguments)) => equations::equations(entry(arguments)?, arguments),
        _ => print(|out| summary::list(out, catalogue)),
    }
}

fn run(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    let setup = Setup::for_runs(entry, arguments)?;
    let (until, every) = (setup.until, arguments.get_one("every").copied());
    let files: Vec<&PathBuf> = arguments.get_many("out").into_iter().flatten().collect();
    let sampling = Sampling::new(every.or(setup.every.filter(|_| !files.is_empty())), until - setup.start().t)?;
    files.iter().try_for_each(|file| sheet::check_destination(file))?;

    let outcome = simulate(&setup.start(), until, &setup.settings);
    let (record, complaint) = (&outcome.record, complaint(&outcome));
    if outcome.refused {
        return Err(Trouble::Input(complaint.unwrap_or_default()));
    }
    let written: Vec<_> = files.iter().map(|file| sampling.write_file(file, record)).collect();
    print(|out| {
        if arguments.get_flag("json") {
            return json::write(out, &entry.name, record, complaint.as_deref());
        }
        summary::run(out, &setup.title, record)?;
        if every.is_some() && files.is_empty() { sampling.write_table(out, record) } else { Ok(()) }
    })?;
    conclude(written.into_iter().find_map(Result::err), complaint)
}

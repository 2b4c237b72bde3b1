//! Which command does what.

use crate::catalogue::Catalogue;
use crate::exit::{Trouble, print};
use crate::{completions, equations, interrupt, optimize, play, run, summary, sweep};
use clap::ArgMatches;

pub fn carry_out(catalogue: &Catalogue, arguments: &ArgMatches) -> Result<(), Trouble> {
    let entry = |arguments: &ArgMatches| catalogue.find(arguments.get_one::<String>("model").map(String::as_str));
    // A game has the terminal to give back, and so waits for the signals itself.
    if arguments.subcommand_name() != Some("play") {
        interrupt::listen();
    }
    match arguments.subcommand() {
        Some(("run", arguments)) => run::run(entry(arguments)?, arguments),
        Some(("sweep", arguments)) => sweep::sweep(entry(arguments)?, arguments),
        Some(("join", arguments)) => sweep::join(catalogue, arguments),
        Some(("optimize", arguments)) => optimize::optimize(catalogue, arguments),
        Some(("play", arguments)) => play::play(entry(arguments)?, arguments),
        Some(("equations", arguments)) => equations::equations(entry(arguments)?, arguments),
        Some(("completions", arguments)) => completions::completions(catalogue, arguments),
        _ => print(|out| summary::list(out, catalogue)),
    }
}

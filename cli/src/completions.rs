//! The command `completions`: a script with which a shell completes the commands, the options and the program's own names.

use crate::arguments;
use crate::catalogue::Catalogue;
use crate::exit::{Trouble, print};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use routh::__private::erased::PLAIN_METHODS;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub fn grammar() -> Command {
    let shell = Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
    Command::new("completions").about("Print a script with which a shell completes this program's arguments").arg(shell)
}

/// A shell would run what some other names hold, so they are not offered.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
}

pub fn completions(catalogue: &Catalogue, arguments: &ArgMatches) -> Result<(), Trouble> {
    let names = |argument: &str| -> Vec<&str> {
        let entries = catalogue.entries.iter();
        match argument {
            "model" => entries.map(|entry| entry.name.as_str()).collect(),
            "scenario" => entries.flat_map(|entry| &entry.plans).map(|plan| plan.name.as_str()).collect(),
            "problem" => catalogue.optimizations.iter().map(|problem| problem.name.as_str()).collect(),
            "method" => PLAIN_METHODS.map(|method| method.0).into(),
            _ => Vec::new(),
        }
    };
    let offer = |argument: Arg| {
        let names: BTreeSet<String> =
            names(argument.get_id().as_str()).into_iter().filter(|name| is_plain(name)).map(String::from).collect();
        if names.is_empty() { argument } else { argument.value_parser(PossibleValuesParser::new(names)) }
    };
    let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    let program = program.file_stem().and_then(|name| name.to_str()).filter(|name| is_plain(name)).unwrap_or("routh");
    let (mut grammar, mut script) =
        (arguments::grammar().mut_subcommands(|command| command.mut_args(offer)), Vec::new());
    let shell = arguments.get_one("shell").copied().unwrap_or(Shell::Bash);
    // For bash, clap_complete spells a hyphen of the name in two ways. So it gets a name with none, which is put right where
    // the script registers itself.
    let plain = if shell == Shell::Bash { program.replace('-', "_") } else { program.into() };
    clap_complete::generate(shell, &mut grammar, &plain, &mut script);
    let script =
        String::from_utf8_lossy(&script).replace(&format!("-o default {plain}\n"), &format!("-o default {program}\n"));
    print(|out| out.write_all(script.as_bytes()))
}

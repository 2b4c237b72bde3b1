//! The grammar of the command line.

use clap::{Arg, ArgAction, Command, value_parser};
use std::path::PathBuf;

/// One `--set`.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

pub fn grammar() -> Command {
    let model = Arg::new("model").value_name("MODEL").help("The model, as `list` names it; the only one needs no name");
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let number = |name, value, help| option(name, value, help).allow_hyphen_values(true).value_parser(number);
    let count = |name, help| option(name, "N", help).value_parser(value_parser!(usize));
    let file = |name, value, help| option(name, value, help).value_parser(value_parser!(PathBuf));
    let setup = [
        model.clone(),
        option("scenario", "NAME", "The scenario to start from [default: the model's first]"),
        file("config", "FILE", "A scenario as a .toml or .json file; with --scenario, it changes that one"),
        option("set", "NAME=VALUE", "Set a param or a start value, such as e=0.9 or 'der(bird.x)=7'")
            .action(ArgAction::Append)
            .value_parser(setting),
        option("seed", "N", "Fix the random draws [default: the scenario's]")
            .allow_hyphen_values(true)
            .value_parser(seed),
    ];
    let play = Command::new("play").about("Play a model in the terminal").args_override_self(true).args(&setup);
    let run = Command::new("run").about("Run a model and print a summary").args_override_self(true).args(setup).args([
        file("inputs", "FILE.csv", "Drive the inputs from a column t and one for each, in place of the scenario's"),
        number("until", "T", "The time at which to end [default: the scenario's]"),
        number(
            "every",
            "DT",
            "The time between samples, which go to --out or else are printed [default: the scenario's, or a thousandth of the run]",
        ),
        number("tolerance", "X", "The error allowed, relative to each variable's size [default: 1e-10]"),
        count("max-steps", "The limit on steps"),
        count("max-events", "The limit on events"),
        file("out", "FILE.csv", "Write the samples to a file").action(ArgAction::Append),
        Arg::new("json")
            .long("json")
            .action(ArgAction::SetTrue)
            .help("Print the end state, the events and the energy as JSON"),
    ]);
    Command::new("routh")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Run models that are written as their physics")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            Command::new("list").about("List the models and their scenarios"),
            run,
            play,
            Command::new("equations").about("Print the equations that were derived from a model").arg(model),
        ])
}

pub fn number(text: &str) -> Result<f64, String> {
    // The minus sign of a document is as good as that of a keyboard.
    text.trim().replace('−', "-").parse().map_err(|_| {
        let hint = if text.contains(',') { ", with a point and no comma" } else { "" };
        format!("expected a number such as 0.5 or 1e-3{hint}")
    })
}

pub fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

fn setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as e=0.9")?;
    Ok(Setting { name: name.split_whitespace().collect(), value: value.trim().into() })
}

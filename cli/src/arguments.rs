//! The grammar of the command line.

use clap::{Arg, ArgAction, ArgGroup, Command, value_parser};
pub use routh_tables::number;
use std::ops::Range;
use std::path::PathBuf;

/// More than this are taken for a slip.
const MOST_THREADS: i64 = 2048;

/// One `--set` or `--vary`.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

#[derive(Clone)]
pub struct Shard {
    index: u64,
    parts: u64,
}

impl Shard {
    /// Its share of so many cases.
    pub fn of(&self, cases: u64) -> Range<u64> {
        let edge = |index: u64| (u128::from(cases) * u128::from(index) / u128::from(self.parts)) as u64;
        edge(self.index)..edge(self.index + 1)
    }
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
        option(
            "method",
            "NAME",
            "automatic, runge-kutta, taylor, implicit or symplectic:STEP [default: the scenario's]",
        )
        .value_parser(method),
    ];
    let play = Command::new("play").about("Play a model in the terminal").args_override_self(true).args(&setup);
    let running = [
        file("inputs", "FILE.csv", "Drive the inputs from a column t and one for each, in place of the scenario's"),
        number("until", "T", "The time at which to end [default: the scenario's]"),
        number("tolerance", "X", "The error allowed, relative to each variable's size [default: 1e-10]"),
        count("max-steps", "The limit on steps"),
        count("max-events", "The limit on events"),
    ];
    let runner = |name, about| Command::new(name).about(about).args_override_self(true).args(&setup).args(&running);
    let out = |help| file("out", "FILE", help).action(ArgAction::Append);
    let plot = |help| option("plot", "NAME", help).action(ArgAction::Append).value_delimiter(',').requires("out");
    let rows = [
        out(
            "Write the rows to a .csv, keeping any earlier one as FILE.~1~, or a curve or a map to .html, .svg or .png",
        ),
        plot("The result to picture, such as y, events or first_impact [default: one that varies]"),
    ];
    let sweep = runner("sweep", "Run many cases of a model, and write one row for each")
        .args([
            option("vary", "NAME=FROM:TO:COUNT", "Try COUNT values of a param, a start value or `seed`, ends included")
                .action(ArgAction::Append)
                .num_args(1..)
                .value_parser(range),
            file("cases", "FILE.csv", "Run each row of a file whose columns are params, start values or `seed`"),
            option("label", "COLUMN", "Only copy this column of the cases to the rows")
                .action(ArgAction::Append)
                .conflicts_with("vary"),
            option("threads", "N", "The number of threads [default: one for each core]")
                .value_parser(value_parser!(u16).range(1..=MOST_THREADS)),
            option("shard", "I/N", "Run only the I-th of N equal parts, counting from 0").value_parser(shard),
            Arg::new("resume")
                .long("resume")
                .action(ArgAction::SetTrue)
                .requires("out")
                .help("Keep the rows that the file has, and run the rest"),
        ])
        .args(&rows)
        .group(ArgGroup::new("source").args(["vary", "cases"]).required(true));
    let parts = Arg::new("parts").value_name("PART.csv").help("The files of the shards, in any order");
    let join = Command::new("join")
        .about("Join the parts of a sweep, if none is missing or unfinished")
        .arg(parts.required(true).num_args(1..).value_parser(value_parser!(PathBuf)))
        .args(rows);
    let run = runner("run", "Run a model and print a summary").args([
        number(
            "every",
            "DT",
            "The time between samples, which go to --out or else are printed [default: the scenario's, or a thousandth of the run]",
        ),
        out("Write a replay page (.html), plots (.svg, .png), an animation (.gif) or the samples (.csv, .json, .npy)"),
        plot("A variable, an output or an energy to plot, such as 'der(y)' [default: the first that vary]"),
        Arg::new("json")
            .long("json")
            .action(ArgAction::SetTrue)
            .help("Print the end state, the events and the energy as JSON"),
    ]);
    let optimize = Command::new("optimize").about("Solve a problem of optimization").args_override_self(true).args([
        Arg::new("problem").value_name("PROBLEM").help("The problem, as `list` names it; the only one needs no name"),
        option("set", "NAME=VALUE", "Set a setting of the problem, or a param or a start value of its model")
            .action(ArgAction::Append)
            .value_parser(setting),
        option("seed", "N", "Fix the model's random draws [default: the problem's]")
            .allow_hyphen_values(true)
            .value_parser(seed),
        out("Write a page (.html), plots (.svg, .png), an animation (.gif) or the iterates (.csv, .json, .npy)"),
        Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the outcome and the variables as JSON"),
    ]);
    Command::new("routh")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Run models that are written as their physics")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            Command::new("list").about("List the models, their scenarios and the problems"),
            run,
            sweep,
            join,
            optimize,
            play,
            crate::equations::grammar().arg(model),
            crate::completions::grammar(),
        ])
}

pub fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

pub fn method(text: &str) -> Result<routh::Method, String> {
    routh::__private::erased::method_named(text.trim()).map_err(|expected| format!("expected {expected}"))
}

fn setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as e=0.9")?;
    Ok(Setting { name: name.split_whitespace().collect(), value: value.trim().into() })
}

fn range(text: &str) -> Result<Setting, String> {
    setting(text).map_err(|_| "expected NAME=FROM:TO:COUNT, such as e=0.5:1:11; the model goes before --vary".into())
}

/// From 1 up. A million may be written as 1e6.
pub fn count(text: &str) -> Option<u64> {
    let whole = || number(text).ok().filter(|count| count.fract() == 0.0 && *count <= 1e15).map(|count| count as u64);
    text.trim().parse().ok().or_else(whole).filter(|&count| count > 0)
}

fn shard(text: &str) -> Result<Shard, String> {
    let shard = text.split_once('/').and_then(|(index, parts)| Some((index.trim().parse().ok()?, count(parts)?)));
    match shard.ok_or("expected I/N, such as 0/8")? {
        (index, parts) if index < parts => Ok(Shard { index, parts }),
        (_, parts) => Err(format!("the parts count from 0, so the last is {}/{parts}", parts - 1)),
    }
}

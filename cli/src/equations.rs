//! The command `equations`.

use crate::catalogue::Entry;
use crate::exit::{Trouble, print};
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::io::{self, Write};

/// All of its grammar but the model.
pub fn grammar() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    Command::new("equations")
        .about("Print the equations that were derived from a model")
        .arg(flag("latex", "Print them as LaTeX, for a document that uses amsmath"))
        .arg(flag("rust", "Print the generated kernels, with their operation counts").conflicts_with("latex"))
}

pub fn equations(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    print(|out| match (arguments.get_flag("latex"), arguments.get_flag("rust")) {
        (true, _) => out.write_all(entry.equations.latex.as_bytes()),
        (_, true) => write_kernels(out, entry.listing),
        _ => out.write_all(entry.equations.text.as_bytes()),
    })
}

/// Each is formatted alone, since the formatter keeps no empty lines.
fn write_kernels(out: &mut dyn Write, listing: &str) -> io::Result<()> {
    for (index, item) in listing.split("\n\n").enumerate() {
        let formatted = prettyplease::unparse(&syn::parse_file(item).map_err(io::Error::other)?);
        write!(out, "{}{formatted}", if index == 0 { "" } else { "\n" })?;
    }
    Ok(())
}

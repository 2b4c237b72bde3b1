//! The command `equations`.

use crate::catalogue::Entry;
use crate::exit::{Trouble, print};
use clap::{ArgMatches, Command};

/// All of its grammar but the model.
pub fn grammar() -> Command {
    Command::new("equations").about("Print the equations that were derived from a model")
}

pub fn equations(entry: &Entry, _: &ArgMatches) -> Result<(), Trouble> {
    print(|out| write!(out, "{}", entry.equations))
}

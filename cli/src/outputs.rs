//! The files that `--out` names.

use crate::exit::Trouble;
use crate::meter::Meter;
use clap::ArgMatches;
use indicatif::HumanDuration;
use routh_report::__private::{Destination, Format};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

/// The arguments that name a file to read.
const SOURCES: [&str; 4] = ["cases", "config", "inputs", "parts"];

/// Refuses before the work what would fail after it, or would destroy what the command reads.
pub fn check(arguments: &ArgMatches, formats: &[Format]) -> Result<Vec<Destination>, Trouble> {
    let paths = |name: &str| arguments.try_get_many::<PathBuf>(name).ok().flatten().into_iter().flatten();
    let sources: Vec<PathBuf> = SOURCES.into_iter().flat_map(paths).flat_map(fs::canonicalize).collect();
    let check = |path: &PathBuf| match fs::canonicalize(path) {
        Ok(real) if sources.contains(&real) => {
            Err(format!("cannot write `{}`: this command reads it; choose another name", path.display()))
        }
        _ => Destination::check(path, formats).map_err(|error| error.to_string()),
    };
    paths("out").map(check).collect::<Result<_, _>>().map_err(Trouble::Input)
}

/// Writes every file that it can, and says why each other was lost.
pub fn write(files: &[Destination], write: impl Fn(Format, &mut dyn Write) -> io::Result<()>) -> Result<(), Trouble> {
    let write_one = |file: &Destination| {
        let name = file.path.display().to_string();
        let _meter = Meter::new(move |time| format!("Writing `{}`, for {}", name.escape_debug(), HumanDuration(time)));
        file.write(&write).err().map(|error| error.to_string())
    };
    let errors: Vec<String> = files.iter().filter_map(write_one).collect();
    if errors.is_empty() { Ok(()) } else { Err(Trouble::Input(errors.join("; and "))) }
}

/// The names after `--plot`, which may be parted by commas.
pub fn plotted(arguments: &ArgMatches) -> Vec<String> {
    arguments.get_many::<String>("plot").into_iter().flatten().map(|name| name.split_whitespace().collect()).collect()
}

//! The files that `--out` names.

use crate::exit::Trouble;
use clap::ArgMatches;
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

/// Writes every file that it can, and says why the first that it could not was lost.
pub fn write(files: &[Destination], write: impl Fn(Format, &mut dyn Write) -> io::Result<()>) -> Option<String> {
    let errors: Vec<io::Error> = files.iter().filter_map(|file| file.write(&write).err()).collect();
    errors.first().map(ToString::to_string)
}

/// The names after `--plot`, which may be parted by commas.
pub fn plotted(arguments: &ArgMatches) -> Vec<String> {
    arguments.get_many::<String>("plot").into_iter().flatten().map(|name| name.split_whitespace().collect()).collect()
}

//! The ways in for the targets in `fuzz/`. No other build has them.

#![allow(missing_docs)]

use super::{CasesFile, ConfigFile, read_inputs};
use crate::exit::Trouble;
use crate::{Cli, arguments, commands};
use std::path::Path;

impl Cli {
    pub fn read_inputs(&self, path: &Path) -> Result<String, String> {
        let tables = read_inputs(path, self.catalogue.entries[0].kernels.table).map_err(Trouble::into_message)?;
        Ok(format!("{:?}", tables.iter().map(|own| (&own.name, &own.rows)).collect::<Vec<_>>()))
    }

    pub fn count_cases(&self, path: &Path) -> Result<u64, String> {
        let file = CasesFile::open(path, self.catalogue.entries[0].kernels.table, &[]);
        file.and_then(|file| file.check(|_| {})).map_err(Trouble::into_message)
    }

    pub fn read_config(&self, path: &Path) -> Result<(), String> {
        let config = ConfigFile::open(path).and_then(|file| file.read(&self.catalogue.entries[0], 0.0));
        config.map(drop).map_err(Trouble::into_message)
    }

    pub fn carry_out(&self, words: &[String]) -> Result<(), String> {
        let arguments = arguments::grammar().try_get_matches_from(words).map_err(|error| error.to_string())?;
        commands::carry_out(&self.catalogue, &arguments).map_err(Trouble::into_message)
    }
}

//! Where a sweep's cases come from.

use super::fingerprint::Fingerprint;
use super::grid::Grid;
use crate::exit::Trouble;
use crate::files::CasesFile;
use crate::given::{Cell, Column};
use clap::ArgMatches;
use routh::__private::Table;
use std::ops::Range;
use std::path::PathBuf;

pub enum Source {
    Grid(Grid),
    File(CasesFile),
}

type Cases<'a> = Box<dyn Iterator<Item = Result<Vec<Cell>, Trouble>> + 'a>;

impl Source {
    pub fn new(table: &'static Table, arguments: &ArgMatches) -> Result<Self, Trouble> {
        let labels: Vec<&str> = arguments.get_many("label").into_iter().flatten().map(String::as_str).collect();
        match arguments.get_one::<PathBuf>("cases") {
            Some(path) => CasesFile::open(path, table, &labels).map(Self::File),
            None => Grid::new(table, arguments.get_many("vary").into_iter().flatten()).map(Self::Grid),
        }
    }

    pub fn columns(&self) -> Vec<Column> {
        match self {
            Self::Grid(grid) => grid.columns().cloned().collect(),
            Self::File(file) => file.columns().cloned().collect(),
        }
    }

    /// Checks the cases, adds them to the fingerprint, and counts them.
    pub fn survey(&self, fingerprint: &mut Fingerprint) -> Result<u64, Trouble> {
        self.columns().iter().for_each(|column| fingerprint.add(column.name()));
        match self {
            Self::Grid(grid) => {
                grid.counts().for_each(|count| fingerprint.add(count));
                [0, grid.count - 1].into_iter().for_each(|corner| fingerprint.add_case(&grid.case(corner)));
                Ok(grid.count)
            }
            Self::File(file) => file.check(|cells| fingerprint.add_case(cells)),
        }
    }

    /// Those in the range, and perhaps more after them.
    pub fn cases(&self, range: Range<u64>) -> Result<Cases<'_>, Trouble> {
        Ok(match self {
            Self::Grid(grid) => Box::new(range.map(|index| Ok(grid.case(index)))),
            Self::File(file) => Box::new(file.cases()?.skip(usize::try_from(range.start).unwrap_or(usize::MAX))),
        })
    }

    pub fn check_unchanged(&self) -> Result<(), Trouble> {
        if let Self::File(file) = self { file.check_unchanged() } else { Ok(()) }
    }
}

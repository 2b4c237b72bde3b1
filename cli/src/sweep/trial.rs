//! One run of a sweep.

use crate::given::{Cell, Column};
use crate::setup::{Beginning, Setup};
use routh::__private::erased::{Case, Settings, Start};

pub struct Trial<'a> {
    pub setup: &'a Setup,
    pub columns: &'a [Column],
    pub index: u64,
    pub cells: Vec<Cell>,
}

impl Trial<'_> {
    pub fn beginning(&self) -> Beginning {
        self.setup.beginning_with(self.columns.iter().zip(&self.cells).filter_map(|given| match given {
            (Column::Value(target, _), Cell::Value(value)) => Some((*target, *value)),
            _ => None,
        }))
    }

    pub fn seed(&self) -> u64 {
        let own = self.cells.iter().find_map(|cell| if let Cell::Seed(seed) = cell { Some(*seed) } else { None });
        own.unwrap_or(self.setup.settings.seed)
    }
}

impl Case for Trial<'_> {
    fn with_start<T>(&self, work: impl FnOnce(&Start<'_>, f64, &Settings) -> T) -> T {
        let Beginning { params, t, variables } = &self.beginning();
        let start = Start { params, t: *t, variables, ..self.setup.start() };
        work(&start, self.setup.until, &Settings { seed: self.seed(), ..self.setup.settings.clone() })
    }
}

//! A first reading of a sweep's rows: what each column holds, and whether the cases make a grid.

use std::collections::HashMap;
use std::path::Path;

/// So many different cells are told apart in a column that the cases were given, and in one of results.
const MOST_LEVELS: usize = 2_000_000;
const MOST_WORDS: usize = 2000;

pub struct Census {
    pub columns: Vec<Column>,
    /// The index of the first column of results. Those between it and `case` were given.
    pub status: usize,
    pub rows: usize,
}

#[derive(Default)]
pub struct Column {
    pub name: String,
    /// For each different cell, how many came before it, and how often it comes. Of a result's numbers, two are enough.
    pub cells: HashMap<String, (usize, usize)>,
    pub has_words: bool,
}

impl Census {
    pub fn of(path: &Path) -> csv::Result<Self> {
        let mut reader = csv::Reader::from_path(path)?;
        let mut columns: Vec<Column> =
            reader.headers()?.iter().map(|name| Column { name: name.into(), ..Column::default() }).collect();
        let status = columns.iter().position(|column| column.name == "status").unwrap_or(0);
        let (mut row, mut rows) = (csv::StringRecord::new(), 0);
        while reader.read_record(&mut row)? {
            for (index, (column, cell)) in columns.iter_mut().zip(&row).enumerate() {
                column.count(cell, (1..status).contains(&index));
            }
            rows += 1;
        }
        Ok(Self { columns, status, rows })
    }

    pub fn is_finished(status: &str) -> bool {
        matches!(status, "done" | "stopped")
    }

    /// How many cases failed or were refused.
    pub fn unfinished(&self) -> usize {
        self.columns[self.status].cells.iter().filter(|own| !Self::is_finished(own.0)).map(|own| own.1.1).sum()
    }

    /// Whether the cases are combinations of evenly spaced values of these columns, and most of those combinations.
    pub fn is_grid(&self, axes: &[usize]) -> bool {
        let combinations =
            axes.iter().fold(1, |count: usize, &axis| count.saturating_mul(self.columns[axis].cells.len()));
        (self.rows..2 * self.rows).contains(&combinations) && axes.iter().all(|&axis| self.columns[axis].is_even())
    }
}

impl Column {
    fn count(&mut self, cell: &str, is_given: bool) {
        self.has_words |= !cell.is_empty() && !cell.parse().is_ok_and(f64::is_finite);
        let known = self.cells.len();
        let room = match (is_given, self.has_words) {
            (true, _) => MOST_LEVELS,
            (_, true) => MOST_WORDS,
            _ => 2,
        };
        match self.cells.get_mut(cell) {
            Some((_, count)) => *count += 1,
            None if known < room => _ = self.cells.insert(cell.into(), (known, 1)),
            None => {}
        }
    }

    pub fn varies(&self) -> bool {
        self.cells.len() > 1
    }

    /// Its different cells and their counts.
    pub fn commonest(&self) -> Vec<(&str, usize)> {
        let mut cells: Vec<_> = self.cells.iter().collect();
        cells.sort_by_key(|&(_, &(first, count))| (std::cmp::Reverse(count), first));
        cells.into_iter().map(|(cell, &(_, count))| (cell.as_str(), count)).collect()
    }

    /// Its different cells, numbers by their size.
    pub fn levels(&self) -> Vec<&str> {
        let mut levels: Vec<(f64, &str)> =
            self.cells.keys().map(|cell| (cell.parse().unwrap_or(0.0), cell.as_str())).collect();
        levels.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        levels.into_iter().map(|own| own.1).collect()
    }

    fn is_even(&self) -> bool {
        let levels: Vec<f64> = self.levels().into_iter().flat_map(str::parse).collect();
        let is_as_first = |pair: &[f64]| ((pair[1] - pair[0]) / (levels[1] - levels[0]) - 1.0).abs() < 1e-3;
        self.has_words || levels.windows(2).all(is_as_first)
    }
}

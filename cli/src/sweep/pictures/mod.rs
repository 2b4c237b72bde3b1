//! The pictures of a sweep. They are made from its file of rows, so one that was resumed or joined has them whole.

mod census;
mod fields;

use crate::catalogue::unknown;
use crate::exit::Trouble;
use crate::given::Column;
use crate::{interrupt, outputs};
use census::Census;
use clap::ArgMatches;
use fields::FIRST_IMPACT;
use routh_report::__private::{Destination, Field, Format, Sweep};
use std::path::Path;
use tempfile::TempPath;

/// A curve shows so many results where none is named.
const USUAL: usize = 3;

pub struct Pictures {
    files: Vec<Destination>,
    /// Where the rows go, unless they are printed.
    rows: Option<Destination>,
    /// Where they go if only pictures are asked for.
    scratch: Option<TempPath>,
    plotted: Vec<String>,
}

impl Pictures {
    /// Checks all the files of `--out`, and the names of `--plot` against the header of the rows.
    pub fn new(arguments: &ArgMatches, header: &str) -> Result<Self, Trouble> {
        let files = outputs::check(arguments, &[&[Format::Csv], &Sweep::FORMATS[..]].concat())?;
        let (mut tables, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.format == Format::Csv);
        if tables.len() > 1 {
            return Err(Trouble::Input("the rows go to one `.csv` file; keep one".into()));
        }
        let columns = header.trim_end().split(',').skip_while(|&name| name != "status");
        let known: Vec<&str> =
            columns.filter(|name| !["cases", "sweep"].contains(name)).chain([FIRST_IMPACT]).collect();
        let resolve = |name: String| {
            let spellings = [format!("end.{name}"), name.clone()];
            let found = spellings.into_iter().rfind(|spelling| known.contains(&spelling.as_str()));
            found.ok_or_else(|| Trouble::Input(unknown("result to plot", &name, known.iter().copied())))
        };
        let plotted = outputs::plotted(arguments).into_iter().map(resolve).collect::<Result<_, _>>()?;
        let scratch = (tables.is_empty() && !files.is_empty()).then(tempfile::NamedTempFile::new).transpose();
        let scratch =
            scratch.map_err(|error| Trouble::Input(format!("cannot keep the rows for the pictures: {error}")))?;
        scratch.iter().for_each(|file| interrupt::remove_at_once(file.path().into()));
        let pictures = Self { files, rows: tables.pop(), scratch: scratch.map(|file| file.into_temp_path()), plotted };
        if !pictures.files.is_empty() && pictures.rows().is_some_and(|path| path.exists() && !path.is_file()) {
            return Err(Trouble::Input("the pictures are made from the file of rows, so it cannot be a pipe".into()));
        }
        Ok(pictures)
    }

    /// Whether the rows outlive the command.
    pub fn keeps_rows(&self) -> bool {
        self.rows.is_some()
    }

    pub fn rows(&self) -> Option<&Path> {
        self.rows.as_ref().map(|file| file.path.as_path()).or(self.scratch.as_deref())
    }

    /// `cut` says why rows are missing. `kind` tells what a column was given, from its place among those and its name.
    pub fn write(&self, title: &str, cut: Option<&str>, kind: impl Fn(usize, &str) -> Column) -> Result<(), Trouble> {
        let Some(rows) = self.rows().filter(|_| !self.files.is_empty()) else { return Ok(()) };
        let sweep = Census::of(rows).and_then(|census| {
            let given = census.columns[1..census.status].iter().enumerate();
            self.sweep(title, &census, &given.map(|(place, own)| kind(place, &own.name)).collect::<Vec<_>>(), rows)
        });
        let mut sweep =
            sweep.map_err(|error| Trouble::Input(format!("cannot read the rows back for the pictures: {error}")))?;
        if let Some(cut) = cut {
            sweep.notice = Some(format!("{cut}. {}", sweep.notice.unwrap_or_default()).trim_end().into());
        }
        outputs::write(&self.files, |format, out| sweep.write(format, out))
    }

    fn sweep(&self, title: &str, census: &Census, kinds: &[Column], rows: &Path) -> csv::Result<Sweep> {
        let fields::Fields { given, results, seeds, is_grid, kept } = fields::read(census, kinds, rows)?;
        let statuses = census.columns[census.status].commonest().into_iter();
        let statuses: Vec<String> = statuses.map(|(status, count)| format!("{count} {status}")).collect();
        let description = format!("Cases: {}.", if statuses.is_empty() { "none".into() } else { statuses.join(", ") });
        let (cases, unfinished) = (census.rows, census.unfinished());
        let notices = [
            (unfinished > 0).then(|| {
                format!("{unfinished} of the {cases} cases failed or were refused, and have no end state here.")
            }),
            (kept < cases).then(|| format!("The picture has room for {kept} of the {cases} cases, spread evenly.")),
        ];
        let notice = notices.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        let named = self.plotted.iter().filter_map(|name| results.iter().position(|own| own.name == *name));
        let chosen = if self.plotted.is_empty() { usual(&given, &results) } else { named.collect() };
        Ok(Sweep { title: title.into(), description, notice, seeds, given, is_grid, results, chosen })
    }
}

/// A map shows what was hit first, if that varies. Otherwise the end state comes before the other results.
fn usual(given: &[Field], results: &[Field]) -> Vec<usize> {
    let is_map = given.iter().filter(|own| own.values.len() > 1).count() > 1;
    let turn = |field: &Field| match field.name.as_str() {
        _ if field.values.iter().filter(|own| own.is_finite()).is_sorted_by(|a, b| a == b) => 4,
        FIRST_IMPACT if is_map => 0,
        name if name.starts_with("end.") => 1,
        "case" => 3,
        _ => 2,
    };
    let mut order: Vec<usize> = (0..results.len()).collect();
    order.sort_by_key(|&result| turn(&results[result]));
    let alike = order.iter().take_while(|&&result| turn(&results[result]) == turn(&results[order[0]]));
    alike.copied().take(USUAL).collect()
}

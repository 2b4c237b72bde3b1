//! `sweep`: many runs of one model, each a row of a CSV file.

mod fingerprint;
mod grid;
mod join;
mod output;
mod part;
mod pictures;
mod progress;
mod rows;
mod source;
mod trial;

pub use join::join;

use crate::arguments::Shard;
use crate::catalogue::Entry;
use crate::exit::Trouble;
use crate::given::Column;
use crate::interrupt;
use crate::setup::Setup;
use crate::slots::Target;
use clap::ArgMatches;
use fingerprint::Fingerprint;
use output::Output;
use part::{Identity, Part, spell};
use pictures::Pictures;
use progress::Progress;
use routh::__private::erased::{Outcome, Rounded, simulate_all};
use source::Source;
use std::ops::Range;
use trial::Trial;

/// The rows of more cases than this would fill a disk, so one process does not take them.
const MOST_CASES: u64 = 100_000_000;

pub fn sweep(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    let mut setup = Setup::for_runs(entry, arguments)?;
    setup.settings.keeps_path = false;
    setup.settings.watcher = Some(|_| !interrupt::is_asked());
    let source = Source::new(entry.kernels.table, arguments)?;
    let columns = source.columns();
    check_settings(&setup, &columns)?;
    let values = columns.iter().filter(|column| matches!(column, Column::Value(..)));
    values.for_each(|column| setup.note_if_driven(column.name()));
    let mut fingerprint = Fingerprint::of(&setup);
    let sweep = Identity { cases: source.survey(&mut fingerprint)?, fingerprint: fingerprint.text() };
    let own = arguments.get_one::<Shard>("shard").map_or(0..sweep.cases, |shard| shard.of(sweep.cases));
    if own.end - own.start > MOST_CASES {
        let fix = "vary fewer, or give each process a part with --shard";
        return Err(Trouble::Input(format!("{} cases are over a hundred million; {fix}", own.end - own.start)));
    }

    let header = rows::header(entry.kernels.table, &columns);
    let (pictures, resumes) = (Pictures::new(arguments, &header)?, arguments.get_flag("resume"));
    if resumes && !pictures.keeps_rows() {
        return Err(Trouble::Input("--resume needs the `.csv` file of the rows as an --out".into()));
    }
    let mut output = Output::open(pictures.rows())?;
    // A write to a pipe may wait for ever, and must not hold a signal up.
    let _deferral = output.path().map(|_| interrupt::defer());
    let next = match resumes {
        true => resume(&mut output, &header, &sweep, &own)?,
        false => None,
    };
    if next.is_none() {
        output.start_afresh()?;
        if let Err(error) = output.write(header.as_bytes()) {
            return output.finish(Err(error));
        }
    }
    let left = next.unwrap_or(own.start)..own.end;

    let (mut flaw, ending) = (None, sweep.ending());
    let cases = source.cases(left.clone())?.map_while(|case| case.map_err(|trouble| flaw = Some(trouble)).ok());
    let trials =
        left.clone().zip(cases.fuse()).map(|(index, cells)| Trial { setup: &setup, columns: &columns, index, cells });
    let progress = Progress::new(output, own, left.start);
    // A run that ends after a signal may have been cut short by it.
    let keep = |trial: &Trial<'_>, outcome: Outcome| {
        !interrupt::is_asked() && progress.add(trial.index, rows::row(trial, &outcome, &ending), outcome.stop.is_some())
    };
    let threads = arguments.get_one::<u16>("threads").map_or(0, |&threads| threads.into());
    simulate_all(entry.fleet, trials, threads, keep).take_while(|&goes_on| goes_on).for_each(drop);
    let [kept, all] = progress.finish()?;
    source.check_unchanged()?;
    flaw.map_or(Ok(()), Err)?;

    let cut = (interrupt::is_asked() && kept < all).then(|| format!("Interrupted with {kept} of {all} rows written"));
    if cut.is_none() || kept > 0 {
        pictures.write(&setup.title, cut.as_deref(), |place, _| columns[place].clone())?;
    }
    let sequel = if pictures.keeps_rows() { "; --resume goes on from there" } else { "" };
    cut.map_or(Ok(()), |cut| Err(Trouble::Interrupted(format!("{cut}{sequel}."))))
}

/// Refuses once what every run would.
fn check_settings(setup: &Setup, columns: &[Column]) -> Result<(), Trouble> {
    let (until, tolerance) = (setup.until, setup.settings.tolerance);
    let varies_start = columns.iter().any(|column| matches!(column, Column::Value(Target::Time, _)));
    Err(Trouble::Input(if !(1e-16..=0.1).contains(&tolerance) {
        format!("the tolerance is {}, but it must be from 1e-16 to 0.1", Rounded(tolerance))
    } else if !(until.is_finite() && (varies_start || until >= setup.start().t)) {
        format!("the end time is {}, but it must be finite and not before the start", Rounded(until))
    } else {
        return Ok(());
    }))
}

/// The first case that the output lacks, unless it has not even a header.
fn resume(output: &mut Output, header: &str, sweep: &Identity, own: &Range<u64>) -> Result<Option<u64>, Trouble> {
    let Some(part) = output.path().map(Part::read).transpose()?.filter(|part| part.length > 0) else { return Ok(None) };
    let refuse = |cause: &str| Err(Trouble::Input(format!("cannot resume `{}`: {cause}", part.path.display())));
    if part.header != header || part.sweep.as_ref().is_some_and(|found| found != sweep) {
        return refuse("it is of another sweep, whose model, options or cases differ");
    }
    let done = if part.sweep.is_some() { part.cases.clone() } else { own.start..own.start };
    if done.start != own.start || done.end > own.end {
        return refuse(&format!("it has {}, but this shard has {}", spell(&done), spell(own)));
    }
    output.cut(part.length).map_err(|error| output.trouble(error))?;
    Ok(Some(done.end))
}

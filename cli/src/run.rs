//! The command `run`.

use crate::catalogue::Entry;
use crate::exit::{Trouble, complaint, conclude, print};
use crate::setup::Setup;
use crate::{outputs, summary};
use clap::ArgMatches;
use routh::__private::erased::{Recipe, simulate};
use routh_report::__private::{Format, Sampling, Subject, check_names, write_outcome};

pub fn run(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    let setup = Setup::for_runs(entry, arguments)?;
    let (start, every) = (setup.start(), arguments.get_one("every").copied());
    let (files, plotted) = (outputs::check(arguments, &Format::ALL)?, outputs::plotted(arguments));
    let sampling = Sampling::new(
        every.or(setup.every.filter(|_| files.iter().any(|file| !file.format.is_picture()))),
        setup.until - start.t,
    )
    .map_err(|problem| Trouble::Input(format!("--every is {problem}")))?;
    check_names(entry.kernels.table, &plotted).map_err(Trouble::Input)?;

    let outcome = simulate(&start, setup.until, &setup.settings);
    let (record, complaint) = (&outcome.record, complaint(&outcome));
    if outcome.refused {
        return Err(Trouble::Input(complaint.unwrap_or_default()));
    }
    let subject = Subject {
        record,
        recipe: &Recipe::new(&start, setup.until, &setup.settings),
        equations: entry.equations,
        staging: &entry.staging,
        title: &setup.title,
        scenario: &setup.scenario,
        failure: complaint.as_deref(),
        plotted: &plotted,
        sampling,
        survey: Default::default(),
    };
    let lost = outputs::write(&files, |format, out| subject.write(format, out));
    print(|out| {
        if arguments.get_flag("json") {
            return write_outcome(out, record, complaint.as_deref());
        }
        summary::run(out, &setup.title, record)?;
        if every.is_some() && files.is_empty() { summary::samples(out, sampling, record) } else { Ok(()) }
    })?;
    conclude(lost, complaint)
}

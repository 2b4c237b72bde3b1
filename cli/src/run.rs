//! The command `run`.

use crate::catalogue::Entry;
use crate::exit::{Trouble, complaint, conclude, print};
use crate::meter::Meter;
use crate::setup::Setup;
use crate::{interrupt, outputs, summary};
use clap::ArgMatches;
use indicatif::HumanDuration;
use routh::__private::erased::{Outcome, Recipe, Rounded, Settings, simulate};
use routh_report::__private::{Format, Sampling, Subject, check_names, write_outcome};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub fn run(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    let setup = Setup::for_runs(entry, arguments)?;
    let (start, asked_every) = (setup.start(), arguments.get_one("every").copied());
    let (files, plotted) = (outputs::check(arguments, &Format::ALL)?, outputs::plotted(arguments));
    let every = asked_every.or(setup.every.filter(|_| files.iter().any(|file| !file.format.is_picture())));
    let sampling_to = |until: f64| {
        Sampling::new(every, [start.t, until], entry.kernels.table)
            .map_err(|problem| Trouble::Input(format!("--every is {problem}")))
    };
    sampling_to(setup.until)?;
    check_names(entry.kernels.table, &plotted).map_err(Trouble::Input)?;

    let deferral = interrupt::defer();
    let (outcome, is_cut) = simulate_in_view(&setup);
    let (record, mut complaint) = (&outcome.record, complaint(&outcome));
    if outcome.refused {
        return Err(Trouble::Input(complaint.unwrap_or_default()));
    }
    // What there is of an interrupted run is sampled, and repeated from its file, as a run to that time.
    let until = if is_cut { record.end_time() } else { setup.until };
    if is_cut {
        complaint = Some(format!("Interrupted at t = {} of {}", Rounded(until), Rounded(setup.until)));
    }
    let subject = Subject {
        record,
        recipe: &Recipe::new(&start, until, &setup.settings),
        equations: entry.equations,
        staging: &entry.staging,
        title: &setup.title,
        scenario: &setup.scenario,
        failure: complaint.as_deref(),
        plotted: &plotted,
        sampling: sampling_to(until)?,
        survey: Default::default(),
    };
    let written = outputs::write(&files, |format, out| subject.write(format, out));
    drop(deferral);
    let printed = print(|out| {
        if arguments.get_flag("json") {
            return write_outcome(out, record, complaint.as_deref());
        }
        summary::run(out, &setup.title, record)?;
        if asked_every.is_some() && files.is_empty() { summary::samples(out, subject.sampling, record) } else { Ok(()) }
    });
    let ending = complaint.clone().map(|text| match is_cut {
        true => Trouble::Interrupted(format!("{text}; the results go up to there.")),
        false => Trouble::Run(text),
    });
    conclude([written, printed], ending)
}

/// Shows the run's progress, and says whether a signal has cut it short.
fn simulate_in_view(setup: &Setup) -> (Outcome, bool) {
    static TIME: AtomicU64 = AtomicU64::new(0);
    static IS_CUT: AtomicBool = AtomicBool::new(false);
    let watcher = |t: f64| {
        let is_cut = interrupt::is_asked();
        TIME.store(t.to_bits(), Relaxed);
        IS_CUT.store(is_cut, Relaxed);
        !is_cut
    };
    let (start, span) = (setup.start(), [setup.start().t, setup.until]);
    TIME.store(start.t.to_bits(), Relaxed);
    let _meter = Meter::new(move |spent| progress(span, f64::from_bits(TIME.load(Relaxed)), spent));
    let outcome = simulate(&start, setup.until, &Settings { watcher: Some(watcher), ..setup.settings.clone() });
    let is_cut = IS_CUT.load(Relaxed) && outcome.stop.is_some();
    (outcome, is_cut)
}

fn progress([start, until]: [f64; 2], now: f64, spent: Duration) -> String {
    const CENTURY: f64 = 100.0 * 365.25 * 86_400.0;
    let share = (now - start) / (until - start);
    let left = spent.as_secs_f64() * (1.0 / share - 1.0);
    let forecast = (0.0..CENTURY).contains(&left).then(|| HumanDuration(Duration::from_secs_f64(left)));
    let forecast = forecast.map_or(String::new(), |left| format!(", {left} left"));
    format!("t = {} of {}, {:.0}%{forecast}", Rounded(now), Rounded(until), (100.0 * share).floor())
}

//! Writes each row as soon as all before it are written, and tells how far the sweep has come.

use super::output::Output;
use crate::exit::{Trouble, note};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Shared by the threads that make the runs.
#[derive(Clone)]
pub struct Progress(Arc<Mutex<Tally>>);

struct Tally {
    output: Output,
    /// All that belong in the output.
    cases: Range<u64>,
    next: u64,
    /// Rows that are ahead of their turn. There are never more than the ensemble has in hand.
    waiting: BTreeMap<u64, String>,
    runs: u64,
    failures: u64,
    written: io::Result<()>,
    bar: ProgressBar,
}

impl Progress {
    /// The output has the rows of the cases before `next`.
    pub fn new(output: Output, cases: Range<u64>, next: u64) -> Self {
        let has_file = output.path().is_some();
        // The bar hides itself where the standard error is no terminal.
        let bar = match has_file || !io::stdout().is_terminal() {
            true => ProgressBar::new(cases.end - cases.start).with_position(next - cases.start),
            false => ProgressBar::hidden(),
        };
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} runs, {eta} left");
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.reset_eta();
        bar.tick();
        let tally = Tally { output, cases, next, waiting: BTreeMap::new(), runs: 0, failures: 0, written: Ok(()), bar };
        let progress = Self(Arc::new(Mutex::new(tally)));
        // A write to a pipe may wait for ever, and must not hold a signal up.
        #[cfg(unix)]
        if has_file {
            progress.clone().end_between_rows();
        }
        progress
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether the output still takes rows.
    pub fn add(&self, case: u64, row: String, has_failed: bool) -> bool {
        let tally = &mut *self.tally();
        (tally.runs, tally.failures) = (tally.runs + 1, tally.failures + u64::from(has_failed));
        tally.waiting.insert(case, row);
        while tally.written.is_ok()
            && let Some(row) = tally.waiting.remove(&tally.next)
        {
            tally.written = tally.output.write(row.as_bytes());
            tally.next += u64::from(tally.written.is_ok());
        }
        tally.bar.inc(1);
        tally.written.is_ok()
    }

    pub fn finish(self) -> Result<(), Trouble> {
        let tally = &mut *self.tally();
        tally.bar.finish_and_clear();
        let written = std::mem::replace(&mut tally.written, Ok(()));
        if written.is_ok() && tally.failures > 0 {
            let Tally { failures, runs, .. } = tally;
            note(format_args!("{failures} of {runs} runs failed or were refused; the column `cause` says why."));
        }
        tally.output.finish(written)
    }

    /// A thread of its own waits for the signals, so they end the program however long a run takes.
    #[cfg(unix)]
    fn end_between_rows(self) {
        use signal_hook::consts::{SIGINT, SIGTERM};
        // Should the system have no thread to give, the signals keep their usual effect.
        _ = std::thread::Builder::new().spawn(move || {
            let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
            let Some(signal) = signals.forever().next() else { return };
            let tally = self.tally();
            tally.bar.finish_and_clear();
            let (kept, all) = (tally.next - tally.cases.start, tally.cases.end - tally.cases.start);
            note(format_args!("Interrupted with {kept} of {all} rows written; --resume goes on from there."));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        });
    }
}

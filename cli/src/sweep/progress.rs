//! Writes each row as soon as all before it are written, and tells how far the sweep has come.

use super::output::Output;
use crate::exit::{Trouble, note};
use crate::meter;
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Shared by the threads that make the runs.
pub struct Progress(Mutex<Tally>);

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
        // The bar hides itself where the standard error is no terminal.
        let bar = match output.path().is_some() || !io::stdout().is_terminal() {
            true => ProgressBar::new(cases.end - cases.start).with_position(next - cases.start),
            false => ProgressBar::hidden(),
        };
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} runs, {eta} left");
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.reset_eta();
        bar.tick();
        meter::adopt(&bar);
        let tally = Tally { output, cases, next, waiting: BTreeMap::new(), runs: 0, failures: 0, written: Ok(()), bar };
        Self(Mutex::new(tally))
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

    /// Gives the number of rows that the output has, and of those that belong in it.
    pub fn finish(self) -> Result<[u64; 2], Trouble> {
        let tally = &mut *self.tally();
        meter::clear();
        let written = std::mem::replace(&mut tally.written, Ok(()));
        if written.is_ok() && tally.failures > 0 {
            let Tally { failures, runs, .. } = tally;
            note(format_args!("{failures} of {runs} runs failed or were refused; the column `cause` says why."));
        }
        tally.output.finish(written).map(|()| [tally.next, tally.cases.end].map(|case| case - tally.cases.start))
    }
}

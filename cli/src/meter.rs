//! A line on the terminal that tells how far long work has come.

use crate::interrupt;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Work that is over sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes this the bar that [`clear`] takes away.
pub fn adopt(bar: &ProgressBar) {
    *shown() = Some(bar.clone());
}

pub fn clear() {
    shown().take().iter().for_each(ProgressBar::finish_and_clear);
}

/// The line is cleared when this is dropped.
#[must_use]
pub struct Meter(Option<(Sender<()>, JoinHandle<()>)>);

impl Meter {
    /// `read` is given the time so far. Nothing is shown unless the standard error is a terminal.
    pub fn new(read: impl Fn(Duration) -> String + Send + 'static) -> Self {
        let (begun, (alive, until_dropped)) = (Instant::now(), mpsc::channel::<()>());
        let show = move || {
            let goes_on = |wait| until_dropped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{wide_msg}").unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = ProgressBar::new_spinner().with_style(style);
            adopt(&bar);
            while !bar.is_finished() {
                let hint = if interrupt::is_asked() { "Ending; Ctrl-C again ends at once. " } else { "" };
                bar.set_message(format!("{hint}{}", read(begun.elapsed())));
                if !goes_on(REFRESH) {
                    clear();
                }
            }
        };
        let thread = io::stderr().is_terminal().then(|| thread::Builder::new().spawn(show).ok()).flatten();
        Self(thread.map(|thread| (alive, thread)))
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.0.take() {
            drop(alive);
            _ = thread.join();
        }
    }
}

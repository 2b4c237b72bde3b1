//! Ctrl-C and SIGTERM. The first asks the work to end and to keep what it has, and the second ends the program at once.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

/// The signal that has asked, or 0.
static CAUGHT: AtomicI32 = AtomicI32::new(0);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static SCRATCH: Mutex<Option<PathBuf>> = Mutex::new(None);

/// While it lives, the first signal only makes [`is_asked`] true.
#[must_use]
pub struct Deferral(());

pub fn defer() -> Deferral {
    IS_DEFERRED.store(true, SeqCst);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        IS_DEFERRED.store(false, SeqCst);
    }
}

pub fn is_asked() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// Names a temporary file, which would otherwise outlive an end at once.
pub fn remove_at_once(path: PathBuf) {
    *SCRATCH.lock().unwrap_or_else(PoisonError::into_inner) = Some(path);
}

#[cfg(unix)]
pub use unix::{listen, pass_on};

#[cfg(not(unix))]
pub fn listen() {}

#[cfg(not(unix))]
pub fn pass_on() {}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::{exit, meter};
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;
    use std::time::{Duration, Instant};
    use std::{fs, sync::mpsc, thread};

    /// `timeout` and its like signal both the program and its group, which is one request.
    const ECHO: Duration = Duration::from_millis(200);

    /// A thread of its own waits for the signals, so they can end the program however long a step takes. Should the system
    /// have none to give, they keep their usual effect.
    pub fn listen() {
        // Once this is caught, a write beyond `ulimit -f` fails as on a full disk.
        _ = signal_hook::flag::register(SIGXFSZ, Default::default());
        let (listening, until_listening) = mpsc::channel::<()>();
        _ = thread::Builder::new().spawn(move || {
            let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
            drop(listening);
            let mut first = None::<Instant>;
            for signal in signals.forever() {
                match first {
                    None if IS_DEFERRED.load(SeqCst) => {
                        first = Some(Instant::now());
                        CAUGHT.store(signal, SeqCst);
                    }
                    Some(first) if first.elapsed() < ECHO => {}
                    _ => end_at_once(signal),
                }
            }
        });
        _ = until_listening.recv();
    }

    fn end_at_once(signal: i32) {
        let had_drafts = routh_report::__private::abandon_drafts();
        if let Some(path) = SCRATCH.lock().unwrap_or_else(PoisonError::into_inner).take() {
            _ = fs::remove_file(path);
        }
        meter::clear();
        exit::note(if had_drafts {
            "Interrupted; the file that was being written is as before."
        } else {
            "Interrupted."
        });
        _ = emulate_default_handler(signal);
    }

    /// Ends the program by the signal that has asked, if one has. Only so does a shell's loop end too.
    pub fn pass_on() {
        if is_asked() {
            _ = emulate_default_handler(CAUGHT.load(SeqCst));
        }
    }
}

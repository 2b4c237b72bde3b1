//! Takes the terminal over, and gives it back however the program ends.

use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::crossterm::{cursor, execute};
use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

/// Room for a whole frame, so that it is written at once and nothing comes between its parts.
const FRAME_BYTES: usize = 1 << 20;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Never dropped, since ratatui would then write once more, after the terminal has been given back.
pub struct Terminal(ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>);

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let terminal = Self(ManuallyDrop::new(ratatui::Terminal::new(backend)?));
        // A panic's message would be lost on the game's screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        #[cfg(unix)]
        give_back_on_signals()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        Ok(terminal)
    }

    /// The frame has whatever size the terminal has now.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.0.draw(draw).map(drop)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// If the terminal is gone, there is nothing to give back and no one to tell.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        _ = disable_raw_mode();
        _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    }
}

/// A thread of its own waits for them, so they end the program even while the game is busy.
#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _no_more_frames = io::stdout().lock();
            give_back();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

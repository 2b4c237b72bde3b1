//! `play`: a live simulation in the terminal.

mod raster;
mod round;
mod screen;
mod terminal;
mod trails;

use crate::catalogue::Entry;
use crate::exit::Trouble;
use crate::game::{Key, Rules};
use crate::setup::Setup;
use clap::ArgMatches;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use round::Round;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};
use terminal::Terminal;

const FRAMES_PER_SECOND: u32 = 60;

/// A slow terminal skips up to this many frames at a time. Beyond that the game slows down.
const MOST_SKIPPED: u32 = 5;

pub fn play(entry: &Entry, arguments: &ArgMatches) -> Result<(), Trouble> {
    let plain = Rules::default();
    let (rules, name) = (entry.game.as_ref().unwrap_or(&plain), &entry.name);
    let mut setup = Setup::new(entry, arguments, rules.scenario.as_deref())?;
    if entry.kernels.table.figures.is_empty() && !entry.staging.has_overlays() {
        return Err(Trouble::Input(format!(
            "`{name}` has nothing to show; give it a `draw` statement or a shaped body"
        )));
    }
    let speed = entry.staging.speed.unwrap_or(1.0);
    let mut round = Round::new(rules, &entry.staging, &setup)?;
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return Err(Trouble::Input(format!(
            "`play` needs a terminal, and its input or output is not one; `run {name}` works without"
        )));
    }

    let mut terminal = Terminal::open().map_err(lost)?;
    let (frame, mut due) = (Duration::from_secs(1) / FRAMES_PER_SECOND, Instant::now());
    loop {
        terminal.draw(|frame| screen::draw(frame, &setup.title, &round)).map_err(lost)?;
        due += frame;
        while event::poll(due.saturating_duration_since(Instant::now())).map_err(lost)? {
            let Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press | KeyEventKind::Repeat, .. }) =
                event::read().map_err(lost)?
            else {
                continue;
            };
            match (code, key(code)) {
                (KeyCode::Char('c' | 'd'), _) if modifiers.contains(KeyModifiers::CONTROL) => return Ok(()),
                (_, Some(key)) if round.press(key)? => {}
                (KeyCode::Esc, _) | (_, Some(Key::Char('q'))) => return Ok(()),
                (_, Some(Key::Char('p'))) => round.is_paused ^= true,
                (_, Some(Key::Char('r'))) => {
                    setup.settings.seed = setup.settings.seed.wrapping_add(1);
                    round = Round::new(rules, &entry.staging, &setup)?;
                }
                _ => {}
            }
        }
        let late = (due.elapsed().as_nanos() / frame.as_nanos()).try_into().unwrap_or(u32::MAX);
        due = if late > MOST_SKIPPED { Instant::now() } else { due + late * frame };
        (0..=late.min(MOST_SKIPPED)).try_for_each(|_| round.advance(speed / f64::from(FRAMES_PER_SECOND)))?;
        round.paint();
    }
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Char(letter) => Key::Char(letter).canonical(),
        KeyCode::Enter => Key::Enter,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        _ => return None,
    })
}

fn lost(error: io::Error) -> Trouble {
    Trouble::Input(format!("cannot use the terminal: {error}"))
}

//! `play`, through a pseudo-terminal.

use crate::routh;

#[test]
fn with_no_terminal_it_says_so() {
    for game in ["flappy-bird", "flappy-arcade", "pong", "lander", "angry-birds-space"] {
        let ended = routh(&format!("play {game}"));
        assert!(
            ended.status == Some(2) && ended.error.contains("needs a terminal") && ended.out.is_empty(),
            "{}",
            ended.error
        );
    }
}

#[cfg(unix)]
mod in_a_terminal {
    use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
    use std::io::{Read, Write};
    use std::process::Command;
    use std::sync::mpsc::{Receiver, channel};
    use std::time::{Duration, Instant};
    use vt100::{Parser, Screen};

    /// Only a game that hangs takes this long.
    const PATIENCE: Duration = Duration::from_secs(120);

    struct Seat {
        terminal: Box<dyn MasterPty + Send>,
        game: Box<dyn Child + Send + Sync>,
        keyboard: Box<dyn Write + Send>,
        output: Receiver<Vec<u8>>,
        parser: Parser,
        /// The terminal's settings before the game.
        settings: String,
    }

    impl Seat {
        fn at(game: &str) -> Self {
            let pair = native_pty_system().openpty(PtySize::default()).unwrap();
            let (terminal, mut command) = (pair.master, CommandBuilder::new(env!("CARGO_BIN_EXE_routh")));
            let settings = format!("{:?}", terminal.get_termios().unwrap());
            command.args(["play", game]);
            let (mut reader, (sender, output)) = (terminal.try_clone_reader().unwrap(), channel());
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(count @ 1..) = reader.read(&mut bytes) {
                    _ = sender.send(bytes[..count].to_vec());
                }
            });
            let (game, keyboard) = (pair.slave.spawn_command(command).unwrap(), terminal.take_writer().unwrap());
            Self { terminal, game, keyboard, output, parser: Parser::default(), settings }
        }

        fn press(&mut self, keys: &str) {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
        }

        fn resize(&mut self, rows: u16, cols: u16) {
            self.parser.screen_mut().set_size(rows, cols);
            self.terminal.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        }

        #[track_caller]
        fn wait_until(&mut self, holds: impl Fn(&Screen) -> bool) {
            let deadline = Instant::now() + PATIENCE;
            while !holds(self.parser.screen()) {
                let bytes = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
                assert!(
                    bytes.is_ok() && Instant::now() < deadline,
                    "the screen stays\n{}",
                    self.parser.screen().contents()
                );
                self.parser.process(&bytes.unwrap());
            }
        }

        #[track_caller]
        fn see(&mut self, words: &str) {
            self.wait_until(|screen| screen.contents().contains(words));
        }

        /// Waits for the end, and says whether it was a success.
        fn leave(mut self) -> bool {
            self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
            let status = self.game.wait().unwrap();
            assert_eq!(format!("{:?}", self.terminal.get_termios().unwrap()), self.settings);
            status.success()
        }
    }

    impl Drop for Seat {
        fn drop(&mut self) {
            if let Ok(None) = self.game.try_wait() {
                _ = self.game.kill();
            }
        }
    }

    #[test]
    fn a_game_takes_keys_survives_a_resize_and_gives_the_terminal_back() {
        let mut seat = Seat::at("lander");
        seat.see("Press space to start");
        seat.see("Fuel 60");
        assert!(seat.parser.screen().alternate_screen() && seat.parser.screen().contents().contains('⣀'));
        seat.press("\x1b[A\x1b[A\x1b[A\x1b[A ");
        seat.see("Throttle % 50");
        seat.see("Fuel 59");
        seat.press("p");
        seat.see("Paused");
        seat.resize(50, 132);
        seat.wait_until(|screen| screen.rows(0, 132).nth(49).unwrap().contains("q quit"));
        seat.press("r");
        seat.see("Throttle % 0");
        seat.press("q");
        assert!(seat.leave());
    }

    #[test]
    fn a_game_ends_where_its_model_stops() {
        let mut seat = Seat::at("flappy-bird");
        seat.see("Press space to flap");
        seat.press(" ");
        seat.see("The end: ");
        seat.press("\x03");
        assert!(seat.leave());
    }

    #[test]
    fn a_signal_too_gives_the_terminal_back() {
        let mut seat = Seat::at("pong");
        seat.see("Press space to start");
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill {}", seat.game.process_id().unwrap()))
                .status()
                .unwrap()
                .success()
        );
        assert!(!seat.leave());
    }
}

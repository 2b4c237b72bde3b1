//! What the targets share: a model with every kind of name, and a place for their files.

use routh_cli::{Cli, Scenario};
use std::path::PathBuf;
use std::sync::LazyLock;
use tempfile::TempDir;

routh::model! {
    pub model Cart {
        param m = 1;
        param M = 2;
        param grid = [[1, 2], [3, 4]];
        param is_stiff = false;
        input u = 0;
        input push = [0, 0];
        input is_on = false;
        coord q = [0, 0];
        body bird { mass: 1, shape: disc(0.1) }
        mode Idle {}
        mode Busy {}
        kinetic m * der(q[0])^2 / 2 + M * der(q[1])^2 / 2;
        potential if is_stiff { grid[1][0] * q[0]^2 } else { 0 };
        force q[0]: if is_on { u + push[0] } else { push[1] };
        output far = 1 / q[0];
    }
}

pub fn cli() -> Cli {
    Cli::new().scenarios([Scenario::<Cart>::new("rest", "Nothing moves.")])
}

pub fn scratch(name: &str) -> PathBuf {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    FOLDER.path().join(name)
}

pub fn saved(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// A file is refused with a line that it has, in words that cannot act on a terminal.
pub fn check_refusal(message: &str, bytes: &[u8]) {
    let line = message.split_once(", line ").and_then(|(_, rest)| rest.split(':').next()?.parse::<usize>().ok());
    let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    assert!(line.is_some_and(|line| (1..=lines).contains(&line)), "{message}");
    assert!(!message.contains(|letter: char| letter.is_control() && letter != '\n'), "{message:?}");
}

//! Each command, flag and exit status.

use crate::{all_close, close};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// A folder that holds a copy of the saved files, and in which the program is run.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for file in fs::read_dir(crate::saved::path("")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into()
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> String {
        let output =
            Command::new(env!("CARGO_BIN_EXE_toys")).args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.exits(0, arguments)
    }

    /// The number at a JSON pointer of what `--json` prints.
    #[track_caller]
    pub fn number(&self, arguments: &str, pointer: &str) -> f64 {
        let printed: Value = serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap();
        printed.pointer(pointer).and_then(Value::as_f64).unwrap()
    }
}

#[test]
fn run_takes_its_options() {
    let desk = Desk::new();
    let height = |options: &str| desk.number(&format!("run ball {options}"), "/end/y");
    close(height("--scenario moon --seed 4"), 11.0);
    close(height("--scenario held"), 5.0);
    close(height("--set g=2 --set der(y)=1 --set t=1 --set has_floor=false --set mode=Used --until 5"), -7.0);
    close(height("--tolerance 1e-12 --max-steps 1000 --max-events 1000 --every 0.5"), 0.9375);
    close(height("--inputs inputs.csv --until 1"), 10.0 / 3.0);
    for method in ["automatic", "runge-kutta", "taylor", "implicit", "symplectic:0.01"] {
        close(height(&format!("--method {method}")), 0.9375);
    }
    let block = "run sliding-block --set table[1][0]=7 --set der(block.x)=2";
    all_close(["/end/block.x", "/end/t"].map(|pointer| desk.number(block, pointer)), [9.0, 10.0]);
    assert!(desk.run("run ball").contains("floor") && desk.run("run ball --every 0.25").contains("3.75"));

    desk.exits(1, "run ball --until 9 --max-events 4");
    desk.exits(2, "run ball --set e=2");
    desk.exits(2, "run ball --set unknown=1");
}

#[test]
fn sweep_takes_the_options_of_run() {
    let options = "--scenario drop --config config.json --inputs inputs.csv --set g=10 --seed 1 --method implicit \
        --until 1 --tolerance 1e-9 --max-steps 1000 --max-events 100";
    let printed = Desk::new().run(&format!("sweep ball {options} --vary y=5:6:2"));
    let mut rows = csv::Reader::from_reader(printed.as_bytes());
    let column = rows.headers().unwrap().iter().position(|name| name == "end.y").unwrap();
    let heights: Vec<f64> = rows.records().map(|row| row.unwrap()[column].parse().unwrap()).collect();
    all_close(heights.try_into().unwrap(), [10.0 / 3.0, 13.0 / 3.0]);
}

#[test]
fn each_command_writes_its_pictures() {
    let desk = Desk::new();
    let energies = "energy.kinetic,energy.potential,energy.total,energy.work,energy.dissipated,energy.impact_loss";
    let commands = [
        (format!("run ball --until 0.1 --plot y,feet,energy.switched,energy.residual --plot {energies}"), 4),
        ("sweep ball --vary e=0:1:2 y=1:2:2 --plot first_impact".into(), 3),
        ("join part-0.csv part-1.csv --plot end.y".into(), 3),
        ("optimize height".into(), 4),
    ];
    for (index, (command, count)) in commands.into_iter().enumerate() {
        let kinds = &[("html", "<html"), ("svg", "<svg"), ("png", "PNG"), ("gif", "GIF8")][..count];
        desk.run(&kinds.iter().fold(command, |command, (kind, _)| format!("{command} --out {index}.{kind}")));
        assert!(kinds.iter().all(|(kind, mark)| desk.read(&format!("{index}.{kind}")).contains(mark)));
    }
}

#[test]
fn optimize_takes_its_options() {
    let desk = Desk::new();
    close(desk.number("optimize field --set fence=40", "/variables/width"), 10.0);
    close(
        desk.number("optimize height --set goal=6 --set g=8 --set der(y)=2 --set seed=1 --seed 2", "/variables/y"),
        6.0,
    );
    assert!(desk.exits(1, "optimize height --set goal=99 --json").contains("\"failure\""));
    desk.exits(2, "optimize height --set unknown=1");
}

#[test]
fn the_other_commands_answer() {
    let desk = Desk::new();
    let list = desk.run("list");
    assert!(
        ["sliding-block", "A ball that is dropped.", "moon", "height", "fence"].iter().all(|word| list.contains(word))
    );
    assert!(
        desk.run("equations ball").contains("der(der(y))") && desk.run("equations ball --latex").contains(r"\ddot{y}")
    );
    assert!(desk.run("equations ball --rust").contains("fn "));
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(desk.run(&format!("completions {shell}")).contains("sweep"));
    }
    desk.run("--version");
    // A game needs a terminal. Options before `--help` must still be known.
    desk.run("play ball --scenario drop --config config.toml --set e=1 --seed 1 --method taylor --help");
    desk.exits(2, "play ball --unknown --help");

    let alone = Command::new(env!("CARGO_BIN_EXE_toys")).args(["run", "--json"]).env("ONE_TOY", "").output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&alone.stdout).unwrap()["model"], "sliding-block");
}

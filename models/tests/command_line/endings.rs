//! How a command ends at a limit, a signal, a closed pipe or a full disk.

use crate::{routh, scratch, table};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::Value;
use std::fs;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

const ROUTH: &str = env!("CARGO_BIN_EXE_routh");

/// A pendulum's run of days, with little to keep.
const ENDLESS: &str = "pendulum --until 1e9 --max-steps 100000000000";

fn folder(name: &str) {
    _ = fs::remove_dir_all(scratch(name));
    fs::create_dir(scratch(name)).unwrap();
}

fn files_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch(folder)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn read(file: &str) -> String {
    fs::read_to_string(scratch(file)).unwrap()
}

/// The line calls the program `routh`.
fn shell(line: &str) -> Output {
    let script = format!("routh() {{ \"$0\" \"$@\"; }}; {line}");
    Command::new("sh").args(["-c", &script, ROUTH]).current_dir(scratch("")).output().unwrap()
}

#[track_caller]
fn assert_ends(line: &str, status: i32, message: &str) {
    let ended = shell(line);
    let error = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code() == Some(status) && error.contains(message), "{line}: {}: {error}", ended.status);
}

/// Presses Ctrl-C once a terminal shows `cue`, and gives all that it has shown by the end.
fn interrupted(folder: &str, arguments: &str, cue: impl Fn(&str) -> bool) -> String {
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(ROUTH);
    command.args(arguments.split(' '));
    command.cwd(scratch(folder));
    command.env("TERM", "xterm");
    command.env("TMPDIR", scratch(folder));
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let (mut screen, mut keys) = (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
    let (mut shown, mut bytes, mut is_pressed) = (String::new(), [0; 4096], false);
    while let Ok(count @ 1..) = screen.read(&mut bytes) {
        shown += &String::from_utf8_lossy(&bytes[..count]);
        if !is_pressed && cue(&shown) {
            keys.write_all(b"\x03").unwrap();
            is_pressed = true;
        }
    }
    assert_eq!(child.wait().unwrap().signal(), Some("Interrupt"), "{shown}");
    shown
}

#[test]
fn a_long_run_shows_progress_and_an_interrupted_one_writes_what_it_has() {
    folder("cut-run");
    let arguments = format!("run {ENDLESS} --out a.csv --out a.json --out a.npy");
    let shown = interrupted("cut-run", &arguments, |shown| shown.contains("of 1000000000, 0%"));
    assert!(shown.contains("Interrupted at t = ") && shown.contains("At the end"), "{shown}");
    assert_eq!(files_in("cut-run"), ["a.csv", "a.json", "a.npy"]);

    let saved: Value = serde_json::from_str(&read("cut-run/a.json")).unwrap();
    let (_, rows) = table("cut-run/a.csv");
    assert!(saved["failure"].as_str().unwrap().starts_with("Interrupted") && saved["until"] == saved["end"]["t"]);
    assert!(rows.len() == 1001 && saved["until"] == rows[1000][0] && rows[1000][0] > 0.0);
    for row in rows {
        assert!((row[2] * row[2] / 2.0 - 9.81 * (row[1].cos() - 1f64.cos())).abs() < 1e-6, "{row:?}");
    }
}

#[test]
fn an_interrupted_sweep_pictures_its_rows_and_leaves_no_scratch() {
    folder("cut-sweep");
    fs::write(scratch("cut-sweep/cases.csv"), "t\n999999999\n999999998\n0\n1\n2\n3\n").unwrap();
    let arguments = format!("sweep {ENDLESS} --cases cases.csv --threads 1 --out map.svg");
    let shown = interrupted("cut-sweep", &arguments, |shown| shown.contains("2/6 runs"));
    assert!(shown.contains("Interrupted with 2 of 6 rows") && !shown.contains("--resume"), "{shown}");
    assert!(read("cut-sweep/map.svg").contains("Interrupted with 2 of 6 rows"));
    assert_eq!(files_in("cut-sweep"), ["cases.csv", "map.svg"]);
}

#[test]
fn an_interrupted_optimization_writes_its_iterates() {
    folder("cut-solve");
    let arguments = "optimize swing-up --set max_force=0.3 --out way.json";
    let shown = interrupted("cut-solve", arguments, |shown| shown.contains(" iterations, objective "));
    let saved: Value = serde_json::from_str(&read("cut-solve/way.json")).unwrap();
    assert!(shown.contains("swing-up: interrupted") && saved["status"] == "interrupted", "{shown}");
    assert!((1..400).contains(&saved["iterates"].as_array().unwrap().len()));
}

#[test]
fn a_second_signal_ends_at_once_and_leaves_the_earlier_file() {
    folder("twice");
    fs::write(scratch("twice/a.csv"), "precious").unwrap();
    let mut command = Command::new(ROUTH);
    command.args("run ball --until 10 --every 2e-7 --out a.csv".split(' ')).current_dir(scratch("twice"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let is_filled = |name: &String| fs::metadata(scratch("twice").join(name)).is_ok_and(|file| file.len() > 100);
    while child.try_wait().unwrap().is_none() {
        if files_in("twice").iter().any(is_filled) {
            shell(&format!("kill -INT {}", child.id()));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(2));
    // That is all, since a pipe is shown no progress.
    assert_eq!(ended.stderr, b"Interrupted; the file that was being written is as before.\n");
    assert_eq!((files_in("twice"), read("twice/a.csv")), (vec!["a.csv".into()], "precious".into()));
}

#[test]
fn a_full_disk_damages_no_file_and_leaves_no_draft() {
    folder("full");
    let names = ["a.csv", "a.gif", "a.html", "a.json", "a.npy", "a.png", "a.svg"];
    names.iter().for_each(|name| fs::write(scratch("full").join(name), "precious").unwrap());
    let outs = names.map(|name| format!("--out {name}")).join(" ");
    let ended = shell(&format!("cd full; ulimit -f 1; routh run ball --until 0.01 {outs}"));
    assert_eq!((ended.status.code(), files_in("full")), (Some(2), names.map(String::from).into()));
    for name in names {
        assert!(String::from_utf8_lossy(&ended.stderr).contains(&format!("cannot write `{name}`")), "{ended:?}");
        assert_eq!(read(&format!("full/{name}")), "precious");
    }

    let sweep = "sweep ball --vary e=0:0.5:20 --until 1";
    assert_ends(&format!("ulimit -f 2; routh {sweep} --out full/rows.csv"), 2, "cannot write");
    assert!(read("full/rows.csv").ends_with('\n'));
    routh(&format!("{sweep} --out full/rows.csv --resume"));
    assert_eq!(read("full/rows.csv"), routh(sweep).out);
}

#[test]
fn each_command_reports_a_full_output_and_takes_a_closed_one_quietly() {
    for arguments in [
        "--help",
        "list",
        "run ball --every 0.1",
        "run ball --json",
        "sweep ball --vary e=0:0.5:1e6",
        "optimize two-cubics",
        "equations ball",
        "completions bash",
    ] {
        assert_ends(&format!("routh {arguments} > /dev/full"), 2, "No space left");
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(ROUTH);
        let status = command.args(arguments.split(' ')).stdout(closed.try_clone().unwrap()).stderr(closed).status();
        assert_eq!(status.unwrap().code(), Some(0), "{arguments}");
    }
    assert_ends("routh run ball --max-events 1 2> /dev/full", 1, "");
}

#[test]
fn a_run_that_uses_up_the_memory_fails_with_what_it_has() {
    let run = "ulimit -v 300000; routh run ball --until 1e9 --scenario elastic";
    assert_ends(&format!("{run} --max-events 1000000000"), 1, "the system has no memory for more than");
    assert_ends(&format!("{run} --method symplectic:1e-4 --max-steps 1000000000"), 1, "no memory for more than");
}

#[test]
fn a_job_beyond_a_limit_is_refused_before_it_begins() {
    for (line, cause) in [
        ("routh run horde --until 100 --every 1e-5", "over a billion numbers"),
        ("routh run ball --set t=1e15 --until 1.000000000001e15 --every 1e-4", "lost in the rounding"),
        ("routh sweep ball --vary e=0:1:1000000000", "1000000000 cases are over a hundred million"),
        ("routh sweep ball --vary e=0:1:1e5 y=1:2:1e5 --shard 0/2", "5000000000 cases are over"),
        ("routh optimize aim --set max_time=1e300", "at most 100"),
    ] {
        assert_ends(line, 2, cause);
    }
    let shard = routh("sweep ball --vary e=0:1:1e9 --shard 0/500000000");
    assert_eq!(shard.out.lines().count(), 3);
    if cfg!(target_arch = "x86_64") {
        assert_ends("export ROUTH_CPU=AVX2; routh run ball", 2, "`ROUTH_CPU` must be");
    }
}

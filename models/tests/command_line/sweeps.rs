//! `sweep` and `join`.

use crate::{Ended, json, routh, scratch};
use std::collections::HashMap;
use std::fs;

pub type Row = HashMap<String, String>;

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[track_caller]
pub fn printed(arguments: &str) -> String {
    let ended = routh(arguments);
    assert_eq!(ended.status, Some(0), "{arguments}: {}", ended.error);
    ended.out
}

/// Empties a folder of the test's own.
pub fn folder(name: &str) {
    _ = fs::remove_dir_all(scratch(name));
    fs::create_dir(scratch(name)).unwrap();
}

pub fn read(file: &str) -> String {
    fs::read_to_string(scratch(file)).unwrap()
}

#[track_caller]
pub fn assert_refused(arguments: &str, cause: &str) {
    let Ended { status, out, error } = routh(arguments);
    assert!(status == Some(2) && out.is_empty() && error.contains(cause), "{arguments}: {status:?}, {error}");
}

#[test]
fn each_combination_is_a_row_with_its_closed_form() {
    let ended = routh("sweep ball --vary e=0.1:0.9:9 y=1:1.2:3 --set g=8 --until 0.555");
    let rows = rows(&ended.out);
    assert_eq!((ended.status, ended.error.as_str(), rows.len()), (Some(0), "", 27));
    for (case, row) in rows.iter().enumerate() {
        let given = [case.to_string(), format!("0.{}", 1 + case / 3), format!("1.{}", case % 3)];
        assert_eq!(["case", "e", "y"].map(|name| row[name].clone()), given);
        assert_eq!(["status", "events", "cause", "cases"].map(|name| &row[name]), ["done", "1", "", "27"]);
        let [e, height, end, loss] =
            ["e", "y", "end.y", "energy.impact_loss"].map(|name| row[name].parse::<f64>().unwrap());
        let flight = 0.555 - height.sqrt() / 2.0;
        assert!((end - (4.0 * e * height.sqrt() - 4.0 * flight) * flight).abs() < 1e-12, "{row:?}");
        assert!((loss - 8.0 * height * (1.0 - e * e)).abs() < 1e-12, "{row:?}");
    }
}

#[test]
fn a_row_has_the_very_numbers_of_its_run() {
    for (options, name, range) in [
        ("double-pendulum --scenario chaos --until 3 --tolerance 1e-7", "der(q[1])", "-1:1:3"),
        ("cart-pole --until 0.5", "theta", "0.1:0.2:2"),
        ("pong --until 0.02", "seed", "18446744073709551615:18446744073709551611:3"),
        ("flappy-bird --seed 4", "has_pipes", "false:true:2"),
    ] {
        for row in rows(&printed(&format!("sweep {options} --vary {name}={range}"))) {
            let run = json(&format!("{options} --{}{}", setting(name), row[name]));
            for group in ["end", "energy"] {
                for (key, value) in run[group].as_object().unwrap() {
                    let cell = &row[&format!("{group}.{key}")];
                    assert_eq!(
                        &serde_json::from_str(cell).unwrap_or(serde_json::json!(cell)),
                        value,
                        "{options}: {key}"
                    );
                }
            }
            assert_eq!(row["events"], run["events"].as_array().unwrap().len().to_string());
            assert_eq!(row["cause"], run["stopped"].as_str().unwrap_or_default());
        }
    }
}

fn setting(name: &str) -> String {
    if name == "seed" { "seed=".into() } else { format!("set {name}=") }
}

#[test]
fn a_run_that_fails_or_is_refused_is_a_row_with_its_cause() {
    let ended = routh("sweep ball --scenario elastic --vary y=-4:6:3 --until 1.5 --max-events 1");
    let rows = rows(&ended.out);
    assert!(ended.status == Some(0) && ended.error.starts_with("2 of 3 runs failed"), "{}", ended.error);
    assert_eq!(column(&rows, "status"), ["refused", "failed", "done"]);
    assert!(rows[0]["cause"].contains("floor") && rows[0]["end.y"].is_empty(), "{:?}", rows[0]);
    assert!(rows[1]["cause"].contains("--max-events") && rows[1]["end.t"].parse::<f64>().unwrap() < 1.5);
}

#[test]
fn threads_and_shards_change_no_byte() {
    folder("shards");
    let sweep = "sweep double-pendulum --scenario chaos --until 2 --vary q[0]=0:3:11 --vary m[1]=0:1:3";
    let whole = printed(&format!("{sweep} --threads 1"));
    assert_eq!(printed(&format!("{sweep} --threads 3")), whole);
    for (parts, sizes) in [(2, 16..=17), (7, 4..=5)] {
        let names: Vec<_> = (0..parts).map(|part| format!("shards/{part}-of-{parts}.csv")).collect();
        for (part, name) in names.iter().enumerate() {
            printed(&format!("{sweep} --shard {part}/{parts} --threads {} --out {name}", 1 + part % 2));
            assert!(sizes.contains(&rows(&read(name)).len()));
        }
        assert_eq!(printed(&format!("join {}", names.into_iter().rev().collect::<Vec<_>>().join(" "))), whole);
    }
}

#[test]
fn join_notices_a_part_that_is_missing_unfinished_doubled_or_foreign() {
    folder("join");
    let sweep = "sweep ball --until 1 --vary e=0:1:9";
    for (options, name) in [("0/3", "a"), ("1/3", "b"), ("2/3", "c"), ("0/20", "none"), ("2/3 --set g=1", "moon")] {
        printed(&format!("{sweep} --shard {options} --out join/{name}.csv"));
    }
    let last = read("join/c.csv");
    fs::write(scratch("join/torn.csv"), &last[..last.len() - 1]).unwrap();
    fs::write(scratch("join/edited.csv"), last.replace("\n7,", "\n8,")).unwrap();
    fs::write(scratch("join/other.csv"), "t,y\n0,1\n").unwrap();
    let join = |parts: &str| {
        parts.split(' ').fold("join --out join/all.csv".into(), |all: String, part| format!("{all} join/{part}.csv"))
    };
    for (parts, cause) in [
        ("b c", "cases 0 to 2, before `join/b.csv`"),
        ("a c", "cases 3 to 5, after `join/a.csv`"),
        ("a b", "cases 6 to 8, after `join/b.csv`"),
        ("a b torn", "case 8, after `join/torn.csv`"),
        ("a b b c", "both have case 3"),
        ("a b moon", "not of the same sweep"),
        ("a b edited", "line 3 is not the next row"),
        ("a b other", "not a file as `sweep` writes it"),
        ("none", "no part has a row"),
    ] {
        assert_refused(&join(parts), cause);
        assert!(!scratch("join/all.csv").exists());
    }
    assert_refused("join join/a.csv join/b.csv join/c.csv --out join/../join/c.csv", "this command reads it");
    printed(&join("c none a b"));
    assert_eq!(read("join/all.csv"), printed(sweep));
}

#[test]
fn an_earlier_file_is_kept_or_resumed() {
    folder("kept");
    let sweep = "sweep ball --until 1 --vary e=0:1:9";
    let (whole, command) = (printed(sweep), format!("{sweep} --out kept/rows.csv"));
    for earlier in ["precious", "dear"] {
        fs::write(scratch("kept/rows.csv"), earlier).unwrap();
        assert_refused(&format!("{command} --resume"), "not a file as `sweep` writes it");
        assert_refused(&format!("{command} --tolerance 5"), "the tolerance is 5");
        assert!(routh(&command).error.contains("is kept as"));
    }
    assert_eq!(["", ".~1~", ".~2~"].map(|end| read(&format!("kept/rows.csv{end}"))), [&whole, "precious", "dear"]);

    let header = whole.find('\n').unwrap() + 1;
    for length in [0, header, header + 5, whole.len() / 2, whole.len()] {
        fs::write(scratch("kept/rows.csv"), &whole[..length]).unwrap();
        printed(&format!("{command} --resume"));
        assert_eq!(read("kept/rows.csv"), whole);
    }
    for other in ["--until 2", "--set y=2", "--seed 1", "--scenario elastic", "--vary g=1:2:2"] {
        assert_refused(&format!("{command} --resume {other}"), "another sweep");
    }
    fs::write(scratch("stops.toml"), "scenario = 'settle'\nstop_at = ['floor']").unwrap();
    assert_refused(&format!("{command} --resume --config stops.toml"), "another sweep");
    assert_refused(&format!("{command} --resume --shard 1/2"), "this shard has cases 4 to 8");
    assert_eq!((read("kept/rows.csv"), fs::read_dir(scratch("kept")).unwrap().count()), (whole, 3));
}

#[test]
fn bad_options_are_refused() {
    for (options, cause) in [
        ("ball", "--vary"),
        ("ball --vary e=0:1:2 --cases any.csv", "cannot be used with"),
        ("ball --vary ee=0:1:2", "did you mean `e`?"),
        ("ball --vary e=0:1", "FROM:TO:COUNT"),
        ("ball --vary e=0:1:0.1", "counts the values"),
        ("ball --vary e=0:1:0", "counts the values"),
        ("ball --vary e=0,5:1:2", "with a point"),
        ("ball --vary e=0:inf:2", "finite"),
        ("ball --vary e=0:1:2 e=0:1:3", "twice"),
        ("ball --vary e=0:1:1e10 g=0:1:1e10", "too many"),
        ("ball --vary seed=0:100:100", "there are 101"),
        ("flappy-bird --vary has_pipes=0:1:3", "it has 2 values"),
        ("ball --vary e=0:1:2 --shard 4/4", "the last is 3/4"),
        ("ball --vary e=0:1:2 --shard 0/0", "I/N"),
        ("ball --vary e=0:1:2 --threads 0", "--threads"),
        ("ball --vary e=0:1:2 --until -1", "not before the start"),
        ("ball --vary e=0:1:2 --out rows.txt", "`.csv`"),
        ("ball --vary e=0:1:2 --resume", "--out"),
    ] {
        assert_refused(&format!("sweep {options}"), cause);
    }
}

#[cfg(unix)]
mod while_running {
    use super::*;
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};
    use std::io::Read;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    #[test]
    fn a_signal_leaves_the_finished_rows_whole() {
        folder("signal");
        // Only the last run is long: days, without the signal.
        fs::write(scratch("signal/cases.csv"), "t\n99999999\n99999998\n99999997\n0\n").unwrap();
        for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
            let file = format!("signal/{name}.csv");
            let sweep = format!(
                "sweep double-pendulum --cases signal/cases.csv --until 1e8 --max-steps 100000000000 --out {file}"
            );
            let mut command = Command::new(env!("CARGO_BIN_EXE_routh"));
            let mut child =
                command.args(sweep.split(' ')).current_dir(scratch("")).stderr(Stdio::piped()).spawn().unwrap();
            let deadline = Instant::now() + Duration::from_secs(120);
            while !(scratch(&file).exists() && read(&file).lines().count() == 4) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(5));
            }
            let second = routh(&sweep.replace("1e8", "0"));
            let kill = Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
            if !kill.is_ok_and(|status| status.success()) {
                child.kill().unwrap();
            }
            let ended = child.wait_with_output().unwrap();
            assert!(second.error.contains("another sweep is writing it"), "{}", second.error);
            assert_eq!(ended.status.signal(), Some(number));
            assert_eq!(String::from_utf8_lossy(&ended.stderr).contains("3 of 4 rows"), name != "KILL");
            assert_eq!(column(&rows(&read(&file)), "status"), ["done"; 3]);
        }
    }

    #[test]
    fn a_terminal_shows_a_bar() {
        folder("bar");
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_routh"));
        command.args("sweep ball --vary e=0:1:12 --until 1 --out rows.csv".split(' '));
        command.cwd(scratch("bar"));
        command.env("TERM", "xterm");
        let (mut child, mut screen) = (pair.slave.spawn_command(command).unwrap(), Vec::new());
        drop(pair.slave);
        _ = pair.master.try_clone_reader().unwrap().read_to_end(&mut screen);
        assert!(child.wait().unwrap().success() && String::from_utf8_lossy(&screen).contains("/12 runs"));
    }
}

//! The files of `--out`, and the scripts of `completions`.

use crate::{routh, scratch};
use serde_json::Value;
use std::fs;

fn read(file: &str) -> String {
    fs::read_to_string(scratch(file)).unwrap()
}

#[track_caller]
fn succeed(arguments: &str) -> String {
    let ended = routh(arguments);
    assert_eq!(ended.status, Some(0), "{arguments}: {}", ended.error);
    ended.out
}

#[track_caller]
fn refused(arguments: &str) -> String {
    let ended = routh(arguments);
    assert_eq!((ended.status, ended.out.as_str()), (Some(2), ""), "{arguments}");
    ended.error
}

/// With draws, a table of inputs, a controller, a guess, a method and a limit.
#[test]
fn a_saved_run_repeats_itself_bit_for_bit() {
    fs::write(scratch("saved-inputs.csv"), "t,u\n0,0.1\n0.3,-2\n0.3,1e-7\n").unwrap();
    for options in [
        "pong --seed 18446744073709551615 --until 0.2 --set field.x=0.1",
        "cart-pole --inputs saved-inputs.csv --until 1 --every 0.3",
        "flappy-bird",
        "lander --until 2 --set rocket.x=-60.000000000000007",
        "slider-crank --set t=0.1 --until 0.5 --tolerance 1e-8",
        "pendulum --method symplectic:0.01 --until 1",
        "ball --max-events 3",
    ] {
        let (first, model) =
            (routh(&format!("run {options} --json --out saved.json")), options.split(' ').next().unwrap());
        let second = routh(&format!("run {model} --config saved.json --json --out again.json"));
        assert_eq!((second.status, &second.out), (first.status, &first.out), "{options}: {}", second.error);
        assert!(read("again.json") == read("saved.json"), "{options}");
        let [printed, saved] =
            [first.out, read("saved.json")].map(|text| serde_json::from_str::<Value>(&text).unwrap());
        assert!(printed.as_object().unwrap().iter().all(|(key, value)| saved[key] == *value), "{options}");
        assert_eq!((saved["format"].as_str(), saved["version"].as_u64()), (Some("routh-run"), Some(1)));
    }
}

#[test]
fn a_saved_run_that_cannot_be_repeated_is_refused() {
    succeed("run lander --until 0.1 --out steered.json");
    assert!(refused("run lander --config steered.json --scenario free-fall").contains("holds no Rust code"));
    assert!(refused("run ball --config steered.json").contains("for the model `lander`"));
    fs::write(scratch("later.json"), read("steered.json").replace(r#""version":1"#, r#""version":2"#)).unwrap();
    assert!(refused("run lander --config later.json").contains("a later routh"));
    fs::write(scratch("slip.json"), r#"{"end": 3}"#).unwrap();
    assert!(refused("run ball --config slip.json").contains("unknown key `end`"));
}

/// The run itself would fail with the status 1, and would write the first file.
#[test]
fn what_cannot_be_written_is_found_before_the_run() {
    fs::write(scratch("source.json"), "{}").unwrap();
    fs::create_dir_all(scratch("folder.html")).unwrap();
    let long = format!("--out {}.svg", "n".repeat(300));
    for (more, cause) in [
        ("--out nowhere/run.html", "its folder does not exist"),
        ("--out folder.html", "it is a folder"),
        ("--out new.csv/", "it is a folder"),
        ("--out run.pdf", "`.html`, `.svg`, `.png`, `.gif`, `.csv`, `.json` or `.npy`"),
        ("--config source.json --out source.json", "this command reads it"),
        ("--plot der(z)", "did you mean `der(y)`?"),
        (&long, "cannot write"),
    ] {
        let error = refused(&format!("run ball --max-events 1 --out unwritten.csv {more}"));
        assert!(error.contains(cause) && !scratch("unwritten.csv").exists(), "{more}: {error}");
    }
    assert_eq!(read("source.json"), "{}");
}

#[test]
fn the_picture_of_a_sweep_is_the_same_whole_resumed_or_joined() {
    let sweep = "sweep ball --vary e=0.5:0.9:5 y=1:2:4 --until 2";
    succeed(&format!("{sweep} --out whole.svg"));
    for shard in 0..2 {
        succeed(&format!("{sweep} --shard {shard}/2 --out half{shard}.csv"));
    }
    succeed("join half1.csv half0.csv --out joined.svg");
    succeed(&format!("{sweep} --resume --out half0.csv --out resumed.svg"));
    let whole = read("whole.svg");
    assert_eq!(read("resumed.svg"), whole);
    assert_eq!(read("joined.svg").replace(">ball<", ">ball, scenario settle<"), whole);
    // The cells, and the steps of the key.
    assert_eq!(whole.matches("<polygon").count(), 20 + 110);

    assert!(refused(&format!("{sweep} --resume --out whole.svg")).contains("needs the `.csv`"));
    assert!(refused(&format!("{sweep} --out whole.svg --plot event")).contains("did you mean `events`?"));
    assert!(refused(&format!("{sweep} --out whole.gif")).contains("`.csv`, `.html`, `.svg` or `.png`"));
}

#[test]
fn a_picture_puts_the_cases_in_order_names_their_words_and_owns_to_failures() {
    let picture = |name: &str, options: &str, cases: &str| {
        fs::write(scratch(&format!("{name}.csv")), cases).unwrap();
        succeed(&format!("sweep {options} --cases {name}.csv --out {name}.svg"));
        read(&format!("{name}.svg"))
    };
    let sorted = picture("sorted", "ball --until 2", "id,e\n1,0.5\n2,0.6\n3,0.7\n4,0.8\n");
    assert_eq!(picture("shuffled", "ball --until 2", "id,e\n1,0.7\n2,0.5\n3,0.8\n4,0.6\n"), sorted);
    assert!(sorted.contains(">e</text>") && !sorted.contains("<polygon"), "{sorted}");

    let words = picture("worded", "flappy-bird", "has_pipes,y\ntrue,1\nfalse,1\ntrue,2\nfalse,2\n");
    assert!(words.find(">false<").unwrap() < words.find(">true<").unwrap());

    // The last two bounce more than three times.
    let failing = picture("failing", "ball --until 3 --max-events 3 --plot y", "e\n1\n0.999\n0.3\n0.1\n");
    assert!(failing.contains("2 of the 4 cases failed") && failing.matches("<polygon").count() == 2, "{failing}");
}

#[test]
fn a_row_names_each_impact_once_in_order() {
    let rows = succeed("sweep angry-birds-space --vary alpha=0.85:0.85:1");
    assert!(rows.contains(",bird/pig1 pig1/planet2 bird/planet1,"), "{rows}");
}

#[test]
fn an_optimization_is_saved_with_what_it_was_given_and_every_iterate() {
    succeed("optimize two-cubics --set p=0.25 --out cubics.json --out cubics.svg");
    let saved: Value = serde_json::from_str(&read("cubics.json")).unwrap();
    assert_eq!((&saved["version"], &saved["set"]), (&1.into(), &serde_json::json!({"p": 0.25})));
    let iterates = saved["iterates"].as_array().unwrap();
    assert_eq!((iterates.len() - 1, &iterates[0][1]), (saved["iterations"].as_u64().unwrap() as usize, &20.0.into()));
    assert_eq!(iterates[iterates.len() - 1][1], saved["objective"]);
    assert!(read("cubics.svg").contains(">acceleration<"));
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_models_and_scenarios() {
    let script = succeed("completions bash");
    let complete = |script: &str, words: &str| {
        let call = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); set -- $(complete -p "${COMP_WORDS[0]}" | sed 's/.*-F //')
            "$1" "$2" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}""#;
        let program = format!("{script}\nCOMP_WORDS=({words}); {call}; echo \"${{COMPREPLY[@]}}\"");
        String::from_utf8(std::process::Command::new("bash").args(["-c", &program]).output().unwrap().stdout).unwrap()
    };
    let found = ["opt", "run ang", "optimize two", "run ball --scenario elas", "sweep ball --res"]
        .map(|words| complete(&script, &format!("routh {words}")));
    assert_eq!(found.concat(), "optimize\nangry-birds-space\ntwo-cubics\nelastic\n--resume\n");
    let renamed = scratch("my-sim");
    _ = fs::remove_file(&renamed);
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_routh"), &renamed).unwrap();
    let script =
        String::from_utf8(std::process::Command::new(renamed).args(["completions", "bash"]).output().unwrap().stdout);
    assert_eq!(complete(&script.unwrap(), "my-sim run ang"), "angry-birds-space\n");
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(succeed(&format!("completions {shell}")).contains("max-events"), "{shell}");
    }
}

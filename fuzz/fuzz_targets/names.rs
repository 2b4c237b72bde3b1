//! Any text as the values of `--set`, `--vary`, `--shard` and the like. Each line is one, whose first letter picks the option.

#![no_main]

use routh_fuzz::{cli, scratch};

const OPTIONS: [(char, &str); 7] = [
    ('s', "--set"),
    ('v', "--vary"),
    ('/', "--shard"),
    ('p', "--plot"),
    ('m', "--method"),
    ('u', "--until"),
    ('r', "--seed"),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A sweep that has no rows to resume reads all its options, and is refused just before its first run.
    let picture = scratch("sweep.svg").display().to_string();
    let mut words = ["routh", "sweep", "--resume", "--out", &picture].map(String::from).to_vec();
    for line in text.lines() {
        words.extend(
            OPTIONS.iter().find_map(|(letter, option)| Some(format!("{option}={}", line.strip_prefix(*letter)?))),
        );
    }
    assert!(cli().carry_out(&words).is_err());
});

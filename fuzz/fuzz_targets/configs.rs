//! Any bytes as a config in TOML and in JSON.

#![no_main]

use routh_fuzz::{check_refusal, cli, saved};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cli = cli();
    for name in ["config.toml", "config.json"] {
        if let Err(message) = cli.read_config(&saved(name, bytes)) {
            check_refusal(&message, bytes);
        }
    }
});

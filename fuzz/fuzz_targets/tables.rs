//! Any bytes as a table of inputs, of cases and of measurements.

#![no_main]

use routh_fuzz::{Cart, check_refusal, cli, saved};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (cli, path) = (cli(), saved("table.csv", bytes));
    let (inputs, cases) = (cli.read_inputs(&path), cli.count_cases(&path));
    // With nothing to vary, a fit ends once it has read its file.
    let fit = routh_optimize::Fit::new(&routh::Simulation::new(&Cart::default())).csv(&path);
    let measurements = fit.solve().unwrap_err().to_string();
    let refusals =
        [inputs.as_ref().err(), cases.as_ref().err(), Some(&measurements).filter(|own| own.contains("table.csv"))];
    refusals.into_iter().flatten().for_each(|message| check_refusal(message, bytes));

    // The encoding and the line ends change nothing, not even a refusal.
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains(['\r', '\u{feff}'])) {
        let wide: Vec<u8> =
            format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let path = saved("table.csv", wide);
        assert_eq!((inputs, cases), (cli.read_inputs(&path), cli.count_cases(&path)));
    }
});

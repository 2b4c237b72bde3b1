//! The table of the studies.

use std::sync::Once;

fn print_header() {
    println!("| {:<34} | {:>10} | {:<38} | {:>10} | {:>5} |", "workload", "routh", "peer", "its figure", "ratio");
    println!("|{:-<36}|{:-<11}:|{:-<40}|{:-<11}:|{:-<6}:|", "", "", "", "", "");
}

/// The ratio is routh's time over the peer's, so less is better.
pub fn print_row(workload: &str, peer: &str, times: [f64; 2]) {
    print_figures(workload, peer, times, duration);
}

/// Likewise for any figure of which less is better.
pub fn print_figures(workload: &str, peer: &str, [own, theirs]: [f64; 2], spell: fn(f64) -> String) {
    static HEADER: Once = Once::new();
    HEADER.call_once(print_header);
    println!("| {workload:<34} | {:>10} | {peer:<38} | {:>10} | {:>5.2} |", spell(own), spell(theirs), own / theirs);
}

fn duration(seconds: f64) -> String {
    let (scale, unit) =
        [(1.0, "s"), (1e3, "ms"), (1e6, "µs")].into_iter().find(|unit| seconds * unit.0 >= 1.0).unwrap_or((1e9, "ns"));
    let value = seconds * scale;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

//! The files that another program reads. Each number has the digits that give it back bit for bit.

mod json;
mod npy;
mod samples;

pub use json::{write_outcome, write_saved_run};
pub use npy::write_npy;
pub use samples::Sampling;

/// What a spreadsheet would take for a formula gets an apostrophe, also after a semicolon, where some start a cell.
pub fn inert(text: &str) -> String {
    let inert = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        let is_number = piece.parse().is_ok_and(f64::is_finite);
        format!("{}{piece}", if is_formula && !is_number { "'" } else { "" })
    };
    text.replace(char::is_control, " ").split(';').map(inert).collect::<Vec<_>>().join(";")
}

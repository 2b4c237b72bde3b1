//! Writes the files that a spreadsheet may open.

use crate::exit::Trouble;
use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Refuses before the run what would fail after it.
pub fn check_destination(path: &Path) -> Result<(), Trouble> {
    let problem = match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        _ if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) => {
            "its extension picks the format, which must be `.csv`"
        }
        _ if path.is_dir() => "it is a folder",
        Some(folder) if !folder.is_dir() => "its folder does not exist",
        _ => return Ok(()),
    };
    Err(Trouble::Input(format!("cannot write `{}`: {problem}", path.display())))
}

/// An earlier file is replaced only by a whole new one.
pub fn replace(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> Result<(), String> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = target.with_extension(format!("{}.partial", std::process::id()));
    let written = match fs::metadata(&target) {
        Ok(old) if !old.is_file() || old.permissions().readonly() => File::create(&target).and_then(write),
        old => File::create_new(&draft).and_then(|file| {
            let kept = old.map_or(Ok(()), |old| file.set_permissions(old.permissions()));
            kept.and_then(|()| write(file))
                .and_then(|()| fs::rename(&draft, &target))
                .inspect_err(|_| _ = fs::remove_file(&draft))
        }),
    };
    written.map_err(|error| format!("cannot write `{}`: {error}", path.display()))
}

/// What a spreadsheet would take for a formula gets an apostrophe, also after a semicolon, where some start a cell.
pub fn inert(text: &str) -> String {
    let inert = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        let is_number = piece.parse().is_ok_and(f64::is_finite);
        format!("{}{piece}", if is_formula && !is_number { "'" } else { "" })
    };
    text.replace(char::is_control, " ").split(';').map(inert).collect::<Vec<_>>().join(";")
}

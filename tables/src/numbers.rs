//! Numbers and truth values as people type them.

use crate::{Flaw, shown};

/// What documents have for a minus: the sign itself, the en dash, the hyphens, the figure dash and the wide form.
const MINUSES: [char; 6] = ['−', '–', '‐', '‑', '‒', '－'];

pub fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    text.parse().or_else(|_| text.replace(MINUSES, "-").parse()).map_err(|_| {
        let is_mark = |letter: char| letter.is_whitespace() || ",.'’".contains(letter);
        let is_digits = text.chars().all(|own| own.is_ascii_digit() || is_mark(own) || is_sign(own));
        let hint = match text.matches(is_mark).count() {
            1 if is_digits && text.contains(',') => ", with a point and no comma",
            1 if text.contains('.') => "",
            1.. if is_digits && text.contains(|own: char| own.is_ascii_digit()) => ", with no mark between thousands",
            _ => "",
        };
        format!("expected a number such as 0.5 or 1e-3{hint}")
    })
}

pub fn finite(value: f64) -> Result<f64, String> {
    if value.is_finite() { Ok(value) } else { Err("expected a finite number".into()) }
}

/// As 0 or 1.
pub fn truth(text: &str) -> Result<f64, String> {
    let is_among = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    match number(text) {
        Ok(value) if value == 0.0 || value == 1.0 => Ok(value.abs()),
        _ if is_among(["true", "yes"]) => Ok(1.0),
        _ if is_among(["false", "no"]) => Ok(0.0),
        _ => Err("expected true or false".into()),
    }
}

/// A number counts even with a unit after it.
pub fn starts_with_number(text: &str) -> bool {
    let start = text.split(|letter: char| letter.is_whitespace() || ",%°".contains(letter)).next();
    start.is_some_and(|start| number(start).is_ok())
}

pub fn with_either_mark(cell: &str) -> Option<f64> {
    number(&cell.replacen(',', ".", 1)).ok()
}

/// Whether a cell is a number or a truth value. `No` may as well head a column of numbers.
pub fn is_value(cell: &str) -> bool {
    with_either_mark(cell).is_some() || ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub fn is_sign(letter: char) -> bool {
    letter == '-' || letter == '+' || MINUSES.contains(&letter)
}

/// The decimal mark of a file, which may be a point or a comma as long as the file keeps to one.
pub struct DecimalMark {
    /// That of the programs that write this file's delimiter. The other may be a mark between thousands.
    usual: char,
    /// The first number that has one, with its mark and its line.
    first: Option<(char, usize, String)>,
    is_sure: bool,
}

impl DecimalMark {
    pub fn new(delimiter: u8) -> Self {
        Self { usual: if delimiter == b';' { ',' } else { '.' }, first: None, is_sure: false }
    }

    /// `parse` reads a number with a point.
    pub fn read(&mut self, line: usize, cell: &str, parse: impl Fn(&str) -> Result<f64, String>) -> Result<f64, Flaw> {
        let value = match cell.contains(',') {
            true => parse(&cell.replacen(',', ".", 1)).or_else(|_| parse(cell)),
            false => parse(cell),
        };
        let value = value.map_err(|cause| (line, cause))?;
        let Some(mark) = cell.chars().find(|&letter| letter == '.' || letter == ',') else { return Ok(value) };
        let (known, first_line, first) = self.first.get_or_insert_with(|| (mark, line, cell.into()));
        if *known != mark {
            let (cell, first) = (shown(cell), shown(first));
            let fix = "keep to one decimal mark, and put none between thousands";
            return Err((
                line,
                format!("`{cell}` has `{mark}`, but `{first}` on line {first_line} has `{known}`; {fix}"),
            ));
        }
        self.is_sure = self.is_sure || mark == self.usual || !may_be_thousands(cell, mark);
        Ok(value)
    }

    /// `1,234` is in doubt to the end of the file, unless a number such as `0,5` settles it.
    pub fn check(&self) -> Result<(), Flaw> {
        let Some((mark, line, cell)) = self.first.as_ref().filter(|_| !self.is_sure) else { return Ok(()) };
        let (small, large) = (cell.replace(*mark, "."), cell.replace(*mark, ""));
        Err((*line, format!("`{cell}` could be {small} or {large}; write `{cell}0` or `{large}`")))
    }
}

fn may_be_thousands(cell: &str, mark: char) -> bool {
    let (whole, fraction) = cell.trim_start_matches(is_sign).split_once(mark).unwrap_or_default();
    let is_group = fraction.len() == 3 && fraction.bytes().all(|byte| byte.is_ascii_digit());
    is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
}

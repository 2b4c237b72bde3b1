//! Numbers as people type them.

pub fn number(text: &str) -> Result<f64, String> {
    // The minus sign of a document is as good as that of a keyboard.
    text.trim().replace('−', "-").parse().map_err(|_| {
        let hint = if text.contains(',') { ", with a point and no comma" } else { "" };
        format!("expected a number such as 0.5 or 1e-3{hint}")
    })
}

/// Reads numbers with either decimal mark, as long as a file keeps to one.
pub struct Numbers {
    mark: Option<char>,
    is_comma_usual: bool,
}

impl Numbers {
    pub fn new(delimiter: u8) -> Self {
        Self { mark: None, is_comma_usual: delimiter == b';' }
    }

    pub fn read(&mut self, cell: &str, parse: impl Fn(&str) -> Result<f64, String>) -> Result<f64, String> {
        let value = parse(&cell.replacen(',', ".", 1)).or_else(|_| parse(cell))?;
        let Some(mark) = cell.chars().find(|&letter| letter == '.' || letter == ',') else { return Ok(value) };
        let (whole, fraction) = cell.trim_start_matches(['-', '+', '−']).split_once(mark).unwrap_or_default();
        let may_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        match self.mark.replace(mark) {
            Some(known) if known != mark => {
                Err(format!("`{cell}` has `{mark}` as its decimal mark, but an earlier number has `{known}`"))
            }
            None if may_be_thousands && mark == ',' && !self.is_comma_usual => Err(format!(
                "`{cell}` could be {value} or {}; write it with a point and no comma",
                cell.replace(',', "")
            )),
            _ => Ok(value),
        }
    }
}

//! Finds a table's header among the titles and comments at its top, and with it the delimiter.

use crate::numbers::is_value;
use crate::rows::{Row, Rows};
use crate::{Flaw, is_usual_label, shown};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The header is looked for in so many rows that are not comments.
const MOST_TITLES: usize = 1000;

/// A row that may be the header.
struct Candidate {
    row: Row,
    delimiter: u8,
    /// How many of its cells are names that the reader knows.
    known: usize,
    is_comment: bool,
    /// As a title may that gives a setting: `Time,12.5`.
    has_value: bool,
    /// Whether it has a known name, and nothing else but the usual ones of labels.
    is_all_names: bool,
}

impl Candidate {
    /// NumPy writes its header as a comment.
    fn new(mut row: Row, delimiter: u8, is_known: &dyn Fn(&str) -> bool) -> Self {
        let is_comment = row.is_comment() && (row.cells[0] != "#" || delimiter == b' ');
        if is_comment && delimiter == b' ' && row.cells.len() > 1 {
            row.cells.remove(0);
        }
        let bare = row.cells[0].trim_start_matches('#').trim();
        if (is_comment || is_known(bare) || is_usual_label(bare)) && !is_known(&row.cells[0]) {
            row.cells[0] = bare.into();
        }
        let known = row.cells.iter().filter(|cell| is_known(cell)).count();
        let has_value = row.cells.iter().any(|cell| is_value(cell) && !is_known(cell));
        let is_name = |cell: &String| cell.is_empty() || is_known(cell) || is_usual_label(cell);
        let is_all_names = known > 0 && row.cells.iter().all(is_name);
        Self { row, delimiter, known, is_comment, has_value, is_all_names }
    }

    /// A title may have one of the names too, so the row with the most wins, and then the first. Of comments, the last does.
    fn rank(&self) -> impl Ord + use<> {
        let line = if self.is_comment { self.row.line } else { usize::MAX - self.row.line };
        (!self.is_comment, self.known, !self.has_value, line, self.row.cells.len())
    }
}

fn best_by(head: &[u8], delimiter: u8, is_known: &dyn Fn(&str) -> bool) -> Option<Candidate> {
    let (mut best, mut titles) = (None::<Candidate>, 0);
    for row in Rows::new(head, delimiter).map_while(Result::ok) {
        let is_comment = row.is_comment();
        let next = Candidate::new(row, delimiter, is_known);
        titles += usize::from(!is_comment);
        let is_below = next.has_value && best.as_ref().is_some_and(|best| !best.has_value && !best.is_comment);
        if titles > MOST_TITLES || is_below {
            break;
        }
        if next.known > 0 && best.as_ref().is_none_or(|best| next.rank() > best.rank()) {
            best = Some(next);
        }
    }
    best
}

/// A title may list more names than the header has. It gives way to a row of nothing but names right below it.
fn below_title(head: &[u8], title: &Candidate, is_known: &dyn Fn(&str) -> bool) -> Option<Candidate> {
    let next_by = |delimiter| {
        let mut rows = Rows::new(head, delimiter).map_while(Result::ok);
        let next = rows.find(|row| row.line > title.row.line && (title.is_comment || !row.is_comment()))?;
        // Of two comments that are parted alike, either may be the header.
        let is_rival = next.is_comment() && delimiter == title.delimiter;
        Some(Candidate::new(next, delimiter, is_known)).filter(|next| next.is_all_names && !is_rival)
    };
    DELIMITERS.into_iter().chain([b' ']).filter_map(next_by).find(|next| !next.is_comment || next.row.cells.len() > 1)
}

/// The header and the delimiter. If there is none, `missing` gives the cause from the first cell of the text.
pub fn find(
    head: &[u8],
    is_known: &dyn Fn(&str) -> bool,
    missing: impl Fn(Option<&str>) -> String,
) -> Result<(Row, u8), Flaw> {
    let present = DELIMITERS.into_iter().filter(|delimiter| *delimiter == b',' || head.contains(delimiter));
    let parted = present.filter_map(|delimiter| best_by(head, delimiter, is_known));
    // Spaces part the words of a title too, so they come last, and only between names.
    let spaced = || {
        let is_all_known = |own: &Candidate| own.row.cells.iter().all(|cell| cell.is_empty() || is_known(cell));
        best_by(head, b' ', is_known).filter(is_all_known)
    };
    let Some(best) = parted.max_by_key(Candidate::rank).or_else(spaced) else {
        let first = Rows::new(head, b',').find(|row| !row.as_ref().is_ok_and(Row::is_comment));
        let first = first.unwrap_or(Err((1, "the file is empty".into())))?;
        let name = first.cells[0].split([';', '\t', '|']).next().filter(|name| !name.is_empty() && !is_value(name));
        return Err((first.line, missing(name)));
    };
    let below = if best.is_all_names { None } else { below_title(head, &best, is_known) };
    let Candidate { row, delimiter, is_comment, .. } = below.unwrap_or(best);
    if is_comment {
        check_later_comments(head, &row, delimiter, is_known)?;
    }
    check_earlier_table(head, &row, delimiter, is_known)?;
    // With one column, a comma can only be a decimal mark.
    let delimiter = if row.cells.len() == 1 { b'\t' } else { delimiter };
    check_titles(head, &row, delimiter, is_known)?;
    Ok((row, delimiter))
}

/// A header that is a comment may be an old one, with the new one misspelt below it.
fn check_later_comments(head: &[u8], header: &Row, delimiter: u8, is_known: &dyn Fn(&str) -> bool) -> Result<(), Flaw> {
    let below = Rows::new(head, delimiter).map_while(Result::ok).skip_while(|row| row.line <= header.line);
    let mut comments = below.take_while(Row::is_comment).map(|row| Candidate::new(row, delimiter, is_known));
    let fix = "delete one, or take the `# ` from the header";
    match comments.find(|own| own.known > 0 && own.row.cells.len() == header.cells.len()) {
        Some(own) => {
            Err((own.row.line, format!("this comment or that on line {} may be the header; {fix}", header.line)))
        }
        None => Ok(()),
    }
}

/// Of two tables in one file, the first must not pass for titles.
fn check_earlier_table(head: &[u8], header: &Row, delimiter: u8, is_known: &dyn Fn(&str) -> bool) -> Result<(), Flaw> {
    let mut above = None::<Candidate>;
    for row in Rows::new(head, delimiter).map_while(Result::ok).take_while(|row| row.line < header.line) {
        if let Some(above) = above.as_ref().filter(|_| !row.is_comment()) {
            let names = &above.row.cells;
            let has_value = names.iter().zip(&row.cells).any(|(name, cell)| is_known(name) && is_value(cell));
            if has_value || above.is_all_names && !above.is_comment && row.cells.len() >= names.len() {
                let fix = "keep one table to a file, and start its titles with `# `";
                return Err((
                    above.row.line,
                    format!("this seems to be a header, and so does line {}; {fix}", header.line),
                ));
            }
        }
        let next = Candidate::new(row, delimiter, is_known);
        if !next.is_comment || next.known > 0 && above.as_ref().is_none_or(|above| !above.is_all_names) {
            above = Some(next);
        }
    }
    Ok(())
}

/// A sort can move the header down among the rows, which must not then pass for titles.
fn check_titles(head: &[u8], header: &Row, delimiter: u8, is_known: &dyn Fn(&str) -> bool) -> Result<(), Flaw> {
    let places: Vec<usize> = (0..header.cells.len()).filter(|&place| is_known(&header.cells[place])).collect();
    let titles = Rows::new(head, delimiter).map_while(Result::ok).take_while(|row| row.line < header.line);
    for title in titles.filter(|title| !title.is_comment() && title.cells.len() > places[places.len() - 1]) {
        let mut cells = places.iter().map(|&place| &title.cells[place]).filter(|cell| !cell.is_empty());
        if let Some(value) = cells.next().filter(|first| is_value(first) && cells.all(|cell| is_value(cell))) {
            let (value, line) = (shown(value), header.line);
            let fix = "move the row below it, or start it with `# ` if it is a title";
            return Err((title.line, format!("`{value}` stands above the header, which is on line {line}; {fix}")));
        }
    }
    Ok(())
}

//! A second reading of a sweep's rows: as many as a picture has room for, as numbers.

use super::census::{Census, Column};
use routh_report::__private::{Field, inert};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub const FIRST_IMPACT: &str = "first_impact";

/// What a picture has room for. A given number takes eight bytes of a page, and a result four.
const MOST_CASES: usize = 100_000;
const MOST_BYTES: usize = 6_000_000;

/// A column has at most so many words, each of at most so many letters, and so many impacts get a column of their own.
const MOST_WORDS: usize = 200;
const LONGEST_WORD: usize = 300;
const MOST_IMPACTS: usize = 40;

/// An axis with no more values than this is never thinned.
const FEW_LEVELS: usize = 4;

pub struct Fields {
    pub given: Vec<Field>,
    pub results: Vec<Field>,
    pub is_grid: bool,
    pub kept: usize,
}

/// Makes a field of one column.
struct Reading<'a> {
    column: usize,
    field: Field,
    value: Box<dyn Fn(&str) -> f64 + 'a>,
}

pub fn read(census: &Census, path: &Path) -> csv::Result<Fields> {
    let columns = &census.columns;
    let varying: Vec<usize> = (1..census.status).filter(|&column| columns[column].varies()).collect();
    // A column of words is an axis if it is a truth or a mode of a grid, and else a label.
    let has_word_axes = census.is_grid(&varying) && varying.iter().any(|&own| !columns[own].has_words);
    let (given, labels): (Vec<usize>, Vec<usize>) =
        (1..census.status).partition(|&own| has_word_axes || !columns[own].has_words);
    let axes: Vec<usize> = varying.into_iter().filter(|own| given.contains(own)).collect();

    let results = [0].into_iter().chain(labels).chain(census.status..columns.len().saturating_sub(2));
    let mut readings: Vec<Reading<'_>> =
        given.iter().copied().chain(results).map(|own| plain(own, &columns[own])).collect();
    if let Some(column) = columns.iter().rposition(|column| column.name == "impacts") {
        readings.extend(of_impacts(column, &columns[column]));
    }
    let bytes = 4 * (axes.len() + readings.iter().filter(|own| columns[own.column].varies()).count());
    let room = MOST_CASES.min(MOST_BYTES / bytes.max(1)).max(1);
    let level_stride =
        census.is_grid(&axes).then(|| level_stride(axes.iter().map(|&own| columns[own].cells.len()), room)).flatten();

    let mut kept = 0;
    for (index, row) in csv::Reader::from_path(path)?.records().enumerate() {
        let row = row?;
        let is_on_grid = |stride: usize| {
            let cells = axes.iter().map(|&axis| (&columns[axis].cells, &row[axis]));
            cells
                .filter(|own| own.0.len() > FEW_LEVELS)
                .all(|(cells, cell)| cells.get(cell).is_some_and(|own| own.0 % stride == 0))
        };
        if level_stride.map_or(index % census.rows.div_ceil(room).max(1) == 0, is_on_grid) {
            let wanted = readings.iter_mut().filter(|own| kept == 0 || columns[own.column].varies());
            wanted.for_each(|own| own.field.values.push((own.value)(&row[own.column])));
            kept += 1;
        }
    }
    let mut fields = readings.into_iter().map(|Reading { mut field, .. }| {
        if field.values.windows(2).all(|pair| pair[0].to_bits() == pair[1].to_bits()) {
            field.values.truncate(1);
        }
        field
    });
    Ok(Fields {
        given: fields.by_ref().take(given.len()).collect(),
        results: fields.collect(),
        is_grid: level_stride.is_some(),
        kept,
    })
}

/// Every how many values of each axis to keep, if that can make the grid fit.
fn level_stride(levels: impl Iterator<Item = usize> + Clone, room: usize) -> Option<usize> {
    let cases = |stride: usize| -> usize {
        levels.clone().map(|own| if own > FEW_LEVELS { own.div_ceil(stride) } else { own }).product()
    };
    (1..=levels.clone().max().unwrap_or(1)).find(|&stride| cases(stride) <= room)
}

fn plain(column: usize, census: &Column) -> Reading<'_> {
    if census.has_words {
        return of_words(column, shown(&census.name), census.commonest(), |cell| cell);
    }
    let field = Field { name: shown(&census.name), ..Field::default() };
    Reading { column, field, value: Box::new(|cell| cell.parse().unwrap_or(f64::NAN)) }
}

/// `part` gives the word of a cell. The commonest words come first, and the rarest share one.
fn of_words<'a>(column: usize, name: String, cells: Vec<(&'a str, usize)>, part: fn(&str) -> &str) -> Reading<'a> {
    let words = commonest(cells.into_iter().map(|(cell, count)| (part(cell), count)));
    let places: HashMap<&str, usize> = words.iter().copied().zip(0..MOST_WORDS).collect();
    let others = (words.len() > MOST_WORDS).then(|| "others".into());
    let field = Field {
        name,
        words: words.into_iter().take(MOST_WORDS).map(shown).chain(others).collect(),
        values: Vec::new(),
    };
    let last = field.words.len().saturating_sub(1);
    Reading { column, field, value: Box::new(move |cell| *places.get(part(cell)).unwrap_or(&last) as f64) }
}

/// What was hit first, and for each name whether it was hit at all.
fn of_impacts(column: usize, census: &Column) -> impl Iterator<Item = Reading<'_>> {
    let cells = census.commonest();
    let names =
        commonest(cells.iter().flat_map(|&(cell, count)| cell.split_whitespace().map(move |name| (name, count))));
    let each = names.into_iter().take(MOST_IMPACTS).map(move |name| Reading {
        column,
        field: Field { name: format!("impact {name}"), words: vec![String::new(), name.into()], values: Vec::new() },
        value: Box::new(move |cell| f64::from(cell.split(' ').any(|own| own == name))),
    });
    [of_words(column, FIRST_IMPACT.into(), cells, |cell| cell.split(' ').next().unwrap_or_default())]
        .into_iter()
        .chain(each)
}

fn commonest<'a>(counts: impl Iterator<Item = (&'a str, usize)>) -> Vec<&'a str> {
    let mut totals = BTreeMap::<&str, usize>::new();
    counts.for_each(|(word, count)| *totals.entry(word).or_default() += count);
    let mut words: Vec<&str> = totals.keys().copied().collect();
    words.sort_by_key(|word| std::cmp::Reverse(totals[word]));
    words
}

/// Without the apostrophe that has kept it from a spreadsheet.
fn shown(cell: &str) -> String {
    cell.strip_prefix('\'').filter(|text| inert(text) == cell).unwrap_or(cell).chars().take(LONGEST_WORD).collect()
}

//! A second reading of a sweep's rows: as many as a picture has room for, as numbers.

use super::census::{Census, Column};
use crate::given;
use csv::StringRecord;
use routh::__private::SlotKind;
use routh_report::__private::{Field, inert};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

pub const FIRST_IMPACT: &str = "first_impact";

/// What a picture has room for. A given number takes eight bytes of a page, and a result four.
const MOST_CASES: usize = 100_000;
const MOST_BYTES: usize = 5_000_000;

/// A column has at most so many words, each of at most so many letters, and so many impacts get a column of their own.
const MOST_WORDS: usize = 200;
const LONGEST_WORD: usize = 300;
const MOST_IMPACTS: usize = 40;

/// An axis with no more values than this is never thinned.
const FEW_LEVELS: usize = 4;

pub struct Fields {
    pub given: Vec<Field>,
    pub results: Vec<Field>,
    /// Each case's own, as text, since a number of a page would round it.
    pub seeds: Vec<String>,
    pub is_grid: bool,
    pub kept: usize,
}

/// Makes a field of one column.
struct Reading<'a> {
    column: usize,
    field: Field,
    value: Box<dyn Fn(&str) -> f64 + 'a>,
    /// Whether a case that failed has no value in it. Where that case broke off is no result to set beside the others.
    needs_end: bool,
}

/// `kinds` are those of the columns between `case` and `status`.
pub fn read(census: &Census, kinds: &[given::Column], path: &Path) -> csv::Result<Fields> {
    let (columns, kind) = (&census.columns, |column: usize| &kinds[column - 1]);
    let (labels, given): (Vec<usize>, Vec<usize>) =
        (1..census.status).partition(|&own| matches!(kind(own), given::Column::Label(_)));
    let axes: Vec<usize> = given.iter().copied().filter(|&own| columns[own].varies()).collect();
    let seed = given.iter().copied().find(|&own| matches!(kind(own), given::Column::Seed));

    let mut readings: Vec<Reading<'_>> = given.iter().map(|&own| of_given(own, kind(own))).collect();
    readings.extend([0].into_iter().chain(labels).map(|own| plain(own, &columns[own])));
    readings.extend((census.status..columns.len().saturating_sub(2)).map(|own| of_result(own, &columns[own])));
    if let Some(column) = columns.iter().rposition(|column| column.name == "impacts") {
        readings.extend(of_impacts(column, &columns[column]));
    }
    let varies = |own: &Reading<'_>| columns[own.column].varies() || (own.needs_end && census.unfinished() > 0);
    let bytes = 4 * (axes.len() + readings.iter().filter(|own| varies(own)).count());
    let room = MOST_CASES.min(MOST_BYTES / bytes.max(1)).max(1);
    let levels = census.is_grid(&axes).then(|| kept_levels(columns, &axes, room)).flatten();
    let is_kept = |index: usize, row: &StringRecord| match &levels {
        Some(levels) => axes.iter().zip(levels).all(|(&axis, kept)| kept.contains(&row[axis])),
        None => index.is_multiple_of(census.rows.div_ceil(room).max(1)),
    };

    let (mut kept, mut seeds) = (0, Vec::new());
    for (index, row) in csv::Reader::from_path(path)?.records().enumerate() {
        let Some(row) = Some(row?).filter(|row| is_kept(index, row)) else { continue };
        let is_finished = Census::is_finished(&row[census.status]);
        for own in readings.iter_mut().filter(|own| kept == 0 || varies(own)) {
            own.field.values.push(if own.needs_end && !is_finished { f64::NAN } else { (own.value)(&row[own.column]) });
        }
        seeds.extend(seed.map(|column| row[column].into()));
        kept += 1;
    }
    let mut fields = readings.into_iter().map(|Reading { mut field, .. }| {
        if field.values.windows(2).all(|pair| pair[0].to_bits() == pair[1].to_bits()) {
            field.values.truncate(1);
        }
        field
    });
    let given = fields.by_ref().take(given.len()).collect();
    Ok(Fields { given, results: fields.collect(), seeds, is_grid: levels.is_some(), kept })
}

/// For each axis every so many of its values, if that can make the grid fit.
fn kept_levels<'a>(columns: &'a [Column], axes: &[usize], room: usize) -> Option<Vec<HashSet<&'a str>>> {
    let levels: Vec<Vec<&str>> = axes.iter().map(|&axis| columns[axis].levels()).collect();
    let own_stride = |own: &[&str], stride: usize| if own.len() > FEW_LEVELS { stride } else { 1 };
    let cases = |stride: usize| levels.iter().map(|own| own.len().div_ceil(own_stride(own, stride))).product::<usize>();
    let stride = (1..=levels.iter().map(Vec::len).max().unwrap_or(1)).find(|&stride| cases(stride) <= room)?;
    Some(levels.iter().map(|own| own.iter().copied().step_by(own_stride(own, stride)).collect()).collect())
}

fn of_numbers<'a>(column: usize, name: String) -> Reading<'a> {
    let value = Box::new(|cell: &str| cell.parse().unwrap_or(f64::NAN));
    Reading { column, field: Field { name, ..Field::default() }, value, needs_end: false }
}

fn of_given<'a>(column: usize, kind: &given::Column) -> Reading<'a> {
    let numbers = of_numbers(column, kind.name().into());
    let given::Column::Value(_, slot) = kind else { return numbers };
    if slot.kind == SlotKind::Number {
        return numbers;
    }
    let words = slot.words();
    let value = Box::new(|cell: &str| words.iter().position(|&word| word == cell).map_or(f64::NAN, |own| own as f64));
    Reading {
        field: Field { words: words.iter().map(|&word| word.into()).collect(), ..numbers.field },
        value,
        ..numbers
    }
}

fn plain(column: usize, census: &Column) -> Reading<'_> {
    match census.has_words {
        true => of_words(column, shown(&census.name), census.commonest(), |cell| cell),
        false => of_numbers(column, shown(&census.name)),
    }
}

fn of_result(column: usize, census: &Column) -> Reading<'_> {
    let (part, rest) = census.name.split_once('.').unwrap_or_default();
    Reading { needs_end: !part.is_empty() && !["t", "initial"].contains(&rest), ..plain(column, census) }
}

/// `part` gives the word of a cell. The commonest words come first, and the rarest share one.
fn of_words<'a>(column: usize, name: String, cells: Vec<(&'a str, usize)>, part: fn(&str) -> &str) -> Reading<'a> {
    let words = commonest(cells.into_iter().map(|(cell, count)| (part(cell), count)));
    let places: HashMap<&str, usize> = words.iter().copied().zip(0..MOST_WORDS).collect();
    let others = (words.len() > MOST_WORDS).then(|| "others".into());
    let words: Vec<String> = words.into_iter().take(MOST_WORDS).map(shown).chain(others).collect();
    let last = words.len().saturating_sub(1);
    let value = Box::new(move |cell: &str| *places.get(part(cell)).unwrap_or(&last) as f64);
    Reading { column, field: Field { name, words, values: Vec::new() }, value, needs_end: false }
}

/// What was hit first, and for each name whether it was hit at all.
fn of_impacts(column: usize, census: &Column) -> impl Iterator<Item = Reading<'_>> {
    let cells = census.commonest();
    let names =
        commonest(cells.iter().flat_map(|&(cell, count)| cell.split_whitespace().map(move |name| (name, count))));
    let each = names.into_iter().take(MOST_IMPACTS).map(move |name| Reading {
        column,
        field: Field { name: format!("impact {name}"), words: vec![String::new(), "hit".into()], values: Vec::new() },
        value: Box::new(move |cell| f64::from(cell.split(' ').any(|own| own == name))),
        needs_end: false,
    });
    let first = of_words(column, FIRST_IMPACT.into(), cells, |cell| cell.split(' ').next().unwrap_or_default());
    [first].into_iter().chain(each)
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

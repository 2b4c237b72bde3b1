//! Writes a rolled kernel: a loop for each pattern, and a *script* that says which to run on which rows.

use super::columns::{Columns, Frame, Number};
use super::patterns::{Pattern, Rolled, Source, WORK};
use super::work::Action;
use crate::emit::forms::{Form, SLICES};
use crate::emit::plan::Piece;
use crate::emit::schedule::{self, Places, outlined};
use crate::graph::{Expr, Graph, Uses};
use proc_macro2::Literal;
use std::collections::BTreeMap;

/// A loop of more tasks gets a function of its own, and with it its own stack frame.
const MOST_SHARED_TASKS: usize = 4;

/// The letter of the outputs.
const OUT: char = 'o';

/// `arm` is the text of the number of the arm to run.
pub fn write(rolled: &Rolled, arm: &str) -> String {
    let mut runs = vec![Vec::new(); rolled.patterns.len()];
    rolled.arms.iter().flatten().for_each(|run| runs[run.pattern].push(&run.rows));
    let (mut loops, mut frames) = (String::new(), Vec::new());
    for (index, (pattern, runs)) in rolled.patterns.iter().zip(runs).enumerate() {
        let body = Body::of(pattern);
        let frame = body.columns.frame(matches!(runs[..], [rows] if rows.is_sorted()));
        let text = body.text(&frame);
        loops += &format!(
            "{index} => {{ {} }}",
            if pattern.lines.len() > MOST_SHARED_TASKS { outlined(&text) } else { text }
        );
        frames.push(frame);
    }
    let rows = if frames.iter().any(Frame::reads_rows) { "rows" } else { "_" };
    let work =
        if rolled.work > 0 { format!("let {WORK} = &mut [S::constant(0.0); {}];", rolled.work) } else { String::new() };
    format!(
        "static SCRIPT: &[u8] = {}; {work} for (pattern, {rows}) in r::Tape::runs(SCRIPT, {arm}) {{ match pattern {{ {loops} _ => {{}} }} }}",
        Literal::byte_string(&script(rolled, &frames)),
    )
}

/// In the format that the runtime's `Tape::runs` reads.
fn script(rolled: &Rolled, frames: &[Frame]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let (mut starts, mut runs, first) = (Vec::new(), Vec::new(), 4 * (rolled.arms.len() + 1));
    for arm in &rolled.arms {
        starts.extend(word(first + runs.len()));
        for run in arm {
            let mut rows = Vec::new();
            frames[run.pattern].write_rows(&rolled.patterns[run.pattern], &run.rows, &mut rows);
            runs.extend_from_slice([word(run.pattern), word(rows.len())].as_flattened());
            runs.append(&mut rows);
        }
    }
    starts.extend(word(first + runs.len()));
    [starts, runs].concat()
}

/// The body of one pattern's loop.
struct Body<'a> {
    columns: Columns<'a>,
    /// It only gives names to the values, and holds the numbers that all rows share.
    graph: Graph,
    piece: Piece,
    places: Places,
    /// The value and the step of each source.
    leaves: Vec<(Expr, usize)>,
    /// How much of each slice is used.
    lengths: BTreeMap<char, u64>,
}

impl<'a> Body<'a> {
    fn of(pattern: &'a Pattern) -> Self {
        let mut body = Self {
            columns: Columns::of(pattern),
            graph: Graph::new(),
            piece: Piece::default(),
            places: Places::default(),
            leaves: Vec::new(),
            lengths: BTreeMap::new(),
        };
        let mut values = Vec::new();
        for line in &pattern.lines {
            let operand = |&(source, is_negated): &(Source, bool)| {
                let (value, step): (Expr, usize) = body.operand(source, &values);
                (if is_negated { -value } else { value }, step)
            };
            let operands: Vec<(Expr, usize)> = line.operands.iter().map(operand).collect();
            let (value, target) = match line.action {
                Action::Compute(form) => (body.compute(form, &operands), line.is_kept.then(|| body.entry(WORK))),
                Action::AddTo(_) => {
                    let total = body.entry(WORK);
                    let (before, term) = (body.leaf(total.clone()), operands[0]);
                    (body.compute(Form::Infix(before.0, '+', term.0), &[before, term]), Some(total))
                }
                _ => (operands[0], Some(body.entry(OUT))),
            };
            if let Some(target) = target {
                body.piece.store(body.places.targets.len(), value.0, value.1);
                body.places.targets.push(target);
            }
            values.push(value);
        }
        body
    }

    fn operand(&mut self, source: Source, values: &[(Expr, usize)]) -> (Expr, usize) {
        let text = match source {
            Source::Line(line) => return values[line],
            Source::Time => "i.t".into(),
            Source::Read(letter) => self.entry(letter),
            Source::Number => match self.columns.number() {
                Number::Named(name) => name,
                Number::Shared(value) => {
                    let number = self.graph.number(value);
                    return (number, self.piece.push(number.plain(), Form::Number, [0; 3]));
                }
            },
        };
        self.leaf(text)
    }

    /// An entry that is read twice is one value, so that its sine and its cosine are found together.
    fn leaf(&mut self, text: String) -> (Expr, usize) {
        if let Some(index) = self.places.sources.iter().position(|known| *known == text) {
            return self.leaves[index];
        }
        let leaf = self.compute(Form::Read(WORK, self.leaves.len()), &[]);
        self.places.sources.push(text);
        self.leaves.push(leaf);
        leaf
    }

    fn compute(&mut self, form: Form, operands: &[(Expr, usize)]) -> (Expr, usize) {
        let values: Vec<Expr> = operands.iter().map(|operand| operand.0).collect();
        let form = match form {
            Form::Number | Form::Time | Form::Read(..) => form,
            Form::Same(_) => Form::Same(values[0]),
            Form::Infix(_, operator, _) => Form::Infix(values[0], operator, values[1]),
            Form::Call(name, ..) => Form::call(name, &values),
            Form::Trig { is_sine, .. } => Form::Trig { angle: values[0], is_sine },
        };
        let node = self.graph.new_symbol("", Uses::NOTHING);
        (node, self.piece.push(node, form, [0, 1, 2].map(|k| operands.get(k).map_or(0, |operand| operand.1))))
    }

    /// The text of the entry of a slice whose index is the next column.
    fn entry(&mut self, letter: char) -> String {
        let ((index, largest), length) = (self.columns.index(), self.lengths.entry(letter).or_default());
        *length = (largest + 1).max(*length);
        format!("{letter}[{index}]")
    }

    fn text(&self, Frame { head, tail, .. }: &Frame) -> String {
        let slice = |(&letter, length): (&char, &u64)| match SLICES.iter().find(|slice| slice.0 == letter) {
            Some((_, field)) => format!("let {letter} = &i.{field}[..{length}];"),
            None if letter == OUT => format!("let {OUT} = &mut out[..{length}];"),
            None => format!("let {WORK} = &mut *{WORK};"),
        };
        let slices: String = self.lengths.iter().map(slice).collect();
        format!("{slices} {head} {} {tail}", schedule::write_body(&self.graph, &self.piece, &self.places))
    }
}

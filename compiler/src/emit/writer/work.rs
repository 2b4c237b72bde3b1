//! A piece of a kernel as a list of tasks, in which a long sum is a total that its terms are added to in any order.

use crate::emit::forms::Form;
use crate::emit::plan::{Piece, Step, operands_of};
use crate::graph::Graph;

/// A sum of so many terms becomes a total.
const LEAST_TERMS: usize = 12;

#[derive(Clone, Copy)]
pub enum Action {
    Number(f64),
    Time,
    Read(char, usize),
    /// What has been added to it. It comes after all that.
    Total,
    /// A form, whose own operands count for nothing.
    Compute(Form),
    /// Adds its operand to the total that is this task.
    AddTo(usize),
    /// Writes its operand to this index of the outputs.
    Store(usize),
}

/// An earlier task, and whether its value is negated.
pub type Operand = (usize, bool);

#[derive(Clone, Copy)]
pub struct Task {
    pub action: Action,
    operands: [Operand; 3],
    count: usize,
    pub uses: usize,
}

impl Task {
    pub fn operands(&self) -> &[Operand] {
        // Unoptimized, patterns cost far less than slicing.
        match (self.count, &self.operands) {
            (0, _) => &[],
            (1, [some @ .., _, _]) => some,
            (2, [some @ .., _]) => some,
            (_, all) => all,
        }
    }

    /// Whether it is there to be read, with nothing to do.
    pub fn is_given(&self) -> bool {
        self.count == 0
    }
}

/// A step's place in a chain of additions.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The terms up to here, or 0 if it is in no chain.
    terms: usize,
    /// Which operand is the sum so far.
    partial: Option<usize>,
    /// If the chain is long: its last step, and whether this one enters that negated.
    total: Option<Operand>,
}

fn links(steps: &[Step]) -> Vec<Link> {
    let mut links = vec![Link::default(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        let (Form::Infix(_, '+', _), [a, b, _]) = (step.form, step.operands) else { continue };
        let length = |operand: usize| if steps[operand].uses == 1 { links[operand].terms } else { 0 };
        let (first, second) = (length(a), length(b));
        links[index] = match (first, second) {
            // A difference of two variables stays whole, since they may be far larger than it is.
            (0, 0) if steps[a].form.is_leaf() && steps[b].form.is_leaf() => continue,
            (0, 0) => Link { terms: 2, partial: None, total: None },
            _ if first >= second => Link { terms: first + 1, partial: Some(0), total: None },
            _ => Link { terms: second + 1, partial: Some(1), total: None },
        };
    }
    for last in (0..steps.len()).rev() {
        if links[last].terms >= LEAST_TERMS && links[last].total.is_none() {
            let mut next = Some((last, false));
            while let Some((index, is_negated)) = next {
                links[index].total = Some((last, is_negated));
                let (step, signs) = (&steps[index], operands_of(steps[index].form).0);
                next = links[index].partial.map(|k| (step.operands[k], is_negated != signs[k].is_negated()));
            }
        }
    }
    links
}

/// Each task comes after its operands.
pub fn tasks(graph: &Graph, piece: &Piece) -> Vec<Task> {
    let (mut tasks, links) = (Vec::with_capacity(2 * piece.steps.len()), links(&piece.steps));
    let places = &mut *vec![0; piece.steps.len()];
    let mut push = |action: Action, operands: [Operand; 3], count: usize| {
        tasks.push(Task { action, operands, count, uses: 0 });
        tasks.len() - 1
    };
    for (index, (step, link)) in piece.steps.iter().zip(&links).enumerate() {
        let (signs, count) = operands_of(step.form);
        let operand = |k: usize| (places[step.operands[k]], signs[k].is_negated());
        let operands = if count == 0 { [(0, false); 3] } else { [operand(0), operand(1 % count), operand(2 % count)] };
        places[index] = match (link.total, step.form) {
            (Some((last, is_negated)), _) => {
                for k in [0, 1] {
                    if link.partial != Some(k) {
                        push(Action::AddTo(last), [(operands[k].0, operands[k].1 != is_negated); 3], 1);
                    }
                }
                if last == index { push(Action::Total, operands, 0) } else { continue }
            }
            (_, Form::Number) => push(Action::Number(graph.value(step.node).unwrap_or(f64::NAN)), operands, 0),
            (_, Form::Time) => push(Action::Time, operands, 0),
            (_, Form::Read(letter, index)) => push(Action::Read(letter, index), operands, 0),
            (_, form) => push(Action::Compute(form), operands, count),
        };
    }
    for &(index, value, step) in &piece.outputs {
        push(Action::Store(index), [(places[step], value.is_negated()); 3], 1);
    }
    let all = &mut *tasks;
    for index in 0..all.len() {
        let task = all[index];
        for operand in task.operands() {
            all[operand.0].uses += 1;
        }
        if let Action::AddTo(last) = task.action {
            all[index].action = Action::AddTo(places[last]);
        }
    }
    tasks
}

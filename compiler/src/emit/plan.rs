//! Finds the nodes that some outputs need, and the form of each.

use super::forms::{Form, Storage, Style};
use crate::graph::{Expr, Graph, ZERO};

/// One node of a plan.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: Expr,
    pub form: Form,
    pub uses: usize,
    /// The steps of the form's operands, as far as it has any.
    pub operands: [usize; 3],
}

/// A kernel, or one arm of it.
#[derive(Default)]
pub struct Piece {
    /// Each after its operands.
    pub steps: Vec<Step>,
    /// Each output's index and value, and the step of that.
    pub outputs: Vec<(usize, Expr, usize)>,
    pub operations: usize,
}

impl Piece {
    /// Gives the index of the new step.
    pub fn push(&mut self, node: Expr, form: Form, operands: [usize; 3]) -> usize {
        for k in 0..operands_of(form).1 {
            self.steps[operands[k]].uses += 1;
        }
        self.operations += !form.is_leaf() as usize;
        self.steps.push(Step { node, form, uses: 0, operands });
        self.steps.len() - 1
    }

    pub fn store(&mut self, index: usize, value: Expr, step: usize) {
        self.steps[step].uses += 1;
        self.outputs.push((index, value, step));
    }
}

/// A form's operands and their number, without the cost of an iterator.
pub fn operands_of(form: Form) -> ([Expr; 3], usize) {
    match form {
        Form::Number | Form::Time | Form::Read(..) => ([ZERO; 3], 0),
        Form::Same(a) | Form::Trig { angle: a, .. } => ([a; 3], 1),
        Form::Infix(a, _, b) => ([a, b, b], 2),
        Form::Call(_, operands, count) => (operands, count),
    }
}

#[derive(Default)]
pub struct Planner {
    /// For each node of the graph, its step in the last piece that had it.
    places: Vec<usize>,
}

impl Planner {
    /// Depth first keeps few values alive at once.
    pub fn plan(
        &mut self,
        graph: &mut Graph,
        storage: &mut Storage,
        style: Style,
        outputs: impl IntoIterator<Item = (usize, Expr)>,
    ) -> Piece {
        let (mut piece, mut stack) = (Piece::default(), Vec::new());
        for (index, output) in outputs {
            stack.push((output.plain(), None));
            while let Some((node, form)) = stack.pop() {
                if let Some(form) = form {
                    let ([a, b, c], places) = (operands_of(form).0, &mut *self.places);
                    places[node.index()] =
                        piece.push(node, form, [places[a.index()], places[b.index()], places[c.index()]]);
                } else if !self.has(&piece.steps, node) {
                    let form = storage.form(graph, node, style);
                    let (operands, mut count) = operands_of(form);
                    stack.push((node, Some(form)));
                    while count > 0 {
                        count -= 1;
                        stack.push((operands[count].plain(), None));
                    }
                }
            }
            piece.store(index, output, self.places[output.index()]);
        }
        piece
    }

    fn has(&mut self, steps: &[Step], node: Expr) -> bool {
        if node.index() >= self.places.len() {
            self.places.resize(2 * node.index() + 1, 0);
        }
        let place = self.places[node.index()];
        place < steps.len() && steps[place].node == node
    }
}

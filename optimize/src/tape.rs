//! How each [`Number`](crate::Number) of one trial depends on earlier ones.
//!
//! With the derivatives kept here a number is `Copy`, an operation costs the same for any count of variables, and a gradient
//! costs only the operations that lead to it.

use std::cell::RefCell;
use std::collections::BinaryHeap;

thread_local! {
    static TAPE: RefCell<Tape> = RefCell::default();
}

/// Where a number is on the tape. One from any other trial is a constant in this one.
#[derive(Clone, Copy)]
pub struct Place {
    trial: u64,
    node: u32,
}

impl Place {
    pub const NOWHERE: Self = Self { trial: 0, node: 0 };
}

/// One entry of a sparse gradient.
#[derive(Clone, Copy, Debug)]
pub struct Slope {
    /// Counted among the variables that are not fixed.
    pub variable: usize,
    pub value: f64,
    /// False if only sums and constant factors lead from the variable, so that it has no second derivatives.
    pub is_curved: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its range of `edges`.
    edges: [u32; 2],
    is_curved: bool,
    /// During a sweep, the derivative by this node and whether it is curved.
    adjoint: Option<(f64, bool)>,
}

#[derive(Default)]
struct Tape {
    /// 0 between trials.
    trial: u64,
    trials_begun: u64,
    /// The first nodes are the variables.
    variables: usize,
    nodes: Vec<Node>,
    /// An operand, and the derivative by it.
    edges: Vec<(u32, f64)>,
    pending: BinaryHeap<u32>,
}

/// The tape of one trial. It puts back that of an enclosing trial when it is dropped, so solves may nest.
pub struct Recording {
    enclosing: Option<Tape>,
}

impl Recording {
    pub fn begin(variables: usize) -> Self {
        TAPE.with_borrow_mut(|tape| {
            let trial = tape.trials_begun + 1;
            let enclosing = (tape.trial != 0).then(|| std::mem::take(tape));
            (tape.trial, tape.trials_begun, tape.variables) = (trial, trial, variables);
            tape.edges.clear();
            tape.nodes.clear();
            tape.nodes.resize(variables, Node::default());
            Self { enclosing }
        })
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        TAPE.with_borrow_mut(|tape| match self.enclosing.take() {
            Some(enclosing) => *tape = Tape { trials_begun: tape.trials_begun, ..enclosing },
            None => tape.trial = 0,
        });
    }
}

impl Tape {
    fn holds(&self, place: Place) -> bool {
        place.trial == self.trial && self.trial != 0
    }
}

/// The place of a variable in the present trial.
pub fn variable(index: usize) -> Place {
    Place { trial: TAPE.with_borrow(|tape| tape.trial), node: index as u32 }
}

/// Whether a number was computed from the variables of the present trial.
pub fn varies(place: Place) -> bool {
    TAPE.with_borrow(|tape| tape.holds(place))
}

/// Records a function of some operands, given its derivative by each. It is curved if at least `curved_from` of them vary.
pub fn record(operands: &[(Place, f64)], curved_from: usize) -> Place {
    TAPE.with_borrow_mut(|tape| {
        let first = tape.edges.len();
        for &(place, slope) in operands {
            if tape.holds(place) {
                tape.edges.push((place.node, slope));
            }
        }
        let last = tape.edges.len();
        if last == first {
            return Place::NOWHERE;
        }
        let is_curved = last - first >= curved_from;
        tape.nodes.push(Node { edges: [first as u32, last as u32], is_curved, adjoint: None });
        Place { trial: tape.trial, node: tape.nodes.len() as u32 - 1 }
    })
}

/// Appends the gradient, in the order of the variables. It has each that the number was computed from, even with a slope of 0.
pub fn write_gradient(place: Place, gradient: &mut Vec<Slope>) {
    TAPE.with_borrow_mut(|tape| {
        if !tape.holds(place) {
            return;
        }
        let (first, Tape { variables, nodes, edges, pending, .. }) = (gradient.len(), tape);
        nodes[place.node as usize].adjoint = Some((1.0, false));
        pending.push(place.node);
        // Operands come before their results, so the latest node that is pending has its whole adjoint.
        while let Some(index) = pending.pop() {
            let node = &mut nodes[index as usize];
            let (value, was_curved) = node.adjoint.take().unwrap_or_default();
            let (is_curved, [from, to]) = (was_curved || node.is_curved, node.edges);
            if (index as usize) < *variables {
                gradient.push(Slope { variable: index as usize, value, is_curved });
            }
            for &(operand, slope) in &edges[from as usize..to as usize] {
                let adjoint = nodes[operand as usize].adjoint.get_or_insert_with(|| {
                    pending.push(operand);
                    (0.0, false)
                });
                *adjoint = (adjoint.0 + value * slope, adjoint.1 || is_curved);
            }
        }
        gradient[first..].reverse();
    });
}

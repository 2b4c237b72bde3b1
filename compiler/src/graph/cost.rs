//! What some expressions cost, so that the cheapest of several forms can be kept.

use super::{Expr, Function, Graph, Node, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

/// In multiply-adds. The sine and the cosine of an angle come together, and several angles at once.
const ANGLE: usize = 7;
const DIVISION: usize = 4;
const FUNCTION: usize = 20;

impl Graph {
    /// The work of one evaluation, with what depends on params alone prepared.
    pub fn cost(&self, roots: &[Expr]) -> usize {
        let nodes = self.reach(roots.iter().copied(), |node| !self.is_fixed(node));
        let (mut uses, mut angles) = (FxHashMap::<Expr, usize>::default(), FxHashSet::default());
        for operand in nodes.iter().flat_map(|&node| self.node(node).operands()).chain(roots.iter().copied()) {
            *uses.entry(operand.plain()).or_default() += 1;
        }
        let is_fused = |term: Expr| {
            matches!(self.node(term), Node::Scale(..) | Node::Mul(..))
                && !self.is_fixed(term)
                && uses[&term.plain()] == 1
        };
        let cost = |&node: &Expr| match self.node(node) {
            Node::Symbol(_) | Node::Unary(Function::Sealed | Function::Watched, _) => 0,
            Node::Add(a, b) => usize::from(!is_fused(a) && !is_fused(b)),
            Node::Unary(Function::Sin | Function::Cos, angle) => ANGLE * usize::from(angles.insert(angle)),
            Node::Unary(Function::Recip | Function::Sqrt, _) | Node::Binary(Operation::Div | Operation::Pivot, ..) => {
                DIVISION
            }
            Node::Unary(Function::Exp | Function::Ln | Function::Tan | Function::Atan, _)
            | Node::Unary(Function::Sinh | Function::Cosh | Function::Tanh, _)
            | Node::Binary(Operation::Pow | Operation::Atan2 | Operation::Asin | Operation::Acos, ..) => FUNCTION,
            _ => 1,
        };
        nodes.iter().map(cost).sum()
    }
}

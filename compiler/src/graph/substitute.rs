//! Puts expressions in the place of others.

use super::{Expr, Function, Graph, Node, Operation};
use rustc_hash::FxHashMap;

impl Graph {
    /// The roots with each key of `replacements` replaced, all at once. No key may depend on params alone.
    pub fn substitute(&mut self, roots: &[Expr], replacements: &FxHashMap<Expr, Expr>) -> Vec<Expr> {
        let mut rebuilt = FxHashMap::<Expr, Expr>::default();
        let new = |rebuilt: &FxHashMap<Expr, Expr>, old: Expr| {
            replacements.get(&old.plain()).or(rebuilt.get(&old.plain())).map_or(old, |new| new.signed_as(old))
        };
        for old in self.reach(roots.iter().copied(), |node| !self.is_fixed(node) && !replacements.contains_key(&node)) {
            let node = self.node(old);
            if node.operands().any(|operand| new(&rebuilt, operand) != operand) {
                let value = self.rebuild_node(node, |operand| new(&rebuilt, operand));
                rebuilt.insert(old, value);
            }
        }
        roots.iter().map(|&root| new(&rebuilt, root)).collect()
    }

    /// What was guarded stays so, and nothing is guarded anew.
    fn rebuild_node(&mut self, node: Node, new: impl Fn(Expr) -> Expr) -> Expr {
        match node {
            Node::Number(_) | Node::Symbol(_) => unreachable!("they have no operands"),
            Node::Add(a, b) => self.add(new(a), new(b)),
            Node::Scale(a, b) | Node::Mul(a, b) => self.mul(new(a), new(b)),
            Node::Select(condition, yes, no) => self.select(new(condition), new(yes), new(no)),
            Node::Unary(Function::Recip, x) => self.recip(new(x)),
            Node::Unary(Function::Ln, x) => self.intern(Node::Unary(Function::Ln, new(x))),
            Node::Unary(function, x) => self.apply(function, new(x)),
            Node::Binary(operation, a, b) => match (operation, new(a), new(b)) {
                (Operation::And, a, b) => self.and(a, b),
                (Operation::Or, a, b) => self.or(a, b),
                (Operation::Is, a, b) => self.is(a, b),
                (Operation::Abs, x, _) => self.abs(x),
                (Operation::Guard, x, _) => self.guard(x),
                (operation, a, b) => self.intern(Node::Binary(operation, a, b)),
            },
        }
    }
}

//! Comparisons, truth values and choices.

use super::{Expr, FALSE, Function, Graph, Node, Operation, TRUE, Uses};
use rustc_hash::FxHashMap;

impl Graph {
    pub fn greater(&mut self, a: Expr, b: Expr) -> Expr {
        let order = self.order(a, b);
        self.apply(Function::Positive, order)
    }

    pub fn at_least(&mut self, a: Expr, b: Expr) -> Expr {
        let order = self.order(a, b);
        self.apply(Function::NonNegative, order)
    }

    pub fn not(&mut self, a: Expr) -> Expr {
        self.apply(Function::Not, a)
    }

    pub fn and(&mut self, a: Expr, b: Expr) -> Expr {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            _ if a == b || matches!(self.node(a), Node::Binary(Operation::And, x, y) if x == b || y == b) => a,
            _ if matches!(self.node(b), Node::Binary(Operation::And, x, _) if x == a) => b,
            _ if self.are_opposite(a, b) => FALSE,
            _ => self.intern(Node::Binary(Operation::And, a, b)),
        }
    }

    pub fn or(&mut self, a: Expr, b: Expr) -> Expr {
        match (a, b, self.node(a), self.node(b)) {
            (TRUE, ..) | (_, TRUE, ..) => TRUE,
            (FALSE, other, ..) | (other, FALSE, ..) => other,
            _ if a == b => a,
            _ if self.are_opposite(a, b) => TRUE,
            (.., Node::Binary(Operation::And, x, p), Node::Binary(Operation::And, y, q))
                if x == y && self.are_opposite(p, q) =>
            {
                x
            }
            (.., Node::Binary(Operation::And, x, _)) if x == a => a,
            (.., Node::Binary(Operation::And, x, _), _) if x == b => b,
            _ => self.intern(Node::Binary(Operation::Or, a, b)),
        }
    }

    pub fn select(&mut self, condition: Expr, yes: Expr, no: Expr) -> Expr {
        let (condition, yes, no) = match self.node(condition) {
            Node::Unary(Function::Not, opposite) => (opposite, no, yes),
            _ => (condition, yes, no),
        };
        let decided = |branch: Expr, is_yes: bool| match self.node(branch) {
            Node::Select(inner, yes, no) if inner == condition => if is_yes { yes } else { no }.signed_as(branch),
            _ => branch,
        };
        match (condition, decided(yes, true), decided(no, false)) {
            (TRUE, chosen, _) | (FALSE, _, chosen) => chosen,
            (_, yes, no) if yes == no => yes,
            (_, yes, no) => self.intern(Node::Select(condition, yes, no)),
        }
    }

    pub fn are_opposite(&self, a: Expr, b: Expr) -> bool {
        self.node(a) == Node::Unary(Function::Not, b) || self.node(b) == Node::Unary(Function::Not, a)
    }

    /// For each switch under the roots, the condition in which some root depends on it. Each root comes with its own.
    pub fn live_switches(&mut self, roots: &[(Expr, Expr)]) -> Vec<(Expr, Expr)> {
        let mut live: FxHashMap<Expr, Expr> = FxHashMap::default();
        let need = |graph: &mut Self, operand: Expr, condition: Expr, live: &mut FxHashMap<Expr, Expr>| {
            let known = live.entry(operand.plain()).or_insert(FALSE);
            *known = graph.or(*known, condition);
        };
        roots.iter().for_each(|&(root, condition)| need(self, root, condition, &mut live));
        let nodes = self.reach(roots.iter().map(|root| root.0), |expr| self.uses(expr, Uses::HELD));
        for &expr in nodes.iter().rev() {
            for (index, operand) in self.node(expr).operands().enumerate() {
                let branch = match (self.node(expr), index) {
                    (Node::Select(first, ..) | Node::Binary(Operation::And, first, _), 1) => first,
                    (Node::Select(first, ..), 2) | (Node::Binary(Operation::Or, first, _), 1) => self.not(first),
                    _ => TRUE,
                };
                if self.uses(operand, Uses::HELD) {
                    let condition = self.and(live[&expr], branch);
                    need(self, operand, condition, &mut live);
                }
            }
        }
        nodes.into_iter().filter(|&expr| self.is_switch(expr)).map(|switch| (switch, live[&switch])).collect()
    }

    /// The sign of a − b. A length is compared by its square, whose surface is a polynomial.
    fn order(&mut self, a: Expr, b: Expr) -> Expr {
        for (length, limit, side) in [(a, b, TRUE), (b, a, -TRUE)] {
            if let (square, 0.5) = self.as_power(length)
                && self.uses(square, Uses::MOVING)
                && !self.uses(limit, Uses::MOVING)
            {
                let size = self.abs(limit);
                let excess = self.mul_add(-limit, size, square);
                return self.apply(Function::Sign, excess).signed_as(side);
            }
        }
        let difference = self.sub(a, b);
        self.apply(Function::Sign, difference)
    }
}

//! Comparisons, truth values and choices.

use super::{Expr, FALSE, Function, Graph, Node, Operation, TRUE, Uses};
use rustc_hash::{FxHashMap, FxHashSet};

impl Graph {
    pub fn greater(&mut self, a: Expr, b: Expr) -> Expr {
        let order = self.order(a, b);
        self.apply(Function::Positive, order)
    }

    pub fn at_least(&mut self, a: Expr, b: Expr) -> Expr {
        let order = self.order(a, b);
        self.apply(Function::NonNegative, order)
    }

    /// Whether two modes of one model are the same.
    pub fn is(&mut self, a: Expr, b: Expr) -> Expr {
        match (self.value(a), self.value(b)) {
            _ if a == b => TRUE,
            (Some(_), Some(_)) => FALSE,
            (Some(_), None) => self.intern(Node::Binary(Operation::Is, b, a)),
            _ => self.intern(Node::Binary(Operation::Is, a, b)),
        }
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
            _ if self.are_opposite(a, b) || self.are_other_modes(a, b) => FALSE,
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

    fn are_other_modes(&self, a: Expr, b: Expr) -> bool {
        matches!((self.node(a), self.node(b)), (Node::Binary(Operation::Is, x, i), Node::Binary(Operation::Is, y, j)) if x == y && i != j)
    }

    /// The signs and floors under the roots that are in no other switch's argument, oldest first.
    pub fn outer_switches(&self, roots: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        let (mut stack, mut seen): (Vec<Expr>, _) = (roots.into_iter().collect(), FxHashSet::default());
        let mut switches = Vec::new();
        while let Some(node) = stack.pop().map(Expr::plain) {
            match self.node(node) {
                _ if !self.uses(node, Uses::HELD) || !seen.insert(node) => {}
                Node::Unary(Function::Domain, _) => {}
                _ if self.is_switch(node) => switches.push(node),
                other => stack.extend(other.operands()),
            }
        }
        switches.sort_unstable();
        switches
    }

    /// The twin of a switch that only the conditions of events read.
    pub fn sentinel(&mut self, switch: Expr) -> Expr {
        let Node::Unary(step, argument) = self.node(switch) else { return switch };
        let watched = self.intern(Node::Unary(Function::Watched, argument));
        self.intern(Node::Unary(step, watched))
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

//! The values of expressions, for the docs of start values and for tests that need no rustc.

use super::functions::inverse_of_pivot;
use super::{Expr, Graph, Node, Operation};

impl Graph {
    #[cfg(test)]
    pub fn nodes(&self) -> Vec<Expr> {
        (0..self.entries.len() as u32).map(|index| Expr(2 * index)).collect()
    }

    pub fn evaluate(&self, roots: &[Expr], value_of: impl Fn(Expr) -> f64) -> Vec<f64> {
        let mut values = vec![0.0; self.entries.len()];
        let signed = |values: &[f64], expr: Expr| if expr.is_negated() { -1.0 } else { 1.0 } * values[expr.index()];
        for node in self.reach(roots.iter().copied(), |_| true) {
            let of = |expr: Expr| signed(&values, expr);
            values[node.index()] = match self.node(node) {
                Node::Number(bits) => f64::from_bits(bits),
                Node::Symbol(_) => value_of(node),
                Node::Add(a, b) => of(a) + of(b),
                Node::Scale(a, b) | Node::Mul(a, b) => of(a) * of(b),
                Node::Unary(function, x) => function.evaluate(of(x)),
                Node::Binary(operation, a, b) => binary(operation, of(a), of(b)),
                Node::Select(condition, yes, no) => of(if of(condition) > 0.5 { yes } else { no }),
            };
        }
        roots.iter().map(|&root| signed(&values, root)).collect()
    }
}

fn binary(operation: Operation, a: f64, b: f64) -> f64 {
    match operation {
        Operation::Div => a / b,
        Operation::Pow => a.powf(b),
        Operation::Atan2 => a.atan2(b),
        Operation::Asin => a.asin(),
        Operation::Acos => a.acos(),
        Operation::Abs | Operation::Guard => a * b,
        Operation::Pivot => inverse_of_pivot(a, b),
        Operation::Ramp => a + b,
        Operation::Is => f64::from(a == b),
        Operation::And => f64::from(a > 0.5 && b > 0.5),
        Operation::Or => f64::from(a > 0.5 || b > 0.5),
    }
}

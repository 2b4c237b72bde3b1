//! Differentiation: forward along one direction, forward along many, and in reverse.
//!
//! Steps are constant: the runtime deals with their jumps. A branch that is off never reaches a result.

use super::{Expr, FALSE, Function, Graph, Node, ONE, Operation, TRUE, Uses, ZERO};
use rustc_hash::FxHashMap;

/// A direction, and the derivatives along it that are known so far.
pub struct Tangent {
    kinds: Uses,
    rates: FxHashMap<Expr, Expr>,
}

impl Tangent {
    /// Symbols of these kinds may be given a rate. All others stand still.
    pub fn new(kinds: Uses, rates: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        Self { kinds, rates: rates.into_iter().collect() }
    }

    pub fn set(&mut self, symbol: Expr, rate: Expr) {
        self.rates.insert(symbol, rate);
    }

    /// Each node that has been differentiated, and its derivative.
    pub fn known(&self) -> impl Iterator<Item = (Expr, Expr)> {
        self.rates.iter().map(|(&node, &rate)| (node, rate))
    }

    fn of(&self, expr: Expr) -> Expr {
        self.rates.get(&expr.plain()).map_or(ZERO, |rate| rate.signed_as(expr))
    }
}

/// One term `weight · value` of a sum that is differentiated in reverse. It counts only while `condition` holds.
#[derive(Clone, Copy)]
pub struct Seed {
    pub value: Expr,
    pub weight: Expr,
    pub condition: Expr,
}

impl Seed {
    pub fn of(value: Expr) -> Self {
        Self { value, weight: ONE, condition: TRUE }
    }
}

/// The columns of a row that are not zero, in order.
pub type SparseRow = Vec<(usize, Expr)>;

impl Graph {
    /// The derivative along a direction.
    pub fn along(&mut self, tangent: &mut Tangent, root: Expr) -> Expr {
        for expr in self.reach([root], |expr| self.uses(expr, tangent.kinds) && !tangent.rates.contains_key(&expr)) {
            let rate = if let Node::Select(condition, yes, no) = self.node(expr) {
                self.select(condition, tangent.of(yes), tangent.of(no))
            } else {
                let partials = self.partials(expr, tangent.kinds);
                partials.into_iter().fold(ZERO, |rate, (operand, slope)| self.mul_add(slope, tangent.of(operand), rate))
            };
            tangent.rates.insert(expr, rate);
        }
        tangent.of(root)
    }

    /// The derivative of each root by each of `symbols`, which are of the given kinds.
    pub fn jacobian(&mut self, roots: &[Expr], symbols: &[Expr], kinds: Uses) -> Vec<SparseRow> {
        let mut rows: FxHashMap<Expr, SparseRow> =
            symbols.iter().enumerate().map(|(column, &symbol)| (symbol, vec![(column, ONE)])).collect();
        let row_of = |rows: &FxHashMap<Expr, SparseRow>, expr: Expr| -> SparseRow {
            rows.get(&expr.plain())
                .into_iter()
                .flatten()
                .map(|&(column, entry)| (column, entry.signed_as(expr)))
                .collect()
        };
        for expr in self.reach(roots.iter().copied(), |expr| self.uses(expr, kinds) && self.name(expr).is_none()) {
            let row = if self.is_full() {
                break;
            } else if let Node::Select(condition, yes, no) = self.node(expr) {
                merge(&row_of(&rows, yes), &row_of(&rows, no), |yes, no| self.select(condition, yes, no))
            } else {
                self.partials(expr, kinds).into_iter().fold(Vec::new(), |row, (operand, slope)| {
                    merge(&row, &row_of(&rows, operand), |sum, entry| self.mul_add(slope, entry, sum))
                })
            };
            rows.insert(expr, row);
        }
        roots.iter().map(|&root| row_of(&rows, root)).collect()
    }

    /// The derivative of a weighted sum by each of `symbols`, with the weights held still.
    ///
    /// An adjoint is kept with the condition in which its node matters, and may be NaN outside it. It is zeroed only
    /// where it joins one with another condition, since 0·NaN is not zero.
    pub fn gradient(&mut self, seeds: &[Seed], symbols: &[Expr], kinds: Uses) -> Vec<Expr> {
        let mut adjoints = Adjoints::default();
        seeds.iter().for_each(|seed| adjoints.add(self, seed.value, seed.condition, seed.weight));
        let nodes =
            self.reach(seeds.iter().map(|seed| seed.value), |expr| self.uses(expr, kinds) && self.name(expr).is_none());
        for expr in nodes.into_iter().rev() {
            let (live, adjoint) = adjoints.take(self, expr);
            if let Node::Select(condition, yes, no) = self.node(expr) {
                for (branch, condition) in [(yes, condition), (no, self.not(condition))] {
                    let condition = self.and(live, condition);
                    adjoints.add(self, branch, condition, adjoint);
                }
            } else {
                for (operand, slope) in self.partials(expr, kinds) {
                    let share = self.mul(slope, adjoint);
                    adjoints.add(self, operand, live, share);
                }
            }
        }
        symbols.iter().map(|symbol| total(self, adjoints.0.remove(symbol).unwrap_or_default(), TRUE)).collect()
    }

    /// Each operand that varies with `kinds`, and the node's slope by it.
    pub(super) fn partials(&mut self, expr: Expr, kinds: Uses) -> Vec<(Expr, Expr)> {
        let mut partials = match self.node(expr) {
            Node::Add(a, b) | Node::Binary(Operation::Ramp, a, b) => vec![(a, ONE), (b, ONE)],
            Node::Binary(Operation::Div, a, b) => vec![(a, self.recip(b)), (b, -self.div(expr, b))],
            Node::Mul(a, b) if a == b => vec![(a, self.times(2.0, a))],
            Node::Scale(a, b) | Node::Mul(a, b) => vec![(a, b), (b, a)],
            Node::Unary(function, x) => vec![(x, self.slope(function, x, expr))],
            Node::Binary(Operation::Pow, base, exponent) => vec![(base, self.power_slope(base, exponent))],
            Node::Binary(Operation::Atan2, y, x) => {
                let square = self.dot(&[x, y], &[x, y]);
                vec![(y, self.div(x, square)), (x, -self.div(y, square))]
            }
            Node::Binary(Operation::Asin, x, root) => vec![(x, self.recip(root))],
            Node::Binary(Operation::Acos, x, root) => vec![(x, -self.recip(root))],
            Node::Binary(Operation::Abs, x, sign) => vec![(x, sign)],
            Node::Binary(Operation::Guard, x, _) => vec![(x, ONE)],
            Node::Binary(Operation::Pivot, pivot, _) => vec![(pivot, -self.mul(expr, expr))],
            Node::Binary(Operation::Is | Operation::And | Operation::Or, ..)
            | Node::Number(_)
            | Node::Symbol(_)
            | Node::Select(..) => Vec::new(),
        };
        partials.retain(|&(operand, _)| self.uses(operand, kinds));
        partials
    }

    /// f′(x), where `value` is f(x).
    fn slope(&mut self, function: Function, x: Expr, value: Expr) -> Expr {
        match function {
            Function::Recip => -self.mul(value, value),
            Function::Sqrt => {
                let twice = self.times(2.0, value);
                self.recip(twice)
            }
            Function::Magnitude | Function::Sealed | Function::Watched => ONE,
            Function::Exp => value,
            Function::Ln => self.recip(x),
            Function::Sin => self.apply(Function::Cos, x),
            Function::Cos => -self.apply(Function::Sin, x),
            Function::Tan => self.mul_add(value, value, ONE),
            Function::Atan => {
                let denominator = self.mul_add(x, x, ONE);
                self.recip(denominator)
            }
            Function::Sinh => self.apply(Function::Cosh, x),
            Function::Cosh => self.apply(Function::Sinh, x),
            Function::Tanh => self.mul_add(-value, value, ONE),
            Function::Void
            | Function::Sign
            | Function::Floor
            | Function::Domain
            | Function::Positive
            | Function::NonNegative
            | Function::Not => ZERO,
        }
    }

    /// A sum of squares has no slope where it is zero. A large finite number in place of the root's infinite slope
    /// there makes the product zero, not NaN.
    fn power_slope(&mut self, base: Expr, exponent: Expr) -> Expr {
        let is_steep = self.value(exponent).is_none_or(|exponent| 0.0 < exponent && exponent < 1.0);
        let is_square = self.is_never_negative(base) && !matches!(self.node(base), Node::Binary(Operation::Guard, ..));
        let base = if is_steep && is_square { self.apply(Function::Magnitude, base) } else { base };
        let lowered = self.sub(exponent, ONE);
        let power = match self.value(lowered) {
            Some(lowered) => self.power_of(base, lowered),
            None => {
                // The slope of x⁰ is zero even at x = 0, where x⁻¹ is not a number.
                let size = self.abs(exponent);
                let is_varying = self.greater(size, ZERO);
                let lowered = self.select(is_varying, lowered, ZERO);
                self.intern(Node::Binary(Operation::Pow, base, lowered))
            }
        };
        self.mul(exponent, power)
    }
}

/// For each node, the sum of the shares that came with each condition.
#[derive(Default)]
struct Adjoints(FxHashMap<Expr, Vec<(Expr, Expr)>>);

impl Adjoints {
    fn add(&mut self, graph: &mut Graph, to: Expr, condition: Expr, share: Expr) {
        if share == ZERO || condition == FALSE {
            return;
        }
        let (shares, share) = (self.0.entry(to.plain()).or_default(), share.signed_as(to));
        match shares.iter_mut().find(|(known, _)| *known == condition) {
            Some((_, sum)) => *sum = graph.add(*sum, share),
            None => shares.push((condition, share)),
        }
    }

    /// The condition in which a node matters, and its adjoint there.
    fn take(&mut self, graph: &mut Graph, expr: Expr) -> (Expr, Expr) {
        let shares = self.0.remove(&expr).unwrap_or_default();
        let live = shares.iter().fold(FALSE, |live, &(condition, _)| graph.or(live, condition));
        (live, total(graph, shares, live))
    }
}

/// The sum of the shares whose conditions hold, given that `known` does.
fn total(graph: &mut Graph, shares: Vec<(Expr, Expr)>, known: Expr) -> Expr {
    shares.into_iter().fold(ZERO, |sum, (condition, share)| {
        let share = if condition == known { share } else { graph.select(condition, share, ZERO) };
        graph.add(sum, share)
    })
}

/// Combines two rows column by column, with zero for what one of them lacks.
pub fn merge(a: &[(usize, Expr)], b: &[(usize, Expr)], mut combine: impl FnMut(Expr, Expr) -> Expr) -> SparseRow {
    let (mut a, mut b, mut row) = (a.iter().peekable(), b.iter().peekable(), Vec::new());
    while let Some(column) = a.peek().into_iter().chain(b.peek()).map(|entry| entry.0).min() {
        let [x, y] = [&mut a, &mut b].map(|side| side.next_if(|entry| entry.0 == column).map_or(ZERO, |entry| entry.1));
        row.extend(Some((column, combine(x, y))).filter(|entry| entry.1 != ZERO));
    }
    row
}

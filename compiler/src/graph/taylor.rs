//! The recurrence that gives the k-th Taylor coefficient of some expressions, for any k ≥ 1.
//!
//! The coefficient of a product is a₀bₖ + aₖb₀ + Σ aⱼbₖ₋ⱼ over 0 < j < k. That last sum, its *history*, needs only lower
//! orders, so the runtime forms all histories at once in vector instructions. What is left is linear in the coefficients of
//! order k, with factors of order 0. Every other function is a product too: f(u)′ = f′(u)·u′.

use super::{Expr, Function, Graph, Node, ONE, Operation, Uses, ZERO};
use rustc_hash::FxHashMap;

/// The symbols of order k. Nothing else in a flow is of this kind.
const CURRENT: Uses = Uses::REACTION;

/// A series whose coefficients a history reads: those of a node, or else each times its order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Factor {
    node: Expr,
    is_weighted: bool,
}

pub struct Recurrence {
    /// The symbols for k and 1/k.
    pub order: [Expr; 2],
    /// Each value of order 0 that is read, and its symbol.
    pub kept: Vec<(Expr, Expr)>,
    /// Each history's symbol, and its two factors.
    histories: Vec<(Expr, [Factor; 2])>,
    coefficients: FxHashMap<Expr, Expr>,
    kept_symbols: FxHashMap<Expr, Expr>,
    history_symbols: FxHashMap<[Factor; 2], Expr>,
}

impl Recurrence {
    /// `coefficients` has that of each symbol that moves.
    pub fn new(graph: &mut Graph, coefficients: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        Self {
            order: [Self::symbol(graph), Self::symbol(graph)],
            kept: Vec::new(),
            histories: Vec::new(),
            coefficients: coefficients.into_iter().collect(),
            kept_symbols: FxHashMap::default(),
            history_symbols: FxHashMap::default(),
        }
    }

    /// A new one that changes with k.
    pub fn symbol(graph: &mut Graph) -> Expr {
        graph.new_symbol("", CURRENT)
    }

    pub fn coefficient(&mut self, graph: &mut Graph, root: Expr) -> Expr {
        for node in graph.reach([root], |node| graph.uses(node, Uses::MOVING) && !self.coefficients.contains_key(&node))
        {
            let coefficient = self.derive(graph, node);
            self.coefficients.insert(node, coefficient);
        }
        self.known(root)
    }

    /// The symbol of each history, and the coefficients of its factors. Call this last.
    pub fn histories(&mut self, graph: &mut Graph) -> Vec<(Expr, [Expr; 2])> {
        // A factor may bring in further histories, as the cosine of a sine does.
        let mut done = Vec::new();
        while let Some(&(symbol, factors)) = self.histories.get(done.len()) {
            let coefficients = factors.map(|Factor { node, is_weighted }| {
                let coefficient = self.coefficient(graph, node);
                graph.mul(coefficient, if is_weighted { self.order[0] } else { ONE })
            });
            done.push((symbol, coefficients));
        }
        done
    }

    fn known(&self, expr: Expr) -> Expr {
        self.coefficients.get(&expr.plain()).map_or(ZERO, |coefficient| coefficient.signed_as(expr))
    }

    fn derive(&mut self, graph: &mut Graph, node: Expr) -> Expr {
        let moves = |expr: Expr| graph.uses(expr, Uses::MOVING);
        let terms = match graph.node(node) {
            Node::Select(condition, yes, no) => {
                let condition = self.keep(graph, condition);
                return graph.select(condition, self.known(yes), self.known(no));
            }
            Node::Mul(a, b) if a == b => {
                vec![(ONE, self.history(graph, a, a, false)), (graph.times(2.0, a), self.known(a))]
            }
            Node::Mul(a, b) if moves(a) && moves(b) => {
                vec![(ONE, self.history(graph, a, b, false)), (b, self.known(a)), (a, self.known(b))]
            }
            // From node · b = 1.
            Node::Unary(Function::Recip, b) | Node::Binary(Operation::Pivot, b, _) => {
                vec![(-node, self.history(graph, node, b, false)), (-graph.mul(node, node), self.known(b))]
            }
            // From node · b = a.
            Node::Binary(Operation::Div, a, b) => {
                let inverse = graph.recip(b);
                let (history, slope) = (self.history(graph, node, b, false), -graph.mul(node, inverse));
                vec![(-inverse, history), (inverse, self.known(a)), (slope, self.known(b))]
            }
            Node::Unary(Function::Sqrt, base) => self.root(graph, node, base),
            Node::Binary(Operation::Pow, base, half) if graph.value(half) == Some(0.5) => self.root(graph, node, base),
            // From base · node′ = exponent · node · base′.
            Node::Binary(Operation::Pow, base, exponent) => {
                let inverse = graph.recip(base);
                let gain = graph.mul(exponent, inverse);
                let [of_base, of_node] = [(base, node), (node, base)].map(|(a, b)| self.history(graph, a, b, true));
                vec![(gain, of_base), (-inverse, of_node), (graph.mul(gain, node), self.known(base))]
            }
            _ => (graph.partials(node, Uses::MOVING).into_iter())
                .flat_map(|(x, slope)| [(ONE, self.history(graph, x, slope, true)), (slope, self.known(x))])
                .collect(),
        };
        terms.into_iter().fold(ZERO, |sum, (factor, term)| {
            let (scale, core) = graph.split(term);
            let factor = graph.mul(factor, scale);
            let factor = self.keep(graph, factor);
            graph.mul_add(factor, core, sum)
        })
    }

    /// From node² = base.
    fn root(&mut self, graph: &mut Graph, node: Expr, base: Expr) -> Vec<(Expr, Expr)> {
        let twice = graph.times(2.0, node);
        let slope = graph.recip(twice);
        vec![(-slope, self.history(graph, node, node, false)), (slope, self.known(base))]
    }

    /// Σ aⱼbₖ₋ⱼ over 0 < j < k, with each term weighted by j/k if so asked.
    fn history(&mut self, graph: &mut Graph, a: Expr, b: Expr, is_weighted: bool) -> Expr {
        if !(graph.uses(a, Uses::MOVING) && graph.uses(b, Uses::MOVING)) {
            return ZERO;
        }
        let factors = [Factor { node: a.plain(), is_weighted }, Factor { node: b.plain(), is_weighted: false }];
        let symbol = *self.history_symbols.entry(factors).or_insert_with(|| {
            self.histories.push((Self::symbol(graph), factors));
            self.histories[self.histories.len() - 1].0
        });
        graph.mul(symbol.signed_as(a).signed_as(b), if is_weighted { self.order[1] } else { ONE })
    }

    /// A value of order 0. What depends on params alone is prepared, and the rest is worked out once for each step.
    fn keep(&mut self, graph: &mut Graph, value: Expr) -> Expr {
        if graph.is_fixed(value) {
            return value;
        }
        let symbol = self.kept_symbols.entry(value.plain()).or_insert_with(|| {
            self.kept.push((value.plain(), graph.new_symbol("", Uses::HELD)));
            self.kept[self.kept.len() - 1].1
        });
        symbol.signed_as(value)
    }
}

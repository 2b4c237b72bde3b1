//! Finds the links of a kinetic energy, and its quadratic form in them.

use super::{Link, Network, lower};
use crate::graph::{Expr, Function, Graph, Node, ONE, SparseRow, Uses, ZERO, merge};
use crate::system::System;
use rustc_hash::{FxHashMap, FxHashSet};

/// A sum that is used once becomes a link only if it has more terms than this.
const MOST_SOURCES: usize = 6;

/// Each link comes after its sources, and none has a bias or a force yet.
pub struct Reading {
    pub network: Network,
    /// For each link, wₖ and oₖ.
    pub velocities: Vec<Expr>,
    pub offsets: Vec<Expr>,
    /// The part of T that is not in the network.
    pub rest: Expr,
    /// The parts of T that are affine in the velocities.
    combinations: FxHashMap<Expr, Combination>,
}

/// A sum of links, and of what is free of velocities.
#[derive(Clone, Default)]
struct Combination {
    sources: SparseRow,
    offset: Expr,
}

struct Reader<'a> {
    graph: &'a mut Graph,
    reading: Reading,
    rates: FxHashSet<Expr>,
}

/// A sum as weighted terms. Sums and products are entered while `is_entered`, and the factor that is free of `kinds` joins
/// the weight.
pub fn weighted_terms(
    graph: &mut Graph,
    sum: Expr,
    kinds: Uses,
    is_entered: impl Fn(&Graph, Expr) -> bool,
) -> Vec<[Expr; 2]> {
    let (mut weights, mut terms) = (std::collections::BTreeMap::from([(sum.plain(), ONE.signed_as(sum))]), Vec::new());
    while let Some((term, weight)) = weights.pop_last() {
        let shares = match graph.node(term) {
            _ if !graph.uses(term, kinds) || !is_entered(graph, term) => Vec::new(),
            Node::Add(a, b) => vec![(a, weight), (b, weight)],
            Node::Scale(a, b) | Node::Mul(a, b) if !graph.uses(a, kinds) => vec![(b, graph.mul(weight, a))],
            Node::Mul(a, b) if !graph.uses(b, kinds) => vec![(a, graph.mul(weight, b))],
            // What is left of a squared norm. It has its argument's slope.
            Node::Unary(Function::Magnitude, a) if graph.is_fixed(weight) => vec![(a, weight)],
            _ => Vec::new(),
        };
        terms.extend(shares.is_empty().then_some([weight, term]));
        for (part, share) in shares {
            let total = weights.entry(part.plain()).or_default();
            *total = graph.add(*total, share.signed_as(part));
        }
    }
    terms.reverse();
    terms
}

/// The nodes under `root` that are affine in the velocities, and use some.
fn affine_nodes(graph: &Graph, root: Expr) -> FxHashSet<Expr> {
    let mut affine = FxHashSet::default();
    for node in graph.reach([root], |node| graph.uses(node, Uses::VELOCITY)) {
        let degree = |operand: Expr| match graph.uses(operand, Uses::VELOCITY) {
            true => 2 - usize::from(affine.contains(&operand.plain())),
            false => 0,
        };
        let is_affine = match graph.node(node) {
            Node::Symbol(_) => true,
            Node::Add(a, b) => degree(a).max(degree(b)) == 1,
            Node::Scale(a, b) | Node::Mul(a, b) => degree(a) + degree(b) == 1,
            _ => false,
        };
        affine.extend(is_affine.then_some(node));
    }
    affine
}

pub fn read(system: &System, kinetic: Expr, graph: &mut Graph) -> Reading {
    let (affine, mut products, mut rest) = (affine_nodes(graph, kinetic), Vec::new(), ZERO);
    for [weight, term] in weighted_terms(graph, kinetic, Uses::VELOCITY, |_, term| !affine.contains(&term)) {
        match graph.node(term) {
            Node::Mul(a, b) if affine.contains(&a) && affine.contains(&b) => products.push([weight, a, b]),
            _ => rest = graph.mul_add(weight, term, rest),
        }
    }
    let network = Network { coordinates: system.coordinates.len(), ..Network::default() };
    let reading =
        Reading { network, velocities: Vec::new(), offsets: Vec::new(), rest, combinations: FxHashMap::default() };
    let rates = system.rates.values().map(|&rate| graph.split(rate).1).collect();
    let mut reader = Reader { graph, reading, rates };
    for velocity in system.velocities() {
        reader.add_link(velocity, Combination::default());
    }
    reader.combine(&products);
    products.into_iter().for_each(|product| reader.add_inertia(product));
    reader.reading
}

impl Reading {
    /// The slopes of a node by the links, if T was built from it.
    pub fn sources_of(&self, node: Expr) -> Option<&SparseRow> {
        self.combinations.get(&node).map(|own| &own.sources)
    }
}

impl Reader<'_> {
    fn add_link(&mut self, node: Expr, Combination { sources, offset }: Combination) {
        let Reading { network, velocities, offsets, combinations, .. } = &mut self.reading;
        let is_exact = network.links.len() < network.coordinates || self.rates.contains(&node);
        combinations.insert(node, Combination { sources: vec![(network.links.len(), ONE)], offset: ZERO });
        network.links.push(Link { sources, is_exact, ..Link::default() });
        velocities.push(node);
        offsets.push(offset);
    }

    /// `factor` times a node that has been combined.
    fn scaled(&mut self, factor: Expr, node: Expr) -> Combination {
        let factor = factor.signed_as(node);
        let Some(own) = self.reading.combinations.get(&node.plain()) else {
            return Combination { sources: Vec::new(), offset: self.graph.mul(factor, node.plain()) };
        };
        let sources = own.sources.iter().map(|&(link, coefficient)| (link, self.graph.mul(factor, coefficient)));
        Combination { sources: sources.collect(), offset: self.graph.mul(factor, own.offset) }
    }

    /// Spells each factor of the products in links. What is squared, shared, or multiplied by what varies becomes one.
    fn combine(&mut self, products: &[[Expr; 3]]) {
        let graph = &*self.graph;
        let factors = products.iter().flat_map(|&[_, a, b]| [a, b]);
        let nodes = graph.reach(factors.clone(), |node| graph.uses(node, Uses::VELOCITY) && graph.name(node).is_none());
        let squared: FxHashSet<Expr> = products.iter().filter(|own| own[1] == own[2]).map(|own| own[1]).collect();
        let (mut uses, multiple_of) =
            (
                FxHashMap::<Expr, usize>::default(),
                |graph: &Graph, a: Expr, b: Expr| {
                    if graph.uses(a, Uses::VELOCITY) { (b, a) } else { (a, b) }
                },
            );
        factors.for_each(|factor| *uses.entry(factor).or_default() += 1);
        for &node in nodes.iter().rev() {
            match graph.node(node) {
                Node::Scale(a, b) | Node::Mul(a, b) => {
                    let (factor, own) = multiple_of(graph, a, b);
                    let count = if graph.is_fixed(factor) { uses[&node].min(2) } else { 2 };
                    *uses.entry(own).or_default() += count;
                }
                sum => sum.operands().for_each(|term| *uses.entry(term.plain()).or_default() += 1),
            }
        }
        for node in nodes {
            let (combination, is_shared) = match self.graph.node(node) {
                Node::Scale(a, b) | Node::Mul(a, b) => {
                    let (factor, own) = multiple_of(self.graph, a, b);
                    (self.scaled(factor, own), false)
                }
                Node::Add(a, b) => {
                    let (a, b) = (self.scaled(ONE, a), self.scaled(ONE, b));
                    let sources = merge(&a.sources, &b.sources, |a, b| self.graph.add(a, b));
                    (Combination { sources, offset: self.graph.add(a.offset, b.offset) }, uses[&node] > 1)
                }
                _ => unreachable!("nothing else is affine"),
            };
            if is_shared || squared.contains(&node) || combination.sources.len() > MOST_SOURCES {
                self.add_link(node, combination);
            } else {
                self.reading.combinations.insert(node, combination);
            }
        }
    }

    fn add_inertia(&mut self, [weight, a, b]: [Expr; 3]) {
        for factor in [a, b] {
            let own = self.scaled(ONE, factor);
            if own.offset != ZERO {
                self.add_link(factor, own);
            }
        }
        let (first, second) = (self.scaled(weight, a), self.scaled(ONE, b));
        for &(i, left) in &first.sources {
            for &(j, right) in &second.sources {
                let left = if i == j { self.graph.times(2.0, left) } else { left };
                let entry = self.reading.network.inertia.entry(lower(i, j)).or_default();
                *entry = self.graph.mul_add(left, right, *entry);
            }
        }
    }
}

//! Minimizes ½ ẇᵀHẇ − gᵀẇ, one coordinate at a time.
//!
//! A link is *opened* by putting its definition in its place. Once all the links above a coordinate are, it is free, and
//! a pivot removes it. The links that H still couples are the *front*, which in a tree is about one body's velocity.

use super::{Link, Network, lower};
use crate::graph::{Expr, Function, Graph, ONE, SparseRow, Uses, ZERO, in_order};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A network whose elimination takes more products than this for each link is no tree.
const MOST_PRODUCTS: usize = 400;

/// Products that are yet to be summed.
type Terms = Vec<[Expr; 2]>;

/// A link's rate is `scale` times `start` and its sources, which are known before it on the way back.
struct Step {
    link: usize,
    scale: Expr,
    start: Terms,
    sources: SparseRow,
}

struct Eliminator<'a> {
    graph: &'a mut Graph,
    links: Vec<Link>,
    /// Each link's place in an order of evaluation.
    ranks: Vec<usize>,
    /// For each link, those that still have it as a source.
    users: Vec<Vec<usize>>,
    /// H, and where it has entries off the diagonal.
    inertia: FxHashMap<[usize; 2], Terms>,
    neighbours: Vec<BTreeSet<usize>>,
    forces: Vec<Terms>,
    /// For each link, the size of the terms that make up its inertia.
    sizes: Vec<Expr>,
    /// Zero, or NaN if the tree at hand is singular in a way that would not reach its root.
    doubt: Expr,
    steps: Vec<Step>,
    products: usize,
}

/// The accelerations of the trees' coordinates, in their order.
pub fn eliminate(network: Network, trees: &[Vec<usize>], graph: &mut Graph) -> Option<Vec<Expr>> {
    let mut eliminator = Eliminator::new(network, graph)?;
    for tree in trees {
        // Fewer links lie above a coordinate than above any that carries it.
        let mut order: Vec<(usize, usize)> = tree.iter().map(|&i| (eliminator.above(i).len(), i)).collect();
        order.sort_unstable_by_key(|&(count, i)| (count, std::cmp::Reverse(i)));
        eliminator.doubt = ZERO;
        for (turn, &(_, coordinate)) in order.iter().enumerate() {
            eliminator.remove(coordinate, turn + 1 == order.len())?;
        }
    }
    let mut rates = vec![ZERO; eliminator.links.len()];
    for Step { link, scale, mut start, sources } in eliminator.steps.into_iter().rev() {
        start.extend(sources.into_iter().map(|(j, coefficient)| [coefficient, rates[j]]));
        let sum = graph.timely_sum(start);
        rates[link] = graph.mul(scale, sum);
    }
    Some(trees.iter().flatten().map(|&i| rates[i]).collect())
}

/// The diagonal of M for each link, but without its products of different paths, which would cost as much as M does. It
/// tells what rounding a pivot may have.
fn sizes(network: &Network, order: &[usize], graph: &mut Graph) -> Vec<Expr> {
    let (mut terms, mut sizes) = (vec![Vec::new(); order.len()], vec![ZERO; order.len()]);
    for &k in order.iter().rev() {
        let own = network.inertia.get(&[k, k]).copied().unwrap_or(ZERO);
        let own = if graph.uses(own, Uses::MOVING) { graph.apply(Function::Magnitude, own) } else { graph.abs(own) };
        let carried = graph.joined(&terms[k]);
        let (steady, varying): (Vec<Expr>, Vec<Expr>) = carried.into_iter().partition(|&term| graph.is_fixed(term));
        sizes[k] = graph.sum([own].into_iter().chain(steady).chain(varying));
        for &(j, coefficient) in &network.links[k].sources {
            let square = graph.mul(coefficient, coefficient);
            terms[j].push(graph.mul(square, sizes[k]));
        }
    }
    sizes
}

fn alone(terms: &[Expr]) -> Terms {
    terms.iter().map(|&term| [ONE, term]).collect()
}

impl<'a> Eliminator<'a> {
    /// Gives nothing if turning has made links need each other.
    fn new(network: Network, graph: &'a mut Graph) -> Option<Self> {
        let needs = network.links.iter().map(|link| link.sources.iter().map(|source| source.0).collect());
        let order = in_order(&needs.collect::<Vec<_>>()).ok()?;
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &k)| ranks[k] = rank);
        let mut eliminator = Self {
            sizes: sizes(&network, &order, graph),
            users: network.users(),
            inertia: FxHashMap::default(),
            neighbours: vec![BTreeSet::new(); order.len()],
            forces: network.links.iter().map(|link| alone(&link.force)).collect(),
            links: network.links,
            doubt: ZERO,
            steps: Vec::new(),
            products: 0,
            ranks,
            graph,
        };
        network.inertia.into_iter().for_each(|([i, j], entry)| eliminator.add(i, j, [ONE, entry]));
        for k in order.into_iter().filter(|&k| k >= network.coordinates) {
            if eliminator.links[k].sources.is_empty() {
                eliminator.settle(k);
            }
        }
        Some(eliminator)
    }

    /// A link that no coordinate moves has its bias for its rate.
    fn settle(&mut self, k: usize) {
        let ((_, rate), (_, row)) = (self.take_definition(k), self.take_row(k));
        row.into_iter().for_each(|(l, entry)| self.forces[l].push([entry, -rate]));
        for user in std::mem::take(&mut self.users[k]) {
            let link = &mut self.links[user];
            let share = self.graph.mul(*link.coefficient(k), rate);
            link.bias.push(share);
            link.sources.retain(|source| source.0 != k);
        }
    }

    fn add(&mut self, i: usize, j: usize, product: [Expr; 2]) {
        if product[0] != ZERO && product[1] != ZERO {
            let terms = self.inertia.entry(lower(i, j)).or_default();
            if terms.is_empty() && i != j {
                self.neighbours[i].insert(j);
                self.neighbours[j].insert(i);
            }
            terms.push(product);
            self.products += 1;
        }
    }

    fn has_inertia(&self, k: usize) -> bool {
        !self.neighbours[k].is_empty() || self.inertia.contains_key(&[k, k])
    }

    /// Takes a link out of H, and gives its diagonal entry and the rest of its row.
    fn take_row(&mut self, k: usize) -> (Expr, SparseRow) {
        let mut take = |j: usize| self.graph.timely_sum(self.inertia.remove(&lower(k, j)).unwrap_or_default());
        let (diagonal, mut row) = (take(k), SparseRow::new());
        for j in std::mem::take(&mut self.neighbours[k]) {
            self.neighbours[j].remove(&k);
            row.extend(Some((j, take(j))).filter(|entry| entry.1 != ZERO));
        }
        (diagonal, row)
    }

    fn take_force(&mut self, k: usize) -> Expr {
        self.graph.timely_sum(std::mem::take(&mut self.forces[k]))
    }

    /// Takes a link's definition away, and gives its sources and its bias.
    fn take_definition(&mut self, k: usize) -> (SparseRow, Expr) {
        let Link { sources, bias, .. } = std::mem::take(&mut self.links[k]);
        sources.iter().for_each(|source| self.users[source.0].retain(|&user| user != k));
        (sources, self.graph.sum(bias))
    }

    /// The links that still depend on one, each before its sources.
    fn above(&self, k: usize) -> Vec<usize> {
        let (mut found, mut seen, mut next) = (vec![k], FxHashSet::default(), 0);
        while next < found.len() {
            for &user in &self.users[found[next]] {
                if seen.insert(user) {
                    found.push(user);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    fn remove(&mut self, coordinate: usize, is_root: bool) -> Option<()> {
        let mut free = coordinate;
        while let [user] = self.users[free][..]
            && !self.has_inertia(free)
            && self.graph.is_fixed(*self.links[user].coefficient(free))
        {
            self.hand_over(free, user);
            free = user;
        }
        let mut above = self.above(free);
        above.sort_unstable_by_key(|&k| std::cmp::Reverse(self.ranks[k]));
        for k in above {
            self.open(k)?;
        }
        while let Some(&k) = self.neighbours[free].iter().rfind(|&&k| self.is_spare(k, free)) {
            self.open(k)?;
        }
        self.pivot(free, is_root)
    }

    /// Whether a link can be opened without coupling the free one to more links.
    fn is_spare(&self, k: usize, free: usize) -> bool {
        let Link { sources, .. } = &self.links[k];
        let mut new = sources.iter().filter(|source| !self.neighbours[free].contains(&source.0));
        let is_worthwhile = match (new.next(), new.next()) {
            (None, _) => !sources.is_empty(),
            // Its other users may then be opened for nothing.
            (Some(only), None) => self.users[only.0].len() > 1,
            _ => false,
        };
        is_worthwhile && self.users[k].is_empty()
    }

    /// A free link that moves one other, and has no inertia, lets that one be free instead: its pivot then leaves nothing
    /// in H along the joint.
    fn hand_over(&mut self, free: usize, user: usize) {
        let scale = self.graph.recip(*self.links[user].coefficient(free));
        let (force, (mut sources, bias)) = (self.take_force(free), self.take_definition(user));
        for (j, coefficient) in &mut sources {
            (*j, *coefficient) = if *j == free { (user, ONE) } else { (*j, -*coefficient) };
        }
        let force = self.graph.mul(scale, force);
        sources.iter().for_each(|&(j, coefficient)| self.forces[j].push([coefficient, force]));
        self.doubt_on(scale);
        self.steps.push(Step { link: free, scale, start: alone(&[-bias]), sources });
    }

    fn doubt_on(&mut self, reciprocal: Expr) {
        let void = self.graph.apply(Function::Void, reciprocal);
        self.doubt = self.graph.add(self.doubt, void);
    }

    fn open(&mut self, k: usize) -> Option<()> {
        let ((sources, bias), (diagonal, row)) = (self.take_definition(k), self.take_row(k));
        self.forces[k].push([diagonal, -bias]);
        let force = self.take_force(k);
        row.iter().for_each(|&(l, entry)| self.forces[l].push([entry, -bias]));
        for (index, &(j, coefficient)) in sources.iter().enumerate() {
            self.forces[j].push([coefficient, force]);
            for &(l, entry) in &row {
                let coefficient = if l == j { self.graph.times(2.0, coefficient) } else { coefficient };
                self.add(j, l, [coefficient, entry]);
            }
            for &(l, other) in &sources[..=index] {
                let both = self.graph.mul(coefficient, other);
                self.add(j, l, [both, diagonal]);
            }
        }
        self.record(Step { link: k, scale: ONE, start: alone(&[bias]), sources })
    }

    fn pivot(&mut self, k: usize, is_root: bool) -> Option<()> {
        let ((diagonal, row), force) = (self.take_row(k), self.take_force(k));
        let size = self.graph.add(self.sizes[k], if is_root { self.doubt } else { ZERO });
        let inverse = self.graph.pivot(diagonal, size);
        let gains: SparseRow = row.iter().map(|&(l, entry)| (l, -self.graph.mul(entry, inverse))).collect();
        for (index, &(j, gain)) in gains.iter().enumerate() {
            self.forces[j].push([gain, force]);
            if let [(_, entry)] = row[..] {
                // The next pivot then waits for one operation after this division.
                let square = self.graph.mul(entry, entry);
                self.add(j, j, [-square, inverse]);
            } else {
                row[..=index].iter().for_each(|&(l, entry)| self.add(j, l, [gain, entry]));
            }
        }
        let mut start = vec![[force, inverse]];
        if row.is_empty() {
            self.doubt_on(inverse);
            // With no force, a singular pivot must still give NaN.
            start.extend((force == ZERO).then(|| [ONE, self.graph.apply(Function::Void, inverse)]));
        }
        self.record(Step { link: k, scale: ONE, start, sources: gains })
    }

    fn record(&mut self, step: Step) -> Option<()> {
        self.steps.push(step);
        (self.products <= MOST_PRODUCTS * self.links.len() && !self.graph.is_full()).then_some(())
    }
}

//! Changes of the links that leave the motion as it is, and make the elimination shorter.

use super::{Link, Network, lower};
use crate::graph::{Expr, Function, Graph, ONE, Product, SparseRow, ZERO};
use std::collections::BTreeMap;

impl Network {
    /// For each link, whether H couples it to no other.
    fn uncoupled(&self) -> Vec<bool> {
        let mut uncoupled = vec![true; self.links.len()];
        self.inertia.keys().filter(|[i, j]| i != j).flatten().for_each(|&k| uncoupled[k] = false);
        uncoupled
    }

    /// The graph takes a common length out of a velocity. It is put back, so that the link is a point's velocity again.
    pub fn restore_scales(&mut self, graph: &mut Graph) {
        let (users, uncoupled) = (self.users(), self.uncoupled());
        for k in (self.coordinates..self.links.len()).rev() {
            let Some(inertia) = self.inertia.get_mut(&[k, k]).filter(|_| uncoupled[k] && self.links[k].is_exact) else {
                continue;
            };
            let factors = graph.factorize(*inertia).factors;
            let halves = factors.chunk_by(PartialEq::eq).flat_map(|run| &run[..run.len() / 2]);
            let mut scale: Vec<Expr> = halves.copied().filter(|&factor| graph.is_fixed(factor)).collect();
            let mut multiples = self.links[k].force.clone();
            multiples.extend(users[k].iter().map(|&user| *self.links[user].coefficient(k)));
            multiples.into_iter().for_each(|multiple| scale = graph.factorize(multiple).shared(&scale));
            if scale.is_empty() {
                continue;
            }
            let mut divide = |value: &mut Expr, factors: &[Expr]| {
                *value = graph.factorize(*value).without(factors).map_or(*value, |rest| graph.multiply(&rest));
            };
            divide(inertia, &scale.repeat(2));
            users[k].iter().for_each(|&user| divide(self.links[user].coefficient(k), &scale));
            let Link { sources, bias, force, .. } = &mut self.links[k];
            force.iter_mut().for_each(|term| divide(term, &scale));
            let scale = graph.multiply(&Product { number: 1.0, factors: scale });
            sources.iter_mut().map(|own| &mut own.1).chain(bias).for_each(|own| *own = graph.mul(scale, *own));
        }
    }

    /// Measures each link's rate from what its own steady force would give it. In a uniform field all those forces
    /// vanish, and only the root of a chain is left with a bias.
    pub fn fall_freely(&mut self, graph: &mut Graph) {
        let (uncoupled, mut falls) = (self.uncoupled(), vec![ZERO; self.links.len()]);
        for (k, link) in self.links.iter_mut().enumerate().skip(self.coordinates).rev() {
            if let Some(&inertia) = self.inertia.get(&[k, k]) {
                let fall = |(place, &force): (usize, &Expr)| Some((place, quotient(graph, force, inertia)?));
                let own = link.force.iter().enumerate().filter(|_| uncoupled[k]).find_map(fall);
                falls[k] = own.map_or(ZERO, |own| own.1);
                own.map(|(place, _)| link.force.remove(place));
            } else if !uncoupled[k] {
                falls[k] = ZERO;
            }
            // A link with no inertia of its own falls with what it carries.
            for &(j, coefficient) in link.sources.iter().filter(|own| own.0 >= self.coordinates && own.1.plain() == ONE)
            {
                falls[j] = if falls[j] == ZERO { falls[k].signed_as(coefficient) } else { falls[j] };
            }
        }
        for (link, &fall) in self.links.iter_mut().zip(&falls) {
            let mut terms = vec![-fall];
            terms.extend(link.sources.iter().map(|&(j, coefficient)| graph.mul(coefficient, falls[j])));
            link.bias.extend(graph.joined(&terms));
        }
    }

    /// Two links that gain ρ cos θ and ρ sin θ of one source are a velocity in a plane. This takes each such velocity along
    /// and across that direction, so that the source moves one link only. Gives nothing if there is none.
    pub fn turned(&self, graph: &mut Graph) -> Option<Self> {
        let turns = self.turns(graph)?;
        let mut sources = vec![BTreeMap::<usize, Vec<Expr>>::new(); self.links.len()];
        let (mut inertia, mut links) = (BTreeMap::<_, Vec<Expr>>::new(), vec![Link::default(); self.links.len()]);
        let mut turn = |value: Expr, left: Expr, right: Expr| {
            let both = graph.mul(left, right);
            graph.mul(value, both)
        };
        for (link, turn_of_link) in self.links.iter().zip(&turns) {
            for &(k, left) in turn_of_link {
                links[k].bias.extend(link.bias.iter().map(|&term| turn(term, left, ONE)));
                links[k].force.extend(link.force.iter().map(|&term| turn(term, left, ONE)));
                for &(source, coefficient) in &link.sources {
                    for &(j, right) in &turns[source] {
                        sources[k].entry(j).or_default().push(turn(coefficient, left, right));
                    }
                }
            }
        }
        for (&[row, column], &entry) in &self.inertia {
            for (&(i, left), &(j, right)) in turns[row].iter().flat_map(|i| turns[column].iter().map(move |j| (i, j))) {
                // An entry off the diagonal stands for its mirror image too.
                let count = if row == column { usize::from(i >= j) } else { 1 + usize::from(i == j) };
                inertia.entry(lower(i, j)).or_default().extend([turn(entry, left, right)].repeat(count));
            }
        }
        for (link, sources) in links.iter_mut().zip(sources) {
            (link.bias, link.force) = (graph.joined(&link.bias), graph.joined(&link.force));
            let sums = sources.into_iter().map(|(j, terms)| (j, graph.joined_sum(&terms)));
            link.sources = sums.filter(|source| source.1 != ZERO).collect();
        }
        let sums = inertia.into_iter().map(|(place, terms)| (place, graph.joined_sum(&terms)));
        Some(Self { coordinates: self.coordinates, links, inertia: sums.filter(|entry| entry.1 != ZERO).collect() })
    }

    /// The rows of the orthogonal matrix that gives the links from the turned ones, unless it is the identity.
    fn turns(&self, graph: &mut Graph) -> Option<Vec<SparseRow>> {
        let mut turns: Vec<SparseRow> = (0..self.links.len()).map(|k| vec![(k, ONE)]).collect();
        let (mut unpaired, mut has_pairs) = (BTreeMap::new(), false);
        for (k, link) in self.links.iter().enumerate().filter(|(_, link)| link.is_exact) {
            let gain = link.sources.iter().rev().find_map(|&(source, coefficient)| {
                let product = graph.factorize(coefficient);
                let mut harmonics = product.factors.iter().filter(|&&factor| !graph.is_fixed(factor));
                let harmonic = *harmonics.rfind(|&&factor| graph.as_harmonic(factor).is_some())?;
                Some((source, graph.as_harmonic(harmonic)?, product.without(&[harmonic])?))
            });
            let Some((source, (angle, is_sine), Product { number, factors })) = gain else { continue };
            let key = |is_sine: bool| (source, angle, is_sine, number.abs().to_bits(), factors.clone());
            let own = graph.apply(if is_sine { Function::Sin } else { Function::Cos }, angle);
            let own = (k, if number < 0.0 { -own } else { own });
            if let Some(other) = unpaired.remove(&key(!is_sine)) {
                let [(x, cos), (y, sin)] = if is_sine { [other, own] } else { [own, other] };
                (turns[x], turns[y], has_pairs) = (vec![(x, cos), (y, -sin)], vec![(x, sin), (y, cos)], true);
            } else {
                unpaired.insert(key(is_sine), own);
            }
        }
        has_pairs.then_some(turns)
    }
}

/// A steady quotient that takes no division by a param, which might be zero.
fn quotient(graph: &mut Graph, dividend: Expr, divisor: Expr) -> Option<Expr> {
    let divisor = graph.factorize(divisor);
    let mut rest = graph.factorize(dividend).without(&divisor.factors)?;
    rest.number /= divisor.number;
    (rest.number.is_normal() && rest.factors.iter().all(|&factor| graph.is_fixed(factor)))
        .then(|| graph.multiply(&rest))
}

//! Multiplies out and collects like terms, as one would by hand: sin² + cos² becomes 1, and Coriolis terms that cancel
//! are dropped. That pays only for small systems, so the work is bounded.
//!
//! A difference of positions or of params is never multiplied out, since its terms may be far larger than it is.

use super::products::are_equal;
use super::{Expr, Function, Graph, Node, Uses, ZERO};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The bounds on the terms that are formed in all, and on the factors of one.
const MOST_TERMS: usize = 10_000;
const MOST_FACTORS: usize = 24;

/// The factors of each term, in order and with repeats, and its number.
type Polynomial = BTreeMap<Vec<Expr>, f64>;

fn add_term(sum: &mut Polynomial, factors: Vec<Expr>, number: f64) {
    match sum.get_mut(&factors) {
        Some(known) if are_equal(*known, -number) => _ = sum.remove(&factors),
        Some(known) => *known += number,
        None => _ = sum.insert(factors, number),
    }
}

fn sorted(mut factors: Vec<Expr>) -> Vec<Expr> {
    factors.sort_unstable();
    factors
}

impl Graph {
    /// The same values, collected if that takes fewer operations.
    pub fn collected(&mut self, roots: &[Expr]) -> Vec<Expr> {
        let collected = self.expand(roots).map(|sums| sums.iter().map(|sum| self.rebuild(sum)).collect::<Vec<_>>());
        let operations = |roots: &[Expr]| self.reach(roots.iter().copied(), |node| !self.is_fixed(node)).len();
        collected.filter(|collected| operations(collected) <= operations(roots)).unwrap_or_else(|| roots.to_vec())
    }

    fn expand(&self, roots: &[Expr]) -> Option<Vec<Polynomial>> {
        let (mut sums, mut harmonic, mut budget) =
            (FxHashMap::<Expr, Polynomial>::default(), FxHashSet::default(), MOST_TERMS);
        let signed = |sums: &FxHashMap<Expr, Polynomial>, expr: Expr| {
            let mut sum = sums.get(&expr.plain()).cloned().unwrap_or_else(|| [(vec![expr.plain()], 1.0)].into());
            sum.values_mut().filter(|_| expr.is_negated()).for_each(|number| *number = -*number);
            sum
        };
        for expr in self.reach(roots.iter().copied(), |expr| {
            matches!(self.node(expr), Node::Number(_) | Node::Add(..) | Node::Scale(..) | Node::Mul(..))
        }) {
            // Whether each of its terms has a sine or a cosine.
            let is_harmonic = |expr: Expr| {
                harmonic.contains(&expr.plain())
                    || matches!(self.node(expr), Node::Unary(Function::Sin | Function::Cos, _))
            };
            let (mut sum, has_harmonic_terms) = match self.node(expr) {
                Node::Scale(a, b) | Node::Mul(a, b) => {
                    let (mut product, first, second) = (Polynomial::new(), signed(&sums, a), signed(&sums, b));
                    budget = budget.checked_sub(first.len() * second.len())?;
                    for ((x, p), (y, q)) in first.iter().flat_map(|term| second.iter().map(move |other| (term, other)))
                    {
                        (x.len() + y.len() <= MOST_FACTORS && (p * q).is_normal()).then_some(())?;
                        add_term(&mut product, sorted([&x[..], y].concat()), p * q);
                    }
                    (product, is_harmonic(a) || is_harmonic(b))
                }
                Node::Add(a, b)
                    if self.uses(expr, Uses::VELOCITY)
                        || (is_harmonic(a) && is_harmonic(b))
                        || (self.is_fixed(expr) && !b.is_negated()) =>
                {
                    let mut sum = signed(&sums, a);
                    signed(&sums, b).into_iter().for_each(|(factors, number)| add_term(&mut sum, factors, number));
                    budget = budget.checked_sub(sum.len())?;
                    (sum, is_harmonic(a) && is_harmonic(b))
                }
                Node::Add(..) => continue,
                _ => (
                    self.value(expr)
                        .filter(|&number| number != 0.0)
                        .map(|number| (Vec::new(), number))
                        .into_iter()
                        .collect(),
                    false,
                ),
            };
            while self.join_squares(&mut sum) {}
            harmonic.extend(has_harmonic_terms.then_some(expr));
            sums.insert(expr, sum);
        }
        Some(roots.iter().map(|&root| signed(&sums, root)).collect())
    }

    /// Turns each X sin² + X cos² into X, and says whether there was any.
    fn join_squares(&self, sum: &mut Polynomial) -> bool {
        let mut pairs = Vec::new();
        for factors in sum.keys() {
            for (place, square) in factors.windows(2).enumerate().filter(|(_, square)| square[0] == square[1]) {
                if let Node::Unary(Function::Sin, angle) = self.node(square[0])
                    && let Some(&cos) = self.known.get(&Node::Unary(Function::Cos, angle))
                {
                    let rest = [&factors[..place], &factors[place + 2..]].concat();
                    pairs.push((factors.clone(), sorted([&rest[..], &[cos, cos]].concat()), rest));
                }
            }
        }
        let mut has_joined = false;
        for (with_sin, with_cos, rest) in pairs {
            if let (Some(&a), Some(&b)) = (sum.get(&with_sin), sum.get(&with_cos))
                && are_equal(a, b)
            {
                (_, _, has_joined) = (sum.remove(&with_sin), sum.remove(&with_cos), true);
                add_term(sum, rest, a);
            }
        }
        has_joined
    }

    /// Σ velocities × Σ coefficient × Σ positions.
    fn rebuild(&mut self, sum: &Polynomial) -> Expr {
        let mut groups = BTreeMap::<Vec<Expr>, BTreeMap<Vec<Expr>, Polynomial>>::new();
        for (factors, &number) in sum {
            let (fixed, varying): (Vec<Expr>, Vec<Expr>) = factors.iter().partition(|&&factor| self.is_fixed(factor));
            let (velocities, positions) = varying.iter().partition(|&&factor| self.uses(factor, Uses::VELOCITY));
            groups.entry(velocities).or_default().entry(positions).or_default().insert(fixed, number);
        }
        groups.into_iter().fold(ZERO, |total, (velocities, terms)| {
            let mut by_coefficient = BTreeMap::<Expr, Expr>::new();
            for (positions, coefficient) in terms {
                let (coefficient, positions) = (self.factored(coefficient), self.product(&positions));
                let sum = by_coefficient.entry(coefficient.plain()).or_insert(ZERO);
                *sum = self.add(*sum, positions.signed_as(coefficient));
            }
            let factor = by_coefficient
                .into_iter()
                .fold(ZERO, |sum, (coefficient, positions)| self.mul_add(coefficient, positions, sum));
            let velocities = self.product(&velocities);
            self.mul_add(factor, velocities, total)
        })
    }

    /// A sum with what all its terms share taken out.
    fn factored(&mut self, sum: Polynomial) -> Expr {
        let mut terms: Vec<(Vec<Expr>, f64)> = sum.into_iter().collect();
        let ((candidates, lead), mut common) = (terms[0].clone(), Vec::new());
        for factor in candidates {
            if let Some(places) =
                terms.iter().map(|term| term.0.binary_search(&factor).ok()).collect::<Option<Vec<_>>>()
            {
                terms.iter_mut().zip(places).for_each(|(term, place)| _ = term.0.remove(place));
                common.push(factor);
            }
        }
        let lead = if terms.iter().all(|term| term.1.abs() == lead.abs()) { lead } else { lead.signum() };
        let rest = terms.iter().fold(ZERO, |sum, (factors, number)| {
            let (number, product) = (self.number(number / lead), self.product(factors));
            self.mul_add(number, product, sum)
        });
        let common = self.product(&common);
        let whole = self.mul(common, rest);
        self.times(lead, whole)
    }
}

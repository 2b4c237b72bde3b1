//! Products as lists of factors, and the sums of them that trigonometry shortens.

use super::{Expr, Function, Graph, Node, ONE, ZERO};

/// A product is taken apart into about this many factors at most.
const MOST_FACTORS: usize = 16;

/// Each pair of terms is tried, so a longer sum is left as it is.
const MOST_JOINED_TERMS: usize = 8;

/// A number times some factors, which are in order and may repeat.
#[derive(Clone, PartialEq)]
pub struct Product {
    pub number: f64,
    pub factors: Vec<Expr>,
}

pub(super) fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= 4.0 * f64::EPSILON * a.abs()
}

impl Product {
    /// The quotient, if it has all those factors.
    pub fn without(&self, factors: &[Expr]) -> Option<Self> {
        let mut rest = self.clone();
        for factor in factors {
            rest.factors.remove(rest.factors.binary_search(factor).ok()?);
        }
        Some(rest)
    }

    /// Those of `factors` that it has too, as often as both have them.
    pub fn shared(&self, factors: &[Expr]) -> Vec<Expr> {
        let mut rest = self.factors.clone();
        let mut take = |factor: &Expr| rest.binary_search(factor).map(|place| rest.remove(place)).ok();
        factors.iter().filter_map(&mut take).collect()
    }
}

impl Graph {
    pub fn factorize(&self, expr: Expr) -> Product {
        let (mut product, mut stack) = (Product { number: 1.0, factors: Vec::new() }, vec![expr]);
        while let Some(factor) = stack.pop() {
            product.number *= if factor.is_negated() { -1.0 } else { 1.0 };
            match self.node(factor) {
                Node::Number(bits) => product.number *= f64::from_bits(bits),
                Node::Scale(a, b) | Node::Mul(a, b) if product.factors.len() + stack.len() < MOST_FACTORS => {
                    stack.extend([a, b]);
                }
                _ => product.factors.push(factor.plain()),
            }
        }
        product.factors.sort_unstable();
        product
    }

    pub fn multiply(&mut self, product: &Product) -> Expr {
        let factors = self.product(&product.factors);
        self.times(product.number, factors)
    }

    pub(super) fn product(&mut self, factors: &[Expr]) -> Expr {
        factors.chunk_by(PartialEq::eq).fold(ONE, |product, run| {
            let power = if run.len() == 1 { run[0] } else { self.powf(run[0], run.len() as f64) };
            self.mul(product, power)
        })
    }

    /// The angle of a sine or a cosine, and whether it is the sine.
    pub fn as_harmonic(&self, expr: Expr) -> Option<(Expr, bool)> {
        match self.node(expr) {
            Node::Unary(function @ (Function::Sin | Function::Cos), angle) => Some((angle, function == Function::Sin)),
            _ => None,
        }
    }

    /// Terms with the same sum, in which like ones are collected, sin² + cos² is 1, and the sine or the cosine of a sum of
    /// angles takes the place of its two products.
    pub fn joined(&mut self, terms: &[Expr]) -> Vec<Expr> {
        let mut terms: Vec<Expr> = terms.iter().copied().filter(|&term| term != ZERO).collect();
        if !(2..=MOST_JOINED_TERMS).contains(&terms.len()) {
            return terms;
        }
        let mut kept: Vec<(Expr, Product)> = Vec::new();
        terms.reverse();
        while let Some(term) = terms.pop() {
            let product = self.factorize(term);
            match (0..kept.len()).find_map(|index| Some((index, self.join(&kept[index].1, &product)?))) {
                Some((index, sum)) => {
                    kept.remove(index);
                    terms.extend((sum != ZERO).then_some(sum));
                }
                None => kept.push((term, product)),
            }
        }
        kept.into_iter().map(|term| term.0).collect()
    }

    pub fn joined_sum(&mut self, terms: &[Expr]) -> Expr {
        let terms = self.joined(terms);
        self.sum(terms)
    }

    /// The sum of two products, if it is one.
    pub(super) fn join(&mut self, a: &Product, b: &Product) -> Option<Expr> {
        if a.factors == b.factors {
            let number = if are_equal(a.number, -b.number) { 0.0 } else { a.number + b.number };
            return Some(self.multiply(&Product { number, factors: a.factors.clone() }));
        }
        if a.factors.len() != b.factors.len() || !are_equal(a.number.abs(), b.number.abs()) {
            return None;
        }
        let common = a.shared(&b.factors);
        let harmonics = |product: &Product| match product.without(&common)?.factors[..] {
            [first, second] => Some([self.as_harmonic(first)?, self.as_harmonic(second)?]),
            _ => None,
        };
        let ([(x, has_sin_x), (y, has_sin_y)], other) = (harmonics(a)?, harmonics(b)?);
        let is_sum = (a.number > 0.0) == (b.number > 0.0);
        let complements = [(x, !has_sin_x), (y, !has_sin_y)];
        if (other != complements && other != [complements[1], complements[0]]) || (x == y && !is_sum) {
            return None;
        }
        // cos x cos y ± sin x sin y = cos(x ∓ y), and sin x cos y ± cos x sin y = sin(x ± y).
        let (function, y) = match has_sin_x == has_sin_y {
            true => (Function::Cos, if is_sum { -y } else { y }),
            false => (Function::Sin, if is_sum { y } else { -y }),
        };
        let (angle, number) = (self.add_angles(x, y), if has_sin_y { b.number } else { a.number });
        let (harmonic, common) = (self.apply(function, angle), self.multiply(&Product { number, factors: common }));
        Some(self.mul(common, harmonic))
    }

    /// The angles of neighbouring links differ by that of their joint, which is then found among the terms.
    fn add_angles(&mut self, a: Expr, b: Expr) -> Expr {
        let (older, newer) = if a.plain() < b.plain() { (a, b) } else { (b, a) };
        let (mut rest, mut others) = (newer, Vec::new());
        while let Node::Add(first, second) = self.node(rest)
            && rest.plain() > older.plain()
        {
            let [first, second] = [first, second].map(|term| term.signed_as(rest));
            let is_first = first == -older || (second != -older && matches!(self.node(first), Node::Add(..)));
            others.push(if is_first { second } else { first });
            rest = if is_first { first } else { second };
        }
        if rest == -older { self.sum(others) } else { self.add(a, b) }
    }

    /// Σ a·b, in the order in which the factors were made: what comes last then waits for one operation. A term that
    /// is no product goes first, so that every product can be fused with a sum.
    pub fn timely_sum(&mut self, mut terms: Vec<[Expr; 2]>) -> Expr {
        let age = |factor: Expr| if self.is_fixed(factor) { 0 } else { factor.index() };
        terms.sort_by_key(|&[a, b]| age(a).max(age(b)));
        if let Some(bare) =
            terms.iter().position(|&[a, b]| a.plain() == ONE || b.plain() == ONE || age(a) + age(b) == 0)
        {
            terms[..=bare].rotate_right(1);
        }
        terms.into_iter().fold(ZERO, |sum, [a, b]| self.mul_add(a, b, sum))
    }
}

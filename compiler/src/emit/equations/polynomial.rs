//! Sums that have been multiplied out, and what trigonometry does for them.

use super::formula::{Formula, Formulas, Id};
use super::terms::{Factor, Term, add_numbers, are_close, multiply, negated};
use std::collections::BTreeMap;

/// The number of each product of factors.
#[derive(Clone, Default)]
pub struct Polynomial(BTreeMap<Vec<Factor>, f64>);

/// A sine or a cosine among the factors of a term.
#[derive(Clone, Copy)]
struct Harmonic {
    own: Id,
    /// The cosine for a sine, and the sine for a cosine.
    complement: Id,
    angle: Id,
    is_sine: bool,
}

impl Polynomial {
    pub fn of(term: Term) -> Self {
        Self([(term.factors, term.number)].into())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.0.iter().map(|(factors, &number)| Term { number, factors: factors.clone() })
    }

    pub fn monomials(&self) -> impl Iterator<Item = (&[Factor], f64)> {
        self.0.iter().map(|(factors, &number)| (factors.as_slice(), number))
    }

    pub fn number_of(&self, factors: &[Factor]) -> Option<f64> {
        self.0.get(factors).copied()
    }

    pub fn add(&mut self, Term { number, factors }: Term) {
        use std::collections::btree_map::Entry;
        match self.0.entry(factors) {
            Entry::Vacant(_) if number == 0.0 => {}
            Entry::Vacant(entry) => _ = entry.insert(number),
            Entry::Occupied(entry) if add_numbers(*entry.get(), number) == 0.0 => _ = entry.remove(),
            Entry::Occupied(mut entry) => *entry.get_mut() += number,
        }
    }

    /// Nothing, if a number or an exponent leaves its range.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for (a, p) in &self.0 {
            for (b, q) in &other.0 {
                let (number, factors) = (p * q, multiply(a, b));
                (number.is_normal() && factors.iter().all(|factor| factor.1.abs() < 1 << 16)).then_some(())?;
                product.add(Term { number, factors });
            }
        }
        Some(product)
    }

    /// Applies sin² + cos² = 1 wherever that leaves fewer terms, or as many of a lower degree.
    pub fn join_squares(&mut self, formulas: &Formulas) {
        self.rewrite(|sum, factors, number| {
            let mut squares = factors.iter().filter(|factor| factor.1 >= 2);
            squares.find_map(|factor| {
                let harmonic = formulas.harmonic(factor.0)?;
                let rest = multiply(factors, &[(harmonic.own, -2)]);
                let other = multiply(&rest, &[(harmonic.complement, 2)]);
                let is_shorter = match (sum.number_of(&other), sum.number_of(&rest)) {
                    (Some(_), Some(_)) => true,
                    (Some(other), None) => are_close(other, number) || other / number > 1.0,
                    (None, rest) => rest.is_some_and(|rest| are_close(rest, -number)),
                };
                is_shorter.then(|| vec![Term { number, factors: rest }, Term { number: -number, factors: other }])
            })
        });
    }

    /// Puts the sine or the cosine of a sum of angles in the place of its two products.
    pub fn join_angles(&mut self, formulas: &mut Formulas) {
        self.rewrite(|sum, factors, number| {
            let harmonics: Vec<Harmonic> =
                factors.iter().filter(|factor| factor.1 > 0).filter_map(|factor| formulas.harmonic(factor.0)).collect();
            let mut pairs = (0..harmonics.len()).flat_map(|i| (0..i).map(move |j| (j, i)));
            pairs.find_map(|(first, second)| {
                let (x, y) = (harmonics[first], harmonics[second]);
                let rest = multiply(&multiply(factors, &[(x.own, -1)]), &[(y.own, -1)]);
                let partner = multiply(&multiply(&rest, &[(x.complement, 1)]), &[(y.complement, 1)]);
                let other =
                    sum.number_of(&partner).filter(|own| x.angle != y.angle && are_close(own.abs(), number.abs()))?;
                // cos x cos y ± sin x sin y = cos(x ∓ y), and sin x cos y ± cos x sin y = sin(x ± y).
                let (is_cosine, is_sum) = (x.is_sine == y.is_sine, other / number > 0.0);
                let second = formulas.as_terms(y.angle);
                let angle = [formulas.as_terms(x.angle), if is_cosine == is_sum { negated(second) } else { second }];
                let joined = formulas.call_with_parity(if is_cosine { "cos" } else { "sin" }, angle.concat());
                let rest = Term { number: if y.is_sine { other } else { number }, factors: rest };
                Some(vec![rest.times(&joined), Term { number: -other, factors: partner }])
            })
        });
    }

    /// Replaces each term for which `rule` gives others, until it gives none. Each replacement must be simpler.
    fn rewrite(&mut self, mut rule: impl FnMut(&Self, &[Factor], f64) -> Option<Vec<Term>>) {
        let mut has_changed = self.count() > 1;
        while std::mem::take(&mut has_changed) {
            for factors in self.0.keys().cloned().collect::<Vec<_>>() {
                if let Some(terms) = self.number_of(&factors).and_then(|number| rule(self, &factors, number)) {
                    self.0.remove(&factors);
                    terms.into_iter().for_each(|term| self.add(term));
                    has_changed = true;
                }
            }
        }
    }
}

impl Formulas {
    /// The angle of a sine or a cosine, and whether it is the sine.
    pub fn angle(&self, id: Id) -> Option<(Id, bool)> {
        match self.get(id) {
            Formula::Call(name @ ("sin" | "cos"), angle) => Some((angle[0], *name == "sin")),
            _ => None,
        }
    }

    /// Only one whose complement exists can be joined with another.
    fn harmonic(&self, own: Id) -> Option<Harmonic> {
        let (angle, is_sine) = self.angle(own)?;
        let complement = self.find(&Formula::Call(if is_sine { "cos" } else { "sin" }, vec![angle]))?;
        Some(Harmonic { own, complement, angle, is_sine })
    }
}

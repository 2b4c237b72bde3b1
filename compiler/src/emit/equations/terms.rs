//! The arithmetic of terms, and the order in which a sum lists them.

use super::formula::{Class, Formula, Formulas, Id};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// A sum up to this size loses its brackets within another sum.
const LARGEST_OPENED: usize = 6;

/// The most terms of a sum that is searched for a pattern.
const LONGEST_OPENED: usize = 32;

/// A base and its exponent, which is not zero.
pub type Factor = (Id, i32);

/// A number times some factors, which are in order and have different bases.
#[derive(Clone, Debug)]
pub struct Term {
    pub number: f64,
    pub factors: Vec<Factor>,
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.number.to_bits() == other.number.to_bits() && self.factors == other.factors
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.number.to_bits());
        for &(base, exponent) in &self.factors {
            state.write_usize(base.index() ^ (exponent as usize) << 24);
        }
    }
}

/// Whether two numbers differ only by the rounding of a few operations.
pub fn are_close(a: f64, b: f64) -> bool {
    a.is_finite() && (a - b).abs() <= 8.0 * f64::EPSILON * a.abs()
}

/// The sum, with what is only rounding taken for zero.
pub fn add_numbers(a: f64, b: f64) -> f64 {
    if are_close(a, -b) { 0.0 } else { a + b }
}

pub fn negated(mut terms: Vec<Term>) -> Vec<Term> {
    for term in &mut terms {
        term.number = -term.number;
    }
    terms
}

/// The factors of a product.
pub fn multiply(a: &[Factor], b: &[Factor]) -> Vec<Factor> {
    let (mut product, mut i, mut j) = (Vec::with_capacity(a.len() + b.len()), 0, 0);
    while i < a.len() && j < b.len() {
        let order = a[i].0.cmp(&b[j].0);
        let factor = match order {
            Ordering::Less => a[i],
            Ordering::Greater => b[j],
            Ordering::Equal => (a[i].0, a[i].1 + b[j].1),
        };
        if factor.1 != 0 {
            product.push(factor);
        }
        (i, j) = (i + order.is_le() as usize, j + order.is_ge() as usize);
    }
    product.extend_from_slice(if i < a.len() { &a[i..] } else { &b[j..] });
    product
}

impl Term {
    pub fn number(number: f64) -> Self {
        Self { number, factors: Vec::new() }
    }

    pub fn power(base: Id, exponent: i32) -> Self {
        Self { number: 1.0, factors: vec![(base, exponent)] }
    }

    pub fn of(factor: Id) -> Self {
        Self::power(factor, 1)
    }

    pub fn times(&self, other: &Self) -> Self {
        let number = self.number * other.number;
        let number = if are_close(number.abs(), 1.0) { number.signum() } else { number };
        Self { number, factors: multiply(&self.factors, &other.factors) }
    }

    pub fn inverse(&self) -> Self {
        let factors = self.factors.iter().map(|&(base, exponent)| (base, -exponent)).collect();
        Self { number: self.number.recip(), factors }
    }

    /// What it is a multiple of, if that is one factor.
    pub fn lone(&self) -> Option<Id> {
        if let [(base, 1)] = *self.factors { Some(base) } else { None }
    }

    pub fn class(&self) -> Class {
        self.factors.last().map_or(Class::Fixed, |factor| factor.0.class())
    }

    /// Its factors of the highest class, and the term without them.
    fn peeled(factors: &[Factor], class: Class) -> (&[Factor], &[Factor]) {
        let mut first = factors.len();
        while first > 0 && factors[first - 1].0.class() as u8 == class as u8 {
            first -= 1;
        }
        (&factors[first..], &factors[..first])
    }

    /// Accelerations come first and numbers last. Within a class it is the order of a dictionary, with higher powers first.
    pub fn reading_order(&self, other: &Self) -> Ordering {
        let (mut a, mut b) = (&*self.factors, &*other.factors);
        while let ([.., x], [.., y]) = (a, b) {
            let class = if x.0 > y.0 { x.0.class() } else { y.0.class() };
            let ((top_a, rest_a), (top_b, rest_b)) = (Self::peeled(a, class), Self::peeled(b, class));
            let mut k = 0;
            while k < top_a.len() && k < top_b.len() {
                if top_a[k] != top_b[k] {
                    return top_a[k].0.cmp(&top_b[k].0).then(top_b[k].1.cmp(&top_a[k].1));
                }
                k += 1;
            }
            if top_a.len() != top_b.len() {
                return top_b.len().cmp(&top_a.len());
            }
            (a, b) = (rest_a, rest_b);
        }
        b.len().cmp(&a.len())
    }
}

impl Formulas {
    /// The terms of a sum, or anything else as one term.
    pub fn as_terms(&self, id: Id) -> Vec<Term> {
        self.terms(id).map_or_else(|| vec![Term::of(id)], <[_]>::to_vec)
    }

    /// The same, and for a multiple of one sum the terms of that. A long sum stays one term, so this takes a bounded time.
    pub fn opened(&self, id: Id) -> Vec<Term> {
        let short = |sum: Id| self.terms(sum).filter(|terms| terms.len() <= LONGEST_OPENED);
        match short(id) {
            Some([only]) if let Some(inner) = only.lone().and_then(short) => {
                inner.iter().map(|own| own.times(&Term::number(only.number))).collect()
            }
            terms => terms.map_or_else(|| vec![Term::of(id)], <[_]>::to_vec),
        }
    }

    /// The same sum in reading order, with like terms added up. Sums among the terms are opened up to the size `largest`.
    pub fn collect(&self, mut terms: Vec<Term>, largest: usize) -> Vec<Term> {
        let mut flat = Vec::with_capacity(terms.len());
        while let Some(term) = terms.pop() {
            match term.lone() {
                Some(sum) if let Some(inner) = self.terms(sum).filter(|_| self.size(sum) <= largest) => {
                    terms.extend(inner.iter().map(|own| own.times(&Term::number(term.number))));
                }
                _ => flat.push(term),
            }
        }
        flat.sort_by(Term::reading_order);
        flat.dedup_by(|later, kept| {
            let is_like = later.factors == kept.factors;
            kept.number = if is_like { add_numbers(kept.number, later.number) } else { kept.number };
            is_like
        });
        flat.retain(|term| term.number != 0.0);
        flat
    }

    fn collect_several(&self, terms: Vec<Term>) -> Vec<Term> {
        if terms.len() == 1 && terms[0].number != 0.0 { terms } else { self.collect(terms, LARGEST_OPENED) }
    }

    pub fn sum(&mut self, terms: Vec<Term>) -> Id {
        let terms = self.collect_several(terms);
        match &*terms {
            [only] if let (Some(id), true) = (only.lone(), only.number == 1.0) => id,
            _ => self.add(Formula::Sum(terms)),
        }
    }

    /// A sum as one term. The sign stays outside its brackets, so that a sum and its negative are one factor.
    pub fn bracket(&mut self, terms: Vec<Term>) -> Term {
        let mut terms = self.collect_several(terms);
        if terms.len() <= 1 {
            return terms.pop().unwrap_or(Term::number(0.0));
        }
        let sign = if terms[0].number < 0.0 { -1.0 } else { 1.0 };
        let sum = self.add(Formula::Sum(if sign < 0.0 { negated(terms) } else { terms }));
        Term { number: sign, factors: vec![(sum, 1)] }
    }

    pub fn as_term(&mut self, id: Id) -> Term {
        match self.terms(id) {
            Some([first, _, ..]) if first.number > 0.0 => Term::of(id),
            _ => self.bracket(self.as_terms(id)),
        }
    }

    /// An odd function takes the sign out of its argument, and an even one drops it.
    pub fn call_with_parity(&mut self, name: &'static str, argument: Vec<Term>) -> Term {
        let argument = self.collect(argument, LARGEST_OPENED);
        let is_negative = argument.first().is_some_and(|first| first.number < 0.0);
        let is_even = matches!(name, "cos" | "cosh" | "abs");
        if argument.is_empty() {
            return Term::number(f64::from(is_even && name != "abs"));
        }
        if let ("abs", [only]) = (name, &*argument)
            && let [(base, -1)] = *only.factors
        {
            return Term { number: only.number.abs(), ..Term::power(self.add(Formula::Call(name, vec![base])), -1) };
        }
        let argument = self.sum(if is_negative { negated(argument) } else { argument });
        let call = self.add(Formula::Call(name, vec![argument]));
        Term { number: if is_negative && !is_even { -1.0 } else { 1.0 }, factors: vec![(call, 1)] }
    }
}

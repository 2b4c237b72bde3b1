//! Gathers like terms: first those with the same velocities, and among these those with the same positions.

use super::formula::{Class, Formulas};
use super::terms::{Factor, Term, are_close};
use std::collections::BTreeMap;

/// A number is taken out of a sum if that leaves whole numbers up to this.
const LARGEST_RATIO: f64 = 12.5;

impl Formulas {
    /// The same sum, as in `(m[0] + m[1]) * l[0]^2 * cos(q[0])`.
    pub fn gather(&mut self, terms: Vec<Term>) -> Vec<Term> {
        self.gather_by(terms, &[Class::Velocity, Class::Held])
    }

    /// Terms are alike if they have the same factors from the first of `classes` up.
    fn gather_by(&mut self, terms: Vec<Term>, classes: &[Class]) -> Vec<Term> {
        let ([class, lower @ ..], 2..) = (classes, terms.len()) else { return terms };
        let mut groups = BTreeMap::<Vec<Factor>, Vec<Term>>::new();
        for mut term in terms {
            let shared = term.factors.split_off(term.factors.partition_point(|factor| factor.0.class() < *class));
            groups.entry(shared).or_default().push(term);
        }
        let mut gathered = Vec::new();
        for (factors, group) in groups {
            let group = self.gather_by(group, lower);
            if factors.is_empty() && (!lower.is_empty() || common(&group).factors.is_empty()) {
                gathered.extend(group);
            } else {
                gathered.push(self.factored(group).times(&Term { number: 1.0, factors }));
            }
        }
        gathered
    }

    /// A sum as one term, with what all its terms share taken out of the brackets.
    pub fn factored(&mut self, mut terms: Vec<Term>) -> Term {
        if terms.len() <= 1 {
            return terms.pop().unwrap_or(Term::number(0.0));
        }
        let common = common(&terms);
        let inverse = common.inverse();
        self.bracket(terms.iter().map(|term| term.times(&inverse)).collect()).times(&common)
    }
}

/// The highest power of each base that all the terms have, and their least number if the others are multiples of it.
pub fn common(terms: &[Term]) -> Term {
    let Some((first, others)) = terms.split_first() else { return Term::number(1.0) };
    let shared = |&(base, exponent): &Factor| {
        others.iter().try_fold((base, exponent), |(_, least), term| {
            let &(_, own) = term.factors.iter().find(|own| own.0 == base && (own.1 > 0) == (least > 0))?;
            Some((base, if own.abs() < least.abs() { own } else { least }))
        })
    };
    let size = terms.iter().map(|term| term.number.abs()).fold(f64::INFINITY, f64::min);
    let is_multiple = |term: &Term| {
        let ratio = term.number.abs() / size;
        ratio <= LARGEST_RATIO && are_close(ratio, ratio.round()) && term.number.abs() != 1.0
    };
    let is_shared = size.is_normal() && terms.iter().all(is_multiple);
    Term { number: if is_shared { size } else { 1.0 }, factors: first.factors.iter().filter_map(shared).collect() }
}

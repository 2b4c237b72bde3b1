//! Comparisons and choices, as their authors would have written them.
//!
//! The graph knows only the sign of a difference, and one kind of choice. Here a comparison gets its two sides back, and
//! `min`, `max` and `clamp` their names.

use super::formula::{Class, Formula, Formulas, Id, Junction, Relation};
use super::numbers::is_short;
use super::terms::{Factor, Term, are_close, negated};

/// A sum up to this size may be parted between the sides of a comparison.
const LARGEST_PARTED: usize = 24;

/// A junction takes in the operands of another up to this many.
const MOST_JOINED: usize = 16;

/// How far down a formula is searched for the conditions that switch it off.
const DEEPEST_SEARCH: usize = 3;
const LARGEST_SEARCHED: usize = 400;

impl Formulas {
    /// `difference relation 0`, with what varies most on the left.
    pub fn compare(&mut self, difference: Vec<Term>, relation: Relation) -> Id {
        let terms = self.collect(difference, LARGEST_PARTED);
        let highest = terms.first().map_or(Class::Fixed, Term::class).min(Class::Moving);
        let is_left = |term: &Term| {
            !term.factors.is_empty() && (term.class() >= highest || (term.class() == Class::Held && term.number > 0.0))
        };
        let is_mirrored = terms.first().is_some_and(|first| first.number < 0.0);
        let (terms, relation) = if is_mirrored { (negated(terms), relation.mirrored()) } else { (terms, relation) };
        let (mut left, mut right): (Vec<Term>, Vec<Term>) = terms.into_iter().partition(is_left);
        if right.is_empty() && (left.len() == 2 || relation == Relation::Equal) {
            (left, right) = left.into_iter().partition(|term| term.number > 0.0);
        }
        if let ([only], [] | [_]) = (&mut *left, &*right)
            && only.number.is_normal()
            && right.iter().all(|limit| limit.factors.is_empty() && is_short(limit.number / only.number))
        {
            right.iter_mut().for_each(|limit| limit.number /= only.number);
            only.number = 1.0;
        }
        let (left, right) = (self.sum(left), self.sum(negated(right)));
        self.add(Formula::Relation(left, relation, right))
    }

    /// The graph compares a length r with a limit c as r² − c |c|. This gives r − c, which has the same sign.
    pub fn as_lengths(&mut self, difference: &[Term]) -> Option<Vec<Term>> {
        let terms = self.collect(difference.to_vec(), 0);
        let (last, square) = terms.split_last().filter(|(last, _)| last.class() <= Class::Held)?;
        let (square, sign) = (self.collect(square.to_vec(), LARGEST_PARTED), square.first()?.number.signum());
        let square = self.sum(if sign < 0.0 { negated(square) } else { square });
        let is_square = |term: &Term| term.number > 0.0 && term.factors.iter().all(|factor| factor.1 % 2 == 0);
        let is_length = self.find(&Formula::Root(square)).is_some();
        let is_norm = self.terms(square).is_some_and(|terms| terms.len() > 1 && terms.iter().all(is_square));

        let mut limit = Term::number(last.number.abs().sqrt().copysign(last.number));
        let mut rest = Term { number: 1.0, factors: last.factors.clone() };
        for &(base, exponent) in &last.factors {
            if let (Formula::Call("abs", argument), 1) = (self.get(base), exponent) {
                let signed = self.as_term(argument[0]);
                (limit, rest) = (limit.times(&signed), rest.times(&signed.times(&Term::of(base)).inverse()));
            }
        }
        let is_meant = is_length || (is_norm && (!limit.factors.is_empty() || limit.number.abs() != 1.0));
        (is_meant && rest == Term::number(1.0) && is_short(limit.number))
            .then(|| vec![Term { number: sign, ..Term::of(self.add(Formula::Root(square))) }, limit])
    }

    pub fn not(&mut self, truth: Id) -> Id {
        match *self.get(truth) {
            Formula::Relation(left, relation, right) => self.add(Formula::Relation(left, relation.opposite(), right)),
            Formula::Not(opposite) => opposite,
            _ => self.add(Formula::Not(truth)),
        }
    }

    pub fn join(&mut self, junction: Junction, a: Id, b: Id) -> Id {
        if let (&Formula::Relation(left, first, right), Junction::And) = (self.get(a), junction)
            && matches!(first, Relation::AtLeast | Relation::AtMost)
            && *self.get(b) == Formula::Relation(left, first.mirrored(), right)
        {
            return self.add(Formula::Relation(left, Relation::Equal, right));
        }
        let operands = [a, b].into_iter().flat_map(|own| match self.get(own) {
            Formula::Junction(inner, operands) if *inner == junction && operands.len() < MOST_JOINED => {
                operands.clone()
            }
            _ => vec![own],
        });
        self.add(Formula::Junction(junction, operands.collect()))
    }

    pub fn cases(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        if yes == no || (self.is_zero(no) && self.is_zero_unless(condition, yes, DEEPEST_SEARCH)) {
            return yes;
        }
        let function = self.as_extreme(condition, yes, no);
        self.add(function.unwrap_or(Formula::Cases(condition, yes, no)))
    }

    fn as_extreme(&self, condition: Id, yes: Id, no: Id) -> Option<Formula> {
        if let Formula::Call("min", pair) = self.get(no)
            && self.picks_larger(condition, yes, pair[0]) == Some(true)
        {
            return Some(Formula::Call("clamp", vec![pair[0], yes, pair[1]]));
        }
        Some(Formula::Call(if self.picks_larger(condition, yes, no)? { "max" } else { "min" }, vec![no, yes]))
    }

    /// If the condition compares `a` with `b`, whether it holds where `a` is the larger.
    fn picks_larger(&self, condition: Id, a: Id, b: Id) -> Option<bool> {
        let (left, right, is_greater) = match *self.get(condition) {
            Formula::Relation(left, Relation::Greater | Relation::AtLeast, right) => (left, right, true),
            Formula::Relation(left, Relation::Less | Relation::AtMost, right) => (left, right, false),
            _ => return None,
        };
        let difference = |a, b| self.collect([self.opened(a), negated(self.opened(b))].concat(), LARGEST_PARTED);
        let (tested, chosen) = (difference(left, right), difference(a, b));
        let ratio = chosen.first()?.number / tested.first()?.number;
        let is_multiple = |(a, b): (&Term, &Term)| a.factors == b.factors && are_close(a.number * ratio, b.number);
        (tested.len() == chosen.len() && tested.iter().zip(&chosen).all(is_multiple))
            .then_some((ratio > 0.0) == is_greater)
    }

    /// Whether the formula is zero by its own cases wherever the condition fails.
    fn is_zero_unless(&self, condition: Id, id: Id, depth: usize) -> bool {
        match self.get(id) {
            Formula::Cases(own, _, no) if self.is_zero(*no) => {
                *own == condition
                    || matches!(self.get(condition), Formula::Junction(Junction::Or, any) if any.contains(own))
            }
            Formula::Sum(terms) if depth > 0 && self.size(id) <= LARGEST_SEARCHED => terms.iter().all(|term| {
                term.factors.iter().any(|factor| factor.1 > 0 && self.is_zero_unless(condition, factor.0, depth - 1))
            }),
            _ => false,
        }
    }

    /// Whether the factor is a choice between something and zero.
    pub fn is_gated(&self, (base, exponent): Factor) -> bool {
        exponent > 0 && matches!(*self.get(base), Formula::Cases(_, yes, no) if self.is_zero(yes) || self.is_zero(no))
    }

    /// The condition without which such a factor is zero.
    pub fn gate(&mut self, factor: Factor) -> Option<Id> {
        let Formula::Cases(condition, _, no) = *self.get(factor.0) else { return None };
        self.is_gated(factor).then(|| if self.is_zero(no) { condition } else { self.not(condition) })
    }

    /// The term where the condition holds.
    pub fn assuming(&mut self, condition: Id, term: &Term) -> Term {
        let opposite = self.not(condition);
        self.decided([condition, opposite], term, DEEPEST_SEARCH)
    }

    fn decided(&mut self, [holds, fails]: [Id; 2], term: &Term, depth: usize) -> Term {
        let mut product = Term::number(term.number);
        for &(base, exponent) in &term.factors {
            let chosen = match *self.get(base) {
                Formula::Cases(own, yes, _) if self.implies(holds, own) => yes,
                Formula::Cases(own, _, no) if own == fails => no,
                _ => base,
            };
            let factor = match self.terms(chosen) {
                _ if exponent != 1 => Term::power(chosen, exponent),
                Some(terms) if depth > 0 && chosen.class() != Class::Fixed && self.size(chosen) <= LARGEST_SEARCHED => {
                    let terms = terms.to_vec();
                    let terms = terms.iter().map(|own| self.decided([holds, fails], own, depth - 1)).collect();
                    self.bracket(terms)
                }
                _ => self.as_term(chosen),
            };
            product = product.times(&factor);
        }
        product
    }

    fn implies(&self, a: Id, b: Id) -> bool {
        a == b || matches!(self.get(a), Formula::Junction(Junction::And, all) if all.contains(&b))
    }

    /// The formula with each of its possible values, which count from 0, as a word.
    pub fn worded(&mut self, id: Id, words: &[impl AsRef<str>]) -> Id {
        if !matches!(self.get(id), Formula::Sum(_) | Formula::Cases(..)) {
            return id;
        }
        let branches = self.reach(&[id], |formula, visit| {
            if let Formula::Cases(_, yes, no) = *formula {
                [yes, no].into_iter().for_each(visit);
            }
        });
        let mut worded = rustc_hash::FxHashMap::<Id, Id>::default();
        for own in branches {
            let new = match (self.get(own), self.value(own).and_then(|index| words.get(index as usize))) {
                (_, Some(word)) => self.add(Formula::Word(word.as_ref().into())),
                (&Formula::Cases(condition, yes, no), _) => {
                    self.add(Formula::Cases(condition, worded[&yes], worded[&no]))
                }
                _ => own,
            };
            worded.insert(own, new);
        }
        worded[&id]
    }
}

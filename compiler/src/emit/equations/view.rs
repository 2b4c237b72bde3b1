//! What text and LaTeX agree on: which brackets are needed, and how sums and quotients are arranged.

use super::formula::{Class, Formula, Formulas, Id, Junction};
use super::numbers::Numeral;
use super::terms::Term;

/// How tightly a formula holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Bond {
    Cases,
    Or,
    And,
    Relation,
    Sum,
    Product,
    Power,
    Atom,
}

/// The formulas, some of which go by a name.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub formulas: &'a Formulas,
    pub names: &'a [Option<String>],
}

/// A term of a sum as it is printed.
#[derive(Clone, Copy)]
pub struct Summand<'a> {
    pub is_negative: bool,
    pub term: &'a Term,
    /// A factor that takes the term's minus sign, as in `a * (1 - cos(x))`.
    pub reversed: Option<Id>,
}

impl Summand<'_> {
    pub fn numeral(&self) -> Numeral {
        Numeral::of(self.term.number.abs(), !self.term.factors.is_empty())
    }
}

impl<'a> View<'a> {
    pub fn name(self, id: Id) -> Option<&'a str> {
        self.names[id.index()].as_deref()
    }

    /// The formula, unless it goes by a name.
    pub fn unnamed(self, id: Id) -> Option<&'a Formula> {
        if self.names[id.index()].is_some() { None } else { Some(self.formulas.get(id)) }
    }

    pub fn bond(self, id: Id) -> Bond {
        match self.unnamed(id) {
            Some(Formula::Sum(terms)) => match &**terms {
                [] => Bond::Atom,
                [only] if only.number < 0.0 || only.lone().is_some_and(|_| only.number == 1.0) => Bond::Sum,
                [only] if only.factors.is_empty() && Numeral::of(only.number, false).is_plain() => Bond::Atom,
                [_] => Bond::Product,
                _ => Bond::Sum,
            },
            Some(Formula::Power(..)) => Bond::Power,
            Some(Formula::Cases(..)) => Bond::Cases,
            Some(Formula::Relation(..)) => Bond::Relation,
            Some(Formula::Junction(Junction::And, _)) => Bond::And,
            Some(Formula::Junction(Junction::Or, _)) => Bond::Or,
            Some(Formula::Not(_)) => Bond::Product,
            _ => Bond::Atom,
        }
    }

    /// The terms of a sum or of its negative, with those of the sums among them. A difference starts with what is added.
    pub fn summands(self, terms: &'a [Term], is_negated: bool) -> Vec<Summand<'a>> {
        let mut summands = Vec::with_capacity(terms.len());
        self.add_summands(terms, is_negated, &mut summands);
        if let [first, rest @ ..] = &*summands
            && first.is_negative
            && let Some(added) =
                rest.iter().position(|own| !own.is_negative && (rest.len() == 1 || first.term.class() == Class::Fixed))
        {
            summands[..added + 2].rotate_right(1);
        }
        summands
    }

    fn add_summands(self, terms: &'a [Term], is_negated: bool, summands: &mut Vec<Summand<'a>>) {
        for term in terms {
            let is_negative = is_negated != (term.number < 0.0);
            if let Some(lone) = term.lone()
                && term.number.abs() == 1.0
                && let Some(Formula::Sum(inner)) = self.unnamed(lone)
            {
                self.add_summands(inner, is_negative, summands);
                continue;
            }
            let reversed = if is_negative { self.reversible(term) } else { None };
            summands.push(Summand { is_negative: is_negative && reversed.is_none(), term, reversed });
        }
    }

    /// A factor such as `x - 1`.
    fn reversible(self, term: &Term) -> Option<Id> {
        for &(base, exponent) in &term.factors {
            if let (1 | -1, Some(Formula::Sum(terms))) = (exponent, self.unnamed(base))
                && matches!(&**terms, [_, last] if last.number == -1.0 && last.factors.is_empty())
            {
                return Some(base);
            }
        }
        None
    }

    /// The conditions and the values of a chain of cases, and the value that is left.
    pub fn branches(self, condition: Id, yes: Id, mut no: Id) -> (Vec<(Id, Id)>, Id) {
        let mut branches = vec![(condition, yes)];
        while let Some(&Formula::Cases(condition, yes, later)) = self.unnamed(no) {
            branches.push((condition, yes));
            no = later;
        }
        (branches, no)
    }
}

//! Multiplies a sum out and collects it, as one would by hand, where that reads better than the form that it came in.
//!
//! A macro is seldom optimized, so the work has a budget. What is left when that runs out stays as it is, and is no less true.

use super::formula::{Class, Formula, Formulas, Id};
use super::polynomial::Polynomial;
use super::terms::{Factor, Term};
use rustc_hash::FxHashMap;

/// The terms that may be formed for one model, and that one sum may have.
const BUDGET: usize = 6000;
const MOST_TERMS: usize = 200;

/// A larger sum is not even tried. One that was written is seldom shortened.
const LARGEST_DERIVED: usize = 2500;
const LARGEST_WRITTEN: usize = 60;

/// A higher power of a sum says more in its brackets.
const HIGHEST_OPENED_POWER: i32 = 3;

/// Terms are moved into cases that nest at most this deep.
const DEEPEST_CASES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Its author wrote it, so it is changed only to make it shorter.
    Written,
    /// It came out of differentiation, so it is multiplied out unless that makes it much longer.
    Derived,
}

/// An *offset* is a sum with no velocity, and with a term that varies but has no sine or cosine, such as `x - centre`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Offsets {
    Whole,
    Opened,
}

#[derive(Default)]
pub struct Tidier {
    spent: usize,
    tidied: FxHashMap<(Id, Origin), Id>,
    expansions: FxHashMap<(Id, Offsets), Polynomial>,
    joined: FxHashMap<Id, Id>,
    depth: usize,
}

impl Tidier {
    pub fn tidy(&mut self, formulas: &mut Formulas, id: Id, origin: Origin) -> Id {
        let size = formulas.size(id);
        let largest = if origin == Origin::Derived { LARGEST_DERIVED } else { LARGEST_WRITTEN };
        if self.spent >= BUDGET || !(3..=largest).contains(&size) {
            return id;
        }
        let may_change = match formulas.terms(id) {
            Some(terms) => origin == Origin::Derived || may_shrink(formulas, terms),
            None => origin == Origin::Derived && formulas.is_gated((id, 1)),
        };
        if !may_change {
            return id;
        }
        if let Some(&known) = self.tidied.get(&(id, origin)) {
            return known;
        }
        let (mut best, mut limit) = (id, if origin == Origin::Derived { size + size / 2 } else { size - 1 });
        for offsets in [Offsets::Whole, Offsets::Opened] {
            if offsets == Offsets::Opened && (origin == Origin::Written || !has_offset(formulas, id)) {
                break;
            }
            let collected = self.collected(formulas, id, origin, offsets);
            if let Some(collected) = collected.filter(|&own| formulas.size(own) <= limit) {
                (best, limit) = (collected, formulas.size(collected) - 1);
            }
        }
        self.tidied.insert((id, origin), best);
        best
    }

    /// What can be done for a product at little cost: each `cos(a) * cos(b) + sin(a) * sin(b)` in it becomes `cos(a - b)`.
    pub fn join_angles(&mut self, formulas: &mut Formulas, id: Id) -> Id {
        let Some([term]) = formulas.terms(id) else { return id };
        if let Some(&known) = self.joined.get(&id) {
            return known;
        }
        let (mut product, factors) = (Term::number(term.number), term.factors.clone());
        for (base, exponent) in factors {
            let mut factor = Term::power(base, exponent);
            if let (Some([a, b]), 1, Class::Moving) = (formulas.terms(base), exponent, base.class()) {
                let mut sum = Polynomial::of(a.clone());
                sum.add(b.clone());
                sum.join_angles(formulas);
                factor = sum.terms().next().filter(|_| sum.count() == 1).unwrap_or(factor);
            }
            product = product.times(&factor);
        }
        *self.joined.entry(id).or_insert(formulas.sum(vec![product]))
    }

    fn spend(&mut self, terms: usize) -> Option<()> {
        self.spent += terms.min(MOST_TERMS);
        (self.spent < BUDGET && terms <= MOST_TERMS).then_some(())
    }

    fn collected(&mut self, formulas: &mut Formulas, id: Id, origin: Origin, offsets: Offsets) -> Option<Id> {
        let (terms, mut parts, mut total) = (formulas.as_terms(id), Vec::new(), Polynomial::default());
        for term in &terms {
            self.expand_sums_in(formulas, term, offsets)?;
            let part = self.expansion(formulas, term, offsets)?;
            part.terms().for_each(|own| total.add(own));
            parts.push(part);
        }
        self.spend(total.count())?;
        total.join_squares(formulas);
        total.join_angles(formulas);
        total.join_squares(formulas);

        // A product such as k (a − b), whose terms have met no others, has gained nothing by being multiplied out.
        let mut kept = Vec::new();
        for (term, part) in terms.into_iter().zip(parts) {
            if part.count() > 1 && is_aloof(formulas, &part, &total) && is_shorter(formulas, &term, &part) {
                part.terms().for_each(|own| total.add(Term { number: -own.number, ..own }));
                kept.push(term);
            }
        }
        let terms = self.by_cases(formulas, total.terms().collect(), origin);
        kept.extend(formulas.gather(terms));
        Some(formulas.sum(kept))
    }

    /// Works out the expansion of each sum that is opened within the term, from the innermost on.
    fn expand_sums_in(&mut self, formulas: &Formulas, term: &Term, offsets: Offsets) -> Option<()> {
        let wanted = |this: &Self, term: &Term| -> Vec<Id> {
            let opened = term.factors.iter().filter(|&&factor| is_opened(formulas, term, factor, offsets));
            opened.map(|factor| factor.0).filter(|&sum| !this.expansions.contains_key(&(sum, offsets))).collect()
        };
        let sums = formulas.reach(&wanted(self, term), |formula, visit| {
            if let Formula::Sum(terms) = formula {
                terms.iter().flat_map(|term| wanted(self, term)).for_each(visit);
            }
        });
        self.spend(sums.len())?;
        for sum in sums {
            let mut total = Polynomial::default();
            for term in formulas.terms(sum)? {
                self.expansion(formulas, term, offsets)?.terms().for_each(|own| total.add(own));
            }
            total.join_squares(formulas);
            self.expansions.insert((sum, offsets), total);
        }
        Some(())
    }

    fn expansion(&mut self, formulas: &Formulas, term: &Term, offsets: Offsets) -> Option<Polynomial> {
        let (opened, factors): (Vec<Factor>, _) =
            term.factors.iter().partition(|&&factor| is_opened(formulas, term, factor, offsets));
        let mut product = Polynomial::of(Term { number: term.number, factors });
        self.spend(1)?;
        for (sum, exponent) in opened {
            for _ in 0..exponent {
                self.spend(product.count() * self.expansions.get(&(sum, offsets))?.count())?;
                product = product.times(&self.expansions[&(sum, offsets)])?;
            }
        }
        Some(product)
    }

    /// Moves each term that counts only under some condition into one set of cases for that condition.
    fn by_cases(&mut self, formulas: &mut Formulas, terms: Vec<Term>, origin: Origin) -> Vec<Term> {
        if self.depth == DEEPEST_CASES {
            return terms;
        }
        let (mut plain, mut branches) = (Vec::new(), Vec::<(Id, Vec<Term>)>::new());
        for term in terms {
            let Some(condition) = term.factors.iter().find_map(|&factor| formulas.gate(factor)) else {
                plain.push(term);
                continue;
            };
            let term = formulas.assuming(condition, &term);
            match branches.iter_mut().find(|branch| branch.0 == condition) {
                Some(branch) => branch.1.push(term),
                None => branches.push((condition, vec![term])),
            }
        }
        self.depth += 1;
        while !branches.is_empty() {
            let (condition, yes) = branches.remove(0);
            let opposite = formulas.not(condition);
            let no = branches.iter().position(|own| own.0 == opposite).map_or(Vec::new(), |own| branches.remove(own).1);
            let [yes, no] = [yes, no].map(|terms| {
                let sum = formulas.sum(terms);
                self.tidy(formulas, sum, origin)
            });
            let cases = formulas.cases(condition, yes, no);
            plain.extend(formulas.as_terms(cases));
        }
        self.depth -= 1;
        plain
    }
}

/// Whether there is anything to multiply out, to join or to gather.
fn may_shrink(formulas: &Formulas, terms: &[Term]) -> bool {
    let may_meet = |term: &Term, factor: Factor| {
        (terms.len() > 1 && term.factors.len() > 1)
            || is_opened(formulas, term, factor, Offsets::Whole)
            || formulas.angle(factor.0).is_some()
    };
    terms.iter().any(|term| term.factors.iter().any(|&factor| may_meet(term, factor)))
}

fn is_opened(formulas: &Formulas, term: &Term, (base, exponent): Factor, offsets: Offsets) -> bool {
    formulas.terms(base).is_some()
        && (1..=HIGHEST_OPENED_POWER).contains(&exponent)
        && (offsets == Offsets::Opened || term.lone().is_some() || !is_offset(formulas, base))
}

fn is_offset(formulas: &Formulas, id: Id) -> bool {
    let is_plain = |&(base, _): &Factor| base.class() == Class::Fixed || formulas.angle(base).is_none();
    let is_bare = |term: &Term| term.class() != Class::Fixed && term.factors.iter().all(is_plain);
    let is_gated = |term: &Term| term.factors.iter().any(|&own| formulas.is_gated(own));
    matches!(id.class(), Class::Held | Class::Moving)
        && formulas
            .terms(id)
            .is_some_and(|terms| terms.len() > 1 && terms.iter().any(is_bare) && !terms.iter().any(is_gated))
}

/// Whether an offset is among its factors, or among those of the sums in it.
fn has_offset(formulas: &Formulas, id: Id) -> bool {
    let within = formulas.reach(&[id], |formula, visit| {
        if let Formula::Sum(terms) = formula {
            terms.iter().flat_map(|term| &term.factors).filter(|own| own.1 > 0).for_each(|own| visit(own.0));
        }
    });
    within.into_iter().any(|own| own != id && is_offset(formulas, own))
}

/// Whether all of `part` is in `total` unchanged, and nothing else there could be gathered with it.
fn is_aloof(formulas: &Formulas, part: &Polynomial, total: &Polynomial) -> bool {
    fn varying(factors: &[Factor]) -> &[Factor] {
        &factors[factors.partition_point(|factor| factor.0.class() == Class::Fixed)..]
    }
    let is_unchanged = |(factors, number): (&[Factor], f64)| {
        total.number_of(factors) == Some(number) && factors.iter().all(|&own| !formulas.is_gated(own))
    };
    if !part.monomials().all(is_unchanged) {
        return false;
    }
    let mut own: Vec<&[Factor]> = part.monomials().map(|monomial| varying(monomial.0)).collect();
    own.sort_unstable();
    total.monomials().filter(|other| own.binary_search(&varying(other.0)).is_ok()).count() == own.len()
}

fn is_shorter(formulas: &mut Formulas, term: &Term, expansion: &Polynomial) -> bool {
    let gathered = formulas.gather(expansion.terms().collect());
    let [whole, gathered] = [vec![term.clone()], gathered].map(|terms| formulas.sum(terms));
    formulas.size(whole) < formulas.size(gathered)
}

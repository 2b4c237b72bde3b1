//! The impact surfaces and the collisions, with their laws.

use super::{Composer, Entry, Line, Part, labelled, listed};
use crate::emit::equations::formula::{Formula, Id, Relation};
use crate::emit::equations::gather::common;
use crate::emit::equations::terms::{Term, negated};
use crate::emit::equations::tidy::Origin;
use crate::graph::{Expr, ZERO};
use crate::mechanics::Row;
use crate::system::Rule;

/// Newton's law is spelled out for a surface with at most so many coordinates. For more it only repeats a long gradient.
const MOST_REBOUNDING: usize = 3;

impl<'a> Composer<'a> {
    /// The rate of a surface's gap, if its law is to be spelled out.
    fn rate_of(&self, surface: usize) -> Option<&'a Row> {
        self.mechanics.gauges.all[surface]
            .row
            .as_ref()
            .filter(|row| (1..=MOST_REBOUNDING).contains(&row.gradient.len()))
    }

    pub(super) fn impact_roots(&self) -> Vec<Expr> {
        let mut roots = Vec::new();
        for (index, surface) in self.system.surfaces.iter().enumerate() {
            roots.extend([surface.gap].iter().chain(&surface.slip));
            if let Some(row) = self.rate_of(index) {
                roots.extend(row.gradient.iter().map(|entry| entry.1).chain([row.drift, surface.rule.restitution]));
            }
        }
        roots.extend(self.system.rules().flat_map(|rule| [rule.condition, rule.restitution, rule.friction]));
        roots
    }

    pub(super) fn impacts(&mut self) -> Vec<Entry> {
        let (system, mut entries) = (self.system, Vec::new());
        for (index, surface) in system.surfaces.iter().enumerate() {
            let (mut head, gap) = (labelled(&surface.name), self.source.take(surface.gap));
            head.push(Part::Math(self.source.comparison(gap, Relation::AtLeast)));
            head.extend(self.rule(surface.rule, &surface.slip));
            let body = self.rate_of(index).map(|row| vec![self.rebound(row, surface.rule.restitution)]);
            entries.push(Entry { head, body: body.into_iter().collect() });
        }
        for collision in &system.collisions {
            let mut line = vec![Part::Words("collide ")];
            line.extend(self.bodies(&collision.first));
            if collision.first != collision.second {
                line.extend([Part::Words(" with ")].into_iter().chain(self.bodies(&collision.second)));
            }
            line.extend(self.rule(collision.rule, &[]));
            entries.push(line.into());
        }
        entries
    }

    pub(super) fn bodies(&self, group: &[usize]) -> Line {
        listed(group.iter().map(|&body| self.system.bodies[body].name.as_str()))
    }

    fn rule(&mut self, rule: Rule, slip: &[Expr]) -> Line {
        let mut line = self.coefficient(", with restitution ", rule.restitution);
        if rule.friction != ZERO {
            line.extend(self.coefficient(" and friction ", rule.friction));
            let speeds: Vec<Id> = slip.iter().map(|&speed| self.source.tidied(speed, Origin::Written)).collect();
            let slip = match *speeds {
                [] => None,
                [speed] => Some(speed),
                _ => Some(self.source.formulas.add(Formula::List(speeds))),
            };
            line.extend(slip.into_iter().flat_map(|slip| [Part::Words(" against the slip "), Part::Math(slip)]));
        }
        line.extend(self.proviso(rule.condition));
        line
    }

    /// A param that is named by the last of the words is not repeated.
    fn coefficient(&mut self, words: &'static str, value: Expr) -> Line {
        let value = self.source.tidied(value, Origin::Written);
        match self.source.formulas.get(value) {
            Formula::Name(name) if words.split_whitespace().last() == Some(name) => vec![Part::Words(words.trim_end())],
            _ => vec![Part::Words(words), Part::Math(value)],
        }
    }

    /// φ̇⁺ = −e φ̇⁻, in terms of the velocities.
    fn rebound(&mut self, row: &Row, restitution: Expr) -> Part {
        let source = &mut self.source;
        let drift = source.tidied(row.drift, Origin::Derived);
        let slopes: Vec<Id> = row.gradient.iter().map(|entry| source.tidied(entry.1, Origin::Derived)).collect();
        let terms: Vec<Term> = slopes.into_iter().chain([drift]).map(|own| source.formulas.as_term(own)).collect();
        // What all the terms share is divided out.
        let present: Vec<Term> = terms.iter().filter(|term| term.number != 0.0).cloned().collect();
        let scale = common(&present).times(&Term::number(terms[0].number.signum())).inverse();
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (index, term) in terms.iter().enumerate() {
            let velocity = row.gradient.get(index).map(|entry| self.system.coordinates[entry.0].velocity.symbol);
            for (side, mark) in [(&mut before, ""), (&mut after, "next")] {
                let velocity = velocity.map_or(Term::number(1.0), |own| Term::of(source.marked(own, mark)));
                side.push(term.times(&scale).times(&velocity));
            }
        }
        let restitution = source.tidied(restitution, Origin::Written);
        let rebound = source.formulas.bracket(negated(before)).times(&source.formulas.as_term(restitution));
        let [left, right] = [after, vec![rebound]].map(|terms| source.formulas.sum(terms));
        self.equation(left, right)
    }
}

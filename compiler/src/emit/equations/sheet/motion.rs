//! M q̈ = f + Jᵀλ, the constraints, and the flows.

use super::{Composer, Entry, Part, labelled};
use crate::emit::equations::formula::{Formula, Id, Relation};
use crate::emit::equations::terms::Term;
use crate::emit::equations::tidy::Origin;
use crate::graph::Expr;

/// Coupled equations that are larger than this in all are left as they are: to multiply out only some would help nobody.
const LARGEST_TIDIED_BLOCK: usize = 3000;

/// Likewise all the blocks share this size equally, so that bodies which are alike read alike. Each gets at least the second.
const LARGEST_TIDIED_MOTION: usize = 9000;
const LEAST_SHARE: usize = 30;

/// One side of an equation of motion: a sum of formulas, each times an unknown or not.
type Side = Vec<(Id, Option<Id>)>;

impl Composer<'_> {
    pub(super) fn motion_roots(&self) -> Vec<Expr> {
        let (dynamics, lines) = (&self.mechanics.dynamics, &self.mechanics.constraints.lines);
        let entries = || dynamics.mass.iter().flatten().map(|entry| entry.1).collect();
        let mut roots = self.mechanics.inertia.in_place_of_entries().map_or_else(entries, <[_]>::to_vec);
        roots.extend(&dynamics.forces);
        roots.extend(lines.iter().flat_map(|line| line.row.gradient.iter().map(|entry| entry.1)));
        roots.extend(self.system.constraints.iter().flat_map(|own| [own.value, own.condition]));
        roots.extend(self.system.flowing.iter().map(|state| state.1));
        roots
    }

    pub(super) fn motion(&mut self) -> Vec<Entry> {
        let mut sides = self.sides();
        let share =
            (LARGEST_TIDIED_MOTION / self.mechanics.blocks.len().max(1)).clamp(LEAST_SHARE, LARGEST_TIDIED_BLOCK);
        for block in &self.mechanics.blocks {
            let sizes =
                block.iter().flat_map(|&i| sides[i].iter().flatten()).map(|own| self.source.formulas.size(own.0));
            let is_small = sizes.fold(0, usize::saturating_add) <= share;
            for &i in block {
                for (multiple, unknown) in sides[i].iter_mut().flatten() {
                    *multiple = self.tidied_multiple(*multiple, unknown.is_some(), is_small);
                }
            }
        }
        let equation = |sides: [Side; 2]| {
            let [left, right] = sides.map(|side| self.side(side));
            vec![self.equation(left, right)].into()
        };
        sides.into_iter().map(equation).collect()
    }

    fn sides(&mut self) -> Vec<[Side; 2]> {
        let (system, mechanics, source) = (self.system, self.mechanics, &mut self.source);
        let accelerations: Vec<Id> = system.coordinates.iter().map(|own| source.marked(own.acceleration, "")).collect();
        let mut sides = Vec::new();
        for (i, (row, &force)) in mechanics.dynamics.mass.iter().zip(&mechanics.dynamics.forces).enumerate() {
            let inertia = match mechanics.inertia.in_place_of_entries() {
                Some(product) => vec![(source.formula(product[i]), None)],
                None => row.iter().map(|&(j, entry)| (source.formula(entry), Some(accelerations[j]))).collect(),
            };
            sides.push([inertia, vec![(source.formula(force), None)]]);
        }
        for (constraint, line) in system.constraints.iter().zip(&mechanics.constraints.lines) {
            let reaction = source.marked(constraint.reaction, "");
            for &(i, slope) in &line.row.gradient {
                sides[i][1].push((source.formula(slope), Some(reaction)));
            }
        }
        sides
    }

    fn tidied_multiple(&mut self, multiple: Id, is_coefficient: bool, is_small: bool) -> Id {
        let (formulas, tidier) = (&mut self.source.formulas, &mut self.source.tidier);
        if !is_small {
            return tidier.join_angles(formulas, multiple);
        }
        let tidied = tidier.tidy(formulas, multiple, Origin::Derived);
        if !is_coefficient {
            return tidied;
        }
        let factored = formulas.factored(formulas.as_terms(tidied));
        formulas.sum(vec![factored])
    }

    /// The reactions come after the forces, which is not where a sum would sort them.
    fn side(&mut self, side: Side) -> Id {
        let (formulas, mut terms) = (&mut self.source.formulas, Vec::new());
        if let [(only, None)] = *side {
            return only;
        }
        for (multiple, unknown) in side {
            match unknown {
                _ if formulas.is_zero(multiple) => {}
                Some(unknown) => terms.push(formulas.as_term(multiple).times(&Term::of(unknown))),
                None => terms.extend(formulas.as_terms(multiple)),
            }
        }
        formulas.add(Formula::Sum(terms))
    }

    pub(super) fn constraints(&mut self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for constraint in &self.system.constraints {
            let (mut line, value) = (labelled(&constraint.name), self.source.take(constraint.value));
            line.push(Part::Math(self.source.comparison(value, Relation::Equal)));
            line.extend(self.proviso(constraint.condition));
            entries.push(line.into());
        }
        entries
    }

    pub(super) fn flows(&mut self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (state, rate) in &self.system.flowing {
            let (left, right) = (self.source.marked(state.symbol, "der"), self.source.tidied(*rate, Origin::Written));
            entries.push(vec![self.equation(left, right)].into());
        }
        entries
    }
}

//! Energy terms, forces, flows and requirements.

use super::sides::Colliding;
use super::space::Vector;
use super::units::Unit;
use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Result, likely, list};
use crate::dimension::{JOULE, SECOND, WATT};
use crate::graph::{Expr, FALSE, Seed, TRUE, Uses, ZERO};
use crate::syntax::{Expression, Kind, Label, Options, TermKind};
use crate::system::{Requirement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is gathered from statements, to be finished after the last.
#[derive(Default)]
pub struct Dynamics {
    flows: FxHashMap<Expr, Flow>,
    /// The requirements that statements imply. The model's own go first, since they know its names best.
    implied: Vec<Requirement>,
    pub surface_names: FxHashSet<String>,
    /// Those of the surfaces, of the constraints, and of their components.
    pub labels: FxHashSet<String>,
    pub constraint_shapes: FxHashMap<String, Vec<usize>>,
    pub reactions: Vec<(String, Place)>,
    /// Each with the namespace that declares it.
    pub gravities: Vec<(Vector, usize, Place)>,
    pub colliding: Colliding,
    /// Whether each line of the ledger is a dissipation.
    lines: FxHashMap<String, bool>,
}

/// A state's rate, and the condition and the branches of each statement that gives it.
struct Flow {
    rate: Expr,
    sources: Vec<(Expr, Vec<(usize, usize)>)>,
}

impl<'a> Elaborator<'a> {
    pub(super) fn label(&mut self, label: &'a Label) -> Result<String> {
        self.keys(&label.indices).map(|keys| self.qualified(&label.name.text, &keys))
    }

    /// Zero while the enclosing `if`s do not hold.
    fn while_applying(&mut self, value: Expr) -> Expr {
        self.graph.select(self.scope.context.condition, value, ZERO)
    }

    pub(super) fn probe(&mut self, prefix: &str, expression: &Expression, values: &[Expr], place: Place) -> Result<()> {
        let values: Vec<Expr> = values.iter().map(|&value| self.while_applying(value)).collect();
        self.forbid_solved(&values, place)?;
        self.system.probes.push((self.name_of(prefix, expression), values));
        Ok(())
    }

    pub(super) fn term(&mut self, kind: TermKind, label: Option<&'a Label>, expression: &'a Expression) -> Result<()> {
        let (name, place) = (label.map(|label| self.label(label)).transpose(), expression.place);
        self.has_read_held_rate = false;
        let operand = self.operand(expression)?;
        let (value, name, is_loss) = (self.number(&operand)?, name?, kind == TermKind::Dissipation);
        self.demand(&operand, if is_loss { WATT } else { JOULE }, &format!("a `{}` term", kind.word()));
        if kind == TermKind::Kinetic
            && value == ZERO
            && self.has_read_held_rate
            && !self.system.is_damaged
            && !self.is_unread
        {
            return Err(
                self.refuse(place, "this is zero, as a `state` with no flow holds still; declare it with `coord`")
            );
        }
        if let (Some(label), Some(name)) = (label, &name)
            && *self.dynamics.lines.entry(name.clone()).or_insert(is_loss) != is_loss
        {
            return Err(self.refuse(
                label.name.place,
                "one line of the ledger cannot hold both a dissipation and a stored energy; rename one of them",
            ));
        }
        self.probe(&format!("{} ", kind.word()), expression, &[value], place)?;
        let value = self.while_applying(value);
        self.system.terms.push(Term { kind, label: name, value, place, body: None });
        Ok(())
    }

    pub(super) fn force(&mut self, along: &'a Expression, expression: &'a Expression) -> Result<()> {
        let is_known =
            self.check_known(along, |_| "a force takes no label, but what it acts along, as in `force x: F;`".into());
        let (target, force) = (is_known.and_then(|()| self.operand(along)), self.operand(expression));
        let (target, force) = (target?, force?);
        let displacements = self.map(&target, &mut |_, entry| Ok(entry))?.scalars();
        if !target.value.is_shaped_like(&force.value) {
            return Err(self.expected(&format!("{}, like what it acts along", target.value.describe()), &force));
        }
        self.forbid_solved(&displacements, along.place)?;
        let any_uses = |kinds: Uses| displacements.iter().any(|&entry| self.graph.uses(entry, kinds));
        let is_velocity = any_uses(Uses::VELOCITY);
        if !is_velocity && !any_uses(Uses::POSITION) && self.scope.context.spellings.is_empty() {
            let rule = "a force acts along a function of the coordinates, and this uses none";
            return Err(self.refuse(along.place, format!("{rule}; a state changes by `der(s) = …;`")));
        }
        let work = Unit::implied(if is_velocity { WATT } else { JOULE });
        self.demand_each(
            &force,
            target.value.units().into_iter().map(|unit| work / unit),
            &format!("a force along `{}`", self.spell(along)),
        );
        let (weights, condition) = (force.value.scalars(), self.scope.context.condition);
        self.probe(
            &format!("force {}: ", self.spell(along)),
            expression,
            &[weights.as_slice(), &displacements].concat(),
            expression.place,
        )?;
        let seeds = displacements.into_iter().zip(weights).map(|(value, weight)| Seed { value, weight, condition });
        if is_velocity { &mut self.system.velocity_forces } else { &mut self.system.forces }.extend(seeds);
        Ok(())
    }

    pub(super) fn flow(&mut self, state: &'a Expression, expression: &'a Expression) -> Result<()> {
        let is_known = self.check_known(state, |name| format!("declare it, as in `state {name} = 0;`"));
        let (target, rate) = (is_known.and_then(|()| self.operand(state)), self.operand(expression));
        let (target, rate) = (target?, rate?);
        let states = target.value.scalars();
        if !matches!(target.value, Value::Number(..) | Value::Array(_))
            || !states.iter().all(|scalar| self.declared.states.contains(scalar))
        {
            let is_mechanical = states.iter().any(|&scalar| self.graph.uses(scalar, Uses::POSITION | Uses::VELOCITY));
            let fix = if is_mechanical {
                "; coordinates follow the energies and each `force`, and `start der(q) = …;` sets a start velocity"
            } else {
                "; declare it as in `state s = 0;`"
            };
            return Err(self.refuse(state.place, format!("only a `state` that is a number can be given a rate{fix}")));
        }
        if !target.value.is_shaped_like(&rate.value) {
            return Err(self.expected(&format!("{}, like the state", target.value.describe()), &rate));
        }
        let units = target.value.units().into_iter().map(|unit| unit / Unit::implied(SECOND));
        self.demand_each(&rate, units, &format!("`der({})`", self.spell(state)));
        self.probe(&format!("der({}) = ", self.spell(state)), expression, &rate.value.scalars(), expression.place)?;
        for (symbol, rate) in states.into_iter().zip(rate.value.scalars()) {
            let (context, flow) = (
                &self.scope.context,
                self.dynamics.flows.entry(symbol).or_insert(Flow { rate: ZERO, sources: Vec::new() }),
            );
            let mut excludes = |(condition, branches): &(Expr, Vec<(usize, usize)>)| {
                branches.iter().zip(&context.branches).any(|(a, b)| a.0 == b.0 && a.1 != b.1)
                    || self.graph.and(*condition, context.condition) == FALSE
            };
            if !flow.sources.iter().all(&mut excludes) {
                let name = self.graph.name(symbol).unwrap_or_default();
                return Err(self.refuse(
                    state.place,
                    format!(
                        "`{name}` may have two rates at once; add them up, or keep them apart with modes or `if … else`"
                    ),
                ));
            }
            flow.rate = self.graph.select(context.condition, rate, flow.rate);
            flow.sources.push((context.condition, context.branches.clone()));
            let compared = flow.sources.len();
            self.spend(compared, state.place)?;
        }
        Ok(())
    }

    pub(super) fn rates(&self) -> FxHashMap<String, Expr> {
        self.dynamics
            .flows
            .iter()
            .filter_map(|(&state, flow)| Some((self.graph.name(state)?.into(), flow.rate)))
            .collect()
    }

    /// The value of each known option that is given.
    pub(super) fn options<const N: usize>(
        &mut self,
        options: &'a Options,
        known: [&str; N],
    ) -> Result<[Option<Operand<'a>>; N]> {
        let mut values = [const { None }; N];
        all(options.iter().map(|(name, value)| {
            let is_color = name.text == "color";
            let is_known =
                if is_color { self.check_known(value, |own| format!("put it in quotes: `\"{own}\"`")) } else { Ok(()) };
            let (text, value) = (name.text.as_str(), is_known.and_then(|()| self.operand(value)));
            let message = match (known.iter().position(|&option| option == text), likely(text, known)) {
                (Some(index), _) if values[index].is_none() => return value.map(|value| values[index] = Some(value)),
                (Some(_), _) => format!("`{text}` is given twice; keep one"),
                (_, Some(option)) => format!("unknown option `{text}`; did you mean `{option}`?"),
                _ => format!("unknown option `{text}`; this statement takes {}", list(known, "and")),
            };
            Err(self.refuse(name.place, message))
        }))?;
        Ok(values)
    }

    /// A label or a name with its indices, as the whole model spells it.
    pub(super) fn path_of(&mut self, expression: &'a Expression) -> Result<String> {
        match &expression.kind {
            Kind::Name(name) => Ok(self.qualified(&name.text, &[])),
            Kind::Index(label, index) => {
                let (label, key) = (self.path_of(label)?, self.key(index)?);
                Ok(self.spell_keys(&label, &[key]))
            }
            Kind::Field(owner, name) if let Value::Part(level) = self.expression(owner)? => {
                Ok(format!("{}{}", self.scope.levels[level].prefix, name.text))
            }
            _ => Err(self.refuse(expression.place, "expected the label of an impact surface or of a constraint")),
        }
    }

    pub(super) fn require(&mut self, expression: &'a Expression) -> Result<()> {
        let holds = self.operand(expression).and_then(|operand| self.truth(&operand))?;
        let is_exempt = self.graph.not(self.scope.context.condition);
        let (truth, text) = (self.graph.or(is_exempt, holds), self.name_of("require ", expression));
        self.forbid_solved(&[truth], expression.place)?;
        if truth == FALSE {
            return Err(
                self.refuse(expression.place, format!("`{text}` does not hold; change the consts that it reads"))
            );
        }
        self.system.requirements.push(Requirement { truth, complaint: format!("`{text}` does not hold") });
        Ok(())
    }

    /// Adds a requirement that the model does not state.
    pub(super) fn imply(&mut self, holds: Expr, place: Place, complaint: &str) -> Result<()> {
        // What is only drawn can do no harm.
        if self.scope.context.is_drawing {
            return Ok(());
        }
        if holds == FALSE {
            return Err(self.refuse(place, complaint));
        }
        let condition = self.scope.context.condition;
        let is_exempt = if self.graph.is_fixed(condition) { self.graph.not(condition) } else { FALSE };
        self.dynamics.implied.push(Requirement { truth: self.graph.or(is_exempt, holds), complaint: complaint.into() });
        Ok(())
    }

    pub(super) fn finish_dynamics(&mut self) {
        let Dynamics { flows, implied, .. } = &mut self.dynamics;
        self.system.surfaces.sort_by(|a, b| a.order.cmp(&b.order));
        self.system.constraints.sort_by(|a, b| a.order.cmp(&b.order));
        for (state, rate) in &mut self.system.flowing {
            *rate = flows.get(&state.symbol).map_or(ZERO, |flow| flow.rate);
        }
        self.system.requirements.append(implied);
        let mut stated = FxHashSet::from_iter([TRUE]);
        self.system.requirements.retain(|requirement| stated.insert(requirement.truth));
        for (name, place) in std::mem::take(&mut self.dynamics.reactions) {
            // A statement that could not be read may be the one that declares it.
            if !self.dynamics.labels.contains(&name) && !self.is_unread {
                let fix = likely(&name, self.dynamics.labels.iter().map(String::as_str))
                    .map_or(format!("declare it with `impact {name}: …` or `constraint {name}: …`"), |known| {
                        format!("did you mean `{known}`?")
                    });
                self.refuse(place, format!("unknown surface or constraint `{name}`; {fix}"));
            }
        }
    }

    pub(super) fn unknown_surface(&mut self, name: &str, place: Place) {
        let fix = likely(name, self.dynamics.surface_names.iter().map(String::as_str))
            .map_or(format!("declare it with `impact {name}: …`"), |known| format!("did you mean `{known}`?"));
        self.refuse(place, format!("unknown surface `{name}`; {fix}"));
    }
}

//! Modes, and what makes each event due.

use super::scope::Binding;
use super::sides::Sides;
use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Reported, Result, likely};
use crate::dimension::SECOND;
use crate::graph::{Expr, TRUE, Uses, ZERO};
use crate::layout::{Modes, SlotKind};
use crate::syntax::{Block, EventWord, Expression, Kind, Label, Model, Name, Operator, Role};
use crate::system::{Cue, Handler};
use std::rc::Rc;

/// An `on impact`, whose surfaces and collisions may be declared further down.
pub struct ImpactCue {
    handler: usize,
    label: Option<String>,
    /// One group of bodies or two.
    groups: Vec<Vec<usize>>,
    place: Place,
}

impl<'a> Elaborator<'a> {
    /// Binds `mode` and the name of each mode, before any statement.
    pub(super) fn declare_modes(&mut self, model: &'a Model) {
        let Some((first, _)) = model.modes().next() else { return };
        let names = model.modes().map(|(name, _)| name.text.clone()).collect();
        let modes = Rc::new(Modes { model: model.name.text.clone(), names });
        let path = self.qualified("mode", &[]);
        let symbol = self.new_variable(Role::State, &path, ZERO, SlotKind::Mode(modes.clone()), first.place);
        let (value, ident) = (Value::Mode(symbol, modes.clone()), proc_macro2::Ident::new("mode", first.ident.span()));
        let name = Name { text: "mode".into(), ident, place: first.place };
        self.add_field(Role::State, &name, &[], value.clone(), &["The present mode.".into()]);
        self.scope.globals().insert("mode", Binding { value, role: Role::State, condition: TRUE });
        for (index, (name, _)) in model.modes().enumerate() {
            let value = Value::Mode(self.graph.number(index as f64), modes.clone());
            _ = self.check_field_name(name).and_then(|()| self.bind(Role::Const, name, &[], value));
        }
    }

    /// The mode of the model or part at hand, and the number of the one with this name.
    pub(super) fn mode_named(&mut self, name: &Name) -> Result<[Expr; 2]> {
        let text = name.text.as_str();
        let fix = match self.scope.owner().bindings.get("mode").map(|binding| &binding.value) {
            Some(&Value::Mode(mode, ref modes)) => match modes.names.iter().position(|known| known == text) {
                Some(index) => return Ok([mode, self.graph.number(index as f64)]),
                None => likely(text, modes.names.iter().map(String::as_str)),
            },
            _ => None,
        };
        if self.is_unread {
            return Err(Reported);
        }
        let fix =
            fix.map_or(format!("declare it with `mode {text} {{ … }}`"), |known| format!("did you mean `{known}`?"));
        Err(self.refuse(name.place, format!("unknown mode `{text}`; {fix}")))
    }

    pub(super) fn mode(&mut self, name: &Name, block: &'a Block) -> Result<()> {
        if self.scope.context.is_in_block {
            let fix = "for modes within a mode, or one set for each item of a loop, use a `part`";
            return Err(self.refuse(name.place, format!("a mode stands directly in its model; {fix}")));
        }
        let [mode, number] = self.mode_named(name)?;
        self.scope.context.condition = self.graph.is(mode, number);
        // All the modes of a model are the branches of one choice.
        self.scope.context.branches.push((usize::MAX - self.scope.context.level, self.scope.context.order));
        self.statements_of(block)
    }

    /// Evaluates what is to meet `other`. Beside a part's mode, the names of that part's modes are known.
    pub(super) fn beside(&mut self, other: Option<&Value<'a>>, expression: &'a Expression) -> Result<Operand<'a>> {
        let (Some(Value::Mode(_, modes)), Kind::Name(name)) = (other, &expression.kind) else {
            return self.operand(expression);
        };
        if let Some(index) = modes.names.iter().position(|known| *known == name.text) {
            return Ok(Operand {
                value: Value::Mode(self.graph.number(index as f64), modes.clone()),
                place: name.place,
            });
        }
        if self.find(&name.text).is_some() {
            return self.operand(expression);
        }
        let known = crate::diagnostics::list(&modes.names, "and");
        Err(self.refuse(name.place, format!("unknown mode `{}`; `{}` has {known}", name.text, modes.model)))
    }

    pub(super) fn event(
        &mut self,
        word: EventWord,
        label: Option<&'a Label>,
        cue: &'a Expression,
        body: &'a Block,
    ) -> Result<()> {
        let prefix = if word == EventWord::Every { "every " } else { "" };
        let name = label.map_or(Ok(self.name_of(prefix, cue)), |label| self.label(label));
        let impact = match &cue.kind {
            Kind::Call(name, arguments) if name.text == "impact" && word != EventWord::Every => {
                (!matches!(self.find("impact"), Some(Value::Function(_)))).then_some(arguments)
            }
            _ => None,
        };
        let is_start = matches!(&cue.kind, Kind::Name(name) if name.text == "start");
        let own = match word {
            EventWord::When if is_start || impact.is_some() => {
                Err(self.refuse(cue.place, format!("`when` takes a condition; write `on {}`", self.spell(cue))))
            }
            EventWord::On if is_start => Ok(Cue::Start),
            EventWord::On if impact.is_some() => Ok(Cue::Impact { surfaces: Vec::new(), pairs: Vec::new() }),
            EventWord::On => self.condition(cue).map(Cue::On),
            EventWord::When => self.condition(cue).map(Cue::When),
            EventWord::Every => self.period(cue).map(Cue::Every),
        };
        let (is_active, body) = (self.scope.context.condition, self.reset(body, impact.is_some()));
        let targets = impact.map(|arguments| self.impact_cue(arguments, cue.place)).transpose();
        self.forbid_solved(&[is_active], cue.place)?;
        let (name, cue, body, order, targets) = (name?, own?, body?, self.scope.next_order(), targets?);
        let bodies = targets.as_ref().map(|targets| targets.groups.clone()).unwrap_or_default();
        let handler = Handler { name, is_labelled: label.is_some(), cue, bodies, is_active, body, order };
        self.impact_cues.extend(targets.map(|targets| ImpactCue { handler: self.system.handlers.len(), ..targets }));
        self.system.handlers.push(handler);
        Ok(())
    }

    fn condition(&mut self, expression: &'a Expression) -> Result<Expr> {
        let is_time = |side: &Expression| matches!(&side.kind, Kind::Name(name) if name.text == "t");
        if let Kind::Chain(left, rest) = &expression.kind
            && matches!(&rest[..], [(Operator::Equal, right)] if is_time(left) || is_time(right))
        {
            let message = "the time never stays at a value, so this would never fire; write `t >= …`";
            return Err(self.refuse(expression.place, message));
        }
        let truth = self.operand(expression).and_then(|operand| self.truth(&operand))?;
        self.forbid_solved(&[truth], expression.place).map(|()| truth)
    }

    fn period(&mut self, expression: &'a Expression) -> Result<Expr> {
        let operand = self.operand(expression)?;
        let (period, rule) =
            (self.number(&operand)?, "a period may use only params and consts; for a timer, write `when t >= next`");
        self.demand(&operand, SECOND, "a period");
        self.forbid(&[period], Uses::MOVING | Uses::HELD, operand.place, rule)?;
        let complaint = format!("the period of `{}` must be positive", self.name_of("every ", expression));
        self.require_positive(period, operand.place, &complaint).map(|()| period)
    }

    fn impact_cue(&mut self, arguments: &'a [Expression], place: Place) -> Result<ImpactCue> {
        let bodies =
            |this: &mut Self, argument| this.operand(argument).and_then(|operand| this.shaped_bodies(&operand));
        let (label, groups) = match arguments {
            [one] => match self.quietly(|this| bodies(this, one)) {
                Some(group) => (self.quietly(|this| this.path_of(one)), vec![group]),
                None => (Some(self.path_of(one)?), Vec::new()),
            },
            [_, _] => (None, all(arguments.iter().map(|argument| bodies(self, argument)))?),
            _ => return Err(self.refuse(place, "`impact` takes a surface's label, or one or two bodies")),
        };
        Ok(ImpactCue { handler: 0, label, groups, place })
    }

    pub(super) fn finish_events(&mut self) {
        for ImpactCue { handler, label, groups, place } in std::mem::take(&mut self.impact_cues) {
            let is_named = |name: &str| {
                label
                    .as_ref()
                    .and_then(|label| name.strip_prefix(label))
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
            };
            let surfaces: Vec<usize> =
                (0..self.system.surfaces.len()).filter(|&i| is_named(&self.system.surfaces[i].name)).collect();
            let named = groups.first().map(|first| match groups.get(1) {
                Some(second) => Sides::of(first, second),
                None => Sides::of(first, &(0..self.system.bodies.len()).collect::<Vec<_>>()),
            });
            let shared = named.iter().flat_map(|named| self.dynamics.colliding.shared(named, &self.system.bodies));
            let pairs = shared.flat_map(|(_, sides)| sides.pairs(&self.system.bodies));
            let mut pairs: Vec<[usize; 2]> = pairs.take(self.budget.steps).collect();
            let searched = (self.system.surfaces.len() + self.system.bodies.len()) / 8;
            if self.spend(pairs.len() + searched, place).is_err() {
                return;
            }
            pairs.sort_unstable();
            pairs.dedup();
            match label {
                _ if !surfaces.is_empty() || !pairs.is_empty() || self.system.is_damaged => {}
                Some(label) if groups.is_empty() => self.unknown_surface(&label, place),
                _ => _ = self.refuse(place, "this impact can never happen; name the bodies in a `collide`"),
            }
            self.system.handlers[handler].cue = Cue::Impact { surfaces, pairs };
        }
        self.system.handlers.sort_by(|a, b| a.order.cmp(&b.order));
    }
}

//! The events: when each is due, and the state after it in terms of the state before.

use super::{Composer, Entry, Line, Part, labelled, listed};
use crate::emit::equations::formula::{Formula, Id};
use crate::emit::equations::tidy::Origin;
use crate::emit::equations::transcribe::TRUTHS;
use crate::graph::{Expr, FALSE, TRUE};
use crate::layout::SlotKind;
use crate::system::{Cue, Draw, Handler, Reset, System};
use rustc_hash::FxHashMap;

/// Each draw with a name such as `u1`, which no field has.
pub fn named_draws(system: &System) -> impl Iterator<Item = (&Draw, String)> {
    let names = (1..).map(|number| format!("u{number}"));
    let free = names.filter(|name| system.fields.iter().all(|field| field.name.text != *name));
    system.handlers.iter().flat_map(|handler| &handler.body.draws).zip(free)
}

impl Composer<'_> {
    pub(super) fn event_roots(&self) -> Vec<Expr> {
        let mut roots = Vec::new();
        for Handler { cue, is_active, body, .. } in &self.system.handlers {
            if let Cue::On(value) | Cue::When(value) | Cue::Every(value) = *cue {
                roots.push(value);
            }
            roots.extend(body.assignments.iter().map(|own| own.1).chain([*is_active, body.stops]));
            roots.extend(body.draws.iter().flat_map(|draw| &draw.shown.arguments));
        }
        roots
    }

    pub(super) fn events(&mut self) -> Vec<Entry> {
        let system = self.system;
        let kinds: FxHashMap<Expr, &SlotKind> = system.held.iter().map(|own| (own.symbol, &own.kind)).collect();
        let entry = |handler: &Handler| {
            let mut head = if handler.is_labelled { labelled(&handler.name) } else { Line::new() };
            head.extend(self.cue(handler));
            head.extend(self.proviso(handler.is_active));
            Entry { head, body: self.reset(&handler.body, &kinds) }
        };
        system.handlers.iter().map(entry).collect()
    }

    fn cue(&mut self, handler: &Handler) -> Line {
        match handler.cue {
            Cue::On(holds) => vec![Part::Words("on "), Part::Math(self.source.truth(holds))],
            Cue::When(holds) => vec![Part::Words("when "), Part::Math(self.source.truth(holds))],
            Cue::Start => vec![Part::Words("on start")],
            Cue::Every(period) => vec![Part::Words("every "), self.written(period)],
            Cue::Impact { ref surfaces, ref pairs } => {
                let mut line = vec![Part::Words("on impact")];
                if !surfaces.is_empty() {
                    line.push(Part::Words(" at "));
                    line.extend(listed(surfaces.iter().map(|&own| self.system.surfaces[own].name.as_str())));
                }
                let joints = [if surfaces.is_empty() { " of " } else { " or of " }, " with "];
                for (joint, group) in joints.into_iter().zip(&handler.bodies).filter(|_| !pairs.is_empty()) {
                    line.extend([Part::Words(joint)].into_iter().chain(self.bodies(group)));
                }
                line
            }
        }
    }

    fn reset(&mut self, reset: &Reset, kinds: &FxHashMap<Expr, &SlotKind>) -> Vec<Line> {
        let mut draws: Vec<(&Draw, Id)> = reset.draws.iter().map(|draw| (draw, self.call(draw))).collect();
        let mut lines = Vec::new();
        for &(variable, value) in &reset.assignments {
            // A draw that is only assigned needs no name.
            let drawn = draws.iter().position(|own| own.0.shown.value == value && self.source.is_used_once(own.0));
            let value = match drawn {
                Some(index) => draws.remove(index).1,
                None => self.source.tidied(value, Origin::Written),
            };
            lines.push(self.assignment(variable, value, kinds.get(&variable).copied()));
        }
        match reset.stops {
            FALSE => {}
            TRUE => lines.push(vec![Part::Words("stop")]),
            condition => lines.push(vec![Part::Words("stop, if "), Part::Math(self.source.truth(condition))]),
        }
        let named = draws.into_iter().map(|(draw, call)| vec![self.equation(self.source.name_of(draw), call)]);
        named.chain(lines).collect()
    }

    fn call(&mut self, draw: &Draw) -> Id {
        let mut arguments: Vec<Id> = draw.shown.arguments.iter().map(|&own| self.source.formula(own)).collect();
        if draw.shown.function == "choose" {
            arguments = vec![self.source.formulas.add(Formula::List(arguments))];
        }
        self.source.formulas.add(Formula::Call(draw.shown.function, arguments))
    }

    fn assignment(&mut self, variable: Expr, value: Id, kind: Option<&SlotKind>) -> Line {
        let (old, next) = (self.source.marked(variable, ""), self.source.marked(variable, "next"));
        let formulas = &mut self.source.formulas;
        let value = match kind {
            Some(SlotKind::Mode(modes)) => formulas.worded(value, &modes.names),
            Some(SlotKind::Truth) => formulas.worded(value, &TRUTHS),
            _ => value,
        };
        let (value, condition) = match *formulas.get(value) {
            Formula::Cases(condition, new, no) if no == old => (new, Some(condition)),
            Formula::Cases(condition, yes, new) if yes == old => (new, Some(formulas.not(condition))),
            _ => (value, None),
        };
        let mut line = match kind {
            Some(SlotKind::Mode(_)) => vec![Part::Words("goto "), Part::Math(value)],
            _ => vec![self.equation(next, value)],
        };
        line.extend(condition.into_iter().flat_map(|condition| [Part::Words(", if "), Part::Math(condition)]));
        line
    }
}

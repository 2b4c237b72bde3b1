//! The bodies of events.
//!
//! An expression in a body is built from the model's own symbols, so `der` and the model's `let`s work as anywhere. Only
//! when a statement takes its value are they replaced by what the body has assigned so far. A value that has been taken
//! hides behind a symbol of its own, which later assignments leave alone.

use super::Elaborator;
use super::scope::MOST_NOTED_LETS;
use super::value::{Operand, Value};
use crate::diagnostics::{Place, Reported, Result};
use crate::graph::{Expr, ONE, TRUE, Uses, ZERO};
use crate::syntax::{Block, Expression, Name, Operator};
use crate::system::{Draw, Reset, ShownDraw};
use rustc_hash::FxHashMap;

/// A body up to the statement at hand.
#[derive(Default)]
pub struct Draft {
    /// What each assigned variable, each echo and each taken value stands for, in terms of the state before the event.
    meanings: FxHashMap<Expr, Expr>,
    assigned: Vec<Expr>,
    /// The mode, and what it is to become.
    next_mode: Option<(Expr, Expr)>,
    reset: Reset,
    follows_impact: bool,
    /// How many of the locals belong to the model.
    pub first_local: usize,
    /// How many of the system's `lets` do.
    first_let: usize,
}

impl Draft {
    /// What a value that has been taken stands for. Anything else stands for itself.
    pub fn meaning(&self, taken: Expr) -> Expr {
        self.meanings.get(&taken).copied().unwrap_or(taken)
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn reset(&mut self, body: &'a Block, follows_impact: bool) -> Result<Reset> {
        let context = &mut self.scope.context;
        let meanings = self.system.echoes.iter().map(|echo| (echo.symbol, echo.original)).collect();
        let (first_local, first_let) = (context.locals.len(), self.system.lets.len());
        context.draft = Some(Draft { meanings, follows_impact, first_local, first_let, ..Draft::default() });
        let outer = std::mem::replace(&mut context.condition, TRUE);
        let result = self.statements_of(body);
        self.scope.context.condition = outer;
        let Draft { meanings, assigned, next_mode, reset, .. } = self.scope.context.draft.take().ok_or(Reported)?;
        let assignments = assigned.into_iter().map(|variable| (variable, meanings[&variable])).chain(next_mode);
        result.map(|()| Reset { assignments: assignments.filter(|(old, new)| old != new).collect(), ..reset })
    }

    /// Like the graph's own, and a switch that comes out has the name of the one that it came from.
    pub(super) fn substitute(&mut self, roots: &[Expr], replacements: &FxHashMap<Expr, Expr>) -> Vec<Expr> {
        let old = self.graph.reach(roots.iter().copied(), |node| self.graph.uses(node, Uses::HELD));
        let old: Vec<Expr> = old.into_iter().filter(|node| self.system.switch_names.contains_key(node)).collect();
        let mut new = self.graph.substitute(&[roots, &old].concat(), replacements);
        for (old, new) in old.iter().zip(new.split_off(roots.len())) {
            let name = self.system.switch_names[old].clone();
            self.system.switch_names.entry(new.plain()).or_insert(name);
        }
        self.named_switches = self.graph.switches().len();
        new
    }

    /// In terms of the state before the event.
    fn resolved(&mut self, scalars: &[Expr]) -> Vec<Expr> {
        let Some(draft) = &self.scope.context.draft else { return scalars.to_vec() };
        // The body's `let`s keep their names. Only those within the scalars go along, so the graph gains no node by them.
        let mut lets = self.system.lets[draft.first_let..].to_vec();
        let within = self.graph.reach(scalars.iter().copied(), |node| !lets.is_empty() && !self.graph.is_fixed(node));
        lets.retain(|own| within.binary_search(&own.1.plain()).is_ok());
        let roots: Vec<Expr> = scalars.iter().copied().chain(lets.iter().map(|own| own.1)).collect();
        let mut resolved = self.graph.substitute(&roots, &draft.meanings);
        let renamed = lets.into_iter().zip(resolved.split_off(scalars.len())).filter(|((_, old), new)| old != new);
        let room = MOST_NOTED_LETS.saturating_sub(self.system.lets.len());
        self.system.lets.extend(renamed.map(|((name, _), new)| (name, new)).take(room));
        self.named_switches = self.graph.switches().len();
        resolved
    }

    /// In a body, a value as it is now, whatever is assigned later. Anywhere else, the value itself.
    pub(super) fn taken(&mut self, value: Value<'a>, name: &str, expression: &Expression) -> Value<'a> {
        if self.scope.context.draft.is_none() || self.scope.context.is_in_value {
            return value;
        }
        if self.forbid_solved(&value.scalars(), expression.place).is_err() {
            return Value::Poison;
        }
        let meanings = self.resolved(&value.scalars());
        self.hidden(&value, meanings, name)
    }

    fn hidden(&mut self, value: &Value<'a>, meanings: Vec<Expr>, name: &str) -> Value<'a> {
        let mut scalars = value.scalars().into_iter().zip(meanings);
        value.with_scalars(&mut || match (scalars.next(), &mut self.scope.context.draft) {
            (Some((scalar, meaning)), Some(draft)) if !self.graph.is_fixed(scalar) => {
                let symbol = self.graph.new_symbol(name, Uses::HELD | Uses::EVENT);
                draft.meanings.insert(symbol, meaning);
                symbol
            }
            (scalar, _) => scalar.map_or(ZERO, |scalar| scalar.0),
        })
    }

    /// An assignment to states, coordinates or velocities.
    pub(super) fn assign_variables(
        &mut self,
        target: &'a Expression,
        operator: Option<Operator>,
        value: &'a Expression,
    ) -> Result<()> {
        let (variables, operand, place) = (self.target(target), self.operand(value), target.place);
        let (variables, mut operand, text) = (variables?, operand?, self.spell(target));
        let is_assignable = |own: &Expr| self.declared.assignable.contains(own) || self.is_free_twist(*own);
        let variables = match variables {
            Some(Value::Mode(..)) => return Err(self.refuse(place, "a mode changes by `goto`, in its own model")),
            Some(own) if own.scalars().iter().all(is_assignable) => own,
            _ if self.scope.context.draft.is_none() => {
                let fix = "drive a part's input with `connect`, and give it its params where it is declared";
                return Err(self.refuse(place, format!("outside an event only a `let mut` can be assigned; {fix}")));
            }
            _ => {
                let rule = "an event can assign only states, coordinates and their velocities `der(q)`";
                let fix = "an input is set from outside, and a state's rate by a flow in a `mode` or an `if`";
                return Err(self.refuse(place, format!("{rule}; {fix}")));
            }
        };
        if self.scope.context.draft.is_none() || self.scope.context.is_in_value {
            let message = format!(
                "`{text}` can be assigned only by a statement of an event; for its start value write `start {text} = …;`"
            );
            return Err(self.refuse(place, message));
        }
        if let Some(operator) = operator {
            let old = match operand.value {
                Value::Frame(_) | Value::Chain(_) => self.operand(target)?,
                _ => Operand { value: variables.clone(), place },
            };
            operand.value = self.binary(operator, &old, &operand)?;
        }
        let (symbols, values) =
            (variables.scalars(), self.fitted(operand, &variables, &format!("`{text}`"))?.value.scalars());
        self.forbid_solved(&values, value.place)?;
        let (symbols, values): (Vec<Expr>, Vec<Expr>) =
            self.in_variables(symbols.into_iter().zip(values).collect(), true).into_iter().unzip();
        let condition = self.scope.context.condition;
        let values: Vec<Expr> =
            symbols.iter().zip(values).map(|(&old, new)| self.graph.select(condition, new, old)).collect();
        let (values, draft) = (self.resolved(&values), self.scope.context.draft.as_mut().ok_or(Reported)?);
        for (symbol, value) in symbols.into_iter().zip(values) {
            if draft.meanings.insert(symbol, value).is_none() {
                draft.assigned.push(symbol);
            }
            draft.meanings.extend(
                self.system.echoes.iter().filter(|echo| echo.original == symbol).map(|echo| (echo.symbol, value)),
            );
        }
        Ok(())
    }

    /// If several are reached, the last counts.
    pub(super) fn goto(&mut self, name: &Name) -> Result<()> {
        let ([mode, number], condition) = (self.mode_named(name)?, self.resolved(&[self.scope.context.condition])[0]);
        let next = &mut self.scope.context.draft.as_mut().ok_or(Reported)?.next_mode.get_or_insert((mode, mode)).1;
        *next = self.graph.select(condition, number, *next);
        Ok(())
    }

    pub(super) fn stop(&mut self) -> Result<()> {
        let condition = self.resolved(&[self.scope.context.condition])[0];
        let stops = &mut self.scope.context.draft.as_mut().ok_or(Reported)?.reset.stops;
        *stops = self.graph.or(*stops, condition);
        Ok(())
    }

    /// `pre`, `random`, `normal` or `choose`. The number of operands has been checked.
    pub(super) fn event_function(&mut self, name: &str, operands: &[Operand<'a>], place: Place) -> Result<Value<'a>> {
        let Some(draft) = &mut self.scope.context.draft else {
            let fix = if name == "pre" {
                ""
            } else {
                "; draw it into a `state` with `on start { … }` or `every 0.01 { … }`"
            };
            return Err(self.refuse(place, format!("`{name}` exists only in the body of an event{fix}")));
        };
        if name == "pre" {
            return self.before_event(&operands[0]);
        }
        let draw = self.graph.new_symbol(name, Uses::HELD | Uses::EVENT);
        let (is_normal, function) = (name == "normal", if name == "normal" { "normal" } else { "random" });
        let shown = ShownDraw { function, arguments: vec![ZERO, ONE], value: draw, scaling: None };
        draft.reset.draws.push(Draw { symbol: draw, is_normal, shown });
        if name == "choose" {
            let chosen = self.chosen(&operands[0], draw)?;
            if let (&Value::Number(value, _), Some(arguments)) = (&chosen, operands[0].value.as_vector()) {
                self.show_draw(ShownDraw { function: "choose", arguments, value, scaling: None });
            }
            return Ok(chosen);
        }
        let [first, second] = [self.number(&operands[0]), self.number(&operands[1])];
        let unit =
            self.all_agree(operands.iter().map(|operand| operand.value.unit()), &format!("given to `{name}`"), place);
        let (second, first) = (second?, first?);
        let scale = if is_normal { second } else { self.graph.sub(second, first) };
        let value = self.graph.mul_add(scale, draw, first);
        self.show_draw(ShownDraw { function, arguments: vec![first, second], value, scaling: Some([first, scale]) });
        Ok(Value::Number(value, unit))
    }

    /// Lets the equations show the last draw as it was written. Arguments that vary may stand for what the body has
    /// assigned, so such a draw is shown by its standard number.
    fn show_draw(&mut self, shown: ShownDraw) {
        if let Some(draw) = self.scope.context.draft.as_mut().and_then(|draft| draft.reset.draws.last_mut())
            && shown.arguments.iter().all(|&argument| self.graph.is_fixed(argument))
            && !self.graph.is_fixed(shown.value)
        {
            draw.shown = shown;
        }
    }

    fn chosen(&mut self, array: &Operand<'a>, draw: Expr) -> Result<Value<'a>> {
        let mut items = self.items(array)?;
        let position = self.graph.times(items.len() as f64, draw);
        let last =
            items.pop().ok_or_else(|| self.refuse(array.place, "there is nothing to choose from in an empty array"))?;
        items.iter().enumerate().rev().try_fold(last, |later, (index, item)| {
            let end = self.graph.number(index as f64 + 1.0);
            let is_reached = self.graph.greater(end, position);
            self.select(is_reached, item, &later, array.place)
        })
    }

    fn before_event(&mut self, operand: &Operand<'a>) -> Result<Value<'a>> {
        let value = match &operand.value {
            Value::Body(_) => self.as_numbers(operand.value.clone()),
            other => other.clone(),
        };
        let scalars = value.scalars();
        self.forbid_solved(&scalars, operand.place)?;
        let (draft, mut meanings) = (self.scope.context.draft.as_mut().ok_or(Reported)?, FxHashMap::default());
        for symbol in self.graph.symbols_in(scalars.iter().copied(), Uses::MOVING | Uses::HELD) {
            let variable =
                self.system.echoes.iter().find(|echo| echo.symbol == symbol).map_or(symbol, |echo| echo.original);
            let meaning = if self.graph.uses(symbol, Uses::EVENT) {
                draft.meanings.get(&symbol).copied().unwrap_or(symbol)
            } else if draft.follows_impact && (variable != symbol || self.declared.assignable.contains(&variable)) {
                let recall = self.graph.new_symbol("pre", Uses::HELD | Uses::EVENT);
                draft.reset.recalls.push((recall, variable));
                recall
            } else {
                variable
            };
            meanings.insert(symbol, meaning);
        }
        let meanings = self.substitute(&scalars, &meanings);
        Ok(self.hidden(&value, meanings, "pre(…)"))
    }
}

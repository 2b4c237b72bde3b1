//! Start values.

use super::Elaborator;
use super::declarations::Declared;
use super::value::Value;
use crate::diagnostics::Result;
use crate::graph::{Expr, Uses};
use crate::syntax::Expression;
use rustc_hash::FxHashMap;

pub const START_RULE: &str = "a start value may use only params and consts; to share one, name it, as in \
                              `param x0 = 1; coord x = x0;`, and use `x0` here";

impl<'a> Elaborator<'a> {
    /// What a `start` or a `guess` names. For a connected input it means nothing.
    pub(super) fn variables_in(&mut self, target: &'a Expression) -> Result<Value<'a>> {
        let value = self.target(target)?;
        let Declared { variables, driven, .. } = &self.declared;
        let has_start = |own: &Expr| variables.contains(own) || driven.contains(own) || self.is_free_twist(*own);
        value.filter(|value| value.scalars().iter().all(has_start)).ok_or_else(|| {
            self.refuse(
                target.place,
                "only coordinates, their velocities `der(q)`, states, inputs and `mode` have start values",
            )
        })
    }

    pub(super) fn start(&mut self, target: &'a Expression, value: &'a Expression) -> Result<()> {
        let variables = self.variables_in(target);
        let operand = self.beside(variables.as_ref().ok(), value);
        let (variables, condition) = (variables?, self.scope.context.condition);
        let operand = self.fitted(operand?, &variables, &format!("`{}`", self.spell(target)))?;
        let (values, varying) = (operand.value.scalars(), Uses::MOVING | Uses::HELD);
        self.forbid(&values, varying, value.place, START_RULE)?;
        self.forbid(&[condition], varying, target.place, "an `if` around `start` may use only params and consts")?;
        let assignments = self.in_variables(variables.scalars().into_iter().zip(values).collect(), false);
        self.declared.starts.push((condition, assignments));
        Ok(())
    }

    /// Puts everything in the order of the text, which an early use may have upset.
    pub(super) fn finish_declarations(&mut self) {
        let system = &mut self.system;
        system.params.sort_by_key(|param| param.order.clone());
        system.coordinates.sort_by_key(|coordinate| coordinate.position.order.clone());
        system.flowing.sort_by_key(|state| state.0.order.clone());
        system.held.sort_by_key(|variable| variable.order.clone());
        let starts = self.start_values();
        let system = &mut self.system;
        let coordinates =
            system.coordinates.iter_mut().flat_map(|coordinate| [&mut coordinate.position, &mut coordinate.velocity]);
        let variables = coordinates.chain(system.flowing.iter_mut().map(|state| &mut state.0)).chain(&mut system.held);
        variables.for_each(|variable| variable.start = starts[&variable.symbol]);
    }

    /// The velocities come last, since a spin is given in the axes that its body starts with.
    fn start_values(&mut self) -> FxHashMap<Expr, Expr> {
        let mut starts: FxHashMap<Expr, Expr> = self.system.variables().map(|own| (own.symbol, own.start)).collect();
        let statements = std::mem::take(&mut self.declared.starts);
        for are_velocities in [false, true] {
            if are_velocities {
                self.normalize_starts(&mut starts);
            }
            for (condition, assignments) in &statements {
                let own = assignments.iter().filter(|own| self.graph.uses(own.0, Uses::VELOCITY) == are_velocities);
                let (variables, values): (Vec<Expr>, Vec<Expr>) = own.copied().unzip();
                for (variable, value) in variables.into_iter().zip(self.graph.substitute(&values, &starts)) {
                    starts.entry(variable).and_modify(|start| *start = self.graph.select(*condition, value, *start));
                }
            }
        }
        starts
    }
}

//! Assignments to a `let mut`.

use super::Elaborator;
use super::value::{Key, Operand, Value};
use crate::diagnostics::{Place, Reported, Result};
use crate::graph::TRUE;
use crate::syntax::{Expression, Kind, Name, Operator, Role, usage_of};
use std::rc::Rc;

/// The name and the indices of `name[i][j]`.
fn indexed_name(target: &Expression) -> Option<(&Name, Vec<&Expression>)> {
    match &target.kind {
        Kind::Name(name) => Some((name, Vec::new())),
        Kind::Index(array, index) => indexed_name(array).map(|(name, indices)| (name, [indices, vec![index]].concat())),
        _ => None,
    }
}

impl<'a> Elaborator<'a> {
    /// Under an `if` that is decided during a run, the name keeps its old value while that does not hold.
    pub(super) fn assign(
        &mut self,
        target: &'a Expression,
        operator: Option<Operator>,
        source: &'a Expression,
    ) -> Result<()> {
        let Some((name, indices)) = indexed_name(target) else {
            return self.assign_variables(target, operator, source);
        };
        let is_in_event = self.scope.context.draft.is_some();
        let is_known = self.check_known(target, |text| match usage_of(text) {
            Some(usage) if !is_in_event => format!("the statement takes no `=`, as in `{usage}`"),
            _ if is_in_event => format!("declare it outside the event, as in `state {text} = 0;`"),
            _ => format!("declare it, as in `let {text} = …;` or `param {text} = …;`"),
        });
        let whole = is_known.and_then(|()| self.look_up(name));
        let binding = self.scope.binding_mut(&name.text).map(|binding| (binding.role, binding.condition));
        let context = &self.scope.context;
        let is_outer = context
            .draft
            .as_ref()
            .is_some_and(|draft| context.locals[draft.first_local..].iter().all(|own| own.0 != name.text));
        let condition = match binding {
            _ if matches!(whole, Ok(Value::Poison) | Err(_)) => return self.operand(source).and(Err(Reported)),
            Some((Role::Coord | Role::State | Role::Input, _)) => {
                return self.assign_variables(target, operator, source);
            }
            _ if name.text == "t" => {
                let fix = "for a timer, set a state to `t`, and read its age";
                return Err(self.refuse(name.place, format!("the time cannot be assigned; {fix}")));
            }
            _ if is_outer => {
                let message = format!("an event cannot change `{0}`; declare it with `state {0} = …;`", name.text);
                return Err(self.refuse(name.place, message));
            }
            Some((Role::Let { is_mutable: true }, declared)) if declared == context.condition => TRUE,
            Some((Role::Let { is_mutable: true }, _)) => context.condition,
            Some((role @ (Role::Param | Role::Const), _)) => {
                let fix = "change its value where it is declared, or name a new one with `let`";
                return Err(self.refuse(name.place, format!("a `{}` cannot be reassigned; {fix}", role.word())));
            }
            _ => {
                return Err(self.refuse(
                    name.place,
                    format!("`{0}` cannot be reassigned; declare it with `let mut {0}`", name.text),
                ));
            }
        };
        let (keys, value) = (super::all(indices.into_iter().map(|index| self.key(index))), self.operand(source));
        let updated = keys.and_then(|keys| {
            let value = value?;
            self.replace(whole?, &keys, name.place, &mut |this, old| {
                let old = Operand { value: old.settled()?, place: name.place };
                let new = operator.map_or(Ok(value.value.clone()), |operator| this.binary(operator, &old, &value))?;
                let new = this.select(condition, &new, &old.value, value.place)?;
                Ok(this.taken(new, &name.text, source))
            })
        });
        let updated = updated.and_then(|updated| match updated {
            Value::Array(items) => self.new_array(items.to_vec(), name.place),
            other => Ok(other),
        });
        self.scope.binding_mut(&name.text).ok_or(Reported)?.value = updated.clone().unwrap_or(Value::Poison);
        updated.map(drop)
    }

    fn replace(
        &mut self,
        whole: Value<'a>,
        keys: &[Key],
        place: Place,
        change: &mut dyn FnMut(&mut Self, Value<'a>) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        let [key, rest @ ..] = keys else { return change(self, whole) };
        let member = self.member(&Operand { value: whole.clone(), place }, *key, place)?;
        let member = self.replace(member, rest, place, change)?;
        Ok(match (whole, *key) {
            (Value::Array(items), Key::Number(index)) => {
                Value::array(items[..index].iter().cloned().chain([member]).chain(items[index + 1..].iter().cloned()))
            }
            (Value::Family(mut members), key) => {
                Rc::make_mut(&mut members).insert(key, member);
                Value::Family(members)
            }
            _ => Value::Poison,
        })
    }
}

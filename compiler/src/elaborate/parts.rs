//! Models within models.

use super::scope::{Context, Namespace};
use super::value::{Key, Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Reported, Result, likely, list};
use crate::graph::Uses;
use crate::syntax::{Label, Model, Name, Options, Role};

/// Each part is elaborated within its owner, so this bounds the recursion.
const DEEPEST_PART: usize = 16;

/// Within parts that each have several, their number grows as a power.
const MOST_PARTS: usize = 10_000;

impl<'a> Elaborator<'a> {
    /// Elaborates a model in a namespace of its own, which it returns. A part brings one that says where it belongs.
    pub(super) fn instance(&mut self, model: &'a Model, part: Option<Namespace<'a>>) -> usize {
        let level = self.scope.levels.len();
        let mut namespace = part.unwrap_or_else(|| Namespace::new(&model.statements));
        namespace.model = &model.name.text;
        self.scope.levels.push(namespace);
        self.is_unread |= model.is_damaged;
        let outer = std::mem::replace(&mut self.scope.context, Context::top(level, model.statements.len()));
        self.declare_modes(model);
        self.scope.context = outer;
        self.run_all(level);
        level
    }

    pub(super) fn part(&mut self, label: &'a Label, model: &Name, params: &'a Options, docs: &[String]) -> Result<()> {
        let name = &label.name;
        let head = self.field_keys("part", label).and_then(|keys| {
            self.check_field_name(name)?;
            Ok((keys, self.model_named(model)?))
        });
        let (keys, model) = head.inspect_err(|_| self.poison(name))?;
        self.check_unused(Role::Part, name, &keys)?;
        let mut namespace = Namespace::new(&model.statements);
        for (param, value) in params {
            let operand = self.operand(value).and_then(|operand| {
                let rule = "a part's param may use only params and consts; drive an `input` with `connect`";
                self.forbid(&operand.value.scalars(), Uses::MOVING | Uses::HELD, operand.place, rule).map(|()| operand)
            });
            if namespace.given.insert(&param.text, operand).is_some() {
                self.refuse(param.place, format!("`{}` is given twice; keep one", param.text));
            }
        }
        (namespace.prefix, namespace.parent) =
            (self.qualified(&name.text, &keys) + ".", Some(self.scope.context.level));
        namespace.order = self.scope.next_order();
        self.spend(model.statements.len(), name.place)?;
        let level = self.instance(model, Some(namespace));
        self.add_field(Role::Part, name, &keys, Value::Part(level), docs);
        self.bind(Role::Part, name, &keys, Value::Part(level))?;
        all(params.iter().map(|(param, _)| self.check_param(level, param))).map(drop)
    }

    fn model_named(&mut self, name: &Name) -> Result<&'a Model> {
        let (models, text) = (&self.file.models, name.text.as_str());
        let owners: Vec<&str> =
            self.scope.lineage(self.scope.context.level).map(|level| self.scope.levels[level].model).collect();
        let message = match models.iter().find(|model| model.name.text == text) {
            Some(_) if owners.contains(&text) => {
                format!("`{text}` would be a part of itself; move what is shared into a model of its own")
            }
            Some(_) if owners.len() > DEEPEST_PART => format!("parts may nest at most {DEEPEST_PART} deep"),
            // Two of the namespaces are no part's.
            Some(_) if self.scope.levels.len() - 2 == MOST_PARTS => {
                return Err(self.give_up(name.place, format!("a model may have at most {MOST_PARTS} parts")));
            }
            Some(model) => return Ok(model),
            None if self.file.unread.contains(text) => return Err(Reported),
            None => match likely(text, models.iter().map(|model| model.name.text.as_str())) {
                Some(known) => format!("unknown model `{text}`; did you mean `{known}`?"),
                None => format!("unknown model `{text}`; a part's model must be in the same `model!`"),
            },
        };
        Err(self.refuse(name.place, message))
    }

    fn check_param(&mut self, level: usize, param: &Name) -> Result<()> {
        let (Namespace { bindings, model, .. }, text) = (&self.scope.levels[level], param.text.as_str());
        let mut params: Vec<&str> = bindings.iter().filter(|own| own.1.role == Role::Param).map(|own| *own.0).collect();
        params.sort_unstable();
        let fix = match (bindings.get(text).map(|binding| binding.role), likely(text, params.iter().copied())) {
            (Some(Role::Param), _) => return Ok(()),
            _ if self.is_unread || bindings.get(text).is_some_and(|own| matches!(own.value, Value::Poison)) => {
                return Err(Reported);
            }
            (Some(Role::Input), _) => "drive that input with `connect`".into(),
            (Some(Role::Coord | Role::State), _) => "set its start value with `start`".into(),
            (_, Some(known)) => format!("did you mean `{known}`?"),
            _ if params.is_empty() => "it has none".into(),
            _ => format!("it has {}", list(params, "and")),
        };
        let message = format!("`{model}` has no param `{text}`; {fix}");
        Err(self.refuse(param.place, message))
    }

    /// What the outer model gives in place of a param with this default.
    pub(super) fn given_param(
        &mut self,
        role: Role,
        name: &Name,
        keys: &[Key],
        default: &Value<'a>,
    ) -> Option<Result<Value<'a>>> {
        let given = self.scope.owner().given.get(name.text.as_str()).filter(|_| role == Role::Param)?.clone();
        Some(given.and_then(|whole| {
            let member =
                |whole: Operand<'a>, &key| Ok(Operand { value: self.member(&whole, key, whole.place)?, ..whole });
            let operand = keys.iter().try_fold(whole, member)?;
            Ok(self.fitted(operand, default, &format!("`{}`", name.text))?.value.in_units(default.units()))
        }))
    }

    /// `part.name`
    pub(super) fn name_in_part(&mut self, level: usize, name: &Name) -> Result<Value<'a>> {
        let (Namespace { bindings, model, .. }, text) = (&self.scope.levels[level], name.text.as_str());
        let message = match (bindings.get(text), likely(text, bindings.keys().copied())) {
            (Some(binding), _) => return Ok(binding.value.clone()),
            _ if self.is_unread => return Err(Reported),
            (_, Some(known)) => format!("`{model}` has no `{text}`; did you mean `{known}`?"),
            _ => format!("`{model}` has no `{text}`"),
        };
        Err(self.refuse(name.place, message))
    }

    /// A name of the model or part at hand, as the whole spells it.
    pub(super) fn qualified(&self, name: &str, keys: &[Key]) -> String {
        format!("{}{}", self.scope.owner().prefix, self.spell_keys(name, keys))
    }
}
